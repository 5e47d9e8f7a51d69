// An action's dice as chips, each in its die's shape, and the result.

import { h } from "../ui/dom.js";
import { label, number } from "../ui/words.js";

/** @typedef {Api.Die & { fate?: Api.Fate | "unused", isFudge?: boolean, spare?: boolean }} ShownDie */

const FUDGE_FACES = ["−", "0", "+"];

/**
 * `data` is that of the action's first event.
 * @param {Api.Roll | undefined} roll @param {Api.AnyData} data
 */
export function diceTray(roll, data = {}, most = Infinity) {
  // A free roll's terms tell which dice counted.
  const fromTerms = data.terms?.flatMap(({ notation, dice }) =>
    dice.map((die) => ({ ...die, isFudge: /^\d*df/i.test(notation) })),
  );
  /** @type {ShownDie[]} */
  const dice = fromTerms ?? diceOfMove(data) ?? roll?.dice ?? [];
  const { total, outcome } = data;
  // A total with nothing beside it, such as a turn's initiative, was rolled long before.
  const standsAlone = dice.length === 0 && Object.keys(data).every((name) => name === "type" || name === "total");
  const hasTotal = typeof total === "number" && !standsAlone;
  if (dice.length === 0 && !hasTotal) return null;
  return h(
    "div.tray",
    h("div.dice", dice.slice(0, most).map(chip), dice.length > most && h("span.hint", `${dice.length - most} more`)),
    hasTotal &&
      h("div.total", { "data-tone": toneOf(outcome) }, h("b", number(total)), h("small", label(outcome ?? "total"))),
  );
}

/**
 * A move's dice, with the spare ones, which are in no `roll`. An excerpt has only its character's own.
 * @param {Api.AnyData} data @returns {ShownDie[] | undefined}
 */
function diceOfMove({ rolls, dice_by_role }) {
  const own = rolls?.flatMap(({ terms = [] }) => terms.flatMap(({ dice }) => dice));
  if (!own || !dice_by_role) return own;
  return dice_by_role.map((die) => {
    if (die.unused) return { ...die, fate: "unused" };
    const place = die.role.includes(":")
      ? -1
      : own.findIndex((each) => each.sides === die.sides && each.face === die.face);
    return { ...die, fate: place < 0 ? "kept" : own.splice(place, 1)[0].fate };
  });
}

/** @param {ShownDie} die */
function chip({ sides, face, fate = "kept", isFudge, spare }) {
  const [die, shown] = isFudge ? ["dF", FUDGE_FACES[face - 1]] : [`d${sides}`, face];
  const name = `${spare ? "spare " : ""}${die} showing ${shown}${fate === "kept" ? "" : `, ${fate}`}`;
  return h(
    "span.die",
    { role: "img", "aria-label": name, title: name, "data-die": die, "data-fate": fate, "data-spare": spare },
    h("b", shown),
    h("small", spare ? "spare" : die),
  );
}

/** @param {Api.AnyData["outcome"]} outcome */
export function toneOf(outcome) {
  if (!outcome) return undefined;
  if (outcome.includes("success")) return "good";
  if (/fail|miss|fumble/.test(outcome)) return "bad";
  return /^(strong hit|hit|critical|extreme|hard)$/.test(outcome) ? "good" : "mixed";
}
