"""Reads the arithmetic of a formula, by recursive descent.

comparison = sum [sign sum]
sum        = product {("+" | "-") product}
product    = signed {("*" | "/") signed}
signed     = {"+" | "-"} [label] operand [label]
operand    = [number | value] "d" (number | value) modifiers | number | value | pool modifiers
value      = [function] "(" members ")" | "[[" comparison "]]" | "@" name
pool       = "{" members "}" | "(" comparison "," members ")"
members    = comparison {"," comparison}
"""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from rollbook.dice.comparisons import each_die_or_total, unclear_comparison
from rollbook.dice.expression import (
    EXTREMES,
    FUNCTIONS,
    Brackets,
    Chain,
    Comparison,
    CountAgainstRoll,
    DiceTerm,
    Expression,
    Labelled,
    Negated,
    Number,
    Pool,
    Reference,
    constant,
)
from rollbook.dice.formula import Formula, Rounding
from rollbook.dice.labels import leading_label, operand_label, square_label, trailing_label
from rollbook.dice.limits import MAX_BRACKET_DEPTH, MAX_CHARACTERS, MAX_DICE, MAX_TOTAL
from rollbook.dice.mistakes import Ambiguity, Fix, Mistake
from rollbook.dice.modifier_cursor import ModifierCursor
from rollbook.dice.modifier_parser import ModifierParser
from rollbook.dice.modifiers import Count, Modifier, Select
from rollbook.dice.pools import Heap, continues_as_in_avrae, on_each_die, unclear_pool
from rollbook.dice.references import Values, take_reference
from rollbook.dice.scanner import Scanner, pattern
from rollbook.dice.sides import DECIMAL, SIDES, SIDES_AFTER_BRACKET, take_die, whole
from rollbook.dice.strays import excerpt, refuse_foreign, stray, with_avraes_advantage
from rollbook.dice.targets import ROLLED_TARGET, Amount, strict
from rollbook.dice.tray import COIN, FUDGE, TENS, Die
from rollbook.dice.wrappers import unwrap
from rollbook_schemas.notation import Dialect

_COUNT = pattern(rf"(?:({DECIMAL}) *)?(?={SIDES})")
_AS_A_COUNT = pattern(SIDES_AFTER_BRACKET)
_COINS = pattern(r"(\d*)dc(?![a-z]| *\d)")
_NO_DICE = pattern(r"0d0(?![\w.!])")  # how Roll20's sheets put a constant into a pool
_NO_SIDES = pattern(r"\d*d(?![a-z({])")
_NUMBER = pattern(DECIMAL)
_OPENING = pattern(rf"(?:({'|'.join([*FUNCTIONS, *EXTREMES])}) *)?([({{]|\[\[)")
_CALL = pattern(r"([a-z]+) *\(")
_CLOSING = {"(": pattern(r" *\)"), "{": pattern(r" *\}"), "[[": pattern(r" *\]\]")}
_COMMA = pattern(" *,")
_SIGNS = pattern(r"[-+ ]*")
_MINUS = pattern("-")
_ADDING = pattern(r" *([-+])")
_EMPTY_BONUS = pattern(r" *\+[+ ]*(?=$|[,)}\]#])")
_MULTIPLYING = pattern(r" *(\*(?!\*)|//?)")
_COMPARING = pattern(r" *([<>=!]=|[<>≤≥])")
_DANGLING_OPERATOR = pattern(r" *[-+*/,][-+*/, ]*$")
_ONLY_A_SUM = pattern(r"\([\w +-]*$")  # wherever its bracket closes, it comes to the same


def parse(typed: str, dialect: Dialect | None, values: Values | None = None) -> Formula:
    if len(typed) > MAX_CHARACTERS:
        raise Mistake(MAX_CHARACTERS, f"a formula has at most {MAX_CHARACTERS:,} characters")
    return _Parser(Scanner(typed, has_references=values is not None), dialect, values).formula()


