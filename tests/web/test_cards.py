"""Playing from a character's card, with a GM and a player in a window each."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.windows import PHONE, fill, last_command, press

BOW = {"name": "Bow", "how": "learn", "effects": {"weapon_die": 8, "damage": 2, "chance_bonus": 1}}
SURE_HIT = {"dexterity": 40}

# The stat's tile and the roll's fields; then the fields of a wound of 2, and the button that sends it.
ROUTINES = {
    "wtfm": ("Roll Will", {"skill": "will"}, None, None),
    "jit": ("Test Agility", {"attribute": "agility", "difficulty": 12}, {"damage": 2}, "Wound"),
    "wym": ("Move with feet", {"stat": "feet"}, {"segments": 2}, "Wound"),
    "3d": ("Check action", {"stat": "action"}, {"stat": "speech", "points": 2}, "Speech"),
    "generic": ("Roll 1d20 + dex", {"notation": "1d20 + @{dex}", "label": "dex"}, {"amount": 2}, "Wound"),
}


def seated(table, system, **settings):
    """A GM's seat, and that of a player who has Ken."""
    seat = table(system, **settings)
    player = seat.invite()
    player.create("ken")
    return seat, player


@pytest.mark.parametrize("system", ROUTINES)
def test_a_roll_takes_one_click_and_a_wound_two_and_a_number(system, table, window):
    seat, player = seated(table, system)
    gm, ada = window(seat), window(player)
    tile, roll, wound, send = ROUTINES[system]

    with ada.clicks(1):
        press(ada.card("Ken"), tile)
        expect(ada.card("Ken").locator(".result .total")).to_be_visible()
    assert last_command(seat) == {"character": "ken"} | roll
    expect(gm.entries.first.locator(".line")).to_have_text(ada.card("Ken").locator(".account > p").first.inner_text())

    with gm.clicks(2 if wound else 1):
        press(gm.card("Ken"), "Wound")
        if wound:
            gm.page.keyboard.type("2")
            press(gm.card("Ken").locator("form"), send)
        expect(gm.card("Ken").locator(".result")).to_be_visible()
    assert last_command(seat) == {"character": "ken"} | (wound or {})
    health = seat.health("ken")
    expect(ada.card("Ken")).to_contain_text(f"{health['current']} / {health['max']}")


def test_a_difficulty_stands_in_sight_on_its_own_card_and_is_asked_for_when_empty(table, window):
    seat, _ = seated(table, "jit")
    seat.create("orc")
    gm = window(seat)
    ken, orc = gm.card("Ken"), gm.card("Orc")

    def difficulty_of_the_roll(card):
        expect(card.locator(".result")).to_be_visible()
        return last_command(seat)["difficulty"]

    fill(ken, test_difficulty=1)
    seat.play("wounds", character="ken", damage=6)
    expect(ken).to_contain_text("9 / 10")
    gm.page.keyboard.type("7")
    gm.page.reload()
    expect(ken.get_by_label("Test difficulty")).to_have_value("17")
    press(ken, "Test Life")
    assert difficulty_of_the_roll(ken) == 17

    expect(orc.get_by_label("Test difficulty")).to_have_value("12")
    fill(orc, test_difficulty="")
    press(orc, "Test Life")
    gm.page.keyboard.type("9\n")
    assert difficulty_of_the_roll(orc) == 9


def test_a_weapon_attacks_in_melee_or_at_range_as_its_button_says_and_offers_foes_first(table, window):
    seat, player = seated(table, "jit")
    seat.invite("Bo").create("pal")
    seat.create("orc")
    player.play("skill-purchases", character="ken", **BOW)
    card = window(player).card("Ken")
    for brief, reach, difficulty in (("Ranged", "ranged", 15), ("Melee", "melee", 12)):
        card.locator(".sheet-items").get_by_text(brief).click()
        expect(card.get_by_label("Range", exact=True)).to_be_visible()
        expect(card.get_by_label("Range", exact=True)).to_have_value(reach)
        expect(card.locator(".picks > button")).to_have_text(["Orc", "Pal"])
        press(card, "Orc")
        expect(card.locator(".result")).to_contain_text(f"against {difficulty}")


