"""Makes a session's projections again from its log alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import structlog

from rollbook.errors import MALFORMED
from rollbook.game.state import State
from rollbook.proof.chained import require_readable_state
from rollbook.store import heads
from rollbook.store.catch_up import catch_up, forget_position, position, rows_after
from rollbook.store.changes import Changes, insert
from rollbook.store.database import Database, Sql
from rollbook.store.heads import StoredHead
from rollbook.store.log import Log, UnreadableLog
from rollbook.store.projection import Projection, inline_projections, inline_projections_of, projections
from rollbook.systems.registry import require_installed

Progress = Callable[[float], None]  # gets how much is done, from 0 to 1

log = structlog.get_logger()


async def rebuild(database: Database, session_id: str, *, check: bool, progress: Progress) -> list[str]:
    """Holds every projection against the log, and gives the names of those that differed.

    With `check` they are left as they are. Otherwise they are made again, and the deferred ones are caught up.
    """
    deferred = [each for each in projections() if each.is_deferred]
    parts = 1 + len(deferred)
    head = await heads.read(database, session_id)
    require_installed(head.system)

    async def rebuild_inline(transaction: Sql) -> list[str]:
        return await _rebuild_inline(
            transaction, head, inline_projections(), check=check, progress=lambda done: progress(done / parts)
        )

    async def check_deferred(projection: Projection, transaction: Sql) -> bool:
        differs = await _deferred_differs(Log(transaction, session_id, head.system, head.tip.seq), projection)
        if differs and not check:
            await forget_position(transaction, session_id, projection)
        return differs

    differing = await database.in_transaction(rebuild_inline)
    for parts_done, projection in enumerate(deferred, 2):
        if await database.in_transaction(partial(check_deferred, projection)):
            differing.append(projection.name)
        if not check:
            await catch_up(Log(database, session_id, head.system, head.tip.seq), projection)
        progress(parts_done / parts)
    return sorted(differing)


async def bring_up_to_date(transaction: Sql, head: StoredHead) -> None:
    """Makes the outdated inline projections again. The transaction has locked the head."""
    try:
        await _rebuild_inline(transaction, head, head.outdated)
        log.info("projections_rebuilt", session=head.session_id, projections=[each.name for each in head.outdated])
    except UnreadableLog:
        log.exception("log_unreadable", session=head.session_id)
        if not head.is_inherited:
            raise
        # Release 1.0.0 stored bad events, and could play on from any later snapshot. So can we.
        await heads.mark_projected(transaction, head.session_id, inline_projections_of(head.system))


async def _rebuild_inline(
    transaction: Sql,
    head: StoredHead,
    wanted: Sequence[Projection],
    *,
    check: bool = False,
    progress: Progress = lambda _: None,
) -> list[str]:
    session_id, system = head.session_id, head.system
    fresh = [await _empty_copy(transaction, each) for each in wanted]

    # Unless the caller has locked the head, play goes on during the long part, and waits only for the short one.
    state = await _project(
        Log(transaction, session_id, system, head.tip.seq), State(session_id, system), 0, fresh, progress
    )
    latest = await heads.read(transaction, session_id, lock=True)
    await _project(Log(transaction, session_id, system, latest.tip.seq), state, head.tip.seq, fresh, progress)

    differing = [each for each in wanted if await _differs(transaction, each, session_id)]
    if not check:
        for each in differing:
            await transaction.fetch(f"DELETE FROM {each.name} WHERE session_id = $1", session_id)
            columns = each.column_list
            await transaction.fetch(f"INSERT INTO {each.name} ({columns}) SELECT {columns} FROM fresh_{each.name}")
        await heads.mark_projected(transaction, session_id, inline_projections_of(system))
    return [each.name for each in differing]


async def _project(log: Log, start: State, after: int, into: Sequence[Projection], progress: Progress) -> State:
    changes, state = Changes(log.session_id, into), start
    try:
        async for actions in log.actions(after, start):
            changes.project(*actions)
            await insert(log.sql, changes.take())
            state = actions[-1].after
            progress(actions[-1].entries[-1].seq / log.head)
        require_readable_state(start, state)
    except MALFORMED as fault:
        raise UnreadableLog from fault
    return state


async def _deferred_differs(log: Log, projection: Projection) -> bool:
    """Whether its rows are other than the log gives up to its position. To be behind is no fault."""
    fresh, reached = await _empty_copy(log.sql, projection), 0
    for lock in (False, True):  # readers catch it up during the long part, and wait only for the short one
        stored = await position(log, projection, lock=lock) or 0
        async for rows, _ in rows_after(Log(log.sql, log.session_id, log.system, stored), fresh, min(reached, stored)):
            await fresh.insert(log.sql, rows)
        reached = stored
    return await _differs(log.sql, projection, log.session_id)


async def _empty_copy(transaction: Sql, projection: Projection) -> Projection:
    fresh = replace(projection, name=f"fresh_{projection.name}")
    await transaction.fetch(f"CREATE TEMP TABLE {fresh.name} (LIKE {projection.name} INCLUDING ALL) ON COMMIT DROP")
    return fresh


async def _differs(sql: Sql, projection: Projection, session_id: str) -> bool:
    rows = f"SELECT ROW({projection.column_list})::text"  # as text, since json has no equality
    stored, fresh = f"{rows} FROM {projection.name} WHERE session_id = $1", f"{rows} FROM fresh_{projection.name}"
    return bool(await sql.fetch(f"({stored} EXCEPT {fresh}) UNION ALL ({fresh} EXCEPT {stored}) LIMIT 1", session_id))
