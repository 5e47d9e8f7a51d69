// Keeps a character's tracks equal to their actor's hit points and temporary hit points.

import { actorAt, hitPointsOf, POOLS, setHitPoints } from "./actors.js";
import { externalId, foundryId, TEMPORARY_TRACK } from "./log.js";

/** @import * as Api from "../../client/api.js" */
/** @import { Log } from "./log.js" */
/** @import { HitPoints, Pool } from "./types.js" */
/** @import { HealthNow } from "../../client/changes.js" */
/** @typedef {{ id?: string, atFirst?: { external_id?: string, sheet?: unknown } }} Moved A character, or a voided one. */

const UNSEEN = "Foundry's hit points changed while the module was not watching.";

/**
 * A track's ends, widened to hold these values: some games let hit points go below 0, or above their maximum.
 * @param {HitPoints} hitPoints @param {number[]} others
 */
export const boundsFor = ({ value, max }, ...others) => ({
  min: Math.min(0, value, ...others),
  max: max === null ? null : Math.max(max, value, ...others),
});

/** Temporary hit points get a track only once there are any. @param {Pool} pool @param {number[]} values */
export const needsTrack = (pool, ...values) => pool === "health" || values.some((value) => value !== 0);

/**
 * The sheet change that a move needs first, if any.
 * @param {Log} log @param {Api.CharacterView} character @param {Pool} pool @param {number} from @param {HitPoints} to
 */
export function refitting(log, character, pool, from, to) {
  const { name, track } = log.track(pool, character);
  const { min, max } = boundsFor(to, from, track?.current ?? from);
  if (track ? track.min === min && (track.max ?? null) === max : !needsTrack(pool, from, to.value)) return undefined;
  return { character: character.id, tracks: [{ name, min, max, ...(!track && { current: from }) }] };
}

/** @param {number} from @param {number} to */
export const routeFor = (from, to) => (to < from ? "/generic/wounds" : "/generic/heals");

/** The field that names a move's track. The health track needs none. @param {Pool} pool */
export const trackField = (pool) => (pool === "temporary" ? { track: TEMPORARY_TRACK } : {});

/** A change that Foundry reported is there already. @param {Api.Event} event */
const isFromRollbook = ({ command, data }) =>
  command ? !foundryId(command) : data.type === "rewind.character_revised";

/**
 * The character, if their health was moved from Rollbook's side.
 * @param {HealthNow} now @returns {Moved[]}
 */
export const movedHealth = ({ id, events }) => (events.some(isFromRollbook) ? [{ id }] : []);

/**
 * The character whose temporary hit points an event from Rollbook's side moved, or whom it voided.
 * Going back past an actor's first appearance voids their character, so what they had before that comes with it.
 * @param {Api.Event} event @returns {Moved[]}
 */
export function movedBesideHealth(event) {
  const { data, character } = event;
  if (data.type === "rewind.action_revised" && data.after.status === "void") {
    const made = data.before.events[0]?.data;
    return made?.type === "character.created" ? [{ atFirst: made }] : [];
  }
  const isTemporary = "track" in data && data.track === TEMPORARY_TRACK;
  return isTemporary && isFromRollbook(event) ? [{ id: character ?? undefined }] : [];
}

/**
 * Gives an actor the hit points that the log has for them.
 * @param {Log} log @param {Moved} moved
 */
export async function carryBack(log, { id, atFirst }) {
  const uuid = foundryId(atFirst ?? log.session.characters.find((each) => each.id === id));
  const [actor, character] = [actorAt(uuid), log.character(uuid) ?? atFirst];
  if (!actor || !character) return;
  for (const pool of POOLS) {
    const logged = log.track(pool, character).track?.current ?? (pool === "temporary" ? 0 : undefined);
    const hitPoints = hitPointsOf(actor, pool);
    if (hitPoints && logged !== undefined && logged !== hitPoints.value) await setHitPoints(actor, pool, logged);
  }
}

/**
 * Logs one difference that no deed accounts for, or the next rewind would set hit points from a wrong start.
 * It is for when nothing waits on either side. The event that it makes brings the keeper back for the next.
 * @param {Log} log
 */
export async function catchUp(log) {
  const { hash } = log.session.head;
  const [external_id, unmoved] = [externalId(hash), { ifMatch: hash }];
  for (const [uuid, character] of new Map(log.session.characters.map((each) => [foundryId(each), each]))) {
    for (const pool of POOLS) {
      const hitPoints = hitPointsOf(actorAt(uuid), pool);
      if (!hitPoints || character.retired) continue;
      const logged = log.track(pool, character).track?.current ?? hitPoints.value;
      const refit = refitting(log, character, pool, logged, hitPoints);
      if (refit) return log.outbox.post("/generic/sheet-changes", { ...refit, external_id }, unmoved);
      const amount = Math.abs(hitPoints.value - logged);
      const move = { character: character.id, ...trackField(pool), amount, note: UNSEEN, external_id };
      if (amount) return log.outbox.post(routeFor(logged, hitPoints.value), move, unmoved);
    }
  }
}
