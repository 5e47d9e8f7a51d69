from collections import defaultdict

import pytest

from rollbook import limits
from tests.support.every_route import operations
from tests.support.quick_play import play
from tests.support.seats import KEN, OPERATOR, answer

CHECK = {"character": "ken", "skill": "force"}


@pytest.fixture
def gm(table):
    gm = table("wtfm")
    gm.create("ken")
    return gm


@pytest.mark.parametrize(
    ("fields", "field", "advice"),
    [
        ({"skill": "forse"}, "skill", "Did you mean 'force'?"),
        ({"modifer": 1}, "modifer", "Did you mean 'modifier'?"),
        ({"modifier": "5"}, "modifier", "a whole number from -1,000 to 1,000"),
        ({"modifier": 1.5}, "modifier", "a whole number"),
        ({"modifier": True}, "modifier", "a whole number"),
        ({"modifier": 10**30}, "modifier", "a whole number"),
        ({"character": "ken\n"}, "character", "A-Z a-z 0-9"),
        ({"visibility": "secret"}, "visibility", "one of gm, private, public"),
        ({"note": "x" * 10_001}, "note", "10,000 characters"),
        ({"meta": {"é": "x"}}, "meta", "Each key"),
        ({"meta": {"k": 1}}, "meta.k", "text"),
        ({"faces": [0]}, "faces[0]", "from 1"),
        ({"faces": [7]}, "faces", "which is a d6"),
        ({"faces": []}, "faces", "the next is a d6"),
        ({"faces": [1, 2]}, "faces", "rolls 1"),
    ],
)
def test_a_bad_field_is_named_with_what_would_work(gm, fields, field, advice):
    problem = gm.refused("checks", 422, **CHECK | fields)
    assert problem["field"] == field
    assert advice in problem["detail"]


def test_a_whole_number_may_have_a_decimal_point(gm):
    response = gm.request("POST", "/wtfm/checks", json=CHECK | {"modifier": 2.0})
    assert '"modifier":2,' in response.text


def test_a_missing_field_and_an_unknown_character_are_explained(gm):
    assert "`skill` is missing. It must be one of force" in gm.refused("checks", 422, character="ken")["detail"]
    assert "Did you mean 'ken'?" in gm.refused("checks", 404, character="Ken", skill="will")["detail"]


@pytest.mark.parametrize(
    ("fields", "advice"),
    [
        ({"system": "wtmf"}, "Did you mean 'wtfm'?"),
        ({"options": {"wounds_to_dye": 2}}, "'wounds_to_die'"),
        ({"name": " "}, "not blank"),
    ],
)
def test_a_bad_session_is_explained(server, fields, advice):
    response = server.http.post("/v1/sessions", json={"name": "n", "system": "wtfm"} | fields, headers=OPERATOR)
    assert advice in answer(response, 422)["detail"]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b'{"text": ', 400),
        (b'{"text": "\\ud800"}', 400),
        (b'{"text": "\xff"}', 400),
        (b'{"text": NaN}', 400),
        (b'{"text": "a\\u0000b"}', 422),
        (b"[]", 422),
        (b"null", 422),
        (b"[" * 100_000, 422),
        (b'{"text": ' + b"[" * 20 + b"]" * 20 + b"}", 422),
        (b" " * (limits.BODY_BYTES + 1), 413),
        (iter([b" " * limits.BODY_BYTES, b"{}"]), 413),
    ],
    ids=lambda value: repr(value)[:20] if isinstance(value, bytes | int) else "chunked",
)
def test_a_bad_body_is_refused_and_stores_nothing(gm, body, status):
    head = gm.get()["head"]
    assert answer(gm.request("POST", "/notes", content=body), status)["status"] == status
    assert gm.get()["head"] == head


