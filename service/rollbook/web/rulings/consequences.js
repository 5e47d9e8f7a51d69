// A ruling's preview, set out for the GM.

import { actionChange, part, someOf } from "../actions/parts.js";
import { sheetChanges } from "../characters/changes.js";
import { button, h } from "../ui/dom.js";
import { disputeLine } from "./settling.js";

/** @import { Table } from "#page" */
/** @import { Ruling } from "./edits.js" */

const DICE_DECIDE = "The new dice fall when you confirm, and they stand. What follows is judged again.";

/**
 * `amending` gives a way to take an action that would fall into the ruling, where there is one.
 * @param {Table} table @param {Ruling} ruling @param {Api.Preview} preview
 * @param {(action: number) => false | (() => void)} amending
 */
export function consequences(table, ruling, preview, amending) {
  const { voided, rejudged, characters, inserting = [], at_stake = [], disputes = [] } = preview;
  const settled = table.openDisputes.filter(({ seq }) => disputes.includes(seq));
  const settling = part(
    "Would settle",
    someOf(settled, (dispute) => disputeLine(table, dispute)),
  );
  /** @param {Api.ActionChange[]} told */
  const atStake = (told) =>
    part(
      "At stake",
      someOf(
        at_stake.filter(({ action }) => !told.some((change) => change.action === action)),
        ({ action, before, after }) => `#${action} ${before ?? after}`,
      ),
    );
  // The rest of a reroll's preview is that of a void, which stands in for it.
  if (ruling.mode === "reroll" && !ruling.faces) return [h("p", DICE_DECIDE), atStake([]), settling];

  const isUndecided = [...rejudged, ...inserting].some(({ status, after }) => status !== "void" && after === null);
  const isOpen = isUndecided || at_stake.length > 0;
  const isReturning = Object.groupBy(rejudged, ({ before }) => String(before === null));
  const sheets = sheetChanges(table, characters);
  const caveat = isOpen
    ? "The dice will decide what else changes."
    : characters.length === 0 && "No sheet would change.";
  return [
    isOpen && h("p", DICE_DECIDE),
    changes("Would be inserted", inserting),
    changes("Would be void", voided, amending),
    changes("Would be back", isReturning.true ?? []),
    changes("Would be judged again", isReturning.false ?? []),
    atStake([...voided, ...rejudged]),
    part("Before and after", caveat ? [sheets, h("p.hint", caveat)] : sheets),
    settling,
  ];
}

/** @param {string} title @param {Api.ActionChange[]} listed @param {(action: number) => false | (() => void)} [amending] */
function changes(title, listed, amending) {
  /** @param {Api.ActionChange} change */
  function row(change) {
    const amend = amending?.(change.action);
    const offer = amend && button(`Amend #${change.action} too`, amend, "link");
    return h("div.numbered", h("span.hint", `#${change.action}`), h("div", actionChange(change), offer));
  }
  return part(title, someOf(listed, row));
}
