"""Questions about last year's figures that the plan's arithmetic does not reproduce."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from core.data.scopes import ALL
from core.data.streams import PARTING
from core.planning.basis.differences import SMALL_DIFFERENCE
from core.planning.plan import MONEY, TITLES, Plan
from core.planning.questions.asking import InputQuestion, plan_question
from core.planning.statement import ITEMS, PARTS, Item
from core.planning.tie_out import ROLL, TYPED, TieOut, budget_named, tie_out
from core.project.base import Choice
from core.project.meaning.inquiry import MATERIAL
from core.project.planning import Figure, PlanInputs, ProgrammeInputs
from core.text import Message, joined, say

# How far last year's figures may lie from the office's. Those who repeat are first-years too,
# and few offices' groups and income follow their norms exactly.
_TOLERANCES: dict[Figure, float] = {
    "intake": 0.15,
    "students": 0.1,
    "groups": 0.2,
    # The staff in post may well differ from those needed.
    "posts": 2,
    "revenue": SMALL_DIFFERENCE,
    "cost": SMALL_DIFFERENCE,
}
# The items that come of one rate for each student, and how closely one must explain a gap.
_RATES: dict[Item, str] = {"charges": "charges", "grants": "grant", "student_cost": "student_cost"}
_EXACT = 0.001
# Among many programmes one comes that near by chance, so it must match to a budget's rounding.
_EXACT_FOR_ONE = 5e-5
# Over the revenue.
_MOST_COST = 2
_RESTS_ON: dict[Figure, Message] = {
    "intake": say("It rests on the rows and sheets that are counted."),
    "students": say("It rests on the programmes' length and the retention."),
    "groups": say("It rests on the largest group size."),
    "posts": say("It rests on the students, and the ratio or the hours."),
    "revenue": say("It rests on the fees, who pays them, and the discounts."),
    "cost": say("It rests on the posts, their cost, and the lines of the budget that are counted."),
}


def gaps(plan: Plan) -> Iterator[InputQuestion]:
    lengths = np.isfinite(plan.resolved.given["years"]).any()
    for line, period in _compared(plan):
        tolerance = _TOLERANCES[line.figure]
        if period == plan.forecast.origin and (question := _unbudgeted(plan, line)):
            yield question
            continue
        exact = line.figure == "intake" and line.source != ROLL
        if abs(line.gap) > (MATERIAL if exact else tolerance) and (lengths or line.source == TYPED):
            yield _gap(plan, line, period)


def _compared(plan: Plan) -> Iterator[tuple[TieOut, int]]:
    """Last year's figures. Where the office has no budget for it, the next year's or the last."""
    origin, totals = plan.forecast.origin, plan.basis.study.project.planning.budget_totals
    near = sorted((one for one in totals if abs(one.period - origin) == 1), key=lambda t: t.period)
    budgets = {total.figure: total for total in near}
    for line in tie_out(plan):
        if line.source or not (total := budgets.get(line.figure)):
            yield line, origin
        elif total.period > origin:
            planned = float(plan.figures[line.figure].planned[:, 0].sum())
            yield TieOut(line.figure, planned, total.value, budget_named(total)), total.period
        else:
            period = plan.forecast.calendar.label(total.period)
            source = joined([budget_named(total), period], ", ")
            yield replace(line, stated=total.value, source=source), origin


def losses(plan: Plan) -> Iterator[InputQuestion]:
    """Costs of several times the revenue come from a misread unit, or from fees left out."""
    if "margin" not in plan.given:
        return
    revenue, cost = (plan.figures[figure].last.sum() for figure in ("revenue", "cost"))
    if cost > _MOST_COST * revenue:
        largest = max(PARTS["cost"], key=lambda item: getattr(plan.last_year, item).sum())
        asked = say(
            "Last year's costs come to {cost:,.0f}, most of all {item!q}, and its revenue to "
            "{revenue:,.0f}. Is some income missing, or a cost in another unit?",
            cost=cost,
            revenue=revenue,
            item=ITEMS[largest],
        )
        choices = {"real": say("Go on: I will check them under Plan, Inputs")}
        yield InputQuestion(plan_question("loss", asked, choices, "real", None), lambda _: None)


def retention_gaps(plan: Plan) -> Iterator[InputQuestion]:
    """Where the past intakes, at the retention that is given, do not come to the counted students.

    The plan would then drift from the count with no change of intake.
    """
    resolved, basis, planning = plan.resolved, plan.basis, plan.basis.study.project.planning
    years, rates = resolved.students.shape[1], resolved.retention.rates
    stayed = basis.past[:, 1:years] * rates[:, :-1].cumprod(axis=1)
    judged = (resolved.counted & ~basis.estimated[:, :years] & (resolved.part_of_year > 0))[:, 1:]
    own, counted = stayed[judged].sum(), resolved.students[:, 1:][judged].sum()
    given = ~resolved.retention.estimated[:, :-1][judged]
    inputs = planning.inputs
    terms, cohorts = ([r.but(retention=None) for r in t] for t in (inputs.terms, inputs.cohorts))
    bare = inputs.but(norms=inputs.norms.but(retention=1), terms=terms, cohorts=cohorts)
    near = abs(own - counted) <= _TOLERANCES["students"] * resolved.students.sum()
    if near or not given.any() or bare == inputs:
        return
    asked = say(
        "At the retention that is given, past intakes would leave {own:,.0f} students beyond the "
        "first study year. You count {counted:,.0f}. Which should the plan go by?",
        own=own,
        counted=counted,
    )
    choices = {"given": say("The retention that is given"), "counts": say("My counts of students")}
    yield InputQuestion(
        plan_question("retention", asked, choices, "", None),
        {"counts": planning.but(inputs=bare)}.get,
    )


def _unbudgeted(plan: Plan, line: TieOut) -> InputQuestion | None:
    """Where the whole gap is one rate's, for everyone or for one programme.

    Another body may collect the dormitory's fees, and a joint programme may bring no grant.
    """
    planning, over = plan.basis.study.project.planning, line.worked_out - line.stated
    scopes = {ALL: _EXACT} | {n: _EXACT_FOR_ONE for n in plan.streams.members("programme") if n}
    matches = (
        (item, scope)
        for scope, nearness in (scopes.items() if line.gap > MATERIAL else ())
        for item in _RATES
        if item in PARTS.get(line.figure, ())
        for amounts in [getattr(plan.last_year, item)[plan.streams.rows(scope)]]
        if abs(amounts.sum() - over) < nearness * line.stated
    )
    if (match := next(matches, None)) is None:
        return None
    (item, scope), inputs = match, planning.inputs
    asked = say(
        "{figure}: your {stated:,.0f} ({source}) is the plan's arithmetic without {item!q}, "
        "{amount:,.0f}. Should the plan count that?",
        figure=TITLES[line.figure],
        stated=line.stated,
        source=line.source,
        item=joined([ITEMS[item], scope], ": "),
        amount=over,
    )
    choices, rate = {"no": say("Leave it out"), "yes": say("Count it")}, _RATES[item]
    mended = planning.but(inputs=_without_rate(inputs, rate, scope).but(differences=()))
    return InputQuestion(
        plan_question(f"{rate} last year".replace("_", " "), asked, choices, "no", None),
        {"no": mended, "yes": planning.but(inputs=_differing(inputs, line.figure, 0))}.get,
    )


def _without_rate(inputs: PlanInputs, rate: str, scope: str) -> PlanInputs:
    """The inputs with no such rate at all, or with one of nought for a programme."""

    def without(row: Choice) -> Choice:
        within = scope in (ALL, getattr(row, "programme", ALL).partition(PARTING)[0])
        return row.but(**dict.fromkeys({rate} & type(row).model_fields.keys())) if within else row

    tables = {name: [*map(without, getattr(inputs, name))] for name in ("terms", "last_rates")}
    if scope:
        terms = {row.programme: row for row in inputs.but(**tables).terms}
        terms[scope] = terms.get(scope, ProgrammeInputs(programme=scope)).but(**{rate: 0})
        tables["terms"] = [*terms.values()]
    return inputs.but(norms=without(inputs.norms), **tables)


def _differing(inputs: PlanInputs, figure: Figure, by: float) -> PlanInputs:
    return inputs.but(differences=[*(dict(inputs.differences) | {figure: by}).items()])


def _discount_closing(plan: Plan, line: TieOut, period: int) -> float:
    """The discount on fees that would give the office's revenue. 0 if there is one already."""
    year = plan.last_year if period == plan.forecast.origin else plan.planned
    fees = year.gross_fees[:, 0].sum() * (not plan.resolved.terms["discount"].any())
    return round(float((line.worked_out - line.stated) / fees), 4) if fees else 0


