import math
import random
from collections import Counter
from itertools import product

import pytest

from rollbook import limits
from rollbook.reports import fairness, tails
from rollbook.reports.d20s import D20Counter
from rollbook.reports.fairness import Row
from rollbook.reports.statistics import report
from rollbook.reports.throws import Throw
from rollbook_schemas.events import Die
from rollbook_schemas.statistics import Finding
from tests.reports import simulated_dice


@pytest.mark.parametrize(
    ("degrees", "value", "chance"),
    [
        (1, 3.841, 0.05),
        (2, 9.210, 0.01),
        (3, 0.584, 0.90),
        (5, 11.070, 0.05),
        (5, 20.515, 0.001),
        (11, 24.725, 0.01),
        (19, 30.144, 0.05),
        (100, 124.342, 0.05),
        (5, 0, 1),
    ],
)
def test_the_tail_matches_the_printed_tables(degrees, value, chance):
    assert tails.chi_squared(value, degrees) == pytest.approx(chance, rel=1e-3)


@pytest.mark.parametrize(("times", "tries", "sides"), [(1, 1, 2), (5, 100, 20), (16, 100, 20), (200, 900, 6)])
def test_the_binomial_tail_matches_the_exact_sum(times, tries, sides):
    ways = sum(math.comb(tries, each) * (sides - 1) ** (tries - each) for each in range(times, tries + 1))
    assert tails.binomial(times, tries, 1 / sides) == pytest.approx(ways / sides**tries, rel=1e-9)


def of_die(sides, faces):
    return report({Row("m", "table", sides): Counter(faces)}).items[0]


def chances(result):
    return {test.of: test.p_value for test in result.tests}


def test_a_worked_example():
    result = of_die(6, dict(enumerate((5, 8, 9, 8, 10, 20), 1)))  # chi-squared is 13.4, and the sum is 40 over
    assert (result.rolls, result.mean, result.expected_mean) == (60, 250 / 60, 3.5)
    assert (chances(result)["mean"], chances(result)["faces"]) == pytest.approx((0.0028, 0.0199), abs=1e-4)
    assert (result.p_value, result.chance) == (chances(result)["faces"], chances(result)["mean"] / 0.3)
    assert result.finding == Finding("mean", "above")


def test_forty_20s_are_unusual_and_so_are_forty_10s():
    assert of_die(20, [20] * 40).verdict.startswith("unusual")
    tens = of_die(20, [10] * 40)
    assert tens.verdict.startswith("unusual") and chances(tens)["mean"] > 0.5
    assert chances(tens)["commonest face"] == pytest.approx(20**-39, rel=1e-6, abs=0)


def test_a_high_mean_is_unusual_though_no_face_stands_out():
    result = of_die(20, [*range(1, 11)] * 3 + [*range(11, 21)] * 7)
    assert result.verdict.startswith("unusual") and result.p_value > 0.5
    assert 1 / chances(result)["mean"] == pytest.approx(1900, rel=0.03)


def test_dice_are_called_fair_only_from_five_rolls_a_face():
    few, enough = of_die(6, [*range(1, 7)] * 4), of_die(6, [*range(1, 7)] * 5)
    assert (few.verdict, few.rolls_needed, few.p_value) == ("too few rolls", 6, None)
    assert (enough.verdict, enough.rolls_needed) == ("as fair dice fall", 0)
    assert chances(enough).keys() == chances(few).keys() | {"faces"} == fairness.TEST_SHARES.keys()


def test_a_die_of_one_side_is_never_unusual_and_a_huge_one_lists_only_what_fell():
    assert (of_die(1, [1] * 9).verdict, of_die(1, [1] * 9).tests) == ("as fair dice fall", ())
    assert of_die(1_000_000, [77]).counts == {"77": 1}


