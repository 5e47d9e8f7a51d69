"""What each kind of route does around its own work: one outside any session, a member's read, and a command."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property, partial
from inspect import get_annotations
from typing import Any

from litestar.types import ASGIApp

from rollbook.api import access
from rollbook.api.replies import Response, etag, response_of, sent_in_slices
from rollbook.api.requests import (
    Request,
    entity_tags,
    fields_in,
    holds_tag,
    idempotency_key,
    path_argument,
    path_prefix,
    require_no_parameters,
)
from rollbook.api.service import Service
from rollbook.api.signatures import Signature
from rollbook.errors import Refusal
from rollbook.game.declarations import Declaration
from rollbook.game.permissions import require_role
from rollbook.sessions.pending import CommandResult, PendingCommand
from rollbook.sessions.reading import ReadContext
from rollbook.sessions.slots import RequestSlot
from rollbook.store.pace import in_thread_if
from rollbook.validation import validated
from rollbook_schemas.fields import Role
from rollbook_schemas.views import OpenedSession

SetupCheck = Callable[[Service, Any], Awaitable[None]]  # refuses a command by the server's setup, which no rule knows


@dataclass(frozen=True)
class PlainHandler:
    """Handles a route that takes no member's token."""

    signature: Signature
    who: access.Outsider
    status: int
    is_rate_limited: bool

    async def handle(self, service: Service, request: Request) -> Response:
        opener = None
        if self.is_rate_limited or self.who != "anyone":
            opener = await access.admit(service, request, self.who)
        if self.who != "anyone" or self.signature.reply is OpenedSession:
            access.require_own_behalf(request)
        answer, headers = await self.signature.call(request, service=service, opener=opener), None
        if isinstance(answer, OpenedSession):
            location = f"{path_prefix(request)}/v1/sessions/{answer.session.id}"
            headers = {"location": location, "etag": etag(answer.session.head)}
        return response_of(answer, self.status, headers)


@dataclass(frozen=True)
class ReadHandler:
    """Handles a member's read: checks the token and the role, then answers at the stored head, or with a 304."""

    signature: Signature
    roles: tuple[Role, ...]
    status: int
    takes_ticket: bool
    is_cacheable: bool

    async def handle(self, service: Service, request: Request) -> ASGIApp:
        session, caller = await access.member(service, request, takes_ticket=self.takes_ticket)
        with service.sessions.slot(session, caller) as slot:
            if request.scope["method"] != "GET":
                await request.body(slot.received)  # first, so that a slow sender holds up no other read
            reader = await service.sessions.read(session, caller, slot)
            require_role(reader.member, self.roles)
            if not self.is_cacheable:
                return self._reply(await self._answer(service, request, reader), {"cache-control": "no-store"}, slot)

            head, url = reader.log.head, (request.scope["path"], request.scope["query_string"])
            headers = {"etag": etag(head), "vary": "authorization, on-behalf-of", "cache-control": "private, no-cache"}
            is_held = holds_tag(request, head.hash)
            if not (is_held and reader.was_answered(url)):  # a 304 must not hide a refusal
                answer = await self._answer(service, request, reader)
                reader.note_answered(url)
            return response_of(None, 304, headers) if is_held else self._reply(answer, headers, slot)

    async def _answer(self, service: Service, request: Request, reader: ReadContext) -> object:
        await reader.slot.begin()
        answer = await self.signature.call(request, service=service, reader=reader)
        await reader.log.require_whole()
        return answer

    def _reply(self, answer: object, headers: dict[str, str], slot: RequestSlot) -> ASGIApp:
        response = response_of(answer, self.status, headers)
        slot.require_room_for_reply(len(response.body))
        return sent_in_slices(response, slot)


@dataclass(frozen=True)
class CommandHandler:
    """Handles a command: checks the token, parses the body, has the session's writer commit it, and replies."""

    declaration: Declaration
    status: int
    check: SetupCheck | None = None

    async def handle(self, service: Service, request: Request) -> ASGIApp:
        session, caller = await access.member(service, request)
        if self.declaration.issues:
            access.require_own_behalf(request)
        with service.sessions.slot(session, caller) as slot:
            body = await request.body(slot.received)
            try:
                pending = self._pending(service, request, body)
                if self.check:
                    await self.check(service, pending.command)
            except Refusal:
                # Report a wrong role or system before a bad body.
                (await service.sessions.read(session, caller, slot)).require_may_ask(self.declaration)
                raise
            result = await service.sessions.act(session, caller, pending, slot)
            response = await in_thread_if(result.action.is_large, partial(self._response, request, session, result))
            return sent_in_slices(response, slot)

    def _response(self, request: Request, session: str, result: CommandResult) -> Response:
        reply = result.reply(self.declaration)
        headers = {"etag": etag(reply.head)}
        if self.status == 201:
            headers["location"] = f"{path_prefix(request)}/v1/sessions/{session}/actions/{reply.action}"
        return response_of(reply, self.status, headers)

    @cached_property
    def _in_path(self) -> dict[str, type]:
        parameters = get_annotations(self.declaration.decide).items()
        return {name: kind for name, kind in parameters if f"{{{name}}}" in (self.declaration.route or "")}

    def _pending(self, service: Service, request: Request, body: bytes) -> PendingCommand:
        require_no_parameters(request)
        fields = fields_in(body)
        command = validated(fields, self.declaration.command)
        named = {name: path_argument(request, name, kind) for name, kind in self._in_path.items()}
        key, if_match = idempotency_key(request, fields), entity_tags(request, "if-match")
        return PendingCommand(self.declaration, command, fields | named, named, key, if_match, service.webhook_cipher)
