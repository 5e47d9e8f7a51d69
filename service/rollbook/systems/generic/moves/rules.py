"""A game's definition, checked and made ready to play."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain

from rollbook.dice import read
from rollbook.errors import Code, Refusal, did_you_mean
from rollbook.systems import Character
from rollbook.systems.generic.moves.expressions import Compiled, compiled
from rollbook.systems.generic.moves.scope import Fault, Kind, Names, Scope
from rollbook.systems.generic.moves.work import MOST_WORK, work_of
from rollbook.systems.names import Named, find, is_among, normalized
from rollbook_schemas import games
from rollbook_schemas.games import MOST_STEPS, Game, Step
from rollbook_schemas.generic import Sheet, Stat
from rollbook_schemas.play import NamedValue

_EXPRESSION_FIELDS = ("if_", "advantage", "dice_times", "be", "against", "amount", "halved", "by", "to", "at")
LONE_NAME = re.compile(r"\s*@(?:\{([^{}]*)\}|([\w.-]+))\s*")
_DOTTED_NAME = re.compile(r"@(\w+(?:\.\w+)+)")
_INPUT_KINDS: dict[str, Kind] = {"number": "number", "formula": "formula"}  # the other types are text
_OF_A_TRIGGER: dict[str, Kind] = {"amount": "number", "before": "number", "beyond": "number", "outcome": "text"}


@dataclass(frozen=True, slots=True)
class FormulaSource:
    """The `dice` or one `plus` of a roll: the name of a formula input, or else a formula and its names' readers."""

    name: str  # what to call it as a modifier
    input: str | None
    text: str = ""
    readers: Mapping[str, Compiled] = field(default_factory=dict)
    label: str | None = None  # any words that follow its arithmetic


@dataclass(frozen=True, slots=True)
class CompiledStep:
    """A step with its expressions, by the names of their fields."""

    step: Step
    work: int  # the most that it can take, for one character
    expressions: Mapping[str, Compiled]
    outcomes: Sequence[tuple[str, Compiled]] = ()
    dice: Sequence[FormulaSource] = ()  # `dice`, and then each of `plus`


@dataclass(frozen=True, slots=True)
class CompiledMove:
    """A move's definition, with its expressions turned into functions."""

    definition: games.MoveRule
    inputs: Mapping[str, games.InputRule]  # by their normalized names
    names: Names  # as its last step leaves them
    requires: Sequence[tuple[Compiled, str]]
    costs: Sequence[tuple[str, Compiled]]
    steps: Sequence[CompiledStep]
    deciding_steps: int  # those up to the last that can change the move's total or outcome


@dataclass(frozen=True, slots=True)
class CompiledCondition:
    """A condition's definition, with its expressions turned into functions."""

    definition: games.ConditionRule
    adds: FormulaSource | None
    damage: Compiled | None


