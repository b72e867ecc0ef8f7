"""What each column of a table holds. The intake of 2022 is 628."""

from datetime import datetime

import pytest

from core import api
from tests.habits import HEADER, LONG, MEASURES, SUMS, TOP, WIDE, across, one_year
from tests.offices import PROGRAMMES, YEARS, intake, long_rows, wide_rows, write_xlsx
from tests.readings import check_reading, evening, with_columns


def each(*members):
    """A column that has one of these for each programme."""
    return lambda programme, year: members[PROGRAMMES.index(programme)]


def beside(**columns):
    return with_columns({name.replace("_", " "): f for name, f in columns.items()} | ENROLLED)


def in_parts(headings, parts, years=YEARS[-2:]):
    """Law's intake in each part of the year, whose cells are functions of the year."""
    rows = ([*(c(y) if callable(c) else c for c in part)] for y in years for part in parts)
    return [[*headings, "Enrolled"], *([*row, 50 + n] for n, row in enumerate(rows))]


def stubs(headings, *columns):
    """A wide table with these columns in the place of the programme."""
    return [[*headings, *YEARS], *([*own, *r[1:]] for r, *own in zip(WIDE, *columns, strict=True))]


def versions(heading, members, figures="Value"):
    rows = ([p, y, m, f(p, y)] for p in PROGRAMMES[:2] for y in YEARS for m, f in members.items())
    return [["Programme", "Year", heading, figures], *rows]


ENROLLED = {"Enrolled": intake}
STRANGE = ("Oikeus", "Hoitotyö", "Historia", "Fysiikka")
CODES = ("L1", "N1", "H1", "P1")

