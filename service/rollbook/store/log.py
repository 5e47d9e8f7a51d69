"""Reading one session's log, as it stood at one head. Nothing here is filtered: readers get a `VisibleLog`."""

import asyncio
from binascii import hexlify
from collections.abc import AsyncIterator, Collection, Sequence
from functools import partial
from itertools import groupby, starmap
from operator import attrgetter, itemgetter
from typing import TypeVar

from msgspec import Struct

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.game.evolve import fold
from rollbook.game.past import PastAction, not_found
from rollbook.game.pausable import Pausable
from rollbook.game.secrets import PUBLIC
from rollbook.game.state import State
from rollbook.game.vocabulary import Vocabulary, vocabulary_of
from rollbook.proof.chain import ChainLink
from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Record, Sql, Unavailable
from rollbook.store.pace import Pace, paced
from rollbook.store.paging import PAGE_EVENTS, is_full, page_query, paged
from rollbook.store.projections import external_ids, links, revisions, snapshots
from rollbook.systems.registry import installed
from rollbook_schemas.events import Entry, Happening
from rollbook_schemas.fields import Status
from rollbook_schemas.rewinds import Ruled

T = TypeVar("T")

EVENTS_PER_SLICE = 16  # that are folded between looks at the clock

_BODY = itemgetter("body")
_WITHOUT_BYTES = itemgetter(slice(-1))  # the last column of a page is its size so far
_PROOF = b'{"digest":"%b","next":"%b","hash":"%b"}'
_SERVED = b'%b,"proof":' + _PROOF + b',"status":"%b"%b}'


class LogChanged(Unavailable):
    """The refusal of a read whose log was erased or restored under it."""

    def __init__(self) -> None:
        super().__init__("The session was erased or restored while it was being read.")


class UnreadableLog(Refusal):
    """A log that no longer folds. The cause may quote a secret, so only the operator is told it."""

    def __init__(self) -> None:
        super().__init__(
            "This session's log can't be read. Its operator's `rollbook rebuild` says why.", Code.internal_error
        )


class EventRow(Struct, frozen=True, gc=False):
    """An event's row. Its `audience` is public once a reveal has opened it."""

    seq: int
    action: int
    audience: str
    body: bytes
    digest: bytes
    next: bytes
    hash: bytes
    status: Status = "standing"
    rewound_by: int | None = None

    @property
    def proof(self) -> bytes:
        return _PROOF % (hexlify(self.digest), hexlify(self.next), hexlify(self.hash))

    @property
    def json(self) -> bytes:
        """The event as it is served: the hashed bytes themselves, and then the fields that are not hashed."""
        rewound = b',"rewound_by":%d' % self.rewound_by if self.rewound_by else b""
        proof = (hexlify(self.digest), hexlify(self.next), hexlify(self.hash))
        return _SERVED % (self.body[:-1], *proof, self.status.encode(), rewound)


def rows_of(action: ChainedAction) -> list[EventRow]:
    """An action's rows as they are when it commits."""
    pairs = zip(action.entries, action.links, strict=True)
    return [EventRow(e.seq, e.action, e.audience, link.body, link.digest, link.next, link.hash) for e, link in pairs]


_CONDITIONS = {
    "audiences": "audience = ANY (${})",
    "types": "type = ANY (${})",
    "hidden": "(audience <> 'public') = ${}",
    "character": "(character_id = (${0}::text[])[1] OR seq = ANY ((${0}::text[])[2:]::bigint[]))",
    "actor": "actor = ${}",
    "status": "status = ${}",
    "seqs": "seq = ANY (${})",
}

