// What every form has: labelled fields, one request at a time, and the refusal beside it.

import { Problem } from "../../client/index.js";
import { fill, h, newId } from "../ui/dom.js";
import { oneAtATime } from "./pressing.js";
import { fieldAt, inPlainWords, refusalNote } from "./wording.js";

/** @import { Child } from "#page" */

/** @param {string} text @param {HTMLElement} input @param {string} [hint] */
export function field(text, input, hint) {
  input.id = newId();
  if (hint) input.setAttribute("aria-describedby", `${input.id}-hint`);
  return h(
    "div.field",
    h("label", { for: input.id }, text),
    input,
    hint && h("p.hint", { id: `${input.id}-hint` }, inPlainWords(hint)),
  );
}

/**
 * Shows what `act` gives, or what it throws. `submit` is the button's text, or an element that holds the buttons.
 * @param {string | HTMLElement} submit @param {Child} content @param {() => Promise<Child> | Promise<void>} act
 * @param {{ isFinding?: boolean }} options A finding is true only of the input that it was made from, and goes with it.
 */
export function form(submit, content, act, { isFinding = false } = {}) {
  const outcome = h("div.outcome", { "aria-live": "polite" });
  const buttons = typeof submit === "string" ? h("button.primary", submit) : submit;
  /** @type {HTMLFormElement} */
  const element = h("form", { onsubmit, oninput }, content, buttons, outcome);
  const once = oneAtATime(buttons);
  // A browser can't point at a bad value in a closed fold.
  element.addEventListener("invalid", ({ target }) => unfold(/** @type {Element} */ (target)), { capture: true });

  let isEditedSince = false;

  function oninput() {
    isEditedSince = true;
    forgetRefusal(element);
    if (isFinding) fill(outcome);
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    forgetRefusal(element);
    fill(outcome);
    isEditedSince = false;
    try {
      const shown = await once(async () => act());
      if (!(isFinding && isEditedSince)) fill(outcome, shown ?? null);
    } catch (problem) {
      fill(outcome, refusalNote(problem));
      if (problem instanceof Problem && problem.document.field) pointAt(element, problem.document.field);
    } finally {
      element.ariaBusy = null;
      outcome.scrollIntoView({ block: "nearest" });
    }
  }
  return element;
}

/** @param {HTMLFormElement} element */
export const refusalIn = (element) => element.querySelector(":scope > .outcome > .problem");

/**
 * Removes the form's refusal at once. That is for when the person has moved on: `removeOnceRead` is for the rest.
 * @param {HTMLFormElement} element
 */
export function forgetRefusal(element) {
  refusalIn(element)?.remove();
  for (const marked of element.querySelectorAll("[aria-invalid]")) marked.ariaInvalid = null;
}

/** @param {HTMLFormElement} element @param {string} path */
function pointAt(element, path) {
  // In a list of rows, the same name is in each.
  const row = /\[(\d+)\]\./.exec(path)?.[1];
  const [outer] = path.split("[");
  const within = row ? `[data-field="${CSS.escape(fieldAt(outer))}"] li:nth-child(${Number(row) + 1})` : "";
  /** @type {HTMLElement | null} */
  const input = element.querySelector(
    `${within} [data-field="${CSS.escape(fieldAt(path))}"] :is(input, select, textarea)`,
  );
  if (!input) return;
  input.ariaInvalid = "true";
  unfold(input);
  // A phone would scroll to the field and open its keyboard, and the refusal would be out of sight.
  if (!matchMedia("(pointer: coarse)").matches) input.focus();
}

/** @param {Element} input */
const unfold = (input) => input.closest("details")?.setAttribute("open", "");
