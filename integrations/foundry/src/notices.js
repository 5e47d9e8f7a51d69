// From the log to the chat: rulings, new results and disputes.

import { foundryId } from "./log.js";
import { mark, messageOf, rollsOf } from "./rolls.js";
import { userOf } from "./roster.js";
import { ID } from "./settings.js";
import { paragraphs } from "./text.js";

/** @import * as Api from "../../client/api.js" */
/** @import { ActionNow } from "../../client/changes.js" */
/** @import { Log } from "./log.js" */
/** @typedef {User.Implementation[] | "everybody"} Readers */

export const gms = () => game.users.filter((user) => user.isGM);

/** @param {string} text @param {Readers} readers @param {ChatMessage.CreateData} [more] */
export async function notify(text, readers, more) {
  const whisper = readers === "everybody" ? [] : [...new Set(readers.map(({ id }) => id ?? ""))];
  const data = { content: paragraphs([text]), speaker: { alias: "Rollbook" }, whisper, ...more };
  await ChatMessage.create(data, { keepId: true });
}

/**
 * Posts a ruling or a dispute. Doing so again changes nothing.
 * @param {Log} log @param {Api.Event} event
 */
export async function showNotice(log, event) {
  if (["rewind.ruled", "dispute.opened", "dispute.settled"].includes(event.data.type)) {
    await post(event, readersOf(log, event));
  }
}

/**
 * Marks a reported roll's message as the roll now stands, and posts any new result. Doing so again changes nothing.
 * @param {Log} log @param {ActionNow} now
 */
export async function showAction(log, { action, status, external_id, event }) {
  const { data } = event;
  if (data.type !== "rewind.action_revised" || data.excerpt) return;
  if ((data.after.command ?? data.before.command)?.type !== "dice.report") return;
  const id = foundryId({ external_id });
  await mark(id, { action, status });
  if (status === "void") return;
  await post(event, readersOfWhisper(messageOf(id)) ?? readersOf(log, event), action);
}

/** @param {Api.Event} event @param {Readers} readers @param {number} [action] The one to link to. */
async function post({ text, proof }, readers, action) {
  const _id = proof.hash.slice(0, 16);
  const flags = action ? { [ID]: { logged: { [_id]: /** @type {const} */ ({ action, status: "standing" }) } } } : {};
  if (!game.messages.has(_id)) await notify(text, readers, { _id, flags });
}

/** @param {Log} log @param {Api.Event} event */
function readersOf(log, { visibility, private_to, actor }) {
  if (visibility === "public") return "everybody";
  const user = visibility === "private" && userOf(log, private_to ?? actor);
  return user ? [...gms(), user] : gms();
}

/**
 * A whispered roll's new result is for those who saw the old one, even if it was concealed after it was logged.
 * @param {ChatMessage.Implementation} [message]
 */
function readersOfWhisper(message) {
  if (!message?.whisper.length) return undefined;
  if (rollsOf(message).some(({ isForGms }) => isForGms)) return gms();
  const { whisper, blind, author } = message;
  return game.users.filter((user) => user.isGM || whisper.includes(user.id) || (user === author && !blind));
}
