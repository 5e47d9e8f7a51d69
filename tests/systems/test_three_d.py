import msgspec
import pytest

from rollbook.proof.chain import canonical
from rollbook_schemas.three_d import Sheet
from tests.systems.game import Game, refused


@pytest.fixture
def game():
    return Game("3d", signatures=True)


@pytest.fixture
def vi(game):
    return game.create("vi", signatures={"object": "picking a lock", "speech": "a taunt"})


@pytest.fixture
def rival(game):
    """Has the pressure to force two rerolls."""
    return under_pressure(game.create("rival"), 10)


def under_pressure(character, points):
    for _ in range(points):
        character("checks", 12, stat="speech")
    return character


def test_stats_have_one_order_however_the_sheet_was_made():
    made = Sheet(dict.fromkeys(("wit", "object", "speech", "action"), 11), 0, {}, (), None)
    grown = msgspec.structs.replace(made, stats=made.stats | {"grit": 11})
    stored = msgspec.json.decode(canonical(grown), type=Sheet)
    assert list(grown.stats) == list(stored.stats) == ["object", "speech", "action", "grit", "wit"]


def test_a_change_of_nothing_is_not_told_as_a_number(vi, rival):
    assert vi("heals", stat="speech").texts == ["Vi has no speech to regain"]
    assert rival("checks", 12, stat="object").texts[0].endswith("(object -1, pressure is full)")
    vi("wounds", stat="speech", points=11)
    assert vi("wounds", stat="speech").texts == ["Vi has no speech left to lose"]


def test_a_correction_tells_only_of_the_stats_that_it_changes(vi):
    done = vi("corrections", set={"stats": {"speech": 7}}, reason="A typo.")
    assert done.texts == ["Vi is corrected, speech from 11 to 7: A typo."]


def test_failures_lower_the_stat_and_raise_the_pressure(vi):
    assert (vi.stats, vi.health) == ({"object": 11, "speech": 11, "action": 11}, (33, 33, "ok"))
    story = [(vi("checks", face, stat="action").outcome, vi.stats["action"], vi.pressure) for face in (12, 10, 11)]
    assert story == [("failure", 10, 1), ("success", 10, 1), ("failure", 9, 2)]
    assert vi.health == (31, 33, "hurt")


def test_the_log_says_what_a_failure_cost(vi):
    [text] = vi("checks", 12, stat="action").texts
    assert text == "Vi rolls action: 12 (d12) against 11, failure (action -1, pressure +1)"


def test_a_table_may_have_ties_fail():
    vi = Game("3d", tie_succeeds=False).create("vi")
    assert [vi("checks", face, stat="action").outcome for face in (10, 11)] == ["success", "failure"]


def test_pressure_stops_at_ten_and_a_spent_stat_cannot_be_used(vi):
    under_pressure(vi, 11)
    assert (vi.stats["speech"], vi.pressure) == (0, 10)
    for spend in (None, "pressure", "signature"):
        with refused("no speech left"):
            vi("checks", stat="speech", spend=spend)


def test_with_every_stat_gone_a_character_is_out(vi):
    for stat, points in {"object": 11, "speech": 99, "action": 10}.items():
        vi("wounds", stat=stat, points=points)
    assert vi("checks", 2, stat="action").texts[0].endswith("and is out")
    assert vi.health == (0, 33, "out")
    vi("heals", stat="speech")
    assert vi.health == (1, 33, "hurt")
    assert vi("heals", stat="speech", points=99).healed == 10


def test_three_pressure_buy_a_success(vi):
    with refused("has 2 pressure, and a success costs 3"):
        under_pressure(vi, 2)("checks", stat="action", spend="pressure")
    assert under_pressure(vi, 1)("checks", stat="action", spend="pressure").outcome == "success"
    assert (vi.pressure, vi.stats["action"]) == (0, 11)


def test_each_signature_succeeds_once_per_sitting(game, vi):
    assert {vi("checks", stat=stat, spend="signature").outcome for stat in ("object", "speech")} == {"success"}
    game.play("situations")
    with refused("comes back at the next"):
        vi("checks", stat="object", spend="signature")
    with refused("no signature for action"):
        vi("checks", stat="action", spend="signature")
    game.next_sitting()
    assert vi("checks", stat="object", spend="signature").outcome == "success"


