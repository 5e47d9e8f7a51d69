"""The ways to a first token: opening a session, importing one, and joining one."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import IO, Any, TypeVar

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.game.commands.invitations import join_preview, join_session
from rollbook.game.commands.members import new_member
from rollbook.game.commands.sessions import create_session, import_session, rulebook_named
from rollbook.game.state import State
from rollbook.proof.chain import Tip, genesis
from rollbook.proof.lines import BadArchive
from rollbook.proof.replay import actions
from rollbook.proof.verifier import Verifier
from rollbook.sessions import host_keys, tokens
from rollbook.sessions.cache import CachedState
from rollbook.sessions.callers import Actor, Invited
from rollbook.sessions.chaining import new_nonce
from rollbook.sessions.clock import timestamp
from rollbook.sessions.draft import Draft
from rollbook.sessions.host_keys import Opener
from rollbook.sessions.pending import CommandResult, IdempotencyKey, PendingCommand
from rollbook.sessions.registry import SessionRegistry
from rollbook.store import heads
from rollbook.store.append import append_alone
from rollbook.store.changes import Changes, insert
from rollbook.store.credentials import Grant, find_opening
from rollbook.store.database import BAD_ROWS, Sql, Unavailable
from rollbook.store.pace import Pace, in_thread_if
from rollbook.store.projection import inline_projections
from rollbook_schemas.commands import CreateSession, ImportSession
from rollbook_schemas.invitations import Join, JoinPreview, PreviewJoin
from rollbook_schemas.views import OpenedSession

T = TypeVar("T")

BYTES_PER_INSERT = 256 * 1024


def is_session_id(text: str) -> bool:
    try:
        return str(uuid.UUID(text)) == text
    except ValueError:
        return False


async def create(
    registry: SessionRegistry,
    command: CreateSession,
    fields: dict[str, Any],
    opener: Opener,
    key: IdempotencyKey | None,
    *,
    fill: Callable[[Sql, CachedState], Awaitable[None]] | None = None,
) -> OpenedSession:
    """Opens a session. `fill` may add actions to it in the same transaction."""
    pending = PendingCommand(create_session, command, fields, key=key)

    async def work(sql: Sql) -> CommandResult:
        state = State(str(uuid.uuid4()), rulebook_named(command.system).id, table_dice=command.table_dice)
        start = CachedState(Tip(0, genesis(state.id), new_nonce()), state)
        await heads.create(sql, state.id, state.system, start.tip)
        opened = await _with_new_gm(sql, start, pending, command.gm_name, opener.name)
        if fill:
            await fill(sql, CachedState((await heads.read(sql, state.id)).tip, opened.today))
        return opened

    return (await _once(registry, opener, pending, work)).opened_session()


async def take_over(
    registry: SessionRegistry,
    archive: IO[bytes],
    gm_name: str,
    opener: Opener,
    key: IdempotencyKey | None,
    *,
    is_upload: bool = True,
) -> OpenedSession:
    """Imports an archive, and makes its new GM."""
    pending = PendingCommand(import_session, ImportSession(), {}, key=key)

    async def work(sql: Sql) -> CommandResult:
        verifier = Verifier(archive, statuses=False, is_upload=is_upload)
        start = await _store_archive(sql, verifier, is_limited=opener.host_key_hash is not None)
        pending.arguments = {"former_key": verifier.checkpoint.key}
        return await _with_new_gm(sql, start, pending, gm_name, opener.name)

    async with registry.imports:  # each holds a transaction for long, and other sessions' rewinds need one too
        return (await _once(registry, opener, pending, work)).opened_session()


async def join(
    registry: SessionRegistry, command: Join, fields: dict[str, Any], key: IdempotencyKey | None
) -> OpenedSession:
    session_id, grant = await _invitation(registry, command.code)
    named = {"invitation": grant.member_id}
    pending = PendingCommand(join_session, command, fields | named, named, key)
    return (await registry.act(session_id, Invited(grant, command.name), pending)).opened_session()


async def preview_join(registry: SessionRegistry, asked: PreviewJoin) -> JoinPreview:
    session_id, grant = await _invitation(registry, asked.code)
    return join_preview((await registry.refreshed(session_id)).state, grant.member_id, asked.name, timestamp())


async def _invitation(registry: SessionRegistry, typed: str) -> tuple[str, Grant]:
    """The session that a code is for, and the code as it is stored."""
    code = typed.strip().lower()
    try:
        if not (session_id := tokens.session_of(code, "ri")):
            raise tokens.unauthenticated()
        return session_id, await registry.grant(session_id, code)
    except Unavailable:
        raise
    except Refusal:
        raise tokens.unauthenticated("This is no invitation's code here. Check that all of it was copied.") from None


async def _once(
    registry: SessionRegistry, opener: Opener, pending: PendingCommand, work: Callable[[Sql], Awaitable[CommandResult]]
) -> CommandResult:
    """Stores a new session whole or not at all, unless the key shows that it was stored before."""
    async with registry.database.transaction() as sql:
        receipt = None
        if key := pending.key:
            # There is no head to lock yet, so a retry that races the first request waits here instead.
            await sql.fetch("SELECT pg_advisory_xact_lock($1)", int.from_bytes(key.key[:8], signed=True))
            receipt = await find_opening(sql, opener.name, key.key)
        if not receipt:
            return await _within_host_key(sql, opener, work)
    return await registry.retried(pending, receipt)


async def _within_host_key(sql: Sql, opener: Opener, work: Callable[[Sql], Awaitable[CommandResult]]) -> CommandResult:
    if not opener.host_key_hash:
        return await work(sql)
    await host_keys.require_room(sql, opener.host_key_hash)  # now too, so that no long import is made in vain
    opened = await work(sql)
    await host_keys.count_session(sql, opener.host_key_hash, opened.today.id)
    return opened


async def _with_new_gm(sql: Sql, start: CachedState, pending: PendingCommand, name: str, caller: str) -> CommandResult:
    draft = Draft(sql, start)
    result = await draft.add(pending, Actor(new_member(start.state.id, start.tip.seq + 1, name, "gm")), caller)
    assert isinstance(result, CommandResult)
    await append_alone(sql, draft.to_append())
    return result


async def _store_archive(sql: Sql, verifier: Verifier, *, is_limited: bool) -> CachedState:
    """Verifies an archive and stores its events. With `is_limited`, it refuses more than the default storage limit."""
    if not is_session_id(verifier.session):
        raise BadArchive("the session's id is not a UUID in lower case", verifier.line)
    changes, is_new, unstored, pace = Changes(verifier.session, inline_projections()), False, 0, Pace()
    size = 0
    try:
        async with _in_the_background(partial(insert, sql)) as store:
            for each in actions(verifier):
                await pace.yield_to_loop()
                if not each:
                    continue
                if (action := each).number == 1:
                    is_new = await heads.create(sql, verifier.session, action.after.system, Tip(0, b"", b""))
                size += action.bytes
                if is_limited and size > limits.STORAGE_BYTES:
                    detail = "This archive is beyond a session's storage limit. The server's operator can import it."
                    raise Refusal(detail, Code.limit_reached)
                if is_new:  # otherwise read on, so that damage is reported before the id that is taken
                    await in_thread_if(action.is_large, partial(changes.add_actions, action))
                    unstored += action.bytes
                if unstored >= BYTES_PER_INSERT:
                    await store(changes.take())
                    unstored = 0
            if not is_new:
                raise Refusal(f"This server has the session {verifier.session} already.", Code.already_exists)
            await store(changes.take())
    except BAD_ROWS as error:
        raise BadArchive(f"an event shortly before this line can't be stored ({error})", verifier.line) from None

    tip = Tip(action.entries[-1].seq, action.links[-1].hash, new_nonce(), size)
    await heads.move(sql, verifier.session, tip)
    return CachedState(tip, action.after)


@asynccontextmanager
async def _in_the_background(work: Callable[[T], Awaitable[None]]) -> AsyncIterator[Callable[[T], Awaitable[None]]]:
    """Gives a way to start `work` once its last run has ended, so that Postgres writes while we read on."""
    running: list[asyncio.Future[None]] = []

    async def start(argument: T) -> None:
        if running:
            await running.pop()
        running.append(asyncio.ensure_future(work(argument)))

    try:
        yield start
    finally:
        if running:
            await running.pop()
