// Who an actor is, and where their hit points are.

import { hidesName } from "./hiding.js";
import { hitPointsPath } from "./settings.js";
import { clipped } from "./text.js";

/** @import { HitPoints, Pool, Stamped, Who } from "./types.js" */

const LARGEST = 1e9;

/** In the order in which damage takes from them. @type {Pool[]} */
export const POOLS = ["temporary", "health"];

/** @param {string} uuid */
export function actorAt(uuid) {
  try {
    const found = uuid && foundry.utils.fromUuidSync(/** @type {`Actor.${string}`} */ (uuid));
    return found instanceof Actor ? found : undefined;
  } catch {
    return undefined; // Foundry throws for the former actor of a token that has been linked since
  }
}

/**
 * A secret one goes by their token's name, which is all that the chat tells the players.
 * @param {Actor.Implementation} actor
 * @returns {Who}
 */
export function whoIs(actor) {
  const secret = !actor.hasPlayerOwner;
  const name = actor.token?.name || (secret && actor.prototypeToken.name) || actor.name;
  return { uuid: actor.uuid, name: clipped(name), secret };
}

/**
 * Who a message is from. A secret one goes by the name in the chat, and `isUnnamed` if the players see none.
 * @param {ChatMessage.Implementation} message
 * @returns {{ who?: Who, isUnnamed?: boolean }}
 */
export function speakerOf(message) {
  const { speaker } = message;
  const actor = ChatMessage.getSpeakerActor(speaker);
  if (!actor) return {};
  const [who, alias] = [whoIs(actor), clipped(speaker.alias ?? "")];
  const placed = game.scenes.get(speaker.scene ?? "")?.tokens.get(speaker.token ?? "");
  // For an unlinked token that has been deleted, Foundry gives the actor whom it was made from.
  const isGone = speaker.token && !placed && !actor.prototypeToken.actorLink;
  if (isGone) who.uuid = `Scene.${speaker.scene}.Token.${speaker.token}.${actor.uuid}`;
  if (isGone || who.secret) who.name = alias || clipped(placed?.name ?? "") || who.name;
  return { who, isUnnamed: who.secret && hidesName(message, placed ?? actor.prototypeToken) };
}

/**
 * The paths to a pool's number, and to the `max` beside it. Temporary hit points are the `temp` beside the `value`.
 * @param {Actor.Implementation} actor @param {Pool} pool
 */
export function pathsIn(actor, pool) {
  const path = hitPointsPath();
  const value = typeof foundry.utils.getProperty(actor, path) === "number" ? path : `${path}.value`;
  /** @param {string} name */
  const beside = (name) => (value.endsWith(".value") ? value.replace(/value$/, name) : "");
  return pool === "health" ? { value, max: beside("max") } : { value: beside("temp"), max: "" };
}

/** @param {Actor.Implementation | undefined} actor @param {Pool} pool @returns {HitPoints | undefined} */
export function hitPointsOf(actor, pool) {
  if (!actor) return undefined;
  const paths = pathsIn(actor, pool);
  const isBlank = pool === "temporary" && foundry.utils.getProperty(actor, paths.value) === null; // dnd5e's 0
  const [value, max] = Object.values(paths).map((path) => {
    const number = foundry.utils.getProperty(actor, path);
    return typeof number === "number" && Math.abs(number) <= LARGEST ? Math.round(number) : null;
  });
  return value === null && !isBlank ? undefined : { value: value ?? 0, max };
}

/** @param {Actor.Implementation} actor @param {Pool} pool @param {number} value */
export function setHitPoints(actor, pool, value) {
  // A ruling is no damage, though dnd5e would ask for a concentration save at any fall.
  /** @type {Stamped & { dnd5e: object } & Actor.Database.UpdateOperation} */
  const own = { rollbook: false, dnd5e: { concentrationCheck: false } };
  return actor.update({ [pathsIn(actor, pool).value]: value }, own);
}