class Rules:
    """A game that has no fault. Making one raises a refusal that names the first."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._on_sheets = [each.name for each in chain[Named](game.stats, game.tracks)]
        self._require_sound_names()
        self._derived = self._derived_stats()
        self.conditions = [self._condition(each) for each in game.conditions]
        self._trigger_work = 0  # while the triggers are compiled, since those set off no more
        self.triggers = {
            (normalized(track.name), when): self._trigger(track, when)
            for track in game.tracks
            for when in ("on_loss", "on_gain")
        }
        self._trigger_work = max((most_work(steps, 0) for steps in self.triggers.values()), default=0)
        self.moves: dict[str, CompiledMove] = {}
        for rule in game.moves:
            self.moves[normalized(rule.name)] = self._move(rule)
        self.followed = {normalized(name) for rule in game.moves for name in rule.follows}

    def stats_of(self, sheet: Sheet) -> Mapping[str, int]:
        """Each stat by its normalized name: the sheet's own, and the game's default and derived ones."""
        return _stats_of(self, sheet.stats)

    def derived_of(self, sheet: Sheet) -> tuple[NamedValue, ...]:
        """The game's derived stats, less those that the sheet sets itself."""
        return _derived_of(self, sheet.stats)

    def with_derived(self, stats: Iterable[Stat]) -> dict[str, int]:
        own = {normalized(each.name): each.value for each in stats}
        values = {normalized(each.name): each.default for each in self.game.stats} | own
        nobody = {"": Character("", "", None, False, False, 0, Sheet((), (), (), ()))}
        scope = Scope(lambda _sheet: values, nobody, "", None)
        for name, work_out in self._derived:
            if name not in own:
                values[name] = work_out(scope)
        return values

    def _require_sound_names(self) -> None:
        game = self.game
        lists: dict[str, Sequence[Named]] = {
            "moves": game.moves,
            "conditions": game.conditions,
            "procedures": game.procedures,
            "stats": [*game.stats, *game.tracks],  # a formula could mean either
        }
        for name, items in lists.items():
            with _at("the game", name):
                _require_each_once(items)
        with _at("the game", "health"):
            if game.health:
                self._require_track(game.health, Names(()))
        for track in game.tracks:
            with _at(f"the track '{track.name}'", "current"):
                given = [each for each in (track.min or 0, track.current, track.max) if isinstance(each, int)]
                if given != sorted(given):
                    raise Fault("`min`, `current` and `max` must be in that order of size.")
            with _at(f"the track '{track.name}'", "buffer"):
                if track.buffer and self._require_track(track.buffer, Names(())) is track:
                    raise Fault("a track can't be its own buffer.")

    def _require_track(self, name: str, names: Names) -> games.TrackRule | None:
        track = find(name, self.game.tracks)
        if not (track or names.require_blanks(name)):
            raise Fault(
                f"the game has no track '{name}'.{did_you_mean(name, (each.name for each in self.game.tracks))}"
            )
        return track

    def _derived_stats(self) -> list[tuple[str, Compiled]]:
        readable, derived = [each.name for each in self.game.stats if each.derived is None], []
        for stat in self.game.stats:
            with _at(f"the stat '{stat.name}'", "beside"):
                if stat.beside and (stat.derived is None or not find(stat.beside, self.game.stats)):
                    raise Fault("it is for a derived stat, and names another of the game's stats.")
            if stat.derived is not None:
                with _at(f"the stat '{stat.name}'", "derived"):
                    if stat.default:
                        raise Fault("a stat has a `default` or is derived, not both.")
                    derived.append(
                        (normalized(stat.name), compiled(stat.derived, Names(readable, reads_conditions=False)))
                    )
                readable.append(stat.name)
        return derived

    def _condition(self, rule: games.ConditionRule) -> CompiledCondition:
        where = f"the condition '{rule.name}'"
        with _at(where, "to"):
            if bool(rule.to) != bool(rule.adds or rule.advantage):
                raise Fault("it lists the tags of the rolls that `adds` or `advantage` bear on, so they go together.")
        with _at(where, "adds"):
            adds = _formula_source(rule.adds, Names(self._on_sheets)) if rule.adds else None
        with _at(where, "damage"):
            names = Names(self._on_sheets, variables={"damage": "number"})
            damage = None if rule.damage is None else compiled(rule.damage, names)
        return CompiledCondition(rule, adds, damage)

    def _trigger(self, track: games.TrackRule, when: str) -> list[CompiledStep]:
        names, where = Names(self._on_sheets, variables=dict(_OF_A_TRIGGER)), f"the track '{track.name}'"
        for place, step in self._placed(getattr(track, when), where, when):
            with _at(where, place):
                if isinstance(step, games.RollStep | games.OutcomeStep | games.InitiativeStep):
                    raise Fault("a track's steps can't roll, pick an outcome or give initiative. A move can.")
        return self._steps(getattr(track, when), where, when, names, has_targets=False)

    def _move(self, rule: games.MoveRule) -> CompiledMove:
        where, names = f"the move '{rule.name}'", Names(self._on_sheets)
        with _at(where, "follows"):
            targets = self._inherit(rule, names)
        with _at(where, "inputs"):
            _require_each_once(rule.inputs)
        inputs = {normalized(each.name): each for each in rule.inputs}
        for name, each in inputs.items():
            names.variables[name] = _INPUT_KINDS.get(each.type, "text")
            names.choices[name] = list(each.choices)
        with _at(where, "says"):
            names.require_blanks(rule.says or "")
        with _at(where, "beside_stats"):
            if rule.beside_stats and not find(rule.beside_stats.input, rule.inputs):
                raise Fault(f"the move has no input '{rule.beside_stats.input}'.")
        # These can refuse the move, so they come before its targets can be read.
        with _at(where, "requires"):
            requires = [(compiled(each.that, names), each.otherwise) for each in rule.requires]
        with _at(where, "costs"):
            for cost in rule.costs:
                self._require_track(cost.track, names)
            costs = [(each.track, compiled(each.amount, names)) for each in rule.costs]
        names.has_target = targets == "one"
        steps = self._steps(rule.steps, where, "steps", names, has_targets=targets != "none")
        return CompiledMove(rule, inputs, names, requires, costs, steps, _deciding_steps(steps))

    def _inherit(self, rule: games.MoveRule, names: Names) -> str:
        """Gives a follow-up the variables of the moves that it follows. The result is the `targets` that it has."""
        followed = [name for name in rule.follows if normalized(name) != normalized(rule.name)]
        if rule.follows and (not followed or rule.targets != "none"):
            raise Fault("a follow-up follows at least one other move, and has that move's targets in place of its own.")
        targets = set()
        for name in followed:
            if not (move := self.moves.get(normalized(name))):
                raise Fault(f"no move '{name}' comes before this one.{did_you_mean(name, self.moves)}")
            names.variables |= {key: "number" if kind == "roll" else kind for key, kind in move.names.variables.items()}
            names.choices["outcome"] = [*names.choices.get("outcome", ()), *move.names.choices.get("outcome", ())]
            if move.names.has_target:
                targets.add("one")
            else:
                targets.add("none" if move.definition.targets == "none" else "any")
        if not followed:
            return rule.targets
        return targets.pop() if len(targets) == 1 else "any"

    def _placed(self, steps: Sequence[Step], where: str, path: str) -> Iterator[tuple[str, Step]]:
        """Each step with its place, and a procedure's steps in place of the step that runs it."""
        for number, step in enumerate(steps):
            place = f"{path}[{number}]"
            if not isinstance(step, games.RunStep):
                yield place, step
                continue
            with _at(where, f"{place}.procedure"):
                if not (procedure := find(step.procedure, self.game.procedures)):
                    nearest = did_you_mean(step.procedure, (each.name for each in self.game.procedures))
                    raise Fault(f"the game has no procedure '{step.procedure}'.{nearest}")
                if any(isinstance(each, games.RunStep) for each in procedure.steps):
                    raise Fault(f"'{procedure.name}' runs another procedure, which only a move or a track can do.")
                if step.if_ is not None or step.who != "self":
                    raise Fault("a `run` step has no `if` or `who`. Put those on the procedure's own steps.")
            yield from ((f"{place}.procedure[{inner}]", each) for inner, each in enumerate(procedure.steps))

    def _steps(
        self, steps: Sequence[Step], where: str, path: str, names: Names, *, has_targets: bool
    ) -> list[CompiledStep]:
        placed = list(self._placed(steps, where, path))
        with _at(where, path):
            if len(placed) > MOST_STEPS:
                raise Fault(f"with those of its procedures it has {len(placed)} steps, and may have {MOST_STEPS}.")
        of_targets = Names(self._on_sheets)  # what the targets' own steps have named
        compiled_steps = []
        for place, step in placed:
            readable = names
            if step.who == "target":
                with _at(where, f"{place}.who"):
                    if not has_targets:
                        raise Fault("there are no targets here. A move gets some with `targets`.")
                variables, choices = names.variables | of_targets.variables, names.choices | of_targets.choices
                readable = replace(names, has_target=True, variables=variables, choices=choices)
            compiled_steps.append(self._step(step, where, place, readable))
            _note_what_it_names(step, of_targets if step.who == "target" else names)
        with _at(where, path):
            if (work := most_work(compiled_steps, targets=1)) > MOST_WORK:
                raise Fault(f"with all that they can set off they count as {work:,} steps, and may as {MOST_WORK:,}.")
        return compiled_steps

    def _step(self, step: Step, where: str, place: str, names: Names) -> CompiledStep:
        expressions, outcomes, dice = {}, [], []
        for name in _EXPRESSION_FIELDS:
            if (source := getattr(step, name, None)) is not None:
                with _at(where, f"{place}.{name.rstrip('_')}"):
                    expressions[name] = compiled(source, _with(names, "current", "max") if name == "to" else names)
        for name in ("kind", "condition"):
            with _at(where, f"{place}.{name}"):
                names.require_blanks(getattr(step, name, None) or "")
        with _at(where, f"{place}.track"):
            track = getattr(step, "track", None)
            if track and not (isinstance(step, games.SetStep) and track.endswith("*")):
                self._require_track(track, names)
            if not (track or self.game.health) and isinstance(step, games.WoundStep | games.HealStep):
                raise Fault("the game has no `health`, so this step needs a track.")
        if isinstance(step, games.RollStep | games.LetStep):
            with _at(where, f"{place}.name"):
                if normalized(step.name) == "outcome" or names.variables.get(normalized(step.name)) == "text":
                    raise Fault(f"'{step.name}' is the name of a text already.")
        if isinstance(step, games.RollStep):
            for name, source in [("dice", step.dice), *(("plus", each) for each in step.plus)]:
                with _at(where, f"{place}.{name}"):
                    dice.append(_formula_source(source, names))
        if isinstance(step, games.OutcomeStep):
            readable = names if step.against is None else _with(names, "against")
            for number, outcome in enumerate(step.outcomes):
                with _at(where, f"{place}.outcomes[{number}].if"):
                    if (outcome.if_ is None) != (number == len(step.outcomes) - 1):
                        raise Fault("each outcome has an `if` but the last, which applies when no other does.")
                    outcomes.append((outcome.name, compiled(1 if outcome.if_ is None else outcome.if_, readable)))
        return CompiledStep(step, work_of(step, self.game, self._trigger_work), expressions, outcomes, dice)


