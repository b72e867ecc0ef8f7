"""Totals and subtotals among the rows leave the figures of a tidy table."""

import pytest

from tests.habits import HEADER, LONG, PLAIN, SUMS, TOP, WIDE, check_habit, renamed
from tests.offices import (
    FACULTIES,
    PROGRAMMES,
    YEARS,
    expected,
    opened,
    wide_rows,
    write_xlsx,
)


def by_faculty(heading, closing):
    rows = [TOP]
    for faculty in ("Humanities", "Science"):
        own = [row for row in WIDE if FACULTIES[row[0]] == faculty]
        sums = [sum(column) for column in list(zip(*own, strict=True))[1:]]
        rows += [heading(faculty, sums), *own, *closing(faculty, sums)]
    return rows


ODD_NAMES = dict(
    zip(
        PROGRAMMES,
        ("Total Quality Management", "All Saints Theology", "Source Criticism", "Summer School"),
        strict=True,
    )
)


HABITS = {
    "a total below": ([*wide_rows(), ["TOTAL", *SUMS]], PLAIN),
    "a total above": ([TOP, ["All programmes", *SUMS], *WIDE], PLAIN),
    "a total with no label": ([*wide_rows(), [None, *SUMS]], PLAIN),
    "a total by another name": ([*wide_rows(), ["University", *SUMS]], PLAIN),
    "a total for each year": (
        [
            HEADER[:3],
            *(
                line
                for y, s in zip(YEARS, SUMS, strict=True)
                for line in (*(r[:3] for r in LONG if r[1] == y), ["Total", y, s])
            ),
        ],
        expected(),
    ),
    "an unnamed total for each year": (
        [
            HEADER[:3],
            *(
                line
                for y, s in zip(YEARS, SUMS, strict=True)
                for line in (*(r[:3] for r in LONG if r[1] == y), ["University", y, s])
            ),
        ],
        expected(),
    ),
    "a total for each programme": (
        [
            HEADER[:3],
            *(
                line
                for row in WIDE
                for line in (
                    *(r[:3] for r in LONG if r[0] == row[0]),
                    [row[0], "Total", sum(row[1:])],
                )
            ),
        ],
        expected(),
    ),
    "an average and a change below": (
        [
            *wide_rows(),
            ["Total", *SUMS],
            ["Average", *(s / 4 for s in SUMS)],
            ["Change on last year, %", None, *[1.5] * 7],
        ],
        PLAIN,
    ),
    "sums and changes at the right": (
        [
            [*TOP, "Total", "Change 2022/2021", "% change"],
            *([*row, sum(row[1:]), row[-1] - row[-2], 0.1] for row in WIDE),
        ],
        PLAIN,
    ),
    "a change beside the last year": (
        [[*TOP, "Change vs 2021"], *([*row, row[-1] - row[-2]] for row in WIDE)],
        PLAIN,
    ),
    "a pivot table": (
        [
            ["Sum of Enrolled", "Column Labels"],
            ["Row Labels", *YEARS, "Grand Total"],
            *([*row, sum(row[1:])] for row in WIDE),
            ["Grand Total", *SUMS, sum(SUMS)],
        ],
        expected(),
    ),
    "faculty headings": (by_faculty(lambda f, _: [f], lambda f, s: [[f"{f} total", *s]]), PLAIN),
    "faculties with their sums": (by_faculty(lambda f, s: [f, *s], lambda *_: []), PLAIN),
    "parts of a row": ([TOP, WIDE[0], ["of which women", *[40] * 8], *WIDE[1:]], PLAIN),
    "names that look like totals or notes": (
        [TOP, *([ODD_NAMES[p], *r] for p, *r in WIDE)],
        renamed(PLAIN, ODD_NAMES),
    ),
    "a total that is out of date in one year": (
        [*wide_rows(), ["University", SUMS[0] + 3, *SUMS[1:]]],
        PLAIN,
    ),
    "an unnamed total above, out of date": ([TOP, ["Uni", SUMS[0] + 3, *SUMS[1:]], *WIDE], PLAIN),
    "a total in Chinese": ([*wide_rows(), ["合 计", *(s + 1 for s in SUMS)]], PLAIN),
    "a sum of some years among them": (
        [[*TOP[:4], "2015-2017", *TOP[4:]], *([*r[:4], sum(r[1:4]), *r[4:]] for r in WIDE)],
        PLAIN,
    ),
    "study forms under each programme's sum": (
        [
            TOP,
            *(
                line
                for p, *r in WIDE
                for line in ([p, *(n + 9 for n in r)], ["Day", *r], ["Evening", *[9] * 8])
            ),
        ],
        renamed(PLAIN, {p: f"{p} / Day" for p in PROGRAMMES})
        | {(f"{p} / Evening", y, v): 9 for p, y, v in PLAIN},
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_it_gives_the_tidy_figures(habit, tmp_path, recorded):
    recorded(habit, check_habit(*HABITS[habit], tmp_path))


@pytest.mark.parametrize("habit", ["faculty headings", "faculties with their sums"])
def test_faculties_become_the_groups(habit, tmp_path):
    panel = opened(write_xlsx(tmp_path / "book.xlsx", HABITS[habit][0])).study.panel
    assert dict(zip(panel.streams, panel.faculties, strict=True)) == FACULTIES


def test_a_total_that_disagrees_is_a_warning_with_its_cell(tmp_path):
    rows = [*wide_rows(), ["Total", SUMS[0] + 5, *SUMS[1:]]]
    (warning,) = opened(write_xlsx(tmp_path / "book.xlsx", rows)).warnings
    assert "B6" in str(warning)
    assert f"{SUMS[0] + 5}" in str(warning)
