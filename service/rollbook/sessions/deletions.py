"""Erases the sessions that their GMs have deleted, once the wait is over. Every server process does, in turn."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import structlog

from rollbook.errors import Code, Refusal
from rollbook.game.state import State
from rollbook.sessions.clock import timestamp
from rollbook.sessions.registry import SessionRegistry
from rollbook.store import erasure
from rollbook.store.database import Unavailable
from rollbook.systems.registry import installed

POLL_SECONDS = 60

log = structlog.get_logger()


@asynccontextmanager
async def erasing_deleted_sessions(registry: SessionRegistry) -> AsyncIterator[None]:
    task = asyncio.create_task(_keep_erasing(registry))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def _keep_erasing(registry: SessionRegistry) -> None:
    while True:
        await asyncio.sleep(POLL_SECONDS)
        with suppress(Unavailable):  # the next poll finds them
            for session_id in await erasure.due_or_restored(registry.database, timestamp()):
                await _erase(registry, session_id)


async def _erase(registry: SessionRegistry, session_id: str) -> None:
    """One session's fault must not keep the others waiting."""
    try:
        if await registry.erase_if(session_id, _is_due):
            log.info("session_erased", session=session_id)
    except Refusal as refusal:
        if refusal.code is not Code.not_found:  # else another process was first
            log.warning("session_not_erased", session=session_id, reason=refusal.detail)
    except Exception:
        log.exception("session_not_erased", session=session_id)


def _is_due(state: State) -> bool:
    # Without its rulebook, no GM could have called the deletion off, and no restore is logged.
    return state.system in installed() and bool(state.erases_at and state.erases_at <= timestamp())
