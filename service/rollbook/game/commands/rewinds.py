"""The command that rewinds, and how its events set the state. What a rewind comes to is in `game/rewinds/`."""

import msgspec
from msgspec.structs import asdict, replace

from rollbook.game.context import CommandContext, Decided
from rollbook.game.declarations import Committed, declare, effect
from rollbook.game.past import History
from rollbook.game.rewinds.dry_run import voided_and_rejudged
from rollbook.game.rewinds.revisions import change_of
from rollbook.game.rewinds.ruling import Ruling
from rollbook.game.state import State
from rollbook.systems import Character, Origin
from rollbook_schemas.events import DisputeSettled, HealthChanged
from rollbook_schemas.rewinds import ActionRevised, CharacterRevised, InsertionRefused, Rewind, Ruled, TableRevised
from rollbook_schemas.views import ActionReply, Preview, RewindReply

_FOLLOWING = (ActionRevised, CharacterRevised, TableRevised, HealthChanged, DisputeSettled)


def _with_changes(reply: ActionReply, committed: Committed) -> RewindReply:
    [inserted] = (list(event.inserted or ()) for event in committed.events if isinstance(event, Ruled))
    wholes = (event for event in committed.events if isinstance(event, ActionRevised) and not event.excerpt)
    voided, rejudged = voided_and_rejudged(map(change_of, wholes))
    rejudged = [change for change in rejudged if change.action not in inserted]
    return RewindReply(**asdict(reply), voided=voided, rejudged=rejudged, inserted=inserted)


@declare("POST /rewinds", Ruled, *_FOLLOWING, tag="Rewinds", reply=_with_changes)
async def rewind(context: CommandContext[Rewind], history: History) -> list[Decided]:
    return await history.run_paced((await Ruling.load(context, history)).actions())


async def preview(context: CommandContext[Rewind], history: History) -> Preview:
    return await history.run_paced((await Ruling.load(context, history)).preview())


@effect
def _insertion_refused(state: State, event: InsertionRefused, _: Origin) -> State:
    """It changes nothing. It is declared here because no command lists it: it is part of an inserted action."""
    return state


@effect
def _character_revised(state: State, event: CharacterRevised, origin: Origin) -> State:
    id_ = origin.character or ""
    old = state.characters.get_even_gone(id_)
    if not old:
        if not event.created:
            raise KeyError(id_)
        old = Character(id_, event.name, None, False, False, event.created, None)
    if event.change == "gone":
        return replace(state, characters=state.characters.with_gone(old))
    sheet = _typed(event.sheet, state.rulebook.sheet, old.sheet, is_excerpt=event.excerpt)
    flags = {"owner": event.owner, "secret": event.secret, "retired": event.retired}
    return state.with_characters(replace(old, name=event.name, sheet=sheet, shows=event.shows or old.shows, **flags))


@effect
def _table_revised(state: State, event: TableRevised, _: Origin) -> State:
    return replace(state, table=_typed(event.table, state.rulebook.table, state.table, is_excerpt=event.excerpt))


def _typed(new: object, shape: type, old: object, *, is_excerpt: bool) -> object:
    try:
        return msgspec.convert(new, shape)
    except msgspec.ValidationError:
        if is_excerpt:  # it lacks a hidden roll that its type requires, and the whole comes next
            return old
        raise
