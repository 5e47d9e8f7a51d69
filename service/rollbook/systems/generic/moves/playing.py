"""The rule for a move: all that can refuse it first, then its steps, and then the events that tell of them."""

from collections.abc import Iterator, Sequence
from typing import Any

from rollbook.dice.branches import Branch
from rollbook.dice.drawn import DrawnDice, GivenFaces
from rollbook.dice.roles import DiceByRole
from rollbook.systems import Character, Code, Fact, Refusal
from rollbook.systems.generic import points, sheets
from rollbook.systems.generic.moves.definitions import rules_of
from rollbook.systems.generic.moves.inputs import Inputs, find_move, read_inputs
from rollbook.systems.generic.moves.rules import LONE_NAME, CompiledMove, Rules, most_work
from rollbook.systems.generic.moves.scope import Variable
from rollbook.systems.generic.moves.steps import CharacterResults, MoveRun, Note
from rollbook.systems.generic.moves.work import MOST_WORK
from rollbook.systems.generic.sheets import GenericScene
from rollbook.systems.names import find, is_among, normalized
from rollbook.systems.wording import joined
from rollbook_schemas import generic
from rollbook_schemas.generic import OpenRoll, Sheet
from rollbook_schemas.play import NamedValue


def require_game(scene: GenericScene) -> Rules:
    if rules := rules_of(scene.options):
        return rules
    raise Refusal("This session has no game, and so no moves. A GM gives it one with the option `game`.")


def make_move(scene: GenericScene, command: generic.Move, drawn: Any) -> Iterator[Fact]:
    """The rule for a move. `drawn` is a `Branch` while a preview counts odds."""
    rules, mover = require_game(scene), scene.character(command.character)
    move, saved = find_move(rules, mover.sheet, command.move)
    inputs = read_inputs(rules, move, mover.sheet, scene.dialect, saved.inputs if saved else {}, command.inputs)
    target_ids = _target_ids(move, command)
    followed = _followed_roll(scene, move, mover, command)
    # The dead may be targets, or a ruling that killed one sooner would void the move for all the others too.
    targets = [scene.character(id_, even_dead=True) for id_ in (followed.targets if followed else target_ids)]

    if most_work(move.steps, len(targets)) > MOST_WORK:
        raise Refusal("This move has too many steps for so many targets. Give it fewer.", Code.limit_reached)

    run = MoveRun(scene, rules, [mover, *targets])
    secret_characters = frozenset([mover.id] if mover.secret else [])
    inherited = {each.name: each.value for each in followed.values} if followed else {}
    run.own.variables = {name: Variable(value, secret_characters) for name, value in (inherited | dict(inputs)).items()}
    _require_and_pay(scene, move, run)

    dice = drawn if isinstance(drawn, DiceByRole) else DiceByRole(drawn)
    branch = drawn if isinstance(drawn, Branch) else None
    steps = move.steps[: move.deciding_steps] if branch else move.steps
    for compiled_step in steps:
        run.do_step(compiled_step, dice, reads_faces=move.names.read_for_faces)
    if branch:
        branch.require_cheap(most_work(steps, len(targets)))

    yield from _movers_facts(run, rules, move, saved, command.inputs, followed, dice)
    for target_id, results in run.of_target.items():
        if results.notes:
            yield _targets_fact(run.characters[target_id], results)
    yield from run.sheet_facts


def with_what_it_sets_off(scene: GenericScene, character: Character[Sheet], fact: Fact) -> Sequence[Fact]:
    """A change to a track outside any move, and what the game's rules make of it."""
    if not (rules := rules_of(scene.options)):
        return [fact]
    run = MoveRun(scene, rules, [character])
    run.apply(fact)
    return run.sheet_facts


def _target_ids(move: CompiledMove, command: generic.Move) -> Sequence[str]:
    given, takes = command.targets, move.definition.targets
    if takes == "none" and given:
        fault = "it takes none"
    elif takes == "one" and len(given) != 1:
        fault = f"it takes one, and has {len(given)}"
    elif len(set(given)) < len(given):
        fault = "it names a character twice"
    else:
        return given or ([command.character] if takes == "any or self" else [])
    raise Refusal(f"In the move '{move.definition.name}', `targets`: {fault}.", Code.invalid_request, field="targets")


def _followed_roll(
    scene: GenericScene, move: CompiledMove, mover: Character[Sheet], command: generic.Move
) -> OpenRoll | None:
    if not move.definition.follows:
        if command.of:
            raise Refusal(f"The move '{move.definition.name}' follows up no roll.", Code.invalid_request, field="of")
        return None
    if roll := mover.sheet.open_roll or None:
        scene.act_on(roll, command.of)
    if not roll or not is_among(roll.move, move.definition.follows):
        raise mover.refusal(
            f"has not just made the move {' or '.join(move.definition.follows)}, which {move.definition.name} follows."
        )
    return roll


