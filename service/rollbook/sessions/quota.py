"""What one session's requests may take of a process, so that no table hurts another."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.sessions.rests import Rests

T = TypeVar("T")

DOOR_WIDTH = 16


def too_many(detail: str) -> Refusal:
    return Refusal(f"{detail} Try again in a moment.", Code.rate_limited, retry_after=1)


class Gate:
    """Lets a few through at a time, has a few more wait in order, and refuses the rest."""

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


@dataclass
class Traffic:
    """The requests that a process has under way, in all of its sessions."""

    requests: int = 0


class SessionQuota:
    """One session's use of this process: its requests, their turns at work, and the replies that are still unsent.

    Whatever others have filled, each member keeps a few requests, short bodies and short replies. So play goes on.
    """

    def __init__(self, traffic: Traffic) -> None:
        self.requests = self.body_bytes = 0
        self.rests = Rests(lambda: traffic.requests > self.requests)
        self.turns = asyncio.Semaphore(limits.READS_AT_ONCE)
        self.long_reads = Gate(1, limits.WAITING_LONG_READS, "long reads of this session")
        self._traffic, self._door, self._downloads = traffic, asyncio.Semaphore(DOOR_WIDTH), 0
        self._requests_of: Counter[str] = Counter()
        self._unsent: Counter[str] = Counter()  # bytes, by member
        self._sent: asyncio.Event | None = None

    def admit(self, member: str) -> None:
        if self.requests >= limits.REQUESTS_PER_SESSION and self._requests_of[member] >= limits.SURE_REQUESTS:
            raise too_many("Too many requests are waiting in this session.")
        self.requests += 1
        self._traffic.requests += 1
        self._requests_of[member] += 1

    def dismiss(self, member: str) -> None:
        self.requests -= 1
        self._traffic.requests -= 1
        self._requests_of[member] -= 1

    async def take_turn(self, has_room: Callable[[], bool]) -> None:
        """Waits until there is room for the reply, a slot is free, and the session has rested."""
        while True:
            await self.wait_for(has_room)
            await self.turns.acquire()
            try:
                await self.rests.over()
            except BaseException:
                self.turns.release()
                raise
            if has_room():
                return
            self.turns.release()

    async def wait_for(self, has_room: Callable[[], bool]) -> None:
        while not has_room():
            self._sent = self._sent or asyncio.Event()
            await self._sent.wait()

    def has_unsent(self, member: str) -> bool:
        return member in self._unsent

    def member_has_room(self, member: str) -> bool:
        return self._unsent[member] < limits.UNSENT_BYTES_PER_MEMBER

    def has_room(self) -> bool:
        return self._unsent.total() < limits.UNSENT_BYTES_PER_SESSION

    async def wait_for_stream_slot(self) -> None:
        """Starting or ending a stream is work too, so readers who come or go together do it a few at a time."""
        async with self._door:
            await asyncio.sleep(0)

    @contextmanager
    def downloading(self, chunks: T) -> Iterator[T]:
        if self._downloads >= limits.DOWNLOADS_PER_SESSION:
            raise too_many("Too many archives and transcripts of this session are being sent.")
        self._downloads += 1
        try:
            yield chunks
        finally:
            self._downloads -= 1

    @contextmanager
    def sending(self, member: str, size: int) -> Iterator[None]:
        self._unsent[member] += size
        try:
            yield
        finally:
            had_room = self.has_room() and self.member_has_room(member)
            self._unsent -= Counter({member: size})
            if self._sent and not had_room:
                self._sent.set()
                self._sent = None
