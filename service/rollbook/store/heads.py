"""A session's head row: that it exists, where its log ends, and which projections reach that far."""

from collections.abc import Collection, Iterable

from msgspec import Struct

from rollbook.errors import Code, Refusal
from rollbook.proof.chain import Tip
from rollbook.store.batches import Batches
from rollbook.store.database import Database, Record, Sql
from rollbook.store.projection import Projection, inline_projections, inline_projections_of
from rollbook.store.restores import NOT_RESTORED

HEADS_PER_QUERY = 1000

COLUMNS = f"""
    heads.session_id::text, heads.system, seq, heads.hash, nonce, bytes, projected_to, projections,
    ({NOT_RESTORED}) IS FALSE AS is_restored
"""


class StoredHead(Struct, frozen=True):
    """A session's head row."""

    session_id: str
    system: str
    tip: Tip
    outdated: list[Projection]  # those that are missing, of another version, or short of the tip
    is_inherited: bool  # only release 1.0.0, which recorded no position, has ever written to the session
    is_restored: bool  # and its log does not say so yet


def stored_head(row: Record) -> StoredHead:
    current = row["projections"] if row["projected_to"] == row["seq"] else ()
    outdated = [each for each in inline_projections_of(row["system"]) if each.label not in current]
    tip = Tip(row["seq"], row["hash"], row["nonce"], row["bytes"])
    return StoredHead(
        row["session_id"],
        row["system"],
        tip,
        outdated,
        is_inherited=row["projections"] is None,
        is_restored=row["is_restored"],
    )


def no_session(session_id: str) -> Refusal:
    return Refusal(f"There is no session {session_id[:64]}.", Code.not_found)


async def read(sql: Sql, session_id: str, *, lock: bool = False) -> StoredHead:
    """A session's head row. With `lock`, nobody else appends until this transaction ends."""
    query = f"SELECT {COLUMNS} FROM heads WHERE session_id = $1"
    for row in await sql.fetch(f"{query} FOR UPDATE" if lock else query, session_id):
        return stored_head(row)
    raise no_session(session_id)


async def create(transaction: Sql, session_id: str, system: str, tip: Tip) -> bool:
    """False if the id is taken."""
    query = """
        INSERT INTO heads (session_id, system, seq, hash, nonce, projected_to, projections)
        VALUES ($1, $2, $3, $4, $5, $3, $6) ON CONFLICT DO NOTHING RETURNING true
    """
    labels = [each.label for each in inline_projections_of(system)]
    return bool(await transaction.fetch(query, session_id, system, tip.seq, tip.hash, tip.nonce, labels))


async def move(transaction: Sql, session_id: str, tip: Tip) -> None:
    """Sets the head after an import, whose events were chained elsewhere."""
    query = "UPDATE heads SET seq = $2, hash = $3, nonce = $4, bytes = $5, projected_to = $2 WHERE session_id = $1"
    await transaction.fetch(query, session_id, tip.seq, tip.hash, tip.nonce, tip.size)


async def mark_projected(transaction: Sql, session_id: str, reaching: Iterable[Projection]) -> None:
    """Records that these reach the head, which the transaction has locked."""
    query = "UPDATE heads SET projected_to = seq, projections = $2 WHERE session_id = $1"
    await transaction.fetch(query, session_id, [each.label for each in reaching])


async def hashes(sql: Sql, session_ids: Collection[str]) -> dict[str, bytes]:
    rows = await sql.fetch("SELECT session_id::text, hash FROM heads WHERE session_id = ANY ($1)", list(session_ids))
    return {row["session_id"]: row["hash"] for row in rows}


def shared_looks(database: Database) -> Batches[str, bytes | None]:
    """Each answer is the hash of a session's head, or None if it was restored or a projection is short of it."""
    query = f"""
        SELECT session_id::text, hash FROM heads
        WHERE session_id = ANY ($1) AND projected_to = seq AND projections @> $2 AND {NOT_RESTORED}
    """

    async def look(session_ids: list[str]) -> list[bytes | None]:
        rows = await database.fetch(query, list({*session_ids}), [each.label for each in inline_projections()])
        return list(map({row["session_id"]: row["hash"] for row in rows}.get, session_ids))

    return Batches(look, HEADS_PER_QUERY)


async def all_ids(sql: Sql) -> list[str]:
    return [row[0] for row in await sql.fetch("SELECT session_id::text FROM heads ORDER BY heads.session_id")]
