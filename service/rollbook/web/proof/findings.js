// Puts into words what verifying found, and what it left unchecked.

import { h, messageOf } from "../ui/dom.js";
import { facts } from "../ui/values.js";
import { count, dateAndTime, number } from "../ui/words.js";
import { BadArchive } from "./verifier.js";

/** @import { Child, Seat, Table } from "#page" */
/** @import { Verified } from "./verifier.js" */

/**
 * A key and head to hold an archive against. Unless `isNoted`, they are what the server says now.
 * @typedef {{ key: string, head?: Api.Head, isNoted: boolean, givenUp?: Seat["givenUp"] }} Reference
 */

const MOST_ACTIONS_LISTED = 20;

/**
 * It is green only if there is no doubt.
 * @param {Table} table @param {Verified} result @param {Reference} [reference]
 */
export function passed(table, result, reference) {
  const { checkpoint, isSigned } = result;
  const doubts = doubtsAbout(table, result, reference).filter(Boolean);
  const title = checkpoint.view || !result.hidden ? "The log verifies only in part" : "The archive is unsealed";
  return h(
    "div.finding",
    { "data-tone": doubts.length > 0 ? "mixed" : "good" },
    h("h3", doubts.length > 0 ? title : "The log verifies"),
    doubts.map((doubt) => h("p", doubt)),
    list(checked(table, result, reference)),
    h("strong", "Left unchecked"),
    list(unchecked(result, reference)),
    facts([
      ["session", h("span", `${table.session.name} `, h("code", checkpoint.session))],
      ["head", h("code", `${checkpoint.seq}:${checkpoint.hash}`)],
      [isSigned ? "key" : "claimed key", h("code", checkpoint.key)],
    ]),
  );
}

/**
 * A lost connection is no verdict on the log.
 * @param {unknown} error @param {Child} [advice]
 */
export function failed(error, advice) {
  if (!(error instanceof BadArchive)) throw error;
  return h(
    "div.finding",
    { role: "alert", "data-tone": "bad" },
    h("h3", "The log does not verify"),
    h("p", messageOf(error)),
    advice,
  );
}

/** @param {Reference} reference */
export const sourceOf = ({ isNoted }) => (isNoted ? "that this browser noted" : "that the server gives now");

/** @param {unknown[]} items */
const list = (items) =>
  h(
    "ul",
    items.filter(Boolean).map((item) => h("li", String(item))),
  );

/** @param {Table} table @param {string} reader */
const whose = (table, reader) => (reader === "gm" ? "a GM" : table.memberName(reader));

/** @param {Table} table @param {Verified} result @param {Reference} [reference] */
function doubtsAbout(table, { checkpoint: { view, key, seq }, hidden, isSigned }, reference) {
  return [
    !view &&
      hidden > 0 &&
      "It has no seal, so a forger could have made stubs of events, rulings too, and changed statuses to fit.",
    !isSigned && "The signatures were not checked: this browser has no Ed25519.",
    view &&
      hidden > 0 &&
      view.reader !== table.me.id &&
      `It is the view of ${whose(table, view.reader)}, not yours, so it may hide events that you can see.`,
    reference && reference.key !== key && "Another key signed it than last time. Ask the operator why.",
    reference?.head &&
      reference.head.seq > seq &&
      `It ends at event ${number(seq)}, so it can't be held against the head ${sourceOf(reference)}, ` +
        `event ${number(reference.head.seq)}. It is an older copy, or whoever has the key cut or rewrote it.`,
  ];
}

/** @param {Table} table @param {Verified} result @param {Reference} [reference] */
function checked(table, { events, hidden, server, table: byHand, checkpoint, isSigned }, reference) {
  const isSameKey = reference?.key === checkpoint.key;
  return [
    `${count(events, "event")} in an unbroken chain${hidden ? `, ${number(hidden)} of them hidden` : ""}.`,
    `${count(server, "die", "dice")} worked out again${byHand ? `, and ${number(byHand)} rolled by hand` : ""}.`,
    isSigned && `The signature is valid${reference && isSameKey ? `, and by the key ${sourceOf(reference)}` : ""}.`,
    isSigned &&
      checkpoint.view &&
      `Its stubs and statuses are sealed as the view of ${whose(table, checkpoint.view.reader)}.`,
    !checkpoint.view &&
      !hidden &&
      "It has no seal and needs none: nothing is hidden, so its rulings prove every status.",
    reference?.head &&
      reference.head.seq <= events &&
      `It holds the head ${sourceOf(reference)}, event ${number(reference.head.seq)}.`,
  ];
}

/** @param {Verified} result @param {Reference} [reference] */
function unchecked({ hidden, unexplained }, reference) {
  const givenUp = reference?.givenUp;
  const actions = unexplained.slice(0, MOST_ACTIONS_LISTED).join(", ");
  const more = unexplained.length > MOST_ACTIONS_LISTED ? ", …" : "";
  return [
    hidden > 0 && "The content and dice of the hidden events.",
    actions && `Statuses that no ruling in it gives, though a hidden one could: action ${actions}${more}.`,
    !reference?.isNoted && "Whether the key or the log was replaced before now: this browser had noted neither.",
    givenUp &&
      `What became of the head ${givenUp.seq}:${givenUp.hash}. ` +
        `The log had lost it when you accepted a new one, on ${dateAndTime(givenUp.at)}.`,
    "Whether the rules were applied to the dice.",
  ];
}
