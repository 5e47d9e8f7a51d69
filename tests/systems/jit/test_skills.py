import pytest

from rollbook.systems.jit.prices import quote
from rollbook_schemas.jit import Effects, QuoteSkill
from tests.systems.game import refused

BURSTING_ARROW = {"extra_targets": 2, "extra_die": 12, "damage": 3}
WEIGHT_THREE = {1: 1, 2: 2, 3: 3, 4: 5, 5: 7, 6: 9, 7: 12}
PRICES = {
    **dict.fromkeys(["damage", "armour", "critical", "chance_bonus", "heal_self"], WEIGHT_THREE),
    "attribute_bonus": {1: 3, 3: 9, 4: 15},
    "heal_any": {1: 2, 3: 6, 4: 9},
    "extra_targets": {1: 3, 3: 9, 4: 13},
    "weapon_die": {8: 1, 10: 2, 12: 3},
    "extra_die": {4: 2, 6: 3, 8: 4, 10: 5, 12: 6},
    "twice_per_turn": {True: 5, False: 0},
    "replaces_weapon": {True: 0, False: 0},
}


def price(uses_per_day=None, **effects):
    return quote(QuoteSkill(Effects(**effects), uses_per_day)).price


@pytest.mark.parametrize("effect", Effects.__struct_fields__)
def test_the_price_list(effect):
    assert {level: price(**{effect: level}) for level in PRICES[effect]} == PRICES[effect]


def test_one_or_two_daily_uses_cost_thirds_rounded_up_except_for_armour():
    assert [price(uses, damage=4) for uses in (1, 2, 3, 4, None)] == [2, 4, 5, 5, 5]
    assert price(1, damage=4, armour=3) == 2 + 3


def test_the_authors_bursting_arrow(ilse):
    arrow = {"name": "Bursting arrow", "effects": BURSTING_ARROW, "by": "ada"}
    assert price(**BURSTING_ARROW) == 15
    assert ilse("skill-purchases", how="declare", uses_per_day=1, **arrow).cost == 5
    assert ilse("skill-purchases", how="upgrade", uses_per_day=2, **arrow).cost == 5
    assert (ilse.skill_points, [skill.price for skill in ilse.skills]) == (5, [10])


def test_an_upgrade_replaces_the_whole_skill_and_refunds_nothing(ilse):
    ilse("skill-purchases", name="Mail", how="learn", effects={"armour": 3, "damage": 1})
    assert ilse("skill-purchases", name="mail", how="upgrade", effects={"armour": 1}).cost == 0
    assert (ilse.skill_points, ilse.armour, ilse.skills[0].effects) == (11, 1, Effects(armour=1))


def test_an_upgrade_gives_back_no_daily_use(ilse, give):
    give(ilse, "Salve", heal_self=1, uses_per_day=1)
    ilse("skill-uses", skill="Salve")
    ilse("skill-purchases", name="Salve", how="upgrade", effects={"heal_self": 3}, uses_per_day=1)
    with refused("no use of Salve left"):
        ilse("skill-uses", skill="Salve")


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"effects": {"damage": 9}}, "has 15 skill points, and this costs 18"),
        ({"effects": {}}, "no priced effect"),
        ({"price": 0}, "Only a GM"),
        ({"name": "AXE"}, "has AXE already"),
        ({"name": "Ax", "how": "upgrade"}, "Did you mean 'Axe'"),
    ],
)
def test_purchases_that_a_player_cannot_make(ilse, give, fields, why):
    give(ilse, "Axe", damage=1)
    with refused(why):
        ilse("skill-purchases", by="ada", **{"name": "Bow", "how": "declare", "effects": {"damage": 1}} | fields)


@pytest.mark.parametrize("price", [0, 1, 10])
def test_an_upgrade_pays_for_the_improvement_whatever_the_gm_charged(ilse, price):
    ilse("skill-purchases", name="Sword", how="learn", effects={"damage": 3}, price=price)
    assert ilse("skill-purchases", name="Sword", how="upgrade", effects={"damage": 4}).cost == 2


def test_a_gms_price_is_the_whole_price(ilse):
    ilse("skill-point-awards", points=5)
    ilse("skill-purchases", name="Tracking", how="learn", price=4)
    assert ilse("skill-purchases", name="Tracking", how="upgrade", price=20).cost == 16
    assert ilse.skill_points == 0


@pytest.mark.parametrize(("how", "name"), [("learn", "Bow"), ("upgrade", "Axe")])
def test_those_in_a_battle_can_only_declare(game, ilse, ogre, how, name):
    game.play("battles", characters=["ilse"], faces=[1])
    for character in (ilse, ogre):
        character("skill-purchases", name="Axe", how="declare", price=1)
    with refused("in a battle"):
        ilse("skill-purchases", name=name, how=how, price=2)
    assert ogre("skill-purchases", name=name, how=how, price=2).how == how
    game.play("battle-ends")
    assert ilse("skill-purchases", name=name, how=how, price=2).how == how


@pytest.mark.parametrize(
    ("route", "fields"),
    [
        ("skill-uses", {"skill": "Bolt"}),
        ("tests", {"skills": ["Bolt"], "attribute": "life", "difficulty": 9, "faces": [1]}),
        ("attacks", {"skills": ["Bolt"], "targets": ["ogre"], "faces": [1]}),
    ],
)
@pytest.mark.usefixtures("ogre")
def test_mana_comes_back_each_turn_and_uses_each_day(game, ilse, give, route, fields):
    give(ilse, "Bolt", uses_per_day=2, mana=3)
    game.play(route, character="ilse", **fields)
    with refused("has 1 mana left this turn, and this needs 3"):
        game.play(route, character="ilse", **fields)
    game.play("turns")
    game.play(route, character="ilse", **fields)
    game.play("turns")
    with refused("no use of Bolt left"):
        game.play(route, character="ilse", **fields)
    game.play("days")
    assert ilse.skills[0].used_today == 0


def test_a_skill_counts_once_in_a_roll(ilse, give):
    give(ilse, "Bow", chance_bonus=2)
    with refused("named twice"):
        ilse("tests", 1, attribute="life", difficulty=9, skills=["Bow", "bow"])


def test_only_heal_any_reaches_another(ilse, ogre, give):
    give(ilse, "Grit", heal_self=2)
    give(ilse, "Salve", heal_any=3, heal_self=1)
    ilse("wounds", damage=9, dodge=False)
    ogre("wounds", damage=7, dodge=False)
    with refused("only themselves"):
        ilse("skill-uses", skill="Grit", target="ogre")
    ilse("skill-uses", skill="Salve", target="ogre")
    ilse("skill-uses", skill="Salve")
    ilse("skill-uses", skill="Grit")
    assert (ilse.hp, ogre.hp) == (1 + 4 + 2, -1 + 3)
