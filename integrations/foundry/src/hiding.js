// What game systems and modules hide from the players in a message that Foundry itself shows them.

const HOVER = 30;
const ALWAYS = 50;

/** The setting of a system or a module, if that is in use. @param {string} scope @param {string} name @returns {unknown} */
function settingOf(scope, name) {
  try {
    return game.settings.get(/** @type {"core"} */ (scope), /** @type {never} */ (name));
  } catch {
    return undefined;
  }
}

/** What the world's settings hide. */
export function hiding() {
  const midi = /** @type {{ hideRollDetails?: string } | undefined} */ (settingOf("midi-qol", "ConfigSettings"));
  return {
    hides_gm_rolls: (midi?.hideRollDetails ?? "none") !== "none",
    hides_names: settingOf("pf2e", "metagame_tokenSetsNameVisibility") === true,
  };
}

/**
 * Whether the players may not see a roll's formula and dice.
 * @param {ChatMessage.Implementation} message @param {Roll} roll
 */
export const hidesDetails = ({ author }, { options }) =>
  Reflect.get(options ?? {}, "showBreakdown") === false || ((author?.isGM ?? true) && hiding().hides_gm_rolls);

/**
 * Whether neither the chat nor the token tells the players who rolled.
 * @param {ChatMessage.Implementation} message @param {{ displayName?: number | null }} token
 */
export function hidesName({ speaker }, { displayName }) {
  const isOnToken = displayName === HOVER || displayName === ALWAYS;
  return !isOnToken && (!speaker.alias || hiding().hides_names);
}

/**
 * Whether a part of a message may be hidden. Systems hide parts of a GM's by class names and attributes of their own.
 * @param {ChatMessage.Implementation} message @param {Element} part
 */
export function hidesPart({ author }, part) {
  for (let around = part.parentElement; around; around = around.parentElement) {
    if ((author?.isGM ?? true) && around.hasAttributes()) return true;
  }
  return !!part.closest(".secret, .gm-only, [data-visibility], [hidden]");
}
