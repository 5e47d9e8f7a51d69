"""Holds the spare dice that an archive's moves tell of against the nonces that they come from."""

from typing import Any

import msgspec

from rollbook.dice.limits import MAX_SIDES
from rollbook.dice.nonces import spare_face
from rollbook_schemas.play import RoleDie


class SpareDice:
    """Note every event that is no stub, in order."""

    def __init__(self) -> None:
        self._nonces: dict[int, bytes] = {}  # of each action that has dice by role

    def note(self, seq: int, nonce: bytes, data: dict[str, Any]) -> None:
        """Raises a `ValueError` if the event has a spare die that its action's nonce does not give."""
        if "dice_by_role" in data:
            self._nonces[seq] = nonce
            _check(data["dice_by_role"], nonce)
        elif data.get("type") == "rewind.action_revised":
            match data:
                case {"target": int(target), "after": {"events": [{"data": {"dice_by_role": dice}}, *_]}}:
                    if target in self._nonces:
                        _check(dice, self._nonces[target])


def _check(dice: object, nonce: bytes) -> None:
    try:
        spare = [die for die in msgspec.convert(dice, list[RoleDie]) if die.spare]
    except msgspec.ValidationError:
        raise ValueError("its dice by role can't be read") from None
    for die in spare:
        face = spare_face(nonce, die.role, die.sides, die.ordinal) if 1 <= die.sides <= MAX_SIDES else None
        if face != die.face:
            raise ValueError(f"a spare d{die.sides} shows {die.face}, but its action's nonce gives {face}")
