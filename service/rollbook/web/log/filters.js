// Searches and narrows the log, or opens an action by its number.

import { last } from "../lists.js";
import { blankOption, fill, h, option, whenChanged } from "../ui/dom.js";
import { afterLull } from "../ui/timing.js";
import { actionNumber, label } from "../ui/words.js";

/** @import { Filter, Table } from "#page" */

/** @typedef {[value: string | number, text: string]} Pair */

const TYPING_LULL_MS = 250;
const MOST_SEARCH_LENGTH = 200;
const FAMILIES = {
  Notes: ["note"],
  "Disputes and rulings": ["dispute", "rewind", "action"],
  Characters: ["character"],
  "Members and sittings": ["member", "invitation", "session", "sitting", "webhook"],
};

/** @param {Table} table @param {(filter: Filter) => void} onFilter */
export function filters(table, onFilter) {
  const kinds = kindsOf(table);
  /** @returns {Pair[]} */
  const characters = () => table.session.characters.map(({ id }) => [id, table.characterName(id)]);
  /** @returns {Pair[]} */
  const sittings = () =>
    Array.from({ length: table.session.sitting }, (_, place) => [place + 1, `Sitting ${place + 1}`]);
  const selects = {
    character: select(table, "Filter by character", "Everybody", characters),
    type: select(table, "Filter by kind", "All kinds", () => kinds),
    sitting: select(table, "Filter by sitting", "All sittings", sittings),
  };
  const search = h("input", {
    type: "search",
    maxlength: MOST_SEARCH_LENGTH,
    placeholder: "Search the log",
    "aria-label": "Search the log",
  });
  const onchange = () =>
    onFilter({
      q: search.value.trim() || undefined,
      character: selects.character.value || undefined,
      type: selects.type.value || undefined,
      sitting: Number(selects.sitting.value) || undefined,
    });
  for (const each of Object.values(selects)) each.addEventListener("change", onchange);
  search.addEventListener("input", afterLull(TYPING_LULL_MS, onchange));
  return h("div.filters", { role: "search" }, search, goTo(table), Object.values(selects));
}

/** @param {Table} table @param {string} name @param {string} all @param {() => Pair[]} choices */
function select(table, name, all, choices) {
  const element = h("select", { "aria-label": name });
  /** @type {(offered: Pair[]) => void} */
  const draw = whenChanged((offered) => {
    const chosen = element.value;
    // A chosen character that a ruling took away stays on offer, since the log is still narrowed to them.
    const gone = chosen && !offered.some(([value]) => String(value) === chosen) && element.selectedOptions[0];
    fill(
      element,
      blankOption(all),
      offered.map((choice) => option(...choice)),
      gone,
    );
    element.value = chosen;
  });
  table.watch(() => draw(choices()));
  return element;
}

/**
 * Pairs of the event types, with commas, and their name.
 * @param {Table} table @returns {Pair[]}
 */
function kindsOf({ catalogue, session }) {
  /** @param {{ type: string }} event */
  const familyOf = ({ type }) => type.split(".")[0];
  /** @type {(name: string, events: { type: string }[]) => Pair} */
  const kind = (name, events) => [events.map(({ type }) => type).join(), name];
  const all = catalogue.eventTypes();
  const own = all.filter((each) => familyOf(each) === session.system);
  return [
    kind("Rolls", [...all.filter((each) => familyOf(each) === "dice"), ...own.filter((each) => each.isRoll)]),
    ...Object.entries(FAMILIES).map(([name, families]) =>
      kind(
        name,
        all.filter((each) => families.includes(familyOf(each))),
      ),
    ),
    ...own.map(({ type }) => kind(label(last(type.split("."))), [{ type }])),
  ];
}

/** @param {Table} table */
function goTo(table) {
  const input = h("input", {
    inputmode: "numeric",
    required: true,
    placeholder: "Go to #",
    "aria-label": "Go to action",
  });
  const oninput = () =>
    input.setCustomValidity(actionNumber(input.value) ? "" : "Type an action's number, such as 12.");
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    table.announce("explain", Number(actionNumber(input.value)));
  }
  return h("form", { oninput, onsubmit, autocomplete: "off" }, input);
}
