import asyncpg
import pytest

from tests.faults.locks import WIN_DEADLOCKS
from tests.store.filling import fill_every_table, rows_of
from tests.support.seats import OPERATOR
from tests.support.servers import sql


@pytest.mark.parametrize("role", ["origin", "replica"])
@pytest.mark.parametrize(
    "change",
    [
        "UPDATE events SET actor = 'somebody'",
        "DELETE FROM events WHERE seq = 2",
        "TRUNCATE events",
        "TRUNCATE heads, events CASCADE",
        "INSERT INTO events TABLE events ON CONFLICT (session_id, seq) DO UPDATE SET actor = 'somebody'",
        "CREATE TEMP TABLE heads (session_id uuid); DELETE FROM events",
    ],
)
def test_the_database_refuses_even_a_superuser_a_change_to_an_event(server, table, role, change):
    table()
    url = server.settings["database_url"]
    with pytest.raises(asyncpg.IntegrityConstraintViolationError, match="events are immutable"):
        sql(url, f"BEGIN; {WIN_DEADLOCKS}; SET session_replication_role = {role}; {change}; ROLLBACK")


def test_erasure_leaves_no_row_of_the_session_and_every_row_of_another(server):
    url, erased, kept = server.settings["database_url"], fill_every_table(server), fill_every_table(server)
    before = rows_of(url, kept.session)
    assert all(rows_of(url, erased.session).values())

    assert server.http.delete(erased.path, headers=OPERATOR).status_code == 204

    assert not any(rows_of(url, erased.session).values())
    assert rows_of(url, kept.session) == before
    assert erased.request("GET", "").status_code in (401, 404)
