"""A game's moves on the page: starting one, its cards and forms, and editing its definition."""

import re
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rollbook.systems.generic.moves.definitions import shipped_list
from tests.moves.playing import move, tracks
from tests.support.servers import ADMIN_KEY
from tests.web.windows import PHONE, fill, last_command, press


def test_no_page_code_names_a_game():
    names = [f'"{game["id"]}"' for game in shipped_list()] + [game["name"] for game in shipped_list()]
    scripts = Path(str(files("rollbook") / "web")).rglob("*.js")
    assert [path.name for path in scripts if any(name in path.read_text() for name in names)] == []


def test_a_game_is_chosen_by_name_and_a_character_takes_one_form(server, window):
    gm = window(server.url, viewport={"width": 1366, "height": 768})
    for game in shipped_list():
        expect(gm.page.get_by_role("radio", name=game["name"])).to_be_visible()
    fill(gm.page, name="The barrow", your_name="Mira")
    gm.page.get_by_role("radio", name="Fifth edition").check()
    press(gm.page, "Start the session")
    gm.page.get_by_label("Operator key").first.fill(ADMIN_KEY)
    press(gm.page, "Start the session")
    press(gm.dialog, "I have saved it")
    expect(gm.page.locator(".screen :focus")).to_have_count(1)
    expect(gm.page.get_by_role("contentinfo")).to_contain_text("System Reference Document")

    press(gm.page, "New character")
    fill(gm.dialog, name="Ilse", str=16, dex=8, HP=24)
    press(gm.dialog, "Add to moves")
    fill(gm.dialog.get_by_role("group", name="Moves"), name="Axe", move="Attack", damage="1d8 + @{str mod}")
    expect(gm.dialog.locator(".action-preview")).to_contain_text("Axe")
    gm.dialog.get_by_label("AC", exact=True).focus()
    for _ in range(12):
        gm.page.keyboard.press("Tab")
        field, preview = (gm.dialog.locator(each).bounding_box() for each in (":focus", ".sending"))
        assert field["y"] + field["height"] <= preview["y"]
    gm.submit("Create")
    card = gm.card("Ilse")
    expect(card.get_by_role("button", name="Check: str")).to_have_text("16 +3 str")
    expect(card.get_by_role("button", name="Check: dex")).to_have_text("8 \u22121 dex")
    expect(card.locator(".gauge .name")).to_have_text(["hp", "temp hp", "hit dice"])
    expect(card).to_contain_text("24 / 24")
    expect(card.get_by_role("button", name="Axe")).to_have_attribute("title", re.compile(r"1d8 \+ @\{str mod\}"))


@pytest.mark.parametrize("viewport", [PHONE, {"width": 1366, "height": 900}], ids=["phone", "laptop"])
def test_moves_take_few_clicks(party, window, viewport):
    ada = window(party.ada, viewport=viewport)
    card = ada.card("Ilse")

    with ada.clicks(1):
        press(card, "Check: str")
        expect(card.locator(".result")).to_contain_text("+ 3 str mod")
    with ada.clicks(2):
        press(card, "Longsword")
        expect(card.locator(".chances")).to_contain_text("50% Hit")
        expect(card.locator(".picks > button")).to_have_text(["Ogre", "Troll", "Ilse"])
        press(card, "Ogre")
        expect(card.locator(".result")).to_contain_text("attacks Ogre with Longsword")
    assert last_command(party) == {"character": "ilse", "move": "Longsword", "targets": ["ogre"]}
    with ada.clicks(2 + 2):
        press(card, "Fireball")
        for name in ("Ogre", "Troll"):
            card.get_by_label(name, exact=True).check()
        press(card.locator("form"), "Fireball")
        expect(card.locator(".result")).to_contain_text("Troll loses")
    assert tracks(party, "ilse")["slots 3"] == 1 and tracks(party, "troll")["hp"] < 84


def test_a_saved_move_is_adjusted_for_once_and_edited_by_its_owner(party, window):
    ada = window(party.ada)
    card = ada.card("Ilse")
    press(card, "Longsword")
    card.get_by_text("Bonus, damage, kind, slot").click()
    fill(card, advantage="1", kind="")
    press(card, "Ogre")
    expect(card.locator(".result")).to_contain_text("2d20")
    expect(card.locator(".die[data-fate=dropped]")).to_have_count(1)
    assert last_command(party)["inputs"] == {"advantage": 1, "kind": ""}

    press(card, "Saved moves")
    fill(ada.dialog.get_by_role("listitem").first, damage="1d10")
    press(ada.dialog, "Remove Fireball")
    ada.submit("Save")
    [sword] = party.sheet("ilse")["moves"]
    assert sword["inputs"] == {"bonus": "@{str mod} + @proficiency", "damage": "1d10", "kind": "slashing"}

    press(card, "Saved moves")
    fill(ada.dialog, damage="1d10 + @strenth")
    press(ada.dialog, "Save")
    expect(ada.dialog.get_by_role("alert")).to_contain_text("no stat or track 'strenth'")


