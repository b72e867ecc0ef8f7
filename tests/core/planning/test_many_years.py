"""A budget or the norms give the same last year, however many years stand beside it."""

import pytest

from core.planning.tie_out import bridge, standing_plan
from tests.core.planning.test_budget_totals import SPENT, STAFFED, money, statement
from tests.core.planning.test_office_sheets import NAMES

SPANS = [range(2025, 2027), range(2022, 2027), range(2025, 2030), range(2017, 2027)]
NORMS = [*STAFFED["Norms"], ["Cost per student", 1000]]
LINES = statement(spent=[*SPENT, ["Materials", 600_000]])[1:]
TIED = [pytest.approx((6_900_000,) * 2), pytest.approx((4_100_000,) * 2)]


def over(years, rows):
    grown = ([name, *(value * 1.2 ** (year - 2026) for year in years)] for name, value in rows)
    return [["Item", *(f"{year}/{year - 1999}" for year in years)], *grown]


@pytest.mark.parametrize("years", SPANS)
def test_a_budget(priced_office, years):
    study = priced_office(Students=STAFFED["Students"], Norms=NORMS, Finance=over(years, LINES))
    assert money(study) == TIED
    assert study.panel.names == ("Intake",)


@pytest.mark.parametrize("years", SPANS)
@pytest.mark.parametrize("down", [False, True])
def test_the_norms(priced_office, years, down):
    rows = over(years, NORMS)
    rows = (
        [["Year", *(name for name, _ in NORMS)], *list(zip(*rows, strict=True))[1:]]
        if down
        else rows
    )
    study = priced_office(Students=STAFFED["Students"], Data=rows)
    assert standing_plan(study).last_year.cost.sum() == pytest.approx(2_100_000)


def test_a_budget_with_a_column_for_each_programme(priced_office):
    rows = [["2026/27"], ["Item", *NAMES, "Total"], *([n, 0.7 * v, 0.3 * v, v] for n, v in LINES)]
    assert money(priced_office(Students=STAFFED["Students"], Norms=NORMS, Finance=rows)) == TIED


def test_a_budget_with_a_line_of_fees_for_each_programme(priced_office):
    fees = [
        ["Доходы от платного обучения: Law", 5_000_000],
        ["Доходы от платного обучения: History", 1_000_000],
    ]
    rows = statement([*fees, ["Gifts", 900_000]], [*SPENT, ["Materials", 600_000]])
    assert money(priced_office(Students=STAFFED["Students"], Norms=NORMS, Finance=rows)) == TIED


@pytest.mark.parametrize(
    "rises",
    [
        ("Grant indexation", "Non-pay inflation"),
        ("Индексация норматива затрат", "Инфляция"),
        ("生均拨款年增长率", "运行经费年增长率"),
    ],
)
@pytest.mark.parametrize(("year", "first"), [("", 1), (" 2025/26", 2), (" 2027/28", 0)])
def test_grants_and_other_costs_rise_from_their_year(priced_office, rises, year, first):
    norms = [[f"Grant{year}", 2000], [f"Cost per student{year}", 1000], ["Overheads", 500_000]]
    study = priced_office(
        Students=STAFFED["Students"], Norms=[*norms, *zip(rises, (0.04, 0.1), strict=True)]
    )
    planned = standing_plan(study).planned
    for item, amount, rise, years in (
        ("grants", 1_200_000, 1.04, first),
        ("student_cost", 600_000, 1.1, first),
        ("overheads", 500_000, 1.1, 1),
    ):
        expected = [amount * rise ** (years + step) for step in range(3)]
        assert getattr(planned, item).sum(axis=0).ravel() == pytest.approx(expected, rel=0.005)


def test_a_year_that_has_its_own_figure_does_not_rise(priced_office):
    norms = [
        ["Item", "2026/27", "2027/28"],
        ["Cost per student", 1000, 1500],
        ["Overheads", 500_000, 700_000],
    ]
    study = priced_office(Students=STAFFED["Students"], Norms=[*norms, [], ["Inflation", 0.1]])
    cost = standing_plan(study).planned.cost.sum(axis=0).ravel()
    assert cost == pytest.approx([1_600_000 * 1.1**step for step in range(3)], rel=0.005)


@pytest.mark.parametrize("years", [["2026/27", "2027/28"], ["2027/28"]])
def test_the_norms_give_a_line_of_the_budget_its_next_figure(priced_office, years):
    rows = [[name, value, value] for name, value in NORMS] + [
        ["Fixed overhead", 2_000_000, 2_150_000]
    ]
    norms = [["Item", *years], *([row[0], *row[-len(years) :]] for row in rows)]
    study = priced_office(
        Students=STAFFED["Students"], Norms=norms, Finance=[["Item", "2026/27"], *LINES]
    )
    plan = standing_plan(study)
    assert money(study) == TIED
    assert plan.planned.overheads.sum(axis=0).ravel() == pytest.approx([2_150_000] * 3)


def test_the_bridge_shows_the_change_of_a_rate_apart(priced_office):
    norms = [
        ["Item", "2026/27", "2027/28"],
        ["Cost per student", 1000, 1500],
        ["Discount", 0.1, 0.1],
    ]
    plan = standing_plan(priced_office(Students=STAFFED["Students"], Norms=norms))
    steps = [(str(step.cause), step.change[0]) for step in bridge(plan, "cost")]
    assert steps == [("Pay, costs and other rates", 300_000)]
