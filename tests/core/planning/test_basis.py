"""How the inputs reach the streams: yields, caps, fees, pay, counts, merged and new programmes."""

from dataclasses import replace

import numpy as np
import pytest

from core.data.periods import Calendar
from core.planning.basis.admission import enrolled_variable, recent_yields, takes_yield
from core.planning.basis.fees import PAST, fee_factors, price_list, price_scale
from core.planning.basis.plan_basis import counts_all_students
from core.project.factors import Derivation, Factor
from core.project.planning import (
    BudgetTotal,
    Census,
    Cohort,
    Fee,
    Norms,
    Opening,
    PlanInputs,
    Planning,
    ProgrammeInputs,
    Staff,
    Teaching,
)
from tests.core.planning.test_levers import studied
from tests.core.planning.test_plan_wording import STEADY, under
from tests.plans import college, college_sheets, plan_of, small_study
from tests.tables import make_panel, make_study


def holding(study, **kinds):
    recipe = study.project.recipe
    for name, kind in kinds.items():
        recipe = recipe.with_factor(recipe.factor(name).but(holds=kind))
    return study.deciding(study.project.but(recipe=recipe))


def with_inputs(study, **inputs):
    planning = study.project.planning.but(inputs=PlanInputs(**inputs))
    return study.deciding(study.project.but(planning=planning))


@pytest.fixture
def bare_college(tmp_path):
    return college(tmp_path, {"Intake": college_sheets()["Intake"]})


@pytest.mark.parametrize(
    ("chosen", "target", "enrolled", "with_yield"),
    [
        ("", "stage", "", True),
        ("y", "entrants", "", False),
        ("Came", "entrants", "Came", True),
        ("Came", "students", "Came", True),
    ],
)
def test_the_user_says_which_other_column_holds_the_intake(chosen, target, enrolled, with_yield):
    study = holding(small_study(Planning(enrolled=chosen), Came=STEADY), y=target, Came="entrants")
    assert (enrolled_variable(study, "y"), takes_yield(study, "y")) == (enrolled, with_yield)
    assert not counts_all_students(study, "y")


def test_students_by_term_are_planned_as_they_are_counted():
    study = make_study(make_panel(STEADY, 4040, Calendar("half")))
    assert not counts_all_students(holding(study, y="students"), "y")


def test_without_a_year_that_has_both_counts_everyone_enrols():
    own, overall = recent_yields(np.array([[90, np.nan]]), np.array([[np.nan, 40]]))
    assert (own.tolist(), overall) == ([1], 1)


def test_a_figure_that_is_no_count_is_not_rounded_under_a_shared_cap():
    study = make_study(make_panel([[1.5] * 6, [4.5] * 6], 2021), model="last-value")
    plan = plan_of(with_inputs(study, terms=[ProgrammeInputs(programme="", cap=3)]))
    assert plan.planned.intake[:, 0, 0].tolist() == [0.75, 2.25]


def test_two_caps_that_reach_the_same_single_stream_both_hold(bare_college):
    terms = [
        ProgrammeInputs(programme="Nursing", cap=30),
        ProgrammeInputs(programme="Health", cap=35),
    ]
    assert plan_of(with_inputs(bare_college, terms=terms)).planned.intake[3, 0, 0] == 30


def test_the_target_is_never_the_price_list():
    assert price_list(small_study(Planning(price_list="y"))) == ""


@pytest.mark.parametrize(("name", "scale"), [("Tuition per semester", 2), ("Column 4", 1)])
def test_a_chosen_price_list_is_made_yearly_by_its_heading(name, scale):
    assert price_scale(small_study(Planning(price_list=name), **{name: STEADY})) == scale


@pytest.mark.parametrize(
    ("name", "operation", "first", "moves"),
    [
        ("Burden", "ratio", "Tuition", True),
        ("Burden", "difference", "Tuition", False),
        ("Tuition to income", "ratio", "Income", False),
    ],
)
def test_a_derived_factor_moves_with_the_fee_by_its_formula_alone(name, operation, first, moves):
    study = small_study(Planning(price_list="Tuition"), Tuition=STEADY, Income=STEADY)
    made = Factor(name=name, derivation=Derivation(operation=operation, first=first, second="y"))
    recipe = study.project.recipe.but(factors=[*study.project.recipe.factors, made])
    study = study.deciding(study.project.but(recipe=recipe))
    assert (name in fee_factors(study)) == moves


def test_blank_fees_and_those_of_far_years_change_nothing():
    fees = [Fee(programme="", period=y, tuition=fee) for y, fee in ((2027, 100), (2040, 900))]
    plan = plan_of(studied(fees=[*fees, Fee(programme="Law", period=2027)]))
    assert plan.basis.fees.amounts[:, PAST:].tolist() == [[100, 100], [100, 100]]


def test_a_post_costs_the_average_of_the_grades_that_have_staff():
    grades = [("Professors", 1, 9000), ("Lecturers", 3, 5000), ("Guests", None, 100)]
    staff = [Staff(programme="", department=d, in_post=n, post_cost=pay) for d, n, pay in grades]
    teaching = [Teaching(programme="", department="Own", hours_per_student=10)]
    plan = plan_of(studied(norms=Norms(hours_per_post=800), staff=staff, teaching=teaching))
    assert plan.resolved.lessons.post_cost.tolist() == [6000]


