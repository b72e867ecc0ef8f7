"""Rows and cells that are read by what stands round them."""

import pytest

from core.errors import InputError
from core.importing.review import read_sources
from tests.offices import read, values_of, write_xlsx
from tests.shorthand import book_of, study_of

WIDE = "Intake=Programme,2019,2020,2021/Law,51,63,58/Art,32,30,41"
BY_YEAR = "Programme,Year,Intake/Law,2020,51/Art,2020,32/Law,2021,63/Art,2021,30"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"{WIDE}/Total,83,93,99/Births,70,75,72", {"Intake", "Births"}),
        (f"{WIDE}//Intake total,83,93,99", {"Intake"}),
    ],
    ids=["a factor straight under the total", "a total set apart"],
)
def test_the_variables_of_a_table(text, names, tmp_path):
    assert set(study_of(text, tmp_path).imported.names) == names


def test_programmes_that_all_sound_like_factors_stay_programmes(tmp_path):
    study = study_of("Intake=Programme,2020,2021/Demand,51,63/Prestige,32,30", tmp_path)
    assert study.imported.streams == ("Demand", "Prestige")


def test_a_programme_between_the_rows_comes_first_in_its_streams_names(tmp_path):
    text = "Mode,2020,2021/Law/Day,51,63/Evening,11,14/Art/Day,32,30/Evening,7,9"
    assert all(s.startswith(("Law", "Art")) for s in study_of(text, tmp_path).imported.streams)


def test_a_total_under_a_year_that_is_written_once_is_that_year_s(tmp_path):
    text = "Year,Programme,Intake/2020,Law,51/,Art,32/,Total,83/2021,Law,63/,Art,30/,Total,93"
    entry = study_of(text, tmp_path).project.ledger.entries[-1]
    assert (entry.reason, entry.count) == ("total", 93)


def test_a_last_programme_that_equals_all_above_it_is_no_grand_total(tmp_path):
    text = "Year,Programme,Intake/2020,Law,5/,Art,7/2021,Law,6/,Art,18"
    assert values_of(study_of(text, tmp_path).imported)["Art", "2021", "Intake"] == 18


def test_a_row_with_neither_a_year_nor_a_figure_is_a_remark(tmp_path):
    study = study_of(f"{BY_YEAR}/Music,,-/Law,2022,58/Art,2022,41", tmp_path)
    assert study.imported.streams == ("Law", "Art")


def test_a_word_in_the_place_of_a_year_is_quoted(tmp_path):
    with pytest.raises(InputError, match="“soon” is not a year"):
        study_of(f"{BY_YEAR}/Music,soon,9/Law,2022,58", tmp_path)


def test_two_columns_of_periods_that_make_none_together_are_asked_about(tmp_path):
    text = "Period,Time period,Intake/2018,2005,4/2019,2005,5/2020,2006,6/2021,2006,7"
    with pytest.raises(InputError, match="The period could be any of"):
        study_of(text, tmp_path)


def test_a_plan_for_figures_with_an_unknown_name_is_no_history(tmp_path):
    text = "Year,Status,Zeta/2020,Actual,51/2021,Actual,63/2022,Plan,90"
    assert study_of(text, tmp_path).imported.periods_with("Zeta")[-1] == 2021


def test_a_table_that_was_pasted_twice_counts_once(tmp_path):
    twice = f"{BY_YEAR}/{BY_YEAR.partition('/')[2]}"
    assert values_of(study_of(twice, tmp_path).imported)["Law", "2021", "Intake"] == 63


def test_unlike_attributes_on_two_sheets_stay_apart(tmp_path):
    early = "Programme,Head,2018,2019/Law,Aa,51,63/Art,Bb,32,30"
    late = "Programme,Town,2020,2021/Law,Cc,58,70/Art,Dd,41,37"
    labels = study_of(f"{early}|{late}", tmp_path).imported.labels
    assert {"Head", "Town"} <= {label.name for label in labels}


def beside(folder, *sure):
    rows = [[2015 + n, cell, 50 + n] for n, cell in enumerate([*sure, "1,456"])]
    return read(write_xlsx(folder / "book.xlsx", [["Year", "Zeta", "Enrolled"], *rows]))


def test_a_comma_is_decimal_beside_figures_under_ten_times_the_size(tmp_path):
    assert beside(tmp_path, 10, 12)["", "2017", "Zeta"] == 1.456


def test_a_comma_is_in_doubt_beside_figures_under_sixty_times_the_size(tmp_path):
    with pytest.raises(InputError, match="1,456"):
        beside(tmp_path, 50, 55)


def applicants(*statuses):
    rows = (
        f"{7000 + n},{2020 + n // 24},{('Law', 'Art')[n % 2]},{statuses[n % len(statuses)]}"
        for n in range(48)
    )
    return "/".join(["Applicant no,Year,Programme,Status", *rows])


def test_applicants_with_no_status_only_applied(tmp_path):
    study = study_of(applicants("Enrolled", "Rejected", ""), tmp_path)
    assert [one for one in study.project.questions if one.choices] == []


def test_where_no_status_is_known_even_a_rare_one_is_asked_about(tmp_path):
    study = study_of(applicants("Bb", *["Aa"] * 47), tmp_path)
    assert {one.key for one in study.project.questions} >= {"Aa", "Bb"}


def test_an_application_with_a_placeholder_for_its_date_is_left_out(tmp_path):
    rows = [f"{7000 + n},{2020 + n // 24}-03-{n % 24 + 1:02},Law,Enrolled" for n in range(48)]
    text = "/".join(
        ["Applicant no,Application date,Programme,Status", *rows, "7048,1900-01-01,Law,Enrolled"]
    )
    assert list(study_of(text, tmp_path).imported.periods) == [2020, 2021]


LENGTHS = "Lengths=Programme,Length/Law,3/Art,4"
BY_TERM = "Programme,Term,Intake/" + "/".join(
    f"{name},{year}-{term},{size * term + year % 7}"
    for name, size in (("Law", 50), ("Art", 30))
    for year in range(2017, 2022)
    for term in (1, 2)
)


def test_terms_with_no_names_are_numbered_from_one(tmp_path):
    (terms,) = study_of(f"{BY_TERM}|{LENGTHS}", tmp_path).imported.breakdowns
    assert sorted(terms.distinct) == ["T1", "T2"]


@pytest.mark.parametrize(("before", "step"), [("", "term"), (f"|{LENGTHS}", "year")])
def test_a_refresh_keeps_the_project_s_kind_of_period(before, step, tmp_path):
    earlier = study_of(BY_TERM + before, tmp_path)
    book_of(f"{BY_TERM}|{LENGTHS}", tmp_path)
    assert read_sources(earlier.project.sources, earlier).study.imported.calendar.step == step
