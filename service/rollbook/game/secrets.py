"""Who may see what. Every event and every kept roll has an audience, and a `Viewer` is the one filter."""

from collections.abc import Collection, Container, Iterable
from typing import Protocol, TypeVar

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import replace

from rollbook.game.kept_rolls import rolls_in, with_rolls
from rollbook.game.roster import Roster
from rollbook.game.state import AnyCharacter, Member, State
from rollbook.systems import HasOutcome, HasTotal, NamesCharacter
from rollbook_schemas.fields import Shows, Visibility
from rollbook_schemas.play import KeptRoll
from rollbook_schemas.rewinds import Line
from rollbook_schemas.views import CharacterChange, CharacterView


class _HasAudience(Protocol):
    @property
    def audience(self) -> str: ...


T = TypeVar("T")
EventT = TypeVar("EventT", bound=_HasAudience)

# GMs see everything. Any other audience is the id of the one member who sees it beside them.
PUBLIC = "public"
GMS = "gm"

_MOST_SECRET_LAST: tuple[Shows | None, ...] = (None, "rolls", "name", "nothing")


def audience_of(visibility: Visibility, actor: str) -> str:
    return actor if visibility == "private" else visibility


def narrowest(*audiences: str) -> str:
    """Those who are in all of these audiences."""
    narrowed = PUBLIC
    for audience in audiences:
        if audience not in (PUBLIC, narrowed):
            narrowed = audience if narrowed == PUBLIC else GMS
    return narrowed


def widest(*audiences: str) -> str:
    """The smallest audience that has all of these in it."""
    widened = GMS
    for audience in audiences:
        if audience not in (GMS, widened):
            widened = audience if widened == GMS else PUBLIC
    return widened


def includes(audience: str, other: str) -> bool:
    return narrowest(audience, other) == other


def widest_first(audiences: Iterable[str]) -> list[str]:
    return sorted(set(audiences), key=lambda audience: (audience != PUBLIC, audience == GMS, audience))


def most_secret(*shows: Shows | None) -> Shows | None:
    """Of these values of a character's `shows`, the one that tells players least. None stands for being open."""
    return max(shows, key=_MOST_SECRET_LAST.index)


def audience_for_characters(state: State, *character_ids: str | None) -> str:
    """The audience of anything that tells of these characters."""
    return GMS if any(map(state.is_secret, character_ids)) else PUBLIC


def audience_for_line(state: State, line: Line, shown: Container[str] = ()) -> str:
    """The audience that a line's characters leave it, if those who are `shown` count as open."""
    for character in (line.character, *line.involves):
        if (shows := state.shows(character)) and character not in shown:
            is_only_roll = character != line.character or isinstance(line.data, HasTotal | HasOutcome)
            if shows != "rolls" or not is_only_roll or line.tells_of_sheet:
                return GMS
    return PUBLIC


def is_named(character: AnyCharacter, text: str, *data: object) -> bool:
    """Whether this text has the character's name in it, or this data their id."""
    return character.name in text or f'"{character.id}"'.encode() in msgspec.json.encode(data)


def told_of(*lines: Line) -> set[str]:
    return {character for line in lines for character in (line.character, *line.involves) if character}


