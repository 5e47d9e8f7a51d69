// What a ruling can do to an action, and the fields that each way takes.

import { COMMON_FIELDS, changesBetween, fieldSet } from "../forms/fields.js";
import { field } from "../forms/form.js";
import { stillNeeded } from "../forms/wording.js";
import { playsMoves } from "../games/definition.js";
import { blankOption, h, option } from "../ui/dom.js";
import { insertion } from "./insertion.js";
import { tableAround } from "./past.js";

/** @import { Child, GameAction, Table, Values } from "#page" */

/** @typedef {Exclude<Api.Mode, "several">} ModeName */

/**
 * `read` gives the request's fields, or says what they still lack.
 * @typedef {{ element: Child, read(isOneOfSeveral: boolean): Values | string }} Details
 */

/**
 * @typedef {object} Mode
 * @property {string} name
 * @property {string} about
 * @property {boolean} combines Whether it can be one of a ruling's several changes.
 * @property {(table: Table, action: Api.Explanation) => Details | Promise<Details>} details
 */

/** @type {Details} */
const NO_DETAILS = { element: null, read: () => ({}) };
/** The common ones are no matter for the rules, and an action keeps to the roll that it follows up. */
const FIXED_FIELDS = [...COMMON_FIELDS, "of"];
const FIXED_OF_A_NEWCOMER = ["id", "owner", "secret", "shows"];

/** @type {Record<ModeName, Mode>} */
export const MODES = {
  void: { name: "Void", about: "Strike it. Other play stays.", combines: true, details: () => NO_DETAILS },
  amend: { name: "Amend", about: "Correct what was asked, and keep the dice.", combines: true, details: amendment },
  reroll: { name: "Reroll", about: "Keep what was asked, with new dice.", combines: true, details: newDice },
  insert: { name: "Insert", about: "Add an action that was forgotten.", combines: true, details: insertion },
  back: { name: "Go back", about: "Strike it and all play since.", combines: false, details: () => NO_DETAILS },
  restore: { name: "Undo", about: "Put back what this ruling changed.", combines: false, details: () => NO_DETAILS },
};

/** @param {Table} table @param {Api.Explanation} action @returns {ModeName[]} */
export function modesFor(table, action) {
  const { command, roll } = action.current ?? action;
  const played = table.gameAction(command);
  const hasDice = roll || rolesIn(action).length > 0;
  if (!played) return ["restore"];
  if (action.status === "void") return ["insert"];
  /** @type {(ModeName | false | undefined)[]} */
  const modes = ["void", amendable(played).length > 0 && "amend", hasDice && "reroll", "insert", "back"];
  return modes.filter((each) => typeof each === "string");
}

/** @param {GameAction} played */
function amendable({ schema }) {
  const isNewcomer = "id" in schema.properties;
  const fixed = [...FIXED_FIELDS, ...(isNewcomer ? FIXED_OF_A_NEWCOMER : [])];
  return Object.keys(schema.properties).filter((name) => !fixed.includes(name));
}

/**
 * The field for dice rolled by hand, where the table allows them.
 * @param {Table} table @returns {{ element: Child, read(): Values }}
 */
function handDice(table) {
  const { schema } = /** @type {GameAction} */ (table.gameAction({ type: "dice.roll" }));
  return fieldSet(schema, { only: table.mayEnterFaces ? ["faces"] : [] });
}

/** The roles of the dice that a move uses as it now stands. @param {Api.Explanation} action */
function rolesIn(action) {
  /** @type {Api.AnyData} */
  const { dice_by_role = [] } = (action.current ?? action).events[0]?.data ?? {};
  return [...new Set(dice_by_role.filter(({ unused }) => !unused).map(({ role }) => role))];
}

/** A move can have one part rolled again, and keep its other dice. @param {Table} table @param {Api.Explanation} action */
function newDice(table, action) {
  const faces = handDice(table);
  const roles = rolesIn(action);
  if (roles.length < 2) return faces;
  const hasSeveralSaves = roles.filter((role) => role.startsWith("save:")).length > 1;
  /** @param {string} role */
  const nameOf = (role) =>
    role.startsWith("save:") ? `The save of ${table.characterName(role.slice("save:".length))}` : `The ${role} dice`;
  const part = h(
    "select",
    blankOption("All of them"),
    roles.map((role) => option(role, nameOf(role))),
    hasSeveralSaves && option("save", "Every save"),
  );
  const read = () => ({ ...faces.read(), ...(part.value && { part: part.value }) });
  return { element: h("div.stack", field("Which dice", part), faces.element), read };
}

/** @param {Table} table @param {Api.Explanation} action @returns {Promise<Details>} */
async function amendment(table, action) {
  const { command, roll } = action.current ?? action;
  const played = /** @type {GameAction} */ (table.gameAction(command));
  const { before } = await tableAround(table, action);
  const fields = fieldSet(played.schema, { table: before, values: command, only: amendable(played), fold: true });
  const asItIs = fields.read();
  const mayRoll = h("input", { type: "checkbox", checked: true });
  const faces = handDice(table);
  const faceBox = h("div", faces.element);
  mayRoll.addEventListener("change", () => (faceBox.hidden = !mayRoll.checked));
  const dice = h(
    "details.more",
    h("summary", "If it needs other dice"),
    h(
      "div.stack",
      playsMoves(played)
        ? h("p.hint", "They are its spare dice, which the preview shows, unless faces are typed in.")
        : h("label.check", mayRoll, "Keep the dice that still fit, and roll the rest"),
      faceBox,
    ),
  );

  /** @param {boolean} isOneOfSeveral */
  function read(isOneOfSeveral) {
    if (fields.missing().length > 0) return stillNeeded(fields.missing());
    const changes = changesBetween(asItIs, fields.read());
    if (playsMoves(played) && changes.inputs) {
      // The server keeps the inputs that an amendment leaves out, so a cleared one is sent as null.
      const cleared = Object.keys(Object(asItIs.inputs)).map((name) => [name, null]);
      changes.inputs = { ...Object.fromEntries(cleared), ...changes.inputs };
    }
    // Beside other changes, it may need only new dice: a forgotten bow changes the die of the damage roll.
    const mayBeUnchanged = isOneOfSeveral && roll && mayRoll.checked;
    if (Object.keys(changes).length === 0 && !mayBeUnchanged) return "Change a field to see what follows.";
    return { changes, ...(mayRoll.checked && { new_dice: true, ...faces.read() }) };
  }
  // A reported roll's dice are among its fields.
  return { element: h("div.stack", fields.element, roll && played.command !== "dice.report" && dice), read };
}
