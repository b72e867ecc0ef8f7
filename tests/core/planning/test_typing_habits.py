"""An office's whole workbook gives the same last year, however its sheets are typed."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.planning.tie_out import standing_plan, tie_out
from tests.core.planning.test_office_sheets import NAMES, YEARS
from tests.offices import opened, write_xlsx

# By sheet: its title, its headings and its rows.
OFFICE = {
    "Intake": (
        "New entrants by course and fee status",
        ["Course", "Fee status", *YEARS],
        [
            [name, status, *(size + max(2025 - year, 0) * len(name) % 7 for year in YEARS)]
            for name in NAMES
            for status, size in (("Home", 80), ("Overseas", 20))
        ],
    ),
    "Roll": (
        "Students",
        ["Course", "Year 1", "Year 2"],
        [*([name, 100, 100] for name in NAMES), ["Total", 200, 200]],
    ),
    "Fees": (
        "Tuition fees for the academic year 2026/27, £ per semester",
        ["Course", "Home", "Overseas"],
        [[name, 4500, 10_000] for name in NAMES],
    ),
    "Norms": (
        "Assumptions",
        ["Item", "Value"],
        [["Students per post", 20], ["Cost of a post", 60_000]],
    ),
    "Staff": (
        "Academic staff",
        ["Department", "FTE"],
        [["Arts", 8], ["Social sciences", 12], ["Total", 20]],
    ),
    "Finance": (
        "Budget 2026/27, £000",
        ["Item", "Amount"],
        [
            *(["Tuition fees", 4480], ["Total income", 4480]),
            *(["Academic salaries", 1200], ["Estates", 2350], ["Total expenses", 3550]),
        ],
    ),
}
HABITS = {
    "figures as text": lambda rows: [
        rows[0],
        *([f"{v:,}" if isinstance(v, int) else v for v in row] for row in rows[1:]),
    ],
    "capitals": lambda rows: [[v.upper() if isinstance(v, str) else v for v in r] for r in rows],
    "remarks": lambda rows: [[*rows[0], "Comment"], [*rows[1], "checked with the dean"], *rows[2:]],
    "numbered rows": lambda rows: [
        [row[0], None, *row[1:]] if row[0] == "Total" else [n or "No.", *row]
        for n, row in enumerate(rows)
    ],
    "a margin": lambda rows: [[None, *row] for row in rows],
    "a signature": lambda rows: [*rows, [], ["Prepared by the Planning Office"]],
}


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.sets(st.sampled_from(list(HABITS))), st.booleans(), st.permutations(list(OFFICE)))
@example({"figures as text", "remarks", "numbered rows"}, False, list(OFFICE))
def test_last_year_ties_out(tmp_path_factory, habits, named, order):
    sheets = {}
    for number, name in enumerate(order, 1):
        title, headings, rows = OFFICE[name]
        rows = [headings, *rows]
        for habit in (one for one in HABITS if one in habits):
            rows = HABITS[habit](rows)
        sheets[name if named or name == "Staff" else f"Sheet{number}"] = [[title], [], *rows]
    plan = standing_plan(opened(write_xlsx(tmp_path_factory.mktemp("a") / "a.xlsx", sheets)).study)
    lines = [(line.worked_out, line.stated) for line in tie_out(plan) if line.figure != "groups"]
    assert lines == [pytest.approx((n, n)) for n in (200, 400, 20, 4_480_000, 3_550_000)]
