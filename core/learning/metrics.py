"""How far forecasts fell from what happened."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats


@dataclass(frozen=True)
class Accuracy:
    """The errors of some forecasts. Each figure is NaN where the outcomes cannot give it."""

    outcomes: int
    mae: float
    rmse: float
    mape: float
    # Positive where the forecasts ran high.
    bias: float
    # The absolute error over that of the baseline, on the same outcomes.
    relative: float
    sd_ratio: float


def accuracy(forecast: Floats, actual: Floats, baseline: Floats) -> Accuracy:
    scored = np.isfinite(forecast) & np.isfinite(actual)
    actual, errors = actual[scored], (forecast - actual)[scored]
    if not errors.size:
        return Accuracy(0, *[math.nan] * 6)
    missed = np.abs(np.broadcast_to(baseline, scored.shape)[scored] - actual).sum()
    shares = np.abs(errors[actual != 0] / actual[actual != 0])
    return Accuracy(
        outcomes=errors.size,
        mae=float(np.abs(errors).mean()),
        rmse=float(np.sqrt(np.mean(errors**2))),
        mape=_ratio(shares.sum(), shares.size),
        bias=float(errors.mean()),
        relative=_ratio(np.abs(errors).sum(), missed) if errors.any() or missed else 1.0,
        sd_ratio=_ratio(errors.std(), actual.std()),
    )


def _ratio(top: float, bottom: float) -> float:
    return float(top / bottom) if bottom else math.nan
