"""Layouts that offices keep by hand, each with the reading that its plan depends on."""

import pytest

from tests.offices import (
    BOTH,
    PROGRAMMES,
    YEARS,
    applicants,
    expected,
    intake,
    opened,
    read,
    values_of,
    wide_rows,
    write_csv,
    write_xlsx,
)
from tests.seasons import export


def test_form_over_funding_gives_two_breakdowns(tmp_path):
    parts = [f"{form} {pay}" for form in ("Очная", "Заочная") for pay in ("бюджет", "внебюджет")]
    rows = [[y, p, *(intake(p, y) + n for n in (0, 3, 11, 29))] for y in YEARS for p in PROGRAMMES]
    panel = opened(
        write_csv(tmp_path / "a.csv", [["Год", "Направление", *parts], *rows])
    ).study.panel
    assert [(label.kind, label.distinct) for label in panel.breakdowns] == [
        ("form", ["Очная", "Заочная"]),
        ("funding", ["бюджет", "внебюджет"]),
    ]
    assert panel.streams[1] == f"{PROGRAMMES[0]} / Очная / внебюджет"


def test_targets_and_variances_are_not_added_to_the_actual_intake(tmp_path):
    rows = [["Course", "", *YEARS]]
    for name in PROGRAMMES:
        actual = [intake(name, year) for year in YEARS]
        rows += [[name, "Target", *[100] * len(YEARS)], ["", "Actual", *actual]]
        rows += [["", "Variance", *(count - 100 for count in actual)]]
    book = write_csv(tmp_path / "a.csv", rows)
    (target,) = opened(book).study.project.recipe.targets
    assert {key: n for key, n in read(book).items() if key[2] == target} == expected(target)


def test_a_terms_code_beside_its_name_is_no_doubt(tmp_path):
    terms = {"10": "Spring", "30": "Fall"}
    rows = [[f"{y}{code}", f"{terms[code]} {y}", 50 + y % 7] for y in YEARS for code in terms]
    book = write_csv(tmp_path / "a.csv", [["TERM_CODE", "TERM_DESC", "HEADCOUNT"], *rows])
    panel = opened(book).study.panel
    assert panel.calendar.label(panel.periods[-1]) == f"{YEARS[-1]}-09-01"


def test_among_the_years_of_study_the_first_is_the_intake(tmp_path):
    rows = [[y, p, intake(p, y), 40, intake(p, y) + 40] for y in YEARS for p in PROGRAMMES]
    book = write_csv(
        tmp_path / "a.csv", [["Год", "Направление", "1 курс", "2 курс", "Всего"], *rows]
    )
    assert opened(book).study.project.recipe.targets == ("1 курс",)


@pytest.mark.parametrize("across", [False, True])
@pytest.mark.parametrize(
    ("heading", "others", "counted"),
    [
        ("Kind", ["Budget", "Forecast"], "Actual"),
        ("Basis", ["FTE"], "Headcount"),
        ("", ["Target"], "Enrolled"),
    ],
)
def test_other_versions_of_a_count_are_not_added_to_it(tmp_path, heading, others, counted, across):
    def figure(name, kind, year):
        return intake(name, year) + 7 * [counted, *others].index(kind)

    kinds = [(name, kind) for name in PROGRAMMES for kind in [*others, counted]]
    rows = [["Programme", heading, "Year", "Value"]]
    rows += [[*pair, year, figure(*pair, year)] for pair in kinds for year in YEARS]
    wide = [["Programme", heading, *YEARS], *([*p, *(figure(*p, y) for y in YEARS)] for p in kinds)]
    book = write_csv(tmp_path / "a.csv", wide if across else rows)
    (target,) = opened(book).study.project.recipe.targets
    assert {key: n for key, n in read(book).items() if key[2] == target} == expected(target)


def test_two_breakdowns_in_one_column_count_each_student_once(tmp_path):
    rows = [["Year", "Programme", "Group", "Intake"]]
    for name, year, _ in expected():
        whole, men, days = intake(name, int(year)), 20 + int(year) % 9, 41 + int(year) % 4
        parts = {"Men": men, "Women": whole - men, "Day": days, "Evening": whole - days}
        rows += [[year, name, *part] for part in parts.items()]
    assert sum(read(write_csv(tmp_path / "a.csv", rows)).values()) == sum(expected().values())


@pytest.mark.parametrize("name", ["Capacity", "Target", "План"])
def test_a_row_of_places_under_the_programmes_is_no_programme(tmp_path, name):
    rows = [["Programme", *YEARS], *([p, *(intake(p, y) for y in YEARS)] for p in PROGRAMMES)]
    book = write_csv(tmp_path / "a.csv", [*rows, [name, *[900] * len(YEARS)]])
    assert opened(book).study.panel.streams == PROGRAMMES


def test_programmes_with_equal_quotas_all_stay(tmp_path):
    rows = [[name, *(1000 + 37 * (year % 5) for year in YEARS)] for name in PROGRAMMES]
    book = write_csv(tmp_path / "a.csv", [["Programme", *YEARS], *rows])
    assert opened(book).study.panel.streams == PROGRAMMES


def test_a_steady_programme_is_the_sum_of_its_parts_as_its_neighbours_are(tmp_path):
    wholes = {name: [intake(name, year) for year in YEARS] for name in PROGRAMMES}
    wholes["Harp"] = [14] * len(YEARS)
    rows = [["Intake", *YEARS]]
    for name, counts in wholes.items():
        abroad = [count // 5 for count in counts]
        home = [count - away for count, away in zip(counts, abroad, strict=True)]
        rows += [[name, *counts], ["Home", *home], ["International", *abroad]]
    found = read(write_csv(tmp_path / "a.csv", rows))
    last = {stream: n for (stream, year, _), n in found.items() if year == str(YEARS[-1])}
    assert sum(last.values()) == sum(counts[-1] for counts in wholes.values())
    assert last["Harp / International"] == 2


def test_a_sheet_for_each_year_may_have_the_programmes_across(tmp_path):
    measures = {"Enrolled": intake, "Applicants": applicants}
    sheets = {
        str(year): [
            ["Indicator", *PROGRAMMES],
            *([name, *(of(p, year) for p in PROGRAMMES)] for name, of in measures.items()),
        ]
        for year in YEARS
    }
    study = opened(write_xlsx(tmp_path / "a.xlsx", sheets)).study
    assert values_of(study.figures) == BOTH
    assert {table.programme_row for table in study.project.sources[0].tables} == {0}


def test_a_narrow_list_under_a_table_of_years_is_no_part_of_it(tmp_path):
    rows = [
        *wide_rows(),
        [],
        ["Site", "Town", "Rooms"],
        ["North", "Leeds", 31],
        ["South", "York", 47],
    ]
    study = opened(write_xlsx(tmp_path / "a.xlsx", {"Enrolled": rows})).study
    assert [table.top for table in study.project.sources[0].tables] == [0, 6]
    assert values_of(study.figures) == expected()


def test_the_day_of_submitting_is_that_of_the_application(tmp_path):
    head, *rows = export()
    head[head.index("Applied")] = "Submitted"
    panel = opened(write_xlsx(tmp_path / "a.xlsx", [head, *rows])).study.panel
    assert len(panel.applications.stages) == 3


def test_the_period_may_be_named_where_the_years_run_across(tmp_path):
    assert (
        read(write_xlsx(tmp_path / "a.xlsx", {"Enrolled": wide_rows()}), period="Year")
        == expected()
    )
