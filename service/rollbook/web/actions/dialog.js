// A game action's form in a dialog, which closes once it is played.

import { inPlainWords } from "../forms/wording.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { actionForm } from "./form.js";

/** @import { GameAction, Table } from "#page" */
/** @import { Start } from "./fields.js" */
/** @import { Setting } from "./form.js" */

/**
 * @param {Table} table @param {GameAction} action @param {Start} start
 * @param {{ title?: string, submit?: string } & Pick<Setting, "audience" | "drawNewcomer">} options
 */
export function actionDialog(table, action, start, { title = action.name, submit = action.name, ...setting } = {}) {
  const { element } = actionForm(table, action, start, {
    ...setting,
    buttons: h("button.primary", submit),
    async onSend(send) {
      await send();
      dialog.close();
    },
    onUnchanged: () => dialog.close(),
  });
  const dialog = openDialog(title, h("div.stack", h("p.hint", inPlainWords(action.schema.description ?? "")), element));
}
