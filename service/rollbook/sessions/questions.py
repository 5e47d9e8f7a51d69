"""An auditor's questions that have a projection of their own. Each answer is for one viewer."""

from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import groupby
from operator import attrgetter

from rollbook.errors import Code, Refusal
from rollbook.game.numbers import numbers_of, path_meant
from rollbook.game.secrets import Viewer, about
from rollbook.game.state import State
from rollbook.sessions.listing import first_page
from rollbook.sessions.visible import VisibleLog
from rollbook.store.log import Log, LogChanged
from rollbook.store.projections import ledger, reveals, rulings, tallies
from rollbook.systems.registry import require_installed
from rollbook_schemas.events import Entry
from rollbook_schemas.play import Health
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
    def __init__(self, log: Log, visible: VisibleLog, viewer: Viewer) -> None:
        require_installed(log.system)
        self._log, self._visible, self._viewer, self._today = log, visible, viewer, viewer.today
        self._where = (log.sql, log.session_id)
        self._latest: tuple[int, State] | None = None

    async def ledger(self, character_id: str, field: str | None, *, after: int, limit: int) -> LedgerPage:
        character = self._viewer.find(self._today, character_id)
        if not self._viewer.sees(about(self._today, character_id)):
            raise Refusal(f"The sheet of {character.name} is secret, and so is its ledger.", Code.not_found)
        path = None
        if field:
            with suppress(Refusal):
                path = path_meant(field, numbers_of(self._today, character))
            path = path or path_meant(field, await ledger.fields(*self._where, character_id))

        changes = await ledger.page(*self._where, character_id, path, after=after, head=self._log.head, limit=limit)
        last = changes[-1].action if changes else after
        more = await ledger.page(*self._where, character_id, path, after=last, head=self._log.head, limit=1)
        seqs = {seq for change in changes for seq in (change.action, change.told_in)}
        texts = {row.seq: self._visible.entry(row).text for row in await self._visible.among(list(seqs))}
        known = await self._visible.rulings({change.action for change in changes if change.action != change.told_in})

        def entry(change: ledger.Change) -> LedgerEntry:
            _, its_field, action, at, before, now, told_in = change
            text = known[action].text if action in known else texts.get(told_in)
            return LedgerEntry(action, at, its_field, before, now, text or "The cause is hidden.", not text)

        async def by_action() -> AsyncIterator[list[list[LedgerEntry]]]:
            for _, its_changes in groupby(changes, attrgetter("action")):
                yield [list(map(entry, its_changes))]

        actions, is_cut = await first_page(by_action(), limit)
        items = [item for action in actions for item in action]
        return LedgerPage(items, items[-1].action if items else after, has_more=is_cut or bool(more))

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
        """Those of which the viewer sees any event, which is mostly the first."""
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
        log, sees = self._log, self._viewer.sees
        seqs, every = await log.seqs_of(sitting), await tallies.of_sitting(*self._where, sitting)
        revealed = map(self._visible.entry, await self._visible.among(await reveals.opened_among(*self._where, seqs)))
        seen = [each for each in every if sees(each.audience)]
        seen += [tallies.tally_of(entry) for entry in revealed if not sees(entry.audience)]
        # The tallies may be of a later head than ours.
        first, *_, last = (
            await self._visible.among([seqs.start, min(max(each.last_seq for each in seen), seqs[-1])])
        ) * 2
        start, end = await self._state_at(seqs.start - 1), await self._state_at(seqs[-1])
        characters = (
            each
            for each in {each.id: each for each in (*start.characters.values(), *end.characters.values())}.values()
            if sees(about(self._today, each.id))
        )
        return SittingView(
            sitting=sitting,
            first_at=self._visible.entry(first).at,
            last_at=self._visible.entry(last).at,
            members=[member for member in self._today.members if any(each.actor == member for each in seen)],
            rolls=sum(each.rolls for each in seen),
            rulings=sum(each.rulings for each in seen),
            disputes=sum(each.disputes for each in seen),
            hidden=sum(each.events for each in every) - sum(each.events for each in seen),
            characters=[
                HealthOverSitting(each.id, each.name, _health(start, each.id), _health(end, each.id))
                for each in characters
            ],
        )


def _health(state: State, character_id: str) -> Health | None:
    return state.health(character) if (character := state.characters.get(character_id)) else None
