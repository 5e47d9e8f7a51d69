"""Reading an event's `data`. It arrives as a plain dict, since rulebooks and later releases add types of their own."""

from typing import Any, TypeVar, cast

import msgspec

from rollbook_schemas.events import Event
from rollbook_schemas.play import EventData

Data = TypeVar("Data", bound=EventData)


def type_of(event: Event) -> str:
    """The event's type, such as `dice.rolled`."""
    return str(cast("dict[str, Any]", event.data)["type"])


def data_of(event: Event, kind: type[Data]) -> Data | None:
    """The event's data as this struct, or None if the event is of another type."""
    if type_of(event) != kind.__struct_config__.tag:
        return None
    return msgspec.convert(event.data, kind)
