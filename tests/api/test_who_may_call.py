import re

import pytest

from tests.support.every_route import operations
from tests.support.seats import KEN, OPERATOR, answer, open_session
from tests.support.servers import ADMIN_KEY

EVERYBODY = {"nobody", "stranger", "revoked", "spectator", "player", "gm", "host", "operator"}
MEMBERS, PLAYERS, GM = {"spectator", "player", "gm"}, {"player", "gm"}, {"gm"}
SESSION = r"/v1/sessions/\{session\}"

# Written out here rather than read from the document, so that the two are held against each other.
WHO = {
    r"GET /(health|ready|metrics|v1/systems|v1/keys)": EVERYBODY,
    r"POST /v1/(dice-checks|systems/(jit/skill-quotes|generic/game-checks))": EVERYBODY,
    r"POST /v1/joins(/preview)?": EVERYBODY,
    r"POST /v1/(sessions|archives|chat-imports)": {"host", "operator"},
    rf"GET /v1/sessions|\w+ /v1/host-keys.*|POST {SESSION}/gm-tokens|PATCH {SESSION}/storage": {"operator"},
    rf"DELETE {SESSION}": {"gm", "operator"},
    rf"GET {SESSION}/storage|POST {SESSION}/(deletion-cancellations|character-imports)": GM,
    rf"GET {SESSION}(?!/invitations|/webhooks|/storage).*|POST {SESSION}/stream-tickets": MEMBERS,
    rf"POST {SESSION}/(previews|rolls|reported-rolls|notes|disputes|\w+/characters)": PLAYERS,
    rf"POST {SESSION}/generic/(?!turns|battle-ends|characters).*": PLAYERS,
    rf"PATCH {SESSION}/characters/.*": PLAYERS,
    rf"POST {SESSION}/(wtfm/checks|3d/(checks|rerolls)|wym/(moves|ability-uses|berserk-ends))": PLAYERS,
    rf"POST {SESSION}/jit/(tests|attacks|luck-spends|damage-rolls|skill-purchases|skill-uses)": PLAYERS,
    rf"PATCH {SESSION}|\w+ {SESSION}/(members|invitations|webhooks).*|POST {SESSION}/(close|sittings)": GM,
    rf"POST {SESSION}/(character-copies|reveals.*|rewinds.*|3d/(gm-rolls|situations|stats))": GM,
    rf"POST {SESSION}/disputes/.*/dismissal": GM,  # or whoever opened it, which nobody has here
    rf"POST {SESSION}/((?!generic)\w+/(wounds|heals|corrections)|wtfm/armour-changes|wym/(mc-moves|rests|deaths))": GM,
    rf"POST {SESSION}/jit/([\w-]+-awards|battles|reinforcements|turns|battle-ends|days)": GM,
    rf"POST {SESSION}/generic/(turns|battle-ends)": GM,
}


def test_every_route_admits_exactly_those_it_should(server, twin, table):
    stranger = table("wtfm")
    host_key = answer(server.http.post("/v1/host-keys", json={"name": "Mira"}, headers=OPERATOR), 201)["key"]
    for operation in operations(server):
        route = f"{operation.method} {operation.template}"
        [admitted] = [who for pattern, who in WHO.items() if re.fullmatch(pattern, route)]
        gm = table(operation.described.get("x-system", "wtfm"))
        player, spectator, revoked, other = gm.invite(), gm.invite(role="spectator"), gm.invite(role="gm"), gm.invite()
        player.create("ken")
        revoked.get("/me")
        gm.at(twin).request("DELETE", f"/members/{revoked.id}").raise_for_status()
        places = {"session": gm.session, "member": other.id, "character": "ken", "seq": 1, "dispute": 1}
        invitation = gm.post("/invitations", role="player")
        places |= {"invitation": invitation["id"], "webhook": "none", "id": "none"}
        seats = {"stranger": stranger, "revoked": revoked, "spectator": spectator, "player": player, "gm": gm}
        tokens = {"nobody": None} | {who: seat.token for who, seat in seats.items()}
        tokens |= {"host": host_key, "operator": ADMIN_KEY}

        body = {"name": "Kenneth"} if operation.method == "PATCH" else None
        body = {"name": "Ada", "code": invitation["code"]} if "/joins" in route else body
        statuses = {who: operation.send(server, token, places, body=body)[0] for who, token in tokens.items()}

        assert {who for who, status in statuses.items() if status not in (401, 403)} == admitted, (route, statuses)
        assert max(statuses.values()) < 500, (route, statuses)


