// The API pages and filters events, but a person reads actions. This reads the one as the other.

import { last } from "../lists.js";

/** @import { Filter, SessionApi } from "#page" */

/**
 * An action's events from its first. One that has very many, as a ruling may, `isCut` after the opening ones.
 * A search leaves out the actions around it, so it gives the `laterOutcome` of a roll that luck has changed.
 * @typedef {{ number: number, events: Api.Event[], isCut: boolean, laterOutcome?: Api.LaterOutcome }} Logged
 */

const PAGE = 100;
/** What a filter finds may lie far apart, and then costs a request apiece. */
const FILTERED_PAGE = 30;
const MOST_EVENTS_OF_AN_ACTION = 16;

/** @param {Filter} filter */
export const narrows = (filter) => Object.values(filter).some(Boolean);

/**
 * The actions between two `seq`s with an event that fits the filter, newest first, in as many pages as make `enough`.
 * @param {SessionApi} api @param {Filter} filter @param {{ after?: number, before: number, enough: number }} range
 */
export async function readActions(api, filter, { after = 0, before, enough }) {
  const isNarrowed = narrows(filter);
  const limit = isNarrowed ? FILTERED_PAGE : PAGE;
  /** @type {Logged[]} */
  const actions = [];
  let hasMore = true;
  while (hasMore && actions.length < enough) {
    const page = await api.get("/events", { ...filter, order: "desc", limit, after, before });
    const found = Map.groupBy(page.items.toReversed(), (event) => event.action);
    const numbers = [...found.keys()];
    const isEdgeCut = page.has_more && page.next !== numbers[0];
    const partial = isNarrowed ? numbers : numbers.slice(0, isEdgeCut ? 1 : 0);
    const nearby = Map.groupBy(partial, (number) => Math.floor(number / PAGE)).values();
    for (const openings of await Promise.all([...nearby].map((some) => readOpenings(api, some)))) {
      for (const [number, events] of openings) if (events.length > 0) found.set(number, events);
    }
    for (const action of [...found].reverse().map(logged)) {
      actions.push({ ...action, laterOutcome: page.later_outcomes?.find((each) => each.of === action.number) });
    }
    before = numbers[0];
    hasMore = page.has_more && before > after + 1;
  }
  return { actions, hasMore };
}

/** @param {[number, Api.Event[]]} action @returns {Logged} */
const logged = ([number, events]) => ({
  number,
  events: events.slice(0, MOST_EVENTS_OF_AN_ACTION),
  isCut: events.length > MOST_EVENTS_OF_AN_ACTION,
});

/**
 * The opening events of actions that lie close together, oldest first.
 * @param {SessionApi} api @param {number[]} numbers
 */
async function readOpenings(api, numbers) {
  const found = new Map(numbers.map((number) => [number, /** @type {Api.Event[]} */ ([])]));
  let after = 0;
  while (numbers.length > 0) {
    after = Math.max(after, numbers[0] - 1);
    const limit = Math.max(last(numbers) - after, 1) + MOST_EVENTS_OF_AN_ACTION;
    const page = await api.get("/events", { after, limit });
    for (const event of page.items) found.get(event.action)?.push(event);
    if (!page.has_more) break;
    const reached = last(page.items).action;
    numbers = numbers.filter((each) => each >= reached && Number(found.get(each)?.length) <= MOST_EVENTS_OF_AN_ACTION);
    after = page.next;
  }
  return found;
}
