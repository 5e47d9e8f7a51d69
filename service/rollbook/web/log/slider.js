// Picks a moment of the session's history. It goes by action, since between an action's events the game is half done.

import { button, eventTime, fill, h, problemNote } from "../ui/dom.js";
import { afterLull } from "../ui/timing.js";
import { textOf } from "../ui/words.js";
import { statusTag } from "./marks.js";
import { momentAfter, momentAt, momentBefore } from "./moments.js";

/** @import { Table } from "#page" */
/** @import { Moment } from "./moments.js" */

const DRAG_LULL_MS = 60;

/**
 * `onMove` is given the `seq` to show the game after, or null for the present.
 * @param {Table} table @param {(at: number | null) => void} onMove
 */
export function historySlider(table, onMove) {
  const { api } = table;
  const slider = h("input", { type: "range", min: 1, "aria-label": "Point in history" });
  const earlierButton = stepButton("Earlier action", "‹", earlier);
  const laterButton = stepButton("Later action", "›", later);
  const caption = h("div.moment");
  const history = h("div.history", h("div.track", earlierButton, slider, laterButton), caption);
  /** @type {Moment | null} */
  let shown = null; // null follows the present
  /** @type {number | null} */
  let dragged = null; // where the thumb was left, until its moment is known
  let isHeld = false;
  let moves = Promise.resolve();

  /**
   * One move at a time, since a step starts from where the last one ended.
   * @param {() => Promise<Moment | null> | null} find
   */
  function move(find) {
    moves = moves.then(async () => {
      try {
        const found = await find();
        shown = found && found.end < table.session.head.seq ? found : null;
        draw();
        onMove(shown?.end ?? null);
      } catch (problem) {
        draw();
        caption.append(problemNote(problem));
      }
    });
  }

  function earlier() {
    move(async () => {
      const head = table.session.head.seq;
      const from = shown ?? (await momentAt(api, head));
      // The last action that the member sees is a step back only if hidden ones have come since.
      return !shown && from.end < head ? from : momentBefore(api, from);
    });
  }

  function later() {
    move(() => shown && momentAfter(api, shown));
  }

  /** @param {number} seq */
  const goTo = (seq) => move(() => (seq < table.session.head.seq ? momentAt(api, seq) : null));

  const followThumb = afterLull(DRAG_LULL_MS, () =>
    move(async () => {
      const seq = dragged;
      if (seq === null) return shown;
      try {
        return seq < table.session.head.seq ? await momentAt(api, seq) : null;
      } finally {
        if (dragged === seq) dragged = null;
      }
    }),
  );

  function placeThumb() {
    slider.max = String(table.session.head.seq);
    if (dragged === null && !isHeld) slider.value = String(shown?.end ?? slider.max);
  }

  function draw() {
    placeThumb();
    history.toggleAttribute("data-past", shown !== null);
    slider.ariaValueText = shown ? `After action ${shown.first.action}: ${textOf(shown.first)}` : "Now";
    laterButton.ariaDisabled = String(!shown);
    earlierButton.ariaDisabled = String(shown?.first.action === 1);
    if (!shown) return fill(caption, h("span.hint", "Now. Slide back to see any earlier moment."));
    const { action } = shown.first;
    fill(
      caption,
      h(
        "div.spread",
        h("strong", `After #${action} · `, eventTime(shown.first)),
        button("Back to now", () => goTo(Infinity), "link"),
      ),
      h("p.abridged", textOf(shown.first), " ", statusTag(shown.first.status)),
      h(
        "p.hint",
        "These are the sheets as they were played. The log shows play as it now stands, after any later ruling.",
      ),
    );
  }

  slider.addEventListener("input", () => {
    dragged = slider.valueAsNumber;
    isHeld = true;
    followThumb();
  });
  // A thumb that is let go where it was picked up makes no `change`.
  for (const release of ["change", "pointerup"]) {
    slider.addEventListener(release, () => {
      isHeld = false;
      placeThumb();
    });
  }
  slider.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: earlier, ArrowDown: earlier, ArrowRight: later, ArrowUp: later }[event.key];
    if (step) event.preventDefault();
    step?.();
  });
  table.on("state", () => (caption.querySelector(".problem") ? draw() : placeThumb()));
  table.on("events", (events) => {
    const isRevised = events.some(({ seq }) => seq === table.revisedAt);
    if (shown && isRevised) move(() => shown && momentAt(api, shown.end));
  });
  table.on("show-past", goTo);
  draw();
  return history;
}

/** @param {string} name @param {string} arrow @param {() => void} onclick */
const stepButton = (name, arrow, onclick) => h("button.quiet", { type: "button", "aria-label": name, onclick }, arrow);
