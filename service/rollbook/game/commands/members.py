"""Who takes part in a session."""

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, replace

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext
from rollbook.game.declarations import Committed, declare, effect
from rollbook.game.operator import OPERATOR
from rollbook.game.permissions import MEMBERS
from rollbook.game.secrets import PUBLIC
from rollbook.game.state import Member, State, new_id
from rollbook.game.views import member_view
from rollbook.systems import Origin
from rollbook_schemas.commands import AddMember, EditMember, RemoveMember, RotateToken
from rollbook_schemas.events import MemberAdded, MemberEdited, MemberRemoved, TokenRotated
from rollbook_schemas.fields import Role
from rollbook_schemas.play import EventData
from rollbook_schemas.rewinds import Line
from rollbook_schemas.views import ActionReply, MemberReply


def new_member(session_id: str, action: int, name: str, role: Role, external_id: str | None = None) -> Member:
    return Member(new_id("m", session_id, action), name, role, action, action, external_id=external_id)


def joins(member: Member, invitation: str | UnsetType = UNSET) -> Line:
    added = MemberAdded(member.id, member.name, member.role, member.external_id or UNSET, invitation)
    return Line(added, f"{member.name} joins as a {_in_words(member.role)}", PUBLIC)


def _in_words(role: Role) -> str:
    return "GM" if role == "gm" else role


def require_room(state: State) -> None:
    if len(state.present) >= limits.MEMBERS:
        raise Refusal(f"A session has at most {limits.MEMBERS} members; remove one first.", Code.limit_reached)


def gets_token(last_event: EventData) -> str:
    """The member to whom an action that ends with this event issues a token."""
    assert isinstance(last_event, MemberAdded | TokenRotated)
    return last_event.member


def _with_token(reply: ActionReply, committed: Committed) -> MemberReply:
    member = committed.state.members[gets_token(committed.events[-1])]
    return MemberReply(**asdict(reply), member=member_view(member), token=committed.credential)


@declare("POST /members", MemberAdded, tag="Members", issues="token", reply=_with_token)
def add_member(context: CommandContext[AddMember]) -> list[Line]:
    command = context.command
    require_room(context.state)
    return [joins(new_member(context.state.id, context.action, command.name, command.role, command.external_id))]


@effect
def _added(state: State, event: MemberAdded, origin: Origin) -> State:
    invitations = dict(state.invitations)
    if (used := invitations.get(event.invitation or "")) and used.uses_left:
        invitations[used.id] = replace(used, uses_left=used.uses_left - 1)
        if used.uses_left == 1:
            del invitations[used.id]
    member = Member(
        event.member,
        event.name,
        event.role,
        joined=origin.action,
        tokens_from=origin.action,
        external_id=event.external_id or None,
        invitation=event.invitation or None,
    )
    return replace(state, invitations=invitations).with_member(member)


def _require_may_edit(context: CommandContext[EditMember], member: str) -> None:
    if not context.actor.is_gm and (member != context.actor.id or context.command.role is not UNSET):
        raise Refusal("You may change only your own `name`; the rest is for a GM.", Code.forbidden)


@declare("PATCH /members/{member}", MemberEdited, tag="Members", roles=MEMBERS, permit=_require_may_edit)
def edit_member(context: CommandContext[EditMember], member: str) -> list[Line]:
    old, name, role = context.state.member(member), context.command.name, context.command.role
    words = [] if name is UNSET else [f"renames {old.name} to {name}"]
    if role is not UNSET:
        if role != "gm":
            _require_another_gm(context.state, old, "giving them another role")
            if old.is_gm:
                context.state.require_no_deletion("every GM keeps the right to the whole archive")
        words.append(f"makes {name or old.name} a {_in_words(role)}")
    if not words:
        raise Refusal("Give at least one of `name` and `role`.", Code.invalid_request)
    return [context.line(MemberEdited(member, name or old.name, role or old.role), ", and ".join(words))]


@effect
def _edited(state: State, event: MemberEdited, _: Origin) -> State:
    state = state.with_member(replace(state.members[event.member], name=event.name, role=event.role))
    return state if event.role == "gm" else state.without_invitations_and_webhooks({event.member})


def _require_may_remove(context: CommandContext[RemoveMember], member: str) -> None:
    if not context.actor.is_gm and member != context.actor.id:
        raise Refusal("You may leave the table yourself; only a GM may remove somebody else.", Code.forbidden)


@declare(
    "DELETE /members/{member}",
    MemberRemoved,
    tag="Members",
    roles=MEMBERS,
    permit=_require_may_remove,
    storage_reserve=None,
)
def remove_member(context: CommandContext[RemoveMember], member: str) -> list[Line]:
    leaving = context.state.member(member)
    _require_another_gm(context.state, leaving, "removing them")
    # Not even at their own wish, since the GM who added them may have kept their token.
    context.state.require_no_deletion("every member stays until then, and can download their archive")
    if member == context.actor.id:
        return [context.line(MemberRemoved(member), "leaves the table")]
    return [context.line(MemberRemoved(member), f"removes {leaving.name} from the table{_about_invitation(leaving)}")]


def _about_invitation(member: Member) -> str:
    """The words on a member's invitation. They don't say whether it was still open, which only GMs know."""
    return "; the invitation that they came by no longer works" if member.invitation else ""


def _without_their_invitation(state: State, member_id: str) -> State:
    """The state without the invitation that a member came by, with which they could join again."""
    used = state.members[member_id].invitation
    return replace(state, invitations={id_: each for id_, each in state.invitations.items() if id_ != used})


def _require_another_gm(state: State, member: Member, doing: str) -> None:
    if state.gms == [member]:
        raise Refusal(f"{member.name} is the last GM. Add another before {doing}.", Code.last_gm)


@effect
def _removed(state: State, event: MemberRemoved, origin: Origin) -> State:
    if event.member != origin.actor:  # whoever leaves by themselves must not shut the others out
        state = _without_their_invitation(state, event.member)
    state = state.with_member(replace(state.members[event.member], removed=True))
    return state.without_invitations_and_webhooks({event.member})


@declare(
    "POST /members/{member}/token",
    TokenRotated,
    tag="Members",
    issues="token",
    reply=_with_token,
    storage_reserve=limits.STORAGE_RESERVE_BYTES,
)
def rotate_token(context: CommandContext[RotateToken], member: str) -> list[Line]:
    holder = context.state.member(member)
    if context.actor is not OPERATOR:  # whose help a GM may need to call the deletion off
        context.state.require_no_deletion("every token works until then")
    return [context.line(TokenRotated(member), f"replaces the token of {holder.name}{_about_invitation(holder)}")]


@effect
def _rotated(state: State, event: TokenRotated, origin: Origin) -> State:
    state = _without_their_invitation(state, event.member)
    return state.with_member(replace(state.members[event.member], tokens_from=origin.action))
