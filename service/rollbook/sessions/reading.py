"""What a member's read is given."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from rollbook.dice.drawn import GivenFaces
from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext
from rollbook.game.deciding import require_may_ask
from rollbook.game.declarations import Declaration
from rollbook.game.past import History
from rollbook.game.secrets import Viewer
from rollbook.sessions import tokens
from rollbook.sessions.cache import CachedState
from rollbook.sessions.callers import Actor, Bearer
from rollbook.sessions.clock import timestamp
from rollbook.sessions.followers import Followers
from rollbook.sessions.questions import Questions
from rollbook.sessions.slots import RequestSlot
from rollbook.sessions.visible import EventRow, HiddenRow, VisibleLog
from rollbook.systems.registry import require_installed

T = TypeVar("T")

MOST_ANSWERED = 75  # as many as a set holds in 2 KiB


class ReadContext:
    """A member's look at a session, as of its stored head. Nothing that it gives is hidden from them."""

    def __init__(
        self, slot: RequestSlot, followers: Followers, cached: CachedState, caller: Bearer, actor: Actor
    ) -> None:
        self.member, self.slot = actor.member, slot
        self.log = VisibleLog(slot, cached, Viewer.of(actor.member, cached.state))
        self._followers, self._cached = followers, cached
        self._caller, self._via = caller, actor.via

    def was_answered(self, url: object) -> bool:
        """Whether this process has given them a 200 for this URL at this head, and so would again."""
        return hash((self.member.id, url)) in self._cached.answered

    def note_answered(self, url: object) -> None:
        if len(answered := self._cached.answered) >= MOST_ANSWERED:
            answered.clear()
        answered.add(hash((self.member.id, url)))

    def questions(self) -> Questions:
        return Questions(self._cached.log(self.slot), self.log, Viewer.of(self.member, self._cached.state))

    def follow(self, after: int) -> AbstractContextManager[AsyncIterator[list[EventRow | HiddenRow]]]:
        return self._followers.follow(self._cached, self._caller, after, self.slot)

    def ticket(self, expires: int) -> str:
        if self._caller.on_behalf_of is not None:
            raise Refusal(
                "A ticket is not given `On-Behalf-Of` somebody. Send the header to the stream.", Code.forbidden
            )
        return tokens.ticket(self.log.session_id, self._caller.grant, expires)

    def require_may_ask(self, declaration: Declaration) -> None:
        require_may_ask(self._cached.state, self.member, declaration)

    async def rehearse(self, rule: Callable[[CommandContext[Any], History], Awaitable[T]], command: Any) -> T:
        """Runs a rule that stores nothing and draws no dice. Like any rule, it answers through its `viewer`."""
        state, history = self._cached.state, self._cached.log(self.slot)
        require_installed(state.system)
        context = CommandContext(state, self.member, history.head + 1, command, GivenFaces(()), timestamp, self._via)
        return await rule(context, history)
