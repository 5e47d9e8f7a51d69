// One character: who they are, their sheet and, for whoever plays them, what they can do now.

import { openLedger } from "../records/ledger.js";
import { h, refill, tag, whenChanged } from "../ui/dom.js";
import { label } from "../ui/words.js";
import { editCharacter } from "./editing.js";
import { toneOfHealth } from "./gauges.js";
import { characterOffers } from "./offers.js";
import { nameOf, statusOf } from "./roster.js";
import { sheetBody } from "./sheet.js";

/** @import { Offering, Table } from "#page" */

/** @type {Record<Api.Shows, string>} */
const SECRECY = { name: "Secret", rolls: "Secret, but for rolls", nothing: "Unknown to players" };

/**
 * `show` draws the character anew, among the others of their time. What is being typed on the card stays.
 * @param {Table} table @param {Api.CharacterView} character
 * @param {{ isPlayed: boolean }} options Whether the member controls them, and it is the present.
 */
export function characterCard(table, character, { isPlayed }) {
  const header = h("header");
  const sheet = h("div.sheet");
  const schema = table.catalogue.sheetOf(table.session.system);
  /** @type {() => unknown} */
  let redraw = drawSheet;

  /** @param {Offering} [offering] */
  function drawSheet(offering) {
    if (!character.sheet || character.retired) return [];
    const onNumber = (/** @type {string} */ path) => openLedger(table, character.id, path);
    const { health, derived } = character;
    const body = sheetBody(table, character.sheet, schema, { health, derived, onNumber, ...offering });
    refill(sheet, body.content);
    return body.unplaced;
  }

  const withOffers = { element: sheet, draw: drawSheet, onChange: (/** @type {() => void} */ draw) => (redraw = draw) };
  const element = h("article.card.character", { "data-character": character.id }, header);
  element.append(isPlayed ? characterOffers(table, character.id, withOffers) : sheet);

  /** @type {(shown: Api.CharacterView, name: string, player: string | null) => void} */
  const draw = whenChanged((shown, name, player) => {
    character = shown;
    const { secret, shows = "name", retired } = shown;
    const status = statusOf(shown) ?? "ok";
    const edit = { type: "button", "aria-label": `Edit ${name}`, onclick: () => editCharacter(table, character) };
    element.ariaLabel = name;
    element.toggleAttribute("data-retired", Boolean(retired));
    sheet.hidden = !shown.sheet || Boolean(retired);
    const byline = h(
      "p.byline",
      shown.sheet && h("span.abridged", player ?? "GM's character"),
      (secret || !shown.sheet) && tag(SECRECY[shown.sheet ? shows : "name"], "secret"),
      retired ? tag("Retired") : status !== "ok" && tag(label(status), toneOfHealth(status)),
    );
    // A click on a stat rolls it, and a retired character shows no numbers.
    const ledger = {
      type: "button",
      "aria-label": `The ledger of ${name}`,
      onclick: () => openLedger(table, shown.id),
    };
    const buttons = [shown.sheet && h("button.quiet", ledger, "Ledger"), isPlayed && h("button.quiet", edit, "Edit")];
    refill(header, h("div", h("h3.abridged", name), byline), buttons);
    redraw();
  });

  /** @param {Api.CharacterView} shown @param {Api.CharacterView[]} others */
  const show = (shown, others) =>
    draw(shown, nameOf(table, shown, others), shown.owner ? table.memberName(shown.owner) : null);
  return { element, show };
}
