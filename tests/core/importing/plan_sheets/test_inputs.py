"""Planning inputs as offices type them. In 2022, Law took 101 students and Nursing 148."""

import pytest

from tests.habits import transposed
from tests.offices import FACULTIES, PROGRAMMES, YEARS, intake, wide_rows
from tests.readings import evening, inputs_read, parted, with_columns, written

TWO = PROGRAMMES[:2]
HISTORY = wide_rows(YEARS[-4:], TWO)


def streams(heading, *members):
    """The history in two parts: Law has 101 and 27, and Nursing 148 and 23."""
    rows = parted(heading, dict(zip(members, (intake, evening), strict=True)))[:5]
    return [[*row[:2], *row[-4:]] for row in rows]


def table(*columns):
    """Each column is a heading, with Law's cell and Nursing's."""
    return transposed([["Programme", *TWO], *columns])


def beside(rows, sheet="Inputs", history=HISTORY):
    return {"Intake": history, sheet: rows}


def yearly(columns):
    """The last three years of the history, with further columns."""
    rows = with_columns({"Enrolled": intake} | columns, YEARS[-3:])
    return rows[:7]


TIMES = streams("Mode", "Full-time", "Part-time")
FORMS, FUNDING = streams("Mode", "Day", "Evening"), streams("Funding", "Budget", "Paying")
LENGTH, FEE = ("Duration", 4, 3), ("Tuition", 900, 800)

