// The Dice tab: who rolled how well, whether it was more than luck, and a chart for each member and die.

import { Choices } from "../statistics/choices.js";
import { eveningsCard, rollersCard, rollersOf, whoRolledBest } from "../statistics/d20s.js";
import { faceChart } from "../statistics/faces.js";
import { findingInWords, luckTag, SOURCES } from "../statistics/luck.js";
import { blankOption, h, option, refill } from "../ui/dom.js";
import { live } from "../ui/live.js";
import { count, listed, number } from "../ui/words.js";

/** @import { Table } from "#page" */

/** @param {Table} table */
export function statisticsPanel(table) {
  const view = h("div.stack", h("p.empty", "Counting the dice…"));
  /** @type {HTMLSelectElement} */
  const sittings = h("select", { "aria-label": "Dice of", onchange: () => readAgain() }, blankOption("All sittings"));
  const choices = new Choices(draw);
  /** @type {Api.DiceStatistics} */
  let dice;

  function draw() {
    const nothing = sittings.value ? "No dice fell in that sitting." : "No dice have fallen yet.";
    refill(view, dice.overall ? sections(table, choices, dice, dice.overall) : h("p.empty", nothing));
  }

  const readAgain = live(table, view, {
    read: async () => ({
      statistics: await table.api.get("/dice-stats", { sitting: Number(sittings.value) || undefined }),
      members: table.session.members, // so that a new name is drawn too
    }),
    draw({ statistics }) {
      dice = statistics;
      draw();
    },
  });
  table.watch(() => {
    while (sittings.length <= table.session.sitting)
      sittings.add(option(sittings.length, `Sitting ${sittings.length}`));
  });
  table.on("show-dice", (sitting) => {
    sittings.value = String(sitting);
    readAgain();
  });
  const method = h("a", { href: "web/statistics/method.html", target: "_blank" }, "How this is worked out");
  const about = h("p.hint", "Every die that you may see, kept or not. ", method);
  return [h("header", h("div.spread", h("h2", "How the dice fell"), sittings), about), view];
}

/** @param {Table} table @param {Choices} choices @param {Api.DiceStatistics} dice @param {Api.PooledStatistics} overall */
function sections(table, choices, dice, overall) {
  const rest = [allDice(table, dice, overall), charts(table, choices, dice)];
  const { d20 } = dice;
  if (!d20) return [h("div.card.luck-summary", h("p", wasItLuck(table, dice, overall, []))), rest];

  const rollers = rollersOf(table, d20);
  const { everybody, members, characters } = rollers;
  const luck = wasItLuck(table, dice, overall, [everybody, ...members]);
  return [
    h("div.card.luck-summary", h("p", whoRolledBest(everybody, members)), h("p", luck)),
    rollersCard(table, choices, "Players", members, d20.members_left_out),
    rollersCard(table, choices, "Characters", characters, d20.characters_left_out),
    eveningsCard(table, choices, d20, rollers),
    rest,
  ];
}

/**
 * Characters are marked only in their own list, since among a hundred monsters luck alone would mark one.
 * @param {Table} table @param {Api.DiceStatistics} dice @param {Api.PooledStatistics} overall
 * @param {import("../statistics/d20s.js").Roller[]} rollers
 */
function wasItLuck(table, { members = [] }, overall, rollers) {
  const names = new Set([
    ...members.filter((each) => each.finding).map((each) => table.memberName(String(each.member))),
    ...rollers.filter((each) => each.id && each.finding).map((each) => each.name),
  ]);
  const caution = "That is no proof: luck alone earns this mark about 1 time in 100.";
  if (names.size > 0) return `The dice of ${listed([...names])} may be more than luck. ${caution}`;
  if (overall.finding || rollers.some((each) => each.finding))
    return `Taken together, the dice may be more than luck. ${caution}`;
  if (overall.rolls_needed)
    return `It is too soon to tell whether it is more than luck. That takes ${count(overall.rolls_needed, "more roll")}.`;
  return "On the whole it is just luck: fair dice often fall like this.";
}

/** @param {Table} table @param {Api.DiceStatistics} dice @param {Api.PooledStatistics} overall */
function allDice(table, { members = [], sources = [] }, overall) {
  /** @param {Api.PooledStatistics} pool */
  const nameOf = ({ member, source }) => (member ? table.memberName(member) : source ? SOURCES[source] : "Everybody");
  const byName = members.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b)));
  const rows = [overall, ...(sources.length > 1 ? sources : []), ...byName].map((pool) => {
    const about = h("p.hint", `${count(pool.rolls, "roll")}. ${findingInWords(table, pool)}`);
    return h("li", h("div", h("p.spread", h("strong", nameOf(pool)), luckTag(pool)), about));
  });
  return h("div.card", h("h3", "Dice of every size"), h("ul.rows", rows));
}

/** @param {Table} table @param {Choices} choices @param {Api.DiceStatistics} dice */
function charts(table, choices, { items, items_left_out = 0 }) {
  const [shown, more] = choices.shorten(
    "charts",
    items.toSorted((a, b) => b.rolls - a.rolls),
  );
  shown.sort((a, b) => table.memberName(a.member).localeCompare(table.memberName(b.member)) || a.sides - b.sides);
  const bySource = Object.entries(SOURCES).map(([source, title]) => {
    const drawn = shown.filter((item) => item.source === source).map((item) => faceChart(table, item));
    return drawn.length > 0 && [h("h3", title), h("div.charts", drawn)];
  });
  const leftOut = items_left_out > 0 && ` There was no room for ${number(items_left_out)} more charts.`;
  return [bySource, h("p.hint", "The dashed line is what fair dice give on average.", leftOut), more];
}
