"""What a release stored opens whole in this one. The frozen files are never edited."""

import json
import tempfile
from importlib.metadata import version
from pathlib import Path

import pytest

from rollbook.embedded import borrowed
from rollbook.game.declarations import core_effects
from rollbook.systems.registry import installed
from rollbook.systems.rulebook import tag_of
from tests.support.seats import OPERATOR, Seat, answer
from tests.support.servers import Server, rollbook, sql
from tests.support.verifying import verified

RELEASES = sorted(backup.parent for backup in Path(__file__).parent.glob("*/backup.zip"))

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def expected(release):
    return json.loads((release / "expected.json").read_text())


def events(archive):
    return [json.loads(line) for line in archive.splitlines()[1:-1]]


def holds(now, then):
    """Later releases may add fields, and change none."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def play_on(gm, view):
    """Rewinds to the very start and back, which reads and judges every stored event, and then rolls."""
    gm.rewind("restore", gm.rewind("void", {"action": gm.events(type="character.created")[0]["seq"]}))
    assert holds(gm.get()["characters"], view["characters"])
    gm.post("/rolls", notation="d20", character="ken")
    assert verified(gm.archive())


def test_this_release_is_frozen_with_every_event_type():
    release = Path(__file__).with_name(version("rollbook"))
    frozen = {event["data"]["type"] for file in release.glob("*.jsonl") for event in events(file.read_bytes())}
    assert frozen == {tag_of(shape) for book in installed().values() for shape in (*core_effects(), *book.events)}


@each_release
def test_its_database_opens_rebuilds_and_plays_on(release):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)
        rollbook("restore", release / "backup.zip", data_dir=folder).check_returncode()
        with Server(data_dir=folder, signing_key=None) as server:
            assert server.http.get("/v1/keys").json()["items"][0]["key"] == expected(release)["key"]
            sessions = expected(release)["sessions"]
            gms = {
                system: Seat(server, then["view"]["id"], system, then["member"], then["token"])
                for system, then in sessions.items()
            }
            # Each has logged the restore, as one more event.
            views = {
                system: then["view"] | {"head": {"seq": then["view"]["head"]["seq"] + 1}}
                for system, then in sessions.items()
            }
            assert all(holds(gm.get(), views[system]) for system, gm in gms.items())

            listed = server.http.get("/v1/sessions", headers=OPERATOR).json()["items"]
            with borrowed(Path(folder)) as url:
                sizes = sql(url, "SELECT session_id::text, sum(octet_length(body::text)) FROM events GROUP BY 1")
            assert {each["id"]: each["bytes"] for each in listed} == dict(map(tuple, sizes))
            assert all(each["gms"] and each["last_activity_at"] for each in listed)

            server.run("rebuild").check_returncode()
            for system, gm in gms.items():
                assert holds(gm.get(), views[system])
                *stored, restored = events(gm.archive())
                assert restored["data"]["type"] == "session.restored"
                assert stored == events((release / f"{system}.jsonl").read_bytes())
                retry = gm.request("POST", "/notes", json={"text": "Frozen."}, headers={"Idempotency-Key": "frozen"})
                assert holds(retry.json(), sessions[system]["note"])
                play_on(gm, sessions[system]["view"])


@each_release
def test_its_archives_verify_import_and_play_on(release, server):
    for system, then in expected(release)["sessions"].items():
        archive = release / f"{system}.jsonl"
        assert verified(archive.read_bytes(), "--key", expected(release)["key"])
        gm = Seat.opened(
            server, answer(server.http.post("/v1/archives", content=archive.read_bytes(), headers=OPERATOR), 201)
        )
        assert holds(
            gm.get(), {key: then["view"][key] for key in ("name", "options", "sitting", "characters", "table")}
        )
        play_on(gm, then["view"])
