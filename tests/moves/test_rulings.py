"""Disputes about moves, each put right by one ruling however much play followed."""

import json

import pytest

from tests.game.rewinds.rulings import now
from tests.moves.playing import condition, move, spare, texts, tracks, verifies
from tests.support.seats import OPERATOR, actions, answer, data

FIREBALL = {"dc": 15, "save": "dex", "damage": "2d6", "kind": "fire"}


def outcome(gm, action):
    return now(gm, action)["events"][0]["data"]["outcome"]


def test_i_was_blessed(gm):
    miss = move(gm.ada, "ilse", "Longsword", "ogre", faces=[9])
    assert texts(miss) == ["Ilse attacks Ogre with Longsword: 1d20 (9) + 3 str mod + 2 proficiency = 14, miss"]
    move(gm, "ogre", "attack", "ilse", inputs={"damage": 4}, faces=[15])
    bless = condition("ilse", "blessed")
    seen = gm.preview("insert", miss, command=bless)
    ruling = gm.rewind("insert", miss, command=bless)

    d4, d8 = spare(miss, "bonus", 4), spare(miss, "damage", 8)
    assert (outcome(gm, miss), tracks(gm, "ogre")["hp"]) == ("hit", 59 - d8 - 3)
    assert seen["rejudged"] == ruling["rejudged"]
    assert f"+ 1d4 ({d4}) blessed = {14 + d4} (spare die: the {d4} on a d4), hit" in ruling["rejudged"][0]["after"]
    assert now(gm, miss)["roll"] == miss["events"][0]["roll"] and not any("roll" in each for each in ruling["events"])

    gm.rewind("restore", ruling)
    assert (gm.status(miss), tracks(gm, "ogre")["hp"]) == ("standing", 59)
    gm.rewind("amend", miss, changes={"inputs": {"bonus": 20}}, new_dice=True)
    assert tracks(gm, "ogre")["hp"] == 59 - d8 - 3 and verifies(gm)


def test_i_had_advantage_and_the_second_die_is_a_20(gm):
    for _ in range(400):
        hit = move(gm.ada, "ilse", "Longsword", "ogre", faces=[12, 2])
        if spare(hit, "test", 20, 2) == 20:
            break
        gm.play("heals", character="ogre", amount=5)
    gm.rewind("amend", hit, changes={"inputs": {"advantage": 1}})
    assert outcome(gm, hit) == "critical"
    assert tracks(gm, "ogre")["hp"] == 59 - (2 + spare(hit, "damage", 8, 2) + 3)


def test_a_table_types_in_the_dice_that_a_ruling_needs(gm):
    hit = move(gm.ada, "ilse", "Longsword", "ogre", faces=[12, 2])
    gm.rewind("amend", hit, changes={"inputs": {"advantage": 1}}, new_dice=True, faces=[20, 7])
    assert (outcome(gm, hit), tracks(gm, "ogre")["hp"]) == ("critical", 59 - 12)
    assert "spare" not in json.dumps(now(gm, hit)) and verifies(gm)


def test_typed_dice_mix_with_spare_ones(gm):
    hit = move(gm.ada, "ilse", "Longsword", "ogre", faces=[12, 2])
    gm.rewind("amend", hit, changes={"inputs": {"advantage": 1}}, new_dice=True, faces=[20])
    assert tracks(gm, "ogre")["hp"] == 59 - (2 + spare(hit, "damage", 8, 2) + 3) and verifies(gm)


def test_the_ogres_armour_class_was_typed_wrong(gm):
    attacks = [move(gm.ada, "ilse", "Longsword", "ogre", faces=faces) for faces in ([7], [8], [9], [10, 1])]
    ruling = gm.rewind("amend", gm.ogre, changes={"stats": [{"name": "ac", "value": 13}]})
    assert actions(ruling["rejudged"]) == actions([gm.ogre, *attacks[1:3]])
    assert tracks(gm, "ogre")["hp"] == 59 - 4 - sum(spare(each, "damage", 8) + 3 for each in attacks[1:3])


