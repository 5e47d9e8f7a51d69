"""How much a request reads, judges and stores. It is counted in one process, and never timed."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from rollbook import limits
from rollbook.errors import Refusal
from rollbook.game.commands import rewinds
from rollbook.game.judge import Judgement
from rollbook.sessions import writer
from rollbook.sessions.callers import Bearer
from rollbook.sessions.loaded import LEAST_BYTES
from rollbook.sessions.quota import SessionQuota
from rollbook.sessions.registry import SessionRegistry
from rollbook.sessions.slots import RequestSlot
from rollbook.store.database import Database
from rollbook.store.paging import PAGE_BYTES
from rollbook_schemas.rewinds import PreviewRewind
from tests.benchmarks.long_log import long_session
from tests.store.filling import catch_up
from tests.support.quick_play import pending, play
from tests.support.seats import AVERAGE
from tests.support.servers import sql

HEAVY = {"type": "dice.roll", "notation": "1000d6"}


@asynccontextmanager
async def watched(gm):
    """Gives the GM's reader, and the rows of each query that it makes."""
    async with Database(gm.server.settings["database_url"]) as database:
        sessions, answers, fetch = SessionRegistry(database), [], database.fetch
        caller = Bearer(await sessions.grant(gm.session, gm.token))
        reader = await sessions.read(gm.session, caller, sessions.slot(gm.session, caller))

        async def noted(query, *arguments):
            answers.append(await fetch(query, *arguments))
            return answers[-1]

        database.fetch = noted
        yield reader, answers


def queries_of(gm, work):
    async def run():
        async with watched(gm) as (reader, answers):
            await work(reader)
        return answers

    return asyncio.run(run())


def previewing(target):
    return lambda reader: reader.rehearse(rewinds.preview, PreviewRewind("void", target))


def test_no_query_gives_more_than_a_page_of_bytes(table):
    gm = table("generic")
    play(gm, [HEAVY] * 30)

    async def read_in_every_way(reader):
        assert len([row async for page in reader.log.pages(newest_first=True) for row in page]) == 32
        assert len(await reader.log.among(range(1, 40))) == 32
        await reader.log.session(at=31)
        await previewing(3)(reader)

    for rows in queries_of(gm, read_in_every_way):
        assert sum(len(row.get("body", b"")) for row in rows[:-1]) < PAGE_BYTES


def test_a_chain_of_overlapping_rewinds_is_read_in_a_few_queries(table):
    gm = table("generic")
    rolls = [gm.post("/rolls", notation="d6")["action"]]
    for _ in range(100):
        rolls.append(gm.post("/rolls", notation="d6")["action"])
        gm.post("/rewinds", mode="void", target=rolls[-2], reason="Cocked.")
    answers = queries_of(gm, previewing(rolls[-1]))
    assert min(row["seq"] for rows in answers for row in rows) <= rolls[0] and len(answers) <= 10


def test_one_dispute_is_read_without_the_others(table):
    gm = table("generic")
    for _ in range(10):
        gm.post("/disputes", target=gm.post("/rolls", notation="d6")["action"], reason="Cocked.")
    assert max(map(len, queries_of(gm, lambda reader: reader.log.disputes(limit=1)))) == 2


def test_the_rules_are_asked_only_while_a_rewind_makes_a_difference(server, monkeypatch):
    gm, judged, judge = long_session(server, 400), [], Judgement.judge
    monkeypatch.setattr(Judgement, "judge", lambda *arguments: judged.append(1) or judge(*arguments))
    queries_of(gm, previewing(gm.events(type="jit.test_rolled")[0]["seq"]))
    assert 0 < len(judged) < 10


def test_among_many_characters_a_rewind_and_a_reveal_store_only_what_they_change(table):
    gm = table("jit")
    play(gm, [{"type": "jit.create_character", "name": "Orc"} | AVERAGE] * 250)
    hidden = gm.play("tests", character="orc", attribute="agility", difficulty=12, visibility="gm")
    for _ in range(3):
        gm.rewind("void", gm.post("/rolls", notation="d6"))
    catch_up(gm)
    gm.post("/reveals", target=hidden["action"])
    catch_up(gm)

    url = gm.server.settings["database_url"]
    assert not sql(url, "SELECT FROM snapshots WHERE session_id = $1 AND seq > 200", gm.session)
    by_the_reveal = """
        SELECT id FROM characters JOIN projection_positions AS position USING (session_id)
        WHERE session_id = $1 AND characters.xmin = position.xmin
    """
    assert [row["id"] for row in sql(url, by_the_reveal, gm.session)] == ["orc"]


