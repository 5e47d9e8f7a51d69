"""Disputes about moves, each put right from the page with one ruling."""

import re

import pytest
from playwright.sync_api import expect

from tests.moves.playing import move, spare, tracks
from tests.web.windows import fill, press


def confirm(gm):
    expect(gm.dialog.get_by_role("button", name="Confirm the ruling")).to_be_enabled()
    gm.submit("Confirm the ruling", reason="So it was.")


def insert_condition(gm, action, character, condition):
    preview = gm.rule(action, "Insert")
    fill(gm.dialog, what="Change conditions", character=character, add=condition)
    expect(preview).to_contain_text("Would be judged again")
    confirm(gm)


def amend(gm, action, **fields):
    preview = gm.rule(action, "Amend")
    expect(preview).to_have_text("Change a field to see what follows.")
    fill(gm.dialog, **fields)
    expect(preview).to_contain_text("Before and after")
    confirm(gm)


def test_i_was_blessed(party, window):
    miss = move(party.ada, "ilse", "Longsword", "ogre", faces=[9])
    gm, ada = window(party), window(party.ada)
    insert_condition(gm, miss, "Ilse", "blessed")

    d4, d8 = spare(miss, "bonus", 4), spare(miss, "damage", 8)
    expect(ada.card("Ogre")).to_contain_text(f"{59 - d8 - 3} / 59")
    for place in (ada.entry(miss), ada.explain(miss)):
        expect(place.locator(".tag", has_text="Spare dice")).to_be_visible()
        names = place.locator("[data-spare]").evaluate_all("dice => dice.map(die => die.title)")
        assert names == [f"spare d4 showing {d4}", f"spare d8 showing {d8}"]
    expect(ada.dialog).to_contain_text("nobody chose it")
    press(ada.dialog, "Close")
    press(ada.go("Proof"), "Verify")
    expect(ada.panel("Proof").locator("[data-tone=good]")).to_be_visible()


def test_i_had_advantage_and_the_second_die_is_a_20(party, window):
    hit = move(party.ada, "ilse", "Longsword", "ogre", faces=[12, 2])
    while spare(hit, "test", 20, 2) != 20:
        party.play("heals", character="ogre", amount=5)
        hit = move(party.ada, "ilse", "Longsword", "ogre", faces=[12, 2])
    gm = window(party)
    amend(gm, hit, advantage="1")
    expect(gm.entry(hit).locator(".total")).to_contain_text("Critical")
    assert tracks(party, "ogre")["hp"] == 59 - (2 + spare(hit, "damage", 8, 2) + 3)


def test_the_ogres_armour_class_was_typed_wrong(party, window):
    attacks = [move(party.ada, "ilse", "Longsword", "ogre", faces=[face]) for face in (7, 8, 9)]
    amend(window(party), party.ogre, AC=13)
    assert tracks(party, "ogre")["hp"] == 59 - sum(spare(each, "damage", 8) + 3 for each in attacks[1:])


@pytest.fixture
def fireball(party):
    """It does 9. The ogre saves with 14, the troll with 15, and Ilse, who has 3 temporary hit points, with 3."""
    move(party.ada, "ilse", "temp hp", inputs={"amount": 3})
    return move(party.ada, "ilse", "Fireball", "ogre", "troll", "ilse", faces=[4, 5, 14, 15, 3])


def hit_points(seat):
    return [tracks(seat, each)["hp"] for each in ("ogre", "troll", "ilse")]


def test_the_fireballs_dc_was_lower_and_i_resist_fire(party, fireball, window):
    gm = window(party)
    amend(gm, fireball, DC=14)
    assert hit_points(party) == [55, 80, 14]
    insert_condition(gm, fireball, "Ilse", "resists fire")
    assert (hit_points(party), tracks(party, "ilse")["temp hp"]) == ([55, 80, 19], 0)


def test_an_input_that_is_cleared_in_an_amendment_is_gone(party, window):
    party.play("condition-changes", character="ogre", add=["immune to fire"])
    hit = move(party.ada, "ilse", "attack", "ogre", inputs={"damage": 4, "kind": "fire"}, faces=[19])
    amend(window(party), hit, kind="")
    assert tracks(party, "ogre")["hp"] == 55


def test_the_damage_die_was_cocked(party, fireball, window):
    gm = window(party)
    preview = gm.rule(fireball, "Reroll")
    expect(gm.dialog.get_by_label("Which dice")).to_contain_text("The save of Troll")
    fill(gm.dialog, which_dice="The damage dice", faces_rolled_by_hand="6 6")
    expect(preview).to_contain_text("Before and after")
    confirm(gm)
    assert hit_points(party) == [47, 78, 11]


def test_resistance_to_the_killing_blow(party, window):
    blow = move(party, "ogre", "attack", "ilse", inputs={"damage": 24, "kind": "bludgeoning"}, faces=[15])
    for face in (1, 4):
        move(party.ada, "ilse", "death save", faces=[face])
    gm = window(party)
    expect(gm.card("Ilse").locator("header")).to_contain_text("Dead")
    insert_condition(gm, blow, "Ilse", "resists bludgeoning")
    expect(gm.card("Ilse")).to_contain_text("8 / 20")
    expect(gm.card("Ilse")).not_to_contain_text(re.compile("dead|death", re.IGNORECASE))


def test_an_earlier_loss_of_sanity_was_wrong(table, window):
    seat = table("generic", options={"game": "d100"})
    seat.create("ken", tracks=[{"name": "sanity", "max": 60}])
    first = move(seat, "ken", "Sanity", inputs={"Pass": 0, "fail": 2}, faces=[80])
    later = move(seat, "ken", "sanity", inputs={"pass": 1, "fail": "1d6"}, faces=[55])
    amend(window(seat), first, fail=8)
    assert tracks(seat, "ken")["sanity"] == 52 - spare(later, "damage", 6)
