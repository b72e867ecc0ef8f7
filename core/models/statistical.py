"""The textbook forecasters, fitted to each stream on its own with statsmodels."""

from __future__ import annotations

import contextlib
import itertools
import warnings
from collections.abc import Callable

import numpy as np
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.forecasting.theta import ThetaModel
from statsmodels.tsa.holtwinters import ExponentialSmoothing

from core.data.arrays import Floats
from core.models.interface import Detail, Fit, Job, Unfit
from core.text import say

_SHORTEST = 4


def damped_trend(job: Job) -> Fit:
    def forecast(series: Floats, horizon: int) -> Floats:
        model = ExponentialSmoothing(series, trend="add", damped_trend=True)
        return model.fit().forecast(horizon)

    return _each_stream(job, forecast)


def theta(job: Job) -> Fit:
    def forecast(series: Floats, horizon: int) -> Floats:
        return ThetaModel(series, deseasonalize=False).fit().forecast(horizon)

    return _each_stream(job, forecast)


def arima(job: Job) -> Fit:
    orders = range(int(job.settings["order"]) + 1)

    def forecast(series: Floats, horizon: int) -> Floats:
        # Four figures for each parameter: AIC is no guard on a series as short as these.
        fits = []
        for p, q, trend in itertools.product(orders, orders, "nt"):
            if 4 * (p + q + (trend == "t")) < len(series):
                # An order that cannot be estimated is no candidate.
                with contextlib.suppress(np.linalg.LinAlgError):
                    fits.append(ARIMA(series, order=(p, 1, q), trend=trend).fit(cov_type="none"))
        return min(fits, key=lambda fit: np.nan_to_num(fit.aic, nan=np.inf)).forecast(horizon)

    return _each_stream(job, forecast)


def _each_stream(job: Job, forecast: Callable[[Floats, int], Floats]) -> Fit:
    """With too few figures to estimate a trend, each of these models is a level line."""
    history, span = job.history, job.snapshot.calendar.span(_SHORTEST)
    young = np.isfinite(history.levels).sum(axis=1) < _SHORTEST
    if young[job.snapshot.on_offer].all():
        raise Unfit(say("It needs {span} of history.", span=span))
    change = np.zeros((len(history.levels), history.horizon))
    for stream, _ in job.progress.each(list(np.flatnonzero(job.snapshot.on_offer & ~young))):
        series = history.levels[stream][np.isfinite(history.levels[stream])]
        # The optimisers' starting values suit changes of about one.
        step = np.sqrt(np.mean(np.diff(series) ** 2))
        if step == 0:
            continue
        with warnings.catch_warnings():
            # Short series rarely converge to statsmodels' liking; the backtest is the judge.
            warnings.simplefilter("ignore")
            ahead = forecast((series - series[-1]) / step, history.horizon)
        change[stream] = step * np.asarray(ahead)
    level = np.sum(young & job.snapshot.on_offer)
    details = (
        [
            Detail(
                say("Held level"),
                say("{level} with under {span} of history", level=level, span=span),
            )
        ]
        if level
        else []
    )
    return Fit(history.grown(change), details=tuple(details))
