// All that came of an action, shown where it was played, since a phone has the log on another tab.

import { nameOf, namesakeTag, statusOf } from "../characters/roster.js";
import { diceTray } from "../log/dice.js";
import { effectText, hiddenTag } from "../log/marks.js";
import { fill, h, tag } from "../ui/dom.js";
import { count, label } from "../ui/words.js";
import { whileShown } from "./playing.js";
import { nextSteps } from "./steps.js";

/** @import { Audience, Table } from "#page" */

const MOST_EFFECTS = 12;
const MOST_DICE = 4;

/**
 * The roll that an action made, or that it followed up.
 * @param {Api.ActionReply} reply
 */
export const rollOf = ({ action, events }) => /** @type {Api.AnyData | undefined} */ (events[0]?.data)?.of ?? action;

/**
 * It grows by the roll's next steps, wherever they are taken, and gives way to a ruling on any of it.
 * @param {Table} table @param {Api.ActionReply} reply @param {Audience} [audience]
 */
export function result(table, reply, audience) {
  if (reply.events.length === 0) return h("p.result", "Sent, and only the GM sees how it went.");
  const roll = rollOf(reply);
  const story = h("div.story");
  const box = h("div.result", story, nextSteps(table, roll, { audience, onPlayed: tell }));
  /** @type {Map<number, HTMLElement>} */
  const told = new Map();

  /** @param {Pick<Api.ActionReply, "action" | "events" | "characters">} played */
  function tell(played) {
    if (played.events.length > 0) told.set(played.action, account(table, played));
    fill(story, [...told.values()]);
  }

  /** @param {Api.Event[]} all */
  function hear(all) {
    for (const [action, events] of Map.groupBy(all, (event) => event.action)) {
      const { of } = /** @type {Api.AnyData} */ (events[0].data);
      if (of === roll && !told.has(action)) tell({ action, events, characters: [] });
    }
    if (all.some(({ seq }) => seq === table.revisedAt)) giveWayIfRuledOn();
  }

  async function giveWayIfRuledOn() {
    const standing = [...told.keys()].map((action) =>
      table.api.get(`/events/${action}`).then(
        ({ status }) => status === "standing",
        () => false,
      ),
    );
    if ((await Promise.all(standing)).every(Boolean)) return;
    told.clear();
    fill(story, h("p.hint", `A ruling has changed this. See #${reply.action} in the log.`));
  }

  tell(reply);
  whileShown(table, box, "events", hear);
  return box;
}

/** @param {Table} table @param {Pick<Api.ActionReply, "events" | "characters">} played */
function account(table, { events: [first, ...effects], characters }) {
  const more = effects.length - MOST_EFFECTS;
  const fallen = characters.flatMap((each) => {
    const status = statusOf(each) ?? "ok";
    return ["ok", "hurt"].includes(status) ? [] : tag(`${nameOf(table, each)}: ${label(status)}`, "bad");
  });
  return h(
    "div.account",
    diceTray(first.roll, first.data, MOST_DICE),
    h("p", first.text, " ", hiddenTag(table, first)),
    effects
      .slice(0, MOST_EFFECTS)
      .map((event) => h("p.effect", effectText(event, first), " ", namesakeTag(table, event))),
    more > 0 && h("p.effect", `and ${count(more, "more event")}, in the log`),
    fallen.length > 0 && h("p.byline", fallen),
  );
}
