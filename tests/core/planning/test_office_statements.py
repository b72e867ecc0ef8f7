"""Budgets that hold income too, and sheets that name things their own way."""

import pytest

from core import api
from core.operations.questions import with_answers
from core.planning.tie_out import standing_plan
from tests.core.planning.test_office_sheets import (
    INTAKE,
    NAMES,
    asked,
    by_programme,
    last_year,
)
from tests.core.planning.test_office_unused import COSTS, STAFFING, left_out
from tests.offices import write_xlsx

HEAD, INCOME, SPENT = COSTS[0], [["Tuition", 700], ["Gifts", 90]], COSTS[1:]
GRANT = by_programme(Grant=1000, Cap=200)
ROLL = ["Programme", "Year 1", "Year 2", "Year 3"]


@pytest.mark.parametrize(
    "rows",
    [
        [HEAD, *INCOME, ["Total revenues", 790], *SPENT, ["Total expenses", 500], ["Net", 290]],
        [HEAD, ["Total income", 790], *INCOME, ["Total expenses", 500], *SPENT],
        [
            ["Income", "Amount (£)", "Expenses", "Amount (£)"],
            *(one + other for one, other in zip(INCOME, SPENT, strict=True)),
        ],
    ],
)
def test_only_the_costs_of_a_statement_are_overheads_and_its_other_income_is_revenue(
    priced_office, rows
):
    study = priced_office(Finance=rows)
    year = standing_plan(study).last_year
    assert year.overheads.sum() == pytest.approx(500)
    assert (year.revenue.sum(), left_out(study)) == (pytest.approx(6_000_090), "")


def test_a_grant_for_research_is_other_income_and_the_teaching_grant_is_not(priced_office):
    income = [
        ["Tuition", 700],
        ["Teaching grant", 40],
        ["Research grants", 9],
        ["Total income", 749],
    ]
    study = priced_office(Finance=[HEAD, *income, *SPENT, ["Total expenses", 500]], Grant=GRANT)
    assert standing_plan(study).last_year.other_income.sum() == pytest.approx(9)


def test_income_that_may_hold_the_fees_is_left_out_until_it_is_answered(priced_office):
    income = [["Education", 6_000_000], ["Gifts", 90], ["Total income", 6_000_090]]
    study = priced_office(Finance=[HEAD, *income, *SPENT, ["Total expenses", 500]])
    assert left_out(study) == "“Education”."
    answered = with_answers(study, [("Finance Education", "other-income")])
    assert standing_plan(answered).last_year.other_income.sum() == pytest.approx(6_000_090)


def test_a_line_that_is_about_what_the_norms_give_is_not_counted_again(priced_office):
    spent = [["Payroll", 31_000], ["Running costs", 61_000], ["Equipment", 7000]]
    study = priced_office(
        Norms=[*STAFFING, ["Cost per student", 100]],
        Students=[ROLL, *([name, 100, 100, 100] for name in NAMES)],
        Finance=[HEAD, *INCOME, ["Total income", 790], *spent, ["Total expenses", 99_000]],
    )
    year = standing_plan(study).last_year
    parts = year.staff_cost.sum(), year.student_cost.sum(), year.overheads.sum()
    assert parts == pytest.approx((30_000, 60_000, 7000))


def test_a_budget_falls_on_the_programmes_that_have_students_in_that_year(priced_office):
    closing = [INTAKE[0], INTAKE[1], [*INTAKE[2][:-2], 0, 0]]
    norms = [["Group size", 25], ["Scholarships budget", 600_000]]
    planned = standing_plan(priced_office(Intake=closing, Norms=norms)).planned
    assert planned.scholarships[:, 0, 0].tolist() == [600_000, 0]


@pytest.mark.parametrize(("norms", "overheads"), [([["Group size", 25]], 1400), (STAFFING, 500)])
def test_teachers_pay_counts_where_the_posts_have_no_cost(priced_office, norms, overheads):
    study = priced_office(Norms=norms, Budget=[*COSTS, ["Faculty salaries", 900]])
    assert standing_plan(study).last_year.overheads.sum() == pytest.approx(overheads)


@pytest.mark.parametrize(("pay", "named"), [(40_000, "“Payroll”."), (9000, "")])
def test_pay_that_may_hold_the_posts_is_left_out_until_it_is_answered(priced_office, pay, named):
    roll = [ROLL, *([name, 100, 100, 100] for name in NAMES)]
    study = priced_office(Norms=STAFFING, Students=roll, Budget=[*COSTS, ["Payroll", pay]])
    assert left_out(study) == named
    year = standing_plan(with_answers(study, [("Budget Payroll", "overheads")])).last_year
    assert year.overheads.sum() == pytest.approx(pay + 500)


@pytest.mark.parametrize(
    ("names", "students", "named"),
    [
        (["40.03.01 Law", "History (V100)"], 540, ""),
        (["Jurisprudence", "Modern times"], 600, "“Students”."),
    ],
)
def test_students_under_other_names_are_not_counted_twice(priced_office, names, students, named):
    study = priced_office(Students=[ROLL, *([name, 100, 90, 80] for name in names)])
    assert (last_year(study, "students"), left_out(study)) == (students, named)


@pytest.mark.parametrize(
    "sheets",
    [
        {"Fees": by_programme(**{"Length": 3, "Fee per semester": 500, "Fee per year": 1000})},
        {"师资": by_programme(教授=4, 讲师=9, 专任教师合计=13)},
        {"2027年计划": by_programme(学制=3, 省内计划=80, 省外计划=30, 合计=110)},
        {"Faculty": by_programme(**{"Tenured": 9, "Other": 4, "Total FTE": 13, "Salary": 900})},
    ],
)
def test_the_parts_of_an_input_are_not_asked_about(priced_office, sheets):
    study = priced_office(**sheets)
    assert (asked(study), left_out(study)) == ([], "")


@pytest.mark.filterwarnings("error")
def test_what_a_plan_would_leave_out_is_no_warning_where_none_is_made(tmp_path):
    book = write_xlsx(tmp_path / "office.xlsx", {"Intake": INTAKE, "Outgoings": COSTS})
    assert len(api.read(book))
