"""What the user chose still holds after the workbook has changed, and only where it applies."""

import pytest

from core.importing.files.sheets import Area
from core.importing.files.workbooks import sheets_of
from core.importing.layout import drawing
from core.importing.review import read_sources
from core.importing.roles.relayout import relayout
from core.project.sources import Edit, Source
from tests.core.importing.test_next_year import first_reading, refreshed, revised
from tests.habits import LONG, TOP, WIDE, transposed
from tests.offices import (
    BOTH,
    PROGRAMMES,
    YEARS,
    applicants,
    as_csv,
    expected,
    intake,
    long_rows,
    values_of,
    wide_rows,
    write_xlsx,
)
from tests.readings import evening, parted, with_columns

BIRTHS = [["Year", "Births"], *([year, 9000 + year % 13] for year in YEARS)]


@pytest.fixture
def chosen(tmp_path):
    """The study of these sheets, after `choose` has changed the source for the sheet given."""

    def study(sheets, choose=lambda source, _: source, sheet=0):
        review = first_reading(tmp_path / "book.xlsx", sheets)
        (book,) = review.books
        return revised(review, choose(book.source, book.sheets[sheet])).study

    return study


def leaving_out(row):
    return lambda source, sheet: drawing.leave_out_rows(source, sheet, Area(row, 0, row + 1, 1))


def with_table(at, **changes):
    def choose(source, _):
        return source.but(
            tables=[t.but(**changes) if n == at else t for n, t in enumerate(source.tables)]
        )

    return choose


def values(study, sheets):
    review = refreshed(study, sheets)
    assert not review.problems
    return values_of(review.study.figures)


@pytest.mark.parametrize(
    "choose",
    [leaving_out(2), lambda source, sheet: drawing.draw_table(source, sheet, Area(0, 0, 5, 2))],
    ids=["a row left out", "a selected table"],
)
def test_choices_on_a_sheet_that_has_gone_lapse(chosen, choose):
    study = chosen({"Data": long_rows(), "Region": BIRTHS}, choose, sheet=1)
    assert values(study, {"Data": long_rows()}) == BOTH


def test_a_renamed_sheet_keeps_its_choices_beside_an_empty_one_and_one_that_stays(chosen):
    study = chosen({"Old": long_rows(), "Region": BIRTHS}, leaving_out(1))
    (source,) = refreshed(
        study, {"New": long_rows(), "Region": BIRTHS, "Sheet3": []}
    ).study.project.sources
    assert [edit.sheet for edit in source.edits] == ["New"]
    study = chosen({"Old": long_rows(), "Region": BIRTHS}, leaving_out(1), sheet=1)
    (source,) = refreshed(study, {"New": long_rows(), "Region": BIRTHS}).study.project.sources
    assert [edit.sheet for edit in source.edits] == ["Region"]


def test_where_the_table_in_use_has_gone_another_takes_its_place(chosen):
    study = chosen({"Data": long_rows(), "Copy": long_rows()})
    assert values(study, {"Copy": long_rows()}) == BOTH


def test_a_table_with_other_headings_does_not_take_over_the_old_ones_role(chosen):
    old = [["Year", "Rooms", "Desks", "Lamps"], *([y, y % 7, y % 5, y % 3] for y in YEARS)]
    study = chosen(
        {"Data": long_rows(), "More": old}, with_table(1, role="unrelated", confirmed=True)
    )
    assert "Births" in refreshed(study, {"Data": long_rows(), "More": BIRTHS}).study.figures.names


def test_a_table_that_has_gained_its_years_is_guessed_anew(chosen):
    undated = [["Births", "Rooms"], *([9000 + y % 13, y % 7] for y in YEARS)]
    dated = [[year, *row] for year, row in zip(["Year", *YEARS], undated, strict=True)]
    study = chosen({"Data": long_rows(), "Region": undated})
    assert "Births" in refreshed(study, {"Data": long_rows(), "Region": dated}).study.figures.names


def test_a_new_column_does_not_take_the_place_of_the_programme(chosen):
    rows = [["Nimi", *long_rows()[0][1:]], *long_rows()[1:]]
    study = chosen(rows)
    more = [[*rows[0], "Programme"], *([*row, f"{row[0]} studies"] for row in rows[1:])]
    figures = refreshed(study, more).study.figures
    assert (figures.streams, figures.names[-1]) == (PROGRAMMES, "Programme")


def test_beside_years_across_a_new_column_of_names_is_left_out(chosen):
    study = chosen([["Nimi", *YEARS], *WIDE])
    more = [["Programme", "Nimi", *YEARS], *([f"{row[0]} studies", *row] for row in WIDE)]
    assert values(study, more) == values_of(study.figures)


@pytest.mark.parametrize("pinned", [True, False])
def test_the_row_that_was_said_to_name_the_programmes_still_does(chosen, pinned):
    def sheet(years):
        return [
            ["Year", "Enrolled", "Applicants"],
            *([y, intake("Law", y), intake("Nursing", y)] for y in years),
        ]

    def choose(source, sheet):
        source = drawing.mark_programme_row(source, sheet, source.tables[0], 0)
        return source if pinned else with_table(0, drawn=None)(source, sheet)

    study = refreshed(
        chosen(sheet(YEARS), choose), [["Updated"], [], *sheet(range(2015, 2024))]
    ).study
    assert study.figures.streams == ("Enrolled", "Applicants")
    assert study.figures.periods[-1] == 2023


