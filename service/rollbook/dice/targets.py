"""Reads the number or the condition that follows a modifier's name."""

from collections.abc import Callable
from dataclasses import dataclass

from rollbook.dice.expression import EXTREMES, FUNCTIONS
from rollbook.dice.limits import MAX_MODIFIER_NUMBER
from rollbook.dice.mistakes import Mistake
from rollbook.dice.modifiers import Condition
from rollbook.dice.scanner import Scanner, pattern
from rollbook_schemas.notation import Dialect

SIGN = "[<>]=?|=|≤|≥"
INLINE_OR_NAMED = r"\[\[|@"
_CALL = rf"(?:{'|'.join([*FUNCTIONS, *EXTREMES])})\("
ROLLED_TARGET = pattern(r"cs([<>]=?|=)(?=\([^)]*d[\d%f])")  # Foundry's `cs<(1d6+3)`

# In `1d6! 2 goblins` and `1d6! 2d4`, the 2 may be no part of the `!`.
_DIGITS = pattern(r"\d+| +\d+(?!\d| *[a-z]{3}|[dw]\d)")
_SIGNED_DIGITS = pattern(r"-?\d+")
_WORKED_OUT = pattern(INLINE_OR_NAMED)
_BRACKET = pattern(rf"\((?= *(?:[-+\d.(\[{{@]|{_CALL}))")  # not the label in `2d20kh(stealth)`
_SIGN = pattern(rf" *({SIGN}) *(?=-?(?:\d|{INLINE_OR_NAMED}|\(|{_CALL}))")
_AVRAE_SIGN = pattern(rf" *({SIGN}) *(?=-?(?:\d|{INLINE_OR_NAMED}))")  # before a bracket, it compares totals


@dataclass(frozen=True, slots=True)
class Amount:
    """A whole number that was typed, or worked out from constants."""

    value: int
    named: str = ""
    """Its text as typed, if that holds a reference."""

    def spelt(self, number: int) -> str:
        """How a suggestion writes this number, or one near it, without losing the reference."""
        if not self.named:
            return str(number)
        return self.named if number == self.value else f"({self.named}{number - self.value:+})"


WorkOut = Callable[[], Amount]


@dataclass(frozen=True, slots=True)
class Target:
    """A condition as typed, before the dialect settles whether a bare `<` or `>` includes its number."""

    sign: str
    amount: Amount
    position: int

    @property
    def bare(self) -> bool:
        return self.sign in ("<", ">")

    @property
    def including(self) -> Condition:
        """The target with its own number included, as Roll20 reads it."""
        number = self.amount.value
        return Condition("=", number) if self.sign in ("", "=") else inclusive(self.sign, number)

    @property
    def excluding(self) -> Condition:
        """The target without its own number, as Foundry and Avrae read it."""
        return strict(self.sign, self.amount.value) if self.bare else self.including

    def spelt(self, condition: Condition) -> str:
        return condition.sign + self.amount.spelt(condition.number)

    def short(self, condition: Condition) -> str:
        """The spelling for places where a number alone means that face."""
        return self.spelt(condition) if self.amount.named else condition.short()


def inclusive(sign: str, number: int) -> Condition:
    return Condition(">=" if sign in (">", ">=", "≥") else "<=", number)


def strict(sign: str, number: int) -> Condition:
    return inclusive(sign, number + 1 if sign == ">" else number - 1)


def checked_size(number: int, position: int) -> int:
    if abs(number) > MAX_MODIFIER_NUMBER:
        raise Mistake(position, f"a modifier's number is at most {MAX_MODIFIER_NUMBER:,}")
    return number


class TargetReader:
    """Reads a comparison, such as `>=5`."""

    def __init__(self, scanner: Scanner, dialect: Dialect | None, work_out: WorkOut) -> None:
        self._scanner = scanner
        self._sign = _AVRAE_SIGN if dialect == "avrae" else _SIGN
        self._work_out = work_out

    def sign_follows(self) -> bool:
        return bool(self._scanner.peek(self._sign))

    def number(self) -> Amount | None:
        if found := self._scanner.take(_DIGITS):
            return Amount(int(found[0]))
        return self._work_out() if self._scanner.peek(_WORKED_OUT) else None

    def number_or_bracket(self) -> Amount | None:
        """A number for a modifier that takes no condition, where a bracket can't be taken for a factor."""
        return self._work_out() if self._scanner.peek(_BRACKET) else self.number()

    def target(self) -> Target | None:
        if sign := self._scanner.take(self._sign):
            digits = self._scanner.take(_SIGNED_DIGITS)
            return Target(sign[1], Amount(int(digits[0])) if digits else self._work_out(), sign.start(1))
        position = self._scanner.position
        amount = self.number()
        return Target("", amount, position) if amount else None
