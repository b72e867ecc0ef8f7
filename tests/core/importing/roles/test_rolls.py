"""Which columns count the entrants, and which the students on the books."""

import pytest

from tests.offices import PROGRAMMES, YEARS, intake, opened, write_xlsx
from tests.readings import with_columns


def study_of(folder, rows):
    return opened(write_xlsx(folder / "book.xlsx", rows)).study


def columns(shares):
    return with_columns(
        {name: lambda p, y, s=s: round(s * intake(p, y)) for name, s in shares.items()}
    )


@pytest.mark.parametrize(
    ("shares", "years"),
    [
        ({"Year 1": 1, "Year 2": 0.9}, {"Year 1": 1, "Year 2": 2}),
        ({"Year 1": 1, "Year 2": 0.9, "2nd year": 0.3, "Intake": 1}, {}),
        ({"Year 1": 0, "Year 2": 0.9, "Intake": 1}, {}),
        ({"Year 1": 1, "Year 2": 0.9, "Enrolled": 1.9}, {"Year 1": 1, "Year 2": 2}),
        ({"New students": 1, "Returning students": 2, "New applicants": 5}, {"New students": 1}),
        ({"New students": 1, "Returning students": 2, "New transfers": 0.1}, {"New students": 1}),
    ],
)
def test_columns_are_study_years_where_one_leads_to_the_next(tmp_path, shares, years):
    factors = study_of(tmp_path, columns(shares)).project.recipe.factors
    assert {one.name: one.study_year for one in factors if one.study_year} == years


def test_a_sum_of_the_study_years_is_not_the_intake(tmp_path):
    study = study_of(tmp_path, columns({"Year 1": 1, "Year 2": 0.9, "Enrolled": 1.9}))
    assert study.project.recipe.targets == ("Year 1",)


def test_a_total_beyond_the_years_of_entry_is_kept(tmp_path):
    study = study_of(tmp_path, columns({"Year 1": 1, "Year 2": 0.1, "Total": 3}))
    assert "Total" in study.as_read.names


def test_groups_stay_apart_where_no_study_years_are_counted(tmp_path):
    rows = [[p, g, y, intake(p, y) + ord(g)] for p in PROGRAMMES for g in "AB" for y in YEARS]
    assert (
        len(study_of(tmp_path, [["Programme", "Group", "Year", "Enrolled"], *rows]).as_read.streams)
        == 8
    )


def test_groups_are_added_up_where_the_columns_are_study_years(tmp_path):
    rows = [
        [p, g, y, intake(p, y) + n, n + y % 2]
        for p in PROGRAMMES
        for g, n in (("A", 168), ("B", 172))
        for y in YEARS
    ]
    panel = study_of(tmp_path, [["Programme", "Group", "Year", "Year 1", "Year 2"], *rows]).as_read
    assert panel.per_stream("Year 2")[:, -1].tolist() == [340] * 4


def test_students_who_re_enrol_are_returning(tmp_path):
    study = study_of(tmp_path, columns({"New students": 1, "Re-enrolled": 2}))
    assert study.project.recipe.holding("returning") == ["Re-enrolled"]


def test_a_few_who_enter_the_second_year_are_no_cohort(tmp_path):
    path = write_xlsx(tmp_path / "book.xlsx", columns({"Year 1": 1, "Year 2": 0.1}))
    assert not opened(path, targets=("Year 1",)).study.project.recipe.factor("Year 2").study_year
