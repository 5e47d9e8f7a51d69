"""A process's share of delivery: it finds webhooks that have work, and gives each a turn of its own."""

import asyncio
from collections import Counter
from contextlib import suppress
from functools import partial
from time import monotonic

import structlog

from rollbook import limits
from rollbook.sessions.registry import SessionRegistry
from rollbook.sessions.webhook_log import WebhookLog, webhook_log
from rollbook.settings import Network
from rollbook.store.database import POOL_SIZE, Record, Sql, Unavailable
from rollbook.store.webhook_cipher import WebhookCipher
from rollbook.store.webhooks import Lease, take_leases
from rollbook.webhooks.delivery import WebhookDelivery
from rollbook.webhooks.sending import Sender

POLL_SECONDS = 1
STOP_SECONDS = 2
CONNECTIONS = POOL_SIZE // 4  # the rest are for play

log = structlog.get_logger()


class _Rationed:
    """The database, for only so many queries at once."""

    def __init__(self, database: Sql) -> None:
        self._database, self.ration = database, asyncio.Semaphore(CONNECTIONS)

    async def fetch(self, query: str, *arguments: object) -> list[Record]:
        async with self.ration:
            return await self._database.fetch(query, *arguments)


class Deliveries:
    """Delivers while it is entered. This process's commits wake it; a poll finds retries, and what others left."""

    def __init__(self, sessions: SessionRegistry, allowed: tuple[Network, ...], cipher: WebhookCipher) -> None:
        self._cipher = cipher
        self._sessions, self._sql, self._sender = sessions, _Rationed(sessions.database), Sender(allowed)
        self._turns: dict[asyncio.Task[None], bool] = {}  # with whether each is a retry
        self._woken: set[str] = set()
        self._is_crowded = False  # some webhook may be waiting for room
        self._news, self._stopping = asyncio.Event(), asyncio.Event()

    async def __aenter__(self) -> None:
        self._sessions.wake_webhooks = self._wake
        self._looking = asyncio.create_task(self._look())

    async def __aexit__(self, *_: object) -> None:
        """Gives requests a moment to end, so that they are not repeated, and then a moment for leases to go back."""
        self._stopping.set()
        self._news.set()
        for _moment in range(2):
            await asyncio.wait([self._looking, *self._turns], timeout=STOP_SECONDS)
            for task in (self._looking, *self._turns):
                task.cancel()

    def _wake(self, session_id: str) -> None:
        self._woken.add(session_id)
        self._news.set()

    async def _look(self) -> None:
        poll_at = monotonic() + POLL_SECONDS
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(poll_at - monotonic()):
                    await self._news.wait()
            if self._stopping.is_set():
                return
            self._news.clear()
            woken, self._woken = self._woken, set()
            is_poll = monotonic() >= poll_at
            try:
                if woken or is_poll:
                    await self._start_turns(None if is_poll or self._is_crowded else woken)
            except Unavailable:
                pass  # the next poll finds them
            except Exception:
                log.exception("webhook_fault")
            if is_poll:
                poll_at = monotonic() + POLL_SECONDS

    async def _start_turns(self, sessions: set[str] | None) -> None:
        # Retries have room of their own, so that dead receivers can't take that of the others.
        busy = Counter(self._turns.values())
        sound = limits.WEBHOOK_DELIVERIES_PER_PROCESS - busy[False]
        failing = limits.WEBHOOK_RETRIES_PER_PROCESS - busy[True]
        leases = await take_leases(self._sql, sessions, sound=sound, failing=failing)
        self._is_crowded = sum(not lease.failures for lease in leases) == sound
        for lease in leases:
            self._turns[asyncio.create_task(self._take_turn(lease))] = bool(lease.failures)

    async def _take_turn(self, lease: Lease) -> None:
        try:
            if await WebhookDelivery(
                lease, partial(self._source, lease), self._sender, self._cipher, self._stopping
            ).run():
                self._wake(lease.session_id)  # what committed meanwhile found the lease taken
        finally:
            if task := asyncio.current_task():
                del self._turns[task]

    async def _source(self, lease: Lease) -> WebhookLog | None:
        async with self._sql.ration:
            return webhook_log(self._sql, await self._sessions.refreshed(lease.session_id), lease.id)
