// The stretch of the log that is on the page. It is bounded, so a session's length costs nothing here.

import { last } from "../lists.js";
import { growingList } from "../records/pages.js";
import { readActions } from "./reading.js";

/** @import { Filter, Table } from "#page" */
/** @import { Logged } from "./reading.js" */

/**
 * A stretch is never changed, so one that is still being read can't spoil the one on the page.
 * @typedef {object} Stretch
 * @property {Filter} filter
 * @property {Logged[]} actions Newest first.
 * @property {boolean} hasOlder
 * @property {number | null} before Where it ends, if the reader has gone so far back that the latest were let go.
 * @property {number} head The table's head when it was read.
 * @property {number} revisedAt The table's, likewise.
 */

const FEWEST_ACTIONS = 20;
const MOST_ACTIONS = 400;

/** @param {Table} table */
const moment = (table) => ({ head: table.session.head.seq, revisedAt: table.revisedAt });

/**
 * Ends at the head, or else at `before`.
 * @param {Table} table @param {Filter} filter @param {number | null} before @returns {Promise<Stretch>}
 */
export async function readStretch(table, filter, before = null, enough = FEWEST_ACTIONS) {
  const now = moment(table);
  const { actions, hasMore } = await readActions(table.api, filter, { before: before ?? now.head + 1, enough });
  return withoutOldest({ ...now, filter, actions, hasOlder: hasMore, before });
}

/** @param {Table} table @param {Stretch} stretch @returns {Promise<Stretch>} */
export async function withOlder(table, stretch) {
  const range = { before: last(stretch.actions).number, enough: FEWEST_ACTIONS };
  const older = await readActions(table.api, stretch.filter, range);
  const all = [...stretch.actions, ...older.actions];
  const before = all.at(-MOST_ACTIONS - 1)?.number ?? stretch.before;
  return { ...stretch, actions: all.slice(-MOST_ACTIONS), hasOlder: older.hasMore, before };
}

/** @param {Table} table @param {Stretch} stretch @returns {Promise<Stretch>} */
export async function caughtUp(table, stretch) {
  const { filter, before } = stretch;
  const now = moment(table);
  // A ruling or a reveal may change any line, and which ones fit the filter. Luck or a new name may change a search.
  if (now.revisedAt !== stretch.revisedAt || (filter.q && now.head !== stretch.head)) {
    return readStretch(table, filter, before, Math.max(stretch.actions.length, FEWEST_ACTIONS));
  }
  if (now.head === stretch.head) return stretch;

  const range = { after: stretch.head, before: now.head + 1, enough: MOST_ACTIONS };
  const newer = before ? { actions: [], hasMore: false } : await readActions(table.api, filter, range);
  if (newer.hasMore) return withoutOldest({ ...stretch, ...now, actions: newer.actions, hasOlder: true });
  const seen = newer.actions.flatMap(({ events }) => events).length;
  const mayHaveMissed = !table.isGm && seen < now.head - stretch.head;
  const held = mayHaveMissed ? await withStatuses(table, stretch.actions) : stretch.actions;
  return withoutOldest({ ...stretch, ...now, actions: [...newer.actions, ...held] });
}

/** @param {Stretch} stretch @returns {Stretch} */
const withoutOldest = (stretch) => ({
  ...stretch,
  actions: stretch.actions.slice(0, MOST_ACTIONS),
  hasOlder: stretch.hasOlder || stretch.actions.length > MOST_ACTIONS,
});

/**
 * A ruling that is wholly hidden still strikes what was public before its character was made secret.
 * @param {Table} table @param {Logged[]} actions
 */
async function withStatuses(table, actions) {
  if (actions.length === 0) return actions;
  const [after, before] = [last(actions).number - 1, actions[0].events[0].seq + 1];
  /** @param {Api.Status} status */
  const all = (status) =>
    growingList((next) => table.api.get("/events", { status, after: Math.max(next, after), before, limit: 1000 }))("");
  const found = await Promise.all([all("void"), all("rejudged")]);
  const struck = new Map(found.flat().map((event) => [event.action, event]));
  return actions.map((action) => {
    const { status = "standing", rewound_by } = struck.get(action.number) ?? {};
    return { ...action, events: action.events.map((event) => ({ ...event, status, rewound_by })) };
  });
}
