"""Columns, labels and lists of a few cells, each of which needs one rule of the reader."""

import numpy as np
import pytest

from core.errors import InputError
from core.importing.problems import UnreadableError
from tests.core.importing.panel.test_small_outlines import TOP, A, B, C, D, asked, columns, table
from tests.shorthand import latest, study_of

FORMS = TOP.replace(",", ",Form,", 1)
FEW = np.array([5, 9, 7, 8])


def plain(shares):
    """As `columns`, with no programmes: each column is so many times 100 in 2022."""
    rows = (
        ",".join([str(year), *(f"{share * size:g}" for share in shares.values())])
        for year, size in ((2020, 140), (2021, 120), (2022, 100))
    )
    return "/".join([",".join(["Year", *shares]), *rows])


def people(head, *rows):
    return f"Applicant ID,{head}" + "".join(f"/{7000 + n},{row}" for n, row in enumerate(rows * 4))


SUBJECTS = {"Law intake": 1, "Physics intake": 0.5, "History intake": 0.2}
READINGS = {
    "a column for each subject, and their total": (
        plain(SUBJECTS | {"Intake total": 1.7}),
        "intake 2022: Law 100, Physics 50, History 20",
    ),
    "the same under the bare name of the count, beside a factor": (
        plain(SUBJECTS | {"intake": 1.7, "Zeta": 3}),
        "intake 2022: Law 100, Physics 50, History 20; Zeta 2022: 300",
    ),
    "a column for each term": (
        plain({"Autumn intake": 1, "Spring intake": 0.2}),
        "intake 2022: Autumn 100, Spring 20",
    ),
    "a whole that is a category": (
        "Year,Men,Women,All day/2020,50,40,yes/2021,60,45,no/2022,55,48,yes",
        "Intake 2022: Men 55, Women 48; All day 2022: yes",
    ),
    "a total that is one out": (
        "Year,Men,Women,Total/2020,150,140,290/2021,160,145,306/2022,155,148,303",
        "Intake 2022: Men 155, Women 148",
    ),
    "births as a row with a heading over the figures": (
        "Programme,Year,Enrolled/Law,2021,5/Law,2022,6/Art,2021,7/Art,2022,8"
        "//Economic growth,2021,9/Economic growth,2022,3",
        "Enrolled 2022: Law 6, Art 8, Economic growth 3",
    ),
    "a code beside each row of an outline": (
        table(
            *(("L1,Law", A + B), ("L1,Full-time", A), ("L1,Part-time", B)),
            *(("P2,Physics", C + D), ("P2,Full-time", C), ("P2,Part-time", D)),
            top=f"Code,{TOP}",
        ),
        "Intake 2022: Law / Full-time 366, Law / Part-time 139, Physics / Full-time 172, "
        "Physics / Part-time 43",
    ),
    "a form that follows from each faculty": (
        table(
            *(("North,Day", A + B), ("Law,Day", A), ("Art,Day", B)),
            *(("South,Evening", C + D), ("Law,Evening", C), ("Art,Evening", D)),
            top=FORMS,
        ),
        "Intake 2022: Law / Day 366, Art / Day 139, Law / Evening 172, Art / Evening 43",
    ),
    "levels over forms": (
        table(
            *(("Bachelor", A + B), ("Full-time", A), ("Part-time", B)),
            *(("Master", C + D), ("Full-time", C), ("Part-time", D)),
        ),
        "Intake 2022: Full-time / Bachelor 366, Part-time / Bachelor 139, "
        "Full-time / Master 172, Part-time / Master 43",
    ),
    "forms with longer names over subjects": (
        table(
            *(("Full-time study A", A + B), ("Law", A), ("Distance", B)),
            *(("Part-time study A", C + D), ("Law", C), ("Distance", D)),
        ),
        "Intake 2022: Law / Full-time study A 366, Distance / Full-time study A 139, "
        "Law / Part-time study A 172, Distance / Part-time study A 43",
    ),
    "a level and a programme with a level, over forms": (
        table(
            *(("Bachelor", A + B), ("Full-time", A), ("Part-time", B)),
            *(("Law (master)", C + D), ("Full-time", C), ("Part-time", D)),
        ),
        "Intake 2022: Bachelor / Full-time 366, Bachelor / Part-time 139, "
        "Law (master) / Full-time 172, Law (master) / Part-time 43",
    ),
    "a programme whose only row is its total": (
        table(
            *(("Law,Full-time", A), ("Law,Part-time", B), ("Law,Total", A + B)),
            *(("Art,Full-time", ["", *C[1:]]), ("Art,Total", [9, *C[1:]]), ("Music,Total", FEW)),
            top=FORMS,
        ),
        "Intake 2022: Law / Full-time 366, Law / Part-time 139, Art / Full-time 172, Music 8",
    ),
    "a status of which one is an answer": (
        people("Programme,Year,Status", "Law,2022,Enrolled", "Law,2022,No", "Law,2022,Rejected"),
        "Applicants 2022: Law 12; Enrolled 2022: Law 4",
    ),
    "an applicant with no form": (
        people("Programme,Form,Year", "Law,Full-time,2022", "Law,,2022", "Law,Part-time,2022"),
        "Applicants 2022: Law / Full-time 4, Law 4, Law / Part-time 4",
    ),
    "a remark with no digit among the years": (
        "Year,Enrolled/2020,50/2021,60/see note 1,/2022,70",
        "Enrolled 2022: 70",
    ),
    "a total of two rows of one column": (
        "Programme,Year,Enrolled,Applicants/Law,2021,5,50/Law,2022,6,60/Art,2022,8,70/,,19,99",
        "Enrolled 2022: Law 6, Art 8; Applicants 2022: Law 60, Art 70",
    ),
    "a price for each form under its title": (
        table(("Law,Full-time", A), ("Law,Part-time", B), ("Art,Full-time", C), top=FORMS)
        + "|Tuition=Year,Full-time,Part-time/2020,900,500/2021,950,510/2022,990,530",
        "Intake 2022: Law / Full-time 366, Law / Part-time 139, Art / Full-time 172; "
        "Tuition 2022: Law / Full-time 990, Law / Part-time 530, Art / Full-time 990",
    ),
    "a price for each form that the counts do not tell apart": (
        table(("Law", A), ("Art", B))
        + "|Tuition=Year,Full-time,Part-time/2020,900,500/2021,950,510/2022,990,530",
        "Intake 2022: Law 366, Art 139; Tuition Full-time 2022: 990; Tuition Part-time 2022: 530",
    ),
}


