"""The plan: each figure with its range, and the model's figure beside any that was overridden."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.arrays import Bools, Floats, Ints, summed_by
from core.data.scopes import Scopes
from core.forecasting.forecast import Band, Forecast
from core.planning.basis.plan_basis import PlanBasis, plan_basis
from core.planning.basis.resolved import Key, ResolvedInputs
from core.planning.break_even import BreakEven, break_even
from core.planning.effects import effects_in_force
from core.planning.load import PlanCalculation, Rates, applicable, figures_given, last_year_of
from core.planning.responses import Response
from core.planning.scenarios import Levers, rates_under
from core.project.planning import Figure, Override, Scenario
from core.project.study import Study
from core.text import Message, Text, say

BASELINE = say("Baseline")
TITLES: Mapping[Figure, Message] = {
    "intake": say("Intake"),
    "students": say("Students"),
    "graduates": say("Graduates"),
    "groups": say("Groups"),
    "hours": say("Teaching hours"),
    "posts": say("Posts"),
    "revenue": say("Revenue"),
    "cost": say("Cost"),
    "margin": say("Margin"),
}
MONEY: tuple[Figure, ...] = ("revenue", "cost", "margin")


@dataclass(frozen=True, eq=False)
class Figures:
    """One figure for each of its rows and periods. Ranges are worked out when first asked for."""

    plan: Plan
    figure: Figure

    @property
    def keys(self) -> tuple[Key, ...]:
        return self.plan.resolved.keys(self.figure)

    @cached_property
    def planned(self) -> Floats:
        return self.plan.planned.rows(self.figure)[..., 0]

    @cached_property
    def modelled(self) -> Floats:
        """What the plan would be with no override at all."""
        return self.plan.modelled.rows(self.figure)[..., 0]

    @cached_property
    def last(self) -> Floats:
        """For each row, in the origin's period."""
        if self.figure == "intake":
            return self.plan.basis.past[:, 0]
        return self.plan.last_year.rows(self.figure)[:, 0, 0]

    @cached_property
    def last_by_stream(self) -> Floats:
        if self.figure == "intake":
            return self.last
        return self.plan.last_year.by_stream(self.figure)[:, 0, 0]

    @cached_property
    def band(self) -> Band:
        return self.band_of(slice(None))

    @cached_property
    def total(self) -> Band:
        return Band.around(self.planned.sum(axis=0), self.plan.sample_paths.total(self.figure).T)

    def band_of(self, rows: Ints | slice) -> Band:
        sample_paths = self.plan.sample_paths.rows(self.figure)[rows]
        return Band.around(self.planned[rows], np.moveaxis(sample_paths, 2, 0))

    def summed(self, parts: Sequence[Ints]) -> Band:
        """Parts by periods. Each part is some streams, whose paths are added up together."""
        point = sums(self.plan.planned.by_stream(self.figure), parts)[..., 0]
        sample_paths = sums(self.plan.sample_paths.by_stream(self.figure), parts)
        return Band.around(point, np.moveaxis(sample_paths, 2, 0))


def sums(by_stream: Floats, parts: Sequence[Ints]) -> Floats:
    """The sum over each part's streams.

    Rounding keeps whole groups whole, after they were shared out among streams.
    """
    rows = np.concatenate([np.zeros(0, np.int64), *parts])
    part = np.repeat(np.arange(len(parts)), [len(own) for own in parts])
    return summed_by(by_stream[rows], part, len(parts)).round(8)


