"""A 5e attack against a Just In Time test, and a ruling across many attacks against one across as many tests."""

from functools import partial
from itertools import cycle, islice

from tests.benchmarks.load import Target, race, wrk
from tests.benchmarks.long_log import commands
from tests.benchmarks.report import alternating, say, say_ratio, seconds
from tests.benchmarks.throughput import SESSIONS, TEST, seated_player
from tests.support.quick_play import play
from tests.support.seats import open_session
from tests.support.servers import Server, new_database

ACTIONS, RUNS = 5000, 5
ATTACK = {"character": "ilse", "move": "Longsword", "targets": ["ogre"]}
LONGSWORD = {"bonus": "@{str mod} + @proficiency", "damage": "1d8 + @{str mod}", "kind": "slashing"}


def attacker(server):
    """A player who hits with 11 attacks in 20. The ogre never goes down."""
    gm = open_session(server, "generic", options={"game": "5e"})
    player = gm.invite()
    saved = [{"name": "Longsword", "move": "attack", "inputs": LONGSWORD}]
    player.create("ilse", stats=[{"name": "str", "value": 16}], tracks=[], moves=saved)
    player.gm, player.ogre = gm, gm.create("ogre", stats=[armour_class(15)], tracks=[{"name": "hp", "max": 10**9}])
    return player


def armour_class(value):
    return {"name": "ac", "value": value}


def rulings(server):
    """Each gives the seconds that a ruling takes, with its preview. Each changes how all that follows is judged."""
    player = attacker(server)
    play(player, [{"type": "generic.move", **ATTACK}] * ACTIONS)
    values = cycle((13, 15))

    def amend():
        return seconds(player.gm.rewind, "amend", player.ogre, changes={"stats": [armour_class(next(values))]})

    gm = open_session(server, "jit")
    for character in ("ilse", "bram", "odo", "wren"):
        gm.create(character, life=20)
    wounds = iter([gm.play("wounds", character="ilse", damage=1, dodge=False) for _ in range(RUNS)])
    play(gm, islice(commands(), ACTIONS))
    return {"amending an AC": amend, "voiding the oldest wound": lambda: seconds(gm.rewind, "void", next(wounds))}


def moves(postgres):
    with Server(database_url=new_database(postgres)) as server:
        tests = [Target(f"{each.path}/jit/tests", each.token) for each in map(seated_player, [server] * SESSIONS)]
        attacks = [Target(f"{each.path}/generic/moves", each.token) for each in map(attacker, [server] * SESSIONS)]
        loads = {
            "Just In Time tests": partial(wrk, server.url, tests, TEST),
            "5e attacks": partial(wrk, server.url, attacks, ATTACK),
        }
        rates, _ = race(RUNS, loads)
        say_ratio("the cost of an attack, to a test", *rates.values(), at_most=1.5)

        times = alternating(RUNS, rulings(server))
    for name, each in times.items():
        say(f"{name}, before {ACTIONS:,} actions", f"{min(each):.2f} to {max(each):.2f} s")
    say_ratio("amending, to voiding", *times.values(), at_most=2)
