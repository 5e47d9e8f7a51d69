"""The search index: for each block of events, the words, members, characters and times that are in it.

It holds hidden events too, and only picks the blocks that are worth reading. `sessions/search.py` decides what matches.
"""

import re
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from rollbook.game.searchable import searchable_event, searchable_version
from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Sql
from rollbook.store.projection import Projection
from rollbook.store.rows import GREATEST, LEAST, UNION, Words
from rollbook_schemas.rewinds import ActionRevised

BLOCK_EVENTS = 100


class _Block(NamedTuple):
    after: int
    words: Words
    ids: Words
    first_at: str | None
    last_at: str | None


def _block(seq: int, text: str, ids: Set[str], time: str | None) -> _Block:
    after = (seq - 1) // BLOCK_EVENTS * BLOCK_EVENTS
    return _Block(after, Words(frozenset(text.split())), Words(frozenset(ids)), time, time)


def _rows(action: ChainedAction) -> Iterator[_Block]:
    for entry in action.entries:
        yield _block(entry.seq, *searchable_event(entry), entry.time)
        if isinstance(revised := entry.data, ActionRevised):  # an action is found by what it says now, too
            yield _block(revised.target, *searchable_version(revised.after), None)


SEARCH_BLOCKS = Projection(
    "search_blocks",
    _Block,
    key=("after",),
    merges={"words": UNION, "ids": UNION, "first_at": LEAST, "last_at": GREATEST},
    version=1,
    rows=_rows,
    needs_rulebook=False,
    is_deferred=True,
)


async def find(sql: Sql, session_id: str, words: Mapping[str, Set[str]], since: str, until: str) -> list[range]:
    """The `seq`s of each block that has all the words within these times, oldest first.

    Each word comes with the ids of those whose name holds it, and any of them will do in its place.
    """
    query = """
        SELECT after, ids, array(SELECT words LIKE pattern FROM unnest($5::text[]) AS pattern) AS has_names
        FROM search_blocks WHERE session_id = $1 AND last_at >= $2 AND first_at <= $3 AND words LIKE ALL ($4)
        ORDER BY after
    """
    names = {word: ids for word, ids in words.items() if ids}
    others = [word for word in words if word not in names]
    rows = await sql.fetch(query, session_id, since, until, list(map(_pattern, others)), list(map(_pattern, names)))
    return [
        range(after + 1, after + BLOCK_EVENTS + 1)
        for after, its_ids, has_names in rows
        if all(has or not ids.isdisjoint(its_ids.split()) for has, ids in zip(has_names, names.values(), strict=True))
    ]


def _pattern(word: str) -> str:
    escaped = re.sub(r"[%_\\]", r"\\\g<0>", word)
    return f"%{escaped}%"
