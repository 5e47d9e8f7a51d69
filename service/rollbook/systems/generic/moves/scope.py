"""What a move's steps can read: `Names` knows it as a game is checked, and `Scope` holds it as a move is played."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from rollbook.errors import did_you_mean
from rollbook.systems import Character
from rollbook.systems.names import find, is_among, normalized
from rollbook_schemas.generic import Sheet

Kind = Literal["number", "roll", "text", "formula"]

_BLANK = re.compile(r"\[([^\[\]]*)\]")  # in a name, `[slot]` stands for the text of the input `slot`
_TARGET = "target."


class Fault(Exception):
    """Something that is wrong with one field of a definition. Whoever catches it says where."""


class Variable(Struct, frozen=True):
    """An input, a roll's total or another number that a step has named."""

    value: int | str
    secret_characters: frozenset[str] = frozenset()  # the secret characters whose sheets it tells of
    natural: int = 0  # of a roll: what its `dice` came to
    faces: tuple[int, ...] = ()

    @property
    def number(self) -> int:
        """It is 0 for a formula input whose roll, of the same name, was passed over."""
        return self.value if isinstance(self.value, int) else 0


_UNSET = Variable(0)  # its step was passed over


class Scope:
    """The sheets and variables of one step. It notes the `secret_characters` whom the step reads."""

    def __init__(
        self,
        stats_of: Callable[[Sheet], Mapping[str, int]],
        characters: Mapping[str, Character[Sheet]],
        own: str,
        target: str | None,
        *variables: Mapping[str, Variable],
    ) -> None:
        self._stats_of, self._characters, self._variables = stats_of, characters, variables
        self._own, self._target = own, target
        self.secret_characters: set[str] = set()

    def with_variables(self, variables: Mapping[str, Variable]) -> "Scope":
        return self._sharing_secrets(self._own, variables, *self._variables)

    def of_target(self) -> "Scope":
        """A scope in which the target's sheet is the own one."""
        return self._sharing_secrets(self._target or self._own)

    def _sharing_secrets(self, own: str, *variables: Mapping[str, Variable]) -> "Scope":
        scope = Scope(self._stats_of, self._characters, own, self._target, *variables)
        scope.secret_characters = self.secret_characters
        return scope

    def peek(self, name: str) -> Variable:
        """A variable, without noting its secrets."""
        for variables in self._variables:
            if name in variables:
                return variables[name]
        return _UNSET

    def variable(self, name: str) -> Variable:
        variable = self.peek(name)
        self.secret_characters |= variable.secret_characters
        return variable

    def sheet(self, *, of_target: bool) -> Sheet:
        character = self._characters[self._target if of_target and self._target else self._own]
        if character.secret:
            self.secret_characters.add(character.id)
        return character.sheet

    def on_sheet(self, name: str, end: str, *, of_target: bool) -> int:
        """A stat or a track, or with `end` a track's `min` or `max`. One that the sheet lacks is 0."""
        sheet = self.sheet(of_target=of_target)
        if track := find(name, sheet.tracks):
            if end == "min":
                return track.min
            return track.max if end and track.max is not None else track.current
        return self._stats_of(sheet).get(normalized(name), 0)

    def filled(self, name: str) -> str:
        """A name with the inputs' texts in place of its blanks."""
        return _BLANK.sub(lambda blank: str(self.peek(normalized(blank[1])).value or ""), name) if "[" in name else name


@dataclass
class Names:
    """The names that an expression may use at one place in a definition. Each method gives a reader, or a `Fault`."""

    on_sheets: Sequence[str]
    has_target: bool = False
    variables: dict[str, Kind] = field(default_factory=dict)
    choices: dict[str, list[str]] = field(default_factory=dict)  # of the texts that can hold only some values
    read_for_faces: set[str] = field(default_factory=set)  # the rolls whose single dice an expression reads
    reads_conditions: bool = True

    def number(self, reference: str) -> Callable[[Scope], int]:
        name = normalized(reference)
        if kind := self.variables.get(name):
            if kind in ("text", "formula"):
                use = "compare it with a text" if kind == "text" else "put it alone in a roll's `dice` or `plus`"
                raise Fault(f"`@{reference}` is a {kind} and no number, so {use}.")
            return lambda scope: scope.variable(name).number
        of_target = name.startswith(_TARGET)
        if of_target:
            self._require_target()
        stem, _, end = name.removeprefix(_TARGET).rpartition(".")
        stem, end = (stem, end) if end in ("min", "max") and stem else (name.removeprefix(_TARGET), "")
        if not self.require_blanks(stem) and stem not in map(normalized, self.on_sheets):
            nearest = did_you_mean(stem, [*self.variables, *self.on_sheets])
            raise Fault(
                f"`@{reference}` is no input, earlier roll or `let`, stat or track that can be read here.{nearest}"
            )
        return lambda scope: scope.on_sheet(scope.filled(stem), end, of_target=of_target)

    def text(self, reference: str, compared_with: Sequence[str]) -> Callable[[Scope], str]:
        name = normalized(reference)
        if self.variables.get(name) != "text":
            raise Fault(f"`@{reference}` is no text input or earlier outcome, so it can't be compared with text.")
        choices = self.choices.get(name, [])
        for text in compared_with:
            if choices and text and not is_among(text, choices):
                raise Fault(f"`@{reference}` is never '{text}'. It is one of {', '.join(choices)}.")
        return lambda scope: str(scope.variable(name).value or "")

    def roll(self, reference: str, *, for_faces: bool = True) -> Callable[[Scope], Variable]:
        name = normalized(reference)
        if self.variables.get(name) != "roll":
            raise Fault(f"`@{reference}` is no earlier roll of this move.")
        if for_faces:
            self.read_for_faces.add(name)
        return lambda scope: scope.variable(name)

    def condition(self, condition: str, *, of_target: bool) -> Callable[[Scope], int]:
        if not self.reads_conditions:
            raise Fault("a derived stat can read only other stats.")
        if of_target:
            self._require_target()
        self.require_blanks(condition)
        return lambda scope: int(is_among(scope.filled(condition), scope.sheet(of_target=of_target).conditions))

    def require_blanks(self, name: str) -> bool:
        """Whether the name has blanks. Each must be a text input."""
        blanks = _BLANK.findall(name)
        for blank in blanks:
            if self.variables.get(normalized(blank)) != "text":
                raise Fault(f"`[{blank}]` stands for the text of an input, and there is no such input.")
        return bool(blanks)

    def _require_target(self) -> None:
        if not self.has_target:
            raise Fault('only a step with `who = "target"`, or any step of a move with one target, can read a target.')
