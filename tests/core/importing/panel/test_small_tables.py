"""What tables of a few cells are read as, each beside a rule that must not reach it."""

import pytest

from core.errors import InputError
from core.importing.problems import UnreadableError
from tests.shorthand import latest, study_of

LONG = "Programme,Year,Enrolled/Law,2020,51/Law,2021,62/Art,2020,33/Art,2021,47"
WIDE = "Programme,2020,2021/Law,51,62/Art,33,47"
TERMS = "Programme,Term,Enrolled/Law,Spring 2020,5/Law,Fall 2020,51/Law,Spring 2021,6"

# Each workbook, and each of its columns' figures in its last period.
READINGS = {
    "a planned year down the side": (
        f"{LONG}/Law,2022 plan,70",
        "Enrolled 2021: Law 62, Art 47; Enrolled (plan) 2022: Law 70",
    ),
    "an average over the years": (
        "Year,Enrolled/2020,50/2021,60/Average 2020-2021,55/2022,70",
        "Enrolled 2022: 70",
    ),
    "a change with no year": (f"{LONG}/Change,,25", "Enrolled 2021: Law 62, Art 47"),
    "a row of students set apart": (
        f"{WIDE}//Visiting students,4,9",
        "Intake 2021: Law 62, Art 47, Visiting students 9",
    ),
    "a value beside another column": (
        "Entrants=Programme,Year,Number,Applicants/Law,2020,5,50/Law,2021,6,60",
        "Number 2021: Law 6; Applicants 2021: Law 60",
    ),
    "a word for total beside every row": (
        "Sex,Programme,2020,2021/Total,Law,51,62/Total,Art,33,47",
        "Intake 2021: Law 62, Art 47",
    ),
    "a factor by term": (
        f"{TERMS}|Term,Unemployment rate/Spring 2020,4.5/Fall 2020,5.5/Spring 2021,6.5",
        "Enrolled 2021-03-01: Law 6; Unemployment rate 2021-03-01: Law 6.5",
    ),
    "a sheet of applicants for each year": (
        "2020=Student ID,Programme,Status/701,Law,Enrolled/702,Law,Rejected/703,Law,Rejected"
        "|2021=Student ID,Programme,Status/704,Law,Enrolled/705,Law,Enrolled/706,Law,Rejected",
        "Applicants 2021: Law 3; Enrolled 2021: Law 2",
    ),
    "a price on every row of a pasted copy": (
        f"{LONG}|Year,Tuition" + "/2020,900" * 3 + "/2021,950" * 3,
        "Enrolled 2021: Law 62, Art 47; Tuition 2021: 950",
    ),
    "zeros thrice": (
        "Year,Enrolled" + "/2020,0" * 3 + "/2021,0" * 3,
        "Enrolled 2021: 0",
    ),
    "one row thrice among many": (
        "Year,Enrolled" + "".join(f"/{2010 + n},{50 + n}" for n in range(10)) + "/2019,59" * 2,
        "Enrolled 2019: 59",
    ),
    "programmes across under a measure down the side": (
        "Year,Indicator,Oikeus,Hoito,Taide/2020,Applicants,90,70,50/2020,Enrolled,9,7,5"
        "/2021,Applicants,80,60,40/2021,Enrolled,8,6,4",
        "Applicants 2021: Oikeus 80, Hoito 60, Taide 40; Enrolled 2021: Oikeus 8, Hoito 6, Taide 4",
    ),
    "programmes across by the title's word": (
        "Overview by programme=Year,Oikeus,Hoito/2020,9,7/2021,8,6",
        "Intake 2021: Oikeus 8, Hoito 6",
    ),
    "a measure among unknown headings": (
        "Entrants=Year,Oikeus,Hoito,Births/2020,9,7,900/2021,8,6,800",
        "Oikeus 2021: 8; Hoito 2021: 6; Births 2021: 800",
    ),
    "a total across that is out of date": (
        "Year,Law,Physics,History,Total/2020,90,70,50,209/2021,80,60,40,181",
        "Intake 2021: Law 80, Physics 60, History 40",
    ),
    "two measures over one unit": (
        "Year,Enrolled,Applicants/,heads,heads/2020,9,70/2021,8,60",
        "Enrolled 2021: 8; Applicants 2021: 60",
    ),
    "a year's column under two rows of programmes and measures": (
        "No.,,Law,,Physics,/,Year,Applicants,Enrolled,Applicants,Enrolled"
        "/1,2020,90,9,70,7/2,2021,80,8,60,6",
        "Applicants 2021: Law 80, Physics 60; Enrolled 2021: Law 8, Physics 6",
    ),
    "a programme with one column beside those with two": (
        "Year,Law,,Physics,,Art/,Applicants,Enrolled,Applicants,Enrolled"
        "/2020,90,9,70,7,3/2021,80,8,60,6,2",
        "Applicants 2021: Law 80, Physics 60; Enrolled 2021: Law 8, Physics 6; Intake 2021: Art 2",
    ),
    "a programme outside the faculties across": (
        "Year,Arts,,Science,,Nursing/,Law,History,Physics,Biology"
        "/2020,90,9,70,7,3/2021,80,8,60,6,2",
        "Intake 2021: Law 80, History 8, Physics 60, Biology 6, Nursing 2",
    ),
    "other subjects on a second sheet": (
        f"{WIDE}|Zeta,2020,2021/Physics,5,6/History,3,4",
        "Intake 2021: Law 62, Art 47",
    ),
    "a year's measures down the side": (
        "2020=Indicator,Men,Women/Applicants,90,70/Enrolled,9,7"
        "|2021=Indicator,Men,Women/Applicants,80,60/Enrolled,8,6",
        "Applicants 2021: Men 80, Women 60; Enrolled 2021: Men 8, Women 6",
    ),
    "a year's measures beside its programmes": (
        "2020=Programme,Indicator,Zeta/Law,Applicants,90/Law,Enrolled,9"
        "|2021=Programme,Indicator,Zeta/Law,Applicants,80/Law,Enrolled,8",
        "Applicants Zeta 2021: Law 80; Enrolled Zeta 2021: Law 8",
    ),
    "a year's measures in one column": (
        "2020=Indicator,Zeta/Applicants,90/Enrolled,9|2021=Indicator,Zeta/Applicants,80/Enrolled,8",
        "Applicants Zeta 2021: 80; Enrolled Zeta 2021: 8",
    ),
    "a year's measures by its plan and its count": (
        "2020=Indicator,Applicants,Enrolled/Count,90,9/Share,0.5,0.4"
        "|2021=Indicator,Applicants,Enrolled/Count,80,8/Share,0.3,0.2",
        "Count Applicants 2021: 80; Count Enrolled 2021: 8; Share Applicants 2021: 0.3; "
        "Share Enrolled 2021: 0.2",
    ),
    "numbered rows beside programmes across": (
        "No.,Year,Law,Physics/1,2020,90,70/2,2021,80,60",
        "Intake 2021: Law 80, Physics 60",
    ),
    "numbered rows after the years": (
        "Year,No.,Law,Physics/2020,1,90,70/2021,2,80,60",
        "Intake 2021: Law 80, Physics 60",
    ),
    "a small programme's number beside its applicants": (
        "Year,Law,,Art,/,Applicants,No.,Applicants,No./2020,90,9,7,1/2021,80,8,6,2",
        "Applicants 2021: Law 80, Art 6; No. 2021: Law 8, Art 2",
    ),
    "a paragraph above the table": (
        f"Applicants {'and so on ' * 20}/{WIDE}",
        "Intake 2021: Law 62, Art 47",
    ),
}
REFUSALS = {
    "a shared figure that differs from the programmes'": (
        "unit,period,variable,value/Law,2020,Enrolled,5/Art,2020,Enrolled,6/Law,2020,Births,900"
        "/Art,2020,Births,900/,2020,Births,800/Law,2021,Enrolled,7",
        "This figure of “Births” has no programme",
    ),
    "a number too large to hold": (f"{LONG}/Art,2022,1e999", "“1e999” is not a number"),
    "many numbers among more words": (
        "Year,Enrolled,Zeta" + "".join(f"/{2010 + n},5,{n if n < 4 else 'soon'}" for n in range(9)),
        "“soon” is not a number",
    ),
}


