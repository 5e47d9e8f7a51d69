// Holds the spare dice that an archive's moves tell of against the nonces that they come from.

import { facesFrom, MOST_SIDES } from "./dice.js";

/** @import { ArchiveLine } from "#page" */

/** Give it every event, in order. */
export class SpareDice {
  /** @type {Map<unknown, string>} The nonce of each action that has dice by role. */
  #nonces = new Map();

  /**
   * Gives what is wrong with the event's spare dice, or nothing.
   * @param {ArchiveLine} event
   */
  async faultIn({ seq, nonce, data, hidden }) {
    if (hidden === true) return undefined;
    if ("dice_by_role" in data) {
      this.#nonces.set(seq, nonce);
      return faultInDice(Object(data).dice_by_role, nonce);
    }
    if (data.type !== "rewind.action_revised") return undefined;
    const revised = Object(data.after?.events?.[0]?.data);
    const ownNonce = this.#nonces.get(data.target);
    return ownNonce && "dice_by_role" in revised ? faultInDice(revised.dice_by_role, ownNonce) : undefined;
  }
}

/** @param {Api.GenericRoleDie} die */
const isRoleDie = ({ role, sides, ordinal, face, spare = false, unused = false }) =>
  typeof role === "string" &&
  [sides, ordinal, face].every(Number.isInteger) &&
  [spare, unused].every((flag) => typeof flag === "boolean");

/** @param {Api.GenericRoleDie[]} dice @param {string} nonce */
async function faultInDice(dice, nonce) {
  if (!Array.isArray(dice) || !dice.every((die) => die && isRoleDie(die))) return "its dice by role can't be read";
  for (const { role, sides, ordinal, face } of dice.filter(({ spare }) => spare)) {
    const isDie = sides >= 1 && sides <= MOST_SIDES;
    const [given] = isDie ? await facesFrom(nonce, `spare ${role} ${sides} ${ordinal}`, [sides]) : ["none"];
    if (given !== face) return `a spare d${sides} shows ${face}, but its action's nonce gives ${given}`;
  }
}
