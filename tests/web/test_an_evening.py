"""A GM and a player, each in a browser of their own."""

import pytest
from playwright.sync_api import expect

from tests.support.seats import KEN
from tests.support.servers import ADMIN_KEY, Server
from tests.web.windows import PHONE, fill, link, press

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'

# The button on Ken's card for a roll, and the fields of a wound.
ROUTINES = {
    "wtfm": ("Roll Will", {}),
    "jit": ("Test Agility", {"damage": 7}),
    "wym": ("Move with feet", {"segments": 2}),
    "3d": ("Check action", {"stat": "Speech"}),
    "generic": ("Roll 1d20 + dex", {"amount": 2}),
}


@pytest.mark.parametrize("system", ROUTINES)
def test_a_roll_is_disputed_and_a_ruling_of_two_changes_is_made_and_undone(system, table, window):
    seat = table(system)
    player = seat.invite()
    player.create("ken")
    gm, ada = window(seat), window(player)
    tile, wound = ROUTINES[system]

    press(ada.card("Ken"), tile)
    expect(ada.card("Ken").locator(".result")).to_be_visible()
    [roll] = (event for event in seat.events() if "roll" in event)
    as_rolled = seat.get("/characters/ken")
    press(ada.explain(roll), "Dispute")
    ada.submit("Send to the GM", reason="I was hurt, and it was cocked.")

    press(gm.page, "Review")
    press(gm.dialog, "Make a ruling")
    gm.dialog.get_by_role("radio", name="Insert").check()
    fill(gm.dialog, what="Wound", **wound)
    expect(gm.dialog.locator(".preview")).to_contain_text("Would be inserted")
    press(gm.dialog, "Add another change")
    gm.dialog.get_by_role("button", name=roll["text"]).click()
    gm.dialog.locator(".edit + .edit").get_by_role("radio", name="Reroll").check()
    expect(gm.dialog.locator(".preview")).to_contain_text("The new dice fall")
    gm.submit("Confirm the ruling", reason="Both are true.")

    [ruling] = seat.get("/rulings")["items"]
    stands = seat.get(f"/actions/{roll['action']}")["current"]["events"][0]["text"]
    expect(ada.entry(roll).locator(".now")).to_contain_text(stands)
    expect(ada.entry(ruling["targets"][-1])).to_contain_text(f"Inserted before #{roll['action']}")
    expect(ada.page.locator(".notices")).to_be_empty()
    assert seat.get("/characters/ken") != as_rolled

    press(gm.explain(ruling), "Undo this ruling")
    gm.submit("Confirm the ruling", reason="That was another evening.")
    expect(ada.entry(ruling)).to_contain_text("Undone")
    expect(ada.entry(roll)).to_have_attribute("data-status", "standing")
    assert seat.get("/characters/ken") == as_rolled


def test_from_invitation_to_ruling(server, window):
    gm = window(server.url)
    fill(gm.page, name="The Sunken Keep", your_name="Mira")
    gm.page.get_by_role("radio", name="WTFM").check()
    gm.page.get_by_text("House rules").click()
    fill(gm.page, who_may_enter_dice_rolled_by_hand="Everyone", wounds_to_die=4)
    press(gm.page, "Start the session")
    expect(gm.page.get_by_role("alert")).to_contain_text("operator's key")
    gm.page.get_by_label("Operator key").first.fill(ADMIN_KEY)
    press(gm.page, "Start the session")
    press(gm.dialog, "I have saved it")

    press(gm.go("Table"), "Add a member")
    fill(gm.dialog, name="Ada")
    press(gm.dialog, "Make their link")
    ada = window(gm.dialog.get_by_label("Link", exact=True).input_value())
    press(gm.dialog, "Close")
    gm.go("Log")

    press(ada.page, "New character")
    ada.submit("Create", name="Ken", **KEN)
    assert "token" not in ada.page.url
    for face in (1, 4, 1):
        ada.play("Check", character="Ken", skill="Force", faces=face)
    expect(gm.entry(7)).to_contain_text("Ken rolls Force: 1 (d6)")
    expect(gm.entry(6).get_by_role("img", name="d6 showing 4")).to_be_visible()

    press(ada.explain(6), "Dispute")
    ada.submit("Send to the GM", reason="That die was cocked.")
    expect(gm.page.locator(".notices")).to_contain_text("Ada disputes #6")
    preview = gm.rule(6, "Void")
    expect(preview).to_contain_text("Would be judged again")
    expect(preview.get_by_role("row", name="Wounds")).to_have_text("Wounds01")
    gm.submit("Confirm the ruling", reason="It leant on the rulebook.")

    def expect_the_ruling():
        expect(ada.entry(6).locator(".line")).to_have_css("text-decoration-line", "line-through")
        expect(ada.entry(6)).to_contain_text("It leant on the rulebook.")
        expect(ada.entry(7).locator(".now")).to_contain_text("wound")
        expect(ada.card("Ken")).to_contain_text("3 / 4")
        expect(ada.page.locator(".notices")).to_be_empty()

    expect_the_ruling()
    ada.page.goto(server.url)
    ada.page.get_by_role("link", name="The Sunken Keep").click()
    expect_the_ruling()


