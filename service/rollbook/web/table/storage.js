// How near a session is to its storage limit.

import { fill, h } from "../ui/dom.js";
import { live } from "../ui/live.js";
import { number } from "../ui/words.js";

/** @import { Table } from "#page" */

export const MIB = 2 ** 20;
const NEARLY_FULL = 0.9;

/** @param {number} bytes */
const inMib = (bytes) => number(Math.ceil((10 * bytes) / MIB) / 10);

/** @param {Api.Storage} storage */
export const storageInWords = ({ bytes, limit }) => `${inMib(bytes)} of ${inMib(limit)} MiB`;

/** @param {Table} table */
export function storageCard(table) {
  const view = h("div.stack");
  live(table, view, {
    read: () => table.api.get("/storage"),
    draw({ bytes, limit }) {
      const stops = bytes >= limit ? "It is full, so play has stopped." : "Play stops when it is full.";
      fill(
        view,
        h("meter", { "aria-label": "Storage used", value: bytes, max: limit, high: NEARLY_FULL * limit, optimum: 0 }),
        h("p", `The log takes ${storageInWords({ bytes, limit })}.`),
        h("p.hint", `${stops} The server's operator can raise the limit.`),
      );
    },
  });
  return h("div.card.storage", h("h2", "Storage"), view);
}
