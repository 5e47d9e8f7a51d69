"""`followChanges` keeps a tabletop in step across reloads, outages and restores."""

from tests.support.seats import open_session
from tests.support.servers import Server, new_database

# The tabletop's own data is in `localStorage` too, so that it outlasts a reload.
FOLLOW = """
    const { followChanges, positionIn } = await import(`${seat.server}/client/index.js`);
    followChanges(seat, positionIn(localStorage, "position"), {
        onAction({ external_id, status, text }) {
            if (isBroken) throw new Error("broken");
            if (external_id) localStorage[external_id] = `${status}: ${text}`;
        },
        onHealth({ id, health }) {
            localStorage[id] = health?.current ?? "no bar";
            globalThis.healthCalls = (globalThis.healthCalls ?? 0) + 1;
        },
        onRestored: () => localStorage.removeItem("message:1"),
    }).catch((error) => (globalThis.end = error.message));
"""


def expect_tabletop(own, member, wanted):
    own.until(lambda: own.page.evaluate("JSON.parse(localStorage.position ?? 'null')"), member.get()["head"])
    assert own.page.evaluate("(({ position, ...rest }) => rest)({ ...localStorage })") == wanted


def test_it_tells_what_was_rewound_or_hidden_while_the_page_was_closed(table, tab):
    gm, own = table(), tab()
    ada = gm.invite()
    gm.create("ken")
    gm.create("ogre")
    bo = gm.create("bo")
    roll = gm.post("/rolls", notation="1d20", faces=[17], external_id="message:1")
    own.run(ada, FOLLOW, isBroken=False)
    expect_tabletop(own, ada, {"ken": "3", "ogre": "3", "bo": "3"})
    gm.post("/notes", text="Nobody is hurt.")
    gm.play("wounds", character="ken", visibility="gm")
    expect_tabletop(own, ada, {"ken": "2", "ogre": "3", "bo": "3"})
    assert own.page.evaluate("healthCalls") <= 3 + 2  # the read after the note may already see the wound

    own.page.reload()
    gm.rewind("reroll", roll, faces=[4])
    gm.rewind("void", bo)
    gm.patch("/characters/ogre", secret=True)
    own.run(ada, FOLLOW, isBroken=True)
    own.until(lambda: own.page.evaluate("globalThis.end"), "broken")
    own.run(ada, FOLLOW, isBroken=False)
    rerolled = "rejudged: Mira rolls: 1d20 (4) = 4"
    expect_tabletop(own, ada, {"ken": "2", "ogre": "no bar", "bo": "no bar", "message:1": rerolled})


def test_on_behalf_of_a_spectator_it_tells_no_secret(table, tab):
    gm, own = table(), tab()
    spectator = gm.invite("Chat", "spectator")
    gm.create("ken")
    gm.create("ogre", secret=True)
    follow = FOLLOW.replace("followChanges(seat,", "followChanges(seat.onBehalfOf(spectator),")
    own.run(gm, follow, isBroken=False, spectator=spectator.id)
    expect_tabletop(own, gm, {"ken": "3", "ogre": "no bar"})
    for visibility in ("gm", "public"):
        gm.rewind("void", gm.post("/rolls", notation="d20", faces=[7], visibility=visibility, external_id=visibility))
    expect_tabletop(own, gm, {"ken": "3", "ogre": "no bar", "public": "void: Mira rolls: 1d20 (7) = 7"})


def test_it_tells_of_a_wound_that_was_rewound_in_an_outage_and_starts_over_after_a_restore(postgres, database, tab):
    own = tab()
    with Server(database_url=database) as server:
        gm = open_session(server)
        gm.create("ken")
        server.stop()
        backup = new_database(postgres, copy_of=database)
        server.start()
        own.run(gm, FOLLOW, isBroken=False)
        expect_tabletop(own, gm, {"ken": "3"})

        own.page.route("**/checkpoint*", lambda route: route.abort())
        server.stop()
        server.start()
        own.page.evaluate("localStorage.ken = 2")  # the tabletop moves its own bar, and reports that
        wound = gm.play("wounds", character="ken", external_id="message:1")
        gm.rewind("void", wound)
        own.page.unroute("**/checkpoint*")
        expect_tabletop(own, gm, {"ken": "3", "message:1": f"void: {wound['events'][0]['text']}"})

        server.stop()
        server.settings["database_url"] = backup
        server.start()
        gm.play("wounds", character="ken")
        expect_tabletop(own, gm, {"ken": "2"})
