// What every user sees of Rollbook on a message: its links, its strike, and its menu's entry.

import { explain } from "./explanations.js";
import { note } from "./journal.js";
import { latestInChat, loggedOf, rollsOf } from "./rolls.js";
import { clipped } from "./text.js";

const LONGEST_REASON = 10_000;
const STATUSES = { standing: "", void: ", void", rejudged: ", revised", refused: "" };

export function decorateChat() {
  Hooks.on("renderChatMessageHTML", (message, html) => {
    const logged = Object.values(loggedOf(message));
    if (logged.length === 0 || !message.isContentVisible) return;
    const footer = document.createElement("footer");
    footer.className = "rollbook";
    footer.append(...logged.map(linkTo));
    html.append(footer);
    html.classList.toggle(
      "rollbook-struck",
      logged.every(({ status }) => STATUSES[status]),
    );
  });

  Hooks.on("getChatMessageContextOptions", (_, entries) => {
    /** @type {(typeof entries)[number]} */
    const entry = {
      name: "Dispute in Rollbook",
      icon: '<i class="fa-solid fa-flag"></i>',
      condition: (element) => disputable(element).length > 0,
      callback: (element) => dispute(disputable(element)),
    };
    /** @type {(event: Event, element: HTMLElement) => unknown} */
    const onClick = (_, element) => entry.callback(element);
    entries.push(Object.assign(entry, { label: entry.name, visible: entry.condition, onClick })); // Foundry 14's names
  });
}

/** @param {import("./types.js").Logged} logged */
function linkTo({ action, status }) {
  if (!action) return "Refused by Rollbook";
  const link = document.createElement("a");
  link.textContent = `Rollbook #${action}${STATUSES[status]}`;
  link.addEventListener("click", () => explain(action));
  return link;
}

/**
 * A blind roller may dispute their roll too, but a hidden formula is not for them to read.
 * @param {HTMLElement} element
 */
function disputable(element) {
  const message = game.messages.get(element.dataset.messageId ?? "");
  if (!message || !(message.isContentVisible || message.isAuthor)) return [];
  const choices = rollsOf(message).map(({ id, roll, isForGms }, place) => ({
    id,
    words:
      message.isContentVisible && (!isForGms || game.user.isGM)
        ? `${roll.formula} = ${roll.total}`
        : `Roll ${place + 1}`,
  }));
  return choices.filter(({ id }) => !["void", "refused"].includes(loggedOf(message)[id]?.status));
}

/** @param {{ id: string, words: string }[]} choices */
async function dispute(choices) {
  const options = choices.map(({ id, words }) => `<option value="${id}">${foundry.utils.escapeHTML(words)}</option>`);
  const answer = /** @type {{ target: string, reason: string } | null} */ (
    await foundry.applications.api.DialogV2.input({
      window: { title: "Dispute in Rollbook" },
      content: `<label>Roll <select name="target">${options.join("")}</select></label>
        <label>What is wrong? <input name="reason" type="text" required autofocus></label>`,
      ok: { label: "Dispute" },
    })
  );
  if (!answer) return;
  const reason = clipped(answer.reason, LONGEST_REASON);
  if (!reason) return ui.notifications.warn("A dispute needs a reason.");
  const at = latestInChat() + 1;
  if (await note(game.user, { kind: "dispute", id: foundry.utils.randomID(), at, target: answer.target, reason })) {
    ui.notifications.info("Your dispute shows in the chat once Rollbook has it.");
  }
}
