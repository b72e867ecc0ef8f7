"""Data, lags, forecasts and backtests as long tables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from core.data.panel import Panel
from core.data.periods import Calendar
from core.evaluation.backtest import Backtest
from core.exporting.csv_file import Value
from core.forecasting.forecast import Forecast
from core.lags.result import Lags

VALUE_COLUMNS = ("unit", "period", "variable", "value")
LAG_COLUMNS = ("factor", "lag", "verdict", "direction", "evidence", "alike", "reason")
FORECAST_COLUMNS = ("unit", "period", "forecast", "lo80", "hi80", "lo95", "hi95", "target", "model")
BACKTEST_COLUMNS = ("model", "unit", "origin", "period", "target", "forecast", "actual")


def value_rows(panel: Panel) -> Iterator[tuple[Value, ...]]:
    """A value that all programmes share has no unit."""
    periods = [panel.calendar.label(period) for period in panel.periods]
    for variable in panel.variables:
        streams = ("",) if len(variable.values) < len(panel.streams) else panel.streams
        rows, columns = np.nonzero(np.isfinite(variable.values))
        values = variable.values[rows, columns].tolist()
        for row, column, value in zip(rows.tolist(), columns.tolist(), values, strict=True):
            shown = variable.categories[int(value)] if variable.categories else value
            yield streams[row], periods[column], variable.name, shown


def lag_rows(lags: Lags) -> Iterator[tuple[Value, ...]]:
    for f in lags.factors:
        alike = " ".join(map(str, f.rivals))
        yield f.factor, f.lag, f.verdict, f.direction, f.evidence, alike, str(f.reason)


def forecast_rows(forecast: Forecast, at_zero: Sequence[str] = ()) -> Iterator[tuple[Value, ...]]:
    band = np.pad(forecast.band.figures, ((0, 0), (0, len(at_zero)), (0, 0)))
    for row, stream in enumerate((*forecast.streams, *at_zero)):
        for step, period in enumerate(forecast.periods):
            figures = band[:, row, step]
            yield stream, forecast.calendar.label(period), *figures, forecast.target, forecast.model


def backtest_rows(
    backtest: Backtest, calendar: Calendar, target: str
) -> Iterator[tuple[Value, ...]]:
    """A backtest as rows of a CSV file. Only the forecasts whose outcome is known."""
    for run in backtest.runs:
        for cell in map(tuple, np.argwhere(np.isfinite(run.forecasts + backtest.actual))):
            origin, stream = backtest.origins[cell[0]], backtest.streams[cell[1]]
            periods = calendar.label(origin), calendar.label(origin + 1 + cell[2])
            yield run.model, stream, *periods, target, run.forecasts[cell], backtest.actual[cell]
