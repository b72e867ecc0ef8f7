"""A forecast as a sum: the last figure, each factor's part, and the rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.forecasting.forecast import Forecast
from core.lags.delay_line import Provenance
from core.text import Text, say


@dataclass(frozen=True)
class ExplanationLine:
    name: Text
    amount: float
    lag: int | None = None
    # For a factor: whether its values are known, planned, filled or projected.
    basis: tuple[Provenance, ...] = ()


def explain(forecast: Forecast, rows: Sequence[int], step: int) -> list[ExplanationLine]:
    """The steps from the last figure to the forecast.

    The last line is the sum of the others, exactly, also in whole students.
    """
    rows, calendar = list(rows), forecast.calendar
    lines = [ExplanationLine(say("Last figure"), float(forecast.last[rows].sum()))]
    for part in forecast.contributions:
        amount = float(part.amount[rows, step].sum())
        kinds = np.unique(part.provenance[rows, step])
        basis = tuple(Provenance(k) for k in kinds if k != Provenance.MISSING)
        lines.append(
            ExplanationLine(
                part.factor, round(amount) if forecast.count else amount, part.lag, basis
            )
        )
    total = float(forecast.point[rows, step].sum())
    rest = say("Trend and season") if calendar.season > 1 else say("Trend")
    lines.append(ExplanationLine(rest, total - sum(line.amount for line in lines)))
    return [
        *lines,
        ExplanationLine(
            say("Forecast for {period}", period=calendar.label(forecast.periods[step])), total
        ),
    ]
