"""What each of a workbook's tables is to the others. The intake of 2022 is 628."""

import pytest

from tests.habits import LONG, MEASURES, SUMS, WIDE, one_year, transposed
from tests.offices import PROGRAMMES, YEARS, intake, long_rows, wide_rows
from tests.readings import check_reading, evening, parted, with_columns


def whole(heading, figure, years=YEARS):
    return [["Year", heading], *([y, figure(y)] for y in years)]


def by(heading, names, figures=WIDE, years=YEARS):
    """Other labels over the same figures."""
    return [[heading, *years], *([n, *r[1:]] for n, r in zip(names, figures, strict=False))]


def terms(heading, figure):
    rows = ([p, f"{t} {y}", figure(p, y)] for p, y, *_ in LONG for t in ("Spring", "Fall"))
    return [["Programme", "Term", heading], *rows]


def fee(programme, year):
    return 900 + 10 * len(programme) + year % 100


TOWNS = ("Oulu", "Turku", "Vaasa", "Pori")
ENROLLED, SMALL = with_columns({"Enrolled": intake}), wide_rows(figure=evening)
BIRTHS = whole("Births", lambda y: 9000 + y % 13)
TOTALS = whole("Enrolled", lambda y: SUMS[y - 2015])

CASES = {
    "an old copy with other figures": {"Intake": wide_rows(), "Intake old": SMALL},
    "a sheet with no name and other figures": {"Sheet1": wide_rows(), "Sheet2": SMALL},
    "the same students under one heading": {"A": by("Nimi", PROGRAMMES), "B": by("Nimi", TOWNS)},
    "other students by town": {"Intake": wide_rows(), "Entrants": by("Town", TOWNS, SMALL[1:])},
    "other students of the same programmes": {
        "Main": ENROLLED,
        "Annex": [["Course", "Year", "Enrolled"], *with_columns({"": evening})[1:]],
    },
    "a misspelt programme among the fees": {
        "Intake": wide_rows(),
        "Fees": [*with_columns({"Tuition": fee}), ["Lwa", 2022, 800]],
    },
    "a target that picks the table": (
        {"Data": ENROLLED, "Other": terms("Graduates", evening)},
        {"targets": ("Graduates",)},
    ),
    "a finer view of the same students": {
        "Entrants": by(
            "Programme", ("Arts", "Science"), [[0, *[50] * 8], [0, *(s - 50 for s in SUMS)]]
        ),
        "Data": [
            ["Course", *YEARS],
            *WIDE[:3],
            ["Music", *[9] * 8],
            ["Physics", *(n - 9 for n in WIDE[3][1:])],
        ],
    },
    "later years in another layout": {"Old": long_rows(YEARS[:5]), "New": wide_rows(YEARS[5:])},
    "a later year down, after years across": {
        "Intake": wide_rows(YEARS[:6]),
        "New": with_columns({"Intake": intake}, YEARS[5:]),
    },
    "a later year of one programme": {
        "Data": long_rows(),
        "Dean": long_rows(range(2023, 2025), PROGRAMMES[:1]),
    },
    "targets alone": {"Intake targets": wide_rows()},
    "terms beside years": {"Years": ENROLLED, "Terms": terms("Enrolled", evening)},
    "a yearly factor beside terms": {"Terms": terms("Enrolled", intake), "Region": BIRTHS},
    "a factor by term beside years": {"Years": ENROLLED, "Terms": terms("Rainfall", evening)},
    "numbered steps before years": {
        "Steps": [["Step", "Enrolled"], *enumerate(SUMS, 1)],
        "Data": long_rows(YEARS, PROGRAMMES[:1]),
    },
    "a mistyped year in the counts": {"Summary": TOTALS, "Data": [*ENROLLED, ["Law", 20233, 9]]},
    "a mistyped year in a factor": {"Data": ENROLLED, "Region": [*BIRTHS, [20233, 9]]},
    "a sheet that is chosen": ({"A": ENROLLED, "B": SMALL, "C": BIRTHS}, {"sheets": ("b",)}),
    "a chosen sheet with no years": ({"A": ENROLLED, "B": one_year(2022)}, {"sheets": ("B",)}),
    "a sheet that is not there": ({"A": ENROLLED}, {"sheets": ("B",)}),
    "one dated sheet beside a history": {"Data": ENROLLED, "Open day 2023": one_year(2022)},
    "one dated sheet alone": {"Intake 2022": one_year(2022)},
    "blocks that are named in their corners": [
        line
        for p in PROGRAMMES[:2]
        for line in ([p, *YEARS], *([m, *(f(p, y) for y in YEARS)] for m, f in MEASURES), [])
    ],
    "a numbered title with its years": [["Table 3.1 New entrants, 2015 to 2022"], *wide_rows()],
    "sheets that disagree in a year": {
        "Old": long_rows(YEARS[:7], PROGRAMMES[:1]),
        "New": [*long_rows(YEARS[1:6], PROGRAMMES[:1]), ["Law", 2021, 7, 851], LONG[7]],
    },
    "only a hidden sheet has years": {"Notes": [["See me"]], "Hidden": wide_rows()},
    "a title under a sheet's name": {"Entrants": [["Students of the university"], *wide_rows()]},
    "one block with a subject in its corner": [
        ["Law", *YEARS],
        *([m, *(f("Law", y) for y in YEARS)] for m, f in MEASURES),
    ],
    "known programmes across a second sheet": {
        "Data": by("Programme", TOWNS),
        "Fees": transposed([["Year", *YEARS], *([t, *[900] * 8] for t in TOWNS)]),
    },
    "students by form beside the programmes": {
        "Data": wide_rows(),
        "Muoto": by(None, ("Day", "Evening"), SMALL[1:]),
    },
    "one form's totals": {
        "Data": parted("Mode", {"Day": intake, "Evening": evening}),
        "Summary": whole("Intake", lambda y: SUMS[y - 2015]),
    },
    "a view with withheld figures": {
        "Intake": wide_rows(),
        "Entrants": by(
            "City", "ABCDE", [[0, *(n - 20 for n in WIDE[0][1:])], *WIDE[1:], [0, *["<5"] * 8]]
        ),
    },
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_recorded(case, tmp_path, recorded):
    check_reading(CASES[case], case, tmp_path, recorded)
