// Each evening in brief: who played, how much happened, and how everybody came out of it.

import { downloadButton } from "../proof/downloads.js";
import { arrange, button, h, tag } from "../ui/dom.js";
import { live } from "../ui/live.js";
import { listed, number } from "../ui/words.js";
import { openLedger } from "./ledger.js";
import { rowsIn } from "./rows.js";

/** @import { Table } from "#page" */

/** @typedef {Api.SittingView & { isOpen: boolean }} Recap Its `members` are names. */

const SITTINGS_AT_ONCE = 5;
const CALENDAR = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "short" });

/** @param {Table} table */
export function sittingsPanel(table) {
  const list = h("ol.stack", { "aria-label": "Sittings, newest first" });
  const earlier = button("Show earlier", () => {
    length += SITTINGS_AT_ONCE;
    readAgain();
  });
  const view = h("div.stack", h("p.empty", "Reading the sittings…"));
  const drawRows = rowsIn(list, (/** @type {Recap} */ recap) => recapCard(table, recap));
  let length = SITTINGS_AT_ONCE;

  async function read() {
    const { sitting, closed } = table.session;
    const { items } = await table.api.get("/sittings", { after: Math.max(sitting - length, 0), limit: length });
    return items.reverse().map((each) => ({
      ...each,
      members: each.members.map((id) => table.memberName(id)),
      characters: each.characters
        .filter((character) => isWorthListing(table, character))
        .map((character) => named(table, character)),
      isOpen: each.sitting === sitting && !closed,
    }));
  }

  const readAgain = live(table, view, {
    read,
    draw(recaps) {
      drawRows(recaps);
      arrange(view, table.session.sitting > length ? [list, earlier] : [list]);
    },
  });
  const about = table.isGm
    ? "Each evening in brief."
    : "Each evening, as far as you may see it. Where no events are hidden, you have seen every roll.";
  return [h("header", h("h2", "Sittings"), h("p.hint", about)), view];
}

/**
 * By today's name, which tells namesakes apart.
 * @param {Table} table @param {Api.HealthOverSitting} character
 */
const named = (table, character) =>
  table.character(character.id) ? { ...character, name: table.characterName(character.id) } : character;

/**
 * Leaves out those who have no health at all, which reads 0 of 0, and the retired to whom nothing happened.
 * @param {Table} table @param {Api.HealthOverSitting} character
 */
const isWorthListing = (table, { id, start, end }) =>
  (start?.max || end?.max) && !(table.character(id)?.retired && start?.current === end?.current);

/** @param {Table} table @param {Recap} recap */
function recapCard(
  table,
  { sitting, first_at, last_at, members, isOpen, characters, rolls, dice, rulings, disputes, hidden, dated_by_sender },
) {
  const counts = {
    Rolls: rolls,
    Dice: dice,
    Disputes: disputes,
    Rulings: rulings,
    ...(!table.isGm && { "Hidden events": hidden }),
  };
  const times = [first_at, last_at].map(Date.parse);
  const mark = dated_by_sender ? " (sender's times)" : "";
  return h(
    "li",
    h(
      "article.card.recap",
      { "aria-label": `Sitting ${sitting}` },
      h(
        "div",
        h("div.spread", h("h3", `Sitting ${sitting}`), isOpen && tag("In play", "good")),
        h("p.hint", `${CALENDAR.formatRange(times[0], times[1])}${mark}, with ${listed(members)}`),
      ),
      h(
        "dl.counts",
        Object.entries(counts).map(([name, value]) => h("div", h("dt", name), h("dd", number(value)))),
      ),
      healthTable(table, characters, isOpen),
      h(
        "div.buttons",
        rolls > 0 && button("Its dice", () => table.announce("show-dice", sitting)),
        downloadButton(table, "Save transcript", { format: "md", sitting }),
      ),
    ),
  );
}

/** @param {Table} table @param {Api.HealthOverSitting[]} characters @param {boolean} isOpen */
function healthTable(table, characters, isOpen) {
  /** @param {Api.Health | null} health @param {string} absent */
  const cell = (health, absent) =>
    h(
      "td",
      health
        ? [`${number(health.current)} / ${number(health.max)}`, health.status !== "ok" && `, ${health.status}`]
        : absent,
    );
  return (
    characters.length > 0 &&
    h(
      "table.diff",
      h(
        "thead",
        h(
          "tr",
          ["Health", "At the start", isOpen ? "Now" : "At the end"].map((title) => h("th", { scope: "col" }, title)),
        ),
      ),
      h(
        "tbody",
        characters.map(({ id, name, start, end }) =>
          h(
            "tr",
            h("th", { scope: "row" }, table.character(id) ? button(name, () => openLedger(table, id), "link") : name),
            cell(start, "not yet here"),
            cell(end, "gone"),
          ),
        ),
      ),
    )
  );
}
