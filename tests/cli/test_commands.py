import json
import os
import pty
import subprocess
from contextlib import suppress
from importlib.metadata import version

import pytest
from click.testing import CliRunner

from rollbook.cli import cli
from tests.support.seats import Seat, open_session
from tests.support.servers import ROLLBOOK, Server, rollbook


def output(result):
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_version():
    assert output(rollbook("--version")) == f"rollbook {version('rollbook')}\n"


@pytest.mark.parametrize("name", cli.commands)
def test_help_explains_every_command_and_option(name):
    command, text = cli.commands[name], " ".join(CliRunner().invoke(cli, [name, "-h"]).output.split())
    assert command.help and f"  {name} " in CliRunner().invoke(cli, ["--help"]).output
    for option in (each for each in command.params if each.param_type_name == "option"):
        assert option.help and option.opts[-1] in text
        assert not option.envvar or option.envvar in text


def test_sessions_lists_each_on_one_line(server, table):
    gm = table("wym", name="Two\nlines")
    (line,) = (line for line in output(server.run("sessions")).splitlines() if gm.session in line)
    assert line.split()[:7] == [gm.session, "wym", "2", "events", "sitting", "1", r"'Two\nlines'"]

    listed = {each["id"]: each for each in map(json.loads, output(server.run("sessions", "--json")).splitlines())}
    assert listed[gm.session]["head"] == gm.get()["head"]


def test_token_replaces_a_gms_and_the_table_sees_that(server, table):
    gm = table()
    second = gm.invite("Noor", "gm")

    token = output(server.run("token", gm.session)).strip()

    assert gm.request("GET", "/me").status_code == 401
    gm.token = token
    assert gm.get("/me")["id"] == gm.id
    logged = second.events()[-1]
    assert (logged["actor"], logged["text"]) == ("operator", "The operator replaces the token of Mira")
    assert gm.get(f"/actions/{logged['seq']}")["actor"]["name"] == "The operator"
    assert gm.events(actor="operator") == [logged]
    assert [member["name"] for member in gm.get()["members"]] == ["Mira", "Noor"]
    assert gm.get("/sittings")["items"][0]["members"] == [gm.id]
    for format_ in ("md", "csv"):
        assert "The operator" in gm.request("GET", "/transcript", params={"format": format_}).raise_for_status().text
    assert gm.request("GET", "/me", headers={"On-Behalf-Of": "operator"}).status_code == 404
    assert server.run("verify", "-", "--rules", stdin=gm.archive().decode()).returncode == 0
    second.token = output(server.run("token", gm.session, "--member", second.id)).strip()
    assert second.get("/me")["name"] == "Noor"


def test_export_and_import_move_a_game(server, table, database, tmp_path):
    gm, file = table(), tmp_path / "game.jsonl"
    gm.create("ken", secret=True)
    assert output(server.run("export", gm.session, file)) == ""
    assert file.read_bytes() == gm.archive() == output(server.run("export", gm.session)).encode()

    cut = rollbook("import", "-", stdin=file.read_text()[:-9], database_url=database)
    assert (cut.returncode, cut.stderr[:17]) == (1, "rollbook: Line 5:")
    token = output(rollbook("import", file, "--gm-name", "Noor", database_url=database)).split()[-1]

    with Server(database_url=database) as other:
        moved = Seat(other, gm.session, gm.system, None, token)
        assert (moved.get("/me")["name"], moved.sheet("ken")) == ("Noor", gm.sheet("ken"))


def test_an_export_says_so_when_it_has_to_make_a_key(server, table, place):
    result = server.run("export", table().session, signing_key=None, data_dir=place)
    assert result.returncode == 0 and "Signing with a new key" in result.stderr


@pytest.mark.long
def test_a_backup_of_a_running_server_restores_the_game_its_tokens_and_the_key(place):
    file = place / "backup.zip"
    with Server(data_dir=place / "old", signing_key=None) as old:
        gm = open_session(old)
        gm.create("ken")
        archive = gm.archive()
        assert "and the signing key" in output(old.run("backup", file))
        gm.post("/notes", text="Too late for the backup.")

    assert "resume-webhooks" in output(rollbook("restore", file, data_dir=place / "new"))

    with Server(data_dir=place / "new", signing_key=None) as new:
        *stored, noted, checkpoint = map(json.loads, gm.at(new).archive().splitlines())
        *backed_up, signed = map(json.loads, archive.splitlines())
        assert (stored, checkpoint["checkpoint"]["key"]) == (backed_up, signed["checkpoint"]["key"])
        assert noted["data"] == {"type": "session.restored"}
        assert gm.at(new).play("checks", character="ken", skill="will")["action"] == 5


def test_a_terminal_gets_a_progress_bar(table, tmp_path):
    (file := tmp_path / "game.jsonl").write_bytes(table().archive())
    screen, terminal = pty.openpty()
    command, drawn = [ROLLBOOK, "verify", file], b""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env={"TERM": "xterm"}) as process:
        os.close(terminal)
        with suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(screen, 4096):
                drawn += chunk
        os.close(screen)
        assert process.stdout.read().startswith(b"Verified")
    assert b"Verifying" in drawn and b"100%" in drawn
