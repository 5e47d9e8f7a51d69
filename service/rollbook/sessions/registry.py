"""All the sessions that one process serves."""

import hmac
import time
from collections.abc import Callable

from msgspec.structs import replace

from rollbook import limits
from rollbook.game.operator import actors
from rollbook.game.state import State
from rollbook.game.views import member_view
from rollbook.sessions import tokens
from rollbook.sessions.cache import CachedState, SessionCache
from rollbook.sessions.callers import Bearer, Caller
from rollbook.sessions.clock import timestamp
from rollbook.sessions.followers import Followers
from rollbook.sessions.issuing import ISSUERS
from rollbook.sessions.loaded import LoadedSession, LoadedSessions
from rollbook.sessions.pending import CommandResult, PendingCommand, Repeat
from rollbook.sessions.quota import Gate
from rollbook.sessions.reading import ReadContext
from rollbook.sessions.restores import log_restore
from rollbook.sessions.slots import RequestSlot
from rollbook.sessions.writer import SessionWriter
from rollbook.store import erasure, heads, summaries
from rollbook.store.append import shared_commits
from rollbook.store.credentials import Grant, Receipt, shared_lookups
from rollbook.store.database import Database, Sql, Unavailable
from rollbook.systems.registry import require_installed
from rollbook_schemas.hosting import SessionSummary


class SessionRegistry:
    """The sessions of one process. Every command and read goes through it, and it loads a session when needed."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.followers = Followers(database, self.refreshed)
        self.imports = Gate(limits.IMPORTS_AT_ONCE, limits.WAITING_IMPORTS, "imports")
        self.wake_webhooks: Callable[[str], None] = lambda _: None  # a process that delivers them sets this
        self._commits, self._heads = shared_commits(database), heads.shared_looks(database)
        self._lookups, self._loaded = shared_lookups(database), LoadedSessions()

    def _new_cache(self, session_id: str) -> SessionCache:
        return SessionCache(session_id, self.database, self._lookups, log_restore)

    def _session(self, session_id: str, cache: SessionCache | None = None) -> LoadedSession:
        return self._loaded.get(session_id) or self._loaded.add(
            SessionWriter(cache or self._new_cache(session_id), self.database, self._commits, self._moved)
        )

    def _moved(self, state: State) -> None:
        self.followers.wake(state.id)
        if state.webhooks:
            self.wake_webhooks(state.id)

    async def grant(self, session_id: str, token: str) -> Grant:
        """Whose token this is. Whether it still holds is judged later, against the head."""
        if session := self._loaded.get(session_id):
            return await session.writer.cache.grant(tokens.hashed(token))
        cache = self._new_cache(session_id)
        grant = await cache.grant(tokens.hashed(token))
        self._session(session_id, cache)  # only now, so that made-up tokens can't push real sessions out
        return grant

    async def grant_by_ticket(self, session_id: str, ticket: str) -> Grant:
        claimed_session, hash_start, expires = tokens.read_ticket(ticket)
        grant = await self._lookups.ask((session_id, hash_start)) if claimed_session == session_id else None
        if not grant or not hmac.compare_digest(ticket, tokens.ticket(session_id, grant, expires)):
            raise tokens.unauthenticated("This ticket opens nothing here.")
        if expires < time.time():
            raise tokens.unauthenticated("This ticket has expired. POST /stream-tickets gives a new one.")
        return grant

    async def refreshed(self, session_id: str) -> CachedState:
        """The state at the stored head. That is mostly the cached one, which one query tells for many requests."""
        cache = self._session(session_id).writer.cache
        stored = cache.current and await self._heads.ask(session_id)
        if (cached := cache.current) and cached.tip.hash == stored:
            return cached
        cached = await cache.refreshed()
        self._loaded.get(session_id)  # which measures it
        return cached

    def slot(self, session_id: str, caller: Bearer) -> RequestSlot:
        return RequestSlot(self._session(session_id).quota, caller.name, self.database)

    async def read(self, session_id: str, caller: Bearer, slot: RequestSlot) -> ReadContext:
        session, cached = self._session(session_id), await self.refreshed(session_id)
        actor = await session.writer.cache.actor(caller, cached.state, cached.tip.seq + 1)
        return ReadContext(slot, self.followers, cached, caller, actor)

    async def act(
        self, session_id: str, caller: Caller, pending: PendingCommand, slot: RequestSlot | None = None
    ) -> CommandResult:
        """Has the session's writer commit the command. A retry gets the first answer again."""
        match answer := await self._session(session_id).writer.submit(pending, caller, slot):
            case CommandResult():
                return answer
            case Receipt():
                return await self.retried(pending, answer, caller, slot)
            case Repeat():
                first = await self._again(session_id, answer.action, caller, slot)
                if kind := pending.declaration.issues:
                    await ISSUERS[kind].require_repeat(self.database, pending, first)
                return first

    async def retried(
        self, pending: PendingCommand, receipt: Receipt, caller: Caller | None = None, slot: RequestSlot | None = None
    ) -> CommandResult:
        """The first answer again, with a working credential if it had one."""
        assert pending.key
        pending.key.require_same(receipt)
        result = await self._again(receipt.session_id, receipt.action, caller, slot)
        if not (kind := pending.declaration.issues):
            return result
        return replace(result, credential=await ISSUERS[kind].issue_again(self.database, pending, result))

    async def _again(
        self, session_id: str, number: int, caller: Caller | None, slot: RequestSlot | None
    ) -> CommandResult:
        """An earlier action's answer, made from the log for the caller as they are today."""
        cached = await self.refreshed(session_id)
        today, log = cached.state, cached.log(slot or self.database)
        require_installed(today.system)
        action = await log.answered_by(number)
        member = caller.actor(today).member if isinstance(caller, Bearer) else actors(today)[action.entries[0].actor]
        return CommandResult(action, member, today)

    async def summaries(self, after: str | None, limit: int, idle_seconds: int | None = None) -> list[SessionSummary]:
        """A page of all the sessions in the database, or of those that have been idle for so long, by id."""
        page = await summaries.page(self.database, after, limit, timestamp(-idle_seconds) if idle_seconds else None)
        return [await self._corrected(summary) if head.outdated else summary for head, summary in page]

    async def _corrected(self, summary: SessionSummary) -> SessionSummary:
        try:
            state = (await self._new_cache(summary.id).refreshed()).state
        except Unavailable:
            raise
        except Exception:  # a session that can't be read is still listed, so that it can be found and erased
            return summary
        return replace(
            summary,
            name=state.name,
            sitting=state.sitting,
            closed=state.is_play_closed,
            gms=[member_view(gm) for gm in state.gms],
            storage_limit=state.storage_limit,
            erases_at=state.erases_at,
        )

    async def erase(self, session_id: str) -> None:
        await self.database.in_transaction(lambda transaction: erasure.erase(transaction, session_id))
        self._erased(session_id)

    async def erase_if(self, session_id: str, condition: Callable[[State], bool]) -> bool:
        """Erases the session if its state meets the condition, once any restore is logged. Nobody can act between."""

        async def erase(transaction: Sql) -> bool:
            if is_met := condition((await self._new_cache(session_id).locked(transaction)).state):
                await erasure.erase(transaction, session_id)
            return is_met

        if is_erased := await self.database.in_transaction(erase):
            self._erased(session_id)
        return is_erased

    def _erased(self, session_id: str) -> None:
        if session := self._loaded.get(session_id):
            session.writer.cache.forget()
        self.followers.wake(session_id)