def require_nothing_ignored(rules: Rules) -> None:
    """Refuses a part that play would pass over in silence. A game that is in a log already may keep it."""
    tags = []
    for move in rules.moves.values():
        for each in move.steps:
            if isinstance(each.step, games.RollStep):
                tags += [each.step.tag] if each.step.tag else []
                for place, source in enumerate(each.dice):
                    with _at(
                        f"the move '{move.definition.name}', the roll '{each.step.name}'", "plus" if place else "dice"
                    ):
                        _require_no_label(source)
    for condition in rules.conditions:
        where = f"the condition '{condition.definition.name}'"
        with _at(where, "adds"):
            _require_no_label(condition.adds)
        with _at(where, "to"):
            for tag in condition.definition.to:
                if not is_among(tag, tags):
                    raise Fault(f"no move has a roll with the `tag` '{tag}'.{did_you_mean(tag, tags)}")


def _require_no_label(source: FormulaSource | None) -> None:
    if source and source.label:
        raise Fault(f"`{source.label}` is no part of a dice formula. An expression goes into a `let` step.")


def most_work(steps: Iterable[CompiledStep], targets: int) -> int:
    return sum(each.work * targets if each.step.who == "target" else each.work for each in steps)


@lru_cache(maxsize=4096)
def _stats_of(rules: Rules, stats: tuple[Stat, ...]) -> Mapping[str, int]:
    return rules.with_derived(stats)


