// The frame around the panels. A wide window shows characters, the log and play side by side; a phone one at a time.

import { playPanel } from "../actions/play.js";
import { charactersPanel } from "../characters/panel.js";
import { forgetRefusal } from "../forms/form.js";
import { rulesOf } from "../games/definition.js";
import { gameCard } from "../games/editor.js";
import { logPanel } from "../log/panel.js";
import { proofPanel } from "../proof/panel.js";
import { rulingsPanel } from "../records/rulings.js";
import { sittingsPanel } from "../records/sittings.js";
import { button, fill, h, logo } from "../ui/dom.js";
import { label } from "../ui/words.js";
import { aloneNotice } from "./alone.js";
import { deletionBanner, waysOutCard } from "./deletion.js";
import { invitationsCard } from "./invitations.js";
import { membersCard } from "./members.js";
import { optionsCard } from "./options.js";
import { unsavedLinkBanner } from "./own-link.js";
import { sequelsCard } from "./sequels.js";
import { settingsCard } from "./settings.js";
import { statisticsPanel } from "./statistics.js";
import { storageCard } from "./storage.js";
import { tabs } from "./tabs.js";
import { webhooksCard } from "./webhooks.js";

/** @import { Child, Table } from "#page" */

const SKIP_TO = { characters: "the characters", play: "play", log: "the log" };

/** @param {Table} table @param {string | null} firstView @param {boolean} isJustOpened */
export function tableScreen(table, firstView, isJustOpened) {
  /**
   * In the keyboard's order. The log comes after the panels beside it, since it has no end.
   * @type {Record<string, Child>}
   */
  const contents = {
    characters: charactersPanel(table),
    play: playPanel(table),
    log: [aloneNotice(table), logPanel(table)],
    sittings: sittingsPanel(table),
    rulings: rulingsPanel(table),
    dice: statisticsPanel(table),
    proof: proofPanel(table),
    table: [
      membersCard(table),
      table.isGm && invitationsCard(table),
      settingsCard(table),
      gameCard(table),
      optionsCard(table),
      table.isGm && webhooksCard(table),
      sequelsCard(table),
      table.isGm && storageCard(table),
      waysOutCard(table),
    ],
  };
  const panels = new Map(
    Object.entries(contents).map(([view, content]) => [
      view,
      h("section", { "data-panel": view, "aria-label": label(view), tabindex: -1 }, content),
    ]),
  );
  const navigation = tabs(show);
  const credit = h("footer");
  table.watch(() => fill(credit, rulesOf(table).credit));
  const screen = h(
    "div.screen",
    h(
      "div.skip",
      Object.entries(SKIP_TO).map(([view, name]) => button(`Skip to ${name}`, () => enter(view), "primary")),
    ),
    h("div", masthead(table, navigation.element), deletionBanner(table), unsavedLinkBanner(table, isJustOpened)),
    h("main", [...panels.values()]),
    credit,
  );
  const isLogInView = () => panels.get("log")?.checkVisibility();

  /** @param {string} view */
  function show(view) {
    screen.dataset.view = view;
    for (const [name, panel] of panels) panel.toggleAttribute("data-chosen", name === view);
    navigation.mark(view);
    if (isLogInView()) navigation.markNews(false);
  }

  /** @param {string} view */
  function enter(view) {
    show(view);
    panels.get(view)?.focus();
  }

  const hasACard = table.session.characters.some(({ owner, retired }) => owner === table.me.id && !retired);
  const usualView = table.me.role === "player" && hasACard ? "characters" : "log";
  show(firstView && panels.has(firstView) ? firstView : usualView);
  table.on("show-past", () => show("characters"));
  table.on("show-characters", () => enter("characters"));
  table.on("follow-from", () => show("play"));
  table.on("show-dice", () => enter("dice"));
  table.on("events", (events) => {
    if (!isLogInView() && events.some(({ actor }) => actor !== table.me.id)) navigation.markNews(true);
  });
  // The records' forms only read, so a failure of theirs says nothing once the server is back.
  table.on("connection", (isLive) => {
    const forms = ["sittings", "proof"].flatMap((view) => [...(panels.get(view)?.querySelectorAll("form") ?? [])]);
    if (isLive) for (const form of forms) forgetRefusal(form);
  });
  return screen;
}

/** @param {Table} table @param {HTMLElement} navigation */
function masthead(table, navigation) {
  const title = h("div.title");
  const who = h("p");
  const connection = h("span.connection", { role: "status" }, "Connecting…");
  table.watch(() => {
    const { name, sitting, closed } = table.session;
    const role = label(table.me.role);
    fill(who, h("strong", table.me.name), role !== table.me.name && ` · ${role}`);
    document.title = `${name} · Rollbook`;
    fill(title, h("h1", name), h("p", `${rulesOf(table).name} · Sitting ${sitting}`, closed && ", closed"));
  });
  table.on("connection", (isLive) => {
    connection.dataset.tone = isLive ? "good" : "bad";
    connection.textContent = isLive ? "Live" : "Reconnecting…";
  });
  return h(
    "header.masthead",
    h("a", { href: "#", "aria-label": "Your sessions" }, logo()),
    title,
    navigation,
    h("div.seat", who, connection),
  );
}
