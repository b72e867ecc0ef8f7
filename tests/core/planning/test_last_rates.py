"""Rates that a workbook gives for last year and for the planned one. Each year takes its own."""

import pytest

from core.planning.tie_out import standing_plan
from tests.core.planning.test_office_figures import RATIO, ROLL
from tests.core.planning.test_office_sheets import by_programme

PAIRS = [
    ("2026", "2027"),
    ("FY27", "FY28"),
    ("Current", "Proposed"),
    ("Last year", "Next year"),
    ("Факт", "План"),
    ("现行", "拟调整"),
]
# Law and History have 600 students in both years, and the fee is 10,000.
RATES = [
    ("Discount", 0.1, 0.2, "scholarships", [600_000, 1_200_000]),
    ("Other charges", 300, 400, "charges", [180_000, 240_000]),
    ("Grant", 500, 600, "grants", [300_000, 360_000]),
    ("Cost per student", 70, 80, "student_cost", [42_000, 48_000]),
]


def both_years(study, name):
    plan = standing_plan(study)
    return [round(getattr(one, name)[:, 0].sum()) for one in (plan.last_year, plan.planned)]


def in_columns(name, years, values):
    return [["Norm", *years], [name, *values], [*RATIO, RATIO[1]]]


def in_lines(name, years, values):
    return [*([f"{name}, {y}", value] for y, value in zip(years, values, strict=True)), RATIO]


def for_each_programme(name, years, values):
    return by_programme(**{f"{name}, {y}": value for y, value in zip(years, values, strict=True)})


@pytest.mark.parametrize("layout", [in_columns, in_lines, for_each_programme])
@pytest.mark.parametrize("case", range(len(PAIRS)))
def test_each_year_takes_its_own_rate(priced_office, layout, case):
    name, *values, figure, amounts = RATES[case % len(RATES)]
    study = priced_office(Students=ROLL, Norms=layout(name, PAIRS[case], values))
    assert both_years(study, figure) == amounts


def test_each_year_takes_its_own_ratio_and_pay(priced_office):
    lines = [["Norm", 2026, 2027], [*RATIO, 25], ["Cost of a post", 50_000, 52_000]]
    study = priced_office(Students=ROLL, Norms=lines)
    assert both_years(study, "staff_cost") == [30 * 50_000, 24 * 52_000]


def test_a_programme_s_own_ratio_and_pay_have_their_years(priced_office):
    given = {"Students per post": (20, 25), "Cost of a post": (50_000, 52_000)}
    columns = {f"{name} {2026 + at}": own[at] for name, own in given.items() for at in (0, 1)}
    study = priced_office(Students=ROLL, Staff=by_programme(**columns))
    assert both_years(study, "staff_cost") == [30 * 50_000, 24 * 52_000]


def test_the_planned_year_s_pay_is_not_raised_again(priced_office):
    lines = in_columns("Cost of a post", PAIRS[0], (50_000, 52_000))
    study = priced_office(Students=ROLL, Norms=[*lines, ["Pay rise", None, "4%"]])
    assert both_years(study, "staff_cost") == [30 * 50_000, 30 * 52_000]


def test_a_budget_s_lines_for_two_years_do_not_add_up(priced_office):
    study = priced_office(Students=ROLL, Norms=in_lines("Scholarships", PAIRS[1], (90_000, 95_000)))
    assert both_years(study, "scholarships") == [90_000, 95_000]


def test_a_current_and_a_proposed_fee_are_those_of_two_years(office):
    fees = by_programme(**{"Current fee": 1000, "Proposed fee": 1100})
    assert both_years(office(Students=ROLL, Fees=fees), "gross_fees") == [600_000, 660_000]


@pytest.mark.parametrize("by_year", [False, True])
def test_fees_and_pay_of_an_earlier_year_have_risen_since(office, by_year):
    fees = {"Tuition 2024": 9000, "Tuition 2025": 10_000} if by_year else {"Tuition": 10_000}
    norms = [RATIO, ["Cost of a post", 50_000], ["Pay rise", "4%"], ["Indexation", "10%"]]
    study = office(
        Students=ROLL,
        Fees=[["Fees 2025/26"], [], *by_programme(Length=3, **fees)],
        Norms=[["Assumptions 2025/26"], [], *norms],
    )
    assert both_years(study, "gross_fees") == [600 * 11_000, 600 * 12_100]
    assert both_years(study, "staff_cost") == [30 * 52_000, 30 * 54_080]
