"""Today's code against release 1.0.0, each on its own database with the same log."""

import random
import tempfile
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from tests.benchmarks.load import CONNECTIONS, Target, race, wrk
from tests.benchmarks.long_log import PARTY, long_session
from tests.benchmarks.report import alternating, say, say_ratio, seconds
from tests.benchmarks.scaling import void
from tests.benchmarks.throughput import SESSIONS, TEST, seated_player
from tests.promises.first_release import installed
from tests.support.constants import changed
from tests.support.seats import OPERATOR, Seat, answer
from tests.support.servers import Server, new_database

EVENTS, RUNS = 30_000, 5
# 1.0.0 let one session have the whole process. This shows what sharing it costs.
ALL_READS_AT_ONCE = {"limits.READS_AT_ONCE": CONNECTIONS, "limits.READS_PER_MEMBER": CONNECTIONS}


def compare(what, contenders, at_least):
    times = alternating(RUNS, contenders)
    say(what, ", ".join(f"{name}: {median(each):.2f} s" for name, each in times.items()))
    say_ratio("  as quick as 1.0.0", times["1.0.0"], times["today"], at_least=at_least)


def since_first_release(postgres):
    with (
        tempfile.TemporaryDirectory() as folder,
        installed(Path(folder)).server(database_url=new_database(postgres)) as first,
        Server(database_url=new_database(postgres)) as today,
        Server(database_url=today.settings["database_url"], env=changed(ALL_READS_AT_ONCE)) as unlimited,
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

        def pages(server, gm):
            return partial(wrk, server.url, [Target(f"{gm.path}/events?after={after}", gm.token) for after in starts])

        loads = {f"pages of 100 events, {name}": pages(gm.server, gm) for name, gm in seats.items()}
        loads["the same today, with no limit on reads at once"] = pages(unlimited, seats["today"])
        now, then, without_limit = race(RUNS, loads)[0].values()
        say_ratio("  as quick as 1.0.0", now, then, at_least=1.5)
        say_ratio("  with no limit on reads at once", without_limit, then)

        oldest = {name: count(3 + len(PARTY)) for name in servers}
        voids = {name: lambda name=name: void(seats[name], next(oldest[name])) for name in servers}
        compare("voiding the oldest roll", voids, 2)

        def rolls(server):
            players = (seated_player(server) for _ in range(SESSIONS))
            return partial(wrk, server.url, [Target(f"{each.path}/jit/tests", each.token) for each in players], TEST)

        rates, _ = race(RUNS, {f"actions, {name}": rolls(server) for name, server in servers.items()})
        say_ratio("  as quick as 1.0.0", *rates.values(), at_least=1.05)
