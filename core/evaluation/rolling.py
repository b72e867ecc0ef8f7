"""The one backtest: forecasts from a rolling origin, with or without a refit at each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from core.data.arrays import Floats
from core.data.panel import Panel
from core.data.snapshot import Snapshot
from core.errors import InputError
from core.evaluation.backtest import Backtest, ModelRun, Variant
from core.forecasting.assembly import point_forecast
from core.forecasting.combination import with_combinations
from core.forecasting.fitting import OriginFits, refit_models, unshifted, without_factors
from core.forecasting.forecast import INTERVAL_QUANTILES
from core.forecasting.origins import FitsByOrigin, calibration_origins, fit_origins
from core.forecasting.ranges import spread_of
from core.models.catalogue import MODELS, Model, model_named
from core.progress import SILENT, Progress
from core.project.recipe import Recipe
from core.text import say

# The shortest usual history, 8 years, then still has three to learn from at the first origin.
BACKTEST_ORIGINS = 5
# Limits on time and on memory, stated in docs/limits.md.
MOST_REFITS = 100
MOST_FORECASTS = 5_000_000
_VARIANTS: dict[Variant, Callable[[OriginFits], OriginFits]] = {
    "unshifted": unshifted,
    "no factors": without_factors,
}


def backtest(
    panel: Panel,
    recipe: Recipe,
    today: Snapshot,
    models: Sequence[Model],
    origins: Sequence[int],
    refit: bool = True,
    progress: Progress = SILENT,
) -> Backtest:
    """Forecast from each past origin with only what was known then.

    Without `refit`, the models that can do so are trained at the first origin alone.
    """
    wanted = [(model, training_origins(model, origins, refit)) for model in models]
    _check_size(today, wanted, len(origins))
    by_origin = fit_origins(panel, recipe, today, wanted, progress)
    return backtest_of(by_origin, today, recipe, models, origins, refit)


def training_origins(model: Model, origins: Sequence[int], refit: bool) -> Sequence[int]:
    return origins[:1] if model.trains_once and not refit else origins


def backtest_of(
    by_origin: FitsByOrigin,
    today: Snapshot,
    recipe: Recipe,
    models: Sequence[Model],
    origins: Sequence[int],
    refit: bool = True,
) -> Backtest:
    """From fits that are made already, so that a Run can share them with its forecast."""
    runs, calibration = [], cache(partial(_calibration, by_origin, today))
    for model in models:
        trained_at = training_origins(model, origins, refit)
        fitted = [calibration(model.name, origin)[-1] for origin in trained_at]
        run = model_run(model, fitted, today, origins)
        run = replace(run, forecasts=run.forecasts[..., : recipe.horizon])
        runs.append(_described(run, by_origin[today.origin]) if today.origin in by_origin else run)
    actual = today.outcomes(origins)[..., : recipe.horizon]
    placed = [bool(np.isfinite(today.places[:, today.now + step]).any()) for step in (0, 1)]
    return Backtest(
        streams=today.streams,
        origins=tuple(origins),
        actual=actual,
        last=today.last_figures(origins),
        runs=tuple(runs),
        ranges=_ranges([calibration(recipe.model, o) for o in origins], today, recipe.model)[
            ..., : recipe.horizon
        ]
        if refit
        else np.broadcast_to(np.nan, (len(INTERVAL_QUANTILES), *actual.shape)),
        hindsight=any(recipe.factor(f.name).pinned_lag is not None for f in today.factors),
        lacks_places=placed[0] and not placed[1],
    )


def model_run(
    model: Model, fitted: Sequence[OriginFits], today: Snapshot, origins: Sequence[int]
) -> ModelRun:
    """One model's forecasts from each of the origins.

    `fitted` is for the first of the origins. Its last fit predicts from any that remain. A
    programme that opened after a fit gets no forecast from it.
    """
    name, forecasts = model.name, np.full((len(origins), len(today.streams), today.horizon), np.nan)
    for own, at in zip(forecasts, fitted, strict=False):
        if name in at.fits:
            own[today.rows_of(at.snapshot)] = point_forecast(at.fits[name].values, at.snapshot)
    if (rest := origins[len(fitted) :]) and name in fitted[-1].fits:
        then, values = fitted[-1].snapshot, fitted[-1].predict(name, today, rest)
        forecasts[len(fitted) :, today.rows_of(then)] = point_forecast(values, then)
    run = ModelRun(name, np.where(today.on_offer_at(origins), forecasts, np.nan))
    return _described(run, fitted[-1]) if fitted else run


def with_variants(
    tested: Backtest,
    by_origin: FitsByOrigin,
    today: Snapshot,
    recipe: Recipe,
    models: Sequence[Model],
    progress: Progress,
) -> Backtest:
    """Add runs of each model with its factors unshifted, and with none."""
    if not models:
        return tested
    runs, origins = list(tested.runs), tested.origins
    each = progress.each(list(_VARIANTS), say("Trying the models without the lags"))
    for variant, share in each:
        fitted = [
            refit_models(_VARIANTS[variant](by_origin[origin]), recipe, models, part)
            for origin, part in share.each(origins)
        ]
        for model in models:
            run = model_run(model, fitted, today, origins)
            runs.append(
                ModelRun(run.model, run.forecasts[..., : recipe.horizon], variant, run.refusal)
            )
    return replace(tested, runs=tuple(runs))


def _described(run: ModelRun, fitted: OriginFits) -> ModelRun:
    """With what the model says of itself at that origin, if it was fitted there."""
    if fit := fitted.fits.get(run.model):
        return ModelRun(
            run.model,
            run.forecasts,
            details=fit.details,
            training=fit.training,
            attention=fit.attention,
            regression=fit.regression,
            perceptron=fit.perceptron,
        )
    refusal = fitted.refusals.get(run.model)
    return ModelRun(run.model, run.forecasts, refusal=refusal) if refusal else run


def _calibration(
    by_origin: FitsByOrigin, today: Snapshot, model: str, origin: int
) -> list[OriginFits]:
    origins = calibration_origins(today, model_named(model), origin)
    return with_combinations([by_origin[o] for o in origins if o in by_origin], model)


def _ranges(calibrations: Sequence[list[OriginFits]], today: Snapshot, model: str) -> Floats:
    shape = (len(INTERVAL_QUANTILES), len(calibrations), len(today.streams), today.horizon)
    ranges = np.full(shape, np.nan)
    for place, (*earlier, fitted) in enumerate(calibrations):
        if model in fitted.fits:
            spread, rows = spread_of(fitted, earlier, model), today.rows_of(fitted.snapshot)
            ranges[:, place, rows] = spread.quantiles(INTERVAL_QUANTILES)
    return ranges


def _check_size(
    today: Snapshot, wanted: Sequence[tuple[Model, Sequence[int]]], origins: int
) -> None:
    for model, trained_at in wanted:
        if len(trained_at) > MOST_REFITS:
            raise InputError(
                say(
                    "{model} is fitted anew at each origin, and {origins:,} are more than the "
                    "limit of {limit}. Start later, or choose a model that trains once: {others}.",
                    model=model.name,
                    origins=origins,
                    limit=MOST_REFITS,
                    others=", ".join(other.name for other in MODELS if other.trains_once),
                )
            )
    if origins * len(today.streams) * today.horizon > MOST_FORECASTS:
        raise InputError(
            say(
                "That would be over {limit:,} forecasts. Start later, or shorten the horizon.",
                limit=MOST_FORECASTS,
            )
        )
