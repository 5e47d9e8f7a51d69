"""How often simulated dice are called unusual. `python -m tests.reports.simulated_dice` prints the manual's figures."""

import random
from collections import Counter

from rollbook.reports import fairness
from rollbook.reports.fairness import Row


def fair(face, sides):
    return 1


def half_at_the_ends(face, sides):
    """As rounding a random number gives."""
    return 0.5 if face in (1, sides) else 1


def with_advantage(face, sides):
    return 2 * face - 1


def top_face_doubled(face, sides):
    return 2 if face == sides else 1


def rolled(rolls_by_sides, members="m", sources=("table",)):
    return {
        Row(member, source, sides): rolls
        for member in members
        for source in sources
        for sides, rolls in rolls_by_sides.items()
    }


def one_die(faces):
    return fairness.of_one_size(next(iter(faces)).sides, {row.source: counts for row, counts in faces.items()})


BOTH = ("server", "table")
MIXED = {4: 10, 6: 60, 8: 30, 10: 15, 12: 10, 20: 150}
FAIR = {
    "12 d6": (one_die, rolled({6: 12})),
    "300 d6": (one_die, rolled({6: 300})),
    "40 d20": (one_die, rolled({20: 40})),
    "100 d20": (one_die, rolled({20: 100})),
    "500 d20": (one_die, rolled({20: 500})),
    "60 d100": (one_die, rolled({100: 60})),
    "200 d20 from each source": (one_die, rolled({20: 200}, sources=BOTH)),
    "a member's 200 d20": (fairness.of_pool, rolled({20: 200})),
    "a member's 275 mixed dice": (fairness.of_pool, rolled(MIXED)),
    "a member's 275 mixed dice from each source": (fairness.of_pool, rolled(MIXED, sources=BOTH)),
    "four members' 275 mixed dice": (fairness.of_pool, rolled(MIXED, members="abcd")),
}
# With the least share of them that must be found.
BIASED = {
    "40 d20 with advantage": (with_advantage, rolled({20: 40}), 0.75),
    "500 d20 with twice the 20s": (top_face_doubled, rolled({20: 500}), 0.7),
    "500 d20 with half at the ends": (half_at_the_ends, rolled({20: 500}), 0.6),
    "1,000 d20 with half at the ends": (half_at_the_ends, rolled({20: 1000}), 0.95),
    "200 d6 with half at the ends": (half_at_the_ends, rolled({6: 200}), 0.75),
}


def share_unusual(judge, rolls, trials, weight=fair):
    generator = random.Random(str(rolls))
    weights = {row: [weight(face, row.sides) for face in range(1, row.sides + 1)] for row in rolls}

    def fallen(row):
        faces = range(1, row.sides + 1)
        # Choosing is several times quicker without weights.
        return Counter(generator.choices(faces, None if weight is fair else weights[row], k=rolls[row]))

    verdicts = (judge({row: fallen(row) for row in rolls}).verdict for _ in range(trials))
    return sum(verdict.startswith("unusual") for verdict in verdicts) / trials


if __name__ == "__main__":
    for name, (judge, rolls) in FAIR.items():
        print(f"{share_unusual(judge, rolls, 10_000):.1%} of fair: {name}")
    for name, (weight, rolls, _) in BIASED.items():
        shares = [share_unusual(judge, rolls, 1000, weight) for judge in (one_die, fairness.of_pool)]
        print("{:.0%} as one die, {:.0%} as a member's pool: {}".format(*shares, name))
