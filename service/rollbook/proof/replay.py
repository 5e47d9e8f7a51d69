"""Reads a verified archive as a game: action by action, with the state that each leaves."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from rollbook.errors import MALFORMED
from rollbook.game.evolve import fold
from rollbook.game.state import State
from rollbook.game.vocabulary import vocabulary_of
from rollbook.proof.chain import ChainLink
from rollbook.proof.chained import ChainedAction
from rollbook.proof.consistency import Consistency
from rollbook.proof.lines import BadArchive
from rollbook.proof.verifier import Verifier
from rollbook.systems.registry import require_installed
from rollbook_schemas.events import Entry, SessionCreated


class _Opening(Struct):
    data: SessionCreated


class _Unfinished:
    """An action whose last event may be yet to come."""

    def __init__(self, state: State, line: int, consistency: Consistency) -> None:
        self.state = self._before = state
        self._first_line, self._consistency = line, consistency
        self._entries: list[Entry] = []
        self._links: list[ChainLink] = []

    def add(self, entry: Entry, link: ChainLink) -> None:
        before, self.state = self.state, fold(self.state, [entry])
        self._consistency.check_event(entry, link.body, before, self.state)
        self._entries.append(entry)
        self._links.append(link)

    def finish(self) -> ChainedAction:
        action = ChainedAction(self._entries, self._links, self._before, self.state)
        try:
            self._consistency.check_action(action)
        except MALFORMED as error:
            raise _blame(error, self._first_line, self._entries[0].seq) from None
        return action


def actions(verifier: Verifier) -> Iterator[ChainedAction | None]:
    """Refuses an archive that has anything hidden, or whose events make no game.

    It gives None within an action, so that its caller can give way to other sessions during a long one.
    """
    action, consistency = None, Consistency()
    for link in verifier.links():
        line, seq = verifier.line, verifier.counts.events
        if link is None:
            raise BadArchive("this event is hidden, and only a GM's archive has every event", line, seq)
        finished = None
        try:
            action = action or _Unfinished(_blank_state(verifier.session, link), line, consistency)
            entry = vocabulary_of(action.state.system).entry(link.body)
            if entry.action == seq > 1:
                finished, action = action.finish(), _Unfinished(action.state, line, consistency)
            action.add(entry, link)
        except MALFORMED as error:
            raise _blame(error, line, seq) from None
        yield finished
    assert action, "the verifier passes no archive without events"
    last = action.finish()
    try:
        consistency.check_end()
    except ValueError as error:
        raise _blame(error, verifier.line, last.head.seq) from None
    yield last


def _blank_state(session: str, first: ChainLink) -> State:
    state = State(session, msgspec.json.decode(first.body, type=_Opening).data.system)
    require_installed(state.system)
    return state


def _blame(error: Exception, line: int, seq: int) -> BadArchive:
    reason = error if isinstance(error, ValueError) else repr(error)
    return BadArchive(f"no game can go on from this event ({reason})", line, seq)
