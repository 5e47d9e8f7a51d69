"""Sessions and their sittings."""

import asyncio

from rollbook import limits
from rollbook.api.requests import Request, fields_in, idempotency_key
from rollbook.api.routes import SESSION, Routes
from rollbook.api.service import Service
from rollbook.api.uploads import uploaded
from rollbook.chats.importing import into_new_session
from rollbook.chats.sources import read_upload
from rollbook.sessions import opening
from rollbook.sessions.host_keys import Opener
from rollbook.sessions.reading import ReadContext
from rollbook.store.erasure import require_may_erase
from rollbook_schemas.chats import ChatImportQuery, ImportedChat
from rollbook_schemas.commands import CreateSession
from rollbook_schemas.deletions import DeleteSession
from rollbook_schemas.hosting import SessionPage
from rollbook_schemas.queries import AtQuery, SessionsQuery
from rollbook_schemas.views import OpenedSession, SessionView

routes = Routes("Sessions", "One table's game: one rule system and one log, played in numbered sittings.")

_IF_TOO_LARGE = "The server's operator can import a larger chat with `rollbook import-chat`."


@routes.plain("POST", "/v1/sessions", who="opener", status=201, headers=("Idempotency-Key",))
async def create_session(service: Service, request: Request, opener: Opener, body: CreateSession) -> OpenedSession:
    """Opens a session and makes its first GM."""
    fields = fields_in(await request.body())  # the log holds them as they were sent
    return await opening.create(service.sessions, body, fields, opener, idempotency_key(request, fields))


@routes.plain("POST", "/v1/chat-imports", who="opener", status=201, upload="text/plain", headers=("Idempotency-Key",))
async def import_chat(service: Service, request: Request, opener: Opener, query: ChatImportQuery) -> ImportedChat:
    """Opens a `generic` session that holds a chat's rolls, whole or not at all.

    The body is a saved Roll20 chat archive, or a Foundry world's documents as JSON Lines. Each line is an object with
    one field: `world`, `user`, `setting` or `message`.
    """
    async with uploaded(request, limits.UPLOADED_CHAT_BYTES, _IF_TOO_LARGE) as upload, service.sessions.imports:
        key = idempotency_key(request, [upload.digest, query.name, query.gm_name])
        chat = await asyncio.to_thread(lambda: read_upload(upload.file.read()))
        return await into_new_session(service.sessions, chat, query, opener, key)


@routes.plain("GET", "/v1/sessions", who="operator")
async def list_sessions(service: Service, query: SessionsQuery) -> SessionPage:
    """Lists the server's sessions by id, each with its GMs, host key, activity and size."""
    after = str(query.after) if query.after else None
    found = await service.sessions.summaries(after, query.limit + 1, query.idle_seconds)
    items = found[: query.limit]
    return SessionPage(items, items[-1].id if items else after, has_more=len(found) > query.limit)


@routes.read("")
async def get_session(reader: ReadContext, query: AtQuery) -> SessionView:
    """Gives the session with its members, characters and table, now or as it was."""
    return await reader.log.session(query.at)


@routes.plain("DELETE", SESSION, who="operator", status=204)
async def erase_session(service: Service, session: str) -> None:
    """Erases the whole session. With the operator's key that happens at once."""
    await service.sessions.erase(session)


async def _require_server_may_erase(service: Service, _: DeleteSession) -> None:
    await require_may_erase(service.sessions.database)


routes.checks[DeleteSession] = _require_server_may_erase