CASES = {
    "attributes of programmes": beside(
        Code=each(*CODES),
        UCAS_code=each("M100", "B700", "V100", "F300"),
        Faculty=each("Arts", "Science", "Arts", "Science"),
        Department=each("D one", "D two", "D three", "D two"),
        Language=each("Welsh", "Irish", "Irish", "Irish"),
        Room=each(12, 14, 31, 31),
        Country=each(*["Wales"] * 4),
    ),
    "factors that never change": beside(
        Open_day=each("yes", "no", "yes", "no"),
        Prestige=each("high", "low", "high", "low"),
        Tuition=each(900, 800, 900, 700),
        of_which_deaf=each(1, 2, 1, 3),
    ),
    "columns of words that change": beside(
        Weather=lambda p, y: ("wet", "dry")[y % 2],
        Story=lambda p, y: ("The dean wrote to the schools " * 2, "None")[y % 2],
        Clerk=lambda p, y: f"{p} clerk {chr(y - 1950)}",
        Updated=lambda p, y: datetime(y, 11, 3),
        Notes=lambda p, y: y % 3,
    ),
    "one faculty": beside(Faculty=each(*["Arts"] * 4)),
    "a programme that moved faculty": beside(
        Faculty=lambda p, y: "Arts" if (p, y) < ("Law", 2019) else "Science"
    ),
    "a code that changed": beside(Code=lambda p, y: f"{p[0]}{1 + (y > 2018)}"),
    "row numbers under a code's heading": [
        ["ID", *HEADER],
        *([n, *row] for n, row in enumerate(LONG, 1)),
    ],
    "programmes numbered under a code's heading": [
        ["ID", *HEADER[1:]],
        *([PROGRAMMES.index(p) + 1, *rest] for p, *rest in LONG),
    ],
    "numbers that part the rows": [
        ["Tunnus", "Year", "Enrolled"],
        *([410 + ord(p[0]), y, e] for p, y, e, _ in LONG),
    ],
    "numbers that part the rows, and an unknown count": [
        ["Tunnus", "Year", "Uudet"],
        *([410 + ord(p[0]), y, e] for p, y, e, _ in LONG),
    ],
    "numbers as the only labels": stubs(["Tunnus"], (11, 14, 17, 29)),
    "a name beside a code": stubs(["Tunnus", "Nimi"], CODES, STRANGE),
    "a code beside a name with no heading": stubs(["Programme code", None], CODES, PROGRAMMES),
    "a degree beside a major": stubs(["Degree", "Major"], ("BA", "BN", "MA", "MPh"), STRANGE),
    "a programme's type beside its title": stubs(
        ["Programme type", "Programme title"], ("Aa", "Bb", "Cc", "Dd"), STRANGE
    ),
    "a faculty beside subjects": stubs(
        ["Faculty", "Nimi"], ("Law", "Health", "Arts", "Science"), PROGRAMMES
    ),
    "our own heading for streams": stubs(["Subject area", "unit"], STRANGE, PROGRAMMES),
    "a form beside unknown names": stubs(
        ["Mode", "Nimi"], ("Day", "Evening") * 2, ("Oikeus", "Oikeus", "Historia", "Historia")
    ),
    "a name after the years": [
        [*r, n] for r, n in zip(wide_rows(), ("Faculty", *["Arts", "Science"] * 2), strict=True)
    ],
    "a total and a share between the years": [
        [*TOP[:4], "Total", "Women %", *TOP[4:]],
        *([*r[:4], sum(r[1:4]), 0.5, *r[4:]] for r in WIDE),
    ],
    "one measure named on every row": stubs(["Programme", "Mitta"], PROGRAMMES, ["Applicants"] * 4),
    "one level named on every row": stubs(
        ["Programme", "Taso"], PROGRAMMES, ["Undergraduate students"] * 4
    ),
    "one programme": [
        ["Programme", "Year", "Enrolled", "Clerk"],
        *([*r[:3], "Ann"] for r in LONG[:8]),
    ],
    "one programme after another": [
        ["Name", "Year", "Enrolled"],
        *(["Law" if y < 2019 else "Legal studies", y, e] for _, y, e, _ in LONG[:8]),
    ],
    "subjects under a heading for measures": stubs(["Item"], PROGRAMMES),
    "measures under an unknown heading": versions("Mitta", dict(MEASURES)),
    "measures known by their fractions": versions(
        "Mitta", {"Uudet": intake, "Osuus": lambda p, y: intake(p, y) / 7 + 0.01}, "Arvo"
    ),
    "members with whole figures": versions("Ryhmä", {"Aamu": intake, "Ilta": evening}, "Arvo"),
    "a unit beside each measure": [
        [*row, {"Indicator": "Yksikkö", "Enrolled": "heads"}.get(row[2], "forms")]
        for row in versions("Indicator", dict(MEASURES))
    ],
    "a planned fee and a planned intake": [
        ["Programme", "Year", "Status", "Enrolled", "Tuition"],
        *([p, y, "Actual", e, 900] for p, y, e, _ in LONG[:8]),
        ["Law", 2022, "Plan", 110, 880],
        ["Law", 2023, "Plan", 120, 950],
    ],
    "a planned year among the headings": [
        one_year(0)[0],
        *(r for y in YEARS[-3:] for r in ([f"{y} plan" if y == 2022 else y], *one_year(y)[1:])),
    ],
    "headings that group the programmes": [TOP, ["North"], *WIDE[:2], ["South"], *WIDE[2:]],
    "a programme with no figures": [TOP, *WIDE[:2], ["Latin"], WIDE[2], ["Greek"], WIDE[3]],
    "headings on two levels": [
        TOP,
        *(["Bachelor"], ["Day"], WIDE[0], ["Evening"], ["Law", *WIDE[1][1:]]),
        *(["Master"], ["Day"], ["Law", *WIDE[2][1:]]),
    ],
    "a heading over small letters": [TOP, ["Arts:"], ["law", *WIDE[0][1:]], ["Others:"], *WIDE[1:]],
    "a line that says of which": [TOP, WIDE[0], ["of which:"], ["Oslo", *[40] * 8], *WIDE[1:]],
    "a blank among labels on every row": [HEADER, *LONG[:3], [None, *LONG[3][1:]], *LONG[4:]],
    "a form that only some have": stubs(
        ["Programme", "Mode"], ("Law", None, "History", "Physics"), ("Day", "Evening", None, None)
    ),
    "a total in the column of numbers": [
        ["No.", *TOP],
        *([n, *row] for n, row in enumerate(WIDE, 1)),
        ["Total", None, *(s + 2 for s in SUMS)],
    ],
    "a year and a term": in_parts(["Year", "Term"], [(int, "Spring"), (int, "Autumn")]),
    "a term with its own year": in_parts(
        ["Year", "Term"], [(int, "Spring {}".format), (int, "Fall {}".format)]
    ),
    "a quarter before its year": in_parts(["Quarter", "Year"], [(q, int) for q in (1, 2, 3, 4)]),
    "a year and a month": in_parts(["Year", "Month"], [(int, m) for m in (9, 10, 11, 12)]),
    "a year, a month and a day": in_parts(
        ["Year", "Month", "Day"], [(int, 3, d) for d in (1, 2, 4)], [2022]
    ),
    "a named month and a day": in_parts(
        ["Year", "Month", "Day"], [(int, "March", d) for d in (1, 2, 4)], [2022]
    ),
    "a date and an hour": in_parts(
        ["Date", "Hour"], [("2022-03-01", 8), ("2022-03-01", "09:00")], [2022]
    ),
    "a term that is no part of the year": beside(Term=each("Long", "Short", "Long", "Short")),
    "two spellings of the year": beside(Academic_year=lambda p, y: f"{y - 1}/{y % 100}"),
    "two columns of years": beside(Cohort=lambda p, y: y - len(p) % 3),
    "two columns of years, and one named": (
        beside(Cohort=lambda p, y: y - len(p) % 3),
        {"period": "Cohort"},
    ),
    "a column that is not there": (long_rows(), {"unit": ("Course",)}),
    "years of other things": [
        ["Programme", "Vuosi", "Year of birth", "Fee per year", "First years", "Year founded"],
        *([p, y, y - 18, y - 10, e, 1990] for p, y, e, _ in LONG),
    ],
    "years under a word for programme": [["Nimi", "Curso", "Enrolled"], *(r[:3] for r in LONG)],
    "figures near 2,000 with no heading for years": [
        ["Nimi", "Arvo", "Enrolled"],
        *([n, 1910 + 50 * at, 5] for at, n in enumerate(STRANGE)),
    ],
    "numbered steps": [["Time step", "Enrolled"], *enumerate(SUMS, 1)],
    "years of the Republic down": [["學年", "Enrolled"], *enumerate(SUMS, 104)],
    "a remark and a grand total under the years": [
        *long_rows(),
        ["Physics", "see note", "soon"],
        ["Total", None, sum(SUMS)],
    ],
    "an unnamed sum of all years": [*long_rows(), [None, None, sum(SUMS), 46098]],
    "a row with no year": [HEADER, ["Law", None, *LONG[0][2:]], *LONG[1:]],
    "a last programme that is named like a factor": [*wide_rows(), ["Teachers", *[9] * 8]],
    "a factor straight under the total": [*wide_rows(), ["Total", *SUMS], ["Births", *[9000] * 8]],
    "an award under a gap": [*wide_rows(), [], ["Graduates certificate", *[9] * 8]],
    "a fee that is often in words": with_columns(
        ENROLLED | {"Tuition": lambda p, y: "ask us" if y < 2018 else 900}
    ),
    "an unknown column that is often in words": with_columns(
        ENROLLED | {"Zeta": lambda p, y: "ask us" if y < 2018 else 900}
    ),
    "school years among years": across(lambda y: "2018-2019" if y == 2018 else y),
    "a span of years that the table lacks": across(lambda y: "2010-2015" if y == 2015 else y),
    "codes that Excel made dates": [
        ["Code", *HEADER[1:3]],
        *([datetime(2001, 3, 1 + PROGRAMMES.index(p)), y, e] for p, y, e, _ in LONG),
    ],
    "a second number for the period": beside(
        Week=lambda p, y: 40 + len(p) + y % 2, T=lambda p, y: len(p) + y % 3
    ),
    "numbered rows with stops": [
        ["No.", *TOP],
        *([f"{n}.", *row] for n, row in enumerate(WIDE, 1)),
    ],
    "an unnamed column of figures": [[*HEADER[:3], None, "Places"], *([*row, 250] for row in LONG)],
    "a few programmes that share a name": [
        ["Code", "Nimi", *YEARS],
        *(
            [f"C{n}", f"Name {chr(65 + min(n, 10))}", *(20 + (n + 2) * y * y % 31 for y in YEARS)]
            for n in range(12)
        ),
    ],
    "one heading over all the rows": [
        ["Year", "Enrolled"],
        ["Law"],
        *([y, e] for _, y, e, _ in LONG[:8]),
    ],
    "an unnamed last row that is no sum": [*long_rows(), [None, None, 77, 700]],
    "a factor that differs, and a row with no programme": [
        ["unit", "period", "variable", "value"],
        *([p, y, "Enrolled", e] for p, y, e, _ in LONG),
        *([p, 2022, "Births", len(p)] for p in PROGRAMMES),
        [None, 2001, "Births", 800],
    ],
    "years with a word as headings": [
        one_year(0)[0],
        *(r for y in YEARS[-3:] for r in ([f"Admissions {y}"], *one_year(y)[1:])),
    ],
    "a short table's row numbers": [
        ["Year", "Enrolled", "ID"],
        *([y, 50 + y % 7, n] for n, y in enumerate(YEARS, 1)),
    ],
    "one unknown count that never changes": with_columns({"Zeta": each(30, 40, 50, 60)}),
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_recorded(case, tmp_path, recorded):
    check_reading(CASES[case], case, tmp_path, recorded)


def test_a_column_half_in_words_is_left_out_beside_a_chosen_target(tmp_path):
    marks = ["Above 95%", 91] * 12
    rows = [
        [2015 + at % 12, ("Law", "Art")[at // 12], 100 + at, mark] for at, mark in enumerate(marks)
    ]
    book = write_xlsx(tmp_path / "a.xlsx", [["Year", "Programme", "Zugang X", "Rating"], *rows])
    found = api.forecast(book, target="Zugang X", model="last-value", horizon=1)
    assert found.forecast.tolist()[:2] == [111, 123]
