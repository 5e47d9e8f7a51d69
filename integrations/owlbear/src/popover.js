// The panel that the room's toolbar opens.

import { loadCatalogue } from "../../web/api/catalogue.js";
import { Table } from "../../web/table/table.js";
import { fill } from "../../web/ui/dom.js";
import { keepFocus } from "../../web/ui/focus.js";
import { unconnected, unseated } from "./doorways.js";
import { followTheme, submitByScript } from "./host.js";
import { takeSeat } from "./joining.js";
import { tableScreen } from "./screen.js";
import OBR from "./sdk.js";
import { eachVisit } from "./visits.js";

OBR.onReady(() => {
  followTheme();
  submitByScript();
  keepFocus();
  eachVisit(async (visit) => {
    const { connection, isGm, signal, again } = visit;
    /** Any open dialog goes too. @param {HTMLElement} screen */
    const show = (screen) => signal.aborted || fill(document.body, screen);

    try {
      if (!connection) return show(unconnected(visit));
      const table = await Table.join(...(await Promise.all([takeSeat(connection, isGm), loadCatalogue()])));
      signal.throwIfAborted();
      table.on("reset", again); // every panel is built for one role and one history
      show(tableScreen(table, signal));
      await table.follow(signal);
    } catch (problem) {
      show(unseated(problem, visit));
    }
  });
});
