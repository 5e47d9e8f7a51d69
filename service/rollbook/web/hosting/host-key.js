// The host key that this browser opens sessions with. It arrives in a link, and is never shown.

import { addressOf } from "../seats.js";
import { button, h } from "../ui/dom.js";
import { allowed } from "../ui/kept.js";

const NAME = "rollbook.host-key";

let key = allowed(() => localStorage.getItem(NAME)) ?? "";

export const hostKey = () => key;

/** @param {string} issued */
export const hostLink = (issued) => addressOf({ host: issued });

/** @param {string} given */
export function keepHostKey(given) {
  key = given;
  allowed(() => localStorage.setItem(NAME, key));
}

export function forgetHostKey() {
  key = "";
  allowed(() => localStorage.removeItem(NAME));
  document.querySelector(".notice.host-key")?.remove();
}

export const hostKeyNotice = () =>
  key !== "" &&
  h(
    "div.notice.host-key",
    h("p", "The operator's link lets this browser start and import sessions."),
    button("Forget the link", forgetHostKey, "quiet"),
  );
