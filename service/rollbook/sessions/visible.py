"""The log as one viewer may see it. This is all that a read is given, so a read can't forget to filter."""

from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, Literal, NamedTuple, cast

from msgspec import UNSET, Raw, Struct

from rollbook.errors import Code, Refusal
from rollbook.game.commands.invitations import open_invitations
from rollbook.game.operator import actors
from rollbook.game.past import not_found
from rollbook.game.previews import chance_of
from rollbook.game.secrets import GMS, Viewer
from rollbook.game.state import Member, State, Webhook
from rollbook.game.views import character_file, character_views, session_view
from rollbook.sessions.cache import CachedState
from rollbook.sessions.clock import timestamp
from rollbook.sessions.listing import first_page
from rollbook.store.catch_up import caught_up
from rollbook.store.database import Sql
from rollbook.store.log import EventRow, LogChanged
from rollbook.store.projections import disputes, links, mentions, reveals, rulings, search_blocks, sitting_counts
from rollbook.store.projections.sitting_counts import SittingCounts
from rollbook.store.watched import WatchedSql
from rollbook.systems.registry import require_installed
from rollbook_schemas.character_files import CharacterFile
from rollbook_schemas.events import DiceSource, DisputeOpened, DisputeSettled, Entry, Event
from rollbook_schemas.fields import DisputeStatus
from rollbook_schemas.hosting import Storage
from rollbook_schemas.invitations import Invitation
from rollbook_schemas.rewinds import ActionRevised, Mode, Ruled, RulingEvent, Version
from rollbook_schemas.views import CharacterChange, CharacterView, DisputeView, Head, SessionView

__all__ = ["EventRow", "HiddenRow", "KnownRuling", "VisibleAction", "VisibleLog", "as_events"]

DISPUTES_PER_QUERY = 101  # the usual page, and one to tell whether more follow


def as_events(rows: Iterable[EventRow]) -> list[Event]:
    """Rows for a reply. They go out as the bytes that were hashed, never decoded and encoded again."""
    return cast("list[Event]", [Raw(row.json) for row in rows])


class HiddenRow(Struct, frozen=True, gc=False):
    """All that an archive or a stream may tell of a hidden event."""

    seq: int
    hash: bytes
    proof: bytes


def with_gaps(viewer: Viewer, rows: Iterable[EventRow]) -> list[EventRow | HiddenRow]:
    return [row if viewer.sees(row.audience) else HiddenRow(row.seq, row.hash, row.proof) for row in rows]


class VisibleAction(Struct, frozen=True):
    """The part of an action that a viewer sees, which is never nothing."""

    number: int
    rows: list[EventRow]
    entries: list[Entry]
    characters: list[CharacterChange]  # those that it changed or is about, before and after it
    following: list[tuple[EventRow, Literal["cause", "of"]]]  # the first events of actions that follow from it
    chance: float | None  # of its outcome


class KnownRuling(NamedTuple):
    """What a viewer knows of a rewind whose first event they see."""

    actor: str
    mode: Mode
    reason: str | None  # none where it is hidden
    dice: DiceSource | None
    text: str


