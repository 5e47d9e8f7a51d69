"""Each dispute, and how it was settled."""

from collections.abc import Iterator
from typing import NamedTuple

from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Record, Sql
from rollbook.store.projection import Projection
from rollbook_schemas.events import DisputeOpened, DisputeSettled
from rollbook_schemas.fields import DisputeStatus


class _Dispute(NamedTuple):
    seq: int
    target: int
    status: str
    settled_by: int | None


def _rows(action: ChainedAction) -> Iterator[_Dispute]:
    for entry in action.entries:
        if isinstance(event := entry.data, DisputeOpened):
            yield _Dispute(entry.seq, event.target, "open", None)
        elif isinstance(event, DisputeSettled):
            yield _Dispute(event.dispute, event.target, event.status, entry.action)


DISPUTES = Projection("disputes", _Dispute, key=("seq",), version=1, rows=_rows, needs_rulebook=False)


async def find(
    sql: Sql, session_id: str, after: int, limit: int, *, target: int | None, status: DisputeStatus | None
) -> list[Record]:
    query = """
        SELECT seq, status, settled_by FROM disputes WHERE session_id = $1 AND seq > $2
        AND target = coalesce($4, target) AND status = coalesce($5, status) ORDER BY seq LIMIT $3
    """
    return await sql.fetch(query, session_id, after, limit, target, status)
