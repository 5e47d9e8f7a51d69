// What the popover shows to one who is not at the table.

import { Problem } from "../../client/index.js";
import { ROOT } from "../../web/api/server.js";
import { field, form } from "../../web/forms/form.js";
import { button, fill, h, problemNote } from "../../web/ui/dom.js";
import { join, seatIn } from "./joining.js";
import { connect, currentConnection, disconnect } from "./room.js";
import { keepSeat, watchCode } from "./seats.js";

/** @import { Child } from "#page" */
/** @import { Visit } from "./visits.js" */

/** @param {string} title @param {Child[]} content */
const doorway = (title, ...content) => h("main.doorway", h("h1", title), content);

/** @param {Visit} visit */
export function unconnected({ isGm }) {
  if (!isGm) return doorway("Rollbook", h("p", "The GM has not connected this room to a session yet."));
  const page = h("a", { href: ROOT.href, target: "_blank" }, "Rollbook's page");
  return doorway(
    "Connect this room",
    h("p", "Start or open a session on ", page, ". Under Table, copy ", h("b", "My link"), "."),
    linkForm("Connect", async ({ seat, me }) => {
      if (me.role !== "gm") throw new Error(`That is the link of ${me.name}, who is not a GM of the session.`);
      keepSeat(seat);
      await connect(seat);
    }),
    h("p.hint", "Anybody who opens this room then joins the session as a player."),
  );
}

/** @param {unknown} problem @param {Visit} visit */
export function unseated(problem, { connection, isGm, signal, again }) {
  if (!connection || (problem instanceof Problem && problem.isPassing)) {
    return doorway("The table is out of reach", problemNote(problem), button("Try again", again));
  }
  const asking = h("div", { role: "status" });
  const advice = "If you joined through this room, the GM can give you your seat back. Tell them your code: ";
  watchCode((code) => fill(asking, code ? h("p", advice, h("b", code)) : null), signal);
  return doorway(
    "Take your seat",
    problemNote(problem),
    asking,
    h("p", "Paste ", h("b", "My link"), " from a device that has your seat, or a new link from the GM."),
    linkForm("Take my seat", async ({ seat }) => {
      if (seat.session !== connection.session) throw new Error("That link is for another session than this room's.");
      keepSeat(seat);
      again();
    }),
    h(
      "details.more",
      h("summary", "Other ways"),
      form("Join as a new player", h("p.hint", "A new player has none of your characters."), async () => {
        await join((await currentConnection()) ?? connection);
      }),
      isGm && form("Disconnect the room", h("p.hint", "The session and its invitation stay as they are."), disconnect),
    ),
  );
}

/** @param {string} submit @param {(found: Awaited<ReturnType<typeof seatIn>>) => Promise<void>} act */
function linkForm(submit, act) {
  // A password's field, since screens are often shared at a tabletop.
  const link = h("input", { type: "password", required: true, autocomplete: "off" });
  return form(submit, field("Your link", link, "It stays on this device."), async () => act(await seatIn(link.value)));
}
