"""Titles and headings whose misreading changes the plan's sums."""

import pytest

from tests.core.importing.plan_sheets.parts import named
from tests.core.planning.outcomes import ROLL, check, each
from tests.core.planning.test_office_sheets import FEES, INTAKE
from tests.offices import opened, write_xlsx

AWARDS = [["Name", "Number", "Amount, £"], ["Merit", 20, 500], ["Sport", 10, 1000]]
# The 600 students' fees are 6,000,000.
CASES = {
    "awards right under their title": ([["Scholarships"], *AWARDS], {"revenue": 5_980_000}),
    "a unit close after a Chinese year": (
        [
            ["项目", "2026年（万元）", "2027年（万元）"],
            ["学费收入", 600, 620],
            ["其他收入", 50, 55],
            ["收入合计", 650, 675],
        ],
        {"revenue": 6_500_000, "your revenue": 6_500_000},
    ),
    "who made the table, and when": (
        [["Finance office", "12.03.2026"], *each(["Cost per student", "Group size"], 1000, 20)],
        {"student_cost": 600_000, "asked": 0},
    ),
}


@pytest.mark.parametrize(("rows", "wanted"), **named(CASES))
def test_the_plans_sums(tmp_path, rows, wanted):
    sheets = {"Intake": INTAKE, "Fees": FEES, **ROLL, "Sheet4": rows}
    check(opened(write_xlsx(tmp_path / "office.xlsx", sheets)).study, wanted)
