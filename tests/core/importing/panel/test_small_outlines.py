"""Totals, outlines and odd rows in small tables, and the arithmetic that finds them."""

import numpy as np
import pytest

from core.importing.panel.sums import RowFigures, Sum, equal_runs, look_alikes, tree
from core.importing.panel.terms import AcademicYear
from core.importing.problems import UnreadableError
from tests.offices import opened, write_xlsx
from tests.shorthand import latest, study_of

TOP = "Programme,2019,2020,2021,2022"
A, B, C, D = np.array(
    [[151, 262, 178, 366], [233, 147, 341, 139], [87, 119, 64, 172], [58, 31, 96, 43]]
)


def table(*rows, top=TOP):
    return "/".join([top, *(",".join([name, *map(str, figures)]) for name, figures in rows)])


def columns(shares, years=(2020, 2021, 2022)):
    """Each column is so many times a figure that is 100 for Law in 2022, and 40 for Art."""
    sizes = {"Law": (140, 120, 100), "Art": (60, 80, 40)}
    rows = (
        ",".join([name, str(year), *(f"{share * size:g}" for share in shares.values())])
        for name, own in sizes.items()
        for year, size in zip(years, own, strict=True)
    )
    return "/".join([",".join(["Programme", "Year", *shares]), *rows])


LAW_AND_ART = table(("Law", A), ("Art", B))
READINGS = {
    "forms under each programme, beside a programme that has none": (
        table(("Law", A + B), ("Full-time", A), ("Part-time", B), ("Physics", C + D))
        + table(("Full-time", C), ("Part-time", D), ("Music", [5, 9, 7, 8]), top=""),
        "Intake 2022: Law / Full-time 366, Law / Part-time 139, Physics / Full-time 172, "
        "Physics / Part-time 43, Music 8",
    ),
    "programmes under each form": (
        table(("Full-time", A + B), ("Law", A), ("Art", B), ("Part-time", C + D))
        + table(("Law", C), ("Art", D), top=""),
        "Intake 2022: Law / Full-time 366, Art / Full-time 139, Law / Part-time 172, "
        "Art / Part-time 43",
    ),
    "programmes that name a level, over their forms": (
        table(("Law (bachelor)", A + B), ("Full-time", A), ("Part-time", B))
        + table(("Law (master)", C + D), ("Full-time", C), ("Part-time", D), top="")
        + table(("Music", [5, 9, 7, 8]), top=""),
        "Intake 2022: Law (bachelor) / Full-time 366, Law (bachelor) / Part-time 139, "
        "Law (master) / Full-time 172, Law (master) / Part-time 43, Music 8",
    ),
    "a rate among the programmes": (
        table(("Law", A), ("Art", B), ("Unemployment rate", [4.5, 5.1, 6.2, 5.5])),
        "Intake 2022: Law 366, Art 139; Unemployment rate 2022: 5.5",
    ),
    "births under programmes with forms": (
        table(("Law,Full-time", A), ("Law,Part-time", B), top=TOP.replace(",", ",Form,", 1))
        + "/Art,Full-time,5,6,7,9//Births,,900,950,930,910",
        "Intake 2022: Law / Full-time 366, Law / Part-time 139, Art / Full-time 9; "
        "Births 2022: 910",
    ),
    "a last row with no label that adds up one column": (
        "Programme,Year,Enrolled,Applicants/Law,2021,5,50/Law,2022,6,60/Art,2022,8,70/,,19,",
        "Enrolled 2022: Law 6, Art 8; Applicants 2022: Law 60, Art 70",
    ),
    "a year with only one of its figures": (
        "Year,Enrolled,Applicants/2021,5,50/2022,6,60/Source: the office,,",
        "Enrolled 2022: 6; Applicants 2022: 60",
    ),
    "a value under a measure, beside another column": (
        "Programme,Year,Measure,Value,Share/Law,2021,Enrolled,5,0.5/Law,2022,Enrolled,6,0.25"
        "/Law,2021,Applicants,50,0.5/Law,2022,Applicants,60,0.75",
        "Enrolled 2022: Law 6; Enrolled Share 2022: Law 0.25; Applicants 2022: Law 60; "
        "Applicants Share 2022: Law 0.75",
    ),
    "a programme with no students yet, across the top": (
        "Year,Law,Physics,History/2020,5,,7/2021,8,,3/2022,4,,9",
        "Intake 2022: Law 4, History 9",
    ),
    "those who withdrew have not accepted": (
        "Applicant ID,Programme,Application date,Accepted on,Withdrawn on"
        + "".join(
            f"/{7000 + n},Law,2022-06-{13 + n},2022-07-{13 + n},{'2022-08-20' * (n < 3)}"
            for n in range(10)
        ),
        "Applicants 2022: Law 10; Accepted on 2022: Law 7",
    ),
    "applicants with no number are one each": (
        "Applicant ID,Programme,Year,Status"
        + "".join(f"/{7000 + n if n > 2 else ''},Law,2022,Enrolled" for n in range(12)),
        "Applicants 2022: Law 12; Enrolled 2022: Law 12",
    ),
    "a total in a list of applicants": (
        "Applicant ID,Programme,Year,Status"
        + "".join(f"/{7000 + n},Law,2022,Enrolled" for n in range(12))
        + "/12,Total,2022,",
        "Applicants 2022: Law 12; Enrolled 2022: Law 12",
    ),
}


