"""Planning inputs in the tables of the history, and tables that nothing else has used."""

import pytest

from tests.core.planning.outcomes import BY_ORIGIN, HISTORY, LAW, ROLL, check, each
from tests.core.planning.test_office_sheets import NAMES, YEARS

FEE = {"Norms": [["Tuition", 1000], ["Group size", 25]]}


def yearly(**columns):
    """Figures for everyone, which rise a little up to the given ones."""
    rows = ([y, *(v * (1 - (2026 - y) / 100) for v in columns.values())] for y in YEARS)
    return [["Year", *columns], *rows]


def beside_intake(**columns):
    rows = ([name, *columns.values(), *[100] * len(YEARS)] for name in NAMES)
    return {"Intake": [["Programme", *columns, *YEARS], *rows]}


def after_intake(**columns):
    rows = ([name, *[100] * len(YEARS), *columns.values()] for name in NAMES)
    return {"Intake": [["Programme", *YEARS, *columns], *rows]}


CASES = {
    "study years after the intake": (
        after_intake(**{"Year 1 students": 100, "Year 2 students": 90}),
        {"students": 380},
    ),
    "money that is no input": (
        after_intake(**{"Kit, $": 300}),
        {"unused": ["Kit, $"]},
    ),
    "a fee for each origin and programme": (
        BY_ORIGIN
        | {
            "Norms": [["Length", 1], ["Group size", 25]],
            "Fees": [
                ["Programme", "Year", "Home fee", "Overseas fee"],
                *(
                    [n, y, y - k, 3 * (y - k)]
                    for n, k in ((LAW, 1026), (HISTORY, 26))
                    for y in YEARS
                ),
            ],
        },
        {"revenue": (1000 + 2000) * (80 + 3 * 20)},
    ),
    "a grant for each student by year": (
        ROLL | {"Rates": yearly(**{"Grant per student": 500})},
        {"norm grant": 500},
    ),
    "a grant in all by year": (
        ROLL | FEE | {"Rates": yearly(Grant=5_000_000)},
        {"revenue": 600_000, "unused": ["Grant"]},
    ),
    "a discount for some students by year": (
        BY_ORIGIN | FEE | {"Rates": yearly(**{"Discount, overseas": 0.5})},
        {"scholarships": 20_000},
    ),
    "a discount in money by year": (
        ROLL | FEE | {"Rates": yearly(Discount=40_000)},
        {"revenue": 600_000},
    ),
    "overheads in per cent by year": (
        ROLL | FEE | {"Rates": yearly(**{"Overheads, %": 150})},
        {"overheads": 0},
    ),
    "a price list in thousands": (
        ROLL
        | {
            "Fees": [
                ["Price list"],
                ["Year", "Tuition, $000"],
                *([y, (y - 2016) / 2] for y in YEARS),
            ]
        },
        {"revenue": 600 * 5000},
    ),
    "everyone who is enrolled": (
        {"Census": each(["Enrolled, all"], 270), "Norms": [["Length", 3], ["Group size", 25]]},
        {"students": 540, "asked": 0},
    ),
    "an unknown count beside the places of the coming year": (
        {"Places": each(["Places 2027"], 90), "Board": each(["Agreed 2027"], 110)},
        {"next intake": 180, "asked": 0},
    ),
    "an unknown count beside a cap": (
        {"Places": each(["Intake cap"], 90), "Board": each(["Agreed 2027"], 110)},
        {"next intake": 180, "asked": 0},
    ),
    "an unknown count beside the history's coming places": (
        {
            "Places": [["Programme", *YEARS, 2027], *([n, *[120] * len(YEARS), 90] for n in NAMES)],
            "Board": each(["Agreed 2027"], 110),
        },
        {"next intake": 180, "asked": 0},
    ),
    "classes of some programmes": (
        {
            "Intake": [
                ["Programme", *YEARS],
                *([n, *[100] * len(YEARS)] for n in (*NAMES, "Music")),
            ],
            "Classes": each(["Students", "Groups"], 100, 5),
        },
        {"your groups": None},
    ),
    "classes of an earlier year": (
        {"Classes": each(["Students", "Groups"], 100, 5, title=["Classes in 2023"])},
        {"your groups": None},
    ),
    "classes beside a given size": (
        {
            "Classes": each(["Students", "Groups"], 100, 5),
            "Norms": [["Group size", 50], ["Length", 1]],
        },
        {"groups": 4},
    ),
    "fees that rise from their year where one row has none": (
        ROLL
        | {
            "Fees": [["Programme", "Length", "Tuition 2026"], [LAW, 3, 1000], [HISTORY, 3, None]],
            "Norms": [["Indexation", "10%"], ["Group size", 25]],
        },
        {"revenue": 300_000, "next revenue": 330_000},
    ),
    "a fee headed with a year long ago": (
        ROLL
        | {
            "Fees": each(["Tuition 2010"], 1000),
            "Norms": [["Indexation", "10%"], ["Group size", 25]],
        },
        {"next revenue": 600_000},
    ),
    "fees by study year beside an indexation": (
        {
            "Roll": [
                ["Fees of 2026"],
                ["Programme", "Study year", "Students", "Tuition"],
                *([n, y, 100, 1100 - 100 * y] for n in NAMES for y in (1, 2)),
            ],
            "Norms": [["Indexation", "10%"], ["Group size", 25]],
        },
        {"revenue": 200 * 1900},
    ),
    "an earlier roll with a length beside it": (
        {"Roll 2025": each(["Year 1", "Year 2", "Length"], 100, 90, 3)},
        {"students": 560},
    ),
    "a roll of the later years alone": (
        {"Roll": each(["Year 2", "Year 3"], 90, 80)},
        {"students": 540},
    ),
    "a fee's own unit beside another in the title": (
        ROLL
        | {
            "Fees": [
                ["Price list. Budgets are in millions."],
                ["Year", "Tuition, $000"],
                *([y, (y - 2016) / 2] for y in YEARS),
            ]
        },
        {"revenue": 600 * 5000},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_workbook_gives_the_figures_that_its_tables_imply(office, case):
    sheets, wanted = CASES[case]
    check(office(**sheets), wanted)
