"""What tables of a few cells are read as, each beside a rule that must not reach it."""

import pytest

from core.errors import InputError
from core.importing.problems import UnreadableError
from tests.offices import opened, with_part, write_xlsx
from tests.shorthand import latest, rows_of, study_of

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
        "Sex,Programme,2020,2021/Total,Law,51,62/Total,Art,33,47/Total,Total,84,109",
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
    "only totals": (
        "Programme,2020,2021/Law total,51,62/Art total,33,47",
        "Intake 2021: Law total 62, Art total 47",
    ),
    "programmes that are all named like measures": (
        "Programme,2020,2021/Marketing,51,62/Population,33,47",
        "Intake 2021: Marketing 62, Population 47",
    ),
    "a total of one measure beside programmes with two": (
        "Year,Law,,Physics,,Enrolled total/,Applicants,Enrolled,Applicants,Enrolled"
        "/2020,90,9,70,7,16/2021,80,8,60,6,14",
        "Applicants 2021: Law 80, Physics 60; Enrolled 2021: Law 8, Physics 6",
    ),
    "programmes in the headings of their counts": (
        "Year,Law intake,Physics intake,History intake,Total intake"
        "/2019,91,72,53,216/2020,90,70,50,210/2021,80,60,40,180",
        "intake 2021: Law 80, Physics 60, History 40",
    ),
    "a change after each programme across": (
        "Year,Law,Change,Physics,Change,Total/2020,90,1,70,2,160/2021,80,-10,60,-10,140",
        "Intake 2021: Law 80, Physics 60; Change 2021: Law -10, Physics -10",
    ),
    "an outline of members over members": (
        "Zeta,2019,2020,2021/Day,650,903,743/Men,400,512,431/Women,250,391,312"
        "/Evening,197,195,229/Men,110,115,122/Women,87,80,107",
        "Intake 2021: Men / Day 431, Women / Day 312, Men / Evening 122, Women / Evening 107",
    ),
    "a faculty with only its total": (
        "Code,Campus,Faculty,Programme,2020,2021/L1,Main,Arts,Law,62,55/A1,Main,Arts,Art,470,410"
        "/,Main,Arts,Total,532,465/M1,Main,Medicine,Total,17,14",
        "Intake 2021: Law 55, Art 410, Medicine 14",
    ),
    "an outline under each sex": (
        "Sex,Programme,2019,2020,2021"
        + "".join(
            f"/{sex},Law,{510 + n},{627 + n},{553 + n}/{sex},Day,{400 + n},{512 + n},{431 + n}"
            f"/{sex},Evening,110,115,122/{sex},Art,{337 + n},{471 + n},{419 + n}"
            f"/{sex},Day,250,391,312/{sex},Evening,{87 + n},{80 + n},{107 + n}"
            for sex, n in (("Men", 0), ("Women", 100))
        ),
        "Intake 2021: Men / Law / Day 431, Men / Law / Evening 122, Men / Art / Day 312, "
        "Men / Art / Evening 107, Women / Law / Day 531, Women / Law / Evening 122, "
        "Women / Art / Day 312, Women / Art / Evening 207",
    ),
    "forms under each programme and its code": (
        "Code,Programme,2019,2020,2021/L1,Law,510,627,553/,Day,400,512,431/,Evening,110,115,122"
        "/A1,Art,337,471,419/,Day,250,391,312/,Evening,87,80,107/F1,Film,31,35,33",
        "Intake 2021: Law / Day 431, Law / Evening 122, Art / Day 312, Art / Evening 107, Film 33",
    ),
    "forms under one programme, beside two of one name": (
        "Code,Programme,2019,2020,2021/L1,Law,510,627,553/,Day,400,512,431/,Evening,110,115,122"
        "/A1,Art,337,471,419/A2,Art,25,39,31",
        "Intake 2021: L1 / Day 431, L1 / Evening 122, A1 / Art 419, A2 / Art 31",
    ),
    "a year's measures for each programme, in two columns": (
        "2020=Programme,Indicator,Aa,Bb/Law,Applicants,90,70/Law,Enrolled,9,7"
        "|2021=Programme,Indicator,Aa,Bb/Law,Applicants,80,60/Law,Enrolled,8,6",
        "Applicants Aa 2021: Law 80; Applicants Bb 2021: Law 60; Enrolled Aa 2021: Law 8; "
        "Enrolled Bb 2021: Law 6",
    ),
    "a total that is out of date, after the factors": (
        "Year,Law,Physics,History,Births,Tuition,Total/2020,90,70,50,900,30,209"
        "/2021,80,60,40,800,35,181",
        "Intake 2021: Law 80, Physics 60, History 40; Births 2021: 800; Tuition 2021: 35",
    ),
    "a paragraph above the table": (
        f"Applicants {'and so on ' * 20}/{WIDE}",
        "Intake 2021: Law 62, Art 47",
    ),
}
REFUSALS = {
    "only words": (
        "Year,Zeta/2019,red/2020,blue/2021,red/2022,red",
        "no column of figures",
    ),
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
    assert (latest(study.as_read), study.project.questions) == (figures, ())


def test_a_code_among_long_words_is_a_gap(tmp_path):
    text = "Year,Enrolled,Zeta/2019,5,SUNNY/2020,6,NA/2021,7,RAINY"
    text += "/2022,7,RAINY/2023,7,SUNNY/2024,8,RAINY"
    study = study_of(text, tmp_path)
    assert study.as_read.variable("Zeta").categories == ("RAINY", "SUNNY")


def test_a_formula_with_no_result_is_refused_among_words_too(tmp_path):
    rows = rows_of("Year,Enrolled,Zeta/2018,4,dry/2019,5,wet/2020,6,dry/2021,7,wet/2022,8,=A9")
    book = write_xlsx(tmp_path / "book.xlsx", rows)
    part = "xl/worksheets/sheet1.xml"
    book = with_part(book, part, lambda xml: [xml.replace(b"</f><v>0</v>", b"</f>")])
    with pytest.raises(InputError, match="saved without its result"):
        opened(book)


def test_a_text_file_may_have_a_cell_past_its_header_in_every_row(tmp_path):
    (path := tmp_path / "table.csv").write_text("Year,Enrolled\n2020,5,x\n2021,6,x\n")
    assert latest(opened(path).study.as_read) == "Enrolled 2021: 6"


def test_study_years_that_add_up_across_are_no_programmes(tmp_path):
    text = "Year,Sophomore,Junior,Senior,Total/2020,90,70,50,210/2021,80,60,40,180"
    assert study_of(text, tmp_path).as_read.streams == ("",)


def test_subjects_on_another_sheet_are_no_regional_factors(tmp_path):
    study = study_of(f"{WIDE}|Zeta,2020,2021/Physics,5,6/History,3,4", tmp_path)
    assert [entry.count for entry in study.project.ledger.entries] == [62 + 47, 6 + 4]


def test_unknown_headings_beside_known_programmes_are_factors(tmp_path):
    study = study_of(f"{WIDE}|Entrants=Year,Oslo,Bergen/2020,5,6/2021,7,8", tmp_path)
    assert study.as_read.names == ("Intake", "Oslo", "Bergen")


def test_a_tables_own_total_is_no_faculty_though_a_later_table_has_more_rows(tmp_path):
    early = "Programme,2016,2017,2018/Northfield,650,903,743/Law,400,512,431/Art,250,391,312"
    late = "Programme,2019,2020,2021/Law,410,515,422/Art,287,380,307/Film,31,35,33"
    panel = study_of(f"{early}|{late}", tmp_path).as_read
    assert (panel.streams, panel.faculties) == (("Law", "Art", "Film"), ("",) * 3)
