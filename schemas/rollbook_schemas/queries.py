"""What routes take in their query strings."""

from typing import Annotated, Literal
from uuid import UUID

from msgspec import Meta

from rollbook_schemas.base import Input
from rollbook_schemas.fields import CharacterId, DisputeStatus, ExternalId, MemberId, Name, Seq, Status, about

Cursor = Annotated[int, Meta(ge=0, le=2**53 - 1)]
Limit = Annotated[int, Meta(ge=1, le=1000, description="How many items at the most")]
Types = Annotated[str, Meta(pattern=r"\A[!-~]{1,1000}\Z", description="One event type, or several with commas")]
Sitting = Annotated[int, Meta(ge=1, le=2**31 - 1, description="Only this sitting")]
Moment = Annotated[
    str, Meta(max_length=40, description="A date, or a time in ISO 8601; in UTC unless it has an offset")
]


class AtQuery(Input):
    at: Annotated[Seq, about("Gives what the table had after this event")] | None = None


class CharactersQuery(AtQuery):
    in_play: Annotated[bool, Meta(description="Leaves out the retired")] = False


class SessionsQuery(Input):
    after: Annotated[UUID, Meta(description="The `next` of the page before")] | None = None
    limit: Limit = 100
    idle_seconds: (
        Annotated[int, Meta(ge=1, le=10**9, description="Only those in which no member has acted for so long")] | None
    ) = None


class EventsQuery(Input):
    after: Annotated[Cursor, Meta(description="Only events after this `seq`")] = 0
    before: Annotated[Cursor, Meta(description="Only events before this `seq`")] | None = None
    limit: Limit = 100
    order: Annotated[Literal["asc", "desc"], Meta(description="Oldest first, or newest first")] = "asc"
    type: Types | None = None
    character: Annotated[CharacterId, about("A character's id")] | None = None
    actor: Annotated[MemberId, about("A member's id")] | None = None
    sitting: Sitting | None = None
    status: Annotated[Status, about("Only events that have this status now")] | None = None
    external_id: Annotated[ExternalId, about("Only the events of the action that was given this id")] | None = None
    q: (
        Annotated[str, Meta(max_length=200, description="Words in the text, label, note or names, in any case")] | None
    ) = None
    since: Annotated[Moment, about("Only events at or after this date or time, in ISO 8601")] | None = None
    until: Annotated[Moment, about("Only events at or before this date or time, in ISO 8601")] | None = None


class LedgerQuery(Input):
    field: (
        Annotated[str, Meta(max_length=500, description="`health` or a number on the sheet; by default all")] | None
    ) = None
    after: Annotated[Cursor, Meta(description="Only actions after this one")] = 0
    limit: Limit = 1000


class SummariesQuery(Input):
    after: Annotated[Cursor, Meta(description="The `next` of the page before")] = 0
    limit: Limit = 100


class StatisticsQuery(Input):
    sitting: Sitting | None = None


class StreamQuery(Input):
    after: Annotated[Cursor, Meta(description="Starts after this `seq`, rather than at the head")] | None = None
    ticket: Annotated[str, Meta(description="In place of a token, for `EventSource`")] | None = None
    hints: Annotated[bool, Meta(description="Also sends a `head` message where events are hidden")] = False


class DisputesQuery(Input):
    after: Annotated[Cursor, Meta(description="Only disputes after this `seq`")] = 0
    limit: Limit = 1000
    status: Annotated[DisputeStatus, about("Only disputes that have this status")] | None = None


class TranscriptQuery(Input):
    format: Annotated[Literal["md", "csv"], about("Markdown for people, or CSV for spreadsheets")] = "md"
    sitting: Sitting | None = None


class ImportQuery(Input):
    gm_name: Annotated[Name, about("The name of the new GM")] = "GM"
