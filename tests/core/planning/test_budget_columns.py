"""A budget gives the same year, whatever columns stand beside the year's figure."""

import pytest

from tests.core.planning.outcomes import BY_FUNDING, ROLL, check

NORMS = [["Tuition", 10_000], ["Students per post", 20], ["Cost of a post", 50_000]]
LINES = {
    "Tuition fees": 6000,
    "Gifts": 900,
    "Total income": 6900,
    "Academic salaries": 1500,
    "Estates": 2100,
    "Total expenditure": 3600,
}
MONTHS = ["Aug", "Sep", "Oct", "Nov", "Dec", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul"]
QUARTERS = [f"{n} квартал" for n in range(1, 5)]
# Each column's share of the year's figure.
COLUMNS = {
    "months and the year": dict.fromkeys(MONTHS, 1 / 12) | {"Full year": 1},
    "months alone": dict.fromkeys(MONTHS, 1 / 12),
    "quarters and the year": dict.fromkeys(["Q1", "Q2", "Q3", "Q4"], 0.25) | {"FY": 1},
    "the year and quarters": {"Всего за год": 1} | dict.fromkeys(QUARTERS, 0.25),
    "quarters alone": dict.fromkeys(QUARTERS, 0.25),
    "the year to date": {"YTD actual": 0.3, "YTD budget": 0.32, "Full year budget": 1},
    "a variance": {"Budget": 1.05, "Actual": 1, "Variance": 0.05},
    "plan and actual": {"План": 1.05, "Факт": 1, "Отклонение": -0.05},
    "schools and their sum": {"School A": 0.5, "School B": 0.3, "Central": 0.2, "University": 1},
    "schools alone": {"School A": 0.6, "School B": 0.3, "Central": 0.1, "Note": 0.01},
    "a budget and its outturn": {"预算数": 1.06, "决算数": 1},
    "two versions": {"Group": 1, "University": 0.95},
    "two years": {"2025 actual": 0.9, "2026 budget": 1.1, "2026 actual": 1, "Change": 0.1},
}


@pytest.mark.parametrize("case", COLUMNS)
def test_the_plan_takes_the_whole_year_once(office, case):
    shares = COLUMNS[case]
    lines = (
        [name, *(amount * share for share in shares.values())] for name, amount in LINES.items()
    )
    budget = [["Income and expenditure 2026, £000"], ["Line", *shares], *lines]
    wanted = {"your revenue": 6_900_000, "your cost": 3_600_000}
    check(office(**ROLL, Norms=NORMS, Finance=budget), wanted | {"next overheads": 2_100_000})


def test_a_column_of_the_budget_is_not_for_the_funded_students(office):
    lines = ([name, amount * 1100, amount * 1000] for name, amount in LINES.items())
    study = office(**BY_FUNDING, **ROLL, Norms=NORMS, Finance=[["£", "Budget", "Actual"], *lines])
    check(study, {"other_income": 900_000, "your cost": 3_600_000})
