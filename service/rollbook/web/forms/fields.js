// Turns a JSON Schema into fields, so that a new rulebook needs no code here.

import { gameControl } from "../games/controls.js";
import { last } from "../lists.js";
import { fill, h } from "../ui/dom.js";
import { whatIsLeft } from "./budget.js";
import * as controls from "./controls.js";
import { describeField } from "./describing.js";
import { group, keyed, rows } from "./groups.js";
import { isSame } from "./merging.js";
import { applies, namesIn, valueAt } from "./references.js";
import { titleOf } from "./wording.js";

/** @import { Control, Field, FieldOptions, FieldSet, FormState, Schema, Values } from "#page" */

export const COMMON_FIELDS = ["visibility", "faces", "cause", "entropy", "note", "meta", "external_id", "happened_at"];

const MOST_FIELDS_UNFOLDED = 6;
const MOST_CHIPS = 5;

/**
 * A schema's fields: the `element`, `read` for the request's body, `missing` for the titles of those that must still
 * be filled in, and `refresh` for when the table has changed. `read` leaves out what is blank, at its default or out
 * of place.
 * @param {Schema} schema @param {FieldOptions} options @returns {FieldSet}
 */
export function fieldSet(
  schema,
  { table, values = {}, untouched = values, only, omit = [], fold = false, isForPlay, outer } = {},
) {
  /** @type {Map<string, Field & Control>} */
  const fields = new Map();
  /** @param {string} name */
  const readField = (name) => (fields.has(name) ? fields.get(name)?.read() : (values[name] ?? outer?.readField(name)));
  /** @type {FormState} */
  const form = { table, values, readField, isForPlay };

  for (const name of only ?? Object.keys(schema.properties ?? {})) {
    const described = describeField(name, schema, form);
    if (omit.includes(name) || (described.schema["x-gm-only"] && table?.isGm === false)) continue;
    if (described.schema["x-in-game"] === "definition") continue; // it has an editor of its own
    const control = controlFor(described, form);
    control.element.dataset.field = name;
    fields.set(name, { ...described, ...control });
  }

  const sharing = [...fields.values()].filter((each) => each.schema["x-shares"]);
  const budget = h("p.budget.wide", { "aria-live": "polite" });
  const folded = Array.isArray(fold) ? fold.filter((name) => fields.has(name)) : fold ? namesToFold(fields) : [];
  const summary = h("summary");
  /** @param {string[]} names */
  const grid = (names) =>
    h(
      "div.fields",
      names.map((name) => [fields.get(name)?.element, fields.get(name) === last(sharing) && budget]),
    );
  const element = h(
    "div.field-set",
    { oninput: refresh, onchange: refresh }, // a character's skills follow the choice of character
    grid([...fields.keys()].filter((name) => !folded.includes(name))),
    folded.length > 0 && h("details.more", summary, grid(folded)),
  );

  function refresh() {
    for (const each of fields.values()) {
      each.refresh?.();
      showIf(each.element, applies(each.schema, form));
    }
    // What was typed into a fold goes into the request too, so it must not go unseen.
    const said = read();
    const set = folded.filter((name) => name in said && !isSame(said[name], untouched[name]));
    fill(summary, "More", set.length > 0 && h("b", ` · ${set.map(titleOf).join(", ")}`));
    const shared = sharing[0]?.schema["x-shares"];
    const given = sharing.map((each) => each.read()).filter((each) => typeof each === "number");
    if (shared) budget.textContent = whatIsLeft(shared, given, form);
  }

  const inPlace = () => [...fields].filter(([, each]) => applies(each.schema, form));

  function read() {
    const said = inPlace().map(([name, each]) => ({ name, value: each.read(), usual: each.schema.default }));
    const worthSending = said.filter(({ value, usual }) => value !== undefined && value !== usual);
    return Object.fromEntries(worthSending.map(({ name, value }) => [name, value]));
  }

  /** @param {Field & Control} each */
  const isMissing = (each) => (each.required || each.isNeeded?.()) && each.read() === undefined;
  const missing = () => inPlace().flatMap(([, each]) => (isMissing(each) ? each.title : []));

  refresh();
  return { element, read, refresh, missing };
}

/**
 * Shows or hides a field. A hidden one is disabled too, or the browser would insist on a field that nobody can see.
 * @param {HTMLElement} element @param {boolean} isShown
 */
function showIf(element, isShown) {
  element.toggleAttribute("data-out-of-place", !isShown);
  const control = element.matches("fieldset") ? element : element.querySelector("input, select, textarea");
  control?.toggleAttribute("disabled", !isShown);
}

/**
 * What to send so that `before` becomes `after`. A null takes a field away.
 * @param {Values} before @param {Values} after
 */
export function changesBetween(before, after) {
  const changed = Object.keys({ ...before, ...after }).filter((name) => !isSame(before[name], after[name]));
  return Object.fromEntries(changed.map((name) => [name, after[name] ?? null]));
}

/** @param {Field} described @param {FormState} form @returns {Control} */
function controlFor(described, form) {
  const { schema, reference, choices, required, takesNumbers } = described;
  const offering = { ...described, choices: choices ?? (() => []) };
  /** @param {Schema} inner @param {Values} values */
  const nest = (inner, values) => fieldSet(inner, { table: form.table, values, outer: form });
  const fromGame = gameControl(described, form, nest);
  if (fromGame) return fromGame;
  const keys = schema["x-keys"];
  if (keys) return keyed(described, nest, () => keys.flatMap((path) => namesIn(valueAt(path, form))));
  if (schema.items?.properties) return rows(described, nest);
  if (schema.type === "array") return choices ? controls.chips("checkbox", offering) : controls.list(described);
  if (schema.type === "object") return schema.properties ? group(described, nest) : controls.pairs(described);
  if (schema.type === "boolean") return controls.checkbox(described);
  if (required && schema.enum && (reference || schema.enum.length <= MOST_CHIPS))
    return controls.chips("radio", offering);
  if (takesNumbers || schema["x-may-name"] || (reference?.startsWith("lists.") && !schema.enum))
    return controls.suggested(offering);
  if (choices) return controls.select(offering);
  return schema.type === "integer" ? controls.integer(described) : controls.text(described);
}

/**
 * The fields that every action takes and, in a long form, those that are seldom filled in.
 * @param {Map<string, Field>} fields
 */
function namesToFold(fields) {
  const own = [...fields].filter(([name]) => !COMMON_FIELDS.includes(name));
  const seldomUsed = own.filter(([name, { required, schema, reference }]) => {
    const isLong = own.length > MOST_FIELDS_UNFOLDED;
    const isUsual = required || reference || schema["x-usual"] || (schema["x-only-if"] && !schema.items);
    return name === "id" || (isLong && !isUsual && schema.default === undefined);
  });
  return [...seldomUsed.map(([name]) => name), ...COMMON_FIELDS.filter((name) => fields.has(name))];
}
