"""Host keys, of which only a hash is kept, and which sessions each holds."""

from rollbook.store.database import Sql
from rollbook_schemas.hosting import HostKey

_IN_USE = """
    SELECT id, name, sessions, (SELECT count(*) FROM heads WHERE host_key = id), created_at, expires_at
    FROM host_keys WHERE NOT ended
"""


async def add(sql: Sql, key: HostKey, key_hash: bytes) -> None:
    query = "INSERT INTO host_keys (id, hash, name, sessions, created_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6)"
    await sql.fetch(query, key.id, key_hash, key.name, key.sessions, key.created_at, key.expires_at)


async def in_use(sql: Sql) -> list[HostKey]:
    """Those that were not ended, oldest first."""
    return [HostKey(*row) for row in await sql.fetch(f"{_IN_USE} ORDER BY created_at, id")]


async def find(sql: Sql, key_hash: bytes) -> HostKey | None:
    rows = await sql.fetch(f"{_IN_USE} AND hash = $1", key_hash)
    return HostKey(*rows[0]) if rows else None


async def lock(transaction: Sql, key_hash: bytes) -> None:
    """Locks a key, so that nobody else ends it or gives it a session until the transaction ends."""
    await transaction.fetch("SELECT FROM host_keys WHERE hash = $1 FOR UPDATE", key_hash)


async def give_session(transaction: Sql, key_id: str, session_id: str) -> None:
    await transaction.fetch("UPDATE heads SET host_key = $1 WHERE session_id = $2", key_id, session_id)


async def end(sql: Sql, key_id: str) -> bool:
    """False if no key in use has this id."""
    return bool(await sql.fetch("UPDATE host_keys SET ended = true WHERE id = $1 AND NOT ended RETURNING true", key_id))
