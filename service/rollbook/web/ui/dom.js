// Builds elements. Strings only ever become text nodes, so no name or note can be read as markup.

import { asAlert } from "./alerts.js";
import { controlName, controlsIn } from "./focus.js";
import { dateAndTime, inOurWords, shortTime } from "./words.js";

/** @import { Attributes, Child, Tone } from "#page" */

/** @param {unknown} child */
const isShown = (child) => child !== false && child !== null && child !== undefined && child !== "";

/** @param {unknown[]} children */
const shown = (children) =>
  children
    .flat(Infinity)
    .filter(isShown)
    .map((child) => (child instanceof Node ? child : String(child)));

/**
 * `h("a.button", { href }, "Open")`. The attributes are optional, and children that are false or absent are skipped.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} selector
 * @param {[(Attributes | Child)?, ...Child[]]} children
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(/** @type {Tag} */ (tag));
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? /** @type {Attributes} */ (children.shift()) : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (isShown(value)) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...shown(children));
  return element;
}

/** @param {Element} element @param {Child[]} children */
export const fill = (element, ...children) => element.replaceChildren(...shown(children));

/**
 * Like `fill`, for a view that is drawn again while it is being read: its folds stay open, and it keeps the focus.
 * @param {Element} element @param {Child[]} children
 */
export function refill(element, ...children) {
  const [focused] = controlsIn(element)
    .filter((each) => each === document.activeElement)
    .map(controlName);
  const unfolded = [...element.querySelectorAll("[open] > summary")].map((each) => each.textContent);
  fill(element, children);
  for (const fold of element.querySelectorAll("details")) {
    fold.open ||= unfolded.includes(fold.querySelector("summary")?.textContent ?? "");
  }
  controlsIn(element)
    .find((each) => controlName(each) === focused)
    ?.focus({ preventScroll: true });
}

/**
 * Like `fill`, but leaves alone the children that stay, so that they keep the focus.
 * @param {Element} parent @param {Element[]} children
 */
export function arrange(parent, children) {
  const staying = new Set(children);
  for (const child of [...parent.children]) if (!staying.has(child)) child.remove();
  let place = parent.firstElementChild;
  for (const child of children) {
    if (child === place) place = place.nextElementSibling;
    else parent.insertBefore(child, place);
  }
}

/**
 * Gives a function that runs `draw` only when its arguments differ from the last call's.
 * @template {unknown[]} Arguments
 * @param {(...values: Arguments) => void} draw
 * @returns {(...values: Arguments) => void}
 */
export function whenChanged(draw) {
  let drawn = "";
  return (...values) => {
    const wanted = JSON.stringify(values);
    if (wanted !== drawn) draw(...values);
    drawn = wanted;
  };
}

/**
 * Runs `act` when the element is first scrolled into sight.
 * @param {Element} element @param {() => void} act
 */
export function onceInSight(element, act) {
  const observer = new IntersectionObserver((sightings) => {
    if (!sightings.some((each) => each.isIntersecting)) return;
    observer.disconnect();
    act();
  });
  observer.observe(element);
}

/** @param {string} text @param {() => unknown} onclick @param {string | false} [look] */
export const button = (text, onclick, look) => h("button", { type: "button", class: look, onclick }, text);
/** @param {string} text @param {Tone | false} [tone] */
export const tag = (text, tone) => h("span.tag", { "data-tone": tone }, text);
/** @param {string | number} value @param {string} text */
export const option = (value, text) => h("option", { value: String(value) }, text);
/** @param {string} text */
export const blankOption = (text) => new Option(text, "");
/** @param {string} at */
export const timeOf = (at) => h("time", { datetime: at, title: dateAndTime(at) }, shortTime(at));

/**
 * When an event happened. A time that its sender gave is marked so, since the server can't vouch for it.
 * @param {Pick<Api.Event, "at" | "happened_at">} event @param {(at: string) => string} [written]
 */
export function eventTime({ at, happened_at }, written = shortTime) {
  if (!happened_at) return h("time", { datetime: at, title: dateAndTime(at) }, written(at));
  const title = `The sender gave this time. Rollbook logged it on ${dateAndTime(at)}.`;
  return h("time", { datetime: happened_at, title }, `${written(happened_at)} (sender's time)`);
}

export const logo = () => h("img.logo", { src: "web/icon.svg", alt: "" });

/** @param {unknown} problem */
export const messageOf = (problem) => inOurWords(problem instanceof Error ? problem.message : String(problem));
/** @param {unknown} problem */
export const problemNote = (problem) => asAlert(h("p.problem", withCode(messageOf(problem))), problem);

/**
 * The API puts field names in backticks.
 * @param {string} text
 */
export const withCode = (text) => text.split("`").map((part, place) => (place % 2 ? h("code", part) : part));

let lastId = 0;
export const newId = () => `id-${++lastId}`;
