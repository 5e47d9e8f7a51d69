from dataclasses import dataclass

import pytest

from tests.proof.second_opinion import Archive
from tests.support import verifying
from tests.support.seats import Seat, open_session


@dataclass
class Game:
    gm: Seat
    player: Seat
    whole: bytes


def play_an_evening(server):
    """A game with secrets, both kinds of dice, a dispute, and a rewind of every mode."""
    gm = open_session(server, "jit")
    ada, leaver = gm.invite(), gm.invite("Bo", "spectator")
    ada.create("ilse")
    gm.create("ogre", secret=True)
    mistake = gm.create("goblin")
    gm.play("wounds", character="goblin", damage=9)
    ada.post("/notes", text='Zoë says "hi" \\ \u2028 \x1f \x7f 🎲')
    free = ada.post("/rolls", notation="20d6 + 1d1000000", entropy="é", meta={"b": "1", "A": "2"})
    award = gm.play("luck-awards", character="ilse", points=3)
    attack = ada.play("attacks", character="ilse", targets=["ogre"], faces=[10])
    ada.play("luck-spends", character="ilse", bonus=2)
    ada.play("damage-rolls", character="ilse", faces=[6])
    wound = gm.play("wounds", character="ilse", damage=8, cause=attack["action"], visibility="gm")
    gm.post("/reveals", target=gm.post("/rolls", notation="d20", visibility="private")["action"])
    ada.post("/disputes", target=award["action"], reason="Too generous.")
    gm.rewind("restore", gm.rewind("void", award))
    gm.rewind("amend", wound, changes={"damage": 7})
    gm.rewind("reroll", free)
    gm.rewind("void", mistake)
    gm.patch("/characters/ilse", name="Ilse the Bold")
    gm.request("DELETE", f"/members/{leaver.id}").raise_for_status()
    gm.post(f"/members/{gm.invite('Noor').id}/token")
    gm.post(f"/disputes/{ada.post('/disputes', target=attack['action'], reason='Too far.')['action']}/dismissal")
    gm.patch("", name="The Raised Keep")
    gm.post("/close")
    gm.post("/sittings")
    gm.rewind("back", gm.play("battles", characters=["ilse", "ogre"]))
    ada.play("tests", character="ilse", attribute="agility", difficulty=12)
    return Game(gm, ada, gm.archive())


def play_with_spare_dice(server):
    """A miss that a ruling made a hit, and a hit on a secret monster for which too few faces were typed."""
    gm = open_session(server, "generic", options={"game": "5e"})
    ada = gm.invite()
    ada.create("ilse")
    gm.create("ogre")
    gm.create("ghost", secret=True)
    attack = {"character": "ilse", "move": "attack", "inputs": {"damage": "1d8"}}
    miss = ada.play("moves", **attack, targets=["ogre"], faces=[9])
    gm.rewind("insert", miss, command={"type": "generic.change_conditions", "character": "ilse", "add": ["blessed"]})
    ada.play("moves", **attack, targets=["ghost"], faces=[19, 1])
    return Game(gm, ada, gm.archive())


@pytest.fixture(scope="session")
def game(server):
    return play_an_evening(server)


@pytest.fixture
def archive(game):
    """The GM's, to change at will."""
    return Archive(game.whole)


@pytest.fixture
def verify():
    return verifying.verify
