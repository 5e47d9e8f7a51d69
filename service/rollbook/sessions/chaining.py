"""From an action's lines to its entries: each gets its number, its time and its link in the hash chain."""

import secrets
from collections.abc import Iterator

from rollbook.game.context import Decided
from rollbook.game.recording import AppliedLine, apply_lines
from rollbook.game.secrets import GMS, PUBLIC
from rollbook.game.state import State
from rollbook.proof.chain import Tip, link_of
from rollbook.proof.chained import ChainedAction, require_readable_event
from rollbook.sessions.cache import CachedState
from rollbook.sessions.callers import Actor
from rollbook.sessions.clock import past_moment, timestamp
from rollbook.store.pace import Pace
from rollbook.systems.rulebook import tag_of
from rollbook_schemas.commands import BeginSitting, WriteNote
from rollbook_schemas.events import Entry
from rollbook_schemas.fields import Visibility
from rollbook_schemas.reported import ReportRoll

LONG_ACTION_EVENTS = 50

_MAY_SAY_WHEN = {tag_of(command) for command in (ReportRoll, WriteNote, BeginSitting)}


def new_nonce() -> bytes:
    return secrets.token_bytes(32)


class ActionNonces:
    """The nonces of the actions that one command makes, counted from 0, and of the action after them.

    The tip has committed to the first. Each other is made when it is first asked for, since a rewind rolls an action's
    dice before the events ahead of it are chained.
    """

    def __init__(self, tip: Tip) -> None:
        self._nonces = [tip.nonce]

    def of_action(self, nth: int) -> bytes:
        while len(self._nonces) <= nth:
            self._nonces.append(new_nonce())
        return self._nonces[nth]


async def chain_action(
    start: CachedState, decided: Decided, actor: Actor, next_actions_nonce: bytes
) -> tuple[ChainedAction, CachedState]:
    """The action with its events numbered and hashed, and the state and tip that it leaves."""
    tip, number, now, member = start.tip, start.tip.seq + 1, timestamp(), actor.member.id
    happened_at = _happened_at(decided, now)
    entries: list[Entry] = []
    links, pace = [], Pace()
    lines = _applied_lines(start.state, number, member, decided)
    # It reads one line ahead, since the last event commits to the next action's nonce.
    upcoming: AppliedLine | None = next(lines)
    while upcoming:
        line, health, state = upcoming
        upcoming = next(lines, None)
        visibility, is_first = _visibility_of(line.audience), not entries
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
        next_nonce = new_nonce() if upcoming else next_actions_nonce
        link = link_of(entry, tip.hash, next_nonce)
        require_readable_event(state.system, entry, link.body)
        entries.append(entry)
        links.append(link)
        tip = Tip(entry.seq, link.hash, next_nonce, tip.size + len(link.body))
        if len(entries) > LONG_ACTION_EVENTS:
            await pace.yield_to_loop()
    return ChainedAction(entries, links, start.state, state), CachedState(tip, state)


def _applied_lines(state: State, action: int, actor: str, decided: Decided) -> Iterator[AppliedLine]:
    if decided.inserted:  # it changes no state by itself; its rewind's events do
        return ((line, None, state) for line in decided.lines)
    return apply_lines(state, action, actor, decided.lines)


def _visibility_of(audience: str) -> Visibility:
    if audience == PUBLIC:
        return "public"
    return "gm" if audience == GMS else "private"


def _happened_at(decided: Decided, now: str) -> str | None:
    """When the action's sender says that it happened."""
    said = decided.command.get("happened_at")
    return past_moment(said, "happened_at", now) if said and decided.command["type"] in _MAY_SAY_WHEN else None
