"""Who rolled how well: the d20s of each member and character, in all and sitting by sitting."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from rollbook import limits
from rollbook.reports import fairness
from rollbook.reports.throws import Throw
from rollbook_schemas.events import DiceSource
from rollbook_schemas.statistics import D20Statistics, RollerD20s, SittingD20s, SittingDate

SIDES = 20

BySource = dict[DiceSource, Counter[int]]


class Roller:
    """The d20s of one member, of one character, or of everybody."""

    def __init__(self) -> None:
        self.rolls = 0
        self.sittings: defaultdict[int, BySource] = defaultdict(lambda: defaultdict(Counter))

    def add(self, throw: Throw, faces: list[int]) -> None:
        self.rolls += len(faces)
        counts = self.sittings[throw.sitting][throw.source]
        for face in faces:
            counts[face] += 1

    def report(self, roller_id: str | None, name: str | None, first_sitting: int) -> RollerD20s:
        whole: BySource = defaultdict(Counter)
        sittings = []
        for sitting, by_source in self.sittings.items():
            for source, counts in by_source.items():
                whole[source].update(counts)
            if sitting >= first_sitting:
                found = fairness.of_one_size(SIDES, by_source)
                sittings.append(SittingD20s(sitting=sitting, **_figures(by_source, found)))
        sittings.sort(key=lambda each: each.sitting)
        found = fairness.of_one_size(SIDES, whole)
        return RollerD20s(
            id=roller_id, name=name, rolls_needed=found.rolls_needed, sittings=sittings, **_figures(whole, found)
        )


class D20Counter:
    """Counts the d20s among throws. `name_of` gives None for a character whom the viewer can't know of."""

    def __init__(self, name_of: Callable[[str], str | None]) -> None:
        self._name_of = name_of
        self._everybody = Roller()
        self._members: defaultdict[str, Roller] = defaultdict(Roller)
        self._characters: defaultdict[str, Roller] = defaultdict(Roller)
        self._dates: dict[int, str] = {}

    def add(self, throw: Throw) -> None:
        if not (faces := [die.face for die in throw.dice if die.sides == SIDES]):
            return
        self._dates.setdefault(throw.sitting, throw.at)
        self._everybody.add(throw, faces)
        self._members[throw.member].add(throw, faces)
        if throw.character and self._name_of(throw.character) is not None:
            self._characters[throw.character].add(throw, faces)

    def report(self) -> D20Statistics | None:
        if not self._everybody.rolls:
            return None
        members = _busiest(self._members, limits.STATISTICS_MEMBERS)
        characters = _busiest(self._characters, limits.STATISTICS_CHARACTERS)
        sittings = _latest_sittings([self._everybody, *members.values(), *characters.values()])
        first = sittings[0]
        return D20Statistics(
            overall=self._everybody.report(None, None, first),
            members=[roller.report(member, None, first) for member, roller in members.items()],
            characters=[roller.report(each, self._name_of(each), first) for each, roller in characters.items()],
            sittings=[SittingDate(sitting, self._dates[sitting]) for sitting in sittings],
            members_left_out=len(self._members) - len(members),
            characters_left_out=len(self._characters) - len(characters),
            sittings_left_out=len(self._dates) - len(sittings),
        )


def _figures(by_source: BySource, found: fairness.Fairness) -> dict[str, Any]:
    """The fields of `D20s`."""
    counts: Counter[int] = sum(by_source.values(), Counter())
    return {
        "rolls": counts.total(),
        "mean": sum(face * times for face, times in counts.items()) / counts.total(),
        "ones": counts[1],
        "twenties": counts[SIDES],
        "chance": found.chance,
        "finding": found.finding,
    }


def _busiest(rollers: dict[str, Roller], most: int) -> dict[str, Roller]:
    return dict(sorted(rollers.items(), key=lambda each: each[1].rolls, reverse=True)[:most])


def _latest_sittings(rollers: Iterable[Roller]) -> list[int]:
    """As many whole sittings as fit in an answer, oldest first."""
    rows = Counter(sitting for roller in rollers for sitting in roller.sittings)
    room, listed = limits.STATISTICS_SITTING_ROWS, []
    for sitting in sorted(rows, reverse=True):
        room -= rows[sitting]
        if room < 0:
            break
        listed.append(sitting)
    return sorted(listed)
