// For a GM: the players who ask for their seats back.

import { form } from "../../web/forms/form.js";
import { fill, h, whenChanged } from "../../web/ui/dom.js";
import { giveSeat, seatRequests, watchAskers } from "./returning.js";

/** @import { Table } from "#page" */
/** @import { Asker, SeatRequest } from "./returning.js" */

/** @param {Table} table @param {AbortSignal} signal */
export function seatRequestList(table, signal) {
  const list = h("div.seat-requests");
  /** @type {Asker[]} */
  let askers = [];
  /** @type {(requests: SeatRequest[]) => void} */
  const draw = whenChanged((requests) => fill(list, ...requests.map((request) => requestRow(table, request))));
  const update = () => draw(seatRequests(table.session, askers));

  /** @param {Asker[]} latest */
  function onAskers(latest) {
    askers = latest;
    update();
  }

  table.watch(update);
  watchAskers(table.session.id, onAskers, signal);
  return list;
}

/** @param {Table} table @param {SeatRequest} request */
function requestRow(table, { member, askers }) {
  // A short code can be imitated by one who has seen it, so it can't decide between two devices.
  if (askers.length > 1) {
    const advice = "Have them close their other tabs, or send them a New link from Table.";
    return h("p", { role: "alert" }, `More than one device asks for the seat of ${member.name}. ${advice}`);
  }
  const [asker] = askers;
  const question = h("p", `${member.name} asks for their seat. Give it if they see the code `, h("b", asker.code), ".");
  return form(`Give ${member.name} their seat`, question, () => giveSeat(table.api, member, asker));
}
