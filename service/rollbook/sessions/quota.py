"""What one session's requests may take of a process, so that no session holds up another."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from rollbook import limits
from rollbook.errors import Code, Refusal

T = TypeVar("T")


def too_many(detail: str) -> Refusal:
    return Refusal(f"{detail} Try again in a moment.", Code.rate_limited, retry_after=1)


class Gate:
    """A semaphore with a short queue: a few enter at a time, a few more wait in order, and the rest are refused."""

    def __init__(self, at_once: int, waiting: int, what: str) -> None:
        self._places, self._room, self._what = asyncio.Semaphore(at_once), at_once + waiting, what

    async def enter(self) -> None:
        if not self._room:
            raise too_many(f"Too many {self._what} are under way.")
        self._room -= 1
        try:
            await self._places.acquire()
        except BaseException:
            self._room += 1
            raise

    def leave(self) -> None:
        self._room += 1
        self._places.release()

    async def __aenter__(self) -> None:
        await self.enter()

    async def __aexit__(self, *_: object) -> None:
        self.leave()


class SessionQuota:
    """One session's use of this process: its requests, its reads, and the replies that are still unsent.

    Whatever others have filled, each member keeps a few requests, short bodies and short replies. So play goes on.
    """

    def __init__(self) -> None:
        self.requests = self.body_bytes = 0
        self.reads = asyncio.Semaphore(limits.READS_AT_ONCE)
        self.long_reads = Gate(1, limits.WAITING_LONG_READS, "long reads of this session")
        self.reads_of: defaultdict[str, asyncio.Semaphore] = defaultdict(_reads_of_a_member)
        self.unsent_bytes: Counter[str] = Counter()  # by member
        self._requests_of: Counter[str] = Counter()
        self._downloads = 0

    def admit(self, member: str) -> None:
        if self.requests >= limits.REQUESTS_PER_SESSION and self._requests_of[member] >= limits.SURE_REQUESTS:
            raise too_many("Too many requests are waiting in this session.")
        self.requests += 1
        self._requests_of[member] += 1

    def dismiss(self, member: str) -> None:
        self.requests -= 1
        self._requests_of[member] -= 1

    def has_room_for_replies(self) -> bool:
        return self.unsent_bytes.total() < limits.UNSENT_BYTES_PER_SESSION

    @contextmanager
    def sending(self, member: str, size: int) -> Iterator[None]:
        self.unsent_bytes[member] += size
        try:
            yield
        finally:
            self.unsent_bytes[member] -= size

    @contextmanager
    def downloading(self, chunks: T) -> Iterator[T]:
        if self._downloads >= limits.DOWNLOADS_PER_SESSION:
            raise too_many("Too many archives and transcripts of this session are being sent.")
        self._downloads += 1
        try:
            yield chunks
        finally:
            self._downloads -= 1


def _reads_of_a_member() -> asyncio.Semaphore:
    return asyncio.Semaphore(limits.READS_PER_MEMBER)
