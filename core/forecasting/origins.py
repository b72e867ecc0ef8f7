"""Which origins a forecast or a backtest needs, and the models fitted at each."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.data.arrays import Ints
from core.data.panel import Panel
from core.data.periods import Calendar
from core.data.snapshot import Snapshot
from core.errors import InputError
from core.factors.snapshots import take_snapshot
from core.forecasting.combination import prior_weights
from core.forecasting.fitting import OriginFits, fit_models
from core.forecasting.tiny_cells import tiny_cells
from core.models.catalogue import COMBINATION, MODELS, Model
from core.progress import SILENT, Progress
from core.project.recipe import Recipe
from core.text import say

# Errors from neighbouring short periods are nearly the same. These strides share no factor with a
# week or a day, so the origins fall on different weekdays and hours.
_STRIDES = {"week": 3, "day": 3, "hour": 7}
# How many earlier origins a forecast learns its weights and ranges from. Chosen for a Run's time.
_EARLIER, _EARLIER_IF_SLOW = 6, 3

FitsByOrigin = Mapping[int, OriginFits]


def reported_periods(snapshot: Snapshot) -> Ints:
    return snapshot.start + np.flatnonzero(np.isfinite(snapshot.target).any(axis=0))


def earlier_origins(snapshot: Snapshot, count: int, origin: int | None = None) -> list[int]:
    """Up to `count` origins before the given one (by default the snapshot's), oldest first."""
    origin = snapshot.origin if origin is None else origin
    step, horizon = snapshot.calendar.step, snapshot.horizon
    stride = 1 if step == "year" else max(_STRIDES.get(step, 1), math.ceil(horizon / 4))
    reported = np.any(np.isfinite(snapshot.target), axis=0)
    candidates = range(origin - count * stride, origin, stride)
    return [o for o in candidates if o >= snapshot.start and reported[o - snapshot.start]]


def origins_from(today: Snapshot, first: int) -> list[int]:
    """Every origin with a figure from which `first`, or a later period, is the next."""
    reported = reported_periods(today)
    if len(reported) < 2:
        raise too_short_to_test(today.calendar)
    if not reported[0] < first <= reported[-1]:
        low, high = map(today.calendar.label, (reported[0] + 1, reported[-1]))
        raise InputError(
            say("The first period to test must lie from {low} to {high}.", low=low, high=high)
        )
    trained = reported[reported < first][-1]
    return [int(origin) for origin in reported[:-1] if origin >= trained]


def too_short_to_test(calendar: Calendar) -> InputError:
    return InputError(say("A backtest needs at least {span} of history.", span=calendar.span(2)))


def calibration_origins(today: Snapshot, model: Model, origin: int) -> list[int]:
    """The origins whose errors give a forecast its weights and ranges, and its own origin last."""
    return [*earlier_origins(today, _EARLIER_IF_SLOW if model.slow else _EARLIER, origin), origin]


def fit_origins(
    panel: Panel,
    recipe: Recipe,
    today: Snapshot,
    wanted: Sequence[tuple[Model, Sequence[int]]],
    progress: Progress,
) -> FitsByOrigin:
    """Fit each model once at each origin that its forecasts from the wanted origins need."""
    needed: dict[int, dict[str, Model]] = {}
    for model, origins in wanted:
        members = {member.name: member for member in members_of(model, today)}
        for origin in origins:
            calibrated = model.name == COMBINATION or (
                origin == today.origin and model.name == recipe.model
            )
            for earlier in calibration_origins(today, model, origin) if calibrated else [origin]:
                needed.setdefault(earlier, {}).update(members)
    by_origin, recipe = {}, recipe.but(horizon=today.horizon)
    blended = next((members_of(m, today) for m, _ in wanted if m.name == COMBINATION), [])
    for origin, part in progress.each(sorted(needed)):
        label, past = today.calendar.label(origin), origin < today.origin
        part.step(
            0, say("Testing the models from {label}", label=label) if past else say("Forecasting")
        )
        snapshot = take_snapshot(panel, recipe, origin, today.target_name) if past else today
        by_origin[origin] = fit_models(snapshot, recipe, list(needed[origin].values()), part)
        if blended and (tiny := tiny_cells(snapshot)):
            summed = fit_models(tiny.summed, recipe, blended, SILENT)
            by_origin[origin] = replace(by_origin[origin], tiny=(tiny, summed))
    return by_origin


def members_of(model: Model, today: Snapshot) -> list[Model]:
    """The models that must be fitted for this one to forecast."""
    if model.name != COMBINATION:
        return [model]
    return [m for m in MODELS if m.name in prior_weights(today) and m.suits(today.calendar)]
