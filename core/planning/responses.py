"""How strongly the target answers each factor, measured for scenarios and goals.

The forecast shrinks every effect, which would understate what a lever does. These are unshrunk,
and carry their uncertainty instead.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.data.arrays import Bools, Floats, carry_forward, known_mean
from core.data.panel import Panel, Variable
from core.data.smoothing import changes
from core.data.snapshot import Snapshot
from core.factors.encoding import Encoded, encode
from core.factors.gaps import fill_gaps
from core.factors.snapshots import is_price, pays_no_fee
from core.forecasting.fitting import OriginFits
from core.lags.delay_line import delay
from core.project.factors import Factor
from core.project.recipe import Recipe

_FEWEST_PERIODS = 5
# Weaker factors stay out of the other factors' regressions: they would only add noise.
_LEAST_EVIDENCE = 0.5


@dataclass(frozen=True, eq=False)
class Response:
    factor: str
    lag: int
    # The change of the target's logarithm for one step on the factor's scale, and its error.
    slope: float
    error: float
    # Whether the data show this effect. One that they do not is never used.
    shown: bool
    # Its scale is the logarithm; otherwise the values as they are.
    logged: bool
    # The forecast's snapshot's streams, or none if they all share the factor.
    streams: tuple[str, ...]
    # Rows by the origin and the horizon: the values that go with the forecast.
    baseline: Floats
    # The lowest and the highest value ever seen, and its usual departure from a stream's own mean.
    seen: tuple[float, float]
    spread: float
    # On its scale: the furthest that it has fallen and risen in a period, as such or against its
    # usual change. A fee that rises every year is always at a new high, and has never been cut.
    departures: tuple[float, float]
    # Where the slope comes from: these data, the user, or the data when a scenario was made.
    source: Literal["measured", "assumed", "earlier"] = "measured"

    def beyond_experience(self, shift: Floats) -> Bools:
        """For departures from its expected value, on its scale."""
        return (shift < self.departures[0] - 1e-9) | (shift > self.departures[1] + 1e-9)

    def scaled(self, values: Floats) -> Floats:
        return np.log(values) if self.logged else values

    def unscaled(self, values: Floats) -> Floats:
        return np.exp(values) if self.logged else values


def measure_responses(fitted: OriginFits, recipe: Recipe, panel: Panel) -> tuple[Response, ...]:
    """Of the panel, only the labels are read."""
    snapshot, history = fitted.snapshot, fitted.history
    found = {lag.factor: lag for lag in fitted.lags.factors}
    encoded = {
        variable.name: _on_own_scale(variable, recipe.factor(variable.name), snapshot)
        for variable in snapshot.factors
        if variable.name in found and np.isfinite(variable.values[:, : snapshot.now + 1]).any()
    }
    steps = {
        name: changes(delay(factor, found[name].lag).values[:, history.span])
        for name, factor in encoded.items()
    }
    free = pays_no_fee(panel)[np.isin(panel.streams, snapshot.streams)]
    for name in steps if free.any() else ():
        # One fee for all streams is still not paid on funded places, which would dilute its effect.
        if is_price(recipe.factor(name)):
            steps[name] = np.where(free[:, None, None], np.nan, steps[name])
    responses = []
    for variable in snapshot.factors:
        name = variable.name
        if name not in encoded or variable.categories or encoded[name].factor.categorical:
            continue
        factor, past = encoded[name], variable.values[:, : snapshot.now + 1]
        on_scale = np.log(past) if factor.logged else past
        others = [x for n, x in steps.items() if n != name and found[n].evidence >= _LEAST_EVIDENCE]
        slope, error = _slope(fitted, [steps[name], *others])
        acts, pinned = found[name].verdict == "acts", factor.factor.pinned_lag is not None
        # Where Lags shows an effect and its direction, no other page says that there is none.
        agreement = slope * found[name].direction if acts else 0
        believed = agreement > 0 if agreement else (acts or pinned) and abs(slope) > 2 * error
        responses.append(
            Response(
                factor=name,
                lag=found[name].lag,
                slope=slope,
                error=error,
                shown=bool(believed and slope * factor.factor.sign >= 0),
                logged=factor.logged,
                streams=() if variable.shared else snapshot.streams,
                baseline=_baseline(variable, factor)[:, : recipe.horizon + 1],
                seen=(float(np.nanmin(past)), float(np.nanmax(past))),
                spread=float(
                    np.sqrt(known_mean((on_scale - known_mean(on_scale, 1)[:, None]) ** 2))
                ),
                departures=_departures(on_scale),
            )
        )
    return tuple(responses)


def _departures(on_scale: Floats) -> tuple[float, float]:
    steps = np.diff(on_scale, axis=1)
    both = np.append(steps, steps - known_mean(steps, 1)[:, None])
    return float(np.nanmin(both, initial=0)), float(np.nanmax(both, initial=0))


def _on_own_scale(variable: Variable, factor: Factor, snapshot: Snapshot) -> Encoded:
    """Logarithms where it can be, else the factor's own units, whatever scale the models use."""
    encoded = encode(variable, factor.but(scale="automatic"), snapshot)
    if encoded.logged or variable.categories or factor.categorical:
        return encoded
    return replace(encoded, values=fill_gaps(variable.values, "line")[..., None])


def _baseline(variable: Variable, factor: Encoded) -> Floats:
    """Projected values get four digits, since the user reads and edits them."""
    held = carry_forward(variable.values)[:, factor.now :]
    expected = factor.bounded[:, factor.now :, 0]
    expected = np.exp(expected) if factor.logged else expected
    if np.nanmin(variable.values) >= 0:
        expected = expected.clip(0)
    rounded = np.array([[float(f"{value:.4g}") for value in row] for row in expected.tolist()])
    return np.where(np.isclose(expected, held), held, rounded)


def _slope(fitted: OriginFits, steps: list[Floats]) -> tuple[float, float]:
    """The first input's coefficient on changes. Its error comes from leaving out whole periods."""
    history = fitted.history
    shape = history.levels.shape
    inputs = np.concatenate(
        [np.broadcast_to(x[:, : shape[1]], (*shape, x.shape[2])) for x in steps], 2
    )
    table = np.concatenate([inputs, changes(history.levels)[..., None]], axis=2)
    usable = history.learnable & np.isfinite(table[..., 0] + table[..., -1])
    periods = np.flatnonzero(usable.any(axis=0))
    if len(periods) < _FEWEST_PERIODS:
        return 0.0, 0.0
    table = np.where(usable[..., None], table, np.nan)
    table = np.nan_to_num(table - known_mean(table, axis=1)[:, None])
    by_period = (table / history.volatility[:, None, None])[:, periods].transpose(1, 0, 2)
    grams = by_period.transpose(0, 2, 1) @ by_period
    grams = grams.sum(axis=0) - np.pad(grams, ((0, 1), (0, 0), (0, 0)))
    slopes = (np.linalg.pinv(grams[:, :-1, :-1], hermitian=True) @ grams[:, :-1, -1:])[:, 0, 0]
    return float(slopes[-1]), float(slopes[:-1].std() * np.sqrt(len(periods) - 1))
