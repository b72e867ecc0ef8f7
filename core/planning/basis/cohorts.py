"""Each stream's study years as they stand at the origin: how many, their students, who goes on."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from core.data.arrays import Bools, Floats, Ints, known_mean
from core.data.scopes import Scopes
from core.planning.basis.courses import courses_of
from core.planning.basis.inputs import given_by_study_year, given_terms
from core.planning.basis.lengths import last_study_years, lengths_of, with_like_lengths
from core.planning.basis.progression import from_study_years, from_totals
from core.planning.basis.retention import Retention, chance_spread, spreads
from core.planning.basis.rolls import Counts, Roll, with_counts
from core.planning.basis.rounding import whole_students, whole_together
from core.project.planning import LONGEST_PROGRAMME, MOST_STUDENTS, PlanInputs

# The past years whose misses weigh the trend and size the ranges.
_ORIGINS = 5
# The plain trend halves the weight of each change a year back, and goes on by half of their mean.
_DAMPING = 0.5
# The trend moves no rate by more than this share: a wider gap is a large cohort coming or going.
_MOST_MOVED = 0.05


@dataclass(frozen=True, eq=False)
class Cohorts:
    # NaN where nothing says.
    years: Floats
    # Streams by study years: the students, and where they were counted at the origin.
    students: Floats
    counted: Bools
    retention: Retention

    @property
    def held(self) -> Bools:
        return held_years(self.years, self.students.shape[1])

    @property
    def going_on(self) -> Floats:
        """Streams by study years but the last: the rate into the next, and 0 if there is none."""
        return self.retention.rates[:, :-1] * self.held[:, 1:]

    @property
    def returning(self) -> Floats:
        """For each stream, those of its students who will be there a year on."""
        return (self.students[:, :-1] * self.going_on).sum(axis=1)

    def opening(self, likes: Ints) -> Cohorts:
        """A stream whose row in `likes` is another's has its years and rates, and no students."""
        own = (likes == np.arange(len(likes)))[:, None]
        students, counted = self.students * own, self.counted & own
        return Cohorts(self.years[likes], students, counted, self.retention.of(likes))


def held_years(years: Floats, count: int = 0) -> Bools:
    """Streams by `count` study years, by default the longest stream's: whether it has that one."""
    years = np.nan_to_num(years, nan=1)
    return np.arange(count or np.ceil(years.max())) < years[:, None]


def cohorts_of(
    roll: Roll, counts: Counts, inputs: PlanInputs, streams: Scopes
) -> tuple[Cohorts, Roll]:
    """The cohorts, and the roll with the `counts` in it. What is given beats any estimate."""
    terms, norm = given_terms(inputs.terms, streams), inputs.norms.retention
    years = lengths_of(inputs, streams, terms["years"], last_study_years(counts, roll, streams))
    roll = with_counts(roll, counts, streams, np.nan_to_num(years, nan=1))
    by_year = np.isfinite(roll.by_year[..., 1:]).any(axis=(1, 2))
    free = by_year & np.isfinite(years) & np.isnan(terms["years"]) & (not inputs.norms.years)
    years = with_like_lengths(years, free, courses_of(streams, inputs)[1], roll)
    roll = _within(roll, years, free)
    given = given_by_study_year(inputs, streams, "retention")
    now = _estimated(roll, years, given, norm)
    if not now.retention.estimated.any():
        return now, roll

    backs = np.flatnonzero(np.isfinite(roll.returning[:, -2::-1]).any(axis=0))[:_ORIGINS] + 1
    past = [_estimated(roll.before(back), years, given, norm) for back in backs]
    shape = len(backs), len(years)
    flows = np.reshape([one.returning * one.retention.estimated[:, 0] for one in past], shape)
    trends = np.reshape([_trend(roll.before(back)) for back in backs], shape)
    came = np.reshape([roll.returning[:, -back] for back in backs], shape)
    chance = np.reshape([_chance_variance(one) for one in past], shape)
    weight = _weight_of_trend(flows, trends, came)
    own, common = spreads(flows * _towards(flows, trends, weight), came, chance)

    rates, estimated = now.retention.rates, now.retention.estimated
    moved = rates * _towards(now.returning, _trend(roll), weight)[:, None]
    rates = np.where(estimated, np.minimum(moved, np.maximum(rates, 1)), rates)
    able = np.reshape([(one.students[:, :-1] * one.held[:, 1:]).sum(axis=1) for one in past], shape)
    transfers = bool((rates[estimated] > 1).any() or (came > able).any())
    if not len(backs) and not transfers:
        # With no misses to go by, a rate is not taken to stray by more than its leavers.
        own = min(own, 1 - float(rates[estimated].mean()))
        common = min(common, own / 2)
    retention = replace(
        now.retention, rates=rates, own_spread=own, common_spread=common, transfers=transfers
    )
    return replace(now, retention=retention), roll


