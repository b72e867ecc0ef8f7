"""What the Lags page shows beside a search's result. Importing this does not load torch."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from core.data.arrays import Floats, Ints, known_mean
from core.data.panel import Variable
from core.data.snapshot import Snapshot
from core.factors.encoding import Encoded, encode, target_scale
from core.factors.gaps import fill_gaps
from core.factors.snapshots import take_snapshot
from core.lags.candidates import Sample, draw_sample
from core.lags.delay_line import Provenance, delay, wanted_values
from core.lags.result import FactorLag, Lags
from core.progress import SILENT, Progress
from core.project.factors import Factor
from core.project.recipe import LagMethod, Recipe
from core.project.study import Study

MOST_PERIODS_SHOWN = 200


@dataclass(frozen=True, eq=False)
class LineUp:
    """The target and a delayed factor as standard scores, so that one axis serves both."""

    periods: range
    target: Floats
    factor: Floats
    # Where the factor's value was not observed.
    supplied: Floats


@dataclass(frozen=True, eq=False)
class Shifted:
    """A delayed factor in its own terms: streams (or one row) by the snapshot's periods."""

    values: Floats
    provenance: Ints


def lags_of(study: Study, method: LagMethod, progress: Progress = SILENT) -> Lags:
    """The lag search alone, for the worker."""
    from core.lags.search import find_lags

    recipe = study.project.recipe.but(lag_method=method)
    return find_lags(take_snapshot(study.panel, recipe), recipe, progress)


def strength_map(lags: Lags) -> Floats:
    """Factors by lags, from 0 to 1: the evidence, shared out as the sensitivity is."""
    deepest = max((lag for found in lags.factors for lag in found.tried), default=0)
    strengths = np.full((len(lags.factors), deepest + 1), np.nan)
    for row, found in enumerate(lags.factors):
        strengths[row, list(found.tried)] = _shares(found) * found.evidence
    return strengths


def sample_of(snapshot: Snapshot, recipe: Recipe, variable: Variable) -> Sample:
    return draw_sample(replace(snapshot, factors=(variable,)), recipe)


def liveliest_stream(snapshot: Snapshot, variable: Variable) -> int | None:
    """The stream in which a factor moves most; None, for all together, if they share it."""
    if variable.shared:
        return None
    values = variable.values[:, : snapshot.now + 1]
    moves = np.abs(values - known_mean(values, axis=1)[:, None])
    weight = np.isfinite(snapshot.target).sum(axis=1)
    return int((np.nan_to_num(known_mean(moves, axis=1)) * weight).argmax())


def line_up(
    snapshot: Snapshot, factor: Encoded, lag: int, stream: int | None, trends: bool
) -> LineUp:
    """With no stream, the mean of all. Of a category's inputs, the one closest to the target."""
    shown = _columns(snapshot)
    target = np.pad(
        target_scale(snapshot.target, snapshot.count),
        ((0, 0), (0, snapshot.horizon)),
        constant_values=np.nan,
    )
    delayed = delay(factor if stream is None else _of_stream(factor, stream), lag)
    provenance = delayed.provenance[:, shown]
    values = np.where(
        provenance[..., None] < Provenance.PROJECTED, delayed.values[:, shown], np.nan
    )
    outcome = _standard(
        _typical(target[slice(None) if stream is None else [stream], shown]), trends
    )
    curves = [_standard(_typical(series), trends) for series in np.moveaxis(values, 2, 0)]
    curve = max(curves, key=lambda curve: np.nansum(curve * outcome))
    filled = (provenance == Provenance.FILLED).all(axis=0)
    periods = range(snapshot.start + shown.start, snapshot.start + shown.stop)
    return LineUp(periods, outcome, curve, np.where(filled, curve, np.nan))


def as_entered(variable: Variable, factor: Factor, snapshot: Snapshot) -> Encoded:
    """One input that `shifted` can turn back into the user's numbers or category codes."""
    if variable.categories or factor.kind != "number":
        values = fill_gaps(variable.values, "last value")[..., None]
        plain = factor.but(gaps="last value", kind="category")
        return Encoded(plain, (factor.name,), values, np.isfinite(variable.values), snapshot.now)
    return encode(variable, factor, snapshot)


def shifted(variable: Variable, factor: Encoded, lag: int) -> Shifted:
    delayed = delay(factor, lag)
    values = delayed.values[..., 0]
    entered, scaled = variable.values[factor.observed], factor.values[..., 0][factor.observed]
    if not entered.size:
        return Shifted(values, delayed.provenance)
    if factor.logged:
        values, scaled = np.exp(values), np.exp(scaled)
    # What remains of every scale is a straight line, which two points give.
    low, high = entered.argmin(), entered.argmax()
    slope = (entered[high] - entered[low]) / ((scaled[high] - scaled[low]) or 1.0)
    values = np.round(entered[low] + slope * (values - scaled[low]), 8)
    return Shifted(values, delayed.provenance)


def values_to_observe(
    study: Study, snapshot: Snapshot, variable: Variable, lag: int
) -> list[tuple[str | None, int]]:
    """The older values that the workbook lacks. One stays listed once it has been typed."""
    observed = np.isfinite(variable.values)
    rows = {stream: row for row, stream in enumerate(snapshot.streams)}
    for typed in study.project.corrections:
        column = typed.period - snapshot.start
        if typed.variable == variable.name and 0 <= column < observed.shape[1]:
            if variable.shared or typed.stream is None:
                observed[:, column] = False
            elif (stream := study.register.name_of(typed.stream)) in rows:
                observed[rows[stream], column] = False
    values = np.where(observed, variable.values, np.nan)[..., None]
    factor = study.project.recipe.factor(variable.name).but(tactic="observe")
    own = Encoded(factor, (variable.name,), values, observed, snapshot.now)
    return wanted_values(snapshot, own, lag)


def _shares(found: FactorLag) -> Floats:
    excess = (found.profile - 1).clip(0)
    return excess / (excess.max(initial=0) or 1.0)


def _of_stream(factor: Encoded, stream: int) -> Encoded:
    row = [0 if factor.shared else stream]
    return replace(factor, values=factor.values[row], observed=factor.observed[row])


def _columns(snapshot: Snapshot) -> slice:
    first = int(np.isfinite(snapshot.target).any(axis=0).argmax())
    return slice(max(first, snapshot.now - MOST_PERIODS_SHOWN), snapshot.now + 1 + snapshot.horizon)


def _typical(values: Floats) -> Floats:
    """The mean of the streams' changes, chained, so that one opening or closing makes no step."""
    if len(values) == 1:
        return values[0]
    steps = np.nan_to_num(known_mean(np.diff(values, axis=1, prepend=np.nan), axis=0))
    return np.where(np.isfinite(values).any(axis=0), steps.cumsum(), np.nan)


def _standard(series: Floats, trends: bool) -> Floats:
    known = np.flatnonzero(np.isfinite(series))
    if len(known) > 2 and not trends:
        series = series - np.polyval(np.polyfit(known, series[known], 1), np.arange(len(series)))
    centred = series - known_mean(series)
    return centred / max(float(np.sqrt(known_mean(centred**2))), 1e-9)
