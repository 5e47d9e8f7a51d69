// How a device comes by a seat: through the room's invitation, or from a member's link.

import { Problem } from "../../client/index.js";
import { server } from "../../web/api/server.js";
import { insist } from "./host.js";
import OBR from "./sdk.js";
import { findSeat, keepSeat } from "./seats.js";

/** @import { Connection } from "./room.js" */

const TOKEN = /rb_[0-9a-f-]+_[0-9a-f]+/;
const MOST_NAME_CHARACTERS = 200;

/** The `external_id` of the member that a player of Owlbear joined as. @param {string} player */
export const externalIdOf = (player) => `owlbear:${player}`;

/**
 * The seat that this device holds, or else a new one for a player who has none anywhere.
 * @param {Connection} connection @param {boolean} isGm
 */
export async function takeSeat(connection, isGm) {
  const held = findSeat(connection.session);
  if (held) return held;
  if (isGm) throw new Error("This device has no seat at the room's session yet.");
  // Owlbear's ids are not signed, so this one opens nothing by itself. It keeps a player from joining twice unasked.
  return join(connection, externalIdOf(OBR.player.id)).catch((problem) => {
    if (!(problem instanceof Problem && problem.code === "external_id_taken")) throw problem;
    throw new Error("You have joined this session before, but this device does not hold your seat.");
  });
}

/** @param {Connection} connection @param {string} [external_id] */
export async function join({ code }, external_id) {
  const inOwlbear = await insist(() => OBR.player.getName());
  const name = [...inOwlbear.trim()].slice(0, MOST_NAME_CHARACTERS).join("") || "Player";
  const { session, token } = await server.post("/v1/joins", { code, name, external_id });
  const seat = server.seat(session.id, token);
  keepSeat(seat);
  return seat;
}

/**
 * The seat that a member's link or bare token opens, and whose it is.
 * @param {string} pasted
 */
export async function seatIn(pasted) {
  const [token] = TOKEN.exec(pasted.replace(/\s/g, "").toLowerCase()) ?? [];
  if (!token) throw new Error("That is not a member's own link. On Rollbook's page, it is under Table, My link.");
  const seat = server.seatOf(token);
  try {
    return { seat, me: await seat.get("/me") };
  } catch (problem) {
    if (!(problem instanceof Problem) || problem.isPassing) throw problem;
    throw new Error(`${problem.message} This extension talks to ${server.url} only.`);
  }
}
