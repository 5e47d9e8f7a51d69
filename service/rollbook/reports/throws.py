"""Finds every die that fell in a log, once, and whose it was."""

import re
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rollbook.game.rewinds.dice import dice_by_action
from rollbook.sessions.visible import VisibleLog
from rollbook_schemas.events import DiceSource, Die, Roll
from rollbook_schemas.notation import RolledTerm
from rollbook_schemas.rewinds import ActionRevised, Ruled

FUDGE_SIDES = 3
_FUDGE_TERM = re.compile(r"\d*dF", re.IGNORECASE)


class Throw(Struct, frozen=True, gc=False):
    """Dice that fell for one member. A Fudge die is drawn as a d3, and only its formula tells them apart."""

    member: str
    character: str | None
    sitting: int
    at: str  # the sender's `happened_at`, where there is one
    source: DiceSource
    dice: Sequence[Die]
    are_fudge: bool = False


class _Tagged(Struct):
    type: str


class _Event(Struct):
    """As much of an event as counting needs, which takes no rulebook."""

    actor: str
    data: _Tagged
    sitting: int
    at: str
    happened_at: str | None = None
    character: str | None = None
    roll: Roll | None = None

    def throw(self, roll: Roll) -> Throw:
        return Throw(self.actor, self.character, self.sitting, self.happened_at or self.at, roll.source, roll.dice)


class _Formula(Struct):
    terms: tuple[RolledTerm, ...] = ()


class _Whole(Struct):
    data: dict[str, Any]


_event, _whole = msgspec.json.Decoder(_Event).decode, msgspec.json.Decoder(_Whole).decode


class _Ruling(Struct):
    """A rewind that has new dice, with what it says of the actions that got them."""

    action: int
    event: _Event
    shares: dict[int, Roll]
    revisions: dict[int, ActionRevised] = {}

    def note(self, revised: ActionRevised) -> None:
        if revised.target in self.shares:
            self.revisions[revised.target] = revised  # an action's fullest account comes last


async def throws(log: VisibleLog, sitting: int | None) -> AsyncIterator[list[Throw]]:
    """The throws in each page of the log."""
    ruling: _Ruling | None = None
    async for page in log.pages(sitting=sitting):
        found: list[Throw] = []
        ended: list[_Ruling] = []
        for row in page:
            if ruling and row.action != ruling.action:
                ended.append(ruling)
                ruling = None
            event = _event(row.body)
            if (roll := event.roll) and event.data.type == "rewind.ruled":
                ruling = _Ruling(row.action, event, dice_by_action(msgspec.convert(_whole(row.body).data, Ruled), roll))
            elif roll and any(die.sides == FUDGE_SIDES for die in roll.dice):
                found += _by_kind(event.throw(roll), [_whole(row.body).data])
            elif roll:
                found.append(event.throw(roll))
            elif ruling and event.data.type == "rewind.action_revised":
                ruling.note(msgspec.convert(_whole(row.body).data, ActionRevised))
        yield found + await _rerolls(log, ended)
    if ruling:
        yield await _rerolls(log, [ruling])


async def _rerolls(log: VisibleLog, rulings: Sequence[_Ruling]) -> list[Throw]:
    """A ruling's dice count for whoever made the action that got them, or for its GM if the viewer can't see who."""
    targets = await log.among([target for ruling in rulings for target in ruling.shares])
    owners = {row.seq: _event(row.body) for row in targets}
    found: list[Throw] = []
    for ruling in rulings:
        for target, share in ruling.shares.items():
            told = (line.data for line in ruling.revisions[target].after.events) if target in ruling.revisions else ()
            owner = owners.get(target, ruling.event)
            found += _by_kind(replace(ruling.event.throw(share), member=owner.actor, character=owner.character), told)
    return found


def _by_kind(throw: Throw, told: Iterable[object]) -> Iterator[Throw]:
    """Parts the Fudge dice from the others. `told` is the `data` of the action's events."""
    terms = (term for data in told for term in _terms(data) if _FUDGE_TERM.match(term.notation))
    dice = Counter(throw.dice)
    fudge = dice & Counter(Die(die.sides, die.face) for term in terms for die in term.dice)
    for some, are_fudge in ((dice - fudge, False), (fudge, True)):
        if some:
            yield replace(throw, dice=list(some.elements()), are_fudge=are_fudge)


def _terms(data: object) -> tuple[RolledTerm, ...]:
    try:
        return msgspec.convert(data, _Formula).terms
    except msgspec.ValidationError:  # a rulebook may mean something else by the word
        return ()
