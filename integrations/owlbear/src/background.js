// Runs unseen for as long as the room is open: takes a seat, adds the tokens' menu, and keeps the bars.

import { Mirror, Problem } from "../../client/index.js";
import { whenChanged } from "../../web/ui/dom.js";
import { pause } from "../../web/ui/timing.js";
import { Bars } from "./bars.js";
import { takeSeat } from "./joining.js";
import { addMenus } from "./links.js";
import OBR from "./sdk.js";
import { eachVisit } from "./visits.js";

const RETRY_MS = 5000;

OBR.onReady(() => {
  const bars = new Bars();
  /** @type {(text: string | undefined) => void} */
  const badge = whenChanged((text) => OBR.action.setBadgeText(text).catch(console.debug));

  /** @param {Mirror} [mirror] */
  function show(mirror) {
    bars.show(mirror?.session);
    badge(mirror?.disputes.length ? String(mirror.disputes.length) : undefined);
  }

  addMenus();
  eachVisit(async ({ connection, isGm, signal, again }) => {
    show();
    if (!connection) return;
    try {
      const mirror = await Mirror.open(await takeSeat(connection, isGm), { events: 0, signal });
      signal.throwIfAborted();
      show(mirror);
      mirror.on("change", () => signal.aborted || show(mirror));
      await mirror.follow({ signal });
    } catch (problem) {
      if (signal.aborted) return;
      show();
      badge("!"); // the popover meets the same trouble, and tells of it
      if (!(problem instanceof Problem && problem.isPassing)) return;
      await pause(RETRY_MS);
      if (!signal.aborted) again();
    }
  });
});
