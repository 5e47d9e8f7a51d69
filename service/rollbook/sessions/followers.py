"""Live followers. They read the stored log like anybody else; wake-ups and polling only tell them when."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.game.secrets import Viewer
from rollbook.game.state import Member
from rollbook.proof.chain import next_hash
from rollbook.sessions.cache import CachedState
from rollbook.sessions.callers import Bearer
from rollbook.sessions.slots import RequestSlot
from rollbook.sessions.visible import HiddenRow, with_gaps
from rollbook.store import heads, wakeups
from rollbook.store.database import Database, Sql, Unavailable
from rollbook.store.log import EventRow, LogChanged

POLL_SECONDS = 1
HEARTBEAT_SECONDS = 15


def _still_holds(caller: Bearer, member: Member, cached: CachedState) -> bool:
    try:
        return caller.actor(cached.state).member.role == member.role
    except Refusal:
        return False


async def _page(sql: Sql, cached: CachedState, after: int, viewer: Viewer | None = None) -> list[EventRow]:
    async for page in cached.log(sql, viewer.audiences if viewer else None).pages(after):
        return page
    raise LogChanged


class _Followed:
    """One followed session. Its newest events are read once, for all of its followers."""

    def __init__(self, cached: CachedState) -> None:
        self.cached = cached
        self.newest: list[EventRow] = []
        self.followers: Counter[str] = Counter()
        self.changed = asyncio.Event()
        self.ended = False
        self.wakes = self.wakes_answered = 0
        self.refreshing: asyncio.Task[None] | None = None

    @property
    def stale(self) -> bool:
        return self.wakes_answered < self.wakes

    @property
    def is_short(self) -> bool:
        return sum([len(row.body) for row in self.newest]) <= limits.SHORT_BYTES

    def announce(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    def end(self) -> None:
        self.ended = True
        self.announce()


class Followers:
    """The open streams of this process, by session."""

    def __init__(self, database: Database, refreshed: Callable[[str], Awaitable[CachedState]]) -> None:
        self._database, self._refreshed = database, refreshed
        self._followed: dict[str, _Followed] = {}
        self._watching: list[asyncio.Task[None]] = []
        self._closed = False
        self._count, self.most = 0, limits.STREAMS_PER_PROCESS

    def close(self) -> None:
        """Ends every stream, so that the server can stop."""
        self._closed = True
        for followed in self._followed.values():
            followed.end()

    def wake(self, session_id: str) -> None:
        if followed := self._followed.get(session_id):
            followed.wakes += 1
            followed.refreshing = followed.refreshing or asyncio.create_task(self._refresh(followed))

    @contextmanager
    def follow(
        self, seen: CachedState, caller: Bearer, after: int, slot: RequestSlot
    ) -> Iterator[AsyncIterator[list[EventRow | HiddenRow]]]:
        """The events after `after`, until the token or the session ends, or the member gets another role.

        An empty page is a heartbeat.
        """
        session_id, member_id = seen.state.id, caller.name
        followed = self._followed.get(session_id)
        if not followed or followed.ended:
            followed = _Followed(seen)
        if self._closed:
            raise Unavailable("The server is stopping.")
        if self._count >= self.most:
            raise Refusal("The server has as many open streams as it can hold.", Code.too_many_streams, retry_after=5)
        if followed.followers[member_id] >= limits.STREAMS_PER_MEMBER:
            detail = f"Too many streams are open; a member may have {limits.STREAMS_PER_MEMBER}. Close one."
            raise Refusal(detail, Code.too_many_streams, retry_after=5)

        self._followed[session_id] = followed
        self._watching = self._watching or [
            asyncio.create_task(watch) for watch in (self._poll(), wakeups.listen(self._database.url, self.wake))
        ]
        followed.followers[member_id] += 1
        self._count += 1
        self.wake(session_id)  # something may have committed since they looked
        try:
            yield self._events(followed, seen, caller, after, slot, followed.wakes)
        finally:
            self._count -= 1
            followed.followers -= Counter([member_id])
            if not followed.followers and self._followed.get(session_id) is followed:
                del self._followed[session_id]
            while self._watching and not self._followed:
                self._watching.pop().cancel()

    async def _events(
        self, followed: _Followed, seen: CachedState, caller: Bearer, after: int, slot: RequestSlot, joined: int
    ) -> AsyncIterator[list[EventRow | HiddenRow]]:
        clock = asyncio.get_running_loop().time
        heartbeat, member = clock() + HEARTBEAT_SECONDS, caller.actor(seen.state).member
        while not followed.ended:
            # Until it is refreshed, it may hold events that a restore has taken away.
            cached = followed.cached if followed.wakes_answered >= joined else seen
            if not _still_holds(caller, member, cached):
                return
            if clock() >= heartbeat:
                heartbeat = clock() + HEARTBEAT_SECONDS
                yield []
                continue
            if after >= cached.tip.seq:
                slot.end()
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(heartbeat):
                        await followed.changed.wait()
                continue
            is_live = cached is followed.cached and followed.newest and followed.newest[0].seq <= after + 1
            if not (slot.is_working or (is_live and followed.is_short)):
                await slot.begin()
                continue  # the wait may have outlasted the token
            viewer = Viewer.of(member, cached.state)
            if is_live:
                page = [row for row in followed.newest if row.seq > after]
            else:
                page = await _page(slot, cached, after, viewer)
            after = page[-1].seq
            yield with_gaps(viewer, page)
            del page  # or each waiting stream would keep its last one

    async def _refresh(self, followed: _Followed) -> None:
        try:
            while followed.stale and not followed.ended:
                wakes = followed.wakes
                await self._advance(followed, await self._refreshed(followed.cached.state.id))
                followed.wakes_answered = wakes
                followed.announce()
        except Unavailable:
            pass  # the poll wakes it again
        except Refusal:
            followed.end()  # the session was erased
        finally:
            followed.refreshing = None

    async def _advance(self, followed: _Followed, cached: CachedState) -> None:
        last = followed.cached.tip
        if cached.tip.hash == last.hash:
            return
        page = await _page(self._database, cached, last.seq) if cached.tip.seq > last.seq else []
        if not page or page[0].hash != next_hash(last.hash, page[0].digest, page[0].next):
            followed.end()  # the database was restored to an earlier point: what followers have is no longer the log
            return
        is_for_all = all(row.status == "standing" for row in page)  # any other status depends on who reads it
        followed.cached, followed.newest = cached, page if is_for_all and page[-1].seq == cached.tip.seq else []

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(Unavailable):
                hashes = await heads.hashes(self._database, self._followed)
                for session_id, followed in self._followed.items():
                    if followed.stale or hashes.get(session_id) != followed.cached.tip.hash:
                        self.wake(session_id)
