"""What may follow dice. Each modifier knows its effect, its plain spelling (`str`) and its English."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

from rollbook.dice.tray import Entry, Exact, Handful
from rollbook_schemas.notation import Mark


@dataclass(frozen=True, slots=True)
class Condition:
    """Always includes its number: a bare `>` or `<` is settled while reading."""

    sign: Literal["=", ">=", "<="]
    number: int

    def holds(self, score: Exact) -> bool:
        if self.sign == "=":
            return score == self.number
        return score >= self.number if self.sign == ">=" else score <= self.number

    def select(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        return [entry for entry in entries if self.holds(entry.score)]

    def short(self) -> str:
        """The spelling for places where a number alone means that face."""
        return str(self.number) if self.sign == "=" and self.number >= 0 else str(self)

    def describe(self) -> str:
        return f"{self.number}" + {"=": "", ">=": " or more", "<=": " or less"}[self.sign]

    def __str__(self) -> str:
        return f"{self.sign}{self.number}"


@dataclass(frozen=True, slots=True)
class Rank:
    """The highest or lowest few. Of equals, the first to fall is chosen."""

    highest: bool
    count: int

    def select(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        return sorted(entries, key=attrgetter("score"), reverse=self.highest)[: self.count]

    def describe(self) -> str:
        return ("the highest" if self.highest else "the lowest") + ("" if self.count == 1 else f" {self.count}")

    def __str__(self) -> str:
        return f"{'h' if self.highest else 'l'}{self.count}"


@dataclass(frozen=True, slots=True)
class Select:
    """Keeps or drops whatever any of its choices picks."""

    verb: Literal["keep", "drop"]
    choices: tuple[Condition | Rank, ...]

    @property
    def keeps_one(self) -> bool:
        return self.verb == "keep" and self.choices in ((Rank(highest=True, count=1),), (Rank(highest=False, count=1),))

    def apply(self, handful: Handful) -> None:
        self.sift(handful.dice)

    def sift(self, entries: Sequence[Entry]) -> None:
        kept = [entry for entry in entries if entry.fate == "kept"]
        chosen = {entry for choice in self.choices for entry in choice.select(kept)}
        for entry in chosen if self.verb == "drop" else set(kept) - chosen:
            entry.fate = "dropped"

    def describe(self) -> str:
        choices = (("" if isinstance(each, Rank) else "any ") + each.describe() for each in self.choices)
        return f"{self.verb} {' and '.join(choices)}"

    def __str__(self) -> str:
        return "".join(f"{self.verb[0]}{choice}" for choice in self.choices)


@dataclass(frozen=True, slots=True)
class Advantage:
    """Keeps the best or worst of several sets of dice, by their sums. The term draws the dice of every set."""

    highest: bool
    sets: int

    def apply(self, handful: Handful) -> None:
        dice = handful.kept()
        size = len(dice) // self.sets
        sets = [dice[start : start + size] for start in range(0, len(dice), size)]
        chosen = (max if self.highest else min)(sets, key=lambda each: sum(die.score for die in each))
        for die in set(dice) - set(chosen):
            die.fate = "dropped"

    def describe(self) -> str:
        return f"keep the {'highest' if self.highest else 'lowest'} of {self.sets} such sets"

    def __str__(self) -> str:
        return f"{'adv' if self.highest else 'dis'}{self.sets - 1}"


@dataclass(frozen=True, slots=True)
class Reroll:
    """Rolls again each die that meets a condition."""

    conditions: tuple[Condition, ...]
    once: bool
    limit: int | None = None
    """The most rerolls in the whole term. Only Foundry can say it."""

    @property
    def limited(self) -> bool:
        return self.limit is not None

    def apply(self, handful: Handful) -> None:
        left = math.inf if self.limit is None else self.limit
        for die in handful.kept():
            while left and _any_holds(self.conditions, die.score):
                left -= 1
                die.fate = "rerolled"
                die = handful.draw()
                if self.once:
                    break

    def describe(self) -> str:
        return f"reroll any {_either(self.conditions)} {'once' if self.once else 'until clear'}{_at_most(self.limit)}"

    def __str__(self) -> str:
        if self.limited:
            return f"{'r' if self.once else 'rr'}{self.limit}{self.conditions[0]}"
        return "".join(("ro" if self.once else "rr") + condition.short() for condition in self.conditions)


@dataclass(frozen=True, slots=True)
class Explode:
    """Adds a die for each one that meets a condition."""

    conditions: tuple[Condition, ...]
    style: Literal["!", "xo", "!!"]
    top_score: int
    limit: int | None = None
    """The most explosions in the whole term. Only Foundry can say it."""

    @property
    def limited(self) -> bool:
        return self.limit is not None

    @property
    def once(self) -> bool:
        return self.style == "xo"

    def apply(self, handful: Handful) -> None:
        left = math.inf if self.limit is None else self.limit
        for first in handful.kept():
            die = first
            while left and _any_holds(self.conditions, die.score):
                left -= 1
                die.marks += ("exploded",)
                die = handful.draw()
                if self.style == "!!":
                    die.fate = "compounded"
                    first.score += die.score
                if self.once:
                    break

    def describe(self) -> str:
        manner = {"!": "", "xo": " once only", "!!": " into the same die"}[self.style]
        return f"explode on {_either(self.conditions)}{manner}{_at_most(self.limit)}"

    def __str__(self) -> str:
        if self.limited:
            return f"{'xo' if self.once else 'x'}{self.limit}{self.conditions[0]}"
        if self.conditions == (Condition("=", self.top_score),):
            return self.style
        spelling = "".join(self.style + condition.short() for condition in self.conditions)
        return spelling.replace("!=", "x=") if self.style == "!" else spelling  # `!=` is Avrae's "is not"


@dataclass(frozen=True, slots=True)
class Clamp:
    """Makes each die count as at least, or at most, a number."""

    bound: Literal["min", "max"]
    number: int

    def apply(self, handful: Handful) -> None:
        for die in handful.kept():
            if die.score < self.number if self.bound == "min" else die.score > self.number:
                die.score = self.number
                die.marks += ("clamped",)

    def describe(self) -> str:
        return f"count each as {'at least' if self.bound == 'min' else 'at most'} {self.number}"

    def __str__(self) -> str:
        return f"{self.bound}{self.number}" if self.number >= 0 else f"{self.bound}({self.number})"


@dataclass(frozen=True, slots=True)
class Count:
    """Turns scores into successes and failures, and so comes last."""

    success: Condition
    failure: Condition | None = None
    mark: Mark = "success"
    """What a die that counts 1 is called: Foundry's `cf` counts failures."""

    def apply(self, handful: Handful) -> None:
        self.sift(handful.dice)

    def sift(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            if entry.fate == "kept":
                succeeded = self.success.holds(entry.score)
                failed = self.failure is not None and self.failure.holds(entry.score)
                entry.score = succeeded - failed
                if succeeded:
                    entry.marks += (self.mark,)
                if failed:
                    entry.marks += ("failure",)

    def describe(self) -> str:
        failures = f", less one for each {self.failure.describe()}" if self.failure else ""
        return f"count a {self.mark} for each {self.success.describe()}{failures}"

    def __str__(self) -> str:
        return f"c{self.mark[0]}{self.success}" + (f"f{self.failure.short()}" if self.failure else "")


@dataclass(frozen=True, slots=True)
class Sort:
    """Orders the dice in the log line. The record keeps them in the order drawn."""

    descending: bool

    def apply(self, handful: Handful) -> None:
        handful.descending = self.descending

    def describe(self) -> str:
        return f"show the {'highest' if self.descending else 'lowest'} first"

    def __str__(self) -> str:
        return "sd" if self.descending else "sa"


Modifier = Select | Advantage | Reroll | Explode | Clamp | Count | Sort


def covers(conditions: Sequence[Condition], scores: range) -> bool:
    """Whether every face meets a condition. The lowest that escapes would be the first, or lie just above a number."""
    just_above = ((condition.number - scores.start) // scores.step + 1 for condition in conditions)
    return all(_any_holds(conditions, scores[index]) for index in (0, *just_above) if 0 <= index < len(scores))


def _any_holds(conditions: Sequence[Condition], score: Exact) -> bool:
    return any(condition.holds(score) for condition in conditions)


def _at_most(limit: int | None) -> str:
    return "" if limit is None else f", at most {'once' if limit == 1 else f'{limit} times'} in all"


def _either(conditions: Sequence[Condition]) -> str:
    return " or ".join(condition.describe() for condition in conditions)
