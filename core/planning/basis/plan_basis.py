"""All that a plan needs which no lever moves. It is worked out once for all scenarios."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.data.arrays import Bools, Floats, Ints
from core.data.scopes import Scopes
from core.forecasting.forecast import PLACES, Forecast
from core.planning.basis.admission import (
    Admission,
    admission_of,
    enrolled_variable,
    listed_places,
    recent_yields,
    takes_yield,
    target_places,
)
from core.planning.basis.cohorts import cohorts_of, held_years
from core.planning.basis.differences import budget_differences, with_differences
from core.planning.basis.fees import Fees, fee_factors, fees_of, listed_fees, price_list
from core.planning.basis.history import PastIntake, past_intake
from core.planning.basis.inputs import at_last_rates, given_terms, inputs_in_force, widest_first
from core.planning.basis.lengths import last_study_years, lengths_of
from core.planning.basis.resolved import ResolvedInputs, resolve_inputs
from core.planning.basis.rolls import Roll, bare_roll, counts_in, with_columns, with_totals
from core.planning.basis.rounding import whole_students, whole_together
from core.planning.basis.streams import (
    rows_in,
    taken,
    with_openings,
)
from core.project.meaning.inquiry import MATERIAL
from core.project.planning import LONGEST_PROGRAMME, Opening, PlanInputs
from core.project.scopes import all_streams, streams_named
from core.project.study import Study
from core.season.flow import on_outlook

# A chart of the intake shows this many past periods, or four for each planned one.
_PERIODS_SHOWN = 30
# A programme that has yet to open may draw a third more or less than is hoped.
_OPENING_DOUBT = 0.3


@dataclass(frozen=True, eq=False)
class PlanBasis:
    """The part of a plan that no lever moves.

    Its streams are those forecast, then closed ones with students, then those that open.
    """

    study: Study
    forecast: Forecast
    # The same before the season's counts took the place of its first year.
    before_season: Forecast
    resolved: ResolvedInputs
    # The same at last year's rates.
    last_resolved: ResolvedInputs
    admission: Admission
    # Streams by periods, from the data. NaN where there are none.
    listed_places: Floats
    fees: Fees
    # The variable that holds the real intake; empty if there is none.
    outcome: str
    yields: Floats
    # For the panel's streams, and where each of the plan's is among them.
    history: PastIntake
    in_panel: Ints
    roll: Roll
    # How many years before the origin the current students were counted.
    since: int
    likes: Ints
    openings: Mapping[Opening, Sequence[int]]

    @property
    def streams(self) -> Scopes:
        return self.resolved.streams

    @property
    def periods(self) -> range:
        return self.forecast.periods

    @cached_property
    def past(self) -> Floats:
        """Streams by periods: the intakes that may still be taught, the latest first."""
        return _latest_first(self.history.values, self.in_panel)

    @cached_property
    def estimated(self) -> Bools:
        return _latest_first(self.history.estimated, self.in_panel)

    @cached_property
    def price_list(self) -> str:
        return price_list(self.study)

    @cached_property
    def fee_factors(self) -> frozenset[str]:
        return fee_factors(self.study)

    @cached_property
    def path_count(self) -> int:
        return len(self.forecast.paths)

    @cached_property
    def demand(self) -> Floats:
        """Streams by periods by one: the first-years to expect, were there no cap."""
        return self._demand(self.forecast.point[..., None], doubt=0)

    @cached_property
    def intake_by_steps(self) -> tuple[Floats, Floats, Floats]:
        """The intake by demand alone, then with the places, then with the season's counts too."""
        foreseen = replace(self, forecast=self.before_season).demand
        alone = foreseen.copy()
        for step in (one for one in self.forecast.contributions if one.factor == PLACES):
            alone[: len(step.amount), :, 0] -= step.amount
        alone = whole_students(alone) if self.forecast.count else alone
        admitted = self.admission.admitted
        return alone.clip(0), admitted(foreseen), admitted(self.demand)

    @cached_property
    def demand_paths(self) -> Floats:
        paths = np.moveaxis(self.forecast.paths, 0, 2)
        return self._demand(paths, _OPENING_DOUBT)

    @cached_property
    def places(self) -> Floats:
        """Streams by periods. A cap for several is split as their intake is. NaN where none."""
        places, intake = self.listed_places.copy(), self.admission.admitted(self.demand)[..., 0]
        for terms in reversed(widest_first(self.resolved.inputs.terms, self.streams)):
            rows = self.streams.rows(terms.programme)
            if terms.cap is not None and len(rows):
                shares = intake[rows] + 1e-9
                own = whole_together(terms.cap * shares / shares.sum(axis=0))
                places[rows] = own if len(rows) == 1 else np.fmin(own, places[rows])
        return places

    @cached_property
    def nobody_leaves(self) -> bool:
        """Whether retention is neither given nor shown, for a material share of students."""
        resolved = self.resolved
        unknown = (resolved.retention.usual[:, :-1] & (resolved.part_of_year[:, 1:] > 0)).any(
            axis=1
        )
        sizes = resolved.students.sum(axis=1)
        return (
            resolved.inputs.norms.retention == 1 and sizes[unknown].sum() > MATERIAL * sizes.sum()
        )

    @cached_property
    def retention_shocks(self) -> Floats | None:
        return self.resolved.retention.shocks(len(self.periods), self.path_count)

    def _demand(self, target: Floats, doubt: float) -> Floats:
        demand = np.zeros((len(self.yields), *target.shape[1:]))
        demand[: len(target)] = target * self.yields[: len(target), None, None]
        random = np.random.default_rng(1)
        for opening, rows in self.openings.items():
            likes = self.likes[list(rows)]
            first_year = self.forecast.point[likes, : self.forecast.calendar.season]
            mix = first_year.sum(axis=1).clip(0) * self.yields[likes] + 1e-9
            hoped = whole_together(opening.intake * mix / mix.sum())
            running = np.array(self.periods) >= opening.period
            luck = random.lognormal(0, doubt, target.shape[2])
            demand[list(rows)] = np.outer(hoped, running)[..., None] * luck
        return demand


