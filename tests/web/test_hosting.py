"""A club's server, from the operator's first link to a campaign's sequel and its deletion."""

from playwright.sync_api import expect

from tests.support.servers import ADMIN_KEY, Server
from tests.web.windows import PHONE, fill, press


def copied_link(window):
    link = window.dialog.get_by_label("Link", exact=True).input_value()
    expect(window.dialog).to_have_count(1)  # the form that made the link closes by itself
    press(window.dialog, "Close")
    return link


def saved(window, button):
    with window.page.expect_download() as download:
        press(window.page, button)
    return download.value.path()


def test_the_operator_gives_a_gm_a_link_and_looks_after_the_session(database, window):
    with Server(database_url=database) as server:
        operator = window(server.url)
        operator.page.get_by_role("link", name="For the operator").click()
        expect(operator.page.get_by_role("heading", name="Hosting")).to_be_visible()
        fill(operator.page, operator_key=ADMIN_KEY)
        press(operator.page, "Open")
        press(operator.page, "New key")
        fill(operator.dialog, for_whom="Mira", sessions=1)
        press(operator.dialog, "Make the link")
        host_link = copied_link(operator)

        gm = window(f"{host_link}.", viewport=PHONE)
        fill(gm.page, name="Ashes", your_name="Mira")
        gm.page.get_by_role("radio", name="WTFM").check()
        assert "rh_" not in gm.page.url + gm.page.content()
        press(gm.page, "Start the session")
        own_link = copied_link(gm)
        gm.page.reload()
        press(gm.page, "Save your link")
        assert own_link in saved(gm, "Save as a file").read_text()
        press(gm.dialog, "I have saved it")
        gm.page.reload()
        expect(gm.go("Table")).to_contain_text("The log takes 0.1 of 1,024 MiB")
        expect(gm.page.get_by_role("button", name="Save your link")).to_have_count(0)

        sessions = operator.page.get_by_role("list", name="Sessions")
        fill(operator.page, show="Idle for a year")
        fill(operator.page, show="All sessions")
        expect(sessions).to_contain_text("Run by Mira · Key of Mira")
        press(sessions, "Storage")
        operator.dialog.get_by_label("Limit in MiB").fill("2048")
        operator.submit("Set the limit")
        expect(gm.panel("Table")).to_contain_text("of 2,048 MiB")
        press(sessions, "New GM link")
        press(operator.dialog, "Make a new link")
        gm.page.goto(copied_link(operator))
        expect(gm.entries.first).to_contain_text("replaces the token of Mira")

        gm.page.get_by_role("link", name="Your sessions").click()
        fill(gm.page, name="Another")
        gm.page.get_by_role("radio", name="WTFM").check()
        press(gm.page, "Start the session")
        expect(gm.page.get_by_role("alert")).to_contain_text("may hold 1 session")
        press(operator.page, "End")
        operator.submit("End the key")
        press(gm.page, "Start the session")
        expect(gm.page.get_by_role("alert")).to_contain_text("link no longer works")
        press(sessions, "Erase")
        operator.submit("Erase", type_erase_to_confirm=" Erase")
        expect(sessions.get_by_role("listitem")).to_have_count(0)


def test_a_second_device_is_told_how_to_bring_the_seat(table, window):
    seat = table()
    seat.invite("Bo")
    bo = window(f"{seat.server.url}/#join={seat.post('/invitations', role='player')['code']}", viewport=PHONE)
    expect(bo.page.get_by_role("heading", level=1)).to_have_text("The Sunken Keep")
    expect(bo.page.get_by_role("main")).to_contain_text("Run by Mira")
    expect(bo.page.get_by_role("main")).to_contain_text("press My link")
    fill(bo.page, your_name="bo")
    press(bo.page, "Join the game")
    expect(bo.page.get_by_role("alert")).to_contain_text("bo is at this table already")
    assert len(seat.get()["members"]) == 2

    bo.page.get_by_label("I am somebody else").check()
    press(bo.page, "Join the game")
    expect(bo.dialog.get_by_role("heading")).to_have_text("New character")
    assert len(seat.get()["members"]) == 3


def test_a_character_moves_on_and_the_campaign_is_deleted_and_kept_and_left(table, window):
    seat, sequel = table(), table(name="The Return")
    adas, heir = seat.invite(), sequel.invite()
    adas.create("ken")
    gm, ada = window(seat), window(adas, viewport=PHONE)
    press(gm.go("Table"), "Delete the session")
    fill(gm.dialog, type_delete_to_confirm="no")
    press(gm.dialog, "Delete")
    expect(gm.dialog.get_by_role("alert")).to_contain_text("Type delete")
    gm.submit("Delete", type_delete_to_confirm="delete")
    expect(ada.page.locator(".banner")).to_contain_text("It will be erased on")
    assert saved(ada, "Save your archive").read_bytes() == adas.archive()

    press(ada.go("Table"), "Export a character")
    file = saved(ada, "Save the file")
    press(ada.dialog, "Close")
    next_gm = window(sequel)
    press(next_gm.go("Table"), "Import a character")
    next_gm.dialog.get_by_label("Character file").set_input_files(__file__)
    press(next_gm.dialog, "Import")
    expect(next_gm.dialog.get_by_role("alert")).to_contain_text("no character file")
    next_gm.dialog.get_by_label("Character file").set_input_files(file)
    next_gm.submit("Import", owner="Ada")
    expect(next_gm.card("Ken")).to_be_visible()
    assert sequel.get("/characters/ken")["owner"] == heir.id
    expect(next_gm.explain(sequel.get()["head"]["seq"])).to_contain_text(seat.session)

    press(gm.page, "Call it off")
    gm.submit("Keep it")
    press(ada.panel("Table"), "Leave the table")
    press(ada.dialog, "Leave")
    expect(ada.page.get_by_role("heading", name="Start a session")).to_be_visible()
    expect(ada.page.get_by_role("link", name="The Sunken Keep")).to_have_count(0)
    assert [member["name"] for member in seat.get()["members"]] == ["Mira"]
