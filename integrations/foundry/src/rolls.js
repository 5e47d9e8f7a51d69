// The rolls in a chat message, as Rollbook takes them.

import { speakerOf } from "./actors.js";
import { hidesDetails, hidesPart } from "./hiding.js";
import { ID, place } from "./settings.js";
import { clipped, plainText } from "./text.js";

/** @import { Logged, Rolled } from "./types.js" */

const MOST_DICE = 1000;
const LONGEST_FORMULA = 10_000;
// The method that applies a roll mode, and the setting that holds the chat's.
const MODES_IN_13 = ["applyRollMode", "rollMode"];
const MODES_IN_14 = ["applyMode", "messageMode"];

/** @param {ChatMessage.Implementation} message */
const createdAt = (message) => message._stats.createdTime ?? 0;

/** When the last message was made, by the clock of Foundry's server. */
export const latestInChat = () => game.messages.contents.reduce((latest, each) => Math.max(latest, createdAt(each)), 0);

/** Whether it is from before the connection. @param {ChatMessage.Implementation} message */
const isEarlier = (message) => createdAt(message) <= (place()?.since ?? Infinity);

/** @param {ChatMessage.Implementation} message */
const isOfSession = (message) => !isEarlier(message) || !!place()?.logsEarlier;

/**
 * What became of each of a message's rolls, by its id. Some game systems copy the flags of another message.
 * @param {ChatMessage.Implementation} message
 */
export function loggedOf(message) {
  const all = Object.entries((isOfSession(message) && message.getFlag(ID, "logged")) || {});
  return Object.fromEntries(all.filter(([id]) => id.startsWith(`${message.id}`)));
}

/** @param {string} id A roll's. */
export const messageOf = (id) => game.messages.get(id.split("-")[0]);

/** @param {string} id @param {Logged} logged */
export const mark = async (id, logged) => messageOf(id)?.setFlag(ID, "logged", { [id]: logged });

/**
 * Those that belong in the log. A roll's id follows from its dice and total, not from its place, since some modules
 * add to a message's rolls, reorder them or replace them.
 * @param {ChatMessage.Implementation} message
 * @returns {Rolled[]}
 */
export function rollsOf(message) {
  if (!isOfSession(message) || isToSelf(message)) return [];
  /** @type {{ roll: Roll, isHidden: boolean }[]} */
  const rolls = [...message.rolls.map((roll) => ({ roll, isHidden: false })), ...inlineRollsOf(message)];
  if (rolls.length === 0) return [];
  const sentTo = message.blind ? "gm" : message.whisper.length > 0 ? "private" : "public";
  const { who, isUnnamed } = speakerOf(message);
  const at = createdAt(message) || message.timestamp; // older messages have only their sender's time
  const happened_at = isEarlier(message) ? new Date(Math.min(at, Date.now())).toISOString() : undefined;
  const digests = rolls.map(({ roll }) => digestOf(roll));
  return rolls.map(({ roll, isHidden }, place) => {
    const equalsBefore = digests.slice(0, place).filter((each) => each === digests[place]).length;
    const isForGms = isHidden || hidesDetails(message, roll);
    const visibility = isForGms ? "gm" : sentTo;
    const isNameless = isUnnamed && visibility === "public"; // a flavor often holds the name too
    const label = (!isNameless && clipped(plainText(message.flavor))) || undefined;
    return {
      kind: "roll",
      id: `${message.id}-${digests[place]}-${equalsBefore}`,
      at,
      who: isNameless ? undefined : who,
      isForGms,
      roll: { formula: formulaOf(roll), ...diceOf(roll), total: roll.total ?? 0, label, visibility, happened_at },
    };
  });
}

/**
 * The rolls such as `[[1d6]]`, which Foundry makes once and writes into the content. Those that only show a roll of
 * the message again, or that have no dice, are left out.
 * @param {ChatMessage.Implementation} message
 */
