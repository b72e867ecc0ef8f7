"""A backtest of a long series: train once, then forecast from every later origin."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.arrays import Floats, Ints, carry_forward, last_known
from core.data.panel import Panel, Variable
from core.data.snapshot import Snapshot
from core.errors import InputError
from core.evaluation.backtest import Backtest, Trial
from core.evaluation.rolling import backtest_of, play_rounds
from core.factors.encoding import Encoded, encode_factors
from core.factors.snapshots import take_snapshot
from core.lags.result import Lags
from core.models.catalogue import MODELS, Model
from core.models.history import history_of
from core.models.interface import Job, Sequel, Unfit
from core.progress import SILENT, Progress
from core.project.recipe import Recipe

# For the models that must be fitted anew at each origin.
MOST_REFITS = 100
MOST_FORECASTS = 5_000_000


def reported_periods(snapshot: Snapshot) -> Ints:
    return snapshot.start + np.flatnonzero(np.isfinite(snapshot.target).any(axis=0))


def origins_from(today: Snapshot, first: int) -> list[int]:
    """Every origin with a figure from which `first`, or a later period, is the next."""
    reported = reported_periods(today)
    if len(reported) < 2:
        raise InputError(f"A backtest needs at least {today.calendar.span(2)} of history.")
    if not reported[0] < first <= reported[-1]:
        low, high = map(today.calendar.label, (reported[0] + 1, reported[-1]))
        raise InputError(f"The first period to test must lie from {low} to {high}.")
    trained = reported[reported < first][-1]
    return [int(origin) for origin in reported[:-1] if origin >= trained]


def backtest_from(
    panel: Panel,
    recipe: Recipe,
    today: Snapshot,
    models: Sequence[Model],
    first: int,
    progress: Progress,
) -> Backtest:
    origins = origins_from(today, first)
    refitted = [model for model in models if not model.onward]
    if refitted and len(origins) > MOST_REFITS:
        raise InputError(
            f"{refitted[0].name} is fitted anew at each origin, and {len(origins):,} are more than "
            f"the limit of {MOST_REFITS}. Start later, or choose a model that trains once: "
            f"{', '.join(model.name for model in MODELS if model.onward)}."
        )
    if len(origins) * len(today.units) * today.horizon > MOST_FORECASTS:
        raise InputError(
            f"That would be over {MOST_FORECASTS:,} forecasts. Start later, or shorten the horizon."
        )
    once, trials = [model for model in models if model.onward], list[Trial]()
    share = len(once) / len(models)
    for model, part in progress.part(0, share).each(once, "Training"):
        job = job_at(panel, recipe, today, model, origins[0])
        trials.append(onward_trial(model, replace(job, progress=part), today, origins))
    if refitted:
        own, wanted = recipe.but(model=refitted[0].name), [(model, origins) for model in refitted]
        rounds = play_rounds(panel, own, today, wanted, progress.part(share, 1))
        trials += backtest_of(rounds, today, own, refitted, (), SILENT, origins).trials
    actual, last = outcomes(today, origins)
    pinned = any(recipe.factor(f.name).pinned_lag is not None for f in today.factors)
    no_ranges = np.broadcast_to(np.nan, (4, *actual.shape))
    return Backtest(today.units, tuple(origins), actual, last, tuple(trials), no_ranges, pinned)


def job_at(panel: Panel, recipe: Recipe, today: Snapshot, model: Model, origin: int) -> Job:
    snapshot = take_snapshot(panel, recipe, origin, today.target_name)
    lags = Lags(recipe.lag_method, ())
    if model.uses_lags and snapshot.factors:
        # Imported here so that the window can import this module without torch.
        from core.lags.search import find_lags

        lags = find_lags(snapshot, recipe)
    factors = encode_factors(snapshot, recipe)
    return Job(snapshot, history_of(snapshot), factors, lags, model.settings(recipe), SILENT)


def onward_trial(model: Model, job: Job, today: Snapshot, origins: Sequence[int]) -> Trial:
    """Programmes that opened after the job's origin get no forecast."""
    forecasts = np.full((len(origins), len(today.units), today.horizon), np.nan)
    rows = np.flatnonzero(np.isin(today.units, job.snapshot.units))
    try:
        fit = model.onward_forecaster()(job, _sequel(job, today, rows, origins))
    except Unfit as reason:
        return Trial(model.name, forecasts, refusal=str(reason))
    forecasts[:, rows] = np.round(fit.values) if job.snapshot.count else fit.values
    return Trial(model.name, forecasts, details=fit.details, training=fit.training)


