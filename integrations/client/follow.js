// Follows a log across lost connections: by its stream when it is this follower's turn, and else by reading.

import { Problem, passing } from "./problem.js";
import { streamed } from "./stream.js";
import { Turns } from "./turns.js";
import { Attempt, backOff, pause } from "./waiting.js";

/** @import * as Api from "./api.js" */
/** @import { Seat } from "./seat.js" */

/**
 * @typedef {object} Update
 * @property {Api.Event[]} events Those that are new. There are none if the head moved unseen, or did not move.
 * @property {Api.Head} head How far the follower has come. Keep it, and pass it as `after` to go on from there.
 * @property {"stream" | "read" | "lost"} source Where this came from; `lost` says that the server does not answer.
 */

/**
 * @typedef {object} Following
 * @property {AbortSignal} [signal] Ends it.
 * @property {boolean} [stream] With `false` it holds no connection, and only reads.
 * @property {number} [pollMs] The longest time between reads while it has no stream. The default is 2,000.
 */

const POLL_MS = 2000;
const PAGE_EVENTS = 1000;
const RECONNECT_MS = 100; // or a proxy that ends every stream at once would be asked without rest

/** The `after` that gives the whole log. */
export const START = { seq: 0, hash: "" };

/**
 * Gives each event after `after` (by default, every event) once and in order, through any outage.
 * Throws when the server refuses for good, and with the code `log_restored` when the log no longer holds `after`.
 * @param {Seat} seat @param {Following & { after?: Api.Head }} [options]
 * @returns {AsyncGenerator<Update, void>}
 */
export async function* follow(seat, { after: head = START, signal, stream = true, pollMs = POLL_MS } = {}) {
  const turns = new Turns(seat.server, seat.session);
  let failures = 0;
  try {
    while (!signal?.aborted) {
      const attempt = new Attempt(signal);
      let hasLostTurn = false;
      const hangUp = () => {
        hasLostTurn = true;
        attempt.abort();
      };
      try {
        for await (const update of missed(seat, head, signal)) {
          head = update.head;
          yield { ...update, source: "read" };
        }
        if (stream && turns.take(hangUp)) {
          let isFirst = true; // the others may have read before this follower did
          for await (const update of streamed(seat, head, attempt)) {
            turns.renew(isFirst || update.head !== head);
            [head, failures, isFirst] = [update.head, 0, false];
            yield { ...update, source: "stream" };
          }
          turns.leave();
          await pause(RECONNECT_MS, signal);
        } else {
          failures = 0;
          await turns.wait(pollMs, signal);
        }
      } catch (error) {
        if (signal?.aborted || hasLostTurn) continue;
        turns.leave();
        const problem = passing(error);
        if (problem.code !== "too_many_streams") yield { events: [], head, source: "lost" };
        await backOff(++failures, problem, signal);
      } finally {
        attempt.release();
      }
    }
  } finally {
    turns.close();
  }
}

/**
 * The events from `head` to the log's end, in pages. There is always one, which may be empty.
 * @param {Seat} seat @param {Api.Head} head @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Omit<Update, "source">, void, void>}
 */
async function* missed(seat, head, signal) {
  const once = { signal, attempts: 1 };
  const { seq, hash } = await seat.get("/checkpoint", {}, once);
  if (hash === head.hash) return yield { events: [], head };
  if (seq <= head.seq || !(await holds(seat, head, once))) {
    const detail = `The log no longer holds event ${head.seq} as it was: it was restored from a backup. Read it afresh.`;
    throw new Problem({ status: 409, code: "log_restored", detail });
  }
  while (head.seq < seq) {
    const query = { after: head.seq, before: seq + 1, limit: PAGE_EVENTS };
    const { items: events, has_more, next } = await seat.get("/events", query, once);
    head = has_more ? { seq: next, hash: events[events.length - 1].proof.hash } : { seq, hash };
    yield { events, head };
  }
}

/**
 * Whether the log still passes through this head.
 * @param {Seat} seat @param {Api.Head} head @param {Api.Options} options
 */
async function holds(seat, { seq, hash }, options) {
  if (seq === START.seq) return true;
  const [event] = (await seat.get("/events", { after: seq - 1, before: seq + 1 }, options)).items;
  if (event) return event.proof.hash === hash;
  // Only the session as it was tells a hidden event's hash, and that needs its rulebook.
  try {
    return (await seat.get("", { at: seq }, options)).head.hash === hash;
  } catch (error) {
    if (error instanceof Problem && error.code === "system_not_installed") return true;
    throw error;
  }
}
