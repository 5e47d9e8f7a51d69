import asyncio

from rollbook.store import catch_up as catching_up
from rollbook.store import heads
from rollbook.store.database import Database
from rollbook.store.log import Log
from rollbook.store.projection import projections
from rollbook.store.projections.snapshots import EVERY_EVENTS
from tests.support.quick_play import play
from tests.support.receivers import NOWHERE
from tests.support.seats import answer, open_session
from tests.support.servers import sql

PROJECTIONS = [each.name for each in projections()]
DEFERRED = [each.name for each in projections() if each.is_deferred]
_WITH_SESSIONS = "SELECT table_name FROM information_schema.columns WHERE column_name = 'session_id'"


def fill_every_table(server):
    """Plays a session that has rows in each of them, and gives its GM."""
    gm = open_session(server)
    gm.create("ken")
    check = gm.play("checks", character="ken", skill="will", visibility="private", external_id="message 1")
    gm.play("wounds", character="ken", cause=check["action"])
    gm.post("/reveals", target=check["action"])
    gm.post("/disputes", target=check["action"], reason="Out of turn.")
    gm.rewind("void", check)
    answer(gm.request("POST", "/sittings", headers={"Idempotency-Key": "second"}), 201)
    play(gm, [{"type": "dice.roll", "notation": "d6"}] * EVERY_EVENTS)
    gm.post("/webhooks", url=NOWHERE, format="standard", types=["session.created"])  # last, so that its row rests
    catch_up(gm)
    return gm


def catch_up(gm):
    """Brings every deferred projection to the head, as a read of it does."""

    async def run():
        async with Database(gm.server.settings["database_url"]) as database:
            head = await heads.read(database, gm.session)
            for projection in projections():
                if projection.is_deferred:
                    await catching_up.catch_up(Log(database, gm.session, gm.system, head.tip.seq), projection)

    asyncio.run(run())


def rows_of(url, session):
    """By table, for every table that has a `session_id`."""
    each = "SELECT '{0}', array(SELECT {0}::text FROM {0} WHERE session_id = $1 ORDER BY 1)"
    return dict(sql(url, " UNION ALL ".join(each.format(table) for (table,) in sql(url, _WITH_SESSIONS)), session))
