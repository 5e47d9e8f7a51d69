import signal

import psutil

from tests.faults.clusters import is_gone, kill_family
from tests.faults.crowd import Crowd
from tests.faults.locks import appends_held, until_blocked
from tests.support.listeners import Listener
from tests.support.servers import Server, eventually


def embedded_postmaster(folder):
    return int((folder / "postgres/data/postmaster.pid").read_text().split()[0])


def test_a_killed_server_loses_nothing(database):
    with Server(database_url=database) as server, Crowd(server) as crowd:
        server.stop(signal.SIGKILL)
        crowd.meets("lost")
        server.start()
        crowd.plays_on()

        # This time with a commit on its way, which Postgres finishes with nobody left to tell.
        with appends_held(database):
            until_blocked(database)
            server.stop(signal.SIGKILL)
        crowd.meets("lost")
        server.start()
        crowd.plays_on()


def test_a_killed_postgres_loses_nothing(cluster):
    with Server(database_url=cluster.url) as server, Crowd(server) as crowd:
        for _ in range(2):
            cluster.kill()
            crowd.meets(503)
            cluster.start()
            crowd.plays_on()


def test_the_embedded_postgres_comes_back_by_itself_and_after_dying_with_its_server(folder):
    with Server(data_dir=folder) as server, Crowd(server) as crowd:
        kill_family(embedded_postmaster(folder))
        crowd.plays_on()
        assert crowd.failures[503]
        eventually(lambda: "postgres_restarted" in server.log)

        psutil.Process(server.process.pid).suspend()  # so that it can't start another in between
        kill_family(embedded_postmaster(folder))
        server.stop(signal.SIGKILL)
        crowd.meets("lost")
        server.start()
        crowd.plays_on()

        survivor = embedded_postmaster(folder)
        server.stop(signal.SIGKILL)
        crowd.meets("lost")
        server.start()
        crowd.plays_on()
        assert embedded_postmaster(folder) == survivor


def test_workers_are_replaced_when_killed_and_leave_with_a_killed_parent(database, folder):
    with Server(database_url=database, workers=2, env={"TMPDIR": str(folder)}) as server, Crowd(server) as crowd:
        parent = psutil.Process(server.process.pid)
        workers = [child for child in parent.children() if "spawn_main" in " ".join(child.cmdline())]
        assert len(workers) == 2
        with appends_held(database):
            until_blocked(database)
            for worker in workers:
                worker.kill()
        crowd.plays_on()
        assert crowd.failures["lost"]

        children = parent.children()
        with Listener(crowd.gms[0]) as listener:
            server.stop(signal.SIGKILL)
            assert listener.ends() == "finished"
        eventually(lambda: all(map(is_gone, children)))
        crowd.meets("lost")
        server.start()  # on the same port
        crowd.plays_on()
