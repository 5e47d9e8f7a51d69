"""Commands for a session whose head a transaction has locked. They are stored together or not at all."""

from typing import Any

from rollbook.game.declarations import Declaration
from rollbook.game.state import Member, State
from rollbook.sessions.cache import CachedState
from rollbook.sessions.callers import Actor
from rollbook.sessions.draft import Draft
from rollbook.sessions.pending import CommandResult, PendingCommand
from rollbook.store.append import append_alone
from rollbook.store.database import Sql
from rollbook.store.pace import Pace
from rollbook.store.projections.external_ids import action_named
from rollbook.validation import validated

BYTES_PER_INSERT = 256 * 1024


class Batch:
    """Any number of commands in one transaction. Each is checked, decided and chained as one that came over HTTP is."""

    def __init__(self, transaction: Sql, start: CachedState, gm: Member) -> None:
        self.gm = gm
        self._sql, self._draft, self._pace = transaction, Draft(transaction, start), Pace()

    @property
    def state(self) -> State:
        return self._draft.state

    async def action_named(self, external_id: str) -> int | None:
        return await action_named(self._sql, self.state.id, external_id)

    async def unused(self, external_id: str) -> str:
        """A removed member or a voided character has used up their id. The next has `#1`, as in the Foundry module."""
        candidate, number = external_id, 0
        while await self.action_named(candidate):
            number += 1
            candidate = f"{external_id}#{number}"
        return candidate

    async def add(
        self, declaration: Declaration, fields: dict[str, Any], actor: Actor | None = None, **named: str
    ) -> CommandResult:
        """`named` is what a route's path would name. The GM acts, unless `actor` says otherwise."""
        await self._pace.yield_to_loop()
        pending = PendingCommand(declaration, validated(fields, declaration.command), fields | named, named)
        outcome = await self._draft.add(pending, actor or Actor(self.gm), self.gm.id)
        assert isinstance(outcome, CommandResult), "an external_id was not looked up first"
        if self._draft.bytes >= BYTES_PER_INSERT:
            await self.flush()
        return outcome

    async def flush(self) -> None:
        if self._draft.event_count:
            await append_alone(self._sql, self._draft.to_append())
            self._draft = Draft(self._sql, CachedState(self._draft.tip, self._draft.state))
