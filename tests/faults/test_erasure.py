"""An erasure that overtakes a request, staged in one process at each of the request's queries in turn."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
import pytest

from rollbook.api.app import create_app
from rollbook.settings import Settings
from rollbook.store.database import Database
from tests.store.filling import fill_every_table, rows_of
from tests.support.seats import OPERATOR, Seat, answer
from tests.support.servers import ADMIN_KEY, eventually

KEYED = {"json": {"name": "Bo", "role": "player"}, "headers": {"Idempotency-Key": "bo"}}


def is_cut(messages):
    return len(messages) == 1 or messages[-1].get("more_body")


async def overtaken(gm, method, path, more, *, at_query):
    """Whether a request reached that query, before which the session is erased, and its status and body."""
    url, registries, queries = gm.server.settings["database_url"], [], count(1)
    edge = create_app(Settings(url, bytes(32), ADMIN_KEY), on_start=registries.append)
    async with edge._app.lifespan(), Database(url) as eraser:
        database = registries[0].database
        fetch, was_erased, turn = database.fetch, False, asyncio.Lock()

        async def fetch_or_erase_first(query, *arguments):
            nonlocal was_erased
            async with turn:
                if "webhooks JOIN" not in query and next(queries) == at_query:
                    was_erased = bool(await eraser.fetch("SELECT erase_session($1)", gm.session))
                return await fetch(query, *arguments)

        database.fetch = fetch_or_erase_first
        messages, headers = [], {"Authorization": f"Bearer {gm.token}", "Accept-Encoding": "identity"}

        async def app(scope, receive, send):
            async def keep(message):
                messages.append(message)
                await send(message)

            await edge(scope, receive, keep)
            if is_cut(messages):  # which httpx would take for a fault of its own
                await send({"type": "http.response.body"})

        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), headers=headers) as client:
            await client.request(method, f"http://rollbook{gm.path}{path}", **more)
    status = "cut" if is_cut(messages) else messages[0]["status"]
    return was_erased, status, b"".join(each["body"] for each in messages[1:])


@pytest.mark.parametrize(
    "asked",
    [
        *(f"GET {path}" for path in ("/transcript", "/dice-stats", "/events", "/actions/4", "/disputes")),
        "POST /members",
    ],
)
def test_an_overtaken_request_is_whole_or_refused_and_leaves_no_row(server, asked):
    method, path = asked.split()
    archive, more = (first := fill_every_table(server)).archive(), KEYED if method == "POST" else {}
    server.http.delete(first.path, headers=OPERATOR)
    for at_query in count(1):
        gm = Seat.opened(server, answer(server.http.post("/v1/archives", content=archive, headers=OPERATOR), 201))
        whole = gm.request(method, path, **more)
        was_erased, status, body = asyncio.run(overtaken(gm, method, path, more, at_query=at_query))
        if not was_erased:
            assert (status, at_query > 2) == (whole.status_code, True)
            break
        assert status in (401, 404, 503, "cut") or body == whole.content, (at_query, status, body)
        assert not any(rows_of(server.settings["database_url"], gm.session).values())


def test_an_erasure_under_load_fails_nobody_and_leaves_no_row(server):
    gm = fill_every_table(server)
    asked = [("GET", "/transcript", {}), ("GET", "/rulings", {}), ("POST", "/members", {"json": KEYED["json"]})] * 4
    statuses = Counter()

    def keep_asking(method, path, more):
        with suppress(httpx.RemoteProtocolError):  # a download that was cut
            while (status := gm.request(method, path, **more).status_code) not in (401, 404):
                statuses[status] += 1

    with ThreadPoolExecutor(len(asked)) as askers:
        running = [askers.submit(keep_asking, *each) for each in asked]
        eventually(lambda: statuses.total() > 30)
        assert server.http.delete(gm.path, headers=OPERATOR).status_code == 204
    assert [each.result() for each in running] and statuses.keys() <= {200, 201, 503}
    assert not any(rows_of(server.settings["database_url"], gm.session).values())
