"""Figures that are mistyped, ambiguous or given twice. The intake of 2022 is 628."""

from datetime import datetime

import pytest

from tests.habits import HEADER, LONG, TOP, WIDE
from tests.offices import PROGRAMMES, YEARS, intake, long_rows
from tests.readings import check_reading, evening, parted


def law(heading, *cells, enrolled=True):
    """A column of Law's last years."""
    rows = [
        ["Year", heading, "Enrolled"],
        *([2023 - len(cells) + n, c, 90 + n] for n, c in enumerate(cells)),
    ]
    return [row[: 2 + enrolled] for row in rows]


def two(heading, first, other, second):
    return [["Year", heading, other], *zip(YEARS[-len(first) :], first, second, strict=True)]


TWICE = [HEADER[:3], *(row[:3] for row in LONG[:16])]

CASES = {
    "a word among numbers": law("Applicants", 300, "many", 320, "lots", 330),
    "an error among numbers": law("Applicants", 300, "#REF!", 320),
    "an error in a rate": law("Pass rate", 0.5, "#DIV/0!", 0.75),
    "a date among numbers": law("Applicants", 300, datetime(2020, 3, 1), 320),
    "a few numbers among words": law("Weather", 1, *["wet", "dry"] * 3, "n/a", "NA"),
    "NA among codes": law("Zone", "EU", "NA", "EU", "NA"),
    "a publisher's mark": [TOP, *WIDE, ["Latin", *["ks"] * 7, 5], ["Greek", *["ks"] * 3, *[6] * 5]],
    "too few marks": [TOP, *WIDE, ["Latin", *["ks"] * 7, 5]],
    "per cent signs on some": law("Yield", "12%", 11.5, "13%"),
    "per cent signs beside shares": law("Yield", "12%", 0.115, "13%"),
    "a mark that the column shows": law("Zeta", "1,234", "2,5", "1,111"),
    "thousands beside hundreds": law("Zeta", "1,234", 950.5, "1,111"),
    "decimals beside units": law("Zeta", "1,234", 2, "1,111"),
    "thousands beside a few large counts": law("Zeta", "1,234", 2, 3, 800),
    "a mark that nothing settles": law("Zeta", "1,234", 30, "1,111"),
    "a point that nothing settles": law("Zeta", "1.234", "2.345"),
    "a mark that the user settles": (law("Zeta", "1,234", 30, "1,111"), {"decimal": ","}),
    "thousands of people": law("Applicants", "4,120", 9, "4,300"),
    "a table's only figures": law("Zeta", "1,234", "2,345", enrolled=False),
    "a mark that a neighbour shows": two("Zeta", ["1,234", "2,345"], "Eta", ["2,5", "3,5"]),
    "a point that a neighbour shows": two("Zeta", ["1.234", "2.345"], "Eta", ["2.5", "3.5"]),
    "thousands that a neighbour shows": two("Zeta", ["1,234", "2,345"], "Eta", [713, "2,753"]),
    "a rate beside thousands": two("Ratio", ["1,234", "2,345"], "Eta", [713, "2,753"]),
    "fractions throughout": law("Entrants", 1.234, 2.345, 3.5, enrolled=False),
    "one half among whole counts": [TOP, ["Law", 1.5, *WIDE[0][2:]], *WIDE[1:]],
    "a row pasted twice": [*TWICE, TWICE[-1]],
    "two figures for a year": [*TWICE, ["Nursing", 2022, 150]],
    "two figures for a year, with no programme": [*law("Births", 900, 910), [2022, 920, 91]],
    "rows that a remark tells apart": [
        ["Programme", "Year", "Enrolled", "Notes"],
        *([*row, "main"] for row in TWICE[1:]),
        ["Nursing", 2022, 15, "late"],
    ],
    "many equal rows": [HEADER[:3], *(["Law", y, 1] for y in (2021, 2022) for _ in range(6))],
    "rows that are added up": (
        [
            ["Year", "Enrolled", "Tuition", "Births", "Zeta", "Weather"],
            *([2021, 10, 900, 70, 1, "open"], [2021, 10, 800, 70, 2, "open"]),
            *([2022, 30, 900, 80, 3, "open"], [2022, 5, 700, 80, 3, "shut"]),
        ],
        {"repeats": "sum", "period": "Year"},
    ),
    "a breakdown that is added up": (
        parted("Mode", {"Day": intake, "Evening": evening}),
        {"repeats": "sum", "unit": ("Programme",)},
    ),
    "a factor's older history on rows with no programme": [
        ["unit", "period", "variable", "value"],
        *([p, y, "Enrolled", e] for p, y, e, _ in LONG),
        *([p, 2022, "Births", 900] for p in PROGRAMMES),
        [None, 2001, "Births", 800],
    ],
    "a target in words": (law("Regime", "open", "shut"), {"targets": ("Regime",)}),
    "a target that is not there": (long_rows(), {"targets": ("Freshers",)}),
    "a target that is chosen by an answer": (
        two("Zeta", [5, 6, 7], "Eta", [8, 9, 11]),
        {"answers": (("target", "eta"),)},
    ),
    "only words and years": [["Programme", "Year"], *([p, y] for p, y, *_ in LONG)],
    "two breakdowns on each year's sheet": {
        str(y): [
            ["Programme", "Mode", "Sex", "Enrolled"],
            *(
                ["Law", m, s, y % 100 + len(m) * len(s)]
                for m in ("Day", "Evening")
                for s in ("Men", "Women")
            ),
        ]
        for y in (2021, 2022)
    },
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_recorded(case, tmp_path, recorded):
    check_reading(CASES[case], case, tmp_path, recorded)
