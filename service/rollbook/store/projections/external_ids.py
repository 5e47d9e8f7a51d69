"""The action that each `external_id` names."""

from collections.abc import Iterator
from typing import NamedTuple

from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Sql
from rollbook.store.projection import Projection


class _Named(NamedTuple):
    external_id: str
    action: int


def _rows(action: ChainedAction) -> Iterator[_Named]:
    if isinstance(external_id := action.entries[0].command.get("external_id"), str):
        yield _Named(external_id, action.number)


EXTERNAL_IDS = Projection("external_ids", _Named, key=("external_id",), version=1, rows=_rows, needs_rulebook=False)


async def action_named(sql: Sql, session_id: str, external_id: str) -> int | None:
    query = "SELECT action FROM external_ids WHERE session_id = $1 AND external_id = $2"
    return next((row["action"] for row in await sql.fetch(query, session_id, external_id)), None)
