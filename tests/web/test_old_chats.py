"""Importing a campaign's past rolls from the lobby."""

import pytest
from playwright.sync_api import expect

from tests.chats.samples import MESSAGES, PASSWORD, ROLL20_PAGE, message, world
from tests.integrations.foundry.worlds import d20
from tests.support.servers import ADMIN_KEY
from tests.web.windows import press

# An upload's body does not reach Playwright, so the page's own `fetch` notes it.
NOTE_UPLOADS = """{
    const send = fetch;
    globalThis.uploads = [];
    globalThis.fetch = async (url, options) => {
        if (options?.body instanceof Blob) uploads.push(await options.body.text());
        return send(url, options);
    };
}"""


def choose(window, server, label, path):
    lobby = window(server.url, prepare=lambda page: page.add_init_script(NOTE_UPLOADS))
    lobby.page.get_by_text("Import a campaign's past rolls").click()
    lobby.page.get_by_label(label).set_input_files(path)
    press(lobby.page, "Import the rolls")
    return lobby


def import_with_the_key(lobby):
    """Gives what was sent."""
    form = lobby.page.locator("form", has_text="Import the rolls")
    form.get_by_label("Operator key").fill(ADMIN_KEY)
    press(form, "Import the rolls")
    expect(form).to_contain_text("Totals:")
    return "".join(lobby.page.evaluate("uploads"))


@pytest.mark.parametrize("core", [0.7, 12])
def test_a_worlds_folder_is_imported_without_its_secrets_and_leads_to_the_dice(window, server, tmp_path, core):
    long_talk = message("long", content="Words " * 10_000)
    messages = [message("gone", d20(1)), *MESSAGES, long_talk, {"_id": "gone", "$$deleted": True}]
    settings = [{"_id": "s", "key": "some-module.apiKey", "value": PASSWORD}]
    lobby = choose(window, server, "Foundry world", world(tmp_path / "barrow", messages, settings=settings, core=core))

    sent = import_with_the_key(lobby)
    assert "Böðvar" in sent and not any(secret in sent for secret in (PASSWORD, "a-large-map", "Words"))
    expect(lobby.page.get_by_text("Imported 7 rolls in 2 sittings, 3 of them hidden.")).to_be_visible()
    expect(lobby.page.get_by_text("Left out, messages whose dice are only in their HTML: 1.")).to_be_visible()

    lobby.page.get_by_role("link", name="See the dice").click()
    press(lobby.dialog, "I have saved it")
    expect(lobby.page.get_by_role("heading", name="The Barrow")).to_be_visible()
    expect(lobby.panel("Dice").get_by_text("Böðvar").locator("visible=true").first).to_be_visible()


def test_a_roll20_page_is_imported_without_its_talk(window, server, tmp_path):
    (page := tmp_path / "archive.html").write_text(ROLL20_PAGE, encoding="utf-16")
    lobby = choose(window, server, "Roll20 chat archive", page)
    assert "Words" not in import_with_the_key(lobby)
    expect(lobby.page.get_by_text("Imported 5 rolls in 2 sittings, 2 of them hidden.")).to_be_visible()


@pytest.mark.parametrize(("name", "kept"), [("000005.ldb", -20), ("MANIFEST-*", 0), ("*.log", 3)])
def test_a_cut_world_is_refused_before_anything_is_sent(window, server, tmp_path, name, kept):
    file = max((world(tmp_path / "barrow") / "data/messages").glob(name))
    file.write_bytes(file.read_bytes()[:kept])
    lobby = choose(window, server, "Foundry world", tmp_path / "barrow")
    expect(lobby.page.get_by_text("messages are locked, cut short or damaged")).to_be_visible()
    assert lobby.page.evaluate("uploads") == []
