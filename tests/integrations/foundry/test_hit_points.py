"""Hit points, there and back."""

import json

import pytest
from playwright.sync_api import expect

from tests.integrations.foundry.worlds import GOBLIN, HP, ILSE, OGRE, TEMP, actor, d20, die, member, moves, rolled

DAMAGE = rolled("1d8", 6, die(8, 6))


def wounds(gm):
    return gm.events(type="generic.wounded")


def test_a_change_is_a_wound_or_a_heal_and_a_rewind_comes_back_with_no_echo(gm, world, mira, ada):
    ada.update(ILSE, {HP: 13})
    mira.update(ILSE, {"name": "Ilse the Bold"})
    mira.update(ILSE, {HP: 15})
    world.settle(gm)
    assert moves(gm) == [-7, 2]
    [wound] = wounds(gm)
    assert wound["actor"] == member(gm, "Ada").id

    gm.rewind("amend", wound, changes={"amount": 3})
    ada.has(ILSE, 19)
    undoing = gm.rewind("void", wound)
    ada.has(ILSE, 20)
    gm.rewind("restore", undoing)
    ada.has(ILSE, 19)
    world.settle(gm)
    assert moves(gm) == [-7, 2]

    gm.play("wounds", character=wound["character"], amount=4, visibility="gm")
    ada.has(ILSE, 15)
    world.settle(gm)
    assert moves(gm) == [-7, 2, -4]


@pytest.mark.parametrize("option", ["originatingMessage", "origin"])
def test_damage_falls_with_its_roll_and_follows_a_reroll_if_it_was_the_whole_total(gm, world, mira, ada, option):
    message = ada.roll(DAMAGE, by=ILSE)
    mira.apply_damage(OGRE, 6, message, option)
    mira.apply_damage(GOBLIN, 3, message, option)
    mira.update(OGRE, {HP: 23})
    roll = ada.action_of(message)
    world.settle(gm)
    assert [each["command"].get("cause") for each in wounds(gm)] == [roll["action"], roll["action"], None]
    assert "rollbook" not in mira.run("return JSON.stringify(at(uuid).flags)", uuid=OGRE)

    gm.rewind("reroll", roll, faces=[2])
    mira.has(OGRE, 27)
    mira.has(GOBLIN, 7)
    gm.rewind("void", roll)
    mira.has(OGRE, 29)
    world.settle(gm)
    assert moves(gm) == [-6, -3, -1]


def test_in_any_system_a_button_in_a_rolls_message_gives_the_cause(gm, world, mira):
    def button(name, script):
        return f"<button onclick='{script}'>{name}</button>"

    def hit(uuid, left):
        return f'game.documents.get("{uuid}").update({{ "{HP}": {left} }})'

    another = f"ChatMessage.create({{ rolls: [{json.dumps(d20(1))}] }})"
    content = [
        f"<p data-roll-index='0'>{button('Both', f'{hit(OGRE, 24)}.then(() => {hit(GOBLIN, 1)})')}</p>",
        f"<p data-roll-index='1'>{button('Splash', hit(OGRE, 22))}</p>",
        button("Roll again", f"{another}.then(() => {hit(OGRE, 21)})"),
        button("Idle", ""),
    ]
    message = mira.roll(DAMAGE, rolled("1d4", 2, die(4, 2)), content="".join(content))
    expect(mira.message(message).locator("footer a")).to_have_count(2)
    for name, left in [("Both", 24), ("Splash", 22), ("Roll again", 21)]:
        mira.frame.get_by_role("button", name=name).click()
        mira.has(OGRE, left)
        mira.has(GOBLIN, 1)
    for left, meanwhile in [
        (20, lambda: mira.chat.last.click()),
        (19, lambda: world.page.keyboard.press("a")),
        (18, lambda: mira.pass_time(3)),
    ]:
        mira.frame.get_by_role("button", name="Idle").click()
        meanwhile()
        mira.update(OGRE, {HP: left})
    world.settle(gm)
    damage, splash, _ = (each["action"] for each in gm.events(type="dice.reported"))
    assert [each["command"].get("cause") for each in wounds(gm)] == [damage, damage, splash, None, None, None, None]


def test_a_cause_that_is_void_or_hidden_from_the_player_is_left_out(gm, world, mira, ada):
    void, whispered = mira.roll(DAMAGE), mira.roll(DAMAGE, whisper=["ada"])
    gm.rewind("void", mira.action_of(void))
    for message in (void, whispered):
        ada.apply_damage(ILSE, 6, message)
    world.settle(gm)
    assert [(each["data"]["amount"], "cause" in each["command"]) for each in wounds(gm)] == [(6, False)] * 2


def test_going_back_past_an_actors_first_appearance_heals_them_and_they_can_appear_again(gm, world, mira, ada):
    attack = ada.action_of(ada.roll(d20(15), by=ILSE))
    mira.update(GOBLIN, {HP: 2})
    world.settle(gm)
    undoing = gm.rewind("back", attack)
    mira.has(GOBLIN, 7)
    gm.rewind("restore", undoing)
    mira.has(GOBLIN, 2)
    gm.rewind("back", attack)
    mira.has(GOBLIN, 7)

    mira.update(GOBLIN, {HP: 4})
    world.settle(gm)
    assert (moves(gm), gm.get()["characters"][-1]["health"]["current"]) == ([-5, -3], 4)
    gm.rewind("void", wounds(gm)[-1])
    mira.has(GOBLIN, 7)


