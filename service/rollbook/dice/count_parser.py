"""Reads counts of successes and failures. Foundry counts with `cs` and `cf`, which in Roll20 only highlight dice."""

from dataclasses import replace

from rollbook.dice.mistakes import Ambiguity, Fix
from rollbook.dice.modifier_cursor import ModifierCursor
from rollbook.dice.modifiers import Condition, Count
from rollbook.dice.scanner import pattern
from rollbook.dice.targets import SIGN, Target
from rollbook_schemas.notation import Mark

_HIGHLIGHTS = pattern(rf"(?: *c[sf] *(?:{SIGN})? *\d+)*")
_MORE_MODIFIERS = pattern(rf"[a-z]| *(?:[\d!]|{SIGN})")


class CountParser:
    """Reads the modifiers that count successes and failures."""

    def __init__(self, cursor: ModifierCursor) -> None:
        self.count: Count | None = None
        self.name = ""  # `cs` or `cf`, or nothing for a bare sign
        self.span = (0, 0)
        self._cursor = cursor

    def read(self, name: str) -> None:
        cursor = self._cursor
        if name == "f":
            self._read_failures()
        elif name and cursor.dialect == "roll20":
            cursor.targets.target()  # a highlight changes no total
        elif name == "cf" and cursor.dialect != "foundry":
            if cursor.dialect == "avrae":
                raise cursor.mistake("Avrae has no `cf`")
            raise self._highlight_or_count(cursor.targets.target(), "failure")
        elif self.count:
            raise cursor.mistake("successes are counted once, by one condition")
        else:
            self.count = Count(self._condition(name), mark="failure" if name == "cf" else "success")
            self.name, self.span = name, (cursor.start, cursor.scanner.position)
            cursor.needs_dialect |= name == "cf"

    def doubt_if_added_to(self) -> Ambiguity | None:
        """The refusal for when this term, of which one die counts, turns out to be part of a sum."""
        cursor = self._cursor
        if cursor.dialect is not None or self.name != "cs" or not self.count or self.count.failure:
            return None
        typed = cursor.scanner.typed
        start, end = self.span
        return Ambiguity(
            start,
            f"`{typed[start:end]}` only highlights a critical hit in Roll20, but makes the die 1 or 0 in Foundry",
            *self._without(start, end),
            cursor.on_the_sum("", self.count.describe(), cursor.scanner.position),
        )

    def _read_failures(self) -> None:
        if not self.count or self.count.failure or self.name == "cf":
            raise self._cursor.mistake("`f` comes once, after a count of successes, as in `5d10>=8f1`")
        self.count = replace(self.count, failure=self._cursor.required_condition("f"))

    def _condition(self, name: str) -> Condition:
        cursor = self._cursor
        target = cursor.targets.target()
        if not target:
            if name and cursor.dialect == "foundry" and cursor.die:
                return Condition("=", cursor.die.scores[0 if name == "cf" else -1])
            raise cursor.needs_number(name)
        if not name and cursor.dialect == "foundry":
            counting = cursor.fix(f"cs{cursor.typed()}", Count(target.excluding).describe())
            raise cursor.mistake("Foundry counts successes with `cs`", counting, self._comparing(target))
        if cursor.dialect is None and name and (target.bare or not target.sign):
            raise self._highlight_or_count(target, "success")
        if cursor.dialect is None and target.bare:
            raise Ambiguity(
                cursor.start,
                f"`{cursor.typed()}` includes its number in Roll20 but not in Foundry, and compares the sum in Avrae",
                *(
                    cursor.fix(target.spelt(each), Count(each).describe())
                    for each in (target.including, target.excluding)
                ),
                self._comparing(target),
            )
        return cursor.settle(target)

    def _comparing(self, target: Target) -> Fix:
        bound = target.excluding
        spelling = f"={target.spelt(bound)}" if bound.sign == "=" else target.spelt(bound)
        return self._cursor.on_the_sum(spelling, f"1 if the sum is {bound.describe()}, else 0")

    def _highlight_or_count(self, target: Target | None, mark: Mark) -> Ambiguity:
        cursor = self._cursor
        start, end = cursor.start, cursor.scanner.position
        # To read one of a run as a highlight is to read them all so.
        first = self.span[0] if self.name and self.span[1] == start else start
        run = cursor.scanner.peek(_HIGHLIGHTS)
        fixes = self._without(first, run.end() if run else end)
        if target:
            count = Count(target.excluding, mark=mark)
            fixes.append(cursor.fix(f"cs{target.spelt(count.success)}", count.describe()))
        cause = f"`{cursor.typed()}` only highlights dice in Roll20, but counts them in Foundry"
        return Ambiguity(start, cause, *fixes)

    def _without(self, start: int, end: int) -> list[Fix]:
        """Takes a highlight out, unless its neighbours would then run together, as in `1d6!cs6>3`."""
        folded = self._cursor.scanner.folded
        if not folded[:start].rstrip()[-1].isdigit() and _MORE_MODIFIERS.match(folded, end):
            return []
        return [Fix(start, end, "", "roll without it")]
