// Takes a character to another session as a file, and brings one in.

import { nameOf } from "../characters/roster.js";
import { field, form } from "../forms/form.js";
import { saveAs } from "../proof/downloads.js";
import { formDialog, openDialog } from "../ui/dialog.js";
import { blankOption, button, h, option } from "../ui/dom.js";
import { isRecord } from "../ui/values.js";

/** @import { Table } from "#page" */

/** @param {Table} table */
export function sequelsCard(table) {
  return h(
    "div.card",
    h("h2", "Move a character"),
    h("p.hint", "A character can go as a file to another session with the same rulebook, on any server."),
    h(
      "div.buttons",
      button("Export a character", () => exportCharacter(table)),
      table.isGm && button("Import a character", () => importCharacter(table)),
    ),
  );
}

/** @param {Table} table */
function exportCharacter(table) {
  const seen = table.session.characters.filter(({ sheet }) => sheet);
  if (seen.length === 0) return openDialog("Export a character", h("p", "There is no character whose sheet you see."));
  const choice = h(
    "select",
    seen.map((each) => option(each.id, nameOf(table, each))),
  );
  choice.value = (seen.find(({ owner }) => owner === table.me.id) ?? seen[0]).id;

  async function save() {
    const file = await table.api.open(`/characters/${choice.value}/export`);
    saveAs(await file.blob(), `${table.characterName(choice.value)}.character.json`);
    return h("p.hint", "Saved. Give the file to the other session's GM.");
  }
  return openDialog("Export a character", form("Save the file", field("Character", choice), save));
}

/** @param {Table} table */
function importCharacter(table) {
  const file = h("input", { type: "file", accept: ".json", required: true });
  const players = table.session.members.filter(({ role }) => role !== "spectator");
  const owner = h(
    "select",
    blankOption("Nobody"),
    players.map(({ id, name }) => option(id, name)),
  );
  formDialog("Import a character", "Import", [field("Character file", file), field("Owner", owner)], async () => {
    const fields = characterIn((await file.files?.[0].text()) ?? "");
    await table.api.send("post", "/character-imports", { ...fields, owner: owner.value || null });
    table.announce("show-characters");
  });
}

/**
 * Only what an export holds. A player wrote the file, and must not add to what the GM asks for.
 * @param {string} text
 */
function characterIn(text) {
  const notOne = "This is no character file. Make one with Export a character, under Table in the other session.";
  let fields;
  try {
    fields = JSON.parse(text);
  } catch {
    throw new Error(notOne);
  }
  if (!isRecord(fields) || fields.format !== "rollbook-character") throw new Error(notOne);
  const { format, version, name, source, sheet, secret, shows } = fields;
  return { format, version, name, source, sheet, secret, shows };
}
