import json
import signal
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.support.seats import KEN, OPERATOR, Seat, answer, open_session
from tests.support.servers import Server, eventually, sql

DICE = {"notation": "20d100"}  # too many to fall the same way twice
ADA = {"name": "Ada", "role": "player"}
SESSION = {"name": "The Sunken Keep", "system": "wtfm"}


@pytest.fixture
def gm(table):
    return table()


def send(seat, path="/rolls", fields=DICE, key="the key", method="POST", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return seat.request(method, path, json=fields, headers={"Idempotency-Key": key} | headers)


def open_with(server, key, caller=OPERATOR, fields=SESSION):
    return server.http.post("/v1/sessions", json=fields, headers=caller | {"Idempotency-Key": key})


def import_with(server, key, archive, caller=OPERATOR):
    return server.http.post("/v1/archives", content=archive, headers=caller | {"Idempotency-Key": key})


def new_key():
    return str(uuid.uuid4())


def raced(call, places):
    with ThreadPoolExecutor(len(places)) as threads:
        return [answer(response, 201) for response in threads.map(call, places)]


def head(seat):
    return seat.get()["head"]


def but_token(reply):
    return reply | {"token": None}


def holding(seat, reply):
    return Seat(seat.server, seat.session, seat.system, reply["member"]["id"], reply["token"])


def test_a_retry_gets_the_first_answer_however_play_has_gone_on(gm, twin):
    gm.create("ken")
    wound = ("/wtfm/checks", {"character": "ken", "skill": "force", "faces": [1]})
    first = send(gm, *wound)
    gm.play("checks", **wound[1])
    latest = gm.post("/sittings")["head"]

    for seat in (gm, gm.at(twin)):
        again = send(seat, *wound)
        assert (again.status_code, again.content) == (201, first.content)
        assert [again.headers[name] for name in ("etag", "location")] == [
            first.headers[n] for n in ("etag", "location")
        ]
    assert head(gm) == latest


def test_every_kind_of_action_can_be_retried(gm):
    def twice(path, fields=None, method="POST"):
        key = new_key()
        first, again = (send(gm, path, fields, key, method).raise_for_status().json() for _ in range(2))
        assert but_token(again) == but_token(first)
        assert head(gm) == first["head"]
        return first

    twice("/wtfm/characters", {"id": "ken", "name": "Ken"} | KEN)
    twice("/characters/ken", {"name": "Kenneth"}, "PATCH")
    twice("", {"name": "Another"}, "PATCH")
    twice("/notes", {"text": "Rain."})
    hidden = twice("/rolls", DICE | {"visibility": "gm"})["action"]
    twice("/reveals", {"target": hidden})
    dispute = twice("/disputes", {"target": hidden, "reason": "cocked"})["action"]
    twice(f"/disputes/{dispute}/dismissal")
    twice("/rewinds", {"mode": "reroll", "target": hidden, "reason": "cocked"})
    ada = twice("/members", ADA)["member"]["id"]
    twice(f"/members/{ada}/token")
    twice(f"/members/{ada}", method="DELETE")
    twice("/close")
    twice("/sittings")


@pytest.mark.parametrize("across_servers", [False, True])
def test_a_retry_that_races_the_first_request_never_rolls_twice(gm, twin, across_servers):
    seats = [gm, gm.at(twin) if across_servers else gm] * 4
    for turn in range(10):
        before = head(gm)["seq"]
        first, *others = raced(lambda seat, key=f"turn {turn}": send(seat, key=key), seats)
        assert others == [first] * 7
        assert head(gm)["seq"] == before + 1


def test_a_raced_rewind_rerolls_once(gm, twin):
    reroll = {"mode": "reroll", "target": gm.post("/rolls", **DICE)["action"], "reason": "cocked"}
    first, *others = raced(lambda seat: send(seat, "/rewinds", reroll), [gm, gm.at(twin)] * 3)
    assert others == [first] * 5
    assert head(gm) == first["head"]


def test_of_different_requests_that_race_under_one_key_one_is_stored(gm, twin):
    before = head(gm)["seq"]
    with ThreadPoolExecutor(6) as threads:
        notes = [{"text": f"Note {number}"} for number in range(6)]
        responses = threads.map(send, [gm, gm.at(twin)] * 3, ["/notes"] * 6, notes)
        assert sorted(response.status_code for response in responses) == [201] + [422] * 5
    assert head(gm)["seq"] == before + 1


def test_a_reply_that_was_lost_is_given_to_the_retry(gm, twin):
    before = head(gm)["seq"]
    with closing(HTTPConnection("127.0.0.1", gm.server.settings["port"])) as connection:
        headers = {"Authorization": f"Bearer {gm.token}", "Idempotency-Key": "the key"}
        connection.request("POST", f"{gm.path}/rolls", json.dumps(DICE), headers)
        stored = eventually(lambda: gm.events(after=before))
    assert answer(send(gm.at(twin)), 201)["events"] == stored == gm.events(after=before)


def test_keys_outlive_a_crash(database):
    with Server(database_url=database) as server:
        opened = answer(open_with(server, "the key"), 201)
        gm = Seat.opened(server, opened)
        first = answer(send(gm), 201)
        server.stop(signal.SIGKILL)
        server.start()
        assert answer(send(gm), 201) == first
        assert but_token(answer(open_with(server, "the key"), 201)) == but_token(opened)


def test_a_retry_is_answered_although_the_request_would_now_be_refused(gm, twin):
    first = answer(send(gm), 201)
    gm.post("/close")
    assert send(gm, key="another key").status_code == 409
    assert answer(send(gm), 201) == answer(send(gm.at(twin)), 201) == first


def test_a_retry_does_not_revive_a_void_roll(gm):
    first = answer(send(gm), 201)
    latest = gm.rewind("void", first)["head"]
    assert answer(send(gm), 201) == first
    assert (gm.status(first), head(gm)) == ("void", latest)


def test_a_refused_request_does_not_use_up_its_key(gm):
    gm.post("/close")
    assert send(gm).status_code == 409
    assert send(gm, fields={"notation": 5}).status_code == 422
    gm.post("/sittings")
    assert send(gm).status_code == 201


def test_another_request_under_the_same_key_is_refused(gm):
    first = answer(send(gm, "/close", {}), 201)
    for path, fields in [("/close", {"note": "Good night"}), ("/sittings", {})]:
        assert answer(send(gm, path, fields), 422)["code"] == "idempotency_key_reused"
    assert head(gm) == first["head"]


def test_spacing_and_the_order_of_fields_do_not_make_another_request(gm):
    first = answer(send(gm, fields={"notation": "d20", "label": "Luck"}), 201)
    body = '{\n  "label": "Luck",\n  "notation": "d20"\n}'
    assert answer(gm.request("POST", "/rolls", content=body, headers={"Idempotency-Key": "the key"}), 201) == first


def test_a_key_belongs_to_its_caller(gm, table):
    seats = [gm, gm.invite("Ada"), gm.invite("Bo"), table()]
    firsts = [answer(send(seat), 201) for seat in seats]
    assert [first["events"][0]["actor"] for first in firsts] == [seat.id for seat in seats]
    assert [answer(send(seat), 201) for seat in seats] == firsts


def test_a_key_follows_its_member_to_a_new_token_and_the_old_token_gets_no_replay(gm, twin):
    ada = gm.invite()
    first = answer(send(ada), 201)
    renewed = holding(gm, gm.at(twin).post(f"/members/{ada.id}/token"))
    assert send(ada).status_code == 401
    assert answer(send(renewed), 201) == first


def test_a_blind_roll_stays_blind_in_a_replay(gm):
    ada, blind = gm.invite(), DICE | {"visibility": "gm"}
    first = answer(send(ada, fields=blind), 201)
    assert first["events"] == []
    assert answer(send(ada, fields=blind), 201) == first


@pytest.mark.parametrize(("length", "status"), [(0, 422), (1, 201), (255, 201), (256, 422)])
def test_a_key_has_1_to_255_characters(gm, length, status):
    assert send(gm, key="k" * length).status_code == status


def test_a_replay_comes_before_if_match(gm, twin):
    tag = gm.request("GET", "").headers["etag"]
    first = answer(send(gm, if_match=tag), 201)
    assert answer(send(gm, if_match=tag), 201) == answer(send(gm.at(twin), if_match=tag), 201) == first
    assert send(gm, key="another key", if_match=tag).status_code == 412


def test_previews_tickets_and_dice_checks_keep_no_receipt(gm, server):
    target = gm.post("/rolls", **DICE)["action"]
    for mode in ("void", "back"):
        assert send(gm, "/rewinds/preview", {"mode": mode, "target": target}).status_code == 200
    assert send(gm, "/stream-tickets", {}).status_code == 201
    for notation in ("d6", "d8"):
        checked = server.http.post("/v1/dice-checks", json={"notation": notation}, headers={"Idempotency-Key": "k"})
        assert notation in json.dumps(answer(checked, 200))
    assert send(gm).status_code == 201


@pytest.mark.parametrize(("method", "revoke"), [("POST", "/members/{}/token"), ("DELETE", "/members/{}")])
def test_a_replay_issues_a_further_token_and_revoking_ends_them_all(gm, twin, method, revoke):
    replies = [answer(send(seat, "/members", ADA), 201) for seat in (gm, gm, gm.at(twin))]
    seats = [holding(gm, reply) for reply in replies]
    assert len({seat.token for seat in seats}) == 3
    assert [seat.get("/me") for seat in seats] == [replies[0]["member"]] * 3

    gm.at(twin).request(method, revoke.format(seats[0].id)).raise_for_status()
    assert [seat.request("GET", "/me").status_code for seat in seats] == [401] * 3
    assert answer(send(gm, "/members", ADA), 409)["code"] == "token_revoked"


def test_a_retried_rotation_does_not_end_the_token_that_it_first_gave(gm):
    path = f"/members/{gm.invite().id}/token"
    first, again = (holding(gm, answer(send(gm, path, {}), 201)) for _ in range(2))
    assert first.get("/me") == again.get("/me")
    gm.post(path)
    assert answer(send(gm, path, {}), 409)["code"] == "token_revoked"


def test_a_receipt_holds_neither_the_token_nor_the_key(gm, server):
    token = answer(send(gm, "/members", ADA), 201)["token"]
    query = "SELECT receipts::text FROM receipts WHERE session_id = $1"
    [(receipt,)] = sql(server.settings["database_url"], query, gm.session)
    for secret in (token[-48:], "the key"):
        assert secret not in receipt and secret.encode().hex() not in receipt


def test_a_raced_opening_makes_one_session(server, twin):
    key = new_key()
    replies = raced(lambda each: open_with(each, key), [server, twin] * 4)
    assert [but_token(reply) for reply in replies] == [but_token(replies[0])] * 8
    assert [Seat.opened(server, reply).get("/me")["role"] for reply in replies] == ["gm"] * 8
    assert answer(open_with(server, key, fields=SESSION | {"name": "Another"}), 422)["code"] == "idempotency_key_reused"


def test_an_opening_is_not_replayed_once_its_gm_has_a_new_token(server):
    key = new_key()
    gm = Seat.opened(server, answer(open_with(server, key), 201))
    gm.post(f"/members/{gm.id}/token")
    assert answer(open_with(server, key), 409)["code"] == "token_revoked"


def test_a_key_is_kept_only_as_long_as_its_session(server):
    key = new_key()
    erased = Seat.opened(server, answer(open_with(server, key), 201))
    server.http.delete(erased.path, headers=OPERATOR).raise_for_status()
    assert answer(open_with(server, key), 201)["session"]["id"] != erased.session


def test_a_raced_import_is_stored_once(server, twin, keyless):
    key, archive = new_key(), open_session(keyless).archive()
    replies = raced(lambda each: import_with(each, key, archive), [server, twin] * 2)
    assert [but_token(reply) for reply in replies] == [but_token(replies[0])] * 4
    assert [head(Seat.opened(server, reply)) for reply in replies] == [replies[0]["session"]["head"]] * 4

    assert answer(import_with(server, new_key(), archive), 409)["code"] == "already_exists"
    assert answer(import_with(server, key, open_session(keyless).archive()), 422)["code"] == "idempotency_key_reused"


def test_with_no_caller_the_key_is_a_secret_and_must_be_long(keyless, gm):
    archive = gm.archive()
    for request in (lambda key: open_with(keyless, key, {}), lambda key: import_with(keyless, key, archive, {})):
        key = uuid.uuid4().hex
        assert "32 characters" in answer(request(key[:31]), 422)["detail"]
        first, again = (answer(request(key), 201) for _ in range(2))
        assert but_token(again) == but_token(first)
        assert Seat.opened(keyless, again).get("/me") == first["member"]
