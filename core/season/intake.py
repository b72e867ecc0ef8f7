"""From a stage's final count to the intake: the yearly table, the places and the forecast."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from core.data.arrays import Bools, Floats
from core.forecasting.forecast import Band
from core.project.meaning.inquiry import SIZEABLE
from core.season.pace import Estimate, estimate, pooled_shares
from core.season.snapshot import SeasonSnapshot
from core.season.study import SeasonStudy
from core.season.yields import HALF_80, chance_above


def running_streams(snapshot: SeasonSnapshot) -> Bools:
    """Those on offer. One with no applicant yet may be early. With many overdue, it has closed."""
    awaited = np.nan_to_num(snapshot.then[-1, 0]) < SIZEABLE
    begun = np.isfinite(snapshot.as_last_read(lambda known: known.now[0]))
    return begun | (awaited & (snapshot.final[-1, 0] > 0))


def past_finals(season: SeasonStudy, snapshot: SeasonSnapshot) -> Floats:
    """Past seasons by streams: the target's final figure, from the yearly table if it has one."""
    logged = snapshot.final[:, season.stage]
    yearly = season.past_intakes(snapshot) if season.stage == season.intake else logged
    return np.where(np.isfinite(yearly), yearly, logged)


def final_figures(season: SeasonStudy, snapshot: SeasonSnapshot) -> Estimate:
    """Each stream's final figure if no places held it, in the yearly table's terms."""
    ratio, own, common = gap_to_yearly(season, snapshot)
    before = season.before_season(snapshot)
    level = None if before is None else before[:, 0] / ratio
    found = estimate(snapshot, season.stage, level).times(ratio * running_streams(snapshot))
    # Those who are in one count and not in the other come and go by chance too.
    variance = found.own**2 + (own * found.final) ** 2 + np.abs(1 - 1 / ratio) * found.final
    return Estimate(found.final, np.sqrt(variance), np.hypot(found.common, common * found.final))


def gap_to_yearly(season: SeasonStudy, snapshot: SeasonSnapshot) -> tuple[Floats, float, float]:
    """The yearly figure over the log's final count, by stream; and its own and common spread."""
    logged = snapshot.final[:, season.stage]
    yearly = season.past_intakes(snapshot) if season.stage == season.intake else logged
    both = np.isfinite(yearly) & (logged > 0)
    yearly, logged = (np.where(both, one, np.nan) for one in (yearly, logged))
    overall, ratio = pooled_shares(yearly, logged)
    if not overall:
        return np.ones(len(ratio)), 0, 0
    seasons = both.any(axis=1)
    totals = np.nansum(yearly[seasons], axis=1) / np.nansum(logged[seasons], axis=1) / overall
    off = (yearly / logged / ratio)[seasons] - totals[:, None]
    own = np.nansum(off**2 * logged[seasons]) / np.nansum(logged)
    # Until more seasons show it to be steady, a third of the gap may go or come on top.
    common = (np.sum((totals - 1) ** 2) + ((1 - 1 / overall) / 3) ** 2) / len(totals)
    return ratio, float(np.sqrt(own)), float(np.sqrt(common))


def ceiling(season: SeasonStudy, snapshot: SeasonSnapshot) -> Floats:
    """The most that each stream's places let in. Infinite if it has none, or has passed them."""
    most = season.places(snapshot).most
    counted = np.nan_to_num(snapshot.as_last_read(lambda known: known.now[season.stage]))
    return np.where(counted <= most, most, np.inf)


def held_by_places(limit: Floats, found: Estimate) -> Estimate:
    """The estimate, up to each stream's `limit`."""
    # A programme that is sure to fill is in no doubt.
    short = np.sqrt(1 - chance_above(limit, found.final, np.hypot(found.own, found.common)))
    return replace(found.times(short), final=np.fmin(found.final, limit))


def no_wider_than(
    season: SeasonStudy, snapshot: SeasonSnapshot, found: Estimate
) -> tuple[Estimate, Floats]:
    """The streams with ranges no wider than before the season, and each subtotal's deviation.

    An outlook outside the forecast's 95% range contradicts it, and may be in as much doubt as
    it is far from the forecast.
    """
    subtotals, before = season.subtotals, season.before_season(snapshot)
    if before is None:
        return found, subtotals.deviations(found.own, found.common)
    before = np.where(running_streams(snapshot)[:, None], before, 0)
    widest = _widest(before, found.final)
    narrowing = np.fmin(widest / np.hypot(found.own, found.common).clip(1e-9), 1)
    own, common = found.own * narrowing, found.common * narrowing
    widest = _widest(subtotals.whole_sums(before), subtotals.sums(found.final))
    # The total is narrowed in what the streams share, so that each keeps its own range.
    shared = np.sqrt(np.maximum(widest[0] ** 2 - np.sum(own**2), 0))
    kept = common * np.fmin(shared / max(common.sum(), 1e-9), 1)
    found = Estimate(found.final, np.sqrt(own**2 + common**2 - kept**2), kept)
    return found, np.fmin(subtotals.deviations(found.own, found.common), widest)


def _widest(before: Floats, final: Floats) -> Floats:
    """The deviation that the forecast allows each row. NaN where it has none."""
    band = Band.around(before[:, 0], before[:, 1:].T)
    half = np.floor((band.hi80 - band.lo80) / 2)
    contradicted = (final < band.lo95) | (final > band.hi95)
    half = np.where(contradicted, np.fmax(half, np.abs(final - band.point)), half)
    # The places made that range narrow, and a row that falls short of them is not held by them.
    return np.where((band.hi80 == band.point) & (final < band.point), np.nan, half) / HALF_80
