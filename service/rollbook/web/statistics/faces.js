// A chart of how often each face of one member's die fell.

import { h } from "../ui/dom.js";
import { count } from "../ui/words.js";
import { findingInWords, luckTag } from "./luck.js";

/** @import { Table } from "#page" */

const MOST_BARS = 20;
const FUDGE_FACES = ["−", "0", "+"];

/** @param {Table} table @param {Api.DieStatistics} die */
export function faceChart(table, die) {
  const bars = barsOf(die);
  const top = Math.max(...bars.flatMap((bar) => [bar.rolls, bar.expected]));
  const drawn = bars.map(({ caption, faces, rolls, expected }) =>
    h(
      "div",
      { title: `${faces}: ${count(rolls, "time")}`, "--height": rolls / top, "--expected": expected / top },
      h("i"),
      h("span", caption),
    ),
  );
  const barsInWords = bars.map(({ faces, rolls }) => `${faces} fell ${count(rolls, "time")}`).join(", ");
  const shift = die.die === "dF" ? 2 : 0; // its faces are drawn as 1 to 3
  const mean = `average ${(die.mean - shift).toFixed(2).replace("-", "−")} (fair: ${die.expected_mean - shift})`;
  return h(
    "figure.card",
    h("figcaption", h("strong", `${table.memberName(die.member)} · ${die.die}`), luckTag(die)),
    h("div.bars", { role: "img", "aria-label": barsInWords }, drawn),
    h("p.hint", `${count(die.rolls, "roll")}, ${mean}.`),
    die.finding && h("p.hint", findingInWords(table, die, die.die)),
  );
}

/**
 * A die with many sides gets a bar for each range of faces.
 * @param {Api.DieStatistics} die
 */
function barsOf({ die, sides, counts, rolls }) {
  const width = Math.ceil(sides / MOST_BARS);
  const bars = Array.from({ length: Math.ceil(sides / width) }, (_, place) => {
    const first = place * width + 1;
    const last = Math.min(first + width - 1, sides);
    const isLabelled = width === 1 || place % 5 === 0;
    const name = die === "dF" ? FUDGE_FACES[place] : first;
    const faces = first === last ? name : `${first} to ${last}`;
    return { caption: isLabelled && name, faces, rolls: 0, expected: (rolls * (last - first + 1)) / sides };
  });
  for (const [face, times] of Object.entries(counts)) bars[Math.floor((Number(face) - 1) / width)].rolls += times;
  return bars;
}
