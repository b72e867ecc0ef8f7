"""How many of one stage reach the next, learnt from past years. Arrays are years by streams."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats

# How far the true elasticity may be from the one that is assumed, as a standard deviation.
_ASSUMED_SPREAD = 0.5
# However few pass, an office is as likely to be short of applicants as of places.
_LEAST_ASSUMED = 0.5
# Last year counts most for the base, since yields drift.
_MEMORY = 0.3
# The spread of a yield from year to year where no past shows it, and how many years that is worth.
_SPREAD, _SPREAD_YEARS = 0.1, 1
# The share of that spread's variance which all programmes have in common, by judgement.
_COMMON = 1 / 3
# Only the latest years say how steady the yield is now.
_RECENT = 8
# Errors are taken as logistic, whose tails are heavier than the normal's. This is its scale for a
# standard deviation of 1, and the half-width of its 80% range.
SCALE = np.sqrt(3) / np.pi
HALF_80 = SCALE * np.log(9)


@dataclass(frozen=True, eq=False)
class Yield:
    """One figure for each stream."""

    offers: Floats
    intake: Floats
    # By how many per cent intake grows with 1% more offers.
    elasticity: float
    # Of the logarithm of the intake, apart from the binomial part.
    spread: float

    def expected(self, offers: Floats) -> Floats:
        return np.fmin(self.intake * (offers / self.offers) ** self.elasticity, offers)

    @property
    def variances(self) -> tuple[float, float]:
        """Of the log intake, without the binomial part: each stream's own, and the common one."""
        return (1 - _COMMON) * self.spread**2, _COMMON * self.spread**2

    def deviations(self, offers: Floats) -> tuple[Floats, Floats]:
        """Standard deviations of the log intake: each stream's own, and the one that all share."""
        own, common = self.variances
        binomial = _binomial(offers, self.expected(offers))
        return np.sqrt(own + binomial), np.full(len(offers), np.sqrt(common))


def recent_mean(values: Floats, memory: float) -> Floats:
    """NaN for a stream that has no figure."""
    weights = memory ** np.arange(len(values))[::-1, None] * np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return (np.nan_to_num(values) * weights).sum(axis=0) / weights.sum(axis=0)


def elasticity(earlier: Floats, later: Floats, selects: bool) -> float:
    """A ridge regression of the later stage's yearly growth on the earlier one's.

    It is shrunk to 1, since past years that never varied are no evidence that offers do not
    matter. Where the office `selects`, it is shrunk to the yield: the fewer pass, the more they
    are held by the places. The closer the one stage has followed the other, the less it is shrunk.
    """
    both = np.isfinite(earlier + later)
    passing = later[both].sum() / earlier[both].sum() if earlier[both].sum() else 0
    assumed = float(np.clip(passing, _LEAST_ASSUMED, 1)) if selects else 1
    moved, followed = (
        np.diff(np.log1p(np.where(both, v, np.nan)), axis=0) for v in (earlier, later)
    )
    # Each year weighs 1, shared among its streams by size.
    sizes = np.where(np.isfinite(moved), later[1:] + 1, 0)
    weights = sizes / np.fmax(sizes.sum(axis=1, keepdims=True), 1)
    together, varied = np.nansum(weights * moved * followed), np.nansum(weights * moved**2)
    missed = np.nansum(weights * followed**2) - together**2 / max(varied, 1e-9)
    pairs = max(int(np.count_nonzero(weights)) - 1, 0)
    noise = (_SPREAD**2 + pairs * missed / max(weights.sum(), 1)) / (1 + pairs)
    ridge = min(noise, _SPREAD**2) / _ASSUMED_SPREAD**2
    return float(np.clip((together + ridge * assumed) / (varied + ridge), 0, 1))


def fit_yield(offers: Floats, intake: Floats, selects: bool = False) -> Yield:
    """The share of offers that enrols.

    The spread is that of its own errors, one year ahead, in the years given.
    """
    both = (offers > 0) & (intake > 0)
    offers, intake = (np.where(both, values, np.nan) for values in (offers, intake))

    def base(years: int) -> Yield:
        past = offers[:years], intake[:years]
        usual = [recent_mean(values, _MEMORY) for values in past]
        return Yield(usual[0], usual[1], elasticity(*past, selects), _SPREAD)

    years = range(max(len(offers) - _RECENT, 1), len(offers))
    expected = np.array([base(year).expected(offers[year]) for year in years])
    fitted = base(len(offers))
    if not len(years) or not np.isfinite(errors := np.log(intake[years.start :] / expected)).any():
        return fitted
    # The least spread with which the 80% range would have held four errors in five.
    needed = (errors / HALF_80) ** 2 - _binomial(offers[years.start :], expected)
    seen = max(float(np.nanquantile(needed, 0.8)), 0)
    variance = (_SPREAD_YEARS * _SPREAD**2 + len(years) * seen) / (_SPREAD_YEARS + len(years))
    return Yield(fitted.offers, fitted.intake, fitted.elasticity, float(np.sqrt(variance)))


def chance_above(value: Floats, middle: Floats, deviation: Floats) -> Floats:
    return (1 + np.tanh((middle - value) / np.fmax(2 * SCALE * deviation, 1e-9))) / 2


def _binomial(offers: Floats, intake: Floats) -> Floats:
    """The variance of the log intake."""
    return (1 - intake / np.fmax(offers, 1)).clip(0) / np.fmax(intake, 1)
