"""Saved moves, offers, odds, and the checks on a move's inputs."""

import pytest

from tests.moves.playing import move
from tests.support.seats import answer, data


def odds(seat, character, name, *targets, **inputs):
    command = {"type": "generic.move", "character": character, "move": name, "targets": targets, "inputs": inputs}
    reply = answer(seat.request("POST", "/previews", json={"command": command}), 200)
    return {each["outcome"]: each["chance"] for each in reply["outcomes"]}, reply["totals"]


def test_the_odds_are_exact(gm, table):
    assert odds(gm.ada, "ilse", "Longsword", "ogre")[0] == pytest.approx({"miss": 0.45, "hit": 0.5, "critical": 0.05})
    gm.play("condition-changes", character="ilse", add=["blessed"])
    miss = sum(((9 - d4) / 20) ** 2 for d4 in range(1, 5)) / 4
    chances, _ = odds(gm.ada, "ilse", "Longsword", "ogre", advantage=1, damage="20d6")
    assert chances == pytest.approx({"miss": miss, "hit": 0.9025 - miss, "critical": 0.0975})
    assert len(odds(gm.ada, "ilse", "area", "ogre", "ilse", damage="8d6")[1]) == 41

    forged = table("generic", options={"game": "forged"})
    forged.create("vi")
    chances, _ = odds(forged, "vi", "action", dice=7)
    assert chances["critical"] == pytest.approx(1 - (5 / 6) ** 7 - 7 / 6 * (5 / 6) ** 6)
    assert chances["failure"] == pytest.approx(0.5**7)


@pytest.mark.parametrize("game", ["5e", "d100", "forged", "2d6"])
def test_every_offer_of_a_move_can_be_played(table, game):
    gm = table("generic", options={"game": game})
    gm.create("ken")
    offers = [each for each in gm.get("/characters/ken/offers")["items"] if each["route"] == "/generic/moves"]
    assert any(each.get("about") == "stats.dex" and "brief" not in each and not each["needs"] for each in offers)
    for offer in offers:
        gm.post(offer["route"], **offer["command"], **({"targets": ["ken"]} if "targets" in offer["needs"] else {}))


def test_an_owner_edits_their_saved_moves_and_offers_list_them(gm):
    bow = {"name": "Longbow", "move": "attack", "inputs": {"damage": "1d8"}}
    gm.ada.play("sheet-changes", character="ilse", moves=[bow], remove=["longsword"])
    assert gm.ada.sheet("ilse")["moves"] == [bow]
    first = gm.ada.get("/characters/ilse/offers")["items"][0]
    assert (first["label"], first["needs"], first["most_targets"]) == ("Longbow", ["targets"], 1)
    assert data(gm.ada.post(first["route"], **first["command"], targets=["ogre"]))["label"] == "Longbow"
    wrong = gm.ada.refused("sheet-changes", 422, character="ilse", moves=[bow | {"inputs": {"damage": "1d8 + @dexx"}}])
    assert "'Longbow' can't be saved" in wrong["detail"] and "Did you mean 'dex'?" in wrong["detail"]


def test_a_player_moves_only_their_own_character_and_writes_no_game(gm):
    gm.ada.refused("moves", 403, character="ogre", move="check")
    assert gm.ada.request("PATCH", "", json={"options": {"game": "forged"}}).status_code == 403
    move(gm.ada, "ilse", "attack", "ogre", inputs={"damage": 9}, faces=[19])
    move(gm.ada, "ilse", "heal", "ogre", inputs={"amount": 4})
    assert gm.health("ogre")["current"] == 54


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"move": "atack"}, "move", "Did you mean 'attack'?"),
        ({"targets": []}, "targets", "'attack', `targets`: it takes one"),
        ({"move": "area", "targets": ["ogre", "ogre"]}, "targets", "twice"),
        ({"move": "check"}, "targets", "takes none"),
        ({"inputs": {"damge": "1d8"}}, "inputs.damge", "Did you mean 'damage'?"),
        ({"inputs": {"damage": "1d8 +"}}, "inputs.damage", "In the move 'attack'"),
        ({"inputs": {"damage": "101d8"}}, "inputs.damage", "100 dice"),
        ({"inputs": {"damage": "/gmroll 1d8"}}, "inputs.damage", "`visibility`"),
        ({"inputs": {"advantage": 2}}, "inputs.advantage", "at most 1"),
        ({"inputs": {"advantage": "1d2"}}, "inputs.advantage", "can't have dice"),
        ({"inputs": {"slot": "slots 9"}}, "inputs.slot", "is not one of hp"),
        ({"move": "area", "inputs": {"save": "dexterity"}}, "inputs.save", "is not one of str, dex"),
        ({"inputs": {"урон": 1}}, "inputs", "Each key"),
        ({"inputs": {"damage": 1.5}}, None, "whole number"),
        ({"of": 3}, "of", "follows up no roll"),
    ],
)
def test_a_wrong_input_is_refused_before_any_die_is_drawn(gm, fields, field, words):
    problem = gm.ada.refused(
        "moves", 422, **{"character": "ilse", "move": "attack", "targets": ["ogre"], "faces": []} | fields
    )
    assert words in problem["detail"] and field in (None, problem.get("field"))
