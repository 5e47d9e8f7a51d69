"""Earlier actions, for the commands that point at one."""

from collections.abc import AsyncIterator, Sequence
from typing import Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext
from rollbook.game.pausable import Pausable
from rollbook.game.secrets import PUBLIC
from rollbook.game.state import State
from rollbook.game.vocabulary import vocabulary_of
from rollbook_schemas.commands import Command
from rollbook_schemas.events import Entry
from rollbook_schemas.fields import Status

T = TypeVar("T")


class PastAction(Struct, frozen=True):
    """An action's events as they were stored, and what has become of them."""

    entries: Sequence[Entry]
    opened: frozenset[int]  # the events that everybody may see now, such as after a reveal
    status: Status
    rewound_by: int | None

    @property
    def first(self) -> Entry:
        return self.entries[0]

    @property
    def number(self) -> int:
        return self.first.seq

    def audience(self, entry: Entry) -> str:
        return PUBLIC if entry.seq in self.opened else entry.audience


class History(Protocol):
    """A session's whole log, up to the state that a command meets. Nothing in it is filtered."""

    @property
    def head(self) -> int:
        """The `seq` of its last event."""

    async def action(self, seq: int) -> PastAction:
        """The action that this event is part of."""

    async def by_external_id(self, external_id: str) -> PastAction | None:
        """The latest action that was given this `external_id`."""

    async def revisions(self, action: int) -> list[PastAction]:
        """What rewinds have said of an action: for each of them, oldest first, its events about that action."""

    async def acting_on(self, action: int) -> list[PastAction]:
        """The actions that follow up this roll, such as by spending luck on it."""

    async def hidden_rolls(self, sitting: int, most: int) -> list[int]:
        """The oldest game actions of a sitting whose dice are hidden."""

    async def state_at(self, seq: int) -> State:
        """The state after this event."""

    def entries_back(self, expected: int) -> AsyncIterator[list[Entry]]:
        """The events from the newest back, a page at a time, for as long as they can all be kept in memory."""

    async def run_paced(self, steps: Pausable[T]) -> T:
        """Does long work without holding up other sessions."""


def not_found(seq: int) -> Refusal:
    """One answer for what is absent and what is hidden, so that it tells nothing."""
    return Refusal(f"There is no event {seq} that you can see.", Code.not_found)


def require_game_action(context: CommandContext[Command], past: PastAction, use: str) -> None:
    """Refuses what is no game action, or is void. `use` finishes the sentence "Only a game action can be ..."."""
    if not vocabulary_of(context.state.system).game_action(past.first.command):
        raise Refusal(
            f"Action {past.number} is no roll or other game action; only those can be {use}.", Code.invalid_target
        )
    if past.status == "void":
        raise Refusal(f"Action {past.number} is void, so it can't be {use}.", Code.invalid_target)


async def known_game_action(context: CommandContext[Command], history: History, seq: int, use: str) -> PastAction:
    """A game action that the actor sees or made. A blind roller knows that they rolled, though they see nothing."""
    past, viewer = await history.action(seq), context.viewer
    if any(viewer.sees(past.audience(each)) for each in past.entries):
        require_game_action(context, past, use)
    elif past.first.actor == context.actor.id:
        require_game_action(context, replace(past, status="standing"), use)  # a ruling on it is hidden too
    else:
        raise not_found(seq)
    return past
