// The controls that are made from a game's definition. A field's hint `x-in-game` says which it takes.

import * as controls from "../forms/controls.js";
import { rows } from "../forms/groups.js";
import { h, newId, option, refill, whenChanged } from "../ui/dom.js";
import { label } from "../ui/words.js";
import { gameOf, listsOf, named, trackNames } from "./definition.js";
import { moveInputs } from "./inputs.js";

/** @import { Control, Field, FormState, Values } from "#page" */
/** @import { Nest } from "../forms/groups.js" */

/**
 * Nothing for a field that the usual controls serve.
 * @param {Field} described @param {FormState} form @param {Nest} nest @returns {Control | undefined}
 */
export function gameControl(described, form, nest) {
  const part = described.schema["x-in-game"];
  if (part === "health") {
    const choices = () => trackNames(form.table).map((name) => ({ value: name, text: name }));
    return controls.suggested({ ...described, choices });
  }
  const game = gameOf(form.table);
  if (!game) return undefined;

  const savedMoves = () => listsOf(form.table?.character(form.readField("character"))).moves ?? [];
  function chosenMove() {
    const saved = named(savedMoves(), form.readField("move"));
    return { saved, rule: named(game?.moves, saved?.move ?? form.readField("move")) };
  }

  switch (part) {
    case "move":
      return moveChoice(described, () => [...savedMoves(), ...game.moves]);
    case "targets":
      return targetChoice(described, () => chosenMove().rule);
    case "inputs":
      return moveInputs(game, chosenMove, described, form, nest);
    case "saved move":
      return moveChoice(described, () => game.moves);
    case "saved inputs":
      return moveInputs(game, () => ({ rule: named(game.moves, form.readField("move")) }), described, form, nest);
    case "conditions":
      return conditionList(game, described);
    case "stats": {
      const stats = (game.stats ?? []).filter(({ derived }) => derived === undefined);
      return numbersThenRows(described, nest, "value", new Map(stats.map((each) => [each.name, each.default ?? 0])));
    }
    case "tracks": {
      // One that starts full has a size of the character's own. The others start alike for everybody.
      const full = (game.tracks ?? []).filter(({ max, current }) => max !== undefined && current === undefined);
      return numbersThenRows(described, nest, "max", new Map(full.map((each) => [each.name, Number(each.max)])));
    }
  }
}

/** @param {Field} described @param {() => { name: string }[]} moves */
function moveChoice(described, moves) {
  function choices() {
    const all = [...(described.value ? [{ name: String(described.value) }] : []), ...moves()];
    const names = moves().map(({ name }) => named(all, name)?.name ?? name); // as the command spells it
    return [...new Set(names)].map((name) => ({ value: name, text: label(name) }));
  }
  const control = controls.select({ ...described, choices });
  control.element.classList.add("wide");
  return control;
}

/** @param {Field} described @param {() => Api.GenericMoveRule | undefined} move @returns {Control} */
function targetChoice(described, move) {
  const element = h("div.wide");
  const choices = described.choices ?? (() => []);
  /** @type {Control | undefined} */
  let chips;
  const picked = () => [(chips ? chips.read() : described.value) ?? []].flat();

  /** @type {(takes: string) => void} */
  const draw = whenChanged((takes) => {
    element.hidden = takes === "none";
    if (element.hidden) return;
    const value = takes === "one" ? picked().slice(0, 1) : picked();
    chips = controls.chips(takes === "one" ? "radio" : "checkbox", { ...described, required: false, value, choices });
    refill(element, chips.element);
  });

  function refresh() {
    draw(move()?.targets ?? "none");
    chips?.refresh?.();
  }
  const read = () => (element.hidden || picked().length === 0 ? undefined : picked());
  return { element, read, refresh, isNeeded: () => move()?.targets === "one" };
}

/** Any name will do, but only the game's own have an effect. @param {Api.GenericGame} game @param {Field} described */
function conditionList({ conditions = [] }, described) {
  const names = conditions.map(({ name }) => name);
  const hint = names.length > 0 ? `The rules know: ${names.join(", ").replaceAll("*", "…")}` : described.hint;
  const control = controls.list({ ...described, hint });
  const suggestions = h(
    "datalist",
    { id: newId() },
    names.map((name) => option(name.replaceAll("*", ""), "")),
  );
  control.element.querySelector("input")?.setAttribute("list", suggestions.id);
  control.element.append(suggestions);
  return control;
}

/**
 * A list of named items: one number for each that the game gives a new sheet, and rows for any others.
 * @param {Field} described @param {Nest} nest @param {string} key The items' field that holds the number.
 * @param {Map<string, number>} usual @returns {Control | undefined}
 */
function numbersThenRows(described, nest, key, usual) {
  if (usual.size === 0) return undefined;
  const given = /** @type {(Values & { name: string })[]} */ (described.value ?? []);
  /** @param {Values} item */
  const isOnlyANumber = (item) => Object.keys(item).length === 2 && typeof item[key] === "number";
  const boxes = [...usual]
    .map(([name, number], place) => ({ id: `${key}-${place}`, name, number, item: named(given, name) }))
    .filter(({ item }) => !item || isOnlyANumber(item));
  const numbers = nest(
    { properties: Object.fromEntries(boxes.map(({ id, name }) => [id, { type: "integer", "x-title": label(name) }])) },
    Object.fromEntries(boxes.map(({ id, number, item }) => [id, item?.[key] ?? number])),
  );
  const others = rows({ ...described, value: given.filter((each) => !boxes.some(({ item }) => item === each)) }, nest);
  numbers.element.classList.add("numbers");
  others.element.querySelector("legend")?.after(numbers.element);

  function read() {
    const said = numbers.read();
    const set = boxes.filter(({ id, number, item }) => id in said && (item || said[id] !== number));
    const items = [...set.map(({ id, name }) => ({ name, [key]: said[id] })), [others.read() ?? []].flat()].flat();
    return items.length > 0 ? items : undefined;
  }
  return { ...others, read };
}