UNITS = {
    "lengths in words": table(("Duration", "7 semesters", "18 months"), ("Cap", "1,200", "-")),
    "a length in semesters": table(("Duration (semesters)", 8, 6), ("Fee per semester", 450, 400)),
    "a length in unknown words": table(("Duration", "4 moons", 3), FEE),
    "a fee by the month": table(("Fee per month", 90, 80), ("Cost per student per month", 10, 20)),
    "a fee by the term": table(("Fee per term", 300, 200), LENGTH),
    "a fee by the credit": table(("Fee per credit", 10, 20), LENGTH),
    "a fee by the credit, with the credits": table(
        ("Fee per credit", 10, 20), ("Credits per year", 60, None)
    ),
    "a fee for the whole course": table(("Fee for the whole course", 3600, 2400), LENGTH),
    "a fee for a course of no known length": table(("Fee for the whole course", 3600, 2400)),
    "fees for the year and the course": table(FEE, ("Fee for the whole course", 3600, 2400)),
    "thousands": table(("Tuition, thousand €", "9.500", 8), ("Group size", 20, None)),
    "units in the title": [
        ["Fees per semester, in thousands of euros"],
        *table(("Tuition", 1, 2), ("Cost per student, €", 70, 80)),
    ],
    "a yearly fee under a title of semesters": [
        ["Fees per semester"],
        *table(("Fee per year", 900, 800)),
    ],
    "two currencies": table(("Tuition", "€900", "$800"), ("Cost per student, EUR", 70, None)),
    "a column of currencies": table(FEE, ("Currency", "GBP", "£")),
    "shares in every spelling": table(
        ("Retention", 0.9, "85%"), ("Discount, %", 10, 0.5), ("Paying share", 100, 50)
    ),
    "those who leave": table(("Dropout", 0.1, 0), LENGTH),
    "a doubtful share of leavers": table(("Dropout, %", 0.5, 0.4), LENGTH),
    "a discount of one": table(("Discount", 1, 0), FEE),
    "a discount of one per cent": table(("Discount, %", 1, 1), FEE),
    "a discount in money": table(FEE, ("Discount", 180, 4000)),
    "a small discount in a currency": table(FEE, ("Discount, €", 90, None)),
    "a discount in money with no fee": table(LENGTH, ("Discount", 180, 200)),
    "scholarships as rates": table(("Scholarships", 0.1, 0.2)),
    "scholarships and overheads as amounts": table(
        ("Scholarships", 5000, 200), ("Overheads, €", 10, 20)
    ),
    "scholarships that could be either": table(("Scholarships", 12, 20), LENGTH),
    "a count under a title in thousands": [
        ["Fees in thousands"],
        *table(("Tuition", 1, 2), ("Group size", 20, 22)),
    ],
    "a length under a title of semesters": [
        ["Fees per semester"],
        *table(FEE, ("Cost per student", 70, 80), LENGTH),
    ],
    "lengths in months": table(("Duration (months)", 48, 18), FEE),
    "a retention of one": table(("Retention", 1, 1), LENGTH),
    "a discount that Excel shows in per cent": table(FEE, ("Discount, %", 0.5, 0.25)),
    "leavers that Excel shows in per cent": table(("Dropout, %", 0.1, 0.05), LENGTH),
    "leavers in whole per cent": table(("Dropout", 10, 5), LENGTH),
}
COLUMNS = {
    "fees of several years": table(("Fee 2022", 900, 800), ("Fee 2023", 950, 850), LENGTH),
    "group sizes of several years": table(
        ("Group size 2022", 20, 22),
        ("Group size 2023", 24, 26),
        ("Group size 2024", 28, 30),
        LENGTH,
    ),
    "fees by study year": table(("Fee year 1", 900, 800), ("Fee year 2", 700, 600)),
    "the first year's fee": table(("Fee year 1", 900, 800), LENGTH),
    "fees across the study years": [
        ["Tuition fees"],
        *table(("Year 1", 9000, 8000), ("Year 2", 7000, 6000)),
    ],
    "rival fees": table(("Fee (home)", 900, 800), ("Fee (overseas)", 1900, 1800)),
    "rival places": table(("Day places", 110, 150), ("Evening places", 120, 160)),
    "rival places and their total": table(
        ("Day places", 90, 130),
        ("Evening places", 30, 30),
        ("Total places", 120, 160),
        ("of which quota places", 5, 5),
    ),
    "places of a year": table(("Places 2023", 110, 150), ("Duration", 4, 3)),
    "a cap that names a year": table(("Cap 2023", 110, 150)),
    "places under a title": [
        ["Places 2023"],
        *table(("Aa", 60, 100), ("Bb", 50, 55), ("Cc", 110, 155)),
    ],
    "a total under a title of places": [
        ["Places 2023"],
        *table(("Aa", 60, 100), ("Total", 110, 155)),
    ],
    "places that the intake always passed": table(("Places", 50, 60), LENGTH),
    "columns that are plainly something else": table(
        LENGTH,
        ("ECTS", 240, 180),
        ("Opened", 1990, 2001),
        ("Tunnus", 1, 2),
        ("Applicants", 700, 800),
        ("Intake last year", 94, 129),
        ("Total", 7, 9),
    ),
    "columns that may be inputs": table(
        LENGTH, ("Intake", 110, 150), ("Zeta", 17, 19), ("Application fee", 30, 30)
    ),
    "lengths under an unknown heading": table(("Kesto", 4, 4), ("Hinta", 900, 800)),
    "one year beside the lengths": table(("Year", 2023, 2023), LENGTH),
    "a row with no programme": [["Programme", "Duration"], [None, 4], ["Law", 3], ["Nursing", 3]],
    "a programme twice": [*table(LENGTH), ["law", 5]],
    "all programmes, and one that is unknown": [
        *table(LENGTH),
        ["All programmes", 2],
        ["Art", 5],
        ["Total", 14],
    ],
    "a row for each form, which the intake lacks": [
        ["Programme", "Mode", "Duration"],
        *(["Law", "Day", 4], [None, "Evening", 5], ["Nursing", "Evening", 3]),
    ],
    "grants for some places": table(FEE, ("Grant per place", 500, 600), ("Funded places", 50, 200)),
    "staff in post": table(
        ("Academic staff", 10, 12),
        ("Salary", 40000, 42000),
        ("On-costs", "25%", None),
        ("Student-staff ratio", "1:15", 0.05),
    ),
    "payrolls": [
        ["Department", "Academic staff", "Payroll"],
        ["Law", 10, 400000],
        ["Maths", 2, 90000],
        ["Care", 40, 1680000],
    ],
    "salaries": [
        ["Department", "FTE", "Cost per post"],
        ["Law", 10, 40000],
        ["Maths", 2, 45000],
        ["Care", 40, 42000],
    ],
    "staff by grade": [
        ["Grade", "Number", "Salary"],
        ["Professor", 4, 70000],
        ["Lecturer", 12, 40000],
    ],
    "hours with no study years": table(("Teaching hours", 1600, 1700)),
    "hours by semester": [
        ["Programme", "Semester", "Hours per group"],
        *(["Law", n, 100 + n] for n in (1, 2, 3)),
    ],
    "hours for all study years": [
        ["Programme", "Study year", "Department", "Hours per group"],
        *(["Law", 2, "Own", 100], [None, None, "Maths", 30], ["Nursing", None, "Own", 70]),
    ],
    "codes and numbers beside the names": [
        ["No.", "Code", "Programme", "Level", "Duration"],
        [1, 41001, "Law", 6, 4],
        [2, 41002, "Nursing", 7, 3],
    ],
    "hours of several years": [
        ["Programme", "Year", "Study year", "Hours per group"],
        ["Law", 2021, 1, 100],
        ["Law", 2022, 1, 110],
    ],
    "hours by named term": [
        ["Programme", "Study year", "Term", "Hours per group"],
        ["Law", 1, 1, 1000],
        ["Law", 1, 2, 1100],
        ["Nursing", 2, 1, 90],
    ],
    "hours of a department in two spellings": [
        ["Programme", "Study year", "Department", "Hours per group"],
        ["Law", 1, "law", 100],
        ["Nursing", 1, "LAW", 30],
        ["law", 2, "Maths", 20],
    ],
    "graduates' salaries": table(LENGTH, ("Salary", 30000, 28000)),
    "places that only a small part passed": table(("Places", 50, 160), LENGTH),
    "no places for an unknown programme": [*table(("Places 2023", 110, 150)), ["Art", 0]],
    "places in all, and some of them": table(("Places in total 2023", 110, 150), LENGTH),
    "a small discount with no unit": table(FEE, ("Discount", 10, 20)),
}
STUDENTS = {
    "study years in words": [
        ["Programme", "Vuosikurssi", "Students"],
        ["Law", "Yr 1", 101],
        ["Law", "Yr 2", 90],
    ],
    "study years headed year": [
        ["Programme", "Year", "Students", "Retention"],
        ["Law", 1, 101, 0.9],
        ["Law", 2, 90, None],
    ],
    "groups of a study year": [
        ["Programme", "Study year", "Group", "Students"],
        ["Law", 1, "A", 51],
        ["Law", 1, "B", 50],
        ["Law", 2, "A", 90],
    ],
    "study years in parts": table(
        ("Year 1 day", 80, 100),
        ("Year 1 evening", 21, 48),
        ("Year 2 day", 70, 90),
        ("Year 2 evening", 20, 30),
    ),
    "study years and their total": table(
        ("Year 1", 101, 148), ("Year 2", 90, 120), ("Total students", 191, 268)
    ),
    "counts of two years": table(
        ("Year 1 2021", 94, 129),
        ("Year 2 2021", 80, 130),
        ("Year 1 2022", 101, 148),
        ("Year 2 2022", 90, 120),
    ),
    "a count of an earlier year": [
        ["Students 2021"],
        ["Programme", "Study year", "Students", "Retention"],
        ["Law", 1, 94, 0.9],
        ["Law", 2, 80, None],
    ],
    "a count in spring": [["Students 2022"], *table(("Year 1", 93, 128), ("Year 2", 80, 130))],
    "a count in autumn": [["Students 2022"], *table(("Year 1", 100, 146), ("Year 2", 90, 120))],
    "a programme that begins at a later level": table(
        ("Level 4", 101, None), ("Level 5", 90, None), ("Level 6", 85, 148), ("Level 7", None, 120)
    ),
    "all students": table(("Students", 380, 420), ("Classes", 14, 20)),
    "figures of the size of all students": table(("Zeta", 380, 420), ("Eta", 3800.5, 4200)),
    "figures of the size of places": [["Next year, 2023"], *table(("Zeta", 110, 150))],
    "figures of no telling size": table(("Zeta", 3800, 4200)),
    "graduates of the size of all students": [["Graduates"], *table(("Total", 380, 420))],
    "all students of an old year": table(("Students 2015", 380, 420), LENGTH),
    "classes in each study year": table(
        ("Year 1 students", 101, 148),
        ("Year 1 classes", 4, 5),
        ("Year 2 students", 90, 120),
        ("Year 2 classes", 2, 0),
    ),
    "awards by their level": [
        ["Programme", "Award", "Duration"],
        ["Law", "Level 6", 4],
        ["Nursing", "Level 7", 3],
    ],
}
NORMS = {
    "norms with their units": [
        ["Group size", 30, "as the senate decided"],
        ["Cost per post", 40, "thousand €"],
        ["Hours per post", "per semester", 400],
        ["Overheads", 20, "% of income"],
        ["Scholarships", 9000],
        ["Tuition", 900],
        ["Fees fixed at entry", "yes"],
        ["Shared groups", 0],
        ["Valid from", 2023],
    ],
    "norms across": [["Group size", "Retention"], [30, 0.9]],
    "norms that are unclear": [
        ["Group size", 30],
        ["Retention", 0.9],
        ["Cap", 300],
        ["Zeta", "no"],
        ["Eta", "soon"],
    ],
    "a switch that is neither": [["Group size", 30], ["Fees fixed at entry", "maybe"]],
    "an indexation like a coefficient": [["Group size", 30], ["Indexation", 1.04]],
    "an indexation of one": [["Group size", 30], ["Indexation", 1]],
    "overheads for each student": [
        ["Group size", 30],
        ["Retention", 0.9],
        ["Overheads per student", 700],
    ],
    "the first year's retention": [
        ["Group size", 30],
        ["First-year retention", 0.8],
        ["Duration", 4],
    ],
    "the first year's retention and the others'": [
        ["Retention", 0.9],
        ["Group size", 30],
        ["First-year retention", 0.8],
    ],
    "inputs down the side": transposed(table(LENGTH, FEE)),
    "norms in two currencies": [
        ["Cost per post, €", 40000],
        ["Cost per student, $", 70],
        ["Group size", 30],
    ],
    "overheads as a share of costs": [["Group size", 30], ["Retention", 0.9], ["Overheads", "20%"]],
    "an indexation in per cent": [["Group size", 30], ["Indexation, %", 1.2]],
    "a norm with further words": [
        ["Group size for seminars", 30],
        ["Employer on-costs", "20%"],
        ["Room capacity", 90],
    ],
    "two norms of one kind": [
        ["Group size", 30],
        ["Retention", 0.9],
        ["Group size for lectures", 90],
    ],
}
CASES = {name: beside(rows) for name, rows in (UNITS | COLUMNS | STUDENTS | NORMS).items()} | {
    "one norm on a sheet of norms": beside([["Group size", 30]], "Norms"),
    "one norm elsewhere": beside([["Group size", 30]], "Misc"),
    "a form's own fee in the norms": beside(
        [["Group size", 30], ["Duration", 4], ["Evening tuition", 500]], history=FORMS
    ),
    "fees headed by whose they are": beside(
        [["Tuition fees"], *table(("Full-time", 9000, 8000), ("Part-time", 5000, 4000))],
        "Fees",
        TIMES,
    ),
    "study years in the intake's parts": beside(STUDENTS["study years in parts"], history=FORMS),
    "all students in the intake's parts": beside(
        table(("Full-time", 300, 400), ("Part-time", 80, 60), ("Total students", 380, 460)),
        history=TIMES,
    ),
    "rows for forms and for all": beside(
        [
            ["Programme", "Mode", "Duration"],
            ["Law", "Day", 4],
            [None, "Evening", 5],
            ["Nursing", "All", 3],
        ],
        history=FORMS,
    ),
    "a faculty's own row": beside(
        [["Faculty", "Programme", "Duration"], ["Humanities", "Law", 4], ["Science", None, 3]],
        history=yearly({"Faculty": lambda p, y: FACULTIES[p]}),
    ),
    "places by funding": beside(
        table(
            ("State-funded places 2023", 105, 150),
            ("Paying places 2023", 30, 25),
            ("Grant per place", 500, 600),
        ),
        history=FUNDING,
    ),
    "a funding by another name": beside(
        [["Programme", "Funding", "Duration"], ["Law", "State", 4], ["Law", "Contract", 5]],
        history=FUNDING,
    ),
    "a funding that does not say who pays": beside(
        table(FEE), history=streams("Funding", "Budget", "Route B")
    ),
    "a funding with a fee of its own": beside(
        table(("Tuition Route B", 900, 800)), history=streams("Funding", "Budget", "Route B")
    ),
    "an unknown breakdown with a paying member": beside(
        table(FEE), history=streams("Ryhmä", "Paying", "Route B")
    ),
    "a price list for one form": beside(
        [["Day tuition per semester, thousand €"], *table((2021, 1, 2), (2022, 3, 4))],
        "Fees",
        FORMS,
    ),
    "a list of scholarships": beside(
        [
            ["No.", "Scheme", "Awards", "Value, €"],
            [1, "Merit", 10, 500],
            [2, "Need", 4, 900],
            [None, "Total", 14, 1400],
        ],
        "Scholarships",
    ),
    "scholarships with a unit in the title": beside(
        [["In thousand €"], ["Scheme", "Spent"], ["Merit", 10], ["Need", 4]], "Bursaries"
    ),
    "scholarships with no amounts": beside(
        [["Scheme", "Awards"], ["Merit", 10], ["Need", 4]], "Bursaries"
    ),
    "rooms": beside([["Room", "Capacity"], ["Old hall", 200], ["New hall", 90]]),
    "inputs and no history": {"Inputs": table(LENGTH, FEE)},
    "inputs beside years across": [
        ["University of Oulu: new students"],
        *([*a, *b[1:]] for a, b in zip(HISTORY, table(LENGTH, FEE), strict=True)),
    ],
    "inputs beside years down": yearly(
        {"Duration": lambda p, y: len(p) % 4 + 1, "Places": lambda p, y: 150}
    ),
    "budgets and rates beside the intake": yearly(
        {
            "Scholarships, thousand €": lambda p, y: y % 10 + len(p),
            "Discount": lambda p, y: y % 10 + 5,
            "Service fee per semester": lambda p, y: 100 + y % 10,
        }
    ),
    "a budget for all, by year": beside(
        [
            ["Year", "Overheads", "Discount, %"],
            *([y, 1000 * (y - 2000), y % 10 / 100] for y in range(2021, 2025)),
        ]
    ),
    "students by the year that they entered": {
        "Entrants": HISTORY,
        "Students": table((2021, 85, 120), (2022, 100, 146)),
    },
    "students of the last two years": {
        "Entrants": HISTORY,
        "Students": table((2021, 350, 420), (2022, 360, 430)),
    },
    "hidden inputs": beside(
        [*table(LENGTH, ("Students", 380, 420)), [], ["Group size", 30], ["Retention", 0.9]],
        "Hidden",
    ),
    "a faculty and a form in the title": beside(
        [["Day grants, Humanities"], *table(("Grant per place", 500, 600), LENGTH)], history=FORMS
    ),
    "one fee for all beside the programmes' own": {
        "Intake": HISTORY,
        "Inputs": table(FEE),
        "All": [["Year", "Tuition per semester"], [2021, 400], [2022, 410]],
    },
    "a small programme that is counted late": beside(
        table(("Year 1", 101, None), ("Year 2", 90, 9)),
        history=[*HISTORY[:2], ["Nursing", 9, 8, 9, 2]],
    ),
    "the first year's retention beside counts": {
        "Intake": HISTORY,
        "Now": table(("Year 1", 101, 148), ("Year 2", 90, 120), ("Year 3", 85, None)),
        "Norms": [["First-year retention", 0.8]],
    },
    "a budget for each faculty": {
        "Intake": [
            ["Faculty", *HISTORY[0]],
            ["Arts", *HISTORY[1]],
            ["Care", *HISTORY[2]],
            ["Arts", "Music", 9, 8, 9, 7],
        ],
        "Money": [
            ["Faculty", "Year", "Overheads"],
            *([f, y, 1000 * len(f) + y] for f in ("Arts", "Care") for y in (2020, 2021)),
        ],
    },
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_recorded(case, tmp_path, recorded):
    recorded(case, inputs_read(written(CASES[case], tmp_path)))
