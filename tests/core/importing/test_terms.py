"""An intake in two terms, which a plan needs by academic year."""

import pytest

from core import pipeline
from core.importing.opening import open_study
from core.importing.options import Roles
from core.importing.reader import read_books, tables_of
from core.importing.review import books_of
from core.operations.questions import open_questions, with_answers
from core.planning.plan import make_plan
from core.planning.tie_out import standing_plan
from core.planning.wording import noted
from core.project.questions import RENUMBERED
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
    rows = [["Programme", "Start", *YEARS]]
    for p in PROGRAMMES:
        rows += [[p, "Fall", *(intake(p, y) for y in YEARS)], [p, "Spring", *[SPRING] * 7]]
    study = study_of(tmp_path, rows)
    plan = make_plan(study, pipeline.forecast(study)[-1], ())
    assert (plan.last_year.intake.sum(), open_questions(study)) == (students(2022), [])
    planned = dict(zip(plan.streams.names, plan.planned.intake[:, 0, 0], strict=True))
    assert planned["Law / Spring"] == pytest.approx(SPRING, abs=2)


@pytest.mark.parametrize("first_years", [0, SPRING])
def test_in_the_autumn_the_year_is_the_spring_before_and_ties_to_the_count(tmp_path, first_years):
    """The count may have the spring's entrants in their first year or in their second."""
    roll = [["Fall 2022 headcount"], ["Programme", "Year 1", "Year 2", "Year 3"]]
    roll += [[p, intake(p, 2022) + first_years, 200, 150] for p in PROGRAMMES]
    staff = [["Faculty, Fall 2022"], ["Programme", "Faculty FTE"], *([p, 10] for p in PROGRAMMES)]
    inputs = {"Roll": roll, "Staff": staff, "Norms": [["Students per post", 20]]}
    study = study_of(tmp_path, down()[: -len(PROGRAMMES)], inputs)
    plan = standing_plan(study)
    assert plan.last_year.intake.sum() == students(2022)
    assert plan.last_year.enrolled.sum() == sum(sum(row[1:]) for row in roll[2:])
    assert (plan.resolved.courses, plan.resolved.lessons.departments) == (PROGRAMMES, PROGRAMMES)
    assert open_questions(study) == []


def test_after_a_refresh_in_the_spring_the_years_are_the_same(tmp_path):
    autumn = study_of(tmp_path, down()[: -len(PROGRAMMES)])
    write_xlsx(tmp_path / "a.xlsx", {"Data": down(), **INPUTS})
    books = books_of(autumn.project.sources, autumn)
    spring = read_books(books, tables_of(books), autumn)
    assert spring.as_read.periods[-1] == 2023
    assert spring.project.ledger.period == "2022"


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


def test_a_count_of_several_autumns_parts_no_groups_by_term_and_is_said_to_be_renumbered(tmp_path):
    roll = [["Term", "Programme", "Freshman", "Sophomore", "Junior"]]
    roll += [[f"Fall {y}", p, intake(p, y), 200, 150] for y in (2021, 2022) for p in PROGRAMMES]
    plan = standing_plan(study_of(tmp_path, down()[: -len(PROGRAMMES)], {"Roll": roll}))
    assert plan.resolved.courses == PROGRAMMES
    assert "“Spring” in study year 2" in str(*noted(plan, RENUMBERED))


@pytest.mark.parametrize(
    ("rows", "span"),
    [
        (down(), "“Fall” to the next “Spring”"),
        (down()[: -len(PROGRAMMES)], "“Spring” to the next “Fall”"),
    ],
)
def test_the_answer_says_which_terms_make_a_year(tmp_path, rows, span):
    (asked,) = (one for one in study_of(tmp_path, rows).project.questions if one.key == "terms")
    assert span in str(asked.choices["years"])
