"""Where tables begin and end, and what their headers say. The intake of 2022 is 628."""

import pytest

from tests.habits import HEADER, LONG, MEASURES, SUMS, TOP, WIDE, across, one_year, transposed
from tests.offices import PROGRAMMES, YEARS, intake, long_rows, wide_rows, write_xlsx
from tests.readings import check_reading, evening, reading, with_columns

BORN = [[year, 9000 + 7 * (year % 13)] for year in YEARS]
MANY = [
    [f"Programme {chr(65 + n)}", *(40 + (n + 3) * y * y % 23 for y in YEARS)] for n in range(17)
]
ROOMS = [["Hall", "Floor", "Built"], ["Old hall", 1, 18], ["New hall", 2, 73]]

CASES = {
    "no header": [row[1:3] for row in LONG[:8]],
    "no header and no periods": [[row[0], row[1]] for row in WIDE],
    "only words": [["Dear colleague"], ["The figures follow next week."]],
    "no years": one_year(2022),
    "a header alone": [HEADER, *([p, y] for p, y, *_ in LONG)],
    "one year across": [["Programme", 2022], *([r[0], r[-1]] for r in WIDE)],
    "one year across, with a remark": [
        ["Programme", 2022, "Notes"],
        *([r[0], r[-1]] for r in WIDE),
    ],
    "years that step unevenly": [["Programme", 2012, 2015, 2022], *([r[0], *r[-3:]] for r in WIDE)],
    "figures near 2,000 after a gap": [
        *wide_rows(),
        [],
        ["Medicine", 2011, 1987, 2040, 2003, 1950, 2033, 2019, 1999],
    ],
    "figures that step like years": [*wide_rows(), ["Medicine", *range(2001, 2009)]],
    "a year and a figure under a gap": [
        HEADER,
        *LONG[:2],
        [],
        ["Law", 2017, 2018, 2019],
        *LONG[3:],
    ],
    "a second table with no corner": [
        *wide_rows(),
        [],
        [None, *YEARS],
        ["Births", *(n for _, n in BORN)],
    ],
    "a second table straight under a long one": [
        TOP,
        *MANY,
        ["Programme", *range(2011, 2015)],
        *([r[0], *r[1:5]] for r in MANY),
    ],
    "a second table under a long one and a title": [
        TOP,
        *MANY,
        ["The region"],
        ["Year", "Births"],
        *BORN,
    ],
    "a second table with a word for the year": [
        *with_columns({"Enrolled": intake}),
        [],
        ["Census year", "Births", "Deaths"],
        *([y, n, n - 99] for y, n in BORN),
    ],
    "a narrower table with no years": [*long_rows(), [], *ROOMS],
    "a wider table under a short one": [
        ["Kept by", "Registry"],
        ["Rows", 32],
        *ROOMS,
        *long_rows(),
    ],
    "a row of marks after a gap": [*wide_rows(), [], ["Latin", *["-"] * 8]],
    "a last row in words": [*wide_rows(), ["Latin", *["closed"] * 8]],
    "words after a gap": [*wide_rows(), [], ["Agreed", "Dean", "Rector"]],
    "a note with a figure": [*wide_rows(), ["Checked:", 2023], ["* Transfers", 12]],
    "a last year with nothing yet": [["Year", "Enrolled"], *zip(YEARS, SUMS, strict=True), [2023]],
    "a lone year under a gap": [["Year", "Enrolled"], *zip(YEARS, SUMS, strict=True), [], [2023]],
    "numbered columns": [TOP, list(range(1, 10)), *WIDE],
    "lettered and numbered columns": [HEADER, ["A", "(1)", "(2)", "(3)"], *LONG],
    "a first row that counts 1, 2, 3": [
        ["Period", "Enrolled", "Applicants"],
        *([n, 2 * n, 3 * n] for n in range(1, 6)),
    ],
    "one name over the years": [["Programme", None, None, "Applicants"], [None, *YEARS], *WIDE],
    "a lone name over the years": [[None, None, "Applicants"], *wide_rows()],
    "the corner a row above the years": [["Programme"], [None, *YEARS], *WIDE],
    "a title straight above the years": [["Applicants by programme"], *wide_rows()],
    "the word year over the years": [[None, "Year"], *wide_rows()],
    "terms under the years": [
        ["Programme", *(c for y in YEARS[-4:] for c in (y, None))],
        [None, *["Spring", "Autumn"] * 4],
        *WIDE,
    ],
    "a corner that is repeated over measures": [
        ["Fach", 2021, 2021, 2022, 2022],
        ["Fach", *["Enrolled", "Applicants"] * 2],
        *([p, *(f(p, y) for y in (2021, 2022) for _, f in MEASURES)] for p in PROGRAMMES),
    ],
    "a first programme with only marks": [TOP, [None, *["-"] * 8], ["Latin", *["x"] * 8], *WIDE],
    "an actual year after plain ones": across(lambda y: f"{y} actual" if y == 2022 else y),
    "a planned year after plain ones": across(lambda y: f"{y} plan" if y == 2022 else y),
    "a column with no year": across(lambda y: None if y == 2018 else y),
    "a letter in a year": across(lambda y: "2O18" if y == 2018 else y),
    "years of the Republic": [["系所", *range(104, 112)], *WIDE],
    "figures like years of the Republic": [*wide_rows(), [], ["Latin", *range(104, 112)]],
    "groups over the headings": [[None, None, "Students", "Students"], *long_rows()],
    "a heading broken to fit": [["Programme", "Year", "En- rolled", "Full- and part"], *LONG],
    "years down, beside fees of two years": [
        ["Programme", "Year", "Enrolled", "Fee 2020", "Fee 2021"],
        *([*row[:3], 900, 950] for row in LONG),
    ],
    "a year in two cells above each block": [
        line for y in YEARS[-3:] for line in (["Year", y], [], *one_year(y), [])
    ],
    "a gap between columns of one table": [[*r[:2], None, *r[2:]] for r in long_rows()],
    "a gap between years": [[*r[:4], None, *r[4:]] for r in wide_rows()],
    "programme codes across": transposed(
        [["Year", *YEARS], *([f"09.03.0{n}", *r[1:]] for n, r in enumerate(WIDE, 1))]
    ),
    "a change beside each programme": [
        ["Year", "Law", "% change", "Nursing", "% change"],
        *([y, intake("Law", y), 0.5, intake("Nursing", y), 0.25] for y in YEARS),
    ],
    "measures over programmes": [
        ["Year", "Enrolled", None, "Applicants", None],
        [None, *["Jus", "Teologi"] * 2],
        *([y, *(f(p, y) for _, f in MEASURES for p in PROGRAMMES[:2])] for y in YEARS),
    ],
    "unknown names across, under a title": [
        ["Entrants"],
        *transposed([["Year", *YEARS], ["Jus", *WIDE[0][1:]], ["Teologi", *WIDE[1][1:]]]),
    ],
    "unknown names across, with their sum": transposed(
        [
            ["Year", *YEARS],
            *([n, *r[1:]] for n, r in zip("ABCD", WIDE, strict=True)),
            ["Yht", *SUMS],
        ]
    ),
    "unknown names across, with no sum": transposed(
        [["Year", *YEARS], *([n, *r[1:]] for n, r in zip("ABCD", WIDE, strict=True))]
    ),
    "programmes across, and the sex down": [
        ["Year", "Sex", *PROGRAMMES[:2]],
        *(
            [y, sex, *(f(p, y) for p in PROGRAMMES[:2])]
            for y in YEARS
            for sex, f in (("Men", intake), ("Women", evening))
        ),
    ],
    "a sheet for each year, with programmes across": {
        str(y): transposed([["Indicator", *HEADER[2:]], *one_year(y)[1:]]) for y in YEARS[-3:]
    },
    "a slipped cell": "Programme;Year;Enrolled\nLaw;2020;9\nLaw;2021;1;200\nLaw;2022;11",
}
MERGED = {
    "a label merged down": (
        [HEADER, *([None if p == "Law" and y > 2015 else p, y, *r] for p, y, *r in LONG)],
        ["A2:A9"],
    ),
    "headings merged over an empty row": (
        [["Programme", "Year", "Students"], [], [None, None, "Enrolled", "Applicants"], *LONG],
        ["A1:A3", "B1:B3", "C1:D2"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_recorded(case, tmp_path, recorded):
    check_reading(CASES[case], case, tmp_path, recorded)


@pytest.mark.parametrize("case", MERGED)
def test_merged_cells_are_read_as_recorded(case, tmp_path, recorded):
    recorded(case, reading(write_xlsx(tmp_path / "book.xlsx", *MERGED[case])))
