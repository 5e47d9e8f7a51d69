"""Reading the log."""

from msgspec import UNSET

from rollbook.api.replies import Streamed
from rollbook.api.routes import Routes
from rollbook.game.past import not_found
from rollbook.reports.explanation import explain
from rollbook.reports.statistics import statistics
from rollbook.reports.transcript import as_csv, as_markdown
from rollbook.sessions.clock import moment
from rollbook.sessions.listing import first_page
from rollbook.sessions.reading import ReadContext
from rollbook.sessions.search import Search, later_outcomes
from rollbook.sessions.visible import as_events
from rollbook_schemas.events import Event
from rollbook_schemas.queries import EventsQuery, StatisticsQuery, TranscriptQuery
from rollbook_schemas.views import DiceStatistics, EventPage, Explanation

routes = Routes("History", "The log, and what can be made of it. Each member gets only what they may see.")

_TRANSCRIPTS = {"md": (as_markdown, "text/markdown"), "csv": (as_csv, "text/csv")}


@routes.read("/events")
async def list_events(reader: ReadContext, query: EventsQuery) -> EventPage:
    """Gives a page of events."""
    log, newest_first = reader.log, query.order == "desc"
    before = log.head.seq + 1 if query.before is None else query.before
    low, high = query.after, before
    if query.external_id:
        named = await log.seqs_by_external_id(query.external_id)
        low, high = max(low, named.start - 1), min(high, named.stop)
    filters = {name: getattr(query, name) for name in ("actor", "sitting", "status")}
    filters["character"] = query.character and await log.about(query.character)
    filters["types"] = query.type and query.type.split(",")

    is_search = query.q or query.since or query.until
    if is_search:
        search = Search(log, query.q, moment(query.since, "since"), moment(query.until, "until", end_of_day=True))
        pages = search.pages(low, high, newest_first=newest_first, **filters)
    else:
        pages = log.pages(low, high, newest_first=newest_first, expected=query.limit + 1, **filters)
    rows, has_more = await first_page(pages, query.limit, lambda row: len(row.body))
    start = before if newest_first else query.after
    cursor = rows[-1].seq if rows else start
    return EventPage(as_events(rows), cursor, has_more, await later_outcomes(log, rows) if is_search else UNSET)


@routes.read("/events/{seq}")
async def get_event(reader: ReadContext, seq: int) -> Event:
    """Gives one event."""
    for event in as_events(await reader.log.among([seq])):
        return event
    raise not_found(seq)


@routes.read("/actions/{seq}")
async def explain_action(reader: ReadContext, seq: int) -> Explanation:
    """Explains the action that an event is part of: its dice, modifiers, effects, disputes and rewinds."""
    return await explain(reader.log, seq)


@routes.read("/transcript", media_types=tuple(each for _, each in _TRANSCRIPTS.values()))
async def get_transcript(reader: ReadContext, query: TranscriptQuery) -> Streamed:
    """Gives the history for people or for spreadsheets, with the rulings in place."""
    write, media_type = _TRANSCRIPTS[query.format]
    return Streamed.download(
        write(reader.log, query.sitting), reader.slot, media_type, f"rollbook-{reader.log.session_id}.{query.format}"
    )


@routes.read("/dice-stats")
async def get_dice_stats(reader: ReadContext, query: StatisticsQuery) -> DiceStatistics:
    """Counts the faces by member and die, and tests whether fair dice could fall so: each die, and dice together."""
    return await statistics(reader.log, query.sitting)
