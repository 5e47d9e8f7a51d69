// Prints the text of each event in a session, and after any break goes on where it stopped.
// Each line of its input is a command to play.

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { follow, Problem, Rollbook } from "../../integrations/client/index.js";
import { obey } from "./commands.js";

const [server, session, bookmark] = process.argv.slice(2);
const token = process.env.TOKEN;
if (!bookmark || !token) {
  console.error("Usage: TOKEN=rb_… node bot.js SERVER SESSION_ID BOOKMARK_FILE");
  process.exit(2);
}

const seat = new Rollbook(server).seat(session, token);

async function obeyInput() {
  for await (const line of createInterface(process.stdin)) {
    const answer = line.trim() ? await obey(seat, line).catch((problem) => [problem.message]) : [];
    for (const each of answer) console.log(each);
  }
}
obeyInput();

const after = existsSync(bookmark) ? JSON.parse(readFileSync(bookmark, "utf8")) : undefined;
try {
  for await (const { events, head, source } of follow(seat, { after })) {
    if (source === "lost") console.error("Reconnecting…");
    if (events.length === 0) continue;
    for (const { text } of events) console.log(text);
    writeFileSync(`${bookmark}.new`, JSON.stringify(head));
    renameSync(`${bookmark}.new`, bookmark); // in one step, so that a crash can't leave it empty
  }
} catch (error) {
  if (!(error instanceof Problem)) throw error;
  console.error(error.message);
  process.exitCode = 1;
  process.stdin.destroy();
}
