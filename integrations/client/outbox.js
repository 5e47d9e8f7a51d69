import { Problem } from "./problem.js";
import { randomKey } from "./requests.js";
import { Routes } from "./routes.js";
import { backOff } from "./waiting.js";

/** @import { InSession, Method, Options, Path, Reply } from "./api.js" */
/** @import { Seat } from "./seat.js" */

/**
 * An action that waits, as it is stored. It holds no token.
 * @typedef {object} Queued
 * @property {Exclude<Method, "get">} method
 * @property {string} path
 * @property {object} body
 * @property {Pick<Options, "query" | "ifMatch" | "onBehalfOf"> & { key: string }} options
 * @property {number} place Later actions have higher ones.
 */

/** @typedef {{ action: Queued, resolve(reply: unknown): void, reject(problem: unknown): void }} Waiting */

/**
 * @typedef {object} OutboxOptions
 * @property {Pick<Storage, "length" | "key" | "getItem" | "setItem" | "removeItem">} [storage] Such as `localStorage`.
 * @property {string} [member] Any lasting name for the token's member. `storage` needs it, to keep members apart.
 * @property {(action: Queued, problem: unknown) => void} [onRefused] For a stored action, which nobody awaits.
 * @property {AbortSignal} [signal] Stops the sending. What is stored stays. The default is the seat's.
 */

const MOST_ACTIONS = 1000;
const MOST_FAULTS = 5; // an action that makes the server fail must not hold up the rest for ever

/**
 * A seat whose actions wait while the server is away, and are then sent in order, once each. Reads don't wait.
 * @extends {Routes<InSession>}
 */
export class Outbox extends Routes {
  #options;
  #prefix;
  /** @type {Waiting[]} */
  #queue = [];
  #isSending = false;

  /** Starts sending what `storage` holds. @param {Seat} seat @param {OutboxOptions} [options] */
  constructor(seat, options = {}) {
    super(seat.url, seat.token, seat.settings);
    if (options.storage && !options.member) throw new TypeError("An outbox with `storage` needs `member`.");
    this.#options = { ...options, signal: options.signal ?? seat.settings.signal };
    this.#prefix = `rollbook.outbox.${seat.session}.${options.member}.`;
    for (const action of this.#stored()) {
      this.#queue.push({ action, resolve() {}, reject: (problem) => this.#report(action, problem) });
    }
    this.#drain();
  }

  /** How many actions wait. */
  get size() {
    return this.#queue.length;
  }

  /**
   * Queues an action. The promise gives its reply, however late, or its refusal.
   * @template {Exclude<Method, "get">} M
   * @template {Path<M>} P
   * @param {M} method @param {P} path @param {object} [body] @param {Options} [options]
   * @returns {Promise<Reply<M, P>>}
   */
  async send(method, path, body = {}, { key = randomKey(), query, ifMatch, onBehalfOf } = {}) {
    if (this.size >= MOST_ACTIONS) throw new RangeError(`${MOST_ACTIONS} actions already wait for the server.`);
    const place = Math.max(Date.now(), (this.#queue.at(-1)?.action.place ?? 0) + 1);
    const options = { key, query, ifMatch, onBehalfOf: onBehalfOf ?? this.settings.onBehalfOf };
    const text = JSON.stringify({ method, path, body, options, place });
    // An entry each, so that tabs which share the storage can't overwrite each other's.
    this.#options.storage?.setItem(this.#prefix + key, text);
    return new Promise((resolve, reject) => {
      this.#queue.push({ action: JSON.parse(text), resolve, reject });
      this.#drain();
    });
  }

  /** @returns {Queued[]} */
  #stored() {
    const { storage } = this.#options;
    if (!storage) return [];
    const names = Array.from({ length: storage.length }, (_, place) => storage.key(place) ?? "");
    const texts = names.filter((name) => name.startsWith(this.#prefix)).map((name) => storage.getItem(name));
    return texts.flatMap((text) => (text ? [JSON.parse(text)] : [])).sort((a, b) => a.place - b.place);
  }

  async #drain() {
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.size > 0) {
      const [{ action, resolve, reject }] = this.#queue;
      try {
        resolve(await this.#deliver(action));
      } catch (error) {
        // What is stored stays for the member's next token, or the next outbox.
        if (!(error instanceof Problem) || error.status === 401) {
          for (const each of this.#queue.splice(0)) each.reject(error);
          break;
        }
        reject(error);
      }
      this.#queue.shift();
      this.#options.storage?.removeItem(this.#prefix + action.options.key);
    }
    this.#isSending = false;
  }

  /** @param {Queued} action */
  async #deliver({ method, path, body, options }) {
    const { signal } = this.#options;
    for (let failures = 1, faults = 0; ; failures++) {
      try {
        return await super.send(method, /** @type {never} */ (path), body, { ...options, signal, attempts: 1 });
      } catch (error) {
        if (!(error instanceof Problem && error.isPassing)) throw error;
        if (error.code === "internal_error" && ++faults >= MOST_FAULTS) throw error;
        await backOff(failures, error, signal);
      }
    }
  }

  /** @param {Queued} action @param {unknown} problem */
  #report(action, problem) {
    // Outside the loop, which a listener's own error would otherwise stop.
    if (!this.#options.signal?.aborted) queueMicrotask(() => this.#options.onRefused?.(action, problem));
  }
}
