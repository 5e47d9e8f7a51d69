"""A cursor over a formula, which sees past the ways in which keyboards and web pages spell the same thing."""

import re
from string import ascii_lowercase, ascii_uppercase

from rollbook.dice.mistakes import Mistake

# One character for one, so that a position in the folded text is a position in the text as typed.
_FOLDED: dict[int, int | str] = {
    **str.maketrans(ascii_uppercase, ascii_lowercase),
    **{ord("\uff01") + offset: chr(ord("!") + offset).lower() for offset in range(94)},  # full-width ASCII
    **dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-"),  # hyphens, dashes and the minus sign
    **dict.fromkeys(map(ord, "\t\n\r\xa0\u202f\u205f\u2060\u3000\ufeff"), " "),
    **dict.fromkeys(range(0x2000, 0x200C), " "),  # spaces of every width, down to none
    ord("\N{MULTIPLICATION SIGN}"): "*",
    ord("\N{DIVISION SIGN}"): "/",
    **{ord(letter.upper()): letter for letter in "кд"},
}

CYRILLIC = "[\u0400-\u04ff]"
CYRILLIC_D = "[кд]"  # not folded to `d`, since labels use these letters as words


def pattern(source: str) -> re.Pattern[str]:
    """A pattern over folded text, in which no digit of another script passes for a number."""
    return re.compile(source, re.ASCII)


def tidy(words: str) -> str:
    return " ".join(words.split())


# Roll20's options may stand anywhere in a roll, and change nothing in it.
OPTION = pattern(r"(?i)&\{(?:tracker(?::[-+])?|noerror)\}")
_SPACES = pattern(" *")
_UNPRINTABLE = pattern(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Scanner:
    """A position in a formula's text."""

    def __init__(self, typed: str, *, has_references: bool = False) -> None:
        self.typed = typed
        self.folded = OPTION.sub(lambda option: " " * len(option[0]), typed.translate(_FOLDED))
        self.has_references = has_references  # whether an `@name` means anything
        self.position = 0
        self.end = len(typed)
        if found := _UNPRINTABLE.search(self.folded):
            raise Mistake(found.start(), f"U+{ord(found[0]):04X} is not a printable character")

    def peek(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        return wanted.match(self.folded, self.position, self.end)

    def take(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        if found := self.peek(wanted):
            self.position = found.end()
        return found

    def skip_spaces(self) -> int:
        """Returns where the next thing starts."""
        self.take(_SPACES)
        return self.position

    def since(self, start: int) -> str:
        return self.typed[start : self.position]

    def rest(self) -> str:
        return self.typed[self.position : self.end]
