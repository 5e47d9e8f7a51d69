"""The time, as events write it."""

import re
import time
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from rollbook.errors import Code, Refusal

CLOCK_SKEW_SECONDS = 30  # how far a sender's clock may run ahead of the server's


def timestamp(seconds_from_now: int = 0) -> str:
    """UTC to the millisecond. Two of these compare as text in the order of time."""
    return _written(time.time_ns() // 1_000_000 + 1000 * seconds_from_now)


@lru_cache(maxsize=1)  # a batch's actions mostly fall in the same millisecond
def _written(milliseconds: int) -> str:
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(milliseconds // 1000))}.{milliseconds % 1000:03}Z"


def past_moment(text: str, field: str, now: str) -> str:
    """A time that a sender says has passed, written as an event's is. It is never later than `now`."""
    said = moment(text, field) or now
    if said > timestamp(CLOCK_SKEW_SECONDS):
        detail = f"`{field}` is in the future: the server's time is {now}. A time with no offset is read as UTC."
        raise Refusal(detail, Code.invalid_request, field=field)
    return min(said, now)


def moment(text: str | None, field: str, *, end_of_day: bool = False) -> str | None:
    """A date or a time that somebody typed, written as an event's is."""
    if not text:
        return None
    # In a URL, the + of an offset arrives as a space.
    typed = re.sub(r"(:\d\d(?:\.\d+)?) (\d\d(?::?\d\d)?)$", r"\1+\2", text.strip().upper())
    try:
        found = datetime.fromisoformat(typed)
        found = found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        detail = f"`{field}` must be a date such as 2026-12-25, or a time such as 2026-12-25T19:00:00Z."
        raise Refusal(detail, Code.invalid_request, field=field) from None
    if end_of_day and len(typed) <= len("2026-12-25"):
        found += timedelta(days=1, milliseconds=-1)
    return found.isoformat(timespec="milliseconds").replace("+00:00", "Z")
