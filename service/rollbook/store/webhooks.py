"""A webhook's row: its URL and secret, both encrypted, its position, and the lease on its delivery.

Each step is one statement, timed by Postgres's clock. So it holds through PgBouncer, whatever the servers' clocks say.
"""

import uuid
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from time import monotonic
from typing import NamedTuple

from rollbook import limits
from rollbook.store.database import Sql
from rollbook.store.restores import NOT_RESTORED
from rollbook.store.rows import Relation
from rollbook.store.webhook_cipher import PREFIX, WebhookCipher


class NewWebhook(NamedTuple):
    """The columns that commit with the action that adds a webhook."""

    id: str
    url: str
    secret: str
    position: int
    checked: int


class Progress(NamedTuple):
    """How a webhook's delivery stands."""

    url: str
    position: int
    checked: int
    stopped: bool
    failures: int
    due_at: datetime
    last_error: str | None
    last_error_at: datetime | None


WEBHOOKS = Relation("webhooks", NewWebhook)


async def find_secret(sql: Sql, session_id: str, webhook_id: str) -> str | None:
    rows = await sql.fetch("SELECT secret FROM webhooks WHERE session_id = $1 AND id = $2", session_id, webhook_id)
    return rows[0][0] if rows else None


async def progress(sql: Sql, session_id: str) -> dict[str, Progress]:
    query = f"SELECT id, {', '.join(Progress._fields)} FROM webhooks WHERE session_id = $1"
    return {id_: Progress(*rest) for id_, *rest in await sql.fetch(query, session_id)}


async def sessions_with_webhooks(sql: Sql) -> list[str]:
    return [row[0] for row in await sql.fetch("SELECT DISTINCT session_id::text FROM webhooks ORDER BY 1")]


async def encrypt_stored(sql: Sql, cipher: WebhookCipher) -> None:
    """Encrypts the URLs and secrets that release 1.1.0 stored in the clear. A migration can't, as it has no key."""
    in_the_clear = "SELECT session_id, id, url, secret FROM webhooks WHERE NOT starts_with(url, $1)"
    update = "UPDATE webhooks SET url = $3, secret = $4 WHERE session_id = $1 AND id = $2"
    for session_id, id_, url, secret in await sql.fetch(in_the_clear, PREFIX):
        await sql.fetch(update, session_id, id_, cipher.encrypt(url, id_), cipher.encrypt(secret, id_))


class LeaseLost(Exception):
    """The lease ran out and another was taken, or the row is gone."""


_OWN_ROW = "session_id = $1 AND id = $2 AND lease = $3"