def test_a_hidden_roll_reaches_a_player_only_once_revealed(table, window):
    seat = table()
    gm, ada = window(seat), window(seat.invite())
    hidden = seat.post("/rolls", notation="d20", visibility="gm")
    expect(ada.entry(seat.post("/notes", text="Later."))).to_be_visible()
    expect(ada.entry(hidden)).to_have_count(0)
    expect(gm.entry(hidden)).to_contain_text("GM only")

    press(gm.explain(hidden), "Reveal")
    expect(gm.dialog.locator(".preview")).to_contain_text(hidden["events"][0]["text"])
    gm.submit("Reveal")
    expect(ada.entry(hidden)).to_contain_text("Revealed")
    gm.page.reload()
    expect(gm.entry(hidden)).to_contain_text("Revealed")
    expect(gm.entry(hidden)).not_to_contain_text("GM only")


def test_a_gm_keeps_the_table(table, window):
    seat = table()
    player = seat.invite()
    seat.create("ken")
    gm, ada = window(seat), window(player)

    press(gm.page, "Edit Ken")
    gm.submit("Save", name="Sir Ken", owner="Ada")
    expect(ada.card("Sir Ken").get_by_role("button", name="Edit")).to_be_visible()

    press(gm.go("Table"), "Close the sitting")
    gm.submit("Close the sitting")
    expect(ada.page.get_by_label("Dice formula")).to_be_hidden()
    ada.page.get_by_text("Write a note").click()
    fill(ada.page, words_for_the_log="Until next week.")
    press(ada.page, "Add the note")
    expect(ada.entries.first).to_contain_text("Until next week.")
    press(gm.panel("Table"), "Next sitting")
    gm.submit("Begin")
    expect(ada.page.get_by_label("Dice formula")).to_be_visible()

    press(gm.page, "Edit settings")
    gm.submit("Save", name="The Drowned Gate")
    expect(ada.page).to_have_title("The Drowned Gate · Rollbook")

    press(gm.page, "New link")
    press(gm.dialog, "Make a new link")
    expect(ada.page.get_by_role("alert")).to_contain_text("no longer opens")
    ada.page.goto(gm.dialog.get_by_label("Link", exact=True).input_value())
    ada.expect_connection("Live")

    press(gm.dialog, "Close")
    press(gm.page, "Remove")
    gm.submit("Remove")
    expect(ada.page.get_by_role("alert")).to_contain_text("no longer opens")


def test_a_player_sees_a_secret_character_and_a_hidden_change_of_a_sheet_at_once(table, window):
    seat = table()
    seat.create("ken")
    ada = window(seat.invite())
    expect(ada.card("Ken")).not_to_contain_text("Intact", ignore_case=True)
    seat.create("ogre", secret=True)
    expect(ada.card("Ogre")).to_be_visible()
    hidden = seat.play("armour-changes", character="ken", armour="intact", visibility="gm")
    assert hidden["events"][0]["visibility"] == "gm"
    expect(ada.card("Ken")).to_contain_text("Intact", ignore_case=True)