@pytest.mark.parametrize("case", READINGS)
def test_each_table_has_its_figures(case, tmp_path):
    text, figures = READINGS[case]
    assert latest(study_of(text, tmp_path).as_read) == figures


@pytest.mark.parametrize("case", REFUSALS)
def test_each_fault_is_named(case, tmp_path):
    text, cause = REFUSALS[case]
    with pytest.raises(InputError, match=cause):
        study_of(text, tmp_path)


def problems(text, folder, **roles):
    with pytest.raises(UnreadableError) as refusal:
        study_of(text, folder, **roles)
    return refusal.value.problems


def test_a_repeated_row_is_asked_about_once_and_other_faults_are_listed_too(tmp_path):
    text = "Year,Enrolled,Applicants,Places/2020,5,50,6/2020,6,60,soon/2021,7,70,8"
    assert [one.place.cell for one in problems(text, tmp_path)] == ["B3", "D3"]


def test_more_than_five_versions_are_not_kept_as_columns(tmp_path):
    text = "Year,Enrolled/2019,4" + "".join(f"/2020,{n}" for n in range(5, 11))
    assert "comes twice" in str(problems(text, tmp_path, repeats="both")[0].message)


def test_equal_values_add_up_where_the_user_says_so(tmp_path):
    study = study_of("Year,Value/2020,4/2021,5/2021,5", tmp_path, repeats="sum")
    assert latest(study.as_read).endswith("2021: 10")


