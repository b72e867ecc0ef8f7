"""Past forecasts beside what then happened."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from core.data.arrays import Bools, Floats, known_mean
from core.learning.metrics import Accuracy, accuracy
from core.models.catalogue import model_named
from core.models.interface import Attention, Detail, Training
from core.models.reports import PerceptronReport, RegressionReport
from core.text import Message, say

# A model tested with less than it could have, to show what the lags and the factors are worth.
Variant = Literal["", "unshifted", "no factors"]
# A model that forecast a smaller share of the outcomes would leave too few to rank the others on.
_LEAST_ANSWERED = 0.6


@dataclass(frozen=True, eq=False)
class ModelRun:
    """One model's part in a backtest."""

    model: str
    # Origins by streams by horizon; NaN where it gave no forecast.
    forecasts: Floats
    variant: Variant = ""
    # Why it has no forecast at the latest origin.
    refusal: Message | None = None
    details: tuple[Detail, ...] = ()
    training: Training | None = None
    attention: tuple[Attention, ...] = ()
    regression: RegressionReport | None = None
    perceptron: PerceptronReport | None = None

    @property
    def title(self) -> Message:
        model = model_named(self.model).title
        if self.variant == "unshifted":
            return say("{model}, factors unshifted", model=model)
        return say("{model}, no factors", model=model) if self.variant else model


@dataclass(frozen=True, eq=False)
class Backtest:
    streams: tuple[str, ...]
    origins: tuple[int, ...]
    # Origins by streams by horizon; NaN where nothing is known or the stream was not on offer.
    actual: Floats
    # Origins by streams by 1: the last figure at each origin, which is the baseline.
    last: Floats
    runs: tuple[ModelRun, ...]
    # The chosen model's ranges as they stood at each origin: lo80, hi80, lo95, hi95 in front.
    ranges: Floats
    # Lags were pinned by someone who had seen the outcomes.
    hindsight: bool
    # The past forecasts knew their periods' places, and the coming one does not.
    lacks_places: bool = False

    def run(self, model: str) -> ModelRun:
        return next(t for t in self.runs if t.model == model and not t.variant)

    def score(self, run: ModelRun, step: int | None = None) -> Accuracy:
        """Over all outcomes, or only those of one horizon (from 0)."""
        steps = slice(None) if step is None else slice(step, step + 1)
        return accuracy(run.forecasts[..., steps], self.actual[..., steps], self.last)

    def by_stream(self, run: ModelRun) -> tuple[Floats, Floats, Floats]:
        """Each stream's mean absolute error, its bias, and its error against the last value."""
        errors = run.forecasts - self.actual
        mae = known_mean(np.abs(errors), axis=(0, 2))
        baseline = known_mean(np.abs(self.last - self.actual) + 0 * errors, axis=(0, 2))
        return (
            mae,
            known_mean(errors, axis=(0, 2)),
            mae / np.where(baseline > 0, baseline, np.nan),
        )

    def past_forecast(self, model: str, place: int, rows: Sequence[int]) -> Floats:
        """These streams' last figure at the origin in that place, then their forecast from it."""
        forecasts = self.run(model).forecasts[place, list(rows)]
        path = np.hstack([self.last[place, list(rows)], forecasts])[np.isfinite(forecasts[:, 0])]
        return path.sum(axis=0) if len(path) else np.full(path.shape[1], np.nan)

    def answered(self, run: ModelRun) -> Bools:
        return np.isfinite(run.forecasts + self.actual)

    @cached_property
    def ranking(self) -> tuple[tuple[ModelRun, Accuracy], ...]:
        """Best first, all on the same outcomes. Those that forecast too few follow, unscored."""
        answered = sorted(map(self.answered, self.runs), key=lambda cells: -cells.sum())
        shared = answered[0]
        for cells in answered:
            if (shared & cells).sum() >= _LEAST_ANSWERED * answered[0].sum():
                shared = shared & cells
        scored = []
        for run in self.runs:
            cells = shared & self.answered(run)[shared].all()
            scored.append(
                (run, accuracy(run.forecasts, np.where(cells, self.actual, np.nan), self.last))
            )
        return tuple(
            sorted(
                scored,
                key=lambda pair: (
                    not pair[1].outcomes,
                    np.nan_to_num(pair[1].relative, nan=math.inf),
                ),
            )
        )

    def remark(self, run: ModelRun) -> Message | None:
        """Why a model gave no forecast, or has no place in the ranking."""
        answered = int(self.answered(run).sum())
        if run.refusal or not answered or dict(self.ranking)[run].outcomes:
            return run.refusal
        return say(
            "It forecast only {answered} of the {all} outcomes, too few to rank it.",
            answered=answered,
            all=int(np.isfinite(self.actual).sum()),
        )

    @property
    def coverage(self) -> tuple[float, float]:
        """The shares of outcomes inside the 80% and the 95% range."""
        scored = np.isfinite(self.actual) & np.isfinite(self.ranges[0])
        if not scored.any():
            return math.nan, math.nan
        inside = (self.ranges[::2] <= self.actual) & (self.actual <= self.ranges[1::2])
        return float(inside[0][scored].mean()), float(inside[1][scored].mean())
