"""Applies an action's lines in order, and adds those that tell players what its hidden events did to open sheets."""

from collections.abc import Iterator, Sequence

from rollbook.game.evolve import evolve, whom_they_change
from rollbook.game.hidden_effects import UntoldEffects, status_line
from rollbook.game.secrets import GMS
from rollbook.game.state import AnyCharacter, State
from rollbook_schemas.events import HealthChanged
from rollbook_schemas.play import Health
from rollbook_schemas.rewinds import Line

AppliedLine = tuple[Line, Health | None, State]  # with the health that its event tells, and the state that it leaves


def apply_lines(start: State, action: int, actor: str, lines: Sequence[Line]) -> Iterator[AppliedLine]:
    """Each line to store: the action's own, and then those that tell what its hidden ones did."""
    state, untold = start, UntoldEffects()
    for line in lines:
        before, state = state, evolve(state, action, actor, line)
        health = _new_health(before, state, line)
        untold.note(line, before, state, health)
        if health and line.audience != GMS and state.is_secret(line.character):
            health = None  # a player sees this line, and must not learn it
        yield line, health, state

    for line, health in untold.lines(state):
        yield line, health, state
    for character in _whose_status_may_differ(start, state, lines):
        if character.shows == "rolls" and (told := status_line(start, state, character)):
            yield told, None, state


def _whose_status_may_differ(start: State, end: State, lines: Sequence[Line]) -> list[AnyCharacter]:
    if end.options is not start.options:  # health may depend on them
        return end.characters.values()
    return end.changed_since(start, whom_they_change(lines))


def _new_health(before: State, after: State, line: Line) -> Health | None:
    """The health that this event's envelope carries: its character's, if that is news."""
    always_tells = type(line.data) is HealthChanged
    if (after is before and not always_tells) or not (new := after.characters.get(line.character or "")):
        return None
    old, health = before.characters.get(new.id), after.health(new)
    is_news = not old or (old.secret and not new.secret) or before.health(old) != health
    return health if is_news or always_tells else None
