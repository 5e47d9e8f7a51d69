// Reads a LevelDB folder, in which Foundry 11 and later keep documents. The users' one holds their passwords, so it
// has to be read here rather than sent. The formats are in LevelDB's doc/log_format.md and doc/table_format.md.

/** @typedef {{ key: Uint8Array, seq: number, value?: Uint8Array }} Version A deletion has no value. */

const LOG_BLOCK = 32768;
const LOG_HEADER = 7;
const FOOTER = 48;
const [WHOLE, FIRST, MIDDLE, LAST] = [1, 2, 3, 4];
const [COMPARATOR, LOG_NUMBER, COMPACT_POINTER, DELETED_FILE, NEW_FILE] = [1, 2, 5, 6, 7];
const TABLE_MAGIC = 0x8b80fb57; // its lower half

const decoder = new TextDecoder();

class Cursor {
  /** @param {Uint8Array} bytes */
  constructor(bytes, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  get hasMore() {
    return this.at < this.bytes.length;
  }

  /** @param {number} length */
  take(length) {
    if (this.at < 0 || this.at + length > this.bytes.length) throw new RangeError("cut short");
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** A number in so many bytes, the lowest first. @param {number} length */
  fixed(length) {
    return this.take(length).reduceRight((number, byte) => number * 256 + byte, 0);
  }

  /** @returns {number} */
  varint() {
    const byte = this.fixed(1);
    return byte < 128 ? byte : byte - 128 + 128 * this.varint();
  }

  /** Bytes that follow their own length. */
  sized() {
    return this.take(this.varint());
  }
}

/**
 * The values that stand under the keys with this prefix.
 * @param {(name: string) => Promise<Uint8Array>} read @param {string[]} names Of the folder's files. @param {string} prefix
 */
export async function valuesIn(read, names, prefix) {
  const { tables, firstLog } = filesInUse(await read(decoder.decode(await read("CURRENT")).trim()));
  const logs = names.filter((name) => /^\d+\.log$/.test(name) && Number.parseInt(name, 10) >= firstLog);
  /** @type {Map<string, Version>} */
  const latest = new Map();
  for (const name of [...tables, ...logs]) {
    const bytes = await read(name);
    for (const version of name.endsWith(".log") ? versionsInLog(bytes) : versionsInTable(bytes)) {
      const key = decoder.decode(version.key);
      if (key.startsWith(prefix) && version.seq >= (latest.get(key)?.seq ?? 0)) latest.set(key, version);
    }
  }
  return [...latest.values()].flatMap(({ value }) => (value ? [decoder.decode(value)] : []));
}

/** Any other file is left over, and may hold what has been deleted since. @param {Uint8Array} manifest */
function filesInUse(manifest) {
  /** @type {Set<number>} */
  const tables = new Set();
  let firstLog = 0;
  for (const edit of recordsIn(manifest)) {
    while (edit.hasMore) {
      const tag = edit.varint();
      if (tag === COMPARATOR) {
        edit.sized();
        continue;
      }
      const number = edit.varint(); // for a file or a pointer, its level
      if (tag === LOG_NUMBER) firstLog = number;
      if (tag === COMPACT_POINTER) edit.sized();
      if (tag === DELETED_FILE) tables.delete(edit.varint());
      if (tag === NEW_FILE) {
        tables.add(edit.varint());
        edit.varint(); // its size, and then its first and last keys
        edit.sized();
        edit.sized();
      }
    }
  }
  if (!firstLog) throw new RangeError("a whole manifest names a log");
  return { tables: [...tables].map((number) => `${String(number).padStart(6, "0")}.ldb`), firstLog };
}

/** A log's records, which are split where its blocks end. @param {Uint8Array} log */
function* recordsIn(log) {
  /** @type {Uint8Array[]} */
  let parts = [];
  let goesOn = false;
  for (let start = 0; start < log.length; start += LOG_BLOCK) {
    const block = new Cursor(log.subarray(start, start + LOG_BLOCK));
    while (block.at + LOG_HEADER <= block.bytes.length) {
      const [_checksum, length, kind] = [4, 2, 1].map((size) => block.fixed(size));
      if (kind === WHOLE || kind === FIRST) parts = [];
      parts.push(block.take(length));
      goesOn = kind === FIRST || kind === MIDDLE;
      if (kind === WHOLE || kind === LAST) yield new Cursor(joined(parts));
    }
    if (block.hasMore && block.at + LOG_HEADER <= LOG_BLOCK) throw new RangeError("cut within a record's header");
  }
  if (goesOn) throw new RangeError("cut between a record's parts");
}

/** @param {Uint8Array[]} parts */
function joined(parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** @param {Uint8Array} log @returns {Generator<Version>} */
function* versionsInLog(log) {
  for (const batch of recordsIn(log)) {
    const [first, count] = [batch.fixed(8), batch.fixed(4)];
    for (let seq = first; seq < first + count; seq++) {
      const [isLive, key] = [batch.fixed(1), batch.sized()];
      yield { key, seq, value: isLive ? batch.sized() : undefined };
    }
  }
}

/** @param {Uint8Array} table @returns {Generator<Version>} */
function* versionsInTable(table) {
  if (new Cursor(table, table.length - 8).fixed(4) !== TABLE_MAGIC) throw new RangeError("no table");
  const footer = new Cursor(table, table.length - FOOTER);
  footer.varint(); // the place and size of a block that is not needed
  footer.varint();
  for (const [, handle] of entriesIn(table, footer)) {
    for (const [key, value] of entriesIn(table, new Cursor(handle))) {
      const trailer = new Cursor(key, key.length - 8);
      const [isLive, seq] = [trailer.fixed(1), trailer.fixed(7)];
      yield { key: key.subarray(0, -8), seq, value: isLive ? value : undefined };
    }
  }
}

/** The keys and values in the block whose place and size come next in `handle`. @param {Uint8Array} table @param {Cursor} handle */
function* entriesIn(table, handle) {
  const stored = new Cursor(table, handle.varint());
  const [bytes, isPacked] = [stored.take(handle.varint()), stored.fixed(1)];
  const block = isPacked ? unpacked(new Cursor(bytes)) : bytes;
  const restarts = new Cursor(block, block.length - 4).fixed(4);
  const entries = new Cursor(block.subarray(0, block.length - 4 * (restarts + 1)));
  let key = new Uint8Array();
  while (entries.hasMore) {
    const [shared, own, size] = [entries.varint(), entries.varint(), entries.varint()];
    key = joined([key.subarray(0, shared), entries.take(own)]);
    yield [key, entries.take(size)];
  }
}

/** Snappy: runs of bytes as they are, and copies of earlier ones. @param {Cursor} packed */
function unpacked(packed) {
  const bytes = new Uint8Array(packed.varint());
  let at = 0;
  while (packed.hasMore) {
    const tag = packed.fixed(1);
    const [kind, size] = [tag & 3, tag >> 2];
    if (kind === 0) {
      const run = packed.take(1 + (size < 60 ? size : packed.fixed(size - 59)));
      bytes.set(run, at);
      at += run.length;
    } else {
      const back = kind === 1 ? (size >> 3) * 256 + packed.fixed(1) : packed.fixed(kind === 2 ? 2 : 4);
      // Byte by byte, since a copy may overlap itself.
      for (const end = at + (kind === 1 ? 4 + (size & 7) : size + 1); at < end; at++) bytes[at] = bytes[at - back];
    }
  }
  return bytes;
}