@pytest.mark.parametrize("case", READINGS)
def test_each_student_is_counted_once(case, tmp_path):
    text, expected = READINGS[case]
    assert latest(study_of(text, tmp_path).imported) == expected


def test_a_programme_across_the_top_is_listed_from_its_first_figure(tmp_path):
    text = "Year,Law,Physics,History/2020,5,,7/2021,8,,3/2022,4,6,9"
    panel = study_of(text, tmp_path).imported
    assert panel.listed[panel.streams.index("Physics")].tolist() == [False, False, True]


def test_a_year_in_which_one_programme_had_no_applicants_counts_as_none(tmp_path):
    rows = [("Law", 2020), ("Art", 2020), ("Law", 2021), ("Law", 2022), ("Art", 2022)] * 3
    text = "Applicant ID,Programme,Year" + "".join(
        f"/{7000 + n},{name},{year}" for n, (name, year) in enumerate(rows)
    )
    assert study_of(text, tmp_path).imported.per_stream("Applicants").tolist() == [
        [3, 3, 3],
        [3, 0, 3],
    ]


def asked(study):
    return [str(question.message) for question in study.project.questions]


def test_a_doubt_names_the_latest_year_in_which_both_readings_have_students(tmp_path):
    rows = [("Law", A), ("Art", B), ("Physics", C), ("Total", [*(A + B + C + 90)[:3], ""])]
    assert any(
        "there 583 or 673 in 2021?" in one for one in asked(study_of(table(*rows), tmp_path))
    )


@pytest.mark.parametrize(
    ("below", "stops"),
    [(("Women", "Part-time"), "nothing"), (("Women", "Music"), "forecast")],
)
def test_rows_outside_the_total_hold_up_the_forecast_unless_all_are_known_parts(
    below, stops, tmp_path
):
    rows = [("Law", A), ("Art", B), ("Total", A + B), *zip(below, (C, D), strict=True)]
    questions = study_of(table(*rows), tmp_path).project.questions
    assert [one.stops for one in questions if "leaves out" in str(one.message)] == [stops]


@pytest.mark.parametrize(
    ("shares", "doubted"),
    [
        ([1.06, 1.04, 1.05, 1.07], True),
        ([1.06, 1.04, 1.05, 1.4], False),
        ([1.06, 1.04, 1.05, 0.7], False),
    ],
)
def test_a_first_row_is_doubted_only_if_it_is_always_near_the_rest(shares, doubted, tmp_path):
    first = ("Zeta", ((A + B + C + D) * shares).round())
    study = study_of(table(first, ("Law", A), ("Art", B), ("Music", C), ("Drama", D)), tmp_path)
    assert any("nearly the sum" in one for one in asked(study)) == doubted


def test_a_total_stands_in_only_for_its_own_programmes_rows(tmp_path):
    rows = [
        *(("Law,Total", 2 * (A + B) + 7), ("Law,Full-time", A), ("Law,Part-time", B)),
        *(("Art,Full-time", C), ("Art,Part-time", D)),
    ]
    study = study_of(table(*rows, top=TOP.replace(",", ",Form,", 1)), tmp_path)
    assert latest(study.imported) == (
        "Intake 2022: Law 1017, Art / Full-time 172, Art / Part-time 43"
    )