function inlineRollsOf(message) {
  if (!message.content?.includes("data-roll=")) return [];
  const own = message.rolls.map(digestOf);
  const links = new DOMParser().parseFromString(message.content, "text/html").querySelectorAll(".inline-result");
  return [...links].flatMap((link) => {
    try {
      const roll = /** @type {Roll} */ (Roll.fromJSON(unescape(link.getAttribute("data-roll") ?? "")));
      const isNew = diceOf(roll).dice.length > 0 && !own.includes(digestOf(roll));
      return isNew ? [{ roll, isHidden: hidesPart(message, link) }] : [];
    } catch {
      return []; // anybody can type such a link
    }
  });
}

/**
 * The `formula` of pf2e's damage is text for display, so that goes by the formula that Foundry stores.
 * @param {Roll} roll
 */
const formulaOf = (roll) => clipped("instances" in roll ? roll.toJSON().formula : roll.formula, LONGEST_FORMULA);

/** @param {Roll} roll */
function diceOf(roll) {
  const { Coin, FateDie } = foundry.dice.terms;
  const all = roll.dice.flatMap((term) => {
    const shift = term instanceof FateDie ? 2 : term instanceof Coin ? 1 : 0; // Rollbook's faces begin at 1
    return term.results.map(({ result }) => ({ sides: term.faces ?? 0, face: result + shift }));
  });
  const fitting = all.filter(({ sides, face }) => Number.isInteger(face) && face >= 1 && face <= sides);
  const dice = fitting.slice(0, MOST_DICE);
  const missing = all.length - dice.length;
  return missing ? { dice, note: `Rollbook can't hold ${missing} of this roll's ${all.length} dice.` } : { dice };
}

/**
 * The importer of chats works out the same, so that neither logs a roll that the other has.
 * @param {Roll} roll
 */
function digestOf(roll) {
  const text = JSON.stringify({ ...diceOf(roll), total: roll.total ?? 0 });
  let hash = 0;
  for (const character of text) hash = (Math.imul(hash, 31) + character.charCodeAt(0)) >>> 0;
  return hash.toString(36);
}

/**
 * Foundry stores no roll mode, and a sole GM's private roll has the same recipient as their roll to themselves.
 * @param {ChatMessage.Implementation} message
 */
function isToSelf(message) {
  const { author, whisper, blind } = message;
  if (blind || whisper.length !== 1 || whisper[0] !== author?.id) return false;
  return message.getFlag(ID, "toSelf") ?? !author.isGM;
}

/** Notes which of the two it was, while the roller's client still knows. */
export function watchRollModes() {
  if (!game.user.isGM) return;
  const [method, setting] = "applyMode" in ChatMessage ? MODES_IN_14 : MODES_IN_13;
  /** @param {string} [mode] The default is the chat's. */
  const isSelf = (mode = "roll") =>
    ["self", "selfroll"].includes(
      mode === "roll" ? `${game.settings.get("core", /** @type {never} */ (setting))}` : mode,
    );

  // Most rolls get their mode before any hook is called, so only this method learns it.
  const apply = Reflect.get(ChatMessage, method);
  /** @this {unknown} @param {object} data @param {string} [mode] @param {unknown[]} more */
  function applyAndNote(data, mode, ...more) {
    const applied = apply.call(this, data, mode, ...more);
    if (place() && applied?.whisper?.length === 1)
      foundry.utils.setProperty(applied, `flags.${ID}.toSelf`, isSelf(mode));
    return applied;
  }
  Reflect.set(ChatMessage, method, applyAndNote);

  Hooks.on("preCreateChatMessage", (message) => {
    if (!place() || !message.isRoll || message.whisper.length !== 1) return;
    const isSoleGm = game.users.filter((user) => user.isGM).length === 1;
    message.updateSource({ flags: { [ID]: { toSelf: !isSoleGm || (message.getFlag(ID, "toSelf") ?? isSelf()) } } });
  });
}
