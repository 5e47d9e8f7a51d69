"""The faces that a nonce fixes, which anybody can work out again once the nonce is public."""

import hmac
import struct
from collections.abc import Iterator
from itertools import count

WORD_VALUES = 2**32


def words_of(nonce: bytes, message: bytes) -> Iterator[int]:
    """An endless run of 32-bit numbers."""
    for block in count():
        yield from struct.unpack(">8I", hmac.digest(nonce, block.to_bytes(4) + message, "sha256"))


def next_face(words: Iterator[int], sides: int) -> int:
    fair_below = WORD_VALUES - WORD_VALUES % sides  # the words above would favour the low faces
    while (word := next(words)) >= fair_below:
        pass
    return 1 + word % sides


def spare_face(nonce: bytes, role: str, sides: int, ordinal: int) -> int:
    """The face of a die that an action with this nonce did not roll, and turns out to need."""
    return next_face(words_of(nonce, f"spare {role} {sides} {ordinal}".encode()), sides)
