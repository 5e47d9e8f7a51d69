"""The frame of the page, and its Table tab: members, invitations, settings, house rules and webhooks."""

import re

import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.support.constants import changed
from tests.support.receivers import LOOPBACK, Receiver, Reply
from tests.support.seats import answer, open_session
from tests.support.servers import Server
from tests.web.windows import PHONE, fill, link, press

OUT_OF_SIGHT = """within => [...within.querySelectorAll("button, select")]
  .filter(each => each.checkVisibility())
  .filter(each => (({ left, right }) => left < 0 || right > innerWidth)(each.getBoundingClientRect()))
  .map(each => each.textContent)"""


def rows(window, name):
    return window.page.get_by_role("list", name=name).get_by_role("listitem")


def test_an_invitation_is_made_copied_used_and_withdrawn(server, table, window):
    gm = window(table())
    gm.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(gm.page, "Invite a player")
    fill(gm.dialog, uses=3, lasts="A day")
    press(gm.dialog, "Make the link")
    invitation = gm.dialog.get_by_label("Link", exact=True).input_value()

    gm.page.reload()
    press(gm.go("Table"), "Link")
    press(gm.dialog, "Copy")
    expect(gm.dialog).to_contain_text("Copied.")
    assert gm.page.evaluate("navigator.clipboard.readText()") == invitation
    press(gm.dialog, "Close")

    bo = window(invitation)
    fill(bo.page, your_name="Bo")
    press(bo.page, "Join the game")
    expect(rows(gm, "Invitations")).to_have_text(re.compile("For 2 more playersMade by Mira. Ends "))
    press(gm.page, "Withdraw")
    gm.submit("Withdraw")
    expect(rows(gm, "Invitations")).to_have_count(0)
    answer(server.http.post("/v1/joins", json={"code": invitation.partition("#join=")[2], "name": "Cy"}), 401)


def test_an_invitation_leaves_the_list_when_it_expires(table, window):
    seat = table()
    gm = window(seat)
    seat.post("/invitations", role="player")
    seat.post("/invitations", role="spectator", expires_in_seconds=2)
    gm.go("Table")
    expect(rows(gm, "Invitations")).to_have_text([re.compile("any number of players.*Only the browser that made it")])


def test_members_are_added_renamed_and_given_roles(table, window):
    gm = window(table())
    press(gm.go("Table"), "Add a member")
    fill(gm.dialog, name="Ada")
    press(gm.dialog, "Make their link")
    ada = window(gm.dialog.get_by_label("Link", exact=True).input_value())
    press(gm.dialog, "Close")

    expect(ada.go("Table").get_by_role("button")).to_have_text(
        ["Edit", "My link", "Export a character", "Leave the table"]
    )
    press(ada.panel("Table"), "Edit")
    ada.submit("Save", name="Ada L.")
    press(rows(gm, "At the table").filter(has_text="Ada L."), "Edit")
    gm.submit("Save", role="GM")
    expect(ada.page.get_by_role("banner")).to_contain_text("Ada L. · GM")


def test_saving_with_no_change_just_closes(table, window):
    seat = table("generic", options={"tracks": [{"name": "xp"}], "bands": [{"outcome": "miss"}]})
    gm, head = window(seat), seat.get()["head"]
    for editor in ("Edit", "Edit settings", "Edit house rules"):
        press(gm.go("Table"), editor)
        gm.submit("Save")
    assert seat.get()["head"] == head


@pytest.mark.parametrize(
    ("system", "begun", "typed", "changed_to", "shown"),
    [
        ("wtfm", {}, {"wounds_to_die": 5}, {"wounds_to_die": 5}, "The wound that kills5"),
        ("jit", {"luck_cap": 9}, {"luck_cap": 20}, {"luck_cap": 20}, "can hold20"),
        ("3d", {"extra_stats": ["magic"]}, {"tie_succeeds": False}, {"tie_succeeds": False}, "succeedsno"),
        ("generic", {"tracks": [{"name": "grit"}]}, {"health": "grit"}, {"health": "grit"}, "token bargrit"),
    ],
)
def test_house_rules_change_in_play(table, window, system, begun, typed, changed_to, shown):
    seat = table(system, options=begun)
    before, gm, ada = seat.get()["options"], window(seat), window(seat.invite())
    rules = ada.go("Table")
    press(gm.go("Table"), "Edit house rules")
    expect(gm.dialog.get_by_text("Extra stats")).to_have_count(0)
    gm.submit("Save", **typed)
    expect(rules).to_contain_text(shown)
    assert seat.get()["options"] == before | changed_to


def test_a_rulebook_without_options_has_no_house_rules(table, window):
    settings = window(table("wym")).go("Table")
    expect(settings.get_by_role("heading", name="This session")).to_be_visible()
    for absent in ("House rules", "The game"):
        expect(settings.get_by_role("heading", name=absent)).to_have_count(0)


