"""How a busy session makes way for the others. The clock is the test's own."""

import asyncio
from itertools import pairwise

import pytest

from rollbook.sessions import rests
from rollbook.sessions.callers import Bearer
from rollbook.sessions.quota import DOOR_WIDTH, SessionQuota, Traffic
from rollbook.sessions.registry import SessionRegistry
from rollbook.sessions.slots import RequestSlot
from rollbook.store.database import Database
from tests.support.quick_play import pending
from tests.support.seats import open_session


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(rests, "perf_counter", lambda: now[0])
    return now


async def resting_beside_a_busy_table():
    traffic = Traffic()
    tired, other = SessionQuota(traffic), SessionQuota(traffic)
    other.admit("ada")
    tired.rests.note_work(2 * rests.WORK_SECONDS)
    next_read = asyncio.create_task(RequestSlot(tired, "gm", None).begin())
    await asyncio.wait([next_read], timeout=4 * rests.WORK_SECONDS)
    assert not next_read.done()
    return next_read, other


def test_a_rest_ends_when_the_other_tables_are_served(clock):
    async def run():
        next_read, other = await resting_beside_a_busy_table()
        other.dismiss("ada")
        await asyncio.wait_for(next_read, 10)

    asyncio.run(run())


def test_a_rest_is_no_longer_than_the_work_before_it(clock):
    async def run():
        next_read, _ = await resting_beside_a_busy_table()
        clock[0] += 2 * rests.WORK_SECONDS
        await asyncio.wait_for(next_read, 10)

    asyncio.run(run())


def test_a_session_does_not_wait_for_its_own_requests(clock):
    async def run():
        quota = SessionQuota(Traffic())
        quota.admit("ada")
        quota.rests.note_work(2 * rests.WORK_SECONDS)
        await asyncio.wait_for(quota.rests.over(), 10)

    asyncio.run(run())


def test_a_burst_of_commands_rests_between_them_while_another_table_waits(server, clock, monkeypatch):
    gm, other = open_session(server), open_session(server)
    monkeypatch.setattr(rests, "WORK_SECONDS", 0)

    async def run():
        async with Database(server.settings["database_url"]) as database:
            sessions = SessionRegistry(database)
            caller = Bearer(await sessions.grant(gm.session, gm.token))
            slot, roll = sessions.slot(gm.session, caller), {"type": "dice.roll", "notation": "d6"}
            await sessions.refreshed(gm.session)
            with sessions.slot(other.session, caller):
                burst = asyncio.gather(
                    *(sessions.act(gm.session, caller, pending(roll, gm.system), slot) for _ in range(2))
                )
                done, _ = await asyncio.wait([burst], timeout=0.2)
                assert not done
            return await burst

    assert len(asyncio.run(run())) == 2


def test_a_crowd_passes_the_door_a_few_in_each_turn_of_the_loop():
    async def run():
        quota, passed = SessionQuota(Traffic()), [0]
        crowd = [asyncio.create_task(quota.wait_for_stream_slot()) for _ in range(5 * DOOR_WIDTH)]
        while passed[-1] < len(crowd):
            await asyncio.sleep(0)
            passed.append(sum(each.done() for each in crowd))
        return passed

    assert max(after - before for before, after in pairwise(asyncio.run(run()))) <= DOOR_WIDTH
