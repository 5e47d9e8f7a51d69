"""From what a handler gives to a response."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager
from typing import Any

import msgspec
from litestar.response.base import ASGIResponse
from litestar.response.streaming import ASGIStreamingResponse
from litestar.types import ASGIApp, Receive, Scope, Send
from msgspec import Struct

from rollbook import limits
from rollbook.errors import Refusal
from rollbook.sessions.slots import RequestSlot
from rollbook_schemas.views import Head

JSON = "application/json"
SLICE_BYTES = 64 * 1024

encode = msgspec.json.Encoder().encode


class Reply(Struct, frozen=True):
    """A response with JSON, or with no body."""

    status: int
    headers: dict[str, str]
    body: bytes

    async def __call__(self, _scope: Scope, _receive: Receive, send: Send) -> None:
        headers = [(name.encode(), value.encode("latin-1")) for name, value in self.headers.items()]
        if self.body:
            headers += (b"content-type", b"application/json"), (b"content-length", b"%d" % len(self.body))
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": False})


Response = Reply | ASGIResponse


def response_of(answer: object, status: int, headers: dict[str, str] | None = None) -> Response:
    """The response for what a handler gave: a struct to be sent as JSON, nothing, or a response of its own."""
    if not isinstance(answer, ASGIResponse):
        return Reply(status, headers or {}, b"" if answer is None else encode(answer))
    for name, value in (headers or {}).items():
        answer.headers.add(name, value)
    return answer


def etag(head: Head) -> str:
    return f'"{head.hash}"'


def sent_in_slices(response: Response, slot: RequestSlot) -> ASGIApp:
    """The response, sent as quickly as its reader takes it. It counts against the session until then, and is cut if
    the reader stalls.

    A reply that is cut is left unfinished, which is how HTTP tells the reader.
    """
    is_stream = isinstance(response, Streamed)
    if not is_stream and len(response.body) <= SLICE_BYTES:
        return response
    slot.outlasts_handler = True

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_part(message: Any) -> None:
            slot.stop_working()
            if message["type"] == "http.response.start":
                await _send_in_time(send, message)
                return
            if is_stream:
                slot.require_room_for_reply(len(message["body"]))
            with slot.quota.sending(slot.member, len(message["body"])):
                await _send_slices(send, message)
            slot.end()

        try:
            await response(scope, receive, send_part)
        except* TimeoutError:
            scope["state"]["cut"] = "TimeoutError"
        finally:
            slot.end()

    return respond


async def _send_slices(send: Send, message: Any) -> None:
    body, start = message["body"], 0
    while len(body) - start > SLICE_BYTES:
        await _send_in_time(send, message | {"body": body[start : start + SLICE_BYTES], "more_body": True})
        await asyncio.sleep(0)  # a quick reader never makes `send` wait
        start += SLICE_BYTES
    if body or not message.get("more_body"):
        await _send_in_time(send, message | {"body": body[start:]})


async def _send_in_time(send: Send, message: Any) -> None:
    async with asyncio.timeout(limits.STALLED_READER_SECONDS):
        await send(message)


class Streamed(ASGIStreamingResponse):
    """Litestar's streamed response. `chunks` is entered before anything is sent, so it may still refuse."""

    def __init__(self, chunks: AbstractContextManager[AsyncIterator[bytes]], media_type: str) -> None:
        super().__init__(iterator=(), media_type=media_type, headers={"x-accel-buffering": "no"})
        self._chunks = chunks

    @classmethod
    def download(cls, chunks: AsyncIterator[bytes], slot: RequestSlot, media_type: str, filename: str) -> "Streamed":
        response = cls(slot.quota.downloading(chunks), media_type)
        response.headers.add("content-disposition", f'attachment; filename="{filename}"')
        return response

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._chunks as chunks:
            if not scope["state"].get("is_head"):
                self.iterator = chunks
            try:
                await super().__call__(scope, receive, send)
            except* Refusal as reasons:
                scope["state"]["cut"] = type(reasons.exceptions[0]).__name__