def batches_of(gm, commands):
    """Sends them all at once. Gives the events in each append, and the actions."""

    async def run():
        async with Database(gm.server.settings["database_url"]) as database:
            sessions, appended = SessionRegistry(database), []
            caller, ask = Bearer(await sessions.grant(gm.session, gm.token)), sessions._commits.ask
            sessions._commits.ask = lambda append: (
                appended.append(append.tip.seq - append.decided_on.seq) or ask(append)
            )
            outcomes = await asyncio.gather(
                *(sessions.act(gm.session, caller, pending(each, gm.system)) for each in commands)
            )
        return appended, [outcome.action for outcome in outcomes]

    return asyncio.run(run())


def test_a_batch_of_commands_ends_at_its_bytes_and_keeps_their_order(table):
    appended, actions = batches_of(table("generic"), [HEAVY] * 30)
    assert [action.number for action in actions] == list(range(3, 33))
    assert max(appended) <= 1 + writer.BATCH_BYTES // min(len(action.links[0].body) for action in actions) < 30


def test_a_batch_also_ends_at_the_bytes_of_the_sheets_that_its_replies_hold(table):
    gm = table("generic")
    gm.create("ken", stats=[{"name": f"{nth:0200}", "value": 1} for nth in range(200)])
    wound = {"type": "generic.wound", "character": "ken", "amount": 1}
    assert max(batches_of(gm, [wound] * 20)[0]) <= 1 + writer.BATCH_BYTES // 40_000 < 20


def test_a_session_that_many_ask_for_at_once_is_loaded_once(table, server):
    session = table().session

    async def run():
        async with Database(server.settings["database_url"]) as database:
            sessions = SessionRegistry(database)
            return await asyncio.gather(*(sessions.refreshed(session) for _ in range(20)))

    assert len({id(cached.state) for cached in asyncio.run(run())}) == 1


def test_the_cache_keeps_the_sessions_that_were_used_last_up_to_its_bytes(table, server, monkeypatch):
    monkeypatch.setattr(limits, "CACHE_BYTES", 5 * LEAST_BYTES)
    first, *others = (table().session for _ in range(6))

    async def run():
        async with Database(server.settings["database_url"]) as database:
            sessions = SessionRegistry(database)
            for session in others:
                await sessions.refreshed(first)
                await sessions.refreshed(session)
            return list(sessions._loaded._by_id)

    assert asyncio.run(run()) == [others[-2], first, others[-1]]


class Endless:
    """A database whose every answer makes a read long."""

    async def fetch(self, *_):
        return [{"body": bytes(limits.LONG_READ_BYTES + 1)}]


def slots(quota, count):
    """Each of another member."""
    return [RequestSlot(quota, f"member {nth}", Endless()) for nth in range(count)]


def test_long_reads_go_one_at_a_time_and_leave_room_for_short_ones():
    async def run():
        quota = SessionQuota()
        first, *waiting, too_many = slots(quota, limits.WAITING_LONG_READS + 2)
        await first.fetch("")
        reads = [asyncio.create_task(slot.fetch("")) for slot in waiting]
        for _ in range(limits.READS_AT_ONCE):
            await asyncio.sleep(0)
            await (short := RequestSlot(quota, "ada", Endless())).begin()
        short.end()
        with pytest.raises(Refusal, match="Too many long reads"):
            await too_many.fetch("")
        assert not any(read.done() for read in reads)
        first.end()
        await reads[0]
        assert not any(read.done() for read in reads[1:])

    asyncio.run(run())


def test_a_session_works_on_only_a_few_requests_at_once():
    async def run():
        reads = slots(SessionQuota(), limits.READS_AT_ONCE + 1)
        beginning = [asyncio.create_task(slot.begin()) for slot in reads]
        await asyncio.wait(beginning[:-1])
        assert not beginning[-1].done()
        reads[0].stop_working()
        await beginning[-1]

    asyncio.run(run())


def test_a_read_waits_only_so_long_for_its_member_to_take_earlier_replies(monkeypatch):
    monkeypatch.setattr(limits, "READ_WAIT_SECONDS", 0.01)

    async def run():
        quota = SessionQuota()
        for _ in range(limits.READS_PER_MEMBER):
            await (unsent := RequestSlot(quota, "ada", Endless())).begin()
            unsent.stop_working()
        with pytest.raises(Refusal, match="not being read"):
            await RequestSlot(quota, "ada", Endless()).begin()
        await RequestSlot(quota, "bo", Endless()).begin()
        unsent.end()
        await RequestSlot(quota, "ada", Endless()).begin()

    asyncio.run(run())
