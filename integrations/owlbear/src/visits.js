// What every frame begins with: the room's connection and this device's seat, now and whenever either changes.

import { whenChanged } from "../../web/ui/dom.js";
import { insist } from "./host.js";
import { connectionIn } from "./room.js";
import OBR from "./sdk.js";
import { findSeat, onSeatsChange } from "./seats.js";

/** @import { Metadata } from "./sdk.js" */
/** @import { Connection } from "./room.js" */

/**
 * @typedef {object} Visit
 * @property {Connection | undefined} connection
 * @property {boolean} isGm In Owlbear. It chooses what to ask for, and gives no rights in the session.
 * @property {AbortSignal} signal Aborts when the next visit begins.
 * @property {() => void} again Begins the next visit now.
 */

/** @param {(visit: Visit) => unknown} begin */
export async function eachVisit(begin) {
  /** @type {Connection | undefined} */
  let connection;
  let visit = new AbortController();

  function again() {
    visit.abort();
    visit = new AbortController();
    begin({ connection, isGm: role === "GM", signal: visit.signal, again });
  }

  /** @type {(...grounds: unknown[]) => void} */
  const againIfChanged = whenChanged(again);

  function check() {
    // To one who has a seat, a new invitation or another role in Owlbear is no reason to lose what they are typing.
    const token = connection && findSeat(connection.session)?.token;
    againIfChanged(token ?? [connection, role]);
  }

  /** @param {Metadata} metadata */
  function onMetadata(metadata) {
    connection = connectionIn(metadata);
    check();
  }

  let role = await insist(() => OBR.player.getRole());
  OBR.room.onMetadataChange(onMetadata);
  onMetadata(await insist(() => OBR.room.getMetadata()));
  onSeatsChange(check);
  OBR.player.onChange((player) => {
    role = player.role;
    check();
  });
}
