"""Goes through every way in which dice can fall, by running whatever rolls them once for each."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement

from rollbook.dice.drawn import DrawnDice, GivenFaces
from rollbook.dice.expression import DiceTerm, Expression
from rollbook.dice.formula import WholeTotals
from rollbook.dice.modifiers import Select
from rollbook.dice.odds import NoShortCut, weights_of
from rollbook.dice.tray import Exact

MOST_BRANCHES = 10_000
MOST_STEPS = 300_000


class TooManyBranches(Exception):
    """The dice can fall in more ways than are worth counting."""


class Branch(DrawnDice, WholeTotals):
    """One way for the dice to fall. A formula whose odds are known falls as a whole, as if it were one uneven die."""

    def __init__(self, path: list[int], known: dict[Expression, list[tuple[Exact, Fraction]] | None]) -> None:
        super().__init__("server")
        self.chance = Fraction(1)
        self.forks: list[int] = []  # how many ways there were at each
        self._path, self._known = path, known

    def _fork(self, ways: int) -> int:
        self.forks.append(ways)
        if math.prod(self.forks) > MOST_BRANCHES:
            raise TooManyBranches
        return self._path[len(self.forks) - 1] if len(self.forks) <= len(self._path) else 0

    def draw(self, sides: int) -> int:
        self.chance /= sides
        return 1 + self._fork(sides)

    def pool_for(self, expression: Expression) -> GivenFaces | None:
        """Faces for a plain pool such as `6d6kh1`, in one of the ways that differ by more than their order."""
        if not isinstance(expression, DiceTerm) or not all(isinstance(each, Select) for each in expression.modifiers):
            return None
        count, sides = expression.count, len(expression.die.scores)
        way = self._fork(math.comb(count + sides - 1, count))
        faces = _pools(count, sides)[way]
        orders = math.factorial(count) // math.prod(map(math.factorial, Counter(faces).values()))
        self.chance *= Fraction(orders, sides**count)
        return GivenFaces(faces)

    def require_cheap(self, work: int) -> None:
        """Gives up if every way would take this many of a move's steps, and that is too much in all."""
        if work * math.prod(self.forks) > MOST_STEPS:
            raise TooManyBranches

    def value_of(self, expression: Expression) -> Exact | None:
        if expression not in self._known:
            self._known[expression] = _chances(expression)
        if not (chances := self._known[expression]):
            return None
        value, chance = chances[self._fork(len(chances))]
        self.chance *= chance
        return value


@lru_cache(maxsize=8)
def _pools(count: int, sides: int) -> list[tuple[int, ...]]:
    return list(combinations_with_replacement(range(1, sides + 1), count))


def _chances(expression: Expression) -> list[tuple[Exact, Fraction]] | None:
    try:
        weights = weights_of(expression)
    except NoShortCut:
        return None
    total = weights.total()
    # A formula with one value is cheap to roll, and shows its arithmetic then.
    return [(value, Fraction(weight, total)) for value, weight in weights.items()] if total > 1 else None


def branches() -> Iterator[Branch]:
    """Use each before asking for the next, since the dice that it was asked for tell which ways are left."""
    path: list[int] | None = []
    known: dict[Expression, list[tuple[Exact, Fraction]] | None] = {}
    while path is not None:
        yield (branch := Branch(path, known))
        path = _next_path(path, branch.forks)


def _next_path(path: list[int], forks: Sequence[int]) -> list[int] | None:
    taken = path + [0] * (len(forks) - len(path))
    while taken and taken[-1] + 1 == forks[len(taken) - 1]:
        taken.pop()
    return [*taken[:-1], taken[-1] + 1] if taken else None
