"""The regression that confirms what the network proposes: one lag a factor, cross-validated.

It is linear in a few fixed curves of each factor, so its weights have a closed form. That makes
it cheap to refit for every lag and every held-out period.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.data.arrays import Bools, Floats, carry_forward
from core.lags.candidates import LagCandidate, Sample
from core.lags.views import View, tamed

# A straight effect; one shared with the neighbouring lags; a curved one; one that depends on
# another factor.
EffectShape = Literal["line", "spread", "bend", "product"]
# What a shape must gain, in twice the log-likelihood, to be preferred to a line.
SHAPE_COST: dict[EffectShape, float] = {"line": 0.0, "spread": 1.0, "bend": 6.0, "product": 10.0}
# An input whose lag was chosen from the data uses up this many observations, not just one.
CHOICE = 2.0


@dataclass(frozen=True)
class Term:
    """One factor's part in the model. Factors and lags are positions among the candidates."""

    factor: int
    lag: int
    shape: EffectShape
    # For a product, the other factor and its lag.
    partner: tuple[int, int] | None = None


@dataclass(frozen=True, eq=False)
class Residuals:
    """What a set of terms leaves unexplained, with both kinds of row scaled to equal noise."""

    scale: Floats
    # Orthonormal rows that span the terms.
    basis: Floats
    residual: Floats
    # For each kind of row.
    freedom: Floats
    variance: Floats


@dataclass(frozen=True, eq=False)
class TermFit:
    """One factor in one shape added to the rest, at each lag."""

    shape: EffectShape
    partner: tuple[int, int] | None
    inputs: int
    # Twice the log-likelihood gained on held-out periods.
    gain: Floats
    slope: Floats
    # Lags by rows: the factor's effect as fitted on all periods, and the held-out errors.
    effect: Floats
    errors: Floats


