// Why a character's number is what it is: each change with its cause, under a chart of them.

import { field } from "../forms/form.js";
import { last } from "../lists.js";
import { openDialog } from "../ui/dialog.js";
import { arrange, blankOption, button, eventTime, fill, h, option, whenChanged } from "../ui/dom.js";
import { live } from "../ui/live.js";
import { inOurWords, number, signed } from "../ui/words.js";
import { numberName, pathsIn } from "./numbers.js";
import { growingList, sightOf } from "./pages.js";
import { actionLink, rowsIn } from "./rows.js";
import { stepChart } from "./steps.js";

/** @import { Table } from "#page" */

const HEALTH = "health";
const CHANGES_AT_ONCE = 50;
const FIRST_STRETCH = 250; // events

/**
 * `path` is where the number is on the sheet, such as `luck`, `stats.action` or `tracks.hp`. The reader can go on to
 * any other.
 * @param {Table} table @param {string} character Their id.
 */
export function openLedger(table, character, path = HEALTH) {
  const ledger = ledgerOf(table, character);
  /** @type {HTMLSelectElement} */
  const chooser = h("select", { onchange: choose });
  const standing = h("strong.standing");
  const chart = h("div");
  const list = h("ol.rows.ledger", { "aria-label": "Changes, newest first" });
  const earlier = button("Show earlier", () => ask(path, length + CHANGES_AT_ONCE));
  const parts = [
    h("div.ledger-head", field("Number", chooser), h("p", h("span.hint", "Now "), standing)),
    chart,
    list,
    earlier,
  ];
  const view = h("div.stack", h("p.empty", "Adding it up…"));
  const drawRows = rowsIn(list, (/** @type {Api.LedgerEntry} */ change) => changeRow(table, change));
  let length = CHANGES_AT_ONCE;
  let hasFormer = false;

  function choose() {
    hasFormer ||= !chooser.value;
    ask(chooser.value || path, CHANGES_AT_ONCE);
  }

  /** @param {string} chosen @param {number} most */
  function ask(chosen, most) {
    [path, length] = [chosen, most];
    readAgain();
  }

  async function read() {
    const today = pathsIn(table.character(character)?.sheet, table.catalogue.sheetOf(table.session.system));
    const paths = [...new Set([HEALTH, ...today, ...(hasFormer ? await ledger.everyPath() : []), path])];
    return { paths, changes: await ledger.latest(path, length + 1) };
  }

  /** @type {(paths: string[], hasFormer: boolean) => void} */
  const drawChoices = whenChanged((paths, hasFormer) =>
    fill(
      chooser,
      paths.map((each) => option(each, numberName(each, paths))),
      !hasFormer && blankOption("Add those that are gone…"),
    ),
  );

  /** @param {Awaited<ReturnType<typeof read>>} found */
  function draw({ paths, changes }) {
    const shown = changes.slice(-length);
    const { after } = last(shown);
    drawChoices(paths, hasFormer);
    chooser.value = path;
    fill(standing, after === null ? "None" : number(after));
    fill(chart, stepChart(numberName(path, paths), shown));
    drawRows(shown.toReversed());
    earlier.hidden = changes.length <= length;
    arrange(view, parts);
  }

  openDialog(`The ledger of ${table.characterName(character)}`, view);
  const readAgain = live(table, view, { read, draw });
}

/** @param {Table} table @param {string} character */
function ledgerOf(table, character) {
  /** @param {number} from @param {string} [field] */
  const since = (from, field) =>
    growingList((after) => table.api.get(`/characters/${character}/ledger`, { field, after: Math.max(after, from) }));
  const everything = since(0);
  /** @type {Map<string, { from: number, read: typeof everything }>} */
  const stretches = new Map();

  /**
   * The API lists only forwards, so this starts near the head, and further back each time that it finds too few.
   * @param {string} field @param {number} most
   */
  async function latest(field, most) {
    const { seq } = table.session.head;
    /** @param {number} from */
    const stretchFrom = (from) => ({ from, read: since(from, field) });
    let stretch = stretches.get(field) ?? stretchFrom(Math.max(seq - FIRST_STRETCH, 0));
    for (;;) {
      stretches.set(field, stretch);
      const changes = await stretch.read(sightOf(table));
      if (changes.length >= most || stretch.from === 0) return changes.slice(-most);
      stretch = stretchFrom(Math.max(stretch.from - 3 * Math.max(seq - stretch.from, FIRST_STRETCH), 0));
    }
  }

  return { latest, everyPath: async () => (await everything("")).map((change) => change.field) };
}

/** @param {Table} table @param {Api.LedgerEntry} change */
function changeRow(table, { action, at, happened_at, before, after, text, hidden }) {
  const amount =
    before === null || after === null
      ? [h("b", after === null ? "Gone" : number(after)), after !== null && h("small", "to begin")]
      : [h("b", signed(after - before)), h("small", `${number(before)} → ${number(after)}`)];
  return h(
    "li",
    h(
      "div",
      h("p.byline", hidden ? h("span", `#${action}`) : actionLink(table, action), eventTime({ at, happened_at })),
      h(hidden ? "p.hint" : "p.abridged", inOurWords(text)),
    ),
    h("div.difference", amount),
  );
}
