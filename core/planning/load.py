"""The plan's arithmetic: from intake to students, groups, hours, posts and money."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.data.arrays import Floats, Ints, summed_by
from core.planning.basis.fees import PAST
from core.planning.basis.income import budgeted
from core.planning.basis.resolved import Key, ResolvedInputs
from core.planning.basis.rounding import whole_students
from core.project.planning import DERIVED, RISES, Figure, Override

# Few enough for their paths to stay in the processor's cache.
_LESSONS_AT_ONCE = 200


@dataclass(frozen=True, eq=False)
class Rates:
    """What a scenario may change from period to period."""

    # Streams by study years by periods: the share that goes on, into that period.
    retention: Floats
    # Courses by study years by periods.
    group_sizes: Floats
    # Streams by periods, from `PAST` periods before the first.
    fees: Floats
    # Streams by periods: the discounts and scholarships, over those of the inputs.
    relief: Floats


class Budgets(NamedTuple):
    """Streams by periods. Scholarships are split by each period's fees, the others by students."""

    scholarships: Floats
    overheads: Floats
    other_income: Floats
    revenue_difference: Floats
    cost_difference: Floats


def figures_given(resolved: ResolvedInputs, fees: Floats) -> tuple[Figure, ...]:
    """Those that the inputs allow."""
    lessons, terms = resolved.lessons, resolved.terms
    hours, posts = lessons.in_hours, bool(lessons.departments and lessons.per_post)
    revenue = bool((terms["paying"] @ fees).any() or terms["grant"] @ resolved.income.granted)
    revenue |= bool(terms["charges"].any()) or any(b.other_income for b in resolved.inputs.budgets)
    overheads = any(budget.overheads for budget in resolved.inputs.budgets)
    overheads |= revenue and resolved.inputs.norms.overhead_share > 0
    cost = bool(lessons.hourly_cost.any() or terms["student_cost"].any() or overheads)
    wanted: dict[Figure, bool] = {
        "graduates": resolved.students.shape[1] > 1,
        "groups": True,
        "hours": hours,
        "posts": posts,
        "revenue": revenue,
        "cost": cost,
        "margin": revenue and cost,
    }
    return "intake", "students", *(figure for figure in wanted if wanted[figure])


