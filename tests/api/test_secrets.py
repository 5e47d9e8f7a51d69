"""What is hidden from whom, case by case. test_secret_sweep.py looks for secrets on every route."""

import pytest

from tests.support.noise import without_noise
from tests.support.seats import actions, data, types


@pytest.fixture
def gm(table):
    gm = table("jit")
    gm.ada = gm.invite()
    gm.ada.create("ken", agility=0)
    return gm


def test_a_blind_roller_gets_no_events_and_no_telling_refusal(gm):
    blind = gm.ada.play("attacks", character="ken", targets=["ken"], faces=[2], visibility="gm")
    assert (blind["events"], blind["characters"]) == ([], [])
    assert "missed" in gm.refused("damage-rolls", character="ken")["detail"]
    assert gm.ada.play("damage-rolls", character="ken")["events"] == []


def test_a_hidden_wound_on_an_open_sheet_yields_a_public_event_with_only_the_health(gm):
    wound = gm.play("wounds", character="ken", damage=4, visibility="gm")
    [told] = gm.ada.events(after=wound["action"] - 1)
    assert (told["data"], told["health"]["current"]) == ({"type": "character.health_changed"}, 6)
    assert "command" not in told


def test_of_a_secret_character_others_see_id_and_name_even_in_the_past(gm):
    then = gm.get()["head"]["seq"]
    gm.patch("/characters/ken", secret=True)
    assert gm.ada.get("/characters/ken") == gm.ada.get("/characters/ken", at=then) == {"id": "ken", "name": "Ken"}
    gm.patch("/characters/ken", secret=False)
    assert gm.ada.sheet("ken")["hp"] == 10


def test_a_retried_reply_keeps_a_sheet_secret_that_has_become_so(gm):
    request = {"json": {"character": "ken", "attribute": "life", "difficulty": 5}, "headers": {"Idempotency-Key": "k"}}
    assert gm.ada.request("POST", "/jit/tests", **request).json()["characters"]
    gm.patch("/characters/ken", secret=True)
    assert gm.ada.request("POST", "/jit/tests", **request).json()["characters"] == []


def test_an_open_character_learns_their_own_side_of_a_contest_and_a_battle_with_a_secret_one(gm):
    gm.create("ogre", secret=True)
    contest = gm.ada.play("tests", character="ken", attribute="life", against="ogre", faces=[6, 2])
    assert (types(contest), data(contest)["total"], data(contest)["outcome"]) == (["jit.contest_told"], 6, "success")
    gm.play("battles", characters=["ogre", "ken"], faces=[20, 1])
    assert [place["character"] for place in gm.ada.get()["table"]["battle"]["order"]] == ["ken"]


def test_a_reveal_opens_an_action_its_open_roll_and_what_rewinds_made_of_it(gm):
    roll = gm.play("tests", character="ken", attribute="life", difficulty=5, faces=[4], visibility="gm")
    amendment = gm.rewind("amend", roll, changes={"modifier": 1})
    assert gm.ada.sheet("ken")["open_roll"] is None

    reveal = gm.post("/reveals", target=roll["action"])

    assert data(reveal)["seqs"] == [roll["action"], amendment["action"], amendment["action"] + 1]
    assert gm.ada.get(f"/actions/{roll['action']}")["current"]["events"][0]["data"]["total"] == 5
    assert gm.ada.sheet("ken")["open_roll"]["total"] == 5
    assert gm.refused("/reveals", target=roll["action"])["code"] == "nothing_to_change"


def test_an_absent_event_and_a_hidden_one_get_the_same_answer(gm):
    seq = gm.get()["head"]["seq"] + 1

    def answers():
        posts = [("/disputes", {"target": seq, "reason": "r"}), ("/notes", {"text": "t", "cause": seq})]
        gets = [gm.ada.request("GET", f"/{what}/{seq}") for what in ("events", "actions")]
        return [each.json() for each in (*gets, *(gm.ada.request("POST", path, json=body) for path, body in posts))]

    absent = answers()
    gm.post("/rolls", notation="/blindroll d20")
    assert answers() == absent
    assert {each["status"] for each in absent} == {404}


def told(seat):
    return without_noise(str([seat.events(), seat.get()]))


