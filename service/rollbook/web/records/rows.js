// What the lists of records share.

import { arrange, h } from "../ui/dom.js";

/** @import { Table } from "#page" */

/**
 * Gives a function that shows items in `list`. An item that has not changed keeps its row, and so the focus.
 * @template Item
 * @param {Element} list @param {(item: Item) => Element} row @returns {(items: Item[]) => void}
 */
export function rowsIn(list, row) {
  /** @type {Map<string, Element>} */
  let rows = new Map();
  return (items) => {
    const drawn = rows;
    rows = new Map();
    for (const item of items) {
      const looks = JSON.stringify(item);
      rows.set(looks, drawn.get(looks) ?? row(item));
    }
    arrange(list, [...rows.values()]);
  };
}

/** @param {Table} table @param {number} action */
export const actionLink = (table, action) =>
  h(
    "button.link",
    { type: "button", "aria-label": `Explain action ${action}`, onclick: () => table.announce("explain", action) },
    `#${action}`,
  );
