"""The log shows the players no more than Foundry showed them."""

import json

from playwright.sync_api import expect

from tests.integrations.foundry.worlds import (
    ALWAYS,
    GOBLIN,
    HP,
    ILSE,
    OGRE,
    OWNER_HOVER,
    d20,
    inline,
    member,
    pf2e_damage,
    speaker,
    totals,
)


def all_seen_by(seat):
    return json.dumps([seat.get(), seat.events()])


def test_a_breakdown_that_pf2e_hides_is_for_the_gms(gm, world, mira, ada):
    hidden = mira.roll(pf2e_damage(7, showBreakdown=False), by=OGRE)
    whispered = mira.roll(d20(3) | {"options": {"showBreakdown": False}}, whisper=["ada"])
    ada.action_of(ada.roll(d20(5) | {"options": {"showBreakdown": True}}, by=ILSE))
    assert (totals(gm), totals(member(gm, "Ada"))) == ([7, 3, 5], [5])

    gm.rewind("reroll", mira.action_of(whispered), faces=[19])
    expect(mira.chat.filter(has_text="1d20 (19)").first).to_be_visible()
    world.settle(gm)
    expect(ada.chat.filter(has_text="1d20 (19)")).to_have_count(0)
    ada.menu(hidden).click()
    expect(ada.frame.get_by_label("Roll").locator("option")).to_have_text("Roll 1")


def test_a_gms_rolls_are_for_the_gms_while_midi_qol_hides_their_details(gm, mira, ada):
    for face, setting in enumerate(["details", "none"], 1):
        mira.has_setting("midi-qol", "ConfigSettings", {"hideRollDetails": setting})
        mira.roll(d20(face), by=OGRE)
        ada.action_of(ada.roll(d20(10 + face), by=ILSE))
    assert totals(member(gm, "Ada")) == [11, 2, 12]


def test_a_name_stays_hidden_until_the_token_or_the_chat_shows_it(gm, world, mira):
    bo, as_snag = gm.invite("Bo"), speaker(GOBLIN) | {"alias": "Snag"}
    mira.update(GOBLIN, {"token.displayName": OWNER_HOVER, HP: 6})
    mira.action_of(mira.roll(d20(1), by=GOBLIN, flavor="Snag attacks"))
    mira.has_setting("pf2e", "metagame_tokenSetsNameVisibility", True)
    mira.action_of(mira.roll(d20(2), speaker=as_snag))
    assert totals(bo) == [1, 2]
    assert "snag" not in all_seen_by(bo).lower()

    mira.update(GOBLIN, {"token.displayName": ALWAYS})
    mira.action_of(mira.roll(d20(3), speaker=as_snag))
    mira.update(GOBLIN, {"token.displayName": OWNER_HOVER, "token.name": "The heir", HP: 5})
    world.settle(gm)
    assert [each["name"] for each in bo.get()["characters"]] == ["Snag"]


def test_an_inline_roll_in_a_part_that_may_be_hidden_is_for_the_gms(gm, mira, ada):
    mira.roll(content=f"<p>{inline(d20(1))}</p><div class='for-the-keeper'>{inline(d20(2))}</div>")
    ada.action_of(ada.roll(content=f"<p class='card'>{inline(d20(3))}</p><p class='secret'>{inline(d20(4))}</p>"))
    expect(ada.frame.locator("footer a")).to_have_count(4)
    assert totals(member(gm, "Ada")) == [1, 3]
