"""Reads a handler's annotations, which say what it is called with and what the OpenAPI document says of it."""

from collections.abc import Awaitable, Callable
from typing import Any, get_type_hints

from msgspec import Struct

from rollbook.api.access import session_id
from rollbook.api.requests import Request, fields_in, path_argument, query_fields, require_no_parameters
from rollbook.validation import validated
from rollbook_schemas.base import Input

Handler = Callable[..., Awaitable[Any]]


class Signature:
    """A handler's parameters: `query`, `body`, a parameter of its path, `request`, `service`, `reader` or `opener`.

    One that takes `request` and no `body` reads the body itself. Any other refuses fields that it has no use for.
    """

    def __init__(self, handler: Handler) -> None:
        self._handler, self._wanted = handler, get_type_hints(handler)
        gives = self._wanted.pop("return")
        self.reply: type | None = gives if issubclass(gives, Struct) else None
        self.query: type | None = self._wanted.get("query")
        self.body: type | None = self._wanted.get("body")

    async def call(self, request: Request, **at_hand: object) -> object:
        if not self.query:
            require_no_parameters(request)
        if not self.body and "request" not in self._wanted and request.scope["method"] != "GET":
            validated(fields_in(await request.body()), Input)  # which refuses any field
        arguments: dict[str, object] = {}
        for name, kind in self._wanted.items():
            if name == "query":
                arguments[name] = validated(query_fields(request), kind, strict=False)
            elif name == "body":
                arguments[name] = validated(fields_in(await request.body()), kind)
            elif name == "session":
                arguments[name] = session_id(request)
            elif name in request.path_params:
                arguments[name] = path_argument(request, name, kind)
            else:
                arguments[name] = request if name == "request" else at_hand[name]
        return await self._handler(**arguments)
