"""Each change of each number on a sheet."""

from collections.abc import Iterator
from typing import NamedTuple

from rollbook.game.evolve import fold
from rollbook.game.numbers import differing_fields, numbers_of
from rollbook.game.state import State
from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Sql
from rollbook.store.projection import Projection
from rollbook_schemas.events import Entry, HealthChanged


class Change(NamedTuple):
    """One number on a sheet, before and after one action."""

    character_id: str
    action: int
    field: str
    seen_by: str  # `all`, or else `gms` or `players`: for players, a sheet has no numbers while it is secret
    at: str
    before: int | None
    after: int | None
    told_in: int  # the action's last event that changed it
    spent_in: int | None  # the event that tells what the character paid, if the action is otherwise hidden


class _Difference(NamedTuple):
    character_id: str
    field: str
    seen_by: str
    before: int | None
    after: int | None


def _differences(before: State, after: State) -> Iterator[_Difference]:
    ids = after.characters.differing_from(before.characters)
    if after.options is not before.options:  # health may depend on them
        ids = list(dict.fromkeys([*after.characters, *ids]))
    for id_ in ids:
        old, new = before.characters.get(id_), after.characters.get(id_)
        was_secret, is_secret = before.is_secret(id_), after.is_secret(id_)
        fields = differing_fields(old.sheet, new.sheet) if old and new and was_secret == is_secret else None
        was, now = numbers_of(before, old, fields), numbers_of(after, new, fields)
        if was_secret or is_secret:
            yield from _between(id_, "gms", was, now)
            yield from _between(id_, "players", {} if was_secret else was, {} if is_secret else now)
        else:
            yield from _between(id_, "all", was, now)


def _between(character_id: str, seen_by: str, was: dict[str, int], now: dict[str, int]) -> Iterator[_Difference]:
    for field in was | now:
        if was.get(field) != now.get(field):
            yield _Difference(character_id, field, seen_by, was.get(field), now.get(field))


def _rows(action: ChainedAction) -> list[Change]:
    if action.before is action.after or not (differences := list(_differences(action.before, action.after))):
        return []
    number, at = action.number, action.entries[0].at
    told_in = _last_told_in(action) if len(action.entries) > 1 else {}
    spent_in = {each.character: each.seq for each in action.entries if _tells_of_spending(each)}
    return [
        Change(id_, number, field, seen_by, at, old, new, told_in.get((id_, field, seen_by), number), spent_in.get(id_))
        for id_, field, seen_by, old, new in differences
    ]


def _tells_of_spending(entry: Entry) -> bool:
    return isinstance(entry.data, HealthChanged) and bool(entry.data.spent)


def _last_told_in(action: ChainedAction) -> dict[tuple[str, str, str], int]:
    told_in: dict[tuple[str, str, str], int] = {}
    state = action.before
    for entry in action.entries:
        if (after := fold(state, [entry])) is not state:
            told_in |= {(id_, field, seen_by): entry.seq for id_, field, seen_by, _, _ in _differences(state, after)}
        state = after
    return told_in


LEDGER = Projection(
    "ledger", Change, key=("character_id", "action", "field", "seen_by"), version=1, rows=_rows, is_deferred=True
)


async def page(
    sql: Sql, session_id: str, character: str, field: str | None, *, is_gm: bool, after: int, head: int, limit: int
) -> list[Change]:
    """At least `limit` changes if there are so many, and all those of the last action among them."""
    query = f"""
        SELECT {", ".join(Change._fields)} FROM ledger
        WHERE session_id = $1 AND character_id = $2 AND action > $3 AND action <= $4
        AND field = coalesce($6, field) AND seen_by = ANY ($7) ORDER BY action FETCH FIRST ($5) ROWS WITH TIES
    """
    rows = await sql.fetch(query, session_id, character, after, head, limit, field, _seen_by(is_gm))
    return sorted((Change(*row) for row in rows), key=lambda each: (each.action, each.field))


async def fields(sql: Sql, session_id: str, character: str, *, is_gm: bool) -> list[str]:
    """Every number that the character has ever had."""
    query = """
        SELECT DISTINCT field FROM ledger
        WHERE session_id = $1 AND character_id = $2 AND before IS NULL AND seen_by = ANY ($3) ORDER BY field
    """
    return [row["field"] for row in await sql.fetch(query, session_id, character, _seen_by(is_gm))]


def _seen_by(is_gm: bool) -> list[str]:
    return ["all", "gms" if is_gm else "players"]