def test_an_attack_on_a_secret_monster_with_its_damage_takes_three_clicks(table, window):
    seat = table("jit")
    player = seat.invite()
    seat.create("ken", owner=player.id, **SURE_HIT)
    for monster in ("troll", "rat", "bat"):
        seat.create(monster, secret=True, shows="rolls")
    seat.play("wounds", character="rat", damage=100)
    seat.patch("/characters/bat", retired=True)
    ada = window(player)
    card = ada.card("Ken")

    with ada.clicks(3):
        press(card, "Attack")
        expect(card.get_by_role("group", name="Targets").get_by_role("button")).to_have_text(["Troll"])
        expect(card.locator(".action-preview")).to_contain_text("hidden from you")
        press(card, "Troll")
        press(card.locator(".result"), "Roll damage")
        expect(card.locator(".account")).to_contain_text(["Ken attacks Troll", "damage:"])
    assert [event["character"] for event in seat.events(type="jit.wounded")] == ["rat", "troll"]
    expect(ada.page.get_by_role("button", name="Roll damage").and_(ada.page.locator(".step"))).to_have_count(0)


def test_the_next_steps_are_on_the_roll_in_the_log_for_those_who_may_take_them(table, window):
    seat, player = seated(table, "jit")
    seat.create("orc")
    seat.play("luck-awards", character="ken", points=9)
    miss = player.play("attacks", character="ken", targets=["orc"], faces=[10])
    hit = seat.play("attacks", character="orc", targets=["ken"], faces=[15])
    ada = window(player)

    press(ada.entry(miss), "Spend 2 luck for +2, and hit")
    press(ada.entry(miss), "Roll damage")
    expect(ada.entries.first).to_contain_text("Ken rolls damage")
    expect(ada.entry(miss).locator(".step")).to_have_count(0)
    expect(ada.entry(hit).locator(".step")).to_have_count(0)


def test_a_result_tells_all_that_followed_until_a_ruling_changes_it(table, window):
    seat, player = seated(table, "wtfm", options={"wounds_to_die": 1})
    player.play("checks", character="ken", skill="will", faces=[1])
    ada = window(player, viewport=PHONE)
    card = ada.card("Ken")  # where a player's phone opens

    card.get_by_label("Adjust first").check()
    press(card, "Roll Force")
    card.get_by_text("More", exact=True).click()
    fill(card, faces_rolled_by_hand="１")  # noqa: RUF001
    press(card, "Check")
    expect(card.locator(".result")).to_contain_text("takes 1 wound for a second 1 in a row, and dies")
    expect(card.locator(".result")).to_contain_text("Ken: Dead")

    seat.rewind("void", seat.events(type="wtfm.check_rolled")[-1])
    expect(card.locator(".result")).to_contain_text("A ruling has changed this")
    expect(card.get_by_label("Adjust first")).not_to_be_checked()


def test_a_double_tap_rolls_once(table, window):
    seat, player = seated(table, "wtfm")
    ada = window(player, viewport=PHONE, has_touch=True)
    # The second tap comes as soon as the first is answered, while the page's clock stands still.
    ada.go("Play").get_by_label("Dice formula").fill("d6")
    for view, name, kind in (("Play", "Roll", "dice.rolled"), ("Characters", "Roll Will", "wtfm.check_rolled")):
        panel = ada.go(view)
        button = panel.get_by_role("button", name=name, exact=True)
        expect(button).to_be_enabled()
        ada.page.clock.pause_at(ada.page.evaluate("Date.now() / 1000 + 60"))
        button.tap()
        expect(panel.locator(".result")).to_be_visible()
        button.tap(force=True)
        ada.page.clock.resume()
        expect(button).to_be_enabled()
        assert len(seat.events(type=kind)) == 1
    assert len([each for each in ada.requests if re.search("/(rolls|checks)$", each.url)]) == 2


def test_who_sees_a_roll_stands_by_the_button_and_stays_as_it_was_set(table, window):
    seat, player = seated(table, "wtfm")
    ada = window(player)
    audience = ada.card("Ken").get_by_label("Who sees it")
    audience.select_option(label="The GM and I see")
    for _ in range(2):
        press(ada.card("Ken"), "Roll Will")
        expect(ada.card("Ken").locator(".result")).to_contain_text("Private")
        ada.page.reload()
        expect(audience).to_have_value("private")
    assert [event["visibility"] for event in seat.events(type="wtfm.check_rolled")] == ["private"] * 2


