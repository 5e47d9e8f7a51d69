// How a player whose browser has forgotten their seat gets it back from a GM.
// The whole room can read what passes through Owlbear. So the player's device shows a public key, and the GM's device
// answers with a new token that only that device can decrypt.

import { server } from "../../web/api/server.js";
import { isRecord } from "../../web/ui/values.js";
import { insist, NAMESPACE } from "./host.js";
import { externalIdOf } from "./joining.js";
import { connect, openInvitation } from "./room.js";
import OBR from "./sdk.js";
import { keepSeat, shareCode } from "./seats.js";

/** @import { SessionApi } from "#page" */

/** @typedef {{ player: string, key: string, code: string }} Asker A device in the room that asks for a seat. */
/** @typedef {{ member: Api.MemberView, askers: Asker[] }} SeatRequest */

const CHANNEL = `${NAMESPACE}/seat`;
const RSA = { name: "RSA-OAEP", hash: "SHA-256", modulusLength: 2048, publicExponent: new Uint8Array([1, 0, 1]) };
const CODE_DIGITS = 6;

/** @param {ArrayBuffer} bytes */
const toBase64 = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes)));
/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

/** A key's fingerprint, short enough to say aloud. @param {string} key */
async function codeOf(key) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(key));
  return String(new DataView(digest).getUint32(0)).padStart(CODE_DIGITS, "0").slice(-CODE_DIGITS);
}

/** The player's side. It lives in the background page, so it asks even while the popover is closed. */
export class SeatAsking {
  /** @type {Promise<{ key: string, privateKey: CryptoKey }> | undefined} */
  #keys;
  #session = "";

  constructor() {
    // What fails here was meant for another device, or is no answer at all.
    OBR.broadcast.onMessage(CHANNEL, ({ data }) => this.#take(String(data)).catch(console.debug));
  }

  /** @param {string} session */
  async start(session) {
    this.#session = session;
    this.#keys ??= newKeys();
    await this.#publish();
  }

  async stop() {
    if (!this.#session) return;
    this.#session = "";
    await this.#publish();
  }

  async #publish() {
    const key = (await this.#keys)?.key ?? "";
    const code = await codeOf(key);
    shareCode(this.#session && code);
    await insist(() => OBR.player.setMetadata({ [CHANNEL]: this.#session ? { session: this.#session, key } : null }));
  }

  /** @param {string} answer */
  async #take(answer) {
    const keys = await this.#keys;
    if (!keys || !this.#session) return;
    const token = new TextDecoder().decode(await crypto.subtle.decrypt(RSA, keys.privateKey, fromBase64(answer)));
    const seat = server.seat(this.#session, token);
    // Anybody can answer, and could read the secrets of a player whom they had put on a seat of their own.
    if ((await seat.get("/me")).external_id === externalIdOf(OBR.player.id)) keepSeat(seat);
  }
}

async function newKeys() {
  const { publicKey, privateKey } = await crypto.subtle.generateKey(RSA, false, ["encrypt", "decrypt"]);
  return { key: toBase64(await crypto.subtle.exportKey("spki", publicKey)), privateKey };
}

/**
 * Tells who asks for a seat at this session, now and whenever that may have changed.
 * @param {string} session @param {(askers: Asker[]) => void} listener @param {AbortSignal} signal
 */
export async function watchAskers(session, listener, signal) {
  /** @param {import("./sdk.js").Player[]} players */
  async function tell(players) {
    const askers = [];
    for (const { id, metadata } of players) {
      const asked = metadata[CHANNEL];
      if (!isRecord(asked) || asked.session !== session || typeof asked.key !== "string") continue;
      askers.push({ player: id, key: asked.key, code: await codeOf(asked.key) });
    }
    if (!signal.aborted) listener(askers);
  }

  let told = Promise.resolve(); // one at a time, so that the latest party is told last
  /** @param {import("./sdk.js").Player[]} players */
  function queue(players) {
    told = told.then(() => tell(players));
  }
  signal.addEventListener("abort", OBR.party.onChange(queue));
  queue(await insist(() => OBR.party.getPlayers()));
}

/**
 * The seats that are asked for. A GM's is never given this way, since Owlbear's ids are not signed.
 * @param {Api.SessionView} session @param {Asker[]} askers @returns {SeatRequest[]}
 */
export function seatRequests({ members }, askers) {
  return members
    .filter(({ role }) => role !== "gm")
    .map((member) => ({ member, askers: askers.filter(({ player }) => externalIdOf(player) === member.external_id) }))
    .filter((request) => request.askers.length > 0);
}

/**
 * The GM's side: replaces the member's token, and sends the new one to the asker.
 * @param {SessionApi} gm @param {Api.MemberView} member @param {Asker} asker
 */
export async function giveSeat(gm, member, asker) {
  // The key is read first, so that a bad one ends no token.
  const key = await crypto.subtle.importKey("spki", fromBase64(asker.key), RSA, false, ["encrypt"]);
  const wasInviting = await openInvitation(gm);
  const { token } = await gm.post(`/members/${member.id}/token`);
  const answer = toBase64(await crypto.subtle.encrypt(RSA, key, new TextEncoder().encode(token)));
  await insist(() => OBR.broadcast.sendMessage(CHANNEL, answer));
  // Replacing a token ends the invitation that its member came by.
  if (wasInviting && !(await openInvitation(gm))) await connect(gm);
}
