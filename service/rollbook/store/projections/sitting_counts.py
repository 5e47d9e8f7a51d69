"""What each member did in each sitting, for each audience."""

from collections.abc import Iterator
from typing import NamedTuple

from rollbook.game.subjects import characters_in
from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Sql
from rollbook.store.projection import Projection
from rollbook.store.rows import GREATEST, LEAST, SUM, UNION, Words
from rollbook_schemas.events import CharacterEdited, DisputeOpened, Entry, NoteWritten
from rollbook_schemas.reported import RollReported
from rollbook_schemas.rewinds import Ruled


class SittingCounts(NamedTuple):
    """The counts of one member's events that have one audience, in one sitting."""

    sitting: int
    actor: str
    audience: str
    events: int
    dated_events: int  # those that have a `happened_at`
    rolls: int
    dice: int
    disputes: int
    characters: Words  # the ids of those who took part
    first_at: str
    last_at: str
    play_from: str | None  # these two go only by rolls, notes and dated events
    play_until: str | None


def counts_of(entry: Entry) -> SittingCounts:
    rolls, time = _rolls_in(entry), entry.time
    is_play = rolls or entry.happened_at or isinstance(entry.data, NoteWritten)
    took_part = () if isinstance(entry.data, CharacterEdited) else characters_in(entry.character, entry.command)
    return SittingCounts(
        sitting=entry.sitting,
        actor=entry.actor,
        audience=entry.audience,
        events=1,
        dated_events=1 if entry.happened_at else 0,
        rolls=rolls,
        dice=len(entry.roll.dice) if entry.roll else 0,
        disputes=1 if isinstance(entry.data, DisputeOpened) else 0,
        characters=Words(frozenset(took_part)),
        first_at=time,
        last_at=time,
        play_from=time if is_play else None,
        play_until=time if is_play else None,
    )


def _rolls_in(entry: Entry) -> int:
    """One for an action that has dice. Where several `characters` roll, as for initiative, one for each of them."""
    if isinstance(entry.data, RollReported):
        return 1
    if not entry.roll or isinstance(entry.data, Ruled):
        return 0
    rollers = entry.command.get("characters")
    return len(rollers) if isinstance(rollers, list) else 1


def _rows(action: ChainedAction) -> Iterator[SittingCounts]:
    return map(counts_of, action.entries)


SITTING_COUNTS = Projection(
    "sitting_counts",
    SittingCounts,
    key=("sitting", "actor", "audience"),
    merges={
        "events": SUM,
        "dated_events": SUM,
        "rolls": SUM,
        "dice": SUM,
        "disputes": SUM,
        "characters": UNION,
        "first_at": LEAST,
        "last_at": GREATEST,
        "play_from": LEAST,
        "play_until": GREATEST,
    },
    version=1,
    rows=_rows,
    needs_rulebook=False,
    is_deferred=True,
)


async def of_sitting(sql: Sql, session_id: str, sitting: int) -> list[SittingCounts]:
    query = f"SELECT {', '.join(SittingCounts._fields)} FROM sitting_counts WHERE session_id = $1 AND sitting = $2"
    rows = await sql.fetch(query, session_id, sitting)
    return [SittingCounts(*row)._replace(characters=Words(frozenset(row["characters"].split()))) for row in rows]


def times_of(counts: list[SittingCounts]) -> tuple[str, str]:
    """When a sitting began and ended.

    One that is logged afterwards goes by its play alone, since its members and characters were added only then.
    """
    if any(each.dated_events for each in counts):
        times = [time for each in counts for time in (each.play_from, each.play_until) if time]
    else:
        times = [time for each in counts for time in (each.first_at, each.last_at)]
    return min(times), max(times)
