"""A crowd that arrives at one instant is not yet counted against any session, and still must not fill the pool."""

import asyncio

from rollbook.errors import Refusal
from rollbook.sessions.registry import SessionRegistry
from rollbook.store.credentials import GRANTS_PER_QUERY
from rollbook.store.database import Database
from tests.support.seats import open_session

CROWD = 1000


def crowd(server, requests):
    """Gives their answers, how many queries they took, and the most of those that were under way at once."""

    async def run():
        async with Database(server.settings["database_url"]) as database:
            fetch, under_way, counts = database.fetch, set(), []

            async def counted(query, *arguments):
                under_way.add(mark := object())
                counts.append(len(under_way))
                try:
                    return await fetch(query, *arguments)
                finally:
                    under_way.remove(mark)

            database.fetch = counted
            return await asyncio.gather(*requests(database), return_exceptions=True), len(counts), max(counts)

    return asyncio.run(run())


def test_tokens_and_tickets_are_looked_up_together_and_each_gets_its_own_answer(server):
    gm, stranger = open_session(server), open_session(server)
    ada = gm.invite()
    ticket = ada.post("/stream-tickets")["ticket"]

    def requests(database):
        sessions = SessionRegistry(database)
        for _ in range(CROWD // 4):
            yield sessions.grant(gm.session, gm.token)
            yield sessions.grant_by_ticket(gm.session, ticket)
            yield sessions.grant(stranger.session, stranger.token)
            yield sessions.grant(gm.session, stranger.token)

    answers, queries, at_once = crowd(server, requests)

    whose = [None if isinstance(each, Refusal) else each.member_id for each in answers]
    assert whose == [gm.id, ada.id, stranger.id, None] * (CROWD // 4)
    assert (queries, at_once) == (CROWD // GRANTS_PER_QUERY, 1)
