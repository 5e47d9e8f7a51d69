"""From the chat to the log."""

import pytest
from playwright.sync_api import expect

from tests.integrations.foundry.worlds import (
    GOBLIN,
    ILSE,
    OGRE,
    actor,
    d20,
    die,
    inline,
    member,
    pf2e_damage,
    rolled,
    totals,
)

SHAPES = [
    (rolled("2d20kh + 3", 20, die(20, 4, 17), {"class": "OperatorTerm"}), [(20, 4), (20, 17)], "agrees"),
    (rolled("1d20r1=1", 9, die(20, 1, 9, kind="D20Die")), [(20, 1), (20, 9)], "agrees"),
    (rolled("3df", 0, die(3, -1, 0, 1, kind="FateDie")), [(3, 1), (3, 2), (3, 3)], "agrees"),
    (rolled("2df", -2, die(3, -1, -1, kind="FateDie")), [(3, 1), (3, 1)], "agrees"),
    (rolled("2dc", 1, die(2, 0, 1, kind="Coin")), [(2, 1), (2, 2)], "agrees"),
    (
        rolled("{1d4,1d6}kh", 5, {"rolls": [rolled("1d4", 2, die(4, 2)), rolled("1d6", 5, die(6, 5))]}),
        [(4, 2), (6, 5)],
        "agrees",
    ),
    (rolled("(1d8 + 1) * 2", 8, {"class": "NumericTerm"}, dice=[die(8, 3)]), [(8, 3)], "agrees"),
    (rolled("2d20adv + 5", 22, die(20, 4, 17, kind="D20Die")), [(20, 4), (20, 17)], "agrees"),
    (pf2e_damage(7), [(6, 3), (6, 5)], "agrees"),
    (rolled("7 / 2", 3.5), [], "agrees"),
    (rolled("2dq", 1, die(6, 6, 2, kind="QuestDie")), [(6, 6), (6, 2)], "unread"),
    (rolled("1d6", 9, die(6, 2)), [(6, 2)], "differs"),
    (rolled("2d10", 7, die(10, 0, 7)), [(10, 7)], "differs"),
    (rolled("1001d2", 1001, die(2, *[1] * 1001)), [(2, 1)] * 1000, "unread"),
]


def test_each_shape_of_roll_is_logged_with_its_dice_and_total(gm, world, mira):
    mira.roll(*(shape for shape, _, _ in SHAPES))
    world.until(lambda: len(totals(gm)), len(SHAPES))

    events = gm.events(type="dice.reported")
    for event, (shape, dice, checked) in zip(events, SHAPES, strict=True):
        data = event["data"]
        assert (data["formula"], float(data.get("exact", data["total"]))) == (shape["formula"], shape["total"])
        assert ([(each["sides"], each["face"]) for each in event["command"]["dice"]], data["checked"]) == (
            dice,
            checked,
        )
    assert events[-1]["command"]["note"] == "Rollbook can't hold 1 of this roll's 1001 dice."


def test_a_roll_is_its_users_and_its_actors_and_earlier_chat_stays_out(gm, world):
    ada = world.open("ada")
    ada.roll(d20(1), by=ILSE)
    world.open("mira").connect(gm)
    ada.run("await ChatMessage.create({ content: 'Hello.' })")
    ada.roll(d20(2), by=ILSE, flavor="Sword &amp; board")
    ada.action_of(ada.roll(d20(3), flavor="<span data-visibility='gm'>DC 31</span>"))

    first, second = gm.events(type="dice.reported")
    assert [first["text"], second["text"]] == ["Ilse rolls for Sword & board: 1d20 (2) = 2", "Ada rolls: 1d20 (3) = 3"]
    assert (first["actor"], first["via"]) == (member(gm, "Ada").id, gm.id)
    ilse = gm.get("/characters/ilse")
    assert (ilse["owner"], ilse["secret"], ilse["health"]["max"]) == (first["actor"], False, 20)


def test_roll_modes_and_whispers(gm, world, mira, ada):
    modes = ["selfroll", "publicroll", "gmroll", "blindroll"]
    for face, (client, mode) in enumerate(((client, mode) for client in (ada, mira) for mode in modes), 1):
        client.roll(d20(face), mode=mode)
    ada.action_of(ada.roll(d20(9), whisper=["bo"]))

    logged = {event["data"]["total"]: event["visibility"] for event in gm.events(type="dice.reported")}
    assert logged == {2: "public", 3: "private", 4: "gm", 6: "public", 7: "private", 8: "gm", 9: "private"}
    assert totals(member(gm, "Ada")) == [2, 3, 6, 9]


