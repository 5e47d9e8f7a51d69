"""Every way in which Rollbook says no. Codes are part of the API: add to them, never rename one."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import Enum


class Code(Enum):
    """An error's stable `code`, with its HTTP status and its title."""

    malformed_json = 400, "The body is not JSON"
    unauthenticated = 401, "A valid token is needed"
    forbidden = 403, "The caller may not do this"
    not_found = 404, "There is no such thing"
    method_not_allowed = 405, "The route does not take this method"
    request_timeout = 408, "The request came too slowly"
    rules_refuse = 409, "The rules refuse this"
    wrong_system = 409, "The session plays another system"
    system_not_installed = 409, "The session's system is not installed"
    session_closed = 409, "Play is closed"
    deletion_pending = 409, "The session is being deleted"
    already_exists = 409, "That id is taken"
    external_id_taken = 409, "That external id names another action"
    last_gm = 409, "The last GM stays"
    limit_reached = 409, "The session is at a limit"
    invalid_target = 409, "That action can't be used for this"
    nothing_to_change = 409, "This would change nothing"
    plan_needed = 409, "The rewind needs the plan from its preview"
    token_revoked = 409, "The member's tokens were revoked since"
    log_moved_on = 412, "The log has moved on"
    too_large = 413, "The body is too large"
    invalid_request = 422, "The request is not valid"
    invalid_faces = 422, "The faces don't fit the dice"
    invalid_notation = 422, "The formula can't be read"
    ambiguous_notation = 422, "The formula has more than one reading"
    invalid_archive = 422, "The archive does not verify"
    idempotency_key_reused = 422, "The key was used for another request"
    rate_limited = 429, "Too many requests"
    too_many_streams = 429, "Too many open streams"
    headers_too_large = 431, "The headers are too large"
    internal_error = 500, "The server failed"
    unavailable = 503, "The database does not answer"

    def __init__(self, status: int, title: str) -> None:
        self.status = status
        self.title = title


class Refusal(Exception):
    """A request that stores nothing. `detail` is for a player to act on; `extra` joins the problem document."""

    def __init__(self, detail: str, code: Code = Code.rules_refuse, **extra: object) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code
        self.extra = extra


class SetupError(Exception):
    """Something that the operator must mend. The command line prints it as one line."""


class Unstorable(ValueError):
    """A rule gave something that could not be read back from the log. It is a bug, and fails that command alone."""


# How decoding and folding fail, since they take the log that they are given on trust.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to put after a refusal, or nothing when no known name is near."""
    by_lower_case = {each.lower(): each for each in known}
    nearest = get_close_matches(name.lower(), by_lower_case, n=1)
    return f" Did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""
