"""The page's tab of dice statistics."""

import pytest
from playwright.sync_api import expect

from tests.web.windows import DESKTOP, PHONE, press


def rows(dice, name):
    return dice.get_by_role("table", name=name).locator("tbody")


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_it_says_who_rolled_how_well_and_how_each_evening_went(table, window, viewport):
    gm = table("generic")
    ada = gm.invite()
    ada.post("/generic/characters", id="ken", name="<b>Ken</b>")
    gm.post("/rolls", notation="100d20", faces=[*range(1, 21)] * 5)
    ada.post("/rolls", notation="8d20", faces=[1, 2, 3, 4, 5, 6, 7, 12], character="ken")
    gm.post("/sittings")
    ada.post("/rolls", notation="12d20", faces=[20] * 12, character="ken")
    gm.post("/rolls", notation="d20", visibility="gm")
    player = window(ada, viewport=viewport)
    dice = player.go("Dice")

    expect(dice).to_contain_text(
        "Ada rolled best, averaging 14.0, and Mira worst, at 10.5. In all, 120 d20s averaged 11.1"
    )
    expect(dice).to_contain_text("The dice of Ada may be more than luck.")
    hers, gms = rows(dice, "Players").first, rows(dice, "Players").last
    expect(hers.get_by_role("rowheader")).to_have_text("Ada 20 rolls more than luck?")
    expect(hers.get_by_role("cell")).to_contain_text(["14.0 fair: 10.5", "1 fair: 1", "12 fair: 1", "Too many 20s"])
    expect(gms.get_by_role("rowheader")).to_have_text("Mira 100 rolls just luck")
    expect(rows(dice, "Characters").locator("strong")).to_have_text(["<b>Ken</b>"])

    expect(rows(dice, "Evenings").last).to_contain_text("108 rolls")
    expect(dice.get_by_label("Evenings of").locator(":checked")).to_have_text("Everybody")
    dice.get_by_label("Evenings of").select_option(label="<b>Ken</b>")
    expect(rows(dice, "Evenings").locator("td:nth-child(2) b")).to_have_text(["20.0", "5.0"])
    expect(dice).to_contain_text("The best evening was sitting 2")
    ada.post("/rolls", notation="d20", faces=[7], character="ken")
    expect(rows(dice, "Evenings").locator("td:nth-child(2) b")).to_have_text(["19.0", "5.0"])
    assert dice.evaluate("panel => panel.scrollWidth <= panel.clientWidth")

    with player.page.expect_popup() as method:
        dice.get_by_role("link", name="How this is worked out").click()
    expect(method.value.get_by_role("heading", level=1)).to_have_text("How the dice are judged")


def test_a_long_list_is_shown_on_request(table, window):
    gm = table()
    for _ in range(13):
        gm.post("/rolls", notation="d20")
        gm.post("/sittings")
    dice = window(gm).go("Dice")
    expect(rows(dice, "Evenings")).to_have_count(12)
    press(dice, "Show all 13 evenings")
    expect(rows(dice, "Evenings")).to_have_count(13)


def test_a_game_without_d20s_has_verdicts_and_charts(table, window):
    seat = table()
    seat.post("/rolls", notation="12d6", faces=[6] * 12)
    seat.invite().post("/rolls", notation="4dF", faces=[1, 1, 2, 3])
    dice = window(seat).go("Dice")

    fudge, d6 = dice.get_by_role("figure").first, dice.get_by_role("figure").last
    expect(d6.locator(".tag")).to_have_attribute("data-tone", "mixed")
    expect(d6).to_contain_text("Too many 6s. Fair dice are this far out less than once in a million.")
    expect(fudge).to_contain_text("Ada · dF")
    expect(fudge).to_contain_text("average \u22120.25 (fair: 0)")
    expect(fudge.get_by_role("img")).to_have_accessible_name("\u2212 fell 2 times, 0 fell 1 time, + fell 1 time")
    expect(dice.locator(".rows strong")).to_have_text(["Everybody", "Ada", "Mira"])
    expect(dice.locator(".rows .tag")).to_have_text(["more than luck?", "too soon to tell", "more than luck?"])
    expect(dice.get_by_role("table")).to_have_count(0)


def test_it_keeps_up_with_play_and_forgets_a_failure(table, window):
    seat = table()
    gm = window(seat)
    dice = gm.go("Dice")
    expect(dice).to_contain_text("No dice have fallen yet")

    gm.page.route("**/dice-stats?*", lambda route: route.abort())
    seat.post("/rolls", notation="d6")
    expect(dice.get_by_role("alert")).to_be_visible()
    gm.page.unroute_all()
    expect(dice.get_by_role("figure")).to_contain_text("Mira · d6")
    expect(dice.get_by_role("alert")).to_have_count(0)
    seat.patch(f"/members/{seat.id}", name="Mirabel")
    expect(dice.get_by_role("figure")).to_contain_text("Mirabel · d6")
