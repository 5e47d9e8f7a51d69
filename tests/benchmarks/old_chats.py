"""How `rollbook import-chat` grows from a world of 5,000 rolls to one of 50,000."""

import random
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import psutil

from tests.benchmarks.report import alternating, say
from tests.chats.samples import message, world
from tests.integrations.foundry.worlds import die, rolled
from tests.support.servers import ROLLBOOK, environment, new_database

SHORT, LONG, RUNS = 5_000, 50_000, 3
ROLLS_AN_EVENING, ROLLS_A_MONSTER = 250, 100
MOST_MEBIBYTES = 300


def messages(count):
    """A third are the GM's, for one monster after another."""
    pick = random.Random(count).randint
    for number in range(count):
        face, bonus = pick(1, 20), pick(0, 9)
        terms = [die(20, face), {"class": "OperatorTerm", "operator": "+"}, {"class": "NumericTerm", "number": bonus}]
        by, actor = [("mira", f"monster{number // ROLLS_A_MONSTER}"), ("ada", "ilse"), ("bo", "ken")][number % 3]
        roll, hours = rolled(f"1d20 + {bonus}", face + bonus, *terms), number // ROLLS_AN_EVENING * 168 + number / 1e4
        yield message(f"m{number}", roll, by=by, actor=actor, hours=hours, flavor="Perception", content="x" * 400)


def command(database, *arguments):
    """Its seconds on the clock, its seconds of processor time, and the most MiB that it held."""
    started = perf_counter()
    run = psutil.Popen([ROLLBOOK, *arguments], env=environment(database_url=database), stdout=subprocess.DEVNULL)
    most = 0  # sampled, since `ru_maxrss` begins at the size of this process, which other benchmarks have grown
    while run.status() != psutil.STATUS_ZOMBIE:
        most = max(most, run.memory_info().rss)
        sleep(0.02)
    seconds, used = perf_counter() - started, run.cpu_times()
    assert run.wait() == 0
    return seconds, used.user + used.system, most / 2**20


def old_chats(postgres, runs=RUNS):
    database = new_database(postgres)
    with tempfile.TemporaryDirectory() as folder:
        worlds = {size: world(Path(folder, str(size)), messages(size), core=10) for size in (SHORT, LONG)}
        command(database, "import-chat", world(Path(folder, "first")))  # so that neither pays for the migrations
        start_up = command(database, "--version")  # which would flatter the ratio
        results = alternating(runs, {size: partial(command, database, "import-chat", worlds[size]) for size in worlds})
    for place, what in enumerate(["an import", "  its processor time, without Postgres's"]):
        short, long = (median(run[place] for run in results[size]) - start_up[place] for size in (SHORT, LONG))
        say(what, f"{short:.1f} s, {long:.1f} s", long / short, at_most=11)
    most = max(run[2] for run in results[LONG])
    say(f"  its memory, against {MOST_MEBIBYTES} MiB", f"{most:.0f} MiB", most / MOST_MEBIBYTES, at_most=1)
