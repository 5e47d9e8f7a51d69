"""The live feed, as server-sent events."""

import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import zip_longest

from rollbook import limits
from rollbook.api.metrics import OPEN_STREAMS
from rollbook.api.replies import Streamed, encode
from rollbook.api.requests import Request
from rollbook.api.routes import Routes
from rollbook.errors import Code, Refusal
from rollbook.sessions.reading import ReadContext
from rollbook.sessions.visible import EventRow, HiddenRow
from rollbook.validation import validated
from rollbook_schemas.queries import Cursor, StreamQuery
from rollbook_schemas.views import Head, StreamTicket

routes = Routes("Stream", "Events as they commit: in order, with no gaps and no repeats.")

EVENT_STREAM = "text/event-stream"


@routes.read("/stream", media_types=(EVENT_STREAM,), headers=("Last-Event-ID",), takes_ticket=True)
async def follow_events(request: Request, reader: ReadContext, query: StreamQuery) -> Streamed:
    """Follows the log. Each message's `id` is the event's `seq`, and its `data` the event.

    It starts after `Last-Event-ID`, else after `after`, else at the head. A comment comes every 15 seconds.
    With `hints`, a message of the type `head` follows each run of hidden events, with the last one's `seq` and `hash`.
    """
    head, after = reader.log.head.seq, query.after
    if last_seen := request.headers.get("last-event-id", "").strip():
        after = validated(last_seen, Cursor, within="Last-Event-ID", strict=False)
    if after is not None and after > head:
        detail = f"The log ends at event {head}, not {after}. Its database may have been restored: read it afresh."
        raise Refusal(detail, Code.invalid_request, field="after")

    @contextmanager
    def following() -> Iterator[AsyncIterator[bytes]]:
        with reader.follow(head if after is None else after) as pages, OPEN_STREAMS.track_inprogress():
            yield _messages(pages, hints=query.hints)

    return Streamed(following(), EVENT_STREAM)


async def _messages(pages: AsyncIterator[list[EventRow | HiddenRow]], *, hints: bool) -> AsyncIterator[bytes]:
    yield b": following\n\n"  # some proxies hold the headers back until a body starts
    async for page in pages:
        yield b"".join(_told(page, hints=hints)) if page else b": still here\n\n"
        del page
        yield b""  # so that while it waits, nothing keeps the page that was sent


def _told(page: list[EventRow | HiddenRow], *, hints: bool) -> Iterator[bytes]:
    for row, following in zip_longest(page, page[1:]):
        if isinstance(row, EventRow):
            yield b"id: %d\ndata: %b\n\n" % (row.seq, row.json)
        elif hints and not isinstance(following, HiddenRow):
            yield b"event: head\nid: %d\ndata: %b\n\n" % (row.seq, encode(Head(row.seq, row.hash.hex())))


@routes.read("/stream-tickets", method="POST", status=201, acts_on_behalf=False)
async def create_stream_ticket(reader: ReadContext) -> StreamTicket:
    """Gives a ticket for `EventSource`, which can't send a token. It opens streams for 12 hours, and nothing else."""
    expires = int(time.time()) + limits.TICKET_SECONDS
    expires_at = datetime.fromtimestamp(expires, UTC).isoformat().replace("+00:00", "Z")
    return StreamTicket(reader.ticket(expires), expires_at)
