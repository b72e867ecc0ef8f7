"""A told total that only some rows, one sheet or one answer can meet."""

import pytest

from core.errors import InputError
from core.importing.options import GUESS
from core.importing.review import read_sources
from core.importing.roles.told import readings
from core.importing.telling import read_to_total
from core.project.sources import Source
from tests.core.importing.panel.test_small_outlines import TOP, A, B, C, D, table
from tests.core.importing.roles.test_small_books import BIRTHS, OTHER, WIDE
from tests.shorthand import book_of, latest, study_of

FORMS = TOP.replace(",", ",Form,", 1)
BY_FORM = table(
    ("Law,Full-time", A),
    ("Law,Part-time", B),
    ("Art,Full-time", C),
    ("Art,Part-time", D),
    top=FORMS,
)
THREE_FORMS = BY_FORM + "/Law,Distance,5,9,4,7/Art,Distance,3,1,8,2"
WITH_TOTALS = THREE_FORMS + table(
    ("Law,Total", A + B + [5, 9, 4, 7]), ("Art,Total", C + D + [3, 1, 8, 2]), top=""
)
PARTS = table(("Law", A), ("of which women", D), ("Art", B), ("Total", A + B))


def book(text, folder):
    return read_sources([Source(path=str(book_of(text, folder)))])


@pytest.mark.parametrize(
    ("text", "total", "expected"),
    [
        (THREE_FORMS, 538, "Law / Full-time 366, Art / Full-time 172"),
        (WITH_TOTALS, 538, "Law / Full-time 366, Art / Full-time 172"),
        (PARTS, 548, "Law 366, of which women 43, Art 139"),
    ],
    ids=["one form of three", "the same beside totals", "a row that seemed a part"],
)
def test_the_rows_that_make_the_total_are_counted(text, total, expected, tmp_path):
    assert latest(study_of(text, tmp_path, total=(2022, total)).imported) == (
        f"Intake 2022: {expected}"
    )


def test_no_students_are_counted_twice_among_the_readings(tmp_path):
    (one,) = book(WITH_TOTALS, tmp_path).books
    totals = {found.total for found in readings(one.source, one.sheets, 2022, 1000, GUESS)}
    # All of them; each programme and form; and each programme with its own total.
    assert {729, 512, 217, 538, 182, 9} <= totals <= {729, 512, 217, 538, 182, 9, 1024, 434}


def test_the_total_may_be_on_any_of_the_chosen_sheets(tmp_path):
    study = study_of(f"A={WIDE}|B={OTHER}", tmp_path, sheets=("A", "B"), total=(2022, 145))
    assert latest(study.imported).endswith("2022: Law 86, Art 59")
    assert study.figures.per_stream(study.project.recipe.targets[-1])[:, -1].sum() == 145


def test_a_later_figure_is_taken_where_either_would_fit(tmp_path):
    text = "Programme,Year,Enrolled/Law,2020,51/Law,2020,55/Law,2021,62/Law,2022,66"
    panel = study_of(text, tmp_path, total=(2022, 66)).imported
    assert panel.per_stream("Enrolled").tolist() == [[55, 62, 66]]


def test_a_new_total_may_name_another_column_than_the_projects_target(tmp_path):
    text = "Year,Enrolled,Zeta/2019,84,31/2020,109,47/2021,99,52/2022,105,44"
    review = book(text, tmp_path)
    study = read_to_total(review.books, 2022, 44, review.study, GUESS)
    assert study.project.recipe.targets == ("Zeta",)


def test_of_two_short_histories_the_first_that_fits_is_taken(tmp_path):
    text = "Year,Enrolled,Applicants,Zeta/2021,99,152,131/2022,105,144,144"
    assert study_of(text, tmp_path, total=(2022, 144)).project.recipe.targets == ("Applicants",)


@pytest.mark.parametrize(
    ("text", "roles", "said"),
    [
        ("Name,Desks/Hall,5/Lab,7|Big=Room,Seats/A,1/B,2/C,4/D,9", {}, "columns of “Big”"),
        ("Big=Room,Seats/A,1/B,2/C,4/D,9|////////Name,Desks/Hall,5/Lab,7", {}, "columns of “Big”"),
        (f"{BIRTHS}|Name,Desks/Hall,5/Lab,7", {"period": "Vuosi"}, "no column “Vuosi”"),
    ],
)
def test_a_refusal_names_what_the_user_should_look_at(text, roles, said, tmp_path):
    with pytest.raises(InputError, match=said):
        study_of(text, tmp_path, **roles)


def test_an_empty_sheet_beside_the_counts_is_no_empty_file(tmp_path):
    assert latest(book(f"{WIDE}|", tmp_path).study.imported) == "Intake 2022: Law 66, Art 39"


def test_the_findings_of_a_refusal_are_its_problems(tmp_path):
    review = book(f"{WIDE}/Music,7,8,9,soon", tmp_path)
    assert [one.place.cell for one in review.findings] == ["E4"]


def test_a_cell_that_was_put_right_before_any_table_was_found_lapses_when_it_changes(tmp_path):
    (one,) = book(WIDE, tmp_path).books
    source = one.source.but(tables=[], edits=[one.sheets[0].edit(1, 4, "70")])
    book_of(WIDE.replace("66", "68"), tmp_path)
    assert read_sources([source]).books[0].source.edits == ()
