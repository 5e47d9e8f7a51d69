"""A request's slot at work in its session."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from operator import itemgetter
from time import perf_counter

from rollbook import limits
from rollbook.sessions.quota import SessionQuota, too_many
from rollbook.store.database import Record, Sql

_BODY = itemgetter("body")


class RequestSlot:
    """One request's claim on its session's quota. Enter it to have the request counted.

    The request works, and asks Postgres, only between `begin` and `end`. Once it has read much, it gives its place to
    the next, and goes on as the session's one long read.
    """

    def __init__(self, quota: SessionQuota, member: str, sql: Sql) -> None:
        self.quota, self.member, self._sql = quota, member, sql
        self._leave: Callable[[], None] | None = None
        self._body_bytes = self._read_bytes = 0
        self._working_since = 0.0

    def __enter__(self) -> "RequestSlot":
        self.quota.admit(self.member)
        return self

    def __exit__(self, *_: object) -> None:
        self.quota.dismiss(self.member)
        self.quota.body_bytes -= self._body_bytes
        self.end()

    def received(self, size: int) -> None:
        self._body_bytes += size
        self.quota.body_bytes += size
        if self._body_bytes > limits.SHORT_BYTES and self.quota.body_bytes > limits.BODY_BYTES_PER_SESSION:
            raise too_many("Too many long requests are waiting in this session.")

    def require_room_for_reply(self, size: int) -> None:
        """For a read's reply that is made already."""
        if size > limits.SHORT_BYTES and not self.quota.has_room():
            raise too_many("Long replies in this session have yet to be read.")

    def require_room_for_command(self) -> None:
        """Once a command has committed, its reply can neither wait nor be refused."""
        if self.quota.has_unsent(self.member) and not self._has_room_for_long():
            raise too_many("Your earlier replies have yet to be read.")

    def _has_room_for_short(self) -> bool:
        return self.quota.member_has_room(self.member)

    def _has_room_for_long(self) -> bool:
        return self._has_room_for_short() and self.quota.has_room()

    @property
    def has_begun(self) -> bool:
        return self._leave is not None

    async def begin(self, *, is_long: bool = False) -> None:
        """`is_long` is for a part of a stream, which may be long and can't be refused once it is made."""
        if self._leave:
            return
        has_room = self._has_room_for_long if is_long else self._has_room_for_short
        slot = self.quota.take_turn(has_room)
        await (_in_time(slot) if self.quota.turns.locked() or not has_room() else slot)  # a timer takes time to set
        self._leave, self._read_bytes, self._working_since = self.quota.turns.release, 0, perf_counter()

    def end(self) -> None:
        if self._leave:
            self._leave()
            self._leave = None
            self.quota.rests.note_work(perf_counter() - self._working_since)

    async def rest_after(self, seconds: float) -> None:
        """For a command, which is worked on by its session's writer."""
        self.quota.rests.note_work(seconds)
        await self.quota.rests.over()

    async def fetch(self, query: str, *arguments: object) -> list[Record]:
        """It counts the bytes in the column `body`, which is what every query calls stored JSON."""
        await self.begin(is_long=True)
        with self._waiting():
            rows = await self._sql.fetch(query, *arguments)
            await self.quota.rests.over()
        was_short = self._read_bytes <= limits.LONG_READ_BYTES
        if rows and "body" in rows[0]:
            self._read_bytes += sum(map(len, map(_BODY, rows)))
        if was_short and self._read_bytes > limits.LONG_READ_BYTES:
            self.end()
            await self.quota.long_reads.enter()
            self._leave, self._working_since = self.quota.long_reads.leave, perf_counter()
            with self._waiting():  # those ahead of it may have filled its member's room
                await _in_time(self.quota.wait_for(self._has_room_for_short))
        return rows

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        """Stops the clock, since a session rests only for the time that it worked."""
        self.quota.rests.note_work(perf_counter() - self._working_since)
        try:
            yield
        finally:
            self._working_since = perf_counter()


async def _in_time(waiting: Awaitable[None]) -> None:
    try:
        async with asyncio.timeout(limits.TURN_WAIT_SECONDS):
            await waiting
    except TimeoutError:
        raise too_many("This session's earlier requests are slow, or their replies are not being read.") from None
