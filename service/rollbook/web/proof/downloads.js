// Taking the log away.

import { form } from "../forms/form.js";
import { h } from "../ui/dom.js";

/** @import { Table } from "#page" */

/** @typedef {"jsonl" | "md" | "csv"} Format */

const KEPT_MS = 60_000;
/** @type {[format: Format, name: string, about: string][]} */
const DOWNLOADS = [
  ["jsonl", "Archive", "Every event with its proof, to verify or import."],
  ["md", "Transcript", "The story so far, in Markdown, with rulings in place."],
  ["csv", "Spreadsheet", "The transcript as CSV."],
];

/** @param {Table} table */
export function downloadsCard(table) {
  const rows = DOWNLOADS.map(([format, name, about]) =>
    h("li", h("div", h("strong", name), h("p.hint", about)), downloadButton(table, `Save .${format}`, { format })),
  );
  return h("div.card", h("h2", "Download"), h("ul.rows", rows));
}

/** @param {Blob} content @param {string} filename */
export function saveAs(content, filename) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/**
 * A plain link could not carry the token.
 * @param {Table} table @param {string} text @param {{ format: Format, sitting?: number }} what
 */
export function downloadButton(table, text, { format, sitting }) {
  async function download() {
    const response = await (format === "jsonl"
      ? table.api.open("/archive")
      : table.api.open("/transcript", { format, sitting }));
    saveAs(await response.blob(), `${table.session.name}${sitting ? `, sitting ${sitting}` : ""}.${format}`);
  }
  return h("div.download", form(text, null, download));
}
