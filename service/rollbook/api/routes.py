"""How a route is declared, for both the app and the OpenAPI document."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from inspect import get_annotations
from typing import Any, Literal, TypeVar

from litestar.types import ASGIApp

from rollbook.api import access
from rollbook.api.handling import CommandHandler, PlainHandler, ReadHandler, SetupCheck
from rollbook.api.replies import JSON
from rollbook.api.requests import Request
from rollbook.api.service import Service
from rollbook.api.signatures import Handler, Signature
from rollbook.game.declarations import Declaration
from rollbook.game.permissions import MEMBERS
from rollbook_schemas.fields import Role
from rollbook_schemas.views import ActionReply

F = TypeVar("F", bound=Handler)

SESSION = "/v1/sessions/{session}"

Method = Literal["GET", "POST", "PATCH", "DELETE"]
Who = access.Outsider | tuple[Role, ...]


@dataclass(frozen=True, kw_only=True)
class Route:
    """One operation of the API: what the document says of it, and the function that handles it."""

    name: str  # the operation id, which is as fixed as the path
    method: Method
    path: str
    tag: str
    description: str
    who: Who
    handle: Callable[[Service, Request], Awaitable[ASGIApp]]
    status: int = 200
    operators_status: int | None = None  # if the operator may call this member's route too, and gets no body
    body: type | None = None
    query: type | None = None
    reply: type | None = None
    media_types: tuple[str, ...] = (JSON,)
    upload: str | None = None  # the media type of a body that is a file
    headers: tuple[str, ...] = ()
    takes_ticket: bool = False
    extensions: Mapping[str, object] = field(default_factory=dict)


class Routes(list[Route]):
    """One resource's routes.

    A handler's name is its route's, its docstring is the description, and its `Signature` tells the rest.
    """

    def __init__(self, tag: str, description: str) -> None:
        super().__init__()
        self.tag, self.description = tag, description
        self.checks: dict[type, SetupCheck] = {}  # by command

    def _add(self, handler: Handler, signature: Signature, **declared: Any) -> None:
        derived: dict[str, Any] = {"name": handler.__name__, "description": handler.__doc__, "tag": self.tag}
        derived |= {"body": signature.body, "query": signature.query, "reply": signature.reply}
        self.append(Route(**derived | declared))

    def plain(
        self,
        method: Method,
        path: str,
        *,
        who: access.Outsider,
        is_rate_limited: bool = True,
        status: int = 200,
        **declared: Any,
    ) -> Callable[[F], F]:
        """A route that takes no member's token."""

        def declare(handler: F) -> F:
            signature = Signature(handler)
            handle = PlainHandler(signature, who, status, is_rate_limited).handle
            self._add(handler, signature, method=method, path=path, who=who, status=status, handle=handle, **declared)
            return handler

        return declare

    def read(
        self,
        path: str,
        *,
        method: Method = "GET",
        who: tuple[Role, ...] = MEMBERS,
        status: int = 200,
        takes_ticket: bool = False,
        is_cacheable: bool = True,
        acts_on_behalf: bool = True,
        headers: tuple[str, ...] = (),
        **declared: Any,
    ) -> Callable[[F], F]:
        """A member's route that adds nothing to the log. Its handler may take a `reader`."""
        is_cacheable = is_cacheable and method == "GET" and not takes_ticket
        if is_cacheable:
            headers += ("If-None-Match",)
        if acts_on_behalf:
            headers += ("On-Behalf-Of",)
        declared |= {"headers": headers, "takes_ticket": takes_ticket}

        def declare(handler: F) -> F:
            signature = Signature(handler)
            handle = ReadHandler(signature, who, status, takes_ticket, is_cacheable).handle
            where = {"method": method, "path": SESSION + path}
            self._add(handler, signature, who=who, status=status, handle=handle, **where, **declared)
            return handler

        return declare

    def _append_or_share(self, members: Route) -> None:
        """Adds a member's route. If the operator has one at its address, the bearer token tells whose a request is."""
        operators = next((each for each in self if (each.method, each.path) == (members.method, members.path)), None)
        if not operators:
            self.append(members)
            return

        def handle(service: Service, request: Request) -> Awaitable[ASGIApp]:
            return (members if access.has_members_token(request) else operators).handle(service, request)

        self[self.index(operators)] = replace(
            members,
            name=operators.name,
            description=f"{operators.description} {members.description}",
            handle=handle,
            operators_status=operators.status,
        )

    def command(self, declaration: Declaration) -> None:
        """Adds the route of a declared command."""
        method: Any
        method, _, path = (declaration.route or "").partition(" ")
        status, action = declaration.status or (201 if method == "POST" else 200), declaration.action
        headers: tuple[str, ...] = ("Idempotency-Key", "If-Match")
        if not declaration.issues:
            headers += ("On-Behalf-Of",)
        self._append_or_share(
            Route(
                name=declaration.name,
                method=method,
                path=SESSION + path,
                tag=self.tag,
                description=declaration.command.__doc__ or "",
                who=declaration.roles,
                handle=CommandHandler(declaration, status, self.checks.get(declaration.command)).handle,
                status=status,
                body=None if method == "DELETE" else declaration.command,
                reply=get_annotations(declaration.reply)["return"] if declaration.reply else ActionReply,
                headers=headers,
                extensions={"x-system": declaration.system, "x-command": action.type}
                if action and declaration.system
                else {},
            )
        )
