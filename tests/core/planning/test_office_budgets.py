"""The lines of an office's budget: their side, unit and year, and which of them the plan takes."""

import pytest

from core.operations.questions import open_questions
from core.planning.tie_out import standing_plan
from tests.core.planning.test_office_figures import RATIO, ROLL, figures
from tests.core.planning.test_office_sheets import by_programme


def test_costs_far_above_the_revenue_are_asked_about(priced_office):
    keys = [
        [one.key for one in open_questions(priced_office(Norms=[RATIO, ["Cost of a post", cost]]))]
        for cost in (390_000, 410_000)
    ]
    assert keys == [[], ["loss"]]


def test_one_person_s_amount_among_a_budget_s_lines_is_no_sum(priced_office):
    lines = [
        ["Item", "£000"],
        ["Income"],
        ["Lettings", 800],
        ["Expenditure"],
        ["Cost of a lecturer", 45],
        ["Buildings", 900],
    ]
    study = priced_office(Students=ROLL, Budget=lines, Norms=[RATIO, ["Group size", 25]])
    assert figures(study, "staff_cost", "overheads") == [30 * 45_000, 900_000]


def test_an_award_among_the_income_is_no_scholarship(priced_office):
    lines = [RATIO, ["Discount", 0.1], [], ["Revenue"], ["Federal award", 400_000]]
    assert figures(priced_office(Students=ROLL, Budget=lines), "other_income") == [400_000]


def test_a_grant_too_large_for_one_student_is_other_income(priced_office):
    lines = [RATIO, ["生均拨款", 12_000], ["财政专项补助", 8_600_000]]
    study = priced_office(Students=ROLL, Norms=lines)
    assert figures(study, "grants", "other_income") == [7_200_000, 8_600_000]


def test_a_budget_by_year_is_no_factor_and_no_rival_count(priced_office):
    lines = [["Line", "2025-26", "2026-27"], ["Tuition income", 5000, 5200], ["Estates", 9e5, 1e6]]
    study = priced_office(Students=ROLL, Budget=lines)
    assert study.panel.names == ("Intake",)
    assert not [one for one in open_questions(study) if "instead" in one.choices]


def test_income_and_costs_may_each_have_a_column(priced_office):
    lines = [["Description", "Income €", "Expenditure €"], ["Apprenticeship contract", 300_000]]
    lines += [["Hall", 140_000], ["Premises", None, 700_000], ["Library", None, 230_000]]
    study = priced_office(Students=ROLL, Budget=lines, Norms=[RATIO, ["Cost per student", 10]])
    assert figures(study, "other_income", "overheads") == [440_000, 930_000]


def test_a_total_takes_in_no_norms_above_its_lines(priced_office):
    lines = [RATIO, ["Оклад преподавателя, руб. в месяц", 7600], [], ["Расходы", "руб. в год"]]
    lines += [["Аренда", 38e6], ["Реклама", 15e6], ["Итого расходы", 53e6]]
    study = priced_office(Students=ROLL, Смета=lines)
    assert figures(study, "staff_cost", "overheads") == [30 * 12 * 7600, 53e6]


def test_a_budget_s_scholarships_give_way_to_the_programmes_own(priced_office):
    own = by_programme(Scholarships=50_000, Length=3)
    budget = [["Expenditure", "£"], ["Bursaries and waivers", 100_000], ["Estates", 400_000]]
    study = priced_office(Students=ROLL, Aid=own, Budget=budget)
    assert figures(study, "scholarships", "overheads") == [100_000, 400_000]


def test_the_pay_of_those_who_do_not_teach_is_an_overhead(priced_office):
    lines = [RATIO, ["Cost of a post", 50_000], [], ["Expenses"], ["Non-academic salaries", 2e6]]
    assert figures(priced_office(Students=ROLL, Costing=lines), "overheads") == [2e6]


@pytest.mark.parametrize(
    "lines",
    [
        (
            [
                ["收支预算"],
                [None, None, "单位：万元"],
                ["类别", "项目", "金额"],
                ["支出", "水电", 88],
                [None, "维修", 12],
            ]
        ),
        (
            [
                ["Item", "Last year", "Current year"],
                ["Estates costs", 9e5, 1e6],
                ["Group size", 20, 25],
            ]
        ),
        (
            [
                ["Driver", "Unit", "2026"],
                ["Overheads", "$ total", 1e6],
                ["Group size", "students", 25],
            ]
        ),
        (
            [
                ["收入项目", None, None, "支出项目"],
                ["项目", "金额（万元）", None, "项目", "金额（万元）"],
                ["建设专项", 120, None, "行政后勤", 100],
                ["培训收入", 88],
            ]
        ),
    ],
)
def test_a_budget_s_unit_year_and_side_wherever_they_stand(priced_office, lines):
    assert figures(priced_office(Students=ROLL, Budget=lines), "overheads") == [1e6]


@pytest.mark.parametrize("heading", ["2026 г., тыс. руб.", "2026 тыс. руб."])
def test_a_year_with_a_unit_may_head_a_budget(priced_office, heading):
    lines = [["Статья", heading], ["Расходы"], ["Коммунальные услуги", 900], ["Охрана", 350]]
    study = priced_office(Students=ROLL, Смета=lines)
    assert figures(study, "overheads", "other_income") == [1_250_000, 0]


@pytest.mark.parametrize("heads", [("2026/27 budget", "2027/28 forecast"), ("FY27", "FY2028")])
def test_last_year_and_the_planned_year_each_have_their_budget(priced_office, heads):
    lines = [["Expenditure, £000", *heads], ["Estates", 900, 950], ["Library", 300, 300]]
    more = [RATIO, ["Corporate overheads", 100_000]]
    plan = standing_plan(priced_office(Students=ROLL, Budget=lines, Norms=more))
    assert plan.last_year.overheads.sum() == pytest.approx(1_300_000)
    assert plan.planned.overheads[:, 0].sum() == pytest.approx(1_350_000)


@pytest.mark.parametrize(
    ("lines", "overheads"),
    [
        ([["Faculty benefits", 300_000]], 0),
        ([["Payroll taxes", 290_000]], 0),
        ([["Estates", 300_000]], 300_000),
        ([["Office salaries", 400_000], ["Реклама", 400_000]], 800_000),
        ([["Office salaries", 400_000], ["Pensions and insurance", 400_000]], 500_000),
        ([["ФОТ АУП", 400_000], ["Начисления на ФОТ", 420_000]], 520_000),
        ([["Administrative salaries and fringe benefits", 450_000]], 450_000),
    ],
)
def test_the_teachers_on_costs_count_once(priced_office, lines, overheads):
    norms = [RATIO, ["Average teacher salary", 40_000], ["On-costs", "25%"]]
    budget = [["Expenditure", "£"], ["Teachers' salaries", 1_200_000], *lines, ["Rent", 170_000]]
    study = priced_office(Students=ROLL, Norms=norms, Budget=budget)
    assert figures(study, "staff_cost", "overheads") == [1_500_000, 170_000 + overheads]


def test_a_budget_s_line_in_the_words_of_the_grant_counts_once(priced_office):
    norms = [RATIO, ["State appropriation per student", 5000]]
    budget = [["Revenues", "$"], ["Tuition", 6e6], ["State appropriation", 3e6], ["Parking", 2e5]]
    study = priced_office(Students=ROLL, Norms=norms, Budget=budget)
    assert figures(study, "grants", "other_income") == [3e6, 2e5]
    assert not any("Not counted" in str(one.message) for one in study.questions)
