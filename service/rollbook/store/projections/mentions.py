"""The events that concern a character without being theirs: rewinds of their actions, and rolls amended to them."""

from collections.abc import Iterator
from typing import NamedTuple

from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Sql
from rollbook.store.projection import Projection
from rollbook_schemas.rewinds import ActionRevised


class _Mention(NamedTuple):
    character_id: str
    seq: int
    told_in: int  # the event that makes the link, which is as hidden as that is


def _rows(action: ChainedAction) -> Iterator[_Mention]:
    ruled_on: set[tuple[str, str]] = set()
    for entry in action.entries:
        if isinstance(revised := entry.data, ActionRevised):
            before, after = ({line.character for line in each.events} for each in (revised.before, revised.after))
            for character in filter(None, before | after):
                if (character, entry.audience) not in ruled_on:
                    ruled_on.add((character, entry.audience))
                    yield _Mention(character, action.number, entry.seq)
                if character != entry.character:
                    yield _Mention(character, entry.seq, entry.seq)
                if before and character not in before:
                    yield _Mention(character, revised.target, entry.seq)


MENTIONS = Projection("mentions", _Mention, key=_Mention._fields, version=1, rows=_rows, needs_rulebook=False)


async def of(sql: Sql, session_id: str, character_id: str) -> list[tuple[int, int]]:
    query = "SELECT seq, told_in FROM mentions WHERE session_id = $1 AND character_id = $2"
    return [(seq, told_in) for seq, told_in in await sql.fetch(query, session_id, character_id)]
