"""The hash chain."""

from hashlib import sha256

import msgspec
from msgspec import Struct

from rollbook_schemas.views import Head

# RFC 8785, for values with no floats, no integers beyond 2^53 and only ASCII keys. Events are kept to those.
canonical = msgspec.json.Encoder(order="sorted").encode


class ChainLink(Struct, frozen=True):
    """An event's canonical bytes, and its proof."""

    body: bytes
    digest: bytes
    next: bytes
    hash: bytes


class Tip(Struct, frozen=True):
    """The end of a chain, and the nonce that it has committed its next event to."""

    seq: int
    hash: bytes
    nonce: bytes
    size: int = 0  # the bytes of all the events' bodies

    @property
    def head(self) -> Head:
        return Head(self.seq, self.hash.hex())


def genesis(session_id: str) -> bytes:
    return sha256(b"rollbook-v1:" + session_id.encode()).digest()


def commitment(nonce: bytes) -> bytes:
    return sha256(nonce).digest()


def next_hash(previous_hash: bytes, digest: bytes, next_commitment: bytes) -> bytes:
    return sha256(previous_hash + digest + next_commitment).digest()


def link_of(event: object, previous_hash: bytes, next_nonce: bytes) -> ChainLink:
    body = canonical(event)
    digest, next_commitment = sha256(body).digest(), commitment(next_nonce)
    return ChainLink(body, digest, next_commitment, next_hash(previous_hash, digest, next_commitment))
