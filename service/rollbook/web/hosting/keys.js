// The operator's list of host keys.

import { field } from "../forms/form.js";
import { offerToCopy } from "../table/copying.js";
import { confirmDialog, formDialog } from "../ui/dialog.js";
import { button, fill, h } from "../ui/dom.js";
import { count, dateAndTime } from "../ui/words.js";
import { hostLink } from "./host-key.js";

/** @import { Rollbook } from "../../client/index.js" */

const DAY_SECONDS = 24 * 60 * 60;

/** @param {Rollbook} server */
export async function hostKeysCard(server) {
  const list = h("ul.rows.managed", { "aria-label": "Host keys" });

  async function read() {
    const { items } = await server.get("/v1/host-keys");
    fill(list, items.map(row));
  }

  /** @param {Api.HostKey} key */
  function row({ id, name, sessions, sessions_held, expires_at }) {
    const end = () =>
      confirmDialog(`End the key of ${name}?`, "Its link stops working. Its sessions go on.", "End the key", () =>
        server.delete(`/v1/host-keys/${id}`).then(read),
      );
    const holds = sessions ? `${sessions_held} of ${count(sessions, "session")}` : count(sessions_held, "session");
    const isExpired = expires_at && new Date(expires_at) <= new Date();
    const expiry = expires_at && ` ${isExpired ? "Expired" : "Expires"} ${dateAndTime(expires_at)}.`;
    return h(
      "li",
      h("div", h("strong", name), h("p.hint", `Holds ${holds}.`, expiry)),
      h("div.buttons", button("End", end, "quiet")),
    );
  }

  await read();
  return h(
    "section.card",
    h(
      "header",
      h("h2", "Host keys"),
      button("New key", () => create(server, read), "primary"),
    ),
    h("p.hint", "A key lets a GM start and import sessions, and do nothing else."),
    list,
  );
}

/** @param {Rollbook} server @param {() => Promise<void>} readAgain */
function create(server, readAgain) {
  const name = h("input", { required: true, maxlength: 200 });
  const sessions = h("input", { type: "number", min: 1, max: 1_000_000, value: 3 });
  const days = h("input", { type: "number", min: 1, max: 10_000 });
  const fields = [
    field("For whom", name),
    field("Sessions", sessions, "How many it may hold at once. Empty is any number."),
    field("Days", days, "How long it lasts. Empty is until you end it."),
  ];
  formDialog("New host key", "Make the link", fields, async () => {
    const made = await server.post("/v1/host-keys", {
      name: name.value.trim(),
      sessions: Number(sessions.value) || null,
      expires_in_seconds: Number(days.value) * DAY_SECONDS || null,
    });
    offerToCopy(`The link for ${made.name}`, {
      value: hostLink(made.key),
      hint: "Whoever has this link can start sessions on this server.",
      warning: "Send it now: it is shown only this once.",
    });
    await readAgain();
  });
}
