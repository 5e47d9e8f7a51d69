// What has yet to be logged. All of it is in the world itself, so it outlasts any browser, and needs no GM to be there.
// A roll waits in its chat message. Any other deed waits among its user's flags, which only they and GMs can write.

import { hitPointsOf, POOLS, pathsIn, whoIs } from "./actors.js";
import { takeCause } from "./causes.js";
import { latestInChat, loggedOf, mark, rollsOf } from "./rolls.js";
import { ID, place } from "./settings.js";

/** @import { Deed, Logged, Pending, Stamped } from "./types.js" */

const MOST_DEEDS = 1000;

/**
 * What a GM's client saw others do. Their own note of it is a moment behind, and may never come.
 * @type {Map<string, Pending>}
 */
const witnessed = new Map();
/** The messages in which nothing waited when they were last read. A campaign's chat has thousands. */
let settled = new WeakSet();
let settledWithEarlier = false;

/** @param {User.Implementation} user */
const journalOf = (user) => user.getFlag(ID, "journal") ?? {};

/** @param {ChatMessage.Implementation} message */
const unlogged = (message) => rollsOf(message).filter(({ id }) => !(id in loggedOf(message)));

/** @param {User.Implementation} user @param {Deed} deed */
export async function note(user, deed) {
  if (Object.keys(journalOf(user)).length < MOST_DEEDS) return user.setFlag(ID, "journal", { [deed.id]: deed });
  ui.notifications.error(`Rollbook: ${MOST_DEEDS} notes already wait for a GM with a token. This one is not kept.`);
}

/** Oldest first. @returns {Pending[]} */
export function pending() {
  if (settledWithEarlier !== !!place()?.logsEarlier)
    [settled, settledWithEarlier] = [new WeakSet(), !settledWithEarlier];
  const inChat = game.messages.contents.flatMap((message) => {
    const deeds = settled.has(message) ? [] : unlogged(message);
    if (deeds.length === 0) settled.add(message);
    return deeds.map((deed) => ({ deed, user: message.author ?? undefined }));
  });
  const noted = game.users.contents.flatMap((user) => Object.values(journalOf(user)).map((deed) => ({ deed, user })));
  const byId = new Map([...noted, ...witnessed.values(), ...inChat].map((each) => [each.deed.id, each]));
  return [...byId.values()].sort((a, b) => a.deed.at - b.deed.at);
}

/** @param {Deed} deed @param {Logged} logged */
export async function crossOff({ id, kind }, logged) {
  witnessed.delete(id);
  if (kind === "roll") await mark(id, logged);
  for (const user of game.users.filter((each) => id in journalOf(each))) {
    await user.unsetFlag(ID, /** @type {never} */ (`journal.${id}`));
  }
}

/** @param {{ isKeeper(): boolean, wake(): void }} keeper */
export function keepJournal({ isKeeper, wake }) {
  /** @param {Deed} deed @param {User.Implementation | undefined} user @param {string} doer The id of who caused it. */
  function witness(deed, user, doer) {
    if (doer === game.user.id) note(user ?? game.user, deed);
    if (isKeeper()) witnessed.set(deed.id, { deed, user });
    wake();
  }

  Hooks.on("createChatMessage", (message) => unlogged(message).length > 0 && wake());
  Hooks.on("updateChatMessage", (message) => {
    settled.delete(message);
    if (unlogged(message).length > 0) wake();
  });
  Hooks.on("updateUser", (_, changed) => foundry.utils.hasProperty(changed, `flags.${ID}`) && wake());
  Hooks.on("deleteChatMessage", (message, _, doer) => {
    for (const deed of unlogged(message)) witness(deed, message.author ?? undefined, doer);
  });

  // Only the client that asks for an update sees the actor as they were before it.
  Hooks.on("preUpdateActor", (actor, /** @type {object} */ changes, /** @type {Stamped & object} */ options) => {
    const cause = takeCause(changes);
    if (!place() || !actor.id || actor.pack || options.rollbook === false) return;
    const stamps = POOLS.flatMap((pool) => {
      const from = hitPointsOf(actor, pool)?.value;
      return from === undefined ? [] : [{ id: foundry.utils.randomID(), pool, from, cause }];
    });
    options.rollbook = { ...options.rollbook, [actor.id]: stamps };
  });

  Hooks.on("updateActor", (actor, /** @type {object} */ changed, /** @type {Stamped & object} */ options, doer) => {
    if (options.rollbook === false) return;
    for (const pool of POOLS) {
      const paths = Object.values(pathsIn(actor, pool));
      const [hasValue, hasMax] = paths.map((path) => !!path && foundry.utils.hasProperty(changed, path));
      const stamp = options.rollbook?.[actor.id ?? ""]?.find((each) => each.pool === pool);
      const to = hitPointsOf(actor, pool);
      if (hasValue && stamp && to && to.value !== stamp.from) {
        const at = Math.max(options.modifiedTime ?? 0, latestInChat() + 1); // never before its cause
        witness({ kind: "change", ...stamp, at, who: whoIs(actor), to }, game.users.get(doer), doer);
      } else if (hasValue || hasMax) wake();
    }
  });
}
