// Carries what a person typed over to newer values.

import { isRecord } from "../ui/values.js";

/** @import { Values } from "#page" */

/** @param {unknown} one @param {unknown} other */
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * A three-way merge: `present`, with the changes that made `typed` out of `before`. Where both changed one value, the
 * typed one wins. Objects are merged by key, and lists by their items' names.
 * @param {Values} before @param {Values} typed @param {Values} present @returns {Values}
 */
export function merged(before, typed, present) {
  const names = Object.keys({ ...present, ...typed });
  const entries = names.map((name) => [name, mergedValue(before[name], typed[name], present[name])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** @param {unknown} before @param {unknown} typed @param {unknown} present @returns {unknown} */
function mergedValue(before, typed, present) {
  if (isSame(before, typed)) return present;
  if (isSame(before, present)) return typed;
  if (isRecord(present)) return merged(Object(before), Object(typed), present);
  if (Array.isArray(before) || Array.isArray(present))
    return mergedList(listOf(before), listOf(typed), listOf(present));
  return typed;
}

/** @param {unknown} value @returns {unknown[]} */
const listOf = (value) => (Array.isArray(value) ? value : []);

/** @param {unknown[]} before @param {unknown[]} typed @param {unknown[]} present */
function mergedList(before, typed, present) {
  /** @param {unknown} item */
  const nameOf = (item) => (isRecord(item) ? item.name : item);
  /** @param {unknown[]} list @param {unknown} item */
  const namesake = (list, item) => list.find((each) => nameOf(each) === nameOf(item));
  const kept = typed.map((item) => mergedValue(namesake(before, item), item, namesake(present, item)));
  const added = present.filter((item) => namesake([...before, ...typed], item) === undefined);
  const items = [...kept, ...added].filter((item) => item !== undefined);
  return items.length > 0 ? items : undefined;
}
