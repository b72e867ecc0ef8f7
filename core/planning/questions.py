"""Planning inputs that are missing, out of line with their neighbours, or do not tie out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from core.data.arrays import Bools, Floats
from core.planning.basis.fees import PAST
from core.planning.basis.plan_basis import counts_all_students
from core.planning.plan import TITLES, Plan
from core.planning.tie_out import ROLL, TYPED, TieOut, standing_plan, tie_out
from core.project.meaning.inquiry import MATERIAL, Inquiry
from core.project.plan_forms import CENSUSES, FEES, NORMS, PROGRAMMES, STAFF, STUDENTS, Field, Form
from core.project.planning import Figure, PlanInputs, Planning, ProgrammeInputs
from core.project.questions import Question, figure_in
from core.project.study import Study
from core.text import Message, say

# An input this many times its neighbours', or this small a part, has a digit too many or too few.
_DIGIT = 5
# A fee that is this many times last year's is in another unit or currency.
_FEE_LEAP = 1.8
# No year of study costs so little in any currency.
_LEAST_FEE = 50
# More programmes than this that lack an input are asked about together.
_MOST_APART = 3
# How far last year's figures may lie from the office's. Those who repeat are first-years too,
# and few offices' groups and income follow their norms exactly.
_TOLERANCES: dict[Figure, float] = {"intake": 0.15, "students": 0.1, "groups": 0.2, "revenue": 0.15}
_RESTS_ON: dict[Figure, Message] = {
    "intake": say("It rests on the rows and sheets that are counted."),
    "students": say("It rests on the programmes' length and the retention."),
    "groups": say("It rests on the largest group size."),
    "revenue": say("It rests on the fees, who pays them, and the discounts."),
}
# The key of a question, and its answer that changes the kind of the target.
ALL_STUDENTS, ENTRANTS = "all students", "entrants"
_RIGHT = say("It is right")


@dataclass(frozen=True, eq=False)
class InputQuestion:
    question: Question
    # The inputs as an answer leaves them. None where it changes nothing.
    mend: Callable[[str], Planning | None]


@lru_cache(maxsize=4)
def input_questions(study: Study) -> tuple[InputQuestion, ...]:
    plan = standing_plan(study)
    if plan is None:
        return ()
    found = [*_no_entrants(plan), *_missing(plan), *_unpaid_posts(plan), *_out_of_line(plan)]
    found += [*_fee_units(plan), *_scholarship_units(plan), *_grant_beside_fee(plan)]
    # A gap that another question may explain is not asked about twice.
    inquiry = Inquiry(study.project.decisions)
    if all(inquiry.answer_to(one.question) for one in found):
        found += _gaps(plan)
    return tuple(
        replace(one, question=replace(one.question, answer=inquiry.answer_to(one.question)))
        for one in found
    )


def _question(
    key: str, asked: Message, choices: dict[str, Message], assumed: str, typed: Message | None
) -> Question:
    return Question(asked, key=key, choices=choices, assumed=assumed, stops="plan", typed=typed)


def _field(form: Form, name: str) -> Field:
    return next(field for field in form.fields if field.name == name)


def _no_entrants(plan: Plan) -> Iterator[InputQuestion]:
    """All students are never taken for the intake, which then has to come from the length."""
    study, name = plan.basis.study, plan.forecast.target
    if not counts_all_students(study, name):
        return
    asked = say(
        "{name!q} seems to count all students, and no column counts the entrants. A plan needs "
        "the entrants, or else the programmes' length. What does it count?",
        name=name,
    )
    known = np.isfinite(plan.resolved.given["years"]).any()
    choices = {
        ENTRANTS: say("Only each year's entrants"),
        "all": say("All students: estimate the entrants from the length")
        if known
        else say("All students: plan them as one study year"),
    }
    planning = study.project.planning

    def mend(choice: str) -> Planning | None:
        if (years := figure_in(choice)) is None:
            return None
        norms = NORMS.build(dict(planning.inputs.norms) | {"years": years})
        return planning.but(inputs=planning.inputs.but(norms=norms))

    typed = say("All students, in programmes of so many years")
    yield InputQuestion(_question(ALL_STUDENTS, asked, choices, "all", typed), mend)


def _missing(plan: Plan) -> Iterator[InputQuestion]:
    """An input that most programmes have, and without which the others would count for little."""
    resolved, intake = plan.resolved, plan.basis.past[:, 0]
    fees = np.where(plan.basis.fees.priced, plan.basis.fees.amounts[:, PAST], np.nan)
    inputs: dict[str, tuple[Floats, Bools, Message]] = {
        "tuition": (fees, resolved.terms["paying"] > 0, say("Its students pay nothing")),
        "years": (resolved.given["years"], intake > 0, say("It lasts one year")),
        "student_cost": (
            np.where(
                resolved.terms["student_cost"] > 0,
                resolved.terms["student_cost"],
                resolved.given["student_cost"],
            ),
            intake > 0,
            say("Its students cost nothing"),
        ),
    }
    programmes = plan.streams.members("programme")
    for name, (values, needs, nothing) in inputs.items():
        lacking = np.isnan(values) & needs & (intake > 0)
        if np.isnan(values).all() or intake[lacking].sum() < MATERIAL * intake.sum():
            continue
        partly = {programmes[row] for row in np.flatnonzero(np.isfinite(values))}
        own = (
            programmes[r] if programmes[r] not in partly else plan.streams.names[r]
            for r in np.flatnonzero(lacking)
        )
        scopes = list(dict.fromkeys(own))
        field, usual = _field(PROGRAMMES, name), float(np.nanquantile(values, 0.5, method="lower"))
        for some in [[one] for one in scopes] if len(scopes) <= _MOST_APART else [scopes]:
            asked = say(
                "{field!q} is given for other programmes, but not for {names}. What is it?",
                field=field.title,
                names=some,
            )
            choices = {"usual": say("As the others: {usual:,.10g}", usual=usual), "none": nothing}
            question = _question(f"{some[0]} {name}", asked, choices, "none", field.title)
            yield InputQuestion(question, partial(_filled_in, plan, name, some, usual))


def _filled_in(
    plan: Plan, name: str, scopes: Sequence[str], usual: float, choice: str
) -> Planning | None:
    if choice == "none":
        return None
    planning, value = plan.basis.study.project.planning, figure_in(choice)
    terms = {row.programme: row for row in planning.inputs.terms}
    for scope in scopes:
        row = dict(terms.get(scope, ProgrammeInputs(programme=scope)))
        terms[scope] = PROGRAMMES.build(row | {name: usual if value is None else value})
    return planning.but(inputs=planning.inputs.but(terms=terms.values()))


def _unpaid_posts(plan: Plan) -> Iterator[InputQuestion]:
    """The cost of a post is given for some departments and not for others."""
    lessons, planning = plan.resolved.lessons, plan.basis.study.project.planning
    lacking = np.isnan(lessons.post_cost)
    if "posts" not in plan.given or lacking.all() or not lacking.any():
        return
    field, usual = _field(STAFF, "post_cost"), float(np.nanmedian(lessons.post_cost))
    usual /= 1 + planning.inputs.norms.on_costs
    asked = say(
        "{field!q} is given for other programmes, but not for {names}. What is it?",
        field=field.title,
        names=[lessons.departments[row] for row in np.flatnonzero(lacking)],
    )
    choices = {
        "usual": say("As the others: {usual:,.10g}", usual=usual),
        "none": say("Their posts cost nothing"),
    }

    def mend(choice: str) -> Planning | None:
        norms = NORMS.build(dict(planning.inputs.norms) | {"post_cost": figure_in(choice) or usual})
        return None if choice == "none" else planning.but(inputs=planning.inputs.but(norms=norms))

    yield InputQuestion(_question("post cost", asked, choices, "none", field.title), mend)


def _grant_beside_fee(plan: Plan) -> Iterator[InputQuestion]:
    """A grant, a fee and no funded students: either both are paid, or who pays is missing."""
    planning, terms = plan.basis.study.project.planning, plan.resolved.terms
    inputs, unlimited = planning.inputs, np.isinf(plan.resolved.income.grant_places)
    both = (terms["grant"] > 0) & plan.basis.fees.priced & unlimited
    if not both.any() or terms["paying"].min() < 1 or inputs.norms.grant_beside_fee:
        return
    asked = say("There is a grant, and no student is on a funded place. Who pays tuition?")
    choices = {"all": say("All pay, and bring the grant too")}

    def mend(choice: str) -> Planning | None:
        if (percent := figure_in(choice)) is None:
            return None
        rows = {row.programme: row for row in inputs.terms}
        row = dict(rows.get("", ProgrammeInputs(programme="")))
        rows[""] = PROGRAMMES.build(row | {"paying": percent / 100 if percent > 1 else percent})
        return planning.but(inputs=inputs.but(terms=rows.values()))

    yield InputQuestion(
        _question("who pays", asked, choices, "all", say("The per cent who pay")), mend
    )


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
        _question("scholarships", asked, choices, "all", None),
        lambda choice: planning.but(inputs=mended[choice]) if choice in mended else None,
    )


def _out_of_line(plan: Plan) -> Iterator[InputQuestion]:
    """Caps and students are held against the intake that they go with."""
    inputs, past = plan.basis.study.project.planning.inputs, plan.basis.past
    checked = [(PROGRAMMES, name) for name in ("tuition", "cap", "group_size", "grant")]
    checked += [(PROGRAMMES, "student_cost"), (FEES, "tuition")]
    for form, name in [*checked, (STUDENTS, "students"), (CENSUSES, "students")]:
        rows = [row for row in getattr(inputs, form.name) if getattr(row, name)]
        rows = [r for r in rows if form is not CENSUSES or r.period == plan.forecast.origin]
        if len(rows) < _MOST_APART:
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
        if np.isfinite(levels).sum() < _MOST_APART:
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
    field, mended = _field(form, name), value / 10 ** round(np.log10(value / usual))
    mended = max(round(mended), 1) if field.kind == "whole" else mended
    subject = " ".join(map(str, form.key(row)))
    asked = say(
        "{subject}: {name!q} is {value:,.10g}, where about {usual:,.0f} is usual. Is it mistyped?",
        subject=", ".join(map(str, form.key(row))),
        name=field.title,
        value=value,
        usual=usual,
    )
    choices = {"slip": say("It is a slip for {value:,.10g}", value=mended), "real": _RIGHT}

    def mend(choice: str) -> Planning | None:
        if choice == "real":
            return None
        new = form.build(dict(row) | {name: mended if choice == "slip" else figure_in(choice)})
        rows = [new if one is row else one for one in getattr(planning.inputs, form.name)]
        return planning.but(inputs=planning.inputs.but(**{form.name: rows}))

    right = say("The right figure")
    return InputQuestion(_question(f"{subject} {name}", asked, choices, "real", right), mend)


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
    yield InputQuestion(_question("fees", asked, choices | {"real": _RIGHT}, "real", rate), mend)


def _scaled(inputs: PlanInputs, by: float) -> PlanInputs:
    def scaled(form: Form) -> list[Any]:
        rows = getattr(inputs, form.name)
        return [form.build(dict(r) | {"tuition": r.tuition and r.tuition * by}) for r in rows]

    return inputs.but(terms=scaled(PROGRAMMES), fees=scaled(FEES))


def _gaps(plan: Plan) -> Iterator[InputQuestion]:
    """Posts are only shown: the staff in post may well differ from those needed."""
    lengths = np.isfinite(plan.resolved.given["years"]).any()
    for line in tie_out(plan):
        tolerance = _TOLERANCES.get(line.figure, np.inf)
        exact = line.figure == "intake" and line.source != ROLL
        if abs(line.gap) > (MATERIAL if exact else tolerance) and (
            lengths or line.figure == "intake" or line.source == TYPED
        ):
            yield _gap(plan, line)


def _gap(plan: Plan, line: TieOut) -> InputQuestion:
    planning = plan.basis.study.project.planning
    asked = say(
        "{figure} in {period}: the plan's arithmetic gives {own:,.0f}, and your figure is "
        "{stated:,.0f} ({source}). {cause}",
        figure=TITLES[line.figure],
        period=plan.forecast.calendar.label(plan.forecast.origin),
        own=line.worked_out,
        stated=line.stated,
        source=line.source,
        cause=_RESTS_ON[line.figure],
    )
    choices = {"plan": say("My figure counts something else: go on")}
    inputs = planning.inputs
    if line.source == ROLL:
        choices["intakes"] = say("Leave those students out, and go by the past intakes")
        inputs = inputs.but(censuses=(), cohorts=[c.but(students=None) for c in inputs.cohorts])
    elif line.figure == "revenue" and line.gap > 0 and not plan.resolved.terms["discount"].any():
        share = round(1 - line.stated / line.worked_out, 4)
        choices["discount"] = say("Students get {share:.0%} off on average", share=share)
        others = [row for row in inputs.terms if row.programme]
        everyone = next(
            (row for row in inputs.terms if not row.programme), ProgrammeInputs(programme="")
        )
        inputs = inputs.but(terms=[*others, everyone.but(discount=share)])
    return InputQuestion(
        _question(f"{line.figure} last year", asked, choices, "plan", None),
        lambda choice: None if choice == "plan" else planning.but(inputs=inputs),
    )
