// Keeps the keyboard's place when the control that has the focus is drawn again, hidden or taken away.

const CONTROLS = "a, button, summary, input, select, textarea";

/**
 * The last control to have the focus in the page, and in each dialog, with its ancestors from the nearest outwards.
 * @type {WeakMap<Element, { control: HTMLElement, ancestors: HTMLElement[] }>}
 */
const lastFocused = new WeakMap();

/** What tells a control from its neighbours, and stays the same when it is drawn again. @param {Element} control */
export const controlName = (control) =>
  control.closest("[data-field]")?.getAttribute("data-field") ?? control.ariaLabel ?? control.textContent;

/** @param {Element} element @returns {HTMLElement[]} */
export const controlsIn = (element) => Array.from(element.querySelectorAll(CONTROLS));

/** Call it once for a page. */
export function keepFocus() {
  document.addEventListener("focusin", remember);
  document.addEventListener("pointerdown", forgetIfElsewhere);
  const attributeFilter = ["hidden", "open", "disabled", "data-chosen"];
  new MutationObserver(restore).observe(document.body, { subtree: true, childList: true, attributeFilter });
}

const frontLayer = () => [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;

/** @param {Element} element */
const isUsable = (element) => element.checkVisibility() && !element.matches(":disabled");

/** @param {Event} event */
function remember({ target: control }) {
  if (!(control instanceof HTMLElement)) return;
  const layer = control.closest("dialog") ?? document.body;
  const ancestors = [];
  for (let each = control.parentElement; each && each !== layer; each = each.parentElement) ancestors.push(each);
  lastFocused.set(layer, { control, ancestors });
}

/** Whoever clicks on something else has left that control. @param {Event} event */
function forgetIfElsewhere({ target }) {
  const layer = frontLayer();
  if (!lastFocused.get(layer)?.control.contains(/** @type {Node} */ (target))) lastFocused.delete(layer);
}

/** Focuses the control that took the lost one's place, or else the nearest part of the page that held it. */
function restore() {
  const last = lastFocused.get(frontLayer());
  if (!last || isUsable(last.control)) return;
  const holder = last.ancestors.find(isUsable);
  if (!holder) return;
  const name = controlName(last.control);
  const alike = controlsIn(holder).filter((each) => controlName(each) === name && isUsable(each));
  if (alike.length === 1) return alike[0].focus({ preventScroll: true });
  if (!holder.hasAttribute("tabindex")) {
    holder.tabIndex = -1;
    holder.addEventListener("blur", () => holder.removeAttribute("tabindex"), { once: true });
  }
  holder.focus({ preventScroll: true });
}
