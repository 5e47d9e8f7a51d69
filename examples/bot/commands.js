// Plays a line of chat, such as `Ilse: Longsword; targets=Ogre`. It knows no game, only the character's offers.

import { takeOffer } from "../../integrations/client/index.js";

/** @import * as Api from "../../integrations/client/api.js" */
/** @import { Seat } from "../../integrations/client/index.js" */

/**
 * Gives the lines to answer with. An action needs none, since its events come by the stream.
 * @param {Seat} seat @param {string} line @returns {Promise<string[]>}
 */
export async function obey(seat, line) {
  const [wish, ...settings] = line.normalize("NFKC").split(";");
  const [who, label] = splitAt(":", wish);
  const session = await seat.get("");
  const character = characterCalled(who, session);
  const { items: offers } = await seat.get(`/characters/${character}/offers`);
  if (!label) return offers.length > 0 ? offers.map((offer) => usage(offer, session)) : ["Nothing is on offer."];

  const offer = offers.find((each) => folded(each.label) === folded(label));
  if (!offer) return [`That is not on offer. Send "${who}" alone to see what is.`];
  const fields = settings.filter((each) => each.trim()).map((each) => splitAt("=", each));
  const answers = answersTo(offer, fields, session);
  if (offer.needs.some((name) => !(name in answers))) return [`Say it like this: ${who}: ${usage(offer, session)}`];
  await takeOffer(seat, offer, answers);
  return [];
}

/** @param {Api.OfferView} offer @param {string[][]} fields @param {Api.SessionView} session */
function answersTo({ command }, fields, session) {
  /** @type {Record<string, unknown>} */
  const answers = {};
  for (const [typedName, text] of fields) {
    const name = folded(typedName);
    if (!text) throw new Error(`Give "${typedName}" a value, after a "=".`);
    const list = text.split(",").map((each) => each.trim());
    if (name === "targets") answers.targets = list.map((each) => characterCalled(each, session));
    else if (command.type === "generic.move") answers.inputs = Object.assign({}, answers.inputs, { [name]: text });
    else if (Array.isArray(command[name])) answers[name] = list;
    else answers[name] = /^[+-]?\d+$/.test(text) ? Number(text) : text;
  }
  return answers;
}

/** An offer's label and what it asks for. @param {Api.OfferView} offer @param {Api.SessionView} session */
function usage({ label, command, needs, most_targets = 1 }, { options }) {
  const { game } = /** @type {{ game?: Api.GenericGame }} */ (options);
  const inputs = game?.moves?.find(({ name }) => name === command.move)?.inputs ?? [];
  const names = needs.flatMap((need) =>
    need === "inputs" ? inputs.flatMap(({ name, ask }) => (ask ? name : [])) : need,
  );
  return [label, ...names.map((name) => (name === "targets" && most_targets > 1 ? "targets=…, …" : `${name}=…`))].join(
    "; ",
  );
}

/** The id of the character with this id or name. @param {string} words @param {Api.SessionView} session */
function characterCalled(words, { characters }) {
  const named = characters.filter(({ name, retired }) => !retired && folded(name) === folded(words));
  const ids = characters.some(({ id }) => id === words) ? [words] : named.map(({ id }) => id);
  if (ids.length === 0) throw new Error(`Nobody is called "${words}".`);
  if (ids.length > 1) throw new Error(`Several are called "${words}". Use an id: ${ids.join(", ")}.`);
  return ids[0];
}

/** @param {string} text */
const folded = (text) => text.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();

/** What comes before and after the first mark. @param {string} mark @param {string} text */
function splitAt(mark, text) {
  const [before, ...after] = text.split(mark);
  return [before.trim(), after.join(mark).trim()];
}
