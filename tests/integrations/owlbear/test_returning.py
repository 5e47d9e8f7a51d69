"""A player whose browser has forgotten their seat, as Safari does when it quits. A new context stands in for that."""

import base64
import json
import re

from cryptography.hazmat.primitives.asymmetric.padding import MGF1, OAEP
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import load_der_public_key
from playwright.sync_api import expect

from tests.web.windows import press

CHANNEL = "app.rollbook/seat"


def code_of(tab):
    asking = tab.popover.get_by_text("Tell them your code")
    return re.search(r"\d{6}", asking.inner_text())[0]


def test_one_click_gives_the_seat_back_and_newcomers_can_still_join(table, tab, room):
    gm = table()
    mira = tab("Mira", role="GM").connect(gm)
    tab("Ada").toggle().expect_live().leave()
    members = gm.get()["members"]

    ada = tab("Ada")  # who does nothing but open the room
    expect(mira.badge).to_have_text("1")
    mira.until(lambda: "Ada asks for their seat" in mira.told_the_host(), True)
    expect(mira.popover.get_by_text("Ada asks for their seat")).to_contain_text(code_of(ada.toggle()))
    press(mira.popover, "Give Ada their seat")
    ada.expect_live()
    expect(ada.popover.locator("header").first).to_contain_text("Ada")
    expect(mira.popover.get_by_text("asks for their seat")).to_have_count(0)
    expect(mira.badge).to_have_text("")
    assert gm.get()["members"] == members
    assert "rb_" not in json.dumps(room.state) + mira.told_the_host() + ada.told_the_host()

    tab("Bo").toggle().expect_live()


def test_a_seat_goes_only_to_the_one_device_that_the_gm_chose(table, tab, room):
    gm = table()
    mira = tab("Mira", role="GM").connect(gm)
    tab("Ada").toggle().expect_live().leave()
    give = mira.popover.get_by_role("button", name="Give Ada their seat")

    ada, other = tab("Ada").toggle(), tab("Eve", id="id-of-Ada").toggle()
    assert code_of(ada) != code_of(other)
    mira.expect_problem("More than one device asks for the seat of Ada")
    expect(give).to_have_count(0)
    other.leave()
    expect(give).to_be_visible()

    # An answer that holds another member's token is passed over.
    [key] = [each["metadata"][CHANNEL]["key"] for each in room.state["party"].values() if each["name"] == "Ada"]
    padding = OAEP(MGF1(SHA256()), SHA256(), None)
    answer = load_der_public_key(base64.b64decode(key)).encrypt(gm.invite("Eve").token.encode(), padding)
    with ada.page.expect_response("**/me*"):
        room.change(broadcast={"channel": CHANNEL, "data": base64.b64encode(answer).decode(), "connectionId": "eve"})

    # A GM's seat is never offered.
    member = gm.get()["members"][1]["id"]
    gm.patch(f"/members/{member}", role="gm")
    expect(give).to_have_count(0)
    gm.patch(f"/members/{member}", role="player")
    for invitation in gm.get("/invitations")["items"]:
        gm.request("DELETE", f"/invitations/{invitation['id']}").raise_for_status()
    expect(ada.popover.get_by_role("heading", name="Take your seat")).to_be_visible()
    give.click()
    expect(ada.expect_live().popover.locator("header").first).to_contain_text("Ada")
    assert gm.get("/invitations")["items"] == []
