"""The auditor's views: ledgers, rulings and sittings."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.web.windows import fill, press

# A wound in each rulebook, and another number that its sheets have.
GAMES = {
    "wtfm": ({"count": 2}, "Will"),
    "jit": ({"damage": 2, "dodge": False}, "Dexterity"),
    "wym": ({"segments": 2}, "Feet"),
    "3d": ({"stat": "action", "points": 2}, "Speech"),
    "generic": ({"amount": 2}, "Dex"),
}
MINUS = "\u2212"


def ledger(window, character):
    press(window.card(character), f"The ledger of {character}")
    return window.dialog.get_by_role("listitem")


@pytest.mark.parametrize("system", GAMES)
def test_a_ledger_follows_play_and_rulings(table, window, system):
    gm, (harm, other) = table(system), GAMES[system]
    player = gm.invite()
    player.create("ken")
    if system == "jit":  # an item with numbers inside it, and a kept roll, whose numbers have no ledger
        player.play("skill-purchases", character="ken", name="Bow", how="learn", effects={"weapon_die": 8})
        player.play("tests", character="ken", attribute="life", difficulty=10)
    whole, ada = gm.health("ken")["current"], window(player)
    changes = ledger(ada, "Ken")
    expect(changes).to_have_count(1)

    wound = gm.play("wounds", character="ken", **harm)
    expect(changes.first.locator(".difference")).to_have_text(f"{MINUS}2{whole} → {whole - 2}")
    gm.rewind("void", wound, reason="It missed.")
    expect(changes.first).to_contain_text("It missed.")
    expect(changes.locator(".difference b")).to_have_text(["+2", f"{MINUS}2", str(whole)])
    expect(ada.dialog.get_by_role("img")).to_have_accessible_name(
        f"Health over 3 steps: lowest {whole - 2}, highest {whole}"
    )

    offered = ada.dialog.locator("option:not([value=''])").evaluate_all("all => all.map(each => each.value)")
    assert sorted(offered) == sorted({each["field"] for each in gm.get("/characters/ken/ledger")["items"]})
    fill(ada.dialog, number=other)
    expect(changes).to_have_count(1)
    expect(ada.dialog.get_by_role("img")).to_have_accessible_name(re.compile(f"^{other} over 1 step:"))


@pytest.mark.parametrize("system", GAMES)
def test_each_number_that_a_click_does_not_roll_opens_its_own_ledger(table, window, system):
    gm = table(system)
    gm.create("ken", secret=False)
    watcher = window(gm.invite("Sam", "spectator"))
    numbers = watcher.card("Ken").get_by_title("See the ledger")
    expect(numbers.first).to_be_visible()
    chosen = []
    for number in numbers.all():
        number.click()
        expect(watcher.dialog.locator(".standing")).to_have_text(re.search(rf"{MINUS}?\d+", number.inner_text())[0])
        chosen.append(watcher.dialog.get_by_label("Number").input_value())
        watcher.page.keyboard.press("Escape")
    assert len(set(chosen)) == len(chosen) > 2


def test_a_ledger_tells_a_hidden_cause_once_it_is_revealed_and_shows_a_long_past_in_parts(table, window):
    gm = table("generic")
    player = gm.invite()
    player.create("ken", tracks=[{"name": "hp", "max": 99}])
    for value in range(10):  # more than a page of the API's, and none of them asked for
        gm.play("sheet-changes", character="ken", stats=[{"name": f"s{n}", "value": value} for n in range(100)])
    for _ in range(50):
        hidden = gm.play("wounds", character="ken", amount=1, visibility="gm")
    ada = window(player)
    changes = ledger(ada, "Ken")
    expect(changes).to_have_count(50)
    expect(changes.first).to_contain_text("The cause is hidden.")
    gm.post("/reveals", target=hidden["action"])
    expect(changes.first).to_contain_text("Ken loses 1 hp")
    press(ada.dialog, "Show earlier")
    expect(changes.last).to_contain_text("99to begin")

    gm.patch("/characters/ken", owner=None, secret=True)
    expect(ada.dialog.get_by_role("alert")).to_contain_text("secret")
    gm.patch("/characters/ken", secret=False)
    expect(changes).to_have_count(53)  # the number went, and came back
    expect(ada.dialog.get_by_role("alert")).to_have_count(0)


def test_a_ledger_reads_one_number_from_near_the_head_and_more_only_when_asked(table, window):
    gm = table("generic")
    gm.create("ken", tracks=[{"name": "hp", "max": 99}, {"name": "luck"}])
    gm.play("sheet-changes", character="ken", remove=["luck"])
    dream = [gm.post("/rolls", notation="d6") for _ in range(120)]
    gm.rewind("back", dream[0])
    for _ in range(51):
        gm.play("wounds", character="ken", amount=1)
    mira = window(gm)
    changes = ledger(mira, "Ken")
    expect(changes).to_have_count(50)
    asked = [httpx.URL(each.url).params for each in mira.requests if "/ledger?" in each.url]
    assert {each["field"] for each in asked} == {"health"}
    assert min(int(each["after"]) for each in asked) == gm.get()["head"]["seq"] - 250 > 0

    press(mira.dialog, "Show earlier")
    expect(changes).to_have_count(52)
    expect(mira.dialog.get_by_role("button", name="Show earlier")).to_have_count(0)
    fill(mira.dialog, number="Add those that are gone…")
    fill(mira.dialog, number="Luck")
    expect(changes.locator(".difference b")).to_have_text(["Gone", "0"])


def test_the_rulings_say_whom_they_helped_and_which_were_undone(table, window):
    gm = table()
    gm.create("ken")
    wound, ada = gm.play("wounds", character="ken"), window(gm.invite())
    rulings = ada.go("Rulings")
    expect(rulings).to_contain_text("No rulings have been made.")

    ruling = gm.rewind("void", wound, reason="He had ducked.")
    card = rulings.get_by_role("article", name=f"Ruling {ruling['action']}")
    expect(card.get_by_role("heading")).to_have_text(f"Voided #{wound['action']}")
    expect(card.locator("q")).to_have_text("He had ducked.")
    expect(card.get_by_role("listitem")).to_contain_text(wound["events"][0]["text"])
    expect(card.get_by_role("row", name="Wounds")).to_have_text("Wounds10")

    undoing = gm.rewind("restore", ruling)
    expect(card).to_contain_text(f"Undone by ruling #{undoing['action']}")
    expect(rulings.get_by_role("heading", level=3).first).to_have_text(f"Undid #{ruling['action']}")
    gm.patch(f"/members/{gm.id}", name="Mirabel")
    expect(card).to_contain_text("Mirabel")
    press(card, f"Explain action {wound['action']}")
    expect(ada.dialog).to_contain_text(wound["events"][0]["text"])


def test_a_player_finds_a_hidden_ruling_by_its_effect_until_it_is_revealed(table, window):
    gm = table("generic")
    gm.create("ken")
    wound = gm.play("wounds", character="ken", amount=5, visibility="gm")
    gm.rewind("amend", wound, changes={"amount": 2}, reason="A blunt trap.")
    card = window(gm.invite()).go("Rulings").get_by_role("article")
    expect(card.get_by_role("heading")).to_have_text("A hidden ruling")
    expect(card.get_by_role("row", name="Health")).to_contain_text("18 of 20")
    expect(card).not_to_contain_text("trap")
    gm.post("/reveals", target=wound["action"])
    expect(card.get_by_role("heading")).to_have_text(f"Amended #{wound['action']}")
    expect(card).to_contain_text("A blunt trap.")


def test_long_lists_of_rulings_and_sittings_begin_with_the_latest(table, window):
    gm = table()
    for number in range(1, 22):
        gm.rewind("void", gm.post("/rolls", notation="d6"), reason=f"Cocked die {number}")
    for _ in range(5):
        gm.post("/sittings")
    mira = window(gm)
    for view, shown, oldest in (("Rulings", 20, "Cocked die 1"), ("Sittings", 5, "Sitting 1")):
        panel = mira.go(view)
        expect(panel.get_by_role("article")).to_have_count(shown)
        press(panel, "Show earlier")
        expect(panel.get_by_role("article")).to_have_count(shown + 1)
        expect(panel.get_by_role("article").last.get_by_text(oldest, exact=True)).to_be_visible()
        expect(panel.get_by_role("button", name="Show earlier")).to_have_count(0)


def test_a_sittings_recap_counts_what_is_hidden_and_leads_to_its_dice_and_transcript(table, window):
    gm = table()
    player = gm.invite()
    player.create("ken")
    player.post("/rolls", notation="d6")
    ada = window(player)
    first, second = (ada.go("Sittings").get_by_role("article", name=f"Sitting {number}") for number in (1, 2))
    expect(first).to_contain_text("with Mira and Ada")

    gm.post("/rolls", notation="d20", visibility="gm")
    expect(first.get_by_role("definition")).to_have_text(["1", "1", "0", "0", "1"])
    gm.post("/sittings")
    gm.play("wounds", character="ken")
    player.post("/rolls", notation="d8")
    expect(second.get_by_role("row", name="Ken").get_by_role("cell")).to_have_text(["3 / 3", "2 / 3, hurt"])
    expect(second).to_contain_text("In play")
    expect(first).not_to_contain_text("In play")

    press(second, "Ken")
    expect(ada.dialog).to_contain_text("The ledger of Ken")
    press(ada.dialog, "Close")
    with ada.page.expect_download() as download:
        press(first, "Save transcript")
    assert download.value.suggested_filename == "The Sunken Keep, sitting 1.md"
    assert download.value.path().read_bytes() == player.request("GET", "/transcript?sitting=1").content
    press(first, "Its dice")
    expect(ada.panel("Dice").locator("figcaption strong")).to_have_text(["Ada · d6"])
