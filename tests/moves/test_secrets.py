"""What a player learns from a move against a secret monster, and from one of the monster's."""

import json

import pytest

from tests.moves.playing import move, spare, texts, tracks, verifies
from tests.support.seats import answer, data, types


@pytest.fixture
def gm(gm):
    stats = [{"name": "ac", "value": 17}, {"name": "dex save", "value": 613}]
    gm.create("troll", secret=True, stats=stats, tracks=[{"name": "hp", "max": 459}])
    gm.play("condition-changes", character="troll", add=["resists fire"])
    return gm


def test_an_attack_tells_the_dice_the_outcome_and_the_damage_as_rolled(gm):
    hit = move(gm.ada, "ilse", "Longsword", "troll", faces=[12, 6], inputs={"kind": "fire"})
    assert types(hit) == ["generic.move_made"] and hit["characters"] == []
    assert texts(hit)[0].endswith("= 17, hit; damage 1d8 (6) + 3 str mod = 9")
    assert tracks(gm, "troll")["hp"] == 455


@pytest.mark.parametrize("faces", [[11], [12], [11, 6], [12, 9], [12, 6, 6]])
def test_no_refusal_of_faces_tells_whether_it_would_hit(gm, faces):
    attack = move(gm.ada, "ilse", "Longsword", "troll", faces=faces)
    damage = 0 if faces[0] == 11 else 3 + (6 if 6 in faces else spare(attack, "damage", 8))
    assert tracks(gm, "troll")["hp"] == 459 - damage
    assert ("not used" in texts(attack)[0]) == (faces not in ([11], [12]))
    assert gm.ada.refused("moves", 422, character="ilse", move="Longsword", targets=["troll"], faces=[21])


def test_an_area_gives_the_player_an_excerpt_since_the_monsters_save_shares_its_nonce(gm):
    fire = {"dc": 15, "damage": "2d6", "kind": "fire"}
    area = move(gm.ada, "ilse", "area", "troll", "ogre", inputs=fire)
    assert types(area) == ["generic.move_told", "generic.target_rolled", "generic.wounded"]
    assert not any("roll" in event for event in area["events"]) and area["events"][0]["seq"] > area["action"]
    assert tracks(gm, "troll")["hp"] == 459 - data(area)["total"] // 4

    gm.rewind("amend", area, changes={"inputs": fire | {"damage": "3d6"}})
    seen = json.dumps([each["text"] for each in gm.ada.events()])
    assert "3d6" in seen and not any(mark in seen for mark in ("613", "resists", "Troll loses")) and verifies(gm)


def test_a_preview_is_hidden_and_an_input_reads_no_other_sheet(gm):
    attack = {"type": "generic.move", "character": "ilse", "move": "attack", "targets": ["troll"]}
    for more in ({}, {"faces": [12]}):
        assert answer(gm.ada.request("POST", "/previews", json={"command": attack | more}), 200) == {"hidden": True}
    for bonus in ("@{target.ac}", "@target.ac"):
        assert gm.ada.refused("moves", 422, **attack, inputs={"bonus": bonus})["field"] == "inputs.bonus"


def test_a_dead_monster_is_attacked_like_a_living_one(gm):
    gm.play("wounds", character="troll", amount=1000)
    assert gm.health("troll")["status"] == "dead"
    assert data(move(gm.ada, "ilse", "Longsword", "troll", faces=[12, 6]))["outcome"] == "hit"


def test_a_monsters_move_shows_only_what_befalls_open_characters(gm):
    breath = move(gm, "troll", "area", "ilse", inputs={"dc": 731, "damage": "1d6", "kind": "cold"}, faces=[5, 9])
    seen = gm.ada.events(after=breath["action"] - 1)
    assert [each["text"] for each in seen] == [
        "Ilse rolls the saving throw: 1d20 (9) + 0 dex save = 9, failure",
        "Ilse loses 5 hp (5 cold)",
    ]
    assert "against" not in seen[0]["data"]


def test_a_roll_that_reads_a_secret_sheet_is_left_out_of_the_excerpt(table):
    steps = [
        {"do": "let", "name": "guard", "be": "@target.guard"},
        {"do": "roll", "name": "roll", "dice": "1d6 - @guard"},
        {"do": "outcome", "outcomes": [{"name": "hit", "if": "@total > 0"}, {"name": "miss"}]},
    ]
    game = {"name": "Duel", "stats": [{"name": "guard"}], "moves": [{"name": "cut", "targets": "one", "steps": steps}]}
    gm = table("generic", options={"game": game})
    ada = gm.invite()
    ada.create("ilse")
    gm.create("troll", secret=True, shows="rolls", stats=[{"name": "guard", "value": 613}])
    cut = move(ada, "ilse", "cut", "troll", faces=[4])
    assert texts(cut) == ["Ilse uses cut on Troll: miss"] and data(cut).keys().isdisjoint({"total", "modifiers"})


def test_faces_that_a_gm_types_for_a_players_move_against_a_secret_monster_must_fit(gm):
    gm.create("hag", secret=True, stats=[], tracks=[])
    miss = move(gm.ada, "ilse", "Longsword", "hag", faces=[2])
    ruling = {"mode": "amend", "target": miss["action"], "changes": {"inputs": {"bonus": 20}}, "new_dice": True}
    assert gm.refused("/rewinds", 422, **ruling, faces=[9], reason="r")["code"] == "invalid_faces"


@pytest.mark.parametrize("conditions", [[], ["blessed"]])
def test_a_secret_monsters_condition_takes_none_of_the_faces_that_a_player_typed(gm, conditions):
    gm.create("hag", secret=True, stats=[], tracks=[])
    if conditions:
        gm.play("condition-changes", character="hag", add=conditions)
    blast = move(gm.ada, "ilse", "area", "hag", "ogre", inputs={"dc": 15, "damage": "2d6"}, faces=[1, 1, 14, 3])
    assert "Ogre rolls the saving throw: 1d20 (3) + 0 dex save = 3 against 15, failure" in texts(blast)
    assert tracks(gm, "hag")["hp"] == (9 if conditions else 8) and verifies(gm)


@pytest.mark.parametrize("face", [11, 12])
def test_damage_that_can_not_be_rolled_does_not_tell_whether_it_would_hit(gm, face):
    attack = {"character": "ilse", "move": "Longsword", "targets": ["troll"]}
    hopeless = gm.ada.refused("moves", 422, **attack, inputs={"damage": "1d6*999999999*9000000"}, faces=[face])
    assert hopeless["field"] == "inputs.damage"
    too_much_on_twos = "(1d3 - 1) * (3 - 1d3) * 999999999 * 999999999"
    unlucky = gm.ada.play("moves", **attack, inputs={"damage": too_much_on_twos}, faces=[face, 2, 2])
    assert ("0, since it can't be rolled" in texts(unlucky)[0]) == (face == 12) and tracks(gm, "troll")["hp"] == 459
