"""Proof: keys, checkpoints, and whole archives out and in."""

from rollbook import limits
from rollbook.api.replies import Streamed
from rollbook.api.requests import Request, idempotency_key
from rollbook.api.routes import Routes
from rollbook.api.service import Service
from rollbook.api.uploads import uploaded
from rollbook.reports.archive import archive
from rollbook.sessions import opening
from rollbook.sessions.host_keys import Opener
from rollbook.sessions.reading import ReadContext
from rollbook_schemas.archive import Checkpoint
from rollbook_schemas.queries import ImportQuery
from rollbook_schemas.views import KeyList, OpenedSession, PublicKey

routes = Routes("Proof", "What lets anybody check a session offline, with `rollbook verify`.")

JSON_LINES = "application/x-ndjson"


@routes.plain("GET", "/v1/keys", who="anyone")
async def list_keys(service: Service) -> KeyList:
    """Lists the public keys that sign this server's checkpoints."""
    return KeyList([PublicKey(service.signer.public_key, "Ed25519")])


@routes.read("/checkpoint")
async def get_checkpoint(service: Service, reader: ReadContext) -> Checkpoint:
    """Gives the server's signature on the log's head. Keep it to catch a log that is rewritten later."""
    return service.signer.checkpoint(reader.log.session_id, reader.log.head)


@routes.read("/archive", media_types=(JSON_LINES,))
async def get_archive(service: Service, reader: ReadContext) -> Streamed:
    """Gives the whole log as JSON Lines: a header, each event or its stub, and a checkpoint that seals the view."""
    return Streamed.download(
        archive(reader.log, service.signer), reader.slot, JSON_LINES, f"rollbook-{reader.log.session_id}.jsonl"
    )


@routes.plain("POST", "/v1/archives", who="opener", status=201, upload=JSON_LINES, headers=("Idempotency-Key",))
async def import_archive(service: Service, request: Request, opener: Opener, query: ImportQuery) -> OpenedSession:
    """Verifies an archive that has nothing hidden, stores it whole under its own id, and makes a new GM."""
    async with uploaded(request, limits.ARCHIVE_BYTES) as upload:
        key = idempotency_key(request, [upload.digest, query.gm_name])
        return await opening.take_over(service.sessions, upload.file, query.gm_name, opener, key)
