"""The words around a formula. A label never changes a roll, so words that seem meant to change it are refused."""

from collections.abc import Sequence

from rollbook.dice.expression import DiceTerm
from rollbook.dice.scanner import OPTION, Scanner, pattern, tidy
from rollbook.dice.sides import SIDES
from rollbook.dice.strays import looks_like_notation, only_describes, refuse_bots_modifier, refuse_lost_advantage, stray

_SQUARE = pattern(r" *\[([^\[\]]*)\]")
_ROUND = r" *\( *([^()]+)\)"
_ROUND_FIRST = pattern(rf"(?! *\( *(?:{SIDES})){_ROUND}")  # `(d6)` is a die
_ROUND_BETWEEN = pattern(rf"{_ROUND}(?= *[-+*/,)}}])")
_ROUND_ALONE = pattern(rf"{_ROUND} *$")
_WORDS = pattern(r"[^#\\]*")


def square_label(scanner: Scanner) -> str:
    """Takes `[fire]`, or several such, or nothing."""
    labels = []
    while found := scanner.take(_SQUARE):
        labels.append(tidy(scanner.typed[found.start(1) : found.end(1)]))
    return ", ".join(filter(None, labels))


def leading_label(scanner: Scanner) -> str:
    """Takes `[Stealth]` or `(Stealth)` from before the formula, or nothing."""
    return square_label(scanner) or _round_label(scanner, first=True)


def operand_label(scanner: Scanner) -> str:
    """Takes `[fire]` from after dice or a number, or `(fire)` if the formula goes on, or nothing."""
    return square_label(scanner) or _round_label(scanner, first=False)


def _round_label(scanner: Scanner, *, first: bool) -> str:
    found = scanner.peek(_ROUND_FIRST if first else _ROUND_BETWEEN)
    if not found:
        return ""
    start, end = found.span(found.re.groups)
    words = scanner.folded[start:end]
    if not words[0].isalpha() or not only_describes(words) or "[" in words or "]" in words:
        return ""
    scanner.position = found.end()
    return tidy(scanner.typed[start:end])


def trailing_label(scanner: Scanner, terms: Sequence[DiceTerm]) -> str:
    """Takes all that is left: words, which are checked, then a comment after `#` or `\\`, which may say anything."""
    start = scanner.skip_spaces()
    found = scanner.peek(_WORDS)
    words = found[0].rstrip() if found else ""
    before, hash_sign, comment = scanner.rest().partition("#")
    label = OPTION.sub(" ", before) + hash_sign + comment
    if not words:
        return tidy(label[1:])
    refuse_lost_advantage(scanner, words, terms)
    if scanner.folded[start - 1] == " ":
        refuse_bots_modifier(scanner, terms)
    in_brackets = words[0] == "("
    bare = words[1:].lstrip() if in_brackets else words
    stands_apart = in_brackets or scanner.folded[start - 1] in " ])}"
    if not bare[:1].isalpha() or not stands_apart or looks_like_notation(bare):
        raise stray(scanner, terms)
    return tidy(label.strip()[1:-1] if scanner.peek(_ROUND_ALONE) else label)
