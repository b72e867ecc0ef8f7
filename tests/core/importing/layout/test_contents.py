"""What a column's cells are, and whether they are periods or people."""

import pytest

from core.importing.files.delimited import read_pasted
from core.importing.layout.body import read_body
from core.importing.layout.contents import content_of
from core.importing.layout.headers import Heading
from core.importing.layout.period_columns import find_period_columns


def body_of(*columns):
    rows = [
        "\t".join(["a", "b", *row]) for row in zip(*(c.split(",") for c in columns), strict=True)
    ]
    return read_body(
        read_pasted("\n".join(rows), "Sheet1"), range(len(rows)), range(2 + len(columns))
    )


@pytest.mark.parametrize(
    ("cells", "content"),
    [
        ("1,2,-,Law", "numbers"),
        ("1,Art,Law", "text"),
        ("1,Law", "numbers"),
        ("2020-03-01,,n/a", "dates"),
        ("09.03.01,10.03.01", "numbers"),
        ("March 2020,2021", "numbers"),
        ("NA,S", "text"),
        ("x,-,N/A", "empty"),
        (",", "empty"),
    ],
)
def test_a_column_is_what_most_of_its_cells_are(cells, content):
    assert content_of(body_of(cells), 2) == content


@pytest.mark.parametrize(
    ("columns", "periods"),
    [
        ({"Zeta": "2019,2020,2021"}, ["Zeta"]),
        ({"Zeta": "2019,2019,2019"}, []),
        ({"Zeta": "2019/20,2019/20"}, ["Zeta"]),
        ({"Zeta": "2019-03-01,2019-03-01"}, []),
        ({"Zeta": "1950,2020,2090"}, []),
        ({"Zeta": "2019,2020,2021,Law"}, []),
        ({"Zeta": "1,2,3"}, []),
        ({"Year": "2019,2019,2019"}, ["Year"]),
        ({"Year": "2019,Art,Law"}, []),
        ({"Year": "2019,2020,Law,Total,All"}, ["Year"]),
        ({"Year": "1,20,300"}, ["Year"]),
        ({"Survey year": "1,2,3"}, ["Survey year"]),
        ({"Survey year": "1,20,300"}, []),
        ({"Survey year": "1950,2020,2090"}, ["Survey year"]),
        ({"First years": "1,2,3"}, []),
        ({"Year of applicants": "2019,2020,2021"}, ["Year of applicants"]),
        ({"Applicants": "2019,2020,2021"}, []),
        ({"Code": "2019,2020,2021"}, []),
        ({"Fee per year": "2019,2020,2021"}, []),
        ({"Year of birth": "2001,2002,2003"}, []),
        ({"Surname year": "2001,2002,2003"}, []),
        ({"Programme": "Law,Art,Music", "Opened": "2019,2020,2021"}, []),
        ({"Programme": "Law,Art,Music", "": "2019,2020,2021"}, [""]),
        ({"Curso": "2019,2019,2020,2021"}, ["Curso"]),
        ({"Curso": "2019,2019,2020"}, []),
        ({"Curso": "1950,1950,2020,2090"}, []),
        ({"Date": "2019-10-01,2020-10-01", "Year": "2019,2020"}, ["Year"]),
        ({"Step": "7,8", "Zeta": "2019,2020"}, ["Zeta"]),
        ({"Year": "2019,2019", "Zeta": "2019,2020"}, ["Zeta"]),
        ({"Year": "2019,2019", "Step": "7,8"}, ["Step"]),
    ],
)
def test_periods_are_found_by_their_heading_and_their_cells(columns, periods):
    headings = [Heading(index, name) for index, name in enumerate(columns, 2)]
    assert [
        one.name for one in find_period_columns(body_of(*columns.values()), headings)
    ] == periods
