"""One session's members do their worst within the limits, while another table rolls."""

import asyncio
import json
import re
import resource
import socket
from collections import Counter
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from tests.benchmarks.long_log import PARTY, long_session
from tests.benchmarks.report import say
from tests.benchmarks.scaling import another_table_playing
from tests.benchmarks.streams import request
from tests.benchmarks.throughput import seated_player
from tests.support.quick_play import play
from tests.support.seats import OPERATOR, open_session
from tests.support.servers import ADMIN_KEY, Server, new_database

MOST_MIB, MOST_MILLISECONDS = 500, 250
LONG, OLDEST_ROLL = 100_000, 3 + len(PARTY)
HEAVY = {"notation": "1000d6"}
RICH = {"stats": [{"name": f"stat {nth}", "value": nth} for nth in range(60)], "tracks": [{"name": "hp", "max": 20}]}


async def ask(port, sent, *, slowly_for=None):
    """The reply's status. With `slowly_for` it takes 16 KiB a second for so many seconds, and leaves."""
    own = socket.create_connection(("127.0.0.1", port))
    if slowly_for:
        own.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16 * 1024)
    reader, writer = await asyncio.open_connection(sock=own)
    writer.write(sent.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))
    status = "waiting"
    with suppress(TimeoutError, ConnectionError):
        async with asyncio.timeout(slowly_for):
            status = (await reader.readline()).split()[1].decode()
            while await reader.read(16 * 1024 if slowly_for else 2**20):
                if slowly_for:
                    await asyncio.sleep(1)
    writer.transport.abort()
    return status


def all_at_once(port, requests, slowly_for):
    async def ask_all():
        return await asyncio.gather(*(ask(port, each, slowly_for=slowly_for) for each in requests))

    return Counter(asyncio.run(ask_all()))


def get(seat, path):
    return request(seat, "GET", path)


def post(seat, path, **fields):
    return request(seat, "POST", path, json.dumps(fields))


def rewind(gm, mode, target, *, preview=False):
    asked = {"mode": mode, "target": target, "reason": "a ruling"}
    if preview:
        return post(gm, "/rewinds/preview", **asked)
    return post(gm, "/rewinds", **asked, plan=gm.request("POST", "/rewinds/preview", json=asked).json().get("plan"))


def heavy_rolls(server):
    gm = open_session(server)
    members = [gm.invite(f"Player {nth}") for nth in range(40)]
    yield "600 rolls of 1000d6 at once", [post(gm, "/rolls", **HEAVY)] * 600, None
    yield "20 slow readers of their archive", [get(gm, "/archive")] * 20, 10
    yield (
        "200 quick ones, with gzip",
        [get(gm, "/archive").replace(b"Host:", b"Accept-Encoding: gzip\r\nHost:")] * 200,
        None,
    )
    yield "2,000 slow streams from after=0", [get(each, "/stream?after=0") for each in members] * 50, 10
    yield "1,000 slow readers of limit=1000", [get(each, "/events?limit=1000") for each in members] * 25, 10
    first = gm.get("/events", type="dice.rolled", limit=1)["items"][0]["seq"]
    yield "6 previews across those rolls", [rewind(gm, "void", first, preview=True)] * 6, None


def long_log(server):
    gm = long_session(server, LONG)
    yield "a first read of a ledger after 100,000 events", [get(gm, f"/characters/{PARTY[0]}/ledger")], None
    yield "6 previews across 100,000 events", [rewind(gm, "void", OLDEST_ROLL, preview=True)] * 6, None
    both = [rewind(gm, "void", OLDEST_ROLL), rewind(gm, "back", OLDEST_ROLL, preview=True)]
    yield "a void, and a refused `back`, across them", both, None
    yield "`back` over 10,000 actions", [rewind(gm, "back", LONG - 9999)], None
    ruling = gm.get("/events", order="desc", limit=1)["items"][0]["action"]
    yield "6 explanations of that ruling", [get(gm, f"/actions/{ruling}")] * 6, None


def rich_characters(server):
    gm = open_session(server, "generic")
    ada, first = gm.invite(), gm.post("/rolls", notation="d20", visibility="gm")["action"]
    play(gm, ({"type": "generic.create_character", "name": f"Orc {nth}"} | RICH for nth in range(1000)))
    yield "200 reads of 1,000 rich characters", [get(ada, "")] * 200, None
    yield "50 such reads as they were", [get(ada, "?at=1000")] * 50, None
    yield "a reveal among them", [post(gm, "/reveals", target=first)], None
    yield "`back` over all their creations", [rewind(gm, "back", first)], None


def imports(server):
    uploads = []
    for _ in range(8):
        gm = long_session(server, 5000)
        archive = gm.archive()
        head = f"POST /v1/archives HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {ADMIN_KEY}\r\n"
        uploads.append(f"{head}Content-Length: {len(archive)}\r\n\r\n".encode() + archive)
        server.http.delete(gm.path, headers=OPERATOR).raise_for_status()
    yield "8 imports of 5,000 events", uploads, None


def most_mib(server):
    """The most memory that the process has held since it started, as Linux tells it."""
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) / 1024


def bounds(postgres, scenes=(heavy_rolls, long_log, rich_characters, imports)):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))

    for scene in scenes:
        # The load has a process of its own, so that it doesn't hold up the thread that times the other table.
        with get_context("fork").Pool(1) as load, Server(database_url=new_database(postgres)) as server:
            bystander = seated_player(server)
            for what, requests, slowly_for in scene(server):
                with another_table_playing(bystander) as waits:
                    statuses = load.apply(all_at_once, (server.settings["port"], requests, slowly_for))
                say(what, ", ".join(f"{status}: {count:,}" for status, count in statuses.most_common()))
                slowest, memory = max(waits) * 1000, most_mib(server)
                say("  the most memory so far, to 500 MiB", f"{memory:.0f} MiB", memory / MOST_MIB, at_most=1)
                figures = f"median {median(waits) * 1000:.0f} ms, slowest {slowest:.0f} ms"
                say("  another table's rolls, to 250 ms", figures, slowest / MOST_MILLISECONDS, at_most=1)