class VisibleLog:
    """One session's events and states up to its head, less all that is hidden from one viewer."""

    def __init__(self, sql: Sql, cached: CachedState, viewer: Viewer) -> None:
        state = self._state = cached.state
        self._sql = WatchedSql(sql)
        self._log, self._viewer = cached.log(self._sql, viewer.audiences), viewer
        self.session_id, self.name, self.head = state.id, state.name, cached.tip.head
        self._size = cached.tip.size

    @property
    def members(self) -> Mapping[str, Member]:
        """Everybody who may have acted: the members, former ones, and the operator."""
        return actors(self._state)

    @property
    def credit(self) -> str:
        return self._state.rulebook.credit

    async def require_whole(self) -> None:
        """Raises if what was read so far lacks rows because the session was erased meanwhile."""
        if self._sql.found_nothing and not await self._log.hash_at(self.head.seq):
            raise LogChanged

    def entry(self, row: EventRow) -> Entry:
        return self._log.vocabulary.entry(row.body)

    async def about(self, character: str) -> list[str]:
        """The filter `character`: their own events, and what rewinds that the viewer sees have made theirs."""
        found = await mentions.of(self._log.sql, self.session_id, character)
        seen = await self.seen_of({told_in for _, told_in in found})
        return [character, *(str(seq) for seq, told_in in found if told_in in seen)]

    def pages(self, after: int = 0, before: int | None = None, **options: Any) -> AsyncIterator[list[EventRow]]:
        """Takes what `Log.pages` does."""
        return self._log.pages(after, before, audiences=self._viewer.audiences, **options)

    async def search_blocks(self, words: Mapping[str, Set[str]], since: str, until: str) -> list[range]:
        """The stretches of the log in which a search may find something."""
        async with caught_up(self._log, search_blocks.SEARCH_BLOCKS):
            return await search_blocks.find(self._sql, self.session_id, words, since, until)

    def names(self) -> Iterator[tuple[str, str]]:
        """The id and the present name of each member, and of each character whom the viewer knows of."""
        for member in self._state.members.values():
            yield member.id, member.name
        for character_id in (*self._state.characters, *self._state.characters.gone):
            if name := self.name_of(character_id):
                yield character_id, name

    async def sitting_counts(self, sitting: int) -> tuple[list[SittingCounts], int]:
        """The counts of the events that the viewer sees in a sitting, and how many events they don't see."""
        async with caught_up(self._log, sitting_counts.SITTING_COUNTS):
            every = await sitting_counts.of_sitting(self._sql, self.session_id, sitting)
        seen = [each for each in every if self._viewer.sees(each.audience)]
        if len(seen) < len(every):
            opened = await reveals.opened_among(self._sql, self.session_id, await self._log.seqs_of(sitting))
            revealed = map(self.entry, await self.among(opened))
            seen += [sitting_counts.counts_of(each) for each in revealed if not self._viewer.sees(each.audience)]
        return seen, sum(each.events for each in every) - sum(each.events for each in seen)

    async def sitting_times(self, sitting: int) -> tuple[str, str]:
        """When a sitting began and ended, as far as the viewer sees."""
        seen, _ = await self.sitting_counts(sitting)
        return sitting_counts.times_of(seen)

    @property
    def reader(self) -> str:
        """Whose view this is: a member's id, or `gm` for any GM."""
        return self._viewer.audience

    async def pages_with_gaps(self) -> AsyncIterator[list[EventRow | HiddenRow]]:
        """The whole log. It raises at the end unless what it gave leads to `head`."""
        last_hash = b""
        async for page in self._log.pages():
            yield with_gaps(self._viewer, page)
            last_hash = page[-1].hash
        if last_hash.hex() != self.head.hash:
            raise LogChanged

    async def among(self, seqs: Sequence[int]) -> list[EventRow]:
        return await self._log.among(seqs, self._viewer.audiences)

    async def seen_of(self, seqs: Collection[int]) -> set[int]:
        return await self._log.seqs_among(seqs, self._viewer.audiences)

    async def seqs_by_external_id(self, external_id: str) -> range:
        """The `seq`s of the action that has this id. It is empty unless the viewer sees that action's command."""
        rows = await self._log.rows_by_external_id(external_id)
        return range(rows[0].seq, rows[-1].seq + 1) if rows and self._viewer.sees(rows[0].audience) else range(0)

    def invitations(self) -> list[Invitation]:
        return list(open_invitations(self._state, timestamp()).values()) if self._viewer.sees(GMS) else []

    def storage(self) -> Storage:
        """The log's size and limit, for GMs alone: it would tell a player how much is hidden."""
        assert self._viewer.sees(GMS)
        return Storage(self._size, self._state.storage_limit)

    def webhooks(self) -> list[Webhook]:
        return sorted(self._state.webhooks.values(), key=lambda each: each.added)

    async def action(self, seq: int) -> VisibleAction:
        """The action that this event is part of."""
        require_installed(self._state.system)
        log, every_row = self._log, await self._log.action_rows(seq)
        if not (rows := self._viewer.only_seen(every_row)):
            raise not_found(seq)
        action = await log.chained_action(every_row)
        entries = [action.entries[row.seq - action.number] for row in rows]
        about = {entry.character for entry in entries if entry.character}
        characters = self._viewer.changes(action.before, action.after, also=about)
        linked = await links.following(log.sql, log.session_id, action.number, every_row[-1].seq)
        firsts = {row.seq: row for row in await self.among([number for number, _ in linked])}
        following = [(firsts[number], link) for number, link in linked if number in firsts]
        chance = await chance_of(action.before, entries[0], self._viewer, log) if entries[0].roll else None
        return VisibleAction(action.number, rows, entries, characters, following, chance)

    async def revisions(self, *actions: int) -> list[Entry]:
        """From each rewind that revised one of these actions, the fullest account that the viewer sees."""
        entries = map(self.entry, self._viewer.only_seen(await self._log.revision_rows(*actions)))
        # The fullest comes last.
        return list(
            {(each.action, each.data.target): each for each in entries if isinstance(each.data, ActionRevised)}.values()
        )

    async def present_versions(self, rows: Iterable[EventRow]) -> dict[int, Version]:
        """How each rejudged action that begins among these events stands now, as far as the viewer sees."""
        rewinds = {row.seq: row.rewound_by for row in rows if row.status == "rejudged" and row.seq == row.action}
        return {
            revised.target: revised.after
            for entry in await self.revisions(*rewinds)
            if isinstance(revised := entry.data, ActionRevised) and entry.action == rewinds[revised.target]
        }

    async def acting_on(self, rolls: Collection[int]) -> list[EventRow]:
        """The first events of the actions that act on any of these rolls, or once did."""
        return await self.among(await links.acting_on(self._sql, self.session_id, rolls))

    async def rulings(self, actions: Iterable[int]) -> dict[int, KnownRuling]:
        """Those of these actions that are rewinds whose first event the viewer sees."""
        entries = map(self.entry, await self.among(list(actions)))
        firsts = [(entry, entry.data) for entry in entries if isinstance(entry.data, Ruled)]
        reasons = map(
            self.entry, await self.among([entry.seq + 1 for entry, ruled in firsts if ruled.reason_is_hidden])
        )
        hidden = {each.action: each.data.why for each in reasons if isinstance(each.data, ActionRevised)}
        known = {}
        for entry, ruled in firsts:
            reason = hidden.get(entry.seq) if ruled.reason_is_hidden else ruled.reason
            text = entry.text.removesuffix(ruled.reason) + (reason or ruled.reason)
            known[entry.seq] = KnownRuling(entry.actor, ruled.mode, reason, self.dice_told(entry), text)
        return known

    async def undone_rulings(self) -> dict[int, int]:
        """For each rewind that is undone now, the one that undid it. Use it only for rewinds that the viewer sees."""
        return await rulings.undone_by(self._log.sql, self.session_id, after=0, head=self.head.seq)

    @staticmethod
    def dice_told(entry: Entry) -> DiceSource | None:
        """Where an event's dice came from. A rewind tells that even of dice that are elsewhere, or hidden."""
        if entry.roll:
            return entry.roll.source
        return (entry.data.dice or None) if isinstance(entry.data, RulingEvent) else None

    def name_of(self, character_id: str | None) -> str | None:
        character = self._state.characters.get_even_gone(character_id or "")
        return character.name if character and self._viewer.knows_of(character.id) else None

    async def disputes(
        self, *, limit: int, after: int = 0, target: int | None = None, status: DisputeStatus | None = None
    ) -> tuple[list[DisputeView], bool]:
        """A page of them, oldest first, and whether more follow."""

        async def batches(after: int, size: int) -> AsyncIterator[list[DisputeView]]:
            while found := await disputes.find(self._sql, self.session_id, after, size, target=target, status=status):
                yield await self._dispute_views({seq: (its_status, by) for seq, its_status, by in found})
                if len(found) < size:
                    break
                after, size = found[-1]["seq"], DISPUTES_PER_QUERY

        return await first_page(batches(after, min(limit + 1, DISPUTES_PER_QUERY)), limit)

    async def _dispute_views(self, standing: dict[int, tuple[DisputeStatus, int | None]]) -> list[DisputeView]:
        dismissals = await self._log.among([by for status, by in standing.values() if by and status == "dismissed"])
        settled = (self.entry(row).data for row in dismissals)
        withdrawn = {each.dispute for each in settled if isinstance(each, DisputeSettled) and each.withdrawn}
        views = []
        for entry in map(self.entry, await self.among(list(standing))):
            if isinstance(opened := entry.data, DisputeOpened):
                told = (opened.target, entry.actor, entry.at, opened.reason, *standing[entry.seq])
                views.append(DisputeView(entry.seq, *told, entry.via or UNSET, entry.seq in withdrawn))
        return views

    async def session(self, at: int | None) -> SessionView:
        return session_view(self._viewer, await self._head_at(at), await self._state_at(at))

    async def characters(self, at: int | None, *, in_play: bool = False) -> list[CharacterView]:
        return character_views(self._viewer, await self._state_at(at), in_play=in_play)

    async def character(self, character_id: str, at: int | None) -> CharacterView:
        state = await self._state_at(at)
        return self._viewer.character(state, self._viewer.find(state, character_id))

    async def character_file(self, character_id: str, at: int | None) -> CharacterFile:
        return character_file(self._viewer, await self._head_at(at), await self._state_at(at), character_id)

    async def _state_at(self, seq: int | None) -> State:
        """The state after this event, or with None the state now."""
        require_installed(self._state.system)
        return self._state if seq is None else await self._log.state_at(self._within_log(seq))

    async def _head_at(self, seq: int | None) -> Head:
        if seq is None:
            return self.head
        if not (hash_ := await self._log.hash_at(self._within_log(seq))):
            raise LogChanged
        return Head(seq, hash_.hex())

    def _within_log(self, seq: int) -> int:
        if seq > self.head.seq:
            raise Refusal(
                f"`at` is {seq}, but the log ends at event {self.head.seq}.", Code.invalid_request, field="at"
            )
        return seq
