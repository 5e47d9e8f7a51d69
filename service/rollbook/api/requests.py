"""Reading the parts of a request, as people's clients really send them."""

import json
import math
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qsl

import msgspec

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.proof.chain import canonical
from rollbook.sessions.pending import IdempotencyKey
from rollbook.sessions.tokens import hashed
from rollbook.validation import holds_nul, validated
from rollbook_schemas.base import Input

_ENTITY_TAG = re.compile(r'[^\s,"]+')
_QUOTED = re.compile(r'"((?:[^"\\]|\\["\\])+)"')  # a string of RFC 8941, which the header's standard asks for
_ESCAPED = re.compile(r"\\(.)")
_PATH_PREFIX = re.compile(r"(?:/[\w.~%-]+)+", re.ASCII)


class Request:
    """A request's path parameters, headers and body. Litestar's own, with its response, costs a tenth of an action."""

    def __init__(self, scope: Any, receive: Any = None) -> None:
        self.scope, self._receive = scope, receive
        self.path_params: dict[str, str] = scope["path_params"]
        # By their names in lower case. Of two with one name, the first counts.
        sent: list[tuple[bytes, bytes]] = scope["headers"]
        self.headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in reversed(sent)}
        self._body = b""
        self._bytes, self._has_more = 0, True

    async def next_part(self, most_bytes: int = limits.BODY_BYTES, advice: str = "") -> bytes | None:
        """The body's next bytes, or None after its end. It refuses a body of more than `most_bytes`."""
        if not self._has_more:
            return None
        _require_within_limit(int(self.headers.get("content-length", 0)), most_bytes, advice)
        if (message := await self._receive())["type"] == "http.disconnect":
            raise Refusal("The connection closed before the body ended.", Code.malformed_json)
        part: bytes = message.get("body", b"")
        self._bytes, self._has_more = self._bytes + len(part), message.get("more_body", False)
        _require_within_limit(self._bytes, most_bytes, advice)
        return part

    async def body(self, count: Callable[[int], None] = lambda _: None) -> bytes:
        """The whole body. `count` is told the size of each part as it arrives."""
        while self._has_more and (part := await self.next_part()) is not None:
            count(len(part))
            self._body += part
        return self._body


def _require_within_limit(size: int, most_bytes: int, advice: str) -> None:
    if size > most_bytes:
        raise Refusal(f"The body may be at most {most_bytes:,} bytes. {advice}".rstrip(), Code.too_large)


