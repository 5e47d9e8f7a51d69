// Tells a tabletop what to change, so that it agrees with the log across reloads and outages.

import { follow, START } from "./follow.js";
import { Problem } from "./problem.js";

/** @import * as Api from "./api.js" */
/** @import { Following } from "./follow.js" */
/** @import { Seat } from "./seat.js" */

/**
 * How an action stands after a rewind.
 * @typedef {object} ActionNow
 * @property {number} action
 * @property {Api.Event["status"]} status
 * @property {string} text A void action has the text that it had before.
 * @property {string | undefined} external_id
 * @property {Api.Event} event The one that says so.
 */

/**
 * A character's health.
 * @typedef {object} HealthNow
 * @property {string} id
 * @property {Api.Health | undefined} health Undefined if they have none, or it is hidden.
 * @property {Api.CharacterView | undefined} character Undefined if they are gone, or wholly hidden.
 * @property {Api.Event[]} events Those that moved it since it was last told, as far as the seat may see them.
 */

/**
 * Where a follower keeps how far it has come, for one session.
 * @typedef {{ load(): Api.Head | undefined | Promise<Api.Head | undefined>, save(head: Api.Head): unknown }} Position
 */

/**
 * Each is awaited before the next is called.
 * @typedef {object} Callbacks
 * @property {(now: ActionNow) => unknown} [onAction]
 * @property {(now: HealthNow) => unknown} [onHealth]
 * @property {(event: Api.Event) => unknown} [onEvent]
 * @property {() => unknown} [onLost] The server has stopped answering.
 * @property {() => unknown} [onRestored] The log was restored from a backup. It may save a position to go on from.
 */

/**
 * A position that is kept under this name, such as in `localStorage`.
 * @param {Pick<Storage, "getItem" | "setItem">} storage @param {string} name @returns {Position}
 */
export const positionIn = (storage, name) => ({
  load: () => JSON.parse(storage.getItem(name) ?? "null") ?? undefined,
  save: (head) => storage.setItem(name, JSON.stringify(head)),
});

/**
 * Calls back until the signal ends it. Rejects when a callback does, or the server refuses for good.
 * The position is saved after the callbacks, so a reload repeats a call and never loses one.
 * @param {Seat} seat @param {Position} position @param {Callbacks & Following} options
 */
export async function followChanges(seat, position, options) {
  const { signal, onRestored } = options;
  while (!signal?.aborted) {
    try {
      await tellChanges(seat, position, options);
    } catch (error) {
      if (signal?.aborted) return;
      if (!(error instanceof Problem && error.code === "log_restored" && onRestored)) throw error;
      const before = await position.load();
      await onRestored();
      if ((await position.load())?.hash === before?.hash) await position.save(START);
    }
  }
}

/** @param {Seat} seat @param {Position} position @param {Callbacks & Following} options */
async function tellChanges(seat, position, { onAction, onHealth, onEvent, onLost, onRestored, ...following }) {
  /** @type {Map<string, string>} */
  const told = new Map();
  let toldUpTo;
  let wasLost = false;
  for await (const { events, head, source } of follow(seat, { ...following, after: await position.load() })) {
    if (source === "lost" && !wasLost) await onLost?.();
    wasLost = source === "lost";
    if (wasLost || head.hash === toldUpTo) continue;
    const actions = actionsIn(events);
    for (const event of events) {
      await onEvent?.(event);
      const now = actions.get(event.seq);
      if (now) await onAction?.(now);
    }
    if (onHealth) {
      const { items } = await seat.get("/characters", {}, { signal: following.signal, attempts: Infinity });
      for (const now of healthsToTell(items, events, told)) await onHealth(now);
    }
    await position.save(head);
    toldUpTo = head.hash;
  }
}

/** The last word on each revised action, by the `seq` of the event that has it. @param {Api.Event[]} events */
function actionsIn(events) {
  /** @type {Map<number, ActionNow>} */
  const latest = new Map();
  for (const event of events) {
    // One with a `ruling` only carries a hidden reason.
    if (event.data.type !== "rewind.action_revised" || event.data.ruling) continue;
    const { target: action, before, after } = event.data;
    const text = (after.status === "void" ? before : after).events.map((line) => line.text).join("; ");
    const external_id = (after.command ?? before.command)?.external_id ?? undefined;
    latest.set(action, { action, status: after.status, text, external_id, event });
  }
  return new Map([...latest.values()].map((now) => [now.event.seq, now]));
}

/**
 * Those that differ from what was `told`, which it updates, and those that the events moved. A wound and its rewind
 * may cancel out, and the tabletop that reported the wound must still hear of it.
 * @param {Api.CharacterView[]} characters @param {Api.Event[]} events @param {Map<string, string>} told
 * @returns {Generator<HealthNow>}
 */
function* healthsToTell(characters, events, told) {
  const listed = new Map(characters.map((each) => [each.id, each]));
  const named = events.flatMap(({ character }) => character ?? []);
  const moves = events.filter(({ health, data }) => health || data.type === "rewind.character_revised");
  for (const id of new Set([...listed.keys(), ...told.keys(), ...named])) {
    const character = listed.get(id);
    const now = JSON.stringify([Boolean(character), character?.health, character?.health_status]);
    const ownMoves = moves.filter((event) => event.character === id);
    if (ownMoves.length === 0 && told.get(id) === now) continue;
    told.set(id, now);
    yield { id, health: character?.health, character, events: ownMoves };
  }
}
