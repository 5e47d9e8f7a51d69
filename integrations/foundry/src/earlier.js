// Offers to log the chat from before the world was connected.

import { ID, movePlace, place } from "./settings.js";
import { paragraphs } from "./text.js";

/** It is asked at each connection until the GM answers. */
export async function offerEarlierChat() {
  const asked = place();
  if (!asked || asked.logsEarlier !== undefined) return;
  const earlier = game.messages.filter((message) => (message._stats.createdTime ?? 0) <= asked.since);
  const rolls = earlier.reduce((sum, message) => sum + message.rolls.length, 0);
  if (rolls === 0) return;

  const logsEarlier = await foundry.applications.api.DialogV2.confirm({
    window: { title: "Rollbook" },
    content: paragraphs([
      `Log the rolls from before this world was connected too? The chat has ${rolls}.`,
      "They keep their dates, and those that the session has already are not logged twice. New rolls wait for them.",
    ]),
  });
  if (typeof logsEarlier !== "boolean" || place()?.session !== asked.session) return;
  // What they note is of a session that the world was logged in before.
  const noted = earlier.filter((message) => logsEarlier && message.getFlag(ID, "logged"));
  for (const message of noted) await message.unsetFlag(ID, "logged");
  await movePlace({ logsEarlier });
}
