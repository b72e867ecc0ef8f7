"""Which factors look worth keeping. Both measures only advise."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats
from core.data.snapshot import Snapshot
from core.lags.candidates import FEWEST_PERIODS, draw_sample
from core.lags.result import Lags
from core.lags.views import LEVELS, view_of
from core.progress import SILENT, Progress
from core.project.recipe import Recipe
from core.text import say


@dataclass(frozen=True)
class Screening:
    """Two measures of how much a factor matters. Each is NaN where it cannot be had."""

    factor: str
    # With the target, all other factors held fixed. A category's has no sign.
    partial_correlation: float
    # A network's held-out error with the factor replaced by its mean, over that with it in place.
    removal_sensitivity: float


def screen(
    snapshot: Snapshot, recipe: Recipe, lags: Lags | None, progress: Progress = SILENT
) -> tuple[Screening, ...]:
    """Each factor at its lag in `lags`, else at its pinned or lowest one, net of the levels."""
    # Imported here so that the window can import this module without torch.
    from core.learning.folds import held_out_errors
    from core.learning.sensitivity import sensitivity, side_by_side

    sample = draw_sample(snapshot, recipe)
    view, vector = view_of(sample, LEVELS), lags.vector if lags else {}
    found = {v.name: Screening(v.name, np.nan, np.nan) for v in snapshot.factors}
    if sample.periods < FEWEST_PERIODS or not sample.varies:
        return tuple(found.values())
    parts, directed = {}, {}
    for candidate in sample.candidates:
        name, pin = candidate.factor.name, candidate.factor.pinned_lag
        lag = vector.get(name, candidate.wanted[0] if pin is None else pin)
        if (scores := view.scores(sample.delayed(candidate, (lag,)))).std() > 1e-3:
            parts[name], directed[name] = scores, candidate.directed
    if parts:
        progress.step(0.1, say("Weighing the factors"))
        inputs, target = np.concatenate(list(parts.values())), view.scores(sample.target)[0]
        groups = side_by_side([len(part) for part in parts.values()])
        seen, periods = np.ones((1, len(inputs)), dtype=bool), np.nonzero(view.weights)[1]
        whole, without = held_out_errors(inputs, target, periods, seen, groups)
        spare = view.freedom.sum() > len(inputs) + 1
        for name, group, ratio in zip(
            parts, groups, sensitivity(whole, without[:, 0]), strict=True
        ):
            partial = _partial_correlation(inputs, target, group) if spare else np.nan
            found[name] = Screening(name, partial if directed[name] else abs(partial), float(ratio))
    return tuple(found.values())


def _partial_correlation(inputs: Floats, target: Floats, group: slice) -> float:
    others = np.delete(inputs, group, axis=0).T
    both = np.column_stack([target, inputs[group].T])
    left = both - others @ np.linalg.lstsq(others, both)[0]
    own, outcome = left[:, 1:], left[:, 0]
    if min(own.std(), outcome.std()) < 1e-6:
        return np.nan
    slopes = np.linalg.lstsq(own, outcome, rcond=1e-6)[0]
    return float(np.sign(slopes[0]) * np.linalg.norm(own @ slopes) / np.linalg.norm(outcome))
