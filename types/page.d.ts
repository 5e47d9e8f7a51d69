// The types that the page's modules share. They import them from "#page".

import type { Table } from "../service/rollbook/web/table/table.js";

export type { Seat as SessionApi } from "../integrations/client/index.js";
export type { Catalogue } from "../service/rollbook/web/api/catalogue.js";
export type { Table };

declare global {
  /** Defined by swagger-ui-bundle.js, on the reference page only. */
  function SwaggerUIBundle(options: Values): unknown;
}

export type Values = Record<string, unknown>;

// Elements

export type Child = Node | string | number | false | null | undefined | Child[];
export type Attributes = { [listener: `on${string}`]: (event: Event) => unknown; [name: string]: unknown };
export type Tone = "good" | "mixed" | "bad" | "accent" | "secret";

// The table

/** What a `Table` announces, and the detail that comes with each. */
export interface Announcements {
  events: Api.Event[];
  state: undefined;
  reset: undefined;
  connection: boolean;
  "show-dice": Api.SittingView["sitting"];
  "show-past": number;
  "follow-from": number;
  "show-characters": undefined;
  /** Scrolls to the card of the character with this id. */
  "show-card": string;
  /** Opens the explanation of the action that has this event. */
  explain: number;
  /** A roll's next step was pressed. A card that is set to **Adjust first** takes it over. */
  "next-step": { offer: Api.OfferView; isTakenOver: boolean };
}

export interface GameAction {
  command: string;
  route: Api.GamePath;
  name: string;
  roles: Api.Role[];
  schema: BodySchema;
  betweenSittings: boolean;
  createsCharacter: boolean;
}

/** What the browser keeps of one member's place at one table. */
export interface Seat {
  session: string;
  member: string;
  token: string;
  title: string;
  system: string;
  name: string;
  role: Api.Role;
  visited: number;
  verified?: Api.Checkpoint;
  /** The last head that the log had lost when the member accepted a new one. */
  givenUp?: Api.Head & { at: string };
  /** The codes of the invitations that were made here, by their ids. */
  codes?: Record<string, string>;
  /** The session was opened here, and its GM has yet to say that they saved their link. */
  isLinkUnsaved?: boolean;
}

export type Filter = { q?: string; character?: string; type?: string; sitting?: number };

// The OpenAPI document, as far as the page reads it

export interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, BodySchema> & Record<"EventData" | "Sheet", Union> };
}

type Union = { discriminator: { mapping: Record<string, string> } };

interface Operation {
  requestBody: { content: Record<string, { schema: Schema }> };
  "x-system"?: string;
  "x-command": string;
  "x-roles": Api.Role[];
}

export interface Schema {
  type?: string;
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  enum?: (string | number)[];
  default?: unknown;
  examples?: unknown[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  const?: unknown;
  "x-title"?: string;
  "x-gm-only"?: boolean;
  "x-another"?: boolean;
  "x-may-name"?: string;
  "x-keys"?: string[];
  "x-only-if"?: Values[];
  "x-shares"?: number | string;
  "x-edits"?: { path: string; removing?: string };
  "x-standing"?: number;
  "x-shown-as"?: "health" | "tally" | "bars" | "tags" | "order" | "buttons";
  "x-in-game"?: string;
  "x-moved-by"?: string[];
  "x-default"?: unknown;
  "x-refers-to"?: string;
  "x-usual"?: boolean;
}

export type BodySchema = Schema & { properties: Record<string, Schema> };

// Forms

export interface Choice {
  value: string | number;
  text: string;
}

/** What a control is made from. */
export interface Field {
  schema: Schema;
  reference?: string;
  title: string;
  hint: string;
  value: unknown;
  required: boolean;
  takesNumbers: boolean;
  choices?: () => Choice[];
}

export type ChoiceField = Field & { choices: () => Choice[] };

export interface Control {
  element: HTMLElement;
  read(): unknown;
  refresh?(): void;
  /** Whether it must be filled in as the form stands, though its schema does not say so. */
  isNeeded?(): boolean;
}

export interface FieldSet extends Control {
  read(): Values;
  refresh(): void;
  missing(): string[];
}

export interface FieldOptions {
  table?: Table;
  values?: Values;
  /** What the fields held before anything was typed, if `values` has some of that. */
  untouched?: Values;
  only?: string[];
  omit?: string[];
  /** The fields to put under "More", or `true` for those that are seldom filled in. */
  fold?: boolean | string[];
  /** Whether the `values` are only a start, to be dropped once the game no longer allows them. */
  isForPlay?: boolean;
  /** The form that these fields are a part of. */
  outer?: FormState;
}

/** Makes the button that takes an offer. `content` stands in for its label, and `look` is its class. */
export type OfferButton = (offer: Api.OfferView, content?: Child, look?: string) => HTMLElement;

/** What makes a sheet playable. */
export interface Offering {
  offers: Api.OfferView[];
  offerButton: OfferButton;
  /** The inputs of the numbers that its rolls use, such as a difficulty. */
  standing: HTMLElement[];
}

/** The choice of who sees what is played from one place. */
export interface Audience {
  element: HTMLElement;
  read(): { visibility?: Api.Visibility };
  /** Says which character acts, if any. */
  speakOf(character: unknown): void;
}

/** What a field may know of its form: the `values` that it began with, and what its other fields say now. */
export interface FormState {
  table?: Table;
  values: Values;
  readField(name: string): unknown;
  isForPlay?: boolean;
}

// Archives

/** What a line of an archive claims to be. The verifier checks that at run time, and trusts none of it. */
export type ArchiveLine = Api.Event & Partial<Api.Header> & { hidden?: true; checkpoint?: Api.Checkpoint };

/** What an event needs of the line before it. */
export type Link = { seq: number; action?: number; hidden?: true; proof: { hash: string; next?: string } };
