// Reads the definition of a session's game, where it has one.

import { folded } from "../characters/roster.js";
import { isRecord } from "../ui/values.js";

/** @import { GameAction, Table, Values } from "#page" */

/** @param {Table | undefined} table @returns {Api.GenericGame | undefined} */
export function gameOf(table) {
  const game = table?.session.options.game;
  return isRecord(game) ? /** @type {Api.GenericGame} */ (game) : undefined;
}

/**
 * The games that come with a rulebook, or nothing for one that takes no definition.
 * @param {Pick<Api.SystemView, "lists">} system
 */
export const shippedGames = ({ lists }) =>
  /** @type {{ id: string, name: string, credit: string }[] | undefined} */ (lists.games);

/** The name and the credit of what the table plays. @param {Table} table */
export const rulesOf = (table) => gameOf(table) ?? table.system;

/** @param {GameAction} action */
export const playsMoves = ({ schema }) => schema.properties.move?.["x-in-game"] === "move";

/**
 * The item of this name, in any letter case.
 * @template {{ name: string }} T
 * @param {readonly T[] | undefined} items @param {unknown} name
 */
export const named = (items, name) => items?.find((each) => folded(each.name) === folded(String(name ?? "")));

/**
 * The lists on a character's sheet that a game reads.
 * @param {Api.CharacterView | undefined} character
 * @returns {{ stats?: Api.GenericStat[], tracks?: Api.GenericTrack[], moves?: Api.GenericSavedMove[] }}
 */
export const listsOf = (character) => /** @type {Values} */ (character?.sheet ?? {});

/** The names of the tracks that the table's characters have. @param {Table | undefined} table */
export function trackNames(table) {
  const tracks = (table?.session.characters ?? []).flatMap((each) =>
    each.retired ? [] : (listsOf(each).tracks ?? []),
  );
  return tracks.filter((each) => named(tracks, each.name) === each).map((each) => each.name);
}

/**
 * Whether an offer is one of the game's plain moves, for a character who has saved moves of their own. Those that a
 * situation calls for, such as a follow-up or initiative, are not.
 * @param {Table} table @param {Api.OfferView} offer
 */
export function isSeldomPlayed(table, { command }) {
  const rule = named(gameOf(table)?.moves, command.move);
  if (!rule || !listsOf(table.character(command.character)).moves) return false;
  return !rule.requires?.length && !rule.follows?.length && !rule.steps.some((step) => step.do === "initiative");
}
