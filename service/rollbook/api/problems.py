"""Every error, the framework's own too, as an RFC 9457 problem document."""

import errno
from typing import Any

import structlog
from litestar import Request, Response
from litestar.exceptions import HTTPException

from rollbook.api.edge import ALWAYS
from rollbook.api.replies import encode
from rollbook.errors import Code, Refusal
from rollbook.store.database import DiskFull

MEDIA_TYPE = "application/problem+json"

log = structlog.get_logger()


def document(refusal: Refusal) -> dict[str, object]:
    """The refusal as a problem document."""
    code = refusal.code
    # A detail may quote the caller, whose path or header need not be valid text.
    detail = refusal.detail.encode(errors="replace").decode()
    fields = {"type": f"urn:rollbook:{code.name}", "title": code.title, "status": code.status, "code": code.name}
    return fields | {"detail": detail} | refusal.extra


def whole_reply(refusal: Refusal) -> bytes:
    """The headers and body for a request that is refused before it reaches the app."""
    body = encode(document(refusal))
    headers = [*ALWAYS, (b"content-type", MEDIA_TYPE.encode()), (b"content-length", b"%d" % len(body))]
    if seconds := refusal.extra.get("retry_after"):
        headers.append((b"retry-after", str(seconds).encode()))
    return b"".join(b"%b: %b\r\n" % header for header in headers) + b"connection: close\r\n\r\n" + body


def problem(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    """The response to any exception. Litestar calls it."""
    refusal = error if isinstance(error, Refusal) else _as_refusal(request, error)
    request.scope["state"]["code"] = refusal.code.name
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if refusal.code is Code.unauthenticated:
        headers["WWW-Authenticate"] = "Bearer"
    if seconds := refusal.extra.get("retry_after"):
        headers["Retry-After"] = str(seconds)
    return Response(encode(document(refusal)), status_code=refusal.code.status, media_type=MEDIA_TYPE, headers=headers)


def _as_refusal(request: Request[Any, Any, Any], error: Exception) -> Refusal:
    path = request.scope["path"][:200]
    match error:
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return DiskFull()
        case HTTPException(status_code=404):
            hint = " A rulebook that is not installed has none." if path.startswith("/v1/sessions/") else ""
            return Refusal(f"There is no route {path}. The routes are listed at /docs.{hint}", Code.not_found)
        case HTTPException(status_code=405):
            return Refusal(f"{path} does not take {request.method}.", Code.method_not_allowed)
        case HTTPException(status_code=status) if status < 500:
            return Refusal(error.detail, Code.invalid_request)
    request_id = request.scope["state"]["request_id"]
    log.error("request_failed", request_id=request_id, exc_info=error)
    return Refusal(
        f"This is a fault in the server. Its log has it under the request id {request_id}.", Code.internal_error
    )
