"""Invitations, with which people join a session by themselves."""

from msgspec.structs import asdict, replace

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.game.commands.members import joins, require_room
from rollbook.game.context import CommandContext
from rollbook.game.declarations import Committed, declare, effect
from rollbook.game.permissions import MEMBERS
from rollbook.game.secrets import GMS
from rollbook.game.state import State, new_id
from rollbook.systems import Origin
from rollbook.systems.names import find
from rollbook_schemas.events import MemberAdded
from rollbook_schemas.invitations import (
    EndInvitation,
    Invitation,
    InvitationCreated,
    InvitationEnded,
    InvitationReply,
    Invite,
    Join,
    JoinPreview,
)
from rollbook_schemas.rewinds import Line
from rollbook_schemas.views import ActionReply


def open_invitations(state: State, now: str) -> dict[str, Invitation]:
    return {id_: each for id_, each in state.invitations.items() if not each.expires_at or now < each.expires_at}


def _with_code(reply: ActionReply, committed: Committed) -> InvitationReply:
    return InvitationReply(**asdict(reply), id=new_id("i", committed.state.id, reply.action), code=committed.credential)


@declare("POST /invitations", InvitationCreated, InvitationEnded, tag="Members", issues="code", reply=_with_code)
def create_invitation(context: CommandContext[Invite]) -> list[Line]:
    state, command = context.state, context.command
    still_open = open_invitations(state, context.time())
    if len(still_open) >= limits.INVITATIONS:
        raise Refusal(f"A session has at most {limits.INVITATIONS} invitations; end one first.", Code.limit_reached)
    expires_at = context.time(command.expires_in_seconds) if command.expires_in_seconds else None
    created = InvitationCreated(new_id("i", state.id, context.action), command.role, command.uses, expires_at)
    # Folding reads no clock, so only an event can take an expired one out of the state.
    expired = (InvitationEnded(id_) for id_ in state.invitations if id_ not in still_open)
    return [
        context.line(created, f"makes an invitation for a {command.role}", audience=GMS),
        *(Line(ended, "An invitation has expired", GMS) for ended in expired),
    ]


@effect
def _created(state: State, event: InvitationCreated, origin: Origin) -> State:
    invitation = Invitation(event.invitation, event.role, origin.actor, event.uses, event.expires_at)
    return replace(state, invitations=state.invitations | {invitation.id: invitation})


@declare("DELETE /invitations/{invitation}", InvitationEnded, tag="Members", storage_reserve=None)
def end_invitation(context: CommandContext[EndInvitation], invitation: str) -> list[Line]:
    if not (ended := context.state.invitations.get(invitation)):
        raise Refusal(f"The session has no open invitation with the id '{invitation}'.", Code.not_found)
    return [context.line(InvitationEnded(invitation), f"ends an invitation for a {ended.role}", audience=GMS)]


@effect
def _ended(state: State, event: InvitationEnded, _: Origin) -> State:
    return replace(state, invitations={id_: each for id_, each in state.invitations.items() if id_ != event.invitation})


def _still_open(state: State, invitation_id: str, now: str) -> Invitation:
    if not (invitation := open_invitations(state, now).get(invitation_id)):
        detail = "This invitation has expired, is used up, or was ended. Ask the GM for a new one."
        raise Refusal(detail, Code.unauthenticated)
    return invitation


def join_preview(state: State, invitation_id: str, name: str | None, now: str) -> JoinPreview:
    """What an invitation's holder is about to join. It tells nothing that they would not see on joining."""
    role = _still_open(state, invitation_id, now).role
    is_taken = name is not None and find(name, state.present) is not None
    return JoinPreview(state.id, state.name, [gm.name for gm in state.gms], role, is_taken)


@declare(None, MemberAdded, roles=MEMBERS, issues="token", unlogged=("code",))
def join_session(context: CommandContext[Join], invitation: str) -> list[Line]:
    """Makes a member, who is also the action's actor."""
    _still_open(context.state, invitation, context.time())
    require_room(context.state)
    return [joins(replace(context.actor, external_id=context.command.external_id), invitation)]
