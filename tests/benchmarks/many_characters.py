"""What an action costs in a session of 1,000 characters, against one of 10."""

from functools import partial

from tests.benchmarks.load import Target, race, wrk
from tests.benchmarks.report import say_ratio
from tests.benchmarks.throughput import TEST
from tests.support.quick_play import play
from tests.support.seats import AVERAGE, open_session
from tests.support.servers import Server, new_database

FEW, MANY, RUNS = 10, 1000, 5


def actions_among(server, characters):
    gm = open_session(server, "jit")
    player = gm.invite()
    player.create("ilse")
    play(gm, ({"type": "jit.create_character", "name": f"Orc {nth}"} | AVERAGE for nth in range(characters - 1)))
    assert len(gm.get()["characters"]) == characters
    return partial(wrk, server.url, [Target(f"{player.path}/jit/tests", player.token)], TEST)


def many_characters(postgres):
    with Server(database_url=new_database(postgres)) as server:
        rates, _ = race(RUNS, {f"among {count:,} characters": actions_among(server, count) for count in (FEW, MANY)})
    say_ratio("the cost among 1,000, to 10", *rates.values(), at_most=1.2)
