"""The outlook at this point of past seasons: how far it missed, and what that does to its range."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.season.intake import final_figures, past_finals, running_streams
from core.season.pace import Estimate
from core.season.snapshot import SeasonSnapshot
from core.season.study import SeasonStudy
from core.season.yields import HALF_80

# The past seasons that are replayed to size the ranges, and what the assumed size is worth.
_REPLAYED, _ASSUMED_SEASONS = 5, 1
# The office's rule of three is not used on a smaller count, where it would be wild.
_LEAST_FOR_RULE = 20


@dataclass(frozen=True)
class PastMiss:
    """At this point of a past season: the streams' misses added up, as shares of the final."""

    year: int
    outlook: float
    rule_of_three: float
    last_season: float
    # What the streams' ranges should have been multiplied by. NaN where nothing was in doubt.
    widening: float


def replayed(season: SeasonStudy, today: SeasonSnapshot) -> tuple[PastMiss, ...]:
    misses, stage, finals = [], season.stage, past_finals(season, today)
    for at in range(max(len(today.past) - _REPLAYED, 1), len(today.past)):
        year, final, last = today.past[at].year, finals[at], np.nan_to_num(finals[at - 1])
        snapshot = season.snapshot(round(today.alike[at]), year)
        if snapshot is None or snapshot.year != year or not np.nansum(final):
            continue
        found, scored = final_figures(season, snapshot), running_streams(snapshot) & (final >= 0)
        # The rule takes the last stage that had enough by then.
        pace = np.ones(len(final))
        for now, then in zip(snapshot.now[: stage + 1], snapshot.then[-1], strict=False):
            pace = np.where(then >= _LEAST_FOR_RULE, now / np.fmax(then, 1), pace)
        guesses = found.final.round(), last * pace, last
        errors = [np.abs(final - guess)[scored] for guess in guesses]
        half = HALF_80 * np.hypot(found.own, found.common)[scored]
        ratios = errors[0][half > 0] / half[half > 0]
        outlook, rule, naive = (float(np.nansum(e) / np.nansum(final)) for e in errors)
        widening = float(np.quantile(ratios, 0.8)) if len(ratios) else np.nan
        misses.append(PastMiss(year, outlook, rule, naive, widening))
    return tuple(misses)


def calibrated(found: Estimate, misses: Sequence[PastMiss]) -> Estimate:
    """With ranges scaled by the past misses."""
    seen = [miss.widening for miss in misses if np.isfinite(miss.widening)]
    scale = (_ASSUMED_SEASONS + sum(seen)) / (_ASSUMED_SEASONS + len(seen))
    # A season has many streams' own errors, but only one of those that they share.
    return Estimate(found.final, scale * found.own, max(scale, np.sqrt(scale)) * found.common)