@dataclass(slots=True)
class _Traits:
    """What is known of the arithmetic so far."""

    has_fractions: bool = False
    has_negatives: bool = False
    needs_dialect: bool = False  # some part has no plain spelling


@dataclass(frozen=True, slots=True)
class _Start:
    """Where an operand starts, and how much had been read by then."""

    position: int
    terms: int
    references: int
    traits: _Traits


class _Parser:
    def __init__(self, scanner: Scanner, dialect: Dialect | None, values: Values | None) -> None:
        self._scanner = scanner
        self._dialect = dialect
        self._values = values
        self._terms: list[DiceTerm] = []
        self._references: list[Reference] = []
        self._traits = _Traits()
        self._dice = 0
        self._depth = 0
        self._formula_start = 0
        self._last_worked_count = -1  # the position of the latest count that was worked out
        self._last_set: Pool | None = None  # the latest of Avrae's sets
        self._doubts: dict[int, Ambiguity] = {}  # by position: terms that are ambiguous as part of a sum

    def formula(self) -> Formula:
        scanner = self._scanner
        visibility, after_wrapper = unwrap(scanner)
        before = leading_label(scanner)
        start = self._formula_start = scanner.skip_spaces()
        expression = self._comparison()
        if self._dialect == "avrae" and (respelt := with_avraes_advantage(scanner, start, self._terms)):
            with suppress(Mistake):  # what else is wrong is told of the text as typed
                return parse(respelt, self._dialect, self._values)
        as_typed = scanner.since(start).strip()
        inside = trailing_label(scanner, self._terms)
        scanner.position, scanner.end = after_wrapper, len(scanner.typed)
        outside = trailing_label(scanner, self._terms)
        plain, rounding = str(expression), self._rounding()
        has_plain = not self._traits.needs_dialect and rounding != "cut toward zero" and len(plain) <= MAX_CHARACTERS
        formula = Formula(
            expression=expression,
            terms=tuple(self._terms),
            position=start,
            text=plain if has_plain else as_typed,
            plain=has_plain,
            label=" ".join(filter(None, (before, inside, outside))) or None,
            visibility=visibility,
            rounding=rounding,
        )
        if not self._terms:
            formula.total_of(constant(expression))  # a total that is sure to be too large is refused at once
        return formula

    def _rounding(self) -> Rounding | None:
        if not self._traits.has_fractions:
            return None
        # The two ways differ only below zero.
        return "cut toward zero" if self._dialect == "avrae" and self._traits.has_negatives else "rounded down"

    def _comparison(self) -> Expression:
        start, dice_before = self._scanner.skip_spaces(), self._dice
        left = self._sum()
        found = self._scanner.take(_COMPARING)
        if not found:
            return left
        as_avrae = self._dialect == "avrae" or left is self._last_set
        if self._dialect == "roll20" and self._dice - dice_before > 1 and isinstance(left, Chain):
            raise each_die_or_total(self._scanner, start, found)
        sign = {"≤": "<=", "≥": ">="}.get(found[1], found[1])
        right = self._sum()
        if not as_avrae and (sign in "<>" or not isinstance(left, Brackets)):
            raise unclear_comparison(self._scanner, self._dialect, start, found, left, right)
        if sign in "<>":
            if isinstance(right, Number) and not self._traits.has_fractions and right.value < MAX_TOTAL:
                bound = strict(sign, int(right.value))
                sign, right = bound.sign, Number(bound.number, str(bound.number))
            else:
                self._traits.needs_dialect = True
        return Comparison(left if isinstance(left, Brackets) else Brackets(left), sign, right)

    def _sum(self) -> Expression:
        first, rest = self._product(), []
        while not self._take_empty_bonus() and (found := self._scanner.take(_ADDING)):
            self._traits.has_negatives |= found[1] == "-"
            rest.append((found[1], self._product()))
        if not rest:
            return first
        if self._doubts:
            for operand in (first, *(operand for _, operand in rest)):
                self._refuse_if_in_doubt(operand)
        return Chain(first, tuple(rest))

    def _take_empty_bonus(self) -> bool:
        """Foundry's sheets leave a `+` behind where a bonus is blank."""
        return self._dialect == "foundry" and bool(self._scanner.take(_EMPTY_BONUS))

    def _refuse_if_in_doubt(self, operand: Expression) -> None:
        while isinstance(operand, Labelled | Negated):
            operand = operand.inner
        if isinstance(operand, DiceTerm) and operand.position in self._doubts:
            raise self._doubts[operand.position]

    def _product(self) -> Expression:
        start = self._scanner.skip_spaces()
        first, rest = self._signed(), []
        while found := self._scanner.take(_MULTIPLYING):
            operand = self._signed() if found[1] == "*" else self._divisor()
            if found[1] == "//":
                division = f"{self._scanner.typed[start : found.start()]}/{self._scanner.since(found.end())}"
                fix = Fix(start, self._scanner.position, f"floor({division})")
                raise Mistake(found.start(1), "`//` (dividing and rounding down) is spelt with `floor`", fix)
            rest.append((found[1], operand))
        return Chain(first, tuple(rest)) if rest else first

    def _divisor(self) -> Expression:
        start, terms_before = self._scanner.skip_spaces(), len(self._terms)
        divisor = self._signed()
        if len(self._terms) > terms_before:
            raise Mistake(start, "a divisor can't hold dice")
        if constant(divisor) == 0:
            raise Mistake(start, "this divides by zero")
        self._traits.has_fractions = True
        return divisor

    def _signed(self) -> Expression:
        signs = self._scanner.take(_SIGNS)
        before = square_label(self._scanner)
        self._scanner.skip_spaces()
        operand = self._with_rolled_target(self._operand())
        if label := ", ".join(filter(None, (before, operand_label(self._scanner)))):
            operand = Labelled.of(operand, label)
        if signs and signs[0].count("-") % 2:
            self._traits.has_negatives = True
            return Negated(operand)
        return operand

    def _with_rolled_target(self, operand: Expression) -> Expression:
        if self._dialect != "foundry" or not isinstance(operand, DiceTerm | Pool):
            return operand
        if not (found := self._scanner.take(ROLLED_TARGET)):
            return operand
        if any(isinstance(each, Count) for each in operand.modifiers):
            raise Mistake(found.start(), "successes are counted once, by one condition")
        target = self._value(self._start())
        assert target
        self._traits.needs_dialect = True
        return CountAgainstRoll(operand, "==" if found[1] == "=" else found[1], target)

    def _start(self) -> _Start:
        return _Start(self._scanner.position, len(self._terms), len(self._references), replace(self._traits))

    def _operand(self) -> Expression:
        scanner, start = self._scanner, self._start()
        if scanner.take(_NO_DICE):
            return Number(0, "0")
        if found := scanner.take(_COUNT):
            return self._dice_term(start, whole(found[1] or "1", start.position))
        if self._dialect == "foundry" and (found := scanner.take(_COINS)):
            return self._dice_term(start, int(found[1] or 1), COIN)
        if found := scanner.peek(_NO_SIDES):
            raise Mistake(found.end(), "a die needs its number of sides, as in `d6`")
        if value := self._value(start):
            return self._alone_or_as_a_count(start, value)
        refuse_foreign(scanner)
        if found := scanner.take(_NUMBER):
            return self._number(found)
        raise self._missing_operand()

    def _value(self, start: _Start) -> Expression | None:
        """Takes a reference, or whatever is in brackets."""
        if found := self._scanner.take(_OPENING):
            return self._group(start, found)
        if self._values is not None and (reference := take_reference(self._scanner, self._values)):
            self._references.append(reference)
            self._traits.has_negatives |= reference.value < 0
            return reference
        return None

    def _alone_or_as_a_count(self, start: _Start, value: Expression) -> Expression:
        found = self._scanner.peek(_AS_A_COUNT)
        is_pool = isinstance(value, Pool) and not value.function
        if not found or is_pool or (found[0] and len(self._terms) > start.terms):  # `(1d4) d6` lacks a `+`
            return value
        count = self._whole_constant(start, value, rounds=self._dialect == "roll20")
        self._scanner.position = found.end()
        self._last_worked_count = start.position
        return self._dice_term(start, max(count, 0))

    def _work_out(self) -> Amount:
        """Takes a constant that stands for the sides of a die, or for a modifier's number."""
        start = self._start()
        sign = -1 if self._scanner.take(_MINUS) else 1
        value = self._value(start)
        if not value:
            refuse_foreign(self._scanner)
            raise self._missing_operand()
        named = self._scanner.since(start.position) if len(self._references) > start.references else ""
        return Amount(sign * self._whole_constant(start, value), named)

    def _whole_constant(self, start: _Start, value: Expression, *, rounds: bool = False) -> int:
        if len(self._terms) > start.terms:
            raise Mistake(start.position, "a count, sides or a target can be worked out from constants, not from dice")
        exact = constant(Brackets(value, "round") if rounds else value)
        number = math.floor(exact)
        if number != exact:
            raise Mistake(start.position, "this is no whole number: put `floor`, `ceil` or `round` around it")
        if abs(number) > MAX_TOTAL:
            raise Mistake(start.position, f"a number is at most {MAX_TOTAL:,}")
        self._traits = replace(start.traits)  # only its result is left in the formula
        return number

    def _missing_operand(self) -> Mistake:
        scanner = self._scanner
        if call := scanner.peek(_CALL):
            functions = ", ".join([*FUNCTIONS, *EXTREMES])
            return Mistake(scanner.position, f"`{call[1]}` is not one of the functions {functions}")
        instead = f"not `{excerpt(scanner)}`" if scanner.rest() else "but the formula ends"
        cause = f"dice such as `1d20` or a number should come here, {instead}"
        dangling = _DANGLING_OPERATOR.search(scanner.folded, 0, scanner.position)
        if dangling and not scanner.rest():
            return Mistake(scanner.position, cause, Fix(*dangling.span(), ""))
        return Mistake(scanner.position, cause)

    def _number(self, found: re.Match[str]) -> Number:
        value = Fraction(found[0]) if "." in found[0] else int(found[0])
        if value > MAX_TOTAL:
            raise Mistake(found.start(), f"a number is at most {MAX_TOTAL:,}")
        self._traits.has_fractions |= "." in found[0]
        return Number(value, found[0] if "." in found[0] else str(value))

    def _dice_term(self, start: _Start, count: int, die: Die | None = None) -> DiceTerm:
        self._add_dice(count, start)
        die = die or take_die(self._scanner, self._dialect, self._work_out)
        self._traits.has_negatives |= die is FUDGE
        self._traits.needs_dialect |= die is TENS or die is COIN
        parser, modifiers = self._modifiers(start, self._dialect, count, die)
        term = DiceTerm(parser.size, die, modifiers, start.position, tuple(self._references[start.references :]))
        self._add_dice(term.drawn_at_first - count, start)
        if term.is_one_die and (doubt := parser.counting.doubt_if_added_to()):
            self._doubts[term.position] = doubt
        self._terms.append(term)
        return term

    def _add_dice(self, count: int, start: _Start) -> None:
        self._dice += count
        if self._dice > MAX_DICE:
            raise Mistake(start.position, f"a roll has at most {MAX_DICE:,} dice")

    def _modifiers(
        self, start: _Start, dialect: Dialect | None, size: int, die: Die | None
    ) -> tuple[ModifierParser, tuple[Modifier, ...]]:
        position = self._scanner.position
        cursor = ModifierCursor(self._scanner, dialect, self._work_out, start.position, size, die)
        parser = ModifierParser(cursor)
        modifiers = parser.read()
        if die is None and cursor.read_strictly and self._traits.has_fractions:
            raise Mistake(position, "a pool that may hold fractions is compared with `>=` or `<=`")
        self._traits.needs_dialect |= cursor.needs_dialect
        self._traits.has_negatives |= any(isinstance(each, Count) and each.failure for each in modifiers)
        return parser, modifiers

    def _group(self, start: _Start, opening: re.Match[str]) -> Expression:
        function, bracket = opening[1] or "", opening[2]
        members = self._members(opening)
        if function in EXTREMES and bracket == "(":
            return Pool.extreme(function, members)
        if bracket == "(" and len(members) == 1:
            return Brackets(members[0], function)
        if function:
            takes = "its values" if function in EXTREMES else "one value,"
            raise Mistake(opening.start(), f"`{function}` takes {takes} in round brackets")
        return self._inline(start, opening, members[0]) if bracket == "[[" else self._pool(start, bracket, members)

    def _members(self, opening: re.Match[str]) -> list[Expression]:
        scanner, bracket = self._scanner, opening[2]
        self._depth += 1
        if self._depth > MAX_BRACKET_DEPTH:
            raise Mistake(opening.start(2), f"brackets go at most {MAX_BRACKET_DEPTH} deep")
        members = [self._comparison()]
        while bracket != "[[" and scanner.take(_COMMA):
            members.append(self._comparison())
        if not scanner.take(_CLOSING[bracket]):
            if scanner.folded[scanner.position : scanner.end].strip():
                raise stray(scanner, self._terms)
            is_sum = self._depth == 1 and _ONLY_A_SUM.match(scanner.folded, self._formula_start, scanner.end)
            fixes = [Fix(scanner.position, scanner.position, ")")] if is_sum else []
            raise Mistake(opening.start(2), f"this `{bracket}` is never closed", *fixes)
        self._depth -= 1
        return members

    def _inline(self, start: _Start, opening: re.Match[str], inner: Expression) -> Expression:
        if len(self._terms) > start.terms:
            end = self._scanner.position
            fix = Fix(opening.start(), end, f"({self._scanner.typed[opening.end() : end - len(']]')]})")
            raise Mistake(opening.start(), "an inline roll with dice can't be part of a formula", fix)
        return inner if isinstance(inner, Number | Brackets) else Brackets(inner)

    def _pool(self, start: _Start, bracket: str, members: list[Expression]) -> Expression:
        closed, references_before = self._scanner.position, len(self._references)
        is_set = bracket == "(" and continues_as_in_avrae(self._scanner)
        _, modifiers = self._modifiers(start, "avrae" if is_set else self._dialect, len(members), die=None)
        sifting = tuple(each for each in modifiers if isinstance(each, Select | Count))
        pool = Pool(tuple(members), sifting, tuple(self._references[references_before:]))
        if is_set:
            self._last_set = pool
        if sifting and len(members) == 1 and not isinstance(members[0], Brackets):
            return self._pool_of_one(start, closed, pool)
        return pool

    def _pool_of_one(self, start: _Start, closed: int, pool: Pool) -> Expression:
        terms = self._terms[start.terms :]
        # A count that is worked out may be 1 today and 2 tomorrow, and must read the same way.
        several = sum(term.count for term in terms) > 1 or self._last_worked_count > start.position
        if self._dialect == "foundry":
            return replace(pool, members=(Brackets(pool.members[0]),)) if several else pool
        each_die = on_each_die(pool.members[0], terms, pool.modifiers, pool.sources)
        if self._dialect == "roll20" and each_die and (several or any(term.may_grow for term in terms)):
            self._traits.needs_dialect |= isinstance(each_die, Heap)
            return each_die
        if not several:
            return pool
        if self._dialect == "roll20":
            raise Mistake(start.position, "a pool of one member works on each die, so it can only add up dice")
        raise unclear_pool(self._scanner, self._dialect, start.position, closed, each_die)
