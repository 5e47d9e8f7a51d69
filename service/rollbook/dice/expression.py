"""A formula as understood, free of any dialect. Each part knows how to roll, its plain spelling and its English."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple, Protocol

from rollbook.dice.modifiers import Advantage, Count, Explode, Modifier, Rank, Select
from rollbook.dice.tray import Die, Entry, Exact, Handful, Tray

DICE_SHOWN = 20  # of one term, in a log line
_NO_SQUARE_BRACKETS = str.maketrans("[]\uff3b\uff3d", "()()")

FUNCTIONS: dict[str, tuple[Callable[[Exact], Exact], str]] = {
    "floor": (math.floor, "rounded down"),
    "ceil": (math.ceil, "rounded up"),
    "round": (lambda value: math.floor(value + Fraction(1, 2)), "rounded to the nearest"),
    "abs": (lambda value: max(value, -value), "without its sign"),
}
EXTREMES = {"min": "lowest", "max": "highest"}
OPERATORS: dict[str, tuple[Callable[[Exact, Exact], Exact], str]] = {
    "+": (operator.add, "plus"),
    "-": (operator.sub, "minus"),
    "*": (operator.mul, "times"),
    "/": (Fraction, "divided by"),
}
COMPARISONS: dict[str, tuple[Callable[[Exact, Exact], bool], str]] = {
    ">=": (operator.ge, "is at least"),
    "<=": (operator.le, "is at most"),
    ">": (operator.gt, "is more than"),
    "<": (operator.lt, "is less than"),
    "==": (operator.eq, "is"),
    "!=": (operator.ne, "is not"),
}


class Evaluated(NamedTuple):
    """An expression's value, and its arithmetic as text."""

    value: Exact
    text: str


