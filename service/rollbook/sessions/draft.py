"""Actions that are decided and sealed, but not yet committed. Nothing in a draft may leave the server."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from rollbook.dice.drawn import GivenFaces
from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext, Decided
from rollbook.game.deciding import decide, given_faces, require_permitted, require_storage
from rollbook.game.declarations import Declaration
from rollbook.game.evolve import whom_they_change
from rollbook.game.external_ids import action_named, require_repeat
from rollbook.game.recording import apply_lines
from rollbook.game.secrets import GMS, PUBLIC
from rollbook.game.sheet_sizes import weigh_sheets
from rollbook.game.state import State
from rollbook.proof.chain import Tip, seal
from rollbook.proof.dice import NonceDice
from rollbook.proof.sealed import SealedAction, require_readable_action, require_readable_event, together
from rollbook.sessions.cache import CachedState
from rollbook.sessions.callers import Actor
from rollbook.sessions.clock import past_moment, timestamp
from rollbook.sessions.issuing import ISSUERS
from rollbook.sessions.pending import CommandResult, PendingCommand, Repeat
from rollbook.store.append import Append
from rollbook.store.changes import Changes
from rollbook.store.credentials import KeyUse
from rollbook.store.database import Sql
from rollbook.store.pace import Pace, in_thread_if
from rollbook.store.projection import inline_projections
from rollbook.systems.rulebook import tag_of
from rollbook_schemas.commands import BeginSitting, Command, WriteNote
from rollbook_schemas.events import Entry
from rollbook_schemas.fields import Visibility
from rollbook_schemas.play import Health
from rollbook_schemas.reported import ReportRoll
from rollbook_schemas.rewinds import Line

LONG_ACTION_EVENTS = 50

_MAY_SAY_WHEN = {tag_of(command) for command in (ReportRoll, WriteNote, BeginSitting)}


def new_nonce() -> bytes:
    return secrets.token_bytes(32)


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
        """A command's five steps: admit it, decide it, seal its events, read them back, and collect their rows."""
        declaration, command, fields = pending.declaration, pending.command, pending.stored_command()
        faces = given_faces(declaration, command)
        nonces = defaultdict(new_nonce, {0: self.tip.nonce})  # for the first event of each action that it makes
        dice = NonceDice(self.tip.nonce, fields) if faces is None else GivenFaces(faces)
        context = CommandContext(self.state, actor.member, self.tip.seq + 1, command, dice, timestamp, actor.via)
        context.fields, context.dice_for = fields, lambda nth, stored: NonceDice(nonces[nth], stored)
        context.random_id, context.nonce = _random_id, self.tip.nonce

        if repeat := await self._admit(pending, context):
            return repeat
        decided = await decide(declaration, context, self._history, pending.arguments)
        actions, end = [], CachedState(self.tip, self.state)
        for nth, each in enumerate(decided, 1):
            action, end = await _seal(end, each, actor, nonces[nth])
            actions.append(action)
        action = together(actions)
        await in_thread_if(action.is_large, partial(self._check_and_collect_rows, actions, declaration))
        self.tip, self.state = end.tip, end.state
        secret = ISSUERS[declaration.issues].issue(action, pending, self._changes) if declaration.issues else ""
        return CommandResult(action, actor.member, action.after, secret)

    def _check_and_collect_rows(self, actions: list[SealedAction], declaration: Declaration) -> None:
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


def _happened_at(decided: Decided, now: str) -> str | None:
    """When the action's sender says that it happened."""
    said = decided.command.get("happened_at")
    return past_moment(said, "happened_at", now) if said and decided.command["type"] in _MAY_SAY_WHEN else None


async def _seal(
    start: CachedState, decided: Decided, actor: Actor, last_nonce: bytes
) -> tuple[SealedAction, CachedState]:
    """Numbers and hashes an action's events. The last commits to `last_nonce`."""
    tip, number, now, member = start.tip, start.tip.seq + 1, timestamp(), actor.member.id
    happened_at = _happened_at(decided, now)
    entries, links, pace = [], [], Pace()
    recorded: Iterator[tuple[Line, Health | None, State]]
    if decided.inserted:  # it changes no state by itself; its rewind's events do
        recorded = ((line, None, start.state) for line in decided.lines)
    else:
        recorded = apply_lines(start.state, number, member, decided.lines)
    # It reads one line ahead, since the last event commits to `last_nonce`.
    upcoming: tuple[Line, Health | None, State] | None = next(recorded)
    while upcoming:
        (line, health, state), upcoming = upcoming, next(recorded, None)
        visibility: Visibility = "public" if line.audience == PUBLIC else "gm" if line.audience == GMS else "private"
        is_first = tip.seq < number
        entry = Entry(
            seq=tip.seq + 1,
            action=number,
            at=now,
            happened_at=happened_at,
            actor=member,
            via=actor.via.id if actor.via else None,
            sitting=state.sitting,
            visibility=visibility,
            private_to=line.audience if visibility == "private" and line.audience != member else None,
            character=line.character,
            text=line.text,
            data=line.data,
            inserted=decided.inserted,
            health=health,
            command=decided.command if is_first else None,
            roll=decided.roll if is_first else None,
            nonce=tip.nonce.hex(),
        )
        next_nonce = new_nonce() if upcoming else last_nonce
        link = seal(entry, tip.hash, next_nonce)
        require_readable_event(state.system, entry, link.body)
        entries.append(entry)
        links.append(link)
        tip = Tip(entry.seq, link.hash, next_nonce, tip.size + len(link.body))
        if len(entries) > LONG_ACTION_EVENTS:
            await pace.yield_to_loop()
    return SealedAction(entries, links, start.state, state), CachedState(tip, state)
