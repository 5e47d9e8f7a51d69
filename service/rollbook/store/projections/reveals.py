"""The hidden events that a reveal has opened."""

from collections.abc import Iterator
from typing import NamedTuple

from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Sql
from rollbook.store.projection import Projection
from rollbook_schemas.events import Revealed


class _Reveal(NamedTuple):
    seq: int
    revealed_by: int


def _rows(action: ChainedAction) -> Iterator[_Reveal]:
    for entry in action.entries:
        if isinstance(entry.data, Revealed):
            yield from (_Reveal(seq, entry.seq) for seq in entry.data.seqs)


REVEALS = Projection("reveals", _Reveal, key=("seq",), version=1, rows=_rows, needs_rulebook=False)


async def opened_among(sql: Sql, session_id: str, seqs: range) -> list[int]:
    query = "SELECT seq FROM reveals WHERE session_id = $1 AND seq >= $2 AND seq < $3"
    return [row["seq"] for row in await sql.fetch(query, session_id, seqs.start, seqs.stop)]
