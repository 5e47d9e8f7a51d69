"""Finds every die that fell in a log, once, and whose it was."""

import re
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rollbook.game.rewinds.dice import dice_by_action
from rollbook.sessions.visible import VisibleLog
from rollbook_schemas.events import DiceSource, Die, Roll
from rollbook_schemas.notation import RolledTerm
from rollbook_schemas.play import RoleDie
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
    dice_by_role: Any = None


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


class _Dice(Struct):
    """What an event's `data` tells of its dice. A move has `rolls`, each with terms of its own."""

    terms: tuple[RolledTerm, ...] = ()
    rolls: tuple["_Dice", ...] = ()
    dice_by_role: tuple[RoleDie, ...] = ()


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
            elif roll and (event.data.dice_by_role or any(die.sides == FUDGE_SIDES for die in roll.dice)):
                found += _parted(event.throw(roll), [_whole(row.body).data])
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
            found += _parted(replace(ruling.event.throw(share), member=owner.actor, character=owner.character), told)
    return found


def _parted(throw: Throw, told: Iterable[object]) -> Iterator[Throw]:
    """Parts a throw by character, and into Fudge dice and others. `told` is the `data` of the action's events."""
    accounts = list(map(_dice_told, told))
    terms = (term for each in accounts for roll in (each, *each.rolls) for term in roll.terms)
    fudge = Counter(Die(die.sides, die.face) for term in terms if _FUDGE_TERM.match(term.notation) for die in term.dice)
    for character, dice in _by_character(throw, [die for each in accounts for die in each.dice_by_role]).items():
        for some, are_fudge in ((dice - fudge, False), (dice & fudge, True)):
            if some:
                yield replace(throw, character=character, dice=list(some.elements()), are_fudge=are_fudge)


def _by_character(throw: Throw, by_role: Iterable[RoleDie]) -> dict[str | None, Counter[Die]]:
    """A target's own dice in a move, such as a save, are that target's. The rest are the mover's."""
    parted: defaultdict[str | None, Counter[Die]] = defaultdict(Counter, {throw.character: Counter(throw.dice)})
    for each in by_role:
        die, target = Die(each.sides, each.face), each.role.partition(":")[2]
        if target and not each.spare and parted[throw.character][die]:
            parted[throw.character][die] -= 1
            parted[target][die] += 1
    return parted


def _dice_told(data: object) -> _Dice:
    try:
        return msgspec.convert(data, _Dice)
    except msgspec.ValidationError:  # a rulebook may mean something else by these words
        return _Dice()