def test_an_upgrade_starts_from_the_skill_and_shows_its_price(table, window):
    seat, player = seated(table, "jit")
    player.play("skill-purchases", character="ken", **BOW)
    ada = window(player)
    card = ada.card("Ken")

    press(card, "Upgrade Bow")
    expect(card.locator(".action-preview")).to_have_text("Nothing has been changed yet.")
    expect(card.locator("[data-field=name], [data-field=how]")).to_have_count(0)
    fill(card, damage=30)
    expect(card.locator(".objection")).to_contain_text("Ken has 11 skill points, and this costs")
    fill(card, damage=3)
    expect(card.locator(".action-preview")).to_contain_text("Ken upgrades Bow for 1 skill point")
    expect(card.get_by_role("row", name="Skill points")).to_have_text("Skill points1110")
    press(card, "Upgrade")
    expect(card.locator(".result")).to_be_visible()
    assert last_command(seat)["effects"] == BOW["effects"] | {"damage": 3}

    form = ada.choose("Buy skill")
    fill(form, name=" bow")
    form.get_by_label("Name").blur()
    expect(form.get_by_label("Upgrade")).to_be_checked()
    expect(form.get_by_label("Damage")).to_have_value("3")


def test_a_battle_is_in_view_and_its_namesakes_are_told_apart(table, window):
    seat, player = seated(table, "jit")
    seat.create("lurker", name="Ken", secret=True, shows="nothing")
    seat.create("twin", name="Ken")
    seat.create("clone", name="ken")
    seat.play("battles", characters=["ken", "twin", "clone"], faces=[5, 20, 10])
    gm, ada = window(seat), window(player)

    press(gm.page.get_by_role("group", name="On the table"), "Next turn")
    for each in (gm, ada):
        battle = each.page.get_by_role("group", name="On the table")
        expect(battle).to_contain_text("Turn 2")
        expect(battle.locator(".order > li")).to_have_text(["Ken (1) 20", "ken (2) 10", "Ken (Ada) 5"])
    expect(ada.page.get_by_role("button", name="Next turn")).to_have_count(0)
    expect(ada.entry(seat.play("wounds", character="twin", damage=1)).locator(".tag")).to_have_text("Ken (1)")
    press(ada.card("Ken (Ada)"), "Attack")
    expect(ada.card("Ken (Ada)").locator(".picks > button")).to_have_text(["Ken (1)", "ken (2)"])


def test_a_test_on_the_card_becomes_a_contest(table, window):
    seat, player = seated(table, "jit")
    seat.create("orc")
    card = window(player).card("Ken")
    card.get_by_label("Adjust first").check()
    press(card, "Test Strength")
    fill(card, against="Orc")
    press(card, "Test")
    expect(card.locator(".result")).to_contain_text("Orc resists Ken")


def test_a_stat_named_action_keeps_its_tile_at_zero(table, window):
    seat, _ = seated(table, "3d", options={"extra_stats": ["audience"]})
    seat.play("wounds", character="ken", stat="action", points=11)
    watcher = window(seat.invite("Sam", "spectator"))
    expect(watcher.card("Ken").locator(".tile")).to_have_text(["11 Object", "11 Speech", "0 Action", "11 Audience"])
    press(watcher.card("Ken"), "0 Action")
    expect(watcher.dialog).to_contain_text("Ken loses 11 points of action")


