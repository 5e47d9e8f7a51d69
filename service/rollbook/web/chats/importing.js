// The lobby's way to a session that holds an old chat's rolls.

import { field } from "../forms/form.js";
import { openingForm } from "../forms/opening.js";
import { addressOf } from "../seats.js";
import { h } from "../ui/dom.js";
import { count, number } from "../ui/words.js";
import { foundryUpload, roll20Upload } from "./uploads.js";

export function chatImportForm() {
  /** @type {HTMLInputElement} */
  const folder = h("input", { type: "file", webkitdirectory: true, onchange: () => choose(folder) });
  /** @type {HTMLInputElement} */
  const page = h("input", { type: "file", accept: ".html,.htm", onchange: () => choose(page) });
  /** @type {Blob | undefined} Kept, so that sending it again counts as a retry. */
  let upload;

  /** @param {HTMLInputElement} input */
  function choose(input) {
    (input === folder ? page : folder).value = "";
    upload = undefined;
  }

  function read() {
    if (folder.files?.length) return foundryUpload([...folder.files]);
    if (page.files?.length) return roll20Upload(page.files[0]);
    throw new Error("Choose a Foundry world's folder or a Roll20 chat archive.");
  }

  const fields = [
    field("Foundry world", folder, "Its folder in Data/worlds. Only the rolls and who made them leave your browser."),
    field("Roll20 chat archive", page, "Show it all on one page, and save that from your browser."),
  ];
  return openingForm("Import the rolls", fields, async (server) => {
    upload ??= await read();
    const imported = await server.send("post", "/v1/chat-imports", upload);
    const address = addressOf({ session: imported.session, token: imported.token, view: "dice", new: "session" });
    return [imported.report && reportOf(imported.report), h("a.button.primary", { href: address }, "See the dice")];
  });
}

/** @param {Api.ChatReport} report */
function reportOf(report) {
  const { rolls, hidden, sittings, members, characters, monsters, agree, differ, unread } = report;
  /** @type {[number, string][]} */
  const ifAny = [
    [report.retired, "Monsters retired to make room"],
    [report.users_sharing_a_member, "Users beyond the limit, who share the member Others"],
    [report.actors_without_a_character, "Actors beyond the limit, whose rolls have no character"],
  ];
  const lines = [
    `Imported ${count(rolls, "roll")} in ${count(sittings, "sitting")}, ${number(hidden)} of them hidden.`,
    `${count(members, "member")} and ${count(characters, "character")}, ${number(monsters)} of them monsters.`,
    `Totals: ${number(agree)} agree with their dice, ${number(differ)} differ, ${number(unread)} can't be checked.`,
    ...ifAny.filter(([amount]) => amount > 0).map(([amount, what]) => `${what}: ${number(amount)}.`),
    ...report.left_out.map((each) => `Left out, ${each.what}: ${number(each.count)}.`),
  ];
  return lines.map((line) => h("p", line));
}
