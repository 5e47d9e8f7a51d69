"""The retired count towards no limit and cost no action anything, and yet miss nothing that befalls everybody."""

import random
from contextlib import suppress

import pytest

from rollbook import limits
from rollbook.dice.drawn import ExtremeFaces
from rollbook.errors import Refusal
from rollbook.game.evolve import evolve
from rollbook.systems.registry import installed
from rollbook_schemas.events import CharacterEdited
from rollbook_schemas.rewinds import Line
from tests.support.constants import changed
from tests.support.random_play import OPTIONS, random_command
from tests.support.seats import open_session
from tests.support.servers import Server
from tests.systems.game import Game


def retire(game, character, retired=True):
    game.state = evolve(game.state, game.actions, "mira", Line(CharacterEdited(retired=retired), "", "gm", character))


def test_only_characters_in_play_count_towards_the_limit(server):
    env = changed({"limits.CHARACTERS": 2, "limits.RETIRED_BYTES": 700})
    with Server(env=env, **server.settings | {"port": 0}) as cramped:
        gm = open_session(cramped)
        gm.create("ken")
        voided = gm.rewind("void", gm.create("mistake"))["action"]
        gm.create("goblin")
        assert gm.refused("/rewinds", mode="restore", target=voided, reason="Why not?")["code"] == "limit_reached"
        assert gm.refused("/character-copies", character="goblin")["code"] == "limit_reached"
        gm.patch("/characters/goblin", retired=True)
        gm.post("/character-copies", character="goblin")
        assert gm.request("PATCH", "/characters/goblin", json={"retired": False}).json()["code"] == "limit_reached"
        assert [each["id"] for each in gm.get()["characters"]] == ["ken", "goblin", "goblin-2"]
        gm.patch("/characters/goblin-2", retired=True)
        assert "retired characters" in gm.refused("/character-copies", character="goblin")["detail"]


def test_a_turn_passes_by_the_retired_once_they_are_at_rest():
    game = Game("jit")
    for name in ("ken", "ogre"):
        game.create(name)("wounds", damage=3)
    retire(game, "ogre")
    assert game.play("turns").texts[2] == "Ogre has 5 dodge and 5 mana again"
    assert [each.id for each in game.state.characters.reached_by_table_events()] == ["ken"]
    assert limits.RETIRED_BYTES // game.state.characters.bytes_out_of_play > 50_000


def played(system, seed):
    game, chance, sheets = Game(system, **OPTIONS[system]), random.Random(seed), []
    for _ in range(300):
        action, fields = random_command(chance, game.state)
        with suppress(Refusal):
            sheets.append(game.send(action.route, fields, drawing=ExtremeFaces(highest=chance.random() < 0.5)).texts)
        if chance.random() < 0.15 and game.state.characters:
            retire(game, chance.choice([*game.state.characters]), chance.random() < 0.5)
        if chance.random() < 0.05:
            game.next_sitting()
        sheets.append(game.state.characters.values())
    return sheets


@pytest.mark.parametrize("system", OPTIONS)
def test_passing_the_retired_by_changes_no_sheet_and_no_event(system, monkeypatch):
    passing_by = played(system, seed=1)
    monkeypatch.setitem(vars(installed()[system]), "is_at_rest", lambda _sheet: False)
    assert played(system, seed=1) == passing_by