def _within(roll: Roll, years: Floats, free: Bools) -> Roll:
    """Those beyond a stream's last study year repeat it. An empty year of a `free` one has none."""
    held = held_years(years, LONGEST_PROGRAMME)[:, None]
    by_year, listed = roll.by_year.copy(), np.isfinite(roll.by_year[..., 1:]).any(axis=2)
    by_year[..., 1:][(free[:, None] & listed)[..., None] & np.isnan(by_year[..., 1:])] = 0
    last = np.arange(LONGEST_PROGRAMME) == held.sum(axis=2, keepdims=True) - 1
    by_year += last * np.nansum(by_year * ~held, axis=2, keepdims=True)
    return replace(roll, by_year=np.where(held, by_year, np.nan))


def _estimated(roll: Roll, years: Floats, given: Floats, norm: float) -> Cohorts:
    """From this roll alone. A norm under 100% is the office's own, and so counts as given."""
    years, by_totals = from_totals(roll, years)
    held = held_years(years)
    given, by_totals = given[:, : held.shape[1]], by_totals[:, : held.shape[1]]
    found = np.where(np.isfinite(by_totals), by_totals, from_study_years(roll, held, given))
    estimated = np.isnan(given) & np.isfinite(found) & (norm == 1)
    estimated &= np.arange(held.shape[1]) < held.sum(axis=1, keepdims=True) - 1
    rates = np.where(estimated, found, np.nan_to_num(given, nan=norm))
    students, counted = students_at(roll, rates, held)
    returning = students[:, 1:].sum(axis=1)
    tied = estimated[:, 0] & np.isfinite(by_totals[:, 0] + roll.returning[:, -1]) & (returning > 0)
    shares = students[tied, 1:] * (roll.returning[tied, -1] / returning[tied])[:, None]
    students[tied, 1:] = whole_together(shares.T).T
    chance = chance_spread(rates, np.maximum(students, students[:, :1] * rates))
    retention = Retention(rates, np.isnan(given) & ~estimated, estimated, chance)
    return Cohorts(years, students, counted, retention)


def students_at(roll: Roll, rates: Floats, held: Bools) -> tuple[Floats, Bools]:
    """The students at the origin, and where they were counted.

    The latest count of each cohort, moved up to the origin. Else its intake less leavers.
    """
    years = held.shape[1]
    stayed = np.cumprod(np.pad(rates, ((0, 0), (1, 0)), constant_values=1), axis=1)[:, :years]
    past = np.pad(roll.intakes, ((0, 0), (years, 0)), mode="edge")[:, : -years - 1 : -1]
    students = np.round(past * stayed).clip(0, MOST_STUDENTS)
    for age in reversed(range(min(years, roll.by_year.shape[1]))):
        then = roll.by_year[:, -1 - age, :years]
        for _ in range(age):
            moved = whole_students(then * rates)
            then = np.pad(moved, ((0, 0), (1, 0)), constant_values=np.nan)[:, :years]
        students = np.where(np.isfinite(then), then, students)
    return students * held, np.isfinite(roll.by_year[:, -1, :years])


def _chance_variance(cohorts: Cohorts) -> Floats:
    own = chance_spread(cohorts.going_on, cohorts.students[:, :-1]) * cohorts.students[:, :-1]
    return (own**2).sum(axis=1)


def _trend(roll: Roll) -> Floats:
    """Next year's returning students as a plain series. NaN for a stream that takes nobody."""
    changes = np.diff(np.log(roll.returning + 1), axis=1)
    weights = _DAMPING ** np.arange(changes.shape[1])[::-1] * np.isfinite(changes)
    growth = np.nansum(changes * weights, axis=1) / weights.sum(axis=1).clip(1e-9)
    following = roll.returning[:, -1] * np.exp(_DAMPING * growth)
    return np.where(roll.intakes[:, -1] > 0, following, np.nan)


def _weight_of_trend(flows: Floats, trends: Floats, came: Floats) -> float:
    """Inversely to the squares of the past misses (Bates and Granger, 1969), and at most half."""
    tested = (flows > 0) & np.isfinite(trends + came)
    flow, trend = (float(known_mean(np.abs(one - came)[tested])) ** 2 for one in (flows, trends))
    return min(flow / (flow + trend), 0.5) if flow > 0 else 0.0


def _towards(flows: Floats, trends: Floats, weight: float) -> Floats:
    """What the rates are multiplied by, for the flow to go that share of the way to the trend."""
    gaps = np.nan_to_num(trends / np.where(flows > 0, flows, np.nan) - 1)
    return 1 + (weight * gaps).clip(-_MOST_MOVED, _MOST_MOVED)
