"""The plan's own arithmetic on last year, beside the office's figures, and the bridge on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from core.data.arrays import Floats, carry_forward, is_count
from core.data.scopes import Scopes
from core.data.statuses import Status
from core.forecasting.forecast import Forecast
from core.planning.basis.fees import PAST
from core.planning.basis.lessons import is_grade
from core.planning.load import PlanCalculation
from core.planning.plan import TITLES, Plan, make_plan
from core.planning.scenarios import rates_under
from core.project.kinds import NO_INTAKE, FigureKind
from core.project.meaning.inquiry import MATERIAL
from core.project.plan_updates import with_inputs
from core.project.planning import (
    RISES,
    BudgetTotal,
    Census,
    Cohort,
    Figure,
    PlanInputs,
    Planning,
    Scenario,
)
from core.project.study import Study
from core.text import Message, joined, say

HEADLINES: tuple[Figure, ...] = ("intake", "students", "groups", "posts", "revenue", "cost")
# The columns that state a figure for each year.
_STATED_BY: Mapping[Figure, FigureKind] = {
    "students": "students",
    "posts": "staff",
    "revenue": "income",
}
# Posts are rounded up, so even right inputs leave a small gap.
_TIED, _NOTABLE = 0.01, 0.05
TYPED = say("Typed by you")
ROLL = say("Students by study year")
# The steps of a bridge, in the order in which they are taken.
CAUSES = (
    say("Earlier intakes, retention and budgets"),
    say("Demand"),
    say("Places"),
    say("The season's counts"),
    say("Fees"),
    say("Pay, costs and other rates"),
    say("Scenario"),
    say("Overrides"),
)


@dataclass(frozen=True)
class TieOut:
    figure: Figure
    # By the plan's arithmetic.
    worked_out: float
    # NaN where neither the workbook nor the user gives it.
    stated: float
    source: Message | str
    # What the plan adds to its arithmetic, to keep to the office's budget.
    difference: float = 0
    # The stated figure is the budget's, with its scholarships taken off.
    less_aid: bool = False

    @property
    def ties(self) -> bool:
        return abs(self.gap) < _TIED

    @property
    def notable(self) -> bool:
        """Whether the gap is worth a look."""
        return abs(self.gap) > _NOTABLE

    @property
    def kept(self) -> bool:
        """Whether the difference is what brings the plan to the stated figure."""
        return bool(self.difference) and abs(self.worked_out + self.difference - self.stated) < 1

    @property
    def gap(self) -> float:
        """As a share of the stated figure."""
        return self.worked_out / self.stated - 1 if self.stated else np.nan


@dataclass(frozen=True, eq=False)
class BridgeStep:
    cause: Message
    # For each planned period: what it adds to last year's figure.
    change: Floats


@lru_cache(maxsize=4)
def standing_plan(study: Study) -> Plan | None:
    """The plan if each programme took what it last did. It needs no Run. None with no intake."""
    panel, project = study.panel, study.project
    target = next(reversed(project.recipe.targets), "")
    if not target or target in project.recipe.holding(*NO_INTAKE) or not panel.periods_with(target):
        return None
    origin = panel.periods_with(target)[-1]
    history = panel.per_stream(target)[:, : origin + 1 - panel.start]
    running = study.statuses[:, history.shape[1] - 1] != Status.NOT_ON_OFFER
    rows = np.flatnonzero(running & np.isfinite(history).any(axis=1))
    if not len(rows) or panel.variable(target).categories:
        return None
    last = carry_forward(history[rows])[:, -1]
    point = np.repeat(last[:, None], project.recipe.horizon, axis=1)
    forecast = Forecast(
        target=target,
        model="last-value",
        calendar=panel.calendar,
        origin=origin,
        count=is_count(history),
        streams=tuple(panel.streams[row] for row in rows),
        faculties=tuple(panel.faculties[row] for row in rows),
        history=history[rows],
        last=last,
        point=point,
        paths=point[None],
        totals=(),
        contributions=(),
        weights=(),
        notes=(),
    )
    bare = project.but(
        season=project.season.but(feeds_plan=False), planning=project.planning.but(overrides=())
    )
    return make_plan(study.deciding(bare), forecast, (), Scenario(name=""))


def with_typed(study: Study, inputs: PlanInputs) -> Planning:
    """The differences to the budget stay as they are, so that what is typed moves the plan."""
    plan = standing_plan(study) if study.project.planning.budget_totals else None
    differences = plan.resolved.inputs.differences if plan else ()
    return with_inputs(study, inputs.but(differences=differences))


def tie_out(plan: Plan, figures: Sequence[Figure] = HEADLINES) -> list[TieOut]:
    """For each of the figures that the inputs allow."""
    differences = dict(plan.resolved.inputs.differences)
    totals = plan.basis.study.project.planning.budget_totals

    def line(figure: Figure) -> TieOut:
        last, added = float(plan.figures[figure].last.sum()), differences.get(figure, 0)
        stated, source = _stated(plan, figure)
        less_aid = any(
            one.less_aid and (one.figure, one.value) == (figure, stated) for one in totals
        )
        return TieOut(figure, last - added, stated, source, added, less_aid)

    return [line(figure) for figure in figures if figure in plan.given]


def tie_out_told(plan: Plan) -> Message:
    def told(line: TieOut) -> Message:
        own = say("{figure} {value:,.0f}", figure=TITLES[line.figure], value=line.worked_out)
        if line.kept:
            return say(
                "{own} (the plan keeps to yours: {stated:,.0f})", own=own, stated=line.stated
            )
        return (
            say("{own} (yours: {stated:,.0f})", own=own, stated=line.stated) if line.source else own
        )

    period = plan.forecast.calendar.label(plan.forecast.origin)
    figures = joined(map(told, tie_out(plan)), ", ")
    return say("{period} by the plan's own arithmetic: {figures}.", period=period, figures=figures)


def budget_named(total: BudgetTotal) -> Message | str:
    name = total.sheets if total.written else say("The lines of {name!q}", name=total.sheets)
    return say("{source}, less scholarships", source=name) if total.less_aid else name


def _counted_once(counts: Sequence[Census | Cohort], streams: Scopes) -> float:
    """Their sum, without those that lie inside a wider count of the same study year."""
    total, covered = 0.0, set[tuple[int, int]]()
    for count in sorted(counts, key=lambda one: -len(streams.rows(one.programme))):
        own = {(row, count.study_year) for row in streams.rows(count.programme).tolist()}
        total += 0 if own and own <= covered else count.students or 0
        covered |= own
    return total


def _in_post(plan: Plan) -> float | None:
    """The departments' staff, or else the one count of everyone's, or else their grades."""
    inputs, by_department = plan.resolved.inputs, plan.resolved.lessons.in_post
    if np.isfinite(by_department).all():
        return float(by_department.sum())
    everyone = [
        row for row in inputs.staff if row.in_post and not (row.programme or row.department)
    ]
    taught = {line.department for line in inputs.teaching}
    staff = everyone or [row for row in inputs.staff if is_grade(row, taught)]
    return sum(row.in_post or 0 for row in staff) if staff else None


def _on_roll(plan: Plan, figure: Figure) -> float | None:
    """The students, or for the intake the first-years. None unless the roll has everyone."""
    inputs, origin = plan.resolved.inputs, plan.forecast.origin
    roll: list[Census | Cohort] = [c for c in inputs.censuses if c.period == origin]
    roll = roll or [*inputs.cohorts] * (not plan.basis.since)
    counts = [c for c in roll if c.students and (figure == "students" or c.study_year == 1)]
    whole = plan.resolved.counted[plan.basis.past[:, 0] > 0, 0].all()
    # Its first-years show that it has everyone, even if some stand under other names.
    first = _counted_once([c for c in roll if c.study_year == 1], plan.streams)
    whole = whole or np.isclose(first, plan.basis.past[:, 0].sum(), rtol=MATERIAL)
    return _counted_once(counts, plan.streams) if counts and whole else None


def _stated(plan: Plan, figure: Figure) -> tuple[float, Message | str]:
    study, origin = plan.basis.study, plan.forecast.origin
    panel, project = study.panel, study.project
    for one in project.stated:
        if (one.figure, one.period) == (figure, panel.calendar.label(origin)):
            return one.value, TYPED
    for total in project.planning.budget_totals:
        if (total.figure, total.period) == (figure, origin):
            return total.value, budget_named(total)
    if figure == "posts" and (in_post := _in_post(plan)) is not None:
        return in_post, say("Staff in post")
    if figure in ("intake", "students") and (counted := _on_roll(plan, figure)) is not None:
        return counted, ROLL
    names = project.recipe.holding(_STATED_BY[figure]) if figure in _STATED_BY else []
    names = [name for name in names if not project.recipe.factor(name).study_year]
    for name in (name for name in names if name not in project.recipe.targets):
        variable = study.imported.variable(name) if name in study.imported.names else None
        if variable and variable.cells is not None and origin in study.imported.periods:
            # A faculty's figure reaches each of its streams, and counts once.
            column = origin - study.imported.start
            once = np.unique(variable.cells[:, column], axis=0, return_index=True)[1]
            if total := np.nansum(variable.values[once, column]):
                return float(total), name
    on_books = plan.basis.roll.students[:, -1]
    if figure == "students" and np.isfinite(on_books[plan.basis.past[:, 0] > 0]).all():
        return float(np.nansum(on_books)), TITLES["students"]
    return np.nan, ""


def bridge(plan: Plan, figure: Figure) -> list[BridgeStep]:
    """From last year's figure to each planned one, with one input put in after another."""
    basis, resolved, periods = plan.basis, plan.resolved, plan.periods
    fees = basis.fees.amounts
    frozen = np.where(np.arange(fees.shape[1]) < PAST, fees, fees[:, PAST - 1 : PAST])
    rates = rates_under(Scenario(name=""), resolved, frozen, periods)
    same = np.repeat(basis.past[:, :1, None], len(periods), axis=1)
    last_rates = plan.last_year.resolved
    norms = last_rates.inputs.norms.but(**dict.fromkeys(RISES.values(), 0))
    unraised = replace(last_rates, inputs=last_rates.inputs.but(norms=norms))
    unraised = resolved if unraised.inputs == resolved.inputs else unraised
    level = PlanCalculation(unraised, rates, same, periods, resolved.students)
    wanted, capped, placed = (replace(level, intake=one) for one in basis.intake_by_steps)
    paid = replace(placed, rates=replace(rates, fees=fees))
    raised = paid if unraised is resolved else replace(paid, resolved=resolved)
    stages = (level, wanted, capped, placed, paid, raised, plan.modelled, plan.planned)
    last = np.full(len(periods), plan.figures[figure].last.sum())
    totals = [last, *(working.total(figure)[:, 0] for working in stages)]
    steps = map(BridgeStep, CAUSES, np.diff(totals, axis=0).round(6))
    return [step for step in steps if step.change.any()]
