"""Connecting a room, and how each device comes by its seat."""

import json
import re

from playwright.sync_api import expect

from tests.integrations.owlbear.rooms import Room
from tests.web.windows import link, press

CONNECTION = "app.rollbook/connection"


def names(gm):
    return [member["name"] for member in gm.get()["members"]]


def my_link(tab):
    press(tab.go("Table"), "My link")
    return tab.dialog.get_by_role("textbox").input_value()


def test_a_room_is_connected_once_and_players_join_by_opening_it(table, tab, room, server):
    gm, ada = table(), tab("Ada").toggle()
    bo = gm.invite("Bo")
    expect(ada.popover.get_by_text("The GM has not connected this room")).to_be_visible()
    mira = tab("Mira", role="GM").toggle()
    for pasted, cause in [
        (server.url, "not a member's own link"),
        (link(bo), "Bo, who is not a GM"),
        (link(gm)[:-1], "all of it was copied"),
        (link(gm)[:-8] + "0" * 8, f"talks to {server.url} only"),
    ]:
        mira.paste(pasted, "Connect")
        mira.expect_problem(cause)
    room.change(metadata={"another/extension": "x" * 16_300})
    mira.paste(link(gm), "Connect")
    mira.expect_problem("the room's 16 kB")
    room.change(metadata={"another/extension": ""})
    mira.paste(f" <{link(gm).upper()}>/ ", "Connect")
    mira.expect_live()

    ada.expect_live()  # her two frames both tried to join
    room.change(busy=True)
    cy = tab(" Çy 🎲 ")  # who never opens the popover
    cy.page.wait_for_function("window.standIn?.heard.some(({ id }) => id === 'OBR_PLAYER_GET_ROLE')")
    room.change(busy=False)
    cy.until(lambda: names(gm), ["Mira", "Bo", "Ada", "Çy 🎲"])
    everything = json.dumps(room.state) + "".join(each.told_the_host() for each in (mira, ada, cy))
    assert "ri_" in everything and "rb_" not in everything

    for each in (mira, ada):
        each.page.reload()
        each.toggle().expect_live()
    assert len(names(gm)) == 4 and len(gm.get("/invitations")["items"]) == 1
    assert my_link(mira) == link(gm)


def test_saying_that_one_is_somebody_else_opens_nothing(table, tab, room):
    gm = table()
    mira = tab("Mira", role="GM").connect(gm)
    ada = tab("Ada").toggle().expect_live()

    elsewhere = tab("Mira", role="GM").toggle()
    elsewhere.expect_problem("This device has no seat")
    elsewhere.paste(link(table()), "Take my seat")
    elsewhere.expect_problem("another session")

    phone = tab("Ada").toggle()
    phone.expect_problem("You have joined this session before")
    phone.paste(my_link(ada), "Take my seat")
    phone.expect_live()
    assert names(gm) == ["Mira", "Ada"]

    with Room() as other_site:  # which has copied all that the room knows, and frames the extension in Mira's browser
        other_site.change(metadata=room.state["metadata"])
        tab("Mira", role="GM", room=other_site, beside=mira).toggle().expect_problem("This device has no seat")


def test_the_gm_removes_a_player_stops_inviting_and_disconnects(table, tab, room):
    gm = table()
    gm.create("ken")
    room.place("Ken")
    mira = tab("Mira", role="GM").connect(gm)
    mira.link("Ken")
    ada = tab("Ada").toggle()
    ada.expect_bars(Ken=("3 / 3", 1))

    press(mira.go("Table"), "Stop inviting")
    expect(mira.popover.get_by_text("Nobody new can join")).to_be_visible()
    gm.request("DELETE", f"/members/{gm.get()['members'][1]['id']}").raise_for_status()
    ada.expect_problem("revoked")
    ada.expect_bars()
    expect(ada.badge).to_have_text("!")
    ada.popover.get_by_text("Other ways").click()
    press(ada.popover, "Join as a new player")
    ada.expect_problem("was ended")

    ended = room.state["metadata"][CONNECTION]
    press(mira.popover, "Invite again")
    expect(mira.popover.get_by_text("Anybody who opens this room")).to_be_visible()
    mira.until(lambda: room.state["metadata"][CONNECTION] != ended, True)
    assert names(gm) == ["Mira"]
    press(ada.popover, "Join as a new player")
    ada.expect_live().expect_bars(Ken=("3 / 3", 1))

    press(mira.popover, "Disconnect")
    press(mira.dialog, "Disconnect")
    expect(mira.popover.get_by_role("heading", name="Connect this room")).to_be_visible()
    ada.expect_bars()
    assert gm.get("/invitations")["items"] == []


def test_with_cookies_disabled_and_no_scene_a_seat_lasts_as_long_as_the_tab(table, tab, room):
    gm = table()
    gm.create("ken")
    room.place("Ken")
    room.change(ready=False, metadata={CONNECTION: "what another program left here"})
    mira = tab("Mira", role="GM", blocks="all cookies").connect(gm)
    ada = tab("Ada", blocks="all cookies").toggle().expect_live()
    for each in (mira, ada):
        each.toggle().toggle().expect_live()
        expect(each.popover.get_by_text("This browser forgets your seat")).to_be_visible()
    expect(mira.go("Character").get_by_role("article", name="Ken")).to_be_visible()

    room.change(ready=True)
    mira.link("Ken")
    gm.play("wounds", character="ken")
    ada.expect_bars(Ken=("2 / 3", 0.67))

    saved = my_link(ada)
    ada.page.reload()
    ada.toggle().paste(re.search(r"rb_.*", saved)[0], "Take my seat")
    ada.expect_live().expect_bars(Ken=("2 / 3", 0.67))
    assert names(gm) == ["Mira", "Ada"]


def test_with_third_party_cookies_blocked_a_seat_outlasts_a_reload(table, tab):
    gm = table()
    mira = tab("Mira", role="GM", blocks="third-party cookies").connect(gm)
    ada = tab("Ada", blocks="third-party cookies").toggle().expect_live()
    for each in (mira, ada):
        each.page.reload()
        each.toggle().expect_live()
        expect(each.popover.get_by_text("This browser forgets your seat")).to_have_count(0)
        storage = each.popover.locator("html").evaluate("() => { try { localStorage } catch { return 'forbidden' } }")
        assert storage == "forbidden"
        assert [cookie["path"] for cookie in each.page.context.cookies()] == ["/integrations/owlbear"]
    assert names(gm) == ["Mira", "Ada"]


def test_a_popover_that_loads_with_the_room_keeps_up_while_it_is_hidden(table, tab, room):
    gm = table()
    gm.create("ken")
    room.place("Ken")
    mira = tab("Mira", role="GM", popover="kept").connect(gm).toggle()
    mira.link("Ken")
    ada = tab("Ada", popover="kept")  # her two frames join at once
    ada.expect_bars(Ken=("3 / 3", 1))
    wound = gm.play("wounds", character="ken")["action"]
    for each in (mira, ada):
        each.expect_bars(Ken=("2 / 3", 0.67))
        expect(each.toggle().expect_live().entry(wound)).to_be_visible()
    assert names(gm) == ["Mira", "Ada"]
