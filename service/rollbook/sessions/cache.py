"""What a process remembers of one session. It is a guess until it has been held against the stored head."""

from collections.abc import Awaitable, Callable, Sequence

from msgspec import Struct

from rollbook import limits
from rollbook.game.state import State
from rollbook.proof.chain import Tip
from rollbook.sessions.callers import Actor, Caller
from rollbook.sessions.tokens import unauthenticated
from rollbook.store import heads
from rollbook.store.batches import Batches
from rollbook.store.credentials import Grant, GrantLookups
from rollbook.store.database import Database, Sql
from rollbook.store.heads import StoredHead
from rollbook.store.log import Log
from rollbook.store.rebuild import bring_up_to_date

MOST_GRANTS = 500


class CachedState(Struct, frozen=True):
    """A session's state, and the end of the log that it was folded from."""

    tip: Tip
    state: State
    answered: set[int] = set()  # hashes of who asked for which URL at this head, and got a 200

    def log(self, sql: Sql, reader: Sequence[str] | None = None) -> Log:
        return Log(sql, self.state.id, self.state.system, self.tip.seq, reader)


LogRestore = Callable[[Sql, CachedState], Awaitable[CachedState]]


class SessionCache:
    """One session's state and tokens. Whenever it gives a state, the projections reach at least that far."""

    def __init__(self, session_id: str, database: Database, lookups: GrantLookups, log_restore: LogRestore) -> None:
        self._log_restore = log_restore
        self.session_id, self._database, self._lookups = session_id, database, lookups
        self.current: CachedState | None = None
        self._grants: dict[bytes, Grant] = {}
        self._refreshes = Batches(self._refresh_for, limits.REQUESTS_PER_SESSION)

    def forget(self) -> None:
        self.current, self._grants = None, {}

    def refreshed(self) -> Awaitable[CachedState]:
        """The state at the stored head. However many ask at once, it is loaded once."""
        return self._refreshes.ask(None)

    async def _refresh_for(self, askers: list[None]) -> list[CachedState]:
        cached, head = self.current, await heads.read(self._database, self.session_id)
        if not (head.outdated or head.is_restored):
            return [await self._caught_up(self._database, cached, head)] * len(askers)
        return [await self._database.in_transaction(self.locked)] * len(askers)

    async def locked(self, transaction: Sql) -> CachedState:
        """The state at the stored head, which stays locked until the transaction ends."""
        cached, head = self.current, await heads.read(transaction, self.session_id, lock=True)
        if head.outdated:
            await bring_up_to_date(transaction, head)
        cached = await self._caught_up(transaction, cached, head)
        if head.is_restored:
            cached = self.current = await self._log_restore(transaction, cached)
        return cached

    async def _caught_up(self, sql: Sql, cached: CachedState | None, head: StoredHead) -> CachedState:
        """`cached` is from before the head was read, so it can be ahead only if the database was restored."""
        tip = head.tip
        if cached and cached.tip.hash == tip.hash:
            return cached
        log = Log(sql, self.session_id, head.system, tip.seq)
        if cached and (cached.tip.seq >= tip.seq or await log.hash_at(cached.tip.seq) != cached.tip.hash):
            self.forget()
            cached = None
        state = await log.state_at(tip.seq, known=(cached.tip.seq, cached.state) if cached else None)
        self.current = CachedState(tip, state)
        return self.current

    async def grant(self, token_hash: bytes) -> Grant:
        if not (grant := self._grants.get(token_hash)):
            if not (grant := await self._lookups.ask((self.session_id, token_hash))):
                raise unauthenticated()
            if len(self._grants) >= MOST_GRANTS:
                self._grants = {}
            self._grants[token_hash] = grant
        return grant

    async def actor(self, caller: Caller, state: State, action: int) -> Actor:
        """Whom the caller acts as in this state."""
        if caller.grant:
            await self.grant(caller.grant.hash)  # a restore may have taken the token away
        return caller.actor(state, action)
