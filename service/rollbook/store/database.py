"""Connections to Postgres. Whatever goes wrong with one comes out as `Unavailable`."""

import asyncio
import socket
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, Protocol, TypeVar

import asyncpg
import structlog

from rollbook.errors import Code, Refusal
from rollbook.store.urls import DatabaseUrl

T = TypeVar("T")

POOL_SIZE = 16
TRANSACTIONS = POOL_SIZE // 2  # they may last, and must leave connections for plain play
CONNECT_SECONDS = 3
QUERY_SECONDS = 10
LOCK_SECONDS = 30
LONG_QUERY_SECONDS = 300
DEADLOCK_RETRIES = 3

Connection = Any  # asyncpg's own, or the pool's proxy for one
Record = asyncpg.Record

FAULTS = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
BAD_ROWS = (
    asyncpg.CardinalityViolationError,
    asyncpg.DataError,
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.ProgramLimitExceededError,
    asyncpg.RaiseError,
)
_NOT_THIS_HOST = (OSError, asyncpg.CannotConnectNowError, asyncpg.TargetServerAttributeNotMatched)

# Postgres marks a session's projections as outdated whenever a transaction that has not said this changes them.
OWN_WRITE = "set_config('rollbook.own_write', 'on', true)"

# Should this process freeze, Postgres takes its locks back; should another, we don't wait for it all that time.
_SET_UP_TRANSACTION = f"""
    SELECT pg_backend_pid(), {OWN_WRITE},
        set_config('idle_in_transaction_session_timeout', $1, true), set_config('lock_timeout', $2, true)
"""

# A statement outside a transaction takes these from the database. A stronger `synchronous_commit` is left as it is.
# A pooler gives itself away by a made-up process id. Through one, a setting would stay behind with another client.
_OVERRIDE_DEFAULTS = """
    SELECT set_config(name, wanted, false) FROM (VALUES
        ('default_transaction_isolation', 'read committed'),
        ('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'))
    ) AS each (name, wanted) WHERE current_setting(name) <> wanted AND pg_backend_pid() = {pid}
"""

# More than `work_mem` holds, so Postgres writes it to a temporary file. That takes no privilege and leaves nothing.
_USE_THE_DISK = """
    SELECT count(*) FROM unnest(array_fill(repeat(set_config('work_mem', '64kB', true), 250), ARRAY[128]))
"""

log = structlog.get_logger()


class Unavailable(Refusal):
    """The refusal of a request that the database could not serve just now."""

    def __init__(self, detail: str = "The database does not answer.") -> None:
        advice = "The request may or may not have been stored: send it again with the same Idempotency-Key."
        super().__init__(f"{detail} {advice}", Code.unavailable, retry_after=1)


class DiskFull(Unavailable):
    """The database has no room to write."""

    def __init__(self) -> None:
        super().__init__("The server's disk is full, and its operator must make room.")


class Deadlocked(Unavailable):
    """Postgres rolled the work back to break a deadlock, so it can safely be done again."""

    def __init__(self) -> None:
        super().__init__("Other work on the database held what this request needed.")


class Sql(Protocol):
    """Whatever runs queries: the pool, a transaction, or a request's slot."""

    async def fetch(self, query: str, *arguments: object) -> list[Record]: ...


class _Hosts:
    """Gives each host its own time. Asyncpg has one for all, so it would never get past a primary that went silent."""

    def __init__(self, url: str) -> None:
        self._url = DatabaseUrl.read(url)
        self._urls = deque(self._url.for_each_host)

    async def connect(self, *_: object, **pools_options: Any) -> Connection:
        for url in list(self._urls):
            try:
                async with asyncio.timeout(self._url.connect_seconds or CONNECT_SECONDS):
                    return await self._connect(url, pools_options)
            except _NOT_THIS_HOST as fault:
                last_fault = fault
                if url == self._urls[0]:
                    self._urls.rotate(-1)  # so that the next connection need not wait for it
        raise last_fault

    async def _connect(self, url: str, options: dict[str, Any]) -> Connection:
        connection: Connection = await asyncpg.connect(url, statement_cache_size=self._url.cached_statements, **options)
        try:
            own = connection._transport.get_extra_info("socket")  # asyncpg has no public way to it
            for option in self._url.socket_options if own.family != socket.AF_UNIX else ():
                own.setsockopt(*option)
            await connection.execute(_OVERRIDE_DEFAULTS.format(pid=connection.get_server_pid()))
        except BaseException:
            connection.terminate()
            raise
        return connection


async def connect(url: str) -> Connection:
    """A connection of one's own, outside any pool."""
    return await _Hosts(url).connect()


async def _prepare(connection: Connection) -> None:
    await connection.set_type_codec("json", schema="pg_catalog", encoder=bytes, decoder=bytes, format="binary")


async def _keep(_: Connection) -> None:
    """We leave no state on a connection, so the pool's reset query would be a wasted round trip."""


