// The open disputes that a ruling answers without changing their actions, as an insertion may.

import { h, refill, whenChanged } from "../ui/dom.js";

/** @import { Table } from "#page" */

/** @param {Table} table @param {Api.DisputeView} dispute */
export const disputeLine = (table, dispute) => [
  `${table.byline(dispute)}'s dispute of #${dispute.target}: `,
  h("q", dispute.reason),
];

/**
 * A box to tick for each open dispute. `show` is given those that the ruling would settle, and offers the rest.
 * @param {Table} table @param {() => void} onChange
 */
export function disputeChoices(table, onChange) {
  const list = h("div");
  const element = h("fieldset", { hidden: true }, h("legend", "It also answers"), list);
  /** @type {Set<number>} */
  const chosen = new Set();

  /** @param {Api.DisputeView} dispute */
  function choice(dispute) {
    const box = h("input", { type: "checkbox", checked: chosen.has(dispute.seq) });
    box.addEventListener("change", () => {
      if (box.checked) chosen.add(dispute.seq);
      else chosen.delete(dispute.seq);
      onChange();
    });
    return h("label.check", box, h("span.abridged", disputeLine(table, dispute)));
  }

  /** @type {(offered: Api.DisputeView[]) => void} */
  const draw = whenChanged((offered) => {
    element.hidden = offered.length === 0;
    refill(list, offered.map(choice));
  });

  /** @param {number[]} settled */
  const show = (settled) => draw(table.openDisputes.filter(({ seq }) => chosen.has(seq) || !settled.includes(seq)));

  function read() {
    const disputes = table.openDisputes.map(({ seq }) => seq).filter((seq) => chosen.has(seq));
    return disputes.length > 0 ? { disputes } : {};
  }
  return { element, show, read };
}
