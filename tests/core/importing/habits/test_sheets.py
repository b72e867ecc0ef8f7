"""A table spread over sheets gives the figures of a tidy table."""

import pytest

from tests.habits import HEADER, LONG, MEASURES, PLAIN, SUMS, TOP, WIDE, check_habit, one_year
from tests.offices import (
    BOTH,
    FACULTIES,
    PROGRAMMES,
    YEARS,
    long_rows,
    opened,
    wide_rows,
    write_xlsx,
)

HABITS = {
    "a sheet for each campus": (
        {"North campus": wide_rows(), "South campus": wide_rows()},
        {
            (f"{p} / {c} campus", y, v): x
            for (p, y, v), x in PLAIN.items()
            for c in ("North", "South")
        },
    ),
    "a sheet for each year": ({str(y): one_year(y) for y in YEARS}, BOTH),
    "a sheet for each school year": (
        {f"Intake {y}-{y % 100 + 1}": one_year(y) for y in YEARS},
        BOTH,
    ),
    "a sheet for each short year": ({f"{y % 100}-{y % 100 + 1}": one_year(y) for y in YEARS}, BOTH),
    "year sheets and a summary": (
        {
            "Summary": [["Year", "Total"], *zip(YEARS, SUMS, strict=True)],
            **{str(y): one_year(y) for y in YEARS},
        },
        BOTH,
    ),
    "year sheets whose columns move": (
        {str(y): [[a, c, b] if y % 2 else [a, b, c] for a, b, c in one_year(y)] for y in YEARS},
        BOTH,
    ),
    "a sheet for each measure": ({m: wide_rows(figure=f) for m, f in MEASURES}, BOTH),
    "a sheet for each programme": (
        {p: [HEADER[1:], *(r[1:] for r in LONG if r[0] == p)] for p in PROGRAMMES},
        BOTH,
    ),
    "a sheet for each programme, across": (
        {
            p: [[None, *YEARS], *([m, *(f(p, y) for y in YEARS)] for m, f in MEASURES)]
            for p in PROGRAMMES
        },
        BOTH,
    ),
    "a sheet for each faculty": (
        {f: [TOP, *(r for r in WIDE if FACULTIES[r[0]] == f)] for f in ("Humanities", "Science")},
        PLAIN,
    ),
    "an archive sheet": ({"Old": long_rows(YEARS[:4]), "New": long_rows(YEARS[3:])}, BOTH),
    "a sheet of notes and one of codes": (
        {
            "Read me": [["Kept by the registry since 2015"]],
            "Data": long_rows(),
            "Codes": [
                ["Code", "Programme", "Opened"],
                ["L1", "Law", 1990],
                ["N1", "Nursing", 2001],
            ],
        },
        BOTH,
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_it_gives_the_tidy_figures(habit, tmp_path, recorded):
    recorded(habit, check_habit(*HABITS[habit], tmp_path))


def test_the_sheets_of_faculties_become_the_groups(tmp_path):
    book = write_xlsx(tmp_path / "book.xlsx", HABITS["a sheet for each faculty"][0])
    panel = opened(book).study.panel
    assert dict(zip(panel.streams, panel.faculties, strict=True)) == FACULTIES
