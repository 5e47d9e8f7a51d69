"""What things cost: the weighted scale, and the price of a skill."""

import math

from rollbook_schemas.jit import BuySkill, PricePart, Quote, QuoteSkill, SkillForm

# Each is priced at Weight 3: its base, and what the result is multiplied by.
_WEIGHTED = {
    "damage": (1, 1),
    "armour": (1, 1),
    "critical": (1, 1),
    "chance_bonus": (1, 1),
    "attribute_bonus": (1, 3),
    "heal_self": (1, 1),
    "heal_any": (2, 1),
    "extra_targets": (3, 1),
}
_DICE = {"weapon_die": {8: 1, 10: 2, 12: 3}, "extra_die": {4: 2, 6: 3, 8: 4, 10: 5, 12: 6}}
_TWICE_PER_TURN = 5
_USES_IN_A_FULL_DAY = 3

PRICE_LIST = {
    **{effect: {"weight": 3, "base": base, "times": times} for effect, (base, times) in _WEIGHTED.items()},
    **{effect: {f"d{sides}": price for sides, price in dice.items()} for effect, dice in _DICE.items()},
    "twice_per_turn": _TWICE_PER_TURN,
}


def weighted(steps: int, *, weight: int, base: int = 1) -> int:
    """The price of `steps` steps in all, when each `weight` steps make the next ones dearer by 1."""
    return sum(base + step // weight for step in range(steps))


def quote(skill: QuoteSkill | BuySkill | SkillForm) -> Quote:
    effects = skill.effects
    prices = {
        effect: times * weighted(getattr(effects, effect), weight=3, base=base)
        for effect, (base, times) in _WEIGHTED.items()
    }
    prices |= {effect: dice.get(getattr(effects, effect), 0) for effect, dice in _DICE.items()}
    prices["twice_per_turn"] = _TWICE_PER_TURN if effects.twice_per_turn else 0

    if skill.uses_per_day and skill.uses_per_day < _USES_IN_A_FULL_DAY:
        limited = sum(prices.values()) - prices["armour"]  # armour is always on, so limits save nothing on it
        rounded_up = math.ceil(skill.uses_per_day * limited / _USES_IN_A_FULL_DAY)
        prices["uses_per_day"] = rounded_up - limited
    return Quote(sum(prices.values()), tuple(PricePart(source, price) for source, price in prices.items() if price))