class Expression(Protocol):
    """Any part of a formula."""

    def roll(self, tray: Tray) -> Evaluated: ...

    def describe(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Number:
    """A constant."""

    value: Exact
    digits: str

    def roll(self, tray: Tray) -> Evaluated:
        return Evaluated(self.value, self.digits)

    def describe(self) -> str:
        return self.digits

    def __str__(self) -> str:
        return self.digits


@dataclass(frozen=True, slots=True)
class Reference:
    """A number that was given by name. Its plain spelling is the number, labelled with the name."""

    value: int
    name: str

    def roll(self, tray: Tray) -> Evaluated:
        return Evaluated(self.value, self.describe() if self.value >= 0 else f"({self.describe()})")

    def describe(self) -> str:
        return f"{self.value} {self.name}"

    def __str__(self) -> str:
        return f"{self.value}[{self.name.translate(_NO_SQUARE_BRACKETS)}]"


@dataclass(frozen=True, slots=True)
class DiceTerm:
    """Dice of one kind with their modifiers, such as `4d6kh3`."""

    count: int
    die: Die
    modifiers: tuple[Modifier, ...]
    position: int
    sources: tuple[Reference, ...] = ()
    """The references that its count, sides and targets were worked out from."""

    @property
    def drawn_at_first(self) -> int:
        return self.count * math.prod(each.sets for each in self.modifiers if isinstance(each, Advantage))

    @property
    def is_one_die(self) -> bool:
        """Whether it rolls one die, or keeps one of several, as an attack with advantage does."""
        return self.count == 1 or any(isinstance(each, Select) and each.keeps_one for each in self.modifiers)

    @property
    def may_grow(self) -> bool:
        """Whether explosions may leave it with more dice that count than it rolled at first."""
        grows = False
        for each in self.modifiers:
            if isinstance(each, Explode) and each.style != "!!":
                grows = self.count > 0
            elif isinstance(each, Select) and each.keeps_one:
                grows = False
        return grows

    def roll(self, tray: Tray) -> Evaluated:
        handful = self.throw(tray)
        return Evaluated(sum(die.value for die in handful.dice), self.show(handful))

    def throw(self, tray: Tray) -> Handful:
        handful = Handful(tray, self.die, str(self), self.position)
        for _ in range(self.drawn_at_first):
            handful.draw()
        for modifier in self.modifiers:
            modifier.apply(handful)
        return handful

    def show(self, handful: Handful) -> str:
        shown = ", ".join(map(str, handful.as_shown()[:DICE_SHOWN])) or "no dice"
        if len(handful.dice) > DICE_SHOWN:
            shown += f" and {len(handful.dice) - DICE_SHOWN} more"
        return f"{with_sources(handful.notation, self.sources)} ({shown})"

    def describe(self) -> str:
        return f"{self.count} {'die' if self.count == 1 else 'dice'} {self.die.described}{steps(self.modifiers)}"

    def __str__(self) -> str:
        text = f"{self.count}d{self.die.symbol}"
        for spelling in map(str, self.modifiers):
            text += f" {spelling}" if text[-1] == spelling[0] == "!" else spelling  # two `!` are not one `!!`
        return text


@dataclass(frozen=True, slots=True)
class Pool:
    """Expressions that are kept, dropped or counted as dice are, such as `{1d8, 1d6}kh1`."""

    members: tuple[Expression, ...]
    modifiers: tuple[Select | Count, ...]
    sources: tuple[Reference, ...] = ()
    function: str = ""
    """`min` or `max`, if the pool is written as one of those."""

    @classmethod
    def extreme(cls, function: str, members: Sequence[Expression]) -> "Pool":
        return cls(tuple(members), (Select("keep", (Rank(highest=function == "max", count=1),)),), function=function)

    def roll(self, tray: Tray) -> Evaluated:
        entries = self.throw(tray)
        return Evaluated(sum(entry.value for entry in entries), self.show(entries))

    def throw(self, tray: Tray) -> list[Entry]:
        handfuls_of: dict[Entry, list[Handful]] = {}
        for member in self.members:
            first = len(tray.handfuls)
            value, text = member.roll(tray)
            handfuls_of[Entry(score=value, shown=text)] = tray.handfuls[first:]
        entries = list(handfuls_of)
        for modifier in self.modifiers:
            modifier.sift(entries)
        for entry in entries:
            if entry.fate == "dropped":
                for handful in handfuls_of[entry]:
                    handful.drop()
        return entries

    def show(self, entries: Sequence[Entry]) -> str:
        return with_sources(self._around(entries), self.sources)

    def describe(self) -> str:
        members = "; ".join(member.describe() for member in self.members)
        if self.function:
            return f"the {EXTREMES[self.function]} of ({members})"
        return f"a pool of {{{members}}}{steps(self.modifiers)}"

    def __str__(self) -> str:
        return self._around(self.members)

    def _around(self, members: Sequence[object]) -> str:
        inside = ", ".join(map(str, members))
        return f"{self.function}({inside})" if self.function else f"{{{inside}}}{''.join(map(str, self.modifiers))}"


@dataclass(frozen=True, slots=True)
class Brackets:
    """An expression in brackets, which may be a function's, as in `floor(1d6 / 2)`."""

    inner: Expression
    function: str = ""

    def roll(self, tray: Tray) -> Evaluated:
        value, text = self.inner.roll(tray)
        return Evaluated(FUNCTIONS[self.function][0](value) if self.function else value, f"{self.function}({text})")

    def describe(self) -> str:
        return f"({self.inner.describe()})" + (f" {FUNCTIONS[self.function][1]}" if self.function else "")

    def __str__(self) -> str:
        return f"{self.function}({self.inner})"


@dataclass(frozen=True, slots=True)
class Labelled:
    """An expression with a label, such as `1d6[fire]`."""

    inner: Expression
    label: str

    @classmethod
    def of(cls, inner: Expression, label: str) -> "Labelled":
        """Joins the label to any that `inner` has, as `[fire][magic]` is joined."""
        return cls(inner.inner, f"{inner.label}, {label}") if isinstance(inner, Labelled) else cls(inner, label)

    def roll(self, tray: Tray) -> Evaluated:
        first = len(tray.handfuls)
        value, text = self.inner.roll(tray)
        for handful in tray.handfuls[first:]:
            handful.label = handful.label or self.label
        return Evaluated(value, f"{text} [{self.label}]")

    def describe(self) -> str:
        return f"{self.inner.describe()} [{self.label}]"

    def __str__(self) -> str:
        return f"{self.inner}[{self.label}]"


@dataclass(frozen=True, slots=True)
class Negated:
    """An expression with a minus before it."""

    inner: Expression

    def roll(self, tray: Tray) -> Evaluated:
        value, text = self.inner.roll(tray)
        return Evaluated(-value, f"-{text}")

    def describe(self) -> str:
        return f"minus {self.inner.describe()}"

    def __str__(self) -> str:
        return f"-{self.inner}"


@dataclass(frozen=True, slots=True)
class Chain:
    """Operators of one precedence, left to right. It is flat, so that only brackets make a formula deep."""

    first: Expression
    rest: tuple[tuple[str, Expression], ...]

    def roll(self, tray: Tray) -> Evaluated:
        value, text = self.first.roll(tray)
        for sign, operand in self.rest:
            result = operand.roll(tray)
            value = OPERATORS[sign][0](value, result.value)
            is_penalty = sign == "+" and isinstance(operand, Reference) and operand.value < 0
            text += f" - {operand.describe()[1:]}" if is_penalty else f" {sign} {result.text}"
        return Evaluated(value, text)

    def describe(self) -> str:
        pause = "," if self.rest[0][0] in "+-" else ""  # so that the ear hears which operators bind tighter
        rest = (f"{pause} {OPERATORS[sign][1]} {operand.describe()}" for sign, operand in self.rest)
        return self.first.describe() + "".join(rest)

    def __str__(self) -> str:
        return str(self.first) + "".join(f" {sign} {operand}" for sign, operand in self.rest)


@dataclass(frozen=True, slots=True)
class Comparison:
    """Compares totals, where `Count` compares each die."""

    left: Brackets
    sign: str
    right: Expression

    def roll(self, tray: Tray) -> Evaluated:
        left, right = self.left.roll(tray), self.right.roll(tray)
        holds = COMPARISONS[self.sign][0](left.value, right.value)
        return Evaluated(int(holds), f"{left.text} {self.sign} {right.text}")

    def describe(self) -> str:
        return f"1 if {self.left.describe()} {COMPARISONS[self.sign][1]} {self.right.describe()}, else 0"

    def __str__(self) -> str:
        return f"{self.left} {self.sign} {self.right}"


@dataclass(frozen=True, slots=True)
class CountAgainstRoll:
    """Counts the dice, or the members of a pool, that meet a target which is rolled after them: `2d10cs<(1d6+3)`."""

    counted: DiceTerm | Pool
    sign: str
    target: Expression

    def roll(self, tray: Tray) -> Evaluated:
        entries: Sequence[Entry]
        if isinstance(self.counted, Pool):
            entries = self.counted.throw(tray)
            show = partial(self.counted.show, entries)
        else:
            handful = self.counted.throw(tray)
            entries, show = handful.dice, partial(self.counted.show, handful)
        target = self.target.roll(tray)
        for entry in entries:
            if entry.fate == "kept":
                entry.score = int(COMPARISONS[self.sign][0](entry.score, target.value))
                if entry.score:
                    entry.marks += ("success",)
        return Evaluated(sum(entry.value for entry in entries), f"{show()} cs{self.sign}{target.text}")

    def describe(self) -> str:
        condition = f"{COMPARISONS[self.sign][1]} {self.target.describe()}"
        return f"{self.counted.describe()}, counting a success for each that {condition}"

    def __str__(self) -> str:
        return f"{self.counted}cs{self.sign}{self.target}"


class _NoDice:
    def roll(self, sides: int) -> int:
        raise AssertionError("a constant holds no dice")


def constant(expression: Expression) -> Exact:
    """The value of an expression that holds no dice."""
    return expression.roll(Tray(_NoDice())).value


def with_sources(text: str, sources: Sequence[Reference]) -> str:
    return f"{text} with {', '.join(source.describe() for source in sources)}" if sources else text


def steps(modifiers: Sequence[Modifier]) -> str:
    return f" ({', then '.join(modifier.describe() for modifier in modifiers)})" if modifiers else ""
