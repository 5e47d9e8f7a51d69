"""Tells which sessions were restored: their head row names another database, or timeline, than it is in."""

from rollbook.store.database import Sql

# A condition on a row of `heads`. The subquery makes Postgres ask once for each statement.
NOT_RESTORED = "heads.database_identity = (SELECT database_identity())"


async def mark_logged(transaction: Sql, session_id: str) -> None:
    """Marks a session's restore as logged, in the transaction that logs it."""
    query = "UPDATE heads SET database_identity = database_identity() WHERE session_id = $1"
    await transaction.fetch(query, session_id)


async def mark_all_restored(transaction: Sql) -> int:
    """Marks every session as restored, where Postgres does not show it. Gives their number."""
    query = "WITH marked AS (UPDATE heads SET database_identity = '' RETURNING true) SELECT count(*) FROM marked"
    [(sessions,)] = await transaction.fetch(query)
    return int(sessions)
