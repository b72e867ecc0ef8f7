"""The office's own figures for last year, as the plan finds them and asks about them."""

from dataclasses import replace

import numpy as np
import pytest

from core.data.panel import Variable
from core.data.streams import Label
from core.operations.questions import with_answer, with_answers
from core.planning.questions.gathering import input_questions
from core.planning.tie_out import standing_plan, tie_out
from core.project.planning import (
    Budget,
    Census,
    Cohort,
    Fee,
    Norms,
    PlanInputs,
    Planning,
    ProgrammeInputs,
)
from core.project.project import StatedFigure
from core.project.study import Study
from tests.core.planning.test_basis import holding
from tests.core.planning.test_levers import studied
from tests.core.planning.test_office_sheets import NAMES, YEARS
from tests.core.planning.test_plan_wording import STEADY
from tests.plans import small_study

PRICED = ProgrammeInputs(programme="", tuition=1000, years=1)


def stating(study, **figures):
    stated = [StatedFigure(figure=f, period="2026", value=value) for f, value in figures.items()]
    return study.deciding(study.project.but(stated=stated))


def line_of(study, figure):
    return next(one for one in tie_out(standing_plan(study)) if one.figure == figure)


def questions(study):
    return {one.question.key: one.question for one in input_questions(study)}


@pytest.mark.parametrize("left", ["blanks", "words"])
def test_a_target_without_figures_has_no_plan(left):
    study = small_study()
    values = np.full((2, 6), np.nan) if left == "blanks" else np.zeros((2, 6))
    panel = replace(
        study.imported, variables=(Variable("y", values, ("many",) * (left == "words")),)
    )
    assert standing_plan(Study(study.project, panel)) is None


def test_a_stated_figure_of_nothing_has_no_gap():
    assert np.isnan(line_of(stating(studied(terms=[PRICED]), revenue=0), "revenue").gap)


@pytest.mark.parametrize(("difference", "kept"), [(8000, True), (5000, False)])
def test_a_difference_keeps_to_the_offices_figure_only_if_it_closes_the_gap(difference, kept):
    study = studied(terms=[PRICED], differences=[("revenue", difference)])
    assert line_of(stating(study, revenue=120_000), "revenue").kept == kept


def test_students_of_a_programme_that_the_intake_lacks_are_in_the_offices_count():
    counts = (("Law", 1, 101), ("Art", 1, 11), ("Law", 2, 90))
    cohorts = [Cohort(programme=p, study_year=year, students=n) for p, year, n in counts]
    plan = standing_plan(
        studied(cohorts=[*cohorts, Cohort(programme="Latin", study_year=2, students=8)])
    )
    assert tie_out(plan)[1].stated == 210


def test_a_column_of_income_that_is_blank_last_year_states_nothing(office):
    rows = [[name, year, 100, None if year == 2026 else 9e5] for name in NAMES for year in YEARS]
    fees = [["Programme", "Tuition"], *([name, 9000] for name in NAMES)]
    study = office(Intake=[["Programme", "Year", "Intake", "Revenue"], *rows], Fees=fees)
    assert study.project.recipe.holding("income") == ["Revenue"]
    assert np.isnan(line_of(study, "revenue").stated)


def test_a_column_of_income_from_no_cells_states_nothing():
    study = small_study(Planning(inputs=PlanInputs(terms=[PRICED])), Revenue=STEADY)
    assert np.isnan(line_of(holding(study, Revenue="income"), "revenue").stated)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("terms", "keep", "choices"),
    [
        (PRICED, True, {"plan", "mine", "discount"}),
        (PRICED, False, {"plan", "discount"}),
        (PRICED.but(discount=0.1), True, {"plan", "mine"}),
    ],
)
def test_a_gap_in_revenue_offers_only_the_answers_that_would_close_it(terms, keep, choices):
    study = stating(studied(terms=[terms], norms=Norms(keep_to_budget=keep)), revenue=70_000)
    assert set(questions(study)["revenue last year"].choices) == choices


def test_first_years_who_differ_from_the_intake_are_asked_about():
    counts = [Census(programme=p, period=2026, study_year=1, students=30) for p in ("Law", "Art")]
    assert "intake last year" in questions(studied(censuses=counts))


@pytest.mark.parametrize("typed", ["40", "0.4"])
def test_those_who_pay_may_be_typed_as_a_per_cent_or_a_share(typed):
    study = with_answers(studied(terms=[PRICED.but(grant=500)]), [("who pays", typed)])
    assert study.project.planning.inputs.terms[0].paying == 0.4


def test_who_pays_is_not_asked_where_the_grant_is_said_to_come_beside_the_fee():
    norms = Norms(grant_beside_fee=True)
    assert "who pays" not in questions(studied(terms=[PRICED.but(grant=500)], norms=norms))


def test_saying_that_all_students_are_counted_leaves_the_length_as_it_is():
    study = holding(studied(norms=Norms(years=3)), y="students")
    study = with_answer(study, questions(study)["all students"], "all")
    assert study.project.planning.inputs.norms.years == 3
    assert questions(study)["all students"].answer == "all"


def test_a_small_budget_for_scholarships_is_asked_about_by_its_latest_year():
    budgets = [
        Budget(programme="", period=2027, scholarships=300),
        Budget(programme="", scholarships=200),
    ]
    asked = questions(studied(terms=[PRICED], budgets=budgets))["scholarships"]
    assert str(asked.message).startswith("Scholarships of 300 ")


@pytest.mark.parametrize("amounts", [(0, 1000), (1000, 0)])
def test_a_fee_that_begins_or_ends_is_in_no_other_unit(amounts):
    fees = [Fee(programme="", period=2026 + n, tuition=fee) for n, fee in enumerate(amounts)]
    assert "fees" not in questions(studied(fees=fees))


def test_fees_in_thousands_are_multiplied_and_a_blank_one_stays_blank():
    terms = [PRICED.but(tuition=9), ProgrammeInputs(programme="Art", years=2)]
    study = with_answers(studied(terms=terms), [("fees", "slip")])
    assert [row.tuition for row in study.project.planning.inputs.terms] == [9000, None]


def test_who_pays_is_asked_where_all_students_have_one_origin():
    study = studied(terms=[PRICED.but(grant=500)])
    labels = (Label("", "programme", ("Law", "Art")), Label("Origin", "origin", ("Home", "Home")))
    study = Study(study.project, replace(study.imported, labels=labels))
    assert list(questions(study)["who pays"].choices) == ["all"]


def test_a_slip_in_the_row_for_everyone_is_named_so():
    terms = [
        PRICED.but(programme=name, tuition=fee)
        for name, fee in (("", 10_000), ("Law", 1000), ("Art", 1100))
    ]
    asked = [str(one.message) for one in questions(studied(terms=terms)).values()]
    assert any(text.startswith("All programmes: ") for text in asked)
