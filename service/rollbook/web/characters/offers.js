// What a member can do with a character now, as buttons, with the questions that they ask and what came of them.

import { audienceFor } from "../actions/audience.js";
import { offersOf, play, whileShown } from "../actions/playing.js";
import { result, rollOf } from "../actions/result.js";
import { isStepAfter } from "../actions/steps.js";
import { oneAtATime } from "../forms/pressing.js";
import { refusalNote } from "../forms/wording.js";
import { isSeldomPlayed } from "../games/definition.js";
import { removeOnceRead } from "../ui/alerts.js";
import { fill, h, onceInSight, refill } from "../ui/dom.js";
import { live } from "../ui/live.js";
import { savedMovesButton } from "./editing.js";
import { prompt } from "./prompt.js";
import { standingNumbers } from "./standing.js";

/** @import { OfferButton, Offering, Table } from "#page" */
/** @import { Typed } from "../actions/fields.js" */

/**
 * @typedef {object} SheetWithOffers
 * @property {HTMLElement} element
 * @property {(offering: Offering) => Api.OfferView[]} draw Puts offers beside the parts that they are about, and gives
 *   those that it had no place for.
 * @property {(redraw: () => void) => void} onChange
 */

/** With more characters than this, each one's offers are read only while they are on the screen. */
const MOST_READ_UNSEEN = 12;
const FEWEST_FOLDED = 5;

/**
 * It keeps itself up to date, so make it once for each character.
 * @param {Table} table @param {string} id The character's. @param {SheetWithOffers} sheet
 */
export function characterOffers(table, id, sheet) {
  const audience = audienceFor(table, `character.${id}`);
  const standing = standingNumbers(table, id);
  const buttons = h("div.offer-buttons");
  const adjust = h("input", { type: "checkbox" });
  const adjusting = h(
    "label.chip",
    { title: "Add a modifier, a note or your own dice to the next action" },
    adjust,
    "Adjust first",
  );
  const settings = h("div.offer-settings", { hidden: true }, audience.element, adjusting);
  const replyBox = h("div.card-reply", { "aria-live": "polite", tabindex: -1 });
  const element = h("div.offers", { tabindex: -1 }, sheet.element, buttons, settings, replyBox);
  const once = oneAtATime(element);
  /** @type {Api.OfferView[]} */
  let offers = [];
  /** @type {number | undefined} */
  let shownRoll;
  /** @type {Map<string, () => Typed | undefined>} What is typed for each offer, until it is sent or cancelled. */
  const unsent = new Map();

  /** @type {OfferButton} */
  function offerButton(offer, content, look) {
    const name =
      content === undefined ? {} : { "aria-label": offer.label, title: offer.label, "data-brief": offer.brief };
    const attributes = { type: "button", class: look ?? ("of" in offer.command && "primary step"), ...name };
    return h("button", { ...attributes, onclick: () => take(standing.fillIn(offer)) }, content ?? offer.label);
  }

  function draw() {
    const unplaced = sheet.draw({ offers, offerButton, standing: standing.elementsFor(offers) });
    const shown = unplaced.filter((offer) => !isStepAfter(offer, shownRoll));
    const seldom = shown.filter((offer) => isSeldomPlayed(table, offer));
    const folded = seldom.length >= FEWEST_FOLDED ? seldom : [];
    /** @param {Api.OfferView[]} some */
    const buttonsFor = (some) => some.map((offer) => offerButton(offer));
    refill(
      buttons,
      buttonsFor(shown.filter((offer) => !folded.includes(offer))),
      offers.length > 0 && savedMovesButton(table, id, audience),
      folded.length > 0 &&
        h("details.more.other-moves", h("summary", "Other moves"), h("div.offer-buttons", buttonsFor(folded))),
    );
    audience.speakOf(id);
    settings.hidden = offers.length === 0;
  }

  /** @param {HTMLElement | null} content @param {number} [roll] The roll whose next steps the content has. */
  function show(content, roll) {
    const hadFocus = replyBox.contains(document.activeElement);
    fill(replyBox, content);
    if (roll !== shownRoll) {
      shownRoll = roll;
      draw();
    }
    if (hadFocus) (content ? replyBox : element).focus({ preventScroll: true });
    content?.scrollIntoView({ block: "nearest" });
  }

  /** @param {() => Promise<Api.ActionReply>} send */
  async function onSend(send) {
    const reply = await once(send);
    const dismiss = h(
      "button.quiet.dismiss",
      { type: "button", "aria-label": "Dismiss", onclick: () => show(null) },
      "✕",
    );
    show(h("div", result(table, reply, audience), dismiss), rollOf(reply));
  }

  /** @param {Api.OfferView} offer @param {boolean} isWhole */
  function ask(offer, isWhole) {
    const key = `${offer.label} ${offer.command.of}`;
    function onClose() {
      unsent.delete(key);
      show(null);
    }
    const asked = prompt(table, offer, { audience, onSend, onClose, typed: unsent.get(key)?.() }, isWhole);
    unsent.set(key, asked.typed);
    show(asked.element);
  }

  /** @param {Api.OfferView} offer */
  function take(offer) {
    const isAdjusted = adjust.checked;
    adjust.checked = false;
    if (offer.needs.length > 0 || offer.draft || isAdjusted) {
      // The page may scroll to it, and bring one of its buttons under the finger.
      once(async () => ask(offer, isAdjusted));
    } else {
      const send = () => play(table, offer.route, { ...offer.command, ...audience.read() });
      onSend(send).catch((problem) => show(refusalNote(problem)));
    }
  }

  live(table, element, {
    async read() {
      const areMany = table.session.characters.filter((each) => table.controls(each)).length > MOST_READ_UNSEEN;
      if (areMany) await new Promise((resolve) => onceInSight(element, () => resolve(null)));
      return offersOf(table, id);
    },
    draw(found) {
      offers = found;
      removeOnceRead(replyBox.querySelector(":scope > .problem"));
      draw();
    },
    onProblem: (problem) => fill(buttons, refusalNote(problem)),
  });
  whileShown(table, element, "next-step", (step) => {
    if (!adjust.checked || step.offer.command.character !== id) return;
    step.isTakenOver = true;
    table.announce("show-characters");
    take(step.offer);
  });
  sheet.onChange(draw);
  draw();
  return element;
}
