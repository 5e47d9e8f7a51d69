"""The browser's own verifier, against the server's archives and against forged ones."""

import pytest
from playwright.sync_api import expect

from tests.proof.conftest import play_an_evening, play_with_spare_dice
from tests.proof.second_opinion import Archive
from tests.proof.shared_archives import CASES, OPERATORS_KEY, SEALED, SPARE_CASES, UNSEALED
from tests.proof.test_seal import amended_into_secret, brought_back_in_secret, made_secret
from tests.support.seats import open_session
from tests.support.servers import ADMIN_KEY, Server, new_database
from tests.web.windows import press


@pytest.fixture
def seat(table):
    gm = table()
    gm.post("/rolls", notation="20d6 + d1000000", entropy='é "🎲"\n\x7f\u2028', meta={"10": "a", "2": "b", "A": ""})
    gm.post("/notes", text="The gate is shut.", visibility="gm")
    gm.rewind("void", gm.post("/rolls", notation="d6", faces=[6]))
    return gm


def verified(proof):
    """The finding on the server's archive, whose key and head the browser then notes."""
    press(proof, "Verify")
    finding = proof.locator(".session-check .finding")
    expect(finding).to_be_visible()
    return finding


def checked(proof, content):
    """The finding on a file."""
    proof.locator("details").evaluate("fold => fold.open = true")
    file = {"name": "archive.jsonl", "mimeType": "text/plain", "buffer": bytes(content)}
    proof.get_by_label("Archive file").set_input_files(file)
    # By the keyboard, since a second click would have to wait out the half second in which it counts as a double one.
    proof.get_by_role("button", name="Check the file").press("Space")
    finding = proof.locator("details .finding")
    expect(finding).to_be_visible()
    return finding


def assert_finds(finding, tone, words):
    assert finding.get_attribute("data-tone") == tone and words in finding.inner_text(), finding.inner_text()


def test_a_player_verifies_around_what_is_hidden(seat, window):
    finding = verified(window(seat.invite()).go("Proof"))
    assert_finds(finding, "good", seat.session)
    expect(finding.locator("li")).to_have_text(
        [
            "8 events in an unbroken chain, 1 of them hidden.",
            "21 dice worked out again, and 1 rolled by hand.",
            "The signature is valid.",
            "Its stubs and statuses are sealed as the view of Ada.",
            "The content and dice of the hidden events.",
            "Whether the key or the log was replaced before now: this browser had noted neither.",
            "Whether the rules were applied to the dice.",
        ]
    )


@pytest.mark.parametrize("reader", ["gm", "player"])
@pytest.mark.parametrize(("play", "cases"), [(play_an_evening, CASES), (play_with_spare_dice, SPARE_CASES)])
def test_the_shared_archives(server, window, reader, play, cases):
    game = play(server)
    archives = {"gm": game.whole, "player": game.player.archive()}
    proof = window(getattr(game, reader)).go("Proof")
    verified(proof)
    outcomes = {SEALED: ("good", "The log verifies"), UNSEALED: ("good", "It has no seal and needs none")}

    wrong = {}
    for name, case in cases.items():
        if reader in case.readers:
            finding = checked(proof, case.file(archives, reader))
            tone, words = outcomes.get(case.finding, ("bad", case.finding.replace("rewinds", "rulings")))
            if finding.get_attribute("data-tone") != tone or words not in finding.inner_text():
                wrong[name] = finding.inner_text()
    assert wrong == {}


@pytest.mark.parametrize("play", [made_secret, brought_back_in_secret, amended_into_secret])
def test_a_status_that_a_hidden_rewind_gave_is_named(table, window, play):
    gm = table()
    ada, action = gm.invite(), play(gm)["action"]
    assert_finds(verified(window(ada).go("Proof")), "good", f"though a hidden one could: action {action}.")


def test_a_file_that_is_true_but_not_this_seats_latest_is_not_green(seat, table, window):
    ada, bo, other = seat.invite(), seat.invite("Bo"), table()
    older = ada.archive()
    seat.post("/notes", text="Later.")
    proof = window(ada).go("Proof")
    verified(proof)

    assert_finds(checked(proof, other.archive()), "bad", f"another session's archive: {other.session}")
    assert_finds(checked(proof, older), "mixed", "It ends at event 9, so it can't be held against the head")
    assert_finds(checked(proof, bo.archive()), "mixed", "It is the view of Bo, not yours")
    seat.post("/notes", text="Later still.")
    assert_finds(checked(proof, ada.archive()), "good", "It holds the head that this browser noted, event 10.")


def test_with_nothing_noted_a_file_is_held_against_what_the_server_says(seat, window):
    proof = window(seat).go("Proof")
    assert_finds(checked(proof, Archive(seat.archive()).sign()), "bad", "not by the one that the server gives now")
    assert_finds(checked(proof, seat.archive()), "good", "this browser had noted neither")


def test_stubs_without_a_seal_pass_only_as_a_file_from_the_first_release(seat, window):
    ada = seat.invite()
    unsealed, player = bytes(Archive(ada.archive()).unseal()), window(ada)
    player.page.route("**/archive?*", lambda route: route.fulfill(body=unsealed))
    proof = player.go("Proof")
    assert_finds(verified(proof), "bad", "unsealed and has stubs")
    assert_finds(checked(proof, unsealed), "bad", "unsealed and has stubs")
    proof.get_by_label("Release 1.0.0 wrote it").check()
    assert_finds(checked(proof, unsealed), "mixed", "The archive is unsealed")


def rewritten(archive):
    archive[4]["text"] = "The gate is open."
    return archive.sign(OPERATORS_KEY)


