"""Does a move's steps, and those that its changes to tracks set off."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from rollbook.dice import Formula
from rollbook.dice.repeating import best_of_two, with_dice_repeated
from rollbook.dice.roles import DiceByRole
from rollbook.systems import Character, Code, Fact, Origin, Refusal
from rollbook.systems.generic import points, sheets
from rollbook.systems.generic.conditions import conditions_changed
from rollbook.systems.generic.moves import rolling
from rollbook.systems.generic.moves.formulas import formula_with
from rollbook.systems.generic.moves.inputs import input_formula
from rollbook.systems.generic.moves.rules import CompiledStep, FormulaSource, Rules
from rollbook.systems.generic.moves.scope import Fault, Scope, Variable
from rollbook.systems.generic.sheets import GenericScene
from rollbook.systems.names import find, is_among, normalized
from rollbook_schemas import games, generic
from rollbook_schemas.generic import MOST_OF_A_KIND, MoveRoll, Sheet, Track

MOST_DICE_TIMES = 4
_NOWHERE = Origin(0, "public", None)


class Note(Struct):
    """A roll, an outcome or both, as the log tells them."""

    words: str
    roll: MoveRoll | None
    secret_characters: frozenset[str]  # the other characters whose secret sheets it tells of


class CharacterResults(Struct):
    """What the mover, or one target, has rolled and named."""

    variables: dict[str, Variable] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    against: int | None = None
    outcome: str | None = None


class MoveRun:
    """A move being played. It collects facts on a copy of the sheets, since the first event must hold all the dice."""

    def __init__(self, scene: GenericScene, rules: Rules, characters: Sequence[Character[Sheet]]) -> None:
        self._scene, self._rules = scene, rules
        self.characters = {each.id: each for each in characters}
        self.mover, self.targets = characters[0].id, [each.id for each in characters[1:]]
        self._only_target = self.targets[0] if len(self.targets) == 1 else None
        self.own = CharacterResults()
        self.of_target: dict[str, CharacterResults] = defaultdict(CharacterResults)
        self.sheet_facts: list[Fact] = []
        self.revealed_by_dice: set[str] = set()  # the secret characters of whose sheets the first event would tell
        self.rolled_for: set[str] = set()  # the targets for whom a step may roll

    def scope(self, target: str | None = None) -> Scope:
        """What a step of the mover can read, or one of this target."""
        variables = (self.of_target[target].variables, self.own.variables) if target else (self.own.variables,)
        return Scope(self._rules.stats_of, self.characters, self.mover, target or self._only_target, *variables)

    def do_step(self, compiled_step: CompiledStep, dice: DiceByRole, *, reads_faces: set[str]) -> None:
        """Does one of a move's steps, for the mover or for each target."""
        step = compiled_step.step
        for target in self.targets if step.who == "target" else [None]:
            scope = self.scope(target)
            applies = _applies(compiled_step, scope)
            if applies and isinstance(step, games.RollStep):
                self._roll(step, compiled_step, scope, target, dice, for_faces=normalized(step.name) in reads_faces)
            elif applies and isinstance(step, games.OutcomeStep):
                self._pick_outcome(compiled_step, scope, target)
            elif applies:
                variables = self._results_of(target).variables
                self._effect(compiled_step, scope, target or self.mover, variables, runs_triggers=True)

            # Whether a step was done or passed over tells of the secrets that its `if` read, either way.
            if self._has_read_a_secret(scope):
                dice.allow_unfitting_faces()
            if isinstance(step, games.RollStep):
                self.revealed_by_dice |= scope.secret_characters - {target, self.mover}
                self.rolled_for.update([target] if target else [])
            if isinstance(step, games.LetStep) and not target:
                self._note_secrets(normalized(step.name), scope)

    def _results_of(self, target: str | None) -> CharacterResults:
        return self.of_target[target] if target else self.own

    def _note_secrets(self, name: str, scope: Scope) -> None:
        if scope.secret_characters:
            old = scope.peek(name)
            self.own.variables[name] = replace(old, secret_characters=old.secret_characters | scope.secret_characters)

    def _has_read_a_secret(self, scope: Scope) -> bool:
        """Whether the step has read a sheet that the caller can't. Refusing their `faces` would then tell of it."""
        read = scope.secret_characters
        return bool(read) and not all(self._scene.caller_sees_sheet(self.characters[id_]) for id_ in read)

    # Rolls and outcomes

    def _roll(
        self,
        step: games.RollStep,
        compiled_step: CompiledStep,
        scope: Scope,
        target: str | None,
        dice: DiceByRole,
        *,
        for_faces: bool,
    ) -> None:
        try:
            formulas = self._formulas(step, compiled_step, scope, is_targets=bool(target))
            if self._has_read_a_secret(scope):
                dice.allow_unfitting_faces()
            role = f"save:{target}" if target else step.role
            result = rolling.roll(step.name, formulas, dice, role, for_faces=for_faces)
        except Fault as fault:
            result = rolling.counting_as_zero(step.name, str(fault))
        except Refusal as refusal:
            if refusal.code is Code.invalid_faces:
                raise
            result = rolling.counting_as_zero(step.name, refusal.detail)

        results, read = self._results_of(target), frozenset(scope.secret_characters)
        rolled = Variable(result.roll.total, read, result.roll.natural, result.faces)
        if not any(note.roll for note in results.notes):
            results.variables["total"] = rolled
        results.variables[normalized(step.name)] = rolled
        results.notes.append(Note(_as_shown(result.words, scope, target), result.roll, read - {target or self.mover}))

    def _formulas(
        self, step: games.RollStep, compiled_step: CompiledStep, scope: Scope, *, is_targets: bool
    ) -> list[rolling.Addend]:
        """A roll's `dice`, its `plus`, and what the roller's conditions do to them."""
        expressions, has_secret_if = compiled_step.expressions, self._has_read_a_secret(scope)
        plain = [rolling.Addend(self._formula(each, scope), scope.filled(each.name)) for each in compiled_step.dice]
        edges, added = [expressions["advantage"](scope)] if "advantage" in expressions else [], []
        has = set(map(normalized, scope.sheet(of_target=is_targets).conditions))
        for condition in self._rules.conditions if step.tag and has else ():
            if normalized(condition.definition.name) in has and is_among(step.tag or "", condition.definition.to):
                edges.append(condition.definition.advantage)
                if condition.adds:
                    formula = self._formula(condition.adds, scope.of_target() if is_targets else scope)
                    added.append(rolling.Addend(formula, condition.definition.name, is_condition=True))
        times = min(expressions["dice_times"](scope), MOST_DICE_TIMES) if "dice_times" in expressions else 1

        if self._has_read_a_secret(scope):
            # Dice that depend on a secret take no typed faces, or the faces left for later rolls would tell of it.
            plain = [replace(each, most_typed=0 if has_secret_if else _fixed_dice(each.formula)) for each in plain]
            added = [replace(each, most_typed=0) for each in added]
        formulas = plain + added
        has_advantage, has_disadvantage = max(edges, default=0) > 0, min(edges, default=0) < 0
        if has_advantage != has_disadvantage:
            formulas[0] = replace(formulas[0], formula=best_of_two(formulas[0].formula, highest=has_advantage))
        if times > 1:
            formulas = [replace(each, formula=with_dice_repeated(each.formula, times)) for each in formulas]
        return formulas

    def _formula(self, source: FormulaSource, scope: Scope) -> Formula:
        if source.input:
            text, sheet = str(scope.variable(source.input).value), scope.sheet(of_target=False)
            return input_formula(self._rules, text, sheet, self._scene.dialect)
        return formula_with(source.text, None, lambda name: source.readers[name](scope))

    def _pick_outcome(self, compiled_step: CompiledStep, scope: Scope, target: str | None) -> None:
        results, against = self._results_of(target), {}
        if "against" in compiled_step.expressions:
            against["against"] = Variable(compiled_step.expressions["against"](scope))
            results.against = None if scope.secret_characters else int(against["against"].value)
        judging = scope.with_variables(against)
        results.outcome = next(name for name, applies in compiled_step.outcomes if applies(judging))
        # The mover's outcome is told to whoever sees the move, whatever secrets it rests on.
        results.variables["outcome"] = Variable(results.outcome, frozenset(scope.secret_characters if target else ()))

        total = results.variables.get("total")
        if not results.notes:
            results.notes.append(Note("", None, frozenset()))
        last = results.notes[-1]
        if (
            total
            and not total.secret_characters - {target or self.mover}
            and (not last.roll or last.roll.total != total.value)
        ):
            joint = "; total " if len(results.notes) > 1 else ", making "
            last.words += f"{joint}{total.value}" if last.words else str(total.value)
        if results.against is not None:
            last.words += f" against {results.against}"
        last.words += f", {results.outcome}" if last.words else results.outcome

    # Effects

    def _effect(
        self,
        compiled_step: CompiledStep,
        scope: Scope,
        character_id: str,
        variables: dict[str, Variable],
        *,
        runs_triggers: bool,
    ) -> None:
        if isinstance(step := compiled_step.step, games.LetStep):
            variables[normalized(step.name)] = Variable(
                compiled_step.expressions["be"](scope), frozenset(scope.secret_characters)
            )
            return
        for fact in self._facts(compiled_step, scope, character_id):
            self.apply(fact, runs_triggers=runs_triggers)

    def _facts(self, compiled_step: CompiledStep, scope: Scope, character_id: str) -> Iterator[Fact]:
        character, options = self.characters[character_id], self._scene.options
        sheet, values = character.sheet, compiled_step.expressions
        match step := compiled_step.step:
            case games.WoundStep() | games.HealStep():
                track = find(scope.filled(step.track or options.health), sheet.tracks)
                amount = values["amount"](scope)
                if not track or amount <= 0 or sheets.is_dead(sheet, options):
                    return
                if isinstance(step, games.HealStep):
                    yield points.healed(character, track, points.Points(amount), options)
                else:
                    halved, kind = "halved" in values and values["halved"](scope), scope.filled(step.kind or "")
                    damage = points.Points(amount, bool(halved), kind or None)
                    yield points.wounded(character, track, damage, options, self._rules)
            case games.ChangeStep():
                if (track := find(scope.filled(step.track), sheet.tracks)) and (by := values["by"](scope)):
                    yield points.changed(character, track, by, self._rules)
            case games.SetStep():
                for track in _tracks_named(scope.filled(step.track), sheet):
                    most = track.current if track.max is None else track.max
                    to = values["to"](scope.with_variables({"current": Variable(track.current), "max": Variable(most)}))
                    if by := max(track.min - track.current, min(to - track.current, points.room_in(track))):
                        yield points.changed(self.characters[character_id], track, by, self._rules)
            case games.AddStep():
                name = " ".join(scope.filled(step.condition).split())
                is_new = not is_among(name, sheet.conditions)
                if name and is_new and len(sheet.conditions) < MOST_OF_A_KIND:
                    yield conditions_changed(character, added=(name,))
            case games.RemoveStep():
                for name in sheet.conditions:
                    if normalized(name) == normalized(scope.filled(step.condition)):
                        yield conditions_changed(character, removed=(name,))
            case games.InitiativeStep():
                at = values["at"](scope)
                yield character.fact(generic.OrderJoined(at), f"joins the order of turns at {at}")

    def apply(self, fact: Fact, *, runs_triggers: bool = True) -> None:
        """Keeps an effect. One that moves a track sets off that track's steps, which set off no more."""
        old = self.characters[fact.character or ""]
        self.sheet_facts.append(fact)
        self.characters[old.id] = replace(old, sheet=sheets.evolve(old.sheet, fact.data, _NOWHERE))
        match event := fact.data:
            case generic.Wounded():
                by = -event.amount
            case generic.Healed():
                by = event.amount
            case generic.TrackChanged():
                by = event.by
            case _:
                return
        steps = self._rules.triggers.get((normalized(event.track), "on_loss" if by < 0 else "on_gain"))
        if not (runs_triggers and by and steps and (track := find(event.track, old.sheet.tracks))):
            return
        given: dict[str, int | str] = {
            "amount": abs(by),
            "before": track.current,
            "beyond": abs(event.lost),
            "outcome": self.own.outcome or "",
        }
        variables = {name: Variable(value) for name, value in given.items()}
        scope = Scope(self._rules.stats_of, self.characters, old.id, None, variables)
        for compiled_step in steps:
            if _applies(compiled_step, scope):
                self._effect(compiled_step, scope, old.id, variables, runs_triggers=False)


def _applies(compiled_step: CompiledStep, scope: Scope) -> bool:
    return "if_" not in compiled_step.expressions or bool(compiled_step.expressions["if_"](scope))


def _fixed_dice(formula: Formula) -> int:
    """How many dice a formula has whatever its names stand for."""
    return sum(term.drawn_at_first for term in formula.terms if not term.sources)


def _as_shown(words: str, scope: Scope, target: str | None) -> str:
    """A roll's words, with its names as the log shows them. A target's own roll need not say whose they are."""
    return scope.filled(words.replace(" target.", " ") if target else words)


def _tracks_named(name: str, sheet: Sheet) -> list[Track]:
    if name.endswith("*"):
        return [each for each in sheet.tracks if normalized(each.name).startswith(normalized(name[:-1]))]
    return [each for each in sheet.tracks if normalized(each.name) == normalized(name)]
