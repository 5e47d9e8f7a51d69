// Asks on the card for what an offer still needs: a target, a number, or a draft's changes.

import { editingFields } from "../actions/edits.js";
import { actionForm } from "../actions/form.js";
import { whileShown } from "../actions/playing.js";
import { plain } from "../api/schemas.js";
import { describeField } from "../forms/describing.js";
import { playsMoves } from "../games/definition.js";
import { button, h, refill, whenChanged } from "../ui/dom.js";

/** @import { Audience, Choice, Field, GameAction, Table } from "#page" */
/** @import { Typed } from "../actions/fields.js" */

/**
 * @typedef {object} Asking
 * @property {Audience} audience
 * @property {(send: () => Promise<Api.ActionReply>) => Promise<void>} onSend
 * @property {() => void} onClose
 * @property {Typed} [typed] What was typed when the offer was last open.
 */

/**
 * If one of the needs is a choice, each of its values is a button that sends. `isWhole` shows the action's whole form.
 * @param {Table} table @param {Api.OfferView} offer @param {Asking} asking
 */
export function prompt(table, offer, { audience, onSend, onClose, typed }, isWhole = false) {
  const action = /** @type {GameAction} */ (table.gameAction({ type: String(offer.command.type) }));
  const { command: values, needs, draft: isDraft } = offer;
  const state = { table, values: {}, readField: (/** @type {string} */ name) => values[name] };
  const takesSeveral = (offer.most_targets ?? 1) > 1;
  const choice = takesSeveral ? undefined : needs.find((name) => describeField(name, action.schema, state).choices);
  const subject = playsMoves(action) ? ["move"] : isDraft && !isWhole ? subjectOf(action.schema) : [];
  const settled = ["character", "of", ...subject];
  const submit = playsMoves(action) ? offer.label : (isDraft && offer.brief) || action.name;
  const body = h("div", { "data-long": isWhole || isDraft || editingFields(action.schema).length > 0 });

  /** @type {ReturnType<typeof actionForm> | undefined} */
  let asked;
  const typedNow = () => (asked ? asked.resumed().typed : typed);

  /** @param {string | undefined} picked The field whose values are the buttons. */
  function draw(picked) {
    const picks = picked
      ? pickButtons(table, describeField(picked, action.schema, state), () => asked?.askAgain())
      : undefined;
    const others = Object.keys(action.schema.properties).filter((name) => !needs.includes(name));
    const fold = others.filter((name) => !plain(action.schema.properties[name])["x-usual"]);
    const layout = isWhole || isDraft ? {} : { only: [...needs, ...others], fold };
    const mayTakeMore = picks?.takesSeveral && picks.element.children.length > 1 && !offer.most_targets;
    const several = mayTakeMore && button("Several…", () => draw(undefined), "link");
    asked = actionForm(
      table,
      action,
      { values, needs, isDraft, typed: typedNow(), omit: picked ? [...settled, picked] : settled, ...layout },
      {
        audience: { read: audience.read },
        onSend,
        onUnchanged: onClose,
        buttons: picks ? [picks.element, several] : h("button.primary", submit),
        more: () => (picked && picks ? { [picked]: picks.read() } : {}),
      },
    );
    refill(body, asked.element);
    queueMicrotask(() => {
      /** @type {HTMLElement | null} */
      const first = body.querySelector("input:not(details *, [hidden] *), .picks > button, .field-rows + button");
      first?.focus();
      if (first instanceof HTMLInputElement && first.type === "number") first.select(); // typing replaces a default
    });
  }

  draw(isWhole ? undefined : choice);
  const close = h("button.quiet", { type: "button", "aria-label": "Cancel", onclick: onClose }, "✕");
  /** @param {Event} event */
  const onkeydown = (event) => /** @type {KeyboardEvent} */ (event).key === "Escape" && onClose();
  const element = h(
    "div.prompt",
    { role: "group", "aria-label": offer.label, onkeydown },
    h(
      "header.spread",
      h("div", h("strong", offer.label), h("p.hint", table.characterName(String(values.character)))),
      close,
    ),
    body,
  );
  return { element, typed: typedNow };
}

/**
 * The fields that say what a draft is, such as an upgrade of the bow. Its button has said so already.
 * @param {GameAction["schema"]} schema
 */
const subjectOf = ({ required = [], properties }) =>
  required.filter((name) => plain(properties[name])["x-may-name"] || plain(properties[name]).enum);

/**
 * The preview is of the one that is marked, which follows the pointer and the focus.
 * @param {Table} table @param {Field} described @param {() => void} onMark
 */
function pickButtons(table, { title, schema, choices = () => [] }, onMark) {
  const element = h("div.picks", { role: "group", "aria-label": title });
  const takesSeveral = schema.type === "array";
  /** @type {Choice["value"] | undefined} */
  let marked;

  /** @param {Choice} choice */
  function pick({ value, text }) {
    const mark = () => {
      marked = value;
      for (const each of element.children) each.toggleAttribute("data-marked", each === made);
      onMark();
    };
    const onclick = () => {
      mark();
      made.form?.requestSubmit();
    };
    const listeners = { onclick, onfocus: mark, onpointermove: mark };
    /** @type {HTMLButtonElement} */
    const made = h("button", { type: "button", "data-marked": value === marked, ...listeners }, text);
    return made;
  }

  /** @type {(offered: Choice[]) => void} */
  const draw = whenChanged((offered) => {
    marked = (offered.find((each) => each.value === marked) ?? offered[0])?.value;
    refill(element, offered.length > 0 ? offered.map(pick) : h("p.hint", "None to choose from yet."));
  });
  draw(choices());
  whileShown(table, element, "state", () => draw(choices()));
  return { element, takesSeveral, read: () => (takesSeveral && marked !== undefined ? [marked] : marked) };
}
