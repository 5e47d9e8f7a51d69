"""People join by themselves, and change their names and roles."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from rollbook import limits
from tests.store.filling import rows_of
from tests.support.listeners import Listener
from tests.support.seats import OPERATOR, Seat, answer, types
from tests.support.servers import eventually


@pytest.fixture
def gm(table):
    return table("wtfm")


def join(server, code, key=None, **fields):
    headers = {"Idempotency-Key": key} if key else {}
    return server.http.post("/v1/joins", json={"code": code, "name": "Ada"} | fields, headers=headers)


def test_a_code_makes_a_new_member_who_is_that_actions_actor(gm, server, twin):
    invitation = gm.post("/invitations", role="spectator")
    gm.create("ogre", secret=True)
    joined = answer(join(twin, f" {invitation['code'].upper()}\n", external_id="player 1"), 201)
    ada = Seat.opened(server, joined)
    assert ada.get("/me") == {"id": ada.id, "name": "Ada", "role": "spectator", "external_id": "player 1"}
    assert joined["session"] == ada.get()
    assert gm.events()[-1]["actor"] == ada.id
    assert answer(join(server, invitation["code"]), 201)["member"]["id"] != ada.id
    assert join(server, invitation["code"], external_id="player 1").status_code == 409


def test_a_code_is_stored_nowhere_and_is_no_token(gm, server):
    code = gm.post("/invitations", role="player")["code"]
    answer(join(server, code), 201)
    assert server.http.get(f"{gm.path}/me", headers={"Authorization": f"Bearer {code}"}).status_code == 401
    server.http.get(f"/v1/joins/{code}")
    eventually(lambda: "/v1/joins/[secret]" in server.log)
    assert code[-48:] not in server.log + str(rows_of(server.settings["database_url"], gm.session))
    for wrong in (gm.token, code[:-1], f"ri_{uuid.uuid4()}_{code[-48:]}", "rb" + code[2:]):
        assert "no invitation's code" in answer(join(server, wrong), 401)["detail"]


def test_only_so_many_get_in_however_they_race(gm, server, twin):
    invitation = gm.post("/invitations", role="player", uses=3)
    assert [each["uses_left"] for each in gm.get("/invitations")["items"]] == [3]
    with ThreadPoolExecutor(10) as threads:
        statuses = threads.map(lambda each: join(each, invitation["code"]).status_code, [server, twin] * 5)
    assert sorted(statuses) == [201] * 3 + [401] * 7
    assert gm.get("/invitations")["items"] == []


def test_a_keyed_retry_uses_up_nothing_and_gives_a_working_token(gm, server, twin):
    code, key = gm.post("/invitations", role="player", uses=1)["code"], str(uuid.uuid4())
    first, again = (answer(join(each, code, key), 201) for each in (server, twin))
    assert Seat.opened(server, again).get("/me") == first["member"]
    assert len(gm.get()["members"]) == 2
    assert "32 characters" in answer(join(server, code, "short"), 422)["detail"]


def test_a_retried_invitation_is_the_same_one(gm, server):
    keyed = {"json": {"role": "player", "uses": 1}, "headers": {"Idempotency-Key": "k"}}
    first, again = (answer(gm.request("POST", "/invitations", **keyed), 201) for _ in range(2))
    assert first["id"] == again["id"]
    assert [join(server, each["code"]).status_code for each in (again, first)] == [201, 401]


def test_an_invitation_expires_and_is_then_cleared_away(gm, server):
    brief = gm.post("/invitations", role="player", expires_in_seconds=1)
    eventually(lambda: not gm.get("/invitations")["items"])
    assert "expired" in answer(join(server, brief["code"]), 401)["detail"]
    assert types(gm.post("/invitations", role="player")) == ["invitation.created", "invitation.ended"]


@pytest.mark.parametrize("ending", ["ended", "demoted", "removed", "imported"])
def test_what_ends_an_invitation(gm, server, ending):
    host = gm.invite("Noor", "gm")
    invitation = host.post("/invitations", role="player")
    if ending == "ended":
        answer(gm.request("DELETE", f"/invitations/{invitation['id']}"), 200)
    elif ending == "demoted":
        gm.patch(f"/members/{host.id}", role="player")
        gm.patch(f"/members/{host.id}", role="gm")
    elif ending == "removed":
        answer(gm.request("DELETE", f"/members/{host.id}"), 200)
    else:
        archive = gm.archive()
        server.http.delete(gm.path, headers=OPERATOR)
        gm = Seat.opened(server, answer(server.http.post("/v1/archives", content=archive, headers=OPERATOR), 201))
    assert join(server, invitation["code"]).status_code == 401
    assert gm.get("/invitations")["items"] == []
    assert gm.request("DELETE", f"/invitations/{invitation['id']}").status_code == 404


def test_nobody_is_invited_as_a_gm_and_invitations_have_a_limit(gm):
    gm.refused("/invitations", 422, role="gm")
    for _ in range(limits.INVITATIONS):
        gm.post("/invitations", role="player")
    assert gm.refused("/invitations", role="player")["code"] == "limit_reached"


def test_anybody_renames_themselves_and_only_a_gm_changes_roles(gm):
    sam = gm.invite("Sam", "spectator")
    sam.patch(f"/members/{sam.id}", name="Samuel")
    for member, change in ((sam.id, {"role": "gm"}), (gm.id, {"name": "X"})):
        assert sam.request("PATCH", f"/members/{member}", json=change).status_code == 403
    assert answer(gm.request("PATCH", f"/members/{gm.id}", json={"role": "player"}), 409)["code"] == "last_gm"
    assert gm.request("PATCH", f"/members/{sam.id}", json={}).status_code == 422
    gm.patch(f"/members/{sam.id}", role="gm")
    assert sam.get("/me") == {"id": sam.id, "name": "Samuel", "role": "gm"}


def test_a_demoted_gm_loses_their_stream_and_cannot_replay_their_way_back(gm, twin):
    noor = gm.invite("Noor", "gm")
    add_gm = {"json": {"name": "Alias", "role": "gm"}, "headers": {"Idempotency-Key": "a"}}
    blind = {"json": {"notation": "d6", "visibility": "gm"}, "headers": {"Idempotency-Key": "b"}}
    answer(noor.request("POST", "/members", **add_gm), 201)
    assert answer(noor.request("POST", "/rolls", **blind), 201)["events"]
    with Listener(noor.at(twin)) as listener:
        gm.patch(f"/members/{noor.id}", role="player")
        assert listener.ends() == "finished"
    answer(noor.request("POST", "/members", **add_gm), 403)
    assert answer(noor.request("POST", "/rolls", **blind), 201)["events"] == []


@pytest.mark.parametrize(("method", "route"), [("DELETE", ""), ("POST", "/token")])
def test_removing_or_reissuing_a_member_ends_the_invitation_that_they_came_by(gm, server, twin, method, route):
    used, other = (gm.post("/invitations", role="player") for _ in range(2))
    ada, bo = (Seat.opened(server, answer(join(server, used["code"]), 201)) for _ in range(2))
    gm.request(method, f"/members/{gm.invite('Cy').id}{route}").raise_for_status()
    assert len(gm.get("/invitations")["items"]) == 2

    reply = gm.request(method, f"/members/{ada.id}{route}").raise_for_status().json()
    assert reply["events"][0]["text"].endswith("the invitation that they came by no longer works")
    assert [join(each, used["code"]).status_code for each in (server, twin)] == [401, 401]
    assert [each["id"] for each in gm.get("/invitations")["items"]] == [other["id"]]
    assert bo.get("/me")["id"] == bo.id
