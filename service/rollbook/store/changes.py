"""The rows that actions add to each database table. Play, import, rebuild and catch-up all get theirs from here."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Sql
from rollbook.store.projection import Projection
from rollbook.store.rows import Json, Relation, Row
from rollbook.systems.rulebook import tag_of

RowsByTable = Mapping[Relation, Sequence[Row]]


class _Event(NamedTuple):
    seq: int
    action: int
    type: str
    character_id: str | None
    actor: str
    sitting: int
    audience: str
    body: Json
    digest: bytes
    next: bytes
    hash: bytes


EVENTS = Relation("events", _Event)


class Changes:
    """Collects the rows of a run of one session's actions. Projected rows with one key become one."""

    def __init__(self, session_id: str, projections: Sequence[Projection]) -> None:
        self._session_id, self._projections = session_id, projections
        self._added: defaultdict[Relation, list[Row]] = defaultdict(list)
        self._projected: defaultdict[Relation, dict[Row, Row]] = defaultdict(dict)

    def add(self, table: Relation, row: Row) -> None:
        self._added[table].append((self._session_id, *row))

    def add_actions(self, *actions: ChainedAction) -> None:
        """Adds the actions' events, and their projected rows."""
        self.project(*actions)
        events, session_id = self._added[EVENTS], self._session_id
        for action in actions:
            for entry, link in zip(action.entries, action.links, strict=True):
                about = (entry.action, tag_of(entry.data), entry.character, entry.actor, entry.sitting, entry.audience)
                events.append((session_id, entry.seq, *about, link.body, link.digest, link.next, link.hash))

    def project(self, *actions: ChainedAction) -> None:
        """Adds all the actions' projected rows or, on a fault, none."""
        rows = [(each, row) for action in actions for each in self._projections for row in each.rows(action)]
        for projection, row in rows:
            by_key, key = self._projected[projection], row[: len(projection.key)]
            by_key[key] = projection.merged(by_key[key], row) if key in by_key else row

    def take(self) -> RowsByTable:
        """The rows since it was last asked."""
        rows = dict(self._added)
        for projection, by_key in self._projected.items():
            rows[projection] = [(self._session_id, *row) for row in by_key.values()]
        self._added, self._projected = defaultdict(list), defaultdict(dict)
        return rows


async def insert(sql: Sql, rows: RowsByTable) -> None:
    for table, its_rows in rows.items():
        await table.insert(sql, its_rows)
