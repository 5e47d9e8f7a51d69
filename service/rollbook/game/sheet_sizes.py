"""The limit on a session's sheets together, which are all in memory while it plays."""

import msgspec

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.game.state import AnyCharacter, State

_KIB = 1024


def weigh_sheets(before: State, after: State, changed: list[AnyCharacter]) -> int:
    """The bytes of the characters that an action has changed. It refuses if the session has no room for them.

    Each sheet counts its whole KiB. So a roll seldom makes one grow, and the others need not be weighed.
    """
    size = len(msgspec.json.encode(changed))
    if size < _KIB:
        return size
    was = before.characters.in_play
    has_grown = any(_whole_kib(each) > _whole_kib(was.get(each.id)) for each in changed if not each.retired)
    if has_grown and _KIB * sum(map(_whole_kib, after.characters.in_play.values())) > limits.SHEETS_BYTES:
        detail = (
            f"The sheets in play may hold {limits.SHEETS_BYTES // 2**20} MiB together. "
            "Shorten some, or retire a character."
        )
        raise Refusal(detail, Code.limit_reached)
    return size


def _whole_kib(character: AnyCharacter | None) -> int:
    return len(msgspec.json.encode(character.sheet)) // _KIB if character else 0
