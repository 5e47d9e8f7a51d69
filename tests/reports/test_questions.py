"""An auditor's questions."""

from itertools import pairwise

import pytest

from tests.support.quick_play import play
from tests.support.seats import actions, answer
from tests.support.servers import sql


@pytest.fixture
def gm(table):
    gm = table("jit")
    gm.ada = gm.invite()
    gm.ada.create("ken", agility=0)
    return gm


def ledger(seat, field, character="ken", **query):
    return seat.get(f"/characters/{character}/ledger", field=field, **query)["items"]


def steps(items):
    assert all(earlier["after"] == later["before"] for earlier, later in pairwise(items))
    return [each["after"] for each in items]


def test_why_do_i_have_3_hp(gm):
    wound = gm.play("wounds", character="ken", damage=4)
    gm.play("wounds", character="ken", damage=7, visibility="gm")
    gm.rewind("void", wound, reason="It missed.", visibility="gm")
    seen, all_of_it = ledger(gm.ada, "health"), ledger(gm, "HP")
    assert steps(seen) == steps(all_of_it) == [10, 6, -1, 3]
    assert [(each["text"], each["hidden"]) for each in seen[1:]] == [
        ("Ken takes 4 damage: 4 HP lost", False),
        ("The cause is hidden.", True),
        (f"Mira voids action {wound['action']}: (the reason is hidden)", False),
    ]
    assert all_of_it[-1]["text"].endswith(": It missed.")


def test_the_ledger_follows_insertions_options_and_a_void_creation_and_has_pages(table):
    gm = table("wtfm")
    creation, roll = gm.create("ken"), gm.play("checks", character="ken", skill="will", faces=[3])
    gm.rewind("insert", roll, command={"type": "wtfm.wound", "character": "ken"})
    gm.patch("", options={"wounds_to_die": 5})
    gm.rewind("restore", gm.rewind("void", creation))
    assert steps(ledger(gm, "health")) == [3, 2, 4, None, 4]
    first = gm.get("/characters/ken/ledger", limit=1)
    assert ({each["field"] for each in first["items"]}, first["has_more"]) == (
        {"will", "thaum", "force", "move", "wounds", "health"},
        True,
    )
    assert gm.get("/characters/ken/ledger", after=first["next"])["items"][0]["after"] == 2


def test_a_named_number_is_found_by_its_name_even_once_it_is_gone(table):
    gm = table("generic")
    gm.create("ken", tracks=[{"name": "Удача", "max": 3}])
    gm.play("track-changes", character="ken", track="удача", by=-1)
    assert steps(ledger(gm, "УДАЧА")) == [3, 2]
    assert steps(ledger(gm, "tracks.Удача.max")) == [3]
    gm.play("sheet-changes", character="ken", remove=["удача"])
    assert steps(ledger(gm, "удача")) == [3, 2, None]
    assert "Did you mean 'health'" in answer(gm.request("GET", "/characters/ken/ledger?field=helth"), 422)["detail"]


def test_a_ledger_tells_of_no_secret_sheet_or_kept_roll(gm):
    gm.create("ogre", secret=True)
    gm.play("tests", character="ken", attribute="life", difficulty=9, visibility="gm")
    assert gm.ada.request("GET", "/characters/ogre/ledger").status_code == 404
    assert gm.ada.request("GET", "/characters/ken/ledger?field=open_roll.face").status_code == 422


def test_which_rulings_were_made_and_whom_did_they_help(gm):
    wound, blind = (
        gm.play("wounds", character="ken", damage=4),
        gm.play("wounds", character="ken", damage=1, visibility="gm"),
    )
    void = gm.rewind("void", wound, reason="It missed.")
    hidden = gm.rewind("void", blind, reason="Hush.")
    gm.rewind("void", gm.post("/rolls", notation="d6", visibility="gm"))
    undoing = gm.rewind("restore", void)

    first, second, third = gm.ada.get("/rulings")["items"]
    expected = {"actor": gm.id, "mode": "void", "reason": "It missed.", "targets": [wound["action"]]}
    assert first.items() >= (expected | {"undone_by": undoing["action"]}).items()
    assert [first["characters"][0][when]["health"]["current"] for when in ("before", "after")] == [5, 9]
    assert (second["action"], second["actor"], second["mode"], second["reason"]) == (
        hidden["action"],
        gm.id,
        None,
        None,
    )
    assert third["targets"] == [void["action"]]

    gm.rewind("restore", undoing)
    page = gm.get("/rulings", limit=2)
    assert ([(each["reason"], each["undone_by"]) for each in page["items"]], page["has_more"]) == (
        [("It missed.", None), ("Hush.", None)],
        True,
    )
    assert len(gm.get("/rulings", after=page["next"])["items"]) == 3


