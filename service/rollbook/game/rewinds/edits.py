"""What a rewind asks of one action, and what comes of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.game.rewinds.timeline import Played
from rollbook.game.secrets import PUBLIC
from rollbook_schemas.events import Die, Roll
from rollbook_schemas.fields import Shows
from rollbook_schemas.rewinds import Line, Version


@dataclass(frozen=True, slots=True)
class NewDice:
    """A request for new dice for one action."""

    faces: Sequence[int] | None  # as typed in; with None the server draws them
    keep: Roll | None = None  # dice that still serve wherever they fit
    part: str | None = None  # of a move: the only dice to replace


@dataclass(frozen=True, slots=True)
class Edit:
    """A version to put in an action's place."""

    version: Version
    why: str
    new_command: bool = False
    new_dice: NewDice | None = None
    stood_until: int | None = None  # for a version that is put back: the rewind that replaced it
    shows: Shows | None = None  # for a copy of another model: how secret that model is today

    @property
    def is_new(self) -> bool:
        """Whether it has a command or dice that the rules have never judged."""
        return self.new_command or self.new_dice is not None


Edits = dict[Played, Edit]  # in the order in which they were asked for


@dataclass(frozen=True, slots=True)
class Revision:
    """What a replay makes of one action. Those that differ from the record become the rewind's events."""

    played: Played
    after: Version
    why: str
    why_audience: str = PUBLIC  # since `why` may tell of secrets
    dropped: tuple[Die, ...] = ()
    has_fresh_dice: bool = False  # which count as a change even if they show the old faces


def require_few_enough(actions: int, their_bytes: int = 0) -> None:
    """A rewind is one action that quotes all those that it revises, and is held in memory and sent whole."""
    if actions > limits.ACTIONS_PER_REWIND or their_bytes > limits.REWIND_BYTES:
        detail = (
            f"One rewind may change at most {limits.ACTIONS_PER_REWIND:,} actions, or {limits.REWIND_BYTES // 2**20} "
            "MiB of them. Go back in several steps, the latest first, or correct the sheets."
        )
        raise Refusal(detail, Code.limit_reached)


def voided(version: Version) -> Version:
    return Version("void", (), version.command, version.roll)


def same_data(these: Sequence[Line], those: Sequence[Line]) -> bool:
    return [(line.character, line.data) for line in these] == [(line.character, line.data) for line in those]


def same_version(this: Version, that: Version) -> bool:
    alike = (this.status, this.command, this.roll) == (that.status, that.command, that.roll)
    return this is that or (alike and same_data(this.events, that.events))
