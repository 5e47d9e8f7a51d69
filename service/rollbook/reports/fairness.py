"""Tests of whether fair dice could have fallen as some did.

Every look at the dice has a share of the false alarms, and its p-value is divided by that share (Bonferroni's bound,
with weights). The shares are fixed and no test ever stops, so further dice can't weaken what earlier ones show of
another die or source.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rollbook.reports import tails
from rollbook_schemas.events import DiceSource
from rollbook_schemas.statistics import FairnessTest, Finding

UNUSUAL = 0.01
LEAST_ROLLS_PER_FACE = 5  # below this the chi-squared test says more than it knows
ENOUGH_POOLED_ROLLS = 100  # as many as a d20 needs

TEST_SHARES = {
    "mean": 0.3,
    "faces": 0.1,
    "commonest face": 0.25,
    "lowest face": 0.1,
    "highest face": 0.1,
    "end faces": 0.15,
}
# In a pool. What these leave goes to the mean of all its dice.
DIE_SHARES = {"d20": 0.4, "d6": 0.1, **dict.fromkeys(("d4", "d8", "d10", "d12", "d100", "dF"), 0.03)}
OTHER_DIE_SHARE = 0.002
MEMBER_SHARE = 0.002
# Typed dice keep a whole share, so that they are judged as if the server had rolled none.
SOURCE_SHARES = {"table": 1.0, "server": 0.5}


class Row(NamedTuple):
    """The dice that are counted together."""

    member: str
    source: DiceSource
    sides: int
    are_fudge: bool = False

    @property
    def die(self) -> str:
        return "dF" if self.are_fudge else f"d{self.sides}"


Faces = Mapping[Row, Counter[int]]


class Look(Struct, frozen=True):
    """One test of some of the dice. `finding` is what to report if they turn out to be unusual."""

    p_value: float
    finding: Finding

    @property
    def chance(self) -> float:
        return self.p_value / TEST_SHARES[self.finding.test]

    def within(self, share: float, **whose: str) -> "Look":
        """The same look, as a part of a larger pool."""
        return Look(self.p_value / share, replace(self.finding, **whose))


class Fairness(Struct, frozen=True):
    """What the tests make of some dice."""

    looks: list[Look]
    rolls_needed: int

    @property
    def chance(self) -> float:
        return min([1.0, *(look.chance for look in self.looks)])

    @property
    def finding(self) -> Finding | None:
        return min(self.looks, key=lambda look: look.chance).finding if self.chance < UNUSUAL else None

    @property
    def tests(self) -> tuple[FairnessTest, ...]:
        least: dict[str, float] = {}
        for look in self.looks:
            least[look.finding.test] = min(look.p_value, least.get(look.finding.test, 1.0))
        return tuple(FairnessTest(test, least[test]) for test in TEST_SHARES if test in least)

    @property
    def verdict(self) -> str:
        if self.chance < UNUSUAL:
            return "unusual: fair dice stray this far less than 1 time in 100"
        return "too few rolls" if self.rolls_needed else "as fair dice fall"


def of_one_die(sides: int, counts: Counter[int]) -> Fairness:
    return Fairness(list(_looks(sides, counts)), _lacking(sides, counts.total()))


def of_one_size(sides: int, by_source: Mapping[DiceSource, Counter[int]]) -> Fairness:
    """Dice of one size. Each source is tested alone, so that the server's dice can't hide what was typed."""
    looks = [
        look.within(SOURCE_SHARES[source], source=source)
        for source, counts in by_source.items()
        for look in _looks(sides, counts)
    ]
    return Fairness(looks, _lacking(sides, sum(counts.total() for counts in by_source.values())))


def of_pool(faces: Faces) -> Fairness:
    """Dice of any sizes. Each member's are also tested alone, so that the others' dice can't hide theirs."""
    looks = list(_pooled_looks(faces))
    if len(members := by_member(faces)) > 1:
        for member, own in members.items():
            looks += (look.within(MEMBER_SHARE, member=member) for look in _pooled_looks(own))
    rolls: Counter[int] = Counter()
    for row, counts in faces.items():
        rolls[row.sides] += counts.total()
    lacking = sum(_lacking(sides, times) for sides, times in rolls.items())
    del rolls[1]
    return Fairness(looks, max(0, min(lacking, ENOUGH_POOLED_ROLLS - rolls.total())))


