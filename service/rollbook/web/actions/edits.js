// Fields that begin as a character's sheet is, and send only what was changed in them.

import { plain } from "../api/schemas.js";
import { changesBetween } from "../forms/fields.js";
import { valueAt } from "../forms/references.js";
import { isRecord } from "../ui/values.js";

/** @import { BodySchema, Schema, Table, Values } from "#page" */

/** @param {BodySchema} schema */
export const editingFields = ({ properties }) =>
  Object.entries(properties).flatMap(([name, field]) => {
    const edits = plain(field)["x-edits"];
    return edits ? { name, schema: plain(field), ...edits } : [];
  });

/** @param {Table} table @param {BodySchema} schema @param {unknown} character @returns {Values} */
export function asTheSheetIs(table, schema, character) {
  const form = { table, values: {}, readField: () => character };
  return Object.fromEntries(editingFields(schema).map(({ name, path }) => [name, valueAt(path, form)]));
}

/**
 * What was not touched stays out of the command, so a wound that is dealt meanwhile is not undone.
 * @param {BodySchema} schema @param {Values} before @param {Values} after
 */
export function withOnlyChanges(schema, before, after) {
  const command = { ...after };
  for (const { name, schema: field, removing } of editingFields(schema)) {
    delete command[name];
    if (!field.items) {
      const changes = changedIn(field, Object(before[name]), Object(after[name]));
      if (Object.keys(changes).length > 0) command[name] = changes;
      continue;
    }
    const [old, now] = [before, after].map((said) => /** @type {Values[]} */ (said[name] ?? []));
    const changed = changedRows(field.items, old, now);
    const gone = old.map((row) => row.name).filter((each) => !now.some((row) => row.name === each));
    if (changed.length > 0) command[name] = changed;
    if (removing && gone.length > 0) command[removing] = [command[removing] ?? [], gone].flat();
  }
  return command;
}

/** @param {Schema} item @param {Values[]} old @param {Values[]} now */
function changedRows(item, old, now) {
  return now.flatMap((row) => {
    const was = old.find((each) => each.name === row.name);
    if (!was) return row;
    const changes = changedIn(item, was, row);
    // An object in a row, such as a saved move's inputs, is replaced whole.
    const objects = Object.keys(row).filter((name) => isRecord(row[name]));
    const needed = Object.fromEntries([...(item.required ?? []), ...objects].map((name) => [name, row[name]]));
    return Object.keys(changes).length > 0 ? { ...needed, ...changes } : [];
  });
}

/**
 * A field that was emptied is sent as empty, if it can be so.
 * @param {Schema} schema @param {Values} before @param {Values} after @returns {Values}
 */
function changedIn({ properties = {} }, before, after) {
  /** @param {Schema} field */
  const emptied = (field) => {
    if (field.anyOf?.some((kind) => kind.type === "null")) return null;
    return field.type === "array" ? [] : field.type === "object" ? {} : field["x-default"];
  };
  const changes = Object.entries(changesBetween(before, after));
  const sent = changes.map(([name, value]) => [name, value ?? emptied(properties[name])]);
  return Object.fromEntries(sent.filter(([, value]) => value !== undefined));
}
