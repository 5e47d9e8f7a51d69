"""Host keys, with which a GM opens sessions on somebody else's server, and can do nothing else there."""

import re
import secrets
from typing import NamedTuple

from msgspec.structs import asdict

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.sessions import tokens
from rollbook.sessions.clock import timestamp
from rollbook.store import host_keys
from rollbook.store.database import Sql
from rollbook.systems import counted
from rollbook_schemas.hosting import CreateHostKey, HostKey, NewHostKey

PREFIX = "rh_"


class Opener(NamedTuple):
    """Whoever opens or imports a session."""

    name: str  # their idempotency keys are kept by it
    host_key_hash: bytes | None = None


THE_OPERATOR, ANYONE = Opener("operator"), Opener("anyone")


async def create(sql: Sql, asked: CreateHostKey) -> NewHostKey:
    if len(await host_keys.in_use(sql)) >= limits.HOST_KEYS:
        raise Refusal(f"A server has at most {limits.HOST_KEYS:,} host keys; end one first.", Code.limit_reached)
    expires_at = timestamp(asked.expires_in_seconds) if asked.expires_in_seconds else None
    made = HostKey(f"k_{secrets.token_hex(6)}", asked.name, asked.sessions, 0, timestamp(), expires_at)
    key = PREFIX + secrets.token_hex(24)
    await host_keys.add(sql, made, tokens.hashed(key))
    return NewHostKey(**asdict(made), key=key)


async def end(sql: Sql, key_id: str) -> None:
    """The sessions that it opened go on."""
    if not (re.fullmatch("k_[0-9a-f]{12}", key_id) and await host_keys.end(sql, key_id)):
        raise Refusal("No host key in use has that id. An id begins with k_, and is not the key.", Code.not_found)


async def holder_of(sql: Sql, key: str) -> Opener:
    key_hash = tokens.hashed(key)
    return Opener(f"host key {(await _working(sql, key_hash)).id}", key_hash)


async def _working(sql: Sql, key_hash: bytes) -> HostKey:
    if not (key := await host_keys.find(sql, key_hash)):
        raise tokens.unauthenticated("This host key has ended, or was not copied whole. Ask the server's operator.")
    if key.expires_at and key.expires_at <= timestamp():
        raise tokens.unauthenticated("This host key has expired. Ask the server's operator for a new one.")
    return key


async def require_room(sql: Sql, key_hash: bytes) -> HostKey:
    key = await _working(sql, key_hash)
    if key.sessions is not None and key.sessions_held >= key.sessions:
        detail = (
            f"This host key may hold {counted(key.sessions, 'session')}, and does. A deleted one counts until it is "
            "erased. Ask the server's operator for another key."
        )
        raise Refusal(detail, Code.limit_reached)
    return key


async def count_session(transaction: Sql, key_hash: bytes, session_id: str) -> None:
    """An opening's last step, so that even a long import holds the key's lock only for a moment."""
    await host_keys.lock(transaction, key_hash)
    key = await require_room(transaction, key_hash)  # a query of its own, which sees what the last holder committed
    await host_keys.give_session(transaction, key.id, session_id)
