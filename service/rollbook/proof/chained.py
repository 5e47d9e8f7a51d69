"""An action once its events are numbered and hashed."""

import msgspec
from msgspec import Struct

from rollbook.errors import Unstorable
from rollbook.game.declarations import Declaration
from rollbook.game.kept_rolls import rolls_in
from rollbook.game.state import State
from rollbook.game.vocabulary import vocabulary_of
from rollbook.proof.chain import ChainLink, canonical
from rollbook.proof.lines import require_archivable
from rollbook_schemas.events import Entry
from rollbook_schemas.views import Head

MOST_SMALL = 100  # events in an action, or characters in a session for an action that concerns them all


class ChainedAction(Struct, frozen=True):
    """Its events, their links in the chain, and the states on either side of it."""

    entries: list[Entry]
    links: list[ChainLink]
    before: State
    after: State

    @property
    def number(self) -> int:
        return self.entries[-1].action

    @property
    def head(self) -> Head:
        return Head(self.entries[-1].seq, self.links[-1].hash.hex())

    @property
    def bytes(self) -> int:
        return sum([len(link.body) for link in self.links])

    @property
    def is_large(self) -> bool:
        """Whether work on it may take more than a few milliseconds."""
        if len(self.entries) > MOST_SMALL:
            return True
        is_about_everybody = self.after.options is not self.before.options or self.after.sitting != self.before.sitting
        return is_about_everybody and len(self.after.characters) > MOST_SMALL


def together(actions: list[ChainedAction]) -> ChainedAction:
    """The actions that one command made, as its reply shows them. The last gives them its number."""
    if len(actions) == 1:
        return actions[0]
    entries = [entry for action in actions for entry in action.entries]
    links = [link for action in actions for link in action.links]
    return ChainedAction(entries, links, actions[0].before, actions[-1].after)


def require_readable_event(system: str, entry: Entry, body: bytes) -> None:
    """Fails unless a restarted server, and any verifier, could read this event's bytes."""
    vocabulary = vocabulary_of(system)
    try:
        if type(entry.data) not in vocabulary.trusted_events:
            vocabulary.entry(body)
        require_archivable(body)
    except ValueError as error:
        raise Unstorable(f"An event could not be read back: {error}") from None


def require_readable_action(action: ChainedAction, declaration: Declaration) -> None:
    """Fails unless an import would take these events for this command, and a snapshot could hold what they leave."""
    if not action.entries[0].inserted and not declaration.may_give([entry.data for entry in action.entries]):
        raise Unstorable(f"The events are not those that {declaration.name} declares.")
    trusted = vocabulary_of(action.after.system).trusted_events
    if any(type(entry.data) not in trusted for entry in action.entries):
        require_readable_state(action.before, action.after)


def require_readable_state(before: State, after: State) -> None:
    """Fails unless the sheets and the shared state that differ between the two could be stored and read again."""
    for character in after.changed_since(before):
        _require_readable(character.sheet, after.rulebook.sheet)
    if after.table is not before.table:
        _require_readable(after.table, after.rulebook.table)


def _require_readable(value: object, shape: type) -> None:
    try:
        again: object = msgspec.json.decode(canonical(value), type=shape)
    except msgspec.ValidationError as error:
        raise Unstorable(f"A {shape.__name__} could not be read back: {error}") from None
    if again != value and len(rolls_in(again)) < len(rolls_in(value)):
        raise Unstorable(
            f"A {shape.__name__} keeps a roll in a field that is not typed so, where it would not stay hidden."
        )
