"""Finds events by their words and their time. Only what the viewer sees can match."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from rollbook.game.rewinds.timeline import acts_on
from rollbook.game.searchable import plain, searchable_event, searchable_version, words_in
from rollbook.sessions.visible import EventRow, VisibleLog
from rollbook.store.pace import Pace
from rollbook.systems import HasOutcome
from rollbook_schemas.events import Entry
from rollbook_schemas.rewinds import Line, Version
from rollbook_schemas.views import LaterOutcome


class Search:
    """An event matches if it lies within the times, and each word is part of its text or of the name of one in it."""

    def __init__(self, log: VisibleLog, query: str | None, since: str | None, until: str | None) -> None:
        self._log = log
        self._since, self._until = since or "0", until or "Z"  # as text, every time lies between these two
        self._words: dict[str, set[str]] = {word: set() for word in words_in(query or "")}

    async def pages(
        self, after: int, before: int, *, newest_first: bool, **filters: Any
    ) -> AsyncIterator[list[EventRow]]:
        """Like the log's own `pages`, with only the events that match."""
        await self._find_names()
        blocks = await self._log.search_blocks(self._words, self._since, self._until)
        for block in reversed(blocks) if newest_first else blocks:
            low, high = max(after, block.start - 1), min(before, block.stop)
            async for page in self._log.pages(low, high, newest_first=newest_first, **filters):
                now = await self._log.present_versions(page)
                yield [row for row in page if self._matches(self._log.entry(row), now.get(row.seq))]

    async def _find_names(self) -> None:
        """Notes for each word the members and characters whose present name holds it."""
        pace = Pace()
        for id_, name in self._log.names() if self._words else ():
            plain_name = plain(name)
            for word, ids in self._words.items():
                if word in plain_name:
                    ids.add(id_)
            await pace.yield_to_loop()

    def _matches(self, entry: Entry, now: Version | None) -> bool:
        text, its_ids = searchable_event(entry)
        if now:
            present = searchable_version(now)
            text, its_ids = f"{text} {present.text}", its_ids | present.ids
        has_words = all(word in text or not ids.isdisjoint(its_ids) for word, ids in self._words.items())
        return has_words and self._since <= entry.time <= self._until


async def later_outcomes(log: VisibleLog, found: Sequence[EventRow]) -> list[LaterOutcome]:
    """For each roll that was found, the last standing action that gave it a new outcome, as spent luck does."""
    rolls = {row.seq for row in found if row.seq == row.action}
    following = [row for row in await log.acting_on(rolls) if row.status != "void"]
    now = await log.present_versions(following)
    outcomes = {}
    for row in following:
        events: Sequence[Line | Entry] = [log.entry(row)]
        if row.status == "rejudged":
            events = now[row.seq].events if row.seq in now else []
        if (roll := acts_on(events)) and roll in rolls and isinstance(events[0].data, HasOutcome):
            outcomes[roll] = LaterOutcome(roll, row.seq, events[0].text)
    return list(outcomes.values())
