"""Finding events by their words and their time.

Postgres keeps a row for each block of events, with the words and the times in it, and picks the blocks that are worth
reading. A search makes the rows that are missing, so a roll pays nothing for them.
"""

import re
import unicodedata
from typing import Any, NamedTuple

import msgspec
from anyascii import anyascii
from msgspec import Struct

from rollbook.store.log import Log
from rollbook.store.pace import Pace
from rollbook.store.rows import Relation

BLOCK_EVENTS = 100

_ACCENT = re.compile("[\u0300-\u036f]")
_LATIN_BEYOND_ASCII = re.compile("[\u00c0-\u024f\u2018-\u201f]")  # such as ł and ø, and curly quotes


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _LATIN_BEYOND_ASCII.sub(lambda found: anyascii(found[0]).lower(), plain)


class _Asked(Struct):
    note: str | None = None
    label: Any = None


class _Searchable(Struct):
    at: str
    text: str
    happened_at: str | None = None
    command: _Asked = msgspec.field(default_factory=_Asked)

    @property
    def words(self) -> str:
        return _folded(f"{self.text} {self.command.note or ''} {self.command.label or ''}")


_decode = msgspec.json.Decoder(_Searchable).decode


class Search(NamedTuple):
    """An event matches if it holds each of the words, or a word that each is part of, and lies within the times."""

    words: list[str]
    since: str
    until: str

    @classmethod
    def of(cls, text: str | None, since: str | None, until: str | None) -> "Search":
        return cls(_folded(text or "").split(), since or "0", until or "Z")

    def matches(self, body: bytes) -> bool:
        event = _decode(body)
        return self.since <= (event.happened_at or event.at) <= self.until and all(
            map(event.words.__contains__, self.words)
        )


class _Block(NamedTuple):
    after: int
    last_seq: int
    first_at: str
    last_at: str
    words: str


_BLOCKS = Relation("search_blocks", _Block, key=("after",))
# The lock makes an erasure wait, or it could miss these rows.
_WHILE_IT_EXISTS = "EXISTS (SELECT FROM heads WHERE session_id = ($1::uuid[])[1] FOR KEY SHARE)"


async def blocks_for(log: Log, search: Search) -> list[range]:
    """The stretches of the log in which events may match, oldest first."""
    await _index(log)
    query = """
        SELECT after FROM search_blocks WHERE session_id = $1 AND last_at >= $2 AND first_at <= $3
        AND words LIKE ALL ($4) ORDER BY after
    """
    patterns = ["%{}%".format(re.sub(r"[%_\\]", r"\\\g<0>", word)) for word in search.words]
    rows = await log.sql.fetch(query, log.session_id, search.since, search.until, patterns)
    return [range(after + 1, after + BLOCK_EVENTS + 1) for (after,) in rows]


async def _index(log: Log) -> None:
    query = (
        "SELECT coalesce(max(last_seq), 0), coalesce(sum(last_seq - after), 0) FROM search_blocks WHERE session_id = $1"
    )
    [(reached, covered)] = await log.sql.fetch(query, log.session_id)
    if covered == reached >= log.head:
        return
    start, pace = reached - reached % BLOCK_EVENTS if covered == reached else 0, Pace()
    statement = (
        _BLOCKS.insert_statement(1, where=_WHILE_IT_EXISTS) + " WHERE search_blocks.last_seq < excluded.last_seq"
    )
    times: list[str] = []
    words: set[str] = set()
    async for bodies in log.bodies(start, log.head):
        blocks = []
        for event in map(_decode, bodies):
            times.append(event.happened_at or event.at)
            words.update(event.words.split())
            if len(times) == BLOCK_EVENTS or start + len(times) == log.head:
                block = _Block(start, start + len(times), min(times), max(times), " ".join(words))
                blocks.append((log.session_id, *block))
                start, times, words = block.last_seq, [], set()
            await pace.yield_to_loop()
        if blocks:
            await log.sql.fetch(statement, *_BLOCKS.arrays(blocks))
