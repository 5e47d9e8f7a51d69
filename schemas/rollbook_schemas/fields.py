"""Field types that carry their own limits."""

from typing import Annotated, Any, Literal

from msgspec import Meta


def _matching(pattern: str, description: str) -> Meta:
    # Python's `$` lets a final newline through.
    return Meta(pattern=rf"\A(?!\.\.?\Z){pattern}\Z", description=description)


def defined_as(component: str) -> Meta:
    # The installed rulebooks decide what these hold, so the OpenAPI builder defines the component.
    return Meta(extra_json_schema={"$ref": f"#/components/schemas/{component}"})


def about(description: str) -> Meta:
    """Describes a field whose type has a description of its own."""
    return Meta(extra_json_schema={"description": description})


REQUIRED = Meta(extra_json_schema={"x-required": True})  # has a default only since an optional field comes before it
USUAL = Meta(extra_json_schema={"x-usual": True})  # optional, but examples and forms should show it

Key = Annotated[str, _matching("[A-Za-z0-9_.-]{1,64}", "1 to 64 of the characters A-Z a-z 0-9 _ . -")]
CharacterId = Annotated[Key, Meta(extra_json_schema={"x-refers-to": "character", "examples": ["ken"]})]
MemberId = Annotated[Key, Meta(extra_json_schema={"x-refers-to": "member"})]
Name = Annotated[str, Meta(max_length=200, min_length=1, pattern=r"\S", description="Up to 200 characters, not blank")]
Text = Annotated[str, Meta(max_length=10_000, description="Up to 10,000 characters")]
Words = Annotated[
    str, Meta(max_length=10_000, min_length=1, pattern=r"\S", description="Up to 10,000 characters, not blank")
]
Seq = Annotated[int, Meta(ge=1, le=2**53 - 1, description="An event's number in its session", examples=[4])]
Time = Annotated[str, Meta(extra_json_schema={"format": "date-time"})]
SendersTime = Annotated[
    str, Meta(extra_json_schema={"format": "date-time"}, description="When it happened, on its sender's word alone")
]
ExternalId = Annotated[str, Meta(min_length=1, max_length=200, description="The caller's own name for an action")]
OpenRollNumber = Annotated[Seq, about("The `action` of the roll that is meant. It is refused if another is open")]
Bonus = Annotated[int, Meta(ge=-1000, le=1000)]
Amount = Annotated[int, Meta(ge=1, le=1_000_000)]

Role = Literal["gm", "player", "spectator"]
Visibility = Literal["public", "private", "gm"]
TableDice = Literal["gm", "everyone", "nobody"]
Shows = Literal["name", "nothing", "rolls"]
Place = Literal["before", "after"]
Status = Literal["standing", "void", "rejudged"]
DisputeStatus = Literal["open", "dismissed", "rewound"]
Audience = Annotated[str, Meta(description="Who sees it beside the GMs: `public`, a member's id, or `gm` for nobody")]

AnyCommand = Annotated[Any, defined_as("Command")]
AnyOptions = Annotated[Any, defined_as("Options")]
AnySheet = Annotated[Any, defined_as("Sheet")]
AnyTable = Annotated[Any, defined_as("Table")]
