// How an event stands, and who may see it.

import { namesakeTag } from "../characters/roster.js";
import { tag } from "../ui/dom.js";
import { textOf } from "../ui/words.js";

/** @import { Table, Tone } from "#page" */

/** @type {Record<string, string>} */
const HIDDEN_AS = { gm: "GM only", private: "Private" };
/** @type {Record<string, Tone>} */
const STATUS_TONES = { void: "bad", rejudged: "accent" };

/** @param {Table} table @param {Api.Event} event */
export const hiddenTag = (table, event) => table.isHidden(event) && tag(HIDDEN_AS[event.visibility], "secret");

/** @param {Api.Roll | undefined} roll */
export const handTag = (roll) => roll?.source === "table" && tag("Rolled by hand");

/** @param {Api.AnyData | undefined} data That of an action's first event. */
export const spareTag = (data) => data?.dice_by_role?.some(({ spare }) => spare) && tag("Spare dice", "accent");

/** Whether it records a try that the rules refused for a hidden reason, and that did nothing. @param {Api.Event} event */
export const isRefusal = ({ data }) => data.type === "action.refused";

/** @param {Api.Status} status */
export const statusTag = (status) =>
  status !== "standing" && tag(status === "void" ? "Void" : "Rejudged", STATUS_TONES[status]);

/** @param {Table} table @param {Api.Event} event */
export function marks(table, event) {
  return [
    namesakeTag(table, event),
    statusTag(event.status),
    isRefusal(event) && tag("Refused", "bad"),
    hiddenTag(table, event),
    table.revealed.has(event.seq) && tag("Revealed"),
    event.inserted && tag(`Inserted ${event.inserted.place} #${event.inserted.target}`, "accent"),
  ];
}

/**
 * The text of an event that follows `first`. An excerpt of a move may differ from it only in its dice.
 * @param {Pick<Api.Event, "text" | "data">} event @param {Pick<Api.Event, "text" | "data">} first
 */
export const effectText = (event, first) =>
  "dice_by_role" in first.data && event.text === first.text ? "The same line, without the secret dice" : textOf(event);

/**
 * An action's first event, and those that add something for a reader.
 * @param {Api.Event[]} events
 */
export function worthTelling(events) {
  /** @param {{ data: Api.AnyData, character?: string }} event */
  const subject = ({ data, character }) => `${data.type} ${data.target ?? character}`;
  /** An excerpt is for those who may not see the fuller account that follows it. One with a reason is no account. */
  const isRepeated = (/** @type {Api.Event} */ event, /** @type {Api.Event | undefined} */ next) =>
    "excerpt" in event.data &&
    event.data.excerpt &&
    !("ruling" in event.data) &&
    next &&
    subject(next) === subject(event);
  /** @param {Api.Event} event */
  const isBookkeeping = ({ data }) =>
    data.type === "rewind.table_revised" || (data.type === "rewind.character_revised" && data.change === "changed");
  const told = events.filter((event, place) => !isRepeated(event, events[place + 1]));
  return told.filter((event, place) => place === 0 || !isBookkeeping(event));
}
