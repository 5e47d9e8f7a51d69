// Chooses the screen from the address: the lobby, or one member's seat at one table.

import { loadCatalogue } from "./api/catalogue.js";
import { server } from "./api/server.js";
import { createCharacter } from "./characters/editing.js";
import { keepHostKey } from "./hosting/host-key.js";
import { operatorScreen } from "./hosting/operator.js";
import { joinScreen } from "./joining.js";
import { lobby } from "./lobby.js";
import { addressOf, findSeat, keepSeat } from "./seats.js";
import { tableScreen } from "./table/screen.js";
import { Table } from "./table/table.js";
import { button, h } from "./ui/dom.js";
import { keepFocus } from "./ui/focus.js";

/** @type {Record<number, string>} */
const TROUBLES = {
  401: "This link no longer opens the session. Ask the GM for a new one, unless the session was deleted.",
  404: "This session is not on the server.",
};

const BEFORE_RETRY_MS = 3000;

let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const screen = await screenFor(new URLSearchParams(location.hash.slice(1)), signal).catch(troubleScreen);
  if (!signal.aborted) show(screen);
}

/**
 * A code or a key, without what a chat may have put around its link.
 * @param {string} copied
 */
const asIssued = (copied) => copied.replace(/^\W+|\W+$/g, "").toLowerCase();

/** @param {URLSearchParams} address @param {AbortSignal} signal */
async function screenFor(address, signal) {
  document.title = "Rollbook";
  const catalogue = await loadCatalogue();
  const [code, hostKey, session, whatIsNew] = ["join", "host", "session", "new"].map((name) => address.get(name));
  if (code !== null) return joinScreen(asIssued(code));
  if (address.has("operator")) return operatorScreen();
  if (hostKey) {
    keepHostKey(asIssued(hostKey));
    history.replaceState(null, "", addressOf({}));
  }
  if (!session) return lobby(catalogue);

  const token = address.get("token") ?? findSeat(session, address.get("member"))?.token;
  if (!token) throw new Error("This browser has no seat at that table. Ask the GM for an invitation link.");
  const table = await Table.join(server.seat(session, token), catalogue);
  signal.throwIfAborted();

  // Once the seat is kept, the token leaves the address bar, where a shared screen would show it.
  if (keepSeat(table, whatIsNew === "session" ? { isLinkUnsaved: true } : {}))
    history.replaceState(null, "", addressOf({ session, member: table.me.id }));
  // Every panel is built for one role and one history.
  table.on("reset", route);
  table.follow(signal).catch((problem) => show(troubleScreen(problem)));
  const screen = tableScreen(table, address.get("view"), whatIsNew === "session");
  if (whatIsNew === "member" && table.mayPlay && !table.session.characters.some(({ owner }) => owner === table.me.id)) {
    // Once the screen is shown, so that the dialog has somewhere to give the focus back to.
    setTimeout(() => {
      table.announce("show-characters");
      createCharacter(table);
    });
  }
  return screen;
}

/** @param {Error & { status?: number, isPassing?: boolean }} problem */
function troubleScreen(problem) {
  const { signal } = visit;
  if (problem.isPassing) setTimeout(() => signal.aborted || route(), BEFORE_RETRY_MS);
  return h(
    "main.trouble",
    h("h1", "The table is out of reach"),
    h("p", { role: "alert" }, TROUBLES[problem.status ?? 0] ?? problem.message),
    h("div.buttons", button("Try again", route), h("a.button", { href: "#" }, "Your sessions")),
  );
}

/** @param {HTMLElement} screen */
function show(screen) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
  document.getElementById("page")?.replaceChildren(screen);
}

keepFocus();
addEventListener("hashchange", route);
route();
