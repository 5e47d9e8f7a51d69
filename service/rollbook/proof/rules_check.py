"""Runs today's rules over an archive's commands and dice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

import msgspec
from msgspec.structs import replace

from rollbook.dice.drawn import AsTheyFell, DrawnDice
from rollbook.errors import MALFORMED, Refusal
from rollbook.game.pausable import Pausable, at_once
from rollbook.game.rewinds.dice import KeptThenFresh, dice_by_action
from rollbook.game.rewinds.edits import Edit, same_data
from rollbook.game.rewinds.replay import Replay, Verdict
from rollbook.game.rewinds.revisions import text_of
from rollbook.game.rewinds.timeline import Played, Timeline, VersionOf, dice_by_role, first_version
from rollbook.game.state import State
from rollbook.proof.chained import ChainedAction
from rollbook.proof.replay import actions
from rollbook.proof.verifier import Verifier
from rollbook_schemas.events import Die, Entry, Roll
from rollbook_schemas.rewinds import ActionRevised, Line, Ruled, Version


def disagreements(verifier: Verifier) -> Iterator[tuple[int, str]]:
    """Each action whose `data` the rules would not give, and what they say instead."""
    timeline, records, last_rewind, agreed = None, _Records(), None, True
    for action in filter(None, actions(verifier)):
        timeline = timeline or Timeline(action.before)
        at_once(timeline.extend(action.entries))
        records.note(action)
        first = action.entries[0]
        instead = None
        if isinstance(first.data, Ruled):
            last_rewind = first.seq
            instead = _stray_dice(first.data, action.entries, timeline)
        elif (played := timeline.played.get(first.seq)) and not first.inserted:  # its rewind puts that one in its place
            instead = _instead(action.before, played, timeline, records)
        if instead:
            agreed = False
            yield first.seq, instead

    # One wrong action would make all that follow differ here too, and bury it.
    if timeline and last_rewind and agreed:
        audit = _Audit(timeline, records)
        at_once(audit.run())
        for played, revision in audit.revisions.items():
            yield played.action, f"after the rewinds, the rules give: {text_of(revision.after) or revision.why}"
        now, then = (_sheets_and_table(each) for each in (audit.state, action.after))
        if not audit.revisions and not (now[0].keys() == then[0].keys() and _says_all_of(now, then)):
            yield last_rewind, "the rewinds up to this one leave other sheets than the rules give"


def _sheets_and_table(state: State) -> Any:
    return _as_json([{each.id: each for each in state.characters.values()}, state.table])


class _Records:
    """Holds today's verdicts against events as they were written, when fields that were added since were absent."""

    def __init__(self) -> None:
        self._older: defaultdict[int, list[tuple[Sequence[Line], object]]] = defaultdict(list)

    def note(self, action: ChainedAction) -> None:
        written = [msgspec.json.decode(link.body)["data"] for link in action.links]
        lines = first_version(action.entries).events
        self._note(action.number, lines, written[: len(lines)])
        for entry, data in zip(action.entries, written, strict=True):
            if isinstance(revised := entry.data, ActionRevised) and not revised.excerpt:
                self._note(revised.target, revised.after.events, [line["data"] for line in data["after"]["events"]])

    def _note(self, action: int, lines: Sequence[Line], written: object) -> None:
        if _plain(lines) != written:
            self._older[action].append((lines, written))

    def agree(self, action: int, recorded: Sequence[Line], judged: Sequence[Line]) -> bool:
        older = (written for lines, written in self._older.get(action, ()) if same_data(lines, recorded))
        same_characters = [line.character for line in recorded] == [line.character for line in judged]
        return same_characters and _says_all_of(_plain(judged), next(older, None) or _plain(recorded))


def _plain(lines: Sequence[Line]) -> Any:
    return _as_json([line.data for line in lines])


