"""The system's limit of open files, and how many connections and streams fit within it."""

import resource
from contextlib import suppress

import structlog

from rollbook import limits

WANTED = 65_536
RESERVED = 256  # for the database, webhooks, uploads and the page's files


def raise_limit() -> None:
    """Takes as many as the system allows, and says so if that is too few. Workers inherit the limit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < WANTED:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (WANTED if hard < 0 else min(WANTED, hard), hard))
    if most_streams() < limits.STREAMS_PER_PROCESS:
        advice = "Raise the hard limit of open files: `ulimit -Hn`, or LimitNOFILE in a systemd unit."
        structlog.get_logger().warning("few_open_files", streams_per_process=most_streams(), advice=advice)


def most_connections() -> int:
    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return WANTED if soft < 0 else max(soft - RESERVED, soft // 2)


def most_streams() -> int:
    """How many streams a process may hold. A quarter of the connections is kept for requests that end."""
    return min(limits.STREAMS_PER_PROCESS, most_connections() * 3 // 4)
