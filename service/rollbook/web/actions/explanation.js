// Why an action happened, and what a member can do about it.

import { Problem } from "../../client/index.js";
import { last } from "../lists.js";
import { isRefusal } from "../log/marks.js";
import { readRuling } from "../log/verdict.js";
import { account } from "../rulings/account.js";
import { disputeButton, disputeRow } from "../rulings/disputes.js";
import { canBeRevealed, reveal } from "../rulings/reveal.js";
import { openDialog } from "../ui/dialog.js";
import { button, h, refill } from "../ui/dom.js";
import { live } from "../ui/live.js";
import { part, someOf } from "./parts.js";
import { rule } from "./ruling.js";

/** @import { Table } from "#page" */

/** @typedef {Api.Explanation & { undoneBy?: number | null, isRevealable?: boolean }} Explained */

/** @param {Table} table @param {number} seq Of any event of the action. */
export function explain(table, seq) {
  const body = h("div.stack", h("p.empty", "Looking it up…"));
  const dialog = openDialog(`Action #${seq}`, body);
  /** @type {{ action: Explained | null, revisedAt: number } | undefined} */
  let held;
  live(table, body, {
    async read() {
      const { revisedAt, openDisputes, session } = table;
      // A ruling's explanation may be huge, and only another ruling or a reveal changes it.
      const isGood = held?.action && isRuling(held.action) && held.revisedAt === revisedAt;
      if (!held || !isGood) held = { action: await readAction(table, seq), revisedAt };
      // The rest is there so that a change in it is drawn too.
      return { ...held, openDisputes, members: session.members, closed: session.closed };
    },
    draw({ action }) {
      dialog.querySelector("h2")?.replaceChildren(`Action #${action?.action ?? seq}`);
      const [content, buttons] = action
        ? [account(table, action), offers(table, action, () => dialog.close())]
        : unseen(table, seq);
      refill(body, content, h("div.buttons.dialog-foot", buttons));
    },
  });
}

/**
 * Null for one that is hidden or not there, which the API does not tell apart.
 * @param {Table} table @param {number} seq @returns {Promise<Explained | null>}
 */
async function readAction(table, seq) {
  try {
    const action = await table.api.get(`/actions/${seq}`);
    const ruling = isRuling(action) ? await readRuling(table, action.action) : undefined;
    return { ...action, undoneBy: ruling?.undone_by, isRevealable: await canBeRevealed(table, action) };
  } catch (problem) {
    if (problem instanceof Problem && problem.code === "not_found") return null;
    throw problem;
  }
}

/** @param {Api.Explanation} action */
const isRuling = ({ events, command }) =>
  command ? events[0].data.type === "rewind.ruled" : events.some(({ data }) => data.type.startsWith("rewind."));

/**
 * Where the command is hidden, as a secret monster's is, only what it did shows.
 * @param {Table} table @param {Api.Explanation} action
 */
function isGameAction(table, action) {
  if (isRefusal(action.events[0])) return false;
  return action.command ? Boolean(table.gameAction(action.command)) : !isRuling(action);
}

/** @param {Table} table @param {Explained} action @param {() => void} close */
function offers(table, action, close) {
  const target = action.action;
  const isPlay = isGameAction(table, action);
  const inPlay = isPlay && action.status !== "void";
  /** @param {string} text @param {"follow-from" | "show-past"} request @param {number} seq */
  const leaveFor = (text, request, seq) =>
    table.hears(request) &&
    button(text, () => {
      close();
      table.announce(request, seq);
    });
  /** @param {string} text */
  const ruling = (text) => table.isGm && button(text, () => rule(table, action), "primary");
  return [
    isPlay && ruling(inPlay ? "Make a ruling" : "Insert an action here"),
    isRuling(action) && !action.undoneBy && ruling("Undo this ruling"),
    action.isRevealable && button("Reveal", () => reveal(table, target)),
    inPlay && disputeButton(table, target),
    table.mayPlay && inPlay && !table.session.closed && leaveFor("Play what follows", "follow-from", target),
    leaveFor("See the sheets then", "show-past", last(action.events).seq),
  ];
}

/**
 * The content and the buttons for an action of which the member sees nothing.
 * @param {Table} table @param {number} seq
 */
function unseen(table, seq) {
  const head = table.session.head.seq;
  if (seq > head || table.isGm) return [h("p.empty", `There is no action #${seq} yet. The log ends at #${head}.`)];
  const disputes = table.openDisputes.filter(({ target }) => target === seq);
  const isOwn = table.blindRolls.has(seq) || disputes.some(({ actor }) => actor === table.me.id);
  const content = [
    h("p.line", isOwn ? "You acted, and only the GM sees how it went." : "This is hidden from you."),
    !isOwn && table.mayPlay && h("p.hint", "You can dispute it only if it is a roll of your own."),
    part(
      "Disputes",
      someOf(disputes, (each) => disputeRow(table, each)),
    ),
  ];
  return [content, disputeButton(table, seq)];
}
