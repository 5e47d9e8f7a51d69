"""The server's dice: a stream that anybody can work out again from an event's nonce and command."""

from collections.abc import Iterator

from rollbook.dice.drawn import DrawnDice
from rollbook.dice.nonces import next_face, words_of
from rollbook.proof.chain import canonical


class NonceDice(DrawnDice):
    """The dice that this nonce and this command fix."""

    def __init__(self, nonce: bytes, command: object) -> None:
        super().__init__("server")
        self._nonce, self._command = nonce, command
        self._words: Iterator[int] | None = None  # until a die is drawn, since many actions have none

    def draw(self, sides: int) -> int:
        self._words = self._words or words_of(self._nonce, canonical(self._command))
        return next_face(self._words, sides)