@dataclass(frozen=True, eq=False)
class Plan:
    basis: PlanBasis
    levers: Levers
    rates: Rates
    given: tuple[Figure, ...]
    # Those that apply to this plan's rows and periods.
    overrides: tuple[Override, ...]

    @property
    def scenario(self) -> Scenario:
        return self.levers.scenario

    @property
    def title(self) -> Text:
        return self.scenario.name or BASELINE

    @property
    def forecast(self) -> Forecast:
        """The baseline's."""
        return self.basis.forecast

    @property
    def resolved(self) -> ResolvedInputs:
        return self.basis.resolved

    @property
    def streams(self) -> Scopes:
        return self.basis.streams

    @property
    def periods(self) -> range:
        return self.basis.periods

    @property
    def labels(self) -> list[str]:
        return [self.forecast.calendar.label(period) for period in self.periods]

    @cached_property
    def figures(self) -> Mapping[Figure, Figures]:
        return {figure: Figures(self, figure) for figure in self.given}

    @cached_property
    def modelled(self) -> PlanCalculation:
        resolved = self.resolved
        return PlanCalculation(
            resolved, self.rates, self.levers.intake(), self.periods, resolved.students
        )

    @cached_property
    def planned(self) -> PlanCalculation:
        return self._decided(self.modelled.intake) if self.overrides else self.modelled

    @cached_property
    def sample_paths(self) -> PlanCalculation:
        return self._decided(self.levers.intake(sample_paths=True), self.basis.retention_shocks)

    @cached_property
    def last_year(self) -> PlanCalculation:
        return last_year_of(self.basis.last_resolved, self.basis.fees.amounts, self.forecast.origin)

    @cached_property
    def break_even(self) -> BreakEven | None:
        return break_even(self.planned) if "margin" in self.given else None

    @cached_property
    def course_intake(self) -> Floats:
        return self.planned.by_course(self.planned.intake)[..., 0]

    @cached_property
    def smallest(self) -> Floats:
        """Each course's smallest viable group."""
        return self.resolved.least_in_course(self.resolved.terms["smallest_group"])

    @cached_property
    def flagged(self) -> Bools:
        """Courses by periods: the planned intake itself is under the smallest viable group."""
        return (self.course_intake < self.smallest[:, None]) & self._course_paths.any(axis=2)

    @cached_property
    def below_viable(self) -> Floats:
        """Courses by periods: the chance of that. One that has closed runs no such risk."""
        sample_paths = self._course_paths
        return (sample_paths < self.smallest[:, None, None]).mean(axis=2) * sample_paths.any(axis=2)

    @cached_property
    def extra_groups(self) -> Floats:
        """Courses by periods by paths: first-year groups that are needed beyond those planned."""
        needed = np.ceil(self._course_paths / self.rates.group_sizes[:, 0, :, None])
        return needed - self.planned.groups[:, 0]

    @cached_property
    def one_more_group(self) -> Floats:
        return (self.extra_groups > 0).mean(axis=2)

    def history(self, rows: Ints | None = None) -> tuple[range, Floats, Bools]:
        """Past periods, these streams' intake in each, and where some of that is an estimate."""
        past, stop = self.basis.history, self.periods.start
        own = np.arange(len(past.values)) if rows is None else self.basis.in_panel[rows]
        own, span = own[own >= 0], slice(-max(past.known, 1), None)
        values = past.values[own, span].sum(axis=0)
        values[np.cumsum(values) == 0] = np.nan
        return range(stop - len(values), stop), values, past.estimated[own, span].sum(axis=0) > 0

    def fractional(self, figure: Figure) -> bool:
        """Whether it is shown with decimals."""
        return figure == "posts" or (
            figure in ("intake", "students", "graduates") and not self.forecast.count
        )

    def rests_on_nobody_leaving(self, figure: Figure = "students") -> bool:
        """Whether the figure takes it that nobody leaves, since nothing shows the retention."""
        return figure != "intake" and self.basis.nobody_leaves

    def with_assumption(self, title: Message, figure: Figure) -> Message:
        """The figure's title, which says so if it rests on nobody leaving."""
        assumed = self.rests_on_nobody_leaving(figure)
        return say("{figure}, if nobody leaves", figure=title) if assumed else title

    def before(self, override: Override) -> float:
        """The model's figure, which the override took the place of."""
        figures = self.figures[override.figure]
        row = figures.keys.index(Key(override.name, override.study_year))
        return float(figures.modelled[row, self.periods.index(override.period)])

    @cached_property
    def _course_paths(self) -> Floats:
        return self.sample_paths.by_course(self.sample_paths.intake)

    def _decided(self, intake: Floats, shocks: Floats | None = None) -> PlanCalculation:
        intake, resolved = intake.copy(), self.resolved
        for one in self.overrides:
            if one.figure == "intake":
                # The officer knows where the middle lies; the doubt around it remains.
                cell = self.streams.position[one.name], self.periods.index(one.period)
                moved = intake[cell] - self.modelled.intake[cell] + one.value
                limit = max(self.basis.admission.caps[cell], one.value) if one.value else 0
                intake[cell] = moved.clip(0, limit)
        return PlanCalculation(
            resolved, self.rates, intake, self.periods, resolved.students, self.overrides, shocks
        )


def make_plan(
    study: Study,
    forecast: Forecast,
    responses: Sequence[Response],
    scenario: Scenario | None = None,
) -> Plan:
    """By default on the scenario that the project chose."""
    planning = study.project.planning
    scenario = scenario or planning.named(planning.scenario)
    return plan_on(plan_basis(study, forecast, scenario.openings), responses, scenario)


def plan_on(basis: PlanBasis, responses: Sequence[Response], scenario: Scenario) -> Plan:
    """The scenario's plan. The basis is for this scenario's openings."""
    resolved, periods = basis.resolved, basis.periods
    levers = Levers(basis, effects_in_force(basis, responses, scenario), scenario)
    given = figures_given(resolved, basis.fees.amounts)
    overrides = tuple(
        one
        for one in applicable(basis.study.project.planning.overrides, resolved, given, periods)
        # A programme that the scenario closes takes no one, whatever was decided for it.
        if one.figure != "intake"
        or levers.intake_ratio[resolved.streams.position[one.name], periods.index(one.period)]
    )
    rates = rates_under(scenario, resolved, levers.fees, periods)
    return Plan(basis, levers, rates, given, overrides)