def test_amending_a_revealed_action_shows_nothing_of_a_secret_character_that_it_brings_in(gm):
    gm.create("bo")
    gm.create("dragon", secret=True, life=613)
    contest = gm.play("tests", character="ken", attribute="life", against="bo", faces=[2, 3], visibility="gm")
    gm.post("/reveals", target=contest["action"])
    gm.rewind("amend", contest, changes={"against": "dragon"})
    assert "611" in told(gm)
    assert "611" not in told(gm.ada)


def test_a_secret_characters_roll_stays_open_through_rewinds_once_it_is_revealed(gm):
    gm.create("dragon", secret=True, life=613)
    roll = gm.play("tests", character="dragon", attribute="life", difficulty=5, faces=[3])
    assert data(gm.post("/reveals", target=roll["action"]))["characters"] == ["dragon"]
    gm.rewind("reroll", roll, faces=[9])
    assert "= 617" in told(gm.ada)
    assert gm.ada.get("/characters/dragon") == {"id": "dragon", "name": "Dragon"}


def test_a_reroll_shows_no_new_dice_of_a_character_who_has_become_secret(gm):
    gm.create("orc", agility=405)
    battle = gm.play("battles", characters=["ken", "orc"], faces=[1, 2])
    gm.patch("/characters/orc", secret=True)
    gm.rewind("reroll", battle, faces=[1, 19])
    assert "419" in told(gm)
    assert "419" not in told(gm.ada)


def test_a_public_action_that_is_amended_from_a_secret_character_to_an_open_one_opens(gm):
    gm.create("gob", secret=True)
    mistake = gm.play("tests", character="gob", attribute="life", difficulty=5, faces=[7])
    gm.rewind("amend", mistake, changes={"character": "ken"})
    assert gm.ada.sheet("ken")["open_roll"]["total"] == 7
    assert "Ken tests Life" in told(gm.ada)
    assert "Gob tests" not in told(gm.ada)


def test_amending_a_formula_keeps_the_secrecy_that_it_asked_for(gm):
    gm.rewind("amend", gm.post("/rolls", notation="/gmroll d8461", faces=[5]), changes={"notation": "d8461 + 1"})
    assert "8461" not in told(gm.ada)


def test_a_reveal_opens_what_acted_on_the_roll_but_not_another_secret_characters_wound(gm):
    gm.create("gob", secret=True)
    gm.play("luck-awards", character="ken", points=1)
    blind = gm.ada.play("attacks", character="ken", targets=["gob"], faces=[11], visibility="gm")
    spend = gm.ada.play("luck-spends", character="ken", bonus=1)
    damage = gm.ada.play("damage-rolls", character="ken", faces=[6])
    assert data(gm.post("/reveals", target=blind["action"]))["seqs"] == actions([blind, spend, damage])


def test_a_rewinds_reasons_tell_nothing_of_other_secrets_even_after_a_reveal(gm):
    gm.create("gob", secret=True, agility=0)
    wound = gm.play("wounds", character="gob", damage=1)
    blind = gm.play("tests", character="ken", attribute="life", difficulty=9, faces=[2], visibility="gm")
    gm.play("wounds", character="ken", damage=1, cause=blind["action"])
    attack = gm.ada.play("attacks", character="ken", targets=["gob"], faces=[3], visibility="private")
    gm.rewind("amend", blind, changes={"modifier": 10})
    gm.rewind("amend", wound, changes={"damage": 99})
    gm.post("/reveals", target=attack["action"])
    for reason in ("another outcome", "is dead"):
        assert reason in told(gm)
        assert reason not in told(gm.ada)


def test_an_award_to_several_does_not_tell_what_a_secret_one_got(gm):
    gm.create("gob", secret=True)
    award = gm.play("luck-awards", characters=["ken", "gob"], points=3)
    [own] = gm.ada.events(after=award["action"] - 1)
    assert (own["character"], own.get("command")) == ("ken", None)


def test_what_every_client_must_hear_of_cannot_be_hidden(gm):
    for path, fields in (("/sittings", {}), ("/close", {}), ("/reveals", {"target": 1})):
        assert gm.refused(path, 422, visibility="gm", **fields)["detail"] == "`visibility` must be public."
