"""Applies an action's lines in order, and adds those that tell players what its hidden events did to open sheets."""

from collections.abc import Iterator, Sequence

from rollbook.game.evolve import evolve, whom_they_change
from rollbook.game.hidden_effects import health_line, sheet_line, status_line
from rollbook.game.secrets import GMS, PUBLIC
from rollbook.game.state import AnyCharacter, State
from rollbook_schemas.events import HealthChanged
from rollbook_schemas.play import Health
from rollbook_schemas.rewinds import Line


def apply_lines(
    start: State, action: int, actor: str, lines: Sequence[Line]
) -> Iterator[tuple[Line, Health | None, State]]:
    """Each event to store, with the health that it sets and the state that it leaves."""
    state = start
    untold_health: dict[str, Health] = {}
    changed_unseen: dict[str, AnyCharacter] = {}  # open characters, as they were before a hidden event changed them
    explained: set[str | None] = set()
    for line in lines:
        before, state = state, evolve(state, action, actor, line)
        health = _new_health(before, state, line) if state is not before or type(line.data) is HealthChanged else None
        if health and line.character:
            is_secret = state.is_secret(line.character)
            if line.audience == (GMS if is_secret else PUBLIC):
                untold_health.pop(line.character, None)
            else:
                untold_health[line.character] = health
                if is_secret:
                    health = None
        if type(line.data) is HealthChanged:
            explained.add(line.character)
        elif line.audience != PUBLIC:
            for each in state.changed_since(before, whom_they_change([line])):
                if not each.secret and each.owner != line.audience and (old := before.characters.get(each.id)):
                    changed_unseen.setdefault(each.id, old)
        yield line, health, state

    for character_id, health in untold_health.items():
        yield health_line(state.characters[character_id], health), health, state
    for character_id, old in changed_unseen.items():
        new = state.characters[character_id]
        if (
            character_id not in explained
            and character_id not in untold_health
            and (told := sheet_line(state, old, new))
        ):
            yield told, state.health(new), state
    for character in _whose_status_may_differ(start, state, lines):
        if character.shows == "rolls" and (told := status_line(start, state, character)):
            yield told, None, state


def _whose_status_may_differ(start: State, end: State, lines: Sequence[Line]) -> list[AnyCharacter]:
    if end.options is not start.options:  # health may depend on them
        return end.characters.values()
    return end.changed_since(start, whom_they_change(lines))


def _new_health(before: State, after: State, line: Line) -> Health | None:
    """The health that this event's envelope carries: its character's, if that is news."""
    old, new = before.characters.get(line.character or ""), after.characters.get(line.character or "")
    if not new:
        return None
    health = after.health(new)
    is_news = not old or (old.secret and not new.secret) or before.health(old) != health
    return health if is_news or isinstance(line.data, HealthChanged) else None
