// Disputing an action, and answering a dispute.

import { field, refusalIn } from "../forms/form.js";
import { removeOnceRead } from "../ui/alerts.js";
import { formDialog } from "../ui/dialog.js";
import { button, fill, h, tag, whenChanged } from "../ui/dom.js";
import { live } from "../ui/live.js";

/** @import { Table } from "#page" */

const MOST_REASON_LENGTH = 10_000;
/** In the log's own verbs. */
const STATUSES = { open: "Open", dismissed: "Dismissed", rewound: "Upheld" };

/**
 * The disputes that wait for the GM.
 * @param {Table} table
 */
export function openDisputes(table) {
  const box = h("div.notices");
  /** @type {(disputes: (Api.DisputeView & { by: string })[]) => void} */
  const draw = whenChanged((disputes) =>
    fill(
      box,
      disputes.map(({ by, target, reason }) =>
        h(
          "div.notice",
          { "data-tone": "mixed" },
          h("p.abridged", h("strong.name", by), " ", h("strong", `disputes #${target}`), " ", h("q", reason)),
          button(table.isGm ? "Review" : "See why", () => table.announce("explain", target)),
        ),
      ),
    ),
  );
  table.watch(() => draw(table.openDisputes.map((dispute) => ({ ...dispute, by: table.byline(dispute) }))));
  return box;
}

/**
 * One dispute of an action, with the answer that this member may give to it.
 * @param {Table} table @param {Api.DisputeView} dispute
 */
export function disputeRow(table, dispute) {
  const { seq, actor, reason, status, withdrawn } = dispute;
  const isOpen = status === "open";
  /** @param {string} title @param {string} submit */
  const answer = (title, submit) =>
    button(title, () =>
      askForReason(table, title, { submit, required: false }, (body) =>
        table.api.post(`/disputes/${seq}/dismissal`, body),
      ),
    );
  const standing = tag(withdrawn ? "Withdrawn" : STATUSES[status], isOpen && "mixed");
  const reply =
    actor === table.me.id
      ? table.mayPlay && answer("Withdraw", "Withdraw the dispute")
      : table.isGm && answer("Let it stand", "Dismiss the dispute");
  return h(
    "div.dispute",
    h("header", h("strong.name", table.byline(dispute)), standing, isOpen && reply),
    h("p", h("q", reason)),
  );
}

/**
 * Nothing for a member who can't dispute, or whose dispute of this action is still open. A GM rules instead.
 * @param {Table} table @param {number} target
 */
export function disputeButton(table, target) {
  const isWaiting = table.openDisputes.some((each) => each.target === target && each.actor === table.me.id);
  const dispute = () =>
    askForReason(table, `Dispute action #${target}`, { submit: "Send to the GM", required: true }, (body) =>
      table.api.send("post", "/disputes", { target, ...body }),
    );
  return table.me.role === "player" && !isWaiting && button("Dispute", dispute, "primary");
}

/**
 * @param {Table} table
 * @param {string} title
 * @param {{ submit: string, required: boolean }} options
 * @param {(body: { reason?: string }) => unknown} send
 */
function askForReason(table, title, { submit, required }, send) {
  const reason = reasonBox({ required });
  const form = formDialog(title, submit, field("Reason", reason), () =>
    send({ reason: reason.value.trim() || undefined }),
  );
  // A refusal is out of date once a ruling has brought the action back, or other disputes have been settled.
  live(table, form, {
    read: () => [table.revisedAt, table.openDisputes.length],
    draw: () => removeOnceRead(refusalIn(form)),
  });
}

/**
 * Spaces alone are no reason.
 * @param {{ required: boolean }} options
 */
export function reasonBox({ required }) {
  const box = h("textarea", { required, maxlength: MOST_REASON_LENGTH });
  box.addEventListener("input", () => box.setCustomValidity(required && !box.value.trim() ? "Say why." : ""));
  return box;
}
