import asyncio
import re
from contextlib import ExitStack

import pytest

from rollbook.errors import SetupError
from rollbook.store.migrations import Migration, migrate, shipped
from tests.support.servers import SIGNING_KEY, Server, rollbook, sql

NAMES = [migration.name for migration in shipped()]


def run(url, *migrations):
    return asyncio.run(migrate(url, migrations))


def test_the_command_applies_what_is_pending(database):
    assert run(database, shipped()[0]) == NAMES[:1]
    assert rollbook("migrate", database_url=database).stdout == f"Applied {', '.join(NAMES[1:])}.\n"
    assert rollbook("migrate", database_url=database).stdout == "The database is up to date.\n"


def test_of_four_at_once_one_applies_them(database):
    async def race():
        return await asyncio.gather(*(migrate(database) for _ in range(4)))

    assert sorted(asyncio.run(race())) == [[], [], [], NAMES]


@pytest.mark.long
def test_four_servers_start_together_on_an_empty_database(database):
    with ExitStack() as stack:
        servers = [Server(database_url=database).start(wait=False) for _ in range(4)]
        for server in servers:
            stack.push(server)
        assert [server.wait().http.get("/ready").status_code for server in servers] == [200] * 4


def test_an_edited_migration_is_noticed(database):
    run(database, Migration("1.sql", "SELECT 1"))
    with pytest.raises(SetupError, match=r"1\.sql was edited"):
        run(database, Migration("1.sql", "SELECT 2"))


def test_a_database_that_a_newer_release_has_migrated_is_refused(database):
    run(database, *shipped(), Migration("9999.sql", "CREATE TABLE maps (session_id uuid)"))
    refused = rollbook("serve", port=0, signing_key=SIGNING_KEY, database_url=database)
    assert refused.returncode == 1
    assert refused.stderr == "rollbook: The database is from a newer release (it has 9999.sql): upgrade Rollbook.\n"


def test_a_failure_leaves_the_database_as_it_was(database):
    sql(database, "CREATE TABLE members (of_another_program text)")
    with pytest.raises(SetupError, match="needs a database of its own"):
        run(database)
    assert [row[0] for row in sql(database, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")] == [
        "members"
    ]


def test_another_encoding_is_refused(postgres):
    sql(postgres, "CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    with pytest.raises(SetupError, match="needs UTF8"):
        run(re.sub(r"/\w+\?", "/latin?", postgres))
