"""Questions about inputs that are out of line with their neighbours, or in another unit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from core.data.arrays import Floats
from core.planning.basis.fees import PAST
from core.planning.plan import Plan
from core.planning.questions.asking import InputQuestion, plan_question
from core.planning.tie_out import tie_out
from core.planning.wording import EVERYONE
from core.project.meaning.inquiry import MATERIAL
from core.project.plan_forms import CENSUSES, FEES, PROGRAMMES, STUDENTS, Form
from core.project.planning import PlanInputs, Planning, ProgrammeInputs
from core.project.questions import figure_in
from core.text import say

# An input this many times its neighbours', or this small a part, has a digit too many or too few.
_DIGIT = 5
# A fee that is this many times last year's is in another unit or currency.
_FEE_LEAP = 1.8
# No year of study costs so little in any currency.
_LEAST_FEE = 50
# Among fewer figures, none is usual.
_LEAST_COMPARED = 3
_MOVES = {"tuition": "revenue", "student_cost": "cost", "group_size": "groups"}
_RIGHT = say("It is right")


def slips(plan: Plan) -> list[InputQuestion]:
    return [*_out_of_line(plan), *_fee_units(plan), *_scholarship_units(plan)]


def _scholarship_units(plan: Plan) -> Iterator[InputQuestion]:
    """Budgets that each come to no more than one student's fee may be each student's."""
    planning, streams = plan.basis.study.project.planning, plan.streams
    inputs, fees = planning.inputs, plan.basis.fees.amounts[:, PAST]
    latest = sorted((b for b in inputs.budgets if b.scholarships), key=lambda b: b.period or 0)
    shares = {
        b.programme: (b.scholarships or 0) / max(fees[streams.rows(b.programme)].max(initial=0), 1)
        for b in latest
    }
    if not shares or max(shares.values()) > 1:
        return
    asked = say(
        "Scholarships of {amount:,.0f} are less than one student's fee. What are they?",
        amount=latest[-1].scholarships or 0,
    )
    choices = {
        "each": say("What each paying student gets on average"),
        "all": say("The whole budget"),
        "ignore": say("Leave them out"),
    }
    terms = {row.programme: row for row in inputs.terms}
    each = {
        s: terms.get(s, ProgrammeInputs(programme=s)).but(discount=share)
        for s, share in shares.items()
    }
    without = inputs.but(budgets=[b.but(scholarships=None) for b in inputs.budgets])
    mended = {"each": without.but(terms=(terms | each).values()), "ignore": without}
    yield InputQuestion(
        plan_question("scholarships", asked, choices, "all", None),
        lambda choice: planning.but(inputs=mended[choice]) if choice in mended else None,
    )


def _out_of_line(plan: Plan) -> Iterator[InputQuestion]:
    """Caps and students are held against the intake that they go with."""
    inputs, past = plan.basis.study.project.planning.inputs, plan.basis.past
    checked = [(PROGRAMMES, name) for name in ("tuition", "cap", "group_size", "student_cost")]
    tied = {line.figure for line in tie_out(plan) if line.ties}
    # The office's own total bears out an input, however unusual.
    proved = {name for name, figure in _MOVES.items() if figure in tied}
    checked = [one for one in (*checked, (FEES, "tuition")) if one[1] not in proved]
    for form, name in [*checked, (STUDENTS, "students"), (CENSUSES, "students")]:
        rows = [row for row in getattr(inputs, form.name) if getattr(row, name)]
        rows = [r for r in rows if form is not CENSUSES or r.period == plan.forecast.origin]
        if len(rows) < _LEAST_COMPARED:
            continue
        ages = [getattr(row, "study_year", 1) - 1 for row in rows]
        sizes = np.array(
            [
                past[plan.streams.rows(r.programme), age].sum()
                for r, age in zip(rows, ages, strict=True)
            ]
        )
        values = np.array([getattr(row, name) for row in rows], dtype=float)
        scales = sizes if name in ("cap", "students") else np.ones(len(rows))
        levels = np.divide(values, scales, out=np.full(len(rows), np.nan), where=sizes > 0)
        if np.isfinite(levels).sum() < _LEAST_COMPARED:
            continue
        for at in _far_from_all(levels):
            usual = np.nanmedian(np.delete(levels, at)) * scales[at]
            share = max(sizes[at], values[at] * (name == "students")) / past[:, 0].sum()
            # A high cap binds nobody, and a last study year may hold only those who repeat.
            idle = values[at] > usual if name == "cap" else False
            idle |= name == "students" and values[at] < usual and _is_last(rows, rows[at])
            if share * max(values[at] / usual, 1) >= MATERIAL and not idle:
                yield _slip(plan, form, name, rows[at], usual)


def _far_from_all(levels: Floats) -> list[int]:
    """The lowest and the highest, if a digit parts them from the middle and a wide gap from all."""
    order = np.argsort(levels)[: np.isfinite(levels).sum()].tolist()
    middle = np.nanmedian(levels)
    ends = ((order[0], order[1]), (order[-1], order[-2]))
    return [
        end
        for end, beside in ends
        if abs(np.log(levels[end] / middle)) >= np.log(_DIGIT)
        and abs(np.log(levels[end] / levels[beside])) >= np.log(_DIGIT / 2)
    ]


def _is_last(rows: Sequence[Any], row: Any) -> bool:
    years = [other.study_year for other in rows if other.programme == row.programme]
    return bool(row.study_year == max(years) > 2 and row.students < 5)


def _slip(plan: Plan, form: Form, name: str, row: Any, usual: float) -> InputQuestion:
    planning, value = plan.basis.study.project.planning, getattr(row, name)
    field, mended = form.field(name), value / 10 ** round(np.log10(value / usual))
    mended = max(round(mended), 1) if field.kind == "whole" else mended
    subject = " ".join(map(str, form.key(row)))
    asked = say(
        "{subject}: {name!q} is {value:,.10g}, where about {usual:,.0f} is usual. Is it mistyped?",
        subject=", ".join(map(str, form.key(row))) or EVERYONE,
        name=field.title,
        value=value,
        usual=usual,
    )
    # Some programmes do cost ten times the others, so neither answer is chosen for the user.
    choices = {"real": _RIGHT, "slip": say("It is a slip for {value:,.10g}", value=mended)}

    def mend(choice: str) -> Planning | None:
        if choice == "real":
            return None
        new = form.build(dict(row) | {name: mended if choice == "slip" else figure_in(choice)})
        rows = [new if one is row else one for one in getattr(planning.inputs, form.name)]
        return planning.but(inputs=planning.inputs.but(**{form.name: rows}))

    right = say("The right figure")
    return InputQuestion(plan_question(f"{subject} {name}", asked, choices, "", right), mend)


def _fee_units(plan: Plan) -> Iterator[InputQuestion]:
    """The fees of the inputs, where they are tiny, or leap from those of the price list."""
    planning, basis = plan.basis.study.project.planning, plan.basis
    inputs = planning.inputs
    typed = any(row.tuition for row in inputs.terms) or any(row.tuition for row in inputs.fees)
    weights = basis.past[:, 0] * plan.resolved.terms["paying"] * basis.fees.priced
    if not typed or not weights.any():
        return
    before, after = np.average(basis.fees.amounts[:, PAST - 1 : PAST + 1], 0, weights).tolist()
    leaps = before and after and abs(np.log(after / before)) >= np.log(_FEE_LEAP)
    if not (leaps or 0 < after < _LEAST_FEE):
        return
    times = 10.0 ** round(np.log10(before / after)) if leaps else 1000.0
    choices = {
        "slip": say("The coming fees are in another unit: multiply by {times:,g}", times=times)
    }
    # Another unit is the likely cause only if it closes the gap.
    closes = not leaps or abs(np.log(after * times / before)) < np.log(_FEE_LEAP)
    choices = choices if closes else {}
    if leaps and basis.price_list:
        choices["other"] = say("{name!q} is not what our students pay", name=basis.price_list)
    asked = (
        say(
            "The average fee goes from {before:,.0f} to {after:,.0f}. Why?",
            before=before,
            after=after,
        )
        if leaps
        else say("The average fee is {fee:,.4g} for a year. Is that right?", fee=after)
    )

    def mend(choice: str) -> Planning | None:
        if choice == "other":
            return planning.but(price_list="")
        by = figure_in(choice) or times
        return None if choice == "real" else planning.but(inputs=_scaled(planning.inputs, by))

    rate = say("What the coming fees are to be multiplied by")
    yield InputQuestion(
        plan_question("fees", asked, choices | {"real": _RIGHT}, "real", rate), mend
    )


def _scaled(inputs: PlanInputs, by: float) -> PlanInputs:
    def scaled(form: Form) -> list[Any]:
        rows = getattr(inputs, form.name)
        return [form.build(dict(r) | {"tuition": r.tuition and r.tuition * by}) for r in rows]

    return inputs.but(terms=scaled(PROGRAMMES), fees=scaled(FEES))
