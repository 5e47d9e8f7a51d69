"""The forms that the page builds from the OpenAPI document, for playing and for ruling."""

import re
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rollbook.systems.registry import installed
from tests.support.seats import AVERAGE, KEN
from tests.web.windows import PHONE, fill, last_command, press

JOG = {"playbook": "Jog", "feet": 1, "arms": 0, "fingers": -1, "option": "Sprint", "ability": "Dope"}
BOW = {"name": "Longbow", "how": "Learn", "damage": 3, "weapon_die": "8"}

# A character to type in, then actions: each with its fields, and the command that the log must hold for it.
PLAYS = {
    "wtfm": (KEN, [("Change armour", {"armour": "Intact"}, {"armour": "intact"})]),
    "jit": (
        AVERAGE,
        [
            ("Buy skill", BOW, {"name": "Longbow", "how": "learn", "effects": {"damage": 3, "weapon_die": 8}}),
            ("Attack", {"targets": "Orc", "skills": "Longbow"}, {"targets": ["orc"], "skills": ["Longbow"]}),
            ("Wound", {"damage": 2, "dodge": False}, {"damage": 2, "dodge": False}),
        ],
    ),
    "wym": (
        JOG,
        [
            ("Move", {"stat": "Feet", "option_applies": True}, {"stat": "feet", "option_applies": True}),
            ("MC move", {"move": "the roof falls in"}, {"move": "the roof falls in"}),
        ],
    ),
    "3d": ({}, [("Check", {"stat": "Speech"}, {"stat": "speech"})]),
}


@pytest.mark.parametrize("system", PLAYS)
def test_each_system_is_played_through_its_forms(system, table, window):
    seat = table(system)
    seat.create("orc")
    gm = window(seat)
    character, plays = PLAYS[system]
    press(gm.page, "New character")
    gm.submit("Create", name="Ken", **character)

    for action, fields, command in plays:
        expect(gm.play(action, character="Ken", **fields).locator(".result")).to_be_visible()
        assert last_command(seat) == {"character": "ken"} | command

    offered = gm.page.get_by_role("group", name="Actions").get_by_role("button").all_inner_texts()
    assert len(offered) == len(installed()[system].actions) - 1  # creating a character is with the characters
    for action in offered:
        expect(gm.choose(action).get_by_role("button", name=action)).to_be_visible()
    expect(gm.page.get_by_role("contentinfo")).to_have_text(installed()[system].credit)


def test_no_page_code_names_a_rulebook():
    names = "|".join(re.escape(name) for rulebook in installed().values() for name in (rulebook.id, rulebook.name))
    scripts = list(Path(str(files("rollbook") / "web")).rglob("*.js"))
    assert scripts
    assert [path.name for path in scripts if re.search(rf"\b({names})\b", path.read_text())] == []


def test_a_player_is_offered_their_own_and_reads_the_refusal(table, window):
    seat = table("jit", table_dice="gm")
    player = seat.invite()
    player.create("ken")
    seat.create("troll")
    ada = window(player)

    expect(ada.page.get_by_role("button", name="Wound")).to_have_count(0)
    expect(ada.page.get_by_label("Faces rolled by hand")).to_have_count(0)
    form = ada.play("Roll damage")
    expect(form.get_by_label("Dodge")).to_have_count(0)
    expect(form.get_by_label("Character").locator("option")).to_have_text(["Choose…", "Ken"])
    expect(form.get_by_role("alert")).to_have_text(player.refused("damage-rolls", character="ken")["detail"])


def test_a_button_covers_no_field_that_is_still_needed_and_stays_in_sight_with_its_preview(table, window):
    seat = table("jit")
    seat.create("ken")
    gm = window(seat, viewport=PHONE)
    form = gm.go("Play").locator(".game-action form")
    expect(form.locator(".action-preview")).to_have_text("Still needed: Attribute.")
    attribute = form.get_by_role("group", name="Attribute", exact=True).bounding_box()
    assert form.locator(".sending").bounding_box()["y"] >= attribute["y"] + attribute["height"]

    fill(form, attribute="Life", difficulty=12)
    expect(form.locator(".chances")).to_be_visible()
    form.get_by_text("More", exact=True).click()
    form.get_by_label("Character").evaluate("field => field.scrollIntoView({ block: 'center' })")
    expect(form.get_by_role("button", name="Test", exact=True)).to_be_in_viewport(ratio=1)


