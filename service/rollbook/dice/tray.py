"""The dice of one roll, as they lie while modifiers work on them."""

from dataclasses import dataclass
from fractions import Fraction

from rollbook.dice.limits import MAX_DICE
from rollbook.dice.mistakes import Mistake
from rollbook.dice.source import Dice
from rollbook_schemas.notation import Fate, Mark, RolledDie, RolledTerm

Exact = int | Fraction


@dataclass(frozen=True, slots=True)
class Die:
    """A kind of die. `scores` is what its faces count for, in order."""

    symbol: str
    scores: range
    described: str

    @classmethod
    def numbered(cls, sides: int) -> "Die":
        return cls(str(sides), range(1, sides + 1), f"with {sides} sides" if sides > 1 else "with one side")


FUDGE = Die("F", range(-1, 2), "marked -1, 0 and +1")
COIN = Die("c", range(2), "marked 0 and 1")
TENS = Die("%", range(0, 100, 10), "marked in tens from 0 to 90")


@dataclass(slots=True, eq=False, kw_only=True)
class Entry:
    """Something that can be kept, dropped or counted: a die, or a member of a pool."""

    score: Exact
    shown: str
    fate: Fate = "kept"
    marks: tuple[Mark, ...] = ()

    @property
    def value(self) -> Exact:
        return self.score if self.fate == "kept" else 0

    def __str__(self) -> str:
        return " ".join([self.shown, *self.marks] + ([] if self.fate == "kept" else [self.fate]))


@dataclass(slots=True, eq=False, kw_only=True)
class FallenDie(Entry):
    """A term's entry that is one die."""

    face: int


class Tray:
    """Holds every term of a roll, and counts their dice against the limit."""

    def __init__(self, source: Dice) -> None:
        self.handfuls: list[Handful] = []
        self._source = source
        self._drawn = 0

    def draw(self, sides: int, position: int) -> int:
        if self._drawn == MAX_DICE:
            raise Mistake(position, f"with its extra dice, this roll needs more than {MAX_DICE:,} dice")
        self._drawn += 1
        return self._source.roll(sides)


class Handful:
    """The dice of one term, in the order in which they were drawn."""

    def __init__(self, tray: Tray, die: Die, notation: str, position: int) -> None:
        self.dice: list[FallenDie] = []
        self.notation = notation
        self.label: str | None = None
        self.descending: bool | None = None  # how to sort the dice for showing, if at all
        self._tray = tray
        self._die = die
        self._position = position
        tray.handfuls.append(self)

    def draw(self) -> FallenDie:
        face = self._tray.draw(len(self._die.scores), self._position)
        score = self._die.scores[face - 1]
        self.dice.append(FallenDie(face=face, score=score, shown=str(score)))
        return self.dice[-1]

    def kept(self) -> list[FallenDie]:
        return [die for die in self.dice if die.fate == "kept"]

    def as_shown(self) -> list[FallenDie]:
        if self.descending is None:
            return self.dice
        return sorted(self.dice, key=lambda die: die.face, reverse=self.descending)

    def drop(self) -> None:
        for die in self.kept():
            die.fate = "dropped"

    def record(self) -> RolledTerm:
        sides = len(self._die.scores)
        dice = tuple(
            RolledDie(sides=sides, face=die.face, value=int(die.value), fate=die.fate, marks=die.marks)
            for die in self.dice
        )
        return RolledTerm(notation=self.notation, label=self.label, value=sum(die.value for die in dice), dice=dice)