def _require_and_pay(scene: GenericScene, move: CompiledMove, run: MoveRun) -> None:
    mover, scope = run.characters[run.mover], run.scope()
    if not move.definition.while_down and sheets.health(mover.sheet, scene.options).status == "out":
        raise mover.refusal(f"is down, and can't make the move '{move.definition.name}' until healed.")
    for holds, otherwise in move.requires:
        if not holds(scope):
            raise mover.refusal(f"{otherwise.rstrip('.')}.")
    for name, amount in [(scope.filled(name), cost(scope)) for name, cost in move.costs]:
        if name and amount > 0:
            mover = run.characters[run.mover]
            if not (track := find(name, mover.sheet.tracks)):
                raise mover.refusal(f"has no track '{name}' to pay from.")
            run.apply(points.spent(mover, track, amount))


def _movers_facts(
    run: MoveRun,
    rules: Rules,
    move: CompiledMove,
    saved: generic.SavedMove | None,
    given: Inputs,
    followed: OpenRoll | None,
    dice: DiceByRole,
) -> Iterator[Fact]:
    """The move's first event, with all its dice. If that tells of a secret, a `MoveTold` without it follows."""
    mover, own = run.characters[run.mover], run.own
    total = own.variables.get("total")
    revealed_characters = run.revealed_by_dice | (total.secret_characters - {mover.id} if total else set())
    common: dict[str, Any] = {
        "move": move.definition.name,
        "label": saved.name if saved else None,
        "targets": tuple(run.targets),
        "against": own.against,
        "outcome": own.outcome,
        "of": followed.action if followed else None,
    }
    values_without_secrets = (
        NamedValue(name, each.value) for name, each in own.variables.items() if each.secret_characters <= {mover.id}
    )
    made = generic.MoveMade(
        **common,
        **_rolls_in(own.notes),
        total=total.number if total else None,
        dice_by_role=dice.used_and_unused(),
        values=tuple(values_without_secrets) if normalized(move.definition.name) in rules.followed else None,
    )
    opening = _opening(run, move, saved, has_own_targets=not followed) + _stat_used(move, given)
    involved = sorted(revealed_characters | run.rolled_for - {mover.id})
    words = _sentence(opening, own.notes) + _faces_not_used(dice.fresh)
    yield mover.fact(made, words, involves=involved, tells_of_sheet=bool(revealed_characters))

    if not mover.hides_rolls and (revealed_characters or any(run.characters[id_].hides_rolls for id_ in involved)):
        notes = [note for note in own.notes if not note.secret_characters]
        shown_total = made.total if total and total.secret_characters <= {mover.id} else None
        words = _sentence(opening, notes)
        if own.outcome and notes != own.notes:
            words += f"{',' if notes else ':'} {own.outcome}"
        yield mover.fact(generic.MoveTold(**common, **_rolls_in(notes), total=shown_total), words)


def _targets_fact(target: Character[Sheet], results: CharacterResults) -> Fact:
    total = results.variables.get("total")
    rolled = generic.TargetRolled(
        **_rolls_in(results.notes),
        total=total.number if total else None,
        against=results.against,
        outcome=results.outcome,
    )
    first = results.notes[0].roll
    words = _sentence(f"rolls the {first.name}" if first else "is judged", results.notes)
    secret_characters = set().union(
        *(note.secret_characters for note in results.notes), total.secret_characters if total else ()
    ) - {target.id}
    return target.fact(rolled, words, involves=sorted(secret_characters))


def _rolls_in(notes: Sequence[Note]) -> dict[str, Any]:
    rolls = tuple(note.roll for note in notes if note.roll)
    return {"rolls": rolls, "modifiers": rolls[0].modifiers if rolls else ()}


def _opening(run: MoveRun, move: CompiledMove, saved: generic.SavedMove | None, *, has_own_targets: bool) -> str:
    """Such as `attacks Ogre with Longsword`."""
    words = run.scope().filled(move.definition.says) if move.definition.says else f"uses {move.definition.name}"
    names = ["themselves" if id_ == run.mover else run.characters[id_].name for id_ in run.targets]
    if has_own_targets and move.definition.targets != "none":
        words += f"{'' if move.definition.says else ' on'} {joined(names) if names else 'nobody'}"
    return f"{words} with {saved.name}" if saved else words


def _stat_used(move: CompiledMove, given: Inputs) -> str:
    """Such as ` (Listen)`, where a stat gives a number input, since the roll then shows only its value."""
    if not (beside := move.definition.beside_stats) or move.inputs[normalized(beside.input)].type != "number":
        return ""
    typed = {normalized(name): str(value) for name, value in given.items()}
    stat = LONE_NAME.fullmatch(typed.get(normalized(beside.input), ""))
    return f" ({stat[1] or stat[2]})" if stat else ""


def _sentence(opening: str, notes: Sequence[Note]) -> str:
    parts = [
        f"{note.roll.name} {note.words}" if place and note.roll else note.words for place, note in enumerate(notes)
    ]
    return f"{opening}: {'; '.join(parts)}" if parts else opening


def _faces_not_used(fresh: DrawnDice | None) -> str:
    left = fresh.left_over if isinstance(fresh, GivenFaces) else ()
    return f" (typed, and not used: {', '.join(map(str, left))})" if left else ""