def test_the_page_shows_who_acted_for_whom_and_follows_names_and_roles(table, window):
    seat = table()
    player = seat.invite()
    player.create("ken")
    roll = seat.on_behalf_of(player).post("/rolls", notation="d6")
    seat.on_behalf_of(player).post("/disputes", target=roll["action"], reason="Cocked.")
    hidden = seat.post("/notes", text="A trap.", visibility="gm")
    ada = window(player)
    expect(ada.entry(roll).locator(".byline")).to_contain_text("Ada via Mira")
    expect(ada.explain(roll).locator(".byline")).to_contain_text("Ada via Mira")
    press(ada.dialog, "Close")

    seat.patch(f"/members/{player.id}", name="Adah")
    seat.patch(f"/members/{seat.id}", name="Miro")
    expect(ada.entry(roll).locator(".byline")).to_contain_text("Adah via Miro")
    expect(ada.page.locator(".notices")).to_contain_text("Adah via Miro disputes")
    expect(ada.page.locator(".seat")).to_contain_text("Adah · Player")
    expect(ada.card("Ken")).to_contain_text("Adah")

    seat.patch(f"/members/{player.id}", role="gm")
    expect(ada.entry(hidden)).to_contain_text("A trap.")
    seat.patch(f"/members/{player.id}", role="spectator")
    expect(ada.panel("Play")).to_contain_text("You are watching")
    expect(ada.entry(roll)).to_be_visible()
    expect(ada.entry(hidden)).to_have_count(0)


def test_names_and_notes_are_only_ever_text(table, window):
    seat = table(name=MARKUP, gm_name=MARKUP)
    seat.create("ken", name=MARKUP)
    roll = seat.post("/rolls", notation="d6", character="ken", label=MARKUP, note=MARKUP)
    seat.post("/disputes", target=roll["action"], reason=MARKUP)
    seat.rewind("reroll", roll, reason=MARKUP)
    gm = window(seat)

    expect(gm.page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(gm.entry(roll).locator(".verdict")).to_contain_text(MARKUP)
    expect(gm.go("Dice").get_by_role("figure")).to_contain_text(MARKUP)
    gm.go("Log")
    expect(gm.explain(roll).locator("q")).to_have_text([MARKUP, MARKUP])
    expect(gm.page.locator("img:not(.logo), b:text-is('bold')")).to_have_count(0)


def test_every_view_fits_a_phone_and_labels_its_controls(table, window):
    seat = table("jit", name="W" * 200)
    seat.create("ken", name="K" * 200)
    seat.post("/rolls", notation="40d6")
    gm = window(seat, viewport=PHONE)
    expect(gm.entries.first).to_contain_text("40d6")

    for name in ("Play", "Characters", "Dice", "Proof", "Table", "Log"):
        panel = gm.go(name)
        expect(gm.page.get_by_role("region")).to_have_count(1)
        assert panel.evaluate("panel => panel.scrollWidth") <= PHONE["width"], name
    unlabelled = (
        "inputs => inputs.filter(input => !input.labels.length && !input.ariaLabel).map(each => each.outerHTML)"
    )
    assert gm.page.locator("input, select, textarea").evaluate_all(unlabelled) == []


def test_an_action_opens_and_closes_by_keyboard(table, window):
    seat = table()
    seat.create("ken")
    check = seat.play("checks", character="ken", skill="will", faces=[3])
    watcher = window(seat.invite("Sam", "spectator"))
    number = watcher.entry(check).get_by_role("button")

    number.press("Enter")
    expect(watcher.dialog.locator(".sum tr")).to_have_text(["Dice3", "Will+2", "Total5"])
    expect(watcher.dialog.get_by_role("button", name="Dispute")).to_have_count(0)
    watcher.page.keyboard.press("Escape")
    expect(watcher.entry(seat.post("/notes", text="Play goes on."))).to_be_visible()
    expect(number).to_be_focused()


def test_the_page_works_behind_a_path_prefix(server, table, window):
    asked = []

    def proxy(route):
        asked.append(route.request.url)
        route.continue_(url=route.request.url.replace("/games/", "/", 1))

    gm = window(link(table()).replace("/#", "/games/#"), prepare=lambda page: page.route("**", proxy))
    expect(gm.entry(1)).to_contain_text("The Sunken Keep")
    assert [url for url in asked if not url.startswith(f"{server.url}/games/")] == []


def test_the_demo_has_a_dispute_waiting_and_leaves_no_data(tmp_path, window):
    with Server("demo", data_dir=tmp_path / "real") as demo:
        gm, ada = (window(demo.process.stdout.readline().split()[-1]) for _ in range(2))
        expect(ada.card("Marsh hag")).to_have_text("Marsh hagSecret")
        press(gm.page, "Review")
        press(gm.dialog, "Let it stand")
        gm.submit("Dismiss the dispute")
        expect(ada.entries.first).to_contain_text("Mira dismisses dispute")
    assert not (tmp_path / "real").exists()
