"""Connecting, and losing and doubling nothing."""

from playwright.sync_api import expect

from tests.integrations.foundry.worlds import GOBLIN, HP, ILSE, OGRE, d20, moves, totals
from tests.support.seats import open_session
from tests.support.servers import Server, new_database

CY = {"User.cy": {"name": "Cy", "role": 3}}


def test_what_is_wrong_with_the_settings_is_named_and_a_link_will_do(gm, table, world):
    mira, url = world.open("mira"), gm.server.url
    mira.is_told("needs a GM to give a server and a token")
    for server, token, words in [
        ("rollbook.example", gm.token, "with its http:// or https://"),
        (url, gm.token[:-1], "check that all of it was copied"),
        (url, gm.token[:-48] + "0" * 48, "This token opens nothing here"),
        (f"{url}/integrations/foundry/module.json", gm.invite().token, "This token is a player's"),
        (url, table("wtfm").token, "Open one of Any game"),
        (url, table("generic", options={"game": "5e"}).token, "Use a session with none"),
    ]:
        mira.set(server=server, token=token)
        mira.is_told(words)
    mira.set(hitPoints="health", server="http://", token=f" {url}/#session={gm.session}&token={gm.token} ")
    mira.is_told("connected to The Sunken Keep")
    mira.is_told("finds no hit points at system.health")
    mira.action_of(mira.roll(d20(1), by=ILSE))

    form = """
        const form = document.createElement("form");
        form.innerHTML = '<input type="text" name="rollbook.token-barrow">';
        Hooks.callAll("renderSettingsConfig", {}, form);
        return form[0].type;"""
    assert mira.run(form) == "password"


def test_a_world_moves_to_another_session_only_when_the_gm_says_so(gm, table, world, mira):
    old, other = mira.roll(d20(1), by=ILSE), table("generic")
    mira.action_of(old)
    mira.set(token=other.token)
    mira.frame.get_by_role("button", name="No").click()
    mira = mira.reload()
    mira.frame.get_by_role("button", name="Yes").click()
    mira.is_told("Rollbook is connected")
    mira.action_of(mira.roll(d20(2), by=ILSE))
    expect(mira.message(old).locator("footer")).to_have_count(0)
    assert (totals(gm), totals(other)) == ([1], [2])


def test_what_is_played_with_no_gm_is_logged_in_order_with_rulings_made_meanwhile(gm, world, mira, ada):
    first = ada.roll(d20(5), by=ILSE)
    ada.apply_damage(ILSE, 5, first)
    roll = ada.action_of(first)
    world.settle(gm)
    mira.close()

    ada.delete(ada.roll(d20(6), by=ILSE))
    ada.update(ILSE, {HP: 12})
    ada.roll(d20(7), by=ILSE)
    gm.rewind("void", roll)
    ada = ada.reload()
    mira = world.open("mira")
    ada.has(ILSE, 17)
    world.settle(gm)
    order = [event["text"] for event in gm.events(type="dice.reported,generic.wounded")][2:]
    assert order == ["Ilse rolls: 1d20 (6) = 6", "Ilse loses 3 hp", "Ilse rolls: 1d20 (7) = 7"]

    mira.reload().action_of(ada.roll(d20(8)))
    world.settle(gm)
    expect(ada.chat.filter(has_text="Mira voids")).to_have_count(1)
    assert (totals(gm), moves(gm)) == ([5, 6, 7, 8], [-5, -3])


def test_nothing_is_logged_or_lost_while_the_session_has_a_game(gm, world, mira):
    mira.action_of(mira.roll(d20(1), by=ILSE))
    world.settle(gm)
    gm.patch("", options={"game": "5e"})
    mira.update(ILSE, {HP: 12})
    mira.is_told("Use a session with none")
    assert moves(gm) == []
    gm.patch("", options={"game": None})
    world.until(lambda: moves(gm), [-8])


def test_a_user_whose_notes_are_full_is_told(mira, ada):
    mira.close()
    ada.update("User.ada", {"flags.rollbook.journal": {f"note{number}": {"kind": "change"} for number in range(1000)}})
    ada.update(ILSE, {HP: 1})
    ada.is_told("1000 notes already wait")


def test_a_second_gm_takes_over_in_the_middle_of_a_request(gm, world):
    world.add(CY)
    mira, cy = world.open("mira").connect(gm), world.open("cy").connect(gm.invite("Cy", "gm"))
    deaf = """
        const real = fetch, never = new Promise(() => {});
        globalThis.fetch = (url, more) => real(url, more).then((reply) => (url.endsWith(path) ? never : reply));"""
    mira.run(deaf, path="/reported-rolls")
    message = cy.roll(d20(9), by=OGRE)
    cy.apply_damage(OGRE, 9, message)
    world.until(lambda: totals(gm), [9])
    cy.run(deaf, path="/wounds")
    mira.close()
    world.until(lambda: moves(gm), [-9])

    cy.reload().action_of(message)
    world.settle(gm)
    assert (totals(gm), moves(gm), gm.get()["characters"][0]["health"]["current"]) == ([9], [-9], 21)


