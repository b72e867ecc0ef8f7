"""The one gate between the panel and whatever learns: cutting it at an origin."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from core.data.arrays import Bools, Floats, is_count, last_known
from core.data.panel import Panel, Variable
from core.data.snapshot import Snapshot
from core.errors import InputError
from core.factors.derived import derive
from core.importing.parsing.measures import measure_of
from core.importing.plan_sheets.prices import pays, stands_for_fee
from core.project.factors import Factor
from core.project.recipe import Recipe
from core.text import say


def latest_origin(panel: Panel, recipe: Recipe) -> int:
    if not recipe.targets:
        raise InputError(say("Choose the column to forecast first."))
    for name in recipe.targets:
        if panel.variable(name).categories:
            raise InputError(say("{name!q} holds text, so it cannot be forecast.", name=name))
        if not set(panel.periods_with(name)) - set(recipe.excluded):
            raise InputError(say("{name!q} has no figures to forecast from.", name=name))
    return min(panel.periods_with(name)[-1] for name in recipe.targets)


def take_snapshot(
    panel: Panel, recipe: Recipe, origin: int | None = None, target: str | None = None
) -> Snapshot:
    """What was known at a past `origin`, or with none given, all that is known today.

    Streams, categories and sharedness are worked out from the cut alone, so the result is the same
    as for a table that ends at the origin.
    """
    today = origin is None
    origin = latest_origin(panel, recipe) if origin is None else origin
    target = target or recipe.targets[-1]
    past = origin - panel.start + 1
    width = past + recipe.horizon
    learnable = ~np.isin(panel.periods[:past], recipe.excluded)

    def outcomes(name: str) -> Floats:
        return np.where(learnable, panel.per_stream(name)[:, :past], np.nan)

    streams = np.flatnonzero(np.isfinite(outcomes(target)).any(axis=1))
    choices = {factor.name: factor for factor in recipe.factors}

    def known(name: str) -> Variable:
        variable, factor = panel.variable(name), choices.get(name, Factor(name=name))
        end = width if today or factor.decided_ahead else max(past - factor.publication_delay, 0)
        seen = (variable.values if variable.shared else variable.values[streams])[:, :end]
        values = _widened(seen, width)
        if not variable.shared and is_price(factor):
            values[pays_no_fee(panel)[streams]] = np.nan
        return Variable(name, _shared_if_alike(values), variable.categories)

    factors = [
        _own_categories(
            derive(factor.name, factor.derivation, known, panel.start)
            if factor.derivation
            else known(factor.name)
        )
        for factor in recipe.factors
        if factor.used and factor.name not in (*recipe.targets, recipe.cap)
    ]
    history = outcomes(target)[streams]
    # Places limit who enrols, and not who applies.
    limited = target == recipe.targets[-1] and measure_of(target) != "applicants"
    given = panel.per_stream(recipe.cap) if recipe.cap and panel.places is None else panel.places
    places = _widened(
        given[streams, :width] if limited and given is not None else history[:, :0], width
    )
    if not today:
        # A stream's first places may have been told with hindsight, as "last year's were filled".
        places = np.where(np.isfinite(places[:, :past]).any(axis=1, keepdims=True), places, np.nan)
    has_history = np.logical_or.accumulate(np.isfinite(history), axis=1)
    filled = [np.isfinite(values).any(axis=0) for values in (history, *(f.values for f in factors))]
    first = min((int(columns.argmax()) for columns in filled if columns.any()), default=0)
    return Snapshot(
        streams=tuple(panel.streams[stream] for stream in streams),
        calendar=panel.calendar,
        start=panel.start + first,
        origin=origin,
        horizon=recipe.horizon,
        target_name=target,
        target=history[:, first:],
        count=is_count(history),
        offered=(on_offer(panel, target)[streams, :past] & has_history)[:, first:],
        factors=tuple(replace(f, values=f.values[:, first:]) for f in factors),
        stages=tuple(Variable(name, outcomes(name)[streams, first:]) for name in recipe.targets),
        places=places[:, first:],
    )


def is_price(factor: Factor) -> bool:
    return factor.holds == "price" or stands_for_fee(factor.name)


def pays_no_fee(panel: Panel) -> Bools:
    """For each stream: whether its places are funded, so that no fee can move it."""
    free = np.zeros(len(panel.streams), dtype=bool)
    for label in panel.labels:
        if label.kind == "funding":
            free |= np.isin(label.members, [m for m in label.distinct if pays(m) is False])
    return free


def on_offer(panel: Panel, target: str) -> Bools:
    """Streams by periods: the one rule for which programmes are forecast and scored from an origin.

    An empty cell is a gap; no row, or over a season without a figure, is a closure. A period's
    answer must not depend on later periods, since backtests read it.
    """
    latest = last_known(np.isfinite(panel.per_stream(target)))
    silence = np.arange(latest.shape[1]) - latest
    running = (silence == 0) | ((silence <= panel.calendar.season) & panel.listed)
    if panel.paused is not None:
        running |= panel.paused[:, : latest.shape[1]]
    return (latest >= 0) & running


def _widened(values: Floats, width: int) -> Floats:
    return np.pad(values, ((0, 0), (0, width - values.shape[1])), constant_values=np.nan)


def _shared_if_alike(values: Floats) -> Floats:
    """A regional figure repeated in every programme's rows is one series, not many."""
    if not len(values):
        return values
    low, high = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    repeated = len(values) == 1 or (np.isfinite(values).sum(axis=0) > 1).any()
    return low[None] if repeated and np.array_equal(low, high, equal_nan=True) else values


def _own_categories(variable: Variable) -> Variable:
    """Forget categories that appear only after the origin."""
    if not variable.categories:
        return variable
    seen = np.isfinite(variable.values)
    names, codes = np.unique(
        np.array(variable.categories)[variable.values[seen].astype(int)], return_inverse=True
    )
    values = variable.values.copy()
    values[seen] = codes
    return Variable(variable.name, values, tuple(map(str, names)))
