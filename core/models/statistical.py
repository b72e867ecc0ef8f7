"""The textbook forecasters, fitted to each unit on its own with statsmodels."""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Callable

import numpy as np
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.forecasting.theta import ThetaModel
from statsmodels.tsa.holtwinters import ExponentialSmoothing

from core.data.arrays import Floats
from core.models.interface import Fit, Job, Unfit

_SHORTEST = 4


def damped_trend(job: Job) -> Fit:
    def forecast(series: Floats, horizon: int) -> Floats:
        model = ExponentialSmoothing(series, trend="add", damped_trend=True)
        return model.fit().forecast(horizon)

    return _each_unit(job, forecast)


def theta(job: Job) -> Fit:
    def forecast(series: Floats, horizon: int) -> Floats:
        return ThetaModel(series, deseasonalize=False).fit().forecast(horizon)

    return _each_unit(job, forecast)


def arima(job: Job) -> Fit:
    orders = range(int(job.settings["order"]) + 1)

    def forecast(series: Floats, horizon: int) -> Floats:
        # Four figures for each parameter: AIC is no guard on a series as short as these.
        fits = [
            ARIMA(series, order=(p, 1, q), trend=trend).fit(cov_type="none")
            for p, q, trend in itertools.product(orders, orders, "nt")
            if 4 * (p + q + (trend == "t")) < len(series) and p + q <= orders[-1]
        ]
        return min(fits, key=lambda fit: np.nan_to_num(fit.aic, nan=np.inf)).forecast(horizon)

    return _each_unit(job, forecast)


def _each_unit(job: Job, forecast: Callable[[Floats, int], Floats]) -> Fit:
    """A unit that is too young, or on which the fit fails, gets no forecast from this model."""
    history = job.history
    levels = np.full((len(history.levels), history.horizon), np.nan)
    for unit, _ in job.progress.each(list(np.flatnonzero(job.snapshot.on_offer))):
        series = history.levels[unit][np.isfinite(history.levels[unit])]
        if len(series) < _SHORTEST:
            continue
        # The optimisers' starting values suit changes of about one.
        last, step = series[-1], np.diff(series).std() or np.ptp(series)
        if step == 0:
            levels[unit] = last
            continue
        with warnings.catch_warnings():
            # Short series rarely converge to statsmodels' liking; the backtest is the judge.
            warnings.simplefilter("ignore")
            try:
                ahead = forecast((series - last) / step, history.horizon)
            except np.linalg.LinAlgError:
                continue
        levels[unit] = last + step * np.asarray(ahead)
    if np.isnan(levels).all():
        raise Unfit(f"It needs {job.snapshot.calendar.span(_SHORTEST)} of history.")
    return Fit(history.restored(levels))