def test_a_gm_with_no_token_stops_nothing_and_loses_nothing(gm, world):
    world.add(CY)
    cy, mira = world.open("cy").connect(gm), world.open("mira")
    mira.action_of(mira.roll(d20(1)))
    cy.close()
    mira.is_told("What is played meanwhile is logged then")
    mira.roll(d20(2))
    mira.update(OGRE, {HP: 20})
    mira.connect(gm)
    world.settle(gm)
    assert (totals(gm), moves(gm)) == ([1, 2], [-10])


def test_one_gm_in_two_browsers_doubles_nothing(gm, world, mira, ada):
    world.open("mira", "laptop").connect(gm)
    for face in range(1, 5):
        ada.apply_damage(ILSE, face, ada.roll(d20(face), by=ILSE))
    world.settle(gm)
    gm.rewind("void", gm.events(type="dice.reported")[-1])
    ada.has(ILSE, 14)
    world.settle(gm)
    assert (totals(gm), moves(gm)) == ([1, 2, 3, 4], [-1, -2, -3, -4])
    expect(mira.chat).to_have_count(5)


def test_a_closed_session_and_an_ended_token_only_delay(gm, world):
    bot = gm.invite("Bot", "gm")
    mira = world.open("mira").connect(bot)
    gm.post("/close")
    message = mira.roll(d20(1))
    mira.is_told("Rollbook is waiting")
    gm.post("/sittings")
    mira.action_of(message)

    bot.token = gm.post(f"/members/{bot.id}/token")["token"]
    mira.is_told("This token was revoked")
    message = mira.roll(d20(2))
    mira.set(token=bot.token)
    mira.action_of(message)
    assert totals(gm) == [1, 2]


def test_an_hour_without_the_server_loses_and_doubles_nothing(database, world):
    with Server(database_url=database) as server:
        gm = open_session(server, "generic")
        mira, ada = world.open("mira").connect(gm), world.open("ada")
        lose_one_reply = """
            const real = fetch;
            globalThis.fetch = async (url, more) => {
                const reply = await real(url, more);
                if (!url.endsWith("/reported-rolls")) return reply;
                globalThis.fetch = real;
                return new Promise((_, fail) => (globalThis.cut = fail));
            };"""
        mira.run(lose_one_reply)
        ada.roll(d20(20), by=ILSE)
        world.until(lambda: mira.run("return 'cut' in globalThis"), True)
        server.stop()
        mira.run("cut(new TypeError('Failed to fetch'))")

        for face in range(1, 5):
            ada.apply_damage(ILSE, face, ada.roll(d20(face), by=ILSE))
            # The stream and the roll each try again after 4 to 8 seconds, and a little sooner at first.
            assert 2 * 900 / 9 < mira.pass_time(900) < 2 * 900 / 4
        assert sum("Play on" in each for each in mira.run("return ui.notifications.shown")) == 1

        server.start()
        mira.pass_time(8)
        world.settle(gm)
        assert (totals(gm), moves(gm)) == ([20, 1, 2, 3, 4], [-1, -2, -3, -4])
        gm.rewind("void", gm.events(type="dice.reported")[-1])
        ada.has(ILSE, 14)


def test_a_server_that_is_away_and_comes_back_from_a_backup(postgres, database, world):
    with Server(database_url=database) as server:
        gm = open_session(server, "generic")
        mira = world.open("mira").connect(gm)
        mira.action_of(mira.roll(d20(1), by=ILSE))
        server.stop()
        mira.is_told("Play on")
        backup = new_database(postgres, copy_of=database)

        attack = mira.roll(d20(2), by=GOBLIN)
        mira.apply_damage(ILSE, 2, attack)
        mira.update(GOBLIN, {HP: 0})
        mira.delete(GOBLIN)
        mira.delete(mira.roll(d20(3)))
        mira = mira.reload()
        mira.is_told("Play on")
        server.start()
        world.settle(gm)
        assert (totals(gm), moves(gm)) == ([1, 2, 3], [-2, -7])
        assert [each["health"]["current"] for each in gm.get()["characters"]] == [18, 0]

        server.stop()
        server.settings["database_url"] = backup
        server.start()
        mira.is_told("restored from a backup")
        world.until(lambda: (totals(gm), moves(gm)), ([1, 2], [-2]))
        assert mira.action_of(attack)["action"] == gm.events(type="dice.reported")[1]["action"]
