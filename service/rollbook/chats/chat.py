"""A chat's rolls, whichever tabletop they are from."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from bs4 import UnicodeDammit
from msgspec import Struct, field

from rollbook.errors import Code, Refusal
from rollbook_schemas.fields import Visibility
from rollbook_schemas.notation import Dialect

Document = dict[str, Any]  # a JSON object of a tabletop's

MOST_DICE = 1000
LONGEST_ID = 64
LONGEST_NAME = 200
LONGEST_FORMULA = 10_000

# Why something is left out, as the report says it.
TALK = "messages with no roll"
ONLY_IN_HTML = "messages whose dice are only in their HTML"
UNREADABLE = "rolls with no formula, total or time that can be read"

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_BASE_36 = "0123456789abcdefghijklmnopqrstuvwxyz"


class BadChat(Refusal):
    """A source that can't be imported."""

    def __init__(self, detail: str) -> None:
        super().__init__(detail, Code.invalid_request)


class User(Struct, frozen=True):
    """Somebody who rolled in an old chat."""

    name: str
    is_gm: bool = False
    is_known: bool = True
    """False if the chat does not say who they are, so that they may have been a GM."""


class Result(Struct, frozen=True, gc=False):
    """What one roll came to."""

    formula: str
    dice: tuple[tuple[int, int], ...]
    """Each die's sides and face."""
    total: int | float
    note: str | None = None

    @classmethod
    def of(cls, formula: str, dice: list[tuple[int, Any]], total: int | float) -> "Result":
        """Keeps the dice that a reported roll can hold, and notes how many it can't."""
        fitting = [(sides, face) for sides, face in dice if type(face) is int and 1 <= face <= sides][:MOST_DICE]
        missing = len(dice) - len(fitting)
        note = f"Rollbook can't hold {missing} of this roll's {len(dice)} dice." if missing else None
        return cls(clipped(formula, LONGEST_FORMULA), tuple(fitting), total, note)

    def fields(self) -> dict[str, Any]:
        """The fields that it gives a reported roll."""
        fields = {"formula": self.formula, "dice": self._dice(), "total": math.floor(self.total)}
        if isinstance(self.total, float):
            fields["exact"] = f"{Decimal(repr(self.total)):f}"
        return fields | self._note()

    def digest(self) -> str:
        """The same as `digestOf` in the Foundry module gives, so that neither logs a roll that the other has."""
        hashed = 0
        for character in json.dumps({"dice": self._dice(), **self._note(), "total": self.total}, separators=(",", ":")):
            hashed = (hashed * 31 + ord(character)) % 2**32
        digits = ""
        while hashed:
            hashed, digit = divmod(hashed, 36)
            digits = _BASE_36[digit] + digits
        return digits or "0"

    def _dice(self) -> list[dict[str, int]]:
        return [{"sides": sides, "face": face} for sides, face in self.dice]

    def _note(self) -> dict[str, str]:
        return {"note": self.note} if self.note else {}


class ChatRoll(Struct, frozen=True, gc=False, kw_only=True):
    """A roll in a chat. `id`, `user` and `actor` are the `external_id`s of its action, member and character."""

    id: str
    milliseconds: int
    user: str
    actor: str | None
    alias: str
    """The name under which the chat showed it."""
    result: Result
    label: str | None = None
    visibility: Visibility


class Chat(Struct):
    """The rolls of an old chat, whichever tabletop it is from."""

    title: str
    dialect: Dialect
    users: dict[str, User] = {}
    rolls: list[ChatRoll] = []
    left_out: Counter[str] = field(default_factory=Counter)

    def is_by_a_player(self, roll: ChatRoll) -> bool:
        user = self.users[roll.user]
        return user.is_known and not user.is_gm


def roll_ids(message: str, results: Iterable[Result]) -> list[str]:
    """An id for each of a message's rolls. It follows from the dice and total, since a message's rolls may move."""
    equals_before: Counter[str] = Counter()
    ids = []
    for digest in map(Result.digest, results):
        ids.append(f"{message}-{digest}-{equals_before[digest]}")
        equals_before[digest] += 1
    return ids


def clipped(text: object, length: int = LONGEST_NAME) -> str:
    """Text that can be stored, or nothing if this is no text."""
    return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text.strip()[:length]) if isinstance(text, str) else ""


def number_in(value: object) -> int | float | None:
    """A finite number, whole where it can be, from a number or its digits."""
    try:
        number = float(value) if isinstance(value, int | float | str) else math.nan
    except (ValueError, OverflowError):
        return None
    if not math.isfinite(number):
        return None
    return int(number) if number.is_integer() else number


def object_in(value: object) -> Document:
    """A JSON object, or one that is held as text, as both tabletops do. Anything else gives an empty one."""
    try:
        found = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def list_in(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def text_of(data: bytes) -> str:
    if not data:
        return ""  # the library would log a warning
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
