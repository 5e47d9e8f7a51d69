"""A later migration, which adds a table of sessions' rows."""

import asyncio

from rollbook.store.migrations import Migration, migrate, shipped
from tests.store.filling import fill_every_table, rows_of
from tests.support.seats import OPERATOR
from tests.support.servers import Server, sql

LATER = Migration("9999_later.sql", "CREATE TABLE maps (session_id uuid, name text)")


def test_a_new_table_is_granted_to_the_least_privileged_role_and_erased_with_its_session(database):
    asyncio.run(migrate(database))
    sql(database, "CREATE ROLE least LOGIN; CALL let_serve('least'); GRANT EXECUTE ON FUNCTION erase_session TO least")
    limited = database.replace("//rollbook@", "//least@")
    with Server(database_url=limited) as server:
        gm = fill_every_table(server)
        assert server.run("rebuild", "--check").returncode == 0
        assert asyncio.run(migrate(database, [*shipped(), LATER])) == [LATER.name]
        sql(limited, "INSERT INTO maps VALUES ($1, 'The keep')", gm.session)
        assert server.http.delete(gm.path, headers=OPERATOR).status_code == 204
        assert not any(rows_of(database, gm.session).values())
