"""Whether 1,234 is over a thousand, where the text of a file leaves it open."""

import pytest

from core.errors import InputError
from tests.offices import read, write_csv, write_xlsx


def last(folder, heading, cells, separator=";", alone=False):
    rows = [[2015 + n, cell, 50 + n] for n, cell in enumerate(cells.split())]
    rows = [row[: 3 - alone] for row in [["Year", heading, "Enrolled"], *rows]]
    values = read(write_csv(folder / "table.csv", rows, separator))
    return [value for (_, _, name), value in values.items() if name == heading][-1]


@pytest.mark.parametrize(
    ("heading", "cells", "options", "figure"),
    [
        ("Zeta", "1.234 1.456", {"separator": ","}, 1.456),
        ("Zeta", "1,234 1,456", {"alone": True}, 1456),
        ("Zeta", "0 0 0 950 1,456", {}, 1456),
        ("Applicants", "0 1,234 1,456", {}, 1456),
        ("Zeta", "2 3 1,456", {}, 1.456),
    ],
)
def test_the_file_settles_it(heading, cells, options, figure, tmp_path):
    assert last(tmp_path, heading, cells, **options) == figure


@pytest.mark.parametrize(
    ("heading", "cells", "options"),
    [
        ("Zeta", "1,234 1.456", {"separator": ","}),
        ("Zeta", "2 1,234 1.456", {}),
        ("Zeta", "0 1,234 1,456", {}),
        ("Unemployment rate", "1,234 1,456", {"alone": True}),
        ("y", "1,234 1,456", {"alone": True}),
    ],
)
def test_the_user_is_asked(heading, cells, options, tmp_path):
    with pytest.raises(InputError, match="may be in thousands or have decimals"):
        last(tmp_path, heading, cells, **options)


@pytest.mark.parametrize(
    ("heading", "figures"), [("Zeta", [0.5, 1.5, 2.5, 90.5]), ("Tuition", [1.1, 1.2, 1.3, 1.4])]
)
def test_beside_small_fractions_it_is_a_fraction(heading, figures, tmp_path):
    rows = [[2015 + n, 50 + n, cell] for n, cell in enumerate([*figures, "1,456"])]
    values = read(write_xlsx(tmp_path / "book.xlsx", [["Year", "Enrolled", heading], *rows]))
    assert values["", "2019", heading] == 1.456


def test_a_column_with_no_doubt_of_its_own_shows_nothing(tmp_path):
    rows = [["Year", "Zeta", "Enrolled"], [2020, "1,234", "51*"], [2021, "1,456", 62]]
    with pytest.raises(InputError, match="may be in thousands"):
        read(write_csv(tmp_path / "table.csv", rows, ";"))