def test_json_is_read_with_a_byte_order_mark_and_under_any_content_type(gm):
    body = '\ufeff{"text": "Zoë 🎲 \\\\u0000"}'.encode()
    response = gm.request("POST", "/notes", content=body, headers={"Content-Type": "application/x-www-form-urlencoded"})
    assert answer(response, 201)["events"][0]["data"]["text"] == "Zoë 🎲 \\u0000"


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/nothing", 404),
        ("PUT", "/notes", 405),
        ("GET", "/events/x", 404),
        ("GET", f"/events/{10**30}", 404),
        ("GET", "/events?limit=1001", 422),
        ("GET", "/events?type=%00", 422),
        ("GET", "/events?charcter=ken", 422),
        ("GET", "?at=999", 422),
        ("GET", "/transcript?format=pdf", 422),
        ("GET", "/characters/%ff%00", 404),
    ],
)
def test_every_error_is_a_problem_document_that_a_page_may_read(gm, method, path, status):
    response = gm.request(method, path)
    assert answer(response, status).keys() >= {"type", "title", "status", "code", "detail"}
    assert response.headers["content-type"] == "application/problem+json"
    assert response.headers["access-control-allow-origin"] == "*"
    assert "ETag, Location, Retry-After" in response.headers["access-control-expose-headers"]


def test_a_preflight_needs_no_token(server, gm):
    asked = {"Origin": "https://vtt.example", "Access-Control-Request-Headers": "authorization,idempotency-key"}
    response = server.http.options(f"{gm.path}/rolls", headers=asked)
    assert (response.status_code, response.headers["access-control-allow-headers"]) == (
        204,
        "authorization,idempotency-key",
    )


def test_members_and_characters_have_a_limit(gm):
    for _ in range(limits.MEMBERS - 1):
        gm.invite()
    assert gm.refused("/members", name="One more", role="player")["code"] == "limit_reached"
    extras = range(limits.CHARACTERS - 2)
    play(gm, ({"type": "wtfm.create_character", "id": f"c{number}", "name": "Extra"} | KEN for number in extras))
    gm.create("last")
    assert gm.refused("characters", name="One more", **KEN)["code"] == "limit_reached"


def test_no_route_ignores_a_query_parameter(server, gm):
    places = defaultdict(lambda: "1", session=gm.session)
    for operation in operations(server):
        is_of_another_system = operation.described.get("x-system", "wtfm") != "wtfm"
        if (
            operation.template.startswith("/v1/")
            and not is_of_another_system
            and not any(each["in"] == "query" for each in parameters_of(operation))
        ):
            path = operation.template.format_map(places)
            is_for_gm = "gm" in operation.described["x-roles"]
            headers = {"Authorization": f"Bearer {gm.token}"} if is_for_gm else OPERATOR
            reply = server.http.request(operation.method, path, params={"visibility": "gm"}, headers=headers)
            assert (reply.status_code, reply.json()["field"]) == (422, "visibility"), path
    assert gm.request("GET", "/me", params={"_": 1}).status_code == 200


def parameters_of(operation):
    return [each for each in operation.described.get("parameters", ()) if "in" in each]


def test_a_route_that_takes_no_body_refuses_a_field(table):
    assert table().refused("/stream-tickets", 422, seconds=5)["field"] == "seconds"


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"do": "roll", "name": "r", "dice": "d6", "tags": "x"}, "steps[0].tags` is unknown. Did you mean"),
        ({"do": "rol"}, "steps[0].do` must be one of roll, let"),
        ({"name": "r"}, "steps[0]` must be an object whose `do` is one of roll, let"),
        ({"do": "let", "name": "r"}, "steps[0].be` is missing"),
    ],
)
def test_a_fault_inside_one_of_several_shapes_is_named(server, step, words):
    game = {"name": "G", "moves": [{"name": "m", "steps": [step]}]}
    reply = server.http.post("/v1/systems/generic/game-checks", json={"game": game})
    assert words in answer(reply, 422)["detail"]


@pytest.mark.parametrize("wrong", [True, 1.5, "x" * 1001, 10**10])
def test_a_fault_in_a_map_names_its_key(table, wrong):
    fields = {"character": "ken", "move": "check", "inputs": {"bonus": 1, "dc": wrong}}
    assert table("generic").refused("moves", 422, **fields)["field"] == "inputs.dc"
