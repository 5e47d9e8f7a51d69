// Verifying the log in this browser, and taking it away.

import { field, form } from "../forms/form.js";
import { fill, h } from "../ui/dom.js";
import { count } from "../ui/words.js";
import { downloadsCard } from "./downloads.js";
import { failed, passed, sourceOf } from "./findings.js";
import { notedBy, sessionCheck } from "./session.js";
import { BadArchive, verify } from "./verifier.js";

/** @import { Table } from "#page" */

/** @param {Table} table */
export function proofPanel(table) {
  return [
    h(
      "div.card",
      h("h2", "Verify the log"),
      h(
        "p",
        "Your browser checks that no event was changed or left out, that each of the server's dice came from a value committed to before the roll, and that the server signed the result and what you were shown of it.",
      ),
      globalThis.crypto.subtle ? [sessionCheck(table), fileForm(table)] : noWebCrypto(),
      h(
        "p.hint",
        "A log that was rewritten whole is caught only by somebody who kept an earlier head, as this browser does each time it verifies. Whoever can read the server's database can know the next roll. Dice rolled by hand are somebody's word.",
      ),
    ),
    downloadsCard(table),
  ];
}

const noWebCrypto = () =>
  h(
    "div.notice",
    { "data-tone": "mixed" },
    h(
      "p",
      "This browser offers no Web Crypto here, so it can't verify: that takes https or localhost. Download the archive, and run ",
      h("code", "rollbook verify"),
      " on it.",
    ),
  );

/** @param {Table} table */
async function saidBy({ api }) {
  const checkpoint = await api.get("/checkpoint");
  return { key: checkpoint.key, head: checkpoint, isNoted: false };
}

/**
 * A file may be anybody's work, so it must have the known key, and nothing of it is noted.
 * @param {Table} table
 */
function fileForm(table) {
  const file = h("input", { type: "file", accept: ".jsonl", required: true });
  const isOld = h("input", { type: "checkbox" });
  const oldRelease = h("label.check", isOld, "Release 1.0.0 wrote it, so accept it without a seal");
  const progress = h("p.hint");
  async function check() {
    const reference = notedBy(table) ?? (await saidBy(table));
    const expected = { session: table.session.id, head: reference.head, allowsUnsealed: isOld.checked };
    try {
      const stream = file.files?.[0].stream() ?? null;
      const result = await verify(stream, expected, (events) => fill(progress, `${count(events, "event")} read`));
      const { key } = result.checkpoint;
      if (key !== reference.key) {
        throw new BadArchive(null, `It is signed by the key ${key}, not by the one ${sourceOf(reference)}.`);
      }
      return passed(table, result, reference);
    } catch (error) {
      return failed(error);
    } finally {
      fill(progress);
    }
  }
  return h(
    "details.more",
    h("summary", "Check a saved archive"),
    form("Check the file", [field("Archive file", file), oldRelease, progress], check, { isFinding: true }),
  );
}
