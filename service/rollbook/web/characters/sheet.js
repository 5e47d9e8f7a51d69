// Any rulebook's sheet or shared state, laid out by its schema, with each offer beside the part that it is about.

import { gameOf, named } from "../games/definition.js";
import { button, h, tag } from "../ui/dom.js";
import { describe, facts, inFull } from "../ui/values.js";
import { number, signed } from "../ui/words.js";
import { gauge, toneOfHealth } from "./gauges.js";
import { partsByLook } from "./parts.js";
import { isDead, isRetired, nameOf } from "./roster.js";

/** @import { Child, Offering, Schema, Table, Values } from "#page" */
/** @import { Part } from "./parts.js" */

/**
 * @typedef {object} Surroundings
 * @property {Api.CharacterView[]} [characters] Those whom it may name, if not today's.
 * @property {Api.Health} [health]
 * @property {Api.NamedValue[]} [derived] The stats that the game works out from the sheet.
 * @property {(path: string) => void} [onNumber] For a click on a number that nothing rolls.
 */

const MOST_COLUMNS = 4;

/** Five tiles stand as three and two, not as four and one. @param {number} tiles */
const evenColumns = (tiles) => Math.ceil(tiles / Math.ceil(tiles / MOST_COLUMNS));

/**
 * Gives the `content`, and the offers that it had no place for.
 * @param {Table} table @param {Values} sheet @param {Schema} schema
 * @param {Surroundings & Partial<Offering>} surroundings
 */
export function sheetBody(table, sheet, schema, surroundings = {}) {
  const { characters = table.session.characters, health, offers = [], offerButton, standing, onNumber } = surroundings;
  const { derived = [] } = surroundings;
  const unplaced = new Set(offers);
  const parts = partsByLook(sheet, schema);
  const game = gameOf(table);
  /** @param {Api.NamedValue} stat */
  const scoreOf = (stat) => named(parts.tiles, named(game?.stats, stat.name)?.beside);

  /** @param {Api.OfferView} offer @param {Child} content @param {string} look */
  function place(offer, content, look) {
    unplaced.delete(offer);
    return offerButton?.(offer, content, look);
  }
  /** @param {string} path */
  const beside = (path) =>
    offers.filter((each) => each.about === path && each.brief).map((each) => place(each, each.brief, "brief"));
  /** @param {string} path @param {Child} content @param {string} look */
  const figure = (path, content, look) =>
    onNumber
      ? h(
          "button",
          { type: "button", class: `${look} figure`, title: "See the ledger", onclick: () => onNumber(path) },
          content,
        )
      : h("span", { class: look }, content);

  /** @param {Part} part */
  function tile(part) {
    const { path, name, value } = part;
    const modifiers = derived
      .filter((each) => scoreOf(each) === part)
      .map((each) => [" ", h("span.modifier", { title: each.name }, signed(Number(each.value)))]);
    const face = [h("b", number(Number(value)), modifiers), " ", h("small", name)];
    const roll = offers.find((each) => each.about === path && !each.brief);
    return h("li", roll ? place(roll, face, "tile") : figure(path, face, "tile"), beside(path));
  }

  /** @param {Part} part */
  const tally = ({ path, name, value }) =>
    h("li", figure(path, [name, " ", h("b", number(Number(value)))], "count"), beside(path));

  /** @param {Part} part */
  function bar({ path, name, value }) {
    const track = /** @type {Api.Health} */ (value);
    if (track.current === 0 && named(game?.tracks, name)?.quiet) return null;
    const isHealth = health && named([{ name }], table.session.options.health);
    const tone = isHealth ? toneOfHealth(health.status) : "accent";
    const after = h("span.nudges", beside(path));
    return gauge(name, track, { tone, figure: (words) => figure(path, words, "amount"), after, isNamed: true });
  }

  /** For a sheet with no tracks. In one that has them, one of those is the health. @param {Api.Health} amount */
  const healthBar = (amount) =>
    gauge("Health", amount, {
      tone: toneOfHealth(amount.status),
      figure: (words) => figure("health", words, "amount"),
    });

  /** @param {Part} part */
  const flag = ({ path, name }) => h("span.flag", tag(name, "accent"), beside(path));

  /** @param {Part} part */
  const item = ({ path, name, value }) =>
    h("li", h("p", h("strong", name), " ", h("span.hint", describe(table, value))), beside(path));

  /** A saved move, which is only a name where it can't be played now. @param {Part} part */
  function savedMove({ path, name, value }) {
    const { move, inputs } = /** @type {Api.GenericSavedMove} */ (value);
    const offer = offers.find((each) => each.about === path);
    const element = (offer && place(offer, name, "saved-move")) ?? tag(name);
    element.title = inputs ? `${move}: ${inFull(table, inputs)}` : move;
    return element;
  }

  function otherDerived() {
    const others = derived.filter((each) => !scoreOf(each));
    const counts = others.map(({ name, value }) => h("li", name, " ", h("b", number(Number(value)))));
    return others.length > 0 && h("details.more.derived", h("summary", "Worked out"), h("ul.tallies", counts));
  }

  /** @param {Part} part */
  function turn({ value }) {
    const { character: id, action, audience, is_up, ...rest } = /** @type {Values} */ (value);
    const character = characters.find((each) => each.id === id);
    const name = character ? nameOf(table, character, characters) : String(id);
    const isGone = character && (isDead(character) || isRetired(table, character));
    const ranks = Object.values(rest).map((each) => describe(table, each));
    return h(
      "li",
      { "aria-current": Boolean(is_up) && "true" },
      isGone ? h("s", name) : button(name, () => table.announce("show-card", String(id)), "link"),
      " ",
      h("b", ranks.join(" ")),
    );
  }

  /** A roll that the sheet remembers is one click from its whole story. @param {Part} part @returns {[string, Child]} */
  function keptRoll({ name, value }) {
    const { action, total, face, outcome } = /** @type {Values} */ (value);
    const told = [total ?? face, outcome].filter((each) => each !== undefined).map((each) => describe(table, each));
    return [
      name,
      [
        button(`#${action}`, () => table.announce("explain", Number(action)), "link"),
        told.length > 0 && ` · ${told.join(", ")}`,
      ],
    ];
  }

  /** @param {Part} part @returns {[string, Child]} */
  const fact = ({ path, name, value }) => [name, [describe(table, value, path), beside(path)]];
  /** @param {Parameters<typeof h>[0]} selector @param {Part[] | undefined} some @param {(part: Part) => Child} draw */
  const section = (selector, some, draw) => some && h(selector, some.map(draw));

  const content = [
    parts.bars ? section("div.gauges", parts.bars, bar) : health && health.max > 0 && healthBar(health),
    parts.tiles && h("ul.scores", { "--columns": evenColumns(parts.tiles.length) }, parts.tiles.map(tile)),
    standing,
    otherDerived(),
    section("ul.tallies", parts.tally, tally),
    section("p.byline", parts.tags, flag),
    section("ol.order", parts.order, turn),
    section("div.offer-buttons", parts.buttons, savedMove),
    section("ul.sheet-items", parts.items, item),
    facts([...(parts.facts ?? []).map(fact), ...(parts.roll ?? []).map(keptRoll)]),
  ];
  return { content, unplaced: [...unplaced] };
}
