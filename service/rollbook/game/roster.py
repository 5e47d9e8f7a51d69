"""A session's characters, kept so that those who are out of play cost an action nothing."""

from collections.abc import Callable, Collection, Iterable, Iterator, KeysView, Sequence
from itertools import zip_longest
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rollbook.systems import Character

AnyCharacter = Character[Any]
ById = dict[str, AnyCharacter]


class Roster(Struct, frozen=True, gc=False):
    """The characters by id. Like a mapping, it gives those in play and the retired, but not those who are `gone`."""

    in_play: ById = {}  # oldest first, since the rules go round the table in this order
    retired: ById = {}
    gone: ById = {}  # those whose creation is void; their ids are never used again
    not_at_rest: frozenset[str] = frozenset()  # the retired whom a new turn, day or sitting would still change
    bytes_out_of_play: int = 0  # of the retired and the gone, as JSON

    def get(self, character_id: str) -> AnyCharacter | None:
        return self.in_play.get(character_id) or self.retired.get(character_id)

    def get_even_gone(self, character_id: str) -> AnyCharacter | None:
        return self.in_play.get(character_id) or self.retired.get(character_id) or self.gone.get(character_id)

    def __getitem__(self, character_id: str) -> AnyCharacter:
        return self.in_play.get(character_id) or self.retired[character_id]

    def __contains__(self, character_id: object) -> bool:
        return character_id in self.in_play or character_id in self.retired

    def __len__(self) -> int:
        return len(self.in_play) + len(self.retired)

    def __iter__(self) -> Iterator[str]:
        return (character.id for character in self.values())

    def keys(self) -> KeysView[str]:
        return (self.in_play | self.retired).keys()

    def values(self) -> list[AnyCharacter]:
        """Those in play and the retired, oldest first."""
        return oldest_first([*self.in_play.values(), *self.retired.values()])

    def reached_by_table_events(self) -> list[AnyCharacter]:
        """Those whom an event for the whole table may change, oldest first."""
        return oldest_first([*self.in_play.values(), *(self.retired[id_] for id_ in self.not_at_rest)])

    def differing_from(self, before: "Roster", among: Collection[str] | None = None) -> list[str]:
        """The ids of those who are new, replaced or missing since an earlier roster, oldest first.

        With `among` it looks only at those ids, which is much quicker in a crowd.
        """
        if self is before:
            return []
        if among is None:
            among = _ids_to_compare(before.in_play, self.in_play) | _ids_to_compare(before.retired, self.retired)
        ids = [id_ for id_ in among if self.get(id_) is not before.get(id_)]
        if len(ids) > 1:
            ids.sort(key=lambda id_: (self.get(id_) or before[id_]).created)
        return ids

    def with_characters(self, characters: Sequence[AnyCharacter], is_at_rest: Callable[[Any], bool]) -> "Roster":
        """The roster with these added, replaced or brought back from being gone."""
        if all(each.id in self.in_play and not each.retired for each in characters):  # as in nearly every action
            return replace(self, in_play=self.in_play | _by_id(characters))
        others = self._without({each.id for each in characters})
        playing = [each for each in characters if not each.retired]
        retiring = [each for each in characters if each.retired]
        return replace(
            others,
            in_play=_by_id(oldest_first([*others.in_play.values(), *playing])) if playing else others.in_play,
            retired=others.retired | _by_id(retiring) if retiring else others.retired,
            not_at_rest=others.not_at_rest | {each.id for each in retiring if not is_at_rest(each.sheet)},
            bytes_out_of_play=others.bytes_out_of_play + _bytes(retiring),
        )

    def with_gone(self, character: AnyCharacter) -> "Roster":
        others = self._without({character.id})
        size = others.bytes_out_of_play + _bytes([character])
        return replace(others, gone=others.gone | {character.id: character}, bytes_out_of_play=size)

    def _without(self, ids: set[str]) -> "Roster":
        out_of_play = [group[id_] for group in (self.retired, self.gone) for id_ in ids if id_ in group]
        in_play, retired, gone = (_less(group, ids) for group in (self.in_play, self.retired, self.gone))
        return Roster(in_play, retired, gone, self.not_at_rest - ids, self.bytes_out_of_play - _bytes(out_of_play))


def oldest_first(characters: Iterable[AnyCharacter]) -> list[AnyCharacter]:
    return sorted(characters, key=attrgetter("created"))


def _ids_to_compare(old: ById, new: ById) -> set[str]:
    """The ids of all who may differ. Nearly all keep their places, so comparing place by place leaves few."""
    if new is old:
        return set()
    places = zip_longest(old.values(), new.values())
    return {each.id for was, now in places if was is not now for each in (was, now) if each}


def _by_id(characters: Iterable[AnyCharacter]) -> ById:
    return {each.id: each for each in characters}


def _less(group: ById, ids: set[str]) -> ById:
    """The group without these ids. It is the same object if it has none of them."""
    present = [id_ for id_ in ids if id_ in group]
    if present:
        group = group.copy()
        for id_ in present:
            del group[id_]
    return group


def _bytes(characters: Iterable[AnyCharacter]) -> int:
    return sum(len(msgspec.json.encode(each)) for each in characters)
