// Rollbook for Foundry VTT. Every client notes what its user does, and one GM's client keeps the log.

import { watchCauses } from "./causes.js";
import { decorateChat } from "./chat.js";
import { connect, elect, keeper, warnIfUnkept } from "./connection.js";
import { answerQuestions } from "./explanations.js";
import { keepJournal } from "./journal.js";
import { watchRollModes } from "./rolls.js";
import { place, registerSettings } from "./settings.js";

function onPlace() {
  elect();
  if (place()?.logsEarlier) keeper?.wake();
}

// `setup` is the first hook that knows the user, and comes before the chat is drawn.
Hooks.once("setup", () => {
  registerSettings({ onCredentials: connect, onPlace });
  decorateChat();
  watchRollModes();
  watchCauses();
  keepJournal({ isKeeper: () => !!keeper, wake: () => keeper?.wake() });
});

Hooks.once("ready", () => {
  answerQuestions();
  Hooks.on("updateUser", elect);
  Hooks.on("userConnected", (user) => {
    elect();
    if (user.isGM && !user.active) warnIfUnkept();
  });
  connect();
});
