// Who rolled how well: tables of d20s beside what fair dice give, and how the evenings went.

import { h, option } from "../ui/dom.js";
import { count, number } from "../ui/words.js";
import { findingInWords, luckTag } from "./luck.js";

/** @import { Child, Table } from "#page" */
/** @import { Choices } from "./choices.js" */

/** @typedef {Api.RollerD20s & { name: string, key: string }} Roller */
/** @typedef {{ title: Child, date?: string, verdict: Child, d20s: Api.RollerD20s | Api.SittingD20s }} Row */

const SIDES = 20;
const FAIR_AVERAGE = 10.5;
const ROLLS_TO_RANK = 10; // or one lucky roll would win
const TALLEST_BAR = 4; // pips from the fair average
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @param {{ mean: number }} d20s */
const average = ({ mean }) => mean.toFixed(1);

/**
 * Each under the name that the page knows them by.
 * @param {Table} table @param {Api.D20Statistics} d20
 */
export function rollersOf(table, { overall, members, characters }) {
  /** @param {Api.RollerD20s} character */
  const nameOf = ({ id, name }) => (table.character(id) ? table.characterName(String(id)) : String(name));
  return {
    everybody: { ...overall, name: "Everybody", key: "everybody" },
    members: members.map((each) => ({ ...each, name: table.memberName(String(each.id)), key: `member ${each.id}` })),
    characters: characters.map((each) => ({ ...each, name: nameOf(each), key: `character ${each.id}` })),
  };
}

/** @param {Roller} everybody @param {Roller[]} members */
export function whoRolledBest(everybody, members) {
  const all = `${count(everybody.rolls, "d20")} averaged ${average(everybody)}, where fair dice average ${FAIR_AVERAGE}.`;
  const ranked = members.filter((each) => each.rolls >= ROLLS_TO_RANK).sort((a, b) => b.mean - a.mean);
  const [best, worst] = [ranked[0], ranked[ranked.length - 1]];
  if (!best || average(best) === average(worst)) return all;
  return `${best.name} rolled best, averaging ${average(best)}, and ${worst.name} worst, at ${average(worst)}. In all, ${all}`;
}

/** @param {Table} table @param {Choices} choices @param {string} title @param {Roller[]} rollers @param {number} leftOut */
export function rollersCard(table, choices, title, rollers, leftOut) {
  if (rollers.length === 0) return null;
  const [shown, more] = choices.shorten(title, rollers); // they come busiest first
  const rows = shown
    .sort((a, b) => b.mean - a.mean)
    .map((d20s) => ({ title: d20s.name, verdict: luckTag(d20s), d20s }));
  return h(
    "div.card",
    h("h3", title),
    d20Table(table, title, rows),
    more,
    leftOut > 0 && h("p.hint", `Not listed: ${number(leftOut)} more who rolled less. Choose a sitting to see its own.`),
  );
}

/** @param {Table} table @param {Choices} choices @param {Api.D20Statistics} d20 @param {ReturnType<typeof rollersOf>} rollers */
export function eveningsCard(table, choices, { sittings, sittings_left_out }, { everybody, members, characters }) {
  if (sittings.length < 2) return null;
  const roller = [...members, ...characters].find((each) => each.key === choices.roller) ?? everybody;
  /** @param {string} label @param {Roller[]} some */
  const group = (label, some) =>
    some.length > 0 &&
    h(
      "optgroup",
      { label },
      some.toSorted((a, b) => a.name.localeCompare(b.name)).map((each) => option(each.key, each.name)),
    );
  /** @type {HTMLSelectElement} */
  const whose = h(
    "select",
    { "aria-label": "Evenings of", onchange: () => choices.chooseRoller(whose.value) },
    option(everybody.key, everybody.name),
    group("Players", members),
    group("Characters", characters),
  );
  whose.value = roller.key;

  const dates = new Map(sittings.map((each) => [each.sitting, DAY.format(new Date(each.first_at))]));
  const [shown, more] = choices.shorten("evenings", roller.sittings.toReversed());
  const rows = shown.map((d20s) => ({
    title: `Sitting ${d20s.sitting}`,
    date: dates.get(d20s.sitting),
    verdict: d20s.finding && luckTag(d20s),
    d20s,
  }));
  return h(
    "div.card",
    h("div.spread", h("h3", "Evening by evening"), whose),
    roller.sittings.length > 1 && [bestAndWorst(roller.sittings, dates), eveningsChart(roller.sittings, dates)],
    rows.length > 0 && d20Table(table, "Evenings", rows),
    more,
    sittings_left_out > 0 &&
      h(
        "p.hint",
        `Not listed: ${count(sittings_left_out, "earlier evening")}. Choose a sitting at the top to see one.`,
      ),
  );
}