def test_the_form_for_any_move_follows_the_choice_of_move(party, window):
    gm = window(party)
    form = gm.choose("Move")
    fill(form, character="Ogre", move="Attack")
    expect(form.locator(".action-preview")).to_have_text("Still needed: Targets.")
    fill(form, targets="Ilse", bonus=6, damage="2d8")
    fill(form, move="Initiative")
    expect(form.get_by_role("group", name="Targets")).to_be_hidden()
    press(form, "Move")
    expect(form.locator(".result")).to_contain_text("rolls initiative")
    assert last_command(party) == {"character": "ogre", "move": "initiative", "inputs": {"bonus": 6}}

    order = gm.page.get_by_role("group", name="On the table")
    press(order, "Next turn")
    expect(order.locator("[aria-current]")).to_contain_text("Ogre")
    expect(gm.card("Ogre").get_by_role("heading")).not_to_be_in_viewport()
    press(order, "Ogre")
    expect(gm.card("Ogre").get_by_role("heading")).to_be_in_viewport()

    move(party.ada, "ilse", "initiative", inputs={"bonus": -30})
    turn = gm.entry(party.play("turns"))
    expect(turn).to_contain_text("Ilse takes their turn")
    expect(turn.locator(".total")).to_have_count(0)
    blast = gm.entry(move(party, "ogre", "attack", "troll", inputs={"damage": "10d4"}, faces=[15] + [1] * 10))
    expect(blast.locator(".dice .hint")).to_have_text("3 more")


def test_a_card_folds_plain_moves_and_shows_those_that_are_called_for(party, window):
    card = window(party.ada).card("Ilse")
    expect(card.get_by_role("button", name="Initiative")).to_be_visible()
    expect(card.get_by_role("button", name="Long rest")).to_be_hidden()
    card.get_by_text("Other moves").click()
    expect(card.get_by_role("button", name="Long rest")).to_be_visible()
    party.play("wounds", character="ilse", amount=20)
    expect(card.get_by_role("button", name="Death save")).to_be_visible()
    expect(card.get_by_role("button", name="Longsword")).to_have_count(0)


def test_a_roll_is_followed_up_from_its_result(table, window):
    seat = table("generic", options={"game": "d100"})
    seat.create("ken", stats=[{"name": "Listen", "value": 40}])
    gm = window(seat)
    press(gm.entry(move(seat, "ken", "skill", inputs={"skill": "@Listen"}, faces=[45])), "Spend luck")
    expect(gm.card("Ken")).to_contain_text("94 / 99")


def test_a_gm_adopts_a_game_and_edits_it_with_its_faults_shown(table, window):
    seat = table("generic")
    seat.create("ken", stats=[{"name": "str", "value": 16}])
    gm = window(seat)
    expect(gm.page.get_by_role("group", name="Actions").get_by_role("button", name="Move")).to_have_count(0)
    press(gm.go("Table"), "Adopt a game")
    fill(gm.dialog, start_from="Fifth edition")
    expect(gm.dialog).to_contain_text("no faults")
    gm.submit("Save")
    gm.go("Log")
    expect(gm.card("Ken").get_by_role("button", name="Check: str")).to_have_text("16 +3 str")

    press(gm.go("Table"), "Edit the game")
    expect(gm.dialog).to_contain_text("no faults")
    box = gm.dialog.get_by_label("Definition")
    text = box.input_value()
    box.fill(text.replace("@target.ac", "@target.armour"))
    expect(gm.dialog.locator(".definition-finding")).to_contain_text("In the move 'attack'")
    gm.dialog.get_by_role("button", name="Go to line").click()
    assert box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == 'name = "attack"'
    press(gm.dialog, "Save")
    expect(gm.dialog.get_by_role("alert")).to_have_text("Nothing was saved.")
    box.fill(text.replace("natural(@attack) == 20", "natural(@attack) >= 19"))
    gm.submit("Save")
    assert move(seat, "ken", "attack", "ken", faces=[19])["events"][0]["data"]["outcome"] == "critical"


def test_the_health_track_is_chosen(table, window):
    seat = table("generic")
    seat.create("ken", tracks=[{"name": "Mana", "max": 8}, {"name": "Vigour", "max": 8}])
    gm = window(seat)
    press(gm.page.get_by_role("group", name="Health track"), "Vigour")
    expect(gm.card("Ken").get_by_role("button", name="Wound")).to_be_visible()
    expect(gm.card("Ken").locator(".gauge[data-tone=good] .name")).to_have_text(["Vigour"])
    expect(gm.page.get_by_role("group", name="Health track")).to_be_hidden()
