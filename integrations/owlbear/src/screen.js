// The popover at a table: the page's own panels, one at a time.

import { playPanel } from "../../web/actions/play.js";
import { rulesOf } from "../../web/games/definition.js";
import { logPanel } from "../../web/log/panel.js";
import { deletionBanner } from "../../web/table/deletion.js";
import { membersCard } from "../../web/table/members.js";
import { button, fill, h } from "../../web/ui/dom.js";
import { chosenCharacter } from "./chosen.js";
import { roomCard } from "./room-card.js";
import { seatRequestList } from "./seat-requests.js";
import { isStored } from "./seats.js";

/** @import { Child, Table } from "#page" */

/** @param {Table} table @param {AbortSignal} signal */
export function tableScreen(table, signal) {
  const credit = h("p.hint");
  table.watch(() => fill(credit, rulesOf(table).credit));
  /** @type {Record<string, Child>} */
  const contents = {
    Log: logPanel(table),
    ...(table.mayPlay && { Character: chosenCharacter(table, signal), Play: playPanel(table) }),
    Table: [table.isGm && roomCard(table), membersCard(table), credit],
  };
  const views = Object.entries(contents).map(([name, content]) => ({
    name,
    tab: button(name, () => show(name)),
    panel: h("section", { "aria-label": name }, content),
  }));

  /** @param {string} chosen */
  function show(chosen) {
    for (const { name, tab, panel } of views) {
      tab.ariaCurrent = name === chosen ? "page" : null;
      panel.hidden = name !== chosen;
    }
  }

  show("Log");
  table.on("show-characters", () => show("Character"));
  table.on("follow-from", () => show("Play"));
  const tabs = views.map(({ tab }) => tab);
  const panels = views.map(({ panel }) => panel);
  return h(
    "div.popover",
    heading(table),
    h("div.views", { role: "navigation", "aria-label": "Views" }, tabs),
    !isStored(table.session.id) &&
      h("p.passing", "This browser forgets your seat when you reload or leave. To come back, save My link from Table."),
    deletionBanner(table),
    table.isGm && seatRequestList(table, signal),
    h("main", panels),
  );
}

/** @param {Table} table */
function heading(table) {
  const [title, who] = [h("h1"), h("p.hint")];
  const connection = h("span.connection", { role: "status" }, "Connecting…");
  table.watch(() => {
    title.textContent = table.session.name;
    who.textContent = table.me.name;
  });
  table.on("connection", (isLive) => {
    connection.dataset.tone = isLive ? "good" : "bad";
    connection.textContent = isLive ? "Live" : "Reconnecting…";
  });
  return h("header", title, who, connection);
}