def test_a_generic_sheet_is_edited_on_its_card(table, window):
    seat, player = seated(table, "generic")
    ada = window(player)
    card = ada.card("Ken")
    expect(card.locator(".gauge").last.locator(".amount")).to_have_text("0")
    press(card, "Gain 1 luck")
    expect(card.locator(".gauge").last.locator(".amount")).to_have_text("1")

    press(card, "Add a condition")
    ada.page.keyboard.type("prone， dazed\n")  # noqa: RUF001
    press(card, "No longer prone")
    expect(card.locator(".flag .tag")).to_have_text(["dazed"])

    press(card, "Change the sheet")
    stats, tracks = (card.get_by_role("group", name=name).get_by_role("listitem") for name in ("Stats", "Tracks"))
    fill(tracks.first, max=24)
    press(card, "Remove luck")
    press(card, "Add to stats")
    fill(stats.last, name="Ловкость")
    expect(card.locator(".objection")).to_have_text("Still needed: Value.")
    fill(stats.last, value=0)
    seat.play("wounds", character="ken", amount=5)
    press(card, "Change sheet")
    expect(card.locator(".tile")).to_have_text(["3 dex", "0 Ловкость"])
    expect(card.get_by_role("meter")).to_have_attribute("aria-valuetext", "15 / 24")
    changes = {"stats": [{"name": "Ловкость", "value": 0}], "tracks": [{"name": "hp", "max": 24}], "remove": ["luck"]}
    assert last_command(seat) == {"character": "ken"} | changes


def test_a_gm_hides_copies_and_corrects_a_character(table, window):
    seat = table("jit")
    seat.create("orc")
    seat.play("skill-purchases", character="orc", **BOW)
    gm = window(seat)

    head = seat.get()["head"]
    press(gm.page, "Edit Orc")
    expect(gm.dialog.get_by_label("Players see")).to_be_hidden()
    gm.submit("Save")
    assert seat.get()["head"] == head

    press(gm.page, "Edit Orc")
    fill(gm.dialog, secret=True)
    expect(gm.dialog.get_by_label("Players see").locator("option")).to_have_text(["Name", "Rolls"])
    gm.submit("Save")
    expect(gm.card("Orc").get_by_label("Who sees it").locator(":checked")).to_have_text("Secret, as they are")
    press(gm.page, "Edit Orc")
    gm.submit("Save", players_see="Rolls")
    expect(gm.card("Orc")).to_contain_text("Secret, but for rolls")

    press(gm.page, "Edit Orc")
    press(gm.dialog, "Make a copy")
    gm.submit("Copy")
    press(gm.page, "Edit Orc 2")
    gm.submit("Save", secret=False)
    expect(gm.card("Orc 2")).not_to_contain_text("Secret")

    press(gm.page, "Edit Orc 2")
    press(gm.dialog, "Correct the sheet")
    expect(gm.dialog.get_by_label("Agility")).to_have_value("5")
    fill(gm.dialog, agility=7, reason="A quick one.")
    expect(gm.dialog.get_by_role("row", name="Dodge")).to_have_text("Dodge57")
    gm.submit("Correct")
    assert last_command(seat) == {"character": "orc-2", "set": {"agility": 7}, "reason": "A quick one."}


def test_a_gm_with_a_horde_reads_the_offers_of_those_on_the_screen(table, window):
    seat = table()
    for number in range(30):
        seat.create(f"rat-{number}")
    gm = window(seat)
    expect(gm.card("Rat-0").get_by_role("button", name="Wound")).to_be_visible()
    assert len([each for each in gm.requests if each.url.endswith("/offers")]) < 12
    gm.card("Rat-29").scroll_into_view_if_needed()
    press(gm.card("Rat-29"), "Wound")
    expect(gm.card("Rat-29")).to_contain_text("2 / 3")


def test_long_names_leave_every_button_on_a_phones_screen(table, window):
    seat = table("jit")
    for name in ("ken", "orc"):
        seat.create(name, name=name[0] * 200)
    seat.play("skill-purchases", character="ken", **BOW | {"name": "B" * 200})
    seat.play("battles", characters=["ken", "orc"])
    gm = window(seat, viewport=PHONE)
    beyond = "all => all.filter(each => each.getBoundingClientRect().right > innerWidth).map(each => each.outerHTML)"

    def expect_all_to_fit():
        assert gm.page.locator("button, select, input").evaluate_all(beyond) == []

    card = gm.go("Characters").get_by_role("article").first
    press(card, f"Attack with {'B' * 200}")
    expect(card.locator(".chances")).to_be_visible()
    expect_all_to_fit()
    press(card, "o" * 200)
    expect(card.locator(".result")).to_be_visible()
    expect_all_to_fit()
    press(card, f"Edit {'k' * 200}")
    expect_all_to_fit()
    press(gm.dialog, "Close")
    gm.go("Play")
    fill(gm.choose("Attack"), character="k" * 200)
    expect_all_to_fit()
