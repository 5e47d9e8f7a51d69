// The fields for an action that a ruling adds to the past.

import { audienceFor } from "../actions/audience.js";
import { actionFields } from "../actions/fields.js";
import { field } from "../forms/form.js";
import { stillNeeded } from "../forms/wording.js";
import { blankOption, h, option, refill } from "../ui/dom.js";
import { label } from "../ui/words.js";
import { tableAround } from "./past.js";

/** @import { Table, Values } from "#page" */
/** @import { Start } from "../actions/fields.js" */
/** @import { Details } from "./modes.js" */

/** @param {Table} table @param {Api.Explanation} action @returns {Promise<Details>} */
export async function insertion(table, action) {
  const around = await tableAround(table, action);
  /** @type {Values} */
  const { character } = (action.current ?? action).command ?? {};
  const place = h(
    "select",
    { onchange: () => draw(fields?.resumed() ?? {}) },
    ["before", "after"].map((side) => option(side, `${label(side)} #${action.action}`)),
  );
  const kind = h(
    "select",
    { onchange: changeKind },
    blankOption("Choose…"),
    table.actions.map(({ command, name }) => option(command, name)),
  );
  const fieldBox = h("div.stack", { onchange: followTheSheet });
  const audience = audienceFor(table, "ruling");
  /** @type {ReturnType<typeof actionFields> | undefined} */
  let fields;
  let drawnKind = "";
  /** @type {Map<string, Start | undefined>} Each kind's fields as they were left. */
  const left = new Map();

  function changeKind() {
    left.set(drawnKind, fields?.resumed());
    drawnKind = kind.value;
    draw(left.get(drawnKind) ?? { values: { character } });
  }

  /** @param {Start} start */
  function draw(start) {
    const played = table.gameAction({ type: kind.value });
    fields = played && actionFields(place.value === "after" ? around.after : around.before, played, start);
    refill(fieldBox, fields && [fields.element, audience.element]);
  }

  async function followTheSheet() {
    const asked = fields;
    const other = await asked?.otherStart();
    if (!other || asked !== fields) return;
    draw(other);
    fieldBox.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function read() {
    if (!fields) return "Choose the action to insert.";
    if (fields.missing().length > 0) return stillNeeded(fields.missing());
    if (fields.isUnchanged()) return "Change a field to see what follows.";
    const { faces, ...command } = fields.command();
    return { place: place.value, command: { ...command, ...audience.read() }, faces };
  }
  return { element: h("div.stack", h("div.pair", field("Where", place), field("What", kind)), fieldBox), read };
}