@dataclass(frozen=True, eq=False)
class PlanCalculation:
    """The plan's arithmetic on one set of intakes and rates.

    Every array ends in periods by paths, and is worked out only when it is asked for. An
    overridden figure carries on into those that follow from it.
    """

    resolved: ResolvedInputs
    rates: Rates
    # Streams by periods by paths.
    intake: Floats
    periods: range
    # Streams by study years, in the period before the first.
    before: Floats
    overrides: Sequence[Override] = ()
    # Each path's departure from the retention rates.
    shocks: Floats | None = None
    # The first period's distance from that of the latest intake.
    ahead: int = 1

    def rows(self, figure: Figure) -> Floats:
        """A row for each of the figure's keys."""
        if figure == "students":
            return self.students[self.resolved.part_of_year > 0]
        return (
            self.groups[self.resolved.course_years] if figure == "groups" else getattr(self, figure)
        )

    def by_stream(self, figure: Figure) -> Floats:
        """A figure for each stream.

        Groups are shared out by students, and a department's posts by the hours taught.
        """
        if figure == "students":
            return self.enrolled
        if figure == "groups":
            return self.groups.sum(axis=1)[self.resolved.course] * self._share_of_course
        if figure == "hours":
            return self._shared_out(self.hours)
        return self._posts_by_stream if figure == "posts" else getattr(self, figure)

    def total(self, figure: Figure) -> Floats:
        return (self.enrolled if figure == "students" else self.rows(figure)).sum(axis=0)

    @cached_property
    def students(self) -> Floats:
        """Streams by study years."""
        held = (self.resolved.part_of_year > 0)[..., None]
        students = np.empty((*self.before.shape, *self.intake.shape[1:]))
        before, position = self.before[..., None], self.resolved.streams.position
        for step, period in enumerate(self.periods):
            going_on = self.rates.retention[:, :-1, step, None]
            if self.shocks is not None:
                # Transfers may lift a rate over 100%, but chance alone does not.
                most = np.inf if self.resolved.retention.transfers else np.maximum(going_on, 1)
                going_on = (going_on + self.shocks[:, :-1, step]).clip(0, most)
            students[:, 1:, step] = whole_students(before[:, :-1] * (going_on * held[:, 1:]))
            students[:, 0, step] = self.intake[:, step]
            for one in self.overrides:
                if (one.figure, one.period) == ("students", period):
                    students[position[one.name], one.study_year - 1, step] = one.value
            before = students[:, :, step]
        return students

    @cached_property
    def enrolled(self) -> Floats:
        return self.students.sum(axis=1)

    @cached_property
    def graduates(self) -> Floats:
        """Those in their last study year, who are due to finish at the period's end."""
        return self.students[np.arange(len(self.before)), self.resolved.last_years]

    @cached_property
    def course_students(self) -> Floats:
        return self.by_course(self.students)

    def by_course(self, values: Floats) -> Floats:
        courses = len(self.resolved.courses)
        return (
            values if courses == len(values) else summed_by(values, self.resolved.course, courses)
        )

    @cached_property
    def groups(self) -> Floats:
        """Courses by study years."""
        groups = self.course_students / self.rates.group_sizes[..., None]
        np.ceil(groups, out=groups)
        for one in self.overrides:
            if one.figure == "groups":
                course, step = self.resolved.courses.index(one.name), self.periods.index(one.period)
                groups[course, one.study_year - 1, step] = one.value
        return groups

    @cached_property
    def lesson_hours(self) -> Floats:
        lessons = self.resolved.lessons
        hours = np.empty((len(lessons.course), *self.intake.shape[1:]))
        for first in range(0, len(hours), _LESSONS_AT_ONCE):
            some = slice(first, first + _LESSONS_AT_ONCE)
            cohorts = lessons.course[some], lessons.year[some]
            hours[some] = self.groups[cohorts] * lessons.per_group[some, None, None]
            hours[some] += self.course_students[cohorts] * lessons.per_student[some, None, None]
        return hours

    @cached_property
    def taught_hours(self) -> Floats:
        """For each department, before any override of its hours."""
        lessons = self.resolved.lessons
        return summed_by(self.lesson_hours, lessons.department, len(lessons.departments))

    @cached_property
    def hours(self) -> Floats:
        return self._overridden("hours", self.taught_hours.copy())

    @cached_property
    def posts(self) -> Floats:
        step = self.resolved.inputs.norms.post_step
        steps = np.round(self.hours / (self.resolved.lessons.per_post or np.inf) / step, 9)
        return self._overridden("posts", np.ceil(steps) * step)

    @cached_property
    def full_years(self) -> Floats:
        """Each stream's students, with a short last year counted in part."""
        return np.einsum("sytf,sy->stf", self.students, self.resolved.part_of_year)

    @cached_property
    def gross_fees(self) -> Floats:
        resolved = self.resolved
        years_ago = np.arange(self.before.shape[1]) * resolved.inputs.norms.fixed_at_entry
        paid_at = PAST + np.arange(len(self.periods)) - years_ago[:, None]
        paid = resolved.part_of_year * resolved.income.fee_scale * resolved.terms["paying"][:, None]
        each = self.rates.fees[:, paid_at] * paid[..., None]
        return np.einsum("sytf,syt->stf", self.students, each)

    @cached_property
    def budgets(self) -> Budgets:
        inputs, streams = self.resolved.inputs, self.resolved.streams
        if not (inputs.budgets or inputs.differences):
            return Budgets(*np.zeros((len(Budgets._fields), *self.intake.shape[:2])))
        fees, students = self.gross_fees.mean(axis=2), self.enrolled.mean(axis=2)
        shares, differences = (students + 1e-9) / (students + 1e-9).sum(0), dict(inputs.differences)
        return Budgets(
            budgeted(inputs, "scholarships", streams, fees, self.periods),
            budgeted(inputs, "overheads", streams, students, self.periods),
            budgeted(inputs, "other_income", streams, students, self.periods),
            differences.get("revenue", 0) * shares,
            differences.get("cost", 0) * shares,
        )

    @cached_property
    def other_income(self) -> Floats:
        return np.broadcast_to(self.budgets.other_income[..., None], self.intake.shape)

    @cached_property
    def revenue_difference(self) -> Floats:
        return np.broadcast_to(self.budgets.revenue_difference[..., None], self.intake.shape)

    @cached_property
    def cost_difference(self) -> Floats:
        return np.broadcast_to(self.budgets.cost_difference[..., None], self.intake.shape)

    @cached_property
    def scholarships(self) -> Floats:
        """With the discounts."""
        discounts = self.gross_fees * self.resolved.terms["discount"][:, None, None]
        return (discounts + self.budgets.scholarships[..., None]) * self.rates.relief[..., None]

    @cached_property
    def grants(self) -> Floats:
        resolved, income = self.resolved, self.resolved.income
        granted = self.full_years * income.granted[:, None, None]
        if len(rows := np.flatnonzero(np.isfinite(income.grant_places))):
            cohorts = self.students[rows] * income.granted[rows, None, None, None]
            cohorts = np.minimum(cohorts, income.grant_places[rows, None, None, None])
            granted[rows] = np.einsum("sytf,sy->stf", cohorts, resolved.part_of_year[rows])
        return granted * np.outer(resolved.terms["grant"], self.level("grant"))[..., None]

    @cached_property
    def charges(self) -> Floats:
        return self.full_years * self.resolved.terms["charges"][:, None, None]

    @cached_property
    def revenue(self) -> Floats:
        fees = self.gross_fees - self.scholarships
        fixed = (self.budgets.other_income + self.budgets.revenue_difference)[..., None]
        return self._overridden("revenue", fees + self.charges + self.grants + fixed)

    def years_of_rise(self, name: str) -> Ints:
        """For each period, how long ago an input of `RISES` was given.

        That is in the year of the latest intake, unless a later year has a figure of its own.
        """
        inputs, origin = self.resolved.inputs, self.periods.start - self.ahead
        dated = [one.period or origin for one in inputs.budgets if getattr(one, name, None)]
        dated += [origin + 1 for one in inputs.last_rates if getattr(one, name, None) is not None]
        return np.array([p - max([origin, *(d for d in dated if d <= p)]) for p in self.periods])

    def level(self, name: str) -> Floats:
        """For each period, an input of `RISES` over the one that is given."""
        return (1.0 + getattr(self.resolved.inputs.norms, RISES[name])) ** self.years_of_rise(name)

    @cached_property
    def staff_cost(self) -> Floats:
        lessons = self.resolved.lessons
        if not lessons.hourly_cost.any():
            return np.zeros(self.intake.shape)
        costs = np.outer(np.nan_to_num(lessons.post_cost), self.level("post_cost"))
        return self._shared_out(self.posts * costs[..., None])

    @cached_property
    def student_cost(self) -> Floats:
        each = np.outer(self.resolved.terms["student_cost"], self.level("student_cost"))
        return self.full_years * each[..., None]

    @cached_property
    def overheads(self) -> Floats:
        norms = self.resolved.inputs.norms
        on_costs = norms.overhead_rate * (self.staff_cost + self.student_cost)
        budget = self.budgets.overheads * self.level("overheads")
        return budget[..., None] + on_costs + norms.overhead_share * self.revenue

    @cached_property
    def cost(self) -> Floats:
        direct = self.staff_cost + self.student_cost
        return self._overridden("cost", direct + self.overheads + self.cost_difference)

    @cached_property
    def margin(self) -> Floats:
        return self.revenue - self.cost

    def lesson_shares(self, amounts: Floats) -> Floats:
        """Each department's amount, split among its lessons: by hours, or evenly if it has none."""
        department, idle = self.resolved.lessons.department, self.taught_hours == 0
        shares = (amounts / np.where(idle, 1, self.taught_hours))[department]
        shares *= self.lesson_hours
        if (amounts * idle).any():
            shares += (amounts * idle / np.bincount(department)[:, None, None])[department]
        return shares

    @cached_property
    def _posts_by_stream(self) -> Floats:
        return self._shared_out(self.posts)

    def _shared_out(self, amounts: Floats) -> Floats:
        resolved = self.resolved
        courses = summed_by(
            self.lesson_shares(amounts), resolved.lessons.course, len(resolved.courses)
        )
        return courses[resolved.course] * self._share_of_course

    @cached_property
    def _share_of_course(self) -> Floats | float:
        course = self.resolved.course
        if len(self.resolved.courses) == len(course):
            return 1.0
        together = self.by_course(self.enrolled)[course]
        evenly = np.broadcast_to(1 / np.bincount(course)[course, None, None], together.shape)
        return np.divide(self.enrolled, together, out=evenly.copy(), where=together > 0)

    def _overridden(self, figure: Figure, values: Floats) -> Floats:
        for one in self.overrides:
            if one.figure == figure:
                row = self.resolved.keys(figure).index(Key(one.name))
                values[row, self.periods.index(one.period)] = one.value
        return values


