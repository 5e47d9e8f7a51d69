import json
import random
from functools import reduce
from operator import getitem

import pytest

from rollbook.game.declarations import core_effects
from rollbook.systems.rulebook import tag_of
from tests.promises.freeze import GAMES, play_everything
from tests.proof.second_opinion import Archive
from tests.support.quick_play import play
from tests.support.seats import OPERATOR, Seat, answer
from tests.support.servers import Server, sql


def upload(server, content, **headers):
    return server.http.post("/v1/archives", content=bytes(content), headers=OPERATOR | headers)


def imported(server, content):
    return Seat.opened(server, answer(upload(server, content), 201))


def assert_refused(server, content, line, cause=""):
    problem = answer(upload(server, content), 422)
    assert (problem["code"], problem["line"]) == ("invalid_archive", line), problem
    assert problem["detail"].startswith(f"Line {line}") and cause in problem["detail"], problem

    session = json.loads(bytes(content).splitlines()[0])["session"]
    stored = "SELECT FROM heads WHERE session_id::text = $1 UNION SELECT FROM events WHERE session_id::text = $1"
    assert not sql(server.settings["database_url"], stored, session)


def test_a_game_moves_to_another_server_and_goes_on(game, archive, database, verify):
    with Server(database_url=database, signing_key="77" * 32) as other:
        gm, length = imported(other, game.whole), len(archive.events)

        assert gm.session == game.gm.session
        assert gm.events()[:length] == game.gm.events()
        assert gm.get(at=length) == game.gm.get()
        assert gm.get("/disputes") == game.gm.get("/disputes")
        assert gm.get(f"/events/{length + 1}")["data"] == {
            "type": "session.imported",
            "former_key": archive.checkpoint["key"],
        }
        assert game.player.at(other).request("GET", "").status_code == 401
        assert answer(upload(other, game.whole), 409)["code"] == "already_exists"

        ada = Seat.opened(other, {"session": gm.get(), **gm.post(f"/members/{game.player.id}/token")})
        ada.play("tests", character="ilse", attribute="life", difficulty=10)
        award = archive.first("jit.luck_awarded")
        assert len(gm.rewind("void", award)["voided"]) > 1
        assert gm.sheet("ilse")["luck"] == 0

        result = verify(gm.archive(), "--rules", "--head", f"{length}:{archive.checkpoint['hash']}")
        assert result.exit_code == 0 and "Imports: 1." in result.output
        assert other.run("rebuild", "--check").returncode == 0


def test_every_core_event_can_be_imported(server):
    moved = [play_everything(server, system, GAMES[system]) for system in ("jit", "generic")]
    assert {event["data"]["type"] for gm in moved for event in gm.events()} >= set(map(tag_of, core_effects()))


def test_an_imported_game_can_be_imported_again(server, archive):
    again = Archive(imported(server, archive.as_new_session()).archive()).as_new_session()
    assert len(imported(server, again).events(type="session.imported")) == 2


def test_a_log_longer_than_one_insert(server, table):
    gm = table("wtfm")
    gm.create("ken")
    play(gm, [{"type": "dice.roll", "notation": "d6"}] * 210)
    moved = imported(server, Archive(gm.archive()).as_new_session())
    assert [event["nonce"] for event in moved.events()[:-2]] == [event["nonce"] for event in gm.events()]
    assert server.run("rebuild", "--check", moved.session).returncode == 0

    cut = bytes(Archive(gm.archive()).as_new_session()).splitlines(keepends=True)[:-1]
    assert_refused(server, b"".join(cut), len(cut), "cut")


def test_statuses_come_from_the_rewinds_and_not_from_the_archive(server, game, archive):
    for event in archive.events:
        event |= {"status": "void", "rewound_by": "anybody"}
    events = imported(server, archive.as_new_session()).events()[:-2]
    assert [event["status"] for event in events] == [event["status"] for event in game.gm.events()]


def test_data_that_todays_rules_would_not_give_is_kept(server, archive):
    test = archive.first("jit.test_rolled")
    test["data"]["total"] = 99
    assert imported(server, archive.as_new_session()).get(f"/events/{test['seq']}")["data"]["total"] == 99


def test_a_retry_gets_the_same_session(server, archive):
    archive.as_new_session()
    key = {"Idempotency-Key": archive.header["session"]}
    first, again = (answer(upload(server, archive, **key), 201) for _ in range(2))
    assert (again["session"], again["member"]) == (first["session"], first["member"])


def test_a_damaged_or_cut_archive_imports_nothing(server, archive):
    content, last_line = bytes(archive.as_new_session()), len(archive.lines)
    assert_refused(server, content[:-30], last_line, "may be cut")
    archive[20]["text"] += "!"
    assert_refused(server, archive, 21, "it was changed")


