"""What a wound, a heal or a plain change does to a track, in a move or by itself."""

from typing import Any, NamedTuple

from rollbook.systems import Character, Fact
from rollbook.systems.generic.moves.rules import Rules
from rollbook.systems.generic.moves.scope import Scope, Variable
from rollbook.systems.names import find, normalized
from rollbook_schemas import generic
from rollbook_schemas.games import LARGEST
from rollbook_schemas.generic import Options, Sheet, Track


class Points(NamedTuple):
    """The points of a wound or a heal, before anything changes them."""

    amount: int
    halved: bool = False
    kind: str | None = None
    words: str = ""  # where they come from, if they are no plain number
    fields: dict[str, Any] | None = None  # the same, as fields of the event


def wounded(character: Character[Sheet], track: Track, points: Points, options: Options, rules: Rules | None) -> Fact:
    is_health = normalized(track.name) == normalized(options.health)
    amount, steps = _halved(points)
    amount, conditions = _through_conditions(character, amount, points.kind, rules, steps, is_health=is_health)
    rule = find(track.name, rules.game.tracks) if rules else None
    buffer = find(rule.buffer, character.sheet.tracks) if rule and rule.buffer else None
    buffered = min(amount, buffer.current - buffer.min) if buffer else 0
    left = track.current - track.min
    taken = min(amount - buffered, left)

    event = generic.Wounded(
        track=track.name,
        amount=amount,
        taken=taken,
        lost=amount - buffered - taken,
        halved=points.halved,
        kind=points.kind,
        buffer=buffer.name if buffer and buffered else None,
        buffered=buffered,
        **points.fields or {},
    )
    details = _details(points, steps, always=bool(buffered))
    if buffered:
        details += f"; {buffered} from {event.buffer}"
    if not event.lost:
        words = f"loses {_so_many(taken, track)}"
    elif taken:
        words, details = f"loses their last {taken} {track.name}", details or f"of {amount}"
    else:
        words, details = f"has no {track.name} left to lose", details or str(amount)
    words += f" ({details})" if details else ""
    words += f" [{', '.join(conditions)}]" if conditions else ""
    if is_health and taken and taken == left:
        words += ", and is down"
    return character.fact(event, words, tells_of_sheet=True)


def healed(character: Character[Sheet], track: Track, points: Points, options: Options) -> Fact:
    amount, steps = _halved(points)
    gained = min(amount, room_in(track))
    event = generic.Healed(
        track=track.name,
        amount=amount,
        healed=gained,
        lost=amount - gained,
        halved=points.halved,
        **points.fields or {},
    )
    verb = "regains" if normalized(track.name) == normalized(options.health) else "gains"
    details = _details(points, steps) or (f"of {amount}" if event.lost else "")
    words = f"{verb} {_so_many(gained, track)}" + (f" ({details})" if details else "")
    return character.fact(event, words + (", and is at the maximum" if event.lost else ""), tells_of_sheet=True)


def changed(character: Character[Sheet], track: Track, by: int, rules: Rules | None = None) -> Fact:
    """Moves a track as far as its end."""
    moved = max(track.min - track.current, min(by, room_in(track)))
    event = generic.TrackChanged(track.name, by, moved, lost=by - moved)
    words = f"{'loses' if by < 0 else 'gains'} {_so_many(abs(moved), track)}"
    if event.lost > 0:
        words += f" (of {by}), and is at the maximum"
    if rules and (rule := find(track.name, rules.game.tracks)) and rule.quiet:  # nobody "gains" a concentration dc
        to = track.current + moved
        words = f"has their {track.name} {f'set to {to}' if to else 'cleared'}"
    return character.fact(event, words)


def spent(character: Character[Sheet], track: Track, cost: int) -> Fact:
    require_enough(character, track, cost)
    event = generic.TrackChanged(track.name, -cost, -cost, lost=0)
    return character.fact(event, f"spends {cost} of their {track.name}", spends=f"{cost} of their {track.name}")


def require_enough(character: Character[Sheet], track: Track, cost: int) -> None:
    if track.current - cost < track.min:
        least = f", which can't go below {track.min}" if track.min else ""
        raise character.refusal(f"has {_so_many(track.current, track, zero='0')}{least}, and this takes {cost}.")


def room_in(track: Track) -> int:
    return (LARGEST if track.max is None else track.max) - track.current


def _so_many(amount: int, track: Track, zero: str = "no") -> str:
    """Such as `4 hp`, or `1 of their slots 3` where the name's own number would run into the amount."""
    if any(character.isdecimal() for character in track.name):
        return f"{amount or 'none'} of their {track.name}"
    return f"{amount or zero} {track.name}"


def _halved(points: Points) -> tuple[int, list[str]]:
    amount = max(points.amount, 0)
    return (amount // 2, [f"halved to {amount // 2}"]) if points.halved else (amount, [])


def _details(points: Points, steps: list[str], *, always: bool = False) -> str:
    """Such as `9 fire, halved to 4`."""
    if not (points.words or points.kind or steps or always):
        return ""
    origin = " ".join(filter(None, [points.words or str(points.amount), points.kind]))
    return ", ".join([origin, *steps])


def _through_conditions(
    character: Character[Sheet],
    amount: int,
    kind: str | None,
    rules: Rules | None,
    steps: list[str],
    *,
    is_health: bool,
) -> tuple[int, list[str]]:
    """The damage once the character's conditions have changed it, and those conditions. It adds to `steps`."""
    has, bearing = {normalized(name): name for name in character.sheet.conditions}, []
    for condition in rules.conditions if rules and has else ():
        name = condition.definition.name
        applies = bool(kind) if "*" in name else is_health
        if rules and condition.damage and applies and (own := has.get(normalized(name.replace("*", kind or "")))):
            scope = Scope(rules.stats_of, {character.id: character}, character.id, None, {"damage": Variable(amount)})
            new = max(condition.damage(scope), 0)
            how = {amount // 2: "halved", amount * 2: "doubled"}.get(new, "raised" if new > amount else "cut")
            steps += [f"{how} to {new}"] if new != amount else []
            amount = new
            bearing.append(own)
    return amount, bearing
