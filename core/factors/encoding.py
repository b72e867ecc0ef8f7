"""Turning each factor into a model's inputs. All of it is fitted up to the origin."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from core.data.arrays import Bools, Floats, carry_forward, known_mean, overlaid
from core.data.panel import Variable
from core.data.snapshot import Snapshot
from core.errors import InputError
from core.factors.experience import longest_stride, within_experience
from core.factors.gaps import fill_gaps
from core.factors.projection import project
from core.project.factors import Factor
from core.project.recipe import Recipe
from core.text import say

# Beyond this a text column is a list of remarks or names; its rarest values share one category.
MOST_CATEGORIES = 24
_NEXT_TO_NOTHING = 1e-3


@dataclass(frozen=True)
class NumberEncoder:
    centre: float = 0.0
    spread: float = 1.0
    offset: float = 0.0
    # Take the logarithm of the value, or of one more than it, and nothing else.
    logarithm: Literal["", "log", "log1p"] = ""

    def transform(self, variable: Variable) -> Floats:
        """A value that has no logarithm becomes a gap."""
        values = variable.values[..., None]
        if self.logarithm == "log":
            return np.log(np.where(values > 0, values, np.nan))
        if self.logarithm == "log1p":
            return np.log1p(np.where(values > -1, values, np.nan))
        return (values - self.centre) / self.spread + self.offset


@dataclass(frozen=True, eq=False)
class CategoryEncoder:
    # The inputs for each category, by its name or, in a column of numbers, its number.
    codes: Mapping[str | float, Floats]
    width: int

    def transform(self, variable: Variable) -> Floats:
        """A category that was not there at fitting becomes a gap."""
        known = np.isfinite(variable.values)
        levels, found = np.unique(variable.values[known], return_inverse=True)
        gap = np.full(self.width, np.nan)
        table = [self.codes.get(_category(variable, level), gap) for level in levels]
        values = np.full((*known.shape, self.width), np.nan)
        values[known] = np.reshape(table, (-1, self.width))[found]
        return values


@dataclass(frozen=True, eq=False)
class Encoded:
    factor: Factor
    inputs: tuple[str, ...]
    # Streams (or one row, if shared) by the snapshot's periods by inputs.
    # Gaps are filled; before the first value and after the last it is NaN.
    values: Floats
    # Streams (or one row) by periods: the value was in the data and not filled in.
    observed: Bools
    # The origin's column.
    now: int
    encoder: NumberEncoder | CategoryEncoder = field(default_factory=NumberEncoder)

    @property
    def logged(self) -> bool:
        """Whether the factor is read in logarithms.

        The values are plain logarithms, so a difference is a growth rate.
        """
        return isinstance(self.encoder, NumberEncoder) and bool(self.encoder.logarithm)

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

    @cached_property
    def stride(self) -> Floats:
        """For each row, how far past all its earlier values the factor is believed to move."""
        if self.factor.kind != "number" or isinstance(self.encoder, CategoryEncoder):
            return np.full(len(self.values), np.inf)
        return longest_stride(self.values[..., 0], self.now, self.logged)

    @cached_property
    def bounded(self) -> Floats:
        """The projected values, with each leap far past experience cut short."""
        if np.isinf(self.stride).all():
            return self.projected
        return within_experience(self.projected[..., 0], self.now, self.stride)[..., None]

    @cached_property
    def leaps(self) -> bool:
        """Whether any of its values is cut short."""
        return bool((np.abs(np.nan_to_num(self.bounded - self.projected)) > 0).any())

    def extended(self, later: Variable) -> Encoded:
        """With later periods in the same encoding. Over their gaps the last value is held."""
        values = self.encoder.transform(later)
        observed = np.isfinite(values[..., 0])
        # A gap that was filled at the origin stays so.
        early = np.where(np.isfinite(self.values), self.values, values[:, : self.values.shape[1]])
        values = carry_forward(overlaid(values, early))
        # The other tactics estimate older values from the whole series, later periods included.
        factor = self.factor.but(tactic="reduce")
        observed = np.broadcast_to(observed, values.shape[:2])
        return replace(self, factor=factor, values=values, observed=observed)


def encode_factors(snapshot: Snapshot, recipe: Recipe) -> tuple[Encoded, ...]:
    return tuple(encode(v, recipe.factor(v.name), snapshot) for v in snapshot.factors)


def encode(variable: Variable, factor: Factor, snapshot: Snapshot) -> Encoded:
    encoder: NumberEncoder | CategoryEncoder
    if variable.categories or factor.categorical:
        filled = replace(variable, values=fill_gaps(variable.values, "last value"))
        inputs, encoder = _fit_categories(filled, factor, snapshot)
    else:
        others = [v.values for v in snapshot.factors if v is not variable and not v.categories]
        rule = "last value" if factor.kind == "yes/no" else factor.gaps
        filled = replace(variable, values=fill_gaps(variable.values, rule, others))
        inputs, encoder = (factor.name,), _fit_scale(filled.values, factor, snapshot.now)
        if encoder.logarithm == "log" and (filled.values <= 0).any():
            # A planned zero has no logarithm. It stands as a far-off value, which is then bounded.
            floor = _NEXT_TO_NOTHING * filled.values[filled.values > 0].min()
            filled = replace(filled, values=np.maximum(filled.values, floor))
    observed = np.isfinite(variable.values)
    return Encoded(factor, inputs, encoder.transform(filled), observed, snapshot.now, encoder)


def target_scale(values: Floats, count: bool) -> Floats:
    """Counts are modelled as logarithms, so programmes of every size share one model."""
    return np.log1p(values) if count else values


def _fit_scale(values: Floats, factor: Factor, now: int) -> NumberEncoder:
    past = values[:, : now + 1]
    past = past[np.isfinite(past)]
    if not past.size:
        return NumberEncoder()
    positive = bool(past.min() > 0)
    low, extent = past.min(), np.ptp(past) or 1.0
    match factor.scale:
        case "0 to 1":
            return NumberEncoder(low, extent)
        case "-1 to 1":
            return NumberEncoder(low, extent / 2, offset=-1)
        case "logarithm" | "automatic" if positive:
            return NumberEncoder(logarithm="log")
        case "logarithm":
            if past.min() < 0:
                raise InputError(
                    say("{factor!q} has negative values: choose another scale.", factor=factor.name)
                )
            return NumberEncoder(logarithm="log1p")
    return NumberEncoder(past.mean(), past.std() or 1.0)


def _category(variable: Variable, level: float) -> str | float:
    return variable.categories[int(level)] if variable.categories else float(level)


def _fit_categories(
    variable: Variable, factor: Factor, snapshot: Snapshot
) -> tuple[tuple[str, ...], CategoryEncoder]:
    values = variable.values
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
    by_level = {_category(variable, level): table[rank[at]] for at, level in enumerate(levels)}
    return tuple(factor.name + suffix for suffix in inputs), CategoryEncoder(by_level, len(inputs))


def _target_means(codes: np.ndarray, categories: int, snapshot: Snapshot) -> Floats:
    target = target_scale(snapshot.target, snapshot.count)
    past = np.broadcast_to(codes[:, : snapshot.now + 1], target.shape)
    means = np.array([known_mean(target[past == code]) for code in range(categories)])
    return np.where(np.isfinite(means), means, known_mean(target))
