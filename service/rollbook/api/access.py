"""Who is calling, and whether they are calling too often."""

import hmac
from typing import Literal

from rollbook import limits
from rollbook.api.forwarding import is_forwarded
from rollbook.api.requests import Request, bearer, on_behalf_of, query_fields
from rollbook.api.service import Service
from rollbook.errors import Code, Refusal
from rollbook.sessions import host_keys, tokens
from rollbook.sessions.callers import Bearer
from rollbook.sessions.host_keys import ANYONE, THE_OPERATOR, Opener
from rollbook.sessions.opening import is_session_id
from rollbook.store import heads
from rollbook.store.credentials import Grant

# An opener is the operator, whoever has a host key, or anyone if the server has no operator key.
Outsider = Literal["anyone", "operator", "opener"]


def _count(service: Service, request: Request, caller: str | None = None) -> None:
    """Counts a request against its caller's limit. One with no valid token counts by its address."""
    if limiter := service.limiter:
        limiter.take(caller or f"address {(request.scope['client'] or ['unknown'])[0][:64]}")


def session_id(request: Request) -> str:
    text: str = request.path_params["session"].lower()
    if not is_session_id(text):
        raise heads.no_session(text)
    return text


async def admit(service: Service, request: Request, who: Outsider) -> Opener:
    """Counts a request that takes no member's token, and refuses it unless it is from `who`. Gives whose it is."""
    given = bearer(request) or ""
    if who == "anyone":
        _count(service, request)
        return ANYONE
    if service.admin_key and hmac.compare_digest(given.encode("latin-1"), service.admin_key.encode()):
        _count(service, request, THE_OPERATOR.name)
        return THE_OPERATOR
    _count(service, request)
    if not given.startswith(host_keys.PREFIX):
        _require_keyless_caller(service, request, or_anyone=who == "opener")
        return ANYONE
    if who != "opener":
        raise Refusal("This is for the server's operator; a host key only opens and imports sessions.", Code.forbidden)
    opener = await host_keys.holder_of(service.sessions.database, given)
    require_unguessable_key(request)  # a whole club may share one host key
    return opener


def has_members_token(request: Request) -> bool:
    return tokens.session_of(bearer(request) or "") is not None


def _require_keyless_caller(service: Service, request: Request, *, or_anyone: bool) -> None:
    """Refuses a caller with no key, unless the server has none and is on their machine or `--open`."""
    if service.admin_key and has_members_token(request):
        raise Refusal("This is for the server's operator; a member's token does not open it.", Code.forbidden)
    if service.admin_key:
        raise tokens.unauthenticated(
            f"This needs {'a host key or ' if or_anyone else ''}the operator's key: "
            "send `Authorization: Bearer <ROLLBOOK_ADMIN_KEY>`."
        )
    if not or_anyone:
        raise Refusal("This route is off until the server is started with ROLLBOOK_ADMIN_KEY.", Code.forbidden)
    if not service.is_open and is_forwarded(request):
        detail = (
            "This request came through a proxy or by another name than localhost, and the server has no operator key. "
            "Its operator must set ROLLBOOK_ADMIN_KEY, or pass --open to let anybody open and import sessions."
        )
        raise Refusal(detail, Code.forbidden)
    require_unguessable_key(request)


def require_unguessable_key(request: Request) -> None:
    """Refuses a short `Idempotency-Key` on a request that has no token and is given one."""
    retry_key = request.headers.get("idempotency-key")
    if retry_key is not None and len(retry_key.strip()) < limits.CALLERLESS_KEY_LEAST_CHARACTERS:
        detail = (
            f"With no member's token, whoever knows the Idempotency-Key gets the reply's token, so it needs "
            f"{limits.CALLERLESS_KEY_LEAST_CHARACTERS} characters or more. A UUID will do."
        )
        raise Refusal(detail, Code.invalid_request)


def require_own_behalf(request: Request) -> None:
    if on_behalf_of(request) is not None:
        raise Refusal("`On-Behalf-Of` needs a GM's token, and is not for a route that gives a secret.", Code.forbidden)


async def member(service: Service, request: Request, *, takes_ticket: bool = False) -> tuple[str, Bearer]:
    """The session, and who holds the token."""
    try:
        session, grant = await _grant(service, request, query_fields(request).get("ticket") if takes_ticket else None)
    except Refusal as refusal:
        if refusal.code is not Code.unavailable:
            _count(service, request)
        raise
    request.scope["state"]["member"] = grant.member_id
    _count(service, request, f"token {grant.hash[:8].hex()}")
    return session, Bearer(grant, on_behalf_of(request))


async def _grant(service: Service, request: Request, ticket: str | None) -> tuple[str, Grant]:
    sessions, token = service.sessions, bearer(request)
    if ticket and not token:
        require_own_behalf(request)
        session = session_id(request)
        return session, await sessions.grant_by_ticket(session, ticket)
    if not token:
        raise tokens.unauthenticated("Send your token as `Authorization: Bearer <token>`.")
    if not (own := tokens.session_of(token)):
        raise tokens.unauthenticated("This is no member's token; those begin with rb_.")
    if own != request.path_params["session"] and own != session_id(request):
        await heads.read(sessions.database, session_id(request))
        raise Refusal("This token belongs to another session.", Code.forbidden)
    return own, await sessions.grant(own, token)
