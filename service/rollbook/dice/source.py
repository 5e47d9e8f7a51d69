"""Where faces come from. Whatever rolls takes its dice as an argument, and so stays pure."""

from typing import Protocol


class Dice(Protocol):
    """Where a rule gets its faces."""

    def roll(self, sides: int) -> int:
        """The face of the next die, from 1 to `sides`."""