def test_what_happened_last_evening(gm):
    gm.create("ogre", secret=True)
    gm.post("/sittings")
    roll = gm.ada.post("/rolls", notation="d6")
    gm.ada.post("/disputes", target=roll["action"], reason="Cocked.")
    gm.rewind("reroll", roll)
    gm.play("wounds", character="ken", damage=4)
    secret_rolls = [gm.post("/rolls", notation="d6", visibility="gm") for _ in range(3)]
    gm.post("/sittings")
    gm.post("/reveals", target=secret_rolls[0]["action"])

    first, second, third = gm.ada.get("/sittings")["items"]
    assert [second[name] for name in ("members", "rolls", "rulings", "disputes", "hidden")] == [
        [gm.id, gm.ada.id],
        2,
        1,
        1,
        2,
    ]
    assert [(each["id"], each["start"]["current"], each["end"]["current"]) for each in second["characters"]] == [
        ("ken", 10, 6)
    ]
    seen = gm.ada.events(sitting=2)
    assert (second["first_at"], second["last_at"]) == (seen[0]["at"], seen[-1]["at"])
    assert (first["hidden"], first["characters"][0]["start"], third["members"]) == (1, None, [gm.id])
    [whole] = gm.get("/sittings", after=1, limit=1)["items"]
    assert (whole["rolls"], whole["hidden"], len(whole["characters"])) == (4, 0, 1)


def found(seat, **query):
    return [event["seq"] for event in seat.events(**query)]


def test_where_is_the_roll_that_opened_the_vault(gm, server):
    roll = gm.post("/rolls", notation="d20", label="The Váult of Łukasz")
    noted = gm.post("/rolls", notation="d20", note="СЕЙФ: 100% open, the vault")
    gm.post("/notes", text="the vault is trapped", visibility="gm")
    assert found(gm.ada, q="VAULT") == actions([roll, noted])
    for _ in range(100):
        gm.post("/notes", text="time passes")
    last = gm.post("/notes", text="Another vault.")
    for _ in range(2):
        assert found(gm.ada, q="vault", order="desc") == actions([last, noted, roll])
        sql(
            server.settings["database_url"], "DELETE FROM search_blocks WHERE session_id = $1 AND after = 0", gm.session
        )
    assert found(gm.ada, q="lukasz vàult") == actions([roll])
    assert found(gm.ada, q="сейф") == found(gm.ada, q="%") == actions([noted])
    assert found(gm.ada, q="trapped") == found(gm.ada, q="_") == []
    page = gm.get("/events", q="vault", limit=3)
    assert (page["has_more"], found(gm, q="vault", after=page["next"])) == (True, actions([last]))


def test_events_are_found_by_their_time(gm):
    events = gm.events()
    middle = events[2]["at"]
    assert found(gm, since=middle) == [each["seq"] for each in events if each["at"] >= middle]
    assert found(gm, until=middle.replace("Z", " 00:00")) == [each["seq"] for each in events if each["at"] <= middle]
    assert len(found(gm, since="2020-01-01", until=events[-1]["at"][:10])) == len(events)
    assert found(gm, until="2020-01-01T00:00:00+02:00") == []
    assert answer(gm.request("GET", "/events?since=01/02/2026"), 422)["field"] == "since"


def test_what_were_my_odds(gm):
    gm.create("ogre", secret=True, shows="rolls")
    test = gm.ada.play("tests", character="ken", attribute="life", difficulty=16, faces=[17])
    contest = gm.ada.play("tests", character="ken", attribute="life", against="ogre", faces=[1, 8])
    gm.play("corrections", character="ken", set={"life": 10}, reason="A typo.")
    command = {"type": "jit.test", "character": "ken", "attribute": "life", "difficulty": 11}
    [inserted] = gm.rewind("insert", test, command=command, faces=[1])["inserted"]

    def chance(seat, action):
        return seat.get(f"/actions/{action}").get("chance")

    assert (chance(gm.ada, test["action"]), chance(gm.ada, inserted)) == (5 / 20, 10 / 20)
    assert (chance(gm, contest["action"]), chance(gm.ada, contest["action"])) == (28 / 64, None)


def test_tracks_whose_names_look_like_paths_have_ledgers_of_their_own(table):
    gm = table("generic")
    gm.create("ken", tracks=[{"name": "hp", "max": 9}, {"name": "hp.max", "max": 4}, {"name": "St. Elmo", "max": 2}])
    gm.play("track-changes", character="ken", track="hp.max", by=-1)
    assert steps(ledger(gm, "tracks.hp.max")) == [9]
    assert steps(ledger(gm, 'tracks."hp.max"')) == [4, 3]
    assert steps(ledger(gm, "st. elmo")) == steps(ledger(gm, "tracks.St. Elmo")) == [2]


def test_the_ledger_tells_a_player_what_they_paid_for_something_hidden(gm):
    gm.play("luck-awards", character="ken", points=9)
    gm.ada.play("tests", character="ken", attribute="life", difficulty=9, visibility="gm")
    gm.ada.play("luck-spends", character="ken", bonus=1)
    *_, spend = ledger(gm.ada, "luck")
    assert (spend["text"], spend["hidden"]) == ("Ken spends 1 luck on something hidden", False)


