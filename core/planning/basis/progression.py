"""The share of each study year that goes on, as the counts of past years show it.

These are grade progression ratios, so one may pass 1 where students transfer in.
"""

from __future__ import annotations

import numpy as np

from core.data.arrays import Bools, Floats, Ints, known_mean
from core.planning.basis.rolls import Roll
from core.project.planning import LONGEST_PROGRAMME

# A programme's rate is pooled with this many students at the university's. It is the beta-binomial
# prior for programmes that lie five or six points either side of 90%: 0.9 * 0.1 / 0.055 ** 2.
_POOLED_STUDENTS = 30
# Habits drift, so each year back counts half as much.
_WEIGHT_A_YEAR_BACK = 0.5
# Where only all students are counted: the lengths and yearly rates that are tried, the years that
# judge them, how far in logarithms the students may lie from a fitting pair's, and the weight of
# a year back in that distance.
_LENGTHS, _RATES = np.arange(1.5, 7.1, 0.5), (1, 0.93, 0.86, 0.78, 0.7)
_YEARS_JUDGED, _USUAL_GAP, _WEIGHT_OF_GAP = 12, 0.2, 0.2
# With so many times the students that its given length allows, a count is of something else.
_TOO_MANY = 1.5
# With fewer returning students than this for each entrant, a programme lasts one year.
_HARDLY_ANY = 0.05


def from_study_years(roll: Roll, held: Bools, given: Floats) -> Floats:
    """Streams by study years: each count over the same cohort a year before. NaN where unknown.

    A cohort that was not counted then is followed from its intake, at the `given` or found rates.
    """
    rates = np.full(held.shape, np.nan)
    cohorts = np.where(roll.known, roll.intakes, np.nan)
    ages = np.arange(cohorts.shape[1] - 1)[::-1]
    for year in range(held.shape[1] - 1):
        cohorts = np.where(np.isfinite(roll.by_year[..., year]), roll.by_year[..., year], cohorts)
        began, stayed = cohorts[:, :-1], roll.by_year[:, 1:, year + 1]
        paired = (began >= 1) & np.isfinite(stayed) & held[:, year + 1, None]
        if paired.any():
            weights = _WEIGHT_A_YEAR_BACK ** (ages - ages[paired.any(axis=0)].min())
            before, after = (np.where(paired, v, 0) @ weights for v in (began, stayed))
            overall = after.sum() / before.sum()
            rates[:, year] = (after + _POOLED_STUDENTS * overall) / (before + _POOLED_STUDENTS)
        going_on = np.where(np.isfinite(given[:, year]), given[:, year], rates[:, year])
        cohorts = np.pad(began * going_on[:, None], ((0, 0), (1, 0)), constant_values=np.nan)
    return rates


def from_totals(roll: Roll, lengths: Floats) -> tuple[Floats, Floats]:
    """Each stream's length, and its rates by study year. NaN where all students are not counted.

    Lengths and rates are averaged, by how well each pair explains the returning students from the
    past intakes. Only those of the given `lengths` take part, where there is one.
    """
    years, rates = lengths.copy(), np.full((len(lengths), LONGEST_PROGRAMME), np.nan)
    by_year = np.isfinite(roll.by_year[..., 1:]).any(axis=(1, 2))
    counted = np.isfinite(roll.returning[:, -_YEARS_JUDGED:]).any(axis=1)
    rows = np.flatnonzero(counted & ~by_year & ~(lengths <= 1))
    if not len(rows):
        return years, rates
    given, back = np.ceil(lengths[rows]), np.arange(1, LONGEST_PROGRAMME)
    tried = np.repeat(np.union1d(_LENGTHS, given[np.isfinite(given)]), len(_RATES))
    curves = (tried[:, None] - back).clip(0, 1) * np.resize(_RATES, len(tried))[:, None] ** back
    scales, evidence = _explained(roll, rows, curves)
    evidence[np.isfinite(given)[:, None] & (given[:, None] != tried)] = -np.inf
    chances = np.exp(evidence - evidence.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    survival = (chances * scales) @ curves
    length = np.round(chances @ np.ceil(tried))[:, None]
    # Those who may stay longer are held in the last study year, as those who repeat it are.
    beyond = (survival * (back >= length)).sum(axis=1, keepdims=True)
    survival = np.where(back == length - 1, survival + beyond, survival) * (back < length)
    below = np.pad(survival[:, :-1], ((0, 0), (1, 0)), constant_values=1)
    rates[rows, :-1] = np.divide(survival, below, out=np.zeros_like(below), where=below > 0)
    found = np.where(survival.sum(axis=1) < _HARDLY_ANY, 1, length[:, 0])
    years[rows] = np.where(np.isfinite(given), lengths[rows], found)
    rates[rows[survival.sum(axis=1) > _TOO_MANY * (given - 1)]] = np.nan
    return years, rates


def _explained(roll: Roll, rows: Ints, curves: Floats) -> tuple[Floats, Floats]:
    """Streams by curves of survival: the scale that fits each, and its log likelihood."""
    intakes = np.pad(roll.intakes[rows], ((0, 0), (curves.shape[1], 0)), mode="edge")
    earlier = np.lib.stride_tricks.sliding_window_view(intakes[:, :-1], curves.shape[1], axis=1)
    expected = earlier[:, -_YEARS_JUDGED:, ::-1] @ curves.T
    gaps = np.log((roll.returning[rows, -_YEARS_JUDGED:, None] + 1) / (expected + 1))
    counted = np.isfinite(gaps[..., :1])
    newer = counted[:, ::-1].cumsum(axis=1)[:, ::-1] - 1
    weights = _WEIGHT_OF_GAP ** newer.clip(0) * counted
    scales = np.exp(np.nansum(gaps * weights, axis=1) / weights.sum(axis=1))
    level = known_mean(np.where(newer < 3, gaps, np.nan), axis=1)
    # The first years' students come from intakes before the data, which are only guessed.
    seen = roll.known[rows].cumsum(axis=1)[:, -_YEARS_JUDGED:]
    judged = seen[:, :-1] > (seen[:, -1:] - 4).clip(0, 2)
    steps = np.where(judged[..., None], np.diff(gaps, axis=1), np.nan)
    misfit = np.log(np.nan_to_num(known_mean(steps**2, axis=1), nan=1) + 1e-5)
    # A university's programmes are alike, so each is judged by the others' misfit as by its own.
    misfit += misfit.mean(axis=0)
    return scales, -np.isfinite(steps).sum(axis=1) * misfit / 4 - (level / _USUAL_GAP) ** 2 / 2
