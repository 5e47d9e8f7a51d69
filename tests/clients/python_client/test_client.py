"""The Python client, from its source, against a real server."""

import asyncio
import signal
from contextlib import asynccontextmanager

import httpx
import pytest

from rollbook_client import PositionFile, Problem, Rollbook, data_of, follow, follow_changes, type_of
from rollbook_schemas.commands import RollDice
from rollbook_schemas.events import DiceRolled, NoteWritten
from rollbook_schemas.generic import Move, MoveMade
from rollbook_schemas.views import EventPage, Head, OpenedSession, SessionView
from tests.moves.playing import condition, open_5e
from tests.support.seats import open_session
from tests.support.servers import ADMIN_KEY, Server, new_database


def run(member, play, **settings):
    async def seated():
        async with asyncio.timeout(60), Rollbook(member.server.url, **settings) as rollbook:
            return await play(rollbook.seat(member.token))

    return asyncio.run(seated())


class Tabletop:
    """What the callbacks have made of the log. It outlasts its followers, as a tabletop's own data does."""

    def __init__(self, folder):
        self.position = PositionFile(folder / "position.json")
        self.messages, self.bars, self.seqs = {}, {}, []

    async def on_action(self, now):
        self.messages[now.external_id] = (now.status, now.text)

    def on_health(self, now):
        self.bars[now.id] = now.health and now.health.current

    @asynccontextmanager
    async def following(self, seat, **more):
        callbacks = {"on_action": self.on_action, "on_health": self.on_health}
        callbacks["on_event"] = lambda event: self.seqs.append(event.seq)
        self.task = asyncio.create_task(follow_changes(seat, self.position, **callbacks, **more))
        yield
        self.task.cancel()
        await asyncio.wait([self.task])

    async def reaches(self, member):
        head = Head(**member.get()["head"])
        while self.position.load() != head:
            await asyncio.wait([self.task], timeout=0.02)
            if self.task.done():
                self.task.result()


def test_it_opens_a_session_and_acts_for_users(server):
    async def play():
        async with Rollbook(f" {server.url}/ ", operator_key=ADMIN_KEY) as rollbook:
            opened = await rollbook.send("POST", "/v1/sessions", {"name": "Keep", "system": "wtfm"}, OpenedSession)
            gm = rollbook.seat(f"{server.url}/#{opened.token}\n")
            assert opened.token not in repr(gm) and ADMIN_KEY not in repr(rollbook)
            cy = await gm.on_behalf_of_user("user:7", "Cy")
            assert await gm.on_behalf_of_user("user:7", "Cyril") == cy
            [event] = (await cy.act("/rolls", RollDice("2d6 + 1", faces=(3, 5)))).events
            assert event.via == opened.member.id != event.actor
            assert data_of(event, DiceRolled).total == 9 and data_of(event, NoteWritten) is None
            await gm.roll("1d4", visibility="gm")
            assert (await cy.get("/events", EventPage, type="dice.rolled", before=None)).items == [event]
            assert b"Cy rolls" in await cy.get("/transcript", bytes)

    asyncio.run(play())


def test_a_refusal_has_its_code_and_bad_settings_say_why(table):
    async def play(gm):
        with pytest.raises(Problem) as refused:
            await gm.roll("2d")
        assert (refused.value.status, refused.value.code, refused.value.is_passing) == (422, "invalid_notation", False)
        with pytest.raises(Problem) as refused:
            await gm.act("/notes", {"text": "Late."}, if_match="ab" * 32)
        assert refused.value.code == "log_moved_on"

    gm = table()
    run(gm, play)
    with pytest.raises(ValueError, match="http://"):
        Rollbook("dice.example")
    with pytest.raises(ValueError, match="all of it was copied"):
        Rollbook(gm.server.url).seat(gm.token[:-1])


def test_it_plays_moves_from_offers_and_the_bars_follow_a_ruling(table, tmp_path):
    gm, tabletop = open_5e(table), Tabletop(tmp_path)

    async def play(seat):
        ada = seat.on_behalf_of(gm.ada.id)
        offers = {offer.label: offer for offer in await ada.offers("ilse")}
        with pytest.raises(TypeError, match="Area needs targets and inputs"):
            await ada.take_offer(offers["Area"])
        miss = await ada.take_offer(offers["Longsword"], targets=["ogre"], inputs={"damage": 5}, faces=[9])
        assert data_of(miss.events[0], MoveMade).outcome == "miss"
        await ada.take_offer(offers["Area"], targets=["ogre", "ilse"], inputs={"damage": 8}, faces=[20, 1])
        check = await ada.take_offer(offers["Check: dex"], inputs={"dc": 12})
        assert check.events[0].command["inputs"] == {"ability": "dex", "dc": 12}
        await ada.act("/generic/moves", Move("ilse", "heal", inputs={"amount": 1}))
        assert ("str mod", 3) in [
            (each.name, each.value) for each in (await ada.get("", SessionView)).characters[0].derived
        ]

        async with tabletop.following(ada):
            await tabletop.reaches(gm)
            assert tabletop.bars == {"ilse": 13, "ogre": 55}
            ruling = {"mode": "insert", "target": miss.action, "command": condition("ilse", "blessed"), "reason": "So."}
            with pytest.raises(Problem) as refused:
                await seat.act("/rewinds", ruling | {"plan": "ab" * 32})
            await seat.act("/rewinds", ruling | {"plan": refused.value.document.preview.plan})
            await tabletop.reaches(gm)
            assert tabletop.bars == {"ilse": 13, "ogre": 50}

    run(gm, play)


