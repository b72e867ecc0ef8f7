"""Titles, notes and spare rows or columns leave the figures of a tidy table."""

import pytest

from tests.habits import HEADER, LONG, PLAIN, TOP, WIDE, check_habit
from tests.offices import (
    BOTH,
    long_rows,
    wide_rows,
)

HABITS = {
    "a title and notes": (
        [
            ["University of Somewhere"],
            ["As of 1 October 2022"],
            [],
            *long_rows(),
            [],
            ["Source: registry"],
            ["* estimate"],
        ],
        BOTH,
    ),
    "lines about the export": (
        [["Report", "Admissions"], ["Exported", "2023-03-01"], ["Rows", 32], [], *long_rows()],
        BOTH,
    ),
    "a signature": (
        [*wide_rows(), [], ["Head of admissions", None, "________"], ["Date", "01.10.2022"]],
        PLAIN,
    ),
    "away from the corner": ([[], [], *([None, None, *row] for row in wide_rows())], PLAIN),
    "empty rows everywhere": ([line for row in long_rows() for line in (row, [])], BOTH),
    "an empty column": ([[row[0], None, *row[1:]] for row in wide_rows()], PLAIN),
    "a header on each page": ([HEADER, *LONG[:16], HEADER, *LONG[16:]], BOTH),
    "a header on each page, across": ([TOP, *WIDE[:2], TOP, *WIDE[2:]], PLAIN),
    "numbered rows": ([["No.", *TOP], *([n, *row] for n, row in enumerate(WIDE, 1))], PLAIN),
    "an unnamed index": ([[None, *HEADER], *([n, *row] for n, row in enumerate(LONG))], BOTH),
    "a column of remarks": ([[*TOP, "Notes"], [*WIDE[0], "new in 2015"], *WIDE[1:]], PLAIN),
    "a row of units": ([HEADER, [None, None, "persons", "persons"], *LONG], BOTH),
}


@pytest.mark.parametrize("habit", HABITS)
def test_it_gives_the_tidy_figures(habit, tmp_path, recorded):
    recorded(habit, check_habit(*HABITS[habit], tmp_path))
