// The room's connection to a session. Everybody in the room can read and write it, so it names no server, and holds
// nothing stronger than an invitation.

import { isRecord } from "../../web/ui/values.js";
import { insist, NAMESPACE } from "./host.js";
import OBR from "./sdk.js";

/** @import { Metadata } from "./sdk.js" */
/** @import { SessionApi } from "#page" */

/** @typedef {{ session: string, invitation: string, code: string }} Connection */

const KEY = `${NAMESPACE}/connection`;

/** @param {Metadata} metadata @returns {Connection | undefined} */
export function connectionIn({ [KEY]: stored }) {
  const { session, invitation, code } = isRecord(stored) ? stored : {};
  if (typeof session !== "string" || typeof invitation !== "string" || typeof code !== "string") return undefined;
  return { session, invitation, code };
}

export const currentConnection = async () => connectionIn(await insist(() => OBR.room.getMetadata()));

/**
 * Connects the room to a GM's session, with a new invitation for whoever opens it.
 * @param {SessionApi} seat
 */
export async function connect(seat) {
  const { id, code } = await seat.post("/invitations", { role: "player" });
  await store({ session: seat.session, invitation: id, code }).catch(async (problem) => {
    await seat.delete(`/invitations/${id}`);
    throw problem;
  });
}

/** The room's invitation, unless it has ended. @param {SessionApi} seat */
export async function openInvitation(seat) {
  const [connection, { items }] = await Promise.all([currentConnection(), seat.get("/invitations")]);
  return items.find(({ id }) => id === connection?.invitation);
}

/** @param {SessionApi} seat */
export async function stopInviting(seat) {
  const invitation = await openInvitation(seat);
  if (invitation) await seat.delete(`/invitations/${invitation.id}`);
}

export const disconnect = () => store(null);

/** @param {Connection | null} connection */
const store = (connection) =>
  OBR.room.setMetadata({ [KEY]: connection }).catch((cause) => {
    throw new Error("Owlbear did not store that. Other extensions may have filled the room's 16 kB.", { cause });
  });