def plan_basis(study: Study, forecast: Forecast, openings: Sequence[Opening] = ()) -> PlanBasis:
    before_season, forecast = forecast, on_outlook(study, forecast, target_places(study, forecast))
    panel, planning, periods = study.panel, study.project.planning, forecast.periods
    everyone = all_streams(study)
    inputs = inputs_in_force(planning.inputs, everyone, forecast.calendar)
    given = given_terms(inputs.terms, everyone)
    enrolled = enrolled_variable(study, forecast.target)
    since = max(forecast.origin - planning.counted, 0) if planning.counted is not None else 0
    lengths, counts = stated_lengths(inputs, everyone), counts_in(inputs, forecast.origin, since)
    typed = given["intake_yield"]
    if counts_all_students(study, forecast.target):
        typed = _entrants_among_all(lengths, given["retention"], inputs.norms.retention)
    yields, usual_yield, history = _intake(study, forecast, enrolled, typed)
    on_books = roll_of(study, everyone, history, forecast.origin).returning[:, -1] > 0
    names = _taught(forecast, inputs, everyone, history.values, lengths, on_books)
    faculties = dict(zip(forecast.streams, forecast.faculties, strict=True))
    running = [row < len(forecast.streams) for row in range(len(names))]
    streams, likes, opened = with_openings(
        streams_named(study, names, faculties), openings, running
    )
    in_panel = rows_in(panel.streams, streams.names)
    roll = with_totals(roll_of(study, streams, history, forecast.origin), inputs, streams, since)
    cohorts, roll = cohorts_of(roll, counts, inputs, streams)
    standing = roll.intakes[:, -1], cohorts, np.array(likes)
    resolved = last = resolve_inputs(streams, inputs, *standing)
    if inputs.last_rates:
        last = resolve_inputs(streams, at_last_rates(inputs), *standing)
    places = listed_places(study, history.values[:, -1], periods)
    own_places = taken(places, in_panel, np.nan)
    # A programme that has closed keeps its students, and not its places.
    own_places[~np.isin(streams.names, forecast.streams)] = np.nan
    models = tuple(streams.names[row] for row in likes)
    listed = listed_fees(study, models, periods)
    own_yields = taken(yields, rows_in(everyone.names, models), usual_yield)
    fees = fees_of(listed, inputs, streams, resolved.given, periods).of(likes)
    differences = budget_differences(last, fees.amounts, planning.budget_totals, forecast.origin)
    return PlanBasis(
        study=study,
        forecast=forecast,
        before_season=before_season,
        resolved=with_differences(resolved, differences),
        last_resolved=with_differences(last, differences),
        admission=admission_of(streams, inputs.terms, own_places, forecast),
        listed_places=own_places,
        fees=fees,
        outcome=enrolled or (forecast.target if (own_yields == 1).all() else ""),
        yields=own_yields,
        history=history,
        in_panel=in_panel,
        roll=roll,
        since=since,
        likes=np.array(likes),
        openings=opened,
    )


