"""Who asks, and whom they act as."""

from typing import NamedTuple

from msgspec import Struct

from rollbook.errors import Code, Refusal
from rollbook.game.commands.members import new_member
from rollbook.game.operator import OPERATOR
from rollbook.game.state import Member, State
from rollbook.sessions.tokens import authenticate
from rollbook.store.credentials import Grant


class Actor(NamedTuple):
    """The member in whose name a request acts."""

    member: Member
    via: Member | None = None  # the GM whose token asked on their behalf


class Bearer(Struct, frozen=True):
    """Somebody with a member's token."""

    grant: Grant
    on_behalf_of: str | None = None

    @property
    def name(self) -> str:
        return self.grant.member_id

    def actor(self, state: State, _action: int = 0) -> Actor:
        holder = authenticate(state, self.grant)
        if self.on_behalf_of is None:
            return Actor(holder)
        if not holder.is_gm:
            raise Refusal("Only a GM may send `On-Behalf-Of`.", Code.forbidden)
        member = state.member(self.on_behalf_of)
        return Actor(member, None if member is holder else holder)


class Invited(Struct, frozen=True):
    """Somebody with an invitation's code, who acts as the member that they are about to become."""

    grant: Grant
    member_name: str

    @property
    def name(self) -> str:
        return self.grant.member_id

    def actor(self, state: State, action: int) -> Actor:
        invitation = state.invitations.get(self.name)  # if it is gone, only a retry will get any further
        return Actor(new_member(state.id, action, self.member_name, invitation.role if invitation else "spectator"))


class Operator:
    """The server's operator, who needs no token. `registry.act(session, Operator(), …)` logs an action as theirs."""

    name = "operator in a session"  # the receipts of plain `operator` are those of opening a session
    grant = None

    def actor(self, _state: State, _action: int) -> Actor:
        return Actor(OPERATOR)


Caller = Bearer | Invited | Operator  # idempotency keys are kept by its `name`
