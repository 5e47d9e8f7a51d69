"""The shipped games' rules."""

import pytest

from tests.moves.playing import Table
from tests.systems.game import refused


@pytest.fixture
def dnd():
    game = Table("5e")
    game.hero("ilse", {"str": 16, "dex": 9, "con": 14, "level": 5}, hp={"max": 20}, slots_1={"max": 1})
    game.hero("ogre", {"ac": 15, "dex save": 4}, hp={"max": 59})
    return game


def add(game, character, *conditions):
    game.play("condition-changes", character=character, add=conditions)


@pytest.mark.parametrize(
    ("faces", "inputs", "outcome", "damage"),
    [
        ([9, 4], {}, "hit", 7),
        ([8], {}, "miss", 0),
        ([1], {"bonus": 30}, "miss", 0),
        ([20, 4, 5], {"bonus": -30}, "critical", 12),
        ([2, 9, 4], {"advantage": 1}, "hit", 7),
        ([20, 8], {"advantage": -1}, "miss", 0),
        ([20, 1, 2, 3, 4], {"damage": "2d6kh1 + 1"}, "critical", 7),
        ([9, 1], {"damage": " 1D4 - 5 "}, "hit", 0),
    ],
)
def test_an_attack(dnd, faces, inputs, outcome, damage):
    sword = {"bonus": "@{str mod} + @proficiency", "damage": "1d8 + @{STR  mod}"}
    assert dnd.move("ilse", "Attack", *faces, on=["ogre"], **sword | inputs).outcome == outcome
    assert dnd.tracks("ogre")["hp"] == 59 - damage


def test_a_blessing_comes_after_the_d20s_and_poison_cancels_advantage(dnd):
    add(dnd, "ilse", "Blessed", "poisoned")
    attack = dnd.move("ilse", "attack", 11, 4, 2, on=["ogre"], damage="1d6", advantage=1)
    assert attack.texts[0] == "Ilse attacks Ogre: 1d20 (11) + 1d4 (4) blessed = 15, hit; damage 1d6 (2) = 2"
    assert dnd.move("ilse", "save", 10, 1, ability="DEX", dc=10).texts == [
        "Ilse saves with dex: 1d20 (10) - 1 dex save + 1d4 (1) blessed = 10 against 10, success"
    ]
    assert dnd.move("ilse", "check", 15, 3, ability="str").total == 6


@pytest.mark.parametrize(
    ("conditions", "save", "lost"),
    [([], 10, 9), ([], 11, 4), (["resists fire"], 11, 2), (["vulnerable to fire"], 11, 8), (["immune to fire"], 1, 0)],
)
def test_the_save_halves_and_then_the_kind_counts(dnd, conditions, save, lost):
    add(dnd, "ogre", "resists cold", *conditions)
    dnd.move("ilse", "area", 4, 5, save, on=["ogre"], dc=15, save="dex", damage="2d6", kind="Fire")
    assert dnd.tracks("ogre")["hp"] == 59 - lost


def test_temporary_hit_points_go_first_and_are_neither_healed_nor_added_up(dnd):
    for amount in (5, 3):
        dnd.move("ilse", "temp hp", amount=amount)
    assert dnd.play("wounds", character="ilse", amount=7).texts == ["Ilse loses 2 hp (7; 5 from temp hp)"]
    dnd.move("ogre", "heal", 6, on=["ilse"], amount="1d8")
    assert (dnd.tracks("ilse")["hp"], dnd.tracks("ilse")["temp hp"]) == (20, 0)


def test_a_slot_is_a_cost_and_rests_bring_things_back(dnd):
    dnd.move("ilse", "spell", condition="blessed", slot="Slots 1")
    with refused("has none of their slots 1, and this takes 1"):
        dnd.move("ilse", "heal", amount=1, slot="slots 1")
    dnd.play("wounds", character="ilse", amount=15)
    dnd.move("ilse", "short rest", 4, dice=1, sides=10)
    assert dnd.tracks("ilse").items() >= {"hp": 11, "hit dice": 0, "slots 1": 0}.items()
    assert "Ilse gains 1 of their slots 1" in dnd.move("ilse", "long rest").texts
    assert dnd.tracks("ilse").items() >= {"hp": 20, "hit dice": 1, "slots 1": 1}.items()


@pytest.mark.parametrize(("damage", "face", "keeps"), [(4, 10, True), (4, 9, False), (25, 12, True), (25, 11, False)])
def test_concentration(dnd, damage, face, keeps):
    add(dnd, "ogre", "concentrating")
    with refused("has taken no damage"):
        dnd.move("ogre", "concentration", face)
    dnd.play("wounds", character="ogre", amount=damage)
    dnd.move("ogre", "concentration", face)
    assert dnd.conditions("ogre") == (["concentrating"] if keeps else [])


def test_a_wound_does_not_bear_on_the_concentration_of_a_later_spell(dnd):
    dnd.move("ogre", "spell", concentration=1)
    dnd.play("wounds", character="ogre", amount=30)
    dnd.move("ogre", "spell", concentration=1)
    dnd.play("wounds", character="ogre", amount=2)
    assert dnd.tracks("ogre")["concentration dc"] == 10
    dnd.play("wounds", character="ogre", amount=dnd.tracks("ogre")["hp"])
    assert dnd.tracks("ogre")["concentration dc"] == 0


@pytest.mark.parametrize(
    ("faces", "status", "conditions"),
    [([10, 9, 10, 9, 10], "out", ["stable"]), ([9, 1], "dead", ["dead"]), ([9, 9, 20], "hurt", [])],
)
def test_death_saves(dnd, faces, status, conditions):
    dnd.play("wounds", character="ilse", amount=39)
    with refused("is down"):
        dnd.move("ilse", "attack", 5, on=["ogre"])
    for face in faces:
        dnd.move("ilse", "death save", face)
    assert (dnd.status("ilse"), dnd.conditions("ilse")) == (status, conditions)
    assert dnd.tracks("ilse")["death failures"] == (3 if status == "dead" else 0)


