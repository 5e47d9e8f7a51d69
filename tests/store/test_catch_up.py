"""A deferred projection costs an action nothing, and is right whenever and by whomever it is read."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import asyncpg
import pytest

from rollbook.sessions.registry import SessionRegistry
from rollbook.store.catch_up import catch_up
from rollbook.store.database import Database
from rollbook.store.log import Log, LogChanged
from rollbook.store.projections.sitting_counts import SITTING_COUNTS
from tests.store.filling import DEFERRED, rows_of
from tests.support.quick_play import play
from tests.support.seats import OPERATOR, answer
from tests.support.servers import eventually, sql

WOUND_AND_HEAL = [
    {"type": "jit.wound", "character": "ken", "damage": 3, "dodge": False},
    {"type": "jit.heal", "character": "ken", "points": 3},
    {"type": "dice.roll", "notation": "d6"},
]
READS = ("/characters/ken/ledger", "/sittings", "/events?q=heals")


@pytest.fixture
def url(server):
    return server.settings["database_url"]


@pytest.fixture
def gm(table):
    """Of a log that takes several steps."""
    gm = table("jit")
    gm.create("ken")
    play(gm, WOUND_AND_HEAL * 400)
    return gm


def rolls(gm):
    return gm.get("/sittings")["items"][0]["rolls"]


def test_play_writes_no_deferred_projection(url, gm):
    rows = rows_of(url, gm.session)
    assert [name for name in DEFERRED if rows[name]] == []
    assert rolls(gm) == 400


def test_servers_that_catch_up_at_once_during_play_count_each_event_once(server, twin, gm):
    with ThreadPoolExecutor(6) as threads:
        reads = [threads.submit(gm.at(each).request, "GET", path) for path in READS for each in (server, twin)]
        for _ in range(10):
            gm.post("/rolls", notation="d6")
    assert [each.result().status_code for each in reads] == [200] * 6
    assert rolls(gm) == rolls(gm.at(twin)) == 410
    assert server.run("rebuild", "--check", gm.session).returncode == 0


@pytest.mark.parametrize("change", ["version = 0", "hash = 'another history'", "seq = seq + 5"])
def test_rows_of_another_version_or_history_are_made_again(url, gm, change):
    assert rolls(gm) == 400
    of_session = f"WHERE session_id = '{gm.session}'"
    wrong_rows = f"SET rollbook.own_write = on; UPDATE sitting_counts SET rolls = 7, actor = 'x' {of_session}"
    sql(url, f"{wrong_rows}; UPDATE projection_positions SET {change} {of_session}")
    assert rolls(gm) == 400


def test_an_erasure_at_any_point_of_a_catch_up_leaves_no_row(server, url, table):
    async def overtaken(session, at_query):
        async with Database(url) as database:
            queries = []

            class Erasing:
                async def fetch(self, query, *arguments):
                    queries.append(query)
                    if len(queries) == at_query:
                        await SessionRegistry(database).erase(session)
                    return await database.fetch(query, *arguments)

            await catch_up(Log(Erasing(), session, "wtfm", 2), SITTING_COUNTS)

    for at_query in range(1, 9):
        gm = table()
        with pytest.raises(LogChanged):
            asyncio.run(overtaken(gm.session, at_query))
        assert not any(rows_of(url, gm.session).values())


def test_an_erasure_waits_for_a_step_that_is_being_stored(server, url, table):
    gm = table()
    gm.get("/sittings")

    async def run():
        step = await asyncpg.connect(url)
        async with step.transaction():
            await step.execute("SET LOCAL rollbook.own_write = on")
            await step.execute("UPDATE projection_positions SET seq = seq WHERE session_id = $1", gm.session)
            erasure = asyncio.create_task(asyncio.to_thread(server.http.delete, gm.path, headers=OPERATOR))
            is_waiting = "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%erase_session%'"
            await asyncio.to_thread(eventually, lambda: sql(url, is_waiting))
            await step.execute("INSERT INTO search_blocks VALUES ($1, 0, 'late', '')", gm.session)
        await step.close()
        return await erasure

    assert asyncio.run(run()).status_code == 204
    assert not any(rows_of(url, gm.session).values())


def test_a_fault_of_postgres_while_a_ruling_is_decided_is_a_503(url, table):
    gm = table()
    ruling = {"mode": "void", "target": gm.post("/rolls", notation="d6")["action"], "reason": "Cocked."}

    async def run():
        blocker = await asyncpg.connect(url)
        async with blocker.transaction():
            await blocker.execute("LOCK reveals")
            request = asyncio.create_task(asyncio.to_thread(gm.request, "POST", "/rewinds", json=ruling))
            cancel = """
                SELECT pg_cancel_backend(pid) FROM pg_locks AS waiting
                WHERE relation = 'reveals'::regclass AND NOT granted
                AND EXISTS (SELECT FROM pg_locks WHERE pid = waiting.pid AND mode = 'RowShareLock')
            """
            await asyncio.to_thread(eventually, lambda: sql(url, cancel))
        await blocker.close()
        return await request

    assert answer(asyncio.run(run()), 503)["code"] == "unavailable"
    gm.post("/rewinds", **ruling)