def last_year_of(resolved: ResolvedInputs, fees: Floats, origin: int) -> PlanCalculation:
    """The origin's period by the same rules, from its students, fees and rates."""
    fees = np.pad(fees, ((0, 0), (1, 0)), mode="edge")
    sizes = resolved.least_in_course(resolved.group_sizes[..., None])
    rates = Rates(np.ones((*resolved.students.shape, 1)), sizes, fees, np.ones((len(fees), 1)))
    before, first_years = np.roll(resolved.students, -1, axis=1), resolved.students[:, :1, None]
    return PlanCalculation(resolved, rates, first_years, range(origin, origin + 1), before, ahead=0)


def applicable(
    overrides: Sequence[Override],
    resolved: ResolvedInputs,
    figures: Sequence[Figure],
    periods: range,
) -> tuple[Override, ...]:
    """Those that have a row and a period in this plan, under the rows' present names."""
    rows = {figure: set(resolved.keys(figure)) for figure in {o.figure for o in overrides}}
    renamed = (
        one
        if one.figure in ("hours", "posts")
        else one.but(name=resolved.streams.present(one.name))
        for one in overrides
        if one.figure in figures and one.figure not in DERIVED and one.period in periods
    )
    return tuple(one for one in renamed if Key(one.name, one.study_year) in rows[one.figure])
