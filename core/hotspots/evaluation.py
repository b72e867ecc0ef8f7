"""Next week's maps, and the same forecast from each of the last weeks beside what happened."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.data.arrays import Floats, known_mean
from core.data.panel import Panel
from core.errors import InputError
from core.factors.snapshots import take_snapshot
from core.forecasting.fitting import fit_models
from core.hotspots.catalogue import BASELINES, HOTSPOT, MAP_MODELS
from core.hotspots.grid import TARGET, WEEK, MapGrid, as_maps
from core.progress import SILENT, Progress
from core.project.recipe import Recipe
from core.text import say

MAP_RECIPE = Recipe(targets=(TARGET,), horizon=WEEK, model=HOTSPOT)


@dataclass(frozen=True, eq=False)
class Week:
    """One week's forecasts and what happened. Its maps are days by segments by rows by columns."""

    days: tuple[date, ...]
    # By model.
    forecasts: Mapping[str, Floats]
    # What happened; NaN for the week to come.
    actual: Floats
    week_before: Floats


@dataclass(frozen=True)
class Spot:
    row: int
    column: int
    events: float
    # Of all the events on the map.
    share: float


@dataclass(frozen=True, eq=False)
class Hotspots:
    grid: MapGrid
    model: str
    coming: Week
    # The latest first.
    past: tuple[Week, ...]

    @property
    def forecast(self) -> Floats:
        return self.coming.forecasts[self.model]

    def errors(self, over: tuple[int, ...] = (0, 1)) -> dict[str, Floats]:
        """Each model's RMSE in the past weeks, pooled over the days (0), segments (1) or both."""
        axes = (0, *(axis + 1 for axis in over), 3, 4)
        actual = np.array([week.actual for week in self.past])
        return {
            name: np.sqrt(known_mean(([w.forecasts[name] for w in self.past] - actual) ** 2, axes))
            for name in (self.past[0].forecasts if self.past else ())
            if all(name in week.forecasts for week in self.past)
        }


def forecast_hotspots(
    panel: Panel, grid: MapGrid, recipe: Recipe, weeks_back: int = 0, progress: Progress = SILENT
) -> Hotspots:
    """The maps of the coming week, and of some past ones.

    A past week is left out where there was too little before it to forecast from.
    """
    names, last = tuple(dict.fromkeys([recipe.model, *BASELINES])), panel.periods[-1]
    origins = [
        o for o in range(last, last - WEEK * weeks_back - 1, -WEEK) if o >= panel.start + WEEK
    ]
    weeks = []
    for origin, part in progress.each(origins):
        first = panel.calendar.label(origin + 1)
        part.step(
            0,
            say("Testing on the week from {first}", first=first)
            if origin < last
            else say("Forecasting"),
        )
        try:
            weeks.append(forecast_week(panel, grid, recipe, names, origin, part))
        except InputError:
            if origin == last:
                raise
    return Hotspots(grid, recipe.model, weeks[0], tuple(weeks[1:]))


def forecast_week(
    panel: Panel,
    grid: MapGrid,
    recipe: Recipe,
    names: Sequence[str],
    origin: int,
    progress: Progress,
) -> Week:
    """Each model's maps for the week after the origin.

    The recipe's own model must give an answer; the others may decline.
    """
    snapshot = take_snapshot(panel, recipe, origin)
    fitted = fit_models(snapshot, recipe, [MAP_MODELS[name] for name in names], progress)
    if refusal := fitted.refusals.get(recipe.model):
        raise InputError(
            say(
                "{title} does not suit these events. {refusal}",
                title=MAP_MODELS[recipe.model].title,
                refusal=refusal,
            )
        )
    counts = np.pad(panel.variable(TARGET).values, ((0, 0), (0, WEEK)), constant_values=np.nan)
    first = origin + 1 - panel.start
    maps = as_maps(counts[:, first - WEEK : first + WEEK], grid.shape)
    days = map(panel.calendar.label, range(origin + 1, origin + 1 + WEEK))
    return Week(
        days=tuple(map(date.fromisoformat, days)),
        forecasts={name: as_maps(fit.values, grid.shape) for name, fit in fitted.fits.items()},
        actual=maps[WEEK:],
        week_before=maps[:WEEK],
    )


def top_places(counts: Floats, most: int = 20) -> list[Spot]:
    """From one map, rows by columns."""
    order = np.argsort(-counts, axis=None, kind="stable")[:most]
    cells = [divmod(int(place), counts.shape[1]) for place in order]
    return [
        Spot(row, column, events, events / counts.sum())
        for row, column in cells
        if (events := float(counts[row, column])) > 0
    ]
