"""A generic sheet: its health and numbers, and how events and options change it."""

from collections.abc import Iterable
from itertools import chain

from msgspec import UNSET
from msgspec.structs import replace

from rollbook.systems import Origin, Refusal, Scene
from rollbook.systems.generic.moves.definitions import rules_of
from rollbook.systems.names import Named, NamedT, find, is_among, normalized
from rollbook_schemas import generic
from rollbook_schemas.games import Game
from rollbook_schemas.generic import Options, Sheet, Stat, Table, Track, TrackSetting
from rollbook_schemas.play import EventData, Health, Modifier, NamedValue

GenericScene = Scene[Sheet, Table, Options]


def health(sheet: Sheet, options: Options) -> Health:
    track = find(options.health, sheet.tracks)
    current, full = (track.current, track.current if track.max is None else track.max) if track else (0, 0)
    if is_dead(sheet, options):
        return Health(current, full, "dead")
    if track and current <= track.min:
        return Health(current, full, "out")
    return Health(current, full, "hurt" if current < full else "ok")


def is_dead(sheet: Sheet, options: Options) -> bool:
    dead = options.game.dead if isinstance(options.game, Game) else None
    return dead is not None and is_among(dead, sheet.conditions)


def numbers(sheet: Sheet, options: Options) -> list[Modifier]:
    """What a formula may read: stats, derived stats, and each track's current value."""
    stats = (Modifier(each.name, each.value) for each in sheet.stats)
    worked_out = (Modifier(each.name, int(each.value)) for each in derived(sheet, options))
    return [*stats, *worked_out, *(Modifier(each.name, each.current) for each in sheet.tracks)]


def derived(sheet: Sheet, options: Options) -> tuple[NamedValue, ...]:
    try:
        rules = rules_of(options)
    except Refusal:  # an imported log may hold any definition, and its sheets must still show
        return ()
    return rules.derived_of(sheet) if rules else ()


def fit(sheet: Sheet, old: Options, new: Options) -> Sheet:
    """A game that the table adopts or edits gives the sheet whatever stats and tracks it lacks."""
    return with_what_a_game_gives(sheet, new.game) if isinstance(new.game, Game) and new.game != old.game else sheet


def with_what_a_game_gives(sheet: Sheet, game: Game) -> Sheet:
    has = {normalized(each.name) for each in chain[Named](sheet.stats, sheet.tracks)}
    stats = [Stat(each.name, each.default) for each in game.stats if each.derived is None]
    tracks = [_set(None, setting) for setting in track_settings(game)]
    return replace(
        sheet,
        stats=(*sheet.stats, *(each for each in stats if normalized(each.name) not in has)),
        tracks=(*sheet.tracks, *(each for each in tracks if normalized(each.name) not in has)),
    )


def track_settings(game: Game) -> list[TrackSetting]:
    return [TrackSetting(each.name, each.current, each.min, each.max) for each in game.tracks]


def evolve(sheet: Sheet, event: EventData, origin: Origin) -> Sheet:
    match event:
        case generic.MoveMade() if event.values is not None:
            kept = generic.OpenRoll(event.of or origin.action, origin.audience, event.move, event.targets, event.values)
            return replace(sheet, open_roll=kept)
        case generic.MoveMade() if sheet.open_roll:
            return replace(sheet, open_roll=UNSET)
        case generic.Wounded():
            buffered = _shifted(sheet, event.buffer, -event.buffered) if event.buffer else sheet
            return _shifted(buffered, event.track, -event.taken)
        case generic.Healed():
            return _shifted(sheet, event.track, event.healed)
        case generic.TrackChanged():
            return _shifted(sheet, event.track, event.changed)
        case generic.SkillPurchased():
            skills = (*sheet.skills, generic.Skill(event.name, event.price))
            return replace(_shifted(sheet, event.track, -event.price), skills=skills)
        case generic.ConditionsChanged():
            remaining = (each for each in sheet.conditions if each not in event.removed)
            return replace(sheet, conditions=(*remaining, *event.added))
        case generic.SheetChanged():
            return changed(sheet, event)
    return sheet


def _shifted(sheet: Sheet, name: str, by: int) -> Sheet:
    tracks = (replace(each, current=each.current + by) if each.name == name else each for each in sheet.tracks)
    return replace(sheet, tracks=tuple(tracks))


def changed(sheet: Sheet, change: generic.SheetChanged) -> Sheet:
    gone = set(map(normalized, change.removed))

    def kept(items: Iterable[NamedT]) -> dict[str, NamedT]:
        return {normalized(each.name): each for each in items if normalized(each.name) not in gone}

    def updated(old: dict[str, NamedT], new: Iterable[NamedT]) -> tuple[NamedT, ...]:
        for each in new:  # what is there keeps its place and its spelling
            key = normalized(each.name)
            old[key] = replace(each, name=old[key].name) if key in old else each  # type: ignore[type-var]
        return tuple(old.values())

    tracks = kept(sheet.tracks)
    return replace(
        sheet,
        stats=updated(kept(sheet.stats), change.stats),
        tracks=updated(tracks, [_set(tracks.get(normalized(each.name)), each) for each in change.tracks]),
        skills=updated(kept(sheet.skills), change.skills),
        moves=updated(kept(sheet.moves or ()), change.moves or ()) or UNSET,
    )


def _set(old: Track | None, setting: TrackSetting) -> Track:
    old_min, old_max = (old.min, old.max) if old else (0, None)
    least = old_min if setting.min is UNSET else setting.min
    most = old_max if setting.max is UNSET else setting.max
    if setting.current is not UNSET:
        current = setting.current
    elif old:
        current = max(least, old.current if most is None else min(old.current, most))
    else:
        current = least if most is None else most
    return Track(setting.name, current, least, most)
