"""A restore loses the actions since the backup, by design. What follows must join on to what is left."""

import pytest

from tests.faults.crowd import Crowd
from tests.support.constants import changed
from tests.support.listeners import Listener
from tests.support.seats import answer, open_session
from tests.support.servers import Server, eventually, sql


class Backup:
    def __init__(self, cluster):
        self._cluster, self._file = cluster, cluster.home / "backup"
        cluster.run("pg_dump", "--format=custom", "--file", self._file, cluster.url)

    def restore(self):
        """In place, so that the server's connections live on and tell it nothing."""
        url = f"{self._cluster.url}&options=--deadlock_timeout%3D10s"  # see `locks.WIN_DEADLOCKS`
        self._cluster.run("pg_restore", "--clean", "--single-transaction", "-d", url, self._file)


@pytest.fixture
def server(cluster):
    # With no poll, only a request can make it notice the restore.
    with Server(database_url=cluster.url, env=changed({"sessions.followers.POLL_SECONDS": 3600})) as running:
        yield running


def roll(seat):
    """The first try may meet a connection that knew the tables from before."""

    def answered():
        response = seat.request("POST", "/rolls", json={"notation": "d20"})
        return response.status_code != 503 and response

    return eventually(answered)


def test_play_joins_on_to_a_database_that_was_restored_under_it(cluster, server):
    with Crowd(server) as crowd:
        backup = Backup(cluster)
        crowd.plays_on()
    heads = [gm.get()["head"]["seq"] for gm in crowd.gms]

    backup.restore()
    for gm, head in zip(crowd.gms, heads, strict=True):
        [(restored,)] = sql(cluster.url, "SELECT seq FROM heads WHERE session_id = $1", gm.session)
        assert restored < head
        crowd.forget_after(gm, restored)
    with crowd:
        crowd.plays_on()


def test_a_restored_log_that_has_reached_the_same_number_again_is_still_another_log(cluster, server):
    with Crowd(server, sessions=1) as crowd:
        [gm] = crowd.gms
    backup = Backup(cluster)
    gm.post("/notes", text="This has the number that the restore will get.")
    lost = gm.invite("Ada")
    head = gm.get()["head"]
    assert lost.get("/me")["name"] == "Ada"

    backup.restore()
    with Server(database_url=cluster.url) as other:
        successor = gm.at(other).invite("Bo", role="gm")
        assert successor.get()["head"]["seq"] == head["seq"]
    answer(roll(lost), 401)
    assert answer(roll(successor.at(server)), 201)["action"] == head["seq"] + 1
    with crowd:
        assert [member["name"] for member in gm.get()["members"]] == ["Mira", "Bo"]


def test_streams_end_at_a_restore_and_nobody_is_told_a_lost_event_afterwards(cluster, server):
    gm = open_session(server)
    backup, head = Backup(cluster), gm.get()["head"]["seq"]
    with Listener(gm) as earlier:
        gm.post("/notes", text="This has the number that the restore will get.")
        lost = gm.post("/notes", text="This never happened.")["action"]
        earlier.hears(lost)
        backup.restore()
        with Listener(gm) as later:
            assert earlier.ends() == "finished"
            assert later.events == []

    refused = answer(gm.request("GET", "/stream", headers={"Last-Event-ID": str(lost)}), 422)
    assert "restored" in refused["detail"]
    with Listener(gm, after=head) as afresh:
        reply = answer(roll(gm), 201)
        assert afresh.hears(lost)[1:] == reply["events"]
