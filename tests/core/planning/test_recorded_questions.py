"""Doubtful inputs: what is asked about each, and the plan that every answer leads to."""

from pathlib import Path

from core.importing.opening import open_study
from core.operations.questions import with_answer
from core.planning.notes import inputs_lacking
from core.planning.questions.gathering import input_questions
from core.planning.tie_out import standing_plan
from core.project.planning import (
    Budget,
    Census,
    Cohort,
    Fee,
    Norms,
    PlanInputs,
    ProgrammeInputs,
    Staff,
    Teaching,
)
from tests.offices import write_xlsx
from tests.recorded import check_recorded

INTAKES = {"Law": 200, "Nursing": 120, "History": 80, "Music": 40, "Physics": 60, "Greek": 2}
USUAL = {"years": 3, "tuition": 5000, "group_size": 20, "student_cost": 700}


def terms(usual=USUAL, **own):
    return [ProgrammeInputs(programme=name, **usual | own.get(name, {})) for name in INTAKES]


def capped(**own):
    return terms(**{name: {"cap": own.get(name, size + 10)} for name, size in INTAKES.items()})


def cohorts(times=1.0, **own):
    return [
        Cohort(
            programme=name, study_year=year, students=own.get(f"{name}{year}", round(size * times))
        )
        for name, size in INTAKES.items()
        for year in (1, 2, 3)
    ]


def staff(*costs):
    return [Staff(programme=n, ratio=20, post_cost=c) for n, c in zip(INTAKES, costs, strict=False)]


WITHOUT = {"tuition": None, "years": None}
HOURS = [Teaching(programme="Law", department="Legal", hours_per_group=300)]
CASES = {
    "all in order": {"terms": capped(), "cohorts": cohorts()},
    "a fee with a digit too many": {"terms": terms(Law={"tuition": 52_000})},
    "a group with a digit too few": {"terms": terms(Music={"group_size": 2})},
    "a fee that is only high": {"terms": terms(Law={"tuition": 20_000})},
    "a slip too small to matter": {"terms": terms(Greek={"tuition": 500})},
    "a low cap and a high one": {"terms": capped(Law=21, Music=900)},
    "students mistyped": {"terms": terms(), "cohorts": cohorts(Nursing2=1200)},
    "few who repeat": {"terms": terms(), "cohorts": cohorts(Nursing3=3)},
    "a census mistyped, and an older one": {
        "terms": terms(),
        "censuses": [
            Census(period=period, **dict(one.model_dump(exclude_none=True)))
            for period, own in ((2025, {"Music1": 4}), (2026, {"Law2": 20}))
            for one in cohorts(**own)
        ],
    },
    "first-years unlike the intake": {"terms": terms(), "cohorts": cohorts(1.4)},
    "fees in thousands": {"terms": terms(USUAL | {"tuition": 5.2})},
    "one programme lacks inputs": {"terms": terms(Nursing=WITHOUT, Music={"student_cost": None})},
    "a tiny one lacks them": {"terms": terms(Greek=WITHOUT)},
    "most lack them": {"terms": terms()[:2]},
    "small scholarships": {"terms": terms(), "budgets": [Budget(programme="", scholarships=400)]},
    "a grant, and all pay": {"terms": terms(), "norms": Norms(grant=900)},
    "a post with no cost": {"staff": staff(30_000, 34_000, None), "norms": Norms(on_costs=0.2)},
    "hours with no norm": {"terms": terms(), "teaching": HOURS},
    "hours beside a ratio": {"teaching": HOURS, "norms": Norms(ratio=15)},
    "staff with no work": {
        "teaching": HOURS,
        "staff": [Staff(programme="", department="Zoology", in_post=3)],
        "norms": Norms(hours_per_post=800),
    },
}
# The history has fees of 5,000 and their income.
BESIDE_PRICES = {
    "coming fees in thousands": {"fees": [Fee(programme="", period=2027, tuition=5.1)]},
    "coming fees that treble": {"terms": terms(USUAL | {"tuition": 15_000})},
    "less income than the fees give": {"terms": terms(USUAL | {"years": 4})},
    "more income": {"terms": terms(USUAL | {"years": 2})},
}


def study_of(path, priced):
    rows = [["Programme", "Year", "Enrolled", "Tuition", "Fee income"]]
    for name, size in INTAKES.items():
        for year in range(2020, 2027):
            rows.append([name, year, size + year % 2, 5000 + year % 2, 15_000 * size + year])
    return open_study(write_xlsx(path, [row[: 5 if priced else 3] for row in rows])).study


def totals(study):
    plan = standing_plan(study)
    return {name: plan.planned.total(name)[0, 0] for name in plan.given[1:] if name != "graduates"}


def asked(study, cases):
    for name, inputs in cases.items():
        planning = study.project.planning.but(inputs=PlanInputs(**inputs))
        own = study.deciding(study.project.but(planning=planning))
        yield name, totals(own), *inputs_lacking(standing_plan(own))
        for question in (one.question for one in input_questions(own)):
            yield f"  {question.key}", question.message, question.assumed
            typed = {"4": question.typed} if question.typed else {}
            for choice, words in (question.choices | typed).items():
                answered = with_answer(own, question, choice)
                left = [one.question for one in input_questions(answered)]
                still = any(one.key == question.key and not one.answer for one in left)
                yield f"    {choice}", words, totals(answered).values(), *["asked again"] * still


def test_each_doubt_and_its_answers_are_as_recorded(tmp_path):
    lines = [*asked(study_of(tmp_path / "plain.xlsx", False), CASES)]
    lines += asked(study_of(tmp_path / "priced.xlsx", True), BESIDE_PRICES)
    check_recorded(Path(__file__).with_name("recorded") / "questions.txt", lines)
