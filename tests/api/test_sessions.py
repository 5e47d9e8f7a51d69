import pytest

from tests.support.quick_play import play
from tests.support.seats import KEN, OPERATOR, answer


@pytest.fixture
def gm(table):
    gm = table("wtfm")
    gm.create("ken")
    return gm


def seqs(page):
    return [event["seq"] for event in page["items"]]


def test_an_event_holds_the_command_as_sent_and_leaves_out_what_does_not_apply(gm):
    gm.play("wounds", character="ken")
    sent = {"character": "ken", "skill": "force", "modifier": 0, "note": "n", "meta": {"vtt.id": "7"}, "entropy": "e"}
    reply = gm.play("checks", **sent, faces=[4], visibility="public")
    [event] = reply["events"]
    assert event == gm.get(f"/events/{reply['action']}")
    assert event["text"] == "Ken rolls Force: 4 (d6) + 0 Force - 1 wound = 3, failure"
    assert event["command"] == sent | {"type": "wtfm.check"}
    assert event["roll"] == {"source": "table", "dice": [{"sides": 6, "face": 4}]}
    assert not event.keys() & {"health", "rewound_by", "private_to"}
    assert reply["head"] == gm.get()["head"] == {"seq": event["seq"], "hash": event["proof"]["hash"]}


def test_an_id_is_made_from_the_name_and_never_clashes(gm):
    names = ["Zoë the Bold", "Ken", "Ken", "竜", "?!"]
    ids = [gm.play("characters", name=name, **KEN)["characters"][0]["id"] for name in names]
    assert ids == ["zoe-the-bold", "ken-2", "ken-3", "long", "character"]
    assert gm.refused("characters", id="ken", name="Another", **KEN)["code"] == "already_exists"


def test_closing_ends_play_until_the_next_sitting(gm):
    gm.post("/close")
    assert gm.refused("/rolls", notation="d6")["code"] == gm.refused("/close")["code"] == "session_closed"
    gm.post("/notes", text="Notes still work.")
    gm.post("/sittings")
    assert gm.post("/rolls", notation="d6")["events"][0]["sitting"] == 2
    assert (gm.get()["sitting"], gm.get()["closed"]) == (2, False)


def test_a_retired_character_keeps_their_history_and_takes_no_actions(gm):
    gm.patch("/characters/ken", retired=True)
    assert "retired" in gm.refused("checks", character="ken", skill="will")["detail"]
    assert len(gm.events(character="ken")) == 2
    gm.patch("/characters/ken", retired=False)
    gm.play("checks", character="ken", skill="will")


def test_at_gives_what_the_table_had_then(gm):
    then = gm.get()
    gm.patch("", name="Renamed", dialect="foundry")
    gm.invite()
    gm.play("wounds", character="ken")
    assert gm.get(at=then["head"]["seq"]) == then != gm.get()
    assert gm.request("GET", "/characters/ken?at=2").status_code == 404
    gm.patch("", dialect=None)
    assert (gm.get()["name"], gm.get()["dialect"]) == ("Renamed", None)


def test_pages_go_both_ways_and_their_cursor_works_on_the_last_too(gm):
    for _ in range(4):
        gm.post("/notes", text="n")
    first = gm.get("/events", limit=4)
    last = gm.get("/events", limit=4, after=first["next"])
    assert (seqs(first), first["has_more"], seqs(last), last["has_more"]) == ([1, 2, 3, 4], True, [5, 6, 7], False)
    assert gm.get("/events", after=last["next"]) == {"items": [], "next": 7, "has_more": False}

    newest = gm.get("/events", order="desc", limit=2)
    assert (seqs(newest), seqs(gm.get("/events", order="desc", after=3, before=newest["next"]))) == ([7, 6], [5, 4])
    assert seqs(gm.get("/events", before=0)) == []


def test_filters_find_rare_events_in_a_long_log(gm):
    ada = gm.invite()
    early = ada.post("/rolls", notation="d6")["action"]
    play(gm, [{"type": "wtfm.check", "character": "ken", "skill": "will", "faces": [4]}] * 600)
    gm.post("/sittings")
    late = gm.play("wounds", character="ken")["action"]

    assert [event["seq"] for event in gm.events()] == list(range(1, late + 1))
    assert seqs(gm.get("/events", order="desc", limit=1000)) == list(range(late, 0, -1))
    assert seqs(gm.get("/events", type="dice.rolled,wtfm.wounded")) == [early, late]
    assert seqs(gm.get("/events", actor=ada.id, order="desc")) == [early]
    assert seqs(gm.get("/events", character="ken", sitting=2)) == [late]


def test_the_operator_pages_through_the_sessions(server, table):
    opened = {table("wtfm").session for _ in range(3)}
    listed, page = [], {"has_more": True}
    while page["has_more"]:
        query = {"limit": 2} | ({"after": page["next"]} if listed else {})
        page = answer(server.http.get("/v1/sessions", params=query, headers=OPERATOR), 200)
        listed += [session["id"] for session in page["items"]]
    assert listed == sorted(set(listed))
    assert opened <= set(listed)
