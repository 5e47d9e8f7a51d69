// Where a member acts: a free roll, any of the rulebook's actions, or a note.

import { field, form } from "../forms/form.js";
import { inPlainWords } from "../forms/wording.js";
import { gameOf, playsMoves, rulesOf } from "../games/definition.js";
import { beginSitting } from "../table/settings.js";
import { button, fill, h, whenChanged } from "../ui/dom.js";
import { audienceFor } from "./audience.js";
import { actionForm } from "./form.js";
import { formulaBox } from "./formula.js";
import { result } from "./result.js";

/** @import { GameAction, Table, Values } from "#page" */
/** @import { Start } from "./fields.js" */

/** @param {Table} table */
export function playPanel(table) {
  if (!table.mayPlay) return h("p.card.empty", "You are watching this game. Open any action to see why it happened.");
  const dice = formulaBox(table);
  const closed = h(
    "div.notice",
    h("p", "This sitting is closed. Notes, disputes and rulings still work."),
    table.isGm && button("Next sitting", () => beginSitting(table)),
  );
  table.watch(() => {
    dice.hidden = table.session.closed;
    closed.hidden = !table.session.closed || Boolean(table.session.erases_at); // which has a banner of its own
  });
  return [closed, dice, actionCard(table), noteCard(table)];
}

/** @param {Table} table */
function actionCard(table) {
  const offered = table.actions.filter(
    (action) => action.roles.includes(table.me.role) && action.route !== "/rolls" && !action.createsCharacter,
  );
  const audience = audienceFor(table, "actions");
  const body = h("div.stack");
  const tabs = offered.map((action) =>
    h("button.chip", { type: "button", onclick: () => turnTo(action) }, action.name),
  );
  const title = h("h2");
  const card = h("div.card.game-action", title, h("div.chips", { role: "group", "aria-label": "Actions" }, tabs), body);
  let chosen = offered[0];
  /** @type {ReturnType<typeof actionForm> | undefined} */
  let open;
  /** @type {Map<GameAction, Start>} Each form as it was left. */
  const left = new Map();
  /** @type {HTMLElement | undefined} */
  let link;
  /** @type {number | undefined} */
  let cause;

  /** @param {GameAction} action */
  function choose(action) {
    if (open) left.set(chosen, open.resumed());
    const unsent = left.get(action);
    chosen = action;
    for (const [place, tab] of tabs.entries()) tab.ariaPressed = String(offered[place] === action);
    /** @type {Values} */
    const values = {};
    // The same character usually acts again, but an optional one is never filled in unasked.
    if (action.schema.required?.includes("character"))
      values.character = open?.lasting().character ?? onlyCharacter(table);
    open = actionForm(table, action, unsent?.typed ? unsent : { values }, {
      audience,
      more: () => (cause ? { cause } : {}),
      async onSend(send) {
        const reply = await send();
        left.delete(action);
        unlink();
        return result(table, reply, audience);
      },
    });
    fill(body, h("p.hint", inPlainWords(action.schema.description ?? "")), link, open.element);
  }

  /** @param {GameAction} action */
  function turnTo(action) {
    choose(action);
    card.scrollIntoView({ block: "nearest" });
  }

  function unlink() {
    link?.remove();
    [link, cause] = [undefined, undefined];
    open?.askAgain();
  }

  /** @type {(closed: boolean, isBeingDeleted: boolean, game: string | undefined, mayEnterFaces: boolean) => void} */
  const redraw = whenChanged((closed, isBeingDeleted, game) => {
    const possible = offered.filter((action) => !isBeingDeleted && (game || !playsMoves(action)));
    const playable = possible.filter((action) => !closed || action.betweenSittings);
    title.textContent = rulesOf(table).name;
    for (const [place, tab] of tabs.entries()) tab.hidden = !playable.includes(offered[place]);
    card.hidden = playable.length === 0;
    if (!card.hidden) choose(playable.includes(chosen) ? chosen : playable[0]);
  });
  table.watch(() => {
    const { closed, erases_at } = table.session;
    redraw(closed, Boolean(erases_at), gameOf(table)?.name, table.mayEnterFaces);
  });
  table.on("follow-from", (action) => {
    cause = action;
    link = h("p.notice", `This will follow from action #${cause}.`, button("Cancel", unlink, "link"));
    if (!card.hidden) choose(chosen);
  });
  return card;
}

/** @param {Table} table */
function onlyCharacter(table) {
  const own = table.session.characters.filter((each) => table.controls(each) && !each.retired);
  return own.length === 1 ? own[0].id : undefined;
}

/** @param {Table} table */
function noteCard(table) {
  const text = h("textarea", { required: true, placeholder: "The party makes camp." });
  const isPrivate = h("input", { type: "checkbox" });
  const content = [
    field("Words for the log", text),
    h("label.check", isPrivate, table.isGm ? "Only GMs see it" : "Only the GM and I see it"),
  ];
  async function write() {
    await table.api.post("/notes", { text: text.value, visibility: isPrivate.checked ? "private" : "public" });
    text.value = "";
    return h("p.hint", "It is in the log.");
  }
  return h("details.card", h("summary", "Write a note"), form("Add the note", content, write));
}
