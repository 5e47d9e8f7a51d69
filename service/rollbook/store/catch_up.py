"""Brings a deferred projection up to a reader's head.

Each step is one statement that writes some rows and moves the projection's position, if that is still where the step
began. So no lock is held between steps, any number of servers may catch up at once, and work that is cut short is kept.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from rollbook.errors import MALFORMED
from rollbook.game.state import State
from rollbook.store.changes import Changes
from rollbook.store.database import OWN_WRITE, Sql
from rollbook.store.log import Log, LogChanged, UnreadableLog
from rollbook.store.pace import Pace, in_thread_if
from rollbook.store.projection import Projection
from rollbook.store.rows import Row

# The parameters are the session, the projection and its version.
_IS_THE_ROW = "position.session_id = $1 AND position.projection = $2"
_IS_VALID = """
    position.version = $3
    AND (position.seq = 0 OR position.hash = (SELECT hash FROM events WHERE session_id = $1 AND seq = position.seq))
"""


@asynccontextmanager
async def caught_up(log: Log, projection: Projection) -> AsyncIterator[None]:
    """Read a deferred projection within this. It then reaches the log's head, or a later one."""
    await catch_up(log, projection)
    yield
    if (await position(log, projection) or 0) < log.head:  # it was emptied meanwhile, so rows may have been missing
        raise LogChanged


async def position(log: Log, projection: Projection, *, lock: bool = False) -> int | None:
    """The last event that the projection's rows hold. None if there are none, or they can't be trusted."""
    query = f"SELECT seq FROM projection_positions AS position WHERE {_IS_THE_ROW} AND {_IS_VALID}"
    if lock:
        query += " FOR UPDATE"
    rows = await log.sql.fetch(query, log.session_id, projection.name, projection.version)
    return rows[0]["seq"] if rows else None


async def catch_up(log: Log, projection: Projection) -> None:
    head_hash = None
    while (reached := await position(log, projection)) is None or reached < log.head:
        stored_hash = await log.hash_at(log.head)
        if not stored_hash or head_hash not in (None, stored_hash):
            raise LogChanged
        head_hash = stored_hash
        if reached is None:
            await _start_again(log, projection)
            continue
        async for rows, last_seq in rows_after(log, projection, reached):
            if not await _step(log, projection, rows, reached, last_seq, head_hash):
                break  # somebody else has moved it, so go on from where it is now
            reached = last_seq


async def rows_after(log: Log, projection: Projection, after: int) -> AsyncIterator[tuple[Sequence[Row], int]]:
    """The projection's rows for each page of the log's later actions, and the `seq` that they reach."""
    if after >= log.head:
        return
    changes, pace = Changes(log.session_id, [projection]), Pace()
    try:
        start = await log.state_at(after) if projection.needs_rulebook else State(log.session_id, log.system)
        async for actions in log.actions(after, start, with_states=projection.needs_rulebook):
            for action in actions:
                await in_thread_if(action.is_large, partial(changes.project, action))
                await pace.yield_to_loop()
            yield changes.take().get(projection, ()), actions[-1].entries[-1].seq
    except MALFORMED as fault:
        raise UnreadableLog from fault


async def _step(
    log: Log, projection: Projection, rows: Sequence[Row], after: int, last_seq: int, head_hash: bytes
) -> bool:
    """Stores the rows, unless the position has moved, or the log is no longer the one that they were made from."""
    statement = f"""
        WITH moved AS (
            UPDATE projection_positions AS position
            SET seq = $5, hash = (SELECT hash FROM events WHERE session_id = $1 AND seq = $5)
            WHERE {_IS_THE_ROW} AND position.version = $3 AND position.seq = $4
            AND EXISTS (SELECT FROM events WHERE session_id = $1 AND seq = $6 AND hash = $7)
            RETURNING {OWN_WRITE}
        ), stored AS ({projection.insert_statement(8, where="EXISTS (TABLE moved)")})
        TABLE moved
    """
    which = (log.session_id, projection.name, projection.version)
    return bool(await log.sql.fetch(statement, *which, after, last_seq, log.head, head_hash, *projection.arrays(rows)))


async def _start_again(log: Log, projection: Projection) -> None:
    """Empties the projection and puts it at the log's start, unless somebody else has just done so."""
    # `xmin` tells whether the position is still the one that this statement sees, and with it all the rows.
    statement = f"""
        WITH started AS (
            INSERT INTO projection_positions AS position (session_id, projection, version, seq)
            SELECT session_id, $2, $3, 0 FROM heads WHERE session_id = $1 FOR KEY SHARE
            ON CONFLICT (session_id, projection) DO UPDATE SET version = $3, seq = 0, hash = NULL
            WHERE ({_IS_VALID}) IS NOT TRUE
            AND position.xmin = (SELECT xmin FROM projection_positions WHERE session_id = $1 AND projection = $2)
            RETURNING {OWN_WRITE}
        )
        DELETE FROM {projection.name} WHERE session_id = $1 AND EXISTS (TABLE started)
    """
    await log.sql.fetch(statement, log.session_id, projection.name, projection.version)


async def forget_position(sql: Sql, session_id: str, projection: Projection) -> None:
    """Has the next catch-up make the projection again."""
    statement = f"DELETE FROM projection_positions AS position WHERE {_IS_THE_ROW}"
    await sql.fetch(statement, session_id, projection.name)
