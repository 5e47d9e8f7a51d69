// Playing from a character's offers, with no knowledge of their game.

/** @import * as Api from "./api.js" */
/** @import { Routes } from "./routes.js" */

/**
 * Posts an offer, with answers to its `needs` and any other of its action's fields. `inputs` add to the offer's own.
 * @param {Routes<Api.InSession>} seat A seat or an outbox.
 * @param {Api.OfferView} offer @param {Record<string, unknown>} [answers] @param {Api.Options} [options]
 * @returns {Promise<Api.ActionReply>}
 */
export async function takeOffer(seat, { label, route, command, needs }, answers = {}, options = {}) {
  // What an offer holds for these is only an example, such as its own character as the target.
  const missing = needs.filter((name) => answers[name] === undefined);
  if (missing.length > 0) throw new TypeError(`${label} needs ${missing.join(" and ")}.`);
  const inputs = answers.inputs ? { inputs: Object.assign({}, command.inputs, answers.inputs) } : {};
  return seat.send("post", /** @type {never} */ (route), { ...command, ...answers, ...inputs }, options);
}
