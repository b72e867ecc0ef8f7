"""Lags in words."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from core.data.periods import Calendar


def after(lag: int, calendar: Calendar) -> str:
    return f"after {calendar.span(lag)}" if lag else f"in the same {calendar.step}"


def runs(lags: Sequence[int]) -> str:
    """Such as "0, 17–19"."""
    groups = [[lag for _, lag in run] for _, run in groupby(enumerate(lags), lambda p: p[1] - p[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in groups)
