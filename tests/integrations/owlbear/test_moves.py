"""A game's moves, played from the popover."""

from playwright.sync_api import expect

from tests.moves.playing import open_5e
from tests.web.windows import press


def test_a_player_attacks_one_and_burns_several_and_the_bars_follow_a_ruling(table, tab, room):
    gm = open_5e(table)
    gm.create("troll", secret=True, shows="rolls", tracks=[{"name": "hp", "max": 84}])
    fireball = {"name": "Fireball", "move": "area", "inputs": {"dc": 99, "damage": 20, "kind": "fire"}}
    gm.play("sheet-changes", character="ilse", moves=[fireball])
    gm.play("sheet-changes", character="ogre", tracks=[{"name": "temp hp", "current": 5}])
    mira, ada = tab("Mira", role="GM").connect(gm), tab("Ada").toggle().expect_live()
    gm.patch("/characters/ilse", owner=gm.get()["members"][-1]["id"])
    for token in ("Ogre", "Troll"):
        room.place(token)
        mira.link(token)

    ada.go("Character")
    card = ada.card("Ilse")
    press(card, "Fireball")
    for name in ("Ogre", "Troll"):
        card.get_by_label(name, exact=True).check()
    press(card.locator("form"), "Fireball")
    mira.expect_bars(Ogre=("44 / 59", 0.75), Troll=("64 / 84", 0.76))
    ada.expect_bars(Ogre=("44 / 59", 0.75), Troll=("Hurt", 1))
    expect(card.locator(".result")).to_contain_text("Ogre loses 15 hp")
    expect(ada.popover.locator("body")).not_to_contain_text("Troll loses")

    press(card, "Longsword")
    press(card, "Ogre")
    expect(card.locator(".result")).to_contain_text("attacks Ogre with Longsword")
    attack = gm.events(type="generic.move_made")[-1]
    assert attack["command"]["targets"] == ["ogre"]
    another_hit = 16 if attack["roll"]["dice"][0]["face"] == 15 else 15
    gm.rewind("reroll", attack, faces=[another_hit, 6])
    ada.expect_bars(Ogre=("35 / 59", 0.59), Troll=("Hurt", 1))
    expect(ada.go("Table")).to_contain_text("System Reference Document")


def test_a_bar_is_the_track_that_the_game_calls_health(table, tab, room):
    tracks = [{"name": "hp", "max": 99}, {"name": "grit", "max": 8}]
    wound = {"do": "wound", "amount": 2}
    game = {"name": "Grit", "health": "grit", "tracks": tracks, "moves": [{"name": "strain", "steps": [wound]}]}
    gm = table("generic", options={"game": game})
    gm.create("ken", tracks=[])
    room.place("Ken")
    mira = tab("Mira", role="GM").connect(gm)
    mira.link("Ken")
    mira.expect_bars(Ken=("8 / 8", 1))
    press(mira.go("Character"), "Strain")
    mira.expect_bars(Ken=("6 / 8", 0.75))