def test_a_hit_that_becomes_a_miss_keeps_its_damage_die(gm):
    hit = move(gm.ada, "ilse", "Longsword", "ogre", faces=[10, 6])
    gm.rewind("amend", hit, changes={"inputs": {"bonus": 0}})
    assert (outcome(gm, hit), tracks(gm, "ogre")["hp"]) == ("miss", 59)
    assert now(gm, hit)["roll"] == hit["events"][0]["roll"]
    gm.rewind("amend", hit, changes={"inputs": {"bonus": 9}})
    assert tracks(gm, "ogre")["hp"] == 50 and verifies(gm)


@pytest.fixture
def fireball(gm):
    """It does 9. The ogre saves with 14, the troll with 15, and Ilse with 3."""
    gm.create("troll", stats=[], tracks=[{"name": "hp", "max": 30}])
    gm.create("mage", stats=[], tracks=[])
    move(gm.ada, "ilse", "temp hp", inputs={"amount": 3})
    return move(gm, "mage", "area", "ogre", "troll", "ilse", inputs=FIREBALL, faces=[4, 5, 14, 15, 3])


def hit_points(gm):
    return [tracks(gm, each)["hp"] for each in ("ogre", "troll", "ilse")]


def test_the_fireballs_dc_was_lower(gm, fireball):
    assert hit_points(gm) == [50, 26, 14]
    gm.rewind("amend", fireball, changes={"inputs": FIREBALL | {"dc": 14}})
    assert hit_points(gm) == [55, 26, 14]


def test_an_amendment_keeps_the_inputs_that_it_does_not_name(gm, fireball):
    gm.rewind("amend", fireball, changes={"inputs": {"DC": 14}})
    assert hit_points(gm) == [55, 26, 14]
    misspelt = {"mode": "amend", "target": fireball["action"], "changes": {"inputs": {"dc": 16, "knid": None}}}
    assert gm.refused("/rewinds", 422, reason="No kind.", **misspelt)["field"] == "changes.inputs.knid"
    gm.rewind("amend", fireball, changes={"inputs": {"dc": 16, "kind": None}})
    assert hit_points(gm) == [50, 21, 14]
    assert now(gm, fireball)["command"]["inputs"] == {"dc": 16, "save": "dex", "damage": "2d6"}
    gm.rewind("amend", fireball, changes={"move": "temp hp", "inputs": {"amount": 1}})
    assert hit_points(gm) == [59, 30, 20] and verifies(gm)


def test_i_resist_fire_with_temporary_hit_points(gm, fireball):
    ruling = gm.rewind("insert", fireball, command=condition("ilse", "Resists Fire"))
    assert (tracks(gm, "ilse")["hp"], tracks(gm, "ilse")["temp hp"]) == (19, 0)
    assert "Ilse loses 1 hp (9 fire, halved to 4; 3 from temp hp)" in ruling["rejudged"][0]["after"]


def test_the_damage_die_was_cocked(gm, fireball):
    gm.rewind("reroll", fireball, part="damage", faces=[6, 6])
    assert hit_points(gm) == [47, 24, 11]
    gm.rewind("reroll", fireball, part="save:ogre", faces=[20])
    assert hit_points(gm) == [53, 24, 11]
    drawn = gm.rewind("reroll", fireball, part="damage")["events"][0]["roll"]["dice"]
    assert hit_points(gm)[1] == 30 - sum(die["face"] for die in drawn) // 2 and len(drawn) == 2
    refusal = gm.refused("/rewinds", mode="reroll", target=fireball["action"], part="bonus", reason="r")
    assert "damage, save:ogre, save:troll, save:ilse" in refusal["detail"] and verifies(gm)


def test_each_target_keeps_their_own_save(gm, fireball):
    gm.rewind("amend", fireball, changes={"targets": ["troll", "mage"]})
    saved = spare(fireball, "save:mage", 20) >= 15
    assert (hit_points(gm), tracks(gm, "mage")["hp"]) == ([59, 26, 20], 6 if saved else 1)


