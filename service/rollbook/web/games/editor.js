// The table's game, and the dialog in which a GM adopts one or edits its definition as text.

import { server } from "../api/server.js";
import { field } from "../forms/form.js";
import { isSame } from "../forms/merging.js";
import { confirmDialog, formDialog } from "../ui/dialog.js";
import { blankOption, button, fill, h, messageOf, option, problemNote, whenChanged, withCode } from "../ui/dom.js";
import { latestOnly } from "../ui/timing.js";
import { count } from "../ui/words.js";
import { gameOf, shippedGames } from "./definition.js";

/** @import { Table } from "#page" */

const TYPING_LULL_MS = 400;

/** @param {Table} table */
export function gameCard(table) {
  if (!shippedGames(table.system)) return null;
  const card = h("div.card");
  const drop = () =>
    confirmDialog("Play without a game?", "The sheets stay as they are, and moves can't be played.", "Drop it", () =>
      table.api.send("patch", "", { options: { game: null } }),
    );

  /** @type {(name?: string, credit?: string) => void} */
  const draw = whenChanged((name, credit) =>
    fill(
      card,
      h("h2", "The game"),
      name
        ? h("div", h("strong", name), h("p.hint", credit))
        : h("p", "None. With a game, a roll and its damage are one move, which a ruling can judge again."),
      table.isGm &&
        h(
          "div.buttons",
          button(name ? "Edit the game" : "Adopt a game", () => editGame(table)),
          name && button("Play without it", drop, "quiet"),
        ),
    ),
  );
  table.watch(() => draw(gameOf(table)?.name, gameOf(table)?.credit));
  return card;
}

/** @param {Table} table @param {unknown} game @returns {Promise<Api.GenericCheckedGame>} */
const checkGame = (table, game) =>
  server.send("post", /** @type {never} */ (`/v1/systems/${table.session.system}/game-checks`), { game });

/** @param {Table} table */
function editGame(table) {
  let known = gameOf(table);
  const text = h("textarea.definition", { required: true, spellcheck: "false", autocapitalize: "none", wrap: "off" });
  const finding = h("div.definition-finding", { "aria-live": "polite" });
  const source = h(
    "select",
    { onchange: load },
    blankOption(known ? "This table's game" : "Your own text"),
    shippedGames(table.system)?.map(({ id, name }) => option(id, name)),
  );
  /** @type {Map<string, string>} The text for each source, as it was left. */
  const texts = new Map();

  const check = latestOnly(
    TYPING_LULL_MS,
    () => (text.value.trim() ? checkGame(table, text.value) : null),
    (checked) => {
      text.ariaInvalid = null;
      const { name, moves = [] } = checked?.game ?? {};
      fill(
        finding,
        name && h("p.notice", { "data-tone": "good" }, `${name}: ${count(moves.length, "move")}, no faults.`),
      );
    },
    showFault,
  );

  /** @param {unknown} problem */
  function showFault(problem) {
    const message = messageOf(problem);
    const line = lineOfFault(message, text.value);
    const goThere = line && button(`Go to line ${line}`, () => selectLine(text, line), "link");
    text.ariaInvalid = "true";
    fill(finding, h("p.problem", withCode(message), " ", goThere));
  }

  async function load() {
    const chosen = source.value;
    const game = chosen || known;
    text.readOnly = true;
    try {
      const found = texts.get(chosen) ?? (game ? (await checkGame(table, game)).text : "");
      if (chosen !== source.value) return;
      text.value = found;
      check();
    } catch (problem) {
      text.value = "";
      fill(finding, problemNote(problem));
    }
    text.readOnly = false;
  }

  async function save() {
    if (!isSame(known, gameOf(table))) {
      known = gameOf(table);
      throw new Error("Another GM has changed the game meanwhile. Save again to replace theirs.");
    }
    const checked = await checkGame(table, text.value).catch(showFault);
    if (!checked) throw new Error("Nothing was saved.");
    const now = known && (await checkGame(table, known).catch(() => null));
    if (!isSame(checked.game, now?.game)) await table.api.send("patch", "", { options: { game: checked.game } });
  }

  text.addEventListener("input", () => {
    texts.set(source.value, text.value);
    check();
  });
  const hint = "TOML or JSON. The log keeps the rules and not your comments, so keep a copy of your own.";
  formDialog(
    "The game, from now on",
    "Save",
    [field("Start from", source), field("Definition", text, hint), finding],
    save,
  );
  load();
}

/**
 * The line that a refusal names, or else the one that names the move or other part which it is in.
 * @param {string} message @param {string} text
 */
function lineOfFault(message, text) {
  const line = /\(at line (\d+),/.exec(message)?.[1];
  if (line) return Number(line);
  const [, kind, name] = /^In the (\w+) '(.+?)'[,:]/.exec(message) ?? [];
  if (!name) return undefined;
  const lines = text.split("\n");
  // A step may have the same name, so the line that opens one of that kind is best.
  const naming = [...lines.keys()].filter((place) => /name"?\s*[=:]\s*["'](.+?)["']/.exec(lines[place])?.[1] === name);
  const found = naming.find((place) => lines[place - 1]?.trim() === `[[${kind}s]]`) ?? naming[0];
  return found === undefined ? undefined : found + 1;
}

/** @param {HTMLTextAreaElement} box @param {number} line */
function selectLine(box, line) {
  const lines = box.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((length, each) => length + each.length + 1, 0);
  box.focus();
  box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  box.scrollTo(0, ((line - 3) / lines.length) * box.scrollHeight);
}
