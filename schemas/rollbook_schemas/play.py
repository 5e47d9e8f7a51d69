"""The parts that every rulebook's sheets and events are built from."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from rollbook_schemas.base import Value
from rollbook_schemas.fields import Audience, defined_as

HealthStatus = Literal["ok", "hurt", "out", "unconscious", "dead"]


class Health(Value):
    """Enough to draw a token bar without knowing the system."""

    current: int
    max: int
    status: HealthStatus


class Modifier(Value):
    """A number added to a roll, and where it came from."""

    source: str
    value: int


class NamedValue(Value):
    """A number or a text under a name, such as a derived stat."""

    name: str
    value: int | str


class RoleDie(Value, omit_defaults=True):
    """A die of a move: the `ordinal`th with these `sides` in its `role`, which is `test`, `bonus`, `damage` or `save:`
    and a target's id. A `spare` one comes from the action's nonce, and is in no `roll`."""

    role: str
    sides: int
    ordinal: int
    face: int
    spare: bool = False
    unused: bool = False


class KeptRoll(Value):
    """A roll that a sheet or a table remembers. It is shown only to those who may see the roll itself."""

    action: int
    audience: Audience

    # The fields beside it that tell of it, and what those show where it is hidden.
    hides: ClassVar[Mapping[str, object]] = {}


class BaseSheet(Value, tag_field="system"):
    """A character's state in one system. Its tag is the system's id."""


class EventData(Value):
    """What an event records. Its tag is the event's type."""


if TYPE_CHECKING:
    AnyEventData = EventData
else:  # which class it is depends on the rulebook, so msgspec alone decodes it as a plain object
    AnyEventData = Annotated[Any, defined_as("EventData")]