class Regression:
    def __init__(self, sample: Sample, candidates: Sequence[LagCandidate], view: View) -> None:
        self.candidates, self.view = candidates, view
        self.kinds, self.freedom = view.kinds, view.freedom
        self._sample = sample
        self._target = view.rows(view.departures(sample.target, wild=np.inf))
        self._places = [np.flatnonzero(kind) for kind in self.kinds if kind.any()]
        # An exact fit must not look infinitely better than another exact fit.
        self._floor = 1e-6 * (self.kinds @ self._target**2) + 1e-18
        self._delayed = [sample.delayed(c, c.lags) for c in candidates]
        self._columns: dict[tuple[int, EffectShape, tuple[int, int] | None], Floats] = {}
        self._covered: dict[int, Bools] = {}

    def covered(self, factor: int) -> Bools:
        """Lags by rows: where the factor has a value to judge it by."""
        if factor not in self._covered:
            known = np.isfinite(self.view.departures(self._delayed[factor][:, 0], wild=np.inf))
            self._covered[factor] = self.view.reached(known)
        return self._covered[factor]

    def shapes(self, factor: int) -> tuple[EffectShape, ...]:
        candidate = self.candidates[factor]
        if candidate.factor.kind != "number" or candidate.width > 1:
            return ("line",)
        # An expected sign says that the effect does not turn round.
        return ("line", "spread") if candidate.factor.sign else ("line", "spread", "bend")

    def columns(
        self, factor: int, shape: EffectShape, partner: tuple[int, int] | None = None
    ) -> Floats:
        """Lags by inputs by rows."""
        key = factor, shape, partner
        if key not in self._columns:
            self._columns[key] = self._build(*key)
        return self._columns[key]

    def rest(self, terms: Iterable[Term]) -> Residuals:
        parts = [self.columns(t.factor, t.shape, t.partner)[t.lag] for t in terms]
        design = np.concatenate([np.empty((0, len(self._target))), *parts])
        target = self._tamed(self._target)
        variance = (self.kinds @ target**2 + self._floor) / self.freedom.clip(1)
        # The fit, the noise of the two kinds of row, and what counts as wild depend on each other.
        for _ in range(3 if parts else 1):
            noise = np.sqrt(variance)
            scale = (self.freedom > 0) / noise @ self.kinds
            basis = _orthonormal(design * scale)
            fitted = (basis @ (target * scale)) @ basis
            residual = self._tamed(self._target * scale - fitted)
            target = (fitted + residual) / np.where(scale > 0, scale, np.inf)
            spent = CHOICE * self.kinds @ (basis**2).sum(axis=0)
            freedom = (self.freedom - spent).clip(0)
            variance = ((self.kinds @ residual**2) * noise**2 + self._floor) / freedom.clip(0.5)
        return Residuals(scale, basis, residual - (basis @ residual) @ basis, freedom, variance)

    def attempt(
        self,
        rest: Residuals,
        factor: int,
        shape: EffectShape,
        partner: tuple[int, int] | None = None,
    ) -> TermFit:
        columns = self.columns(factor, shape, partner) * rest.scale
        lags, inputs, rows = columns.shape
        ridge = (1e-4 * (columns**2).sum(axis=(1, 2)) + 1e-12)[:, None, None] * np.eye(inputs)
        flat = columns.reshape(-1, rows)
        columns = (flat - (flat @ rest.basis.T) @ rest.basis).reshape(columns.shape)
        blocks = columns.reshape(lags, inputs, self.view.blocks, -1).swapaxes(1, 2)
        residual = rest.residual.reshape(self.view.blocks, -1, 1)
        grams, moments = blocks @ blocks.swapaxes(2, 3), blocks @ residual
        gram, moment = grams.sum(axis=1) + ridge, moments.sum(axis=1)
        # A little more damping here, for a category that only the held-out period has.
        others = gram[:, None] - grams + 30 * ridge[:, None]
        held_out = np.linalg.solve(others, moment[:, None] - moments)
        errors = rest.residual - (held_out.swapaxes(2, 3) @ blocks).reshape(lags, rows)
        slopes = np.linalg.solve(gram, moment)
        # Each lag is judged on the rows that its history reaches.
        covered = self.covered(factor)
        before = (covered * rest.residual**2) @ self.kinds.T
        floor = 1e-5 * before + 1e-6
        ratios = np.log((before + floor) / ((covered * errors**2) @ self.kinds.T + floor))
        share = covered @ self.kinds.T / self.kinds.sum(axis=1).clip(1)
        gain = (ratios * (share * rest.freedom - inputs).clip(0)).sum(axis=1)
        effect = (slopes.swapaxes(1, 2) @ columns)[:, 0]
        return TermFit(shape, partner, inputs, gain, slopes[:, 0, 0], effect, errors)

    def _tamed(self, rows: Floats) -> Floats:
        rows = rows.copy()
        for places in self._places:
            rows[places] = tamed(rows[places])
        return rows

    def _build(self, factor: int, shape: EffectShape, partner: tuple[int, int] | None) -> Floats:
        values, candidate = self._delayed[factor], self.candidates[factor]
        if shape == "line":
            return self._rows(values)
        if shape == "spread":
            total = 2 * values
            for step in (-1, 1):
                near = tuple(max(lag + step, 0) for lag in candidate.lags)
                beside = self._sample.delayed(candidate, near)
                total = total + np.where(np.isnan(beside), values, beside)
            return self._rows(total)
        curve = values * self._delayed[partner[0]][partner[1]] if partner else np.hypot(values, 1)
        return np.concatenate([self.columns(factor, "line"), self._rows(curve)], axis=1)

    def _rows(self, values: Floats) -> Floats:
        """In levels, the nearest value stands in for a missing one better than the mean does."""
        if not self.view.drifts and np.isnan(values).any():
            series = carry_forward(values.reshape(-1, values.shape[-1]))
            values = carry_forward(series[:, ::-1])[:, ::-1].reshape(values.shape)
        return self.view.rows(self.view.departures(values))


def _orthonormal(design: Floats) -> Floats:
    if not len(design):
        return design
    design = design / np.maximum(np.linalg.norm(design, axis=1, keepdims=True), 1e-9)
    sizes, axes = np.linalg.eigh(design @ design.T)
    kept = sizes > 1e-9
    return (axes[:, kept] / np.sqrt(sizes[kept])).T @ design
