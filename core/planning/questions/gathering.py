"""A study's questions about its planning inputs, and those with all its others."""

from __future__ import annotations

from collections.abc import Sequence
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
from core.project.sources import Source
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


def with_guesses_confirmed(sources: Sequence[Source], study: Study) -> list[Source]:
    """For a Refresh: guesses that the budget has borne out stand, once it is a year old too."""
    for one in study.project.questions:
        if one.key.startswith(MONEY_GUESSES) and not one.answer and _ties(study):
            sources = [source.with_answer(one.key, one.assumed) for source in sources]
    return list(sources)
