"""The settings search: a grid tried on early periods, and its winner checked on the later ones."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats
from core.data.snapshot import Snapshot
from core.errors import InputError
from core.evaluation.rolling import BACKTEST_ORIGINS, model_run, training_origins
from core.factors.snapshots import take_snapshot
from core.forecasting.fitting import prepare, refit_models
from core.forecasting.origins import earlier_origins, origins_from, reported_periods
from core.learning.metrics import Accuracy, accuracy
from core.models.catalogue import Model
from core.models.interface import Value
from core.models.options import PRESET, SEED, Option
from core.progress import SILENT, Progress
from core.project.recipe import Recipe
from core.project.study import Study
from core.text import say

MOST_SEEDS = 30
MOST_TRAININGS = 2000
# The latest share of the periods checks the winner. The same share of the rest ranks the grid.
_HELD = 0.25
# For a network that must be trained anew at each origin.
_REFITS = 3

Settings = Mapping[str, Value]
# For each setting's name, the values to try.
Grid = Mapping[str, Sequence[Value]]


@dataclass(frozen=True, eq=False)
class Repeats:
    """The same settings, trained once for each seed."""

    settings: Settings
    scores: tuple[Accuracy, ...]

    def mean(self, measure: str) -> float:
        return float(np.mean([getattr(score, measure) for score in self.scores]))

    def spread(self, measure: str) -> float:
        """The standard deviation over the seeds, which a single one does not have."""
        figures = [getattr(score, measure) for score in self.scores]
        return float(np.std(figures, ddof=1)) if len(figures) > 1 else math.nan


@dataclass(frozen=True, eq=False)
class Tuning:
    model: str
    grid: Grid
    # In the grid's order, the last setting changing fastest.
    tried: tuple[Repeats, ...]
    # The periods that ranked the grid, and those that the two sets below were checked on.
    tuned_on: range
    checked_on: range
    winner: Repeats
    present: Repeats

    def heat(self, down: str, across: str) -> Floats:
        """The mean RMSE over two settings, with the others at the winner's values."""
        shape = [len(values) for values in self.grid.values()]
        errors = np.reshape([repeats.mean("rmse") for repeats in self.tried], shape)
        names = list(self.grid)
        errors = np.moveaxis(errors, (names.index(down), names.index(across)), (0, 1))
        rest = [name for name in names if name not in (down, across)]
        for name in rest:
            errors = errors[:, :, self.grid[name].index(self.winner.settings[name])]
        return errors


def searchable(models: Sequence[Model]) -> list[Model]:
    return [model for model in models if searched_options(model)]


def searched_options(model: Model) -> list[Option]:
    return [option for option in model.options if option.grid]


def usual_grid(model: Model, recipe: Recipe) -> Grid:
    """A small one for our preset, and the paper's for the published one."""
    preset = model.settings(recipe).get(PRESET.name, PRESET.default)
    return {option.name: option.grid_of(preset) for option in searched_options(model)}


def tune(
    study: Study,
    model: Model,
    grid: Grid,
    seeds: int,
    first: int | None = None,
    progress: Progress = SILENT,
) -> Tuning:
    """The grid's settings, ranked on early periods.

    Nothing from the period `first` on has a say. By default, nothing that a Run grades.
    """
    grid = {name: sorted(set(values)) for name, values in grid.items()}
    trainings = math.prod(map(len, grid.values())) * seeds
    if not 0 < trainings <= MOST_TRAININGS:
        raise InputError(
            say(
                "That would be {trainings:,} trainings. Choose values and seeds for 1 to "
                "{most_trainings:,}.",
                trainings=trainings,
                most_trainings=MOST_TRAININGS,
            )
        )
    recipe = study.project.recipe
    today = take_snapshot(study.panel, recipe)
    if first is None:
        graded = min(earlier_origins(today, BACKTEST_ORIGINS), default=today.origin) + 1
        first = min(graded, _first_held(today))
    if np.sum(reported_periods(today) < first) < 4:
        raise InputError(
            say(
                "A search needs {span} of history before {period}, from when the periods "
                "are kept for testing.",
                span=today.calendar.span(4),
                period=today.calendar.label(first),
            )
        )
    later = origins_from(today, first)
    then = take_snapshot(study.panel, recipe, later[0])
    earlier = origins_from(then, _first_held(then))
    cells = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    share = len(cells) / (len(cells) + 2)
    progress.step(0, say("Trying the settings"))
    judge = repeater(study, model, then, earlier, seeds)
    tried = [judge(cell, part) for cell, part in progress.part(0, share).each(cells)]
    best = min(tried, key=lambda repeats: np.nan_to_num(repeats.mean("rmse"), nan=math.inf))
    check = repeater(study, model, today, later, seeds)
    pair = [best.settings, {name: model.settings(recipe)[name] for name in grid}]
    checks = progress.part(share, 1).each(pair, say("Checking the best on later periods"))
    return Tuning(
        model.name,
        grid,
        tuple(tried),
        range(earlier[0] + 1, then.origin + 1),
        range(later[0] + 1, today.origin + 1),
        *(check(settings, part) for settings, part in checks),
    )


def repeater(
    study: Study, model: Model, known: Snapshot, origins: Sequence[int], seeds: int
) -> Callable[[Settings, Progress], Repeats]:
    """Scores settings on what `known` holds after the origins. The lags are searched only once."""
    if not model.trains_once:
        origins = origins[:: math.ceil(len(origins) / _REFITS)]
    recipe = study.project.recipe
    prepared = [
        prepare(take_snapshot(study.panel, recipe, at, known.target_name), recipe, [model], SILENT)
        for at in training_origins(model, origins, refit=False)
    ]
    actual, last = known.outcomes(origins), known.last_figures(origins)

    def score(settings: Settings, seed: int, progress: Progress) -> Accuracy:
        changed = {**model.settings(recipe), **settings}
        changed[SEED.name] = int(changed.get(SEED.name, 0)) + seed
        fitted = [
            refit_models(at, recipe, [model], part, changed) for at, part in progress.each(prepared)
        ]
        if refusals := [at.refusals[model.name] for at in fitted if at.refusals]:
            until = known.calendar.label(origins[0])
            raise InputError(
                say(
                    "{model} cannot be trained up to {until}. {refusals}",
                    model=model.title,
                    until=until,
                    refusals=refusals[0],
                )
            )
        return accuracy(model_run(model, fitted, known, origins).forecasts, actual, last)

    def repeat(settings: Settings, progress: Progress) -> Repeats:
        return Repeats(
            settings, tuple(score(settings, *one) for one in progress.each(range(seeds)))
        )

    return repeat


def _first_held(snapshot: Snapshot) -> int:
    reported = reported_periods(snapshot)
    return int(reported[-max(round(_HELD * len(reported)), 1)])
