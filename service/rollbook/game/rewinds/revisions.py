"""The events that record what a rewind changed, so that readers only ever fold forward.

An event has one audience, but an action or a sheet may have parts with several. The whole then goes to those who may
see all of it, after an excerpt for each wider audience.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from rollbook.game.evolve import evolve
from rollbook.game.kept_rolls import rolls_in
from rollbook.game.rewinds.edits import Revision, same_version
from rollbook.game.rewinds.timeline import Played
from rollbook.game.roster import oldest_first
from rollbook.game.secrets import GMS, PUBLIC, Viewer, audience_of_whole, narrowest, widest, widest_first
from rollbook.game.state import AnyCharacter, State
from rollbook.systems import Origin
from rollbook_schemas.events import DiceRolled
from rollbook_schemas.reported import RollReported
from rollbook_schemas.rewinds import ActionRevised, CharacterRevised, Line, TableRevised, Version
from rollbook_schemas.views import ActionChange


def text_of(version: Version) -> str | None:
    return "; ".join(line.text for line in version.events) or None


def change_of(revised: ActionRevised) -> ActionChange:
    before, after = revised.before, revised.after
    return ActionChange(revised.target, after.status, text_of(before), text_of(after), revised.why)


def whole(revision: Revision) -> ActionRevised:
    played = revision.played
    why_is_secret = revision.why_audience != PUBLIC
    versions = (played.current, revision.after)
    return ActionRevised(played.action, revision.why, why_is_secret, *versions, False, revision.dropped or UNSET)


def empty_excerpt(revision: Revision, why: str) -> ActionRevised:
    """An excerpt with nothing of the action in it. It can carry a reason, in an event that every reader knows."""
    before, after = (Version(each.status, ()) for each in (revision.played.current, revision.after))
    return ActionRevised(revision.played.action, why, False, before, after, excerpt=True)


def audience_of_command(today: State, played: Played, new: Iterable[Version]) -> str:
    """Who may know the action's command and dice, which go with its first event, as they are and in these versions."""
    firsts = [
        each for version in (played.original, played.current, *new) for each in played.audiences(today, version)[:1]
    ]
    return narrowest(*firsts) if firsts else GMS


def action_lines(today: State, revision: Revision) -> Iterator[Line]:
    """An excerpt for each audience that sees part of the change, and then the whole."""
    revised, played = whole(revision), revision.played
    of_command = audience_of_command(today, played, [revision.after])
    of_why = narrowest(of_command, revision.why_audience)
    parts = [of_command, of_why, *played.audiences(today, revised.before), *played.audiences(today, revised.after)]

    of_whole = narrowest(*parts)
    for audience in widest_first({*parts} - {of_whole}):
        viewer = Viewer(audience, today)
        before, after = (_seen_part(viewer, revision, each) for each in (revised.before, revised.after))
        if _looks_unchanged(revision, before, after):
            continue  # or it would tell them that a hidden thing bears on the action
        told = revised if viewer.sees(of_why) else replace(revised, why="The reason is hidden.", why_is_secret=False)
        dropped = revised.dropped if viewer.sees(of_command) else UNSET
        yield _action_line(replace(told, before=before, after=after, excerpt=True, dropped=dropped), audience, played)
    yield _action_line(revised, of_whole, played)


def changes_only_hidden_parts(today: State, revision: Revision, audience: str) -> bool:
    """Whether this audience sees the action's command, and nothing that the revision changes."""
    viewer = Viewer(audience, today)
    before, after = (_seen_part(viewer, revision, each) for each in (revision.played.current, revision.after))
    return after.command is not None and _looks_unchanged(revision, before, after)


def _looks_unchanged(revision: Revision, before: Version, after: Version) -> bool:
    if (before.status == "void") != (after.status == "void") or (revision.has_fresh_dice and after.command):
        return False
    return same_version(replace(before, status=after.status), after)


def _seen_part(viewer: Viewer, revision: Revision, version: Version) -> Version:
    """As much of a version as the viewer sees. To them it is `rejudged` only if that much differs from the original."""
    played, today = revision.played, viewer.today
    sees_command = viewer.sees(audience_of_command(today, played, [revision.after]))

    def seen(each: Version) -> Version:
        heard = zip(each.events, played.audiences(today, each), strict=True)
        lines = tuple(line for line, audience in heard if viewer.sees(audience))
        return replace(each, events=lines) if sees_command else Version(each.status, lines)

    part = seen(version)
    has_new_dice = sees_command and revision.has_fresh_dice and version is revision.after
    as_standing = replace(part, status="standing")
    if part.status == "rejudged" and not has_new_dice and same_version(as_standing, seen(played.original)):
        return as_standing
    return part


