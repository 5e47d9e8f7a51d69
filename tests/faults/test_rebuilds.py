from concurrent.futures import ThreadPoolExecutor
from functools import partial

from asyncpg import DeadlockDetectedError

from tests.faults.crowd import Crowd
from tests.faults.locks import holding, until_blocked
from tests.store.filling import PROJECTIONS
from tests.support.seats import open_session
from tests.support.servers import Server, eventually, sql


def emptied(database, table):
    """It takes its locks in the other order than a rebuild, so Postgres may pick it to give way."""
    try:
        sql(database, f"TRUNCATE {table}")
    except DeadlockDetectedError:
        return False
    return True


def test_projections_that_are_lost_during_play_are_rebuilt_during_play(database):
    with Server(database_url=database) as server, Crowd(server) as crowd:
        assert server.run("rebuild", "--check").returncode == 0

        for table in PROJECTIONS:
            eventually(partial(emptied, database, table))
        crowd.plays_on()
        assert server.run("rebuild", "--check").returncode == 0

        sql(database, "SET rollbook.own_write = on; DELETE FROM sessions")  # which no server notices
        assert server.run("rebuild", "--check").returncode == 1
        heads = [gm.get()["head"] for gm in crowd.gms]
        rebuilt = server.run("rebuild")
        assert (rebuilt.returncode, rebuilt.stdout.splitlines()[-1]) == (
            0,
            "Rebuilt 2 sessions; 2 differed from the log.",
        )
        assert all(gm.get()["head"] != head for gm, head in zip(crowd.gms, heads, strict=True))
        crowd.plays_on()
        assert not crowd.failures


def test_a_ruling_that_deadlocks_with_an_operator_is_made_again(database):
    with Server(database_url=database) as server, ThreadPoolExecutor() as threads:
        gm = open_session(server)
        roll = gm.post("/rolls", notation="d20")
        with holding(database, "LOCK reveals"):  # the ruling stops here, with its head locked
            ruling = threads.submit(gm.post, "/rewinds", mode="void", target=roll["action"], reason="a cocked die")
            until_blocked(database)
            # It waits for that head, and the ruling will wait for its table. Postgres ends whichever looks first.
            emptying = threads.submit(sql, database, "SET deadlock_timeout = '1h'; TRUNCATE rulings")
            until_blocked(database, connections=2)

        emptying.result()
        made = ruling.result()["action"]
        assert [each["action"] for each in gm.get("/rulings")["items"]] == [made]
        assert "deadlock" in [line["event"] for line in server.log_lines]