def _as_json(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def _says_all_of(now: Any, then: Any) -> bool:
    if isinstance(now, dict) and isinstance(then, dict):
        return all(key in now and _says_all_of(now[key], value) for key, value in then.items())
    if isinstance(now, list) and isinstance(then, list):
        return len(now) == len(then) and all(map(_says_all_of, now, then))
    return bool(now == then)


class _Audit(Replay):
    """A replay with no edit, which takes no record on trust."""

    def __init__(self, timeline: Timeline, records: _Records) -> None:
        super().__init__(timeline, {})
        self._records = records

    def is_untouched(self, played: Played) -> bool:
        return False

    def judge(
        self, state: State, played: Played, edit: Edit, version_of: VersionOf, dice: DrawnDice | None = None
    ) -> Verdict:
        return super().judge(state, played, Edit(edit.version, edit.why, new_command=True), version_of)

    def only_the_rules_changed(self, played: Played, edit: Edit, verdict: Verdict) -> Pausable[bool]:
        yield
        return not isinstance(verdict, Refusal) and self._records.agree(
            played.action, edit.version.events, verdict.lines
        )


def _stray_dice(ruled: Ruled, rewind: list[Entry], timeline: Timeline) -> str | None:
    """A rewind quotes dice within its `data`, where no nonce vouches for them. Each must have fallen in a `roll`."""
    shares = dice_by_action(ruled, roll) if (roll := rewind[0].roll) else {}
    modes = {each.target: each.mode for each in ruled.edits or [ruled] if each.mode != "insert"}
    for revised in (entry.data for entry in rewind if isinstance(entry.data, ActionRevised) and not entry.data.excerpt):
        played, now = timeline.played[revised.target], revised.after.roll
        had = [played.original.roll, *(version.roll for _, version in played.replaced)]
        share, mode = shares.get(played.action), modes.get(played.action)
        if revised.after.events and dice_by_role(revised.after):
            holds = _has_only_fallen_dice(
                revised.after, [played.original, *(each for _, each in played.replaced)], share
            )
        elif not revised.after.events or not (share or mode == "amend"):
            holds = now in had
        else:
            holds = now == (share or had[-1]) or (mode == "amend" and _is_renewal(now, had[-1], share))
        if (now or dice_by_role(revised.after)) and not holds:
            return f"it gives action {played.action} dice that never fell"
    return None


def _has_only_fallen_dice(move: Version, earlier: list[Version], share: Roll | None) -> bool:
    """Whether each die of a move is spare, is the rewind's next new one, or had its role and face before."""
    had = {replace(die, unused=False) for version in earlier for die in dice_by_role(version)}
    fresh, fallen = list(share.dice if share else ()), [die for die in dice_by_role(move) if not die.spare]
    for die in fallen:
        if replace(die, unused=False) not in had:
            if Die(die.sides, die.face) not in fresh:
                return False
            del fresh[: fresh.index(Die(die.sides, die.face)) + 1]
    return [Die(die.sides, die.face) for die in fallen] == list(move.roll.dice if move.roll else ())


def _is_renewal(roll: Roll | None, kept: Roll | None, fresh: Roll | None) -> bool:
    dice = KeptThenFresh(kept, AsTheyFell(fresh))
    try:
        for die in roll.dice if roll else ():
            dice.roll(die.sides)
        return dice.finish() == roll
    except Refusal:
        return False


def _instead(state: State, played: Played, timeline: Timeline, records: _Records) -> str | None:
    if not played.original.events:  # an attempt that the rules refused, which had no effect
        return None
    try:
        verdict = _Audit(timeline, records).judge(state, played, Edit(played.original, ""), attrgetter("current"))
    except MALFORMED as error:  # on a sheet that they would never have made
        return f"the rules fail on it: {error!r}"
    if isinstance(verdict, Refusal):
        return f"the rules refuse it: {verdict.detail}"
    if verdict.roll != played.original.roll and dice_by_role(played.original):
        return "its dice by role are not those that fell"
    if records.agree(played.action, played.original.events, verdict.lines):
        return None
    return f"the rules give: {'; '.join(line.text for line in verdict.lines)}"
