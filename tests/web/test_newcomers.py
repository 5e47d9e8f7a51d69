"""From an invitation's link to a character."""

from playwright.sync_api import expect

from tests.support.servers import ADMIN_KEY
from tests.web.windows import PHONE, fill, last_command, press


def join_link(seat, **terms):
    return f"{seat.server.url}/#join={seat.post('/invitations', role='player', **terms)['code']}"


def test_an_invitation_leads_to_a_character_with_the_playbooks_own_choices(table, window):
    seat = table("wym")
    link = join_link(seat, uses=1)
    bo = window(f"{link}).%20", viewport=PHONE)
    fill(bo.page, your_name=" Bo ")
    press(bo.page, "Join the game")

    expect(bo.dialog.get_by_role("heading")).to_have_text("New character")
    expect(bo.dialog.get_by_label("Owner").or_(bo.dialog.get_by_label("Secret"))).to_have_count(0)
    fill(bo.dialog, name="Pip", playbook="Jog", option="Dance")
    fill(bo.dialog, playbook="Clumsy", feet=-1)
    expect(bo.dialog.get_by_role("group", name="Option").locator("label")).to_have_text(["Fall", "Drop", "Break"])
    expect(bo.dialog.locator(".budget")).to_have_text("Left to deal out: −1, −2")  # noqa: RUF001
    expect(bo.dialog.locator(".action-preview")).to_have_text("Still needed: Arms, Fingers, Option, Ability.")
    fill(bo.dialog, arms=-1, fingers=0, option="Drop", ability="Lucky")
    expect(bo.dialog.locator(".objection")).to_contain_text("The clumsy's stats are -1, -1, -2")
    bo.submit("Create", fingers=-2)
    expect(bo.panel("Characters")).to_be_focused()
    press(bo.card("Pip"), "Move with arms and drop")
    expect(bo.card("Pip").locator(".result").get_by_role("button", name="Use lucky")).to_be_visible()
    assert last_command(seat) == {"character": "pip", "stat": "arms", "option_applies": True}
    assert "token" not in bo.page.url

    bo.page.goto(link)
    expect(bo.page.get_by_role("alert")).to_contain_text("is used up")
    bo.page.get_by_role("link", name="Go back to The Sunken Keep as Bo").click()
    bo.expect_connection("Live")
    assert [member["name"] for member in seat.get()["members"]] == ["Mira", "Bo"]


def test_a_build_says_what_is_left_to_spend_and_is_a_few_keys_away(table, window):
    seat = table("jit")
    for _ in range(20):
        seat.post("/rolls", notation="d6")
    ada = window(seat.invite())
    for key in ("Tab", "Enter", "Tab"):
        ada.page.keyboard.press(key)
    expect(ada.page.get_by_role("button", name="New character")).to_be_focused()

    press(ada.page, "Make your character")
    fill(ada.dialog, name="Ken", dexterity=8, agility=5)
    expect(ada.dialog.locator(".budget")).to_have_text("12 of 25 points left to spend")
    fill(ada.dialog, intelligence=5, life=5, strength=4)
    expect(ada.dialog.locator(".budget")).to_have_text("2 points over the 25 to spend")
    expect(ada.dialog.locator(".objection")).to_contain_text("karma of -3")
    fill(ada.dialog, dexterity=5)
    expect(ada.dialog.locator(".action-preview")).to_contain_text("Karma 1")
    ada.submit("Create")
    expect(ada.page.get_by_role("button", name="Make your character")).to_have_count(0)


def test_signatures_are_a_field_for_each_stat_where_they_are_played(table, window):
    seat = table("3d", options={"extra_stats": ["magic"]})
    gm = window(seat)
    press(gm.page, "New character")
    signatures = gm.dialog.get_by_role("group", name="Signatures")
    expect(signatures).to_be_hidden()
    seat.patch("", options={"signatures": True})
    expect(signatures.locator("label")).to_have_text(["Object", "Speech", "Action", "Magic"])
    gm.submit("Create", name="Ken", magic="Hex: the long one")
    assert seat.sheet("ken")["signatures"] == {"magic": "Hex: the long one"}
    press(gm.card("Ken"), "Use the signature Hex: the long one")
    expect(gm.card("Ken").locator(".result")).to_contain_text("success")


def test_a_generic_session_is_set_up_in_the_lobby(server, window):
    gm = window(server.url)
    fill(gm.page, name="The wastes")
    gm.page.get_by_role("radio", name="Any game").check()
    gm.page.get_by_text("House rules").click()
    press(gm.page, "Add to tracks")
    fill(gm.page.get_by_role("group", name="Tracks"), name="hp", max=6)
    press(gm.page, "Start the session")
    gm.page.get_by_label("Operator key").first.fill(ADMIN_KEY)
    press(gm.page, "Start the session")
    press(gm.dialog, "I have saved it")
    expect(gm.entry(1)).to_contain_text("Opens The wastes, with the rulebook Any game", ignore_case=True)

    press(gm.page, "New character")
    fill(gm.dialog, name="Jo")
    press(gm.dialog, "Add to stats")
    fill(gm.dialog.get_by_role("group", name="Stats"), name="cool", value=1)
    gm.submit("Create")
    expect(gm.card("Jo")).to_contain_text("6 / 6")
    expect(gm.card("Jo").get_by_role("button", name="Roll 1d20 + cool")).to_be_visible()
