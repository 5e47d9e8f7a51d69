// Making a character, and what is done to one outside play: renaming, hiding, copying and correcting.

import { audienceFor } from "../actions/audience.js";
import { actionDialog } from "../actions/dialog.js";
import { SESSION_PATH } from "../api/catalogue.js";
import { plain } from "../api/schemas.js";
import { fieldSet } from "../forms/fields.js";
import { gameOf } from "../games/definition.js";
import { editDialog } from "../table/editing.js";
import { button, h } from "../ui/dom.js";
import { nameOf } from "./roster.js";
import { sheetBody } from "./sheet.js";

/** @import { Audience, Table } from "#page" */

/** @param {Table} table */
export const creationIn = (table) =>
  table.mayPlay ? table.actions.find((action) => action.createsCharacter) : undefined;

/** @param {Table} table */
export function createCharacter(table) {
  const creation = creationIn(table);
  if (!creation) return;
  // The rulebook's own fields come between the name and the GM's.
  const last = ["owner", "secret", "shows"];
  const own = Object.keys(creation.schema.properties).filter((name) => !last.includes(name));
  const start = { only: [...new Set(["name", ...own, ...last])], omit: ["faces", "entropy", "cause"] };
  /** @param {Api.CharacterView} character */
  const drawNewcomer = ({ sheet, health }) =>
    h("div.sheet", sheetBody(table, { ...sheet }, table.catalogue.sheetOf(table.session.system), { health }).content);
  actionDialog(table, creation, start, { title: "New character", submit: "Create", drawNewcomer });
}

/**
 * Nothing, where the table has no game.
 * @param {Table} table @param {string} character Their id. @param {Audience} audience
 */
export function savedMovesButton(table, character, { read }) {
  const change = table.actions.find(({ schema }) => schema.properties.moves?.["x-edits"]);
  if (!change || !gameOf(table)) return null;
  const start = { values: { character }, only: ["moves"], omit: ["character"] };
  const title = `${table.characterName(character)}'s saved moves`;
  return button("Saved moves", () => actionDialog(table, change, start, { title, submit: "Save", audience: { read } }));
}

/** @param {Table} table @param {Api.CharacterView} character */
export function editCharacter(table, character) {
  const { properties } = table.catalogue.bodyOf(`${SESSION_PATH}/characters/{character}`, "patch");
  // Players who have seen a name can't unsee it.
  const allowed = plain(properties.shows).enum?.filter((each) => each !== "nothing" || each === character.shows);
  const shows = { ...properties.shows, enum: allowed, default: "name", description: "Never the sheet or the health" };
  const schema = { properties: { ...properties, shows }, required: ["name"] };
  const only = table.isGm ? ["name", "owner", "secret", "shows", "retired"] : ["name"];
  const fields = fieldSet(schema, { table, only, values: character });
  const read = () => ({ shows: "name", ...fields.read() });
  const more = table.isGm && !character.retired && h("div.buttons", gmButtons(table, character));
  editDialog(
    `Edit ${nameOf(table, character)}`,
    { ...fields, read, element: h("div.stack", fields.element, more) },
    (changes) => table.api.send("patch", `/characters/${character.id}`, changes),
  );
}

/** @param {Table} table @param {Api.CharacterView} character */
function gmButtons(table, character) {
  const name = nameOf(table, character);
  const start = { values: { character: character.id }, omit: ["character", "faces", "entropy", "cause"] };
  const copy = table.gameAction({ type: "character.copy" });
  const correction = table.actions.find((action) => action.route.endsWith("/corrections"));
  const audience = () => audienceFor(table, "corrections");
  return [
    copy && button("Make a copy", () => actionDialog(table, copy, start, { title: `Copy ${name}` })),
    correction &&
      button("Correct the sheet", () =>
        actionDialog(table, correction, start, { title: `Correct ${name}`, audience: audience() }),
      ),
  ];
}
