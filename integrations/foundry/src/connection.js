// Connects the world to a session, and picks the one client that keeps the log.

import { Problem, Rollbook } from "../../client/index.js";
import { hitPointsOf } from "./actors.js";
import { offerEarlierChat } from "./earlier.js";
import { AWAY, Keeper } from "./keeper.js";
import { Log, requireNoRules } from "./log.js";
import { latestInChat } from "./rolls.js";
import { credentials, hitPointsPath, ID, movePlace, place } from "./settings.js";
import { paragraphs } from "./text.js";

/** @import * as Api from "../../client/api.js" */
/** @typedef {{ server: string, token: string }} Credentials */

let connecting = new AbortController();
let keeping = new AbortController();
/** @type {Credentials & { session: Api.SessionView } | undefined} Those of this browser, once they have proved good. */
let proved;
/** @type {Keeper | undefined} */
export let keeper;

/** Foundry's active GM, but among those who have a token: one who has none must not stop the log by joining. */
export const keepingUser = () =>
  game.users.getDesignatedUser((user) => user.active && user.isGM && !!user.getFlag(ID, "hasToken"));

/** @param {Credentials} given @param {AbortSignal} signal */
const seatFor = ({ server, token }, signal) => new Rollbook(server, { attempts: Infinity, signal }).seatOf(token);

/** Tries what this browser's GM has entered. */
export async function connect() {
  if (!game.user.isGM) return;
  connecting.abort();
  connecting = new AbortController();
  const { signal } = connecting;
  try {
    await resign();
    const given = credentials();
    if (!given) return warnIfUnkept();
    const session = await sessionAt(seatFor(given, signal));
    if (session.id !== place()?.session && !(await bind(session))) return;
    signal.throwIfAborted();
    proved = { ...given, session };
    elect();
    ui.notifications.info(`Rollbook is connected to ${session.name}.`);
    if (hitPointsPath() && game.actors.size > 0 && !game.actors.some((actor) => !!hitPointsOf(actor, "health"))) {
      ui.notifications.warn(`Rollbook finds no hit points at ${hitPointsPath()}. Give their path in its settings.`);
    }
    await offerEarlierChat();
  } catch (error) {
    if (!signal.aborted) complain(error);
  }
}

/** @param {import("../../client/index.js").Seat} seat */
async function sessionAt(seat) {
  const me = await seat.get("/me", {}, { attempts: 1 }).catch((problem) => {
    if (!(problem instanceof Problem && problem.isPassing)) throw problem;
    ui.notifications.warn(place() ? AWAY : "Rollbook does not answer. Check the server's address.");
    return seat.get("/me");
  });
  if (me.role !== "gm") throw new Error(`This token is a ${me.role}'s. The module needs a GM's.`);
  const session = await seat.get("");
  requireNoRules(session);
  return session;
}

/**
 * Gives whether the world now belongs to this session. What is in the chat already stays out until a GM asks for it.
 * @param {Api.SessionView} session
 */
async function bind({ id, name, head }) {
  const question = {
    window: { title: "Rollbook" },
    content: paragraphs([`This world is logged in another session. Log it in ${name} from now on?`]),
  };
  if (place() && !(await foundry.applications.api.DialogV2.confirm(question))) return false;
  await movePlace({ session: id, since: latestInChat(), logsEarlier: undefined, head });
  return true;
}

/** Starts or stops keeping the log, as the GMs come and go. */
export function elect() {
  const good = proved?.session.id === place()?.session ? proved : undefined;
  // Another browser of the same GM may have said otherwise.
  if (good && !game.user.getFlag(ID, "hasToken")) game.user.setFlag(ID, "hasToken", true);
  if (!good || keepingUser() !== game.user) {
    keeping.abort();
    keeper = undefined;
    if (proved && !good) connect(); // another GM has moved the world
  } else if (!keeper) {
    keeping = new AbortController();
    const { signal } = keeping;
    keeper = new Keeper(new Log(seatFor(good, signal), good.session), signal);
    keeper.run().catch((error) => (signal.aborted ? undefined : resign().then(() => complain(error))));
  }
}

export function warnIfUnkept() {
  if (!game.user.isGM || keepingUser()) return;
  const until = place() ? "What is played meanwhile is logged then." : "Until then nothing is logged.";
  ui.notifications.warn(`Rollbook needs a GM to give a server and a token in its settings. ${until}`);
}

async function resign() {
  proved = undefined;
  elect();
  if (game.user.getFlag(ID, "hasToken")) await game.user.setFlag(ID, "hasToken", false);
}

/** @param {unknown} error */
function complain(error) {
  const why = error instanceof Error ? error.message : error;
  ui.notifications.error(`Rollbook is not connected. ${why}`, { permanent: true });
}
