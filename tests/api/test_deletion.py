"""A GM deletes their session, and a member leaves one."""

from datetime import datetime, timedelta

import pytest

from tests.support.constants import changed
from tests.support.seats import OPERATOR, Seat, answer, open_session
from tests.support.servers import Server, eventually, rollbook, sql
from tests.support.verifying import verified

AT_ONCE = changed({"limits.DELETION_SECONDS": 0})
EAGER = changed({"sessions.deletions.POLL_SECONDS": 0.05})


def delete(gm):
    return answer(gm.request("DELETE", ""), 202)


def test_a_deletion_is_announced_and_closes_play_until_it_is_called_off(table, twin):
    gm = table()
    ada = gm.invite()
    ada.create("ken")
    deletion = delete(gm)
    wait = datetime.fromisoformat(deletion["erases_at"]) - datetime.fromisoformat(deletion["events"][0]["at"])
    assert abs(wait - timedelta(days=7)) < timedelta(minutes=1)
    assert ada.events()[-1]["data"] == {"type": "session.deletion_announced", "erases_at": deletion["erases_at"]}
    assert (ada.get()["closed"], ada.get()["erases_at"]) == (True, deletion["erases_at"])

    assert ada.at(twin).refused("checks", character="ken", skill="will")["code"] == "session_closed"
    assert (
        gm.refused("/sittings")["code"] == gm.refused("/character-copies", character="ken")["code"] == "session_closed"
    )
    assert answer(gm.request("DELETE", ""), 409)["code"] == "deletion_pending"
    assert verified(ada.archive())

    gm.post("/deletion-cancellations")
    assert (ada.get()["closed"], ada.get()["sitting"], "erases_at" in ada.get()) == (False, 1, False)
    ada.at(twin).play("checks", character="ken", skill="will")
    assert gm.refused("/deletion-cancellations")["code"] == "nothing_to_change"


def test_nobody_loses_their_view_of_the_log_meanwhile(table):
    gm = table()
    ada, noor = gm.invite(), gm.invite("Noor", "gm")
    delete(gm)
    for seat, method, path, body in (
        (gm, "DELETE", f"/members/{ada.id}", None),
        (gm.on_behalf_of(ada), "DELETE", f"/members/{ada.id}", None),
        (ada, "DELETE", f"/members/{ada.id}", None),
        (gm, "POST", f"/members/{ada.id}/token", None),
        (gm, "PATCH", f"/members/{noor.id}", {"role": "player"}),
    ):
        assert answer(seat.request(method, path, json=body), 409)["code"] == "deletion_pending"

    gm.token = answer(gm.request("POST", "/gm-tokens", headers=OPERATOR), 201)["token"]
    gm.post("/deletion-cancellations")


def test_an_imported_archive_is_no_longer_being_deleted(server, table):
    gm = table()
    delete(gm)
    archive = gm.archive()
    assert gm.request("DELETE", "", headers=OPERATOR).status_code == 204
    gm = Seat.opened(server, answer(server.http.post("/v1/archives", content=archive, headers=OPERATOR), 201))
    assert "erases_at" not in gm.get() and len(gm.events(type="session.deletion_cancelled")) == 1
    gm.post("/rolls", notation="d6")


@pytest.mark.long
def test_servers_erase_what_is_due_and_a_restore_starts_the_wait_again(database):
    with Server(database_url=database, env=AT_ONCE) as server:
        due, kept, restored, mislisted = (open_session(server) for _ in range(4))
        ada = restored.invite()
        for gm in (kept, restored, due):
            delete(gm)
        kept.post("/deletion-cancellations")
    sql(database, "UPDATE heads SET database_identity = '' WHERE session_id = $1", restored.session)
    sql(database, "UPDATE sessions SET erases_at = '2000' WHERE session_id = $1", mislisted.session)

    with Server(database_url=database, env=EAGER, workers=2) as server:
        eventually(lambda: not sql(database, "SELECT FROM events WHERE session_id = $1", due.session))
        first, second = ada.at(server).events(type="session.deletion_announced")
        assert second["actor"] == "operator" and second["data"]["erases_at"][:10] > first["data"]["erases_at"][:10]
        assert kept.at(server).get() and mislisted.at(server).get()
        assert verified(restored.at(server).archive(), "--rules")
        assert "session_not_erased" not in server.log


@pytest.mark.long
def test_a_server_that_may_not_erase_refuses_at_once(database):
    rollbook("migrate", database_url=database).check_returncode()
    sql(database, "CREATE ROLE keeper LOGIN; CALL let_serve('keeper')")
    with Server(database_url=database.replace("//rollbook@", "//keeper@")) as server:
        key = answer(server.http.post("/v1/host-keys", json={"name": "Mira"}, headers=OPERATOR), 201)
        opening = {"json": {"name": "n", "system": "wtfm"}, "headers": {"Authorization": f"Bearer {key['key']}"}}
        gm = Seat.opened(server, answer(server.http.post("/v1/sessions", **opening), 201))
        for headers in ({}, OPERATOR):
            assert "can erase no session" in answer(gm.request("DELETE", "", headers=headers), 403)["detail"]
        gm.post("/rolls", notation="d6")
        assert server.http.delete(f"/v1/host-keys/{key['id']}", headers=OPERATOR).status_code == 204


@pytest.mark.parametrize("role", ["player", "spectator"])
def test_a_member_leaves_and_the_others_invitation_still_works(server, table, role):
    gm = table()
    joining = {"code": gm.post("/invitations", role=role)["code"], "name": "Ada"}
    ada = Seat.opened(server, answer(server.http.post("/v1/joins", json=joining), 201))
    answer(ada.request("DELETE", f"/members/{gm.invite('Bo').id}"), 403)

    assert answer(ada.request("DELETE", f"/members/{ada.id}"), 200)["events"][0]["text"] == "Ada leaves the table"
    assert ada.request("GET", "").status_code == 401
    answer(server.http.post("/v1/joins", json=joining), 201)


def test_an_invitation_names_its_session_without_being_used(server, table):
    gm = table()
    gm.invite("Zoë")
    code, head = gm.post("/invitations", role="player", uses=1)["code"], gm.get()["head"]

    def preview(**fields):
        return server.http.post("/v1/joins/preview", json={"code": code} | fields)

    told = {"session": gm.session, "session_name": "The Sunken Keep", "gms": ["Mira"], "role": "player"}
    assert answer(preview(), 200) == answer(preview(name="Ada"), 200) == told | {"name_is_taken": False}
    assert answer(preview(name=" ZOE\u0308"), 200)["name_is_taken"] and gm.get()["head"] == head
    answer(preview(code=gm.token), 401)
    answer(server.http.post("/v1/joins", json={"code": code, "name": "Ada"}), 201)
    answer(preview(), 401)
