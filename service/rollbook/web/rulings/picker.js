// Finds one more game action for a ruling to change: among the latest, by its words, or by its number.

import { isRefusal, statusTag } from "../log/marks.js";
import { readActions } from "../log/reading.js";
import { button, fill, h, problemNote } from "../ui/dom.js";
import { live } from "../ui/live.js";
import { actionNumber } from "../ui/words.js";

/** @import { Table } from "#page" */

const TYPING_LULL_MS = 250;
const MOST_OFFERED = 30;

/** @param {Table} table @param {(action: Api.Explanation) => void} onPick @param {() => void} onCancel */
export function actionPicker(table, onPick, onCancel) {
  const search = h("input", {
    type: "search",
    maxlength: 200,
    placeholder: "Its words, or its #number",
    "aria-label": "Find the action",
  });
  const list = h("div.candidates");
  const element = h("div.picker", h("div.spread", search, button("Cancel", onCancel, "quiet")), list);

  async function read() {
    const seq = actionNumber(search.value);
    const filter = seq ? {} : { q: search.value.trim() || undefined };
    const range = seq ? { after: seq - 1, before: seq + 1 } : { before: table.session.head.seq + 1 };
    const { actions } = await readActions(table.api, filter, { ...range, enough: MOST_OFFERED });
    const firsts = actions.map(({ events }) => events[0]);
    return firsts.filter((first) => table.gameAction(first.command) && !isRefusal(first)).slice(0, MOST_OFFERED);
  }

  /** @param {number} seq */
  async function pick(seq) {
    if (list.inert) return;
    list.inert = true;
    try {
      const action = await table.api.get(`/actions/${seq}`);
      if (element.isConnected) onPick(action);
    } catch (problem) {
      list.prepend(problemNote(problem));
    }
    list.inert = false;
  }

  /** @param {Api.Event} event */
  const choice = ({ action, text, status }) =>
    h(
      "button.quiet",
      { type: "button", onclick: () => pick(action) },
      h(
        "span.abridged",
        h("span.hint", `#${action} `),
        statusTag(status),
        " ",
        h(status === "standing" ? "span" : "s", text),
      ),
    );
  const readAgain = live(table, element, {
    read,
    draw: (found) => fill(list, found.length > 0 ? found.map(choice) : h("p.empty", "No game action fits.")),
    onProblem: (problem) => fill(list, problemNote(problem)),
    lullMs: TYPING_LULL_MS,
  });
  search.addEventListener("input", readAgain);
  // Enter would confirm the ruling that the picker is part of.
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  return element;
}