class Viewer(Struct, frozen=True):
    """Somebody who looks at a session.

    In a past state, a character is hidden from a player if they were secret then, and also if they are secret `today`.
    """

    audience: str
    today: State

    @classmethod
    def of(cls, member: Member, today: State) -> "Viewer":
        return cls(GMS if member.is_gm else member.id, today)

    @property
    def audiences(self) -> tuple[str, ...] | None:
        """The audiences that they belong to, for a query to filter by; None if they see everything."""
        return None if self.audience == GMS else (PUBLIC, self.audience)

    def sees(self, audience: str) -> bool:
        return self.audience == GMS or audience in (PUBLIC, self.audience)

    def only_seen(self, events: Iterable[EventT]) -> list[EventT]:
        return [event for event in events if self.sees(event.audience)]

    def without_hidden_rolls(self, sheet_or_table: T) -> T:
        """A sheet or a table, less the kept rolls that are hidden from this viewer."""
        return sheet_or_table if self.audience == GMS else with_rolls(sheet_or_table, self._if_seen)

    def _if_seen(self, roll: KeptRoll) -> KeptRoll | None:
        return roll if self.sees(_audience_today(self.today, roll)) else None

    def find(self, state: State, character_id: str) -> AnyCharacter:
        """The character with this id. One whom they can't know of is refused just as one who does not exist."""
        if not self.knows_of(character_id, state):
            raise state.no_character(character_id)
        return state.character(character_id)

    def knows_of(self, character_id: str, state: State | None = None) -> bool:
        """Whether they may know that the character exists, today or in that state."""
        return self._shown(state or self.today, character_id) != "nothing"

    def sees_sheet(self, character_id: str, state: State | None = None) -> bool:
        """Whether they may read the character's sheet, today or in that state."""
        return self._shown(state or self.today, character_id) is None

    def _shown(self, state: State, character_id: str) -> Shows | None:
        if self.audience == GMS:
            return None
        today = self.today.shows(character_id)
        then = today if state is self.today else state.shows(character_id)
        return then if then == today else most_secret(then, today)

    def seen_state(self) -> State:
        """Today's state with only the characters in play and the rolls that they see."""
        seen = {
            id_: replace(character, sheet=self.without_hidden_rolls(character.sheet))
            for id_, character in self.today.characters.in_play.items()
            if self.sees_sheet(id_)
        }
        return replace(self.today, characters=Roster(seen), table=self.without_hidden_rolls(self.today.table))

    def character(self, state: State, character: AnyCharacter) -> CharacterView:
        """A character of this state, whom they know of, as they may see them."""
        return self._view_of(state, character, self._shown(state, character.id))

    def _view_of(self, state: State, character: AnyCharacter, shown: Shows | None) -> CharacterView:
        health = state.health(character)
        if shown:
            return CharacterView(
                character.id, character.name, health_status=health.status if shown == "rolls" else UNSET
            )
        return CharacterView(
            character.id,
            character.name,
            owner=character.owner,
            secret=character.secret,
            retired=character.retired,
            health=health,
            sheet=self.without_hidden_rolls(character.sheet),
            external_id=character.external_id or UNSET,
            shows=character.shows if character.secret else UNSET,
            health_status=health.status if character.shows == "rolls" else UNSET,
            derived=state.rulebook.derived(character.sheet, state.options) or UNSET,
        )

    def changes(
        self, before: State, after: State, *, among: Collection[str] | None = None, also: Collection[str] = ()
    ) -> list[CharacterChange]:
        """The characters that look different, to this viewer, from one state to the other, and those in `also`.

        `among` is for a caller who knows that no others differ.
        """
        ids = after.characters.differing_from(before.characters, among)
        if before.options is not after.options and before.options != after.options:  # health may depend on them
            ids = [*after.characters, *ids]
        changes = []
        for character_id in dict.fromkeys([*ids, *sorted(also)]):
            was, is_now = self._if_known(before, character_id), self._if_known(after, character_id)
            if was != is_now or (character_id in also and (was or is_now)):
                changes.append(CharacterChange(character_id, was, is_now))
        return changes

    def _if_known(self, state: State, character_id: str) -> CharacterView | None:
        if not (character := state.characters.get(character_id)):
            return None
        shown = self._shown(state, character_id)
        return None if shown == "nothing" else self._view_of(state, character, shown)


def _audience_today(today: State, roll: KeptRoll) -> str:
    # A table's roll may belong to a character, who may have become secret since.
    if isinstance(roll, NamesCharacter) and today.shows(roll.character) not in (None, "rolls"):
        return GMS
    return roll.audience


def audience_of_whole(today: State, sheet_or_table: object) -> str:
    """Those who may see every roll that is kept in it."""
    return narrowest(*(_audience_today(today, roll) for roll in rolls_in(sheet_or_table)))
