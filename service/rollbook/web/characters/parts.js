// Takes a sheet apart by its schema. A value's own keys say nothing, since a table may name a stat as it likes.

import { isKeptRoll, plain } from "../api/schemas.js";
import { isRecord } from "../ui/values.js";
import { label } from "../ui/words.js";

/** @import { Schema, Values } from "#page" */

/** @typedef {{ path: string, name: string, value: unknown }} Part */
/** @typedef {"tiles" | "tally" | "bars" | "tags" | "order" | "buttons" | "items" | "roll" | "facts"} Look */

/**
 * Each number, track, flag or item, with the path by which offers and ledgers know it.
 * @param {Values} sheet @param {Schema} schema @returns {Partial<Record<Look, Part[]>>}
 */
export function partsByLook(sheet, { properties = {} }) {
  const parts = Object.entries(sheet).flatMap(([field, value]) => partsOf(field, value, plain(properties[field])));
  return Object.groupBy(parts, (part) => part.look);
}

/** @param {string} field @param {unknown} value @param {Schema} schema @returns {(Part & { look: Look })[]} */
function partsOf(field, value, schema) {
  const shownAs = schema["x-shown-as"];
  if (shownAs === "health" || "const" in schema || [null, false, ""].some((blank) => blank === value)) return [];
  /** @param {Look} look */
  const whole = (look) => [{ look, path: field, name: label(field), value }];
  /** @param {Look} look @param {unknown} name @param {unknown} inner */
  const one = (look, name, inner) => {
    // The names in a list are the table's own, and read as they were typed.
    return {
      look,
      path: `${field}.${name}`,
      name: Array.isArray(value) ? String(name) : label(String(name)),
      value: inner,
    };
  };

  if (isKeptRoll(schema)) return whole("roll");
  if (typeof value === "number") return whole(shownAs === "tally" ? "tally" : "tiles");
  if (value === true) return whole("tags");
  if (Array.isArray(value)) {
    if (shownAs) return value.map((each) => one(shownAs, each.name ?? each, each));
    const { name, ...rest } = schema.items?.properties ?? {};
    if (!name) return value.length > 0 ? whole("facts") : [];
    const isScore = Object.keys(rest).join() === "value" && rest.value.type === "integer";
    return value.map(({ name, ...own }) => (isScore ? one("tiles", name, own.value) : one("items", name, own)));
  }
  if (!isRecord(value)) return whole("facts");
  if (schema.properties)
    return Object.entries(value).flatMap(([key, each]) => partsOf(key, each, plain(schema.properties?.[key])));
  return Object.entries(value).map(([key, each]) => one(typeof each === "number" ? "tiles" : "items", key, each));
}
