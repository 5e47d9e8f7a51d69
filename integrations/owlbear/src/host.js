// The tabletop that frames this page.

import { pause } from "../../web/ui/timing.js";
import OBR from "./sdk.js";

/** What this extension's menus, frames and metadata are named under. */
export const NAMESPACE = "app.rollbook";
const RETRY_MS = 1000;

/** Its origin as the browser tells it. The address of a frame names one too, but any site can write that. */
export let hostOrigin = "";
addEventListener("message", ({ source, origin }) => {
  if (source === parent) hostOrigin = origin;
});

/**
 * The SDK puts its page's origin before an address that is not whole, and so would lose a path prefix.
 * @param {string} file
 */
export const addressOf = (file) => new URL(file, location.href).href;

/**
 * Tries until Owlbear answers. The SDK gives up after five seconds, and a scene may close between two calls.
 * @template T
 * @param {() => Promise<T>} calls Safe to repeat.
 */
export async function insist(calls) {
  for (;;) {
    try {
      return await calls();
    } catch (error) {
      console.debug("Rollbook will ask Owlbear again.", error);
      await pause(RETRY_MS);
    }
  }
}

/** The page's colours are all `light-dark()`, so they follow the scheme that is set here. */
export async function followTheme() {
  /** @param {{ mode: string }} theme */
  function apply({ mode }) {
    document.documentElement.style.colorScheme = mode.toLowerCase();
  }
  OBR.theme.onChange(apply);
  apply(await insist(() => OBR.theme.getTheme()));
}

/** Owlbear's sandbox may lack `allow-forms`, and the browser would then give no form its `submit`. */
export function submitByScript() {
  /** @this {HTMLFormElement} @param {HTMLElement | null} [submitter] */
  HTMLFormElement.prototype.requestSubmit = function (submitter) {
    const submit = new SubmitEvent("submit", { submitter, bubbles: true, cancelable: true });
    if (this.reportValidity()) this.dispatchEvent(submit);
  };
  // Enter in a field clicks the form's button, if it has one.
  addEventListener("keydown", (event) => {
    const form = event.target instanceof HTMLInputElement && event.target.form;
    if (event.key !== "Enter" || event.isComposing || !form || form.querySelector("button")) return;
    event.preventDefault();
    form.requestSubmit();
  });
  addEventListener("click", (event) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.defaultPrevented || button?.type !== "submit" || !button.form) return;
    event.preventDefault();
    button.form.requestSubmit(button);
  });
}