_COLUMNS = ", ".join(EventRow.__struct_fields__)
_EVENTS_WITH = """
    FROM (
        SELECT session_id, events.seq, action, type, character_id, actor, sitting, body, digest, next, hash,
            coalesce(latest.status, 'standing') AS status,
            CASE WHEN latest.status <> 'standing' THEN latest.rewind END AS rewound_by,
            CASE WHEN audience = 'public' OR (
                SELECT revealed_by <= $2 FROM reveals WHERE session_id = events.session_id AND seq = events.seq
            ) THEN 'public' ELSE audience END AS audience
        FROM events LEFT JOIN LATERAL (
            SELECT status, rewind FROM revisions AS revision
            WHERE session_id = events.session_id AND action = events.action AND seq <= $2 {}
            ORDER BY seq DESC LIMIT 1
        ) AS latest ON true
    ) AS as_of_head WHERE session_id = $1
"""
_EVENTS = _EVENTS_WITH.format("")
# A player's statuses go by the revisions that they see, and by those that void an action or bring it back. Any other
# would tell them that something hidden bears on the action.
_EVENTS_FOR_PLAYER = _EVENTS_WITH.format("""
    AND (
        status = 'void'
        OR (SELECT audience = ANY ($5) FROM events AS own WHERE (own.session_id, own.seq) = ($1, revision.seq))
        OR (SELECT revealed_by <= $2 FROM reveals WHERE (reveals.session_id, reveals.seq) = ($1, revision.seq))
        OR (
            SELECT status = 'void' FROM revisions AS earlier
            WHERE (earlier.session_id, earlier.action) = ($1, revision.action) AND earlier.rewind < revision.rewind
            ORDER BY earlier.seq DESC LIMIT 1
        )
    )
""")
_BODIES = "FROM events WHERE session_id = $1 AND seq > $2 AND seq < $3"


def _rows(page: list[Record]) -> list[EventRow]:
    return list(starmap(EventRow, map(_WITHOUT_BYTES, page)))


async def _folded_in_slices(state: State, events: Sequence[Happening]) -> State:
    pace = Pace()
    for start in range(0, len(events), EVENTS_PER_SLICE):
        state = fold(state, events[start : start + EVENTS_PER_SLICE])
        await pace.yield_to_loop()
    return state


class _MemoryLimit:
    """Counts the bytes of events that one piece of work keeps in memory."""

    def __init__(self) -> None:
        self._bytes = 0

    def add(self, page: Sequence[bytes]) -> None:
        self._bytes += sum(map(len, page))
        if self._bytes > limits.HELD_EVENTS_BYTES:
            detail = (
                f"This would need more than {limits.HELD_EVENTS_BYTES // 2**20} MiB of the log at once. "
                "Read the events by the page; or, for a mistake that lies so far back, correct the sheet."
            )
            raise Refusal(detail, Code.limit_reached)


