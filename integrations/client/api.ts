// The API's types. `npm run types` generates openapi.ts from the OpenAPI document, and the rest follows from it.

import type { paths } from "./openapi.js";

export type * from "./openapi.js";

export type Method = "get" | "post" | "patch" | "delete";

/** The root of a seat's paths. The root of the server's own is the empty text. */
export type InSession = "/v1/sessions/{session}";

/** A path below the root that takes the method, such as `/events/7`. */
export type Path<M extends Method, Root extends string = InSession> = PathOf<Routes<M, Root>>;

/** The JSON that a path answers with. */
export type Reply<M extends Method, P, Root extends string = InSession> =
  Operation<Routes<M, Root>, P> extends infer Found
    ? Found extends { responses: infer Responses }
      ? Json<Responses[keyof Responses & (200 | 201 | 202 | 204)]>
      : never
    : never;

/** The parameters that a path takes in its query. */
export type Query<M extends Method, P, Root extends string = InSession> =
  Operation<Routes<M, Root>, P> extends infer Found
    ? Found extends { parameters: { query?: infer Fields } }
      ? [NonNullable<Fields>] extends [never]
        ? Record<string, never>
        : Fields
      : never
    : never;

/** The arguments that follow a path: its body, which is optional only where the route says so, and the options. */
export type Sending<M extends Method, P, Root extends string = InSession> =
  Operation<Routes<M, Root>, P> extends infer Found
    ? Found extends { requestBody: { content: infer Content } }
      ? [body: Content extends { "application/json": infer Body } ? Body : Blob, options?: Options<Query<M, P, Root>>]
      : Found extends { requestBody?: infer Optional }
        ? [body?: Json<Optional>, options?: Options<Query<M, P, Root>>]
        : never
    : never;

/** How a client sends its requests. */
export interface Settings {
  /** How long one attempt may take. The default is 15,000, and an upload has none. */
  timeoutMs?: number;
  /** How often a request is tried before its `Problem` is thrown. The default is 4. */
  attempts?: number;
  /** For a button that is pressed again: a request that went unanswered lends its key to the next, if that is equal. */
  reuseUnansweredKey?: boolean;
  /** Ends a request, and its retries. */
  signal?: AbortSignal;
}

/** What one request may set. */
export interface Options<Fields = object> extends Pick<Settings, "timeoutMs" | "attempts" | "signal"> {
  query?: Fields;
  /** The `Idempotency-Key`. The default is a random one. */
  key?: string;
  /** A head's hash: the action happens only if the log still ends there. */
  ifMatch?: string;
  /** With a GM's token, whose rights and view the request has: a member's id, or a user of the tabletop. */
  onBehalfOf?: string | User;
}

/** Somebody as a tabletop knows them. They are made a player if the session has no member with this `external_id`. */
export interface User {
  external_id: string;
  name: string;
}

type Routes<M extends Method, Root extends string> = {
  [P in keyof paths]: P extends `${Root}${infer Below}`
    ? paths[P] extends Record<M, infer Found>
      ? { path: Filled<Below>; depth: Slashes<Below>; operation: Found }
      : never
    : never;
}[keyof paths];

// The depth tells `/characters/{character}` from the routes below it, which its pattern matches too.
type Operation<Route, P> = Route extends { path: infer At; depth: infer Depth; operation: infer Found }
  ? P extends At
    ? Slashes<P> extends Depth
      ? Found
      : never
    : never
  : never;

type PathOf<Route> = Route extends { path: infer At extends string } ? At : never;
type Filled<P> = P extends `${infer Before}{${string}}${infer After}` ? `${Before}${string}${Filled<After>}` : P;
type Slashes<P> = P extends `${infer _}/${infer Rest}` ? `/${Slashes<Rest>}` : "";
type Json<Message> = Message extends { content: { "application/json": infer Body } } ? Body : undefined;
