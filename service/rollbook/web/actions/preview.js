// What an action would do, while its form is filled in: the odds, the price and what is left, or the rules' objection.

import { sheetChanges } from "../characters/changes.js";
import { refusalOf } from "../forms/wording.js";
import { last } from "../lists.js";
import { toneOf } from "../log/dice.js";
import { fill, h } from "../ui/dom.js";
import { live } from "../ui/live.js";
import { count, label, number, percent } from "../ui/words.js";

/** @import { Child, Table, Values } from "#page" */

const TYPING_LULL_MS = 200;
const MOST_LINES = 5;

/**
 * `ask` gives the command, or words for why there is none yet. Call `askAgain` when that may have changed. `onAnswer`
 * hears each new answer's objection, if any, and `drawNewcomer` shows a character who would be made.
 * @param {Table} table @param {() => Values | string} ask
 * @param {{ onAnswer?(objection?: string | null): void, drawNewcomer?(character: Api.CharacterView): Child }} options
 */
export function actionPreview(table, ask, { onAnswer, drawNewcomer } = {}) {
  const element = h("div.action-preview", { "aria-live": "polite" });
  let asked = "";

  /** @param {Child} content */
  function settle(content) {
    element.ariaBusy = null;
    fill(element, content);
  }

  const readAgain = live(table, element, {
    lullMs: TYPING_LULL_MS,
    read() {
      const command = ask();
      asked = JSON.stringify(command);
      return typeof command === "string" ? command : table.api.send("post", "/previews", { command });
    },
    draw(preview) {
      if (typeof preview === "string") return settle(preview && h("p.hint", preview));
      settle(preview.events ? consequences(table, preview, drawNewcomer) : chances(preview));
      onAnswer?.();
    },
    onProblem(problem) {
      const objection = h("p.objection", refusalOf(problem));
      settle(objection);
      onAnswer?.(objection.textContent);
    },
  });

  function askAgain() {
    const wanted = JSON.stringify(ask());
    if (wanted === asked) return;
    asked = wanted;
    element.ariaBusy = "true";
    readAgain();
  }
  return { element, askAgain, readAgain };
}

/** @param {Table} table @param {Api.ActionPreview} preview @param {(character: Api.CharacterView) => Child} [drawNewcomer] */
function consequences(table, { events = [], characters = [] }, drawNewcomer) {
  const [newcomer] = characters.flatMap(({ before, after }) => (!before && after ? after : []));
  if (newcomer && drawNewcomer) return [h("p", events[0]?.text), drawNewcomer(newcomer)];
  const more = events.length - MOST_LINES;
  return [
    events.slice(0, MOST_LINES).map((line) => h("p", line.text)),
    more > 0 && h("p.hint", `and ${count(more, "more event")}`),
    sheetChanges(table, characters.slice(0, MOST_LINES)),
  ];
}

/** @param {Api.ActionPreview} preview */
function chances({ hidden, beyond_bound, outcomes = [], totals = [], refused = 0 }) {
  if (hidden) return h("p.hint", "What comes of it depends on something that is hidden from you.");
  if (beyond_bound) return h("p.hint", "These dice can fall in too many ways to work out the odds.");
  const mean = totals.reduce((sum, { total, chance }) => sum + total * chance, 0) / (1 - refused);
  const range = () => `${number(totals[0].total)} to ${number(last(totals).total)}`;
  return [
    outcomes.length > 0 && odds(outcomes),
    outcomes.length === 0 &&
      totals.length > 0 &&
      h("p", `From ${range()}, and ${number(Number(mean.toFixed(1)))} on average`),
    outcomes.length + totals.length === 0 && h("p.hint", "The dice decide."),
    refused > 0 && h("p.hint", `${percent(refused)} that the rules refuse how the dice fall`),
  ];
}

/** @param {Api.OutcomeChance[]} outcomes */
const odds = (outcomes) => [
  h(
    "div.odds",
    outcomes.map(({ outcome, chance }) => h("span", { "data-tone": toneOf(outcome), "--share": chance })),
  ),
  h(
    "ul.chances",
    outcomes.map(({ outcome, chance }) =>
      h("li", { "data-tone": toneOf(outcome) }, h("b", percent(chance)), ` ${label(outcome)}`),
    ),
  ),
];
