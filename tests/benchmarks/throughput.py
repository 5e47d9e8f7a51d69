"""Actions a second, with wrk at 64 connections."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import httpx

from tests.benchmarks import peers
from tests.benchmarks.load import Target, race, wrk
from tests.benchmarks.report import say, say_ratio
from tests.support.seats import open_session
from tests.support.servers import ROOT, Server, new_database, sql

SESSIONS, RUNS = 64, 9
TEST = {"character": "ilse", "attribute": "agility", "difficulty": 12}


@contextmanager
def peer_server(url):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "uvicorn", "--factory", "tests.benchmarks.peers:app", f"--port={port}"]
    quiet = ["--no-access-log", "--log-level=warning"]
    with subprocess.Popen([*command, *quiet], cwd=ROOT, env=os.environ | {"PEERS_DATABASE_URL": url}) as process:
        try:
            httpx.Client(transport=httpx.HTTPTransport(retries=8)).get(f"http://127.0.0.1:{port}")
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def seated_player(server):
    player = open_session(server, "jit").invite()
    player.create("ilse")
    return player


def peer_games(url):
    games, app = [peers.Game() for _ in range(SESSIONS)], peers.eventsourcing_app(url, cached=False)
    app.save(*games)
    app.close()
    sql(url, peers.TABLES)
    sql(url, "INSERT INTO streams SELECT unnest($1::uuid[]), 0, '{}'", [game.id for game in games])
    return [game.id for game in games]


def throughput(postgres):
    peers_url = new_database(postgres)
    games = peer_games(peers_url)
    with Server(database_url=new_database(postgres)) as server, peer_server(peers_url) as peer:
        ours = [
            Target(f"{seat.path}/jit/tests", seat.token) for seat in (seated_player(server) for _ in range(SESSIONS))
        ]

        def theirs(name, sessions=SESSIONS):
            return partial(wrk, peer, [Target(f"/{name}/{game}") for game in games[:sessions]], TEST)

        contenders = {
            "Rollbook, with Idempotency-Key": partial(wrk, server.url, ours, TEST, keyed=True),
            "Rollbook": partial(wrk, server.url, ours, TEST),
            "plain transaction": theirs("transaction"),
            "eventsourcing": theirs("eventsourcing"),
            "handler that stores nothing": theirs("nothing"),
            "one session: Rollbook": partial(wrk, server.url, ours[:1], TEST),
            "one session: plain transaction": theirs("transaction", 1),
        }
        rates, p99 = race(RUNS, contenders)

    for nth, third in enumerate((slice(0, 3), slice(3, 6), slice(6, 9)), 1):
        what = f"64 sessions, to plain transaction, {nth} of 3"
        say_ratio(what, rates["Rollbook"][third], rates["plain transaction"][third], at_least=1.3)
    for name, target in (("eventsourcing", 4), ("handler that stores nothing", 0.35)):
        say_ratio(f"64 sessions, to {name}", rates["Rollbook"], rates[name], at_least=target)
    say("64 sessions, p99 to plain transaction", "", p99["Rollbook"] / p99["plain transaction"], at_most=1)
    one_session = rates["one session: Rollbook"], rates["one session: plain transaction"]
    say_ratio("one session, to plain transaction", *one_session, at_least=2)
