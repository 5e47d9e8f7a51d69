// Checks an archive of format version 1. It shares no code with the server, and takes nothing on its word.

import { sha256, utf8 } from "./bytes.js";
import { parseStrictly } from "./json.js";
import { faultIn } from "./links.js";
import { isHeadSigned, isViewSigned } from "./signatures.js";
import { SpareDice } from "./spare.js";
import { Standing } from "./standing.js";
import { textLines } from "./text.js";
import { EMPTY_VIEW, viewWith } from "./view.js";

/** @import { ArchiveLine, Link } from "#page" */

/** @typedef {{ session: string, head?: Api.Head, allowsUnsealed?: boolean }} Expected */
/** @typedef {Awaited<ReturnType<typeof verify>>} Verified */

const LINES_AT_ONCE = 500;
/** @param {unknown} value */
const isId = (value) => typeof value === "string" && /^[\w.-]{1,64}$/.test(value);

export class BadArchive extends Error {
  /** @param {number | null} seq @param {string} cause */
  constructor(seq, cause) {
    super(seq ? `Event ${seq}: ${cause}.` : cause);
  }
}

/** The archive does not hold the head that was expected of it. */
export class OtherHistory extends BadArchive {}

/**
 * Gives a tally and the checkpoint, or throws `BadArchive` for the first fault.
 * The archive must be of the expected `session`, and hold the `head` if it reaches that far.
 * If it has stubs it must have its seal, unless `allowsUnsealed`.
 * @param {Parameters<typeof textLines>[0]} stream
 * @param {Expected} expected
 * @param {(events: number) => void} onProgress
 */
export async function verify(stream, expected, onProgress) {
  const verifier = new Verifier(expected);
  for await (const batch of textLines(stream)) {
    const lines = batch.map((line) => line.trim()).filter(Boolean);
    for (let start = 0; start < lines.length; start += LINES_AT_ONCE) {
      await verifier.read(lines.slice(start, start + LINES_AT_ONCE));
      onProgress(verifier.tally.events);
    }
  }
  return verifier.finish();
}

/**
 * The lines before the first that can't be read, and why that one can't.
 * @param {string[]} texts
 */
function parsed(texts) {
  /** @type {ArchiveLine[]} */
  const lines = [];
  try {
    for (const text of texts) lines.push(/** @type {ArchiveLine} */ (parseStrictly(text)));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return { lines, unreadable: error.message };
  }
  return { lines };
}

class Verifier {
  tally = { events: 0, hidden: 0, server: 0, table: 0 };
  #standing = new Standing();
  #spareDice = new SpareDice();
  #view = EMPTY_VIEW;
  #expected;
  #hasBegun = false;
  /** @type {Link} */
  #last = { seq: 0, proof: { hash: "" } };
  /** @type {Api.Checkpoint | undefined} */
  #checkpoint;

  /** @param {Expected} expected */
  constructor(expected) {
    this.#expected = expected;
  }

  /** @param {string[]} texts */
  async read(texts) {
    const { lines, unreadable } = parsed(texts);
    if (!this.#hasBegun) await this.#begin(lines.shift());
    const end = lines.findIndex((line) => "checkpoint" in line);
    if (this.#checkpoint) throw new BadArchive(null, "Something follows the checkpoint.");

    await this.#readEvents(end < 0 ? lines : lines.slice(0, end));
    if (end < 0 && unreadable) throw new BadArchive(this.tally.events + 1, unreadable);
    if (end < 0) return;

    const { checkpoint, ...unsigned } = lines[end];
    if (!checkpoint || Object.keys(unsigned).length > 0)
      throw new BadArchive(null, "Its last line is not a checkpoint.");
    if (unreadable || end + 1 < lines.length) throw new BadArchive(null, "Something follows the checkpoint.");
    this.#checkpoint = checkpoint;
  }

  async finish() {
    const { events } = this.tally;
    const checkpoint = this.#checkpoint;
    if (!this.#hasBegun) throw new BadArchive(null, "The file is empty.");
    if (!checkpoint) throw new BadArchive(events + 1, "the archive ends here without a checkpoint, so it is cut");
    if (!events || checkpoint.seq !== events) {
      throw new BadArchive(events, "the checkpoint is not for this event, so the archive is cut or added to");
    }
    if (checkpoint.session !== this.#expected.session || checkpoint.hash !== this.#last.proof.hash) {
      throw new BadArchive(events, "the checkpoint is for another chain than this one, so the log was rewritten");
    }
    const isSigned = await isHeadSigned(checkpoint);
    if (isSigned === false) throw new BadArchive(events, "the checkpoint's signature is not valid");
    const { fault, unexplained } = this.#standing.check(); // before the seal, which can't say which event is false
    if (fault) throw new BadArchive(...fault);
    if (checkpoint.view != null) await this.#checkSeal(checkpoint, checkpoint.view);
    else if (this.tally.hidden > 0 && !this.#expected.allowsUnsealed) {
      throw new BadArchive(
        null,
        "The archive is unsealed and has stubs, which a forger could have made to hide a ruling.",
      );
    }
    return { ...this.tally, checkpoint, isSigned, unexplained };
  }

  /** @param {Partial<Api.Header>} header */
  async #begin({ format, version, session } = {}) {
    if (format !== "rollbook-archive" || version !== 1 || !isId(session)) {
      throw new BadArchive(null, "This is not a Rollbook archive of format version 1, in UTF-8 or UTF-16.");
    }
    if (session !== this.#expected.session) {
      throw new BadArchive(null, `This is another session's archive: ${session}, not ${this.#expected.session}.`);
    }
    this.#hasBegun = true;
    this.#last = { seq: 0, proof: { hash: await sha256(utf8(`rollbook-v1:${session}`)) } };
  }

  /** @param {ArchiveLine[]} events */
  async #readEvents(events) {
    const unreadable = () => "it can't be read as an event";
    const faults = await Promise.all(
      events.map((event, place) =>
        event.seq ? faultIn(event, events[place - 1] ?? this.#last).catch(unreadable) : unreadable(),
      ),
    );
    for (const [place, event] of events.entries()) {
      this.#count(event, faults[place] ?? (await this.#spareDice.faultIn(event).catch(unreadable)));
    }
    this.#view = await viewWith(this.#view, events);
  }

  /** @param {ArchiveLine} event @param {string | undefined} fault */
  #count(event, fault) {
    const seq = ++this.tally.events;
    if (fault) throw new BadArchive(seq, fault);
    const { head } = this.#expected;
    if (head?.seq === seq && head.hash !== event.proof.hash) {
      throw new OtherHistory(seq, "its hash is not that of the head noted earlier, so the log was rewritten");
    }
    this.#last = event;
    if (event.hidden === true) {
      this.tally.hidden++;
      this.#standing.noteStub(seq);
    } else this.#standing.note(event);
    if (event.roll) this.tally[event.roll.source === "table" ? "table" : "server"] += event.roll.dice.length;
  }

  /** @param {Api.Checkpoint} checkpoint @param {Api.ViewSeal} view */
  async #checkSeal(checkpoint, view) {
    if (!isId(view.reader) || (await isViewSigned(checkpoint, view)) === false) {
      throw new BadArchive(null, "The seal's signature is not valid, so it was changed or is another archive's.");
    }
    if (view.digest !== this.#view) {
      throw new BadArchive(null, "The stubs and statuses are not those that were sealed, so one was changed.");
    }
  }
}