def test_a_programmes_column_that_was_left_out_stays_out(chosen):
    def choose(source, _):
        return drawing.mark_columns(source, source.tables[0], Area(0, 1, 1, 2), "ignore")

    rows = transposed([["Year", *YEARS], *WIDE])
    assert refreshed(chosen(rows, choose), rows).study.figures.streams == PROGRAMMES[1:]


SECTIONS = [TOP, ["Humanities"], *WIDE[::2], ["Science"], *WIDE[1::2]]


@pytest.mark.parametrize(
    ("changes", "sections"),
    [({"sections": "breakdown"}, "breakdown"), ({"sections": "nothing", "plain": True}, "nothing")],
)
def test_headings_between_the_rows_keep_the_meaning_that_they_were_given(chosen, changes, sections):
    study = refreshed(chosen(SECTIONS, with_table(0, **changes)), SECTIONS).study
    assert study.project.sources[0].tables[0].sections == sections


def campus(share, *more):
    rows = ([p, y, share * intake(p, y), *(y % 7 for _ in more)] for p, y, *_ in LONG)
    return [["Programme", "Year", "Enrolled", *more], *rows]


@pytest.mark.parametrize(("hidden", "used"), [((), True), (["Distance"], False)])
def test_a_new_sheet_is_read_as_its_siblings_are_unless_it_is_hidden(chosen, hidden, used):
    sheets = {"Full-time": campus(1), "Part-time": campus(2)}
    study = chosen(sheets)
    write_xlsx(study.project.sources[0].path, sheets | {"Distance": campus(5)}, hidden=hidden)
    later = read_sources(study.project.sources, study).study
    assert len(later.figures.streams) == (12 if used else 8)


def test_a_new_sheet_with_other_columns_is_no_sibling(chosen):
    sheets = {"Full-time": campus(1), "Part-time": campus(2)}
    fees = with_columns({"Tuition": lambda p, y: 900 + len(p)})
    assert len(refreshed(chosen(sheets), sheets | {"Fees": fees}).study.figures.streams) == 8


def test_a_new_sheet_takes_the_meaning_that_the_user_gave_to_its_siblings_names(chosen):
    def choose(source, _):
        return source.but(
            tables=[
                t.but(name="Intake", caption=t.sheet, caption_is="breakdown") for t in source.tables
            ]
        )

    sheets = {"Oulu": wide_rows(), "Pori": wide_rows(figure=evening)}
    more = sheets | {"Vaasa": wide_rows(figure=applicants)}
    assert "Law / Vaasa" in refreshed(chosen(sheets, choose), more).study.figures.streams


def test_a_new_sheet_that_names_no_year_is_not_read_as_one(chosen):
    def sheet(year):
        return [["Programme", "Enrolled"], *([name, intake(name, year)] for name in PROGRAMMES)]

    sheets = {str(year): sheet(year) for year in YEARS}
    assert values(chosen(sheets), sheets | {"Draft": sheet(2030)}) == expected()


@pytest.mark.parametrize(
    ("row", "kept"), [([7, 8, "soon"], 1), ([7, 8, 9], 0), (["soon", 8, "soon"], 0)]
)
def test_a_retyped_cell_follows_its_text_to_another_column_if_only_one_has_it(row, kept):
    def sheet(cells):
        return sheets_of(
            Source(path="", pasted=as_csv([["Programme", 2020, 2021, 2022], ["Law", *cells]], "\t"))
        )[0]

    new = sheet(row)
    edit = Edit(sheet=new.name, row=1, column=2, was="soon", text="9", labels=new.labels(1))
    assert [one.column for one in relayout(Source(path="", edits=[edit]), [new]).edits] == [
        3
    ] * kept


def test_a_blank_column_that_has_gained_figures_is_guessed_anew(chosen):
    def sheet(figure):
        return [
            ["Programme", "Year", None, "Enrolled"],
            *([p, y, figure(p, y), n] for p, y, n, _ in LONG),
        ]

    study = chosen(sheet(lambda p, y: None))
    assert len(refreshed(study, sheet(applicants)).study.figures.names) == 2


def test_columns_that_were_figures_do_not_turn_into_programmes(chosen):
    rows = [
        ["Year", "Enrolled", *PROGRAMMES],
        *([y, 700 + y % 9, *(intake(p, y) for p in PROGRAMMES)] for y in YEARS),
    ]
    study = chosen([row[:2] for row in rows])
    assert "Enrolled" in refreshed(study, rows).study.figures.names


def test_a_column_without_a_heading_keeps_its_role(chosen):
    def choose(source, _):
        return drawing.mark_columns(source, source.tables[0], Area(0, 1, 1, 2), "summed")

    rows = parted(None, {"Day": intake, "Evening": evening})
    assert refreshed(chosen(rows, choose), rows).study.figures.streams == PROGRAMMES


def test_a_measure_that_was_left_out_under_each_programme_is_left_out_under_a_new_one(chosen):
    def sheet(names):
        return [
            [None, *(name for name in names for _ in range(2))],
            ["Year", *["Enrolled", "Applicants"] * len(names)],
            *([y, *(f(p, y) for p in names for f in (intake, applicants))] for y in YEARS),
        ]

    def choose(source, _):
        return drawing.with_column_role(source, source.tables[0], "ignore", [2, 4, 6])

    assert values(chosen(sheet(PROGRAMMES[:3]), choose), sheet(PROGRAMMES)) == expected()
