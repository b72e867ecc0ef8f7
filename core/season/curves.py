"""The lines of the season's chart: the counts so far, the past seasons', and the outlook."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.data.applications import SeasonCounts
from core.data.arrays import Floats, Ints, carry_forward
from core.forecasting.forecast import Band
from core.season.outlook import SeasonOutlook
from core.season.wording import stage_title
from core.text import Text, say

# More past seasons than these only grey the chart.
_MOST_PAST = 5
_FAN_POINTS = 20


@dataclass(frozen=True, eq=False)
class Curve:
    name: Text
    # Those of the latest season. A past one is moved to line up with it.
    days: Floats
    counts: Floats


@dataclass(frozen=True, eq=False)
class SeasonCurves:
    end: int
    past: tuple[Curve, ...]
    latest: Curve
    # From today to the outlook, and its ranges. None once the season is over.
    ahead: Curve | None
    fan: Band | None


def curves_of(outlook: SeasonOutlook, at: int) -> SeasonCurves:
    """A subtotal's last stage that has begun, and where that stage is heading."""
    outlook = outlook.of_leading
    snapshot, stage, rows = outlook.snapshot, outlook.leading, outlook.season.subtotals[at].rows
    title = stage_title(outlook, stage)

    def curve(season: SeasonCounts, alike: float) -> Curve:
        name = say("{stage}, {year}", stage=title, year=str(season.year))
        counts = _summed(season, stage, rows, season is snapshot.latest)
        return Curve(name, season.days.astype(float) + snapshot.day - alike, counts)

    past = tuple(map(curve, snapshot.past[-_MOST_PAST:], snapshot.alike[-_MOST_PAST:]))
    latest = curve(snapshot.latest, snapshot.day)
    if snapshot.over and not outlook.deviation[at]:
        return SeasonCurves(snapshot.end, past, latest, None, None)
    days = np.linspace(
        snapshot.day, snapshot.day + 7 if snapshot.over else snapshot.end, _FAN_POINTS
    )
    # The fan follows the shape that last season had from here on.
    last, then = snapshot.past[-1], days - snapshot.day + snapshot.alike[-1]
    shape = np.interp(then, last.days, np.nansum(carry_forward(last.counts[stage]), axis=0))
    moved = np.append(0, np.abs(np.diff(shape)).cumsum())
    share = moved / moved[-1] if moved[-1] else np.linspace(0, 1, _FAN_POINTS)
    now, band = latest.counts[-1], outlook.band
    fan = Band(*(now + share * (figure[at] - now) for figure in band.figures))
    name = say("{stage}: outlook {final:,.0f}", stage=title, final=band.point[at])
    return SeasonCurves(snapshot.end, past, latest, Curve(name, days, fan.point), fan)


def _summed(season: SeasonCounts, stage: int, rows: Ints, carried: bool) -> Floats:
    """The rows' counts together. Unless they are `carried` on, it stops where any of them does."""
    counts = season.counts[stage, rows]
    filled = carry_forward(counts)
    stopped = (np.isnan(counts) & np.isfinite(filled)).any(axis=0)
    return np.where(stopped & (not carried), np.nan, np.nansum(filled, axis=0))
