"""The seal on a reader's view, and the statuses of an archive that lacks one."""

import pytest

from tests.promises.first_release import first_release
from tests.proof.conftest import play_with_spare_dice
from tests.proof.second_opinion import Archive
from tests.proof.shared_archives import CASES, SEALED, SPARE_CASES, UNSEALED, mark
from tests.support.seats import open_session
from tests.support.servers import new_database


@pytest.fixture(scope="module")
def archives(game):
    return {"gm": game.whole, "player": game.player.archive()}


@pytest.mark.parametrize(("name", "reader"), [(name, each) for name, case in CASES.items() for each in case.readers])
def test_the_shared_archives(archives, verify, name, reader):
    assert_judged(CASES[name], archives, reader, verify)


def test_the_shared_archives_with_spare_dice(server, verify):
    game = play_with_spare_dice(server)
    archives = {"gm": game.whole, "player": game.player.archive()}
    for case in SPARE_CASES.values():
        for reader in case.readers:
            assert_judged(case, archives, reader, verify)


def assert_judged(case, archives, reader, verify):
    true = Archive(archives[reader]).checkpoint
    file, options = case.file(archives, reader), ("--key", true["key"], "--head", f"{true['seq']}:{true['hash']}")
    result, strict = verify(file, *options), verify(file, *options, "--sealed")

    if case.finding == SEALED:
        assert (result.exit_code, strict.exit_code) == (0, 0), result.output
        assert result.output == verify(archives[reader], *options).output
    elif case.finding == UNSEALED:
        assert result.exit_code == 0 and "\nUNSEALED: " in result.output and "Sealed" not in result.output
        assert strict.exit_code == 1 and "the archive is unsealed" in strict.output
    else:
        assert (result.exit_code, strict.exit_code) == (1, 1)
        assert result.output.startswith("NOT VERIFIED") and result.output.count("\n") == 1
        assert case.finding in result.output


def test_it_says_whose_view_it_is(game, archives, verify):
    assert "Sealed as the view of a GM:" in verify(archives["gm"]).output
    assert f"Sealed as the view of member {game.player.id}:" in verify(archives["player"]).output


def made_secret(gm):
    gm.create("orc")
    roll = gm.post("/rolls", notation="d20", character="orc")
    gm.patch("/characters/orc", secret=True)
    gm.rewind("void", roll)
    return roll


def brought_back_in_secret(gm):
    gm.create("orc")
    roll = gm.post("/rolls", notation="d20", character="orc")
    voiding = gm.rewind("void", roll)
    gm.patch("/characters/orc", secret=True)
    gm.rewind("restore", voiding)
    return roll


def amended_into_secret(gm):
    gm.create("orc", secret=True)
    roll = gm.post("/rolls", notation="d20")
    gm.rewind("amend", roll, changes={"character": "orc"})
    gm.rewind("void", roll)
    return roll


@pytest.mark.parametrize("play", [made_secret, brought_back_in_secret, amended_into_secret])
def test_a_status_that_a_hidden_rewind_gave_is_named_and_only_the_seal_guards_it(table, verify, play):
    gm = table()
    ada, action = gm.invite(), play(gm)["action"]
    archive = Archive(ada.archive())
    for each in (archive, archive.copy().unseal()):
        result = verify(each, "--allow-unsealed")
        assert result.exit_code == 0 and f"though a hidden one could: action {action}." in result.output

    shown = [each for each in archive.events if each.get("data", {}).get("type") == "rewind.action_revised"]
    as_shown = {"status": shown[-1]["data"]["after"]["status"], "rewound_by": shown[-1]["action"]} if shown else {}
    mark(archive, action, **{"status": "standing"} | as_shown)
    assert "not those that were sealed" in verify(archive).output


def test_a_ruling_that_was_turned_into_stubs_fails_unless_the_reader_allows_that(table, verify):
    gm = table()
    ada = gm.invite()
    roll = ada.post("/rolls", notation="d20")
    ruling = gm.rewind("void", roll)
    archive = Archive(ada.archive()).unseal()
    assert verify(archive).exit_code == 0

    for event in ruling["events"]:
        archive.hide(archive[event["seq"]])
    mark(archive, roll["action"], status="standing")
    refused, allowed = verify(archive), verify(archive, "--allow-unsealed")
    assert refused.exit_code == 1 and "--allow-unsealed" in refused.output
    assert allowed.exit_code == 0 and "UNSEALED: a forger could" in allowed.output
    assert verify(archive, "--allow-unsealed", "--sealed").exit_code == 2


def test_a_lone_stub_is_no_rewind(table, verify):
    gm = table()
    ada = gm.invite()
    roll = ada.post("/rolls", notation="d20", visibility="private")["action"]
    voiding = gm.rewind("void", {"action": roll})["action"]
    gm.post("/notes", text="Open.")
    note = gm.post("/notes", text="Hidden.", visibility="gm")["action"]
    archive = Archive(ada.archive()).unseal()
    assert verify(archive, "--allow-unsealed").exit_code == 0

    for forged in ({"status": "standing"}, {"status": "void", "rewound_by": note}):
        mark(archive, roll, **forged)
        assert f"but the rewinds make it void by {voiding}" in verify(archive).output


@pytest.mark.long
def test_archives_of_release_1_0_0_verify_as_unsealed_and_import(tmp_path_factory, postgres, server, verify):
    with first_release(tmp_path_factory).server(database_url=new_database(postgres)) as old:
        gm = open_session(old)
        ada = gm.invite()
        made_secret(gm)
        assert verify(ada.archive()).exit_code == 1
        for result in (verify(gm.archive()), verify(ada.archive(), "--allow-unsealed")):
            assert result.exit_code == 0 and "UNSEALED" in result.output
        assert server.run("import", "-", stdin=gm.archive().decode()).returncode == 0