def cut(archive):
    del archive.events[4:]
    return archive.sign(OPERATORS_KEY)


@pytest.mark.parametrize(
    ("forge", "tone", "words"),
    [
        (rewritten, "bad", "noted earlier, so the log was rewritten"),
        (cut, "bad", "so the log was cut"),
        (Archive.sign, "mixed", "Another key signed it"),
        (Archive.unseal, "good", "It has no seal and needs none"),
    ],
)
def test_the_server_is_held_to_what_it_gave_before(seat, window, forge, tone, words):
    gm = window(seat)
    verified(gm.go("Proof"))

    forged = bytes(forge(Archive(seat.archive())))
    gm.page.route("**/archive?*", lambda route: route.fulfill(body=forged))
    gm.page.reload()
    assert_finds(verified(gm.go("Proof")), tone, words)


def test_after_a_restore_the_new_head_can_be_accepted_and_the_old_one_is_remembered(postgres, database, window):
    with Server(database_url=database) as server:
        seat = open_session(server)
        server.stop()
        backup = new_database(postgres, copy_of=database)
        server.start()
        gm = window(seat)
        seat.post("/notes", text="Lost.")
        seat.post("/notes", text="Lost too.")
        lost, proof = seat.get()["head"], gm.go("Proof")
        verified(proof)

        server.stop()
        gm.expect_connection("Reconnecting…")
        press(proof, "Verify")
        expect(proof.get_by_role("alert")).to_be_visible()
        server.start()
        expect(proof.get_by_role("alert")).to_have_count(0)

        server.stop()
        server.settings["database_url"] = backup
        server.start()
        expect(gm.panel("Log")).to_be_visible()  # the page starts over by itself
        assert_finds(verified(gm.go("Proof")), "bad", "so the log was cut")
        seat.post("/notes", text="Played since.")
        assert_finds(verified(proof), "bad", "so the log was rewritten")

        press(proof, "Accept the new head")
        gm.submit("Accept and verify")
        assert_finds(proof.locator(".finding"), "good", "and by the key that this browser noted")
        seat.post("/notes", text="And more.")
        expect(proof).to_contain_text("The log has 1 newer event.")
        finding = verified(proof)
        assert_finds(finding, "good", "It holds the head that this browser noted, event 4.")
        assert_finds(finding, "good", f"What became of the head 4:{lost['hash']}.")
        expect(proof).not_to_contain_text("newer event")
        gm.page.close()


def test_accepting_a_head_excuses_no_other_fault(seat, window):
    gm = window(seat)
    proof, archive = gm.go("Proof"), Archive(seat.archive())
    verified(proof)
    archive[4]["text"] = "The gate is open."
    gm.page.route("**/archive?*", lambda route: route.fulfill(body=bytes(archive.sign())))
    press(verified(proof), "Accept the new head")
    gm.submit("Accept and verify")
    assert_finds(proof.locator(".finding"), "mixed", "Another key signed it")

    gm.page.route("**/archive?*", lambda route: route.fulfill(body=bytes(archive).replace(b"is open", b"is ajar")))
    assert_finds(verified(proof), "bad", "Event 4")
    expect(proof.get_by_role("button", name="Accept")).to_have_count(0)


def test_without_ed25519_nothing_is_green(seat, window):
    as_in_an_old_browser = """{
      const importKey = SubtleCrypto.prototype.importKey;
      SubtleCrypto.prototype.importKey = function (...given) {
        return given[2] === "Ed25519"
          ? Promise.reject(new DOMException("", "NotSupportedError"))
          : importKey.apply(this, given);
      };
    }"""
    finding = verified(window(seat, prepare=lambda page: page.add_init_script(as_in_an_old_browser)).go("Proof"))
    assert_finds(finding, "mixed", "The signatures were not checked")
    expect(finding).not_to_contain_text("are sealed")


def test_without_web_crypto_the_page_says_so_and_still_plays(seat, window):
    as_on_plain_http = "delete Crypto.prototype.subtle; delete Crypto.prototype.randomUUID"
    gm = window(seat, prepare=lambda page: page.add_init_script(as_on_plain_http))
    press(gm.page, "d20")
    press(gm.page, "Roll")
    expect(gm.entries.first).to_contain_text("d20")
    expect(gm.go("Proof")).to_contain_text("no Web Crypto")
    expect(gm.page.get_by_role("button", name="Verify")).to_have_count(0)


def test_a_downloaded_archive_is_imported_from_the_lobby(server, seat, window):
    gm = window(seat)
    gm.go("Proof")
    saved = {}
    for extension in ("md", "csv", "jsonl"):
        with gm.page.expect_download() as download:
            press(gm.page, f"Save .{extension}")
        assert download.value.suggested_filename == f"The Sunken Keep.{extension}"
        saved[extension] = download.value.path()
    assert saved["csv"].read_bytes() == seat.request("GET", "/transcript?format=csv").content
    assert saved["jsonl"].read_bytes() == seat.archive()

    gm.page.get_by_role("link", name="Your sessions").click()
    server.http.delete(seat.path, headers={"Authorization": f"Bearer {ADMIN_KEY}"}).raise_for_status()
    gm.page.get_by_text("Import a session").click()
    gm.page.get_by_label("Archive", exact=True).set_input_files(saved["jsonl"])
    press(gm.page, "Import")
    gm.page.get_by_label("Operator key").last.fill(ADMIN_KEY)
    press(gm.page, "Import")
    press(gm.dialog, "I have saved it")
    press(gm.go("Proof"), "Verify")
    expect(gm.panel("Proof")).to_contain_text("The log verifies")
