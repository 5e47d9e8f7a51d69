// The seats that this device holds. No token passes through Owlbear in the clear, since other extensions listen there.

import { server } from "../../web/api/server.js";
import { allowed } from "../../web/ui/kept.js";
import { hostOrigin } from "./host.js";
import OBR from "./sdk.js";

/** @typedef {Window & { rollbookTokens?: Map<string, string>, rollbookCode?: string }} Frame */

const CHANGED = "rollbook-seats";
const CODE_CHANGED = "rollbook-code";
// A browser that blocks third-party cookies may forbid storage too, yet allow a cookie that is for this host alone.
const COOKIE = "rollbook_seats";
const COOKIE_TERMS = `Max-Age=${400 * 24 * 3600}; Secure; SameSite=None; Partitioned`;
const SEATS_IN_COOKIE = 10; // it holds 4 kB

// Where both are forbidden a token lasts as long as the background page, and the other frames find it there.
/** @type {Frame} */ (window).rollbookTokens = new Map();

/** With the host in the key, another site that frames these pages finds no token. @param {string} session */
const keyOf = (session) => `rollbook.owlbear ${hostOrigin} ${OBR.player.id} ${session}`;

/** @param {string} session */
export function findSeat(session) {
  const key = keyOf(session);
  const held = ownFrames().map((frame) => frame.rollbookTokens?.get(key));
  const token = storedAt(key) ?? held.find(Boolean);
  return token ? server.seat(session, token) : undefined;
}

/** @param {{ session: string, token: string }} seat */
export function keepSeat({ session, token }) {
  const key = keyOf(session);
  allowed(() => localStorage.removeItem(key)); // or a storage that is full would keep the former token
  allowed(() => localStorage.setItem(key, token));
  if (!allowed(() => localStorage.getItem(key))) allowed(() => keepInCookie(key, token));
  for (const frame of ownFrames()) frame.rollbookTokens?.set(key, token);
  for (const frame of ownFrames()) frame.dispatchEvent(new Event(CHANGED));
}

/** Whether the seat will outlast this tab. @param {string} session */
export const isStored = (session) => Boolean(storedAt(keyOf(session)));

/** @param {string} key */
const storedAt = (key) => allowed(() => localStorage.getItem(key)) ?? allowed(() => inCookie().get(key));

const inCookie = () => new URLSearchParams(document.cookie.match(`(?:^|; )${COOKIE}=([^;]*)`)?.[1]);

/** @param {string} key @param {string} token */
function keepInCookie(key, token) {
  const seats = [...[...inCookie()].filter(([other]) => other !== key), [key, token]].slice(-SEATS_IN_COOKIE);
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API can't be read at once, and is not everywhere
  document.cookie = `${COOKIE}=${new URLSearchParams(seats)}; ${COOKIE_TERMS}`;
}

/** @param {() => void} listener */
export function onSeatsChange(listener) {
  addEventListener(CHANGED, listener);
  addEventListener("storage", listener); // in another tab
}

/** Tells the other frames the code with which this device asks for its seat, or that it doesn't. @param {string} code */
export function shareCode(code) {
  /** @type {Frame} */ (window).rollbookCode = code;
  for (const frame of ownFrames()) frame.dispatchEvent(new Event(CODE_CHANGED));
}

/** @param {(code: string | undefined) => void} listener @param {AbortSignal} signal */
export function watchCode(listener, signal) {
  const tell = () => listener(ownFrames().find((frame) => frame.rollbookCode)?.rollbookCode);
  addEventListener(CODE_CHANGED, tell, { signal });
  tell();
}

/** This frame and the extension's others. A `BroadcastChannel` may be forbidden along with storage. */
function ownFrames() {
  /** @type {Frame[]} */
  const frames = [window, ...Array.from({ length: parent.length }, (_, place) => parent[place])];
  return [...new Set(frames)].filter((frame) => allowed(() => frame.rollbookTokens));
}
