"""The simulator's random draws. Each has the tables as its last axis, and single precision."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Sampler:
    random: np.random.Generator
    tables: int

    def between(self, low: float | Array, high: float | Array, *shape: int) -> Array:
        return low + (high - low) * self.random.random((*shape, self.tables), dtype=np.float32)

    def scale(self, low: float | Array, high: float | Array, *shape: int) -> Array:
        """Even on a logarithmic scale."""
        return low * (high / low) ** self.between(0, 1, *shape)

    def of(self, probability: float | Array, *shape: int) -> Array:
        return self.between(0, 1, *shape) < probability

    def whole(self, low: int, high: int, *shape: int) -> Array:
        return self.random.integers(low, high, (*shape, self.tables))

    def among(self, choices: tuple[int, ...], *shape: int) -> Array:
        return np.array(choices)[self.whole(0, len(choices), *shape)]

    def share(self, a: float, b: float | Array) -> Array:
        return self.random.beta(a, b, self.tables).astype("f")

    def normal(self, *shape: int) -> Array:
        return self.random.standard_normal((*shape, self.tables), dtype=np.float32)

    def shocks(self, *shape: int) -> Array:
        """Of variance 1 and kurtosis 6, like Student's t with 6 degrees of freedom."""
        draws = self.normal(*shape)
        return draws * (0.5 + 0.3 * np.abs(draws))

    def walk(
        self, years: int, shape: tuple[int, ...], lasting: Array, passing: Array, memory: Array
    ) -> Array:
        """Steps of variance about 1: a slope with `memory`, noise that passes, a random walk."""
        slope = remembered(self.shocks(years, *shape), memory)
        stay = self.between(0, 0.9, *memory.shape[:-1]) ** 1.5
        noise = np.diff(remembered(self.shocks(years + 1, *shape), stay), axis=0)
        return (
            np.sqrt(lasting) * slope
            + np.sqrt(passing / (2 - 2 * stay)) * noise
            + np.sqrt((1 - lasting - passing).clip(0.02)) * self.shocks(years, *shape)
        )


def remembered(shocks: Array, memory: Array | np.float32, steady: bool = True) -> Array:
    """An autoregression along axis 0. If `steady`, it has the shocks' variance throughout."""
    series = shocks * np.sqrt(1 - memory**2) if steady else shocks.copy()
    series[0] = shocks[0]
    for year in range(1, len(series)):
        series[year] += memory * series[year - 1]
    return series
