"""An auditor's questions that have a projection of their own. Each answer is for one viewer."""

from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from operator import attrgetter, itemgetter

from msgspec import UNSET

from rollbook.errors import Code, Refusal
from rollbook.game.numbers import numbers_of, path_meant
from rollbook.game.secrets import GMS, Viewer
from rollbook.game.state import AnyCharacter, State
from rollbook.sessions.listing import first_page
from rollbook.sessions.visible import VisibleLog
from rollbook.store.catch_up import caught_up
from rollbook.store.log import Log, LogChanged
from rollbook.store.projections import ledger, rulings, sitting_counts
from rollbook.systems.registry import require_installed
from rollbook_schemas.events import Entry
from rollbook_schemas.questions import (
    HealthOverSitting,
    LedgerEntry,
    LedgerPage,
    RulingPage,
    RulingView,
    SittingPage,
    SittingView,
)
from rollbook_schemas.rewinds import ActionRevised, Ruled


class Questions:
    """The ledgers, sittings and rulings that one viewer may read."""

    def __init__(self, log: Log, visible: VisibleLog, viewer: Viewer) -> None:
        require_installed(log.system)
        self._log, self._visible, self._viewer, self._today = log, visible, viewer, viewer.today
        self._where = (log.sql, log.session_id)
        self._is_gm = viewer.sees(GMS)
        self._latest: tuple[int, State] | None = None

    async def ledger(self, character_id: str, field: str | None, *, after: int, limit: int) -> LedgerPage:
        character = self._viewer.find(self._today, character_id)
        if not self._viewer.sees_sheet(character_id):
            raise Refusal(f"The sheet of {character.name} is secret, and so is its ledger.", Code.not_found)
        async with caught_up(self._log, ledger.LEDGER):
            path = await self._path_meant(field, character) if field else None
            page = partial(ledger.page, *self._where, character_id, path, is_gm=self._is_gm, head=self._log.head)
            changes = await page(after=after, limit=limit)
            last = changes[-1].action if changes else after
            more = await page(after=last, limit=1)
        seqs = {seq for change in changes for seq in (change.told_in, change.spent_in) if seq}
        seen = {row.seq: self._visible.entry(row) for row in await self._visible.among(list(seqs))}
        known = await self._visible.rulings({change.action for change in changes if change.action != change.told_in})

        def entry(change: ledger.Change) -> LedgerEntry:
            cause = known.get(change.action) or seen.get(change.told_in) or seen.get(change.spent_in or 0)
            return LedgerEntry(
                action=change.action,
                at=change.at,
                field=change.field,
                before=change.before,
                after=change.after,
                text=cause.text if cause else "The cause is hidden.",
                hidden=not cause,
                happened_at=cause.happened_at if isinstance(cause, Entry) and cause.happened_at else UNSET,
            )

        async def by_action() -> AsyncIterator[list[list[LedgerEntry]]]:
            for _, its_changes in groupby(changes, attrgetter("action")):
                yield [list(map(entry, its_changes))]

        actions, is_cut = await first_page(by_action(), limit)
        items = [item for action in actions for item in action]
        return LedgerPage(items, items[-1].action if items else after, has_more=is_cut or bool(more))

    async def _path_meant(self, field: str, character: AnyCharacter) -> str:
        """The number that was asked for: one on today's sheet, or else one that has gone from it."""
        with suppress(Refusal):
            return path_meant(field, numbers_of(self._today, character))
        return path_meant(field, await ledger.fields(*self._where, character.id, is_gm=self._is_gm))

    async def rulings(self, *, after: int, limit: int) -> RulingPage:
        found: list[range] = []
        cursor, head = after, self._log.head
        while len(found) <= limit and (
            spans := await rulings.spans(*self._where, after=cursor, head=head, limit=limit + 1)
        ):
            found += await self._seen(spans)
            cursor = spans[-1].start
        undone = await rulings.undone_by(*self._where, after=after, head=head)
        views = ([await self._ruling(span, undone.get(span.start))] for span in found[:limit])
        items, _ = await first_page(views, limit)
        return RulingPage(items, items[-1].action if items else after, has_more=len(found) > len(items))

    async def _seen(self, spans: list[range]) -> list[range]:
        """The rewinds of which the viewer sees any event, which is mostly the first."""
        firsts = await self._visible.seen_of([span.start for span in spans])
        return [span for span in spans if span.start in firsts or await self._first_seen(span)]

    async def _first_seen(self, seqs: range) -> list[Entry]:
        async for page in self._visible.pages(seqs.start - 1, seqs.stop, expected=8):
            return list(map(self._visible.entry, page))
        return []

    async def _ruling(self, seqs: range, undone_by: int | None) -> RulingView:
        if not (seen := await self._first_seen(seqs)):
            raise LogChanged
        first, action = seen[0], seqs.start
        if isinstance(ruled := first.data, Ruled):
            named = [each.target for each in ruled.edits or [ruled] if each.mode != "insert"]
            places = {each.target for each in ruled.edits or ()} - {*named}
            targets = [*named, *(each for each in ruled.also if each not in places), *(ruled.inserted or ())]
        else:
            targets = [each.data.target for each in seen if isinstance(each.data, ActionRevised)]
        known = (await self._visible.rulings([action])).get(action)
        mode, reason, dice = (
            (known.mode, known.reason, known.dice) if known else (None, None, self._visible.dice_told(first))
        )
        characters = self._viewer.changes(await self._state_at(action - 1), await self._state_at(seqs[-1]))
        told = (mode, reason, list(dict.fromkeys(targets)), undone_by, characters, dice)
        return RulingView(action, first.at, first.actor, *told)

    async def sittings(self, *, after: int, limit: int) -> SittingPage:
        numbers = range(after + 1, self._today.sitting + 1)
        items, _ = await first_page(([await self._sitting(number)] for number in numbers[:limit]), limit)
        return SittingPage(items, items[-1].sitting if items else after, has_more=len(numbers) > len(items))

    async def _state_at(self, seq: int) -> State:
        """A page asks for states in order, and often for near ones, so each may be folded from the last."""
        self._latest = seq, await self._log.state_at(seq, known=self._latest)
        return self._latest[1]

    async def _sitting(self, sitting: int) -> SittingView:
        seqs, (seen, hidden) = await self._log.seqs_of(sitting), await self._visible.sitting_counts(sitting)
        rewinds = await rulings.spans(*self._where, after=seqs.start - 1, head=seqs[-1], limit=None)
        first_at, last_at = sitting_counts.times_of(seen)
        actors = {each.actor for each in seen}
        took_part = {character for each in seen for character in each.characters}
        start, end = await self._state_at(seqs.start - 1), await self._state_at(seqs[-1])
        return SittingView(
            sitting=sitting,
            first_at=first_at,
            last_at=last_at,
            dated_by_sender=any(each.dated_events for each in seen),
            members=[member for member in self._today.members if member in actors],
            rolls=sum(each.rolls for each in seen),
            dice=sum(each.dice for each in seen),
            rulings=len(await self._seen(rewinds)),
            disputes=sum(each.disputes for each in seen),
            hidden=hidden,
            characters=self._health_over(took_part, start, end),
        )

    def _health_over(self, character_ids: set[str], start: State, end: State) -> list[HealthOverSitting]:
        """The health of those whose sheet the viewer sees in either state, oldest first."""
        found = []
        for id_ in character_ids:
            was, now = self._if_sheet_seen(start, id_), self._if_sheet_seen(end, id_)
            if latest := now or was:
                healths = (start.health(was) if was else None, end.health(now) if now else None)
                found.append((latest.created, HealthOverSitting(id_, latest.name, *healths)))
        return [health for _, health in sorted(found, key=itemgetter(0))]

    def _if_sheet_seen(self, state: State, character_id: str) -> AnyCharacter | None:
        return state.characters.get(character_id) if self._viewer.sees_sheet(character_id, state) else None
