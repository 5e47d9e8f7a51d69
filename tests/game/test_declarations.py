"""What is declared in one place agrees with the little that has to be written in another."""

from pathlib import Path
from typing import get_args

import pytest

from rollbook.discovery import declared_in
from rollbook.game.commands.rolls_and_notes import write_note
from rollbook.game.declarations import core_commands, core_effects
from rollbook.game.evolve import fold, whom_they_change
from rollbook.game.rewinds.modes import MODES
from rollbook.proof import replay
from rollbook.proof.verifier import Verifier
from rollbook.systems import ActsOnRoll, HasModifiers, HasOutcome, NamesCharacter
from rollbook.systems.registry import installed
from rollbook_schemas import events, jit, rewinds, wtfm
from rollbook_schemas.play import EventData


def test_every_mode_in_the_schema_has_its_object():
    assert set(get_args(rewinds.Mode)) == set(MODES)


def test_every_core_event_is_declared():
    of_rulebooks = {shape.__module__ for rulebook in installed().values() for shape in rulebook.events}
    shapes = declared_in("rollbook_schemas", type)
    tagged = {shape for shape in shapes if issubclass(shape, EventData) and shape.__struct_config__.tag}
    assert {shape for shape in tagged if shape.__module__ not in of_rulebooks} == set(core_effects())


def test_no_two_commands_share_a_name_or_a_schema():
    commands = core_commands()
    assert len({each.name for each in commands}) == len({each.command for each in commands}) == len(commands)


def test_a_command_may_give_only_the_events_that_it_declares():
    note = events.NoteWritten("n")
    assert write_note.may_give([note])
    assert not write_note.may_give([note, note])
    assert not write_note.may_give([events.SessionClosed()])


@pytest.mark.parametrize("system", ["generic", "jit", "wtfm", "wym", "3d"])
def test_an_event_that_names_a_character_changes_no_other(system):
    changes = 0
    with (Path(__file__).parents[1] / "promises/1.2.0" / f"{system}.jsonl").open("rb") as archive:
        for action in filter(None, replay.actions(Verifier(archive))):
            state = action.before
            for entry in action.entries:
                before, state = state, fold(state, [entry])
                if named := whom_they_change([entry]):
                    changed = {character.id for character in state.changed_since(before)}
                    assert changed <= named, entry
                    changes += len(changed)
    assert changes


@pytest.mark.parametrize(
    ("shape", "traits"),
    [
        (jit.LuckSpent, {ActsOnRoll, HasModifiers, HasOutcome}),
        (wtfm.CheckRolled, {HasModifiers, HasOutcome}),
        (wtfm.Wound, {NamesCharacter}),
        (wtfm.Wounded, set()),
    ],
)
def test_a_struct_has_the_traits_of_its_fields(shape, traits):
    assert {
        each for each in (ActsOnRoll, HasModifiers, HasOutcome, NamesCharacter) if issubclass(shape, each)
    } == traits