def refitted_trial(model: Model, jobs: Sequence[Job], today: Snapshot) -> Trial:
    """From the origin of each job."""
    forecasts = np.full((len(jobs), len(today.units), today.horizon), np.nan)
    for own, job in zip(forecasts, jobs, strict=True):
        try:
            values = model.forecaster()(job).values
        except Unfit as reason:
            return Trial(model.name, forecasts, refusal=str(reason))
        own[np.isin(today.units, job.snapshot.units)] = (
            np.round(values) if job.snapshot.count else values
        )
    return Trial(model.name, forecasts)


def outcomes(today: Snapshot, origins: Sequence[int]) -> tuple[Floats, Floats]:
    """Origins by units by horizon, and each unit's last figure. A long silence is a closure."""
    columns = np.array(origins)[:, None] - today.start
    padded = np.pad(today.target, ((0, 0), (0, today.horizon)), constant_values=np.nan)
    latest = last_known(np.isfinite(today.target))[:, columns]
    on_offer = (latest >= 0) & (columns - latest <= today.calendar.season)
    actual = np.where(on_offer, padded[:, columns + np.arange(1, today.horizon + 1)], np.nan)
    return actual.swapaxes(0, 1), carry_forward(today.target)[:, columns].swapaxes(0, 1)


def _sequel(job: Job, today: Snapshot, rows: Ints, origins: Sequence[int]) -> Sequel:
    then = job.snapshot

    def aligned(variable: Variable) -> Variable:
        values = variable.values if variable.shared else variable.values[rows]
        return replace(variable, values=values[:, then.start - today.start :])

    factors = zip(job.factors, then.factors, map(aligned, today.factors), strict=True)
    return Sequel(
        stages=tuple(map(aligned, today.stages)),
        factors=tuple(_carried_on(*three) for three in factors),
        origins=np.array(origins) - then.start,
    )


def _carried_on(encoded: Encoded, then: Variable, later: Variable) -> Encoded:
    """Later values in the code that was fitted at the origin. One that it cannot take is a gap."""
    raw, codes = then.values[encoded.observed], encoded.values[encoded.observed]
    values = np.full((*later.values.shape, len(encoded.inputs)), np.nan)
    if then.categories or encoded.factor.categorical:
        for level, place in zip(*np.unique(raw, return_index=True), strict=True):
            name = then.categories[int(level)] if then.categories else None
            values[later.values == (level if name is None else later.categories.index(name))] = (
                codes[place]
            )
    elif encoded.logged:
        shifted = later.values + (raw.min() <= 0)
        values[..., 0] = np.log(np.where(shifted > 0, shifted, np.nan))
    elif raw.size:
        slope = np.ptp(codes) / (np.ptp(raw) or 1.0)
        values[..., 0] = codes.min() + slope * (later.values - raw.min())
    observed = np.isfinite(values[..., 0])
    # A gap that was filled at the origin stays so. Over later ones the last value is held.
    early = values[:, : encoded.values.shape[1]]
    early[...] = np.where(np.isfinite(encoded.values), encoded.values, early)
    values = carry_forward(values)
    # The other tactics estimate older values from the whole series, later periods included.
    factor = encoded.factor.but(tactic="reduce")
    return replace(encoded, factor=factor, values=values, observed=observed)
