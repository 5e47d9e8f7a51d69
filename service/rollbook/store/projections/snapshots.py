"""The whole state at intervals, so that nothing has to fold a log from its start."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from rollbook.game.state import State, typed
from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Sql
from rollbook.store.pace import in_thread_if
from rollbook.store.projection import Projection
from rollbook.store.rows import Json, as_json

EVERY_EVENTS = 200
CHARACTERS_PER_INTERVAL = 100  # a larger state is stored less often, so that it costs each event about the same
MOST_BYTES_IN_THE_LOOP = 64 * 1024


class _Snapshot(NamedTuple):
    seq: int
    state: Json


def _rows(action: ChainedAction) -> Iterator[_Snapshot]:
    first, last = action.entries[0], action.entries[-1]
    interval = EVERY_EVENTS * (1 + len(action.after.characters) // CHARACTERS_PER_INTERVAL)
    if (first.seq - 1) // interval < last.seq // interval:
        yield _Snapshot(last.seq, as_json(action.after))


SNAPSHOTS = Projection("snapshots", _Snapshot, key=("seq",), version=6, rows=_rows)


async def latest(sql: Sql, session_id: str, at_most: int) -> tuple[int, State] | None:
    query = "SELECT seq, state AS body FROM snapshots WHERE session_id = $1 AND seq <= $2 ORDER BY seq DESC LIMIT 1"
    for seq, state in await sql.fetch(query, session_id, at_most):
        return seq, await in_thread_if(len(state) > MOST_BYTES_IN_THE_LOOP, partial(_decoded, state))
    return None


class _FlatRoster(Struct):
    """The characters as snapshots held them up to release 1.1.0, when `gone` stood beside them."""

    gone: dict[str, Any] | None = None


def _decoded(state: bytes) -> State:
    if msgspec.json.decode(state, type=_FlatRoster).gone is None:
        return typed(msgspec.json.decode(state, type=State))
    # Such a snapshot stays only where its log can't be folded again, and the session then plays on from it.
    fields = msgspec.json.decode(state)
    everybody = fields["characters"].items()
    retired = {id_: each for id_, each in everybody if each["retired"]}
    in_play = {id_: each for id_, each in everybody if id_ not in retired}
    roster = {"in_play": in_play, "retired": retired, "gone": fields["gone"], "not_at_rest": list(retired)}
    return typed(msgspec.convert(fields | {"characters": roster}, State))
