"""What every request gets, errors too: an id, CORS, a log line and metrics. Litestar's middleware costs far more."""

import asyncio
import re
import secrets
from itertools import count
from time import perf_counter
from typing import Any

import structlog
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Receive, Send

from rollbook.api import metrics
from rollbook.api.compression import compressing

# Open to every origin, which is safe because callers hold bearer tokens rather than cookies.
ALWAYS = [
    (b"access-control-allow-origin", b"*"),
    (b"access-control-expose-headers", b"ETag, Location, Retry-After, Content-Disposition, X-Request-Id"),
    (b"x-content-type-options", b"nosniff"),
]
_SECRET = re.compile("r[bit]_[0-9a-f_-]{36,}")  # a token, code or ticket, pasted into a path by mistake


def _preflight(scope: Any) -> ASGIResponse:
    # Asked-for headers are named back, since a wildcard does not cover Authorization.
    asked = dict(scope["headers"]).get(b"access-control-request-headers", b"authorization")
    allowed = {
        "access-control-allow-methods": "GET, HEAD, POST, PATCH, DELETE",
        "access-control-allow-headers": asked.decode("latin-1"),
        "access-control-max-age": "7200",
    }
    return ASGIResponse(status_code=204, headers=allowed)


class Edge:
    """The ASGI middleware around the whole app."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._log = structlog.get_logger().bind()
        self._answered: list[tuple[str, str, int, float, dict[str, Any]]] = []
        self._id_prefix, self._numbers = secrets.token_hex(4), count(1)

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request_id, started = f"{self._id_prefix}-{next(self._numbers):x}", perf_counter()
        status, seconds, path = 500, 0.0, scope["path"]
        notes: dict[str, Any] = {"request_id": request_id, "operation": "other"}
        scope["state"] = notes

        async def send_with_headers(message: Any) -> None:
            nonlocal status, seconds
            if message["type"] == "http.response.start":
                status, seconds = message["status"], perf_counter() - started
                message["headers"] = [*message["headers"], *ALWAYS, (b"x-request-id", request_id.encode())]
            await send(message)

        try:
            if (method := scope["method"]) in ("GET", "HEAD"):
                notes["is_head"] = method == "HEAD"
                # A copy: uvicorn must still see HEAD in its own scope, to leave out the body.
                await self._app(scope | {"method": "GET"}, receive, compressing(scope, send_with_headers))
            else:
                await (_preflight(scope) if method == "OPTIONS" else self._app)(scope, receive, send_with_headers)
        finally:
            if not self._answered:
                asyncio.get_running_loop().call_soon(self._report)
            self._answered.append((scope["method"], path, status, seconds, notes))
        return None

    def _report(self) -> None:
        """Logs and counts the requests that one pass of the event loop answered, which is quicker than one by one."""
        answered, self._answered = self._answered, []
        for method, path, status, seconds, notes in answered:
            metrics.observe(notes["operation"], status, seconds)
            # Never the query or the headers, which hold tickets and tokens.
            told = {name: note for name, note in notes.items() if isinstance(note, str)}
            self._log.info(
                "request",
                method=method,
                path=_SECRET.sub("[secret]", path),
                status=status,
                ms=round(seconds * 1000, 1),
                **told,
            )
