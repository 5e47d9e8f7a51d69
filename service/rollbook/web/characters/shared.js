// What the characters share, such as a battle's order and turn, with the buttons that move it on.

import { audienceFor } from "../actions/audience.js";
import { actionDialog } from "../actions/dialog.js";
import { play } from "../actions/playing.js";
import { plain } from "../api/schemas.js";
import { COMMON_FIELDS } from "../forms/fields.js";
import { oneAtATime } from "../forms/pressing.js";
import { refusalNote } from "../forms/wording.js";
import { removeOnceRead } from "../ui/alerts.js";
import { button, h, refill, whenChanged } from "../ui/dom.js";
import { entriesOf, isRecord } from "../ui/values.js";
import { label } from "../ui/words.js";
import { sheetBody } from "./sheet.js";

/** @import { GameAction, Table } from "#page" */

/** @param {Table} table */
export function sharedCard(table) {
  const schema = table.catalogue.sharedState;
  const element = h("div.card.shared", { role: "group", "aria-label": "On the table" });
  const once = oneAtATime(element);

  /** @param {GameAction} action */
  function take(action) {
    const asksNothing = Object.keys(action.schema.properties).every((name) => COMMON_FIELDS.includes(name));
    if (!asksNothing) return actionDialog(table, action, {}, { audience: audienceFor(table, "table") });
    element.querySelector(".problem")?.remove();
    once(() => play(table, action.route, {})).catch((problem) => element.append(refusalNote(problem)));
  }

  /** @param {Api.Table} state @param {Api.CharacterView[]} characters @param {boolean} isInPlay */
  function draw(state, characters, isInPlay) {
    const shown = entriesOf(state);
    const types = isInPlay ? shown.flatMap(([name]) => plain(schema.properties[name])["x-moved-by"] ?? []) : [];
    const actions = types
      .flatMap((type) => table.gameAction({ type }) ?? [])
      .filter(({ roles }) => roles.includes(table.me.role));
    const [[name, value] = []] = shown;
    const refusal = element.querySelector(".problem");
    removeOnceRead(refusal);
    element.hidden = shown.length === 0;
    refill(
      element,
      h("h3", name && shown.length === 1 && isRecord(value) ? label(name) : "On the table"),
      sheetBody(table, state, schema, { characters }).content,
      actions.length > 0 &&
        h(
          "div.offer-buttons",
          actions.map((action) => button(action.name, () => take(action), "brief")),
        ),
      refusal,
    );
  }

  return { element, show: whenChanged(draw) };
}
