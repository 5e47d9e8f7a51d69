"""Today's code against release 1.0.0, each on its own database with the same log."""

import random
import tempfile
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from tests.benchmarks.load import Target, race, wrk
from tests.benchmarks.long_log import PARTY, long_session
from tests.benchmarks.report import alternating, say, say_ratio, seconds
from tests.benchmarks.scaling import void
from tests.benchmarks.throughput import SESSIONS, TEST, seated_player
from tests.promises.first_release import installed
from tests.support.seats import OPERATOR, Seat, answer
from tests.support.servers import Server, new_database

EVENTS, RUNS = 30_000, 5


def compare(what, contenders, at_least):
    times = alternating(RUNS, contenders)
    say(what, ", ".join(f"{name}: {median(each):.2f} s" for name, each in times.items()))
    say_ratio("  as quick as 1.0.0", times["1.0.0"], times["today"], at_least=at_least)


def since_first_release(postgres):
    with (
        tempfile.TemporaryDirectory() as folder,
        installed(Path(folder)).server(database_url=new_database(postgres)) as first,
        Server(database_url=new_database(postgres)) as today,
    ):
        played, servers, seats = long_session(today, EVENTS), {"today": today, "1.0.0": first}, {}
        archive = played.archive()

        def import_again(name):
            def send():
                reply = servers[name].http.post("/v1/archives", content=archive, headers=OPERATOR)
                seats[name] = Seat.opened(servers[name], answer(reply, 201))

            servers[name].http.delete(played.path, headers=OPERATOR)
            return seconds(send)

        compare(f"importing {EVENTS:,} events", {name: partial(import_again, name) for name in servers}, 1.5)

        starts = random.Random(1).sample(range(EVENTS - 100), 1000)
        pages = {
            f"pages of 100 events, {name}": partial(
                wrk, gm.server.url, [Target(f"{gm.path}/events?after={after}", gm.token) for after in starts]
            )
            for name, gm in seats.items()
        }
        rates, _ = race(RUNS, pages)
        say_ratio("  as quick as 1.0.0", *(rates[f"pages of 100 events, {name}"] for name in servers), at_least=1.5)

        oldest = {name: count(3 + len(PARTY)) for name in servers}
        voids = {name: lambda name=name: void(seats[name], next(oldest[name])) for name in servers}
        compare("voiding the oldest roll", voids, 2)

        def rolls(server):
            players = (seated_player(server) for _ in range(SESSIONS))
            return partial(wrk, server.url, [Target(f"{each.path}/jit/tests", each.token) for each in players], TEST)

        rates, _ = race(RUNS, {f"actions, {name}": rolls(server) for name, server in servers.items()})
        say_ratio("  as quick as 1.0.0", *rates.values(), at_least=1.05)
