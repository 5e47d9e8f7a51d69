"""Prometheus metrics. Several workers share theirs through files in `PROMETHEUS_MULTIPROC_DIR`."""

import os
from functools import cache
from pathlib import Path

import psutil
from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram, generate_latest, multiprocess

_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)
_REQUESTS = Counter("rollbook_requests", "Requests answered", ["operation", "status"])
_SECONDS = Histogram("rollbook_request_seconds", "Time until a reply began", ["operation"], buckets=_BUCKETS)
OPEN_STREAMS = Gauge("rollbook_open_streams", "Event streams that are open", multiprocess_mode="livesum")


@cache
def _series(operation: str, status: int) -> tuple[Counter, Histogram]:
    return _REQUESTS.labels(operation, status), _SECONDS.labels(operation)


def observe(operation: str, status: int, seconds: float) -> None:
    requests, durations = _series(operation, status)
    requests.inc()
    durations.observe(seconds)


def exposition() -> bytes:
    """The metrics of all workers, in Prometheus's text format."""
    if not (folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR")):
        return generate_latest(REGISTRY)
    # A worker that was killed could not take its streams out of the sum.
    for file in Path(folder).glob("gauge_livesum_*.db"):
        if not psutil.pid_exists(int(file.stem.rpartition("_")[2])):
            file.unlink(missing_ok=True)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