def _gap(plan: Plan, line: TieOut, period: int) -> InputQuestion:
    planning = plan.basis.study.project.planning
    asked = say(
        "{figure} in {period}: the plan's arithmetic gives {own:,.0f}, and your figure is "
        "{stated:,.0f} ({source}). {cause}",
        figure=TITLES[line.figure],
        period=plan.forecast.calendar.label(period),
        own=line.worked_out,
        stated=line.stated,
        source=line.source,
        cause=_RESTS_ON[line.figure],
    )
    choices, inputs = {"plan": say("My figure counts something else: go on")}, planning.inputs
    mended: dict[str, PlanInputs] = {}

    differing = partial(_differing, inputs, line.figure)
    if line.figure in MONEY and period == plan.forecast.origin and inputs.norms.keep_to_budget:
        keep = {"mine": say("Keep to my figure: the difference counts in every year")}
        choices = keep | choices if line.kept else choices | keep
        mended |= {"plan": differing(0)} if line.kept else {}
        mended |= {} if line.kept else {"mine": differing(round(line.stated - line.worked_out))}
    if line.source == ROLL:
        choices["intakes"] = say("Leave those students out, and go by the past intakes")
        cohorts = [one.but(students=None) for one in inputs.cohorts]
        mended["intakes"] = inputs.but(censuses=(), cohorts=cohorts)
    elif line.figure == "revenue" and 0 < (share := _discount_closing(plan, line, period)) < 1:
        choices["discount"] = say("Students get {share:.0%} off on average", share=share)
        terms = {row.programme: row for row in inputs.terms}
        terms[ALL] = terms.get(ALL, ProgrammeInputs(programme=ALL)).but(discount=share)
        mended["discount"] = inputs.but(terms=terms.values(), differences=())
    return InputQuestion(
        plan_question(f"{line.figure} last year", asked, choices, next(iter(choices)), None),
        lambda choice: planning.but(inputs=mended[choice]) if choice in mended else None,
    )