def test_an_action_whose_replies_are_lost_happens_once(table):
    faults = ["lost", 502, "lost"]

    async def spoil(response):
        fault = faults.pop() if faults else None
        if fault == "lost":
            await response.aread()
            raise httpx.ReadError("The connection broke.")
        response.status_code = fault or response.status_code

    async def play(gm):
        gm.http.event_hooks["response"].append(spoil)
        with pytest.raises(Problem) as failed:
            await gm.roll("1d20")
        assert (failed.value.status, failed.value.is_passing) == (502, True)
        return await gm.act("/rolls", {"notation": "1d20"}, key=failed.value.key)

    gm = table()
    reply = run(gm, play, attempts=2)
    assert [event["seq"] for event in gm.events(type="dice.rolled")] == [reply.action]


def test_the_stream_is_read_in_any_pieces_and_with_unknown_types(table):
    gm = table()
    note = gm.post("/notes", text="Zoë\u2028camps.\n\ndata: here")["events"][0]

    class LaterServer(httpx.AsyncByteStream):
        def __init__(self, stream):
            self.stream = stream

        async def __aiter__(self):
            async for piece in self.stream:
                for byte in piece.replace(b"note.written", b"later.thing").replace(b'"seq"', b'"new":1,"seq"'):
                    yield bytes([byte])

    async def alter(response):
        response.stream = LaterServer(response.stream)

    async def play(seat):
        seat.http.event_hooks["response"].append(alter)
        async for update in follow(seat):
            if update.head.seq == note["seq"]:
                break
        return update.events[-1]

    event = run(gm, play)
    assert (type_of(event), event.text) == ("later.thing", note["text"])


def test_it_hears_what_was_rewound_or_hidden_while_it_was_off(table, tmp_path):
    gm, tabletop = table(), Tabletop(tmp_path)
    ada = gm.invite()
    gm.create("ken")
    gm.create("ogre")
    bo = gm.create("bo")
    roll = gm.post("/rolls", notation="1d20", faces=[17], external_id="message:1")

    async def play(seat):
        async with tabletop.following(seat):
            await tabletop.reaches(gm)
            assert tabletop.bars == {"ken": 3, "ogre": 3, "bo": 3}
            gm.play("wounds", character="ken", visibility="gm")
            await tabletop.reaches(gm)
            assert tabletop.bars["ken"] == 2
        gm.rewind("reroll", roll, faces=[4])
        gm.rewind("void", bo)
        gm.patch("/characters/ogre", secret=True)
        gm.post("/notes", text="A trap.", visibility="gm")
        async with tabletop.following(seat):
            await tabletop.reaches(gm)
            assert tabletop.messages["message:1"] == ("rejudged", "Mira rolls: 1d20 (4) = 4")
            assert tabletop.bars == {"ken": 2, "ogre": None, "bo": None}
            assert tabletop.seqs == sorted({*tabletop.seqs})
            gm.post(f"/members/{ada.id}/token")
            with pytest.raises(Problem) as ended:
                await tabletop.task
            assert ended.value.code == "unauthenticated"

    run(ada, play)


def test_a_callback_that_fails_is_called_again(table, tmp_path):
    gm, tabletop = table(), Tabletop(tmp_path)
    gm.rewind("void", gm.post("/rolls", notation="1d20", faces=[17], external_id="message:1"))

    async def play(seat):
        with pytest.raises(ZeroDivisionError):
            await follow_changes(seat, tabletop.position, on_action=lambda _: 1 / 0)
        async with tabletop.following(seat):
            await tabletop.reaches(gm)

    run(gm, play)
    assert tabletop.messages == {"message:1": ("void", "Mira rolls: 1d20 (17) = 17")}


@pytest.mark.long
def test_it_starts_in_an_outage_and_starts_over_after_a_restore(postgres, database, tmp_path):
    tabletop = Tabletop(tmp_path)

    async def play(seat):
        async with tabletop.following(seat, on_restored=tabletop.messages.clear):
            await asyncio.to_thread(server.start)
            gm.rewind("void", roll)
            gm.play("wounds", character="ken")
            await tabletop.reaches(gm)
            assert (tabletop.messages["message:1"][0], tabletop.bars) == ("void", {"ken": 2})
            server.stop(signal.SIGKILL)
            server.settings["database_url"] = backup
            server.start()
            for _ in range(8):
                gm.post("/notes", text="Another history.")
            await tabletop.reaches(gm)
            assert (tabletop.messages, tabletop.bars) == ({}, {"ken": 3})

    with Server(database_url=database) as server:
        gm = open_session(server)
        gm.create("ken")
        roll = gm.post("/rolls", notation="1d20", external_id="message:1")
        server.stop()
        backup = new_database(postgres, copy_of=database)
        run(gm, play)
