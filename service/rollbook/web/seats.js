// The seats that this browser holds, and the addresses that lead to them.

import { ROOT } from "./api/server.js";
import { rulesOf } from "./games/definition.js";

/** @import { Seat, Table } from "#page" */

const PREFIX = "rollbook.seat.";
/** @param {Seat} seat */
const keyOf = ({ session, member }) => `${PREFIX}${session}.${member}`;

/** @param {Record<string, string>} fields */
export const addressOf = (fields) => new URL(`#${new URLSearchParams(fields)}`, ROOT).href;

/**
 * The token is in the fragment, which a browser never sends to a server.
 * @param {string} session @param {string} token
 */
export const invitation = (session, token) => addressOf({ session, token });

/**
 * Leads anybody who has it to a seat of their own. An invitation's code names its session.
 * @param {string} code
 */
export const joinLink = (code) => addressOf({ join: code });

/** @returns {Seat[]} */
export function seats() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage[key])).sort((a, b) => b.visited - a.visited);
  } catch {
    return []; // the browser may forbid storage
  }
}

/** @param {string} session @param {string | null} member */
export const findSeat = (session, member) =>
  seats().find((seat) => seat.session === session && (!member || seat.member === member));

/**
 * Says whether the browser kept it.
 * @param {Table} table @param {Partial<Seat>} more
 */
export function keepSeat(table, more = {}) {
  const { api, session, me } = table;
  const seat = {
    ...findSeat(session.id, me.id),
    session: session.id,
    member: me.id,
    token: api.token,
    title: session.name,
    system: rulesOf(table).name,
    name: me.name,
    role: me.role,
    visited: Date.now(),
    ...more,
  };
  try {
    localStorage.setItem(keyOf(seat), JSON.stringify(seat));
    return true;
  } catch {
    return false;
  }
}

/** @param {Seat} seat */
export const forgetSeat = (seat) => localStorage.removeItem(keyOf(seat));