def test_luck_that_is_spread_over_dice_or_members_shows_when_they_are_pooled():
    def high(sides):
        return Counter([sides, sides - 1, sides - 1, sides // 2])

    over_dice = report({Row("m", "table", sides): high(sides) for sides in (6, 8, 10, 12, 20)})
    over_members = report({Row(member, "table", 20): high(20) for member in "abcde"})

    assert {each.verdict for each in (*over_dice.items, *over_members.members)} == {"too few rolls"}
    for pool in (*over_dice.members, over_dice.overall, *over_members.sources, over_members.overall):
        assert pool.verdict.startswith("unusual") and pool.lean > 3 and pool.rolls == 20


def test_a_pool_needs_a_hundred_rolls_or_enough_of_each_die():
    def needed(**rolls):
        faces = {Row("m", "table", int(die[1:])): Counter({1: count}) for die, count in rolls.items()}
        return fairness.of_pool(faces).rolls_needed

    assert (needed(d20=30, d100=10), needed(d20=70, d100=30), needed(d4=20, d6=25)) == (60, 0, 5)


@pytest.mark.parametrize(("sides", "rolls"), [(2, 10), (2, 14), (3, 8), (4, 6), (6, 5), (20, 3)])
def test_of_all_the_ways_in_which_a_few_dice_fall_at_most_one_in_a_hundred_is_unusual(sides, rolls):
    ways = Counter(tuple(sorted(faces)) for faces in product(range(1, sides + 1), repeat=rolls))
    unusual = sum(count for faces, count in ways.items() if fairness.of_one_die(sides, Counter(faces)).chance < 0.01)
    assert 0 < unusual <= sides**rolls / 100


@pytest.mark.long
@pytest.mark.parametrize("case", simulated_dice.FAIR)
def test_fair_dice_are_called_unusual_about_once_in_a_hundred(case):
    assert 0.001 < simulated_dice.share_unusual(*simulated_dice.FAIR[case], trials=4000) < 0.015


@pytest.mark.parametrize("case", simulated_dice.BIASED)
def test_biased_dice_are_mostly_found(case):
    weight, rolls, least = simulated_dice.BIASED[case]
    assert simulated_dice.share_unusual(simulated_dice.one_die, rolls, 300, weight) > least


def evenly(sides, rolls, but=None):
    faces = [face for face in range(1, sides + 1) if face != but]
    return Counter(faces[place % len(faces)] for place in range(rolls))


@pytest.mark.parametrize("face", [1, 7, 20])
def test_a_face_that_falls_too_often_stays_unusual_past_five_rolls_a_face(face):
    for times in range(15 if face in (1, 20) else 16, 40):
        found = report({Row("m", "table", 20): evenly(20, 84, but=face) + Counter({face: times})})
        assert max(each.chance for each in (*found.items, *found.members, found.overall)) < 0.01


@pytest.mark.parametrize("sides", [2, 3, 6, 20, 100])
def test_one_more_of_the_face_that_falls_too_often_never_clears_a_verdict(sides):
    generator = random.Random(sides)
    for _ in range(40):
        counts = Counter(generator.choices(range(1, sides + 1), k=generator.randrange(1, 5 * sides)))
        [(face, _)] = counts.most_common(1)
        verdicts = []
        for _ in range(40):
            counts[face] += 1
            found = fairness.of_pool({Row("m", "table", sides): counts})
            if verdicts or (found.finding and found.finding.test != "end faces"):
                verdicts.append(found.verdict)
        assert verdicts and all(verdict.startswith("unusual") for verdict in verdicts)


@pytest.mark.parametrize("twenties", [3, 12])
@pytest.mark.parametrize("others", [Row("m", "server", 20), Row("m", "server", 8), Row("m", "table", 6)], ids=str)
def test_typed_twenties_are_as_unusual_among_a_members_other_dice_as_alone(twenties, others):
    typed = {Row("m", "table", 20): Counter({20: twenties})}
    alone, among = fairness.of_pool(typed), fairness.of_pool(typed | {others: evenly(others.sides, 6000)})
    assert among.chance == alone.chance < 0.01
    assert (among.finding.source, among.finding.die) == ("table", "d20")


def test_one_members_twenties_show_among_everybodys_dice():
    found = report({Row("m", "table", 20): Counter({20: 12}), Row("n", "table", 20): evenly(20, 20_000)})
    assert found.overall.finding == found.sources[0].finding == Finding("highest face", "above", "table", "d20", "m")


def test_a_die_with_half_the_weight_at_its_ends_is_found_before_its_faces_look_uneven():
    result = of_die(20, {face: 13 if face in (1, 20) else 26 for face in range(1, 21)})
    assert result.finding == Finding("end faces", "below") and result.p_value > 0.5


def test_the_items_are_bounded_and_the_pools_still_count_every_die():
    faces = {Row("m", "table", sides): Counter([1]) for sides in range(101, 111 + limits.STATISTICS_ITEMS)}
    faces[Row("m", "table", 20)] = Counter([3, 4])
    faces[Row("m", "table", 10**6)] = Counter(range(1, limits.STATISTICS_FACES + 2))
    found = report(faces)
    assert (len(found.items), found.items_left_out) == (limits.STATISTICS_ITEMS, 12)
    assert {20, 10**6} & {each.sides for each in found.items} == {20}
    assert found.overall.rolls == sum(counts.total() for counts in faces.values())


def test_a_long_campaign_lists_its_busiest_characters_and_its_latest_sittings():
    counter = D20Counter(str.title)
    for sitting in range(1, 601):
        for character in (*"abcde", f"monster-{sitting}"):
            counter.add(Throw(character[0], character, sitting, "2020-01-01T00:00:00Z", "table", [Die(20, 7)]))
    found = counter.report()

    assert [each.name for each in found.characters[:5]] == [*"ABCDE"]
    assert (len(found.characters), found.characters_left_out) == (100, 505)
    listed = [each.sitting for each in found.sittings]
    assert found.sittings_left_out > 0 and listed == [*range(found.sittings_left_out + 1, 601)]
    rows = sum(len(each.sittings) for each in (found.overall, *found.members, *found.characters))
    assert limits.STATISTICS_SITTING_ROWS - 13 < rows <= limits.STATISTICS_SITTING_ROWS
    assert (found.overall.rolls, found.members[0].rolls) == (3600, 600)


def figures(d20s):
    return d20s["rolls"], d20s["mean"], d20s["ones"], d20s["twenties"]


def test_d20s_are_counted_by_member_character_and_sitting(table):
    gm = table("generic")
    ada = gm.invite()
    assert gm.post("/rolls", notation="d6") and gm.get("/dice-stats")["d20"] is None
    ada.post("/generic/characters", id="ken", name="Ken")
    first = ada.post("/rolls", notation="2d20kh1 + d6", faces=[1, 20, 6], character="ken")
    gm.post("/sittings")
    gm.rewind("reroll", first, faces=[20, 3, 1])
    ada.post("/rolls", notation="d20", faces=[6])
    gm.post("/rolls", notation="d20", faces=[1])
    gm.patch("/characters/ken", name="Kenneth")

    d20 = ada.get("/dice-stats")["d20"]
    assert figures(d20["overall"]) == (6, 8.5, 2, 2)
    assert {each["id"]: figures(each) for each in d20["members"]} == {ada.id: (5, 10, 1, 2), gm.id: (1, 1, 1, 0)}
    [ken] = d20["characters"]
    assert (ken["id"], ken["name"], figures(ken)) == ("ken", "Kenneth", (4, 11, 1, 2))
    assert {each["sitting"]: figures(each) for each in ken["sittings"]} == {1: (2, 10.5, 1, 1), 2: (2, 11.5, 0, 1)}
    assert d20["sittings"][0] == {"sitting": 1, "first_at": first["events"][0]["at"]}
    assert figures(ada.get("/dice-stats", sitting=1)["d20"]["overall"]) == (2, 10.5, 1, 1)


def test_an_old_evening_is_dated_by_when_it_happened(table):
    gm = table("generic")
    dice = [{"sides": 20, "face": 4}]
    gm.post("/reported-rolls", formula="1d20", total=4, dice=dice, happened_at="2021-03-05T20:15:00Z")
    [sitting] = gm.get("/dice-stats")["d20"]["sittings"]
    assert sitting["first_at"].startswith("2021-03-05T20:15:00")


def test_a_player_learns_nothing_of_hidden_d20s_or_characters(table):
    gm = table("generic")
    ada = gm.invite()
    gm.post("/generic/characters", id="spy", name="Spy", secret=True, shows="nothing")
    gm.post("/rolls", notation="d20", faces=[9], character="spy")
    ada.post("/rolls", notation="d20")
    before = ada.get("/dice-stats")
    gm.post("/sittings")
    gm.post("/rolls", notation="d20", character="spy")
    gm.post("/rolls", notation="d20", visibility="gm")

    assert ada.get("/dice-stats") == before and "spy" not in str(before).lower()
    assert [(each["name"], each["rolls"]) for each in gm.get("/dice-stats")["d20"]["characters"]] == [("Spy", 2)]


def test_typed_twenties_are_not_hidden_by_the_servers_dice(table):
    gm = table()
    gm.post("/rolls", notation="12d20", faces=[20] * 12)
    gm.post("/rolls", notation="1000d20")
    found = gm.get("/dice-stats")
    for each in (found["members"][0], found["overall"], found["d20"]["members"][0]):
        assert each["chance"] < 1e-12 and each["finding"]["source"] == "table"


def counted(seat):
    return {(each["member"], each["source"], each["die"]): each for each in seat.get("/dice-stats")["items"]}


def rolls(seat):
    return {key: each["rolls"] for key, each in counted(seat).items()}


def test_dice_are_counted_by_member_and_source_voided_ones_too_and_hidden_ones_not(table):
    gm = table()
    ada = gm.invite()
    assert ada.get("/dice-stats") == {
        "items": [],
        "members": [],
        "sources": [],
        "overall": None,
        "items_left_out": 0,
        "d20": None,
    }
    gm.rewind("void", ada.post("/rolls", notation="3d4", faces=[1, 1, 4]))
    ada.post("/rolls", notation="2d4")
    gm.post("/rolls", notation="d20", visibility="gm")

    assert rolls(ada) == {(ada.id, "table", "d4"): 3, (ada.id, "server", "d4"): 2}
    assert counted(ada)[ada.id, "table", "d4"]["counts"] == {"1": 2, "2": 0, "3": 0, "4": 1}
    assert rolls(gm) == rolls(ada) | {(gm.id, "server", "d20"): 1}
    pools = ada.get("/dice-stats")
    assert [(each["member"], each["source"], each["rolls"]) for each in pools["members"] + pools["sources"]] == [
        (ada.id, None, 5),
        (None, "server", 2),
        (None, "table", 3),
    ]
    assert (pools["overall"]["rolls"], gm.get("/dice-stats")["overall"]["rolls"]) == (5, 6)


def test_a_reroll_counts_once_for_the_rolls_owner_even_if_it_falls_as_before(table):
    gm = table()
    ada = gm.invite()
    gm.rewind("restore", gm.rewind("reroll", ada.post("/rolls", notation="2d4")))
    gm.rewind("reroll", ada.post("/rolls", notation="d6", faces=[1]), faces=[6])
    gm.rewind("reroll", ada.post("/rolls", notation="d1"))
    assert rolls(ada) == {(ada.id, "server", "d4"): 4, (ada.id, "table", "d6"): 2, (ada.id, "server", "d1"): 2}


def test_fudge_dice_are_kept_apart_from_d3s_in_a_roll_and_its_reroll(table):
    gm = table()
    ada = gm.invite()
    gm.rewind("reroll", ada.post("/rolls", notation="d3 + 2df", faces=[1, 1, 2]), faces=[2, 3, 3])
    assert {die: each["counts"] for (_, _, die), each in counted(ada).items()} == {
        "d3": {"1": 1, "2": 1, "3": 0},
        "dF": {"1": 1, "2": 1, "3": 2},
    }


def test_a_rulings_dice_are_shared_out_among_those_whose_actions_got_them(table):
    gm = table()
    ada, bo = gm.invite(), gm.invite("Bo")
    hers, his = ada.post("/rolls", notation="d6", faces=[5]), bo.post("/rolls", notation="2d6", faces=[3, 1])
    edits = [
        {"mode": "reroll", "target": his["action"], "faces": [3, 4]},
        {"mode": "amend", "target": hers["action"], "changes": {"notation": "2d6"}, "new_dice": True, "faces": [2]},
        {"mode": "insert", "target": hers["action"], "command": {"type": "dice.roll", "notation": "d6"}, "faces": [6]},
    ]
    gm.rewind("several", hers, edits=edits)
    fallen = {
        member: "".join(face * n for face, n in each["counts"].items()) for (member, _, _), each in counted(ada).items()
    }
    assert fallen == {ada.id: "25", bo.id: "1334", gm.id: "6"}
