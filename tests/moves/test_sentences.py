"""What the log says of moves, which people read aloud."""

from tests.moves.playing import move, texts


def test_the_log_names_the_game_and_keeps_names_and_numbers_apart(gm):
    assert gm.events()[0]["text"] == "Mira opens The Sunken Keep, with the game Fifth edition"
    slots = gm.play("sheet-changes", character="ilse", tracks=[{"name": "slots 1", "max": 3}])
    assert texts(slots) == ["Ilse now has slots 1: 3 of 3"]
    mixed = gm.play("condition-changes", character="ilse", add=["resists fire", "poisoned"])
    assert texts(mixed) == ["Ilse is now poisoned, and now resists fire"]


def test_a_track_that_the_rules_keep_is_set_and_cleared(gm):
    gm.play("condition-changes", character="ilse", add=["concentrating"])
    assert texts(gm.play("wounds", character="ilse", amount=2))[1] == "Ilse has their concentration dc set to 10"
    assert texts(move(gm, "ilse", "concentration", faces=[15]))[1] == "Ilse has their concentration dc cleared"


def test_a_stat_that_gives_a_number_is_named(table):
    gm = table("generic", options={"game": "forged"})
    gm.create("vi", stats=[{"name": "Prowl", "value": 2}])
    reply = move(gm, "vi", "action", inputs={"dice": "@{Prowl}"}, faces=[6, 4])
    assert texts(reply) == ["Vi acts (Prowl): 2d6kh1 with 2 in the pool (6, 4 dropped) = 6, success"]
