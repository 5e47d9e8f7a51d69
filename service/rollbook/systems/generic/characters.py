"""Making a character, and changing what is on their sheet."""

from collections.abc import Iterator
from itertools import chain

from msgspec import UNSET
from msgspec.structs import asdict, replace

from rollbook.systems import Code, Dice, Fact, Refusal, did_you_mean
from rollbook.systems.generic.sheets import GenericScene, changed
from rollbook.systems.names import Named, find, folded, require_each_once
from rollbook_schemas import generic
from rollbook_schemas.generic import MOST_OF_A_KIND, Sheet, SheetChanged, Track

_BLANK = Sheet((), (), (), ())


def create(scene: GenericScene, command: generic.Create, _: Dice) -> Iterator[Fact]:
    require_each_once((each.name for each in command.tracks), "tracks")
    settings = {folded(each.name): each for each in scene.options.tracks}
    for own in command.tracks:
        name = folded(own.name)
        given = {field: value for field, value in asdict(own).items() if value is not UNSET}
        settings[name] = replace(settings[name], **given) if name in settings else own
    change = SheetChanged((), command.stats, tuple(settings.values()), ())
    if fault := _fault(sheet := _changed(_BLANK, change)):
        raise Refusal(f"{command.name} {fault}", Code.invalid_request)
    parts = _in_words(sheet, change)
    yield scene.create(command, sheet, f"enters with {', '.join(parts)}" if parts else "enters")


def change_sheet(scene: GenericScene, command: generic.ChangeSheet, _: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    change, old = SheetChanged(command.remove, command.stats, command.tracks, command.skills), character.sheet
    if not (change.removed or change.stats or change.tracks or change.skills):
        raise Refusal("Give at least one of `stats`, `tracks`, `skills` and `remove`.", Code.invalid_request)
    known = [each.name for each in chain[Named](old.stats, old.tracks, old.skills)]
    for name in change.removed:
        if folded(name) not in map(folded, known):
            raise character.refusal(f"has no stat, track or skill '{name}'.{did_you_mean(name, known)}")
    if fault := _fault(sheet := _changed(old, change)):
        raise character.refusal(fault)
    parts = [*(f"no {name}" for name in change.removed), *_in_words(sheet, change)]
    yield character.fact(change, f"now has {', '.join(parts)}")


def _changed(sheet: Sheet, change: SheetChanged) -> Sheet:
    for field in ("stats", "tracks", "skills"):
        require_each_once((each.name for each in getattr(change, field)), field)
    return changed(sheet, change)


def _fault(sheet: Sheet) -> str | None:
    """What would be wrong with this sheet, in words that follow its character's name."""
    if max(map(len, (sheet.stats, sheet.tracks, sheet.skills))) > MOST_OF_A_KIND:
        return f"can have at most {MOST_OF_A_KIND} each of stats, tracks and skills."
    stats = {folded(each.name) for each in sheet.stats}
    for track in sheet.tracks:
        if folded(track.name) in stats:
            return f"can't have both a stat and a track '{track.name}', since a formula could mean either."
        if not track.min <= track.current <= (track.current if track.max is None else track.max):
            return f"can't have {_track_in_words(track)}: its `current` must lie from its `min` to its `max`."
    return None


def _in_words(sheet: Sheet, change: SheetChanged) -> list[str]:
    tracks = filter(None, (find(each.name, sheet.tracks) for each in change.tracks))
    stats = (f"{each.name} {each.value}" for each in change.stats)
    return [*stats, *map(_track_in_words, tracks), *(each.name for each in change.skills)]


def _track_in_words(track: Track) -> str:
    most, least = "" if track.max is None else f" of {track.max}", f" (from {track.min})" if track.min else ""
    return f"{track.name} {track.current}{most}{least}"


def change_conditions(scene: GenericScene, command: generic.ChangeConditions, _: Dice) -> Iterator[Fact]:
    """One that is there already, or gone already, is no mistake: a tabletop that mirrors its own may not know."""
    character = scene.character(command.character)
    if not (command.add or command.remove):
        raise Refusal("Give at least one condition in `add` or `remove`.", Code.invalid_request, field="add")
    require_each_once(command.add + command.remove, "add")
    has = {folded(name): name for name in character.sheet.conditions}
    added = tuple(name for name in command.add if folded(name) not in has)
    removed = tuple(has[folded(name)] for name in command.remove if folded(name) in has)
    if len(has) + len(added) - len(removed) > MOST_OF_A_KIND:
        raise character.refusal(f"can have at most {MOST_OF_A_KIND} conditions.", Code.limit_reached)
    words = [f"is {how} {', '.join(names)}" for how, names in (("now", added), ("no longer", removed)) if names]
    yield character.fact(generic.ConditionsChanged(added, removed), ", and ".join(words) or "has the same conditions")
