"""Holding a lock in Postgres stops requests at a known point, so that a fault surely finds them in flight."""

import asyncio
from contextlib import closing, contextmanager, suppress

import asyncpg

from tests.support.servers import eventually, sql

# For a statement that locks several tables, and so can deadlock with a server's poll. Postgres ends whichever side
# looks for the deadlock first. With this that is the poll, which the server repeats.
WIN_DEADLOCKS = "SET deadlock_timeout = '10s'"


@contextmanager
def holding(url, statement):
    with closing(asyncio.new_event_loop()) as loop:
        connection = loop.run_until_complete(asyncpg.connect(url, server_settings={"application_name": "holder"}))
        try:
            loop.run_until_complete(connection.execute(f"BEGIN; {statement}"))
            yield
        finally:
            with suppress(OSError):
                connection.terminate()
            loop.run_until_complete(asyncio.sleep(0))  # the socket closes in the loop's next turn


def head_locked(url, gm):
    return holding(url, f"SELECT FROM heads WHERE session_id = '{gm.session}' FOR UPDATE")


def appends_held(url):
    return holding(url, "LOCK events IN SHARE MODE")


def until_blocked(url, connections=1):
    """Until so many wait for a lock, and one of them for the test's. Servers also wait for each other now and then."""
    query = """
        WITH here AS (SELECT * FROM pg_stat_activity WHERE datname = current_database())
        SELECT FROM here WHERE wait_event_type = 'Lock' AND EXISTS (
            SELECT FROM here AS waiting JOIN here AS holder ON holder.pid = ANY(pg_blocking_pids(waiting.pid))
            WHERE holder.application_name = 'holder'
        )
    """
    eventually(lambda: len(sql(url, query)) >= connections)
