"""Axes that show whole periods, names, or numbers in the system's locale."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import pyqtgraph as pg

from ui.widgets.text import number


class Axis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        # With names, ticks fall on whole numbers only.
        self.names: Callable[[int], str] | None = None

    def text(self, value: float) -> str:
        return self.names(round(value)) if self.names else number(value)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if not self.names or not size:
            return list(super().tickValues(low, high, size))[:1]
        first, last = math.ceil(min(low, high)), math.floor(max(low, high))
        sample = range(first, last + 1, max((last - first) // 20, 1))
        longest = max((len(self.names(value)) for value in sample), default=1)
        room = 16 if self.orientation == "left" else 7 * longest + 14
        crowding = (last - first + 1) * room / size
        steps = (m * 10**e for e in range(12) for m in (1, 2, 5))
        step = next((step for step in steps if step >= crowding), 10**12)
        return [(step, list(range(-(-first // step) * step, last + 1, step)))]

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        least = abs(high - low) / max(size / (30 if self.orientation == "left" else 90), 3)
        power = 10 ** math.floor(math.log10(least or 1))
        return [(next(m * power for m in (1, 2, 5, 10) if m * power >= least), 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [self.text(round(value, 10)) for value in values]


def listed(names: Sequence[str], longest: int = 28) -> Callable[[int], str]:
    """Names for the positions 0, 1, 2 and so on."""
    short = [name if len(name) <= longest else f"{name[: longest - 1]}…" for name in names]
    return lambda position: short[position] if 0 <= position < len(short) else ""
