import json
import os
from contextlib import contextmanager
from subprocess import PIPE, Popen

import pytest

from tests.clients.node import needs_node
from tests.moves.playing import open_5e
from tests.support.servers import ROOT, eventually

pytestmark = needs_node


@pytest.fixture
def running_bot(tmp_path):
    """Gives the process, and a function that waits until it has printed as much as its seat can see."""
    bookmark, output = tmp_path / "bookmark", tmp_path / "output"

    @contextmanager
    def running_bot(seat):
        def printed():
            last = seat.events()[-1]["seq"]
            eventually(lambda: bookmark.exists() and json.loads(bookmark.read_text())["seq"] >= last)
            return output.read_text().splitlines()

        command = ["node", ROOT / "examples/bot/bot.js", seat.server.url, seat.session, bookmark]
        variables = os.environ | {"TOKEN": seat.token}
        with (
            output.open("a") as file,
            Popen(command, env=variables, stdin=PIPE, stdout=file, stderr=PIPE, encoding="utf-8") as process,
        ):
            try:
                yield process, printed
            finally:
                process.kill()

    return running_bot


def texts(seat):
    return [event["text"] for event in seat.events()]


def test_it_prints_each_open_event_once_across_its_own_restart(table, running_bot):
    gm = table()
    spectator = gm.invite("Bot", "spectator")
    with running_bot(spectator) as (_, printed):
        gm.post("/notes", text="The bridge is trapped.", visibility="gm")
        gm.post("/rolls", notation="2d6")
        assert printed() == texts(spectator)

    gm.post("/notes", text="The party makes camp.")
    with running_bot(spectator) as (_, printed):
        assert printed() == texts(spectator)
        assert "trapped" not in str(printed())


def test_it_catches_up_after_the_server_was_away(table, stoppable, running_bot):
    gm = table()
    with running_bot(gm.at(stoppable)) as (_, printed):
        printed()
        stoppable.stop()
        gm.post("/rolls", notation="2d6")
        stoppable.start()
        assert printed() == texts(gm)


def test_it_says_why_it_stops_when_its_token_ends(table, running_bot):
    gm = table()
    spectator = gm.invite("Bot", "spectator")
    with running_bot(spectator) as (process, printed):
        printed()
        gm.post(f"/members/{spectator.id}/token")
        assert process.wait(60) == 1
        assert process.stderr.read().splitlines()[-1] == spectator.request("GET", "/me").json()["detail"]


def answer_to(lines, process, printed):
    """The answers to these lines, and the events that they cause. The bot goes in order, so one more marks the end."""
    before = len(printed())
    print(*lines, "The end", sep="\n", file=process.stdin, flush=True)
    end = 'Nobody is called "The end".'
    eventually(lambda: end in printed()[before:])
    return [line for line in printed()[before:] if line != end]


def test_it_plays_moves_from_offers(table, running_bot):
    gm = open_5e(table)
    gm.create("goblin", name="Gob Lin", tracks=[{"name": "hp", "max": 40}])
    with running_bot(gm.ada) as bot:
        offers = answer_to(["ILSE"], *bot)
        assert {"Longsword; targets=…", "Area; targets=…, …; dc=…; save=…; damage=…; kind=…"} <= {*offers}

        head = gm.get()["head"]["seq"]
        sword = "Ilse\N{FULLWIDTH COLON} longsword; Targets = ogre; advantage=1;"
        blast = "ilse: Area; targets=Ogre, gob  lin; dc=99; damage=7"
        said = answer_to([sword, blast, "Ilse: Lose hp; amount=2"], *bot)
        assert said == [event["text"] for event in gm.ada.events(after=head)]
        attack, area, _ = (event["command"] for event in gm.events(after=head) if "command" in event)
        assert (attack["move"], attack["targets"], attack["inputs"]) == ("Longsword", ["ogre"], {"advantage": "1"})
        assert area["targets"] == ["ogre", "goblin"]
        assert (gm.health("goblin")["current"], gm.health("ilse")["current"]) == (33, 18)


def test_it_says_what_is_wrong_with_a_command_and_plays_nothing(table, running_bot):
    gm = open_5e(table)
    for twin in ("a", "b"):
        gm.create(twin, name="Twin")
    head = gm.get()["head"]
    answers = {
        "Ilse: Longsword": "Say it like this: Ilse: Longsword; targets=…",
        "Ilse: Axe": "That is not on offer.",
        "Ogre": "Nothing is on offer.",
        "Ilse: Longsword; targets=Twin": "Use an id: a, b.",
        "Ilse: Longsword; Ogre": 'Give "Ogre" a value',
        "Ilse: Longsword; targets=Ogre, a": "it takes one",
        "Ilse: Longsword; targets=Ogre; damge=1": "Did you mean 'damage'?",
    }
    with running_bot(gm.ada) as bot:
        for said, expected in zip(answer_to(answers, *bot), answers.values(), strict=True):
            assert expected in said
    assert gm.get()["head"] == head
