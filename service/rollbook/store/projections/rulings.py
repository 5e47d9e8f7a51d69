"""Each rewind: where it ends, and which one it undoes."""

from collections.abc import Iterator
from typing import NamedTuple

from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Sql
from rollbook.store.projection import Projection
from rollbook_schemas.rewinds import Ruled


class _Ruling(NamedTuple):
    action: int
    last_seq: int
    undoes: int | None


def _rows(action: ChainedAction) -> Iterator[_Ruling]:
    if isinstance(ruled := action.entries[0].data, Ruled):
        yield _Ruling(action.number, action.entries[-1].seq, ruled.target if ruled.mode == "restore" else None)


RULINGS = Projection("rulings", _Ruling, key=("action",), version=1, rows=_rows, needs_rulebook=False)


async def spans(sql: Sql, session_id: str, *, after: int, head: int, limit: int | None) -> list[range]:
    """The `seq`s of each rewind that begins in this range."""
    query = """
        SELECT action, last_seq FROM rulings WHERE session_id = $1 AND action > $2 AND action <= $3
        ORDER BY action LIMIT $4
    """
    return [range(action, last + 1) for action, last in await sql.fetch(query, session_id, after, head, limit)]


async def undone_by(sql: Sql, session_id: str, *, after: int, head: int) -> dict[int, int]:
    """For each later rewind that is undone now, the restore that undid it."""
    query = """
        SELECT action, undoes FROM rulings
        WHERE session_id = $1 AND action > $2 AND action <= $3 AND undoes IS NOT NULL ORDER BY action DESC
    """
    undone: dict[int, int] = {}
    for restore, rewind in await sql.fetch(query, session_id, after, head):
        if restore not in undone:
            undone.setdefault(rewind, restore)
    return undone
