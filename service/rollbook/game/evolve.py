"""Folding events into state. Nothing is judged here, so stored events never need the rules again."""

from collections.abc import Iterable

from msgspec.structs import replace

from rollbook.game.declarations import core_effects
from rollbook.game.state import State
from rollbook.systems import Origin
from rollbook.systems.registry import rulebook_of
from rollbook_schemas.events import Happening
from rollbook_schemas.play import EventData
from rollbook_schemas.rewinds import Line


def fold(start: State, entries: Iterable[Happening]) -> State:
    """The state after these stored events."""
    state, effects = start, core_effects()
    for entry in entries:
        if entry.inserted:  # it belongs to an earlier state, and its rewind says what came of it
            continue
        event, origin = entry.data, Origin(entry.action, entry.audience, entry.character, entry.actor)
        if effect := effects.get(type(event)):
            state = effect(state, event, origin)
        else:
            is_own_copy = state.characters.in_play is not start.characters.in_play
            state = evolve_by_rulebook(state, event, origin, in_place=is_own_copy)
    return state


def evolve(state: State, action: int, actor: str, line: Line) -> State:
    """The state after one event of this action."""
    apply = core_effects().get(type(line.data), evolve_by_rulebook)
    return apply(state, line.data, Origin(action, line.audience, line.character, actor))


def whom_they_change(events: Iterable[Line | Happening]) -> set[str] | None:
    """The only characters whom these events can change, or None if one of them is for the whole table."""
    ids = set()
    for event in events:
        if event.character is None:
            return None
        ids.add(event.character)
    return ids


def evolve_by_rulebook(state: State, event: EventData, origin: Origin, *, in_place: bool = False) -> State:
    """Gives the event to its character's sheet, or with no character to every sheet, and to the table.

    `in_place` is for a state whose characters in play are a copy that nobody else has seen yet.
    """
    rulebook = rulebook_of(state.system)
    if origin.character:
        character = state.characters[origin.character]
        if (sheet := rulebook.evolve(character.sheet, event, origin)) is not character.sheet:
            if in_place and not character.retired:
                state.characters.in_play[character.id] = replace(character, sheet=sheet)
            else:
                state = state.with_characters(replace(character, sheet=sheet))
    else:
        reached = state.characters.reached_by_table_events()
        state = state.with_sheets(reached, lambda each: rulebook.evolve(each, event, origin))
    table = rulebook.evolve_table(state.table, event, origin)
    return state if table is state.table else replace(state, table=table)
