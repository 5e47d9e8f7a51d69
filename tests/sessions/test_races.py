"""Two writers in one process, so that a test can say exactly when the rival gets in."""

import asyncio

import pytest

from rollbook.errors import Refusal
from rollbook.game.commands.rolls_and_notes import write_note
from rollbook.game.commands.sessions import close_session
from rollbook.sessions.callers import Operator
from rollbook.sessions.pending import IdempotencyKey, PendingCommand
from rollbook.sessions.registry import SessionRegistry
from rollbook.sessions.writer import SessionWriter
from rollbook.store.database import Database
from rollbook_schemas.commands import CloseSession, WriteNote

ATTEMPTS = ("_try_on_cache", "_try_refreshed", "_commit_locked")


def note(text, key=None):
    return PendingCommand(write_note, WriteNote(text), {"text": text}, key=key and IdempotencyKey(key, text.encode()))


def close():
    return PendingCommand(close_session, CloseSession(), {})


@pytest.fixture
def race(server, table, monkeypatch):
    """Plays `ours`, and one of the rival's commands between each of its decisions and the append that follows."""
    gm = table("wtfm")

    async def run(ours, rivals):
        async with Database(server.settings["database_url"]) as database:
            us, rival, attempts = SessionRegistry(database), SessionRegistry(database), []
            await us.refreshed(gm.session)
            writer, append = us._session(gm.session).writer, us._commits.ask

            async def overtaken(draft):
                if rivals:
                    await rival.act(gm.session, Operator(), rivals.pop(0))
                return await append(draft)

            def noted(name):
                return lambda batch: attempts.append(name) or getattr(SessionWriter, name)(writer, batch)

            monkeypatch.setattr(us._commits, "ask", overtaken)
            for name in ATTEMPTS:
                monkeypatch.setattr(writer, name, noted(name))
            try:
                answer = (await us.act(gm.session, Operator(), ours)).action.number
            except Refusal as refusal:
                answer = refusal.code.name
            return answer, tuple(attempts), [event["text"] for event in gm.events(after=2)]

    return lambda ours, *rivals: asyncio.run(run(ours, list(rivals)))


@pytest.mark.parametrize("losses", range(3))
def test_each_lost_race_brings_the_next_attempt_and_the_last_cannot_lose(race, losses):
    action, attempts, log = race(note("ours"), *[note("theirs")] * losses)
    assert (action, attempts) == (3 + losses, ATTEMPTS[: losses + 1])
    assert log == ["The operator notes: theirs"] * losses + ["The operator notes: ours"]


def test_a_command_that_loses_is_decided_again_on_what_the_winner_left(race):
    assert race(close(), close()) == ("session_closed", ATTEMPTS[:2], ["The operator closes sitting 1"])


def test_a_retry_that_races_its_first_request_gets_that_answer(race):
    assert race(note("once", b"key"), note("once", b"key")) == (3, ATTEMPTS[:2], ["The operator notes: once"])