def test_resistance_to_the_killing_blow(gm):
    blow = move(gm, "ogre", "attack", "ilse", inputs={"damage": 24, "kind": "bludgeoning"}, faces=[15])
    saves = [move(gm.ada, "ilse", "death save", faces=[face]) for face in (1, 4)]
    assert gm.health("ilse")["status"] == "dead"
    ruling = gm.rewind("insert", blow, command=condition("ilse", "resists bludgeoning"))
    assert gm.health("ilse") == {"current": 8, "max": 20, "status": "hurt"}
    assert actions(ruling["voided"]) == actions(saves) and tracks(gm, "ilse")["death failures"] == 0


def test_an_earlier_loss_of_sanity_was_wrong(table):
    gm = table("generic", options={"game": "d100"})
    gm.create("ada", tracks=[{"name": "sanity", "max": 60}])
    first = move(gm, "ada", "sanity", inputs={"pass": 0, "fail": 2}, faces=[80])
    later = move(gm, "ada", "sanity", inputs={"pass": 1, "fail": "1d6"}, faces=[55])
    gm.rewind("amend", first, changes={"inputs": {"pass": 0, "fail": 8}})
    assert (outcome(gm, later), tracks(gm, "ada")["sanity"]) == ("failure", 52 - spare(later, "damage", 6))


def test_a_ruling_on_a_rerolled_or_inserted_move_takes_spare_dice_from_the_moves_own_nonce(gm):
    place = move(gm.ada, "ilse", "check")
    attack = {"type": "generic.move", "character": "ilse", "move": "Longsword", "targets": ["ogre"]}
    inserted = gm.rewind("insert", place, command=attack, faces=[2])
    gm.rewind("reroll", {"action": inserted["inserted"][0]}, part="test", faces=[18])
    assert tracks(gm, "ogre")["hp"] == 56 - spare(inserted, "damage", 8) and verifies(gm)


def test_a_game_that_is_edited_in_play_holds_from_then_on(gm, server):
    before = move(gm.ada, "ilse", "Longsword", "ogre", faces=[19, 1])
    text = answer(server.http.post("/v1/systems/generic/game-checks", json={"game": "5e"}), 200)["text"]
    edit = gm.patch("", options={"game": text.replace("natural(@attack) == 20", "natural(@attack) >= 19")})
    assert texts(edit) == ["Mira sets the session's game to a new version of Fifth edition"]
    assert data(move(gm.ada, "ilse", "Longsword", "ogre", faces=[19, 1, 1]))["outcome"] == "critical"
    gm.rewind("amend", gm.ogre, changes={"name": "Troll"})
    assert gm.status(before) == "standing" and verifies(gm)

    archive = gm.archive()
    server.http.delete(gm.path, headers=OPERATOR).raise_for_status()
    imported = answer(server.http.post("/v1/archives", content=archive, headers=OPERATOR), 201)
    assert ">= 19" in json.dumps(imported["session"]["options"]["game"])


def test_a_table_adopts_a_game_in_play(table):
    gm = table("generic")
    gm.create("ken")
    assert "no game" in gm.refused("moves", character="ken", move="check")["detail"]
    gm.patch("", options={"game": "5E"})
    assert tracks(gm, "ken").items() >= {"hp": 20, "temp hp": 0}.items()
    assert {"name": "dex mod", "value": -4} in gm.get("/characters/ken")["derived"]
    assert data(gm.post("/rolls", character="ken", notation="d20 + @{dex mod}", faces=[9]))["total"] == 5


def test_the_statistics_count_a_save_for_its_target(gm, fireball):
    gm.rewind("reroll", fireball, part="save:ogre", faces=[20])
    means = {each["id"]: each["mean"] for each in gm.get("/dice-stats")["d20"]["characters"]}
    assert means == {"ogre": 17, "troll": 15, "ilse": 3}


def test_the_statistics_tell_a_moves_fudge_dice_from_d3s(gm):
    move(gm.ada, "ilse", "check", inputs={"bonus": "4dF"})
    assert {each["die"] for each in gm.get("/dice-stats")["items"]} == {"d20", "dF"}
