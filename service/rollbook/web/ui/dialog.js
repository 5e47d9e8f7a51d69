import { form } from "../forms/form.js";
import { h, newId } from "./dom.js";

/** @import { Child } from "#page" */

/** @type {WeakSet<Element>} */
const typedIn = new WeakSet();

/**
 * Opens a dialog in place of the last. If something was typed in that one, it waits underneath.
 * @param {string} title @param {Child[]} content
 */
export function openDialog(title, ...content) {
  for (const open of document.querySelectorAll("dialog")) if (!typedIn.has(open)) open.close();
  const id = newId();
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": id, onclose: () => dialog.remove() },
    h(
      "header",
      h("h2.abridged", { id }, title),
      h("button.quiet", { type: "button", "aria-label": "Close", onclick: () => dialog.close() }, "✕"),
    ),
    h("div.dialog-body", content),
  );
  // A stray click outside must not cost what was typed.
  if (!dialog.querySelector("form")) dialog.setAttribute("closedby", "any");
  dialog.addEventListener("input", () => dialog.querySelector("form") && typedIn.add(dialog));
  document.body.append(dialog);
  dialog.showModal();
  /** @type {HTMLElement | null} */
  const firstField = dialog.querySelector("form :is(input, textarea)");
  firstField?.focus();
  return dialog;
}

/**
 * Stays open, with the refusal, if `act` throws. Gives its form.
 * @param {string} title @param {string} submit @param {Child} content @param {() => unknown} act
 */
export function formDialog(title, submit, content, act) {
  const element = form(submit, content, async () => {
    await act();
    dialog.close();
  });
  const dialog = openDialog(title, element);
  return element;
}

/** @param {string} title @param {string} warning @param {string} submit @param {() => unknown} act */
export const confirmDialog = (title, warning, submit, act) => formDialog(title, submit, h("p", warning), act);
