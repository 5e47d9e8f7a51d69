"""Making a character, and changing what is on their sheet."""

from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec import UNSET, to_builtins
from msgspec.structs import asdict, replace

from rollbook.systems import Character, Code, Dice, Fact, Refusal, did_you_mean
from rollbook.systems.generic.conditions import conditions_changed
from rollbook.systems.generic.moves.definitions import rules_of
from rollbook.systems.generic.moves.inputs import find_move, read_inputs
from rollbook.systems.generic.moves.playing import require_game
from rollbook.systems.generic.sheets import GenericScene, changed, track_settings, with_what_a_game_gives
from rollbook.systems.names import Named, find, is_among, normalized, require_each_once
from rollbook.validation import validated
from rollbook_schemas import generic
from rollbook_schemas.generic import MOST_OF_A_KIND, SavedMove, Sheet, SheetChanged, Track, TrackSetting

_BLANK = Sheet((), (), (), ())


def create(scene: GenericScene, command: generic.Create, _: Dice) -> Iterator[Fact]:
    require_each_once((each.name for each in command.tracks), "tracks")
    rules = rules_of(scene.options)
    change = SheetChanged((), command.stats, _usual_tracks(scene, command.tracks), (), command.moves)
    sheet = _changed(_BLANK, change)
    if rules:
        sheet = _changed(with_what_a_game_gives(replace(_BLANK, tracks=sheet.tracks), rules.game), change)
        change = replace(change, tracks=command.tracks)  # the game's own would only lengthen the sentence
    if fault := _fault(sheet):
        raise Refusal(f"{command.name} {fault}", Code.invalid_request)
    _require_playable(scene, sheet, command.moves)
    parts = _in_words(sheet, change)
    yield scene.create(command, sheet, f"enters with {', '.join(parts)}" if parts else "enters")


def admit(scene: GenericScene, character: Character[Sheet]) -> Sheet:
    """A sheet from another session meets the checks of a sheet change, and gets what a new character here gets."""
    given = validated(_without_tag(character.sheet), generic.WholeSheet, within="sheet")
    require_each_once(given.conditions, "conditions")
    sheet = _changed(_BLANK, SheetChanged((), given.stats, given.tracks, given.skills, given.moves))
    rules = rules_of(scene.options)
    has = {normalized(each.name) for each in chain[Named](sheet.stats, sheet.tracks)}
    lacking = tuple(each for each in _usual_tracks(scene) if normalized(each.name) not in has)
    sheet = changed(sheet, SheetChanged((), (), lacking, ()))
    sheet = with_what_a_game_gives(sheet, rules.game) if rules else sheet
    if fault := _fault(sheet):
        raise character.refusal(fault, Code.invalid_request)
    try:
        _require_playable(scene, sheet, given.moves)
    except Refusal as refusal:
        advice = "Give this session the character's game first, or take the move out of the file's `moves`."
        raise Refusal(f"{refusal.detail} {advice}", refusal.code, field="sheet.moves") from None
    return replace(sheet, conditions=given.conditions)


def _without_tag(sheet: Sheet) -> dict[str, object]:
    return {name: value for name, value in to_builtins(sheet).items() if name != "system"}


def _usual_tracks(scene: GenericScene, own: Sequence[TrackSetting] = ()) -> tuple[TrackSetting, ...]:
    """The game's tracks, the session's, and then a character's own."""
    rules = rules_of(scene.options)
    settings: dict[str, TrackSetting] = {}
    for setting in (*(track_settings(rules.game) if rules else ()), *scene.options.tracks, *own):
        name = normalized(setting.name)
        settings[name] = _overridden(settings[name], setting) if name in settings else setting
    return tuple(settings.values())


def _overridden(usual: TrackSetting, own: TrackSetting) -> TrackSetting:
    """A track as the game or the session gives it, with the fields that a character gives in their place."""
    return replace(usual, **{field: value for field, value in asdict(own).items() if value is not UNSET})


