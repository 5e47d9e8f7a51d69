"""A page of any list: up to `limit` items, and fewer where they are long."""

from bisect import bisect_right
from collections.abc import AsyncIterator, Callable, Sequence
from itertools import accumulate
from typing import TypeVar

import msgspec

from rollbook import limits

T = TypeVar("T")


def _json_bytes(item: object) -> int:
    return len(msgspec.json.encode(item))


async def first_page(
    batches: AsyncIterator[Sequence[T]], limit: int, size: Callable[[T], int] = _json_bytes
) -> tuple[list[T], bool]:
    """A page's items, and whether more follow. It has at least one, however long that is."""
    found: list[T] = []
    sizes: list[int] = []
    async for batch in batches:
        found += batch
        sizes += map(size, batch)
        if len(found) > limit or (len(found) > 1 and sum(sizes) > limits.PAGE_BYTES):
            break
    fitting = min(limit, max(1, bisect_right(list(accumulate(sizes)), limits.PAGE_BYTES)))
    return found[:fitting], len(found) > fitting
