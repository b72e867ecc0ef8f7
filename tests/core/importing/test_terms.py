"""An intake in two terms, which a plan needs by academic year."""

import pytest

from core import pipeline
from core.importing.opening import open_study
from core.importing.options import Roles
from core.operations.questions import open_questions, with_answers
from core.planning.plan import make_plan
from core.planning.tie_out import standing_plan
from tests.offices import PROGRAMMES, YEARS, intake, opened, write_xlsx

INPUTS = {"Programmes": [["Programme", "Length", "Tuition"], *([p, 2, 1000] for p in PROGRAMMES)]}
SPRING = 30


def down(name="New students", spring=SPRING, labels=("Fall {}", "Spring {}")):
    rows = (
        [p, label.format(y + later), spring if later else intake(p, y)]
        for y in YEARS
        for later, label in enumerate(labels)
        for p in PROGRAMMES
    )
    return [["Programme", "Term", name], *rows]


def across(*header):
    pairs = ([p, *(n for y in YEARS for n in (intake(p, y), SPRING))] for p in PROGRAMMES)
    return [*header, *pairs]


def students(*years):
    return sum(intake(p, y) + SPRING for p in PROGRAMMES for y in years)


LAYOUTS = {
    "down": down(),
    "in Chinese": down("新生人数", labels=("{}年秋季", "{}年春季")),
    "dated": down(labels=("{}-09-15", "{}-01-15")),
    "under a plain heading": down("Enrolled"),
    "across": across(["Programme", *(t for y in YEARS for t in (f"Sep {y}", f"Jan {y + 1}"))]),
    "under each year": across(
        ["Programme", *(t for y in YEARS for t in (f"{y}/{y - 1999}", None))],
        [None, *["Sept", "Jan"] * len(YEARS)],
    ),
    "a column for each": [
        ["Programme", "Year", "Autumn intake", "Spring intake"],
        *([p, y, intake(p, y), SPRING] for p in PROGRAMMES for y in YEARS),
    ],
}


def study_of(tmp_path, rows, inputs=INPUTS):
    return opened(write_xlsx(tmp_path / "a.xlsx", {"Data": rows, **inputs})).study


@pytest.mark.parametrize("rows", LAYOUTS.values(), ids=LAYOUTS)
def test_both_terms_count_in_the_years_students_and_money(tmp_path, rows):
    study = study_of(tmp_path, rows)
    last = standing_plan(study).last_year
    assert (last.intake.sum(), last.revenue.sum()) == (students(2022), 1000 * students(2021, 2022))
    assert (study.project.ledger.period, open_questions(study)) == ("2022", [])


def test_a_term_that_is_still_to_come_is_estimated_and_goes_on(tmp_path):
    study = study_of(tmp_path, down()[: -len(PROGRAMMES)])
    plan = make_plan(study, pipeline.forecast(study)[-1], ())
    assert (plan.last_year.intake.sum(), open_questions(study)) == (students(2022), [])
    planned = dict(zip(plan.streams.names, plan.planned.intake[:, 0, 0], strict=True))
    assert planned["Law / Spring"] == pytest.approx(SPRING, abs=2)


def test_the_terms_stay_without_a_plan_or_where_they_count_the_same_students(tmp_path):
    assert study_of(tmp_path, down(), {}).panel.calendar.step == "term"
    assert study_of(tmp_path, down("Enrolled", 150)).panel.calendar.step == "term"
    assert study_of(tmp_path, down(spring=150)).panel.calendar.step == "year"
    with_all = [[*row, 900 if n else "All students"] for n, row in enumerate(down())]
    assert study_of(tmp_path, with_all).panel.calendar.step == "term"


def test_an_answer_keeps_the_terms_and_another_gives_the_years_again(tmp_path):
    terms = with_answers(study_of(tmp_path, down()), [("terms", "terms")])
    assert terms.panel.streams == PROGRAMMES
    assert with_answers(terms, [("terms", "years")]).panel.streams[0] == "Law / Fall"


@pytest.mark.parametrize("total", [students(2022), students(2022) - 4 * SPRING])
def test_a_told_total_may_be_the_years_or_a_terms(tmp_path, total):
    path = write_xlsx(tmp_path / "a.xlsx", {"Data": down(), **INPUTS})
    study = open_study(path, Roles(total=(2022, total))).study
    assert standing_plan(study).last_year.intake.sum() == students(2022)


@pytest.mark.parametrize("year", ["2023 (est.)", "2023/24 estimate", "2023 (оценка)"])
def test_an_estimate_is_no_count(tmp_path, year):
    rows = [["Programme", *YEARS, year], *([p, *range(90, 99)] for p in PROGRAMMES)]
    assert study_of(tmp_path, rows).project.ledger.period == "2022"
