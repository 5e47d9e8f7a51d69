"""The operator's help for a GM who lost their token, for a session that is full, and for webhooks that wait."""

from rollbook.errors import Code, Refusal
from rollbook.game.commands.members import rotate_token
from rollbook.game.commands.storage import set_storage_limit
from rollbook.game.commands.webhooks import resume_webhook
from rollbook.game.views import member_view
from rollbook.sessions.callers import Operator
from rollbook.sessions.pending import PendingCommand
from rollbook.sessions.registry import SessionRegistry
from rollbook.store.webhook_cipher import UNDECRYPTABLE
from rollbook.store.webhooks import progress
from rollbook_schemas.commands import RotateToken
from rollbook_schemas.hosting import GmToken, SetStorageLimit, Storage
from rollbook_schemas.webhooks import ResumeWebhook


async def replace_gm_token(registry: SessionRegistry, session_id: str, member_id: str | None) -> GmToken:
    """Rotates the token like any other, so that the members see in their log that the operator did."""
    gms = [member.id for member in (await registry.refreshed(session_id)).state.gms]
    if (gm := member_id or gms[0]) not in gms:
        raise Refusal(f"{member_id} is no GM of this session. Its GMs are {', '.join(gms)}.", Code.not_found)
    named = {"member": gm}
    result = await registry.act(session_id, Operator(), PendingCommand(rotate_token, RotateToken(), named, named))
    return GmToken(member_view(result.today.members[gm]), result.credential)


async def change_storage_limit(registry: SessionRegistry, session_id: str, limit: int | None) -> Storage:
    await registry.refreshed(session_id)  # which refuses an unknown one
    pending = PendingCommand(set_storage_limit, SetStorageLimit(limit), {"limit": limit})
    await registry.act(session_id, Operator(), pending)
    now = await registry.refreshed(session_id)
    return Storage(now.tip.size, now.state.storage_limit)


async def resume_webhooks(registry: SessionRegistry, session_id: str) -> int:
    """Resumes those that a restore paused or a wrong signing key stopped, and gives their number."""
    webhooks = (await registry.refreshed(session_id)).state.webhooks
    rows = await progress(registry.database, session_id)
    waiting = [
        id_
        for id_, row in rows.items()
        if id_ in webhooks and (row.last_error == UNDECRYPTABLE if row.stopped else webhooks[id_].paused)
    ]
    for id_ in waiting:
        named = {"webhook": id_}
        await registry.act(session_id, Operator(), PendingCommand(resume_webhook, ResumeWebhook(), named, named))
    return len(waiting)
