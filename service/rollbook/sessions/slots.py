"""One request's part of its session's quota."""

import asyncio
from collections.abc import Callable
from operator import itemgetter

from rollbook import limits
from rollbook.sessions.quota import SessionQuota, too_many
from rollbook.store.database import Record, Sql

_BODY = itemgetter("body")


class RequestSlot:
    """One request's part of its session's quota. Enter it to have the request counted.

    A read waits for two places in `begin`. It has one of its session's until `stop_working`, and one of its member's
    until `end`, when its reply is sent. So a member who is slow to take replies holds up nobody else. A stream
    begins and ends for each page.
    """

    def __init__(self, quota: SessionQuota, member: str, sql: Sql) -> None:
        self.quota, self.member, self._sql = quota, member, sql
        self.outlasts_handler = False  # then whatever sends the reply calls `end`
        self._leave_session: Callable[[], None] | None = None
        self._has_members_place = False
        self._body_bytes = self._read_bytes = 0

    def __enter__(self) -> "RequestSlot":
        self.quota.admit(self.member)
        return self

    def __exit__(self, *_: object) -> None:
        self.quota.dismiss(self.member)
        self.quota.body_bytes -= self._body_bytes
        if not self.outlasts_handler:
            self.end()

    def received(self, size: int) -> None:
        """Counts a part of the request's body."""
        self._body_bytes += size
        self.quota.body_bytes += size
        if self._body_bytes > limits.SHORT_BYTES and self.quota.body_bytes > limits.BODY_BYTES_PER_SESSION:
            raise too_many("Too many long requests are waiting in this session.")

    def require_room_for_reply(self, size: int) -> None:
        """Refuses a read's long reply while the session has too much unsent."""
        if size > limits.SHORT_BYTES and not self.quota.has_room_for_replies():
            raise too_many("Long replies in this session have yet to be read.")

    def require_room_for_command(self) -> None:
        """Refuses a slow reader's command beforehand, since its reply can't be refused once it has committed."""
        if self.quota.unsent_bytes[self.member] and not self.quota.has_room_for_replies():
            raise too_many("Your earlier replies have yet to be read.")

    @property
    def is_working(self) -> bool:
        return self._leave_session is not None

    async def begin(self) -> None:
        """Waits for the places that it lacks."""
        if not self._has_members_place:
            await _acquire_in_time(self.quota.reads_of[self.member])
            self._has_members_place = True
        if not self.is_working:
            await _acquire_in_time(self.quota.reads)
            self._leave_session, self._read_bytes = self.quota.reads.release, 0

    def stop_working(self) -> None:
        if self._leave_session:
            self._leave_session()
            self._leave_session = None

    def end(self) -> None:
        self.stop_working()
        if self._has_members_place:
            self.quota.reads_of[self.member].release()
            self._has_members_place = False

    async def fetch(self, query: str, *arguments: object) -> list[Record]:
        """Runs a query. Once the read has had many bytes, it waits to go on as the session's one long read.

        It counts the bytes in the column `body`, which is what every query calls stored JSON.
        """
        await self.begin()
        rows = await self._sql.fetch(query, *arguments)
        was_short = self._read_bytes <= limits.LONG_READ_BYTES
        if rows and "body" in rows[0]:
            self._read_bytes += sum(map(len, map(_BODY, rows)))
        if was_short and self._read_bytes > limits.LONG_READ_BYTES:
            self.stop_working()
            await self.quota.long_reads.enter()
            self._leave_session = self.quota.long_reads.leave
        return rows


async def _acquire_in_time(places: asyncio.Semaphore) -> None:
    try:
        async with asyncio.timeout(limits.READ_WAIT_SECONDS if places.locked() else None):  # a timer takes time to set
            await places.acquire()
    except TimeoutError:
        raise too_many("This session's earlier requests are slow, or their replies are not being read.") from None
