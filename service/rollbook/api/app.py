"""Puts the routes into a Litestar app."""

import asyncio
import gc
import re
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache

from litestar import Litestar
from litestar.handlers import HTTPRouteHandler
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Receive, Scope, Send

from rollbook.api.access import session_id
from rollbook.api.edge import Edge
from rollbook.api.openapi import document
from rollbook.api.pages import pages
from rollbook.api.problems import problem
from rollbook.api.rate_limits import RateLimiter
from rollbook.api.replies import encode
from rollbook.api.requests import Request, path_prefix
from rollbook.api.resources import resources
from rollbook.api.routes import Route
from rollbook.api.service import Service
from rollbook.errors import MALFORMED
from rollbook.proof.checkpoints import Signer
from rollbook.sessions.deletions import erasing_deleted_sessions
from rollbook.sessions.registry import SessionRegistry
from rollbook.settings import Settings
from rollbook.store import heads
from rollbook.store.database import Database
from rollbook.store.pace import GC_THRESHOLDS, SLICE_SECONDS, let_others_reach_this_step
from rollbook.store.webhook_cipher import WebhookCipher
from rollbook.webhooks.deliveries import Deliveries


def create_app(settings: Settings, on_start: Callable[[SessionRegistry], None] = lambda _: None) -> Edge:
    database = Database(settings.database_url)
    limiter = RateLimiter(settings.rate_limit) if settings.rate_limit else None
    sessions, signer = SessionRegistry(database), Signer(settings.signing_key)
    cipher = WebhookCipher(settings.signing_key)
    service = Service(sessions, signer, settings.admin_key, limiter, settings.webhook_allow, settings.is_open, cipher)
    openapi = cache(lambda: encode(document()))  # on first use, since it takes half a second

    @asynccontextmanager
    async def lifespan(_: Litestar) -> AsyncIterator[None]:
        async with database, Deliveries(sessions, settings.webhook_allow, cipher), erasing_deleted_sessions(sessions):
            on_start(service.sessions)
            # What exists now stays for good; walking it in every collection would only lengthen the slowest replies.
            gc.freeze()
            gc.set_threshold(*GC_THRESHOLDS)
            sys.setswitchinterval(SLICE_SECONDS)  # work on a thread gives way as often as work in the loop
            yield

    @HTTPRouteHandler("/openapi.json", http_method="GET")
    async def describe(scope: Scope) -> ASGIApp:
        body = await asyncio.to_thread(openapi)
        if prefix := path_prefix(Request(scope)):
            body = b'{"servers":%b,%b' % (encode([{"url": prefix}]), body[1:])
        return ASGIResponse(body=body, headers={"cache-control": "no-cache", "vary": "x-forwarded-prefix"})

    app = Litestar(
        [describe, pages(), *(_handler(route, service) for routes in resources() for route in routes)],
        exception_handlers={Exception: problem},
        lifespan=[lifespan],
        openapi_config=None,  # its generator drops discriminators, docstrings and limits
        logging_config=None,
    )
    return Edge(app)


def _handler(route: Route, service: Service) -> HTTPRouteHandler:
    """Litestar's handler for one route."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        scope["state"]["operation"] = route.name
        request = Request(scope, receive)
        try:
            response = await route.handle(service, request)
        except (*MALFORMED, AssertionError):
            if "session" in request.path_params:  # an erasure may have taken rows from under the handler
                await heads.read(service.sessions.database, session_id(request))
            raise
        await let_others_reach_this_step()
        await response(scope, receive, send)

    async def handle() -> ASGIApp:
        return serve  # Litestar calls the ASGI app that a handler gives

    path = re.sub(r"\{(\w+)\}", r"{\1:str}", route.path)
    declare = HTTPRouteHandler(path, http_method=route.method, name=route.name, status_code=200)
    return declare(handle)
