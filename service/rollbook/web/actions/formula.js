// The free roll, with how its formula reads while it is typed.

import { Problem, Rollbook } from "../../client/index.js";
import { fieldSet } from "../forms/fields.js";
import { form } from "../forms/form.js";
import { last } from "../lists.js";
import { button, fill, h, messageOf, newId, refill, whenChanged, withCode } from "../ui/dom.js";
import { latestOnly } from "../ui/timing.js";
import { audienceFor } from "./audience.js";
import { fieldsLeftOut, play } from "./playing.js";
import { actionPreview } from "./preview.js";
import { result } from "./result.js";

/** @import { Child, FieldSet, Table, Tone, Values } from "#page" */

const TYPING_LULL_MS = 200;
const QUICK_DICE = ["d4", "d6", "d8", "d10", "d12", "d20"];

/** @param {Table} table */
export function formulaBox(table) {
  const { schema, route, command } = last(table.actions); // the free roll
  const server = new Rollbook(table.api.server);
  const audience = audienceFor(table, "dice");
  const reading = h("p.reading", { id: newId(), "aria-live": "polite" });
  const input = h("input.formula", {
    "aria-label": "Dice formula",
    "aria-describedby": reading.id,
    placeholder: schema.properties.notation.examples?.[0],
    required: true,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const more = h("div");
  /** @type {FieldSet} */
  let fields;

  let isSound = false;

  const odds = actionPreview(table, () => (isSound ? { type: command, notation: input.value, ...fields.read() } : ""));
  const readFormula = latestOnly(
    TYPING_LULL_MS,
    /** @returns {"" | Promise<Api.DiceCheck>} */
    () =>
      input.value.trim() &&
      server.send("post", "/v1/dice-checks", {
        notation: input.value,
        dialect: fields.read().dialect ?? table.session.dialect,
      }),
    (checked) => say(undefined, checked && [checked.reading, checked.visibility !== "public" && " (hidden)"]),
    (problem) => {
      const suggestion = problem instanceof Problem && problem.document.suggestion;
      const offer = suggestion && button(`Use ${suggestion}`, () => type(suggestion), "link");
      say("bad", withCode(messageOf(problem)), " ", offer);
    },
  );

  /** @param {Tone | undefined} tone @param {Child[]} content */
  function say(tone, ...content) {
    reading.dataset.tone = tone ?? "";
    fill(reading, content);
    isSound = !tone && reading.hasChildNodes();
    odds.askAgain();
  }

  /** @param {string} formula */
  function type(formula) {
    input.value = formula;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  async function roll() {
    const reply = await play(table, route, { notation: input.value, ...fields.read(), ...audience.read() });
    drawFields(); // what is under "More" is meant for one roll
    odds.askAgain();
    return result(table, reply, audience);
  }

  /** @param {Values} [values] */
  function drawFields(values) {
    fields = fieldSet(schema, {
      table,
      values,
      untouched: {},
      omit: ["notation", ...fieldsLeftOut(table)],
      fold: Object.keys(schema.properties),
    });
    refill(more, fields.element);
    audience.speakOf(values?.character);
  }

  /** @type {(mayEnterFaces: boolean) => void} */
  const followSettings = whenChanged(() => drawFields(fields?.read()));
  table.watch(() => {
    followSettings(table.mayEnterFaces);
    fields.refresh();
  });
  input.addEventListener("input", readFormula);
  more.addEventListener("change", readFormula);
  more.addEventListener("input", () => audience.speakOf(fields.read().character));

  const quick = QUICK_DICE.map((die) => button(die, () => type(withOneMore(input.value.trim(), die)), "chip"));
  const content = [
    input,
    h("div.chips", { role: "group", "aria-label": "Add a die" }, quick),
    reading,
    odds.element,
    more,
  ];
  const sending = h("div.sending", h("button.primary", "Roll"), audience.element);
  return h("div.card.free-roll", h("h2", "Roll dice"), form(sending, content, roll));
}

/** @param {string} formula @param {string} die */
function withOneMore(formula, die) {
  const ending = new RegExp(`(?<=^|\\+\\s*)(\\d*)${die}$`);
  if (ending.test(formula)) return formula.replace(ending, (_, amount) => `${Number(amount || 1) + 1}${die}`);
  return formula ? `${formula} + ${die}` : die;
}
