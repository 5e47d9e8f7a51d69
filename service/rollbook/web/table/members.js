// Who is at the table, and their own links.

import { SESSION_PATH } from "../api/catalogue.js";
import { fieldSet } from "../forms/fields.js";
import { rowsIn } from "../records/rows.js";
import { invitation } from "../seats.js";
import { confirmDialog, formDialog } from "../ui/dialog.js";
import { button, h, tag } from "../ui/dom.js";
import { label } from "../ui/words.js";
import { offerToCopy } from "./copying.js";
import { editDialog } from "./editing.js";

/** @import { Table } from "#page" */

/** @param {Table} table */
export function membersCard(table) {
  const list = h("ul.rows.managed", { "aria-label": "At the table" });
  const draw = rowsIn(list, (/** @type {Api.MemberView} */ member) => memberRow(table, member));
  table.watch(() => draw(table.session.members));
  return h(
    "div.card",
    h("header", h("h2", "At the table"), table.isGm && button("Add a member", () => add(table))),
    list,
  );
}

/** @param {Table} table @param {Api.MemberView} member */
function memberRow(table, member) {
  const isMe = member.id === table.me.id;
  return h(
    "li",
    h("div", h("strong", member.name), " ", tag(label(member.role), member.role === "gm" && "accent")),
    h(
      "div.buttons",
      (isMe || table.isGm) && button("Edit", () => edit(table, member), "quiet"),
      isMe && button("My link", () => showLink(table, member, table.api.token), "quiet"),
      !isMe &&
        table.isGm && [
          button("New link", () => reissue(table, member), "quiet"),
          button("Remove", () => remove(table, member), "quiet"),
        ],
    ),
  );
}

/** @param {Table} table */
function add(table) {
  const schema = table.catalogue.bodyOf(`${SESSION_PATH}/members`);
  const fields = fieldSet(schema, { only: ["name", "role"], values: { role: "player" } });
  formDialog("Add a member", "Make their link", fields.element, async () => {
    const { member, token } = await table.api.send("post", "/members", fields.read());
    showLink(table, member, token);
  });
}

/** @param {Table} table @param {Api.MemberView} member */
function edit(table, member) {
  const isOnlyGm = table.session.members.every(({ id, role }) => role !== "gm" || id === member.id);
  const only = table.isGm && !isOnlyGm ? ["name", "role"] : ["name"];
  const schema = table.catalogue.bodyOf(`${SESSION_PATH}/members/{member}`, "patch");
  editDialog(`Edit ${member.name}`, fieldSet({ ...schema, required: only }, { only, values: member }), (changes) =>
    table.api.send("patch", `/members/${member.id}`, changes),
  );
}

/** @param {Table} table @param {Api.MemberView} member */
function reissue(table, member) {
  confirmDialog(
    `A new link for ${member.name}?`,
    "Their old link stops working at once, and so does any invitation that they came by.",
    "Make a new link",
    async () => {
      const { token } = await table.api.post(`/members/${member.id}/token`);
      showLink(table, member, token);
    },
  );
}

/** @param {Table} table @param {Api.MemberView} member */
function remove(table, member) {
  confirmDialog(
    `Remove ${member.name}?`,
    "Their link stops working, and so does any invitation that they came by. What they did stays in the log.",
    "Remove",
    () => table.api.delete(`/members/${member.id}`),
  );
}

/** @param {Table} table @param {Api.MemberView} member @param {string} token */
function showLink(table, member, token) {
  offerToCopy(`The link for ${member.name}`, {
    value: invitation(table.session.id, token),
    hint: `Whoever has this link acts as ${member.name}, so keep it private.`,
    warning: member.id !== table.me.id && "Send it now: it is shown only this once.",
  });
}