@lru_cache(maxsize=4096)
def _derived_of(rules: Rules, stats: tuple[Stat, ...]) -> tuple[NamedValue, ...]:
    values, derived = _stats_of(rules, stats), (each for each in rules.game.stats if each.derived is not None)
    return tuple(NamedValue(each.name, values[normalized(each.name)]) for each in derived if not find(each.name, stats))


@contextmanager
def _at(where: str, field: str) -> Iterator[None]:
    """Turns a fault into a refusal that says where it is."""
    try:
        yield
    except Fault as fault:
        raise Refusal(f"In {where}, `{field}`: {fault}", Code.invalid_request, field="options.game") from None


def _require_each_once(items: Sequence[Named]) -> None:
    names = [normalized(each.name) for each in items]
    for each in items:
        if names.count(normalized(each.name)) > 1:
            raise Fault(f"'{each.name}' is named twice, and case does not count.")


def _with(names: Names, *numbers: str) -> Names:
    return replace(names, variables=names.variables | dict.fromkeys(numbers, "number"))


def _note_what_it_names(step: Step, names: Names) -> None:
    match step:
        case games.RollStep():
            names.variables |= {"total": "number", normalized(step.name): "roll"}
        case games.LetStep():
            names.variables[normalized(step.name)] = "number"
        case games.OutcomeStep():
            names.variables["outcome"] = "text"
            outcomes = [*names.choices.get("outcome", ()), *(each.name for each in step.outcomes)]
            names.choices["outcome"] = list(dict.fromkeys(outcomes))


def _formula_source(text: str, names: Names) -> FormulaSource:
    if (lone := LONE_NAME.fullmatch(text)) and names.variables.get(
        name := normalized(lone[1] or lone[2] or "")
    ) == "formula":
        return FormulaSource(name, input=name)
    text, readers = _DOTTED_NAME.sub(r"@{\1}", text), dict[str, Callable[[Scope], int]]()

    def note(reference: str) -> int:
        readers[reference] = names.number(reference)
        return 2  # a number with which most formulas read

    try:
        formula = read(text, values=note)
    except Refusal as refusal:
        raise Fault(refusal.detail) from None
    if formula.visibility != "public":
        raise Fault("a definition's formula can't hide a roll. The move's `visibility` does that.")
    name = ", ".join(each.removeprefix("target.") for each in readers) or "modifier"
    return FormulaSource(name, None, text, readers, formula.label)


def _deciding_steps(steps: Sequence[CompiledStep]) -> int:
    deciding, has_total = 0, False
    for number, step in enumerate((each.step for each in steps), 1):
        is_total = isinstance(step, games.LetStep | games.RollStep) and normalized(step.name) == "total"
        may_be_first_roll = isinstance(step, games.RollStep) and not has_total
        if step.who == "self" and (is_total or may_be_first_roll or isinstance(step, games.OutcomeStep)):
            deciding, has_total = number, has_total or (may_be_first_roll and step.if_ is None)
    return deciding