def test_a_programme_with_its_own_ratio_has_its_own_staff():
    staff = [Staff(programme="", department="Pool", ratio=10), Staff(programme="Art", ratio=5)]
    assert set(plan_of(studied(staff=staff)).resolved.lessons.departments) == {"Pool", "Art"}


def test_a_programmes_share_who_pay_leaves_its_funded_places_free(bare_college):
    terms = [
        ProgrammeInputs(programme=scope, paying=share)
        for scope, share in (("Funded", 0), ("Law", 0.5), ("Latin", 0.1))
    ]
    paying = plan_of(with_inputs(bare_college, terms=terms)).resolved.terms["paying"]
    names = bare_college.panel.streams
    assert dict(zip(names, paying, strict=True))["Law / Full-time / Funded"] == 0


def test_a_budgets_cost_is_not_kept_to_by_a_plan_without_costs():
    totals = [
        BudgetTotal(figure=figure, period=2026, value=value, sheets="Budget", written=True)
        for figure, value in (("revenue", 115_000), ("cost", 90_000))
    ]
    inputs = PlanInputs(terms=[ProgrammeInputs(programme="", tuition=1000)])
    plan = plan_of(small_study(Planning(inputs=inputs, budget_totals=totals)))
    assert plan.resolved.inputs.differences == (("revenue", 3000),)


@pytest.mark.parametrize(("counts", "years"), [((5, 4, 1), 2), ((2, 2, 1), 3)])
def test_one_student_makes_a_study_year_only_in_a_tiny_programme(counts, years):
    cohorts = [Cohort(programme="Art", study_year=n, students=c) for n, c in enumerate(counts, 1)]
    assert plan_of(studied(cohorts=cohorts)).resolved.terms["years"][1] == years


def test_counts_from_before_the_history_are_left_out():
    old = [Census(programme="Law", period=1950, study_year=2, students=7)]
    inputs = PlanInputs(
        terms=[ProgrammeInputs(programme="Art", years=2, on_books=90)], censuses=old
    )
    plan = plan_of(small_study(Planning(inputs=inputs, counted=1950)))
    assert plan.last_year.by_stream("students")[1, 0, 0] == 11 + 21


def test_all_students_in_a_column_without_cells_are_counted():
    study = holding(
        small_study(Planning(), Old=STEADY * np.nan, Roll=[[250] * 6, [40] * 6]),
        Old="students",
        Roll="students",
    )
    assert plan_of(study).basis.roll.totals[:, -1].tolist() == [250, 40]


def merged(**inputs):
    study = studied(**inputs)
    return plan_of(study.deciding(study.register.merge("Art", "Law"))).resolved.inputs


@pytest.mark.parametrize(("law", "art", "both"), [(70, 20, 90), (None, 20, 20), (70, None, 70)])
def test_merged_programmes_add_up_their_students(law, art, both):
    cohorts = [
        Cohort(programme="Art", study_year=2, students=art),
        Cohort(programme="Law", study_year=2, students=law),
        Cohort(programme="Art", study_year=3, students=15),
    ]
    assert [one.students for one in merged(cohorts=cohorts).cohorts] == [both, 15]


def test_merged_programmes_have_the_teaching_of_the_one_that_lives_on():
    teaching = [
        Teaching(programme=name, department=department, hours_per_group=100)
        for name, department in (("Art", "Studio"), ("Law", "Legal"))
    ]
    assert [one.department for one in merged(teaching=teaching).teaching] == ["Legal"]


def opened_like(study, like):
    opening = Opening(name="Design", like=like, period=2027, intake=30)
    plan = under(study, openings=[opening])
    return [[plan.streams.names[row] for row in rows] for rows in plan.basis.openings.values()]


def test_a_new_programme_copies_one_programme_of_a_wider_scope(bare_college):
    (names,) = opened_like(bare_college, "Fee-paying")
    assert names == ["Design / Full-time / Fee-paying", "Design / Part-time / Fee-paying"]


def test_a_new_programme_is_not_opened_on_a_model_that_has_closed():
    panel = make_panel([[50] * 6, [20] * 4 + [0, 0]], 2021)
    study = with_inputs(make_study(panel, model="last-value"), norms=Norms(years=4))
    assert opened_like(study, "u00") == [["Design"]]
    assert opened_like(study, "u01") == []


def test_a_counted_programme_that_closed_long_ago_is_taught_out_in_its_own_streams():
    panel = make_panel([[50] * 6, [20, 20, 0, 0, 0, 0]], 2021, faculties=("Social", "Arts"))
    cohorts = [Cohort(programme="Arts", study_year=2, students=9)]
    study = with_inputs(make_study(panel, model="last-value"), cohorts=cohorts)
    assert plan_of(study).streams.names == ("u00", "u01")


def test_a_count_for_everyone_is_split_by_what_each_programmes_own_total_leaves():
    cohorts = [Cohort(programme="", study_year=2, students=178)]
    planning = Planning(inputs=PlanInputs(norms=Norms(years=2), cohorts=cohorts))
    study = holding(small_study(planning, Roll=[[250] * 6, [40] * 6]), Roll="students")
    assert plan_of(study).resolved.students[:, 1].tolist() == [250 - 101, 40 - 11]


def test_a_new_programme_beside_one_without_a_name_has_its_own():
    study = make_study(replace(make_panel([50] * 6, 2021), streams=("",)), model="last-value")
    assert opened_like(study, "") == [["Design"]]
