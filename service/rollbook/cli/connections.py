"""Uvicorn's HTTP connection, with what it lacks: limits on a request's size and time, and the body of an `Upgrade`.

No option gives these. Uvicorn waits for a slow request for ever, with each of its parsers, and with httptools it takes
headers of any size and drops the body of `curl --http2`. Granian has no deadline for a body, and sends no problem
document for a head that is too long or too slow.

This builds on uvicorn's internals, which is why pyproject.toml gives it an upper bound.
"""

import asyncio
from typing import Any, cast

import httptools
import structlog
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from rollbook import limits
from rollbook.cli.open_files import most_connections
from rollbook.errors import Code, Refusal

STALLED_AT_STOP_SECONDS = 1
LINGER_SECONDS = 1

log = structlog.get_logger()


class Connection(HttpToolsProtocol):
    """One client's connection. It refuses a request whose head is too long, or that comes too slowly."""

    _in_head = _in_body = _is_refused = False
    _head_bytes = 0  # since the parser last gave anything, so that a chunked body's trailers count too
    _body_bytes = 0  # towards the deadline
    _deadline: asyncio.TimerHandle | None = None
    _running: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._set_deadline()
        if len(self.connections) > most_connections():
            self._refuse(Refusal("The server has too many open connections.", Code.rate_limited, retry_after=1))

    def connection_lost(self, exc: Exception | None) -> None:
        self._clear_deadline()
        self._unset_keepalive_if_required()
        super().connection_lost(exc)
        if self._running and not self._running.response_complete:  # uvicorn tells only the last that was pipelined
            self._running.disconnected = True
            self._running.message_event.set()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._running = cycle
        super()._start_asgi_task(cycle, app)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while data and not self._is_refused:
            if room := limits.HEADER_BYTES - self._head_bytes:
                data = self._parse(data[:room]) + data[room:]
            else:
                detail = f"The URL and the headers may be at most {limits.HEADER_BYTES:,} bytes together."
                self._refuse(Refusal(detail, Code.headers_too_large))
        if self._deadline or self._is_refused:
            return
        if self._in_head or self._in_body:
            self._set_deadline()
        elif self.cycle.response_complete:  # a blank line, or the end of a body that was answered early
            self.timeout_keep_alive_task = self.loop.call_later(
                self.timeout_keep_alive, self.timeout_keep_alive_handler
            )

    def _parse(self, data: bytes) -> bytes:
        """Feeds the parser, and gives what must be parsed again."""
        self._head_bytes += len(data)
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            if self.parser.get_method() != b"CONNECT":
                return self._without_upgrade() + data[cast(int, upgrade.args[0]) :]
            self._refuse(Refusal("This server is no proxy.", Code.method_not_allowed))
        except httptools.HttpParserError:
            self._is_refused = True
            log.warning("request_refused", code="not_http")
            self.send_400_response("Invalid HTTP request received.")
        return b""

    def _without_upgrade(self) -> bytes:
        """The request's head for a new parser. The old one takes all that follows an `Upgrade` for another protocol."""
        lines = [b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, self.parser.get_http_version().encode())]
        lines += [b"%b:%b" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser, self._head_bytes = httptools.HttpRequestParser(self), 0
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn's own
        return b"\r\n".join([*lines, b"", b""])

    def on_message_begin(self) -> None:
        self._in_head = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self._in_head, self._in_body = False, True
            self._head_bytes = self._body_bytes = 0
            self._clear_deadline()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        self._body_bytes += len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        if self._in_body:
            self._in_body, self._head_bytes, self._body_bytes = False, 0, 0
            self._clear_deadline()
            super().on_message_complete()

    def _set_deadline(self) -> None:
        self._deadline = self.loop.call_later(limits.REQUEST_SECONDS, self._at_deadline)

    def _clear_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def _at_deadline(self) -> None:
        waits_for_us = self.flow.read_paused or (self._is_answering and not self._in_body)
        if waits_for_us or self._body_bytes >= limits.BODY_LEAST_BYTES:
            self._body_bytes = 0
            self._set_deadline()
        elif self._in_head or self._in_body:
            detail = f"The rest of the request did not come within {limits.REQUEST_SECONDS} seconds."
            self._refuse(Refusal(detail, Code.request_timeout))
        else:
            self.transport.close()

    @property
    def _is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _refuse(self, refusal: Refusal) -> None:
        """Answers in the app's place, unless that would be taken for part of another reply, and closes."""
        from rollbook.api.problems import whole_reply  # here, so that the other commands start without Litestar

        self._is_refused = True
        self._clear_deadline()
        log.warning("request_refused", code=refusal.code.name)
        if self.pipeline or (self.cycle.response_started if self._in_body else self._is_answering):
            self.transport.close()
            return
        if self._in_body:
            self.cycle.disconnected = True
            self.cycle.message_event.set()
        self.transport.write(STATUS_LINE[refusal.code.status] + whole_reply(refusal))
        # Closing while the caller still sends would reset the connection, and lose the reply.
        self.loop.call_later(LINGER_SECONDS, self.transport.close)

    def shutdown(self) -> None:
        super().shutdown()
        self._cut_if_stalled(0)

    def _cut_if_stalled(self, unsent_before: int) -> None:
        """Cuts off a reader who takes nothing. Closing waits until all is sent, so they would hold up a stop."""
        unsent = self.transport.get_write_buffer_size()
        if unsent and unsent == unsent_before:
            self.transport.abort()
        else:
            self.loop.call_later(STALLED_AT_STOP_SECONDS, self._cut_if_stalled, unsent)
