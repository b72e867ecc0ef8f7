"""The retention that the plan uses, and how far a year's may stray from it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from core.data.arrays import Bools, Floats, Ints

# Until past misses show otherwise, a programme's returning students stray by this share beyond
# chance, and all programmes' together by half of it. It is a cautious guess.
_USUAL_SPREAD = 0.03
# With fewer misses than this, their spread is itself too much in doubt to be used alone.
_FEW_MISSES = 10
# Half of the variance of a miss is taken to be a wrong rate, which lasts, and half the year's own.
_LASTING = 0.5
# The 80% range of a normal variable, in standard deviations either side.
_RANGE, _INSIDE = 1.2816, 0.8


@dataclass(frozen=True, eq=False)
class Retention:
    """The shares that go on, and the doubt about them. Each array is streams by study years."""

    rates: Floats
    # Where the norm holds, and where the rate is an estimate. Elsewhere it was given.
    usual: Bools
    estimated: Bools
    # How far chance alone moves a year's rate.
    chance: Floats
    # As shares of a rate: how far a stream's all stray together beyond that, and all streams'.
    own_spread: float = 0.0
    common_spread: float = 0.0
    # Whether students are seen to join in later study years, so that a rate may pass 100%.
    transfers: bool = False

    def of(self, rows: Ints) -> Retention:
        arrays = ("rates", "usual", "estimated", "chance")
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})

    def shocks(self, periods: int, sample_paths: int) -> Floats | None:
        """Streams by study years by periods by paths. None where no rate is in doubt."""
        if not self.estimated.any():
            return None
        random = np.random.default_rng(0)

        def normal(count: int, *shape: int) -> Floats:
            # Period by period, so that a longer horizon leaves the earlier draws as they were.
            draws = random.spawn(1)[0].standard_normal((count, *shape, sample_paths))
            return np.moveaxis(draws, 0, -2)

        def drawn(*shape: int) -> Floats:
            lasting, yearly = normal(1, *shape), normal(periods, *shape)
            return np.sqrt(_LASTING) * lasting + np.sqrt(1 - _LASTING) * yearly

        shared = self.own_spread * drawn(len(self.rates), 1) + self.common_spread * drawn()
        alone = normal(periods, *self.rates.shape)
        alone *= (self.chance * self.estimated)[..., None, None]
        return alone + (self.rates * self.estimated)[..., None, None] * shared


def fixed_retention(rates: Floats) -> Retention:
    never = np.zeros(rates.shape, dtype=bool)
    return Retention(rates, never, never, np.zeros(rates.shape))


def chance_spread(rates: Floats, students: Floats) -> Floats:
    """The binomial standard deviation of each rate, for so many students."""
    return np.sqrt((rates * (1 - rates)).clip(0) / students.clip(1))


def spreads(expected: Floats, came: Floats, chance: Floats) -> tuple[float, float]:
    """The own and the common spread with which four in five past misses lie within the range.

    Each array is past origins by streams. `chance` is the variance of `came` by chance alone.
    """
    tested = (expected > 0) & np.isfinite(came)
    sizes, misses = (np.where(tested, values, 0) for values in (expected, came - expected))
    common = misses.sum(axis=1) / sizes.sum(axis=1).clip(1e-9)
    years = tested.any(axis=1).sum()
    together = np.sqrt((np.sum(common**2) + (_USUAL_SPREAD / 2) ** 2) / (years + 1))
    # The variance beyond chance that each miss needs, to lie just within the range.
    needed = (((misses - common[:, None] * sizes) / _RANGE) ** 2 - chance)[tested]
    needed /= sizes[tested] ** 2
    own = max(float(np.quantile(needed, _INSIDE)), 0) if len(needed) else 0
    own = (len(needed) * own + _FEW_MISSES * _USUAL_SPREAD**2) / (len(needed) + _FEW_MISSES)
    return float(np.sqrt(own)), float(together)