def by_member(faces: Faces) -> dict[str, Faces]:
    members: defaultdict[str, dict[Row, Counter[int]]] = defaultdict(dict)
    for row, counts in faces.items():
        members[row.member][row] = counts
    return dict(members)


def lean(faces: Faces) -> float:
    """How many standard errors the mean is above that of fair dice."""
    return _mean_test((row.sides, counts) for row, counts in faces.items())[0]


def _lacking(sides: int, rolls: int) -> int:
    return max(0, LEAST_ROLLS_PER_FACE * sides - rolls)


def _pooled_looks(faces: Faces) -> Iterator[Look]:
    """For each source, the mean of all its dice, and every test of each kind of die."""
    sources: defaultdict[DiceSource, defaultdict[tuple[str, int], Counter[int]]]
    sources = defaultdict(lambda: defaultdict(Counter))
    for row, counts in faces.items():
        if row.sides > 1:
            sources[row.source][row.die, row.sides].update(counts)
    for source, dice in sources.items():
        yield _look_at_mean((sides, counts) for (_, sides), counts in dice.items()).within(
            SOURCE_SHARES[source], source=source
        )
        for (die, sides), counts in dice.items():
            share = SOURCE_SHARES[source] * DIE_SHARES.get(die, OTHER_DIE_SHARE)
            for look in _looks(sides, counts):
                yield look.within(share, source=source, die=die)


def _looks(sides: int, counts: Counter[int]) -> Iterator[Look]:
    """Every test of one die."""
    if sides == 1:
        return
    rolls = counts.total()
    yield _look_at_mean([(sides, counts)])
    if (of_faces := faces_test(sides, counts)) is not None:
        yield Look(of_faces, Finding("faces"))
    of_commonest = sides * tails.binomial(max(counts.values()), rolls, 1 / sides)
    yield Look(of_commonest, Finding("commonest face", "above"))
    yield _look_at_count("lowest face", counts[1], rolls, 1 / sides)
    yield _look_at_count("highest face", counts[sides], rolls, 1 / sides)
    if sides > 2:  # a coin has only ends
        yield _look_at_count("end faces", counts[1] + counts[sides], rolls, 2 / sides)


def _look_at_count(test: str, times: int, rolls: int, chance: float) -> Look:
    """Whether something fell too often or too seldom."""
    if times >= rolls * chance:
        return Look(2 * tails.binomial(times, rolls, chance), Finding(test, "above"))
    return Look(2 * tails.binomial(rolls - times, rolls, 1 - chance), Finding(test, "below"))


def _look_at_mean(dice: Iterable[tuple[int, Counter[int]]]) -> Look:
    distance, p_value = _mean_test(dice)
    return Look(p_value, Finding("mean", "above" if distance > 0 else "below"))


def _mean_test(dice: Iterable[tuple[int, Counter[int]]]) -> tuple[float, float]:
    """The mean's distance from fair in standard errors, and its two-sided chance. Every die weighs the same.

    A sum of dice has thinner tails than the normal curve, so with few rolls the chance errs towards "fair".
    """
    excesses, rolls, widest = [], 0, 0.0
    for sides, counts in dice:
        if sides > 1:
            spread = math.sqrt((sides**2 - 1) / 12)
            excesses.append(sum((face - (sides + 1) / 2) * times for face, times in counts.items()) / spread)
            rolls += counts.total()
            widest = max(widest, spread)
    if not rolls:
        return 0.0, 1.0
    excess, error = math.fsum(excesses), math.sqrt(rolls)  # `fsum` gives the same in any order of the members
    half_a_pip = 0.5 / widest  # since sums come in steps
    return excess / error, math.erfc(max(0, abs(excess) - half_a_pip) / error / math.sqrt(2))


def faces_test(sides: int, counts: Counter[int]) -> float | None:
    """The chi-squared test of all faces, or None if there are too few rolls for it."""
    rolls = counts.total()
    if _lacking(sides, rolls):
        return None
    return tails.chi_squared(sum(times**2 for times in counts.values()) * sides / rolls - rolls, sides - 1)
