// Asks a GM which track is health, where the sheets have tracks and none has the name that the session expects.

import { folded } from "../characters/roster.js";
import { refusalNote } from "../forms/wording.js";
import { button, h, refill, whenChanged } from "../ui/dom.js";
import { keptInTab } from "../ui/kept.js";
import { gameOf, shippedGames, trackNames } from "./definition.js";

/** @import { Table } from "#page" */

const MOST_OFFERED = 12;

/** @param {Table} table */
export function healthQuestion(table) {
  if (!table.isGm || !shippedGames(table.system)) return null;
  const element = h("div.notice.welcome", { role: "group", "aria-label": "Health track" });
  const declined = keptInTab(table, "no-health");

  /** @param {string} health */
  const choose = (health) =>
    table.api.send("patch", "", { options: { health } }).catch((problem) => element.append(refusalNote(problem)));

  function decline() {
    declined.write("yes");
    element.hidden = true;
  }

  /** @type {(names: string[]) => void} */
  const draw = whenChanged((names) => {
    element.hidden = names.length === 0;
    const choices = names.slice(0, MOST_OFFERED).map((name) => button(name, () => choose(name)));
    const question = h("p", "Which track is health? Wounds and heals go to it.");
    refill(element, !element.hidden && [question, h("div.buttons", choices, button("None", decline, "quiet"))]);
  });

  table.watch(() => {
    const names = trackNames(table);
    const isChosen = names.map(folded).includes(folded(String(table.session.options.health)));
    draw(isChosen || gameOf(table) || declined.read() ? [] : names);
  });
  return element;
}
