"""Erasing a session's rows, and finding the sessions whose deletion is due."""

from rollbook.errors import Code, Refusal
from rollbook.store import heads
from rollbook.store.database import Sql
from rollbook.store.restores import NOT_RESTORED


async def require_may_erase(sql: Sql) -> None:
    [(may,)] = await sql.fetch("SELECT has_function_privilege('erase_session(uuid)', 'EXECUTE')")
    if not may:
        detail = "This server can erase no session: its operator has not given its database role that right."
        raise Refusal(detail, Code.forbidden)


async def erase(transaction: Sql, session_id: str) -> None:
    await heads.read(transaction, session_id)
    await require_may_erase(transaction)
    await transaction.fetch("SELECT erase_session($1)", session_id)


async def due_or_restored(sql: Sql, now: str) -> list[str]:
    """The sessions being deleted whose wait is over, or must start again. It is only a hint: their logs decide."""
    query = f"""
        SELECT session_id::text FROM sessions JOIN heads USING (session_id)
        WHERE erases_at IS NOT NULL AND (erases_at <= $1 OR NOT {NOT_RESTORED}) ORDER BY erases_at
    """
    return [row[0] for row in await sql.fetch(query, now)]
