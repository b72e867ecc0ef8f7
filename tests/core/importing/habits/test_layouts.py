"""However a table is laid out, it gives the figures of a tidy table."""

import pytest

from tests.habits import (
    HEADER,
    LONG,
    MEASURES,
    PLAIN,
    SUMS,
    TOP,
    WIDE,
    check_habit,
    one_year,
    transposed,
)
from tests.offices import (
    BOTH,
    PROGRAMMES,
    YEARS,
    applicants,
    long_rows,
    read,
    wide_rows,
    write_xlsx,
)


def pairs(programme):
    return [figure(programme, y) for y in YEARS for _, figure in MEASURES]


HABITS = {
    "tidy": (long_rows(), BOTH),
    "years across": (wide_rows(), PLAIN),
    "years backwards": (wide_rows(YEARS[::-1]), PLAIN),
    "no heading in the corner": ([[None, *YEARS], *WIDE], PLAIN),
    "corner names both": ([["Programme / Year", *YEARS], *WIDE], PLAIN),
    "corner says year": ([["Year", *YEARS], *WIDE], PLAIN),
    "programme last": ([row[::-1] for row in wide_rows()], PLAIN),
    "a first figure that looks like a year": (
        [HEADER, ["Law", 2015, 2016, 2017], *LONG[1:]],
        BOTH | {("Law", "2015", "Enrolled"): 2016, ("Law", "2015", "Applicants"): 2017},
    ),
    "year first": ([[y, p, *rest] for p, y, *rest in long_rows()], BOTH),
    "programme written once": (
        [HEADER, *([p if y == 2015 else None, y, *r] for p, y, *r in LONG)],
        BOTH,
    ),
    "ditto marks": ([HEADER, *([p if y == 2015 else '"', y, *r] for p, y, *r in LONG)], BOTH),
    "year written once": (
        [
            ["Year", "Programme", *HEADER[2:]],
            *(
                [y if p == "Law" else None, p, *r]
                for p, y, *r in sorted(LONG, key=lambda row: row[1])
            ),
        ],
        BOTH,
    ),
    "programmes as headings": (
        [
            HEADER[1:],
            *(line for p in PROGRAMMES for line in ([p], *(r[1:] for r in LONG if r[0] == p))),
        ],
        BOTH,
    ),
    "years as headings": (
        [one_year(0)[0], *(line for y in YEARS for line in ([y], *one_year(y)[1:]))],
        BOTH,
    ),
    "a block for each year": (
        [line for y in YEARS for line in ([f"Admissions {y}"], *one_year(y), [])],
        BOTH,
    ),
    "a block for each measure": (
        [["Enrolled"], *wide_rows(), [], ["Applicants"], *wide_rows(figure=applicants)],
        BOTH,
    ),
    "measures as headings": (
        [TOP, ["Enrolled"], *WIDE, ["Applicants"], *wide_rows(figure=applicants)[1:]],
        BOTH,
    ),
    "measure in the corner": (
        [
            ["Enrolled", *YEARS],
            *WIDE,
            [],
            ["Applicants", *YEARS],
            *wide_rows(figure=applicants)[1:],
        ],
        BOTH,
    ),
    "blocks side by side": (
        [
            ["Enrolled", *[None] * 9, "Applicants"],
            *(
                [*a, None, *b]
                for a, b in zip(wide_rows(), wide_rows(figure=applicants), strict=True)
            ),
        ],
        BOTH,
    ),
    "years over measures": (
        [
            ["Programme", *(c for y in YEARS for c in (y, None))],
            [None, *["Enrolled", "Applicants"] * 8],
            *([p, *pairs(p)] for p in PROGRAMMES),
        ],
        BOTH,
    ),
    "measures over years": (
        [
            [None, "Enrolled", *[None] * 7, "Applicants"],
            [*TOP, *YEARS],
            *([*row, *(applicants(row[0], y) for y in YEARS)] for row in WIDE),
        ],
        BOTH,
    ),
    "measure and year in one heading": (
        [
            ["Programme", *(f"{m}_{y}" for y in YEARS for m, _ in MEASURES)],
            *([p, *pairs(p)] for p in PROGRAMMES),
        ],
        BOTH,
    ),
    "a row for each measure": (
        [
            ["Programme", None, *YEARS],
            *(
                [p if m == "Enrolled" else None, m, *(f(p, y) for y in YEARS)]
                for p in PROGRAMMES
                for m, f in MEASURES
            ),
        ],
        BOTH,
    ),
    "measures under a programme heading": (
        [
            [None, *YEARS],
            *(
                line
                for p in PROGRAMMES
                for line in ([p], *([m, *(f(p, y) for y in YEARS)] for m, f in MEASURES))
            ),
        ],
        BOTH,
    ),
    "one value to a row": (
        [
            ["Programme", "Year", "Indicator", "Value"],
            *([u, int(y), v, x] for (u, y, v), x in BOTH.items()),
        ],
        BOTH,
    ),
    "programmes across": (transposed([["Year", *YEARS], *WIDE]), PLAIN),
    "programmes across, with a total": (
        transposed([["Year", *YEARS], *WIDE, ["Total", *SUMS]]),
        PLAIN,
    ),
    "programmes over measures": (
        [
            ["Year", *(c for p in PROGRAMMES for c in (p, None))],
            [None, *["Enrolled", "Applicants"] * 4],
            *([y, *(f(p, y) for p in PROGRAMMES for _, f in MEASURES)] for y in YEARS),
        ],
        BOTH,
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_it_gives_the_tidy_figures(habit, tmp_path, recorded):
    recorded(habit, check_habit(*HABITS[habit], tmp_path))


def test_merged_headings_span_their_columns(tmp_path):
    rows, values = HABITS["years over measures"]
    merges = ["A1:A2", *(f"{a}1:{b}1" for a, b in zip("BDFHJLNP", "CEGIKMOQ", strict=True))]
    assert read(write_xlsx(tmp_path / "book.xlsx", rows, merges)) == values
