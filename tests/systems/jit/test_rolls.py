"""Tests and contests, and the luck that raises them."""

import pytest

from tests.systems.game import Game, refused


@pytest.mark.parametrize(("face", "outcome"), [(9, "failure"), (10, "success")])
def test_a_tie_succeeds(ilse, face, outcome):
    assert ilse("tests", face, attribute="dexterity", difficulty=12).outcome == outcome


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({}, "4 (d20) + 2 Dexterity + 3 Locks - 1 modifier = 8"),
        ({"kind": "attribute"}, "4 (d8) + 2 Dexterity + 1 Locks - 1 modifier = 6"),
        ({"kind": "attribute", "die": 4}, "4 (d4) + 2 Dexterity + 1 Locks - 1 modifier = 6"),
    ],
)
def test_the_kind_picks_the_die_and_the_named_skills_bonus(ilse, give, fields, text):
    give(ilse, "Locks", chance_bonus=3, attribute_bonus=1)
    give(ilse, "Unnamed", chance_bonus=5, attribute_bonus=5)
    roll = ilse("tests", 4, attribute="dexterity", difficulty=5, skills=["locks"], modifier=-1, **fields)
    assert roll.texts == [f"Ilse tests Dexterity: {text} against 5, success"]


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({}, "either `difficulty` or `against`"),
        ({"difficulty": 5, "against": "ogre"}, "either `difficulty` or `against`"),
        ({"against": "ilse"}, "another character"),
        ({"difficulty": 5, "against_attribute": "life"}, "belong to a contest"),
        ({"difficulty": 5, "die": 6}, "set `kind` to attribute"),
    ],
)
def test_fields_that_do_not_go_together(ilse, fields, why):
    with refused(why):
        ilse("tests", 4, attribute="life", **fields)


def test_in_a_contest_the_opponent_rolls_second_and_loses_a_tie(ilse, ogre):
    assert ilse("tests", 6, 2, attribute="strength", against=ogre.id).texts == [
        "Ilse challenges Ogre: 6 (d8) - 1 Strength = 5 against 5, success",
        "Ogre resists Ilse: 2 (d8) + 3 Strength = 5 against 5, failure",
    ]


def test_the_opponent_may_resist_with_another_attribute_and_uses_up_their_skills(ilse, ogre, give):
    give(ogre, "Brace", attribute_bonus=4, uses_per_day=1, mana=2)
    roll = ilse("tests", 1, 5, attribute="strength", against="ogre", against_attribute="life", against_skills=["Brace"])
    assert (roll.difficulty, ogre.mana, ogre.skills[0].used_today) == (7, 3, 1)


def test_against_a_secret_opponent_the_table_sees_only_the_open_side(game, ilse):
    game.create("shade", secret=True)
    contest = ilse("tests", 6, 2, attribute="life", against="shade", by="ada")
    public = [line.text for line in contest if line.audience == "public"]
    assert public == ["Ilse challenges Shade: 6 (d8) + 0 Life = 6, success"]
    assert ilse.public_sheet.open_roll is None


@pytest.mark.parametrize(("options", "cap"), [({}, 20), ({"luck_cap": 5}, 5)])
def test_luck_over_the_cap_is_lost(options, cap):
    game = Game("jit", **options)
    ilse, bo = game.create("ilse"), game.create("bo")
    ilse("luck-awards", points=cap - 1)
    award = game.play("luck-awards", characters=["ilse", "bo"], points=3)
    assert award.texts == ["Ilse earns 3 luck, and has room for only 1", "Bo earns 3 luck"]
    assert (ilse.luck, bo.luck) == (cap, 3)


@pytest.mark.parametrize("whom", [{}, {"character": "ilse", "characters": ["ilse"]}, {"characters": ["ilse", "ilse"]}])
def test_an_award_names_each_character_once(ilse, whom):
    with refused("`characters`"):
        ilse.game.play("luck-awards", points=1, **whom)


@pytest.mark.parametrize(("bonus", "cost"), list(enumerate([1, 2, 3, 5, 7, 9, 12], start=1)))
def test_luck_costs_the_same_at_once_or_bit_by_bit(ilse, bonus, cost):
    for steps in ([bonus], [1] * bonus):
        ilse("luck-awards", points=cost)
        ilse("tests", 5, attribute="life", difficulty=12)
        for step in steps:
            spend = ilse("luck-spends", bonus=step)
        assert (ilse.luck, spend.total, spend.outcome) == (0, 5 + bonus, "success" if bonus == 7 else "failure")


def test_luck_costs_triple_on_an_attribute_test(ilse):
    ilse("luck-awards", points=14)
    ilse("tests", 1, attribute="life", kind="attribute", difficulty=5)
    with refused(r"has 14 luck, and \+4 on this roll costs 15"):
        ilse("luck-spends", bonus=4)


def test_both_sides_of_a_contest_may_spend(game, ilse, ogre):
    game.play("luck-awards", characters=["ilse", "ogre"], points=9)
    ilse("tests", 5, 2, attribute="strength", against="ogre")
    for spender, outcomes in [(ilse, ("success", "failure")), (ogre, ("failure", "success"))] * 2:
        spender("luck-spends", bonus=1)
        assert (ilse.open_roll.outcome, ogre.open_roll.outcome) == outcomes
    assert (ilse.luck, ogre.luck) == (3, 3)


def test_a_roll_stays_open_until_the_next_one_or_the_turns_end(game, ilse):
    ilse("luck-awards", points=9)
    ilse("tests", 3, attribute="life", difficulty=12)
    ilse("tests", 8, attribute="life", difficulty=12)
    ilse("rolls", 1, notation="d20")
    assert ilse("luck-spends", bonus=1).total == 9
    game.play("turns")
    with refused("no open test or attack"):
        ilse("luck-spends", bonus=1)
