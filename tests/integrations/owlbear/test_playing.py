"""The popover, from a first roll to a first rewind."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.seats import open_session
from tests.support.servers import Server, new_database
from tests.web.windows import fill, press

# An offer and what it asks, a wound, and the bar before and after that.
GAMES = {
    "wtfm": ("Roll Will", {}, {}, "3 / 3", ("2 / 3", 0.67)),
    "jit": ("Test Agility", {"test_difficulty": 10}, {"damage": 9}, "10 / 10", ("6 / 10", 0.6)),
    "wym": ("Move with feet", {}, {"segments": 3}, "6 / 6", ("3 / 6", 0.5)),
    "3d": ("Check action", {}, {"stat": "speech", "points": 11}, "33 / 33", ("22 / 33", 0.67)),
    "generic": ("Roll 1d20 + dex", {}, {"amount": 5}, "20 / 20", ("15 / 20", 0.75)),
}


def latest(seat):
    return seat.get("/events", order="desc", limit=1)["items"][0]["action"]


@pytest.mark.parametrize("system", GAMES)
def test_a_wound_is_disputed_and_rewound_and_an_offer_taken(system, table, tab, room):
    offer, answers, wound, whole, hurt = GAMES[system]
    gm = table(system)
    room.place("Ken")
    mira, ada = tab("Mira", role="GM").connect(gm), tab("Ada").toggle().expect_live()
    player = gm.get()["members"][1]["id"]
    gm.create("bo", owner=player)
    gm.create("ken", owner=player)
    ada.link("Ken")

    wounded = gm.play("wounds", character="ken", **wound)["action"]
    for each in (mira, ada):
        each.expect_bars(Ken=hurt)
    press(ada.explain(wounded), "Dispute")
    ada.submit("Send to the GM", reason="He had ducked.")
    expect(mira.badge).to_have_text("1")
    press(mira.popover, "Review")
    press(mira.dialog, "Make a ruling")
    mira.dialog.get_by_role("radio", name=re.compile("^Void")).check()
    expect(mira.dialog.locator(".preview:not([aria-busy])")).to_contain_text("Ken")
    mira.submit("Confirm the ruling", reason="So he had.")
    for each in (mira, ada):
        each.expect_bars(Ken=(whole, 1))
        expect(each.entry(wounded)).to_contain_text("So he had.")
    expect(mira.badge).to_be_empty()

    ada.go("Character")
    fill(ada.card("Ken"), **answers)
    press(ada.card("Ken"), offer)  # the selected token's, though Bo is first on her list
    expect(ada.card("Ken").locator(".result")).to_be_visible()
    (played, *_) = gm.events(after=latest(gm) - 1)
    assert (played["actor"], played["command"]["character"]) == (player, "ken")
    expect(mira.entry(played["action"])).to_contain_text("Ken")


def test_the_selection_chooses_among_ones_own_characters_and_a_list_needs_no_token(table, tab, room):
    gm = table("generic")
    mira, ada = tab("Mira", role="GM").connect(gm), tab("Ada").toggle()
    press(ada.go("Character"), "New character")
    ada.submit("Create", name="Bo")
    gm.create("ken", owner=gm.get()["members"][1]["id"])
    gm.create("hag", secret=True)
    for token, character in [("Crone", "Hag"), ("Knight", "Ken")]:
        room.place(token)
        mira.link(token, character)
    expect(ada.card("Bo")).to_be_visible()

    ada.select("Knight")
    expect(ada.card("Ken")).to_be_visible()
    fill(ada.popover, character_to_play="Bo")
    room.edit("Knight", rotation=90)
    ada.select("Crone")
    mira.select("Crone")
    expect(mira.go("Character").get_by_role("article", name="Hag")).to_be_visible()
    expect(ada.popover.get_by_role("article")).to_have_accessible_name("Bo")

    gm.patch(f"/members/{gm.get()['members'][1]['id']}", role="spectator")
    expect(ada.popover.get_by_role("navigation").get_by_role("button")).to_have_text(["Log", "Table"])
    gm.request("DELETE", "").raise_for_status()
    expect(ada.popover.get_by_text("It will be erased on")).to_be_visible()


def test_a_formula_is_rolled_behind_a_path_prefix_and_the_theme_is_the_hosts(table, tab, room, server):
    gm = table()
    mira = tab("Mira", role="GM", prefix="/games").connect(gm)
    gm.create("ken")
    room.place("Ken")
    mira.link("Ken")
    box = mira.go("Play").get_by_label("Dice formula")
    box.fill("2D1 - 5")
    box.press("Enter")
    expect(mira.popover.locator(".result")).to_contain_text("3")
    assert gm.events()[-1]["data"]["total"] == -3
    box = mira.go("Log").get_by_placeholder("Go to #")  # its form has no button
    box.fill(str(latest(gm)))
    box.press("Enter")
    expect(mira.dialog).to_contain_text("2d1")
    mira.page.keyboard.press("Escape")
    press(mira.go("Table"), "My link")
    expect(mira.dialog.get_by_role("textbox")).to_have_value(re.compile(f"^{server.url}/games/#"))
    assert [url for url in mira.requests if url.startswith(f"{server.url}/") and "/games/" not in url] == []

    expect(mira.popover.locator("html")).to_have_css("color-scheme", "dark")
    mira.page.evaluate("standIn.setTheme('LIGHT')")
    expect(mira.popover.locator("html")).to_have_css("color-scheme", "light")


def test_the_frames_share_a_stream_and_outlast_a_restart(postgres, tab, room):
    def streams():
        return float(re.search(r"^rollbook_open_streams (.*)", server.http.get("/metrics").text, re.MULTILINE)[1])

    def wound(bar):
        action = gm.play("wounds", character="ken")["action"]
        mira.expect_bars(Ken=bar)
        expect(mira.entry(action)).to_be_visible()
        mira.until(streams, 1)

    with Server(database_url=new_database(postgres)) as server:
        gm = open_session(server)
        gm.create("ken")
        room.place("Ken")
        mira = tab("Mira", role="GM", server=server).connect(gm)
        mira.link("Ken")
        wound(("2 / 3", 0.67))

        server.stop()
        expect(mira.popover.locator(".connection")).to_have_text("Reconnecting…")
        assert mira.bars() == {"Ken": ("2 / 3", 0.67)}
        server.start()
        wound(("1 / 3", 0.33))

        mira.toggle()  # whichever frame held the stream, the background page goes on
        gm.play("wounds", character="ken")
        mira.expect_bars(Ken=("Dead", 1))
        mira.until(streams, 1)
        mira.page.close()