def test_a_preview_and_a_refusal_follow_the_game(table, window):
    seat = table("jit")
    for name in ("ken", "orc"):
        seat.create(name)
    gm = window(seat)

    form = gm.play("Attack", character="Ken")
    expect(form.get_by_role("alert")).to_have_text("Still needed: Targets.")
    fill(form, targets="Orc")
    expect(form.get_by_role("alert")).to_have_count(0)
    expect(form.locator(".chances > li")).to_have_text(["55% Failure", "45% Success"])
    seat.play("corrections", character="ken", set={"dexterity": 7}, reason="A typo.")
    expect(form.locator(".chances > li")).to_have_text(["45% Failure", "55% Success"])

    seat.play("corrections", character="ken", set={"hp": 0}, reason="A trap.")
    press(form, "Attack")
    expect(form.get_by_role("alert")).to_contain_text("is out of the battle")
    seat.play("heals", character="ken", points=1)
    expect(form.get_by_role("alert")).to_have_count(0)

    press(form, "Attack")
    expect(form.locator(".result")).to_be_visible()
    seat.play("wounds", character="orc", damage=100)
    expect(form.get_by_role("group", name="Targets")).to_have_text("TargetsNone to choose from yet.")


def test_a_refusal_goes_even_if_no_preview_ever_met_its_cause(table, window):
    seat = table("wtfm")
    seat.create("ken")
    gm = window(seat)
    refusal = {"code": "rules_refuse", "detail": "Ken was dead for a moment."}
    gm.page.route(
        "**/wtfm/checks", lambda route: route.fulfill(status=409, json=refusal, content_type="application/problem+json")
    )
    form = gm.play("Check", character="Ken", skill="Will")
    expect(form.locator(".chances")).to_be_visible()
    press(form, "Check")
    expect(form.get_by_role("alert")).to_have_text(refusal["detail"])
    seat.post("/notes", text="Never mind.")
    expect(form.get_by_role("alert")).to_have_count(0)


def test_a_form_has_only_the_fields_that_apply_and_refuses_by_their_labels(table, window):
    seat = table("jit")
    for name in ("ken", "orc"):
        seat.create(name)
    form = window(seat).choose("Test")
    die = form.get_by_label("Die", exact=True)

    fill(form, character="Ken", attribute="Life")
    expect(form.locator(".objection")).to_have_text("Give either “Difficulty” or “Against”.")
    expect(die).to_be_hidden()
    fill(form, against="Orc", die="12")
    expect(form.get_by_label("Difficulty")).to_be_hidden()
    form.get_by_text("More", exact=True).click()
    fill(form, kind="Chance")
    expect(die).to_be_hidden()
    press(form, "Test")
    expect(form.locator(".result")).to_be_visible()
    assert seat.events(type="jit.test_rolled")[0]["data"]["die"] == 20


@pytest.mark.parametrize(
    ("system", "action", "lasting", "once"),
    [
        ("wym", "Move", {"stat": "Feet"}, {"modifier": 2, "option_applies": True}),
        ("3d", "Check", {"stat": "Speech"}, {"spend": "Pressure"}),
    ],
)
def test_what_was_meant_for_one_roll_is_not_in_the_next(table, window, system, action, lasting, once):
    seat = table(system)
    for name in ("ken", "orc"):
        seat.create(name)
    if system == "3d":
        seat.play("corrections", character="ken", set={"pressure": 9}, reason="A hard day.")
    form = window(seat).play(action, character="Ken", **lasting, **once)
    assert last_command(seat).keys() == {"character", *lasting, *once}
    fill(form, character="Orc")
    press(form, action)
    expect(form.locator(".result")).to_contain_text("Orc")
    assert last_command(seat).keys() == {"character", *lasting}


