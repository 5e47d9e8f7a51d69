"""The log decides: whatever happens to the projections, nobody is misled and nobody has to step in."""

import pytest

from tests.faults.locks import WIN_DEADLOCKS
from tests.store.filling import DEFERRED, PROJECTIONS, catch_up, fill_every_table, rows_of
from tests.support.seats import OPERATOR, answer
from tests.support.servers import Server, sql


@pytest.fixture
def url(server):
    return server.settings["database_url"]


@pytest.fixture
def gm(server):
    return fill_every_table(server)


def voided(gm):
    return gm.events(type="wtfm.check_rolled")[0]["seq"]


@pytest.mark.parametrize("projection", PROJECTIONS)
def test_a_projection_that_is_emptied_comes_back_with_the_next_read(url, gm, projection):
    events, rows = gm.events(), rows_of(url, gm.session)
    sql(url, f"DELETE FROM {projection} WHERE session_id = $1", gm.session)
    assert gm.events() == events
    if projection in DEFERRED:
        catch_up(gm)
    assert rows_of(url, gm.session) == rows


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM revisions WHERE session_id = $1",
        "UPDATE revisions SET status = 'standing' WHERE session_id = $1",
        "INSERT INTO revisions SELECT session_id, action, seq + 1, rewind, 'standing' FROM revisions"
        " WHERE session_id = $1 ON CONFLICT DO NOTHING",
    ],
)
def test_a_void_roll_is_no_cause_although_its_rows_say_so_and_the_cache_is_warm(url, gm, damage):
    cause = voided(gm)
    sql(url, damage, gm.session)
    refused = gm.request("POST", "/wtfm/wounds", json={"character": "ken", "cause": cause})
    assert answer(refused, 409)["code"] == "invalid_target"


def test_a_dispute_is_settled_once_whatever_its_row_says(url, gm):
    [dispute] = gm.get("/disputes")["items"]
    # As if a server had written it, so that nothing notices.
    sql(url, f"SET rollbook.own_write = on; UPDATE disputes SET status = 'open' WHERE session_id = '{gm.session}'")
    assert gm.refused(f"/disputes/{dispute['seq']}/dismissal")["code"] == "invalid_target"


@pytest.mark.parametrize("position", ["projections = array_remove(projections, 'links@1')", "projected_to = 3"])
def test_a_projection_that_is_new_or_behind_is_filled(url, gm, position):
    rows = rows_of(url, gm.session)
    of_session = f"WHERE session_id = '{gm.session}'"
    sql(url, f"SET rollbook.own_write = on; DELETE FROM links {of_session}; UPDATE heads SET {position} {of_session}")
    assert gm.get(f"/actions/{voided(gm)}")["caused"]
    assert rows_of(url, gm.session) == rows


def test_a_server_leaves_alone_what_only_a_newer_one_projects_and_shows_that_it_is_behind(server, url, gm):
    labels = "SELECT projections FROM heads WHERE session_id = $1"
    sql(url, "UPDATE heads SET projections = projections || '{maps@1}' WHERE session_id = $1", gm.session)
    gm.post("/notes", text="From an older release.")
    assert "maps@1" not in sql(url, labels, gm.session)[0][0]
    assert not [line for line in server.log_lines if line.get("session") == gm.session]


def test_sessions_are_listed_and_played_after_every_projection_was_truncated(database):
    with Server(database_url=database) as server:
        listed, played = fill_every_table(server), fill_every_table(server)
        sessions = server.http.get("/v1/sessions", headers=OPERATOR).json()
        sql(database, f"{WIN_DEADLOCKS}; TRUNCATE {', '.join(PROJECTIONS)}")
        played.play("checks", character="ken", skill="will", faces=[4])
        now = server.http.get("/v1/sessions", headers=OPERATOR).json()
        moved = dict.fromkeys(("head", "events", "bytes", "last_activity_at"))
        assert [each | moved for each in now["items"]] == [each | moved for each in sessions["items"]]
        assert listed.session in {each["id"] for each in now["items"]}
        assert server.run("rebuild", "--check").returncode == 0
