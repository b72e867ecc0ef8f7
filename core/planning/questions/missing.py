"""Questions about inputs that a plan needs and the workbook does not give."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from core.data.arrays import Bools, Floats
from core.data.scopes import ALL, Scopes
from core.planning.basis.fees import PAST
from core.planning.basis.plan_basis import counts_all_students
from core.planning.plan import Plan
from core.planning.questions.asking import InputQuestion, plan_question
from core.planning.tie_out import tie_out
from core.planning.wording import staff_names
from core.project.meaning.inquiry import MATERIAL
from core.project.plan_forms import NORMS, PROGRAMMES, STAFF
from core.project.planning import PlanInputs, Planning, ProgrammeInputs
from core.project.questions import figure_in
from core.text import Message, say

# More programmes than this that lack an input are asked about together.
_MOST_APART = 3
# Two counts of posts that differ by no more than this share agree.
_SAME_POSTS = 0.05
# The key of a question, and its answer that changes the kind of the target.
ALL_STUDENTS, ENTRANTS = "all students", "entrants"


def missing_inputs(plan: Plan) -> list[InputQuestion]:
    askers = _no_entrants, _missing, _unpaid_posts, _hours_or_ratio, _grant_beside_fee
    return [question for ask in askers for question in ask(plan)]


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
    yield InputQuestion(plan_question(ALL_STUDENTS, asked, choices, "all", typed), mend)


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
        field, usual = (
            PROGRAMMES.field(name),
            float(np.nanquantile(values, 0.5, method="lower")),
        )
        for some in [[one] for one in scopes] if len(scopes) <= _MOST_APART else [scopes]:
            asked = say(
                "{field!q} is given for other programmes, but not for {names}. What is it?",
                field=field.title,
                names=some,
            )
            choices = {"usual": say("As the others: {usual:,.10g}", usual=usual), "none": nothing}
            question = plan_question(f"{some[0]} {name}", asked, choices, "none", field.title)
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
    field, usual = STAFF.field("post_cost"), float(np.nanmedian(lessons.post_cost))
    usual /= 1 + planning.inputs.norms.on_costs
    asked = say(
        "{field!q} is given for other programmes, but not for {names}. What is it?",
        field=field.title,
        names=[staff_names(plan)[1][row] for row in np.flatnonzero(lacking)],
    )
    choices = {
        "usual": say("As the others: {usual:,.10g}", usual=usual),
        "none": say("Their posts cost nothing"),
    }

    def mend(choice: str) -> Planning | None:
        norms = NORMS.build(dict(planning.inputs.norms) | {"post_cost": figure_in(choice) or usual})
        return None if choice == "none" else planning.but(inputs=planning.inputs.but(norms=norms))

    yield InputQuestion(plan_question("post cost", asked, choices, "none", field.title), mend)


def _hours_or_ratio(plan: Plan) -> Iterator[InputQuestion]:
    """Both are given for everyone, and differ, and none of the office's figures tells which."""
    planning = plan.basis.study.project.planning
    norms = planning.inputs.norms
    everyone = any(row.programme == ALL for row in planning.inputs.teaching)
    if not (norms.ratio and norms.hours_per_post and everyone):
        return
    if any(one.figure in ("posts", "cost") and abs(one.gap) <= MATERIAL for one in tie_out(plan)):
        return
    posts, students = (plan.figures[figure].last.sum() for figure in ("posts", "students"))
    if abs(students / norms.ratio - posts) <= _SAME_POSTS * posts:
        return
    choices = {
        "hours": say("The teaching hours, at {hours:,g} for a post", hours=norms.hours_per_post),
        "ratio": say("The students, at {ratio:g} for a post", ratio=norms.ratio),
    }
    asked = say(
        "The hours give {hours:,.0f} posts, and the student-staff ratio {ratio:,.0f}. Which sets "
        "them?",
        hours=posts,
        ratio=students / norms.ratio,
    )
    by_ratio = planning.but(inputs=planning.inputs.but(norms=norms.but(hours_per_post=None)))
    question = plan_question("posts by", asked, choices, "", None)
    yield InputQuestion(question, lambda choice: by_ratio if choice == "ratio" else None)


def _grant_beside_fee(plan: Plan) -> Iterator[InputQuestion]:
    """A grant, a fee and no funded students: either both are paid, or who pays is missing."""
    planning, terms = plan.basis.study.project.planning, plan.resolved.terms
    inputs, unlimited = planning.inputs, np.isinf(plan.resolved.income.grant_places)
    both = (terms["grant"] > 0) & plan.basis.fees.priced & unlimited
    if not both.any() or terms["paying"].min() < 1 or inputs.norms.grant_beside_fee:
        return
    if any(one.figure == "revenue" and abs(one.gap) <= MATERIAL for one in tie_out(plan)):
        # The office's own revenue shows that both are paid.
        return
    asked = say("There is a grant, and no student is on a funded place. Who pays tuition?")
    choices = {"all": say("All pay, and bring the grant too")}
    if home := _home_students(plan):
        if not both[np.setdiff1d(np.arange(len(both)), plan.streams.rows(home))].any():
            return
        choices = {"home": say("All pay, and only {name!q} bring the grant", name=home)} | choices

    def mend(choice: str) -> Planning | None:
        if choice == "home":
            return planning.but(inputs=_granted_only(inputs, plan.streams, home))
        if (percent := figure_in(choice)) is None:
            return None
        rows = {row.programme: row for row in inputs.terms}
        row = dict(rows.get("", ProgrammeInputs(programme="")))
        rows[""] = PROGRAMMES.build(row | {"paying": percent / 100 if percent > 1 else percent})
        return planning.but(inputs=inputs.but(terms=rows.values()))

    yield InputQuestion(
        plan_question("who pays", asked, choices, "all", say("The per cent who pay")), mend
    )


def _home_students(plan: Plan) -> str:
    """The scope of the largest origin or fee status. Empty where the intake has neither."""
    streams, intake = plan.streams, plan.basis.past[:, 0]
    scopes = [
        streams.key(label, member)
        for label in streams.labels
        if label.kind in ("origin", "funding") and len(label.distinct) > 1
        for member in label.distinct
    ]
    return max(scopes, key=lambda scope: intake[streams.rows(scope)].sum(), default="")


def _granted_only(inputs: PlanInputs, streams: Scopes, scope: str) -> PlanInputs:
    """The inputs with a grant of nothing for each stream outside the scope."""
    rows, inside = {row.programme: row for row in inputs.terms}, set(streams.rows(scope).tolist())
    for name in (name for row, name in enumerate(streams.names) if row not in inside):
        rows[name] = rows.get(name, ProgrammeInputs(programme=name)).but(grant=0)
    return inputs.but(terms=rows.values())
