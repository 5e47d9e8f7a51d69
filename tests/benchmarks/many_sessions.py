"""Actions a second with 20,000 sessions stored and 5,000 in play, against 64 of them."""

import asyncio
from functools import partial

import psutil

from rollbook.sessions import opening
from rollbook.sessions.callers import Bearer
from rollbook.sessions.host_keys import THE_OPERATOR
from rollbook.sessions.registry import SessionRegistry
from rollbook.store.database import TRANSACTIONS, Database
from rollbook_schemas.commands import CreateSession
from tests.benchmarks.load import Target, race, wrk
from tests.benchmarks.report import say, say_ratio
from tests.benchmarks.throughput import SESSIONS, TEST
from tests.support.quick_play import pending
from tests.support.seats import AVERAGE
from tests.support.servers import Server, new_database

STORED, IN_PLAY, RUNS = 20_000, 5000, 5
OPENING = {"name": "The Sunken Keep", "system": "jit", "gm_name": "Mira"}


async def open_sessions(url):
    async with Database(url) as database:
        sessions = SessionRegistry(database)

        async def open_one():
            opened = await opening.create(sessions, CreateSession(**OPENING), OPENING, THE_OPERATOR, None)
            session, creation = (
                opened.session.id,
                {"type": "jit.create_character", "id": "ilse", "name": "Ilse"} | AVERAGE,
            )
            await sessions.act(session, Bearer(await sessions.grant(session, opened.token)), pending(creation))
            return Target(f"/v1/sessions/{session}/jit/tests", opened.token)

        async def open_some():
            return [await open_one() for _ in range(STORED // TRANSACTIONS)]

        return [each for some in await asyncio.gather(*(open_some() for _ in range(TRANSACTIONS))) for each in some]


def many_sessions(postgres):
    url = new_database(postgres)
    with Server(database_url=url) as server:
        in_play = asyncio.run(open_sessions(url))[:: STORED // IN_PLAY]
        contenders = {
            "5,000 sessions": partial(wrk, server.url, in_play, TEST, seconds=5),
            "64 sessions": partial(wrk, server.url, in_play[:SESSIONS], TEST, seconds=5),
        }
        cold, _ = contenders["5,000 sessions"](seconds=2)
        say("while each is loaded for its first action", f"{cold:,.0f}/s")
        contenders["5,000 sessions"](seconds=10)
        rates, _ = race(RUNS, contenders)
        say("the server's memory", f"{psutil.Process(server.process.pid).memory_info().rss / 2**20:.0f} MiB")
    say_ratio("5,000 in play, to 64", *rates.values(), at_least=0.7)
