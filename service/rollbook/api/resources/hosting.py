"""The operator's routes for hosting other people's sessions."""

from rollbook.api.routes import SESSION, Routes
from rollbook.api.service import Service
from rollbook.game.permissions import GM
from rollbook.sessions import host_keys, recovery
from rollbook.sessions.reading import ReadContext
from rollbook.store.host_keys import in_use
from rollbook_schemas.hosting import (
    ChangeStorage,
    CreateHostKey,
    GmToken,
    HostKeyList,
    NewHostKey,
    ReplaceGmToken,
    Storage,
)

routes = Routes("Hosting", "Keys that only open sessions, each session's storage, and help for a GM who is locked out.")


@routes.plain("POST", "/v1/host-keys", who="operator", status=201)
async def create_host_key(service: Service, body: CreateHostKey) -> NewHostKey:
    """Makes a key that opens and imports sessions, and does nothing else."""
    return await host_keys.create(service.sessions.database, body)


@routes.plain("GET", "/v1/host-keys", who="operator")
async def list_host_keys(service: Service) -> HostKeyList:
    """Lists the host keys, with how many sessions each holds."""
    return HostKeyList(await in_use(service.sessions.database))


@routes.plain("DELETE", "/v1/host-keys/{id}", who="operator", status=204)
async def end_host_key(service: Service, id: str) -> None:  # noqa: A002 (the path names it)
    """Ends a host key. The sessions that it opened go on."""
    await host_keys.end(service.sessions.database, id)


@routes.plain("POST", f"{SESSION}/gm-tokens", who="operator", status=201)
async def replace_gm_token(service: Service, session: str, body: ReplaceGmToken) -> GmToken:
    """Replaces a GM's lost token. Every member sees in the log that the operator did."""
    return await recovery.replace_gm_token(service.sessions, session, body.member)


@routes.read("/storage", who=GM)
async def get_storage(reader: ReadContext) -> Storage:
    """Gives the bytes in the session's events, and its storage limit."""
    return reader.log.storage()


@routes.plain("PATCH", f"{SESSION}/storage", who="operator")
async def set_storage_limit(service: Service, session: str, body: ChangeStorage) -> Storage:
    """Gives the session another storage limit. Its GMs see that in the log."""
    return await recovery.change_storage_limit(service.sessions, session, body.limit)
