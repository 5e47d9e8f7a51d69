// The GM puts a ruling together, sees what it would change, and confirms exactly that.

import { Problem } from "../../client/index.js";
import { field, forgetRefusal, form, refusalIn } from "../forms/form.js";
import { refusalNote } from "../forms/wording.js";
import { consequences } from "../rulings/consequences.js";
import { reasonBox } from "../rulings/disputes.js";
import { editList } from "../rulings/edits.js";
import { disputeChoices } from "../rulings/settling.js";
import { removeOnceRead } from "../ui/alerts.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { live } from "../ui/live.js";

/** @import { Child, Table } from "#page" */
/** @import { Ruling } from "../rulings/edits.js" */

/** @typedef {{ ruling: Ruling, preview: Api.Preview }} Previewed */

const TYPING_LULL_MS = 250;

/**
 * `action` is an explanation: of a game action, or of an earlier ruling.
 * @param {Table} table @param {Api.Explanation} action
 */
export function rule(table, action) {
  const answered = disputeChoices(table, askForPreview);
  const edits = editList(table, action, askForPreview);
  const previewBox = h("div.preview", { "aria-live": "polite", "aria-busy": "true" });
  const reason = reasonBox({ required: true });
  const hiding = h("input", { type: "checkbox", onchange: sayWhoReads });
  const readers = h("p.hint");
  const whoReads = h("div.readers", readers, h("label.check", hiding, "Keep the reason from the players"));
  const choices = h("div.stack", edits.element, answered.element);
  const content = h("div.ruling-form", choices, h("div.stack", previewBox, field("Reason", reason), whoReads));
  const element = form("Confirm the ruling", content, confirm);
  /** @type {Previewed | null} */
  let shown = null;
  let asked = "";

  const previewAgain = live(table, previewBox, {
    lullMs: TYPING_LULL_MS,
    async read() {
      const ruling = readRuling();
      return typeof ruling === "string"
        ? ruling
        : { ruling, preview: await table.api.send("post", "/rewinds/preview", ruling) };
    },
    draw: (found) => (typeof found === "string" ? settle(null, h("p.hint", found)) : show(found)),
    onProblem: (problem) => settle(null, refusalNote(problem)),
  });

  /** @returns {Ruling | string} */
  function readRuling() {
    const ruling = edits.read();
    return typeof ruling === "string" ? ruling : { ...ruling, ...answered.read() };
  }

  function askForPreview() {
    const before = asked;
    asked = JSON.stringify(readRuling());
    if (asked === before) return;
    stand(null);
    forgetRefusal(element);
    previewBox.ariaBusy = "true";
    previewAgain();
  }

  /** @param {Previewed} found */
  function show(found) {
    const hasMoved = shown && shown.preview.plan !== found.preview.plan;
    const warning = "Play has moved on, and this ruling would now do something else. Read it again, then confirm.";
    const kept = shown && previewBox.querySelector(".notice");
    answered.show(found.preview.disputes ?? []);
    settle(found, [
      hasMoved ? h("p.notice", { "data-tone": "mixed" }, warning) : kept,
      consequences(table, found.ruling, found.preview, edits.amending),
    ]);
  }

  /** @param {Previewed | null} found @param {Child} content */
  function settle(found, content) {
    stand(found);
    previewBox.ariaBusy = null;
    fill(previewBox, content);
  }

  /**
   * Only a ruling whose preview is on the page can be confirmed, and a refusal of any other is out of date.
   * @param {Previewed | null} found
   */
  function stand(found) {
    shown = found;
    element.querySelector("button:not([type=button])")?.toggleAttribute("disabled", !shown);
    removeOnceRead(refusalIn(element));
    sayWhoReads();
  }

  function sayWhoReads() {
    const audience = hiding.checked ? "gm" : (shown?.preview.reason_audience ?? "public");
    const others = audience === "gm" ? "" : ` and ${table.memberName(audience)}`;
    fill(readers, `${audience === "public" ? "The whole table" : `Only GMs${others}`} will read the reason.`);
  }

  async function confirm() {
    if (!shown) return;
    const { ruling, preview } = shown;
    const why = { reason: reason.value.trim(), visibility: hiding.checked ? "gm" : undefined };
    try {
      await table.api.send("post", "/rewinds", { ...ruling, ...why, plan: preview.plan });
      dialog.close();
    } catch (problem) {
      if (!(problem instanceof Problem && problem.document.preview)) throw problem;
      show({ ruling, preview: problem.document.preview });
      previewBox.scrollIntoView({ block: "nearest" });
    }
  }

  fill(previewBox, h("p.hint", "Working out what would change…"));
  askForPreview();
  const dialog = openDialog(`Rule on action #${action.action}`, element);
}
