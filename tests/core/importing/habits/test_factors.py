"""Regional factors, wherever they stand, give the figures of a tidy table."""

import pytest

from tests.habits import PLAIN, check_habit, transposed
from tests.offices import (
    BOTH,
    YEARS,
    long_rows,
    read,
    wide_rows,
    write_xlsx,
)

BIRTHS = {("", str(y), "Births"): 9000 + 7 * (y % 13) for y in range(1996, 2023)}
BORN = [[int(year), value] for (_, year, _), value in BIRTHS.items()]


HABITS = {
    "regional factors": (
        {"Data": long_rows(), "Region": [["Year", "Births"], *BORN]},
        BOTH | BIRTHS,
    ),
    "regional factors across": (
        {"Data": long_rows(), "Region": transposed([[None, "Births"], *BORN])},
        BOTH | BIRTHS,
    ),
    "regional factors under the table": (
        [*long_rows(), [], ["Year", "Births"], *BORN],
        BOTH | BIRTHS,
    ),
    "regional factors beside the table": (
        [
            [*row, None, *beside]
            for row, beside in zip(long_rows(), [["Year", "Births"], *BORN, *[[]] * 5], strict=True)
        ],
        BOTH | BIRTHS,
    ),
    "a regional row under the programmes": (
        [*wide_rows(), [], ["Births", *(value for year, value in BORN if year in YEARS)]],
        PLAIN | {key: value for key, value in BIRTHS.items() if int(key[1]) in YEARS},
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_it_gives_the_tidy_figures(habit, tmp_path, recorded):
    recorded(habit, check_habit(*HABITS[habit], tmp_path))


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    ("name", "figure", "is_factor"),
    [("Births", 9000, True), ("Unemployment rate", 6.5, True), ("Applied Physics", 900, False)],
)
def test_a_measure_among_the_programmes_is_known_by_its_figures(
    name, figure, is_factor, turned, tmp_path
):
    rows = [["Year", *YEARS], *wide_rows()[1:], [name, *(figure + year % 3 for year in YEARS)]]
    found = read(write_xlsx(tmp_path / "a.xlsx", transposed(rows) if turned else rows))
    assert found[("", "2016", name) if is_factor else (name, "2016", "Intake")] == figure
