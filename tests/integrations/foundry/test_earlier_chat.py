"""The chat from before the connection: the module's offer to log it, and its agreement with the importer."""

import json

from playwright.sync_api import expect

from tests.chats.test_importing import seat_of, upload
from tests.integrations.foundry.test_rolls import SHAPES
from tests.integrations.foundry.worlds import DOCUMENTS, ILSE, OGRE, d20, totals
from tests.support.seats import answer

USERS = [{"_id": uuid.removeprefix("User.")} | user for uuid, user in DOCUMENTS.items() if uuid.startswith("User.")]


def answer_offer(client, word):
    client.frame.get_by_role("dialog").get_by_role("button", name=word).click()


def test_the_earlier_chat_is_logged_under_its_own_dates_if_the_gm_wants(gm, world):
    ada = world.open("ada")
    earlier = ada.roll(d20(1), by=ILSE)
    mira = world.open("mira").connect(gm)
    ada.action_of(ada.roll(d20(2)))
    answer_offer(mira, "Yes")

    ada.action_of(earlier)
    new, old = gm.events(type="dice.reported")
    assert ("happened_at" in new, old["happened_at"] < new["at"], totals(gm)) == (False, True, [2, 1])


def test_an_offer_that_is_declined_is_not_made_again(gm, world):
    world.open("ada").roll(d20(1))
    mira = world.open("mira").connect(gm)
    answer_offer(mira, "No")
    world.until(lambda: mira.run("return game.settings.get('rollbook', 'place').logsEarlier"), False)
    mira = mira.reload()
    mira.action_of(mira.roll(d20(2)))
    expect(mira.frame.get_by_role("dialog")).to_have_count(0)
    assert totals(gm) == [2]


def test_connecting_after_an_import_doubles_nothing(server, world):
    ada, mira = world.open("ada"), world.open("mira")
    shapes = ada.roll(*(shape for shape, _, _ in SHAPES), d20(3), d20(3), by=ILSE)
    last = mira.roll(d20(4), speaker={"actor": "ogre", "alias": "Ogre"})
    messages = [mira.run("return at(uuid).toObject()", uuid=each) for each in (shapes, last)]
    stored = [each | {"rolls": list(map(json.dumps, each["rolls"]))} for each in messages]
    gm = seat_of(server, answer(upload(server, stored, USERS), 201)["token"])
    imported = totals(gm)

    answer_offer(mira.connect(gm), "Yes")
    mira.action_of(last)
    ada.action_of(ada.roll(d20(5), by=ILSE))
    mira.action_of(mira.roll(d20(6), by=OGRE))
    assert (len(imported), totals(gm)) == (len(SHAPES) + 3, [*imported, 5, 6])
    assert [len(gm.get()[kind]) for kind in ("members", "characters")] == [3, 2]
