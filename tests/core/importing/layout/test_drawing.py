"""Correcting a layout by selecting cells, and what next year's workbook makes of that."""

import pytest
from openpyxl.utils import range_boundaries

from core.errors import InputError
from core.importing.files.sheets import Area
from core.importing.files.workbooks import read_sheets
from core.importing.layout import drawing
from core.importing.reader import Book
from core.importing.review import read_sources, review_books
from core.project.sources import Source
from tests.habits import LONG, TOP, WIDE, one_year, transposed
from tests.offices import PROGRAMMES, YEARS, intake, long_rows, wide_rows, write_xlsx
from tests.readings import evening, parted, reviewed, with_columns
from tests.shorthand import book_of

LATER = range(2015, 2024)


def area(cells):
    left, top, right, bottom = range_boundaries(cells)
    return Area(top - 1, left - 1, bottom, right)


def draw(cells):
    return lambda source, sheet: drawing.draw_table(source, sheet, area(cells))


def columns(cells, role):
    return lambda source, _: drawing.mark_columns(source, source.tables[-1], area(cells), role)


def header(cells):
    return lambda source, sheet: drawing.mark_header(source, sheet, source.tables[0], area(cells))


def period_row(row):
    return lambda source, sheet: drawing.mark_period_row(source, sheet, source.tables[0], row - 1)


def programme_row(row):
    return lambda source, sheet: drawing.mark_programme_row(
        source, sheet, source.tables[0], row - 1
    )


def leave_out(cells):
    return lambda source, sheet: drawing.leave_out_rows(source, sheet, area(cells))


def last_table(role):
    return lambda source, _: drawing.with_table_role(source, source.tables[-1], role)


def retype(row, column, text):
    return lambda source, sheet: source.but(edits=[sheet.edit(row - 1, column, text)])


def moved(rows, down=0, right=0):
    return [*[[]] * down, *([*[None] * right, *row] for row in rows)]


def with_guests(rows):
    return [*rows, ["Guests", *range(1, len(rows[0]))]]


def with_column(rows, heading, cell):
    return [[*rows[0], heading], *([*row, cell] for row in rows[1:])]


def unknown_across(years):
    return transposed(
        [["Year", *years], *([n, *r[1:]] for n, r in zip("AB", wide_rows(years)[1:], strict=False))]
    )


def with_errors(years):
    names = (f"{name} {y}" for y in years for name in ("Enrolled", "Error"))
    return [
        ["Programme", *names],
        *([p, *(n for y in years for n in (intake(p, y), 2))] for p in PROGRAMMES),
    ]


def by_year(years):
    return {str(y): one_year(y) for y in years}


def campuses(*names):
    return {
        f"{n} campus": with_columns({"Enrolled": intake, "Applicants": evening})[:9] for n in names
    }


SMALL = wide_rows(figure=evening)
BIRTHS = [["Year", "Births"], [2000, 900], [2001, 950]]
INPUTS = [["Programme", "Duration", "Tuition"], ["Law", 4, 900], ["Nursing", 3, 800]]
NORMS = [["Group size", 30], ["Retention", 0.9]]

