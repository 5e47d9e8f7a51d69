// A game action's form: its fields, what it would do, who would see it, and the button.

import { form, refusalIn } from "../forms/form.js";
import { stillNeeded } from "../forms/wording.js";
import { removeOnceRead } from "../ui/alerts.js";
import { button, fill, h, refill } from "../ui/dom.js";
import { actionFields } from "./fields.js";
import { play, whileShown } from "./playing.js";
import { actionPreview } from "./preview.js";

/** @import { Audience, Child, GameAction, Table, Values } from "#page" */
/** @import { Start } from "./fields.js" */

/**
 * @typedef {object} Setting
 * @property {(send: () => Promise<Api.ActionReply>) => Promise<Child> | Promise<void>} onSend Gives what to show.
 * @property {() => void} [onUnchanged] For when there is nothing to send.
 * @property {Child} [buttons] In place of the one that is named after the action.
 * @property {() => Values} [more] What the buttons add to the command.
 * @property {Partial<Audience>} [audience] With no `element`, it is shown elsewhere.
 * @property {(character: Api.CharacterView) => Child} [drawNewcomer]
 */

const UNCHANGED = "Nothing has been changed yet.";

/** @param {Table} table @param {GameAction} action @param {Start} start @param {Setting} setting */
export function actionForm(table, action, start, { onSend, onUnchanged, buttons, more, audience, drawNewcomer }) {
  let fields = actionFields(table, action, start);
  const box = h("div", fields.element);
  const sheetNotice = h("div", { "aria-live": "polite" });
  const command = () => ({ ...fields.command(), ...more?.() });
  const preview = actionPreview(table, question, { onAnswer, drawNewcomer });
  const sending = h("div.sending", preview.element, buttons ?? h("button.primary", action.name), audience?.element);
  const element = form(sending, [box, sheetNotice], submit);
  let headAtSending = "";

  function question() {
    audience?.speakOf?.(command().character);
    if (fields.isUnchanged()) return UNCHANGED;
    return fields.missing().length > 0 ? stillNeeded(fields.missing()) : command();
  }

  /** A refusal goes once play has moved on, unless the rules still say the same. @param {string | null} [objection] */
  function onAnswer(objection) {
    const refusal = refusalIn(element);
    if (!refusal) return;
    // Until play moves on, the preview is the one that was on its way, and may have pushed the refusal out of sight.
    if (table.session.head.hash === headAtSending) refusal.parentElement?.scrollIntoView({ block: "nearest" });
    else if (refusal.textContent !== objection) removeOnceRead(refusal);
  }

  async function submit() {
    headAtSending = table.session.head.hash;
    if (fields.isUnchanged()) return onUnchanged ? void onUnchanged() : h("p.hint", UNCHANGED);
    if (fields.missing().length > 0) throw new Error(stillNeeded(fields.missing()));
    const shown = await onSend(() => play(table, action.route, { ...command(), ...audience?.read?.() }));
    restart({ values: fields.lasting(), isDraft: false });
    return shown ?? null;
  }

  /** @param {Start} again */
  function restart(again) {
    const fixed = Object.entries(start.values ?? {}).filter(([name]) => start.omit?.includes(name));
    const values = { ...Object.fromEntries(fixed), ...again.values };
    fields = actionFields(table, action, { ...start, typed: undefined, ...again, values });
    if (!element.isConnected) return;
    refill(box, fields.element);
    fill(sheetNotice);
    preview.askAgain();
  }

  async function followTheChoice() {
    const asked = fields;
    const other = await asked.otherStart();
    if (other && asked === fields) restart(other);
  }

  /** Shows the present sheet under what was typed. Fields that are being typed in wait, lest a key be lost. */
  function followTheSheet() {
    const outdated = fields.outdated();
    if (outdated.length === 0) return;
    const showPresent = () => restart(fields.resumed());
    if (!fields.resumed().typed) return showPresent();
    const isTyping = box.contains(document.activeElement);
    if (!isTyping) showPresent();
    const words = `The sheet has changed meanwhile: ${outdated.join(", ")}. Only what you changed will be sent.`;
    const offer = isTyping && button("Show it", showPresent, "link");
    refill(sheetNotice, h("p.notice", { "data-tone": "mixed" }, words, offer));
  }

  element.addEventListener("input", preview.askAgain);
  element.addEventListener("change", followTheChoice);
  whileShown(table, element, "state", () => {
    fields.refresh();
    followTheSheet();
    preview.askAgain();
    // Its cause may have come and gone between two previews, which are then alike.
    if (refusalIn(element)) preview.readAgain();
  });
  return { element, askAgain: preview.askAgain, lasting: () => fields.lasting(), resumed: () => fields.resumed() };
}
