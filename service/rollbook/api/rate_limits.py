"""The rate limit: a token bucket for each caller, which each process keeps in its memory."""

from dataclasses import dataclass
from time import monotonic

from rollbook import limits
from rollbook.errors import Code, Refusal


@dataclass(slots=True)
class _Bucket:
    requests_left: float
    counted_at: float


class RateLimiter:
    """Counts each caller's requests. A full bucket holds as many as the rate allows in `BURST_SECONDS`."""

    def __init__(self, per_second: int) -> None:
        self._per_second, self._burst = per_second, per_second * limits.BURST_SECONDS
        self._buckets: dict[str, _Bucket] = {}
        self._swept_at = monotonic()

    def take(self, caller: str) -> None:
        """Counts one request, or refuses it if the caller's bucket is empty."""
        now = monotonic()
        if now > self._swept_at + limits.BURST_SECONDS:
            self._forget_full_buckets(now)
        if not (bucket := self._buckets.get(caller)):
            bucket = self._buckets[caller] = _Bucket(self._burst, now)
        bucket.requests_left, bucket.counted_at = self._requests_left(bucket, now), now
        if bucket.requests_left < 1:
            detail = f"This server takes {self._per_second:,} requests a second from one caller. Wait a moment."
            raise Refusal(detail, Code.rate_limited, retry_after=1)
        bucket.requests_left -= 1

    def _requests_left(self, bucket: _Bucket, now: float) -> float:
        return min(self._burst, bucket.requests_left + (now - bucket.counted_at) * self._per_second)

    def _forget_full_buckets(self, now: float) -> None:
        self._buckets = {
            caller: bucket for caller, bucket in self._buckets.items() if self._requests_left(bucket, now) < self._burst
        }
        self._swept_at = now
