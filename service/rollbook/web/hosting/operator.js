// The operator's screen. Their key stays in memory, so it is asked for on each visit.

import { Problem } from "../../client/index.js";
import { serverFor } from "../api/server.js";
import { field, form } from "../forms/form.js";
import { fill, h, logo } from "../ui/dom.js";
import { hostKeysCard } from "./keys.js";
import { sessionsCard } from "./sessions.js";

export function operatorScreen() {
  const key = h("input", { type: "password", required: true, autocomplete: "off" });

  async function enter() {
    const server = serverFor(key.value.trim());
    try {
      fill(cards, await Promise.all([hostKeysCard(server), sessionsCard(server)]));
    } catch (problem) {
      throw problem instanceof Problem && problem.status === 401
        ? new Error("That is not this server's key.")
        : problem;
    }
  }

  const cards = h("div.stack", h("section.card", form("Open", field("Operator key", key), enter)));
  return h(
    "main.lobby",
    h("header", logo(), h("h1", "Hosting"), h("p", "This server's host keys and sessions.")),
    cards,
    h("footer", h("a", { href: "#" }, "Your sessions")),
  );
}
