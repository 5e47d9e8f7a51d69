"""Reads the modifiers after dice or a pool, and puts them in the order in which they apply."""

import re
from dataclasses import replace
from typing import Literal

from rollbook.dice.count_parser import CountParser
from rollbook.dice.limits import MAX_MODIFIERS
from rollbook.dice.mistakes import Ambiguity, Fix, Mistake
from rollbook.dice.modifier_cursor import ModifierCursor
from rollbook.dice.modifiers import Advantage, Clamp, Condition, Explode, Modifier, Rank, Reroll, Select, Sort, covers
from rollbook.dice.scanner import pattern
from rollbook.dice.targets import INLINE_OR_NAMED, ROLLED_TARGET, SIGN, Amount, Target, checked_size

_UNSUPPORTED = {
    "!p": "penetrating dice",
    "ra": "exploding one die only",
    "df": "deducting failures",
    "sf": "subtracting failed dice",
    "ms": "margin of success",
    **dict.fromkeys(["m", "mt"], "matching"),
    **dict.fromkeys(["even", "odd"], "counting even or odd dice"),
    **dict.fromkeys(["rol", "roh", "rrl", "rrh", "el", "eh"], "rolling again by rank"),
}
_STANDS_ALONE = "kh|kl|dh|dl|ph|pl|xo|rr|ro"
_NAME = "|".join([_STANDS_ALONE, "min|max|mi|ma|cs|cf|sa|sd|[kdprxefs]", *filter(str.isalpha, _UNSUPPORTED)])
_RUNS_ON = f"(?:{_STANDS_ALONE}|[kdxr])"
_MODIFIER = pattern(
    rf" *(!p(?![hl])|!!?|(?={SIGN})(?!==))"
    # Against the dice, names may run together, as in `xkh3`, if nothing else is in the word.
    rf"|(?:{_NAME})(?![a-z])|{_RUNS_ON}(?={_RUNS_ON}?(?:{_NAME})(?![a-z]))"
    rf"|(?:adv|dis)(?=(?:{_RUNS_ON}?(?:{_NAME}))?(?![a-z]))"
    rf"|s[ad]?(?=(?:{_NAME})(?:\d|{SIGN}|{INLINE_OR_NAMED})|[kd][hl]\b)"
    # After a space, a word is more likely a label: `dex`, `DX`, `xp`, `max damage`.
    rf"| +(?:(?:{_NAME})(?= *(?:\d|{SIGN})|{INLINE_OR_NAMED})|[kd][hl]\b|(?:{_STANDS_ALONE}|[xr]|even|odd)(?! *[a-z(]))"
)
# Foundry reads only the `r` of such a word, and rerolls a 1 whatever number follows: so no other may.
_REROLL_IN_WORDS = pattern(r"re(?!ven)[a-z]+1?(?![a-z\d<>=])")
_LIMIT = pattern(rf"\d+(?=(?:[<>]=?|=)-?(?:[\d(]|{INLINE_OR_NAMED}))")
_MORE_MODIFIERS = pattern(r"[a-z!]| *[<>=]")
_FACTOR = pattern(r" *(\d*\.?\d+)")
_EQUALS = pattern("=")
_FEWEST_COMMON_SIDES = 4


