"""What every export of the plan draws on."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from core.data.arrays import Floats, Ints
from core.data.streams import Label
from core.errors import InputError
from core.exporting.listing import Style
from core.forecasting.forecast import Band
from core.planning.approval import PlanAgainstActual, approval_of, latest_review
from core.planning.basis.plan_basis import plan_basis
from core.planning.plan import Plan, plan_on, sums
from core.planning.subtotals import breakdowns, parts_of
from core.planning.tie_out import tie_out
from core.planning.wording import standing
from core.project.planning import Approval, Figure
from core.project.study import Study
from core.results import Results, fingerprint
from core.text import Message, joined, say


@dataclass(frozen=True, eq=False)
class Subtotals:
    """One figure for each member of one label."""

    figure: Figure
    label: Label
    names: tuple[str, ...]
    parts: tuple[Ints, ...]
    last: Floats
    band: Band

    @property
    def shared_out(self) -> bool:
        """Whether groups were split between its members."""
        return self.figure == "groups" and bool((self.band.point % 1).any())


@dataclass(frozen=True, eq=False)
class Report:
    name: str
    day: date
    study: Study
    results: Results
    plan: Plan
    # The baseline, then each scenario.
    scenarios: tuple[Plan, ...]

    @property
    def title(self) -> Message:
        return say(
            "Intake plan: {name}", name=self.plan.resolved.inputs.norms.institution or self.name
        )

    @cached_property
    def approval(self) -> Approval | None:
        return approval_of(self.plan)

    @property
    def subtitle(self) -> Message:
        return say(
            "{standing} Built on {scenario!q}. Exported on {day}.",
            standing=standing(self.plan, self.approval),
            scenario=self.plan.title,
            day=self.day,
        )

    @cached_property
    def review(self) -> PlanAgainstActual | None:
        return latest_review(self.study)

    @cached_property
    def subtotals(self) -> tuple[Subtotals, ...]:
        return tuple(one for figure in self.plan.given for one in subtotals_of(self.plan, figure))


def make_report(
    name: str, study: Study, results: Results, day: date, picked: Collection[str] | None = None
) -> Report:
    """With every scenario, or else with those `picked` and the one that the plan is built on."""
    if results.fingerprint != fingerprint(study):
        raise InputError(say("The inputs have changed since the last Run. Run again, then export."))
    planning, main = study.project.planning, results.main
    shown = (
        s for s in planning.scenarios if picked is None or s.name in (*picked, planning.scenario)
    )
    scenarios = (planning.named(""), *shown)
    grounds = {o: plan_basis(study, main.forecast, o) for o in {s.openings for s in scenarios}}
    plans = {s.name: plan_on(grounds[s.openings], main.responses, s) for s in scenarios}
    return Report(name, day, study, results, plans[planning.scenario], tuple(plans.values()))


def subtotals_of(plan: Plan, figure: Figure, every: bool = False) -> Iterator[Subtotals]:
    """A programme that is one of the figure's own rows gets a subtotal only with `every`."""
    figures = plan.figures[figure]
    own = set() if every or figure in ("hours", "posts") else {key.name for key in figures.keys}
    for label in breakdowns(plan.streams):
        parts = {
            name: rows
            for name, rows in parts_of(label).items()
            if label.kind != "programme" or name not in own
        }
        if parts:
            rows = tuple(parts.values())
            last = sums(figures.last_by_stream, rows)
            yield Subtotals(figure, label, tuple(parts), rows, last, figures.summed(rows))


def figure_style(plan: Plan, figure: Figure) -> Style:
    return "decimal" if plan.fractional(figure) else "whole"


def last_heading(plan: Plan) -> str:
    return plan.forecast.calendar.label(plan.forecast.origin)


def last_year_told(plan: Plan) -> Message:
    if np.any(plan.basis.estimated[:, 0]):
        return say(
            "The figures of {period} are estimates, worked out by the plan's rules.",
            period=last_heading(plan),
        )
    told = say(
        "The intake of {period} is as counted. Its other figures follow by the plan's rules.",
        period=last_heading(plan),
    )
    money = tie_out(plan, ("revenue", "cost"))
    kept = any(line.kept for line in money) and all(one.kept or not one.notable for one in money)
    return joined([told, say("They keep to the budget.") if kept else ""])
