"""The events in which rewinds revised an action. Its latest gives its status."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Sql
from rollbook.store.projection import Projection
from rollbook_schemas.rewinds import ActionRevised


class _Revision(NamedTuple):
    action: int
    seq: int
    rewind: int
    status: str


def _rows(action: ChainedAction) -> Iterator[_Revision]:
    for entry in action.entries:
        if isinstance(event := entry.data, ActionRevised):
            yield _Revision(event.target, entry.seq, entry.action, event.after.status)


REVISIONS = Projection("revisions", _Revision, key=("action", "seq"), version=1, rows=_rows, needs_rulebook=False)


async def seqs_about(sql: Sql, session_id: str, actions: Sequence[int]) -> list[int]:
    query = "SELECT seq FROM revisions WHERE session_id = $1 AND action = ANY ($2)"
    return [row["seq"] for row in await sql.fetch(query, session_id, actions)] if actions else []