def test_a_players_archive_is_refused_at_its_first_stub(server, game):
    archive = Archive(game.player.archive()).as_new_session()
    stub = next(event for event in archive.events if event.get("hidden"))
    assert_refused(server, archive, stub["seq"] + 1, "hidden")


def test_an_id_that_is_no_uuid_is_refused(server, archive):
    archive.header["session"] = "mine"
    assert_refused(server, archive.sign(), 1, "not a UUID")


def put(event, path, value):
    *parents, last = path
    reduce(getitem, parents, event)[last] = value


@pytest.mark.parametrize(
    ("type_", "path", "value"),
    [
        ("session.created", "actor", "m_nobody"),
        ("session.created", "data.options", 5),
        ("member.added", "data.member", "public"),
        ("member.added", "data.member", "operator"),
        ("dice.rolled", "actor", "operator"),
        ("note.written", "at", "<b>yesterday</b>"),
        ("note.written", "at", "2026-02-30T19:00:00.000Z"),
        ("note.written", "at", "2026-13-01T19:00:00.000Z"),
        ("note.written", "at", "2026-12-25T24:00:00.000Z"),
        ("note.written", "at", "2026-12-25T19:61:00.000Z"),
        ("note.written", "at", "0000-12-25T19:00:00.000Z"),
        ("note.written", "text", "a\0b"),
        ("note.written", "sitting", 2**40),
        ("note.written", "character", "nobody"),
        ("note.written", "private_to", "m_nobody"),
        ("note.written", "data.type", "wtfm.healed"),
        ("note.written", "command.note", 5),
        ("note.written", "command.type", "note.burn"),
        ("note.written", "command.type", ["note.write"]),
        ("character.created", "character", "a/b"),
        ("character.created", "data.sheet.hp", "full"),
        ("jit.luck_spent", "command.bonus", "much"),
        ("jit.luck_spent", "command.type", "jit.rest"),
        ("action.revealed", "data.seqs", [9999]),
        ("dispute.opened", "data.target", 1),
        ("dispute.settled", "data.dispute", 3),
        ("rewind.ruled", "data.from", 9999),
        ("sitting.began", "data.sitting", 7),
    ],
)
def test_a_signed_but_malformed_event_is_refused(server, archive, type_, path, value):
    event = archive.first(type_)
    put(event, path.split("."), value)
    assert_refused(server, archive.as_new_session(), event["seq"] + 1, "no game can go on")


@pytest.mark.parametrize(
    ("path", "value"),
    [("target", 3), ("after.command", None), ("after.status", "standing"), ("before.events", [])],
)
def test_a_signed_but_malformed_rewind_is_refused(server, archive, path, value):
    revised = archive.first("rewind.action_revised")
    put(revised["data"], path.split("."), value)
    assert_refused(server, archive.as_new_session(), revised["action"] + 1, "no game can go on")


def paths(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value[:2]) if isinstance(value, list) else ()
    for key, each in inner:
        if key not in ("proof", "nonce", "status", "rewound_by") or path:
            yield (*path, key)
            yield from paths(each, (*path, key))


def exercise(gm, earliest):
    """Reads the session in every way, plays on, and rewinds all of it."""
    for path in ("", "?at=9", "/disputes", "/transcript", "/transcript?format=csv", "/dice-stats", "/archive"):
        yield gm.request("GET", path)
    yield gm.request("POST", "/jit/luck-spends", json={"character": "ilse", "bonus": 1})
    yield gm.request("POST", "/jit/battles", json={"characters": ["ilse", "ogre"]})
    for target in earliest:
        yield gm.request("POST", "/rewinds/preview", json={"mode": "void", "target": target})


def test_no_signed_archive_makes_the_server_fail_then_or_later(server, archive):
    chance, accepted = random.Random(1), 0
    created = [event["seq"] for event in archive.events if event["data"]["type"] == "character.created"]
    for _ in range(80):
        forged = archive.copy()
        event = chance.choice(forged.events)
        path = chance.choice(list(paths(event)))
        value = chance.choice([None, 0, -1, 6, 2**53 - 1, "", "ogre", "gm", True, [], {}])
        put(event, path, value)
        change = f"{value!r} at {path} of event {archive.events[forged.events.index(event)]['seq']}"

        response = upload(server, forged.as_new_session())
        assert response.status_code in (201, 409, 422), change
        if response.status_code == 201:
            accepted += 1
            for later in exercise(Seat.opened(server, response.json()), [*created[:2], len(archive.events)]):
                assert later.status_code < 500, f"{change}: {later.url}"
    assert accepted > 5
