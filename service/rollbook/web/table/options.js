// The rulebook's options, as this table has set them.

import { fieldSet } from "../forms/fields.js";
import { inPlainWords } from "../forms/wording.js";
import { button, fill, h, whenChanged } from "../ui/dom.js";
import { describe } from "../ui/values.js";
import { label } from "../ui/words.js";
import { editDialog } from "./editing.js";

/** @import { Schema, Table, Values } from "#page" */

/** @param {Table} table */
export function optionsCard(table) {
  const system = table.catalogue.systems.find(({ id }) => id === table.session.system);
  /** @type {Schema} */
  const { properties: all = {} } = system?.options_schema ?? {};
  const properties = Object.fromEntries(Object.entries(all).filter(([, each]) => each["x-in-game"] !== "definition"));
  if (!system || Object.keys(properties).length === 0) return null;
  const { changeable_options: changeable = [] } = system;
  const list = h("ul.rows.options-set");

  /** @param {string} name @param {unknown} value */
  function row(name, value) {
    const about = [properties[name].description, !changeable.includes(name) && "Fixed when the session began"];
    return h(
      "li",
      h("div", h("strong", label(name)), h("p.hint", inPlainWords(about.filter(Boolean).join(". ")))),
      h(
        "div.setting",
        (Array.isArray(value) && value.length > 0 ? value : [value]).map((each) => h("p", describe(table, each))),
      ),
    );
  }

  /** @type {(options: Values) => void} */
  const draw = whenChanged((options) =>
    fill(
      list,
      Object.keys(properties).map((name) => row(name, options[name])),
    ),
  );
  table.watch(() => draw(table.session.options));
  const change = table.isGm && changeable.length > 0 && button("Edit house rules", () => edit(table, system));
  return h("div.card", h("header", h("h2", "House rules"), change), list);
}

/** @param {Table} table @param {Api.SystemView} system */
function edit(table, { options_schema, changeable_options, options }) {
  /** @type {Values} */
  const usual = options;
  const fields = fieldSet(options_schema, { table, only: changeable_options, values: table.session.options });
  editDialog("House rules, from now on", fields, (changes) => {
    // A form leaves out what is blank or at its default, but the API leaves alone what is left out.
    const given = Object.entries(changes).map(([name, value]) => [name, value ?? usual[name]]);
    return table.api.send("patch", "", { options: Object.fromEntries(given) });
  });
}
