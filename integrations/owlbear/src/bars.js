// Keeps the scene's bars equal to one viewer's session. They are local items, which Owlbear sends to nobody else.

import { barFor, itemsOf } from "./bar.js";
import { insist, NAMESPACE } from "./host.js";
import { characterOf } from "./links.js";
import OBR, { isImage } from "./sdk.js";

/** @import { Bar } from "./bar.js" */

const KEY = `${NAMESPACE}/bar`;

export class Bars {
  /** @type {Api.SessionView | undefined} */
  #session;
  #isStale = false;
  #isDrawing = false;

  constructor() {
    const redraw = () => this.#redraw();
    OBR.scene.onReadyChange(redraw);
    OBR.scene.items.onChange(redraw);
    OBR.scene.grid.onChange(redraw);
  }

  /** @param {Api.SessionView | undefined} session With none, every bar goes. */
  show(session) {
    this.#session = session;
    this.#redraw();
  }

  /** One drawing at a time, or two would each add the same bar. */
  async #redraw() {
    this.#isStale = true;
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    while (this.#isStale) {
      this.#isStale = false;
      await insist(async () => {
        if (await OBR.scene.isReady()) await draw(this.#session ? await barsOf(this.#session) : []);
      });
    }
    this.#isDrawing = false;
  }
}

/** @param {Api.SessionView} session */
async function barsOf(session) {
  const [tokens, cell] = await Promise.all([OBR.scene.items.getItems(isImage), OBR.scene.grid.getDpi()]);
  return tokens.flatMap((token) => {
    const character = token.visible && characterOf(token, session);
    return (character && barFor(token, character, cell)) || [];
  });
}

/**
 * Each item is marked with its whole bar, so the scene itself tells what is missing and what is out of date.
 * @param {Bar[]} bars
 */
async function draw(bars) {
  const wanted = new Map(bars.map((bar) => [JSON.stringify(bar), bar]));
  const drawn = await OBR.scene.local.getItems(({ metadata }) => KEY in metadata);
  const marks = new Set(drawn.map(({ metadata }) => metadata[KEY]));
  const missing = [...wanted].flatMap(([mark, bar]) => (marks.has(mark) ? [] : itemsOf(bar, { [KEY]: mark })));
  const outdated = drawn.filter(({ metadata }) => !wanted.has(String(metadata[KEY])));
  // The new ones come first, so that no bar blinks.
  if (missing.length > 0) await OBR.scene.local.addItems(missing);
  if (outdated.length > 0) await OBR.scene.local.deleteItems(outdated.map(({ id }) => id));
}
