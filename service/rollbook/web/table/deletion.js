// The ways out of a session: leaving it, and a GM's deleting it.

import { field } from "../forms/form.js";
import { downloadButton } from "../proof/downloads.js";
import { findSeat, forgetSeat } from "../seats.js";
import { confirmDialog, formDialog } from "../ui/dialog.js";
import { button, fill, h, whenChanged } from "../ui/dom.js";
import { dateAndTime } from "../ui/words.js";

/** @import { Table } from "#page" */

/**
 * Asks for the button's word to be typed, so that no stray click destroys anything.
 * @param {string} title @param {string} warning @param {string} word @param {() => unknown} act
 */
export function typeToConfirm(title, warning, word, act) {
  const typed = h("input", { required: true, autocomplete: "off" });
  formDialog(title, word, [h("p", warning), field(`Type ${word.toLowerCase()} to confirm`, typed)], () => {
    if (typed.value.normalize("NFKC").trim().toLowerCase() !== word.toLowerCase()) {
      throw new Error(`Type ${word.toLowerCase()}, or close this.`);
    }
    return act();
  });
}

/** @param {Table} table */
export function waysOutCard(table) {
  const card = h("div.card");
  /** @type {(isBeingDeleted: boolean, isLastGm: boolean) => void} */
  const draw = whenChanged((isBeingDeleted, isLastGm) => {
    card.hidden = isBeingDeleted;
    fill(
      card,
      h("h2", table.isGm ? "Leave or delete" : "Leave"),
      isLastGm && h("p.hint", "You are the only GM. To leave, first make somebody else one."),
      h(
        "div.buttons",
        !isLastGm && button("Leave the table", () => leave(table)),
        table.isGm && button("Delete the session", () => remove(table)),
      ),
    );
  });
  table.watch(() => {
    const { members, erases_at } = table.session;
    draw(Boolean(erases_at), table.isGm && members.filter(({ role }) => role === "gm").length === 1);
  });
  return card;
}

/** @param {Table} table */
function leave(table) {
  const warning = "Your link stops working. What you did stays in the log. To keep a copy, save it under Proof first.";
  confirmDialog(`Leave ${table.session.name}?`, warning, "Leave", async () => {
    await table.api.delete(`/members/${table.me.id}`);
    const seat = findSeat(table.session.id, table.me.id);
    if (seat) forgetSeat(seat);
    location.replace("#");
  });
}

/** @param {Table} table */
function remove(table) {
  const warning =
    "Everybody is told, and play closes now. In seven days the session is erased for good. " +
    "Until then every member can save their archive, and a GM can call it off.";
  typeToConfirm(`Delete ${table.session.name}?`, warning, "Delete", () => table.api.delete(""));
}

/** @param {Table} table */
export function deletionBanner(table) {
  const banner = h("div.notice.banner", { "data-tone": "bad" });
  const callOff = () =>
    confirmDialog("Keep the session?", "It will not be erased, and play goes on where it was.", "Keep it", () =>
      table.api.post("/deletion-cancellations"),
    );
  /** @type {(erasesAt: string | undefined) => void} */
  const draw = whenChanged((erasesAt) => {
    banner.hidden = !erasesAt;
    if (!erasesAt) return fill(banner);
    fill(
      banner,
      h("p", `A GM has deleted this session. It will be erased on ${dateAndTime(erasesAt)}.`),
      h(
        "div.buttons",
        downloadButton(table, "Save your archive", { format: "jsonl" }),
        table.isGm && button("Call it off", callOff),
      ),
    );
  });
  table.watch(() => draw(table.session.erases_at));
  return banner;
}
