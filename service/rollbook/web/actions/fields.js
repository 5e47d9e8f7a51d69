// A game action's fields, from their first values to the command that they give.

import { plain } from "../api/schemas.js";
import { folded } from "../characters/roster.js";
import { changesBetween, fieldSet } from "../forms/fields.js";
import { isSame, merged } from "../forms/merging.js";
import { titleOf } from "../forms/wording.js";
import { asTheSheetIs, editingFields, withOnlyChanges } from "./edits.js";
import { fieldsLeftOut, offersOf } from "./playing.js";

/** @import { FieldOptions, GameAction, Table, Values } from "#page" */

/** @typedef {{ before: Values, after: Values }} Typed What some fields began with, and what a person made of that. */

/**
 * @typedef {object} Filled
 * @property {string[]} [needs] Fields that must be filled in, whatever the schema says.
 * @property {boolean} [isDraft] The values say how things stand, so there is nothing to send until they are changed.
 * @property {Typed} [typed] Changes that were made in an earlier drawing of the form, and not sent.
 */

/** @typedef {Pick<FieldOptions, "values" | "only" | "omit" | "fold"> & Filled} Start */

/**
 * `values` of fields that are omitted go into the command as they are.
 * @param {Table} table @param {GameAction} action @param {Start} start
 */
export function actionFields(table, { schema, command: type }, start) {
  const { values = {}, omit = [], needs = [], isDraft, typed: earlier, ...layout } = start;
  const edits = editingFields(schema);
  const editing = edits.flatMap(({ name, removing }) => [name, removing ?? []].flat());
  const required = [...(schema.required ?? []), ...needs].filter((name) => !editing.includes(name));
  const leftOut = [...omit, ...fieldsLeftOut(table), ...edits.flatMap(({ removing }) => removing ?? [])];
  const given = Object.fromEntries(Object.entries(values).filter(([name]) => omit.includes(name)));
  const sheetNow = () => asTheSheetIs(table, schema, values.character);

  /** @param {Values} shown @param {Values} [untouched] */
  const draw = (shown, untouched) =>
    fieldSet(
      { ...schema, required },
      { table, fold: true, isForPlay: true, ...layout, values: shown, untouched, omit: leftOut },
    );

  const firstSheet = sheetNow();
  const fresh = draw({ ...values, ...firstSheet });
  const before = fresh.read();
  const fields = earlier ? draw({ ...given, ...merged(earlier.before, earlier.after, before) }, before) : fresh;

  /** What the fields would begin with, if they were drawn now. */
  function present() {
    if (isSame(sheetNow(), firstSheet)) return before;
    const now = draw({ ...values, ...sheetNow() }).read();
    return { ...before, ...Object.fromEntries(edits.map(({ name }) => [name, now[name]])) };
  }

  /** @returns {Values} */
  function command() {
    const now = present();
    return { ...given, ...withOnlyChanges(schema, now, merged(before, fields.read(), now)), type };
  }

  function isUnchanged() {
    if (edits.length === 0) return Boolean(isDraft) && isSame(fields.read(), before);
    const said = command();
    return editing.every((name) => !(name in said));
  }

  /** The titles of the parts of the sheet that have changed since the fields were drawn. */
  function outdated() {
    const now = present();
    const changed = edits.filter(({ name }) => !isSame(before[name], now[name]));
    const names = changed.flatMap(({ name, schema: field }) =>
      field.items ? name : Object.keys(changesBetween(Object(before[name]), Object(now[name]))),
    );
    return names.map(titleOf);
  }

  /** @param {string[]} [except] Fields whose changes to drop. @returns {Typed | undefined} */
  function typed(except = []) {
    /** @param {Values} said */
    const rest = (said) => Object.fromEntries(Object.entries(said).filter(([name]) => !except.includes(name)));
    const changes = { before: rest(before), after: rest(fields.read()) };
    return isSame(changes.before, changes.after) ? undefined : changes;
  }

  /**
   * Where to start afresh, if the fields now tell of another sheet, or of something on it that has a draft.
   * @returns {Promise<Start | undefined>}
   */
  async function otherStart() {
    const said = command();
    const { character } = said;
    if (typeof character !== "string") return undefined;
    if (edits.length > 0) {
      if (character === values.character) return undefined;
      return { values: { character }, typed: typed(["character", ...editing]) };
    }

    const [name, path] = namingField(schema) ?? [];
    if (!name || !path || typeof said[name] !== "string") return undefined;
    if (isDraft && character === values.character && said[name] === values[name]) return undefined;
    const about = folded(`${path.replace(/^sheet\./, "")}.${said[name]}`);
    const offers = await offersOf(table, character).catch(() => []);
    const draft = offers.find((each) => each.draft && each.command.type === type && folded(each.about ?? "") === about);
    return draft && { values: draft.command, isDraft: true, typed: typed(required) };
  }

  /** Who acts, and with what, is usually the same next time. All else was meant for this once. */
  function lasting() {
    /** @param {[string, unknown]} entry */
    const lasts = ([name]) => {
      const field = plain(schema.properties[name]);
      return required.includes(name) && (field.enum || field["x-refers-to"] || field.items?.["x-refers-to"]);
    };
    return Object.fromEntries(Object.entries(fields.read()).filter(lasts));
  }

  /** Where to start so as to draw these fields again, on the present sheet and with what was typed. @returns {Start} */
  const resumed = () => ({ ...start, typed: typed() });

  return { ...fields, command, isUnchanged, outdated, otherStart, lasting, resumed };
}

/** @param {GameAction["schema"]} schema */
const namingField = ({ properties }) =>
  Object.entries(properties)
    .map(([name, field]) => [name, plain(field)["x-may-name"]])
    .find(([, path]) => path);
