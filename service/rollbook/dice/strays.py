"""Refuses text that is neither formula nor label, with another spelling only where its meaning is beyond doubt."""

from collections.abc import Sequence
from unicodedata import category

from rollbook.dice.expression import DiceTerm
from rollbook.dice.mistakes import Ambiguity, Fix, Mistake
from rollbook.dice.scanner import CYRILLIC, CYRILLIC_D, Scanner, pattern, tidy

_ADVANTAGE = pattern(r"(?:with )?\b(?:(dis|disadv|disadvantage)|adv|advantage)\b")
_NOTATION = pattern(
    r"[@{}+*=<>]|\[\[|\]\]| [/!][a-z]|[-/^%] *[(.\d]"  # macros, arithmetic and a second command
    r"|(?<![a-z])(?:[dw][\d%]|df\b|[kd][hl]\b|(?:[kdp][hl]?|r[ro]?|xo?|e|min?|max?|cs|f)\d|x \d)"  # dice and modifiers
    rf"|(?<![a-z])(?<!{CYRILLIC}){CYRILLIC_D}[\d%]"
    r"|^(?:[kdrx]|rr|ro|xo|keep|drop|reroll|explod(?:e|es|ing)|plus|minus|times)\b"  # modifiers out of place
)
_AVRAES_ADVANTAGE = pattern(r"(?<= )(adv|dis)(?= |$)")
# Some chat bots take modifiers as separate words. Each has its plain spelling, before its number, and its meaning.
_BOTS_MODIFIER = pattern(r"(i?e(?=\d| |$)|(?:ir|t)(?=\d))(\d*)(?= |$)")
_BOTS_MODIFIERS = {
    "e": ("xo", ">=", "explode once"),
    "ie": ("!", ">=", "explode"),
    "ir": ("rr", "<=", "reroll until clear"),
    "t": ("", ">=", "count successes"),
}

# What stray text may have been meant as.
_TIMES = pattern(r"x(?= *[\d(])")
_SPARE_BRACKET = pattern(r"[)}\]]+ *$")
_KEEP_IN_WORDS = pattern(r"(keep|drop) (?:the )?(highest|lowest)(?: (\d+))?(?= *(?:$|[-+*/,)}#]))")
_WORDS_THEN_MORE = pattern(r"(?<= )[a-z']{3,}(?: [a-z']+)*(?= *[-+*/,)}])")  # a shorter word may be a modifier
_ONE_D20 = pattern(rf"(?:1 *)?(?:[dw]|{CYRILLIC_D}) *20")
_OPERATOR = pattern(r" *[-+*/]")
_DIGIT = pattern(r" *\d")

# What other rollers understand and this one doesn't, so that it is refused by name.
_FOREIGN = [
    (pattern(r"@|[?%&]\{|\{\{"), "sheet attributes, queries and templates aren't filled in here: type the number"),
    (pattern(r"\*\*|\^"), "powers are not supported"),
    (pattern(r"%"), "remainders (`%`) are not supported"),
    (pattern(r"\d*t\[|d\{"), "tables and dice with custom faces are not supported"),
    (pattern(r"dc\b(?! *\d)"), "coins are read in Foundry's dialect alone"),
]
_AT = pattern("@")


def looks_like_notation(words: str) -> bool:
    """Whether folded words hold arithmetic, dice or a modifier."""
    return bool(_NOTATION.search(words)) or any(category(character) == "Sm" for character in words)


def only_describes(words: str) -> bool:
    """Whether folded words can be a label, whatever the dice are."""
    return not looks_like_notation(words) and not _ADVANTAGE.search(words)


def refuse_foreign(scanner: Scanner) -> None:
    if scanner.has_references and scanner.peek(_AT):
        return
    for spelling, cause in _FOREIGN:
        if scanner.peek(spelling):
            raise Mistake(scanner.position, cause)


def stray(scanner: Scanner, terms: Sequence[DiceTerm]) -> Mistake:
    """The mistake of text that is neither formula nor label, unless it is known by name."""
    start = scanner.skip_spaces()
    refuse_foreign(scanner)
    cause = f"`{excerpt(scanner)}` is not notation that fits here, and can be a label only after `#`"
    return Mistake(start, cause, *_same_meaning(scanner, terms))


