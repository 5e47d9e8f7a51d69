// The places to which the server posts the session's events, and how that is going.

import { SESSION_PATH } from "../api/catalogue.js";
import { fieldSet } from "../forms/fields.js";
import { field } from "../forms/form.js";
import { confirmDialog, formDialog } from "../ui/dialog.js";
import { button, h, tag } from "../ui/dom.js";
import { count, dateAndTime, shortTime } from "../ui/words.js";
import { offerToCopy } from "./copying.js";
import { listCard } from "./listing.js";

/** @import { Table, Tone } from "#page" */

const FORMATS = {
  discord: {
    name: "Discord feed",
    hint: "In Discord, open the channel's settings, then Integrations. Make a webhook there, and copy its URL.",
  },
  standard: { name: "webhook", hint: "Each event is posted there as JSON, signed as Standard Webhooks lays down." },
};
/** @type {Record<Api.WebhookView["status"], [string, Tone]>} */
const STATES = {
  active: ["Active", "good"],
  retrying: ["Retrying", "mixed"],
  paused: ["Paused", "mixed"],
  stopped: ["Stopped", "bad"],
};

/** @param {Table} table */
export function webhooksCard(table) {
  return listCard(table, {
    title: "Webhooks",
    buttons: [
      button("Add a Discord feed", () => add(table, "discord")),
      button("Add a webhook", () => add(table, "standard")),
    ],
    none: "None yet. The server can post what happens here to a Discord channel, or to a program of your own.",
    async read() {
      const { items } = await table.api.get("/webhooks");
      return items.map((each) => ({ ...each, by: table.memberName(each.by) }));
    },
    row: (each) => webhookRow(table, each),
  });
}

/** @param {Table} table @param {Api.WebhookView} webhook */
function webhookRow(table, webhook) {
  const { id, format, audience, types, by, status } = webhook;
  const { name } = FORMATS[format];
  const host = webhook.host || "an unknown host";
  const resume = () =>
    confirmDialog(`Resume the ${name} to ${host}?`, "It sends what it has not yet delivered.", "Resume", () =>
      table.api.post(`/webhooks/${id}/resumption`),
    );
  const remove = () =>
    confirmDialog(`Remove the ${name} to ${host}?`, "What it has not yet delivered is not sent.", "Remove", () =>
      table.api.delete(`/webhooks/${id}`),
    );
  return h(
    "li",
    h(
      "div",
      h(
        "p",
        h("strong", host),
        " ",
        tag(...STATES[status]),
        " ",
        audience === "gm" && tag("Hidden events too", "secret"),
      ),
      h("p.hint", `A ${name}${types ? ` of ${types.join(", ")}` : ""}, added by ${by}. ${progress(webhook)}`),
      trouble(webhook),
    ),
    h(
      "div.buttons",
      (status === "paused" || status === "stopped") && button("Resume", resume, "quiet"),
      button("Remove", remove, "quiet"),
    ),
  );
}

/** @param {Api.WebhookView} webhook */
function progress({ status, lag, retry_at }) {
  if (status === "stopped") return "It sends nothing until you resume it.";
  if (status === "paused") return "The server was restored, so it waits until you resume it.";
  const next = retry_at ? ` The next try is at ${shortTime(retry_at)}.` : "";
  return lag > 0 ? `${count(lag, "event")} behind.${next}` : "Up to date.";
}

/**
 * The server remembers a failure after delivery has gone on, when it is no longer a problem.
 * @param {Api.WebhookView} webhook
 */
const trouble = ({ status, last_error, last_error_at }) =>
  (status === "retrying" || status === "stopped") &&
  h("p.problem", last_error_at && `${dateAndTime(last_error_at)}: `, last_error);

/** @param {Table} table @param {keyof typeof FORMATS} format */
function add(table, format) {
  const { name, hint } = FORMATS[format];
  const url = h("input", { type: "url", required: true, autocomplete: "off", placeholder: "https://" });
  const urlField = field("URL", url, hint);
  urlField.dataset.field = "url";
  const hiddenToo = h("input", { type: "checkbox" });
  const more = fieldSet(table.catalogue.bodyOf(`${SESSION_PATH}/webhooks`), { only: ["types"] });
  const content = [
    urlField,
    h("label.check", hiddenToo, "Also send what is hidden from the players"),
    h("details.more", h("summary", "More"), more.element),
    h("p.hint", "Everybody will see in the log that it was added, but not its URL."),
  ];
  formDialog(`Add a ${name}`, "Add", content, async () => {
    const audience = hiddenToo.checked ? "gm" : "public";
    const { secret } = await table.api.send("post", "/webhooks", { url: url.value, format, audience, ...more.read() });
    if (format === "discord") return;
    offerToCopy("The webhook's secret", {
      name: "Secret",
      value: secret,
      hint: "Your program checks each request's signature with it.",
      warning: "Copy it now: it is shown only this once.",
    });
  });
}