def test_each_unlinked_token_has_hit_points_of_its_own(gm, world):
    second = GOBLIN.replace("first", "second")
    world.add({second: actor("Goblin", 7, token={"name": "Snag"})})
    mira = world.open("mira").connect(gm)
    mira.update(GOBLIN, {HP: 5})
    mira.update(second, {HP: 1})
    world.settle(gm)
    gm.rewind("void", wounds(gm)[1])
    mira.has(second, 7)
    mira.has(GOBLIN, 5)
    assert [each["health"]["current"] for each in gm.get()["characters"]] == [5, 7]


def test_a_token_that_is_linked_later_holds_nothing_up(gm, world, mira):
    mira.update(GOBLIN, {HP: 5})
    world.settle(gm)
    mira.update(GOBLIN, {"token.actorLink": True})
    gm.rewind("void", wounds(gm)[0])
    mira.update(OGRE, {HP: 25})
    world.settle(gm)
    gm.rewind("void", wounds(gm)[1])
    mira.has(OGRE, 30)


def test_the_track_stretches_as_far_as_foundry_goes(gm, world, mira):
    for changes, current, most in [
        ({HP: -4}, -4, 20),
        ({HP: 25}, 25, 25),
        ({HP: 12.6}, 13, 20),
        ({"system.attributes.hp.max": 31}, 13, 31),
    ]:
        mira.update(ILSE, changes)
        world.settle(gm)
        track = {"name": "hp", "current": current, "min": min(current, 0), "max": most}
        world.until(lambda: gm.sheet("ilse")["tracks"], [track])
    assert moves(gm) == [-24, 29, -12]


@pytest.mark.parametrize(
    ("typed", "path"),
    [(" system.grit. ", "system.grit.value"), ("grit.value", "system.grit.value"), ("@luck", "system.luck")],
)
def test_the_path_is_a_setting_and_the_track_is_the_sessions(table, world, typed, path):
    gm = table("generic", options={"health": "Grit"})
    world.add({ILSE: actor("Ilse", 0, "ada", system={"grit": {"value": 9, "max": 9}, "luck": 9})})
    mira = world.open("mira")
    mira.set(hitPoints=typed)
    mira.connect(gm).update(ILSE, {path: 5})
    world.settle(gm)
    assert [each["text"] for each in wounds(gm)] == ["Ilse loses 4 Grit"]
    gm.rewind("void", wounds(gm)[0])
    mira.has(ILSE, 9, path)


def test_a_change_that_nobody_saw_is_made_up_for(gm, world, mira):
    mira.action_of(mira.roll(d20(1), by=ILSE))
    world.settle(gm)
    mira.close()
    world.page.evaluate("(uuid) => { server.documents[uuid].system.attributes.hp.value = 11 }", ILSE)
    world.open("mira")
    world.until(lambda: moves(gm), [-9])
    assert "not watching" in wounds(gm)[0]["command"]["note"]


def test_a_wound_follows_the_sum_of_its_damage_rolls(gm, world, mira):
    message = mira.roll(d20(15), DAMAGE, rolled("1d4", 4, die(4, 4)))
    mira.apply_damage(OGRE, 10, message)
    mira.apply_damage(ILSE, 5, message)
    world.settle(gm)
    _, slashing, fire = gm.events(type="dice.reported")

    gm.rewind("void", fire)
    mira.has(OGRE, 24)
    mira.has(ILSE, 17)
    gm.rewind("reroll", slashing, faces=[1])
    mira.has(OGRE, 29)


def test_rewinding_a_heal_asks_for_no_concentration_save(gm, world, mira):
    mira.update(ILSE, {HP: 10})
    mira.update(ILSE, {HP: 18})
    world.settle(gm)
    gm.rewind("void", gm.events(type="generic.healed")[0])
    mira.has(ILSE, 10)
    world.settle(gm)
    mira.has(ILSE, 1, "concentrationSaves")  # for the wound


def test_temporary_hit_points_have_a_track_of_their_own_and_come_back(gm, world, mira):
    mira.update(ILSE, {TEMP: 4})
    message = mira.roll(DAMAGE)
    mira.apply_damage(ILSE, 6, message)
    world.settle(gm)
    assert [each["text"] for each in wounds(gm)] == ["Ilse loses 4 temp hp", "Ilse loses 2 hp"]

    gm.rewind("void", mira.action_of(message))
    mira.has(ILSE, 4, TEMP)
    mira.has(ILSE, 20)
    gm.rewind("void", gm.events(type="generic.healed")[0])
    mira.has(ILSE, 0, TEMP)
    gm.play("heals", character="ilse", track="temp hp", amount=3)
    mira.has(ILSE, 3, TEMP)