def _action_line(revised: ActionRevised, audience: str, played: Played) -> Line:
    change = change_of(revised)
    if played.is_being_inserted and played.insertion:
        where = f"{played.insertion.place} action {played.insertion.target}"
        text = f"Action {change.action} goes {where}" + (f": {change.after}" if change.after else ", and is void")
    elif change.status == "void":
        text = f"Action {change.action} is void: {change.before}"
    elif change.after is None:
        text = f"Action {change.action} is judged again, and what it now does is hidden"
    else:
        text = f"Action {change.action} {'is back' if revised.before.status == 'void' else 'now reads'}: {change.after}"
    if revised.dropped:
        text += f" (dropping {', '.join(f'the {die.face} on a d{die.sides}' for die in revised.dropped)})"
    subject = next((line.character for line in (*revised.after.events, *revised.before.events)), None)
    return Line(revised, text, audience, subject)


def state_lines(today: State, after: State, inserted: Sequence[Line]) -> Iterator[Line]:
    """The sheets and the table that a rewind changes.

    A client may fold an inserted event forward like any other, so what those touch is restated even if it is as it was.
    """
    inserted = [line for line in inserted if not _is_idle_roll(today, line)]

    def told(character_id: str | None) -> list[str]:
        return [line.audience for line in inserted if character_id in (None, line.character) or not line.character]

    ids = {*after.characters.differing_from(today.characters), *(line.character or "" for line in inserted)}
    if any(line.character is None for line in inserted):
        ids.update(each.id for each in after.characters.reached_by_table_events())
    known = (after.characters.get(id_) or today.characters.get(id_) for id_ in ids)
    for character in oldest_first(filter(None, known)):
        old, new = today.characters.get(character.id), after.characters.get(character.id)
        audiences = [*told(character.id), *_who_sees_a_change(today, old, new)]
        if audiences:
            yield from _only_for(widest(*audiences), _character_lines(today, old, new))
    audiences = _who_sees_a_change(today, today.table, after.table)
    if msgspec.to_builtins(after.table) or any(_changes_table(today, line) for line in inserted):
        audiences += told(None)
    if audiences:
        yield from _only_for(widest(*audiences), _table_lines(today, after.table))


def _who_sees_a_change(today: State, old: object, new: object) -> list[str]:
    """The audiences that can tell two states of a character, or of the table, apart."""
    if old == new:
        return []
    viewers = [Viewer(each, today) for each in {PUBLIC, GMS, *(roll.audience for roll in rolls_in((old, new)))}]
    return [each.audience for each in viewers if each.without_hidden_rolls(old) != each.without_hidden_rolls(new)]


def _changes_table(today: State, line: Line) -> bool:
    origin = Origin(0, line.audience, line.character)
    return today.rulebook.evolve_table(today.table, line.data, origin) is not today.table


def _is_idle_roll(today: State, line: Line) -> bool:
    """Whether it is a free or reported roll that the rulebook takes no notice of, as a plug-in might."""
    can_fold = line.character is None or line.character in today.characters
    return isinstance(line.data, DiceRolled | RollReported) and can_fold and evolve(today, 0, "", line) is today


def _only_for(audience: str, lines: Iterable[Line]) -> Iterator[Line]:
    return (replace(line, audience=narrowest(line.audience, audience)) for line in lines)


def _character_lines(today: State, old: AnyCharacter | None, new: AnyCharacter | None) -> Iterator[Line]:
    character = new or old
    assert character
    change: Literal["changed", "gone", "back"]
    if old and new:
        change, text = "changed", "The sheet of {} is revised"
    elif new:
        change, text = "back", "{} is back"
    else:
        change, text = "gone", "{} is gone"
    sheet = new.sheet if new else None
    revised = CharacterRevised(
        change, character.name, character.owner, character.secret, character.retired, False, sheet
    )
    if not (known := old or today.characters.gone.get(character.id)):
        text, revised = "{} is in the game", replace(revised, created=character.created, shows=character.shows)
    elif known.shows != character.shows:
        revised = replace(revised, shows=character.shows)
    line = Line(
        revised, text.format(character.name), GMS if character.secret else audience_of_whole(today, sheet), character.id
    )
    if line.audience != PUBLIC and not character.secret:
        excerpt = replace(revised, sheet=Viewer(PUBLIC, today).without_hidden_rolls(sheet), excerpt=True)
        yield replace(line, data=excerpt, audience=PUBLIC)
    yield line


def _table_lines(today: State, table: object) -> Iterator[Line]:
    text, audience = "The table is revised", audience_of_whole(today, table)
    if audience != PUBLIC:
        yield Line(TableRevised(Viewer(PUBLIC, today).without_hidden_rolls(table), excerpt=True), text, PUBLIC)
    yield Line(TableRevised(table, excerpt=False), text, audience)
