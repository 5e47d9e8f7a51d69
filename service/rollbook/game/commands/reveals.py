"""Showing a hidden action to everybody."""

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext
from rollbook.game.declarations import declare, effect
from rollbook.game.kept_rolls import with_rolls
from rollbook.game.past import History, PastAction
from rollbook.game.rewinds.timeline import first_version
from rollbook.game.secrets import PUBLIC, audience_for_characters, told_of
from rollbook.game.state import State
from rollbook.systems import ActsOnRoll, Origin
from rollbook_schemas.commands import Reveal
from rollbook_schemas.events import Entry, Revealed
from rollbook_schemas.play import KeptRoll
from rollbook_schemas.rewinds import ActionRevised, Line, Ruled
from rollbook_schemas.views import RevealedAction, RevealPreview


@declare("POST /reveals", Revealed, Revealed, tag="Disputes")
async def reveal_action(context: CommandContext[Reveal], history: History) -> list[Line]:
    return [context.line(each.event, each.words) for each in await _openings(context, history)]


async def preview(context: CommandContext[Reveal], history: History) -> RevealPreview:
    openings = await _openings(context, history)
    actions = {each.action: each for opening in openings for each in opening.actions}
    characters = {id_ for each in openings for id_ in (*each.event.characters, *(each.event.met or ()))}
    entries = sorted((entry for each in openings for entry in each.entries), key=attrgetter("seq"))
    announcements = [context.line(each.event, each.words).text for each in openings]
    return RevealPreview([actions[number] for number in sorted(actions)], sorted(characters), entries, announcements)


class _Opening(NamedTuple):
    """What the reveal of one action opens."""

    event: Revealed
    words: str
    actions: list[RevealedAction]
    entries: list[Entry]


async def _openings(context: CommandContext[Reveal], history: History) -> list[_Opening]:
    target, sitting = context.command.target, context.command.sitting
    openings: list[_Opening] = []
    opened: set[int] = set()
    for seq in [target] if target else await history.hidden_rolls(sitting or 0, limits.ROLLS_PER_REVEAL):
        if seq not in opened and (opening := await _opening(context.state, history, seq, opened)):
            openings.append(opening)
            opened.update(opening.event.seqs)
    if not openings:
        what = f"action {target}" if target else f"every roll of sitting {sitting}"
        raise Refusal(f"Everybody can see {what} already.", Code.nothing_to_change)
    return openings


async def _opening(state: State, history: History, seq: int, opened: set[int]) -> _Opening | None:
    """What a reveal opens: an action, its luck and rerolls, and the rewinds of them all, to show it as it now stands.

    The GM has chosen to show the secret characters in the action itself, and no others.
    """
    action = await history.action(seq)
    if isinstance(action.first.data, Ruled):  # its other events quote other actions, and secret sheets
        action = replace(action, entries=_own_words(action))
    actions = [action, *await history.acting_on(action.number)]
    revisions = [await history.revisions(each.number) for each in actions]
    told = (each for past in (action, *revisions[0]) for entry in past.entries for each in _told_of(entry))
    shown = set(filter(state.is_secret, told))

    def may_show(*characters: str) -> bool:
        return audience_for_characters(state, *set(characters) - shown) == PUBLIC

    seqs = {
        entry.seq
        for past in chain(actions, *revisions)
        for entry in past.entries
        if past.audience(entry) != PUBLIC and may_show(*_told_of(entry)) and (past is action or _is_plain(entry))
    }
    rewinds = [await history.action(number) for number in {past.first.action for past in chain(*revisions)}]
    seqs.update(each for rewind in rewinds for each in _ruling_to_open(rewind, seqs | opened))
    if not (seqs := seqs - opened):
        return None

    standing = [_as_it_stands(past, its_revisions) for past, its_revisions in zip(actions, revisions, strict=True)]
    follow_ups = (line for lines in standing[1:] for line in lines if isinstance(line.data, ActsOnRoll))
    announced = [*standing[0][:1], *(line for line in follow_ups if may_show(*told_of(line)))]
    result = f": {'; '.join(line.text for line in announced)}" if standing[0] else ", which is void"
    everything = (entry for past in chain(actions, *revisions, rewinds) for entry in past.entries)
    entries = list({entry.seq: entry for entry in everything if entry.seq in seqs}.values())
    touched = {entry.action for entry in entries} | {
        entry.data.target for entry in entries if isinstance(entry.data, ActionRevised)
    }
    listed = [
        RevealedAction(past.number, "; ".join(each.text for each in lines or _own_words(past)), past.status)
        for past, lines in [*zip(actions, standing, strict=True), *((rewind, ()) for rewind in rewinds)]
        if past.number in touched and (past not in rewinds or past.number in seqs)
    ]
    met = _unmet_named_in(state, entries, standing[0][:1]) - shown
    event = Revealed(action.number, tuple(sorted(seqs)), tuple(sorted(shown)), tuple(sorted(met)) or UNSET)
    return _Opening(event, f"reveals action {action.number}{result}", listed, entries)


