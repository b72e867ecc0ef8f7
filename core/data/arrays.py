"""Array types, and the few operations on series with gaps that every step needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Key = TypeVar("Key", bound=Hashable)


def known_mean(values: Floats, axis: int | tuple[int, ...] | None = None) -> Floats:
    """The mean of what is not NaN; NaN, without numpy's warning, where nothing is."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=axis) / np.isfinite(values).sum(axis=axis)


def known_sum(values: Floats) -> Floats:
    """The sum of the rows, over what is not NaN; NaN where nothing is."""
    return np.where(np.isfinite(values).any(axis=0), np.nansum(values, axis=0), np.nan)


def spanned(known: Bools) -> Bools:
    """The periods from each row's first known one to its last."""
    return known.cumsum(axis=1) * known[:, ::-1].cumsum(axis=1)[:, ::-1] > 0


def last_known(known: Bools) -> Ints:
    """For each cell, the latest known period up to it, or -1. Periods run along axis 1."""
    columns = np.arange(known.shape[1]).reshape(-1, *[1] * (known.ndim - 2))
    return np.maximum.accumulate(np.where(known, columns, -1), axis=1)


def carry_forward(values: Floats) -> Floats:
    """Repeat each row's latest value over its gaps and to its end."""
    return np.take_along_axis(values, last_known(np.isfinite(values)).clip(0), axis=1)


def previous_known(values: Floats) -> Floats:
    """For each period, its row's latest value before it, or NaN."""
    return later(carry_forward(values), 1, np.nan)[:, :-1]


def later(values: NDArray[Any], periods: int, fill: float) -> NDArray[Any]:
    """With so many periods of `fill` in front. np.pad takes ten times as long on small arrays."""
    front = np.full((len(values), periods, *values.shape[2:]), fill, values.dtype)
    return np.concatenate([front, values], axis=1)


def overlaid(values: Floats, start: Floats) -> Floats:
    """`values` with its first periods taken from `start`. Either may be one row for all streams."""
    rows = max(len(values), len(start))
    parts = (start, values[:, start.shape[1] :])
    return np.hstack([np.broadcast_to(part, (rows, *part.shape[1:])) for part in parts])


def is_count(values: Floats) -> bool:
    known = values[np.isfinite(values)]
    return bool(np.all(known >= 0) and np.all(known == np.round(known)))


def rows_by(keys: Sequence[Key], rows: Ints | None = None) -> dict[Key, Ints]:
    """The rows that have each key, in order of appearance. With `rows`, only among those."""
    found = defaultdict[Key, list[int]](list)
    for row in range(len(keys)) if rows is None else rows.tolist():
        found[keys[row]].append(row)
    return {key: np.array(own) for key, own in found.items()}


def summed_by(values: Floats, groups: Ints, count: int) -> Floats:
    """The rows of each of `count` groups, added up. It loops over whichever is fewer."""
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups, minlength=count)
    starts, sums = np.cumsum(sizes) - sizes, np.zeros((count, *values.shape[1:]))
    if count <= sizes.max(initial=0):
        for group, (start, size) in enumerate(zip(starts, sizes, strict=True)):
            sums[group] = values[order[start : start + size]].sum(axis=0)
        return sums
    for depth in range(sizes.max(initial=0)):
        deep = slice(None) if sizes.min() > depth else sizes > depth
        sums[deep] += values[order[starts[deep] + depth]]
    return sums


def held_within(values: Floats, most: Floats, groups: Ints) -> Floats:
    """The rows, with what passes `most` shared by size among the rest of their group.

    A group with no room left keeps it. A row that is NaN takes no part.
    """
    found, groups = np.unique(groups, return_inverse=True)
    while True:
        sizes = np.where(values < most, values + 1e-12, 0)
        whole = summed_by(sizes, groups, len(found))[groups]
        over = (values > most) & (whole > 0)
        if not over.any():
            return values
        moved = summed_by(np.where(over, values - most, 0), groups, len(found))[groups]
        values = np.where(over, most, values + moved * sizes / np.fmax(whole, 1e-12))