def test_damage_fails_death_saves_and_massive_damage_kills(dnd):
    dnd.play("wounds", character="ilse", amount=20)
    dnd.move("ogre", "attack", 20, on=["ilse"], damage=1)
    assert (dnd.tracks("ilse")["death failures"], dnd.status("ilse")) == (2, "out")
    dnd.move("ogre", "attack", 15, on=["ilse"], damage=1)
    assert dnd.status("ilse") == "dead"
    dnd.move("ogre", "heal", on=["ilse"], amount=5)
    assert dnd.tracks("ilse")["hp"] == 0
    assert dnd.play("wounds", character="ogre", amount=118).texts == [
        "Ogre loses their last 59 hp (of 118), and is down",
        "Ogre is now dead",
    ]


def test_turns_go_by_initiative_and_pass_over_the_dead(dnd):
    dnd.hero("bram")
    for character, face in (("ilse", 11), ("ogre", 15), ("bram", 12)):
        dnd.move(character, "initiative", face)
    assert dnd.play("turns").texts == ["Round 1 begins", "Ogre takes their turn"]
    add(dnd, "bram", "dead")
    assert dnd.play("turns").texts == ["Ilse takes their turn"]
    assert dnd.play("turns").texts[0] == "Round 2 begins"
    dnd.play("battle-ends")
    with refused("Roll initiative first"):
        dnd.play("turns")


@pytest.fixture
def horror():
    game = Table("d100")
    game.hero("ada", {"Spot hidden": 45, "Слух": 60}, sanity={"max": 60}, luck={"current": 20})
    return game


@pytest.mark.parametrize(
    ("skill", "faces", "bonus", "total", "outcome"),
    [
        (45, [1], 0, 1, "critical"),
        (45, [9], 0, 9, "extreme"),
        (45, [22], 0, 22, "hard"),
        (45, [45], 0, 45, "success"),
        (45, [95], 0, 95, "failure"),
        (49, [96], 0, 96, "fumble"),
        ("@Слух", [96], 0, 96, "failure"),
        (120, [100], 0, 100, "fumble"),
        (45, [74, 2], 1, 24, "success"),
        (45, [74, 9, 10], 2, 4, "extreme"),
        (45, [30, 10], -1, 100, "fumble"),
        (45, [100, 3], 1, 30, "success"),
    ],
)
def test_a_skill(horror, skill, faces, bonus, total, outcome):
    test = horror.move("ada", "skill", *faces, skill=skill, bonus=bonus)
    assert (test.total, test.outcome) == (total, outcome)


def test_luck_is_spent_on_a_test_just_made_unless_it_was_pushed_or_fumbled(horror):
    horror.move("ada", "skill", 52, skill="@{spot hidden}")
    assert horror.move("ada", "spend luck", points=2).outcome == "failure"
    assert horror.move("ada", "spend luck").texts == [
        "Ada spends luck: 45 against 45, success",
        "Ada spends 5 of their luck",
    ]
    horror.move("ada", "skill", 70, skill=45)
    with refused("has 13 luck, and this takes 25"):
        horror.move("ada", "spend luck")
    assert horror.move("ada", "push", 46).outcome == "failure"
    for name in ("spend luck", "push"):
        with refused("has not just made the move skill"):
            horror.move("ada", name, 5)
    horror.move("ada", "skill", 100, skill=99)
    with refused("has fumbled"):
        horror.move("ada", "spend luck")
    horror.move("ada", "skill", 5, skill=0)
    with refused("can't bring a roll below 1"):
        horror.move("ada", "spend luck")


def test_sanity(horror):
    losses = {"pass": 1, "fail": "1d6"}
    horror.move("ada", "sanity", 60, **losses)
    horror.move("ada", "sanity", 60, 4, **losses)
    assert horror.tracks("ada")["sanity"] == 55


@pytest.mark.parametrize(
    ("dice", "faces", "outcome", "stress"),
    [
        (2, [3, 1], "failure", 6),
        (2, [4, 1], "partial", 5),
        ("@prowess", [6, 5, 1], "success", 3),
        (2, [6, 6], "critical", 2),
        (0, [6, 6], "success", 3),
        (0, [6, 2], "failure", 7),
    ],
)
def test_a_forged_action_and_resistance(dice, faces, outcome, stress):
    game = Table("forged")
    game.hero("vi", {"prowess": 3}, stress={"current": 3})
    assert game.move("vi", "action", *faces, dice=dice).outcome == outcome
    game.move("vi", "resist", *faces, dice=dice)
    assert game.tracks("vi") == {"stress": stress, "trauma": 0}


def test_pushing_costs_stress_and_the_last_stress_is_a_trauma():
    game = Table("forged")
    game.hero("vi", stress={"current": 6})
    game.move("vi", "action", 4, push=1)
    assert game.tracks("vi") == {"stress": 8, "trauma": 0}
    game.move("vi", "resist", 2, dice=1)
    assert game.tracks("vi") == {"stress": 0, "trauma": 1}


def test_a_2d6_move_spends_forward_and_a_miss_marks_xp():
    game = Table("2d6")
    game.hero("jo", {"cool": 1})
    game.send("track-changes", {"character": "jo", "track": "forward", "by": 1})
    outcomes = [game.move("jo", "move", *faces, stat="@cool").outcome for faces in ([2, 3], [2, 3], [4, 5])]
    assert outcomes == ["weak hit", "miss", "strong hit"]
    assert game.tracks("jo") == {"hp": 10, "xp": 1, "forward": 0}
