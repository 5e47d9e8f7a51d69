"""How a command, and what an event does to the state, are declared.

The core's own are in `game/commands/`, where they are found by looking. A command's route, its place in the OpenAPI
document, the decoding of its events and the checks on an import all follow from its declaration.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from inspect import get_annotations, iscoroutinefunction
from typing import Any, get_args

from rollbook.discovery import declared_in
from rollbook.game.permissions import GM
from rollbook.game.state import State
from rollbook.systems import Action, Origin
from rollbook_schemas.commands import Command
from rollbook_schemas.fields import Role
from rollbook_schemas.play import EventData
from rollbook_schemas.views import ActionReply

_PACKAGE = "rollbook.game.commands"


@dataclass(frozen=True)
class Committed:
    """What a command's reply may be made from, beside the usual fields."""

    events: Sequence[EventData]  # those that the caller may see
    state: State  # as the action left it
    # The token, code or signing secret that it issued. It is empty if there is none, or if an `external_id` repeats it.
    credential: str


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """One kind of command.

    `decide` takes a `CommandContext` and the route's parameters, and gives the action's lines. If it needs earlier
    actions, it is a coroutine and takes the `History` as well; the writer then runs it alone, with the head locked.
    One that rolls dice or makes several actions gives each as `Decided`.
    """

    name: str  # the operation id
    command: type[Command]
    decide: Callable[..., Any]
    events: tuple[type[EventData], ...] = ()  # the first that it gives, and then those that may follow
    route: str | None = None  # such as "POST /members", below the session's path; none if it opens a session
    tag: str = ""  # its section of the API's reference
    status: int | None = None  # of its reply, unless that is 201 for a POST and otherwise 200
    roles: tuple[Role, ...] = GM
    permit: Callable[..., None] | None = None  # takes what `decide` does, and refuses what the actor has no right to
    issues: str | None = None  # the kind of credential that its reply gives out, such as "token"
    unlogged: tuple[str, ...] = ()  # its fields that are credentials, and stay out of the log
    reply: Callable[[ActionReply, Committed], ActionReply] | None = None
    # How far past the session's storage limit it still works. None is for what can't be repeated without end.
    storage_reserve: int | None = 0
    action: Action | None = None  # of a game action: the rule that rewinds judge again
    system: str | None = None  # of a rulebook's own action: the only system that it is for

    @cached_property
    def reads_history(self) -> bool:
        return iscoroutinefunction(self.decide)

    def may_give(self, events: Sequence[EventData]) -> bool:
        """Whether an action of this command may hold these events. A game action's are checked as it is judged."""
        first, *following = map(type, events)
        return self.action is not None or (first is self.events[0] and all(t in self.events[1:] for t in following))


def declare(route: str | None, *events: type[EventData], **more: Any) -> Callable[[Callable[..., Any]], Declaration]:
    """Declares the command that a function decides. Its `context: CommandContext[…]` says which that is."""

    def declaration(decide: Callable[..., Any]) -> Declaration:
        [command] = get_args(get_annotations(decide)["context"])
        return Declaration(name=decide.__name__, command=command, decide=decide, events=events, route=route, **more)

    return declaration


@dataclass(frozen=True)
class Effect:
    """What a core event does to the state. An event that has none leaves the state as it is."""

    event: type[EventData]
    apply: Callable[[State, Any, Origin], State]


def effect(apply: Callable[[State, Any, Origin], State]) -> Effect:
    """Declares the effect of the event that a function's `event` is annotated with.

    An event that names a character may change no other, since the search for what an action changed looks no further.
    """
    return Effect(get_annotations(apply)["event"], apply)


def core_commands() -> tuple[Declaration, ...]:
    return declared_in(_PACKAGE, Declaration)


@cache
def core_effects() -> dict[type[EventData], Callable[[State, Any, Origin], State]]:
    """Every core event, with what it does."""
    events = dict.fromkeys((event for each in core_commands() for event in each.events), _unchanged)
    return {**events, **{each.event: each.apply for each in declared_in(_PACKAGE, Effect)}}


def _unchanged(state: State, _event: EventData, _origin: Origin) -> State:
    return state
