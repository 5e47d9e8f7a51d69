"""Host keys, the operator's list, and the storage limit."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from rollbook import limits
from tests.chats.samples import ROLL20_PAGE
from tests.support.constants import changed
from tests.support.seats import OPERATOR, Seat, answer, open_session
from tests.support.servers import Server, sql

OPENING = {"name": "The Sunken Keep", "system": "wtfm", "gm_name": "Mira"}


def new_key(server, **fields):
    return answer(server.http.post("/v1/host-keys", json={"name": "Mira"} | fields, headers=OPERATOR), 201)


def with_key(server, key, path="/v1/sessions", content=None, **headers):
    headers["Authorization"] = f"Bearer {key['key']}"
    return server.http.post(path, content=content or json.dumps(OPENING), headers=headers)


def listed_keys(server):
    return {each["id"]: each for each in answer(server.http.get("/v1/host-keys", headers=OPERATOR), 200)["items"]}


def summary(gm, **query):
    query |= {"after": str(uuid.UUID(int=uuid.UUID(gm.session).int - 1)), "limit": 1}
    items = answer(gm.server.http.get("/v1/sessions", params=query, headers=OPERATOR), 200)["items"]
    return next((each for each in items if each["id"] == gm.session), None)


def erased_archive(gm):
    archive = gm.archive()
    gm.request("DELETE", "", headers=OPERATOR).raise_for_status()
    return archive


def set_limit(gm, limit):
    return answer(gm.request("PATCH", "/storage", json={"limit": limit}, headers=OPERATOR), 200)


def stored_bytes(gm):
    query = "SELECT sum(octet_length(body::text)) FROM events WHERE session_id = $1"
    return sql(gm.server.settings["database_url"], query, gm.session)[0][0]


def test_every_way_to_open_a_session_counts_against_the_key(server, table):
    key, ways = new_key(server, sessions=3), {"/v1/sessions": None, "/v1/chat-imports": ROLL20_PAGE}
    for path, content in (ways | {"/v1/archives": erased_archive(table())}).items():
        opened = answer(with_key(server, key, path, content), 201)
    assert listed_keys(server)[key["id"]]["sessions_held"] == 3 and "key" not in listed_keys(server)[key["id"]]
    for path, content in (ways | {"/v1/archives": erased_archive(table())}).items():
        assert answer(with_key(server, key, path, content), 409)["code"] == "limit_reached"

    gm = Seat.opened(server, opened)
    assert summary(gm)["host_key"] == {"id": key["id"], "name": "Mira"}
    erased_archive(gm)
    answer(with_key(server, key), 201)


def test_racing_openings_on_two_servers_stay_within_the_key(server, twin):
    key = new_key(server, sessions=2)
    with ThreadPoolExecutor(12) as threads:
        statuses = list(threads.map(lambda each: with_key(each, key).status_code, [server, twin] * 6))
    assert sorted(statuses) == [201] * 2 + [409] * 10
    assert listed_keys(server)[key["id"]]["sessions_held"] == 2


def test_a_retry_is_answered_for_its_own_key_alone_even_when_that_is_full(server):
    key, other, keyed = new_key(server, sessions=1), new_key(server), {"Idempotency-Key": str(uuid.uuid4())}
    first, again, others = (answer(with_key(server, each, **keyed), 201)["session"]["id"] for each in (key, key, other))
    assert first == again != others
    answer(with_key(server, other, **{"Idempotency-Key": "1"}), 422)


def test_an_ended_or_expired_key_opens_nothing_and_its_sessions_go_on(server, twin):
    ended, expired = new_key(server), new_key(server, expires_in_seconds=60)
    gm = Seat.opened(server, answer(with_key(twin, ended), 201))
    answer(with_key(twin, expired), 201)
    assert [server.http.delete(f"/v1/host-keys/{ended['id']}", headers=OPERATOR).status_code for _ in "12"] == [
        204,
        404,
    ]
    sql(server.settings["database_url"], "UPDATE host_keys SET expires_at = created_at WHERE id = $1", expired["id"])

    assert "ended" in answer(with_key(twin, ended), 401)["detail"]
    assert "expired" in answer(with_key(twin, expired), 401)["detail"]
    gm.post("/notes", text="Still here.")
    assert ended["id"] not in listed_keys(server) and summary(gm)["host_key"]["name"] == "Mira"
    assert ended["key"] not in server.log + twin.log + str(sql(server.settings["database_url"], "TABLE host_keys"))


def test_the_operators_deletions_refuse_a_field_that_they_would_ignore(server, table):
    gm, key = table(), new_key(server)
    for path in (gm.path, f"/v1/host-keys/{key['id']}"):
        refused = answer(server.http.request("DELETE", path, json={"dry_run": True}, headers=OPERATOR), 422)
        assert refused["field"] == "dry_run"
    assert gm.get()["id"] == gm.session and key["id"] in listed_keys(server)


def test_the_list_tells_whose_a_session_is_and_how_it_is_used(table):
    gm = table()
    noor, note = gm.invite("Noor", "gm"), gm.invite().post("/notes", text="Zoë 🎲")
    set_limit(gm, 10**7)  # which is no activity
    listed = summary(gm)
    assert [(each["id"], each["name"]) for each in listed["gms"]] == [(gm.id, "Mira"), (noor.id, "Noor")]
    assert (listed["first_activity_at"], listed["last_activity_at"]) == (gm.events()[0]["at"], note["events"][0]["at"])
    assert (listed["events"], listed["bytes"], listed["storage_limit"]) == (6, stored_bytes(gm), 10**7)
    assert listed["host_key"] is listed["erases_at"] is summary(gm, idle_seconds=3600) is None

    sql(gm.server.settings["database_url"], "DELETE FROM sessions WHERE session_id = $1", gm.session)
    assert summary(gm) == listed


def test_the_list_narrows_to_the_idle(server, table):
    gm, old = table(), str(uuid.uuid4())
    an_old_copy = f"""
        INSERT INTO heads (session_id, system, seq, hash, nonce)
        SELECT '{old}', system, seq, hash, nonce FROM heads WHERE session_id = '{gm.session}';
        INSERT INTO events SELECT '{old}', seq, action, type, character_id, actor, sitting, audience,
            regexp_replace(body::text, '"at":"[0-9]+', '"at":"2020')::json, digest, next, hash
        FROM events WHERE session_id = '{gm.session}'
    """
    sql(server.settings["database_url"], an_old_copy)
    idle = [json.loads(line)["id"] for line in server.run("sessions", "--idle", 365, "--json").stdout.splitlines()]
    assert old in idle and gm.session not in idle
    server.http.delete(f"/v1/sessions/{old}", headers=OPERATOR).raise_for_status()


def test_the_operator_replaces_a_gms_token_in_everybodys_sight(table):
    gm = table()
    ada = gm.invite()
    answer(gm.request("POST", "/gm-tokens", json={"member": ada.id}, headers=OPERATOR), 404)
    new = answer(gm.request("POST", "/gm-tokens", headers=OPERATOR), 201)
    assert gm.request("GET", "/me").status_code == 401
    gm.token = new["token"]
    assert gm.get("/me") == new["member"]
    assert ada.events()[-1]["text"] == "The operator replaces the token of Mira"


def test_at_the_storage_limit_play_stops_and_the_ways_out_work(table, twin):
    gm = table()
    ada, bo, invitation = gm.invite(), gm.invite("Bo"), gm.post("/invitations", role="player")
    ada.create("ken")
    assert gm.get("/storage") == {"bytes": stored_bytes(gm), "limit": limits.STORAGE_BYTES}
    set_limit(gm, stored_bytes(gm) + 2000)
    last = {"json": {"text": "x" * 2000}, "headers": {"Idempotency-Key": "last"}}
    note = answer(ada.at(twin).request("POST", "/notes", **last), 201)

    for seat in (ada, ada.at(twin), gm):
        refusal = seat.refused("checks", character="ken", skill="will")
        assert refusal["code"] == "limit_reached" and not any(map(str.isdigit, refusal["detail"]))
    assert answer(ada.request("POST", "/notes", **last), 201) == note
    assert ada.get("/characters/ken/export") and ada.archive() and not ada.events(type="session.storage_limit_set")
    answer(gm.request("DELETE", f"/members/{bo.id}"), 200)
    answer(gm.request("DELETE", f"/invitations/{invitation['id']}"), 200)
    ada.token = gm.post(f"/members/{ada.id}/token")["token"]
    answer(gm.request("DELETE", ""), 202)
    gm.post("/deletion-cancellations")

    ada.at(twin).refused("/notes", text="The other server knows that it is full.")
    assert set_limit(gm, None) == {"bytes": stored_bytes(gm), "limit": limits.STORAGE_BYTES}
    ada.at(twin).play("checks", character="ken", skill="will")


def test_an_import_is_measured_and_brings_no_storage_limit_along(server, table):
    gm = table()
    set_limit(gm, 10**12)
    gm = Seat.opened(server, answer(with_key(server, new_key(server), "/v1/archives", erased_archive(gm)), 201))
    assert gm.get("/storage") == {"bytes": stored_bytes(gm), "limit": limits.STORAGE_BYTES}


@pytest.mark.long
def test_no_import_and_no_repeated_command_gets_round_the_storage_limit(database):
    small = changed({"limits.STORAGE_BYTES": 1500, "limits.STORAGE_RESERVE_BYTES": 3000})
    with Server(database_url=database, env=small) as server:
        gm, key = open_session(server), new_key(server)
        ada = gm.invite()
        statuses = [gm.request("POST", f"/members/{ada.id}/token").status_code for _ in range(20)]
        assert (statuses[2], statuses[-1]) == (201, 409)
        answer(gm.request("DELETE", f"/members/{ada.id}"), 200)

        archive = erased_archive(gm)
        for path, content in (("/v1/archives", archive), ("/v1/chat-imports", ROLL20_PAGE)):
            assert answer(with_key(server, key, path, content), 409)["code"] == "limit_reached"
        assert not sql(database, "TABLE heads")
        answer(server.http.post("/v1/archives", content=archive, headers=OPERATOR), 201)


@pytest.mark.long
def test_the_command_line_hosts_on_a_server_with_no_operator_key(database):
    with Server(database_url=database, admin_key=None) as server:
        made = server.run("host-keys", "create", "Mira", "--sessions", 1, "--days", 7, "--url", "https://club.test/")
        key = dict(line.split() for line in made.stdout.splitlines())
        assert key["link"] == f"https://club.test/#host={key['key']}"
        gm = Seat.opened(server, answer(with_key(server, key, **{"X-Forwarded-For": "192.0.2.1"}), 201))

        assert "holds 1 of 1 sessions  expires" in server.run("host-keys", "list").stdout
        assert "of 5 MiB" in server.run("storage-limit", gm.session, 5).stdout
        assert f"GM 'Mira' {gm.id}  key 'Mira' {key['id']}" in server.run("sessions").stdout
        assert [server.run("host-keys", "end", key["id"]).returncode for _ in "12"] == [0, 1]
        answer(with_key(server, key), 401)
