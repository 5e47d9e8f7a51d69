"""Hosting sessions for others: host keys, the operator's list, and each session's storage."""

from typing import Annotated

from msgspec import Meta

from rollbook_schemas.base import Input, Value
from rollbook_schemas.commands import Command
from rollbook_schemas.fields import MemberId, Name, Time, about
from rollbook_schemas.play import EventData
from rollbook_schemas.views import Head, MemberView

LimitBytes = Annotated[int, Meta(ge=1, le=2**53 - 1, examples=[2**31], description="In bytes; null for the default")]


class CreateHostKey(Input):
    """Makes a key that opens and imports sessions, and does nothing else."""

    name: Annotated[Name, about("Whose it is, for the operator's lists"), Meta(examples=["Mira"])]
    sessions: (
        Annotated[int, Meta(ge=1, le=1_000_000, description="How many it may hold at once; by default any number")]
        | None
    ) = None
    expires_in_seconds: Annotated[int, Meta(ge=1, le=10**9, description="By default it does not expire")] | None = None


class HostKey(Value):
    """A key that only opens sessions. It may hold `sessions` at once, and holds `sessions_held` now."""

    id: str
    name: str
    sessions: int | None
    sessions_held: int
    created_at: Time
    expires_at: Time | None


class NewHostKey(HostKey):
    """A new host key. The `key` is shown only here. The page takes it as the link `/#host=KEY`."""

    key: str


class HostKeyList(Value):
    """The host keys that the operator has not ended, oldest first. Expired ones are among them."""

    items: list[HostKey]


class HostKeyName(Value):
    """The host key that opened a session. It may have ended since."""

    id: str
    name: str


class SessionSummary(Value):
    """A session as the operator's list shows it."""

    id: str
    name: str
    system: str
    sitting: int
    closed: bool
    head: Head
    gms: list[MemberView]
    host_key: HostKeyName | None
    first_activity_at: Time | None
    last_activity_at: Annotated[Time, about("Of the last event that is not the operator's")] | None
    events: int
    bytes: int
    storage_limit: int
    erases_at: Time | None


class SessionPage(Value):
    """Pass `next` as `after` to get the following page."""

    items: list[SessionSummary]
    next: str | None
    has_more: bool


class ReplaceGmToken(Input):
    """Ends a GM's tokens, and issues a new one."""

    member: Annotated[MemberId, about("Which GM; by default the earliest")] | None = None


class GmToken(Value):
    """A GM and their new token, which is shown only here."""

    member: MemberView
    token: str


class Storage(Value):
    """The `bytes` in a session's events. Once they reach the `limit`, play stops."""

    bytes: int
    limit: int


class ChangeStorage(Input):
    """Gives one session another storage limit."""

    limit: LimitBytes | None


class SetStorageLimit(Command, tag="session.set_storage_limit"):
    """Logs the storage limit that the operator has given the session."""

    limit: LimitBytes | None


class StorageLimitSet(EventData, tag="session.storage_limit_set"):
    """The operator set the bytes that the session's events may take. Null is the server's default."""

    limit: int | None