@dataclass
class Lease:
    """The sole right to deliver one webhook, and its row as it was when the lease was taken."""

    sql: Sql
    key: uuid.UUID
    until: float  # by `monotonic`, and never later than Postgres has it
    session_id: str
    id: str
    url: str = field(repr=False)
    secret: str = field(repr=False)
    position: int
    checked: int  # the head at which the log was last asked about this webhook
    failures: int
    is_due: bool  # if not, it was taken only to see whether the webhook has ended or was resumed

    async def _set(self, assignments: str, *values: object) -> bool:
        """Gives whether the webhook is stopped now."""
        query = f"UPDATE webhooks SET {assignments} WHERE {_OWN_ROW} RETURNING stopped"
        if not (rows := await self.sql.fetch(query, self.session_id, self.id, self.key, *values)):
            raise LeaseLost
        return bool(rows[0][0])

    async def delivered(self, position: int, *, pause: float, error: str | None = None) -> None:
        """Records that a message was taken, or with `error` refused for good, and renews the lease."""
        until = monotonic() + limits.WEBHOOK_LEASE_SECONDS
        assignments = """
            position = $4, failures = 0, failing_since = NULL,
            due_at = now() + make_interval(secs => $5), free_at = now() + make_interval(secs => $6),
            last_error = coalesce($7, last_error),
            last_error_at = CASE WHEN $7 IS NULL THEN last_error_at ELSE now() END
        """
        await self._set(assignments, position, pause, limits.WEBHOOK_LEASE_SECONDS, error)
        self.position, self.failures, self.until = position, 0, until

    async def passed_over(self, position: int) -> None:
        """Records that nothing more is to be sent up to here."""
        await self._set("position = $4, failures = 0, failing_since = NULL", position)
        self.position = position

    async def failed(self, error: str, *, wait: float, is_final: bool = False) -> bool:
        """Records a failure. Gives whether that stops the webhook, as it does once it has failed for long enough."""
        assignments = """
            failures = failures + 1, failing_since = coalesce(failing_since, now()),
            last_error = $4, last_error_at = now(), due_at = now() + make_interval(secs => $5),
            stopped = stopped OR $6 OR coalesce(failing_since, now()) + make_interval(secs => $7) <= now()
        """
        return await self._set(assignments, error, wait, is_final, limits.WEBHOOK_RETRY_SECONDS)

    async def pause(self) -> None:
        await self._set("due_at = 'infinity'")

    async def resume(self, action: int) -> None:
        """Makes it due at once, with no failures, because this action resumed it."""
        await self._set("stopped = false, failures = 0, failing_since = NULL, due_at = now(), checked = $4", action)
        self.failures, self.is_due = 0, True

    async def release(self, *, checked: int) -> None:
        await self._set("lease = NULL, free_at = now(), checked = greatest(checked, $4)", checked)

    async def delete(self) -> None:
        await self.sql.fetch(f"DELETE FROM webhooks WHERE {_OWN_ROW}", self.session_id, self.id, self.key)


_IS_DUE = "(NOT stopped AND due_at <= now())"
_CLOCK_WAS_SET_BACK = "(lease IS NULL AND free_at > clock_timestamp())"  # since the lease was given back

# One that is stopped or waiting is taken too whenever the head has moved: if it has ended, its secrets must go.
_WITH_WORK = f"""
    SELECT session_id, id FROM webhooks JOIN heads USING (session_id)
    WHERE (free_at <= now() OR {_CLOCK_WAS_SET_BACK}) AND {NOT_RESTORED}
        AND (checked < heads.seq OR position < heads.seq AND {_IS_DUE}) AND {{}}
    ORDER BY free_at LIMIT {{}} FOR UPDATE OF webhooks SKIP LOCKED
"""


def _take_statement(where: str) -> str:
    return f"""
        WITH sound AS ({_WITH_WORK.format(f"failures = 0 AND {where}", "$3")}),
            failing AS ({_WITH_WORK.format(f"failures > 0 AND {where}", "$4")})
        UPDATE webhooks SET lease = $1, free_at = now() + make_interval(secs => $2),
            due_at = CASE WHEN {_CLOCK_WAS_SET_BACK} THEN due_at - (free_at - now()) ELSE due_at END
        WHERE (session_id, id) IN (TABLE sound UNION ALL TABLE failing)
        RETURNING session_id::text, id, url, secret, position, checked, failures, {_IS_DUE}
    """


_TAKE_ANY, _TAKE_AMONG = _take_statement("true"), _take_statement("session_id = ANY ($5)")


async def take_leases(sql: Sql, sessions: Collection[str] | None, *, sound: int, failing: int) -> list[Lease]:
    """Takes up to so many webhooks that have work, longest waiting first, of these sessions or with None of any."""
    key, seconds = uuid.uuid4(), limits.WEBHOOK_LEASE_SECONDS
    until = monotonic() + seconds
    if sessions is None:
        rows = await sql.fetch(_TAKE_ANY, key, seconds, sound, failing)
    else:
        rows = await sql.fetch(_TAKE_AMONG, key, seconds, sound, failing, list(sessions))
    return [Lease(sql, key, until, *row) for row in rows]
