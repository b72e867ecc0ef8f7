"""A funnel: each target, such as admits, is at most the one before it, such as applicants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from core.data.arrays import Floats, Ints
from core.data.panel import Panel
from core.errors import InputError
from core.evaluation.backtest import Backtest
from core.forecasting.forecast import Forecast, Note
from core.project.recipe import Recipe
from core.text import say

Key = TypeVar("Key")


def check_funnel(panel: Panel, recipe: Recipe) -> None:
    """Stages in the wrong order would cut every forecast down to the smallest."""
    for before, after in pairwise(recipe.targets if recipe.funnel else ()):
        excess = panel.per_stream(after) - panel.per_stream(before)
        if np.sum(excess > 0) > np.isfinite(excess).sum() / 2:
            raise InputError(
                say(
                    "{after!q} is usually more than {before!q}, so it cannot be the later "
                    "stage of a funnel. Put the largest target first, or switch the funnel off.",
                    after=after,
                    before=before,
                )
            )


def forecasts_in_order(forecasts: Sequence[Forecast], recipe: Recipe) -> list[Forecast]:
    """Path by path, so that the ranges are in order too."""
    ordered: list[Forecast] = []
    for forecast in forecasts:
        point, paths, limits = forecast.point, forecast.paths, forecast.limits
        for before in ordered if recipe.funnel else ():
            rows = _places(forecast.streams, before.streams)
            point = _capped(point, _picked(before.point, rows, 0), forecast.count)
            most = _picked(before.paths, rows, 1)
            paths = _capped(paths, most, forecast.count)
            limits = limits and replace(limits, demand=_capped(limits.demand, most, forecast.count))
        cut = np.flatnonzero((point < forecast.point).any(axis=1))
        text = say("The forecast was cut to that of the stage before, which it cannot exceed.")
        notes = [Note(text, tuple(filter(None, (forecast.streams[row] for row in cut))))]
        notes = [*forecast.notes, *notes[: len(cut)]]
        ordered.append(
            replace(forecast, point=point, paths=paths, limits=limits, notes=tuple(notes))
        )
    return ordered


def backtests_in_order(backtests: Sequence[Backtest], recipe: Recipe) -> list[Backtest]:
    """The backtests of a funnel's stages, cut so that none passes the one before.

    Each model is held to its own forecast of the stages before.
    """
    ordered: list[Backtest] = []
    for backtest in backtests:
        for before in ordered if recipe.funnel else ():
            backtest = _within(backtest, before)
        ordered.append(backtest)
    return ordered


def _within(backtest: Backtest, before: Backtest) -> Backtest:
    origins = _places(backtest.origins, before.origins)
    streams = _places(backtest.streams, before.streams)

    def capped(values: Floats, ceiling: Floats) -> Floats:
        whole = np.array_equal(values, np.round(values), equal_nan=True)
        return _capped(values, _picked(_picked(ceiling, origins, -3), streams, -2), whole)

    earlier = {(run.model, run.variant): run.forecasts for run in before.runs}
    runs = [
        replace(t, forecasts=capped(t.forecasts, earlier[t.model, t.variant]))
        for t in backtest.runs
    ]
    return replace(backtest, runs=tuple(runs), ranges=capped(backtest.ranges, before.ranges))


def _places(wanted: Sequence[Key], among: Sequence[Key]) -> Ints:
    place = {key: index for index, key in enumerate(among)}
    return np.array([place.get(key, -1) for key in wanted], dtype=np.int64)


def _picked(values: Floats, places: Ints, axis: int) -> Floats:
    """NaN where the place is -1."""
    margins = [(0, int(axis % values.ndim == other)) for other in range(values.ndim)]
    return np.pad(values, margins, constant_values=np.nan).take(places, axis)


def _capped(values: Floats, ceiling: Floats, whole: bool) -> Floats:
    """Where the stage before has no forecast, there is no ceiling."""
    return np.where(values > ceiling, np.floor(ceiling) if whole else ceiling, values)
