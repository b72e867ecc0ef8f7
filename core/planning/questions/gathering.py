"""All of a study's questions about its planning inputs."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from core.planning.questions.asking import InputQuestion
from core.planning.questions.gaps import gaps, losses
from core.planning.questions.missing import missing_inputs
from core.planning.questions.slips import slips
from core.planning.tie_out import standing_plan
from core.project.meaning.inquiry import Inquiry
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
        found += [*gaps(plan)] or losses(plan)
    return tuple(
        replace(one, question=replace(one.question, answer=inquiry.answer_to(one.question)))
        for one in found
    )
