"""What the season passes on: a forecast for the plan, and each week's outlook for the record."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from core.data.arrays import Floats, held_within
from core.data.snapshot import FILLED
from core.forecasting.forecast import INTERVAL_QUANTILES, Forecast, Limits
from core.project.season import KeptOutlook
from core.project.study import Study
from core.season.outlook import SeasonOutlook, outlook_on
from core.season.study import SeasonStudy, season_of
from core.season.yields import SCALE
from core.text import Text

# With half of the streams full, a thousandth of what is to be moved is left after so many.
_ROUNDS = 10


def latest_outlook(study: Study, forecast: Forecast | None) -> SeasonOutlook | None:
    applications = study.imported.applications
    if applications is None or len(applications.seasons) < 2:
        return None
    return outlook_on(season_of(study, forecast))


def season_under_way(study: Study, forecast: Forecast | None = None) -> SeasonStudy | None:
    """The season of the plan's first year, aimed at the plan's target. None if there is none."""
    applications = study.imported.applications
    if applications is None or len(applications.seasons) < 2:
        return None
    season = SeasonStudy(study, applications, forecast, "".join(study.project.recipe.targets[-1:]))
    follows = season.continues_history(applications.seasons[-1].year)
    return season if follows and not season.counts_others else None


def feeding_day(study: Study) -> Text:
    """The day of the counts that the plan is built on. Empty if it is built on none."""
    if not study.project.season.feeds_plan or not (season := season_under_way(study)):
        return ""
    return season.applications.name_of(season.applications.seasons[-1].year, season.today)


def unplanned(study: Study, forecast: Forecast) -> list[str]:
    """The streams that have counts in the plan's season, and no place in the forecast."""
    if not (season := season_under_way(study)) or not (snapshot := season.snapshot()):
        return []
    link = season.link_to(forecast.streams)
    lacking = ~np.isin(link.own, link.other) & (snapshot.now[0] > 0)
    return [season.streams[row] for row in np.flatnonzero(lacking)]


def on_outlook(study: Study, forecast: Forecast, places: Floats) -> Forecast:
    """The forecast, with the outlook as its first year unless the user has turned that off.

    Later years move in proportion, since most of a year's surprise lasts. `places` are streams
    by horizon, and NaN where none limit a stream.
    """
    if not study.project.season.feeds_plan or not (season := season_under_way(study, forecast)):
        return forecast
    outlook, first = outlook_on(season), forecast.point[:, 0]
    figures = np.vstack([outlook.streams.final, _sample_paths(outlook, len(forecast.paths))])
    # A programme with no rows this season may only be missing from the log, and keeps its forecast.
    figures = np.where(outlook.running, figures, np.nan)
    link, most = season.link_to(forecast.streams), _most_let_in(forecast, places)
    # A log by programme does not say who is funded, but the funded places still hold.
    sizes = _claims(forecast, places)[..., 0].T
    shared = held_within(link.from_season(figures.T, sizes), most[..., 0].T, link.other)
    # Rounded together, the parts of a season's stream still add up to it.
    sums = np.nancumsum(shared, axis=0).round()
    whole = np.where(np.isfinite(shared), np.diff(sums, axis=0, prepend=0), np.nan)
    point, *_ = new = (whole if forecast.count else shared).T
    known = np.isfinite(point)
    ratio = np.where(known & (first > 0), point / np.fmax(first, 1e-9), 1)[:, None]
    moved = _moved(forecast, ratio)
    points, paths = np.minimum(moved[0], most[0]), moved[1:]
    points[known, 0], paths[:, known, 0] = point[known], new[1:, known]
    if forecast.count:
        points, paths = points.round(), paths.round()
    if limits := forecast.limits:
        # The outlook has allowed for the places, and its counts may have passed them already.
        capacity = limits.capacity.copy()
        capacity[..., 0] = np.maximum(capacity[..., 0], np.maximum(paths[..., 0], points[:, 0]))
        # Only a stream that still fills has anyone waiting.
        full = paths >= FILLED[0] * limits.places
        demand = np.where(full, np.maximum(limits.demand * ratio, paths), paths)
        limits = replace(limits, demand=demand, capacity=capacity)
    return replace(forecast, point=points, paths=paths, limits=limits)


