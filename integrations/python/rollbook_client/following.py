"""Follows a log's stream across lost connections."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

import httpx
import msgspec

from rollbook_client.problems import Problem, back_off, own_problem, problem_in, unanswered
from rollbook_client.seats import Seat
from rollbook_schemas.events import Event
from rollbook_schemas.views import EventPage, Head, SessionView

START = Head(0, "")
SILENCE_SECONDS = 40  # the server sends a comment every 15
RECONNECT_SECONDS = 0.1  # or a proxy that ends every stream at once would be asked without rest


@dataclass(frozen=True)
class Update:
    """New events, and how far they reach. There are none if the head moved unseen, or a connection has just begun."""

    events: list[Event]
    head: Head


async def follow(seat: Seat, after: Head = START) -> AsyncGenerator[Update]:
    """Gives each event after `after` once and in order, through any outage.

    Raises when the server refuses for good, and with the code `log_restored` when the log no longer holds `after`.
    """
    failures = 0
    while True:
        try:
            if not await _holds(seat, after):
                detail = f"The log no longer holds event {after.seq} as it was: it was restored from a backup."
                raise own_problem(409, detail, code="log_restored")
            async with aclosing(_streamed(seat, after)) as updates:
                async for update in updates:
                    after, failures = update.head, 0
                    yield update
            await asyncio.sleep(RECONNECT_SECONDS)
        except Problem as problem:
            # `after` is refused if the log was restored just now, which the next attempt finds.
            if not problem.is_passing and problem.document.field != "after":
                raise
            failures += 1
            await back_off(failures, problem)


async def _holds(seat: Seat, head: Head) -> bool:
    """Whether the log still passes through this head."""
    if head == START:
        return True
    latest = await seat.get("/checkpoint", Head)
    if latest.seq <= head.seq:
        return latest == head
    if events := (await seat.get("/events", EventPage, after=head.seq - 1, before=head.seq + 1)).items:
        return events[0].proof.hash == head.hash
    # Only the session as it was tells a hidden event's hash, and that needs its rulebook.
    try:
        return (await seat.get("", SessionView, at=head.seq)).head == head
    except Problem as problem:
        if problem.code == "system_not_installed":
            return True
        raise


async def _streamed(seat: Seat, head: Head) -> AsyncGenerator[Update]:
    """The updates of one connection: a first one with no events, and then one for each piece that moves the head."""
    url = f"{seat.url}/stream?after={head.seq}&hints=true"
    try:
        async with seat.http.stream("GET", url, headers=seat.headers, timeout=SILENCE_SECONDS) as response:
            if not response.is_success:
                await response.aread()
                raise problem_in(response)
            yield Update([], head)
            rest = b""
            async for piece in response.aiter_bytes():
                # A break may cut a message short, so each counts only at the empty line that ends it.
                *messages, rest = (rest + piece).split(b"\n\n")
                update = _update_in(messages, head)
                if update.head != head:
                    head = update.head
                    yield update
    except httpx.RequestError as error:
        raise unanswered() from error


def _update_in(messages: list[bytes], head: Head) -> Update:
    events = []
    for message in messages:
        fields = dict(line.partition(b": ")[::2] for line in message.split(b"\n"))
        kind, data = fields.get(b"event", b"message"), fields.get(b"data")
        if data and kind == b"head":
            head = msgspec.json.decode(data, type=Head)
        elif data and kind == b"message":
            event = msgspec.json.decode(data, type=Event)
            events.append(event)
            head = Head(event.seq, event.proof.hash)
    return Update(events, head)
