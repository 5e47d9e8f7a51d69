// From Foundry to the log: one deed at a time, on behalf of its user.

import { Problem } from "../../client/index.js";
import { crossOff } from "./journal.js";
import { externalId, refusal } from "./log.js";
import { gms, notify } from "./notices.js";
import { characterFor, memberFor } from "./roster.js";
import { refitting, routeFor, trackField } from "./tracks.js";

/** @import * as Api from "../../client/api.js" */
/** @import { Log } from "./log.js" */
/** @import { Changed, Deed, Disputed, Logged, Pending, Rolled } from "./types.js" */
/** @typedef {{ user?: User.Implementation, member?: string }} Acting */

const NOUNS = { roll: "a roll", change: "a change of hit points", dispute: "a dispute" };

/**
 * Logs a deed unless that was done, by whichever GM. One that Rollbook refuses is told of, and holds up no other.
 * @param {Log} log @param {Pending} pending
 */
export async function report(log, { deed, user }) {
  /** @type {Logged | undefined} */
  let logged = await log.find(deed.id);
  try {
    logged ??= { action: (await send(log, deed, user)).action, status: "standing" };
  } catch (error) {
    const { message } = refusal(error);
    logged = await log.find(deed.id); // the same GM may be here twice, in two tabs
    const readers = [...gms(), ...(deed.kind === "dispute" && user ? [user] : [])];
    if (!logged)
      await notify(`Rollbook refused ${NOUNS[deed.kind]} by ${user?.name ?? "a former user"}. ${message}`, readers);
  }
  await crossOff(deed, logged ? { action: logged.action, status: logged.status } : { status: "refused" });
}

/** @param {Log} log @param {Deed} deed @param {User.Implementation} [user] */
async function send(log, deed, user) {
  await log.read();
  const acting = { user, member: user && (await memberFor(log, user)) };
  if (deed.kind === "roll") return sendRoll(log, deed, acting);
  return deed.kind === "change" ? sendChange(log, deed, acting) : sendDispute(log, deed, acting);
}

/** @param {Log} log @param {Rolled} deed @param {Acting} acting */
async function sendRoll(log, { id, who, roll }, acting) {
  const character = who && (await characterFor(log, who, { ...acting, rollsOpenly: roll.visibility === "public" }));
  const fields = { ...roll, character: character?.id, external_id: externalId(id) };
  return log.outbox.post("/reported-rolls", { ...fields, dialect: "foundry" }, { onBehalfOf: acting.member });
}

/** @param {Log} log @param {Changed} deed @param {Acting} acting */
async function sendChange(log, { id, who, pool = "health", from, to, cause }, acting) {
  const character = await characterFor(log, who, acting);
  if (!character) throw new Problem({ detail: `It has no character for ${who.name}.` });
  const refit = refitting(log, character, pool, from, to);
  if (refit) {
    await log.outbox
      .post("/generic/sheet-changes", { ...refit, external_id: externalId(`${id}-track`) })
      .catch(refusal);
  }

  const onBehalfOf = acting.member;
  const found = await Promise.all((cause?.split(" ") ?? []).map((roll) => log.find(roll, { onBehalfOf })));
  const parts = partsOf(Math.abs(to.value - from), found);
  /** @param {object} part @param {string} partId */
  const post = (part, partId) => {
    const fields = { character: character.id, ...trackField(pool), ...part, external_id: externalId(partId) };
    return log.outbox.post(routeFor(from, to.value), fields, { onBehalfOf });
  };
  // The last part has the deed's own id, so the deed counts as logged only once all are.
  for (const [place, part] of parts.slice(0, -1).entries()) {
    if (!(await log.find(`${id}-${place}`))) await post(part, `${id}-${place}`);
  }
  return post(parts[parts.length - 1], id);
}

/**
 * An amount as one part for each roll that it comes from, so that a ruling on a roll reaches that roll's part alone.
 * @param {number} amount @param {(Api.Event | undefined)[]} found
 */
function partsOf(amount, found) {
  const rolls = found.filter((roll) => roll !== undefined);
  const totals = rolls.map(({ data }) => (data.type === "dice.reported" ? Math.max(data.total, 0) : 0));
  let [sumLeft, amountLeft] = [totals.reduce((sum, total) => sum + total, 0), amount];
  if (sumLeft === 0) return [amountFrom(amount, rolls[0])];
  return rolls.flatMap((roll, place) => {
    const share = totals[place] && Math.round((amountLeft * totals[place]) / sumLeft);
    sumLeft -= totals[place];
    amountLeft -= share;
    return share ? [amountFrom(share, roll)] : [];
  });
}

/**
 * An amount that is the roll's whole total follows it through a reroll. Any other falls when that total changes.
 * @param {number} amount @param {Api.Event} [roll]
 */
function amountFrom(amount, roll) {
  if (!roll || roll.status === "void") return { amount };
  const isWhole = roll.status === "standing" && roll.data.type === "dice.reported" && roll.data.total === amount;
  return { cause: roll.action, ...(isWhole ? { total_of: roll.action } : { amount }) };
}

/** @param {Log} log @param {Disputed} deed @param {Acting} acting */
async function sendDispute(log, { id, target, reason }, { member }) {
  const roll = await log.find(target);
  if (!roll) throw new Problem({ detail: "The roll is not in the log." });
  const fields = { target: roll.action, reason, external_id: externalId(id) };
  return log.outbox.post("/disputes", fields, { onBehalfOf: member });
}
