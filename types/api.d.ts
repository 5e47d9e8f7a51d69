// The client's types, which every script of the page has as `Api.Event` and so on.

import type { GenericMoveRoll, GenericRoleDie, Modifier, Path, RolledTerm, Sheet } from "../integrations/client/api.js";

export * from "../integrations/client/api.js";
export as namespace Api;

/** The fields of an event's data that mean the same in every rulebook, and so are read without knowing its type. */
export interface AnyData {
  type?: string;
  total?: unknown;
  outcome?: string | null;
  modifiers?: Modifier[];
  terms?: RolledTerm[];
  rolls?: GenericMoveRoll[];
  dice_by_role?: GenericRoleDie[];
  of?: number | null;
  target?: unknown;
  excerpt?: unknown;
}

/** The path of the free roll, or of a rulebook's action. */
export type GamePath = "/rolls" | Extract<Path<"post">, `/${Sheet["system"]}/${string}`>;
