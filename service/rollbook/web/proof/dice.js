// The server's dice, worked out again from an event's nonce.

import { fromHex, utf8 } from "./bytes.js";

const WORD_VALUES = 2 ** 32;
export const MOST_SIDES = 1_000_000;

/**
 * @param {string} nonce @param {string} purpose A canonical command, or the name of a spare die.
 * @param {number[]} dice Each one's sides.
 */
export async function facesFrom(nonce, purpose, dice) {
  const key = await crypto.subtle.importKey("raw", fromHex(nonce), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const message = utf8(`\0\0\0\0${purpose}`); // the first four bytes count the blocks
  /** @type {number[]} */
  const faces = [];
  for (let block = 0; faces.length < dice.length; block++) {
    new DataView(message.buffer).setUint32(0, block);
    const words = new DataView(await crypto.subtle.sign("HMAC", key, message));
    for (let offset = 0; offset < words.byteLength && faces.length < dice.length; offset += 4) {
      const sides = dice[faces.length];
      const word = words.getUint32(offset);
      // The words above this would favour the low faces.
      if (word < WORD_VALUES - (WORD_VALUES % sides)) faces.push(1 + (word % sides));
    }
  }
  return faces;
}
