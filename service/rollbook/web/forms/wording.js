// The API names fields and values in backticks. A person knows them by their labels.

import { Problem } from "../../client/index.js";
import { last } from "../lists.js";
import { asAlert } from "../ui/alerts.js";
import { h, messageOf, withCode } from "../ui/dom.js";
import { label } from "../ui/words.js";

/** @type {Record<string, string>} */
const TITLES = {
  faces: "Faces rolled by hand",
  gm_name: "Your name",
  table_dice: "Who may enter dice rolled by hand",
  dialect: "Dice dialect",
  notation: "Formula",
  cause: "Follows from action",
  total_of: "Total of action",
  shows: "Players see",
  set: "The sheet",
};
const FIELD_PATH = /^[a-z_]+(\.\w+|\[[^\]]*\])*$/;
const MISSING = /^`([^`]+)` is missing\./;

/** @param {string} name */
export const titleOf = (name) => (Object.hasOwn(TITLES, name) ? TITLES[name] : label(name));

/**
 * `set.skills[2].name` is the field `name`.
 * @param {string} path
 */
export const fieldAt = (path) => last(path.replace(/\[[^\]]*\]/g, "").split("."));

/** @param {string[]} titles */
export const stillNeeded = (titles) => `Still needed: ${titles.join(", ")}.`;

/** @param {string} text */
export const inPlainWords = (text) =>
  withCode(
    text.replace(/`([^`]*)`/g, (whole, path) => (FIELD_PATH.test(path) ? `“${titleOf(fieldAt(path))}”` : whole)),
  );

/** @param {unknown} problem */
export function refusalOf(problem) {
  const message = messageOf(problem);
  const missing = MISSING.exec(message);
  if (missing) return stillNeeded([titleOf(fieldAt(missing[1]))]);
  const quotesAFormula = problem instanceof Problem && problem.code?.endsWith("_notation");
  return quotesAFormula ? withCode(message) : inPlainWords(message);
}

/** @param {unknown} problem */
export const refusalNote = (problem) => asAlert(h("p.problem", refusalOf(problem)), problem);