def test_signatures_need_their_option():
    vi = Game("3d").create("vi", signatures={"object": "picking a lock"})
    with refused("option `signatures` is off"):
        vi("checks", stat="object", spend="signature")


@pytest.mark.parametrize(
    ("first", "second", "after"), [(12, 11, (11, 0)), (3, 12, (10, 1)), (12, 12, (10, 1)), (3, 3, (11, 0))]
)
def test_a_forced_reroll_undoes_the_first_roll(vi, rival, first, second, after):
    vi("checks", first, stat="action")
    rival("rerolls", second, target="vi")
    assert (vi.stats["action"], vi.pressure) == after
    assert rival.pressure == 5


def test_a_reroll_takes_back_no_pressure_that_the_cap_had_stopped(vi, rival):
    under_pressure(vi, 11)
    rival("rerolls", 1, target="vi")
    assert (vi.stats["speech"], vi.pressure) == (1, 10)


def test_a_reroll_keeps_what_the_gm_did_in_between(vi, rival):
    vi("checks", 12, stat="action")
    vi("wounds", stat="action", points=5)
    assert rival("rerolls", 11, target="vi").outcome == "success"
    assert vi.stats["action"] == 6


def test_a_reroll_needs_five_pressure_and_somebody_elses_roll(vi, rival):
    with refused("has not rolled"):
        rival("rerolls", 1, target="vi")
    with refused("somebody else's"):
        rival("rerolls", 1, target="rival")
    with refused("has 4 pressure, and forcing a reroll costs 5"):
        under_pressure(vi, 4)("rerolls", 1, target="rival")


@pytest.mark.parametrize(
    ("since", "why"),
    [
        (lambda vi, _: vi("checks", stat="object", spend="pressure"), "bought"),
        (lambda vi, _: vi("checks", stat="object", spend="signature"), "bought"),
        (lambda _, rival: rival("rerolls", 12, target="vi"), "already forced"),
        (lambda vi, _: vi("rerolls", 12, target="rival"), "has spent pressure"),
        (lambda vi, _: vi.game.play("situations"), "has not rolled in this situation"),
    ],
)
def test_what_puts_a_roll_beyond_forcing(vi, rival, since, why):
    since(under_pressure(vi, 5), rival)
    with refused(why):
        rival("rerolls", 1, target="vi")


def test_a_blind_reroll_does_not_show_as_the_open_roll(vi, rival):
    vi("checks", 3, stat="action")
    rival("rerolls", 4, target="vi", visibility="gm")
    assert vi.public_sheet.open_roll is None


def test_with_no_target_the_gm_rolls_again_once(game, rival):
    with refused("The GM has not rolled"):
        rival("rerolls", 1)
    assert game.play("gm-rolls", against=7, faces=[7]).outcome == "success"
    assert rival("rerolls", 8).texts[1] == "The GM rolls again: 8 (d12) against 7, failure"
    with refused("already forced"):
        rival("rerolls", 1)


@pytest.mark.parametrize(
    ("against", "text"), [(None, "The GM rolls 9 (d12)"), ("vi", "The GM rolls 9 (d12) against Vi")]
)
def test_only_a_number_judges_the_gms_roll(vi, against, text):
    roll = vi.game.play("gm-rolls", against=against, faces=[9])
    assert (roll.texts, roll.outcome) == ([text], None)


@pytest.mark.parametrize(("fields", "pressure"), [({}, 10), ({"clear_pressure": True}, 0)])
def test_a_new_situation_restores_every_stat(game, rival, fields, pressure):
    game.play("situations", **fields)
    assert (rival.health, rival.pressure) == ((33, 33, "ok"), pressure)


def test_everybody_has_each_added_stat_whenever_they_came():
    game = Game("3d", extra_stats=["magic"])
    early = game.create("early")
    game.play("stats", stat="nerve")
    late = game.create("late")
    assert early.stats == late.stats == dict.fromkeys(["object", "speech", "action", "magic", "nerve"], 11)
    with refused("already"):
        game.play("stats", stat="Magic")
    with refused("Did you mean 'nerve'"):
        late("checks", 1, stat="nerv")
