// The characters, now or after any event.

import { healthQuestion } from "../games/health.js";
import { historySlider } from "../log/slider.js";
import { arrange, button, fill, h, problemNote } from "../ui/dom.js";
import { latestOnly } from "../ui/timing.js";
import { characterCard } from "./card.js";
import { createCharacter, creationIn } from "./editing.js";
import { isRetired } from "./roster.js";
import { sharedCard } from "./shared.js";

/** @import { Table } from "#page" */

const DRAG_LULL_MS = 80;

/** @param {Table} table */
export function charactersPanel(table) {
  const mayCreate = Boolean(creationIn(table));
  const shared = sharedCard(table);
  const welcome = h(
    "div.notice.welcome",
    h("p", `Welcome, ${table.me.name}. You play from your character's card.`),
    button("Make your character", () => createCharacter(table), "primary"),
  );
  // Today's cards are only hidden while the past is shown, so that they keep what was typed on them.
  const [today, past] = [cardList(table), cardList(table)];
  /** @type {number | null} */
  let at = null; // null follows the present

  /** @param {Api.SessionView} session */
  function draw({ characters: listed, table: state, closed }) {
    const isPast = at !== null;
    const characters = isPast ? listed : listed.map((each) => ({ ...each, retired: isRetired(table, each) }));
    const list = isPast ? past : today;
    const cards = list.cardsOf(characters, (character) => !isPast && table.controls(character));
    const hasOwn = characters.some(({ owner, retired }) => owner === table.me.id && !retired);
    const isNewcomer = mayCreate && !isPast && !table.isGm && !hasOwn;
    const none = h("p.empty", isPast ? "There were no characters yet." : "No characters yet.");
    const shown = isNewcomer ? [welcome, ...cards] : cards;
    arrange(list.element, shown.length > 0 ? shown : [none]);
    showPast(isPast);
    shared.show(state ?? {}, characters, !isPast && !closed);
  }

  /** @param {boolean} isPast */
  function showPast(isPast) {
    today.element.hidden = isPast;
    past.element.hidden = !isPast;
    if (!isPast) fill(past.element);
  }

  const load = latestOnly(
    DRAG_LULL_MS,
    () => (at === null ? table.session : table.api.get("", { at })),
    draw,
    (problem) => {
      fill(past.element, problemNote(problem));
      showPast(true);
    },
  );

  const history = historySlider(table, (seq) => {
    at = seq;
    load();
  });
  table.watch(() => {
    if (at === null) draw(table.session);
    else if (past.element.querySelector(":scope > .problem")) load();
  });
  table.on("show-card", (id) =>
    (at === null ? today : past).element.querySelector(`[data-character="${CSS.escape(id)}"]`)?.scrollIntoView(),
  );
  const add = mayCreate && button("New character", () => createCharacter(table));
  return [
    h("header.spread", h("h2", "Characters"), add),
    healthQuestion(table),
    history,
    shared.element,
    past.element,
    today.element,
  ];
}

/**
 * A place for cards. `cardsOf` gives them up to date, the member's own first and the retired last.
 * @param {Table} table
 */
function cardList(table) {
  /** @type {Map<string, ReturnType<typeof characterCard>>} */
  let drawn = new Map();
  /** @param {Api.CharacterView} character */
  const rank = (character) => (character.retired ? 2 : character.owner === table.me.id ? 0 : 1);

  /** @param {Api.CharacterView[]} characters @param {(character: Api.CharacterView) => boolean} mayPlay */
  function cardsOf(characters, mayPlay) {
    const before = drawn;
    drawn = new Map();
    for (const character of characters.toSorted((a, b) => rank(a) - rank(b))) {
      const isPlayed = mayPlay(character);
      const key = `${isPlayed} ${character.id}`;
      const card = before.get(key) ?? characterCard(table, character, { isPlayed });
      card.show(character, characters);
      drawn.set(key, card);
    }
    return [...drawn.values()].map((card) => card.element);
  }
  return { element: h("div.stack"), cardsOf };
}
