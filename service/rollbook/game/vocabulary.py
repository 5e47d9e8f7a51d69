"""The commands and events that a session of one system can hold: its rulebook's, and the core's."""

from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from operator import or_
from typing import Any

import msgspec
from msgspec.structs import replace

from rollbook.errors import Unstorable
from rollbook.game.declarations import core_commands, core_effects
from rollbook.systems import Action
from rollbook.systems.registry import installed, is_trusted, rulebook_of
from rollbook.systems.rulebook import tag_of
from rollbook_schemas.commands import Command
from rollbook_schemas.corrections import CharacterCorrected
from rollbook_schemas.events import CharacterCreated, Entry, Happening
from rollbook_schemas.play import EventData
from rollbook_schemas.rewinds import ActionRevised, Version


def _any_of(shapes: Iterable[type]) -> Any:
    return reduce(or_, shapes)


class Vocabulary:
    """Turns stored JSON into the system's own types."""

    def __init__(self, system: str) -> None:
        rulebook, common = rulebook_of(system), [each for each in core_commands() if each.action]
        actions = (*rulebook.actions, *(each.action for each in common if each.action))
        self.actions = {action.type: action for action in actions}
        self.game_events: set[type[EventData]] = {CharacterCreated, CharacterCorrected, *rulebook.events}
        self.game_events.update(*(each.events for each in common))
        # Events that need no reading back before they are stored, since tests show that they come back the same.
        self.trusted_events: set[type[EventData]] = set()
        if is_trusted(system):
            self.trusted_events = self.game_events - {CharacterCreated, CharacterCorrected}  # these hold untyped values
        self._events = {tag_of(shape): shape for shape in (*core_effects(), *rulebook.events)}
        self._game_event: Callable[[bytes], EventData] = msgspec.json.Decoder(_any_of(self.game_events)).decode
        self._entry: Callable[[bytes], Entry] = self._decoder(Entry)
        self.happening: Callable[[bytes], Happening] = self._decoder(Happening)

    def _decoder(self, envelope: type[msgspec.Struct]) -> Callable[[bytes], Any]:
        data = ("data", _any_of(self._events.values()))
        typed = msgspec.defstruct(envelope.__name__, [data], bases=(envelope,), kw_only=True)
        return msgspec.json.Decoder(typed).decode

    def entry(self, body: bytes) -> Entry:
        """A stored event, with the events that it quotes typed too."""
        entry = self._entry(body)
        if not isinstance(revised := entry.data, ActionRevised):
            return entry
        before, after = map(self._version, (revised.before, revised.after))
        return replace(entry, data=replace(revised, before=before, after=after))

    def _version(self, version: Version) -> Version:
        return replace(version, events=tuple(replace(line, data=self._event(line.data)) for line in version.events))

    def _event(self, fields: Any) -> EventData:
        return msgspec.convert(fields, self._events[fields["type"]])

    def read_back(self, event: EventData) -> EventData:
        """A rule's event as it will be once it has been stored and read again."""
        if type(event) in self.trusted_events:
            return event
        try:
            return self._game_event(msgspec.json.encode(event))
        except msgspec.ValidationError as error:
            fault = f"A rule gave a {type(event).__name__} that its rulebook's `events` don't allow: {error}"
            raise Unstorable(fault) from None

    def game_action(self, fields: dict[str, Any]) -> Action | None:
        return self.actions.get(fields["type"])

    def command(self, fields: dict[str, Any]) -> Command:
        return msgspec.convert(fields, self.actions[fields["type"]].command)


class _MissingVocabulary(Vocabulary):
    """For a system that is not installed. It reads the core's events, which tell who may see what, and no others."""

    def _decoder(self, envelope: type[msgspec.Struct]) -> Callable[[bytes], Any]:
        def decode(body: bytes) -> Any:
            event: Any = msgspec.json.decode(body, type=envelope)
            return replace(event, data=self._event(event.data))

        return decode

    def _event(self, fields: Any) -> EventData:
        return super()._event(fields) if fields["type"] in self._events else EventData()


@lru_cache(maxsize=256)  # bounded, since an archive can name any system
def vocabulary_of(system: str) -> Vocabulary:
    return Vocabulary(system) if system in installed() else _MissingVocabulary(system)
