"""The upper tails of two distributions: the chance of a value or more."""

import math


def binomial(times: int, tries: int, chance: float) -> float:
    """The chance of so many successes or more, where that is at least as many as expected."""
    log_ways = math.lgamma(tries + 1) - math.lgamma(times + 1) - math.lgamma(tries - times + 1)
    term = math.exp(log_ways + times * math.log(chance) + (tries - times) * math.log1p(-chance))
    tail = 0.0
    for successes in range(times, tries + 1):
        if tail + term == tail:  # the terms only shrink from here
            break
        tail += term
        term *= (tries - successes) / (successes + 1) * chance / (1 - chance)
    return tail


def chi_squared(value: float, degrees: int) -> float:
    """The chance of this value or more. For whole degrees of freedom it is a finite sum."""
    if value <= 0:
        return 1.0
    half, start = value / 2, degrees % 2 / 2
    terms = (math.exp((start + k) * math.log(half) - half - math.lgamma(start + k + 1)) for k in range(degrees // 2))
    return min(1.0, sum(terms) + (math.erfc(math.sqrt(half)) if degrees % 2 else 0))
