"""The timeline: the game actions as they now stand, with everything else in its place between them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

from rollbook.errors import Code, Refusal
from rollbook.game.evolve import evolve, fold
from rollbook.game.new_characters import NewCharacter, created_in
from rollbook.game.past import History
from rollbook.game.pausable import Pausable
from rollbook.game.secrets import PUBLIC, audience_for_line, audience_of, narrowest
from rollbook.game.state import State
from rollbook.game.totals import total_of
from rollbook.game.vocabulary import vocabulary_of
from rollbook.systems import ActsOnRoll, HasOutcome, HasTotal, Total
from rollbook.systems.traits import HasDiceByRole
from rollbook_schemas.events import ActionRefused, Entry, HealthChanged, Insertion, Revealed
from rollbook_schemas.play import RoleDie
from rollbook_schemas.rewinds import ActionRevised, InsertionRefused, Line, Ruled, Version

_NOT_BY_RULES = (HealthChanged, InsertionRefused, ActionRefused)

VOID = ""  # in place of an outcome, which is never empty


@dataclass(slots=True, eq=False)
class Played:
    """A game action in the timeline."""

    action: int  # its number, which names it
    place: int  # its position in the timeline, which alone says what came before it
    actor: str
    nonce: bytes | None  # which its spare dice come from; none while it is being inserted
    original: Version
    current: Version
    replaced: tuple[tuple[int, Version], ...] = ()  # each rewind that revised it, with the version that it found
    cause: "Played | None" = None
    cause_outcome: str | None = None  # as `Timeline.outcome` gave it when this action was made
    cause_total: int | None = None  # likewise
    new_character: NewCharacter | None = None  # the character that it creates
    insertion: Insertion | None = None  # where a rewind put it, if one did
    is_being_inserted: bool = False  # the rewind that inserts it is being decided, so its number is not settled
    shown: frozenset[str] | None = None  # once it is revealed: the secret characters that it may tell everybody of

    @property
    def asked_audience(self) -> str:
        """Its audience before secret characters and hidden rolls narrowed it."""
        command, events = self.original.command, self.original.events
        # A formula can ask to be hidden too, and an insertion is as hidden as its characters were when it was made.
        if events and (self.insertion or command.keys() & {"notation", "formula"}):
            return events[0].audience
        return audience_of(command.get("visibility", "public"), self.actor)

    def audiences(self, today: State, version: Version) -> list[str]:
        """Who may be told now of each event in one of its versions."""
        if self.shown is not None and acts_on(version.events) == acts_on(self.original.events):
            return [audience_for_line(today, line, self.shown) for line in version.events]
        return [narrowest(line.audience, audience_for_line(today, line)) for line in version.events]

    def version_before(self, rewind: int | None) -> Version:
        """Its version just before that rewind, or with None its present one."""
        return next((version for by, version in self.replaced if rewind and by >= rewind), self.current)

    def applied_to(self, state: State, version: Version) -> State:
        for line in version.events:
            state = evolve(state, self.action, self.actor, line)
        return state


def first_version(entries: Sequence[Entry]) -> Version:
    lines = tuple(
        [
            Line(each.data, each.text, each.audience, each.character)
            for each in entries
            if type(each.data) not in _NOT_BY_RULES
        ]
    )
    return Version("standing" if lines else "void", lines, entries[0].command, entries[0].roll)


def acts_on(events: Sequence[Line | Entry]) -> int | None:
    """The roll that an action with these events follows up, if any."""
    return events[0].data.of if events and isinstance(events[0].data, ActsOnRoll) else None


def total_in(version: Version) -> int | None:
    first = version.events[0].data if version.events else None
    return first.total if isinstance(first, HasTotal) else None


def dice_by_role(version: Version) -> tuple[RoleDie, ...]:
    first = version.events[0].data if version.events else None
    return first.dice_by_role if isinstance(first, HasDiceByRole) else ()


VersionOf = Callable[[Played], Version]


class Timeline:
    """A stretch of the log that reaches to its head, with every rewind in it applied."""

    def __init__(self, start: State) -> None:
        self.start = start
        self.items: list[Played | Entry] = []
        self.played: dict[int, Played] = {}  # by each of its events' `seq`
        self._acting_on: defaultdict[int, set[Played]] = defaultdict(set)
        self._pending_insertions: list[Played] = []  # inserted by a rewind that has not been applied yet

    @classmethod
    async def load(cls, history: History, earliest: int) -> "Timeline":
        """Reads back to the `earliest` event that may change, and on to all that the events after it reach back to.

        The state just before it would not do: it misses later rewinds of earlier actions.
        """
        entries = await _reaching_back(history, earliest)
        timeline = cls(await history.state_at(entries[-1].seq - 1))
        oldest_first = (entries.pop() for _ in range(len(entries)))  # each is freed once it is read
        await history.run_paced(timeline.extend(oldest_first))
        return timeline

    def extend(self, entries: Iterable[Entry]) -> Pausable[None]:
        vocabulary = vocabulary_of(self.start.system)
        for _, group in groupby(entries, attrgetter("action")):
            action = list(group)
            if vocabulary.game_action(action[0].command):
                self._add_played(action)
            elif isinstance(action[0].data, Ruled):
                yield from self._apply_rewind(action)
            else:
                self.items += action
                for entry in action:
                    if isinstance(entry.data, Revealed):
                        self._reveal(entry.data)
            yield

    def _add_played(self, entries: Sequence[Entry]) -> None:
        first, version = entries[0], first_version(entries)
        played = Played(first.seq, len(self.items), first.actor, bytes.fromhex(first.nonce), version, version)
        played.cause = self.played.get(first.command.get("cause"))
        played.new_character = created_in(version.events)
        for entry in entries:
            self.played[entry.seq] = played
        if first.inserted:  # it stands once its rewind says so
            played.current = Version("void", (), version.command)
            self.insert(played, first.inserted)
        else:
            self.items.append(played)
            self._remember_cause(played)
            self.index_follow_up(played, version)

    def _remember_cause(self, played: Played) -> None:
        if cause := played.cause:
            played.cause_outcome, played.cause_total = self.outcome(cause, before=played), total_in(cause.current)

    def insert(self, played: Played, insertion: Insertion) -> None:
        """Puts an action beside another. Those that one rewind puts in the same place keep their order."""
        place, played.insertion = self.played[insertion.target].place, insertion
        if insertion.place == "after":
            place += 1 + sum(each.insertion == insertion for each in self._pending_insertions)
        self._pending_insertions.append(played)
        self.items.insert(place, played)
        for number, item in enumerate(self.items[place:], place):
            if isinstance(item, Played):
                item.place = number

    def earlier(self, seq: int, *, than: Played) -> Played | None:
        """The game action that this event is part of, if it comes before the other in the timeline."""
        return played if (played := self.played.get(seq)) and played.place < than.place else None

    def total(self, seq: int, taker: Played, version_of: VersionOf, state: State) -> Total:
        """What an action gets for its `total_of`."""
        if not (roll := self.earlier(seq, than=taker)):
            raise Refusal(f"Event {seq} is in no game action before this one.", Code.invalid_target)
        version = version_of(roll)
        return total_of(roll.action, version.events, next(iter(roll.audiences(state, version)), PUBLIC))

    def _reveal(self, revealed: Revealed) -> None:
        for played in filter(None, map(self.played.get, (revealed.target, *revealed.seqs))):
            played.shown = (played.shown or frozenset()).union(revealed.characters)

    def _apply_rewind(self, entries: Sequence[Entry]) -> Pausable[None]:
        for entry in entries:
            if isinstance(revised := entry.data, ActionRevised) and not revised.excerpt:
                played = self.played[revised.target]
                played.replaced += ((entry.action, played.current),)
                played.current = revised.after
                self.index_follow_up(played, played.current)
                yield
        while self._pending_insertions:
            self._remember_cause(self._pending_insertions.pop())

    def index_follow_up(self, played: Played, version: Version) -> None:
        """Remembers which roll this version acts on, so that `outcome` need not search."""
        if roll := acts_on(version.events):
            self._acting_on[roll].add(played)

    def outcome(self, roll: Played, *, before: Played, version_of: VersionOf = attrgetter("current")) -> str | None:
        """A roll's outcome for its own character, after the luck and rerolls that came before another action.

        It is `VOID` for a void action, and None for one that has no outcome.
        """
        if not (own := version_of(roll).events):
            return VOID
        later = (each for each in self._acting_on.get(roll.action, ()) if each.place < before.place)
        versions = map(version_of, sorted(later, key=attrgetter("place")))
        acting = (version.events for version in versions if acts_on(version.events) == roll.action)
        outcome = None
        for lines in (own, *acting):
            for line in lines:
                if line.character == own[0].character and isinstance(line.data, HasOutcome):
                    outcome = line.data.outcome
        return outcome


async def _reaching_back(history: History, earliest: int) -> list[Entry]:
    """The events that a timeline needs, newest first. The oldest begins an action."""
    entries, needed = [], earliest
    async for page in history.entries_back(expected=history.head - earliest + 1):
        for entry in page:
            entries.append(entry)
            if entry.inserted and entry.seq >= earliest:  # its place, and all that follows it there, is earlier
                earliest = min(earliest, entry.inserted.target)
            needed = min(needed, earliest, *_reaches_back_to(entry, earliest))
            if entry.seq == entry.action <= needed:
                return entries
    return entries


def _reaches_back_to(entry: Entry, earliest: int) -> list[int]:
    """The earlier events that a timeline must hold to understand this one, in a rewind from `earliest` on."""
    if isinstance(entry.data, Ruled):
        return [entry.data.from_]
    if entry.seq < earliest:
        return []
    command = entry.data.after.command if isinstance(entry.data, ActionRevised) else entry.command
    return seqs_named_in(command or {})


def seqs_named_in(command: dict[str, Any]) -> list[int]:
    """The earlier events that a command points at."""
    return [seq for name in ("cause", "total_of") if type(seq := command.get(name)) is int and seq > 0]


class RecordedStates:
    """The timeline as it was recorded before some rewind, or with None until now. It is folded only on demand."""

    def __init__(self, timeline: Timeline, before_rewind: int | None) -> None:
        self._items, self._before_rewind = timeline.items, before_rewind
        self._state, self._place = timeline.start, 0

    def version_of(self, played: Played) -> Version:
        return played.version_before(self._before_rewind)

    def state_at(self, place: int) -> Pausable[State]:
        """The state that the step in this place meets. Ask in the timeline's order."""
        for item in self._items[self._place : place]:
            if isinstance(item, Played):
                self._state = item.applied_to(self._state, self.version_of(item))
            else:
                self._state = fold(self._state, [item])
            yield
        self._place = place
        return self._state