def roll_of(study: Study, streams: Scopes, history: PastIntake, origin: int) -> Roll:
    """What the data, without the planning inputs, says of these streams' students."""
    rows = rows_in(study.panel.streams, streams.names)
    roll = bare_roll(taken(history.values, rows, 0), ~taken(history.estimated, rows, False))
    return with_columns(roll, study, streams, origin)


def stated_lengths(inputs: PlanInputs, streams: Scopes) -> Floats:
    """Each stream's length by the planning inputs alone, or NaN."""
    counted = last_study_years({0: [*inputs.cohorts, *inputs.censuses]}, None, streams)
    return lengths_of(inputs, streams, given_terms(inputs.terms, streams)["years"], counted)


def counts_all_students(study: Study, target: str) -> bool:
    """Whether all students are forecast, and no column holds the entrants."""
    everyone = target in study.project.recipe.holding("students") and study.panel.calendar.numbered
    return everyone and not enrolled_variable(study, target)


def _entrants_among_all(lengths: Floats, retention: Floats, norm: float) -> Floats:
    """The share of each stream's students who are new, were its intake steady."""
    held = held_years(lengths)
    rates = np.nan_to_num(retention, nan=norm)[:, None]
    return 1 / (held * rates ** np.arange(held.shape[1])).sum(axis=1)


def _intake(
    study: Study, forecast: Forecast, enrolled: str, typed: Floats
) -> tuple[Floats, float, PastIntake]:
    """Each stream's yield, the usual one, and the past intakes."""
    panel, now = study.panel, forecast.origin + 1 - study.panel.start
    target, yields, usual = panel.per_stream(forecast.target), np.ones(len(typed)), 1.0
    if enrolled:
        own, usual = recent_yields(target[:, :now], panel.per_stream(enrolled)[:, :now])
        yields = np.append(own, np.full(len(typed) - len(own), usual))
    if takes_yield(study, forecast.target) or counts_all_students(study, forecast.target):
        yields = np.where(np.isfinite(typed), typed, yields)
    guide = target * yields[: len(target), None]
    by_yield = np.where((yields[: len(target)] == 1)[:, None], target, np.nan)
    counted = panel.per_stream(enrolled) if enrolled else by_yield
    shown = max(_PERIODS_SHOWN, 4 * len(forecast.periods))
    return yields, usual, past_intake(study, counted, guide, forecast.origin, shown, forecast.count)


def _taught(
    forecast: Forecast,
    inputs: PlanInputs,
    everyone: Scopes,
    past: Floats,
    lengths: Floats,
    on_books: Bools,
) -> list[str]:
    """A programme that has closed stays in the plan until its last students have left."""
    recent = past[:, : -LONGEST_PROGRAMME - 1 : -1] > 0
    staying = (recent & held_years(lengths[: len(past)], LONGEST_PROGRAMME)).any(axis=1)
    staying |= on_books[: len(past)]
    names = dict.fromkeys(
        [*forecast.streams, *(everyone.names[n] for n in np.flatnonzero(staying))]
    )
    latest = [census for census in inputs.censuses if census.period == forecast.origin]
    counted = [c.programme for c in inputs.cohorts if c.students]
    for scope in dict.fromkeys([*counted, *(c.programme for c in latest if c.students)]):
        reached = [everyone.names[row] for row in everyone.rows(scope)]
        if not any(name in names for name in reached):
            names |= dict.fromkeys(reached or [scope])
    return list(names)


def _latest_first(values: np.ndarray, rows: Ints) -> np.ndarray:
    return taken(values[:, : -LONGEST_PROGRAMME - 1 : -1], rows, 0)
