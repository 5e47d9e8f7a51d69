// One request, with its timeout and its retries.

import { Problem, passing, problemIn, unanswered } from "./problem.js";
import { Attempt, backOff } from "./waiting.js";

/** @import { Options } from "./api.js" */

const ATTEMPTS = 4;
const TIMEOUT_MS = 15_000;

/** Not `crypto.randomUUID`, which a page that is served over plain HTTP does not have. */
export const randomKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(24)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Gives what `read` makes of the first success. Every attempt carries the same key, so an action happens once.
 * @template T
 * @param {string} url
 * @param {Options & { method: string, token?: string, body?: string | Blob, onBehalfOf?: string }} options
 * @param {(response: Response) => Promise<T>} read
 * @returns {Promise<T>}
 */
export async function request(url, options, read) {
  const { method, body, key, signal, attempts = ATTEMPTS } = options;
  const { timeoutMs = body instanceof Blob ? Infinity : TIMEOUT_MS } = options;
  const [address, headers] = [withQuery(url, options.query), headersOf(options)];

  /** @param {AbortSignal} signal */
  async function exchange(signal) {
    const response = await fetch(address, { method, headers, body, signal, cache: "no-store" });
    if (!response.ok) throw await problemIn(response);
    return read(response);
  }

  for (let failures = 1; ; failures++) {
    const attempt = new Attempt(signal);
    try {
      return await attempt.within(timeoutMs, exchange(attempt.signal));
    } catch (error) {
      signal?.throwIfAborted();
      const problem = Object.assign(error instanceof Problem ? error : unanswered(error), { key });
      if (failures >= attempts) throw problem;
      await backOff(failures, passing(problem), signal);
    } finally {
      attempt.release();
    }
  }
}

/** @param {string} url @param {object} [query] */
function withQuery(url, query) {
  if (!query) return url;
  return `${url}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined))}`;
}

/** @param {Options & { token?: string, body?: string | Blob, onBehalfOf?: string }} options */
function headersOf({ token, body, key, ifMatch, onBehalfOf }) {
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (typeof body === "string") headers.set("Content-Type", "application/json");
  if (key) headers.set("Idempotency-Key", key);
  if (ifMatch) headers.set("If-Match", `"${ifMatch}"`);
  if (onBehalfOf !== undefined) headers.set("On-Behalf-Of", onBehalfOf);
  return headers;
}
