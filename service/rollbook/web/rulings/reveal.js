// Showing a hidden action to everybody, after seeing what that would give away.

import { Problem } from "../../client/index.js";
import { part, someOf } from "../actions/parts.js";
import { titleOf } from "../forms/wording.js";
import { diceTray } from "../log/dice.js";
import { statusTag } from "../log/marks.js";
import { formDialog } from "../ui/dialog.js";
import { fill, h, problemNote } from "../ui/dom.js";
import { live } from "../ui/live.js";
import { facts, inFull } from "../ui/values.js";
import { inOurWords, textOf } from "../ui/words.js";

/** @import { Table } from "#page" */

/** @param {Table} table @param {Api.Explanation} action */
export async function canBeRevealed(table, { action, events, rewinds }) {
  if (!table.isGm) return false;
  const { data } = events[0];
  // Of a ruling, a reveal opens only its own words: its first event, and the one with its reason.
  const opening = data.type === "rewind.ruled" ? events.slice(0, data.reason_is_hidden ? 2 : 1) : events;
  if (opening.some((event) => table.isHidden(event))) return true;
  if (rewinds.length === 0) return false;
  // A ruling may have made a public action secret, and only the server knows whether that is still so.
  try {
    await table.api.post("/reveals/preview", { target: action });
    return true;
  } catch (problem) {
    if (problem instanceof Problem && !problem.isPassing) return false;
    throw problem;
  }
}

/** @param {Table} table @param {number} target */
export function reveal(table, target) {
  const preview = h("div.preview", h("p.hint", "Working out what it would show…"));
  const content = [h("p", "Everybody will see it, and that can't be undone."), preview];
  const form = formDialog(`Reveal action #${target}?`, "Reveal", content, () => table.api.post("/reveals", { target }));
  /** @param {boolean} isPreviewed */
  const allow = (isPreviewed) => form.querySelector(":scope > button")?.toggleAttribute("disabled", !isPreviewed);
  allow(false);
  live(table, preview, {
    read: () => table.api.post("/reveals/preview", { target }),
    draw(found) {
      fill(preview, givenAway(table, found));
      allow(true);
    },
    onProblem(problem) {
      fill(preview, problemNote(problem));
      allow(false);
    },
  });
}

/** @param {Table} table @param {Api.RevealPreview} preview */
const givenAway = (table, { actions, characters, events = [], announcements = [] }) => [
  part(
    "Would be shown",
    someOf(actions, ({ action, text, status }) => [`#${action} ${inOurWords(text)} `, statusTag(status)]),
  ),
  part(
    "Secret characters in it",
    someOf(characters, (id) => table.characterName(id)),
  ),
  part(
    "The log would say",
    someOf(announcements, (text) => text),
  ),
  // Not cut short as other lists are, since what is left out would be given away unseen.
  part(
    "All that the players could read",
    h(
      "ul.items",
      events.map((event) => openedEvent(table, event)),
    ),
  ),
];

/** The command has the note and the `meta`. @param {Table} table @param {Api.Entry} event */
function openedEvent(table, event) {
  /** @param {object} record */
  const fieldsOf = (record) =>
    facts(
      Object.entries(record)
        .filter(([name, value]) => name !== "type" && value !== null)
        .map(([name, value]) => [titleOf(name), inFull(table, value, name)]),
    );
  return h(
    "li.part",
    h("p", h("span.hint", `#${event.seq} `), textOf(event)),
    diceTray(event.roll, event.data),
    fieldsOf(event.command ?? {}),
    h("details.more", h("summary", `The data of #${event.seq}`), fieldsOf(event.data)),
  );
}
