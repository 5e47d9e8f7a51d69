"""Inviting people to a session, and joining one."""

from typing import Annotated, Literal

from msgspec import Meta

from rollbook_schemas.base import Input, Value
from rollbook_schemas.commands import PublicCommand
from rollbook_schemas.fields import Name, Time, about
from rollbook_schemas.play import EventData
from rollbook_schemas.views import ActionReply

InvitedRole = Literal["player", "spectator"]


class Invite(PublicCommand, tag="invitation.create"):
    """Makes a code with which people join by themselves. It is shown only in this reply."""

    role: Annotated[InvitedRole, Meta(examples=["player"])]
    uses: Annotated[int, Meta(ge=1, le=1_000_000, description="How many may join; by default any number")] | None = None
    expires_in_seconds: Annotated[int, Meta(ge=1, le=10**9, description="By default it does not expire")] | None = None


class EndInvitation(PublicCommand, tag="invitation.end"):
    """Ends an invitation. Those who have joined with it stay."""


class Join(PublicCommand, tag="member.join"):
    """Makes a new member of the session that the code is for, and gives their token."""

    code: Annotated[str, Meta(max_length=200, description="From `POST /invitations`")]
    name: Annotated[Name, Meta(examples=["Ada"])]


class PreviewJoin(Input):
    """Asks what an invitation is for, without joining."""

    code: Annotated[str, Meta(max_length=200, description="From `POST /invitations`")]
    name: Annotated[Name, about("The name that they would join under")] | None = None


class JoinPreview(Value):
    """What an invitation leads to."""

    session: str
    session_name: str
    gms: Annotated[list[str], about("Their names")]
    role: InvitedRole
    name_is_taken: Annotated[bool, about("A member has that `name`, so they may have joined already")]


class InvitationCreated(EventData, tag="invitation.created"):
    """A GM made an invitation. Its code is in no event."""

    invitation: str
    role: InvitedRole
    uses: int | None
    expires_at: Time | None


class InvitationEnded(EventData, tag="invitation.ended"):
    """A GM ended an invitation, or it was found to have expired."""

    invitation: str


class Invitation(Value):
    """An invitation that people can still join with."""

    id: str
    role: InvitedRole
    by: Annotated[str, Meta(description="The GM who made it. It ends if they are removed or demoted")]
    uses_left: int | None
    expires_at: Annotated[Time, about("When it ends by itself")] | None


class InvitationList(Value):
    """A session's open invitations, oldest first."""

    items: list[Invitation]


class InvitationReply(ActionReply):
    """An action that made an invitation. The code is shown only here, and is empty if an `external_id` repeats it."""

    id: str
    code: str
