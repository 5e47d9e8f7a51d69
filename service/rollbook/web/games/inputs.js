// The fields for a move's inputs, which follow the choice of move.

import { folded } from "../characters/roster.js";
import { h, refill, whenChanged, withCode } from "../ui/dom.js";
import { label } from "../ui/words.js";
import { listsOf, named } from "./definition.js";

/** @import { Control, Field, FormState, Schema, Values } from "#page" */
/** @import { Nest } from "../forms/groups.js" */

/** @typedef {{ rule?: Api.GenericMoveRule, saved?: Api.GenericSavedMove }} ChosenMove */
/** @typedef {Partial<Record<Api.GenericInputRule["type"] & string, string[]>>} Names What an input of each type may name. */

const MOST_NUMBERS_LISTED = 7;

/**
 * It reads only what differs from the saved move and the game's defaults, and what it began with.
 * @param {Api.GenericGame} game @param {() => ChosenMove} chosen
 * @param {Field} described @param {FormState} form @param {Nest} nest @returns {Control}
 */
export function moveInputs(game, chosen, { value, required }, form, nest) {
  const element = h("div.wide.move-inputs");
  const given = /** @type {Values} */ (value ?? {});
  /** @type {(() => Values) | undefined} */
  let readInputs;

  /** @type {(rules: Api.GenericInputRule[], saved: Values, names: Names) => void} */
  const draw = whenChanged((rules, saved, names) => {
    const typed = readInputs?.() ?? given;
    const usual = (/** @type {Api.GenericInputRule} */ rule) => valueIn(saved, rule) ?? rule.default ?? unsaid(rule);
    const first = (/** @type {Api.GenericInputRule} */ rule) => valueIn(typed, rule) ?? usual(rule);
    const isSaved = Object.keys(saved).length > 0;
    /** @param {Api.GenericInputRule} rule */
    const isSettled = (rule) => (isSaved ? first(rule) : valueIn(given, rule)) !== undefined;
    /** In play, what is settled already is out of the way. @param {Api.GenericInputRule} rule */
    const isInSight = (rule) => !form.isForPlay || numbersOf(rule) || (rule.ask && !isSettled(rule));

    /** @param {Api.GenericInputRule[]} some */
    function fieldsFor(some) {
      const properties = Object.fromEntries(some.map((rule) => [rule.name, schemaOf(rule, first(rule), names)]));
      const shown = some.map((rule) => [rule.name, asShown(first(rule), properties[rule.name])]);
      return nest({ properties }, Object.fromEntries(shown));
    }

    const others = rules.filter((rule) => !isInSight(rule));
    const sets = [fieldsFor(rules.filter(isInSight)), fieldsFor(others)];
    const hasFormula = rules.some((rule) => isInSight(rule) && rule.type === "formula");
    element.hidden = rules.length === 0;
    refill(
      element,
      sets[0].element,
      hasFormula && formulaHint(game, names),
      others.length > 0 &&
        h("details.more", h("summary", label(others.map(({ name }) => name).join(", "))), sets[1].element),
    );
    readInputs = () => {
      const said = Object.assign({}, ...sets.map((fields) => fields.read()));
      const entries = rules.flatMap((rule) => {
        const now = asSent(said[rule.name]);
        // An empty text takes a saved move's input away.
        if (now === undefined) return valueIn(saved, rule) === undefined ? [] : [[rule.name, ""]];
        return String(now) !== String(usual(rule)) || valueIn(given, rule) !== undefined ? [[rule.name, now]] : [];
      });
      return Object.fromEntries(entries);
    };
  });

  function refresh() {
    const { rule, saved } = chosen();
    const { stats, tracks } = listsOf(form.table?.character(form.readField("character")));
    const names = {
      stat: stats && [...new Set([...stats, ...(game.stats ?? [])].map(({ name }) => name))],
      track: tracks?.map(({ name }) => name).filter((name) => !named(game.tracks, name)?.quiet),
    };
    draw(rule?.inputs ?? [], saved?.inputs ?? {}, names);
  }

  function read() {
    const inputs = readInputs?.() ?? given;
    return required || Object.keys(inputs).length > 0 ? inputs : undefined;
  }
  return { element, read, refresh };
}

/** @param {Values} inputs @param {Api.GenericInputRule} rule */
const valueIn = (inputs, { name }) => Object.entries(inputs).find(([key]) => folded(key) === folded(name))?.[1];

/** All the numbers that an input may be, if they are few. @param {Api.GenericInputRule} rule */
function numbersOf({ min, max }) {
  if (typeof min !== "number" || typeof max !== "number" || max - min >= MOST_NUMBERS_LISTED) return undefined;
  return Array.from({ length: max - min + 1 }, (_, place) => min + place);
}

/** @param {Api.GenericInputRule} rule */
const unsaid = (rule) => (numbersOf(rule) ? 0 : undefined);

/** @param {Api.GenericInputRule} rule @param {unknown} value @param {Names} names @returns {Schema} */
function schemaOf(rule, value, names) {
  const { name, type = "number", choices } = rule;
  const titled = { "x-title": label(name) };
  const listed = numbersOf(rule) ?? (choices?.length ? choices : names[type]);
  if (listed?.join() === "0,1" && (value === 0 || value === 1)) return { ...titled, type: "boolean" };
  // A value that a program wrote otherwise must not be lost from the list.
  const own = value === undefined || value === "" ? [] : [/** @type {string | number} */ (value)];
  if (listed) return { ...titled, enum: [...new Set([...listed, ...own])] };
  const takesNumbers = type === "number" || type === "formula";
  return { ...titled, ...(takesNumbers ? { anyOf: [{ type: "integer" }, { type: "string" }] } : { type: "string" }) };
}

/** @param {unknown} value @param {Schema} schema */
const asShown = (value, { type }) => (type === "boolean" ? value === 1 : value);
/** @param {unknown} value */
const asSent = (value) => (typeof value === "boolean" ? Number(value) : value);

/** @param {Api.GenericGame} game @param {Names} names */
function formulaHint({ stats = [] }, names) {
  const example = stats.find(({ beside }) => beside)?.name ?? names.stat?.[0];
  return example && h("p.hint", withCode(`A formula can read the sheet, as in \`1d8 + @{${example}}\`.`));
}
