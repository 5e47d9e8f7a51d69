// Makes members and characters as they first appear, and brings them in line with Foundry whenever they act.

import { actorAt, hitPointsOf, POOLS, whoIs } from "./actors.js";
import { pending } from "./journal.js";
import { externalId, foundryId, refusal } from "./log.js";
import { clipped } from "./text.js";
import { boundsFor, needsTrack } from "./tracks.js";

/** @import * as Api from "../../client/api.js" */
/** @import { Log } from "./log.js" */
/** @import { Pool, Who } from "./types.js" */
/** @typedef {Pick<Api.GenericCreate, "name" | "secret" | "owner" | "shows">} Wanted */

/** @param {Log} log @param {string} member */
export function userOf({ session }, member) {
  const found = [...session.members, ...session.former_members].find(({ id }) => id === member);
  return game.users.contents.find(({ uuid }) => uuid === foundryId(found));
}

/**
 * Gives the member's id. Their token is thrown away.
 * @param {Log} log @param {User.Implementation} user
 */
export async function memberFor({ session, outbox }, user) {
  const wanted = /** @type {const} */ ({ name: clipped(user.name), role: user.isGM ? "gm" : "player" });
  const member = session.members.find((each) => foundryId(each) === user.uuid);
  if (member) {
    const changes = differences(wanted, member);
    if (changes) await outbox.patch(`/members/${member.id}`, changes);
    return member.id;
  }
  const life = session.former_members.filter((each) => foundryId(each) === user.uuid).length;
  return (await outbox.post("/members", { ...wanted, external_id: externalId(user.uuid, life) })).member.id;
}

/**
 * There is none if a player acts for somebody who is not theirs, or if Rollbook won't make one.
 * @param {Log} log @param {Who} noted
 * @param {{ user?: User.Implementation, member?: string, rollsOpenly?: boolean }} acting
 */
export async function characterFor(log, noted, { user, member, rollsOpenly }) {
  const [actor, character] = [actorAt(noted.uuid), log.character(noted.uuid)];
  const model = actor ?? game.actors.get(noted.uuid.split(".").at(-1) ?? ""); // a deleted token's owners are its actor's
  const player = user?.isGM ? undefined : user;
  if (player && !(model?.testUserPermission(player, "OWNER") ?? (!character || character.owner === member))) return;

  const who = actor ? whoIs(actor) : noted;
  const secret = who.secret && !player;
  // A character has one owner in Rollbook, so one whom players share goes to whoever acts for them.
  const owner = secret ? null : player ? member : (character?.owner ?? (await ownerOf(log, model)));
  // The players learn a secret character's name, and any new one, only from a roll that shows it.
  const knownAs = rollsOpenly ? noted.name : character?.shows !== "nothing" && character?.name;
  /** @type {Wanted} */
  const wanted = {
    name: (secret && knownAs) || who.name,
    secret,
    owner,
    ...(secret && rollsOpenly && { shows: "rolls" }),
  };

  if (!character) return create(log, who.uuid, wanted);
  const changes = differences({ ...wanted, retired: false }, character);
  if (changes) await log.outbox.patch(`/characters/${character.id}`, changes);
  return character;
}

/** @param {Log} log @param {string} uuid @param {Wanted} wanted */
async function create(log, uuid, wanted) {
  let life = 0;
  while ((await log.find(uuid, { life }))?.status === "void") life++;
  const tracks = POOLS.toReversed().flatMap((pool) => {
    const start = startingHitPoints(uuid, pool);
    if (!start || !needsTrack(pool, start.value)) return [];
    return [{ name: log.track(pool).name, current: start.value, ...boundsFor(start) }];
  });
  const shows = wanted.secret ? "nothing" : "name"; // an ambusher's blind roll must not announce them
  const external_id = externalId(uuid, life);
  await log.outbox.post("/generic/characters", { shows, ...wanted, tracks, external_id }).catch(refusal);
  await log.read();
  return log.character(uuid);
}

/** @param {Log} log @param {Actor.Implementation} [actor] */
function ownerOf(log, actor) {
  const owners = game.users.filter((user) => !user.isGM && !!actor?.testUserPermission(user, "OWNER"));
  const owner = owners.find((user) => user.character?.id === actor?.id) ?? owners[0];
  return owner ? memberFor(log, owner) : null;
}

/**
 * What an actor had before the changes that are still to be logged.
 * @param {string} uuid @param {Pool} pool
 */
function startingHitPoints(uuid, pool) {
  for (const { deed } of pending()) {
    if (deed.kind !== "change" || deed.who.uuid !== uuid || (deed.pool ?? "health") !== pool) continue;
    return { value: deed.from, max: deed.to.max };
  }
  return hitPointsOf(actorAt(uuid), pool);
}

/**
 * @template {object} Fields
 * @param {Fields} wanted @param {{ [Field in keyof Fields]?: unknown }} present
 */
function differences(wanted, present) {
  const entries = Object.entries(wanted).filter(([field, value]) => value !== Reflect.get(present, field));
  return entries.length > 0 ? /** @type {Partial<Fields>} */ (Object.fromEntries(entries)) : undefined;
}