class Log(Struct, frozen=True):
    """A session's `History` in Postgres. Its inline projections must reach `head`."""

    sql: Sql
    session_id: str
    system: str
    head: int
    reader: Sequence[str] | None = None  # the audiences of the player for whom statuses are given; None for a GM

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.system)

    async def _select(
        self, filters: dict[str, object], low: int, high: int, newest_first: bool = False
    ) -> list[Record]:
        filters = {name: value for name, value in filters.items() if value is not None}
        events, reader = (_EVENTS_FOR_PLAYER, [self.reader]) if self.reader else (_EVENTS, [])
        where = "".join(f" AND {_CONDITIONS[name].format(n)}" for n, name in enumerate(filters, 5 + len(reader)))
        query = page_query(_COLUMNS, f"{events} AND seq > $3 AND seq < $4 {where}", newest_first=newest_first)
        return await self.sql.fetch(query, self.session_id, self.head, low, high, *reader, *filters.values())

    async def pages(
        self,
        after: int = 0,
        before: int | None = None,
        *,
        newest_first: bool = False,
        expected: int = PAGE_EVENTS,
        **filters: object,
    ) -> AsyncIterator[list[EventRow]]:
        """The events between two `seq`s that pass the filters, which are `sitting` and the keys of `_CONDITIONS`."""
        before = self.head + 1 if before is None else min(before, self.head + 1)
        if isinstance(sitting := filters.pop("sitting", None), int):
            seqs = await self.seqs_of(sitting)
            after, before = max(after, seqs.start - 1), min(before, seqs.stop)
        fetch, page = partial(self._select, filters, newest_first=newest_first), None
        async for page in paged(fetch, after, before, newest_first=newest_first, expected=expected):
            if page:
                yield _rows(page)
        if page == [] and not await self.hash_at(self.head):
            raise LogChanged  # or an erased log would look like one that has no more

    async def seqs_of(self, sitting: int) -> range:
        query = """
            SELECT sitting, seq FROM events
            WHERE session_id = $1 AND type = 'sitting.began' AND seq <= $2 AND sitting - $3 IN (0, 1)
        """
        starts = {1: 1, **dict(map(tuple, await self.sql.fetch(query, self.session_id, self.head, sitting)))}
        return range(starts.get(sitting, self.head + 1), starts.get(sitting + 1, self.head + 1))

    async def among(self, seqs: Sequence[int], audiences: Sequence[str] | None = None) -> list[EventRow]:
        wanted, rows, held = sorted({seq for seq in seqs if seq <= self.head}), [], _MemoryLimit()
        while some := wanted[:PAGE_EVENTS]:
            page = await self._select({"seqs": some, "audiences": audiences}, some[0] - 1, some[-1] + 1)
            held.add(list(map(_BODY, page)))
            rows += _rows(page)
            del wanted[: some.index(page[-1]["seq"]) + 1 if is_full(page) else len(some)]
        return rows

    async def seqs_among(self, seqs: Collection[int], audiences: Sequence[str] | None) -> set[int]:
        """The `seq`s of the events that `among` would give."""
        query = f"SELECT seq {_EVENTS} AND seq <= $2 AND seq = ANY ($3) AND coalesce(audience = ANY ($4), true)"
        rows = await self.sql.fetch(query, self.session_id, self.head, list(seqs), audiences) if seqs else []
        return {row["seq"] for row in rows}

    async def action_rows(self, seq: int) -> list[EventRow]:
        """All events of the action that `seq` is one of."""
        if not (found := await self.among([seq])):
            raise not_found(seq)
        number, rows, held = found[0].action, [], _MemoryLimit()
        async for page in self.pages(number - 1, expected=8):
            held.add([row.body for row in page])
            rows += [row for row in page if row.action == number]
            if page[-1].action != number:
                break
        return rows

    async def _entries(self, rows: Sequence[EventRow]) -> list[Entry]:
        entries, pace = [], Pace()
        for row in rows:
            entries.append(self.vocabulary.entry(row.body))
            await pace.yield_to_loop()
        return entries

    async def _past(self, rows: Sequence[EventRow]) -> PastAction:
        opened = frozenset(row.seq for row in rows if row.audience == PUBLIC)
        return PastAction(await self._entries(rows), opened, rows[0].status, rows[0].rewound_by)

    async def action(self, seq: int) -> PastAction:
        return await self._past(await self.action_rows(seq))

    async def rows_by_external_id(self, external_id: str) -> list[EventRow]:
        """The events of the action that has this id, if one has."""
        number = await external_ids.action_named(self.sql, self.session_id, external_id)
        return await self.action_rows(number) if number and number <= self.head else []

    async def by_external_id(self, external_id: str) -> PastAction | None:
        return await self._past(rows) if (rows := await self.rows_by_external_id(external_id)) else None

    async def revision_rows(self, *actions: int) -> list[EventRow]:
        """The events in which rewinds revised these actions, excerpts too."""
        return await self.among(await revisions.seqs_about(self.sql, self.session_id, actions))

    async def revisions(self, action: int) -> list[PastAction]:
        by_rewind = groupby(await self.revision_rows(action), attrgetter("action"))
        return [await self._past(list(rows)) for _, rows in by_rewind]

    async def acting_on(self, action: int) -> list[PastAction]:
        following = await links.following(self.sql, self.session_id, action, action)
        return [await self.action(number) for number, link in following if link == "of"]

    async def hidden_rolls(self, sitting: int, most: int) -> list[int]:
        found: list[int] = []
        async for page in self.pages(sitting=sitting, hidden=True):
            firsts = (self.vocabulary.entry(row.body) for row in page if row.seq == row.action)
            found += [each.seq for each in firsts if each.roll and self.vocabulary.game_action(each.command)]
            if len(found) >= most:
                break
        return found[:most]

    async def answered_by(self, action: int) -> ChainedAction:
        """All that a command committed: this action, after any that it inserted."""
        rows = await self.action_rows(action)
        ruled = self.vocabulary.entry(rows[0].body).data
        inserted = sorted(ruled.inserted or ()) if isinstance(ruled, Ruled) else []
        return await self.chained_action([row for number in inserted for row in await self.action_rows(number)] + rows)

    async def chained_action(self, rows: Sequence[EventRow]) -> ChainedAction:
        """An action's rows, with the states on either side."""
        entries, before = await self._entries(rows), await self.state_at(rows[0].seq - 1)
        links = [ChainLink(row.body, row.digest, row.next, row.hash) for row in rows]
        return ChainedAction(entries, links, before, await _folded_in_slices(before, entries))

    async def bodies(
        self, after: int, until: int, *, newest_first: bool = False, expected: int = PAGE_EVENTS
    ) -> AsyncIterator[list[bytes]]:
        """Every event in a range with no status or proof, which is much quicker than `pages`."""
        fetch = partial(self.sql.fetch, page_query("body, seq", _BODIES, newest_first=newest_first), self.session_id)
        reached = until + 1 if newest_first else after
        async for page in paged(fetch, after, until + 1, newest_first=newest_first, expected=expected):
            if not page or abs(page[-1]["seq"] - reached) != len(page):
                raise LogChanged
            reached = page[-1]["seq"]
            yield list(map(_BODY, page))
        if after < until and reached != (after + 1 if newest_first else until):
            raise LogChanged

    async def entries(self, after: int, until: int) -> AsyncIterator[list[Entry]]:
        async for page in self.bodies(after, until):
            yield list(map(self.vocabulary.entry, page))

    async def actions(
        self, after: int, start: State, *, with_states: bool = True
    ) -> AsyncIterator[list[ChainedAction]]:
        """The later actions, a page at a time, without their proofs. `start` is the state after the event `after`.

        Without `with_states` nothing is folded, and each action has `start` on either side.
        """
        state, pace = start, Pace()
        unfinished: list[Entry] = []  # a page may end within an action
        async for page in self.entries(after, self.head):
            whole = [list(entries) for _, entries in groupby(unfinished + page, attrgetter("action"))]
            unfinished = whole.pop() if page[-1].seq < self.head else []
            actions = []
            for entries in whole:
                before, state = state, fold(state, entries) if with_states else state
                actions.append(ChainedAction(entries, [], before, state))
                await pace.yield_to_loop()
            if actions:
                yield actions

    async def entries_back(self, expected: int) -> AsyncIterator[list[Entry]]:
        held = _MemoryLimit()
        async for page in self.bodies(0, self.head, newest_first=True, expected=expected):
            held.add(page)
            yield list(map(self.vocabulary.entry, page))

    async def folded(self, state: State, after: int, until: int) -> State:
        async def fold_in(page: list[bytes]) -> State:
            return await _folded_in_slices(state, list(map(self.vocabulary.happening, page)))

        pages = self.bodies(after, until)
        page = await anext(pages, None)
        while page:  # Postgres reads the next page while we fold this one
            page, state = await asyncio.gather(anext(pages, None), fold_in(page))
        return state

    async def state_at(self, seq: int, known: tuple[int, State] | None = None) -> State:
        """`known` is the state after some other event. It is folded on if that is quicker than a snapshot."""
        if known and 0 <= seq - known[0] <= snapshots.EVERY_EVENTS:
            return await self.folded(known[1], known[0], seq)
        # Without the rulebook, its snapshots can't be made again, and so can't be trusted.
        found = await snapshots.latest(self.sql, self.session_id, seq) if self.system in installed() else None
        after, state = found or (0, State(self.session_id, self.system))
        return await self.folded(state, after, seq)

    async def hash_at(self, seq: int) -> bytes | None:
        rows = await self.sql.fetch("SELECT hash FROM events WHERE session_id = $1 AND seq = $2", self.session_id, seq)
        return rows[0][0] if rows else None

    async def run_paced(self, steps: Pausable[T]) -> T:
        return await paced(steps)