# The workbook, the corrections, and next year's workbook if there is one.
CASES = {
    "a selection moves down and right": (
        moved(with_guests(wide_rows()), 2, 1),
        [draw("B3:J7")],
        moved([*with_guests(wide_rows(LATER)), [], ["Guests", 1]], 5, 3),
    ),
    "a selection moves up and left": (
        moved(with_guests(long_rows()), 4, 2),
        [draw("C4:F37")],
        moved(with_guests(with_column(long_rows(LATER), "Places", 250)), 1, 1),
    ),
    "a selection leaves columns out on purpose": (
        with_column(long_rows(), "Places", 250),
        [draw("A1:C33")],
        [[*r[:2], "Tuition" if r[0] == "Programme" else 900, *r[2:]] for r in long_rows(LATER)],
    ),
    "a selection leaves the last year out": (wide_rows(), [draw("A1:H5")], wide_rows(LATER)),
    "a selection stops at words": (
        wide_rows(),
        [draw("A1:I5")],
        with_column(with_column(wide_rows(LATER), "Mean", 5), 2030, 9),
    ),
    "a selection whose last heading has gone": (
        moved(wide_rows(), 0, 1),
        [draw("B1:J5")],
        moved(wide_rows(range(2014, 2022)), 0, 2),
    ),
    "a selection whose table has gone": (moved(wide_rows(), 9), [draw("A10:I14")], long_rows()),
    "a selection of factors": ([*long_rows(), [], *BIRTHS], [draw("A35:B37")], None),
    "a selection keeps the figures' name": ({"Applicants": wide_rows()}, [draw("A1:E3")], None),
    "a selection of one row": (wide_rows(), [draw("A1:I1")], None),
    "a selection beside the table": (wide_rows(), [columns("K1:L1", "ignore")], None),
    "another programme column": (
        parted("Mode", {"Day": intake, "Evening": evening})[:5],
        [columns("B1:B1", "programme")],
        None,
    ),
    "another period column": (
        with_columns({"Vuosi": lambda p, y: y - 10, "Enrolled": intake}),
        [columns("C1:C1", "period")],
        with_columns(
            {"Vuosi": lambda p, y: y - 10, "Enrolled": intake, "Cohort": lambda p, y: y}, LATER
        ),
    ),
    "a term beside the year": (
        [["Year", "Term", "Enrolled"], *([y, t, 50 + t] for y in YEARS for t in (1, 2))],
        [columns("B1:B1", "ignore"), columns("B1:B1", "period")],
        None,
    ),
    "no period column": (long_rows(), [columns("B1:B1", "ignore")], None),
    "a column of an unused table": (
        {
            "Data": long_rows(YEARS[:4]),
            "More": [["Programme", "Aika", "Enrolled"], ["Law", 2019, 7]],
        },
        [columns("B1:B1", "period")],
        None,
    ),
    "a header of two rows": (
        [["Programme", "Year", "New"], ["Name", "Year", "students"], *(r[:3] for r in LONG)],
        [header("A2:C2")],
        None,
    ),
    "a header with years": (
        [["Applicants"], TOP, WIDE[0], TOP[:1], *WIDE[1:]],
        [header("A2:I2")],
        None,
    ),
    "a header of a dated sheet": (by_year(YEARS[-2:]), [header("A1:C1")], by_year(YEARS[-3:])),
    "a header that leaves no figures": (wide_rows(), [header("A1:I5")], None),
    "a header of empty rows": (moved(wide_rows(), 2), [header("A1:I2")], None),
    "years in the first row of figures": (
        [["Programme", "Aa", "Bb"], ["Law", 2021, 2022], *([r[0], *r[-2:]] for r in WIDE[1:])],
        [period_row(2)],
        None,
    ),
    "years in the last row": ([*wide_rows(), ["Latin", *range(2001, 2009)]], [period_row(6)], None),
    "a row with no years": (wide_rows(), [period_row(2)], None),
    "programmes across": (
        unknown_across(YEARS),
        [programme_row(1)],
        moved(unknown_across(LATER), 2),
    ),
    "programmes in the row of years": (wide_rows(), [programme_row(1)], None),
    "programmes in an empty row": (moved(long_rows(), 1), [programme_row(1)], None),
    "rows that are left out": (
        wide_rows(),
        [leave_out("A2:A2"), leave_out("A2:A3")],
        moved(wide_rows(LATER), 3),
    ),
    "rows that are taken back": (wide_rows(), [leave_out("A2:A4"), leave_out("A2:A3")], None),
    "a retyped cell whose column moves": (
        long_rows(),
        [retype(33, 2, "300"), leave_out("A33:A33"), leave_out("A33:A33")],
        [[p, y, a, e] for p, y, e, a in long_rows()],
    ),
    "a view that takes the place of the counts": (
        {"Intake": wide_rows(), "Sheet2": SMALL},
        [last_table("counts")],
        {"Intake": wide_rows(LATER), "Sheet2": wide_rows(LATER, figure=evening)},
    ),
    "a view that becomes a factor": (
        {"Intake": wide_rows(), "Sheet2": BIRTHS},
        [last_table("unrelated"), last_table("factors")],
        None,
    ),
    "an error beside each year": (
        with_errors(YEARS[-2:]),
        [columns("C1:C1", "ignore"), columns("E1:E1", "ignore")],
        with_errors(LATER[-3:]),
    ),
    "an error beside one year": (
        with_errors(YEARS[-2:]),
        [columns("C1:C1", "ignore")],
        with_errors(LATER[-3:]),
    ),
    "a new campus": (
        campuses("North", "South"),
        [columns("D1:D1", "ignore")],
        campuses("North", "South", "West"),
    ),
    "a new year's sheet": (
        by_year(YEARS[-3:-1]),
        [columns("C1:C1", "ignore")],
        by_year(YEARS[-3:]),
    ),
    "a renamed sheet": (
        {"Intake 2022": long_rows()},
        [columns("D1:D1", "ignore"), retype(2, 2, "1000")],
        {"Intake 2023": long_rows(LATER)},
    ),
    "a campus in the place of another": (campuses("North", "South"), [], campuses("North", "West")),
    "another layout altogether": (long_rows(), [columns("D1:D1", "ignore")], wide_rows(LATER)),
    "a table that gains its years": (
        {"Data": long_rows(), "Fees": [["Programme", "Zeta"], ["Law", 1], ["Nursing", 2]]},
        [],
        {
            "Data": long_rows(),
            "Fees": [["Programme", "Year", "Zeta"], ["Law", 2022, 1], ["Law", 2021, 2]],
        },
    ),
    "an input that is left out": (
        {"Data": long_rows(), "Inputs": INPUTS},
        [columns("C1:C1", "ignore")],
        {"Data": long_rows(), "Inputs": [[p, fee, n] for p, n, fee in INPUTS]},
    ),
    "norms that are not used": (
        {"Data": long_rows(), "Norms": NORMS},
        [last_table("unrelated")],
        {"Data": long_rows(), "Norms": [*INPUTS, [], ["Hours per post", 800], *NORMS]},
    ),
    "a selection among tables with one corner": (
        [*wide_rows(YEARS[:4]), *[[]] * 3, *wide_rows(YEARS[4:])],
        [draw("A9:E13")],
        moved([*wide_rows(YEARS[:4]), *[[]] * 3, *wide_rows(LATER[4:])], 1),
    ),
    "a selection of the second of two blocks": (
        [
            [*a, None, *b]
            for a, b in zip(
                wide_rows(YEARS[-2:]), wide_rows(YEARS[-2:], figure=evening), strict=True
            )
        ],
        [
            draw("E1:G5"),
            lambda source, _: drawing.with_table_role(source, source.tables[0], "unrelated"),
        ],
        [
            [None, *a, None, *b]
            for a, b in zip(
                wide_rows(YEARS[-2:]), wide_rows(YEARS[-2:], figure=evening), strict=True
            )
        ],
    ),
    "a retyped cell among rows of one name": (
        {"Data": [["Enrolled"], *wide_rows(), [], ["Applicants"], *SMALL]},
        [retype(10, 8, "99")],
        {"Data": moved([["Enrolled"], *wide_rows(), [], ["Applicants"], *SMALL], 1)},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_recorded(case, tmp_path, recorded):
    sheets, corrections, later = CASES[case]
    path = write_xlsx(tmp_path / "book.xlsx", sheets)
    (book,) = read_sources([Source(path=str(path))]).books
    source = book.source
    try:
        for correct in corrections:
            source = correct(source, book.sheets[0])
    except InputError as error:
        recorded(case, [f"refused: {error}"])
        return
    reviews = [review_books([Book(source, book.sheets)])]
    if later:
        write_xlsx(path, later)
        reviews.append(read_sources(reviews[0].study.project.sources, reviews[0].study))
    recorded(case, map(reviewed, reviews))


@pytest.mark.parametrize(
    ("cells", "corner"),
    [
        ("B2:B2", (0, 0)),
        ("F3:H9", (0, 5)),
        ("A35:A35", (34, 0)),
        ("E2:E2", None),
        ("A34:D34", None),
    ],
)
def test_a_selection_finds_the_table_that_it_touches(cells, corner, tmp_path):
    beside = [[*row, None, *more] for row, more in zip(long_rows(), BIRTHS, strict=False)]
    sheets = {"Many": [*beside, *LONG[2:], [], *BIRTHS], "One": BIRTHS}
    (book,) = read_sources([Source(path=str(write_xlsx(tmp_path / "book.xlsx", sheets)))]).books
    table = drawing.table_at(book.source, "Many", area(cells))
    assert (table and (table.top, table.left)) == corner
    assert drawing.table_at(book.source, "One", area(cells)).sheet == "One"


@pytest.mark.parametrize(("was", "becomes"), [("unrelated", "counts"), ("factors", "factors")])
def test_marking_a_column_puts_only_an_unused_table_to_use(was, becomes, tmp_path):
    (book,) = read_sources([Source(path=str(write_xlsx(tmp_path / "a.xlsx", long_rows())))]).books
    source = drawing.with_table_role(book.source, book.source.tables[0], was)
    assert columns("C1:C1", "value")(source, None).tables[0].role == becomes


def laid_out(text, folder):
    (book,) = read_sources([Source(path=str(book_of(text, folder)))]).books
    return book.source, book.sheets[0]


@pytest.mark.parametrize("later", ["", "Notes", "Programme,2020,2021", "/Law,5,6/Art,8,9"])
def test_a_selection_is_lost_with_its_header_or_its_rows(later, tmp_path):
    source, sheet = laid_out("Programme,2020,2021/Law,5,6/Art,8,9", tmp_path)
    (table,) = draw("A1:C3")(source, sheet).tables
    (now,) = read_sheets(book_of(later, tmp_path))
    assert drawing.redrawn(now, table) is None


def test_a_selection_may_lie_where_no_table_was_found(tmp_path):
    source, sheet = laid_out("Entrants,2020/Law,5/Art,8", tmp_path)
    assert [table.name for table in draw("A1:B3")(source, sheet).tables] == ["Intake"]


def test_a_selection_ends_at_the_next_row_that_has_a_name(tmp_path):
    source, sheet = laid_out("Programme,2020,2021/Law,5,6/Art,8,9/,13,15/Guests,1,2", tmp_path)
    (table,) = draw("A1:C3")(source, sheet).tables
    assert table.drawn.below == sheet.labels(4)


def test_another_column_of_years_leaves_the_terms_as_they_are(tmp_path):
    text = "Year,Term,Zeta,Enrolled/2020,Spring,1,5/2020,Fall,1,50/2021,Spring,2,6"
    (table,) = columns("C1:C1", "period")(*laid_out(text, tmp_path)).tables
    assert [column.name for column in table.having("period")] == ["Term", "Zeta"]


def test_a_view_that_becomes_factors_leaves_the_counts_in_use(tmp_path):
    source, sheet = laid_out("Programme,2020,2021/Law,5,6|Year,Births/2020,90/2021,95", tmp_path)
    source = last_table("factors")(last_table("view")(source, sheet), sheet)
    assert [table.role for table in source.tables] == ["counts", "factors"]


def test_years_that_the_user_marks_take_the_place_of_the_titles(tmp_path):
    source, sheet = laid_out("Intake 2021=Programme,Aa,Bb/Law,5,6/Art,8,9", tmp_path)
    assert source.tables[0].caption == "2021"
    sheet = sheet.edited([sheet.edit(0, 1, "2019"), sheet.edit(0, 2, "2020")])
    assert period_row(1)(source, sheet).tables[0].caption == ""


def read_with(source, sheet):
    return review_books([Book(source, (sheet,))])


def test_a_selection_in_a_text_file_may_leave_out_a_cell_past_the_header(tmp_path):
    (path := tmp_path / "table.csv").write_text("Year,Enrolled\n2019,4\n2020,5,late\n2021,6\n")
    (book,) = read_sources([Source(path=str(path))]).books
    (sheet,) = book.sheets
    assert "more cells" in str(read_with(book.source, sheet).problems[0].message)
    assert read_with(draw("A1:B4")(book.source, sheet), sheet).problems == ()


@pytest.mark.parametrize(
    ("text", "programme", "streams"),
    [
        (
            "Year,Mode,Law,Physics/2020,Day,90,70/2020,Evening,9,7/2021,Day,80,60",
            "Day",
            {"Law / Day", "Physics / Day", "Law / Evening", "Physics / Evening"},
        ),
        (
            "Year,Mode,Enrolled/Law/2020,Day,90/2021,Day,80/Physics/2020,Day,70/2021,Day,60",
            "Day / Law",
            {"Day / Law", "Day / Physics"},
        ),
    ],
)
def test_a_column_marked_as_the_programme_is_the_only_one(text, programme, streams, tmp_path):
    source, sheet = laid_out(text, tmp_path)
    panel = read_with(columns("B1:B1", "programme")(source, sheet), sheet).study.as_read
    assert set(panel.streams) == streams
    assert [label.kind for label in panel.labels].count("programme") == 1
    assert programme in panel.programmes


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ("Programme,Year,Tuition/Oslo,2020,900/Bergen,2021,950", ("Intake",)),
        ("Programme,Year,Tuition/,2020,900/,2021,950", ("Intake", "Tuition")),
    ],
)
def test_factors_for_unknown_programmes_reach_none_and_those_for_none_reach_all(
    rows, names, tmp_path
):
    path = book_of(f"Programme,2020,2021/Law,5,6/Art,8,9|{rows}", tmp_path)
    (book,) = read_sources([Source(path=str(path))]).books
    source = columns("A1:A1", "programme")(last_table("factors")(book.source, None), None)
    assert review_books([Book(source, book.sheets)]).study.as_read.names == names