def test_a_sittings_counts_are_those_of_the_rulings_and_the_statistics(gm):
    gm.create("bo")
    gm.create("ogre", secret=True)
    gm.play("battles", characters=["ken", "bo"])
    assert gm.ada.get("/sittings")["items"][0]["rolls"] == gm.ada.get("/dice-stats")["overall"]["rolls"] == 2

    gm.rewind("void", gm.play("wounds", character="ken", damage=1, visibility="gm"))
    gm.rewind("void", gm.post("/rolls", notation="d6", visibility="gm"))
    gm.rewind("reroll", gm.ada.post("/rolls", notation="3d6"))
    gm.post("/reveals", target=gm.post("/rolls", notation="2d8", visibility="gm")["action"])
    for seat, rulings, dice in ((gm.ada, 2, 10), (gm, 3, 11)):
        [sitting] = seat.get("/sittings")["items"]
        assert sitting["rulings"] == len(seat.get("/rulings")["items"]) == rulings
        assert sitting["dice"] == seat.get("/dice-stats", sitting=1)["overall"]["rolls"] == dice


def test_a_sitting_lists_those_who_took_part_as_far_as_the_caller_sees(gm):
    for name in ("bo", "cy", "di", "ed"):
        gm.create(name)
    gm.post("/sittings")
    gm.play("tests", character="ken", attribute="life", against="bo")
    gm.play("tests", character="cy", attribute="life", difficulty=9, visibility="gm")
    gm.patch("/characters/di", retired=True)
    for seat, listed in ((gm.ada, ["ken", "bo"]), (gm, ["ken", "bo", "cy"])):
        assert [each["id"] for each in seat.get("/sittings")["items"][1]["characters"]] == listed


def time_passes(gm):
    """Fills a block of the search index."""
    play(gm, [{"type": "dice.roll", "notation": "d4"}] * 100)


@pytest.mark.parametrize("query", ['"vault"', "“Vault” door", "vault, door!", "(door)", "vault - door", "«door»"])
def test_punctuation_in_a_query_hides_nothing(gm, query):
    note = gm.post("/notes", text="The 'vault' has a door.")
    assert found(gm.ada, q=query) == actions([note])


def test_a_rejudged_action_is_found_by_what_it_says_now_unless_that_is_hidden(gm):
    gm.create("ogre", secret=True, shows="nothing")
    roll, other = (gm.ada.post("/rolls", notation="d20", label="Cellar", note=note) for note in ("by night", "by day"))
    assert found(gm.ada, q="attic") == []
    time_passes(gm)
    gm.rewind("amend", roll, changes={"label": "Attic"})
    gm.rewind("amend", other, changes={"label": "Attic", "character": "ogre"})
    assert found(gm.ada, q="attic night") == actions([roll])
    assert found(gm, q="attic day", type="dice.rolled") == actions([other])
    assert found(gm.ada, q="attic day") == found(gm.ada, q="ogre") == []


def test_events_are_found_by_the_present_names_of_those_whom_the_caller_knows(gm):
    gm.create("bo", secret=True, shows="nothing")
    test = gm.ada.play("tests", character="ken", attribute="life", difficulty=9)
    bos = gm.post("/rolls", notation="d6", character="bo")
    time_passes(gm)
    gm.patch("/characters/ken", name="Sir Zed")
    gm.patch(f"/members/{gm.ada.id}", name="Émilie")
    gm.patch("/characters/bo", name="Lich")
    assert found(gm.ada, q="zed tests") == found(gm.ada, q="emilie tests") == actions([test])
    assert bos["action"] in found(gm, q="lich")
    assert "Lich" not in str(gm.ada.get())
    assert found(gm.ada, q="lich") == []


def test_a_found_roll_comes_with_the_outcome_that_luck_gave_it(gm):
    gm.play("luck-awards", character="ken", points=9)
    test = gm.ada.play("tests", character="ken", attribute="life", difficulty=15, faces=[14], note="The vault")
    assert gm.ada.get("/events", q="vault")["later_outcomes"] == []
    luck = gm.ada.play("luck-spends", character="ken", bonus=1)
    page = gm.ada.get("/events", q="vault")
    [later] = page["later_outcomes"]
    assert (later["of"], later["action"]) == (test["action"], luck["action"])
    assert "failure" in page["items"][0]["text"] and later["text"].endswith("success")
    gm.rewind("void", luck)
    assert gm.ada.get("/events", q="vault")["later_outcomes"] == []


def test_opening_a_character_shows_nothing_of_their_hidden_past(table):
    gm = table("generic")
    ada = gm.invite()
    gm.create("ogre", secret=True, tracks=[{"name": "hp", "max": 20}, {"name": "rage", "max": 3}])
    gm.post("/sittings")
    gm.play("track-changes", character="ogre", track="hp", by=-7)
    gm.play("sheet-changes", character="ogre", remove=["rage"])
    gm.patch("/characters/ogre", secret=False)
    gm.play("track-changes", character="ogre", track="hp", by=-1)
    assert (steps(ledger(gm, "hp", "ogre")), steps(ledger(ada, "hp", "ogre"))) == ([20, 13, 12], [13, 12])
    assert ada.request("GET", "/characters/ogre/ledger?field=rage").status_code == 422
    first, second = ada.get("/sittings")["items"]
    [ogre] = second["characters"]
    assert (first["characters"], ogre["start"], ogre["end"]["current"]) == ([], None, 12)
