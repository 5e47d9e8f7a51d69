"""The pools that one roller reads its own way: Avrae's sets, and Roll20's pool of one, which works on each die."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rollbook.dice.expression import Chain, DiceTerm, Evaluated, Expression, Labelled, Reference, steps, with_sources
from rollbook.dice.limits import MAX_MODIFIERS
from rollbook.dice.mistakes import Ambiguity, Fix, Mistake
from rollbook.dice.modifiers import Count, Select, Sort
from rollbook.dice.scanner import Scanner, pattern
from rollbook.dice.tray import Tray
from rollbook_schemas.notation import Dialect

_NUMBER = r"\d+|\[\[.*?\]\]|@\{.*?\}|@[^-+*/,)}<>=! ]+"
_AS_IN_AVRAE = pattern(
    rf"(?: *[kp][hl<>]? *(?:{_NUMBER}))*+"
    r"(?![a-z]| *=(?!=)| *[<>]=? *-?\d+ *f *[\d<>=])"  # Avrae has no other modifiers, no lone `=` and no failures
)


@dataclass(frozen=True, slots=True)
class Heap:
    """Dice of several terms, kept or counted as one heap. Before a count, each die gets the `constants` added."""

    dice: tuple[tuple[DiceTerm, str], ...]
    """Each term, with its label."""
    constants: tuple[tuple[str, Expression], ...]
    modifiers: tuple[Select | Count, ...]
    sources: tuple[Reference, ...]

    def roll(self, tray: Tray) -> Evaluated:
        handfuls = [term.throw(tray) for term, _ in self.dice]
        constants = [(sign, constant.roll(tray)) for sign, constant in self.constants]
        added = sum(-each.value if sign == "-" else each.value for sign, each in constants)
        heap = [die for handful in handfuls for die in handful.kept()]
        for modifier in self.modifiers:
            if isinstance(modifier, Count):
                for die in heap:
                    die.score += added
                added = 0
            modifier.sift(heap)
        shown = []
        for (term, label), handful in zip(self.dice, handfuls, strict=True):
            handful.label = label or None
            shown.append(term.show(handful) + (f" [{label}]" if label else ""))
        text = self._around(shown, [f" {sign} {each.text}" for sign, each in constants])
        return Evaluated(sum(die.value for die in heap) + added, with_sources(text, self.sources))

    def describe(self) -> str:
        dice = " and ".join(term.describe() for term, _ in self.dice)
        added = "".join(f", {'plus' if sign == '+' else 'minus'} {each.describe()}" for sign, each in self.constants)
        return f"each die of {{{dice}{added}}}{steps(self.modifiers)}"

    def __str__(self) -> str:
        dice = [str(Labelled(term, label) if label else term) for term, label in self.dice]
        return self._around(dice, [f" {sign} {each}" for sign, each in self.constants])

    def _around(self, dice: Sequence[str], constants: Sequence[str]) -> str:
        return f"{{{' + '.join(dice)}{''.join(constants)}}}{''.join(map(str, self.modifiers))}"


def continues_as_in_avrae(scanner: Scanner) -> bool:
    """Whether Avrae can read what follows a set in round brackets. No other roller has them, so its way then holds."""
    return bool(scanner.peek(_AS_IN_AVRAE))


def on_each_die(
    member: Expression, terms: Sequence[DiceTerm], modifiers: Sequence[Select | Count], sources: tuple[Reference, ...]
) -> Expression | None:
    """The pool as Roll20 reads it, if its member only adds up its `terms` and some constants."""
    parts = [("+", member)]
    if isinstance(member, Chain) and member.rest[0][0] in "+-":
        parts = [("+", member.first), *member.rest]
    dice, constants = [], []
    for sign, part in parts:
        inner, label = (part.inner, part.label) if isinstance(part, Labelled) else (part, "")
        if sign == "+" and isinstance(inner, DiceTerm):
            dice.append((inner, label))
        else:
            constants.append((sign, part))
    counted = any(isinstance(each, Count) for term in terms for each in term.modifiers)
    if counted or not dice or [term for term, _ in dice] != list(terms):
        return None
    term, label = dice[0]
    if len(parts) > 1 or len(term.modifiers) + len(modifiers) >= MAX_MODIFIERS:
        return Heap(tuple(dice), tuple(constants), tuple(modifiers), sources)
    sorting_last = sorted([*term.modifiers, *modifiers], key=lambda each: isinstance(each, Sort))
    term = replace(term, modifiers=tuple(sorting_last), sources=term.sources + sources)
    return Labelled(term, label) if label else term


def unclear_pool(
    scanner: Scanner, dialect: Dialect | None, start: int, closed: int, each_die: Expression | None
) -> Mistake:
    """The mistake of the pool from `start` to `closed`, whose modifiers have just been read."""
    member = scanner.typed[start + 1 : closed - 1].strip()
    fixes = [Fix(start, closed, f"{{({member})}}", "work on the sum")]
    term = each_die.inner if isinstance(each_die, Labelled) else each_die
    if isinstance(term, DiceTerm) and not term.sources:  # a spelling must not swap a reference for its value
        fixes.insert(0, Fix(start, scanner.position, str(each_die), "work on each die"))
    cause = "a pool of one member works on each die in Roll20, but on the sum in Foundry"
    if dialect is None:
        return Ambiguity(start, cause, *fixes)
    return Mistake(start, cause, *fixes) if len(fixes) > 1 else Mistake(start, cause)  # the sum alone would be a guess
