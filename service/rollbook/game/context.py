"""What a command is decided with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from rollbook.dice.drawn import DrawnDice
from rollbook.game.secrets import PUBLIC, Viewer, audience_of, narrowest
from rollbook.game.state import Member, State
from rollbook.systems import Total
from rollbook_schemas.commands import Command
from rollbook_schemas.events import Insertion, Roll
from rollbook_schemas.play import EventData
from rollbook_schemas.rewinds import Line

CommandT = TypeVar("CommandT", bound=Command, covariant=True)


class Decided(NamedTuple):
    """An action that is ready to be numbered and chained."""

    command: dict[str, Any]  # as its first event will hold it
    lines: list[Line]
    roll: Roll | None
    inserted: Insertion | None = None


def _no_dice(_action: int, _command: object) -> DrawnDice:
    raise AssertionError("only a command that commits may draw dice")


@dataclass(slots=True)
class CommandContext(Generic[CommandT]):
    """A command, who gave it, and the state that it meets."""

    state: State
    actor: Member
    action: int  # the number that it will have if it commits
    command: CommandT
    dice: DrawnDice
    time: Callable[..., str]  # gives the time now, or that many seconds from now
    via: Member | None = None  # the GM who asks on the actor's behalf
    total: Total | None = None  # of the roll that the command names in `total_of`
    fields: dict[str, Any] = field(default_factory=dict)  # the command as it will be stored
    # For a command that makes several actions: the server's dice for the nth, given the command that it stores.
    dice_for: Callable[[int, object], DrawnDice] = _no_dice
    random_id: Callable[[], str] = lambda: "unknown"  # gives a random id, unless this is only a preview
    nonce: bytes | None = None  # of its first event, unless this is only a preview

    @property
    def audience(self) -> str:
        return audience_of(self.command.visibility, self.actor.id)

    @property
    def viewer(self) -> Viewer:
        return Viewer.of(self.actor, self.state)

    def line(self, data: EventData, words: str, *, audience: str = PUBLIC, character: str | None = None) -> Line:
        """An event whose text is the actor's name and then `words`, at least as hidden as they asked."""
        return Line(data, f"{self.actor.name} {words}", narrowest(self.audience, audience), character)