@pytest.mark.parametrize("core", [13, 14])
def test_a_sole_gms_roll_to_themselves_is_told_from_their_private_roll(gm, world, core):
    world.page.evaluate("(core) => { server.core = core }", core)
    mira = world.open("mira").connect(gm)
    script = """
        await game.settings.set("core", MODE, modeNamed(chats));
        await ChatMessage.createIn(modeNamed("selfroll"), { rolls: [rolls[0]] });
        await ChatMessage.createIn(modeNamed("gmroll"), { rolls: [rolls[1]] });
        await ChatMessage.createIn(undefined, { rolls: [rolls[2]] });
        await ChatMessage.create({ rolls: [rolls[3]], whisper: ["mira"] });"""
    mira.run(script, chats="gmroll", rolls=[d20(face) for face in (1, 2, 3, 4)])
    mira.run(script, chats="selfroll", rolls=[d20(face) for face in (5, 6, 7, 8)])
    last = mira.roll(d20(9), mode="gmroll")
    mira.action_of(last)
    assert totals(gm) == [2, 3, 4, 6, 9]

    mira.dispute(last, "The menu's entries were renamed too.")
    expect(mira.chat.last).to_contain_text("Mira disputes")


def test_one_of_two_gms_rolls_to_themselves_whatever_way_the_system_says_so(gm, world):
    world.add({"User.cy": {"name": "Cy", "role": 3}})
    mira = world.open("mira").connect(gm)
    mira.roll(d20(1), whisper=["mira"])
    mira.action_of(mira.roll(d20(2), mode="gmroll"))
    assert totals(gm) == [2]


def test_an_actor_whom_no_player_owns_is_secret_and_unknown_until_they_roll_openly(gm, world):
    world.add({OGRE: actor("The duke in disguise", 30, prototypeToken={"name": "Beggar", "actorLink": True})})
    mira, bo = world.open("mira").connect(gm), gm.invite("Bo")
    mira.action_of(mira.roll(d20(1), by=OGRE, mode="blindroll"))
    assert (bo.get()["characters"], totals(bo)) == ([], [])

    mira.roll(d20(2), speaker={"actor": "ogre", "alias": "Beggar"})
    mira.action_of(mira.roll(d20(3), by=GOBLIN))
    assert [(each["name"], "sheet" in each) for each in bo.get()["characters"]] == [("Beggar", False), ("Snag", False)]
    assert totals(bo) == [2, 3]


def test_names_roles_and_owners_follow_foundry(gm, world, mira, ada):
    bo = world.open("bo")
    mira.action_of(mira.roll(d20(1), by=ILSE))
    assert gm.get("/characters/ilse")["owner"] == member(gm, "Ada").id
    bo.action_of(bo.roll(d20(2), by=ILSE))

    mira.update(ILSE, {"name": "Ilse " + "🐉" * 300, "owners": ["ada", "bo"]})
    mira.update("User.bo", {"name": "Bob"})
    gm.patch("/characters/ilse", retired=True)
    bo.action_of(bo.roll(d20(3), by=ILSE))
    assert [event.get("character") for event in gm.events(type="dice.reported")] == ["ilse", None, "ilse"]
    ilse = gm.get("/characters/ilse")
    assert (ilse["name"], ilse["owner"]) == ("Ilse " + "🐉" * 195, member(gm, "Bob").id)

    gm.request("DELETE", f"/members/{member(gm, 'Ada').id}").raise_for_status()
    gm.patch(f"/members/{member(gm, 'Bob').id}", role="gm")
    for client in (ada, bo):
        client.action_of(client.roll(d20(4)))
    assert [member(gm, name).get("/me")["role"] for name in ("Ada", "Bob")] == ["player", "player"]


def test_rolls_that_a_message_gains_are_logged_and_a_deleted_one_stays(gm, world, mira):
    message = mira.roll(d20(5), d20(5))
    mira.update(message, {"rolls": [d20(6), d20(5), d20(5)]})
    expect(mira.message(message).locator("footer a")).to_have_count(3)
    mira.delete(message)
    world.settle(gm)
    assert sorted(totals(gm)) == [5, 5, 6]
    assert gm.events(status="void") == []


def test_a_refused_roll_is_told_of_and_holds_up_no_other(gm, mira, ada):
    refused = ada.roll(rolled("10 ** 20", 1e20))
    ada.action_of(ada.roll(d20(2)))
    expect(ada.message(refused)).to_contain_text("Refused by Rollbook")
    expect(mira.chat.filter(has_text="Rollbook refused a roll by Ada.")).to_have_count(1)
    expect(ada.chat).to_have_count(2)
    assert totals(gm) == [2]


def test_inline_rolls_are_logged_once_if_they_have_dice(gm, mira, ada):
    damage = rolled("1d6", 4, die(6, 4))
    content = f"{inline(d20(7))} for <b>{inline(damage)}</b>, {inline(rolled('2 + 3', 5))} <a class='inline-result'>"
    ada.roll(d20(7), content=content)
    ada.action_of(ada.roll(content=inline(d20(9))))
    assert totals(member(gm, "Ada")) == [7, 4, 9]
