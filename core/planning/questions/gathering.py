"""A study's questions about its planning inputs, and those with all its others."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from core.importing.plan_sheets.guessing import MONEY_GUESSES
from core.planning.plan import MONEY
from core.planning.questions.asking import InputQuestion
from core.planning.questions.gaps import gaps, losses, retention_gaps
from core.planning.questions.missing import missing_inputs
from core.planning.questions.slips import slips
from core.planning.tie_out import standing_plan, tie_out
from core.project.meaning.inquiry import Inquiry
from core.project.questions import Question
from core.project.study import Study


@lru_cache(maxsize=4)
def input_questions(study: Study) -> tuple[InputQuestion, ...]:
    plan = standing_plan(study)
    if plan is None:
        return ()
    found = [*missing_inputs(plan), *slips(plan)]
    # A gap that another question may explain is not asked about twice.
    inquiry = Inquiry(study.project.decisions)
    if all(inquiry.answer_to(one.question) for one in found):
        found += [*gaps(plan)] or [*retention_gaps(plan), *losses(plan)]
    return tuple(
        replace(one, question=replace(one.question, answer=inquiry.answer_to(one.question)))
        for one in found
    )


def all_questions(study: Study) -> list[Question]:
    """Guesses with which the plan gives the office's own revenue and cost stop nothing."""
    asked = [*study.questions, *(one.question for one in input_questions(study))]
    return [
        replace(one, stops="nothing") if one.key.startswith(MONEY_GUESSES) and _ties(study) else one
        for one in asked
    ]


def _ties(study: Study) -> bool:
    lines = tie_out(plan) if (plan := standing_plan(study)) else []
    money = sum(line.ties for line in lines if line.figure in MONEY) == 2
    return money and not any(line.notable for line in lines)


def with_budget_carried(earlier: Study, study: Study) -> Study:
    """After a Refresh that added a year and no newer budget, what the old one settled stays so.

    That is the differences to it, and the guesses that it bore out.
    """
    project, totals = study.project, study.project.planning.budget_totals
    if not totals or totals != earlier.project.planning.budget_totals:
        return study
    before, now = standing_plan(earlier), standing_plan(study)
    if not (before and now) or any(one.period == now.forecast.origin for one in totals):
        return study
    inputs = project.planning.inputs.but(differences=before.resolved.inputs.differences)
    settled = {one.key for one in all_questions(earlier) if one.stops == "nothing"}
    questions = [
        replace(one, stops="nothing")
        if one.key.startswith(MONEY_GUESSES) and one.key in settled
        else one
        for one in project.questions
    ]
    planning = project.planning.but(inputs=inputs)
    return study.deciding(project.but(planning=planning, questions=questions))
