// Follows a schema's hints to what they name: characters, members, the rulebook's lists, a sheet.

import { isDead, isRetired, nameOf } from "../characters/roster.js";
import { isRecord } from "../ui/values.js";
import { label } from "../ui/words.js";

/** @import { Choice, FormState, Schema } from "#page" */

/**
 * What a path such as `sheet.skills` or `lists.playbooks.{playbook}.options` leads to. Any other word is a field.
 * @param {string} path @param {FormState} form @returns {unknown}
 */
export function valueAt(path, { table, readField }) {
  const [root, ...steps] = path.replace(/\{(\w+)\}/g, (_, field) => String(readField(field))).split(".");
  /** @type {Record<string, () => unknown>} */
  const roots = {
    lists: () => table?.system.lists,
    options: () => table?.session.options,
    table: () => table?.session.table,
    sheet: () => table?.character(readField("character"))?.sheet,
  };
  if (!Object.hasOwn(roots, root)) return readField(root);
  return steps.reduce((found, step) => (isRecord(found) ? found[step] : undefined), roots[root]());
}

/** @param {unknown} collection @returns {string[]} */
export const namesIn = (collection) =>
  Array.isArray(collection) ? collection.map((item) => item.name ?? item) : Object.keys(collection ?? {});

/**
 * Whether a field has any place in the form, as that is filled in now.
 * @param {Schema} schema @param {FormState} form
 */
export function applies(schema, form) {
  /** @param {[string, unknown]} condition */
  const holds = ([path, wanted]) => {
    const found = valueAt(path, form);
    return typeof wanted === "boolean" ? wanted === (found !== undefined && found !== false) : wanted === found;
  };
  return schema["x-only-if"]?.some((each) => Object.entries(each).every(holds)) ?? true;
}

/** @param {string} reference @param {string} name @param {Schema} schema @param {FormState} form @returns {Choice[]} */
export function choicesFor(reference, name, schema, form) {
  if (reference === "character") return characters(name, schema, form);
  if (reference === "member") {
    const owners = form.table?.session.members.filter((member) => member.role !== "spectator") ?? [];
    return owners.map((member) => ({ value: member.id, text: member.name }));
  }
  const listed = valueAt(reference, form);
  const isWorded = reference.startsWith("lists.") && isRecord(listed);
  /** @param {string} value */
  const text = (value) => (isWorded && typeof listed[value] === "string" ? listed[value] : label(value));
  return namesIn(listed).map((value) => ({ value, text: text(value) }));
}

/** @param {string} name @param {Schema} schema @param {FormState} form @returns {Choice[]} */
function characters(name, schema, { table, values, readField, isForPlay }) {
  if (!table) return [];
  const actor = (schema["x-another"] || schema["x-in-game"] === "targets") && readField("character");
  /** @param {Api.CharacterView} each */
  const isLeftOut = (each) => schema["x-another"] && each.id === actor;
  /** @param {Api.CharacterView} each */
  const fits = (each) =>
    !isRetired(table, each) && !isDead(each) && !isLeftOut(each) && (name !== "character" || table.controls(each));
  // A ruling amends what was asked long ago, perhaps of one who has since died.
  const named = isForPlay ? [] : [values[name]].flat();
  // The first target is the one that Enter takes, so the actor's own side, the players' or the GM's, comes last.
  /** @param {Api.CharacterView} each */
  const isAlly = (each) => Boolean(actor) && !each.owner === !table.character(actor)?.owner;
  return table.session.characters
    .filter((each) => fits(each) || named.includes(each.id))
    .sort((a, b) => Number(isAlly(a)) - Number(isAlly(b)) || Number(a.id === actor) - Number(b.id === actor))
    .map((each) => ({ value: each.id, text: nameOf(table, each) }));
}
