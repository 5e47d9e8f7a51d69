"""Applies the numbered SQL files, once, however many servers start together."""

import asyncio
import logging
import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from importlib.resources import files

import asyncpg

from rollbook.errors import SetupError
from rollbook.store.database import FAULTS, Connection, connect
from rollbook.store.privileges import keep_erasure_private
from rollbook.store.projection import projections

LOCK = int.from_bytes(b"rollbook")
OLDEST_POSTGRES = 15
URL_FORM = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE"

# A migration that waits for a table keeps play waiting behind it, so it soon gives way and tries again.
LOCK_MILLISECONDS = 200
ATTEMPTS = 150

_SERVERS_ROLES = """
    SELECT grantee::regrole::text FROM pg_class, aclexplode(relacl)
    WHERE oid = 'events'::regclass AND privilege_type = 'INSERT' AND grantee NOT IN (0, relowner)
"""

# How asyncpg's complaints about an option begin. Its others may quote the password.
_ABOUT_AN_OPTION = ("root certificate file", "`ssl", "direct TLS", "target_session_attrs")

log = logging.getLogger(__name__)  # until a server sets up structlog, that would write to a command's output


@dataclass(frozen=True)
class Migration:
    """One numbered SQL file."""

    name: str
    sql: str

    @property
    def checksum(self) -> str:
        return sha256(self.sql.encode()).hexdigest()


def shipped() -> list[Migration]:
    found = (file for file in files("rollbook_migrations").iterdir() if file.name.endswith(".sql"))
    return [Migration(file.name, file.read_text("utf-8")) for file in sorted(found, key=lambda file: file.name)]


async def migrate(url: str, migrations: Sequence[Migration] | None = None) -> list[str]:
    """Applies the pending migrations, and gives their names. With none it only reads, so any role may run it."""
    try:
        connection = await connect(url)
    except ssl.SSLError as fault:  # which may be a ValueError too
        raise SetupError(f"Can't connect to the database with TLS: {fault}. Check `sslrootcert`.") from None
    except (ValueError, OverflowError, IndexError) as fault:
        if (reason := str(fault).partition("\n")[0]).startswith(_ABOUT_AN_OPTION):
            hint = " Name one with `sslrootcert=FILE`, or `sslrootcert=system`." if reason.startswith("root") else ""
            raise SetupError(f"Can't use --database-url: {reason}.{hint}") from None
        raise SetupError(f"--database-url must look like {URL_FORM}, with odd characters percent-encoded.") from None
    except FAULTS as fault:
        reason = " ".join(str(fault).split()) or "it did not answer in time"
        raise SetupError(f"Can't connect to the database: {reason}. Check --database-url.") from None
    try:
        await _require_fit(connection)
        await _require_safe_defaults(connection)
        return await _apply_between_requests(connection, migrations or shipped())
    except FAULTS as fault:
        reason = str(fault).partition("\n")[0]
        advice = "Rollbook needs a database of its own, migrated by its owner with `rollbook migrate`."
        raise SetupError(f"Can't migrate the database: {reason}. {advice}") from None
    finally:
        connection.terminate()


async def _require_fit(connection: Connection) -> None:
    if (major := connection.get_server_version().major) < OLDEST_POSTGRES:
        raise SetupError(f"The database is Postgres {major}, and Rollbook needs {OLDEST_POSTGRES} or newer.")
    if (encoding := await connection.fetchval("SHOW server_encoding")) != "UTF8":
        raise SetupError(f"The database's encoding is {encoding}, and Rollbook needs UTF8.")


async def _require_safe_defaults(connection: Connection) -> None:
    """Refuses settings that could lose an action. `connect` overrides them, but can't through a pooler."""
    query = "SELECT setting, reset_val FROM pg_settings WHERE name = $1"
    isolation, _ = await connection.fetchrow(query, "default_transaction_isolation")
    commits, by_default = await connection.fetchrow(query, "synchronous_commit")
    advice = (
        "Rollbook can't override that through a pooler: run `ALTER ROLE CURRENT_USER SET {}`, and restart the pooler."
    )
    if isolation not in ("read committed", "read uncommitted"):
        mend = "default_transaction_isolation = 'read committed'"
        raise SetupError(f"The database's transactions are {isolation} by default. {advice.format(mend)}")
    if commits == "off":
        mend = "synchronous_commit = on"
        raise SetupError(f"With synchronous_commit off, a crash loses answered actions. {advice.format(mend)}")
    if by_default == "off":
        log.warning("The database has synchronous_commit off. Rollbook turns it on for its own connections.")
    if await connection.fetchval("SHOW fsync") == "off":
        log.warning("The database has fsync off, so a power cut can destroy the log.")


async def _apply_between_requests(connection: Connection, migrations: Sequence[Migration]) -> list[str]:
    for _ in range(ATTEMPTS):
        try:
            async with connection.transaction(isolation="read_committed"):
                return await _apply(connection, migrations)
        except (asyncpg.LockNotAvailableError, asyncpg.DeadlockDetectedError):
            await asyncio.sleep(LOCK_MILLISECONDS / 1000)
    raise SetupError("Can't migrate the database while long work, such as an import or a backup, uses it. Try again.")


async def _apply(connection: Connection, migrations: Sequence[Migration]) -> list[str]:
    await connection.execute("SELECT pg_advisory_xact_lock($1)", LOCK)
    await keep_erasure_private(connection)
    if not (pending := await _pending(connection, migrations)):
        return []
    await connection.execute(f"SET LOCAL lock_timeout = {LOCK_MILLISECONDS}")
    for migration in pending:
        await connection.execute(migration.sql)
        record = "INSERT INTO rollbook_migrations (name, checksum) VALUES ($1, $2)"
        await connection.execute(record, migration.name, migration.checksum)

    if await connection.fetchval("SELECT to_regproc('let_serve')"):  # it is absent before migration 0005
        await connection.executemany(
            "CALL watch_projection($1::text::regclass)", [[each.name] for each in projections()]
        )
        await connection.executemany("CALL let_serve($1::text::regrole)", await connection.fetch(_SERVERS_ROLES))
    return [migration.name for migration in pending]


async def _pending(connection: Connection, migrations: Sequence[Migration]) -> list[Migration]:
    if not await connection.fetchval("SELECT to_regclass('rollbook_migrations')"):
        await connection.execute("CREATE TABLE rollbook_migrations (name text PRIMARY KEY, checksum text NOT NULL)")
    pending = {migration.name: migration for migration in migrations}
    for name, checksum in await connection.fetch("SELECT name, checksum FROM rollbook_migrations"):
        if name not in pending:
            raise SetupError(f"The database is from a newer release (it has {name}): upgrade Rollbook.")
        if checksum != pending.pop(name).checksum:
            raise SetupError(f"The migration {name} was edited after it was applied: reinstall Rollbook.")
    return list(pending.values())
