"""Each change of each number on a sheet."""

from typing import NamedTuple

from rollbook.game.evolve import fold
from rollbook.game.numbers import differing_fields, numbers_of
from rollbook.game.state import State
from rollbook.proof.sealed import SealedAction
from rollbook.store.database import Sql
from rollbook.store.projection import Projection


class Change(NamedTuple):
    character_id: str
    field: str
    action: int
    at: str
    before: int | None
    after: int | None
    told_in: int  # the action's last event that changed it


def _changes(before: State, after: State) -> list[tuple[str, str, int | None, int | None]]:
    changed = after.changed_since(before) if after.options is before.options else after.characters.values()
    gone = (
        before.characters.keys() - after.characters.keys()
        if after.characters.gone is not before.characters.gone
        else ()
    )
    changes: list[tuple[str, str, int | None, int | None]] = []
    for id_ in [*[each.id for each in changed], *gone]:
        old, new = before.characters.get(id_), after.characters.get(id_)
        fields = differing_fields(old.sheet, new.sheet) if old and new else None
        was, is_now = numbers_of(before, old, fields), numbers_of(after, new, fields)
        if was != is_now:
            both = ((id_, field, was.get(field), is_now.get(field)) for field in was | is_now)
            changes += (each for each in both if each[2] != each[3])
    return changes


def _rows(action: SealedAction) -> list[Change]:
    if action.before is action.after or not (changes := _changes(action.before, action.after)):
        return []
    number, at = action.number, action.entries[0].at
    told_in = _last_told_in(action) if len(action.entries) > 1 else {}
    return [
        Change(id_, field, number, at, old, new, told_in.get((id_, field), number)) for id_, field, old, new in changes
    ]


def _last_told_in(action: SealedAction) -> dict[tuple[str, str], int]:
    told_in: dict[tuple[str, str], int] = {}
    state = action.before
    for entry in action.entries:
        if (after := fold(state, [entry])) is not state:
            told_in |= {(id_, field): entry.seq for id_, field, _, _ in _changes(state, after)}
        state = after
    return told_in


LEDGER = Projection("ledger", Change, key=("character_id", "field", "action"), version=1, rows=_rows)


async def page(
    sql: Sql, session_id: str, character: str, field: str | None, *, after: int, head: int, limit: int
) -> list[Change]:
    """At least `limit` changes if there are so many, and all those of the last action among them."""
    query = f"""
        SELECT {", ".join(Change._fields)} FROM ledger
        WHERE session_id = $1 AND character_id = $2 AND action > $3 AND action <= $4 {"AND field = $6" if field else ""}
        ORDER BY action FETCH FIRST ($5) ROWS WITH TIES
    """
    rows = await sql.fetch(query, session_id, character, after, head, limit, *filter(None, [field]))
    return sorted((Change(*row) for row in rows), key=lambda each: (each.action, each.field))


async def fields(sql: Sql, session_id: str, character: str) -> list[str]:
    """Every number that the character has ever had."""
    query = "SELECT field FROM ledger WHERE session_id = $1 AND character_id = $2 AND before IS NULL"
    return list({row["field"] for row in await sql.fetch(query, session_id, character)})
