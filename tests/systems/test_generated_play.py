"""Seeded nonsense in each system: a rule may refuse it, but never crash or leave an impossible sheet."""

from contextlib import suppress
from random import Random

import msgspec
import pytest

from rollbook.dice.drawn import DrawnDice
from rollbook.errors import Refusal
from rollbook.game.vocabulary import vocabulary_of
from rollbook.proof.chained import require_readable_state
from rollbook.systems.generic.moves.definitions import with_game_read
from rollbook.systems.registry import installed
from rollbook_schemas.events import HealthChanged
from tests.support.random_play import BANDS, OPTIONS, random_command
from tests.systems.game import Game

GAMES, ACTIONS_PER_GAME, CAST = 20, 800, 3
VARIANTS = {
    "wtfm": {"wounds_to_die": 2},
    "jit": {"luck_cap": 6, "critical": "narrate"},
    "wym": {},
    "3d": {"tie_succeeds": False, "extra_stats": ["magic"]},
    "generic": {"health": "luck", "bands": BANDS},
}


class SeededDice(DrawnDice):
    def __init__(self, random):
        super().__init__("server")
        self._random = random

    def draw(self, sides):
        return self._random.choice([1, sides, self._random.randint(1, sides)])  # the extremes set off the most rules


def check_wtfm(sheet, options):
    assert 0 <= sheet.wounds <= options.wounds_to_die


def check_jit(sheet, options):
    assert 0 <= sheet.luck <= options.luck_cap
    assert 0 <= sheet.dodge <= sheet.agility
    assert 0 <= sheet.mana <= sheet.intelligence
    assert sheet.skill_points >= 0
    assert sheet.armour == sum(skill.effects.armour for skill in sheet.skills)
    assert len({skill.name for skill in sheet.skills}) == len(sheet.skills)
    if roll := sheet.open_roll:
        assert roll.total >= roll.difficulty if roll.outcome == "success" else roll.total <= roll.difficulty


def check_wym(sheet, _):
    assert 0 <= sheet.filled <= sheet.clock
    assert not (sheet.berserk and sheet.collapsed)
    assert sheet.filled == sheet.clock or not sheet.dead


def check_three_d(sheet, _):
    assert 0 <= sheet.pressure <= 10
    assert all(0 <= value <= 11 for value in sheet.stats.values())
    assert set(sheet.signatures_used) <= set(sheet.signatures)


def check_generic(sheet, _):
    assert all(
        track.min <= track.current and (track.max is None or track.current <= track.max) for track in sheet.tracks
    )
    for names in (
        [each.name for each in sheet.stats + sheet.tracks],
        [each.name for each in sheet.skills],
        sheet.conditions,
    ):
        assert len({name.lower() for name in names}) == len(names)


INVARIANTS = {"generic": check_generic, "wtfm": check_wtfm, "jit": check_jit, "wym": check_wym, "3d": check_three_d}


def check_action(before, lines, after):
    for line in lines:
        stored = msgspec.json.encode(line.data)
        read_back = msgspec.json.decode(stored, type=type(line.data))
        assert msgspec.json.encode(read_back) == stored
        assert read_back == line.data or type(line.data) not in vocabulary_of(after.system).trusted_events
        assert type(line.data) in {*vocabulary_of(after.system).game_events, HealthChanged}
        is_shown_roll = after.shows(line.character) == "rolls" and {"total", "outcome"} & {*line.data.__struct_fields__}
        assert line.audience == "gm" or not after.is_secret(line.character) or is_shown_roll
    for character in after.characters.values():
        INVARIANTS[after.system](character.sheet, after.options)
        assert after.health(character).current <= after.health(character).max
    require_readable_state(before, after)  # the server takes this on trust for our own rulebooks
    assert the_dead(before) <= the_dead(after)


def the_dead(state):
    return {each.id for each in state.characters.values() if state.health(each).status == "dead"}


def commands(random, game):
    """Each game does without some of the GM's actions, or pressure and open rolls would seldom last to be used."""
    unused = [
        action
        for action in vocabulary_of(game.state.system).actions.values()
        if action.gm_only and random.random() < 0.5
    ]
    for _ in range(ACTIONS_PER_GAME):
        if random.random() < 0.02:
            game.next_sitting()
        action, fields = random_command(random, game.state)
        if action not in unused and not (action.route.startswith("character") and len(game.state.characters) >= CAST):
            yield action, fields


@pytest.mark.parametrize("system", INVARIANTS)
def test_any_play_keeps_the_invariants_and_reaches_every_event(system):
    reached = set()
    for random in map(Random, range(GAMES)):
        with_a_game = [with_game_read({"game": "5e"})] if system == "generic" else []
        game = Game(system, **random.choice([OPTIONS[system], VARIANTS[system], *with_a_game]))
        for action, fields in commands(random, game):
            before = game.state
            with suppress(Refusal):
                lines = game.send(action.route, fields, drawing=None if action.faces_of else SeededDice(random))
                check_action(before, lines, game.state)
                reached.update(type(line.data) for line in lines)
    assert reached >= set(installed()[system].events)
