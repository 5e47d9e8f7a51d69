"""Token hashes and idempotency receipts."""

from typing import NamedTuple

from msgspec import Struct

from rollbook.store.batches import Batches
from rollbook.store.database import Sql
from rollbook.store.heads import no_session
from rollbook.store.rows import Relation

GRANTS_PER_QUERY = 50


class Grant(NamedTuple):
    """A token as it is stored."""

    hash: bytes
    member_id: str  # or, for an invitation's code, the invitation's id
    issued: int  # the action that issued it


class KeyUse(NamedTuple):
    """A request that came with an `Idempotency-Key`, as it is stored."""

    caller: str
    key: bytes
    fingerprint: bytes
    action: int | None  # none if it was refused, and is then only held against the stored ones


class Receipt(Struct, frozen=True):
    """The proof that a key has been used, and for what."""

    session_id: str
    fingerprint: bytes
    action: int


TOKENS = Relation("tokens", Grant)
RECEIPTS = Relation("receipts", KeyUse)

# A question is a session's id, and a token's hash or the first bytes of it that a stream ticket holds.
GrantLookups = Batches[tuple[str, bytes], Grant | None]


def shared_lookups(sql: Sql) -> GrantLookups:
    """A request is counted against its session only once its token is known, so a crowd's must not fill the pool."""
    query = """
        SELECT asked.session_id::text, start, hash, member_id, issued
        FROM unnest($1::uuid[], $2::bytea[], $3::bytea[]) AS asked (session_id, start, stop), LATERAL (
            SELECT * FROM tokens WHERE session_id = asked.session_id AND hash BETWEEN start AND stop LIMIT 1
        ) AS stored
    """

    async def look(asked: list[tuple[str, bytes]]) -> list[Grant | None]:
        sessions, starts = zip(*set(asked), strict=True)
        rows = await sql.fetch(query, sessions, starts, [start.ljust(32, b"\xff") for start in starts])
        return list(map({(session, start): Grant(*grant) for session, start, *grant in rows}.get, asked))

    return Batches(look, GRANTS_PER_QUERY)


async def add_grant(sql: Sql, session_id: str, grant: Grant) -> None:
    """Locks the head, so that an erasure either finds the new row or comes before it."""
    has_head = "EXISTS (SELECT FROM heads WHERE session_id = $5 FOR KEY SHARE)"
    statement = f"{TOKENS.insert_statement(1, where=has_head)} RETURNING true"
    if not await sql.fetch(statement, *TOKENS.arrays([(session_id, *grant)]), session_id):
        raise no_session(session_id)


async def find_receipts(sql: Sql, session_id: str, keys: list[tuple[str, bytes]]) -> dict[tuple[str, bytes], Receipt]:
    """`keys` are pairs of a caller and a hashed key."""
    query = """
        SELECT caller, key, fingerprint, action FROM unnest($2::text[], $3::bytea[]) AS asked (caller, key), LATERAL (
            SELECT fingerprint, action FROM receipts
            WHERE session_id = $1 AND caller = asked.caller AND key = asked.key LIMIT 1
        ) AS stored
    """
    rows = await sql.fetch(query, session_id, *zip(*keys, strict=True)) if keys else []
    return {(caller, key): Receipt(session_id, fingerprint, action) for caller, key, fingerprint, action in rows}


async def find_opening(sql: Sql, caller: str, key: bytes) -> Receipt | None:
    query = """
        SELECT session_id::text, fingerprint, action FROM receipts
        WHERE (caller IN ('operator', 'anyone') OR caller LIKE 'host key %') AND caller = $1 AND key = $2
    """
    rows = await sql.fetch(query, caller, key)
    return Receipt(*rows[0]) if rows else None