def test_the_rest_of_a_total_has_no_price(tmp_path):
    rows = "".join(
        f"/{name},{year},{n},{fee}"
        for name, own, fee in [
            *(("Law", A, 900), ("Art", B, 700), ("Physics", C, 800)),
            ("Total", A + B + C + D, 2900),
        ]
        for year, n in enumerate(own, 2019)
    )
    text = f"Programme,Year,Enrolled,Tuition{rows}"
    panel = study_of(text, tmp_path, answers=(("Total", "rest"),)).imported
    assert panel.per_stream("Enrolled")[:, -1].tolist() == [366, 139, 172, 43]
    assert np.isnan(panel.per_stream("Tuition")[-1]).all()


# Each table's columns, and those that are parts of its count.
PARTS = {
    "a total for one member": ({"Men": 1, "Women": 0.5, "Women total": 3}, ["Men", "Women"]),
    "those not known": ({"Men": 1, "Women": 0.5, "Unknown": 0.1}, ["Men", "Women", "Unknown"]),
    "another column beside them": ({"Men": 1, "Women": 0.5, "Zeta": 0.1}, ["Men", "Women"]),
    "a total with those not known": (
        {"Men": 1, "Women": 0.5, "Unknown total": 0.1},
        ["Men", "Women"],
    ),
    "more than all of them": ({"Day intake": 1, "Evening intake": 0.5, "All intake": 1.2}, []),
    "a smaller count that is no whole": (
        {"Day intake": 1, "Evening intake": 0.5, "Zeta intake": 0.2},
        ["Day intake", "Evening intake"],
    ),
    "beside applicants": (
        {"Men enrolled": 1, "Women enrolled": 0.5, "Applicants": 4},
        ["Men enrolled", "Women enrolled"],
    ),
    "applicants only": ({"Men applicants": 3, "Women applicants": 2, "Enrolled": 1, "Z": 7}, []),
}


@pytest.mark.parametrize("case", PARTS)
def test_columns_are_parts_where_they_make_up_the_count(case, tmp_path):
    shares, parts = PARTS[case]
    study = study_of(columns(shares), tmp_path)
    assert [name for name in shares if name not in study.as_read.names] == parts


@pytest.mark.parametrize(("share", "kept"), [(0.3, False), (0.7, True)])
def test_a_members_total_goes_only_if_it_adds_up_its_parts(share, kept, tmp_path):
    shares = {"Day men": 1, "Day women": 0.5, "Evening men": 0.2, "Evening women": 0.1}
    study = study_of(columns(shares | {"Evening total": share}), tmp_path)
    assert ("Evening total" in study.as_read.names) == kept


@pytest.mark.parametrize(
    ("shares", "target"),
    [
        ({"Enrolled": 0.8, "Enrolled total": 1}, "Enrolled total"),
        ({"Enrolled": 0.8, "Subtotal enrolled": 1}, "Subtotal enrolled"),
    ],
)
def test_of_two_like_columns_the_total_is_forecast(shares, target, tmp_path):
    assert study_of(columns(shares), tmp_path).project.recipe.targets == (target,)


def test_a_share_of_students_that_is_once_whole_is_no_count(tmp_path):
    text = "Year,Enrolled,International students/2020,50,0.2/2021,60,0/2022,55,0.35"
    assert study_of(text, tmp_path).project.recipe.factor("International students").holds == "score"


@pytest.mark.parametrize(
    ("cells", "last"),
    [
        ("4 5 6 400 1,204 9,870", 9870),
        ("4,5 5 6 400 1,204 2,125", 2.125),
    ],
)
def test_only_whole_numbers_that_run_up_to_a_thousand_show_the_marks_meaning(cells, last, tmp_path):
    rows = [[2017 + n, 50 + n, cell] for n, cell in enumerate(cells.split())]
    path = write_xlsx(tmp_path / "book.xlsx", [["Year", "Enrolled", "Zeta"], *rows])
    assert opened(path).study.imported.per_stream("Zeta")[0, -1] == last


def test_a_point_among_plain_numbers_shows_the_mark_of_the_file(tmp_path):
    rows = [[2020, 50, 4, "1.204"], [2021, 60, "4.5", "2.125"]]
    path = write_xlsx(tmp_path / "book.xlsx", [["Year", "Enrolled", "Eta", "Zeta"], *rows])
    assert opened(path).study.imported.per_stream("Zeta")[0, -1] == 2.125


