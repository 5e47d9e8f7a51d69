"""The operator's list of sessions."""

import msgspec

from rollbook import limits
from rollbook.store.database import Record, Sql
from rollbook.store.heads import COLUMNS, StoredHead, stored_head
from rollbook_schemas.hosting import HostKeyName, SessionSummary
from rollbook_schemas.views import MemberView

# An event's keys are sorted, so its time comes early. Not parsing the rest is quick, and works on a damaged event too.
_AT = (
    """SELECT substring(left(body::text, 200) FROM '"at":"([^"]+)"') FROM events WHERE session_id = heads.session_id"""
)

_PAGE = f"""
    SELECT {COLUMNS}, sessions.name, sitting, closed, gms, storage_limit, erases_at,
        host_key, host_keys.name AS host_key_name, ({_AT} AND seq = 1) AS first_at, last.at AS last_at
    FROM heads LEFT JOIN sessions USING (session_id) LEFT JOIN host_keys ON host_keys.id = host_key
    LEFT JOIN LATERAL ({_AT} AND actor <> 'operator' ORDER BY seq DESC LIMIT 1) AS last (at) ON true
    WHERE heads.session_id > $1 AND ($3::text IS NULL OR last.at COLLATE "C" <= $3)
    ORDER BY heads.session_id LIMIT $2
"""


async def page(
    sql: Sql, after: str | None, limit: int, idle_since: str | None
) -> list[tuple[StoredHead, SessionSummary]]:
    """Sessions by id. A summary may be wrong where its head has outdated projections."""
    rows = await sql.fetch(_PAGE, after or "0" * 32, limit, idle_since)
    return [(head := stored_head(row), _summary(head, row)) for row in rows]


def _summary(head: StoredHead, row: Record) -> SessionSummary:
    return SessionSummary(
        id=head.session_id,
        name=row["name"] or "",
        system=head.system,
        sitting=row["sitting"] or 1,
        closed=bool(row["closed"] or row["erases_at"]),
        head=head.tip.head,
        gms=msgspec.json.decode(row["gms"] or b"[]", type=list[MemberView]),
        host_key=HostKeyName(row["host_key"], row["host_key_name"] or "") if row["host_key"] else None,
        first_activity_at=row["first_at"],
        last_activity_at=row["last_at"],
        events=head.tip.seq,
        bytes=head.tip.size,
        storage_limit=row["storage_limit"] or limits.STORAGE_BYTES,
        erases_at=row["erases_at"],
    )
