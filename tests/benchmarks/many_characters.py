"""What an action costs among 1,000 characters, or beside 20,000 retired ones, against a session of 10."""

from functools import partial

from tests.benchmarks.load import Target, race, wrk
from tests.benchmarks.report import say_ratio
from tests.benchmarks.throughput import TEST
from tests.support.quick_play import play, retire
from tests.support.seats import AVERAGE, open_session
from tests.support.servers import Server, new_database

FEW, MANY, RETIRED, RUNS = 10, 1000, 20_000, 7


def orcs(numbers):
    return ({"type": "jit.create_character", "id": f"orc-{nth}", "name": "Orc"} | AVERAGE for nth in numbers)


def actions_among(server, characters, retired=0):
    gm = open_session(server, "jit")
    player = gm.invite()
    player.create("ilse")
    for start in range(0, retired, 500):
        play(gm, orcs(range(start, start + 500)))
        retire(gm, [f"orc-{nth}" for nth in range(start, start + 500)])
    play(gm, orcs(range(retired, retired + characters - 1)))
    assert len(gm.get("/characters", in_play=True)["items"]) == characters
    return partial(wrk, server.url, [Target(f"{player.path}/jit/tests", player.token)], TEST)


def many_characters(postgres):
    with Server(database_url=new_database(postgres)) as server:
        loads = {
            f"among {FEW} characters": actions_among(server, FEW),
            f"among {MANY:,}": actions_among(server, MANY),
            f"among {FEW}, beside {RETIRED:,} retired": actions_among(server, FEW, RETIRED),
        }
        few, many, beside_retired = race(RUNS, loads)[0].values()
    say_ratio("the cost among 1,000, to 10", few, many, at_most=1.2)
    say_ratio("the cost beside 20,000 retired, to none", few, beside_retired, at_most=1.1)
