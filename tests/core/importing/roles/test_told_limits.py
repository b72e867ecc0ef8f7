"""A told total in a list, beside other tables, and where no year or no reading has it."""

import pytest

from core.errors import InputError
from tests.offices import (
    PROGRAMMES,
    YEARS,
    intake,
    opened,
    wide_rows,
    write_xlsx,
)
from tests.readings import with_columns
from tests.seasons import season_rows


def told(folder, sheets, total):
    return opened(write_xlsx(folder / "book.xlsx", sheets), total=(2022, total)).study


def people(size):
    rows = [[p, y] for p in PROGRAMMES for y in YEARS[-4:] for _ in range(size)]
    return [
        ["Applicant ID", "Programme", "Year"],
        *([70_000 + n, *row] for n, row in enumerate(rows)),
    ]


@pytest.mark.parametrize(
    ("sheets", "total", "nearest"),
    [
        (people(9), 50, "36"),
        (with_columns({"Enrolled": intake, "Tuition": lambda p, y: 250}), 1000, "628"),
        ({"Data": wide_rows(), "Season": season_rows(range(2021, 2023), 1)}, 300, "213"),
        ({"Data": wide_rows(), "Notes": [["Name", "Desks"], ["Hall", 5], ["Lab", 7]]}, 12, "628"),
    ],
    ids=["a list", "fees are no students", "nor is a season's log", "nor a table without years"],
)
def test_a_total_that_no_count_has_is_refused_with_the_nearest(tmp_path, sheets, total, nearest):
    with pytest.raises(InputError, match=f"The nearest is {nearest},"):
        told(tmp_path, sheets, total)


def test_days_have_no_total_for_a_year(tmp_path):
    rows = [["Date", "Enrolled"], *([f"2022-06-{day:02}", day] for day in range(1, 20))]
    with pytest.raises(InputError, match="No table has figures for 2022"):
        told(tmp_path, rows, 190)


def test_whole_thousands_may_miss_the_total_by_their_rounding(tmp_path):
    rows = [["Year", "Students, thousands"], *([year, year % 100] for year in YEARS)]
    assert told(tmp_path, rows, 22_300).project.stated[0].value == 22_300
