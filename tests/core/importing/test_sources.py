"""Several files, pasted cells and empty files, as the window reads them."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from core.errors import InputError
from core.importing.choices import with_kind
from core.importing.options import Roles
from core.importing.reader import Book
from core.importing.review import read_sources, review_books
from core.importing.telling import read_to_total
from core.importing.understood import purpose, summary
from core.project.factors import Derivation, Factor
from core.project.project import StatedFigure
from core.project.sources import Source
from core.project.study import Study
from tests.core.importing.test_next_year import first_reading, refreshed
from tests.habits import LONG
from tests.offices import (
    PROGRAMMES,
    YEARS,
    applicants,
    as_csv,
    intake,
    long_rows,
    opened,
    values_of,
    write_csv,
    write_xlsx,
)
from tests.readings import with_columns
from tests.seasons import export


@pytest.fixture
def book(tmp_path):
    return tmp_path / "book.xlsx"


def test_an_empty_workbook_is_refused(book):
    with pytest.raises(InputError, match="is empty"):
        first_reading(book, [])


def test_a_workbook_without_a_table_says_so_before_any_missing_column(book):
    with pytest.raises(InputError, match="holds no table"):
        opened(write_xlsx(book, [["Notes"]]), unit=("Programme",))


@pytest.mark.parametrize(("last", "cells"), [(7, False), ("soon", True)])
def test_cells_that_are_not_asked_for_come_back_only_with_a_refusal(book, last, cells):
    source = Source(path=str(write_xlsx(book, [*long_rows(), ["Art", 2022, last, 9]])))
    assert bool(read_sources([source], keep_cells=False).books[0].sheets) == cells


def test_two_files_of_one_name_have_two_titles(tmp_path):
    sources = []
    for folder, years in (("a", YEARS[:4]), ("b", YEARS[4:])):
        (tmp_path / folder).mkdir()
        sources.append(Source(path=str(write_csv(tmp_path / folder / "x.csv", long_rows(years)))))
    first, second = (book.sheets[0].title for book in read_sources(sources).books)
    assert second == f"{first} (2)"


def test_a_fault_in_the_planning_inputs_stops_only_a_plan(book):
    lengths = [["Programme", "Length", "Tuition"], ["Law", 3, 900], ["Nursing", 40, 900]]
    write_xlsx(book, {"Data": long_rows(), "Programmes": lengths})
    with pytest.raises(InputError):
        opened(book)
    assert opened(book, for_plan=False).study.figures.streams == PROGRAMMES


def test_a_pasted_list_with_dates_keeps_its_yearly_counts_and_no_applicant():
    study = read_sources([Source(path="", pasted=as_csv(export()[::9], "\t"))]).study
    (source,) = study.project.sources
    assert "7000" not in source.pasted
    assert [table.role for table in source.tables] == ["counts"]
    assert values_of(read_sources([source], study).study.figures) == values_of(study.figures)


def added(book, first, second):
    study = first_reading(book, first).study
    source = Source(path=str(write_xlsx(book.with_stem("more"), second)))
    return read_sources([*study.project.sources, source], study).study


def test_later_years_carry_on_a_history_without_programmes(book):
    early, late = (
        [["Year", "Enrolled"], *([y, y % 100] for y in own)] for own in (YEARS[:4], YEARS[4:])
    )
    assert added(book, early, late).project.sources[1].tables[0].role == "counts"


def test_other_programmes_are_no_view_for_adding_up_to_a_factor(book):
    first = with_columns({"Enrolled": intake, "Rooms": lambda p, y: 5})
    second = [
        ["Programme", "Year", "Enrolled"],
        *([p, y, 10] for p in ("Art", "Music") for y in YEARS),
    ]
    assert len(added(book, first, second).figures.streams) == 6


def test_parts_of_the_intake_that_have_gone_are_forgotten(book):
    study = first_reading(book, with_columns({"Home": intake, "Overseas": applicants})).study
    assert study.project.split
    assert refreshed(study, long_rows()).study.project.split is None


def test_a_code_is_registered_once_and_a_blank_one_never(book):
    codes = dict(zip(PROGRAMMES, ("M100", "B700", "V100", None), strict=True))
    rows = [["Code", *long_rows()[0]], *([codes[row[0]], *row] for row in LONG)]
    study = refreshed(first_reading(book, rows).study, rows).study
    assert [one.code for one in study.project.programmes] == ["M100", "B700", "V100"]


def test_a_derived_factor_outlives_a_new_column(book):
    study = first_reading(book, long_rows()).study
    made = Factor(
        name="Yield",
        derivation=Derivation(operation="ratio", first="Enrolled", second="Applicants"),
    )
    recipe = study.project.recipe.but(factors=[*study.project.recipe.factors, made])
    more = with_columns({"Enrolled": intake, "Applicants": applicants, "Rooms": lambda p, y: y % 5})
    later = refreshed(study.deciding(study.project.but(recipe=recipe)), more).study
    assert later.project.recipe.factor("Yield") == made


def test_a_column_out_of_use_stays_so_when_its_kind_changes(book):
    study = first_reading(book, long_rows()).study
    recipe = study.project.recipe
    recipe = recipe.with_factor(recipe.factor("Applicants").but(used=False))
    study = with_kind(study.deciding(study.project.but(recipe=recipe)), "Applicants", "people")
    assert not study.project.recipe.factor("Applicants").used


@pytest.mark.parametrize(("used", "told"), [(False, "The students on the books"), (True, "Factor")])
def test_all_students_are_a_factor_only_while_they_are_in_use(book, used, told):
    study = first_reading(book, with_columns({"Enrolled": intake, "Rooms": applicants})).study
    recipe = study.project.recipe
    recipe = recipe.with_factor(recipe.factor("Rooms").but(holds="students", used=used))
    assert str(purpose(study.deciding(study.project.but(recipe=recipe)), "Rooms")) == told


def test_a_told_total_replaces_only_the_intake_that_was_stated(book):
    lengths = [["Programme", "Length", "Tuition"], *([name, 3, 900] for name in PROGRAMMES)]
    review = first_reading(book, {"Data": long_rows(), "Programmes": lengths})
    stated = [StatedFigure(figure=figure, period="2022", value=5) for figure in ("intake", "cost")]
    earlier = review.study.deciding(review.study.project.but(stated=stated))
    project = read_to_total(review.books, 2022, 628, earlier, Roles()).project
    assert {one.figure: one.value for one in project.stated} == {"cost": 5, "intake": 628}
    assert len(project.stated) == 2
    assert [table.confirmed for table in project.sources[0].tables] == [True, False]


def test_a_told_total_of_another_column_makes_that_the_target(book):
    review = first_reading(book, long_rows())
    total = sum(applicants(name, 2022) for name in PROGRAMMES)
    study = read_to_total(review.books, 2022, total, review.study, Roles())
    assert study.project.recipe.targets == ("Applicants",)


def test_a_told_total_settles_a_repeated_row_in_the_second_of_two_files(book):
    study = first_reading(book, long_rows()).study
    art = [long_rows()[0], *(["Art", year, 7, 70] for year in YEARS), ["Art", 2022, 9, 70]]
    source = Source(path=str(write_xlsx(book.with_stem("art"), art)))
    review = read_sources([*study.project.sources, source])
    assert review.study is None
    sources = read_to_total(review.books, 2022, 628 + 9, None, Roles()).project.sources
    assert [one.repeats for one in sources] == ["ask", "last"]


def test_a_target_whose_figures_have_all_gone_says_so(book):
    study = first_reading(book, long_rows()).study
    blank = [replace(one, values=one.values * np.nan) for one in study.imported.variables]
    emptied = Study(study.project, replace(study.imported, variables=tuple(blank)))
    assert "has no figures left" in str(summary(emptied))


def test_a_workbook_of_factors_alone_by_the_users_word_is_refused(book):
    review = first_reading(book, long_rows())
    (only,) = review.books
    source = only.source.but(tables=[table.but(role="factors") for table in only.source.tables])
    (problem,) = review_books([Book(source, only.sheets)]).problems
    assert "No table holds the counts" in str(problem.message)


def test_columns_of_programmes_put_no_row_in_doubt(book):
    rows = [[y, *(n := [intake(p, y) for p in PROGRAMMES]), sum(n)] for y in YEARS]
    review = first_reading(book, [["Year", *PROGRAMMES, "Total"], *rows])
    assert (review.study.figures.streams, review.rows) == (PROGRAMMES, {})


@pytest.mark.parametrize(
    ("years", "last"), [((2021, 2022, 2023, 2024), 2023), ((2020, 2021, 2022), 2022)]
)
def test_a_list_of_those_who_enrolled_adds_its_finished_years_to_the_history(book, years, last):
    days = [date(y, 7, 1 + n) for y in years for n in range(3 if y == 2024 else 20)]
    rows = [
        [70_000 + 4 * n + at, p, day.year, day]
        for n, day in enumerate(days)
        for at, p in enumerate(PROGRAMMES)
    ]
    listed = [["Student ID", "Programme", "Year", "Enrolled on"], *rows]
    study = first_reading(book, {"Data": with_columns({"Enrolled": intake}), "List": listed}).study
    assert study.figures.periods[-1] == last
