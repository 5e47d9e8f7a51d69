"""Importing the rolls of an old chat."""

import asyncio
import tempfile
from hashlib import sha256

from rollbook import limits
from rollbook.api import access
from rollbook.api.requests import Request, idempotency_key
from rollbook.api.routes import Routes
from rollbook.api.service import Service
from rollbook.chats.importing import into_new_session
from rollbook.chats.sources import read_upload
from rollbook.errors import Code, Refusal
from rollbook_schemas.chats import ChatImportQuery, ImportedChat

routes = Routes("Old chats", "A campaign's past rolls, from Foundry VTT or Roll20.")

_TOO_LARGE = (
    f"An uploaded chat has at most {limits.UPLOADED_CHAT_BYTES // 2**20} MiB. "
    "The server's operator can import a larger one with `rollbook import-chat`."
)


@routes.plain("POST", "/v1/chat-imports", who="opener", status=201, upload="text/plain", headers=("Idempotency-Key",))
async def import_chat(service: Service, request: Request, query: ChatImportQuery) -> ImportedChat:
    """Opens a `generic` session that holds a chat's rolls, whole or not at all.

    The body is a saved Roll20 chat archive, or a Foundry world's documents as JSON Lines. Each line is an object with
    one field: `world`, `user`, `setting` or `message`.
    """
    digest = sha256()
    # Through a file, so that a slow upload holds neither memory nor a transaction.
    with tempfile.TemporaryFile() as file:
        while (chunk := await request.next_part()) is not None:
            digest.update(chunk)
            file.write(chunk)
            if file.tell() > limits.UPLOADED_CHAT_BYTES:
                raise Refusal(_TOO_LARGE, Code.too_large)
        file.seek(0)
        key = idempotency_key(request, [digest.hexdigest(), query.name, query.gm_name])
        await service.sessions.imports.enter()
        try:
            chat = await asyncio.to_thread(lambda: read_upload(file.read()))
            return await into_new_session(service.sessions, chat, query, access.opener(service), key)
        finally:
            service.sessions.imports.leave()