def bearer(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").strip().partition(" ")
    return (token.strip() or None) if scheme.lower() == "bearer" else None


def on_behalf_of(request: Request) -> str | None:
    """The member in `On-Behalf-Of`. Two such headers name nobody, rather than the first."""
    if "on-behalf-of" not in request.headers:
        return None
    values = (value for name, value in request.scope["headers"] if name == b"on-behalf-of")
    return b",".join(values).decode("latin-1").strip()[:200]


def path_prefix(request: Request) -> str:
    """The path under which a proxy serves Rollbook. It shapes only the sender's own reply, so anybody may say it."""
    prefix = request.headers.get("x-forwarded-prefix", "").rstrip("/")
    return prefix if prefix and _PATH_PREFIX.fullmatch(prefix) else ""


def entity_tags(request: Request, header: str) -> list[str] | None:
    """The ETags in a header, or None where it is absent or matches anything."""
    value = request.headers.get(header, "*").strip()
    return None if value == "*" else _ENTITY_TAG.findall(value.replace("W/", ""))


def holds_tag(request: Request, tag: str) -> bool:
    """Whether the caller says that they have the reply with this ETag already."""
    held = request.headers.get("if-none-match")
    return held is not None and (held == "*" or tag in (entity_tags(request, "if-none-match") or ()))


def path_argument(request: Request, name: str, kind: type) -> str | int:
    """A parameter of the path. One of the kind `int` is an event's number."""
    text: str = request.path_params[name]
    if kind is int and not re.fullmatch("[1-9][0-9]{0,14}", text):
        raise Refusal(f"'{text[:64]}' is no event's number.", Code.not_found)
    return int(text) if kind is int else text


def query_fields(request: Request) -> dict[str, str]:
    """The query's parameters. One that is given twice reads as a list with commas, and an empty one as absent."""
    fields: dict[str, str] = {}
    query = request.scope["query_string"].decode("latin-1")
    for name, value in parse_qsl(query) if query else ():
        if "\0" in value:
            raise Refusal("A parameter may not hold the character NUL.", Code.invalid_request)
        if name != "_":  # the usual name of a cache buster
            fields[name] = f"{fields[name]},{value}" if name in fields else value
    return fields


def require_no_parameters(request: Request) -> None:
    """Refuses a query on a route of the API that takes none. Monitors may add what they like to `/health`."""
    if request.scope["query_string"] and request.scope["path"].startswith("/v1/"):
        validated(query_fields(request), Input)


def _number(text: str) -> int | float:
    """A JSON number, as an int if it is whole. Lua and GDScript write 2 as 2.0."""
    return int(number) if (number := float(text)).is_integer() else number


_decode = msgspec.json.Decoder(float_hook=_number).decode


def fields_in(body: bytes) -> Any:
    """The body as JSON, whatever its `Content-Type` says. An empty one has no fields."""
    body = body.removeprefix(b"\xef\xbb\xbf").strip()
    try:
        fields = _decode(body) if body else {}
        too_deep = body.count(b"{") + body.count(b"[") > limits.JSON_DEPTH and _is_too_deep(fields)
    except RecursionError:
        too_deep = True
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal(f"The body is not JSON in UTF-8: {_fault_of(body, error)}.", Code.malformed_json) from None
    if too_deep:
        raise Refusal(f"The body is nested more than {limits.JSON_DEPTH} deep.", Code.invalid_request)
    if holds_nul(body):
        raise Refusal("Text may not hold the character NUL (\\u0000).", Code.invalid_request)
    if b'"total"' in body:
        _make_totals_whole(fields)
    return fields


def _fault_of(body: bytes, error: Exception) -> str:
    """What is wrong with the JSON: msgspec's words, except for a lone surrogate, which it may call truncated input."""
    try:
        if re.search(rb"\\u[dD]", body):
            json.dumps(json.loads(body.decode()), ensure_ascii=False).encode()
    except UnicodeEncodeError:
        return "it holds a lone surrogate, which is half of a character"
    except (ValueError, RecursionError):
        pass
    return str(error).removeprefix("JSON is malformed: ")


def _make_totals_whole(value: object) -> None:
    """Makes each fractional `total` a whole one, with `exact` text beside it, since nothing stored may be a float."""
    if isinstance(value, dict) and isinstance(total := value.get("total"), float) and math.isfinite(total):
        value |= {"total": math.floor(total), "exact": f"{Decimal(repr(total)):f}"}
    for inner in _values_in(value):
        _make_totals_whole(inner)


def _is_too_deep(value: object, depth: int = 1) -> bool:
    if not isinstance(value, dict | list):
        return False
    return depth > limits.JSON_DEPTH or any(_is_too_deep(each, depth + 1) for each in _values_in(value))


def _values_in(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def idempotency_key(request: Request, content: object) -> IdempotencyKey | None:
    """The request's key, if it has one. `content` is the parsed body, so spacing and order make no difference."""
    if (sent := request.headers.get("idempotency-key")) is None:
        return None
    quoted = _QUOTED.fullmatch(sent := sent.strip())
    key = _ESCAPED.sub(r"\1", quoted[1]) if quoted else sent
    if not 0 < len(key) <= limits.IDEMPOTENCY_KEY_CHARACTERS:
        detail = f"An Idempotency-Key has 1 to {limits.IDEMPOTENCY_KEY_CHARACTERS} characters."
        raise Refusal(detail, Code.invalid_request)
    asked = [request.scope["method"], request.scope["path"], content]
    if (member := on_behalf_of(request)) is not None:
        asked.append(member)
    return IdempotencyKey(hashed(key), sha256(canonical(asked)).digest())
