"""The server's dice: a stream that anybody can work out again from an event's nonce and command."""

from collections.abc import Iterator

from rollbook.dice.drawn import DrawnDice
from rollbook.dice.nonces import next_face, words_of
from rollbook.proof.chain import canonical


class NonceDice(DrawnDice):
    def __init__(self, nonce: bytes, command: object) -> None:
        super().__init__("server")
        self._words = self._words_for(nonce, command)

    @staticmethod
    def _words_for(nonce: bytes, command: object) -> Iterator[int]:
        yield from words_of(nonce, canonical(command))  # a generator, so that an action with no dice skips the work

    def draw(self, sides: int) -> int:
        return next_face(self._words, sides)
