"""Long work shares the event loop in slices, so that one session's rewind or archive does not stall the others."""

import asyncio
from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

from rollbook.game.pausable import Pausable

T = TypeVar("T")

SLICE_SECONDS = 0.001
GC_THRESHOLDS = (10_000, 2, 2000)  # a collection stops everything, so only a rare one walks many objects


class Pace:
    """A timer for long work, which gives way to other tasks once it has run for a slice."""

    def __init__(self) -> None:
        self._until = perf_counter() + SLICE_SECONDS

    async def yield_to_loop(self) -> None:
        if perf_counter() > self._until:
            await asyncio.sleep(0)
            self._until = perf_counter() + SLICE_SECONDS


async def let_others_reach_this_step() -> None:
    """Lets the other waiting requests run first.

    A step that runs for many requests in a row stays in the processor's caches, which makes a busy server about a
    tenth quicker.
    """
    await asyncio.sleep(0)


async def in_thread_if(is_long: bool, work: Callable[[], T]) -> T:
    """Runs pure work that can't pause by itself: on a thread if it is long, where Python pauses it."""
    return await asyncio.to_thread(work) if is_long else work()


async def paced(steps: Pausable[T]) -> T:
    pace = Pace()
    try:
        while True:
            next(steps)
            await pace.yield_to_loop()
    except StopIteration as done:
        result: T = done.value
        return result
