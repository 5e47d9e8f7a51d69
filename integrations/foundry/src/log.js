// The session, as the keeper reads and writes it. Requests wait for as long as the server is away.

import { Outbox, Problem } from "../../client/index.js";

/** @import * as Api from "../../client/api.js" */
/** @import { Seat } from "../../client/index.js" */
/** @import { Pool } from "./types.js" */

export const TEMPORARY_TRACK = "temp hp";
const PREFIX = "foundry:";
/** These refuse everything alike for now, and say nothing about one deed. */
const HOLD_UPS = ["unauthenticated", "forbidden", "session_closed", "system_not_installed", "has_game"];

/**
 * A member who was removed, or a character who was voided, has used theirs up. So each `life` has another.
 * @param {string} id In Foundry.
 */
export const externalId = (id, life = 0) => `${PREFIX}${id}${life ? `#${life}` : ""}`;

/**
 * The id in Foundry of a member, a character or a command that came from there.
 * @param {{ external_id?: string | null } | null | undefined} thing
 */
export const foundryId = (thing) =>
  thing?.external_id?.startsWith(PREFIX) ? thing.external_id.slice(PREFIX.length).split("#")[0] : "";

/**
 * Gives a refusal of one request back, and throws anything else.
 * @param {unknown} error
 */
export function refusal(error) {
  if (error instanceof Problem && !HOLD_UPS.includes(error.code ?? "")) return error;
  throw error;
}

/**
 * Foundry has applied its game's rules to what it reports. A game in Rollbook would apply them again, such as by
 * taking a wound from temporary hit points.
 * @param {Api.SessionView} session
 */
export function requireNoRules({ name, system, options }) {
  if (system !== "generic") throw new Error(`${name} plays ${system}. Open one of Any game.`);
  if (/** @type {Api.GenericOptions} */ (options).game) {
    const detail = `${name} has a game, whose rules would apply on top of Foundry's. Use a session with none.`;
    throw new Problem({ code: "has_game", detail });
  }
}

export class Log {
  /** @param {Seat} seat @param {Api.SessionView} session */
  constructor(seat, session) {
    this.seat = seat;
    this.outbox = new Outbox(seat);
    /** As it was last read. */
    this.session = session;
  }

  async read() {
    this.session = await this.seat.get("");
    requireNoRules(this.session); // a GM may adopt a game in play
  }

  /**
   * The first event of a deed, if it is logged and that member may see it.
   * @param {string} id @param {{ onBehalfOf?: string, life?: number }} [options] @returns {Promise<Api.Event | undefined>}
   */
  async find(id, { onBehalfOf, life } = {}) {
    return (await this.seat.get("/events", { external_id: externalId(id, life), limit: 1 }, { onBehalfOf })).items[0];
  }

  /** @param {string} uuid */
  character(uuid) {
    return this.session.characters.findLast((each) => foundryId(each) === uuid);
  }

  /**
   * The track that holds a pool. That of health is the token bar.
   * @param {Pool} pool @param {{ sheet?: unknown }} [character]
   */
  track(pool, character) {
    const { health = "hp" } = /** @type {Api.GenericOptions} */ (this.session.options);
    const name = pool === "health" ? health : TEMPORARY_TRACK;
    const tracks = /** @type {Api.GenericSheet | undefined} */ (character?.sheet)?.tracks;
    return { name, track: tracks?.find((each) => each.name.toLowerCase() === name.toLowerCase()) };
  }
}