def test_a_free_roll_forgets_its_label_and_keeps_who_sees_it(table, window):
    seat = table()
    box = window(seat).page.locator(".free-roll")
    box.get_by_label("Dice formula").fill("2d6")
    expect(box.locator(".action-preview")).to_have_text("From 2 to 12, and 7 on average")
    box.get_by_label("Who sees it").select_option(label="Only GMs see")
    box.get_by_text("More", exact=True).click()
    fill(box, label="the tide")
    expect(box.locator("summary")).to_have_text("More · Label")
    press(box, "Roll")
    expect(box.locator(".result")).to_contain_text("the tide")
    press(box, "Roll")
    expect(box.locator(".result")).to_contain_text("Mira rolls: ")
    assert last_command(seat) == {"notation": "2d6", "visibility": "gm"}


def test_between_sittings_only_what_works_then_is_offered(table, window):
    seat = table("jit")
    seat.post("/close")
    actions = window(seat).page.get_by_role("group", name="Actions").get_by_role("button")
    expect(actions).to_have_text(["Award skill points", "Buy skill", "Correct"])


def test_a_formula_says_how_it_reads_and_rolls_once_though_its_answer_is_lost(table, window):
    seat = table()
    gm = window(seat)
    formula, reading = gm.page.get_by_label("Dice formula"), gm.page.locator(".reading")
    formula.fill("4d")
    expect(reading).to_have_attribute("data-tone", "bad")
    formula.fill("4d6kh3")
    expect(reading).to_contain_text("keep the highest 3")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    gm.page.route("**/rolls", lose_the_answer, times=1)
    formula.press("Enter")
    expect(gm.page.locator(".result")).to_contain_text("4d6kh3")
    expect(gm.entries.first.get_by_role("img", name="dropped")).to_have_count(1)
    assert len(seat.events(type="dice.rolled")) == 1


def test_a_consequence_names_its_cause_and_the_next_action_does_not(table, window):
    seat = table()
    seat.create("ken")
    check = seat.play("checks", character="ken", skill="will", faces=[2])
    gm = window(seat)

    press(gm.explain(check), "Play what follows")
    gm.play("Wound")
    assert last_command(seat) == {"character": "ken", "cause": check["action"]}
    gm.play("Heal")
    assert last_command(seat) == {"character": "ken"}


def test_an_action_is_amended_through_its_own_form_and_the_ruling_undone(table, window):
    seat = table()
    seat.create("ken")
    check = seat.play("checks", character="ken", skill="force", modifier=-1, faces=[3])
    gm = window(seat)

    preview = gm.rule(check, "Amend")
    expect(gm.dialog.get_by_label("Force")).to_be_checked()
    fill(gm.dialog, skill="Will", modifier=0)
    expect(preview.locator("ins")).to_contain_text("= 5, success")
    gm.submit("Confirm the ruling", reason="It was a test of nerve.")
    assert last_command(seat)["changes"] == {"skill": "will", "modifier": None}
    expect(gm.entry(check).locator(".total")).to_have_text("5Success")

    ruling = gm.explain(check["action"] + 1)
    expect(ruling).to_contain_text("Ken rolls Will")
    press(ruling, "Undo this ruling")
    expect(gm.dialog.locator(".preview ins")).to_contain_text("= 2, failure")
    gm.submit("Confirm the ruling", reason="No, it was brute force.")
    expect(gm.entry(check)).to_have_attribute("data-status", "standing")
    expect(gm.entry(check).locator(".total")).to_have_text("2Failure")


def test_a_ruling_that_play_has_overtaken_is_shown_again_first(table, window):
    seat = table()
    first = seat.post("/rolls", notation="d6")
    gm = window(seat)
    preview = gm.rule(first, "Go back")
    expect(preview).to_contain_text("went back")

    played = []

    def overtake(route):
        played.append(seat.post("/rolls", notation="d8"))
        route.continue_()

    gm.page.route("**/rewinds", overtake, times=1)
    fill(gm.dialog, reason="From the top.")
    press(gm.dialog, "Confirm the ruling")
    expect(preview).to_contain_text("Play has moved on")
    expect(preview.locator("del")).to_have_count(2)
    assert seat.status(first) == "standing"
    gm.submit("Confirm the ruling")
    assert seat.status(played[0]) == "void"
