// What the reader chose to see on the Dice tab, which outlasts each redrawing.

import { button } from "../ui/dom.js";
import { number } from "../ui/words.js";

const SHORT_LIST = 12;

export class Choices {
  /** The key of the member or character whose evenings are shown. */
  roller = "everybody";
  /** @type {Set<string>} */
  #longLists = new Set();
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** @param {string} key */
  chooseRoller(key) {
    this.roller = key;
    this.#redraw();
  }

  /**
   * The start of a list and a button for the rest, or all of it once that was pressed.
   * @template T
   * @param {string} name @param {T[]} items
   * @returns {[T[], HTMLElement | false]}
   */
  shorten(name, items) {
    if (items.length <= SHORT_LIST || this.#longLists.has(name)) return [[...items], false];
    const showAll = () => {
      this.#longLists.add(name);
      this.#redraw();
    };
    const text = `Show all ${number(items.length)} ${name.toLowerCase()}`;
    return [items.slice(0, SHORT_LIST), button(text, showAll, "show-more")];
  }
}
