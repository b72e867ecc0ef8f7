"""The flow from a study to its results."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from core.data.snapshot import JUDGED_YEARS, Snapshot
from core.evaluation import rolling
from core.evaluation.backtest import Backtest
from core.evaluation.funnel import backtests_in_order, check_funnel, forecasts_in_order
from core.evaluation.rolling import BACKTEST_ORIGINS, backtest_of, with_variants
from core.factors.snapshots import latest_origin, take_snapshot
from core.forecasting.assembly import make_forecast
from core.forecasting.fitting import with_lags
from core.forecasting.forecast import Forecast
from core.forecasting.origins import (
    calibration_origins,
    earlier_origins,
    fit_origins,
    members_of,
    origins_from,
)
from core.lags.screening import screen
from core.models.catalogue import BASELINE_MODEL, MODELS, Model, model_named
from core.planning.responses import measure_responses
from core.progress import SILENT, Progress
from core.project.study import Study
from core.results import Outlook, Results, Rivals, fingerprint


def run(study: Study, rivals: Rivals = "baseline", progress: Progress = SILENT) -> Results:
    """What the Run button does: lags, backtests and the forecast, for each target."""
    panel, recipe = study.panel, study.project.recipe
    chosen, snapshots, outlooks = model_named(recipe.model), _snapshots(study), []
    if chosen.slow and rivals == "baseline":
        # The quick models add little here, and comparing them later would train this one again.
        rivals = "quick"
    own = [member for today in snapshots for member in members_of(chosen, today)]
    others = {
        "baseline": [model_named(BASELINE_MODEL), *own],
        "quick": quick_models(study),
        "all": [model for model in MODELS if model.suits(panel.calendar)],
    }
    models = list(dict.fromkeys([chosen, *others[rivals]]))
    for today, part in progress.each(snapshots):
        past = earlier_origins(today, BACKTEST_ORIGINS)
        wanted = [
            (m, past if m.slow and m is not chosen else [*past, today.origin]) for m in models
        ]
        by_origin = fit_origins(panel, recipe, today, wanted, part.part(0, 0.8))
        latest = with_lags(by_origin[today.origin], recipe)
        by_origin = {**by_origin, today.origin: latest}
        varied = [m for m in models if m.shows_lags and today.factors and rivals != "baseline"]
        tested = backtest_of(by_origin, today, recipe, models, past)
        calibration = [by_origin[o] for o in calibration_origins(today, chosen, today.origin)]
        outlooks.append(
            Outlook(
                lags=latest.lags,
                screening=screen(today, recipe, latest.lags),
                responses=measure_responses(latest, recipe, panel),
                forecast=make_forecast(panel, recipe, calibration),
                backtest=with_variants(tested, by_origin, today, recipe, varied, part.part(0.8, 1)),
            )
        )
    forecasts = forecasts_in_order([outlook.forecast for outlook in outlooks], recipe)
    backtests = backtests_in_order([outlook.backtest for outlook in outlooks], recipe)
    ordered = zip(outlooks, forecasts, backtests, strict=True)
    outlooks = [replace(o, forecast=f, backtest=b) for o, f, b in ordered]
    return Results(fingerprint(study), tuple(outlooks), rivals)


def forecast(study: Study, progress: Progress = SILENT) -> list[Forecast]:
    """The same figures as `run` gives, without the work that only grades or explains them."""
    panel, recipe = study.panel, study.project.recipe
    chosen, forecasts = model_named(recipe.model), []
    for today, part in progress.each(_snapshots(study)):
        by_origin = fit_origins(panel, recipe, today, [(chosen, [today.origin])], part)
        forecasts.append(make_forecast(panel, recipe, list(by_origin.values())))
    return forecasts_in_order(forecasts, recipe)


def backtest(
    study: Study, models: Sequence[Model], first: int | None = None, progress: Progress = SILENT
) -> list[Backtest]:
    """One for each target. The ranges that are checked are the first model's.

    With `first`, from every origin since that period, and with no refit where a model needs none.
    """
    recipe, backtests = study.project.recipe.but(model=models[0].name), []
    for today, part in progress.each(_snapshots(study)):
        refit = first is None
        past = (
            earlier_origins(today, BACKTEST_ORIGINS)
            if first is None
            else origins_from(today, first)
        )
        backtests.append(rolling.backtest(study.panel, recipe, today, models, past, refit, part))
    return backtests_in_order(backtests, recipe)


def quick_models(study: Study) -> list[Model]:
    return [model for model in MODELS if model.suits(study.panel.calendar) and not model.slow]


def _snapshots(study: Study) -> list[Snapshot]:
    recipe = study.project.recipe
    latest_origin(study.panel, recipe)
    check_funnel(study.panel, recipe)
    if study.panel.calendar.step == "year":
        # The forecast and the backtest are cut to the horizon afterwards.
        recipe = recipe.but(horizon=max(recipe.horizon, JUDGED_YEARS))
    return [take_snapshot(study.panel, recipe, target=target) for target in recipe.targets]
