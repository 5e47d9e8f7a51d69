"""Sessions that share a commit do not share their troubles."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest

from tests.faults.crowd import Crowd
from tests.faults.locks import appends_held, head_locked, until_blocked
from tests.support.seats import open_session
from tests.support.servers import Server, sql


@pytest.fixture
def server(database):
    with Server(database_url=database) as running:
        yield running


class Note:
    """Sent at once, and answered when somebody asks."""

    def __init__(self, gm, text="All is well."):
        self._connection = HTTPConnection("127.0.0.1", gm.server.settings["port"], timeout=60)
        # The server has then taken the connection, so it reads the note no later than any request that follows.
        self._connection.request("GET", "/health")
        self._connection.getresponse().read()
        headers = {"Authorization": f"Bearer {gm.token}"}
        self._connection.request("POST", f"{gm.path}/notes", json.dumps({"text": text}), headers)

    def status(self):
        with closing(self._connection), self._connection.getresponse() as response:
            return response.status


@contextmanager
def in_one_commit(server, database):
    """Holds one commit up, so that all who write meanwhile share the next."""
    ahead = open_session(server)
    with appends_held(database):
        note = Note(ahead)
        until_blocked(database)
        yield
        ahead.get()  # it takes the server more turns than reading and deciding the notes does
    assert note.status() == 201


def sessions_in_play(server, count):
    gms = [open_session(server) for _ in range(count)]
    for gm in gms:
        gm.post("/notes", text="We begin.")
    return gms


def last_commits(database, gms):
    query = "SELECT xmin::text FROM events WHERE session_id = $1 ORDER BY seq DESC LIMIT 1"
    return {sql(database, query, gm.session)[0][0] for gm in gms}


def test_a_session_whose_head_moved_is_left_out_and_the_others_commit_together(server, database):
    overtaken, *others = sessions_in_play(server, 4)
    with Server(database_url=database) as rival:
        head = overtaken.at(rival).post("/notes", text="First!")["head"]
    with in_one_commit(server, database):
        notes = [Note(gm) for gm in (overtaken, *others)]
    assert [note.status() for note in notes] == [201] * 4
    assert len(last_commits(database, others)) == 1
    assert len(last_commits(database, [overtaken, *others])) == 2
    assert overtaken.get()["head"]["seq"] == head["seq"] + 1


def test_a_locked_session_holds_up_no_other(server, database):
    locked, *others = sessions_in_play(server, 3)
    with head_locked(database, locked):
        with in_one_commit(server, database):
            waiting, *notes = [Note(gm) for gm in (locked, *others)]
        assert [note.status() for note in notes] == [201, 201]
        until_blocked(database)
    assert waiting.status() == 201


@pytest.mark.parametrize("error", ["check_violation", "raise_exception"])
def test_a_row_that_postgres_refuses_fails_only_its_own_session(server, database, error):
    sql(
        database,
        f"""CREATE FUNCTION curse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE {error}; END $$;
        CREATE TRIGGER curse BEFORE INSERT ON events FOR EACH ROW WHEN (NEW.body::text ~ 'cursed')
            EXECUTE FUNCTION curse()
        """,
    )
    unlucky, *others = sessions_in_play(server, 4)
    head = unlucky.get()["head"]
    with in_one_commit(server, database):
        notes = [Note(others[0]), Note(unlucky, "A cursed word."), *map(Note, others[1:])]
    assert [note.status() for note in notes] == [201, 500, 201, 201]
    assert unlucky.get()["head"] == head

    with Crowd(server) as crowd:
        assert [Note(unlucky, "A cursed word.").status() for _ in range(20)] == [500] * 20
        assert Note(unlucky).status() == 201
    assert not crowd.failures
