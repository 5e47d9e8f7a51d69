// One action as a line of the log.

import { nextSteps } from "../actions/steps.js";
import { namesakeTag } from "../characters/roster.js";
import { eventTime, fill, h, tag } from "../ui/dom.js";
import { count, textOf } from "../ui/words.js";
import { diceTray } from "./dice.js";
import { effectText, handTag, hiddenTag, marks, spareTag, worthTelling } from "./marks.js";
import { undoing, verdict } from "./verdict.js";

/** @import { Child, Table } from "#page" */
/** @import { BlindRoll } from "../table/blind.js" */
/** @import { Logged } from "./reading.js" */

const MOST_EFFECTS = 5;
const MOST_EFFECTS_OF_A_MOVE = 12; // a save and a wound for each target
const MOST_DICE = 8;

/** @param {Table} table @param {Logged} logged @param {boolean} isDisputed */
export function entry(table, { events, isCut, laterOutcome }, isDisputed) {
  const [first, ...effects] = worthTelling(events);
  const { action, status } = first;
  const family = first.data.type.split(".")[0];
  const tray = h("div");
  const source = h("span");
  /** @param {Api.Roll | undefined} roll @param {Api.AnyData} [data] */
  function showDice(roll, data) {
    fill(tray, diceTray(roll, data, MOST_DICE));
    fill(source, handTag(roll), " ", spareTag(data));
  }
  // The dice of a rejudged action come with its verdict, so that the old ones never pass for the new.
  if (status !== "rejudged") showDice(first.roll, first.data);
  const text = h(
    "div.entry-text",
    byline(table, first, isDisputed, [marks(table, first), source]),
    h("p.line.abridged", textOf(first)),
    effectList(table, first, effects, isCut),
    laterOutcome && status !== "void" && h("p.now", `Then #${laterOutcome.action}: ${laterOutcome.text}`),
    first.command?.note && h("p.remark.abridged", h("q", first.command.note)),
    table.mayPlay && first.roll && status !== "void" && nextSteps(table, action),
  );
  const element = h(
    "li.entry",
    { "data-action": action, "data-status": status, "data-family": family, "data-hidden": table.isHidden(first) },
    text,
    tray,
  );
  if (first.rewound_by) {
    text.append(verdict(table, first, (now) => showDice(now.roll, now.events[0]?.data)));
  } else if (family === "rewind") {
    text.append(undoing(table, action, (isUndone) => element.toggleAttribute("data-undone", isUndone)));
  }
  return element;
}

/** @param {Table} table @param {BlindRoll} roll @param {boolean} isDisputed */
export function blindEntry(table, { action, at }, isDisputed) {
  return h(
    "li.entry",
    { "data-action": action, "data-hidden": true },
    h(
      "div.entry-text",
      byline(table, { action, at, actor: table.me.id }, isDisputed, tag("GM only", "secret")),
      h("p.line", "You acted, and only the GM sees how it went."),
    ),
  );
}

/**
 * @param {Table} table
 * @param {Pick<Api.Event, "action" | "at" | "happened_at" | "actor" | "via">} deed
 * @param {boolean} isDisputed
 * @param {Child} tags
 */
function byline(table, { action, at, happened_at, ...who }, isDisputed, tags) {
  return h(
    "p.byline",
    h(
      "button.number",
      { type: "button", "aria-label": `Explain action ${action}`, onclick: () => table.announce("explain", action) },
      `#${action}`,
    ),
    h("span.name", table.byline(who)),
    eventTime({ at, happened_at }),
    tags,
    isDisputed && tag("Disputed", "mixed"),
  );
}

/** @param {Table} table @param {Api.Event} first @param {Api.Event[]} effects @param {boolean} isCut */
function effectList(table, first, effects, isCut) {
  /** @param {Api.Event} event */
  const audience = (event) =>
    table.isHidden(first) ? !table.isHidden(event) && tag("Everybody sees") : hiddenTag(table, event);
  /** @param {Api.Event} event */
  const line = (event) => h("li.abridged", effectText(event, first), " ", namesakeTag(table, event), audience(event));
  const most = "rolls" in first.data ? MOST_EFFECTS_OF_A_MOVE : MOST_EFFECTS;
  const more = effects.length - most;
  const rest = isCut ? "and more" : more > 0 && `and ${count(more, "more event")}`;
  return (effects.length > 0 || isCut) && h("ul.effects", effects.slice(0, most).map(line), rest && h("li", rest));
}