@pytest.mark.long
def test_on_behalf_of_a_member_every_route_admits_only_what_it_would_admit_them_to(server, table):
    gives_a_secret = (
        r"POST .*/(members|token|gm-tokens|host-keys|stream-tickets|invitations|webhooks"
        r"|sessions|archives|chat-imports|joins)"
    )
    for operation in operations(server):
        route = f"{operation.method} {operation.template}"
        [admitted] = [who for pattern, who in WHO.items() if re.fullmatch(pattern, route)]
        if admitted == EVERYBODY and not re.fullmatch(gives_a_secret, route):
            continue
        gm = table(operation.described.get("x-system", "wtfm"))
        seats = {"spectator": gm.invite(role="spectator"), "player": gm.invite(), "gm": gm.invite(role="gm")}
        seats["player"].create("ken")
        places = dict.fromkeys(re.findall(r"\{(\w+)\}", route), 1) | {"session": gm.session, "character": "ken"}
        body = {"name": "Kenneth"} if operation.method == "PATCH" else None

        def status(sender, member):
            return operation.send(server, sender.token, places, body=body, headers={"On-Behalf-Of": member.id})[0]  # noqa: B023

        passing = {who for who, seat in seats.items() if status(gm, seat) not in (401, 403)}
        assert passing == (set() if re.fullmatch(gives_a_secret, route) else admitted & MEMBERS), route
        assert operation.takes("On-Behalf-Of") == bool(passing), route
        assert status(seats["player"], seats["player"]) == 403, route


def test_a_player_acts_only_as_their_own_character(table):
    gm = table("wtfm")
    ada, bo = gm.invite(), gm.invite("Bo")
    assert ada.create("ken")["characters"][0]["owner"] == ada.id
    assert "not your character" in bo.refused("checks", 403, character="ken", skill="will")["detail"]
    bo.refused("/rolls", 403, notation="d6", character="ken")
    bo.refused("characters", 403, name="Mine", owner=ada.id, **KEN)
    bo.refused("characters", 403, name="Mine", secret=True, **KEN)
    for seat, change in (
        (bo, {"name": "X"}),
        (ada, {"secret": True}),
        (ada, {"owner": bo.id}),
        (ada, {"retired": True}),
    ):
        assert seat.request("PATCH", "/characters/ken", json=change).status_code == 403

    gm.patch("/characters/ken", owner=bo.id)
    bo.play("checks", character="ken", skill="will")


@pytest.mark.parametrize(("table_dice", "may"), [("gm", [201, 403]), ("everyone", [201, 201]), ("nobody", [403, 403])])
def test_the_session_says_who_may_record_table_dice(table, table_dice, may):
    gm = table("wtfm", table_dice=table_dice)
    roll = {"notation": "d6", "faces": [6]}
    assert [seat.request("POST", "/rolls", json=roll).status_code for seat in (gm, gm.invite())] == may


def test_a_rotated_token_ends_at_once_on_every_server(table, twin):
    gm = table("wtfm")
    ada = gm.invite()
    for seat in (ada, ada.at(twin)) * 2:
        seat.post("/notes", text="both servers know me")

    new_token = gm.post(f"/members/{ada.id}/token")["token"]

    for seat in (ada.at(twin), ada) * 2:
        assert seat.request("POST", "/notes", json={"text": "too late"}).status_code == 401
        assert seat.request("GET", "/me").headers["www-authenticate"] == "Bearer"
    ada.token = new_token
    assert ada.at(twin).get("/me") == {"id": ada.id, "name": "Ada", "role": "player"}


def test_the_last_gm_stays(table):
    gm = table("wtfm")
    assert answer(gm.request("DELETE", f"/members/{gm.id}"), 409)["code"] == "last_gm"
    heir = gm.invite("Noor", "gm")
    gm.request("DELETE", f"/members/{gm.id}").raise_for_status()
    session = heir.get()
    assert [[each["name"] for each in session[key]] for key in ("members", "former_members")] == [["Noor"], ["Mira"]]


def test_an_erased_session_is_gone_from_every_server(server, twin, table):
    gm = table("wtfm")
    gm.at(twin).post("/notes", text="cached over there")
    assert server.http.delete(gm.path, headers=OPERATOR).status_code == 204
    for seat in (gm, gm.at(twin)) * 2:
        assert seat.request("POST", "/notes", json={"text": "hello?"}).status_code in (401, 404)
        assert seat.request("GET", "/events").status_code in (401, 404)
    assert server.http.delete(gm.path, headers=OPERATOR).status_code == 404


def test_with_no_operator_key_anybody_opens_sessions_and_nobody_lists_them_or_erases_them_at_once(keyless):
    gm = open_session(keyless)
    assert keyless.http.post("/v1/sessions", json={"name": "n", "system": "wtfm"}).status_code == 201
    assert keyless.http.get("/v1/sessions").status_code == keyless.http.delete(gm.path).status_code == 403
    assert keyless.http.post("/v1/host-keys", json={"name": "n"}).status_code == 403
    assert gm.request("DELETE", "").status_code == 202
