"""The lines that tell players how a character was left by events that are hidden from them.

All are `HealthChanged` events, whose stored name dates from when they told only of health.
"""

from collections.abc import Iterator

from rollbook.game.evolve import whom_they_change
from rollbook.game.kept_rolls import rolls_in, with_rolls
from rollbook.game.numbers import HEALTH, numbers_of
from rollbook.game.secrets import GMS, PUBLIC
from rollbook.game.state import AnyCharacter, State
from rollbook.systems.wording import value_in_words
from rollbook_schemas.events import HealthChanged
from rollbook_schemas.play import Health
from rollbook_schemas.rewinds import Line

MOST_CHANGES_TOLD = 20

_STATUS_IN_WORDS = {"ok": "unhurt", "out": "out of the fight"}


class UntoldEffects:
    """Collects what an action's hidden lines do to sheets that more people can read than see those lines."""

    def __init__(self) -> None:
        self._health: dict[str, Health] = {}  # new health that not all who may know it have been told
        self._sheets_before: dict[str, AnyCharacter] = {}  # of open characters, changed unseen by their owners
        self._told: set[str | None] = set()  # the characters who have a `HealthChanged` in the action already

    def note(self, line: Line, before: State, after: State, new_health: Health | None) -> None:
        if new_health and line.character:
            may_know_health = GMS if after.is_secret(line.character) else PUBLIC
            if line.audience == may_know_health:
                self._health.pop(line.character, None)
            elif type(line.data) is not HealthChanged:  # which only repeats the health
                self._health[line.character] = new_health
        if type(line.data) is HealthChanged:
            self._told.add(line.character)
        elif line.audience != PUBLIC:
            for new in after.changed_since(before, whom_they_change([line])):
                if not new.secret and new.owner != line.audience and (old := before.characters.get(new.id)):
                    self._sheets_before.setdefault(new.id, old)

    def lines(self, end: State) -> Iterator[tuple[Line, Health]]:
        """A line for each such character, with their health: of that if it changed, and otherwise of their sheet."""
        for id_, health in self._health.items():
            yield health_line(end.characters[id_], health), health
        for id_, old in self._sheets_before.items():
            new = end.characters[id_]
            if id_ not in self._told and id_ not in self._health and (line := _sheet_line(end, old, new)):
                yield line, end.health(new)


def health_line(character: AnyCharacter, health: Health) -> Line:
    status = "" if health.status == "ok" else f" ({health.status})"
    text = f"{character.name} is at {health.current} of {health.max} health{status}"
    return Line(HealthChanged(), text, GMS if character.secret else PUBLIC, character.id)


def status_line(before: State, after: State, character: AnyCharacter) -> Line | None:
    """The status of a secret character who shows their rolls, if that is news."""
    old, status = before.characters.get(character.id), after.health(character).status
    if old and old.shows == "rolls" and before.health(old).status == status:
        return None
    text = f"{character.name} is {_STATUS_IN_WORDS.get(status, status)}"
    return Line(HealthChanged(health_status=status), text, PUBLIC, character.id)


def _sheet_line(state: State, old: AnyCharacter, new: AnyCharacter) -> Line | None:
    """What changed on an open sheet, apart from the rolls that it keeps. It gives its owner something to dispute."""
    of_rolls = {field for roll in (*rolls_in(old.sheet), *rolls_in(new.sheet)) for field in roll.hides}
    was, is_now = (with_rolls(each.sheet, lambda _roll: None) for each in (old, new))
    fields = [
        name
        for name in new.sheet.__struct_fields__
        if name not in of_rolls and (getattr(was, name) or None) != (getattr(is_now, name) or None)
    ]
    if not fields:
        return None
    changes = [change for field in fields for change in _changes_in(state, field, old, new)]
    text = f"Something hidden changes the sheet of {new.name}: {', '.join(changes[:MOST_CHANGES_TOLD])}"
    return Line(HealthChanged(changed=tuple(fields)), text, PUBLIC, new.id)


def _changes_in(state: State, field: str, old: AnyCharacter, new: AnyCharacter) -> list[str]:
    was, is_now = numbers_of(state, old, [field]), numbers_of(state, new, [field])
    paths = [path for path in was | is_now if path != HEALTH and was.get(path) != is_now.get(path)]
    changes: list[tuple[str, object, object]] = [
        (path.partition(".")[2] or path, was.get(path), is_now.get(path)) for path in paths
    ]
    changes = changes or [(field, getattr(old.sheet, field), getattr(new.sheet, field))]
    return [
        f"{name.replace('_', ' ')} from {value_in_words(before)} to {value_in_words(after)}"
        for name, before, after in changes
    ]