def _same_meaning(scanner: Scanner, terms: Sequence[DiceTerm]) -> list[Fix]:
    start = scanner.position
    if found := scanner.peek(_TIMES):
        return [Fix(start, found.end(), "*", "multiply")]
    if scanner.peek(_SPARE_BRACKET):
        return [Fix(start, scanner.end, "")]
    if len(terms) == 1 and (found := scanner.peek(_KEEP_IN_WORDS)):
        return [Fix(start, found.end(), f"{found[1][0]}{found[2][0]}{found[3] or 1}", found[0])]
    if (found := scanner.peek(_WORDS_THEN_MORE)) and only_describes(found[0]):
        return [Fix(start, found.end(), f"[{scanner.typed[start : found.end()]}]", "label that part")]
    return []


def excerpt(scanner: Scanner) -> str:
    rest = tidy(scanner.rest())
    return rest if len(rest) <= 24 else rest[:23] + "…"


def refuse_bots_modifier(scanner: Scanner, terms: Sequence[DiceTerm]) -> None:
    """Refuses a word such as `e` or `t6`, which would otherwise pass for a label."""
    if not terms or not (found := scanner.peek(_BOTS_MODIFIER)):
        return
    name, sign, meaning = _BOTS_MODIFIERS[found[1]]
    formula_end = len(scanner.folded[: found.start()].rstrip())
    raise Ambiguity(
        found.start(),
        f"`{found[0]}` may be a label, or a chat bot's way to {meaning}",
        Fix(formula_end, found.end(), f"{name}{sign}{found[2]}" if found[2] else name, meaning),
        Fix(found.start(), found.start(), "# ", "a label"),
    )


def with_avraes_advantage(scanner: Scanner, start: int, terms: Sequence[DiceTerm]) -> str | None:
    """The text with an `adv` or `dis` among its words spelt out. Avrae applies it to a d20 that begins the formula."""
    die = _ONE_D20.match(scanner.folded, start)
    if not die or not terms or terms[0].die.symbol != "20" or terms[0].modifiers:
        return None
    comment = scanner.folded.find("#", scanner.position, scanner.end)
    words = list(_AVRAES_ADVANTAGE.finditer(scanner.folded, scanner.position, scanner.end if comment < 0 else comment))
    if len(words) != 1:
        return None
    typed, word = scanner.typed, words[0]
    spelling = "2d20kh1" if word[0] == "adv" else "2d20kl1"
    return typed[:start] + spelling + typed[die.end() : word.start()] + typed[word.end() :]


def refuse_lost_advantage(scanner: Scanner, words: str, terms: Sequence[DiceTerm]) -> None:
    """Avrae acts on `adv` and `dis`. After `2d20kh1` they only describe; after a lone d20 they would be lost."""
    word = _ADVANTAGE.search(words)
    twenties = [term for term in terms if term.die.symbol == "20" and term.count]
    if not word or sum(term.count for term in twenties) != 1:
        return
    lone, start = twenties[0], scanner.position
    before, after = words[: word.start()].lstrip("("), words[word.end() :]
    position, cause = start + word.start(), f"`{word[0]}` would only be a label, and one d20 would be rolled"
    die = _ONE_D20.match(scanner.folded, lone.position)
    # The long words are asking for it only where they come first: not in `1d20 without advantage`.
    asks = not before or word[0] in ("adv", "dis")
    if not die or lone.modifiers or not asks or _ADVANTAGE.search(after) or _DIGIT.match(after):
        raise Mistake(position, cause)
    spelling, meaning = ("2d20kl1", "roll with disadvantage") if word[1] else ("2d20kh1", "roll with advantage")
    formula = spelling + scanner.typed[die.end() : start].rstrip()
    if word.start() == 0 and _OPERATOR.match(after):
        raise Mistake(position, cause, Fix(lone.position, start + word.end(), formula, meaning))
    if looks_like_notation(before) or looks_like_notation(after.lstrip()):
        raise Mistake(position, cause)
    raise Mistake(position, cause, Fix(lone.position, start, f"{formula} # ", meaning))
