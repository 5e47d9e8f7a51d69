from concurrent.futures import ThreadPoolExecutor

from tests.faults.locks import WIN_DEADLOCKS
from tests.store.filling import PROJECTIONS, fill_every_table, rows_of
from tests.support.servers import Server, sql


def test_emptied_projections_come_back_for_every_session(database):
    with Server(database_url=database) as server:
        sessions = [fill_every_table(server).session for _ in range(2)]
        before = [rows_of(database, session) for session in sessions]
        sql(database, f"{WIN_DEADLOCKS}; TRUNCATE {', '.join(PROJECTIONS)}")

        result = server.run("rebuild")

    assert result.returncode == 0 and "Rebuilt 2 sessions; 2 differed" in result.stdout
    assert [rows_of(database, session) for session in sessions] == before


def test_check_finds_corrupted_projections_and_only_a_rebuild_mends_them(server):
    url, gm = server.settings["database_url"], fill_every_table(server)
    sound = rows_of(url, gm.session)
    sql(url, "UPDATE characters SET name = 'Impostor' WHERE session_id = $1", gm.session)
    sql(url, "INSERT INTO reveals VALUES ($1, 1, 2)", gm.session)
    sql(url, "UPDATE snapshots SET state = '[]' WHERE session_id = $1", gm.session)
    corrupted = rows_of(url, gm.session)

    check = server.run("rebuild", "--check", gm.session)
    assert check.returncode == 1 and f"{gm.session}: characters, reveals, snapshots differed" in check.stdout
    assert rows_of(url, gm.session) == corrupted

    assert server.run("rebuild", gm.session).returncode == 0
    assert rows_of(url, gm.session) == sound


def test_a_table_plays_on_through_a_rebuild(server):
    gm = fill_every_table(server)
    # As if a server had done it, or this one would mend it by itself.
    damage = f"SET rollbook.own_write = on; DELETE FROM links WHERE session_id = '{gm.session}'"
    sql(server.settings["database_url"], damage)
    with ThreadPoolExecutor(1) as thread:
        rebuilding = thread.submit(server.run, "rebuild", gm.session)
        while not rebuilding.done():
            gm.play("checks", character="ken", skill="will", faces=[4])
            gm.play("armour-changes", character="ken", armour="intact")
            gm.play("armour-changes", character="ken", armour="none")

    assert f"{gm.session}: links differed" in rebuilding.result().stdout
    assert server.run("rebuild", "--check", gm.session).returncode == 0
