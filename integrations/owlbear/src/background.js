// Runs unseen for as long as the room is open: takes a seat, adds the tokens' menu, and keeps the bars.

import { Mirror, Problem } from "../../client/index.js";
import { whenChanged } from "../../web/ui/dom.js";
import { pause } from "../../web/ui/timing.js";
import { Bars } from "./bars.js";
import { takeSeat } from "./joining.js";
import { addMenus } from "./links.js";
import { SeatAsking, seatRequests, watchAskers } from "./returning.js";
import OBR from "./sdk.js";
import { eachVisit } from "./visits.js";

/** @import { Asker } from "./returning.js" */

const RETRY_MS = 5000;

OBR.onReady(() => {
  const bars = new Bars();
  /** @type {(text: string | undefined) => void} */
  const badge = whenChanged((text) => OBR.action.setBadgeText(text).catch(console.debug));

  const asking = new SeatAsking();
  /** @type {Set<string>} The keys of the askers that the GM has been told of. */
  const announced = new Set();

  /** @param {Mirror} [mirror] @param {Asker[]} [askers] */
  function show(mirror, askers = []) {
    bars.show(mirror?.session);
    const requests = mirror?.me.role === "gm" ? seatRequests(mirror.session, askers) : [];
    const waiting = (mirror?.disputes.length ?? 0) + requests.length;
    badge(waiting ? String(waiting) : undefined);
    for (const { member, askers } of requests) {
      if (announced.has(askers[0].key)) continue;
      announced.add(askers[0].key);
      OBR.notification.show(`${member.name} asks for their seat. Open Rollbook to give it.`).catch(console.debug);
    }
  }

  /** @param {Mirror} mirror @param {AbortSignal} signal */
  function keepShowing(mirror, signal) {
    /** @type {Asker[]} */
    let askers = [];
    function update(latest = askers) {
      askers = latest;
      if (!signal.aborted) show(mirror, askers);
    }
    update();
    mirror.on("change", () => update());
    watchAskers(mirror.session.id, update, signal);
    return mirror.follow({ signal });
  }

  addMenus();
  eachVisit(async ({ connection, isGm, signal, again }) => {
    show();
    if (!connection) return asking.stop();
    try {
      const mirror = await Mirror.open(await takeSeat(connection, isGm), { events: 0, signal });
      signal.throwIfAborted();
      asking.stop();
      await keepShowing(mirror, signal);
    } catch (problem) {
      if (signal.aborted) return;
      show();
      badge("!"); // the popover meets the same trouble, and tells of it
      if (!(problem instanceof Problem && problem.isPassing)) return isGm || asking.start(connection.session);
      await pause(RETRY_MS);
      if (!signal.aborted) again();
    }
  });
});
