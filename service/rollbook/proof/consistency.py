"""What must hold of a log for a server to play on from it. Anybody can sign an archive, so none of it is a given.

No rule is run here: an archive that a since corrected rule made is still a game.
"""

import re
from calendar import monthrange
from collections.abc import Sequence

import msgspec

from rollbook.game.declarations import core_commands
from rollbook.game.new_characters import Creation
from rollbook.game.operator import OPERATOR, actors
from rollbook.game.rewinds.timeline import first_version
from rollbook.game.secrets import GMS, PUBLIC
from rollbook.game.state import State
from rollbook.game.vocabulary import vocabulary_of
from rollbook.proof.chained import ChainedAction
from rollbook.systems.rulebook import tag_of
from rollbook.validation import holds_nul
from rollbook_schemas import events, rewinds
from rollbook_schemas.commands import Command
from rollbook_schemas.events import Entry
from rollbook_schemas.fields import Key
from rollbook_schemas.rewinds import Version

_TIME = re.compile(r"(\d{4})-(\d\d)-(\d\d)T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?Z", re.ASCII)
_COMMON_FIELDS = frozenset(Command.__struct_fields__)


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _is_time(text: str) -> bool:
    """Whether it is written as an event's time is, and the calendar and the clock have it."""
    if not (found := _TIME.fullmatch(text)):
        return False
    year, month, day = map(int, found.groups())
    return year >= 1 and 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]


class Consistency:
    """Takes a log's events in order, and each action after its last event."""

    def __init__(self) -> None:
        self._concerns: dict[int, set[str]] = {}  # each game action's characters, as it stands now
        self._creations: dict[str, int] = {}
        self._inserted: set[int] = set()
        self._unruled: list[int] = []  # inserted actions that wait for their rewind
        self._places: list[int] = []  # and the actions that those are inserted beside
        self._commands = {tag_of(each.command): each for each in core_commands()}
        self._operators_commands = {
            tag for tag, each in self._commands.items() if not (each.action or each.reads_history)
        }

    def check_event(self, entry: Entry, body: bytes, before: State, after: State) -> None:
        _require(isinstance(entry.data, events.SessionCreated) == (entry.seq == 1), "only event 1 creates the session")
        _require(_is_time(entry.at), "`at` is not a time in UTC")
        _require(entry.happened_at is None or _is_time(entry.happened_at), "`happened_at` is not a time in UTC")
        _require(entry.sitting == after.sitting, "its sitting is not the session's")
        _require(not holds_nul(body), "it holds the character NUL")
        if (
            entry.character is not None
            and entry.character not in after.characters.gone
            and not self._is_foretold(entry)
        ):
            _require(entry.character in after.characters, "its character does not exist")
            after.health(after.characters[entry.character])  # fails on a sheet that could never be shown

        match data := entry.data:
            case events.SittingBegan():
                _require(data.sitting == before.sitting + 1, "it does not begin the next sitting")
            case events.MemberAdded():
                _require(msgspec.convert(data.member, Key) not in (PUBLIC, GMS, *actors(before)), "the id is taken")
            case events.CharacterCreated():
                _require(msgspec.convert(entry.character, Key) not in self._creations, "the id is taken")
                self._creations[entry.character or ""] = entry.action
            case events.Revealed():
                _require(all(0 < seq < entry.seq for seq in (data.target, *data.seqs)), "it reveals no earlier event")
            case events.DisputeOpened():
                _require(data.target in self._concerns, "it disputes no game action")
            case events.DisputeSettled():
                _require(any(each.seq == data.dispute for each in before.disputes), "it settles no open dispute")

    def _is_foretold(self, entry: Entry) -> bool:
        """Whether its character may be one whom an inserted action creates, and whose sheet is yet to come."""
        return bool(entry.inserted) or (bool(self._unruled) and isinstance(entry.data, rewinds.ActionRevised))

    def check_action(self, action: ChainedAction) -> None:
        first, state = action.entries[0], action.after
        named = {
            member
            for entry in action.entries
            for member in (entry.actor, entry.private_to, entry.via)
            if member is not None
        }
        if first.command["type"] in self._operators_commands:  # they neither play nor rule
            named.discard(OPERATOR.id)
        _require(named <= state.members.keys(), "it names somebody who is no member")
        _require(all(entry.inserted == first.inserted for entry in action.entries), "its events differ on its place")
        if first.inserted:
            _require(first.inserted.target in self._concerns, "it is inserted beside no game action")
            _require(vocabulary_of(state.system).game_action(first.command), "only a game action can be inserted")
            self._unruled.append(first.seq)
            self._inserted.add(first.seq)
            self._places.append(first.inserted.target)
        else:
            ruled = first.data if isinstance(first.data, rewinds.Ruled) else None
            inserted = sorted(ruled.inserted or ()) if ruled else []
            _require(inserted == self._unruled, "an inserted action is not followed by its rewind")
            _require(all(ruled and ruled.from_ <= place for place in self._places), "it inserts out of its reach")
            self._unruled, self._places = [], []
        if vocabulary_of(state.system).game_action(first.command):
            self._stands(first.seq, self._checked(state, first.seq, first_version(action.entries)))
            return

        msgspec.convert({name: first.command[name] for name in first.command.keys() & _COMMON_FIELDS}, Command)
        _require(first.command["type"] in self._commands, "its command is unknown")
        fits = self._commands[first.command["type"]].may_give([entry.data for entry in action.entries])
        _require(fits, "its events are not those of its command")
        if isinstance(first.data, rewinds.Ruled):
            self._check_rewind(first.data, action.entries, state)

    def check_end(self) -> None:
        _require(not self._unruled, "an inserted action is not followed by its rewind")

    def _check_rewind(self, ruled: rewinds.Ruled, entries: Sequence[Entry], state: State) -> None:
        _require(ruled.from_ in self._concerns, "`from` is no game action")
        for revised in (entry.data for entry in entries if isinstance(entry.data, rewinds.ActionRevised)):
            _require(
                revised.target in self._concerns and revised.target >= ruled.from_, "it revises no action in reach"
            )
            if not revised.excerpt:
                self._checked(state, revised.target, revised.before)
                self._stands(revised.target, self._checked(state, revised.target, revised.after))

        # A later rewind folds the standing actions, and must find every character that they tell of.
        created = {character for character, action in self._creations.items() if self._concerns[action]}
        _require(created == state.characters.keys(), "its characters are not those whose creation stands")
        if gone := set(state.characters.gone):
            _require(all(map(gone.isdisjoint, self._concerns.values())), "it leaves a gone character in play")

    def _checked(self, state: State, action: int, version: Version) -> Version:
        vocabulary = vocabulary_of(state.system)
        _require((version.status == "void") != bool(version.events), "a game action has events unless it is void")
        _require({type(line.data) for line in version.events} <= vocabulary.game_events, "no rule gives such events")
        creates = isinstance(vocabulary.command(version.command), Creation)
        _require(
            creates == (action in self._creations.values()) or not version.events,
            "its events are not those of its command",
        )
        for line in version.events:
            if isinstance(line.data, events.CharacterCreated):
                _require(self._creations.get(line.character or "") == action, "it creates another character")
                msgspec.convert(line.data.sheet, state.rulebook.sheet)
            elif line.character is not None:
                made = self._creations.get(line.character, 0)
                _require(made and (made <= action or made in self._inserted), "its character does not exist yet")
        if creates and version.events:
            _require(
                any(isinstance(line.data, events.CharacterCreated) for line in version.events), "it creates nobody"
            )
        return version

    def _stands(self, action: int, version: Version) -> None:
        self._concerns[action] = {line.character for line in version.events if line.character}
