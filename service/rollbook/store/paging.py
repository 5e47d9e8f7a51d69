"""Reading a stretch of the log a page at a time. A page is bounded in events and in bytes."""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import lru_cache

from rollbook.store.database import Record

PAGE_EVENTS = 500
PAGE_BYTES = 256 * 1024  # the event that passes this is a page's last


@lru_cache(maxsize=1024)
def page_query(columns: str, events: str, *, newest_first: bool) -> str:
    """A query for the first page of `events`, which is all of a query from its `FROM` to its conditions."""
    order = "ORDER BY seq DESC" if newest_first else "ORDER BY seq"
    return f"""
        SELECT {columns}, bytes FROM (
            SELECT *, sum(size) OVER ({order} ROWS UNBOUNDED PRECEDING) AS bytes
            FROM (SELECT {columns}, octet_length(body::text) AS size {events} {order} LIMIT {PAGE_EVENTS}) AS found
        ) AS weighed WHERE bytes - size < {PAGE_BYTES} {order}
    """


def is_full(page: list[Record]) -> bool:
    return len(page) == PAGE_EVENTS or (bool(page) and page[-1]["bytes"] >= PAGE_BYTES)


async def paged(
    fetch: Callable[[int, int], Awaitable[list[Record]]], after: int, before: int, *, newest_first: bool, expected: int
) -> AsyncIterator[list[Record]]:
    """The pages between two `seq`s, empty ones too. `fetch` gives the first page between any two.

    Each query covers a window of `seq`s, which widens while it finds little and narrows where events are long. So the
    work follows the size of the answer, not of the log, whatever plan Postgres picks.
    """
    window = expected
    while (left := before - after - 1) > 0:
        window = min(window, left)
        page = await (fetch(before - window - 1, before) if newest_first else fetch(after, after + window + 1))
        if is_full(page):
            covered = abs(page[-1]["seq"] - (before if newest_first else after))
            window = covered + covered // 8 + 1
        else:
            covered, window = window, window * 4
        after, before = (after, before - covered) if newest_first else (after + covered, before)
        yield page
