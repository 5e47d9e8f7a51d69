"""Requests that failed, and how long to wait before the next attempt."""

import asyncio
import random

import httpx
import msgspec

from rollbook_schemas import views

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 8
LONGEST_RETRY_AFTER_SECONDS = 60


class Problem(Exception):
    """A request that failed. Programs read `code`, and people its text. `status` is 0 if no answer came."""

    def __init__(self, document: views.Problem) -> None:
        super().__init__(document.detail)
        self.document = document
        """All that the server said, such as `field`, `suggestion` or `preview`."""
        self.status = document.status
        self.code = document.code
        """Empty unless Rollbook itself answered."""
        self.key: str | None = None
        """The request's key. Sent again under it, an action that did commit is not made twice."""

    @property
    def is_passing(self) -> bool:
        """Whether the same request may succeed later. A 404 with no code is a proxy's, whose server is away."""
        return self.status in (0, 408, 429) or self.status >= 500 or (self.status == 404 and not self.code)


def own_problem(status: int, detail: str, *, code: str = "", retry_after: int | None = None) -> Problem:
    """A problem for which the server sent no document."""
    return Problem(views.Problem("about:blank", detail, status, code, detail, retry_after=retry_after))


def unanswered() -> Problem:
    return own_problem(0, "The server does not answer. Check the connection, and try again.")


def problem_in(response: httpx.Response) -> Problem:
    """The problem in a response that is no success, whether Rollbook or a proxy wrote it."""
    try:
        return Problem(msgspec.json.decode(response.content, type=views.Problem))
    except msgspec.DecodeError:
        asked = response.headers.get("Retry-After", "")
        seconds = int(asked) if asked.isdecimal() else None
        return own_problem(response.status_code, f"The server answered {response.status_code}.", retry_after=seconds)


async def back_off(failures: int, problem: Problem) -> None:
    """Pauses after so many failures in a row. It is spread, so that a restarted server's clients don't come at once."""
    asked = min(problem.document.retry_after or 0, LONGEST_RETRY_AFTER_SECONDS)
    doublings = min(failures - 1, 10)  # or a long outage would overflow the float
    own = min(FIRST_PAUSE_SECONDS * 2**doublings, LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1)
    await asyncio.sleep(max(asked, own))