def test_only_a_named_column_of_labels_is_offered_to_keep_rows_apart(tmp_path):
    text = "Year,,Zeta,Enrolled/2019,a,x,5/2020,a,x,5/2020,b,y,6/2021,a,x,5"
    answers = [str(one.label) for one in problems(text, tmp_path)[0].answers]
    assert [one for one in answers if "apart" in one] == ["Keep them apart by “Zeta”"]


def test_an_undated_column_is_shown_in_the_row_of_years(tmp_path):
    text = "Entrants/Programme,2019,,2021,2022/Law,5,6,7,8"
    assert problems(text, tmp_path)[0].place.cell == "C2"


def test_a_year_out_of_step_is_shown_in_the_row_of_years(tmp_path):
    study = study_of("Entrants/Programme,2018,2019,2002,2021/Law,5,6,7,8", tmp_path)
    assert [q.place.cell for q in study.project.questions if "stands" in str(q.note)] == ["D2"]


@pytest.mark.parametrize(
    ("statuses", "figures"),
    [
        ("Enrolled,Rejected", "Count 2021: Law 2; Enrolled 2021: Law 1"),
        ("Red,Green", "Count 2021: Law 2"),
    ],
)
def test_rows_that_are_counted_have_stages_only_if_a_status_is_known(statuses, figures, tmp_path):
    rows = (f"/Law,{year},{one}" for year in (2020, 2021) for one in statuses.split(","))
    study = study_of("Programme,Year,Status" + "".join(rows), tmp_path, repeats="count")
    assert latest(study.as_read) == figures


def test_a_code_among_long_words_is_a_gap(tmp_path):
    text = "Year,Enrolled,Zeta/2019,5,SUNNY/2020,6,NA/2021,7,RAINY"
    text += "/2022,7,RAINY/2023,7,SUNNY/2024,8,RAINY"
    study = study_of(text, tmp_path)
    assert study.as_read.variable("Zeta").categories == ("RAINY", "SUNNY")