TWICE = "Programme,Year,Enrolled/Art,2021,4/Art,2022,3/Law,2021,7"


@pytest.mark.parametrize(("times", "offered"), [(2, True), (6, False)])
def test_both_figures_can_be_kept_only_where_they_are_few(times, offered, tmp_path):
    with pytest.raises(UnreadableError) as refusal:
        study_of(TWICE + "".join(f"/Law,2022,{11 + n * n}" for n in range(times)), tmp_path)
    labels = [str(answer.label) for answer in refusal.value.problems[0].answers]
    assert ("Keep both, as two columns" in labels) == offered


def test_many_equal_rows_are_asked_about_though_some_are_zeros(tmp_path):
    text = "Programme,Year,Enrolled" + "/Law,2021,1" * 3 + "/Law,2022,1" * 4 + "/Art,2022,0" * 3
    with pytest.raises(UnreadableError, match="comes twice"):
        study_of(text, tmp_path)


def test_a_row_with_one_figure_and_no_year_is_refused(tmp_path):
    with pytest.raises(UnreadableError, match="figures but no period"):
        study_of("Year,Enrolled,Applicants/,4,/2020,5,50/2021,6,60/2022,8,70", tmp_path)


def test_a_figure_with_no_programme_must_be_the_one_that_all_have_in_each_year(tmp_path):
    text = "unit,period,variable,value" + "".join(
        f"/{name},{year},Enrolled,{n}/{name},{year},Births,900"
        for name, year, n in [
            ("Law", 2021, 5),
            ("Law", 2022, 6),
            ("Art", 2021, 8),
            ("Art", 2022, 9),
        ]
    )
    with pytest.raises(UnreadableError, match="has no programme"):
        study_of(f"{text}/,2020,Births,800/,2022,Births,950", tmp_path)


@pytest.mark.parametrize(
    ("last", "main", "years"),
    [
        (0, 2, [2021, 2022, 2022, 2022]),
        (1, 2, [2021, 2021, 2022, 2022]),
        (1, 1, [2022, 2022, 2023, 2023]),
        (2, 1, [2022, 2022, 2022, 2023]),
    ],
)
def test_a_year_of_three_terms_is_named_by_its_main_term(last, main, years):
    year = AcademicYear(("Spring", "Summer", "Autumn"), last, main)
    assert year.of(3 * 2022 + np.arange(4)).tolist() == years


def figures(*rows):
    return RowFigures(np.array(rows, float), np.zeros(len(rows[0]), np.int64))


def sums(*rows, loose=False):
    none = np.zeros(len(rows), bool)
    found = tree(figures(*rows), np.arange(len(rows)), none, none, loose)
    return {one.row: sorted(one.parts) for one in found}


def test_a_lone_programme_must_equal_its_faculty_in_every_year():
    assert sums(A + B, A, B, C, C) == {0: [1, 2], 3: [4]}
    assert sums(A + B, A, B, C, [*C[:3], 5]) == {0: [1, 2]}


def test_two_sums_are_found_among_a_few_scattered_lines():
    assert sums(A, C, A + B, D, B, C + D, loose=True) == {2: [0, 4], 5: [1, 3]}


def test_small_rows_add_up_as_their_namesakes_do():
    small = figures([1, 1], A[:2] + B[:2], A[:2], B[:2], [3, 3], [2, 2], [1, 1])
    names = np.array([0, 1, 2, 3, 4, 2, 3])
    assert look_alikes(small, np.arange(7), names, [Sum(1, (2, 3))]) == [Sum(4, (5, 6))]


def test_rows_are_cut_into_runs_with_one_sum():
    assert equal_runs(figures(A, B, D, A + B - D), [0, 1, 2, 3]) == [[0, 1], [2, 3]]


def test_figures_rounded_to_tens_may_miss_their_total_by_one_ten():
    parts = np.array([[150, 260, 180, 370, 520, 90], [230, 140, 340, 130, 410, 60]])
    total = parts.sum(axis=0) + np.array([10, -10, 10, 10, -10, 10])
    assert figures(*parts, total).is_sum(total, parts.sum(axis=0), 2, 1, False)
