// The inputs that are made of other fields: an object, an object by its keys, and a list of objects.

import { button, h, refill, whenChanged } from "../ui/dom.js";
import { isRecord } from "../ui/values.js";
import { label } from "../ui/words.js";
import { inPlainWords } from "./wording.js";

/** @import { Control, Field, FieldSet, Schema, Values } from "#page" */

/** @typedef {(schema: Schema, values: Values) => FieldSet} Nest Makes the fields inside a field. */

const MOST_FIELDS_IN_A_LINE = 4;

/** @param {Values} said */
const unlessBlank = (said) => (Object.keys(said).length > 0 ? said : undefined);
/** @param {string} title @param {...(Element | false)} content */
const frame = (title, ...content) => h("fieldset.wide.group", h("legend", title), content);

/** @param {Field} described @param {Nest} nest @returns {Control} */
export function group({ title, schema, value }, nest) {
  const inner = nest(schema, isRecord(value) ? value : {});
  return { element: frame(title, inner.element), read: () => unlessBlank(inner.read()), refresh: inner.refresh };
}

/**
 * A field for each of the keys that the object may have.
 * @param {Field} described @param {Nest} nest @param {() => string[]} keys @returns {Control}
 */
export function keyed({ title, schema, value }, nest, keys) {
  const box = h("div");
  /** @type {FieldSet | undefined} */
  let inner;
  /** @type {(names: string[]) => void} */
  const draw = whenChanged((names) => {
    const properties = Object.fromEntries(
      names.map((name) => [name, { ...schema.additionalProperties, "x-title": label(name) }]),
    );
    inner = nest({ properties }, inner?.read() ?? (isRecord(value) ? value : {}));
    refill(box, inner.element);
  });
  return { element: frame(title, box), read: () => inner && unlessBlank(inner.read()), refresh: () => draw(keys()) };
}

/**
 * Rows to add and take away. One that is left blank is passed over.
 * @param {Field} described @param {Nest} nest @returns {Control}
 */
export function rows({ title, hint, schema, value }, nest) {
  const item = { ...schema.items, required: [] };
  const columns = Object.values(item.properties ?? {});
  const isLine = columns.length <= MOST_FIELDS_IN_A_LINE && columns.every(({ type }) => type !== "object");
  const list = h("ol.field-rows", { "data-lines": isLine });
  /** @type {Set<FieldSet>} */
  const all = new Set();
  const add = button(`Add to ${title.toLowerCase()}`, () => append({}).querySelector("input")?.focus(), "link");

  /** @param {Values} values */
  function append(values) {
    const fields = nest(item, values);
    const remove = () => {
      all.delete(fields);
      row.remove();
      add.focus();
      list.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const name = `Remove ${values.name ?? "this row"}`;
    const row = h(
      "li",
      fields.element,
      h("button.quiet", { type: "button", "aria-label": name, onclick: remove }, "✕"),
    );
    all.add(fields);
    return list.appendChild(row);
  }

  function read() {
    const said = [...all].map((fields) => fields.read()).filter(unlessBlank);
    return said.length > 0 ? said : undefined;
  }

  function refresh() {
    add.hidden = all.size >= (schema.maxItems ?? Infinity);
    for (const fields of all) fields.refresh();
  }

  for (const values of Array.isArray(value) ? value : []) append(values);
  return { element: frame(title, hint !== "" && h("p.hint", inPlainWords(hint)), list, add), read, refresh };
}
