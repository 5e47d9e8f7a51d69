"""Actions that are decided and chained, but not yet committed. Nothing in a draft may leave the server."""

import secrets
from functools import partial

from rollbook.dice.drawn import GivenFaces
from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext
from rollbook.game.deciding import decide, given_faces, require_permitted, require_storage
from rollbook.game.declarations import Declaration
from rollbook.game.evolve import whom_they_change
from rollbook.game.external_ids import action_named, require_repeat
from rollbook.game.sheet_sizes import weigh_sheets
from rollbook.proof.chained import ChainedAction, require_readable_action, together
from rollbook.proof.dice import NonceDice
from rollbook.sessions.cache import CachedState
from rollbook.sessions.callers import Actor
from rollbook.sessions.chaining import ActionNonces, chain_action
from rollbook.sessions.clock import timestamp
from rollbook.sessions.issuing import ISSUERS
from rollbook.sessions.pending import CommandResult, PendingCommand, Repeat
from rollbook.store.append import Append
from rollbook.store.changes import Changes
from rollbook.store.credentials import KeyUse
from rollbook.store.database import Sql
from rollbook.store.pace import in_thread_if, let_others_reach_this_step
from rollbook.store.projection import inline_projections
from rollbook_schemas.commands import Command


def _random_id() -> str:
    return f"c-{secrets.token_hex(8)}"


class Draft:
    """The actions that one append would add to a session, and the state that they would leave."""

    def __init__(self, sql: Sql, start: CachedState) -> None:
        self.tip, self.state = start.tip, start.state
        self._decided_on, self._history = start.tip, start.log(sql)
        self._changes = Changes(start.state.id, inline_projections())
        self._keys: list[KeyUse] = []
        self.bytes = 0  # of its events and the sheets that they change, and so roughly of its replies

    @property
    def event_count(self) -> int:
        return self.tip.seq - self._decided_on.seq

    async def add(self, pending: PendingCommand, actor: Actor, caller: str) -> CommandResult | Repeat:
        """Decides the command after those before it. If it raises, the draft holds no part of it."""
        answer = None
        try:
            answer = await self._add(pending, actor)
            return answer
        finally:
            # A refusal may be the retry of something that went through, so its key is checked too.
            if key := pending.key:
                action = answer.action.number if isinstance(answer, CommandResult) else None
                self._keys.append(KeyUse(caller, key.key, key.fingerprint, action))

    def to_append(self) -> Append:
        return Append(self.state.id, self._decided_on, self.tip, self._changes.take(), self._keys)

    async def _add(self, pending: PendingCommand, actor: Actor) -> CommandResult | Repeat:
        """A command's five steps: admit it, decide it, chain its events, check them, and collect their rows."""
        declaration, nonces = pending.declaration, ActionNonces(self.tip)
        context = self._context_for(pending, actor, nonces)
        if repeat := await self._admit(pending, context):
            return repeat
        decided = await decide(declaration, context, self._history, pending.arguments)
        if not self.event_count:  # the rest of a batch run in a row anyway
            await let_others_reach_this_step()

        actions, end = [], CachedState(self.tip, self.state)
        for nth, each in enumerate(decided):
            action, end = await chain_action(end, each, actor, nonces.of_action(nth + 1))
            actions.append(action)
        whole = together(actions)
        await in_thread_if(whole.is_large, partial(self._check_and_collect_rows, actions, declaration))
        self.tip, self.state = end.tip, end.state
        credential = ISSUERS[declaration.issues].issue(whole, pending, self._changes) if declaration.issues else ""
        return CommandResult(whole, actor.member, whole.after, credential)

    def _context_for(self, pending: PendingCommand, actor: Actor, nonces: ActionNonces) -> CommandContext[Command]:
        fields, faces = pending.stored_command(), given_faces(pending.declaration, pending.command)
        return CommandContext(
            self.state,
            actor.member,
            action=self.tip.seq + 1,
            command=pending.command,
            dice=NonceDice(self.tip.nonce, fields) if faces is None else GivenFaces(faces),
            time=timestamp,
            via=actor.via,
            fields=fields,
            dice_for=lambda nth, stored: NonceDice(nonces.of_action(nth), stored),
            random_id=_random_id,
            nonce=self.tip.nonce,
        )

    def _check_and_collect_rows(self, actions: list[ChainedAction], declaration: Declaration) -> None:
        size = 0
        for action in actions:
            require_readable_action(action, declaration)
            changed = action.after.changed_since(action.before, whom_they_change(action.entries))
            size += action.bytes + weigh_sheets(action.before, action.after, changed)
        self._changes.add_actions(*actions)
        self.bytes += size

    async def _admit(self, pending: PendingCommand, context: CommandContext[Command]) -> Repeat | None:
        require_permitted(pending.declaration, context, pending.arguments)
        external_id = pending.command.external_id
        if external_id and (first := await action_named(self.state, self._history, external_id)):
            require_repeat(pending.declaration, context, pending.arguments, first)
            return Repeat(first.number)
        if pending.if_match is not None and self.tip.hash.hex() not in pending.if_match:
            raise Refusal(f"The log has moved on to event {self.tip.seq} since that ETag.", Code.log_moved_on)
        require_storage(self.state, context.actor, pending.declaration, self.tip.size)
        return None
