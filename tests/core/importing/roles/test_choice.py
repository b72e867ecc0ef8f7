"""What each of a workbook's tables is to the others. The intake of 2022 is 628."""

import pytest

from tests.habits import LONG, MEASURES, SUMS, TOP, WIDE, one_year, transposed
from tests.offices import FACULTIES, PROGRAMMES, YEARS, applicants, intake, long_rows, wide_rows
from tests.readings import check_reading, evening, parted, summed, with_columns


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


def broken(rows):
    return [*rows[:-1], [*rows[-1][:-1], "soon"]]


TOWNS = ("Oulu", "Turku", "Vaasa", "Pori")
ENROLLED, SMALL = with_columns({"Enrolled": intake}), wide_rows(figure=evening)
BIRTHS = whole("Births", lambda y: 9000 + y % 13)
TOTALS = whole("Enrolled", lambda y: SUMS[y - 2015])

CASES = {
    "a copy": {"Intake": wide_rows(), "Sheet2": wide_rows()},
    "an old copy with other figures": {"Intake": wide_rows(), "Intake old": SMALL},
    "a sheet with no name and other figures": {"Sheet1": wide_rows(), "Sheet2": SMALL},
    "the same students by town": {"Data": wide_rows(), "Towns": by("City", TOWNS)},
    "the same students under one heading": {"A": by("Nimi", PROGRAMMES), "B": by("Nimi", TOWNS)},
    "the towns first": {"Entrants by town": by("Town", TOWNS), "Entrants": wide_rows()},
    "other students by town": {"Intake": wide_rows(), "Entrants": by("Town", TOWNS, SMALL[1:])},
    "a few other students": {
        "Intake": wide_rows(),
        "Entrants": by("Town", TOWNS, [[0, *[1] * 8]] * 2),
    },
    "other students of the same programmes": {
        "Main": ENROLLED,
        "Annex": [["Course", "Year", "Enrolled"], *with_columns({"": evening})[1:]],
    },
    "sheets for each form and for all": {
        "Day": wide_rows(),
        "Evening": SMALL,
        "Total": wide_rows(figure=summed(intake, evening)),
    },
    "unknown measures on sheets": {"Uudet": wide_rows(), "Hakijat": wide_rows(figure=applicants)},
    "sheets that share a programme": {
        "Oulu": wide_rows(),
        "Turku": by("Programme", ("Law", "Art", "Music", "Design"), SMALL[1:]),
    },
    "subjects with no heading on two sheets": {
        "One": by(None, PROGRAMMES[:2]),
        "Two": by(None, PROGRAMMES[2:], WIDE[2:]),
    },
    "unknown names on two sheets": {"One": by(None, TOWNS), "Two": by(None, "AB", SMALL[1:])},
    "a sheet for each column": {"A": ENROLLED, "B": with_columns({"Applicants": applicants})},
    "fees laid out like the counts": {"Intake": wide_rows(), "Tuition": wide_rows(figure=fee)},
    "fees first": {"Tuition": with_columns({"Tuition": fee}), "Data": wide_rows()},
    "fees with a fault": {"Intake": wide_rows(), "Fees": broken(with_columns({"Tuition": fee}))},
    "prices of other things": {
        "Intake": wide_rows(),
        "Fees": [["City", "Year", "Rent"], *([t, y, 400] for t in TOWNS for y in YEARS)],
    },
    "a misspelt programme among the fees": {
        "Intake": wide_rows(),
        "Fees": [*with_columns({"Tuition": fee}), ["Lwa", 2022, 800]],
    },
    "a factor by faculty": {
        "Data": with_columns({"Faculty": lambda p, y: FACULTIES[p], "Enrolled": intake}),
        "Prestige": by("Faculty", ("Humanities", "Science"), SMALL[1:]),
    },
    "fees by code": {
        "Data": with_columns({"Code": lambda p, y: f"{p[0]}1", "Enrolled": intake}),
        "Fees": [
            ["Code", "Title", "Year", "Tuition"],
            *([f"{p[0]}1", f"BA {p}", y, fee(p, y)] for p, y, *_ in LONG),
        ],
    },
    "a factor of one region": {
        "Data": wide_rows(),
        "Region": [["Region", *BIRTHS[0]], *(["Wales", *row] for row in BIRTHS[1:])],
    },
    "a factor of several regions": {
        "Data": wide_rows(),
        "Region": [["Region", *BIRTHS[0]], *([t, *row] for row in BIRTHS[1:] for t in TOWNS)],
    },
    "a few unknown factors": {"Intake": wide_rows(), "Alue": by(None, ("Sade", "Lumi"), SMALL[1:])},
    "places that equal the intake": {"Data": wide_rows(), "Q": with_columns({"Places": intake})},
    "graduates before the students": {
        "A": with_columns({"Graduates": evening}),
        "B": by("Course", PROGRAMMES),
    },
    "totals before the programmes": {"Summary": TOTALS, "Data": ENROLLED},
    "two years before a history": {"New": long_rows(YEARS[-2:]), "Data": wide_rows()},
    "applicants before the entrants": {"Applicants": SMALL, "Data": ENROLLED},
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
    "earlier years that contradict": {
        "Intake": wide_rows(),
        "Old": with_columns({"Intake": evening}, range(2013, 2016)),
    },
    "a later year of one programme": {
        "Data": long_rows(),
        "Dean": long_rows(range(2023, 2025), PROGRAMMES[:1]),
    },
    "targets beside the history": {"Intake": wide_rows(), "Targets": wide_rows(range(2022, 2025))},
    "targets alone": {"Intake targets": wide_rows()},
    "terms beside years": {"Years": ENROLLED, "Terms": terms("Enrolled", evening)},
    "a yearly factor beside terms": {"Terms": terms("Enrolled", intake), "Region": BIRTHS},
    "a factor by term beside years": {"Years": ENROLLED, "Terms": terms("Rainfall", evening)},
    "numbered steps before years": {
        "Steps": [["Step", "Enrolled"], *enumerate(SUMS, 1)],
        "Data": long_rows(YEARS, PROGRAMMES[:1]),
    },
    "a fault in the counts": {"Summary": TOTALS, "Data": broken(ENROLLED)},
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
    "a hidden sheet of other students": {
        "Intake": wide_rows(),
        "Hidden": long_rows(range(2020, 2025)),
    },
    "only a hidden sheet has years": {"Notes": [["See me"]], "Hidden": wide_rows()},
    "one measure under two titles": {
        "Entrants": wide_rows(YEARS[:5]),
        "New students": with_columns({"Value": intake}, YEARS[4:]),
    },
    "another measure in later years": {
        "Entrants": wide_rows(YEARS[:5]),
        "Applicants": with_columns({"Value": applicants}, YEARS[5:]),
    },
    "a title on each block of a named sheet": {
        "Students": [["Entrants"], *wide_rows(), [], ["Applicants"], *SMALL]
    },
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
    "many unknown rows beside the programmes": {
        "Data": wide_rows(),
        "Maat": by(None, "ABCDEGHIJ", SMALL[1:] * 3),
    },
    "an extract of the counts": {
        "Data": ENROLLED,
        "Law": [["Course", "Year", "Enrolled"], *ENROLLED[1:9]],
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
    "fees of one year each": {
        "Data": ENROLLED,
        "Fees 2021": [["Programme", "Tuition"], ["Law", 900], ["Nursing", 800]],
        "Fees 2022": [["Programme", "Tuition"], ["Law", 950], ["Nursing", 850]],
    },
    "fees for each form and for one programme's": {
        "Data": parted("Mode", {"Day": intake, "Evening": evening})[:5],
        "Fees": [
            ["Programme", "Mode", "Year", "Tuition"],
            ["Law", None, 2022, 900],
            ["Nursing", None, 2022, 800],
            ["Nursing", "Evening", 2022, 500],
        ],
    },
    "a copy with a later year": {"Intake": wide_rows(YEARS[:7]), "Sheet2": wide_rows()},
    "a copy with one figure mended": {
        "Intake": wide_rows(),
        "Sheet2": [TOP, [*WIDE[0][:-1], 102], *WIDE[1:]],
    },
    "measures in rows on two campuses' sheets": {
        town: [
            ["Programme", "Measure", *YEARS],
            *(["Law", m, *(f(p, y) for y in YEARS)] for m, f in MEASURES),
        ]
        for town, p in zip(TOWNS, PROGRAMMES[:2], strict=False)
    },
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_recorded(case, tmp_path, recorded):
    check_reading(CASES[case], case, tmp_path, recorded)