async def _fetch(connection: Connection, query: str, *arguments: object) -> list[Record]:
    """Cuts a connection whose query hangs. Cancelling instead could free a commit that no replica has yet."""
    watchdog = asyncio.get_running_loop().call_later(QUERY_SECONDS, connection.terminate)
    try:
        rows: list[Record] = await connection.fetch(query, *arguments)
        return rows
    finally:
        watchdog.cancel()


async def _again_after_deadlock(work: Callable[[], Awaitable[T]]) -> T:
    """Rollbook's own locks are taken in one order. An operator who changes a projection by hand takes the other."""
    for _ in range(DEADLOCK_RETRIES):
        with suppress(Deadlocked):
            return await work()
    return await work()


class _Transaction:
    """Its queries may take long, but only while Postgres says on another connection that it is working on them."""

    def __init__(self, connection: Connection, backend: int, database: "Database") -> None:
        self._connection, self._backend, self._database = connection, backend, database

    async def fetch(self, query: str, *arguments: object) -> list[Record]:
        watchdog = asyncio.create_task(self._watch())
        try:
            rows: list[Record] = await self._connection.fetch(query, *arguments)
            return rows
        except BAD_ROWS:
            raise
        except FAULTS as fault:  # here already, or the caller could take it for a bug of the command that met it
            raise await self._database.unavailable(fault) from fault
        finally:
            watchdog.cancel()

    async def _watch(self) -> None:
        is_at_work = "SELECT FROM pg_stat_activity WHERE pid = $1 AND state IN ('active', 'disabled')"
        with suppress(Unavailable):
            for _ in range(LONG_QUERY_SECONDS // QUERY_SECONDS):
                await asyncio.sleep(QUERY_SECONDS)
                if not await self._database.fetch(is_at_work, self._backend):
                    break
        with suppress(asyncpg.InterfaceError):  # it is back in the pool already
            self._connection.terminate()


class Database:
    """The pool of connections to Postgres."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._transactions = asyncio.Semaphore(TRANSACTIONS)

    async def __aenter__(self) -> "Database":
        self._pool = await asyncpg.create_pool(
            min_size=0, max_size=POOL_SIZE, init=_prepare, reset=_keep, connect=_Hosts(self.url).connect
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await asyncio.wait_for(self._pool.close(), CONNECT_SECONDS)
        except TimeoutError:
            self._pool.terminate()

    async def fetch(self, query: str, *arguments: object) -> list[Record]:
        async def attempt() -> list[Record]:
            async with self._connection() as connection:
                return await _fetch(connection, query, *arguments)

        return await _again_after_deadlock(attempt)

    async def require_ready(self) -> None:
        """Raises unless the log can be read, and the disk takes a write."""
        await self.fetch("SELECT FROM heads LIMIT 0")
        await self.fetch(_USE_THE_DISK)

    async def in_transaction(self, work: Callable[[Sql], Awaitable[T]]) -> T:
        """Does work that takes several statements or a long time. After a deadlock it is done again."""

        async def attempt() -> T:
            async with self.transaction() as transaction:
                return await work(transaction)

        return await _again_after_deadlock(attempt)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Sql]:
        """A transaction, for work that can't be done twice, such as reading an upload."""
        async with self._wait_for_transaction(), self._connection() as connection:
            await _fetch(connection, "BEGIN ISOLATION LEVEL READ COMMITTED")
            try:
                waits = f"{LONG_QUERY_SECONDS}s", f"{LOCK_SECONDS}s"
                [(backend, *_)] = await _fetch(connection, _SET_UP_TRANSACTION, *waits)
                yield _Transaction(connection, backend, self)
            except BaseException:
                await _fetch(connection, "ROLLBACK")
                raise
            await _fetch(connection, "COMMIT")

    @asynccontextmanager
    async def _wait_for_transaction(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(LOCK_SECONDS):
                await self._transactions.acquire()
        except TimeoutError:
            raise Unavailable("The server is busy with other long work.") from None
        try:
            yield
        finally:
            self._transactions.release()

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[Connection]:
        try:
            async with asyncio.timeout(QUERY_SECONDS):  # the pool's own would take a task, and a turn of the loop
                connection = await self._pool.acquire()
            try:
                yield connection
            finally:
                await self._pool.release(connection, timeout=QUERY_SECONDS)
        except BAD_ROWS:
            raise
        except FAULTS as fault:
            raise await self.unavailable(fault) from fault

    async def unavailable(self, fault: Exception) -> Unavailable:
        """Logs a fault of Postgres or the network, and gives the refusal to raise for it."""
        if isinstance(fault, asyncpg.DiskFullError):
            log.error("disk_full", reason=repr(fault))
            return DiskFull()
        if isinstance(fault, asyncpg.DeadlockDetectedError):
            log.warning("deadlock", reason=repr(fault))
            return Deadlocked()
        log.warning("database_unavailable", reason=repr(fault))
        # The other connections may lead to a former primary, or know the types of a database that was since restored.
        await self._pool.expire_connections()
        return Unavailable()
