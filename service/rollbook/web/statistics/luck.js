// What the tests of fairness found, in a player's words.

import { tag } from "../ui/dom.js";
import { number } from "../ui/words.js";

/** @import { Table } from "#page" */

/** @typedef {{ chance?: number, finding?: Api.Finding | null, rolls_needed?: number }} Tested */

export const SOURCES = { server: "Rolled by the server", table: "Rolled by hand or elsewhere" };

/** @param {Tested} dice */
export function luckTag({ finding, rolls_needed }) {
  if (finding) return tag("more than luck?", "mixed");
  return rolls_needed ? tag("too soon to tell") : tag("just luck", "good");
}

/**
 * Such as "Too many 20s on the d20 (rolled by the server). Fair dice are this far out about once in 900."
 * @param {Table} table @param {Tested} dice @param {string} [die] The die, where they are all of one kind.
 */
export function findingInWords(table, { finding, chance = 1 }, die) {
  if (!finding) return "";
  const whose = finding.member ? `${table.memberName(finding.member)}'s` : "the";
  const where = die ? "" : ` on ${whose} ${finding.die ?? "dice"}`;
  const source = finding.source ? ` (${SOURCES[finding.source].toLowerCase()})` : "";
  const what = whatIsOff(finding, die ?? finding.die ?? "");
  return `${what}${where}${source}. Fair dice are this far out ${howOften(chance)}.`;
}

/** @param {Api.Finding} finding @param {string} die */
function whatIsOff({ test, direction }, die) {
  const amount = direction === "above" ? "Too many" : "Too few";
  const [lowest, highest] = die === "dF" ? ["minuses", "pluses"] : ["1s", `${die.slice(1)}s`];
  switch (test) {
    case "mean":
      return direction === "above" ? "Too many high rolls" : "Too many low rolls";
    case "lowest face":
      return `${amount} ${lowest}`;
    case "highest face":
      return `${amount} ${highest}`;
    case "end faces":
      return `${amount} ${lowest} and ${highest}`;
    case "commonest face":
      return "One number keeps coming up";
    default:
      return "Some numbers come up far more than others";
  }
}

/** @param {number} chance */
function howOften(chance) {
  if (chance < 1e-6) return "less than once in a million";
  return `about once in ${number(Number((1 / chance).toPrecision(2)))}`;
}