def test_webhooks_are_added_watched_and_removed(database, window):
    quick = changed({"webhooks.deliveries.POLL_SECONDS": 0.05, "webhooks.delivery.FIRST_WAIT_SECONDS": 0.02})
    with (
        Receiver(usual=Reply(500)) as program,
        Receiver(Reply(404)) as channel,
        Server(database_url=database, webhook_allow=LOOPBACK, env=quick) as sender,
    ):
        seat = open_session(sender)
        gm = window(seat)
        press(gm.go("Table"), "Add a webhook")
        gm.dialog.get_by_label("URL").fill(f" {program.url} ")
        gm.dialog.get_by_label("Also send what is hidden").check()
        press(gm.dialog, "Add")
        secret = gm.dialog.get_by_label("Secret", exact=True).input_value()
        press(gm.dialog, "Close")

        hidden, webhook = seat.post("/rolls", notation="d6", visibility="gm"), rows(gm, "Webhooks").first
        expect(webhook).to_contain_text(re.compile("Retrying Hidden events too.*1 event behind.*500"))
        program.usual = Reply()  # which moves no head
        expect(webhook).to_have_text(re.compile(r"Active.*Up to date\.Remove$"))
        delivered = program.requests[-1]
        assert Webhook(secret).verify(delivered.body, delivered.headers)["data"]["event"]["seq"] == hidden["action"]
        press(webhook, "Remove")
        gm.submit("Remove")

        press(gm.page, "Add a Discord feed")
        gm.dialog.get_by_label("URL").fill(channel.url)
        gm.submit("Add")
        seat.post("/notes", text="Is anybody there?")
        expect(rows(gm, "Webhooks")).to_have_text([re.compile("Stopped.*A Discord feed.*404")])
        assert "Is anybody there?" in channel.contents[0]
        press(rows(gm, "Webhooks").first, "Resume")
        gm.submit("Resume")
        expect(rows(gm, "Webhooks")).to_have_text([re.compile("Active.*Up to date")])
        assert channel.contents[1] == channel.contents[0]
        gm.page.close()


def test_a_table_that_was_out_of_reach_opens_by_itself(table, window):
    gm = window(link(table()), prepare=lambda page: page.route(re.compile(r"/me\b"), lambda route: route.abort()))
    expect(gm.page.get_by_role("heading")).to_have_text("The table is out of reach")
    gm.page.unroute_all()
    gm.expect_connection("Live")


def test_the_keyboard_reaches_each_panel_at_once(table, window):
    seat = table()
    for _ in range(30):
        seat.post("/rolls", notation="d6")
    gm = window(seat)
    for presses, panel in enumerate(("Characters", "Play", "Log"), 1):
        gm.page.reload()
        gm.expect_connection("Live")
        for key in ["Tab"] * presses:
            gm.page.keyboard.press(key)
        expect(gm.page.locator(":focus")).to_be_in_viewport()
        gm.page.keyboard.press("Enter")
        gm.page.keyboard.press("Tab")
        expect(gm.panel(panel).locator(":focus")).to_have_count(1)


def test_the_logs_tab_tells_of_what_others_did_while_it_was_out_of_sight(table, window):
    seat = table()
    ada = window(seat.invite(), viewport=PHONE)
    tab = ada.page.get_by_role("navigation").get_by_role("button", name="Log")
    ada.go("Characters")
    seat.post("/rolls", notation="d6")
    expect(tab).to_have_accessible_description("Something new has happened")
    ada.go("Log")
    expect(tab).to_have_accessible_description("")


def test_long_names_and_reasons_leave_every_button_on_a_phones_screen(table, window):
    seat = table("generic", name="S" * 200, gm_name="M" * 200, options={"health": "H" * 200})
    seat.invite("A" * 200)
    seat.post("/invitations", role="player")
    seat.create("ken", name="K" * 200, tracks=[{"name": "H" * 200, "max": 10**9}])
    seat.post("/rolls", notation="d20")
    seat.rewind("void", seat.play("wounds", character="ken", amount=10**8), reason="R" * 1000)
    gm = window(seat, viewport=PHONE)
    for view in ("Sittings", "Rulings", "Dice", "Proof", "Table"):
        panel = gm.go(view)
        expect(panel.locator(".empty")).to_have_count(0)
        assert panel.evaluate("panel => panel.scrollWidth") <= PHONE["width"], view
        assert gm.page.locator("body").evaluate(OUT_OF_SIGHT) == [], view
    press(gm.page, "Remove")
    assert gm.dialog.evaluate(OUT_OF_SIGHT) == []
    assert gm.dialog.get_by_role("heading").bounding_box()["height"] < PHONE["height"] / 8
    expect(gm.dialog.get_by_role("button", name="Remove")).to_be_in_viewport()
