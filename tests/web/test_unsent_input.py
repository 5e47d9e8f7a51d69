"""What a person types is neither lost nor sent twice, and what they did not touch is not sent at all."""

from playwright.sync_api import expect

from tests.web.windows import fill, last_command, press

BOW = {"name": "Bow", "how": "learn", "effects": {"damage": 2}}


def test_a_correction_follows_the_sheet_and_sends_only_what_was_changed(table, window):
    seat = table("jit")
    seat.create("ken")
    seat.play("skill-purchases", character="ken", **BOW)
    gm = window(seat)
    form = gm.play("Correct", agility=7, reason="One.")
    expect(form.get_by_label("Dodge")).to_have_value("7")
    expect(form.get_by_label("Agility")).to_have_value("7")

    fill(form, reason="Two.", damage=3)
    seat.play("skill-purchases", character="ken", **BOW | {"name": "Axe"})
    expect(form.locator(".notice")).to_contain_text("The sheet has changed meanwhile: Skill points, Skills.")
    expect(form.get_by_label("Damage")).to_be_focused()
    press(form, "Correct")
    expect(form.locator(".result")).to_contain_text("Two.")
    assert last_command(seat)["set"].keys() == {"skills"}
    sheet = seat.get("/characters/ken")["sheet"]
    assert [(skill["name"], skill["effects"]["damage"]) for skill in sheet["skills"]] == [("Bow", 3), ("Axe", 2)]
    assert sheet["agility"] == 7


def test_a_sheet_that_is_being_changed_shows_what_was_added_meanwhile(table, window):
    seat = table("generic")
    seat.create("ken")
    card = window(seat).card("Ken")
    press(card, "Change the sheet")
    stats = card.get_by_role("group", name="Stats").get_by_role("listitem")
    fill(stats.first, value=4)
    seat.play("sheet-changes", character="ken", stats=[{"name": "wit", "value": 1}])
    press(card, "Show it")
    expect(stats.last.get_by_label("Name")).to_have_value("wit")
    press(card, "Change sheet")
    expect(card.locator(".tile")).to_have_text(["4 dex", "1 wit"])
    assert last_command(seat) == {"character": "ken", "stats": [{"name": "dex", "value": 4}]}


def test_what_was_typed_outlasts_other_forms_and_new_drawings(table, window):
    seat = table("jit")
    for name in ("ken", "orc"):
        seat.create(name)
    gm = window(seat)
    card, free_roll = gm.card("Ken"), gm.page.locator(".free-roll")

    free_roll.get_by_text("More", exact=True).click()
    fill(free_roll, label="the tide")
    fill(gm.choose("Correct"), reason="A typo.", character="Ken", agility=7)
    fill(gm.choose("Wound"), character="Orc", damage=4)
    seat.patch("", table_dice="nobody")
    expect(gm.page.get_by_label("Faces rolled by hand")).to_have_count(0)
    expect(gm.page.locator(".game-action").get_by_label("Damage")).to_have_value("4")
    expect(free_roll.get_by_label("Label")).to_have_value("the tide")
    press(gm.choose("Correct"), "Correct")
    expect(gm.page.locator(".game-action .result")).to_be_visible()
    assert last_command(seat) == {"character": "ken", "set": {"agility": 7}, "reason": "A typo."}

    press(card, "Heal")
    fill(card, points=6)
    press(card, "Award luck")
    press(card, "Heal")
    press(gm.page, "Earlier action")
    expect(card.get_by_label("Points")).to_be_hidden()
    press(gm.page, "Back to now")
    expect(card.get_by_label("Points")).to_have_value("6")
    press(card, "Cancel")
    press(card, "Heal")
    expect(card.get_by_label("Points")).not_to_have_value("6")

    press(card, "Edit Ken")
    fill(gm.dialog, name="Kenneth")
    press(gm.dialog, "Correct the sheet")
    press(gm.page.get_by_role("dialog", name="Correct Ken"), "Close")
    expect(gm.dialog.get_by_label("Name")).to_have_value("Kenneth")


def test_a_next_step_is_adjusted_first_wherever_it_is_pressed(table, window):
    seat = table("jit")
    for name in ("ken", "orc"):
        seat.create(name)
    hit = seat.play("attacks", character="ken", targets=["orc"], faces=[15])
    gm = window(seat)
    card = gm.card("Ken")
    card.get_by_label("Adjust first").check()
    press(gm.entry(hit), "Roll damage")
    card.get_by_text("More", exact=True).click()
    fill(card, faces_rolled_by_hand="4")
    press(card.locator("form"), "Roll damage")
    expect(card.locator(".result")).to_be_visible()
    [damage] = seat.events(type="jit.damage_rolled")
    assert (damage["roll"]["source"], damage["data"]["total"]) == ("table", 4)


def test_enter_rolls_once_though_it_is_held_or_pressed_twice(table, window):
    seat = table()
    seat.create("ken")
    gm = window(seat)
    keyboard, formula = gm.page.keyboard, gm.page.get_by_label("Dice formula")
    formula.fill("d6")
    for control, place in (
        (formula, gm.page.locator(".free-roll")),
        (gm.card("Ken").get_by_role("button", name="Roll Will"), gm.card("Ken")),
    ):
        control.focus()
        gm.page.clock.pause_at(gm.page.evaluate("Date.now() / 1000 + 60"))
        keyboard.down("Enter")
        expect(place.locator(".result")).to_be_visible()
        keyboard.up("Enter")
        keyboard.down("Enter")  # a second press, while the clock stands still
        gm.page.clock.run_for(1000)
        keyboard.down("Enter")  # and the key is held
        keyboard.up("Enter")
        gm.page.clock.resume()
        expect(control).to_be_focused()
    keyboard.press("Enter")
    expect(gm.entries.filter(has_text="rolls Will")).to_have_count(2)
    assert [len(seat.events(type=kind)) for kind in ("dice.rolled", "wtfm.check_rolled")] == [1, 2]
