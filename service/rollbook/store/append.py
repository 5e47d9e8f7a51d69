"""Appending. An append holds only if the stored head is still the one that it was decided on."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from operator import attrgetter

from msgspec import Struct

from rollbook.proof.chain import Tip
from rollbook.store.batches import Batches
from rollbook.store.changes import RowsByTable, insert
from rollbook.store.credentials import RECEIPTS, KeyUse
from rollbook.store.database import BAD_ROWS, OWN_WRITE, Database, Sql
from rollbook.store.projection import inline_projections
from rollbook.store.restores import NOT_RESTORED
from rollbook.store.rows import Relation, Row

CHANNEL = "rollbook"
SESSIONS_PER_COMMIT = 200  # their ids must fit in one notification of 8,000 bytes

# Lets a listener pass over its own process's notifications.
SENDER = secrets.token_hex(4)


class Append(Struct, frozen=True):
    """What one session wants to commit. With no rows, it only asks whether its decisions still hold."""

    session_id: str
    decided_on: Tip
    tip: Tip
    rows: RowsByTable
    keys: list[KeyUse]


# An append holds if its head has not moved, this server's projections reach that head, and none of its keys is used.
# The hash covers the number, and still differs when a restored database has reached that number again.
# A restored head may be the one decided on, but its nonce may be known, so it counts as moved.
# A locked head counts as moved: to wait for it would hold up every other session in this commit.
_MOVE_HEADS = f"""
    WITH retried AS (
        SELECT given.session_id FROM {RECEIPTS.given(8)}, LATERAL (
            SELECT FROM receipts
            WHERE session_id = given.session_id AND caller = given.caller AND key = given.key LIMIT 1
        ) AS stored
    ), holding AS (
        SELECT wanted.*, {OWN_WRITE}
        FROM unnest($1::uuid[], $2::bytea[], $3::bigint[], $4::bytea[], $5::bytea[], $7::bigint[])
            AS wanted (session_id, decided_on, seq, hash, nonce, bytes)
        JOIN heads ON heads.session_id = wanted.session_id AND heads.hash = wanted.decided_on
        WHERE wanted.session_id NOT IN (TABLE retried) AND projected_to = heads.seq AND projections @> $6
            AND {NOT_RESTORED}
        FOR UPDATE OF heads SKIP LOCKED
    ), moved AS (
        UPDATE heads
        SET seq = holding.seq, hash = holding.hash, nonce = holding.nonce, bytes = holding.bytes,
            projected_to = holding.seq, projections = $6
        FROM holding WHERE heads.session_id = holding.session_id
        RETURNING heads.session_id
    )
"""
_MOVED = "session_id IN (TABLE moved)"


@cache
def _statement(tables: tuple[Relation, ...]) -> str:
    inserts = [RECEIPTS.insert_statement(8, where=f"{_MOVED} AND action IS NOT NULL")]
    parameter = 8 + len(RECEIPTS.columns)
    for table in tables:
        inserts.append(table.insert_statement(parameter, where=_MOVED))
        parameter += len(table.columns)
    return f"""
        {_MOVE_HEADS} {"".join(f", insert_{number} AS ({each})" for number, each in enumerate(inserts))}
        SELECT ids, pg_notify('{CHANNEL}', '{SENDER} ' || ids)
        FROM (SELECT string_agg(session_id::text, ' ') AS ids FROM moved) AS all_moved WHERE ids IS NOT NULL
    """


async def append_together(sql: Sql, appends: Sequence[Append]) -> set[str]:
    """One statement, and so one commit, for different sessions' appends. Gives the ids of those that held."""
    rows: defaultdict[Relation, list[Row]] = defaultdict(list)
    for append in appends:
        for table, some in append.rows.items():
            rows[table] += some
    tables = tuple(sorted(rows, key=attrgetter("name")))
    heads = zip(*((a.session_id, a.decided_on.hash, a.tip.seq, a.tip.hash, a.tip.nonce) for a in appends), strict=True)
    labels = [each.label for each in inline_projections()]
    sizes = [append.tip.size for append in appends]
    keys = RECEIPTS.arrays([(append.session_id, *key) for append in appends for key in append.keys])
    columns = (column for table in tables for column in table.arrays(rows[table]))
    moved = await sql.fetch(_statement(tables), *heads, labels, sizes, *keys, *columns)
    return set(moved[0]["ids"].split()) if moved else set()


async def append_alone(transaction: Sql, append: Append) -> None:
    """Appends any number of rows, in a transaction that has locked the head."""
    await insert(transaction, append.rows)
    head_only = Append(append.session_id, append.decided_on, append.tip, {}, append.keys)
    moved = await append_together(transaction, [head_only])
    assert moved, "the head moved although it was locked"


def shared_commits(database: Database) -> Batches[Append, bool]:
    """An answer is True once the append has committed, False if it surely has not. After an exception nobody knows."""

    async def commit(appends: list[Append]) -> list[bool]:
        try:
            moved = await append_together(database, appends)
        except BAD_ROWS:
            moved = set()  # each will try again, at last alone, where a bad row fails only its own session
        return [append.session_id in moved for append in appends]

    return Batches(commit, SESSIONS_PER_COMMIT)