/**
 * A long run of good rolls is luckier than a single 20, so the number of rolls counts too.
 * @param {Api.SittingD20s[]} evenings @param {Map<number, string>} dates
 */
function bestAndWorst(evenings, dates) {
  /** @param {Api.SittingD20s} evening */
  const luck = ({ mean, rolls }) => (mean - FAIR_AVERAGE) * Math.sqrt(rolls);
  /** @param {Api.SittingD20s} evening */
  const told = (evening) =>
    `sitting ${evening.sitting} (${dates.get(evening.sitting)}), averaging ${average(evening)} in ${count(evening.rolls, "roll")}`;
  const ranked = evenings.toSorted((a, b) => luck(b) - luck(a));
  return h("p", `The best evening was ${told(ranked[0])}. The worst was ${told(ranked[ranked.length - 1])}.`);
}

/** @param {Api.SittingD20s[]} evenings @param {Map<number, string>} dates */
function eveningsChart(evenings, dates) {
  const bars = evenings.map((evening) => {
    const height = Math.min(Math.abs(evening.mean - FAIR_AVERAGE) / TALLEST_BAR, 1);
    const isAbove = evening.mean > FAIR_AVERAGE;
    return h(
      "div",
      { title: `Sitting ${evening.sitting}: ${average(evening)}` },
      h("i", {
        "data-tone": isAbove ? "accent" : "bad",
        "--above": isAbove ? height : 0,
        "--below": isAbove ? 0 : height,
      }),
    );
  });
  const [first, last] = [evenings[0], evenings[evenings.length - 1]].map((each) => dates.get(each.sitting));
  const about = `Each evening's average, above or below ${FAIR_AVERAGE}`;
  return h(
    "div",
    h("div.evenings", { role: "img", "aria-label": about }, bars),
    h("p.hint", `${about}, from ${first} to ${last}.`),
  );
}

/** @param {Table} table @param {string} label @param {Row[]} rows */
function d20Table(table, label, rows) {
  const titles = ["d20s", "Average", "1s", "20s"].map((title) => h("th", { scope: "col" }, title));
  return h(
    "table.luck",
    { "aria-label": label },
    h("thead", h("tr", titles)),
    rows.map((row) => d20Row(table, row)),
  );
}

/** @param {Table} table @param {Row} row */
function d20Row(table, { title, date, verdict, d20s }) {
  /** @param {string} found @param {string} fair */
  const cell = (found, fair) => h("td", h("b", found), " ", h("small", `fair: ${fair}`));
  const each = d20s.rolls / SIDES;
  const expected = number(each < 10 ? Number(each.toPrecision(2)) : Math.round(each));
  const about = [date, count(d20s.rolls, "roll")].filter(Boolean).join(", ");
  return h(
    "tbody",
    h(
      "tr",
      h("th", { scope: "row" }, h("strong", title), " ", h("small", about), " ", verdict),
      cell(average(d20s), number(FAIR_AVERAGE)),
      cell(number(d20s.ones), expected),
      cell(number(d20s.twenties), expected),
    ),
    d20s.finding && h("tr", h("td", { colspan: 4 }, findingInWords(table, d20s, "d20"))),
  );
}
