// The next steps of a roll, such as spending luck or rolling damage, as buttons on the roll itself.

import { isKeptRoll } from "../api/schemas.js";
import { nameOf } from "../characters/roster.js";
import { oneAtATime } from "../forms/pressing.js";
import { refusalNote } from "../forms/wording.js";
import { removeOnceRead } from "../ui/alerts.js";
import { button, h, refill } from "../ui/dom.js";
import { live } from "../ui/live.js";
import { isRecord } from "../ui/values.js";
import { offersOf, play } from "./playing.js";

/** @import { Audience, BodySchema, Table } from "#page" */

/**
 * The offers that follow up the action `roll`, for as long as there are any. With no `audience` a step is as hidden as
 * its roll.
 * @param {Table} table @param {number} roll
 * @param {{ audience?: Audience, onPlayed?(reply: Api.ActionReply): void }} options
 */
export function nextSteps(table, roll, { audience, onPlayed } = {}) {
  const view = h("div.next-steps");
  const once = oneAtATime(view);

  /** @param {Api.OfferView} offer */
  async function take(offer) {
    const { route, command } = offer;
    view.querySelector(".problem")?.remove();
    const step = { offer, isTakenOver: false };
    table.announce("next-step", step);
    if (step.isTakenOver) return;
    try {
      const reply = await once(() => play(table, route, { ...command, ...audience?.read() }));
      onPlayed?.(reply);
    } catch (problem) {
      view.appendChild(refusalNote(problem)).scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {Api.OfferView[]} steps */
  function draw(steps) {
    const refusal = view.querySelector(".problem");
    const buttons = steps.map((offer) => button(offer.label, () => take(offer), "primary step"));
    refill(view, buttons, refusal);
    removeOnceRead(refusal);
  }

  live(table, view, { read: () => stepsAfter(table, roll), draw, onProblem: () => draw([]) });
  return view;
}

/**
 * Whether one press takes the offer, as a follow-up to that roll.
 * @param {Api.OfferView} offer @param {number | undefined} roll
 */
export const isStepAfter = ({ command, needs }, roll) =>
  roll !== undefined && command.of === roll && needs.length === 0;

/**
 * The steps of the one who rolled, and of the member's own characters, who may be able to meddle.
 * @param {Table} table @param {number} roll
 */
async function stepsAfter(table, roll) {
  const { characters, system, table: shared } = table.session;
  /** @param {unknown} state @param {BodySchema} schema */
  const keeps = (state, { properties }) =>
    Object.entries(state ?? {}).some(
      ([field, kept]) => isRecord(kept) && kept.action === roll && isKeptRoll(properties[field]),
    );
  const rollers = characters.filter(({ sheet }) => keeps(sheet, table.catalogue.sheetOf(system)));
  if (rollers.length === 0 && !keeps(shared, table.catalogue.sharedState)) return [];

  const acting = characters.filter((each) => each.owner === table.me.id || (table.isGm && rollers.includes(each)));
  const steps = acting.map(async (character) => {
    const by = acting.length > 1 ? `${nameOf(table, character)}: ` : "";
    const offers = await offersOf(table, character.id);
    return offers.filter((offer) => isStepAfter(offer, roll)).map((offer) => ({ ...offer, label: by + offer.label }));
  });
  return (await Promise.all(steps)).flat();
}
