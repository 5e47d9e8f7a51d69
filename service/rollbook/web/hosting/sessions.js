// The operator's list of sessions.

import { field } from "../forms/form.js";
import { invitation } from "../seats.js";
import { offerToCopy } from "../table/copying.js";
import { typeToConfirm } from "../table/deletion.js";
import { MIB, storageInWords } from "../table/storage.js";
import { formDialog } from "../ui/dialog.js";
import { button, fill, h, option, problemNote, tag } from "../ui/dom.js";
import { count, dateAndTime, listed } from "../ui/words.js";

/** @import { Rollbook } from "../../client/index.js" */

const DAY_SECONDS = 24 * 60 * 60;
const IDLE_DAYS = { "All sessions": 0, "Idle for 30 days": 30, "Idle for 90 days": 90, "Idle for a year": 365 };

/** @param {Rollbook} server */
export async function sessionsCard(server) {
  const list = h("ul.rows.managed", { "aria-label": "Sessions" });
  const foot = h("div");
  const idle = h(
    "select",
    { onchange: () => read().catch(showProblem) },
    Object.entries(IDLE_DAYS).map(([name, days]) => option(days, name)),
  );
  /** @param {unknown} problem */
  const showProblem = (problem) => fill(foot, problemNote(problem));
  let latestRead = 0;

  /** @param {string} [after] */
  async function read(after) {
    const thisRead = ++latestRead;
    const page = await server.get("/v1/sessions", {
      after,
      idle_seconds: Number(idle.value) * DAY_SECONDS || undefined,
    });
    if (thisRead !== latestRead) return;
    if (!after) fill(list);
    list.append(...page.items.map((session) => sessionRow(server, session)));
    const more = page.has_more && button("Show more", () => read(page.next ?? undefined).catch(showProblem));
    fill(foot, more, list.childElementCount === 0 && h("p.hint", "There are none."));
  }

  await read();
  return h("section.card", h("h2", "Sessions"), field("Show", idle), list, foot);
}

/** @param {Rollbook} server @param {Api.SessionSummary} session */
function sessionRow(server, session) {
  const { name, system, gms, host_key, events, bytes, erases_at } = session;
  const [first, last] = [session.first_activity_at, session.last_activity_at].map((at) => (at ? dateAndTime(at) : "?"));
  const storage = h("span", storageInWords({ bytes, limit: session.storage_limit }));
  /** @type {HTMLElement} */
  const row = h(
    "li",
    h(
      "div",
      h("strong", name),
      erases_at && [" ", tag(`To be erased on ${dateAndTime(erases_at)}`, "bad")],
      h("p.hint", `${system} · Run by ${listed(gms.map((gm) => gm.name))}`, host_key && ` · Key of ${host_key.name}`),
      h("p.hint", `${first} to ${last}`),
      h("p.hint", `${count(events, "event")} · `, storage),
    ),
    h(
      "div.buttons",
      button("New GM link", () => replaceLink(server, session), "quiet"),
      button("Storage", () => changeLimit(server, session, storage), "quiet"),
      button("Erase", () => erase(server, session, row), "quiet"),
    ),
  );
  return row;
}

/** @param {Rollbook} server @param {Api.SessionSummary} session */
function replaceLink(server, { id, name, gms }) {
  const gm = h(
    "select",
    gms.map((each) => option(each.id, each.name)),
  );
  const hint = "Their old link stops working, and everybody at the table sees that you did this.";
  formDialog(`A new link to ${name}`, "Make a new link", field("GM", gm, hint), async () => {
    const { member, token } = await server.post(`/v1/sessions/${id}/gm-tokens`, { member: gm.value });
    offerToCopy(`The link for ${member.name}`, {
      value: invitation(id, token),
      hint: `Whoever has this link acts as ${member.name}, so keep it private.`,
      warning: "Send it now: it is shown only this once.",
    });
  });
}

/** @param {Rollbook} server @param {Api.SessionSummary} session @param {Element} shown */
function changeLimit(server, { id, name }, shown) {
  const limit = h("input", { type: "number", min: 1, max: 2 ** 32 });
  formDialog(
    `Storage for ${name}`,
    "Set the limit",
    field("Limit in MiB", limit, "Empty is the default."),
    async () => {
      const now = await server.patch(`/v1/sessions/${id}/storage`, { limit: Number(limit.value) * MIB || null });
      fill(shown, storageInWords(now));
    },
  );
}

/** @param {Rollbook} server @param {Api.SessionSummary} session @param {Element} row */
function erase(server, { id, name }, row) {
  const warning = "It goes at once and for good, and its members get no time to save their archives.";
  typeToConfirm(`Erase ${name}?`, warning, "Erase", async () => {
    await server.delete(`/v1/sessions/${id}`);
    row.remove();
  });
}
