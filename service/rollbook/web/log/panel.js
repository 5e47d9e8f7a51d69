// The live log, newest first, under the disputes that wait for a ruling.

import { explain } from "../actions/explanation.js";
import { last } from "../lists.js";
import { openDisputes } from "../rulings/disputes.js";
import { arrange, button, fill, h, problemNote } from "../ui/dom.js";
import { live } from "../ui/live.js";
import { textOf } from "../ui/words.js";
import { blindEntry, entry } from "./entry.js";
import { filters } from "./filters.js";
import { narrows } from "./reading.js";
import { caughtUp, readStretch, withOlder } from "./stretch.js";

/** @import { Filter, Table } from "#page" */
/** @import { Stretch } from "./stretch.js" */

/** @param {Table} table */
export function logPanel(table) {
  const list = h("ol.log", { "aria-label": "Actions, newest first" });
  const trouble = h("div.log-edge");
  const above = h("div.log-edge");
  const below = h("div.log-edge", h("p.empty", "Reading the log…"));
  const latest = h("p.unseen", { "aria-live": "polite" });
  const controls = filters(table, (chosen) => {
    filter = chosen;
    ask("latest");
  });
  const newerButton = button("Back to the latest", () => ask("latest"));
  const olderButton = button("Show older", () => ask("older"));
  /** @type {Filter} */
  let filter = {};
  /** @type {"latest" | "older" | null} */
  let wish = null;
  /** @type {Stretch | null} */
  let stretch = null;
  /** @type {Map<string, HTMLElement>} */
  let entries = new Map();

  /** @type {() => void} */
  const readAgain = live(table, controls, {
    async read() {
      if (!stretch || wish === "latest") return readStretch(table, filter);
      const current = await caughtUp(table, stretch);
      return wish === "older" && current.hasOlder ? withOlder(table, current) : current;
    },
    draw(found) {
      stretch = found;
      wish = list.ariaBusy = null;
      fill(trouble);
      draw();
    },
    onProblem: (problem) => fill(trouble, problemNote(problem), button("Try again", readAgain)),
  });

  /** @param {"latest" | "older"} wanted */
  function ask(wanted) {
    if (wish !== "latest") wish = wanted;
    list.ariaBusy = "true";
    readAgain();
  }

  function draw() {
    if (!stretch) return;
    const drawn = entries;
    entries = new Map(lines(table, stretch).map(({ looks, make }) => [looks, drawn.get(looks) ?? make()]));
    arrange(list, [...entries.values()]);
    arrange(above, stretch.before ? [newerButton] : []);
    arrange(below, [stretch.hasOlder ? olderButton : h("p.empty", ending(stretch))]);
  }

  table.on("explain", (seq) => explain(table, seq));
  table.on("state", draw);
  table.on("events", (events) => {
    latest.textContent = events
      .filter(({ action }) => action === last(events).action)
      .slice(0, 3)
      .map(textOf)
      .join(". ");
  });
  return [openDisputes(table), controls, trouble, above, list, below, latest];
}

/** @param {Stretch} stretch */
function ending({ filter, actions }) {
  if (!narrows(filter)) return "The log begins here.";
  return `Nothing ${actions.length > 0 ? "earlier " : ""}in the log fits these filters.`;
}

/**
 * How to make each entry, and all that its looks depend on: one that looks the same is kept, with its focus.
 * @param {Table} table @param {Stretch} stretch
 */
function lines(table, stretch) {
  const disputed = new Set(table.openDisputes.map((dispute) => dispute.target));
  const names = table.session.members.map(({ name }) => name).join(); // a verdict names whoever made it
  const seen = stretch.actions.map((action) => {
    const { number, events } = action;
    const [first] = events;
    const told = events.map(({ seq, character = "" }) => [table.revealed.has(seq), table.characterName(character)]);
    const { status, rewound_by } = first;
    const looks = [number, status, rewound_by, told, disputed.has(number), table.byline(first), rewound_by && names];
    return { number, looks: looks.join(), make: () => entry(table, action, disputed.has(number)) };
  });
  const blind = blindRollsIn(table, stretch).map((roll) => ({
    number: roll.action,
    looks: ["blind", roll.action, disputed.has(roll.action), table.me.name].join(),
    make: () => blindEntry(table, roll, disputed.has(roll.action)),
  }));
  return [...seen, ...blind].sort((a, b) => b.number - a.number);
}

/** @param {Table} table @param {Stretch} stretch */
function blindRollsIn(table, { filter, actions, hasOlder, before }) {
  if (narrows(filter)) return [];
  const held = new Set(actions.map(({ number }) => number));
  const after = hasOlder ? last(actions).number : 0;
  return table.blindRolls.all.filter(
    ({ action }) => !held.has(action) && action > after && action < (before ?? Infinity),
  );
}
