"""Long work as a generator, which yields wherever it can pause for other sessions."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

Pausable = Generator[None, None, T]


def at_once(work: Pausable[T]) -> T:
    try:
        while True:
            next(work)
    except StopIteration as done:
        result: T = done.value
        return result
