import { Problem } from "./problem.js";
import { randomKey, request } from "./requests.js";

/** @import { Method, Options, Path, Query, Reply, Sending, Settings, User } from "./api.js" */

/** @param {Response} response */
const asJson = async (response) => (response.status === 204 ? undefined : response.json());

/**
 * The routes below one root, typed by their paths. It holds no list of them, so it reaches a later server's too.
 * @template {string} Root
 */
export class Routes {
  /** @type {{ sameness: unknown[], key: string } | undefined} */
  #unanswered;
  #token;

  /** @param {string} url @param {string} token @param {Settings & { onBehalfOf?: string }} settings */
  constructor(url, token, settings) {
    this.url = url;
    this.#token = token;
    this.settings = settings;
  }

  // A getter, so that a client that is logged or serialized does not give its token away.
  get token() {
    return this.#token;
  }

  /**
   * @template {Path<"get", Root>} P
   * @param {P} path @param {Query<"get", P, Root>} [query] @param {Options} [options]
   * @returns {Promise<Reply<"get", P, Root>>}
   */
  get(path, query, options) {
    return this.#request("get", path, { ...options, query: query ?? undefined }, asJson);
  }

  /**
   * A GET whose answer is not JSON, such as an archive. The timeout and the signal end when its headers have come.
   * @param {Path<"get", Root>} path @param {object} [query] @param {Options} [options]
   */
  open(path, query = {}, options = {}) {
    return this.#request("get", path, { ...options, query }, async (response) => response);
  }

  /** @type {<P extends Path<"post", Root>>(path: P, ...rest: Sending<"post", P, Root>) => Promise<Reply<"post", P, Root>>} */
  post(path, ...rest) {
    return this.send("post", path, .../** @type {[object?, Options?]} */ (rest));
  }

  /** @type {<P extends Path<"patch", Root>>(path: P, ...rest: Sending<"patch", P, Root>) => Promise<Reply<"patch", P, Root>>} */
  patch(path, ...rest) {
    return this.send("patch", path, .../** @type {[object?, Options?]} */ (rest));
  }

  /** @type {<P extends Path<"delete", Root>>(path: P, ...rest: Sending<"delete", P, Root>) => Promise<Reply<"delete", P, Root>>} */
  delete(path, ...rest) {
    return this.send("delete", path, .../** @type {[object?, Options?]} */ (rest));
  }

  /**
   * Like `post`, `patch` and `delete`, for a body whose shape is known only at run time.
   * @template {Exclude<Method, "get">} M
   * @template {Path<M, Root>} P
   * @param {M} method @param {P} path @param {object} [body] @param {Options} [options]
   * @returns {Promise<Reply<M, P, Root>>}
   */
  async send(method, path, body = {}, options = {}) {
    const payload = body instanceof Blob ? body : JSON.stringify(body);
    const sameness = [method, path, payload, JSON.stringify([options.query, options.onBehalfOf])];
    const earlier = this.#unanswered;
    this.#unanswered = undefined;
    const isRepeat = earlier?.sameness.every((part, place) => part === sameness[place]);
    const key = options.key ?? (earlier && isRepeat ? earlier.key : randomKey());
    try {
      return await this.#request(method, path, { ...options, key, body: payload }, asJson);
    } catch (error) {
      const mayHaveCommitted = error instanceof Problem && error.isPassing;
      if (mayHaveCommitted && this.settings.reuseUnansweredKey) this.#unanswered = { sameness, key };
      throw error;
    }
  }

  /**
   * @template T
   * @param {Method} method
   * @param {unknown} path
   * @param {Options & { body?: string | Blob }} options
   * @param {(response: Response) => Promise<T>} read
   */
  async #request(method, path, options, read) {
    const whom = options.onBehalfOf ?? this.settings.onBehalfOf;
    const whole = { ...this.settings, ...options, method: method.toUpperCase(), token: this.token };
    const onBehalfOf = typeof whom === "object" ? await this.#memberFor(whom, whole) : whom;
    return request(`${this.url}${path}`, { ...whole, onBehalfOf }, read);
  }

  /**
   * The id of a user's member. It is looked up each time, since a restored log may give the id to another.
   * @param {User} user @param {Settings} settings @returns {Promise<string>}
   */
  async #memberFor({ external_id, name }, { attempts, signal, timeoutMs }) {
    const asGm = { attempts, signal, timeoutMs, token: this.token };
    /** @type {Reply<"get", "">} */
    const { members } = await request(this.url, { ...asGm, method: "GET" }, asJson);
    const known = members.find((member) => member.external_id === external_id);
    if (known) return known.id;
    const body = JSON.stringify({ name, role: "player", external_id }); // the `external_id` makes it safe to repeat
    return (await request(`${this.url}/members`, { ...asGm, method: "POST", body }, asJson)).member.id;
  }
}
