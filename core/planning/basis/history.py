"""The intakes that have been, with an estimate wherever one was on offer and is not counted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.data.arrays import Bools, Floats, carry_forward
from core.data.statuses import Status
from core.planning.basis.rounding import whole_students
from core.project.planning import LONGEST_PROGRAMME
from core.project.study import Study


@dataclass(frozen=True, eq=False)
class PastIntake:
    """The panel's streams by periods, ending at the origin. It may begin before the panel."""

    values: Floats
    estimated: Bools
    # How many of the periods lie in the panel.
    known: int


def past_intake(
    study: Study, counted: Floats, guide: Floats, origin: int, periods: int, whole: bool
) -> PastIntake:
    """Each stream's past intakes, counted or estimated.

    `counted` is the intake, and `guide` what the applicants suggest where that is missing.
    """
    stop = origin + 1 - study.panel.start
    span = slice(max(stop - periods, 0), stop)
    offered = study.statuses[:, span] != Status.NOT_ON_OFFER
    counted = np.where(offered, counted[:, span], np.nan)
    values = np.where(np.isfinite(counted), counted, guide[:, span])
    values = np.where(offered, _interpolated(np.where(offered, values, np.nan)), 0).clip(0)
    estimated = offered & np.isnan(counted) & (values > 0)
    # A programme that is there in the first year of the data did not open in that year.
    before = max(LONGEST_PROGRAMME - values.shape[1], 0)
    known = int(np.isfinite(counted).any(axis=0).cumsum().astype(bool).sum())
    first = min(values.shape[1] - known, values.shape[1] - 1)
    values = np.pad(values[:, first:], ((0, 0), (before + first, 0)), mode="edge")
    estimated = np.pad(estimated[:, first:], ((0, 0), (before + first, 0)), constant_values=True)
    return PastIntake(whole_students(values) if whole else values, estimated & (values > 0), known)


def _interpolated(values: Floats) -> Floats:
    """A straight line across each gap, and the nearest figure beyond the ends."""
    places = np.where(np.isfinite(values), np.arange(values.shape[1]), np.nan)
    before, left = carry_forward(values), carry_forward(places)
    after, right = (carry_forward(one[:, ::-1])[:, ::-1] for one in (values, places))
    way = (np.arange(values.shape[1]) - left) / np.maximum(right - left, 1)
    line = before + (after - before) * way
    return np.nan_to_num(np.where(np.isfinite(line), line, np.fmax(before, after)))