def _require_playable(scene: GenericScene, sheet: Sheet, saved_moves: Sequence[SavedMove]) -> None:
    for saved in saved_moves:
        rules = require_game(scene)
        try:
            read_inputs(rules, find_move(rules, sheet, saved.name)[0], sheet, scene.dialect, saved.inputs)
        except Refusal as refusal:
            raise Refusal(f"'{saved.name}' can't be saved. {refusal.detail}", refusal.code, field="moves") from None


def change_sheet(scene: GenericScene, command: generic.ChangeSheet, _: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    change = SheetChanged(command.remove, command.stats, command.tracks, command.skills, command.moves or UNSET)
    if not (change.removed or change.stats or change.tracks or change.skills or change.moves):
        raise Refusal("Give at least one of `stats`, `tracks`, `skills`, `moves` and `remove`.", Code.invalid_request)
    old = character.sheet
    known = [each.name for each in chain[Named](old.stats, old.tracks, old.skills, old.moves or ())]
    for name in change.removed:
        if not is_among(name, known):
            raise character.refusal(f"has no stat, track or skill '{name}'.{did_you_mean(name, known)}")
    if fault := _fault(sheet := _changed(old, change)):
        raise character.refusal(fault)
    _require_playable(scene, sheet, command.moves)
    parts = [*(f"no {name}" for name in change.removed), *_in_words(sheet, change)]
    yield character.fact(change, f"now has {', '.join(parts)}")


def _changed(sheet: Sheet, change: SheetChanged) -> Sheet:
    for field in ("stats", "tracks", "skills", "moves"):
        require_each_once((each.name for each in getattr(change, field) or ()), field)
    return changed(sheet, change)


def _fault(sheet: Sheet) -> str | None:
    """What would be wrong with this sheet, in words that follow its character's name."""
    if max(map(len, (sheet.stats, sheet.tracks, sheet.skills, sheet.moves or ()))) > MOST_OF_A_KIND:
        return f"can have at most {MOST_OF_A_KIND} each of stats, tracks, skills and saved moves."
    stats = {normalized(each.name) for each in sheet.stats}
    for track in sheet.tracks:
        if normalized(track.name) in stats:
            return f"can't have both a stat and a track '{track.name}', since a formula could mean either."
        if not track.min <= track.current <= (track.current if track.max is None else track.max):
            return f"can't have {_track_in_words(track)}: its `current` must lie from its `min` to its `max`."
    return None


def _in_words(sheet: Sheet, change: SheetChanged) -> list[str]:
    tracks = filter(None, (find(each.name, sheet.tracks) for each in change.tracks))
    stats = (f"{each.name} {each.value}" for each in change.stats)
    return [
        *stats,
        *map(_track_in_words, tracks),
        *(each.name for each in chain[Named](change.skills, change.moves or ())),
    ]


def _track_in_words(track: Track) -> str:
    most, least = "" if track.max is None else f" of {track.max}", f" (from {track.min})" if track.min else ""
    name = f"{track.name}:" if track.name[-1].isdigit() else track.name  # or two numbers would run together
    return f"{name} {track.current}{most}{least}"


def change_conditions(scene: GenericScene, command: generic.ChangeConditions, _: Dice) -> Iterator[Fact]:
    """One that is there already, or gone already, is no mistake: a tabletop that mirrors its own may not know."""
    character = scene.character(command.character)
    if not (command.add or command.remove):
        raise Refusal("Give at least one condition in `add` or `remove`.", Code.invalid_request, field="add")
    require_each_once(command.add + command.remove, "add")
    has = {normalized(name): name for name in character.sheet.conditions}
    added = tuple(name for name in command.add if normalized(name) not in has)
    removed = tuple(has[normalized(name)] for name in command.remove if normalized(name) in has)
    if len(has) + len(added) - len(removed) > MOST_OF_A_KIND:
        raise character.refusal(f"can have at most {MOST_OF_A_KIND} conditions.", Code.limit_reached)
    yield conditions_changed(character, added, removed)