class ModifierParser:
    """Reads the modifiers of one term."""

    def __init__(self, cursor: ModifierCursor) -> None:
        self.size = cursor.size  # advantage adds to it
        self.counting = CountParser(cursor)
        self._cursor = cursor
        self._scanner = cursor.scanner
        self._dialect = cursor.dialect
        self._modifiers: list[Modifier] = []
        self._advantage: Advantage | None = None
        self._sort: Sort | None = None

    def read(self) -> tuple[Modifier, ...]:
        taken = 0
        while (name := self._take_name()) is not None:
            taken += 1
            if taken > MAX_MODIFIERS:
                raise self._cursor.mistake(f"a term takes at most {MAX_MODIFIERS} modifiers")
            self._read_one(name)
        if self._advantage:
            self._put_advantage_first(self._advantage)
        self._drop_idle_limit()
        self._cursor.needs_dialect |= any(
            isinstance(each, Reroll | Explode) and each.limited for each in self._modifiers
        )
        last: list[Modifier | None] = [self.counting.count, self._sort]
        return (*self._modifiers, *filter(None, last))

    def _take_name(self) -> str | None:
        self._cursor.start = self._scanner.position
        found = self._scanner.peek(_MODIFIER)
        if self._dialect == "foundry" and self._scanner.peek(ROLLED_TARGET):
            return None  # the parser of the arithmetic reads that
        if not found:
            in_words = self._dialect == "foundry" and self._cursor.die and self._scanner.take(_REROLL_IN_WORDS)
            return "reroll" if in_words else None
        name = found[0].lstrip()
        if self._begins_comparison(found) or (name in ("adv", "dis") and not self._cursor.die):
            return None
        self._scanner.position = found.end()
        self._cursor.start = found.end() - len(name)
        return name

    def _begins_comparison(self, found: re.Match[str]) -> bool:
        """Whether a comparison of the whole sum begins here, as Avrae reads `!=` after the modifiers."""
        unequal = found[1] == "!" and self._scanner.folded.startswith("=", found.end())
        return self._dialect == "avrae" and (found[1] == "" or unequal)

    def _read_one(self, name: str) -> None:
        match name:
            case "kh" | "kl" | "dh" | "dl" | "ph" | "pl" | "k" | "d" | "p":
                self._add(self._select(name))
            case "r" | "rr" | "ro":
                self._add(self._reroll(name))
            case "reroll":
                self._add(Reroll((Condition("=", 1),), once=True))
            case "!" | "!!" | "x" | "xo" | "e":
                self._add(self._explode(name))
            case "min" | "mi" | "max" | "ma":
                self._add(self._clamp(name))
            case "adv" | "dis":
                self._read_advantage(name)
            case "s" | "sa" | "sd":
                self._sort = Sort(descending=name == "sd")
            case "" | "cs" | "cf" | "f":
                self.counting.read(name)
            case _:
                raise self._cursor.mistake(f"`{name}` ({_UNSUPPORTED[name]}) is not supported")

    def _add(self, modifier: Modifier) -> None:
        place = len(self._modifiers)
        if self.counting.count and not isinstance(modifier, Select):
            # Foundry would count first, and then add the faces of the extra dice to the successes.
            if self.counting.name or isinstance(modifier, Clamp):
                raise self._cursor.mistake(f"`{self._cursor.typed()}` must come before successes are counted")
            # Roll20 rolls all its extra dice before it keeps or counts any.
            place = next((index for index, each in enumerate(self._modifiers) if isinstance(each, Select)), place)
        self._insert(place, modifier)

    def _insert(self, place: int, modifier: Modifier) -> None:
        if place and (joined := self._joined(self._modifiers[place - 1], modifier)):
            place -= 1
            del self._modifiers[place]
            self._cursor.needs_dialect |= not isinstance(joined, Reroll)
            modifier = joined
        if isinstance(modifier, Reroll | Explode) and self._never_ends(modifier):
            raise self._cursor.mistake("every face would be rolled again, so the roll could never end")
        self._modifiers.insert(place, modifier)

    def _never_ends(self, modifier: Reroll | Explode) -> bool:
        return not modifier.once and not modifier.limited and covers(modifier.conditions, self._cursor.scores())

    def _joined(self, last: Modifier, new: Modifier) -> Modifier | None:
        """Adjacent rerolls act as one. In Avrae, so do adjacent keeps, drops and explosions."""
        match last, new:
            case Reroll(limit=None), Reroll(limit=None) if last.once == new.once:
                return replace(last, conditions=last.conditions + new.conditions)
            case Explode(), Explode() if self._dialect == "avrae" and last.style == new.style:
                return replace(last, conditions=last.conditions + new.conditions)
            case Select(), Select() if self._dialect == "avrae" and last.verb == new.verb:
                return replace(last, choices=last.choices + new.choices)
        return None

    def _read_advantage(self, name: str) -> None:
        if self._advantage:
            raise self._cursor.mistake("dice take one `adv` or `dis`")
        extra = self._cursor.targets.number()
        sets = 1 + (max(checked_size(extra.value, self._cursor.start), 0) if extra else 1)
        self._advantage = Advantage(highest=name == "adv", sets=sets)

    def _put_advantage_first(self, advantage: Advantage) -> None:
        """Wherever it is written, dnd5e applies it after the rerolls and before all else."""
        written, self._modifiers = self._modifiers, []
        for each in written:
            if isinstance(each, Reroll):
                self._insert(len(self._modifiers), each)
        if self.size > 1:
            self._modifiers.append(advantage)
        else:
            self._modifiers.append(Select("keep", (Rank(advantage.highest, 1),)))
            self.size *= advantage.sets
        self._modifiers += [each for each in written if not isinstance(each, Reroll)]

    def _drop_idle_limit(self) -> None:
        """A limit that can't be reached is left out, so that `1d20r1=1` has a plain spelling."""
        match self._modifiers:
            case [Reroll(once=True, limit=int(limit)) as first, *rest] if limit >= self.size:
                if not any(isinstance(each, Reroll | Advantage) for each in rest):
                    self._modifiers[0] = replace(first, limit=None)

    def _select(self, name: str) -> Select:
        cursor = self._cursor
        verb: Literal["keep", "drop"] = "keep" if name[0] == "k" else "drop"
        by_face = name in ("k", "d") and cursor.targets.sign_follows()
        if by_face and self._dialect in ("roll20", "foundry"):
            fix = cursor.fix("kh1" if name == "k" else "dl1", f"{verb} one die, then count successes")
            fixes = [fix] if self._dialect == "roll20" else []
            raise cursor.mistake(f"only Avrae can {verb} dice by their faces", *fixes)
        if by_face or name == "p":
            return Select(verb, (cursor.required_condition(name),))
        amount = cursor.targets.number_or_bracket()
        number = checked_size(amount.value, cursor.start) if amount else 1
        if amount and name == "k" and self._dialect == "avrae":
            return Select(verb, (Condition("=", number),))
        rank = Rank(highest=name in ("k", "kh", "dh", "ph"), count=max(number, 0))
        if name == "d":
            self._refuse_what_may_be_a_die(rank, (amount or Amount(1)).spelt(number))
        return Select(verb, (rank,))

    def _refuse_what_may_be_a_die(self, rank: Rank, number: str) -> None:
        cursor = self._cursor
        dropping = cursor.fix(f"dl{number}", f"drop {rank.describe()}")
        if self.counting.count:
            count_start = self.counting.span[0]
            comparing = cursor.on_the_sum(self._scanner.since(count_start), "compare the totals", count_start)
            cause = f"`{cursor.typed()}` may drop dice, or be a die to compare with"
            raise Ambiguity(cursor.start, cause, dropping, comparing)
        if self._scanner.folded[cursor.start - 1] == " " and rank.count >= min(self.size, _FEWEST_COMMON_SIDES):
            cause = f"`{cursor.typed()}` may drop dice, or be a die whose `+` is missing"
            raise Ambiguity(cursor.start, cause, dropping, cursor.fix(f"+ d{number}", f"add a d{rank.count}"))

    def _reroll(self, name: str) -> Reroll:
        lowest = Condition("=", self._cursor.scores()[0])
        if name == "r" and self._dialect in (None, "avrae"):
            raise self._unclear_reroll(lowest.number)
        limit = None if name == "ro" else self._limit()
        only_once = name == "ro" or (name == "r" and self._dialect == "foundry")
        return Reroll((self._cursor.condition() or lowest,), only_once, limit)

    def _unclear_reroll(self, lowest: int) -> Mistake:
        cursor = self._cursor
        limit = self._scanner.peek(_LIMIT)
        target = cursor.targets.target() or Target("", Amount(lowest), cursor.start)
        if self._dialect == "avrae":
            fixes = [self._as_reroll(target, target.excluding, once=once) for once in (False, True)]
            return cursor.mistake("Avrae has no `r`, only `rr` and `ro`", *fixes)
        fixes = [self._as_reroll(target, target.including, once=False)]
        if not limit:
            fixes.append(self._as_reroll(target, target.excluding, once=True))
        elif limited := cursor.targets.target():  # Foundry's reading has a plain spelling only if its limit is idle
            alone = not self._modifiers and not self._advantage and not self._scanner.peek(_MORE_MODIFIERS)
            if alone and int(limit[0]) >= self.size:
                fixes.append(self._as_reroll(limited, limited.excluding, once=True))
        return Ambiguity(cursor.start, "`r` rerolls until clear in Roll20, but once in Foundry", *fixes)

    def _as_reroll(self, target: Target, condition: Condition, *, once: bool) -> Fix:
        return self._cursor.fix(
            ("ro" if once else "rr") + target.short(condition), Reroll((condition,), once).describe()
        )

    def _limit(self) -> int | None:
        """Takes the first number of Foundry's `r1=1` or `x2>8`: the most times that it may happen."""
        found = self._scanner.take(_LIMIT) if self._dialect == "foundry" else None
        return checked_size(int(found[0]), self._cursor.start) if found else None

    def _explode(self, name: str) -> Explode:
        cursor = self._cursor
        top = cursor.scores()[-1]
        if name == "x" and self._dialect != "foundry":
            self._refuse_what_may_be_times()
        if name == "!" and self._dialect is None and self._scanner.peek(_EQUALS):
            raise Ambiguity(
                cursor.start,
                "`!=` explodes in Roll20, but compares the sum in Avrae",
                cursor.fix("x", "explode on that number"),
                cursor.on_the_sum("!", "1 if the sum is not that number, else 0"),
            )
        limit = self._limit() if name in ("x", "xo") else None
        condition = cursor.required_condition(name) if name == "e" else cursor.condition()
        styles: dict[str, Literal["!", "xo", "!!"]] = {"!!": "!!", "xo": "xo"}
        return Explode((condition or Condition("=", top),), styles.get(name, "!"), top, limit)

    def _refuse_what_may_be_times(self) -> None:
        cursor, start = self._cursor, self._scanner.position
        may_be_limit = self._scanner.peek(_LIMIT)
        found = self._scanner.take(_FACTOR)
        if not found and not cursor.targets.number():
            return
        factor = found[1] if found else self._scanner.since(start)
        fixes = [cursor.fix(f"*{factor}", f"multiply by {factor}")]
        if may_be_limit:
            fixes = []
        elif not found or factor.isdigit():
            fixes.insert(0, cursor.fix(f"!{factor}", f"explode on {factor}"))
        if self._dialect is None:
            raise Ambiguity(cursor.start, "`x` before a number explodes in Foundry, but may mean times", *fixes)
        raise cursor.mistake("`x` before a number is Foundry's spelling", *fixes)

    def _clamp(self, name: str) -> Clamp:
        self._cursor.scores()  # a pool has none, and is refused
        amount = self._cursor.targets.number_or_bracket()
        if amount is None:
            raise self._cursor.mistake(f"`{name}` needs a number right after it, as in `{name}2`")
        return Clamp("min" if name.startswith("mi") else "max", checked_size(amount.value, self._cursor.start))
