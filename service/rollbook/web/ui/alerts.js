// How long the note of a problem stays: long enough to be read, and no longer than it is true.

import { Problem } from "../../client/index.js";
import { server } from "../api/server.js";
import { pause } from "./timing.js";

const READING_MS = 6000;
const BETWEEN_TRIES_MS = 2000;

/** @type {WeakMap<Element, Promise<unknown>>} */
const readingTimes = new WeakMap();

/**
 * Makes an element the alert for a problem.
 * @param {HTMLElement} note @param {unknown} problem
 */
export function asAlert(note, problem) {
  note.setAttribute("role", "alert");
  readingTimes.set(note, pause(READING_MS));
  const isUnanswered = problem instanceof Problem && problem.isPassing && !problem.code;
  if (isUnanswered) sayWhenServerIsBack(note);
  return note;
}

/**
 * Removes an alert whose cause may have gone, once there has been time to read it.
 * @param {Element | null} note
 */
export async function removeOnceRead(note) {
  if (!note) return;
  await readingTimes.get(note);
  note.remove();
}

/** The note stays, since what was asked for has still not been done. @param {HTMLElement} note */
async function sayWhenServerIsBack(note) {
  do {
    await pause(BETWEEN_TRIES_MS);
    if (!note.isConnected) return;
  } while (!(await server.get("/v1/systems").catch(() => null)));
  note.removeAttribute("role");
  note.dataset.tone = "mixed";
  note.textContent = "The server was out of reach, and is back. Try again.";
}
