"""Turning each factor into a model's inputs. All of it is fitted up to the origin."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.arrays import Bools, Floats, carry_forward, known_mean
from core.data.panel import Variable
from core.data.snapshot import Snapshot
from core.errors import InputError
from core.factors.gaps import fill_gaps
from core.factors.projection import project
from core.project.factors import Factor
from core.project.recipe import Recipe

# Beyond this a text column is a list of remarks or names; its rarest values share one category.
MOST_CATEGORIES = 24


@dataclass(frozen=True, eq=False)
class Encoded:
    factor: Factor
    inputs: tuple[str, ...]
    # Units (or one row, if shared) by the snapshot's periods by inputs.
    # Gaps are filled; before the first value and after the last it is NaN.
    values: Floats
    # Units (or one row) by periods: the value was in the data and not filled in.
    observed: Bools
    # The origin's column.
    now: int
    # The values are plain logarithms, so a difference is a growth rate.
    logged: bool = False

    @property
    def name(self) -> str:
        return self.factor.name

    @property
    def shared(self) -> bool:
        return len(self.values) == 1

    @cached_property
    def projected(self) -> Floats:
        """The values, carried on to the end of the horizon."""
        if self.factor.kind == "number" and len(self.inputs) == 1:
            return project(self.values[..., 0], self.now)[..., None]
        return carry_forward(self.values)


def encode_factors(snapshot: Snapshot, recipe: Recipe) -> tuple[Encoded, ...]:
    return tuple(encode(v, recipe.factor(v.name), snapshot) for v in snapshot.factors)


def encode(variable: Variable, factor: Factor, snapshot: Snapshot) -> Encoded:
    observed = np.isfinite(variable.values)
    if variable.categories or factor.categorical:
        names, values = _encode_categories(variable, factor, snapshot)
        return Encoded(factor, names, values, observed, snapshot.now)
    others = [v.values for v in snapshot.factors if v is not variable and not v.categories]
    rule = "last value" if factor.kind == "yes/no" else factor.gaps
    values, logged = _scale(fill_gaps(variable.values, rule, others), factor, snapshot.now)
    return Encoded(factor, (factor.name,), values[..., None], observed, snapshot.now, logged)


def target_scale(values: Floats, count: bool) -> Floats:
    """Counts are modelled as logarithms, so programmes of every size share one model."""
    return np.log1p(values) if count else values


def _scale(values: Floats, factor: Factor, now: int) -> tuple[Floats, bool]:
    past = values[:, : now + 1]
    past = past[np.isfinite(past)]
    if not past.size:
        return values, False
    positive = bool(np.nanmin(values) > 0)
    low, extent = past.min(), np.ptp(past) or 1.0
    match factor.scale:
        case "0 to 1":
            return (values - low) / extent, False
        case "-1 to 1":
            return 2 * (values - low) / extent - 1, False
        case "logarithm" | "automatic" if positive:
            return np.log(values), True
        case "logarithm":
            if np.nanmin(values) < 0:
                raise InputError(f"“{factor.name}” has negative values: choose another scale.")
            return np.log1p(values), True
    return (values - past.mean()) / (past.std() or 1.0), False


def _encode_categories(
    variable: Variable, factor: Factor, snapshot: Snapshot
) -> tuple[tuple[str, ...], Floats]:
    values = fill_gaps(variable.values, "last value")
    known = np.isfinite(values)
    levels, found, sizes = np.unique(values[known], return_inverse=True, return_counts=True)
    names = [variable.categories[int(v)] if variable.categories else f"{v:g}" for v in levels]
    place = {name: position for position, name in enumerate(factor.order)}
    common = sorted(np.argsort(-sizes, kind="stable")[:MOST_CATEGORIES])
    order = sorted(common, key=lambda level: place.get(names[level], len(place)))
    rank = np.full(len(levels), len(order))
    rank[order] = np.arange(len(order))
    labels = [names[level] for level in order] + ["other"] * (len(levels) > len(order))
    codes = np.zeros(values.shape, dtype=np.int64)
    codes[known] = rank[found]

    steps = np.arange(max(len(labels), 1))
    encoding = "ordinal" if factor.kind == "yes/no" or len(labels) < 2 else factor.encoding
    table: Floats
    match encoding:
        case "one-of-N":
            inputs, table = [f" = {label}" for label in labels], np.eye(len(labels))
        case "ordinal":
            inputs, table = [""], steps[:, None] / max(steps[-1], 1)
        case "thermometer":
            inputs = [f" ≥ {label}" for label in labels[1:]]
            table = (steps[:, None] >= steps[1:]).astype(float)
        case "binary":
            bits = np.arange(int(steps[-1]).bit_length())[::-1]
            inputs = [f", bit {bit + 1}" for bit in range(len(bits))]
            table = (steps[:, None] >> bits & 1).astype(float)
        case "target mean":
            inputs = [", mean target"]
            table = _target_means(np.where(known, codes, -1), len(labels), snapshot)[:, None]
    encoded = np.where(known[..., None], table[codes], np.nan)
    return tuple(factor.name + suffix for suffix in inputs), encoded


def _target_means(codes: np.ndarray, categories: int, snapshot: Snapshot) -> Floats:
    target = target_scale(snapshot.target, snapshot.count)
    past = np.broadcast_to(codes[:, : snapshot.now + 1], target.shape)
    means = np.array([known_mean(target[past == code]) for code in range(categories)])
    return np.where(np.isfinite(means), means, known_mean(target))
