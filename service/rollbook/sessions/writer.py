"""The one loop that writes to a session: load, decide, append, and again if the head has moved."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rollbook.game.permissions import require_role
from rollbook.game.state import State
from rollbook.sessions.cache import CachedState, SessionCache
from rollbook.sessions.callers import Caller
from rollbook.sessions.draft import Draft
from rollbook.sessions.pending import CommandResult, PendingCommand, Repeat
from rollbook.sessions.slots import RequestSlot
from rollbook.store.append import Append, append_alone
from rollbook.store.batches import Batches
from rollbook.store.credentials import Receipt, find_receipts
from rollbook.store.database import Database, Sql, Unavailable
from rollbook.store.pace import Pace

COMMANDS_PER_BATCH = 128
BATCH_BYTES = 512 * 1024  # the action that passes this is a batch's last
MOST_SHARED_EVENTS = 1000

Answer = CommandResult | Receipt | Repeat  # the last two say that the command was done before
_Key = tuple[str, bytes]


@dataclass(slots=True)
class _Waiting:
    """A queued command, and the future that its caller waits on."""

    pending: PendingCommand
    caller: Caller
    slot: RequestSlot | None
    answer: asyncio.Future[Answer]
    result: Answer | Exception | None = None  # of the latest attempt, which may yet come to nothing

    @property
    def key(self) -> _Key | None:
        return (self.caller.name, self.pending.key.key) if self.pending.key else None

    @property
    def retry_ids(self) -> set[_Key | str | None]:
        """What another command would have in common with it if it were the same one again."""
        return {self.key, self.pending.command.external_id} - {None}

    @property
    def reads_history(self) -> bool:
        return self.pending.declaration.reads_history

    def publish(self, result: Answer | Exception | None) -> None:
        assert result is not None
        if self.answer.done():  # the caller went away
            return
        if isinstance(result, Exception):
            self.answer.set_exception(result)
        else:
            self.answer.set_result(result)


class SessionWriter:
    """Decides a session's waiting commands in order, commits them together, and only then answers any of them."""

    def __init__(
        self, cache: SessionCache, database: Database, commits: Batches[Append, bool], moved: Callable[[State], None]
    ) -> None:
        self.cache = cache
        self.writing: asyncio.Task[None] | None = None
        self._database, self._commits, self._moved = database, commits, moved
        self._waiting: deque[_Waiting] = deque()

    def submit(
        self, pending: PendingCommand, caller: Caller, slot: RequestSlot | None = None
    ) -> asyncio.Future[Answer]:
        waiting = _Waiting(pending, caller, slot, asyncio.get_running_loop().create_future())
        self._waiting.append(waiting)
        self.writing = self.writing or asyncio.create_task(self._write())
        return waiting.answer

    async def _write(self) -> None:
        while self._waiting:
            batch = self._next_batch()
            try:
                draft = await self._commit(batch)
            except Exception as fault:
                self.cache.forget()  # it may or may not have committed
                for waiting in batch:
                    waiting.publish(fault)
                continue
            self.cache.current = CachedState(draft.tip, draft.state)
            for waiting in batch:
                waiting.publish(waiting.result)
            self._moved(draft.state)
        self.writing = None

    def _next_batch(self) -> list[_Waiting]:
        """The next commands to commit together.

        It ends before one that must see the others stored: one that reads the log, or a retry of one of them.
        """
        batch = [self._waiting.popleft()]
        retry_ids = batch[0].retry_ids if self._waiting else set()
        while self._waiting and len(batch) < COMMANDS_PER_BATCH and not batch[0].reads_history:
            upcoming = self._waiting[0]
            if upcoming.reads_history or upcoming.retry_ids & retry_ids:
                break
            retry_ids |= upcoming.retry_ids
            batch.append(self._waiting.popleft())
        return batch

    async def _commit(self, batch: list[_Waiting]) -> Draft:
        if batch[0].reads_history:  # it may take too long ever to win a race
            return await self._commit_locked(batch)
        return await self._try_on_cache(batch) or await self._try_refreshed(batch) or await self._commit_locked(batch)

    async def _try_on_cache(self, batch: list[_Waiting]) -> Draft | None:
        """Decides on the cached state, with no query beforehand. The append itself checks the head and the keys."""
        if not (cached := self.cache.current):
            return None
        return await self._try_shared(await self._decide(self._database, cached, batch, receipts={}))

    async def _try_refreshed(self, batch: list[_Waiting]) -> Draft | None:
        """Decides again after reading whatever another server has written."""
        sql, cached = self._database, await self.cache.refreshed()
        return await self._try_shared(await self._decide(sql, cached, batch, await self._receipts(sql, batch)))

    async def _commit_locked(self, batch: list[_Waiting]) -> Draft:
        """Decides with the head locked, so that no other server can append first."""

        async def commit(sql: Sql) -> Draft:
            cached = await self.cache.locked(sql)
            draft = await self._decide(sql, cached, batch, await self._receipts(sql, batch))
            if draft.event_count:
                await append_alone(sql, draft.to_append())
            return draft

        return await self._database.in_transaction(commit)

    async def _try_shared(self, draft: Draft) -> Draft | None:
        holds = draft.event_count <= MOST_SHARED_EVENTS and await self._commits.ask(draft.to_append())
        return draft if holds else None

    async def _receipts(self, sql: Sql, batch: list[_Waiting]) -> Mapping[_Key, Receipt]:
        return await find_receipts(sql, self.cache.session_id, [each.key for each in batch if each.key])

    async def _decide(
        self, sql: Sql, cached: CachedState, batch: list[_Waiting], receipts: Mapping[_Key, Receipt]
    ) -> Draft:
        """Decides the commands in order. Those that the draft has no room for go from `batch` back to the queue."""
        draft, pace = Draft(sql, cached), Pace()
        for nth, waiting in enumerate(batch):
            if draft.bytes > BATCH_BYTES:
                self._waiting.extendleft(reversed(batch[nth:]))
                del batch[nth:]
                break
            if nth:
                await pace.yield_to_loop()
            try:
                pending, caller = waiting.pending, waiting.caller
                if waiting.slot:
                    waiting.slot.require_room_for_command()
                actor = await self.cache.actor(caller, draft.state, draft.tip.seq + 1)
                receipt = receipts.get(waiting.key) if waiting.key else None
                if receipt:
                    require_role(actor.member, pending.declaration.roles)  # or a demoted GM could get tokens again
                waiting.result = receipt or await draft.add(pending, actor, caller.name)
            except Unavailable:
                raise
            except Exception as refusal_or_bug:  # a rulebook's bug must fail only the command that met it
                waiting.result = refusal_or_bug
        return draft