def _moved(forecast: Forecast, ratio: Floats) -> Floats:
    """The point and the paths, where each stream's first year is multiplied by `ratio`.

    A weak season lowers demand and not the places, so later years may still rise to them.
    """
    figures = _point_and_paths(forecast)
    if not forecast.limits:
        return figures * ratio
    demand = _demand(forecast.limits)
    left = ratio * forecast.point[:, :1] / np.fmax(demand[0, :, :1], 1e-9)
    return np.maximum(figures * ratio, np.minimum(demand * left, figures))


def _point_and_paths(forecast: Forecast) -> Floats:
    return np.concatenate([forecast.point[None], forecast.paths])


def _demand(limits: Limits) -> Floats:
    """Its median, and then its paths."""
    return np.concatenate([np.median(limits.demand, axis=0)[None], limits.demand])


def _claims(forecast: Forecast, places: Floats) -> Floats:
    """The point and the paths, by which a log's figure for several streams is shared among them.

    Each path has its own shares, since such a log says nothing of them. A full stream counts
    with those who wait, and so is the last to fall short.
    """
    figures = _point_and_paths(forecast)
    if not forecast.limits:
        return figures
    return np.where(figures >= places, np.fmax(_demand(forecast.limits), figures), figures)


def _most_let_in(forecast: Forecast, places: Floats) -> Floats:
    """The point and the paths, by streams by horizon: the places, or the forecast if higher."""
    return np.where(np.isnan(places), np.inf, np.maximum(_point_and_paths(forecast), places))


def _sample_paths(outlook: SeasonOutlook, count: int) -> Floats:
    """Paths by streams, whose total has the outlook's own range.

    `held_within` will not do: it shares by size, and so would move a stream whose figure is sure.
    """
    random, streams = np.random.default_rng(0), outlook.streams
    draws = random.logistic(0, SCALE, (count, 1 + len(streams.final)))
    errors = draws[:, :1] * streams.common + draws[:, 1:] * streams.own
    levels = (np.arange(count) + 0.5) / count
    # The paths at the ends of the ranges lie just there.
    levels[np.round(np.multiply(INTERVAL_QUANTILES, count - 1)).astype(int)] = INTERVAL_QUANTILES
    levels = levels[errors.sum(axis=1).argsort().argsort()]
    totals = streams.final.sum() + SCALE * np.log(levels / (1 - levels)) * outlook.deviation[0]
    paths, shares = streams.final + errors, streams.own**2 + streams.common * streams.common.sum()
    # What a stream at its places cannot take goes to the others in the next round.
    for _ in range(_ROUNDS):
        paths += np.outer(totals - paths.sum(axis=1), shares / max(shares.sum(), 1e-9))
        paths = paths.clip(0, outlook.ceiling)
    return paths


def with_kept(study: Study, outlook: SeasonOutlook | None) -> Study:
    """Keep an outlook that newer counts have replaced. Of one week, the last is kept."""
    now = study.imported.applications
    if outlook is None or now is None or now.today <= outlook.snapshot.day:
        return study
    season, snapshot, band = outlook.season, outlook.snapshot, outlook.band
    kept = KeptOutlook(
        year=snapshot.year,
        day=snapshot.day,
        target=outlook.target,
        so_far=outlook.so_far(outlook.leading)[0],
        final=band.point[0],
        low=band.lo80[0],
        high=band.hi80[0],
        streams=tuple(zip(season.streams, outlook.streams.final.tolist(), strict=True)),
    )
    choices = study.project.season
    others = [one for one in choices.kept if _week(one) != _week(kept)]
    return Study(study.project.but(season=choices.but(kept=[*others, kept])), study.imported)


def _week(kept: KeptOutlook) -> tuple[int, int]:
    """Day 1 was a Monday."""
    return kept.year, (kept.day - 1) // 7
