"""Refresh, corrections and the register."""

import pytest

from core.errors import InputError
from core.importing.checks.lookalikes import lookalikes
from core.importing.files.sheets import Area
from core.importing.layout import drawing
from core.importing.reader import Book
from core.importing.review import read_sources, review_books
from core.project.corrections import with_corrections, without_corrections
from core.project.sources import Correction, Source
from core.project.study import Study
from tests.offices import (
    BOTH,
    PROGRAMMES,
    YEARS,
    applicants,
    expected,
    intake,
    long_rows,
    values_of,
    wide_rows,
    write_csv,
    write_xlsx,
)

LATER = range(2015, 2024)
HEADER, *LONG = long_rows()
FIX = Correction(variable="Enrolled", stream="Law", period=2016, value=500)


@pytest.fixture
def book(tmp_path):
    return tmp_path / "book.xlsx"


def first_reading(path, sheets):
    return read_sources([Source(path=str(write_xlsx(path, sheets)))])


def revised(review, source):
    return review_books([Book(source, review.books[0].sheets)], cells_changed=True)


def refreshed(study, sheets):
    write_xlsx(study.project.sources[0].path, sheets)
    return read_sources(study.project.sources, study)


def having(study, project):
    return Study(project, study.imported)


def test_refresh_tells_what_was_added_and_changed_and_keeps_every_choice(book):
    study = first_reading(book, long_rows()).study
    study = having(study, with_corrections(study.register, [FIX]))
    study = having(study, study.register.rename("Physics", "Applied Physics"))
    recipe = study.project.recipe.but(targets=["Applicants"], horizon=5)
    study = having(study, study.project.but(recipe=recipe))
    rows = long_rows(LATER)
    rows[1][2] += 1
    review = refreshed(study, [["Updated"], [], *rows])
    values = values_of(review.study.panel)
    assert values["Law", "2016", "Enrolled"] == 500
    assert values["Applied Physics", "2023", "Enrolled"] == intake("Physics", 2023)
    assert review.study.project.recipe == recipe
    assert str(review.changes.summary).startswith("Values: 8 added, 1 changed, 0 removed.")
    change = review.changes.listed[0]
    assert (change.stream, change.period, change.now - change.was) == ("Law", "2015", 1)
    assert change.place.cell == "C4"


def test_a_column_that_was_left_out_stays_out_when_it_moves(book):
    review = first_reading(book, long_rows())
    source = review.books[0].source
    source = drawing.mark_columns(source, source.tables[0], Area(0, 3, 1, 4), "ignore")
    moved = [[p, y, a, e] for p, y, e, a in long_rows(LATER)]
    study = refreshed(revised(review, source).study, moved).study
    assert values_of(study.panel) == expected(years=LATER)


def test_a_selected_table_grows_by_a_year_and_a_programme(book):
    def sheet(years, programmes):
        return [*wide_rows(years, programmes), ["Guests", *range(1, len(years) + 1)]]

    review = first_reading(book, sheet(YEARS, PROGRAMMES[:3]))
    (only,) = review.books
    source = drawing.draw_table(only.source, only.sheets[0], Area(0, 0, 4, 9))
    study = refreshed(revised(review, source).study, [[], *sheet(LATER, PROGRAMMES)]).study
    assert values_of(study.panel) == expected("Intake", years=LATER)


def test_a_new_years_sheet_joins_the_others(book):
    def sheets(years):
        rows = {y: [[p, intake(p, y)] for p in PROGRAMMES] for y in years}
        return {str(y): [["Programme", "Enrolled"], *rows[y]] for y in years}

    study = refreshed(first_reading(book, sheets(YEARS)).study, sheets(LATER)).study
    assert values_of(study.panel) == expected(years=LATER)


def test_a_retyped_cell_follows_its_row_until_the_workbook_is_mended(book):
    faulty = [*LONG[:-1], ["Physics", 2022, "ask Dean", applicants("Physics", 2022)]]
    review = first_reading(book, [HEADER, *faulty])
    (problem,) = review.problems
    assert problem.place.cell == "C33"
    study = revised(review, problem.answers[0].source).study
    study = refreshed(study, [HEADER, ["Law", 2014, 70, 600], *faulty]).study
    assert ("Physics", "2022", "Enrolled") not in values_of(study.panel)
    assert values_of(refreshed(study, long_rows()).study.panel) == BOTH


def test_regional_factors_come_from_a_file_of_their_own(book, tmp_path):
    study = first_reading(book, long_rows()).study
    births = write_csv(tmp_path / "Births.csv", [["Year", "Count"], [1997, 900], [1998, 950]])
    both = read_sources([*study.project.sources, Source(path=str(births))], study).study
    assert values_of(both.panel) == BOTH | {
        ("", "1997", "Births"): 900,
        ("", "1998", "Births"): 950,
    }


def test_a_correction_lies_over_the_workbook_and_can_be_taken_off(book):
    study = first_reading(book, long_rows()).study
    fixed = having(study, with_corrections(study.register, [FIX]))
    assert values_of(fixed.panel) == BOTH | {("Law", "2016", "Enrolled"): 500}
    assert values_of(fixed.imported) == BOTH
    assert values_of(having(study, without_corrections(fixed.register, [FIX])).panel) == BOTH


def test_another_spelling_is_suggested_and_merged_only_when_asked(book):
    rows = [
        ["Nursng" if (p, y) < ("Nursing", 2018) and p == "Nursing" else p, y, *r]
        for p, y, *r in LONG
    ]
    study = first_reading(book, [HEADER, *rows]).study
    (pair,) = lookalikes(study)
    assert {pair.name, pair.into} <= set(study.panel.streams)
    assert not lookalikes(having(study, study.register.keep_apart(pair.name, pair.into)))
    assert values_of(having(study, study.register.merge(pair.name, pair.into)).panel) == BOTH


def test_a_merger_adds_people_and_averages_fees_and_can_be_undone(book):
    rows = [[*row, 1000 if row[0] == "Law" else 2000] for row in LONG]
    study = first_reading(book, [[*HEADER, "Tuition"], *rows]).study
    merged = having(study, study.register.merge("History", "Law"))
    law, history, values = intake("Law", 2020), intake("History", 2020), values_of(merged.panel)
    assert values["Law", "2020", "Enrolled"] == law + history
    assert values["Law", "2020", "Tuition"] == pytest.approx(
        1000 + 1000 * history / (law + history)
    )
    parted = having(study, merged.register.respell("Law", []))
    assert values_of(parted.panel) == values_of(study.panel)


def test_opening_and_closing_years_cut_the_history(book):
    study = first_reading(book, long_rows()).study
    cut = having(study, study.register.amend("Law", opened=2017, closed=2019, faculty="Arts"))
    years = {year for stream, year, _ in values_of(cut.panel) if stream == "Law"}
    assert (years, cut.panel.faculties[0]) == ({"2017", "2018", "2019"}, "Arts")
    with pytest.raises(InputError, match="close before it opens"):
        cut.register.amend("Law", closed=2016)
    with pytest.raises(InputError, match="use Merge"):
        cut.register.rename("Law", "physics")
