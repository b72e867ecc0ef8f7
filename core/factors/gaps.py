"""Filling the gaps of a series. Arrays are rows by periods."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from core.data.arrays import Bools, Floats, carry_forward, known_mean, last_known
from core.project.factors import GapRule


def inside(known: Bools) -> Bools:
    """From each row's first known period to its last."""
    return (last_known(known) >= 0) & (last_known(known[:, ::-1])[:, ::-1] >= 0)


def fill_gaps(values: Floats, rule: GapRule, others: Sequence[Floats] = ()) -> Floats:
    """Fill only between known values. What lies before or after them is the delay line's job."""
    known = np.isfinite(values)
    gaps = inside(known) & ~known
    return np.where(gaps, estimate(values, rule, others), values) if gaps.any() else values


def estimate(values: Floats, rule: GapRule, others: Sequence[Floats] = ()) -> Floats:
    """What the rule gives for every period, also outside the known ones."""
    before, after = carry_forward(values), carry_forward(values[:, ::-1])[:, ::-1]
    before, after = (
        np.where(np.isnan(before), after, before),
        np.where(np.isnan(after), before, after),
    )
    match rule:
        case "neighbours":
            return (before + after) / 2
        case "last value":
            return before
        case "mean":
            return np.broadcast_to(known_mean(values, axis=1)[:, None], values.shape)
        case "line":
            known = np.isfinite(values)
            since = np.arange(values.shape[1]) - last_known(known)
            until = (np.arange(values.shape[1]) - last_known(known[:, ::-1]))[:, ::-1]
            return before + (after - before) * since / np.maximum(since + until, 1)
        case "regression":
            fitted = _regressed(values, others)
            return np.where(np.isfinite(fitted), fitted, estimate(values, "line"))


def _regressed(values: Floats, others: Sequence[Floats]) -> Floats:
    """Each row's own level, plus what the other factors' departures from theirs suggest."""
    known = np.isfinite(values)
    columns = []
    for other in others:
        alike = known_mean(other, axis=0)[None] if len(values) == 1 else other
        alike = np.broadcast_to(alike, values.shape)
        columns.append(alike - known_mean(np.where(known, alike, np.nan), axis=1)[:, None])
    if not columns or known.sum() < 2 * len(columns) + 2:
        return np.full(values.shape, np.nan)
    inputs = np.nan_to_num(np.stack(columns, axis=-1))
    level = known_mean(values, axis=1)[:, None]
    weights = np.linalg.lstsq(inputs[known], (values - level)[known])[0]
    return level + inputs @ weights
