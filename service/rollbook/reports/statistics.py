"""The dice statistics: each member's faces by die, the tests of them alone and pooled, and who rolled d20s how well."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Collection

from rollbook import limits
from rollbook.reports import fairness
from rollbook.reports.d20s import D20Counter
from rollbook.reports.fairness import Faces, Row
from rollbook.reports.throws import throws
from rollbook.sessions.visible import VisibleLog
from rollbook_schemas.events import DiceSource
from rollbook_schemas.statistics import D20Statistics, PooledStatistics
from rollbook_schemas.views import DiceStatistics, DieStatistics

MOST_SIDES_LISTED_WHOLE = 100


async def statistics(log: VisibleLog, sitting: int | None = None) -> DiceStatistics:
    # Keyed by a row's fields, since a plain tuple is quicker to make for each die.
    faces: defaultdict[tuple[str, DiceSource, int, bool], Counter[int]] = defaultdict(Counter)
    d20s = D20Counter(log.name_of)
    async for page in throws(log, sitting):
        for throw in page:
            d20s.add(throw)
            for die in throw.dice:
                faces[throw.member, throw.source, die.sides, throw.are_fudge][die.face] += 1
    rows = {Row(*key): counts for key, counts in sorted(faces.items())}
    # A long campaign has thousands of tests, which would stall other sessions.
    return await asyncio.to_thread(lambda: report(rows, d20s.report()))


def report(faces: Faces, d20: D20Statistics | None = None) -> DiceStatistics:
    listed = _listed_rows(faces)
    sources = [
        _pooled({row: counts for row, counts in faces.items() if row.source == source}, source=source)
        for source in sorted({row.source for row in faces})
    ]
    return DiceStatistics(
        [_of_one_die(row, counts) for row, counts in faces.items() if row in listed],
        members=tuple(_pooled(own, member=member) for member, own in fairness.by_member(faces).items()),
        sources=tuple(sources),
        overall=_pooled(faces) if faces else None,
        items_left_out=len(faces) - len(listed),
        d20=d20,
    )


def _listed_rows(faces: Faces) -> set[Row]:
    """Those that fit in an answer, the most rolled first."""
    listed: set[Row] = set()
    room = limits.STATISTICS_FACES
    for row in sorted(faces, key=lambda row: faces[row].total(), reverse=True):
        size = len(_listed_faces(row, faces[row]))
        if size <= room and len(listed) < limits.STATISTICS_ITEMS:
            listed.add(row)
            room -= size
    return listed


def _listed_faces(row: Row, counts: Counter[int]) -> Collection[int]:
    return range(1, row.sides + 1) if row.sides <= MOST_SIDES_LISTED_WHOLE else counts.keys()


def _of_one_die(row: Row, counts: Counter[int]) -> DieStatistics:
    rolls, sides = counts.total(), row.sides
    found = fairness.of_one_die(sides, counts)
    return DieStatistics(
        row.member,
        row.source,
        sides,
        rolls,
        counts={str(face): counts[face] for face in sorted(_listed_faces(row, counts))},
        mean=sum(face * times for face, times in counts.items()) / rolls,
        expected_mean=(sides + 1) / 2,
        p_value=fairness.faces_test(sides, counts),
        verdict=found.verdict,
        die=row.die,
        tests=found.tests,
        chance=found.chance,
        rolls_needed=found.rolls_needed,
        finding=found.finding,
    )


def _pooled(faces: Faces, member: str | None = None, source: DiceSource | None = None) -> PooledStatistics:
    found = fairness.of_pool(faces)
    return PooledStatistics(
        member,
        source,
        rolls=sum(counts.total() for counts in faces.values()),
        lean=fairness.lean(faces),
        verdict=found.verdict,
        tests=found.tests,
        chance=found.chance,
        rolls_needed=found.rolls_needed,
        finding=found.finding,
    )