@pytest.mark.parametrize("case", READINGS)
def test_it_is_read_as_the_office_means_it(case, tmp_path):
    text, expected = READINGS[case]
    assert latest(study_of(text, tmp_path).as_read) == expected


def test_a_smaller_whole_of_other_students_leaves_the_parts_alone(tmp_path):
    study = study_of(plain({"Men": 1, "Women": 0.5, "All students": 0.3}), tmp_path)
    assert study.as_read.streams == ("Men", "Women")


def test_a_total_that_is_a_little_more_than_its_parts_leaves_them_parts(tmp_path):
    shares = {"Day intake": 1, "Evening intake": 0.5, "All intake": 1.5}
    assert study_of(plain(shares), tmp_path).as_read.streams == ("Day", "Evening")


def test_a_row_outside_the_total_may_lack_a_year(tmp_path):
    rows = [("Law", A), ("Art", B), ("Total", A + B), ("Music", ["", *C[1:]])]
    study = study_of(table(*rows), tmp_path)
    assert any("“Total” leaves out" in one for one in asked(study))


def test_a_first_row_a_little_under_the_rest_is_doubted(tmp_path):
    first = ("Zeta", ((A + B + C + D) * [0.985, 1.06, 1.05, 0.985]).round())
    study = study_of(table(first, ("Law", A), ("Art", B), ("Music", C), ("Drama", D)), tmp_path)
    assert any("nearly the sum" in one for one in asked(study))


def labels_of_answers(text, folder):
    with pytest.raises(UnreadableError) as refusal:
        study_of(text, folder)
    return [str(answer.label) for answer in refusal.value.problems[0].answers]


def test_rows_are_not_kept_apart_by_what_they_share_or_by_a_figure(tmp_path):
    text = "Programme,Year,Enrolled,Remark,Rate" + "".join(
        f"/{name},{year},{50 + 7 * n},{'new' if year < 2021 else 'old'},{'5 %' if n else '6 %'}"
        for n, (name, year) in enumerate(
            [
                ("Law", 2022),
                *((name, year) for name in ("Law", "Art") for year in range(2019, 2023)),
            ]
        )
    )
    labels = labels_of_answers(text, tmp_path)
    assert labels[0] == "Add them up"


def test_a_table_of_text_may_be_a_list_though_some_cells_are_empty(tmp_path):
    text = "Programme,Year,Remark/Law,2020,late/Law,2021,/Law,2022,early/Art,2021,late"
    assert "Count the rows: each is one applicant" in labels_of_answers(text, tmp_path)


def test_a_header_of_years_with_no_figures_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no rows of figures|no table"):
        study_of(f"{TOP}/Law/Art", tmp_path)


HOLDS = {
    "all students beside the new": ({"New": 1, "Students": 3}, {"Students": "students"}),
    "admits beside the study years": (
        {"Year 1": 1, "Year 2": 0.9, "Admitted": 1.2},
        {"Year 1": "entrants", "Admitted": "stage"},
    ),
    "entrants beside a first year with repeaters": (
        {"Year 1": 1, "Year 2": 0.9, "Intake": 0.9},
        {"Year 1": "students", "Intake": "entrants"},
    ),
    "an unknown count of the size of all students": ({"New": 1, "Zeta": 3}, {"Zeta": "factor"}),
    "students of some kind, where there are programmes": (
        {"New students": 1, "Zeta students": 3},
        {"Zeta students": "students"},
    ),
}


@pytest.mark.parametrize("case", HOLDS)
def test_each_column_holds_what_its_name_and_size_say(case, tmp_path):
    shares, expected = HOLDS[case]
    recipe = study_of(columns(shares), tmp_path).project.recipe
    assert {name: recipe.factor(name).holds for name in expected} == expected


def test_students_of_some_kind_are_not_all_students_where_there_are_no_programmes(tmp_path):
    recipe = study_of(plain({"New students": 1, "Zeta students": 3}), tmp_path).project.recipe
    assert recipe.factor("Zeta students").holds == "people"


def test_the_new_are_not_the_first_study_year_where_that_has_its_own_column(tmp_path):
    shares = {"Year 1": 1, "Year 2": 0.9, "Year 3": 0.8, "Enrolled": 2.7}
    recipe = study_of(columns(shares), tmp_path).project.recipe
    assert recipe.factor("Enrolled").holds == "students"


def test_a_count_that_equals_the_years_of_entry_by_another_name_is_kept(tmp_path):
    study = study_of(columns({"Year 1": 1, "Year 2": 0.1, "Places": 1.1}), tmp_path)
    assert "Places" in study.as_read.names
