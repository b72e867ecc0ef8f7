"""From the fits at the latest origin to the forecast, with its paths and its explanation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.arrays import Floats, carry_forward, known_sum
from core.data.panel import Panel
from core.data.snapshot import Snapshot
from core.errors import InputError
from core.forecasting.combination import earned_weights, with_combinations
from core.forecasting.fitting import OriginFits
from core.forecasting.forecast import (
    PLACES,
    TOTAL,
    UNPROVEN,
    Contribution,
    Forecast,
    Group,
    Limits,
    Weight,
)
from core.forecasting.notes import hard_cases
from core.forecasting.ranges import path_count, spread_of
from core.lags.delay_line import Provenance, delay
from core.models.catalogue import COMBINATION, model_named
from core.models.interface import Effect
from core.project.recipe import NewProgramme, Recipe
from core.text import say

# However alike the similar programmes are, a new one may draw a third more or less.
_NEW_PROGRAMME_DOUBT = 0.3


def point_forecast(values: Floats, snapshot: Snapshot) -> Floats:
    """Counts are forecast in whole students."""
    return np.round(values) if snapshot.count else values


def make_forecast(panel: Panel, recipe: Recipe, by_origin: Sequence[OriginFits]) -> Forecast:
    *earlier, fitted = with_combinations(by_origin, recipe.model)
    snapshot, title = fitted.snapshot, model_named(recipe.model).title
    if recipe.model in fitted.refusals:
        raise InputError(
            say(
                "{title} does not suit this data. {refusals}",
                title=title,
                refusals=fitted.refusals[recipe.model],
            )
        )
    position = {stream: row for row, stream in enumerate(panel.streams)}
    in_panel = [position[stream] for stream in snapshot.streams]
    faculties = np.array(panel.faculties)[in_panel]
    closes = np.array(panel.closes or [None] * len(panel.streams), dtype=float)[in_panel]
    horizon = recipe.horizon
    offered = ~(closes[:, None] <= snapshot.origin + np.arange(horizon))

    point = point_forecast(fitted.fits[recipe.model].values[:, :horizon], snapshot)
    kept = snapshot.on_offer & offered[:, 0]
    if not kept.any():
        raise InputError(say("Every programme has closed, so there is nothing to forecast."))
    if panel.paused is not None:
        ahead = snapshot.origin + 1 - panel.start + np.arange(horizon)
        offered &= ~panel.paused[in_panel][:, ahead]
    point = (point * offered)[kept]
    # By the panel, so that every stage of a funnel has as many.
    count = path_count(len(panel.streams), snapshot.judged)
    drawn = spread_of(fitted, earlier, recipe.model).paths(list(faculties), count)
    paths, limits = (drawn.intake[..., :horizon] * offered)[:, kept], None
    if fitted.filling and drawn.demand is not None and drawn.capacity is not None:
        demand = (drawn.demand[..., :horizon] * offered).clip(0)[:, kept]
        capacity = drawn.capacity[:, kept, :horizon].clip(0)
        limits = Limits(fitted.filling.places[kept, :horizon], demand, capacity)
    if not (snapshot.target < 0).any() and snapshot.calendar.step in ("year", "term"):
        # Full-time equivalents are not whole, but they are people too.
        point, paths = point.clip(0), paths.clip(0)
    reported = panel.per_stream(snapshot.target_name)[in_panel, : snapshot.origin + 1 - panel.start]
    reported = reported[:, np.isfinite(reported).any(axis=0).argmax() :]
    weights = earned_weights(fitted, earlier) if recipe.model == COMBINATION else {}
    forecast = Forecast(
        target=snapshot.target_name,
        model=recipe.model,
        calendar=snapshot.calendar,
        origin=snapshot.origin,
        count=snapshot.count,
        streams=tuple(map(str, np.array(snapshot.streams)[kept])),
        faculties=tuple(map(str, faculties[kept])),
        history=reported[kept],
        last=carry_forward(reported)[kept, -1],
        point=point,
        paths=paths,
        totals=(),
        contributions=tuple(
            replace(
                c,
                amount=c.amount[kept, :horizon] * offered[kept],
                provenance=c.provenance[kept, :horizon],
            )
            for c in _contributions(fitted, recipe.model)
        ),
        weights=tuple(Weight(name, share) for name, share in weights.items()),
        notes=hard_cases(panel, recipe, fitted, kept),
        limits=limits,
    )
    for programme in recipe.new_programmes:
        if programme.name not in snapshot.streams:
            forecast = _with_new_programme(forecast, programme)
    return replace(forecast, totals=_totals(forecast, reported, faculties))


def _contributions(fitted: OriginFits, model: str) -> list[Contribution]:
    """Undo the change of places, each factor that acts, and then all other effects together."""
    fit, history = fitted.fits[model], fitted.history
    values, contributions, others = fit.values, [], list(fit.effects)
    if (filling := fitted.filling) and (filling.unchanged != values).any():
        values, given = filling.unchanged, filling.given
        provenance = np.where(given, Provenance.PLANNED, Provenance.MISSING)
        contributions.append(Contribution(PLACES, None, fit.values - values, provenance))
    levels = history.scaled(values)

    def switch_off(effects: Sequence[Effect]) -> Floats:
        nonlocal levels
        before, levels = levels, levels - sum(np.nan_to_num(effect.change) for effect in effects)
        return history.restored(before) - history.restored(levels)

    for factor in fitted.factors:
        found = next((f for f in fitted.used_lags.acting if f.factor == factor.name), None)
        if not found:
            continue
        # An effect is spread over the lags beside the named one, or those that fit as well.
        near = {*found.rivals, *range(found.lag - 1, found.lag + factor.factor.window + 1)}
        if effects := [e for e in others if e.factor == factor.name and e.lag in near]:
            others = [effect for effect in others if effect not in effects]
            amount, provenance = switch_off(effects), delay(factor, found.lag).provenance
            provenance = np.broadcast_to(provenance[:, history.future], amount.shape)
            contributions.append(Contribution(factor.name, found.lag, amount, provenance))
    if any(effect in others for effect in fit.telling_effects):
        nothing = np.full(levels.shape, Provenance.MISSING)
        contributions.append(Contribution(UNPROVEN, None, switch_off(others), nothing))
    return contributions


def _with_new_programme(forecast: Forecast, programme: NewProgramme) -> Forecast:
    unknown = [name for name in programme.similar if name not in forecast.streams]
    if unknown:
        raise InputError(
            say(
                "The new programme {programme!q} is likened to {unknown!q}, which has no "
                "forecast. Choose programmes that are on offer.",
                programme=programme.name,
                unknown=unknown[0],
            )
        )
    rows = [forecast.streams.index(name) for name in programme.similar]
    random, count = np.random.default_rng(len(forecast.streams)), len(forecast.paths)
    running = np.array(forecast.periods) >= programme.opens
    point = np.median(forecast.point[rows], axis=0) * running
    like = forecast.paths[np.arange(count), random.choice(rows, count)]
    paths = like * random.lognormal(0, _NEW_PROGRAMME_DOUBT, (count, 1)) * running
    if forecast.count:
        point, paths = np.round(point), np.round(paths)
    one_more, limits = ((0, 1), (0, 0)), forecast.limits
    if limits:
        limits = Limits(
            np.pad(limits.places, one_more, constant_values=np.nan),
            np.concatenate([limits.demand, paths[:, None]], axis=1),
            np.pad(limits.capacity, ((0, 0), *one_more), constant_values=np.inf),
        )
    return replace(
        forecast,
        streams=(*forecast.streams, programme.name),
        faculties=(*forecast.faculties, programme.faculty),
        history=np.pad(forecast.history, one_more, constant_values=np.nan),
        last=np.append(forecast.last, 0.0),
        point=np.vstack([forecast.point, point]),
        paths=np.concatenate([forecast.paths, paths[:, None]], axis=1),
        limits=limits,
        contributions=tuple(
            replace(c, amount=np.pad(c.amount, one_more), provenance=np.pad(c.provenance, one_more))
            for c in forecast.contributions
        ),
    )


def _totals(forecast: Forecast, reported: Floats, faculties: np.ndarray) -> tuple[Group, ...]:
    own = np.array(forecast.faculties)
    by_faculty = [
        Group(
            name,
            tuple(map(int, np.flatnonzero(own == name))),
            known_sum(reported[faculties == name]),
        )
        for name in dict.fromkeys(forecast.faculties)
        if name
    ]
    return Group(TOTAL, tuple(range(len(own))), known_sum(reported)), *by_faculty
