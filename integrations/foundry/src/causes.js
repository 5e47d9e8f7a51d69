// Which rolls a change of hit points comes from. Only the client that applies it can know.

import { rollsOf } from "./rolls.js";
import { ID } from "./settings.js";

const CAUSE = `flags.${ID}.cause`;
const PRESS_MS = 2000;

/** @type {{ ids: string, at: number } | undefined} The rolls in whose message a button was just pressed. */
let pressed;

export function watchCauses() {
  // dnd5e may name the message. The update takes that to the next hook.
  Hooks.on("dnd5e.preApplyDamage", (_actor, _amount, updates, { origin, originatingMessage = origin }) => {
    const ids = originatingMessage instanceof ChatMessage && damageIn(originatingMessage);
    if (ids) updates[CAUSE] = ids;
  });

  // Other systems tell nothing, but have their buttons in the roll's message. Whatever the user does next ends a press.
  addEventListener("click", ({ target }) => press(target instanceof Element ? target.closest("button") : null), true);
  addEventListener("keydown", () => press(null), true);
  Hooks.on("createChatMessage", (message) => message.isRoll && message.isAuthor && press(null));
}

/**
 * The ids of the rolls that are applied as one sum, with spaces between. A message may hold its attack's d20 as well.
 * @param {ChatMessage.Implementation} message
 */
function damageIn(message) {
  const all = rollsOf(message);
  const rolls = message.isRoll ? all.slice(0, message.rolls.length) : all; // the rest are inline
  const damage = rolls.filter(({ roll }) => roll.dice[0]?.sides !== 20);
  return (damage.length > 0 ? damage : rolls).map(({ id }) => id).join(" ");
}

/** @param {Element | null} button */
function press(button) {
  /** @param {string} name */
  const around = (name) => button?.closest(`[${name}]`)?.getAttribute(name) ?? "";
  const message = game.messages.get(around("data-message-id"));
  const index = around("data-roll-index"); // pf2e has buttons for each roll
  const ids = message && (index ? rollsOf(message)[Number(index)]?.id : damageIn(message));
  pressed = ids ? { ids, at: Date.now() } : undefined;
}

/**
 * The ids of the rolls behind an actor's update, which is left with no trace of it.
 * @param {object} changes
 */
export function takeCause(changes) {
  const named = /** @type {string | undefined} */ (foundry.utils.getProperty(changes, CAUSE));
  if (named) foundry.utils.deleteProperty(changes, /** @type {never} */ (CAUSE));
  // One press may hurt many actors, each after the last.
  pressed = pressed && Date.now() - pressed.at < PRESS_MS ? { ...pressed, at: Date.now() } : undefined;
  return named ?? pressed?.ids;
}
