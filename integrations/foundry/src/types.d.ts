// What the module keeps in Foundry, and the hooks that the published types lack or misstate.

import type * as Api from "../../client/api.js";

/** An actor's hit points proper, or the temporary ones that are lost first. */
export type Pool = "health" | "temporary";

export interface HitPoints {
  value: number;
  max: number | null;
}

/** An actor, as far as the log needs them once they may have been deleted. */
export interface Who {
  uuid: string;
  name: string;
  secret: boolean;
}

/** `at` is by the clock of Foundry's server. An `id` has no dots, since it is a key among flags. */
interface Done {
  id: string;
  at: number;
}

export interface Rolled extends Done {
  kind: "roll";
  who?: Who;
  /** Whether a system or a module hides it, or its details, from players who get its message. */
  isForGms?: boolean;
  roll: Pick<Api.ReportRoll, "formula" | "dice" | "total" | "label" | "visibility" | "note" | "happened_at">;
}

export interface Changed extends Done {
  kind: "change";
  who: Who;
  from: number;
  to: HitPoints;
  /** Health, unless it says otherwise. */
  pool?: Pool;
  /** The ids of the damage rolls, with spaces between. */
  cause?: string;
}

export interface Disputed extends Done {
  kind: "dispute";
  /** The id of the roll. */
  target: string;
  reason: string;
}

/** Something that happened in Foundry, and belongs in the log. */
export type Deed = Rolled | Changed | Disputed;

/** A deed that waits, and whose it is. There is no user if they were deleted. */
export interface Pending {
  deed: Deed;
  user?: User.Implementation;
}

/** What became of a roll. One that Rollbook refused has no `action`. */
export interface Logged {
  action?: number;
  status: Api.Event["status"] | "refused";
}

/** The world's place in Rollbook. Every client can read it. */
export interface Place {
  session: string;
  /** When the last message before the connection was made. */
  since: number;
  /** Whether the chat up to then is logged too. There is none until a GM has answered. */
  logsEarlier?: boolean;
  /** How far the log has been carried into Foundry. */
  head: Api.Head;
}

/** An update's options reach every client, and carry these by actor. `false` marks the module's own update. */
export interface Stamped {
  rollbook?: Record<string, Pick<Changed, "id" | "pool" | "from" | "cause">[]> | false;
  modifiedTime?: number;
}

declare module "@league-of-foundry-developers/foundry-vtt-types/configuration" {
  interface AssumeHookRan {
    ready: never;
  }

  interface SettingConfig {
    "rollbook.place": Partial<Place>;
    "rollbook.hitPoints": string;
    [key: `rollbook.${"server" | "token"}-${string}`]: string;
  }

  interface FlagConfig {
    ChatMessage: { rollbook: { logged?: Record<string, Logged>; toSelf?: boolean } };
    User: { rollbook: { journal?: Record<string, Deed>; hasToken?: boolean } };
  }

  namespace Hooks {
    interface HookConfig {
      getChatMessageContextOptions: (
        chat: unknown,
        entries: foundry.applications.ux.ContextMenu.Entry<HTMLElement>[],
      ) => void;
      "dnd5e.preApplyDamage": (
        actor: Actor.Implementation,
        amount: number,
        updates: Record<string, unknown>,
        options: { origin?: unknown; originatingMessage?: unknown },
      ) => void;
    }
  }
}
