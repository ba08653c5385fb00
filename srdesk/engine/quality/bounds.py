"""Exact one-sided confidence limits."""

from bisect import bisect_left
from math import exp, lgamma, log

ALPHA = 0.05


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def sensitivity_lower_limit(found: int, total: int, alpha: float = ALPHA) -> float:
    """The Clopper-Pearson lower limit of found / total."""
    if found == 0:
        return 0.0

    def chance_of_at_least_found(rate: float) -> float:
        return sum(
            exp(_log_choose(total, k) + k * log(rate) + (total - k) * log(1 - rate))
            for k in range(found, total + 1)
        )

    low, high = 0.0, 1.0
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if chance_of_at_least_found(middle) < alpha else (low, middle)
    return low


def hypergeometric_cdf(found: int, population: int, eligible: int, sample: int) -> float:
    """The chance that a sample holds at most `found` of the eligible records."""
    possible = range(max(0, sample - (population - eligible)), min(found, eligible, sample) + 1)
    return sum(
        exp(
            _log_choose(eligible, k)
            + _log_choose(population - eligible, sample - k)
            - _log_choose(population, sample)
        )
        for k in possible
    )


def still_hidden(population: int, sample: int, found: int, alpha: float = ALPHA) -> int:
    """The most eligible records that can be among the exclusions that nobody sampled."""

    def ruled_out(hidden: int) -> bool:
        # The margin keeps an exact tie with alpha on the cautious side of rounding.
        return hypergeometric_cdf(found, population, found + hidden, sample) < alpha * (1 - 1e-9)

    return bisect_left(range(population - sample + 1), True, key=ruled_out) - 1
