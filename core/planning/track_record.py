"""How well the students on the books would have been forecast in past years."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.data.arrays import Floats
from core.evaluation.backtest import Backtest
from core.forecasting.forecast import Forecast
from core.planning.basis.cohorts import cohorts_of
from core.planning.basis.plan_basis import PlanBasis, plan_basis, roll_of
from core.planning.basis.rolls import counts_in
from core.planning.basis.streams import rows_in, taken
from core.project.study import Study
from core.text import Message, say, say_count


@dataclass(frozen=True)
class TrackRecord:
    origins: int
    # Each stream's misses, added up whatever their sign, as a share of the students who came.
    miss: float
    last_value_miss: float


def track_record(basis: PlanBasis, backtest: Backtest) -> TrackRecord | None:
    """From each backtest origin, with its forecast of the intake. None if nothing can be tested."""
    pairs, now = [], basis.roll.students
    forecasts = backtest.run(basis.forecast.model).forecasts
    rows = rows_in(backtest.streams, basis.streams.names)
    for origin, forecast, last in zip(backtest.origins, forecasts, backtest.last, strict=True):
        back = basis.forecast.origin - origin
        if not 0 < back < now.shape[1] or np.isnan(now[:, -1 - back]).all():
            continue
        growth = taken(forecast / np.where(last > 0, last, np.nan), rows, np.nan)[:, :back]
        expected = students_from(basis, back, growth)
        came = now[:, -back:][:, : growth.shape[1]]
        misses = np.stack([expected - came, now[:, -1 - back, None] - came, came])
        if (tested := np.isfinite(misses).all(axis=0)).any():
            pairs.append(np.abs(misses[:, tested]).sum(axis=1))
    if not pairs:
        return None
    miss, last_value_miss, students = np.sum(pairs, axis=0).tolist()
    return TrackRecord(len(pairs), miss / (students or 1), last_value_miss / (students or 1))


def students_from(basis: PlanBasis, back: int, growth: Floats) -> Floats:
    """Streams by periods, from what was known `back` periods before the origin.

    `growth` is each of the following intakes over the one of that period.
    """
    origin, inputs, streams = basis.forecast.origin, basis.resolved.inputs, basis.streams
    roll = roll_of(basis.study, streams, basis.history, origin).before(back)
    counts = counts_in(inputs, origin - back, basis.since - back)
    cohorts, _ = cohorts_of(roll, counts, inputs, streams)
    students, totals = cohorts.students, []
    for intake in np.where(roll.known[:, -1], roll.intakes[:, -1], np.nan) * growth.T:
        students = np.column_stack([intake, students[:, :-1] * cohorts.going_on])
        totals.append(students.sum(axis=1))
    return np.transpose(totals)


@lru_cache(maxsize=1)
def students_verdict(study: Study, forecast: Forecast, backtest: Backtest) -> Message | None:
    """How far past forecasts of the students were off. None where only first-years are planned."""
    basis = plan_basis(study, forecast)
    if basis.resolved.students.shape[1] == 1:
        return None
    if not (record := track_record(basis, backtest)):
        return say("The forecast of all students is untested: that takes counts of several years.")
    return say_count(
        "All students, forecast from {count} past year: off by {miss:.1%} in a programme on "
        "average. Repeating the last count was off by {last:.1%}.",
        "All students, forecast from {count} past years: off by {miss:.1%} in a programme on "
        "average. Repeating the last count was off by {last:.1%}.",
        record.origins,
        miss=record.miss,
        last=record.last_value_miss,
    )
