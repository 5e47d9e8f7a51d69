"""Each of an operator's mistakes gets one line that says what to mend."""

import re
import socket
import uuid

import pytest

from tests.support.servers import ADMIN_KEY, SIGNING_KEY, Server, rollbook


def complaint(result):
    assert (result.returncode, result.stdout) == (1, ""), result.stderr
    assert re.fullmatch("rollbook: .*\n", result.stderr), result.stderr
    return result.stderr


def serve(*arguments, **settings):
    return complaint(rollbook("serve", *arguments, **{"port": 0, "signing_key": SIGNING_KEY} | settings))


def test_a_taken_port(server):
    line = serve(**server.settings)
    assert f"port {server.settings['port']}: Address already in use" in line


@pytest.mark.parametrize("key", [None, ""])
def test_no_operator_key_beyond_loopback(database, key):
    assert "set ROLLBOOK_ADMIN_KEY, or pass --open" in serve(host="0.0.0.0", admin_key=key, database_url=database)


@pytest.mark.parametrize("key", ["  ", "schlüssel", f"{ADMIN_KEY}\n"])
def test_an_operator_key_that_no_header_could_hold(database, key):
    line = serve(admin_key=key, database_url=database)
    assert "printable ASCII, not blank" in line and ADMIN_KEY not in line


def test_a_bad_signing_key_is_not_repeated(database, tmp_path):
    line = serve(signing_key=SIGNING_KEY[:-1], database_url=database)
    assert "64 hex digits" in line and SIGNING_KEY[:20] not in line

    (tmp_path / "signing.key").write_bytes(b"\xff\0")
    assert "does not hold a signing key" in serve(signing_key=None, data_dir=tmp_path, database_url=database)


@pytest.mark.parametrize(
    ("right", "wrong"), [("postgresql://", ""), ("postgresql", "mysql"), ("rollbook@", "127.0.0.1:hunter2/3@")]
)
def test_a_malformed_database_url_is_not_repeated(database, right, wrong):
    line = serve(database_url=database.replace(right, wrong, 1))
    assert "postgresql://USER:PASSWORD@HOST:PORT/DATABASE" in line and "hunter2" not in line


def test_a_database_that_is_not_there(postgres):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        line = serve(database_url=f"postgresql://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/x")
    assert "Can't connect to the database" in line and "hunter2" not in line
    assert '"absent" does not exist' in serve(database_url=re.sub(r"/\w+\?", "/absent?", postgres))


def test_a_folder_that_cannot_be_written(place):
    (place / "file").touch()  # permissions would not stop root
    assert f"Can't use {place}/file/data as the data folder" in serve(data_dir=place / "file/data")


@pytest.mark.long
def test_a_second_server_on_the_same_data_folder(place):
    with Server(data_dir=place) as first:
        assert f"Another server is using {place}" in serve(data_dir=place)
        assert first.http.get("/ready").status_code == 200


def test_a_data_folder_with_no_database(place):
    assert "There is no database in" in complaint(rollbook("sessions", data_dir=place))


def test_a_backup_of_a_database_that_is_not_embedded(server, place):
    assert "use pg_dump" in complaint(server.run("backup", place / "backup.zip", data_dir=place))


def test_a_session_or_gm_that_does_not_exist(server, table, tmp_path):
    (file := tmp_path / "game.jsonl").write_text("the last export")
    assert "There is no session" in complaint(server.run("export", uuid.uuid4(), file))
    assert file.read_text() == "the last export"

    gm = table()
    assert f"Its GMs are {gm.id}" in complaint(server.run("token", gm.session, "--member", gm.invite().id))


def test_an_export_to_a_missing_folder(server, table, tmp_path):
    line = complaint(server.run("export", table().session, tmp_path / "absent/game.jsonl"))
    assert f"No such file or directory: {tmp_path}/absent/game.jsonl" in line