def _unmet_named_in(state: State, entries: list[Entry], announced: Sequence[Line]) -> set[str]:
    """The characters who show nothing, and whose ids these events hold, as an attack holds its target's."""
    held = msgspec.json.encode([[(each.data, each.command) for each in entries], announced])
    unmet = (each.id for each in state.characters.values() if each.shows == "nothing")
    return {id_ for id_ in unmet if f'"{id_}"'.encode() in held}


def _as_it_stands(action: PastAction, revisions: list[PastAction]) -> Sequence[Line]:
    latest = revisions[-1].entries[-1].data if revisions else None
    return (latest.after if isinstance(latest, ActionRevised) else first_version(action.entries)).events


def _is_plain(entry: Entry) -> bool:
    """Whether it tells only of its action, with no other secret and no ruling's reason in it."""
    return not (isinstance(entry.data, ActionRevised) and (entry.data.why_is_secret or entry.data.ruling))


def _own_words(rewind: PastAction) -> list[Entry]:
    """A rewind's first event, and the one with its reason if that is another."""
    ruled = rewind.first.data
    return list(rewind.entries[: 2 if isinstance(ruled, Ruled) and ruled.reason_is_hidden else 1])


def _ruling_to_open(rewind: PastAction, opening: set[int]) -> list[int]:
    """A rewind's own words, once all the actions that it was aimed at are open. A reason that it hid stays hidden."""
    ruled = rewind.first.data
    assert isinstance(ruled, Ruled)
    accounts = [(each, data) for each in rewind.entries if isinstance(data := each.data, ActionRevised)]
    revised = {data.target for _, data in accounts}
    aimed_at = revised & {ruled.target, *ruled.also, *(ruled.inserted or ())} or revised
    is_open = ((data, rewind.audience(each) == PUBLIC or each.seq in opening) for each, data in accounts)
    if not aimed_at <= {data.target for data, seen in is_open if seen and data.after.command}:
        return []
    words = _own_words(rewind)
    if rewind.first.command.get("visibility", "public") != "public":
        words.pop()
    return [entry.seq for entry in words if rewind.audience(entry) != PUBLIC]


def _told_of(entry: Entry) -> Iterator[str]:
    if isinstance(entry.data, ActionRevised):
        yield from told_of(*entry.data.before.events, *entry.data.after.events)
    elif entry.character:
        yield entry.character


@effect
def _revealed(state: State, event: Revealed, _: Origin) -> State:
    def opened(roll: KeptRoll) -> KeptRoll:
        return replace(roll, audience=PUBLIC) if roll.action == event.target else roll

    def with_opened_rolls(sheet: Any) -> Any:
        return sheet if (changed := with_rolls(sheet, opened)) == sheet else changed

    named = filter(None, map(state.characters.get, (*event.characters, *(event.met or ()))))
    state = state.with_characters(*(replace(each, shows="name") for each in named if each.shows == "nothing"))
    return replace(
        state.with_sheets(state.characters.values(), with_opened_rolls),
        table=with_rolls(state.table, opened),
        disputes=tuple(replace(each, audience=PUBLIC) if each.seq in event.seqs else each for each in state.disputes),
    )
