// The story of one action: how it stands now, and apart from that how it was first judged.

import { actionChange, part, someOf } from "../actions/parts.js";
import { sheetChanges } from "../characters/changes.js";
import { titleOf } from "../forms/wording.js";
import { diceTray } from "../log/dice.js";
import { effectText, handTag, marks, spareTag, statusTag, worthTelling } from "../log/marks.js";
import { actionLink } from "../records/rows.js";
import { eventTime, h, tag } from "../ui/dom.js";
import { facts, inFull } from "../ui/values.js";
import { dateAndTime, label, number, percent, signed, textOf, words } from "../ui/words.js";
import { disputeRow } from "./disputes.js";

/** @import { Child, Table, Values } from "#page" */
/** @import { Explained } from "../actions/explanation.js" */

/** @typedef {{ events: Pick<Api.Event, "text" | "data">[], command?: Api.Command, roll?: Api.Roll }} Version */

/** Fields that hold the number of another action. */
const LINKS = ["cause", "target", "of", "total_of"];
const SPARE_DICE =
  "A spare die is one that this move did not roll, and turned out to need. Its face was fixed by the move's own " +
  "nonce when it was played, so nobody chose it, and no ruling gives it another.";

/** @param {Table} table @param {Explained} action */
export function account(table, action) {
  const { status, current, undoneBy } = action;
  const [first] = action.events;
  const original = { ...action, events: worthTelling(action.events) };
  const asFirstJudged = [
    chance(action),
    workings(table, original),
    part("Before and after", sheetChanges(table, action.characters)),
  ];
  const now = status === "rejudged" ? current : original;
  const stands = status === "standing" && !undoneBy;
  const former = h("div.stack", status === "rejudged" && headline(original, true), !stands && asFirstJudged);

  return [
    h(
      "p.byline",
      h("span", action.actor.name, action.via && ` via ${action.via.name}`),
      eventTime(action, dateAndTime),
      h("span", `Sitting ${action.sitting}`),
      marks(table, first),
      handTag(now?.roll),
      spareTag(now?.events[0]?.data),
      undoneBy && h("span", tag("Undone", "bad"), " by ruling ", actionLink(table, undoneBy)),
    ),
    now?.events.length
      ? headline(now, !stands && now === original)
      : h("p.line", "It was judged again. What it says now is hidden."),
    spareTag(now?.events[0]?.data) && h("p.hint", SPARE_DICE),
    !action.command && h("p.hint", "Part of this action is hidden from you."),
    history(table, action),
    stands ? asFirstJudged : status === "rejudged" && current && workings(table, current),
    part(
      "What it led to",
      someOf(action.caused, (later) => consequence(table, later)),
    ),
    !stands && fold(undoneBy ? "What it had done" : "As it was first judged", former),
    fold(
      "Proof",
      facts(Object.entries({ nonce: first.nonce, ...first.proof }).map(([key, hex]) => [key, h("code", hex)])),
    ),
  ];
}

/** @param {string} title @param {Child} content */
const fold = (title, content) => h("details.more", h("summary", title), content);

/** @param {Version} version @param {boolean} isStruck */
const headline = ({ events: [first], roll }, isStruck) =>
  h("div.headline", { "data-status": isStruck && "void" }, h("p.line", textOf(first)), diceTray(roll, first.data));

/** @param {Api.Explanation} action */
function chance({ chance, events }) {
  /** @type {Api.AnyData} */
  const { outcome } = events[0].data;
  if (typeof chance !== "number" || !outcome) return null;
  return h("p.chance", `The chance of this outcome, ${words(outcome)}, was `, h("b", percent(chance)), ".");
}

/** @param {Table} table @param {Api.Explanation} action */
const history = (table, { disputes, rewinds }) => [
  part(
    "Disputes",
    someOf(disputes, (each) => disputeRow(table, each)),
  ),
  part(
    "Rulings",
    someOf(rewinds, (ruling) => [
      h(
        "p",
        actionLink(table, ruling.action),
        ` by ${table.byline(ruling)}`,
        ruling.reason && [": ", h("q", ruling.reason)],
      ),
      actionChange(ruling.change),
    ]),
  ),
];

/**
 * A later action's text is the one that it was first judged with.
 * @param {Table} table @param {Api.Consequence} later
 */
const consequence = (table, { action, text, status }) => [
  actionLink(table, action),
  " ",
  h(status === "standing" ? "span" : "s", text),
  " ",
  statusTag(status),
];

/** @param {Table} table @param {Version} version */
function workings(table, { events: [first, ...effects], command }) {
  return (
    first && [
      part("How it adds up", sum(first.data)),
      part(
        "What was asked",
        facts(first.data.type === "rewind.ruled" ? ruledOn(table, first.data) : asked(table, command, first.data)),
      ),
      part(
        "What followed",
        someOf(effects, (event) => effectText(event, first)),
      ),
    ]
  );
}

/** @param {Api.AnyData} data */
function sum({ modifiers = [], total }) {
  if (modifiers.length === 0 || typeof total !== "number") return null;
  const rolled = modifiers.reduce((rest, { value }) => rest - value, total);
  /** @param {string} name @param {string} value */
  const row = (name, value) => h("tr", h("th", { scope: "row" }, name), h("td", value));
  return h(
    "table.sum",
    h(
      "tbody",
      row("Dice", number(rolled)),
      modifiers.map(({ source, value }) => row(label(source), signed(value))),
    ),
    h("tfoot", row("Total", number(total))),
  );
}

/** @param {Table} table @param {Values | undefined} command @param {Api.AnyData} data @returns {[string, Child][]} */
function asked(table, command, { of }) {
  /** @type {Values} */
  const { type, ...fields } = { ...command, ...(of && { of }) };
  return Object.entries(fields)
    .filter(([, value]) => value !== null)
    .map(([key, value]) => [
      key === "of" ? "acts on" : titleOf(key),
      LINKS.includes(key) && typeof value === "number" ? actionLink(table, value) : inFull(table, value, key),
    ]);
}

/**
 * A ruling's first line and what followed say what its command does, in words for people.
 * @param {Table} table @param {Api.Ruled} ruled @returns {[string, Child][]}
 */
function ruledOn(table, { target, also, edits = [], inserted = [] }) {
  const named = new Set([target, ...also, ...edits.map((edit) => edit.target), ...inserted]);
  return [["about", [...named].map((seq) => [actionLink(table, seq), " "])]];
}
