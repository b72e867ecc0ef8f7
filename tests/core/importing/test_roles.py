"""Which table and which column is what, and lists with a row for each applicant."""

from zipfile import ZipFile

import pytest

from core.errors import InputError
from core.importing.review import read_sources
from core.importing.understood import account
from core.project.sources import Source
from core.storage.project_file import save_project
from tests.offices import (
    PROGRAMMES,
    YEARS,
    as_csv,
    expected,
    intake,
    long_rows,
    opened,
    read,
    values_of,
    wide_rows,
    write_csv,
    write_xlsx,
)

HEADER, *LONG = long_rows()
TOTALS = [sum(intake(p, y) for p in PROGRAMMES) for y in YEARS]
BY_ORIGIN = [
    ["Origin", *YEARS],
    ["Home", *(total - 90 for total in TOTALS)],
    ["Abroad", *[90] * len(YEARS)],
]


def test_a_second_view_is_never_added_and_can_be_picked(tmp_path):
    book = write_xlsx(tmp_path / "book.xlsx", {"Intake": wide_rows(), "By origin": BY_ORIGIN})
    study = opened(book).study
    assert study.panel.streams == PROGRAMMES
    assert "Not used: the same students again: sheets “By origin”." in map(str, account(study))
    assert opened(book, sheets=("by origin",)).study.panel.streams == ("Home", "Abroad")
    with pytest.raises(InputError, match="“Intake”, “By origin”"):
        opened(book, sheets=("Intkae",))


def test_a_fault_in_a_side_sheet_stops_nothing(tmp_path):
    rooms = [["Room", *YEARS], ["A1", "#REF!", *range(7)], ["A1", *range(8)]]
    book = write_xlsx(tmp_path / "book.xlsx", {"Rooms": rooms, "Enrolled": wide_rows()})
    assert read(book) == expected()


def test_a_price_list_reaches_each_stream_and_makes_no_programme(tmp_path):
    rows = [[p, kind, y, e] for p, y, e, _ in LONG for kind in ("Funded", "Paying")]
    prices = [["Programme", *YEARS], ["Law", *range(900, 908)], ["Latin", *range(700, 708)]]
    sheets = {"Intake": [["Programme", "Place", "Year", "Intake"], *rows], "Tuition": prices}
    result = opened(write_xlsx(tmp_path / "book.xlsx", sheets))
    panel = result.study.panel
    assert set(panel.programmes) == set(PROGRAMMES)
    assert panel.streams_with("Tuition") == ["Law / Funded", "Law / Paying"]
    assert "“Latin”" in str(result.warnings[0])


def test_men_and_women_are_parts_of_one_count(tmp_path):
    rows = [[p, y, e // 3, e - e // 3, e] for p, y, e, _ in LONG]
    book = write_csv(tmp_path / "a.csv", [["Programme", "Year", "Men", "Women", "Total"], *rows])
    study = opened(book).study
    figures = study.panel.per_stream(study.project.recipe.targets[-1])
    assert figures.sum(axis=0).tolist() == TOTALS
    assert [label.distinct for label in study.panel.breakdowns] == [["Men", "Women"]]


def test_a_part_that_is_the_sum_of_the_others_is_their_total(tmp_path):
    rows = [[y, total - 90, total, 90] for y, total in zip(YEARS, TOTALS, strict=True)]
    header = ["Year", "Master's intake", "Postgraduate intake", "Doctoral intake"]
    panel = opened(write_csv(tmp_path / "a.csv", [header, *rows])).study.panel
    assert panel.per_stream("intake").sum(axis=0).tolist() == TOTALS


def test_a_header_that_repeats_its_corner_and_its_years(tmp_path):
    top = ["Область(1)", *(year for year in YEARS for _ in range(2))]
    rows = [[p, *(n for y in YEARS for n in (intake(p, y), 7))] for p in PROGRAMMES]
    book = write_xlsx(tmp_path / "a.xlsx", [top, [top[0], *["Enrolled", "Staff"] * 8], *rows])
    assert read(book) == expected() | expected("Staff", lambda *_: 7)


def test_parts_of_only_some_of_the_students_are_not_the_count(tmp_path):
    rows = [[y, total, total - 200, 90] for y, total in zip(YEARS, TOTALS, strict=True)]
    book = write_csv(tmp_path / "a.csv", [["year", "students", "undergraduate", "graduate"], *rows])
    assert opened(book).study.project.recipe.targets == ("students",)


def test_headings_that_a_tool_has_cleaned(tmp_path):
    top = ["programme", *(f"x{year}_{year % 100 + 1}_enrolled" for year in YEARS)]
    assert read(write_csv(tmp_path / "a.csv", [top, *wide_rows()[1:]])) == expected("enrolled")


def test_headings_that_join_a_programme_and_a_count(tmp_path):
    top = ["Year", "Total intake", *(f"{p} intake" for p in PROGRAMMES)]
    rows = [[y, n, *(intake(p, y) for p in PROGRAMMES)] for y, n in zip(YEARS, TOTALS, strict=True)]
    assert read(write_csv(tmp_path / "a.csv", [top, *rows])) == expected("intake")


def test_unnamed_figures_are_named_in_the_tables_language(tmp_path):
    book = write_csv(tmp_path / "a.csv", [["Направление", *YEARS], *wide_rows()[1:]])
    assert read(book) == expected("Приём")


def test_a_years_sheet_with_gaps_is_history_like_the_others(tmp_path):
    top = ["Programme", "Enrolled", "Tuition"]
    sheets = {"2021": [top, ["Law", 4, 900]], "2022": [top, ["Law", 24, None]]}
    values = read(write_xlsx(tmp_path / "a.xlsx", sheets | {"2023": [top, ["Law", None, 950]]}))
    assert (values["Law", "2021", "Enrolled"], values["Law", "2023", "Tuition"]) == (4, 950)


def test_a_heading_that_is_a_year_in_one_language_and_a_programme_in_another(tmp_path):
    rows = [["Titulación", "Curso", "Nuevo ingreso"], *(row[:3] for row in LONG)]
    assert read(write_csv(tmp_path / "a.csv", rows)) == expected("Nuevo ingreso")


def test_a_side_column_that_is_often_in_words_is_left_out(tmp_path):
    rows = [[*row[:3], "Above 95" if n % 5 < 2 else 40 + n] for n, row in enumerate(LONG)]
    book = write_csv(tmp_path / "a.csv", [[*HEADER[:3], "Poverty"], *rows])
    assert read(book) == expected()
    assert "Not used: “Poverty”" in str([*account(opened(book).study)][-1])


def test_a_files_name_can_say_that_programmes_run_across(tmp_path):
    rows = [["Year", "nus", "ntu", "smu"], *([y, 700 + y % 7, 500 + y % 5, 90] for y in YEARS)]
    study = opened(write_csv(tmp_path / "Intake by institutions.csv", rows)).study
    assert study.panel.streams == ("nus", "ntu", "smu")


@pytest.mark.parametrize("heading", ["Record ID", "Programme code", "Acceptance rate", "No."])
def test_the_target_is_no_number_code_or_rate(heading, tmp_path):
    rows = [[p, y, 4000 + n] for n, (p, y, *_) in enumerate(LONG)]
    book = write_csv(tmp_path / "a.csv", [["Programme", "Year", heading], *rows])
    try:
        targets = opened(book).study.project.recipe.targets
    except InputError:
        targets = ()
    assert heading not in targets


def applicant_rows(statuses, headings):
    enrolled, declined, rejected = statuses
    rows = [headings]
    for p, y, *_ in LONG:
        for status in [enrolled] * (intake(p, y) // 10) + [declined] * 2 + [rejected] * 5:
            number = 4_000_000 + len(rows)
            rows.append([number, f"Zebedee{number}", y, p, 40 + number % 57, status])
    return rows


LISTS = (
    (
        ("Enrolled", "Offer declined", "Rejected"),
        ["Applicant ID", "Name", "Year", "Programme", "Score", "Status"],
    ),
    (
        ("Зачислен", "Рекомендован", "Отказ"),
        ["Номер", "ФИО", "Год", "Направление", "Балл", "Статус"],
    ),
    (("已报到", "已录取", "未录取"), ["考生号", "姓名", "年份", "专业", "成绩", "状态"]),
)


@pytest.mark.parametrize(("statuses", "headings"), LISTS)
def test_a_row_for_each_applicant_is_counted_by_stage(statuses, headings, tmp_path):
    study = opened(write_csv(tmp_path / "export.csv", applicant_rows(statuses, headings))).study
    values, names = values_of(study.panel), study.panel.names
    came = intake("Law", 2020) // 10
    assert sorted(values["Law", "2020", name] for name in names) == [came, came + 2, came + 7]
    assert values["Law", "2020", study.project.recipe.targets[-1]] == came


@pytest.mark.parametrize("pasted", [False, True])
def test_a_project_keeps_no_applicant(pasted, tmp_path):
    rows = applicant_rows(*LISTS[0])
    path = write_csv(tmp_path / "export.csv", rows)
    source = Source(path="", pasted=as_csv(rows, "\t")) if pasted else Source(path=str(path))
    study = read_sources([source]).study
    save_project(tmp_path / "p.intake", study, None)
    with ZipFile(tmp_path / "p.intake") as archive:
        stored = b"".join(map(archive.read, archive.namelist()))
    assert b"Zebedee" not in stored
    assert b"4000001" not in stored
    assert values_of(read_sources(study.project.sources).study.panel) == values_of(study.panel)


def test_row_numbers_with_gaps_and_no_heading_are_not_the_target(tmp_path):
    rows = [[40_000 + 37 * n * n, *row[:3]] for n, row in enumerate(LONG)]
    assert read(write_csv(tmp_path / "a.csv", [["", *HEADER[:2], "ENR"], *rows])) == expected("ENR")


def test_a_period_beside_the_year_is_its_term(tmp_path):
    rows = [[y, t, p, intake(p, y) // t] for y in YEARS for t in (1, 2) for p in PROGRAMMES]
    book = write_csv(tmp_path / "a.csv", [["AÑO", "PERÍODO", "PROGRAMA", "MATRICULADOS"], *rows])
    panel = opened(book).study.panel
    assert (panel.calendar.step, panel.streams) == ("term", PROGRAMMES)
    assert list(panel.per_stream("MATRICULADOS")[0]) == [
        r[3] for r in rows if r[2] == PROGRAMMES[0]
    ]


def test_schools_go_by_name_though_two_share_one(tmp_path):
    names = [f"{letter}ton" for letter in "ABCDEFGHIJKA"]
    rows = [
        [f"06{n:03}", name, year, 50 + n**3 + year * (n + 3) % 11]
        for n, name in enumerate(names)
        for year in YEARS
    ]
    book = write_csv(tmp_path / "a.csv", [["Ref", "District", "Year", "Intake"], *rows])
    assert list(opened(book).study.panel.programmes) == names


def test_one_small_count_does_not_turn_thousands_into_decimals(tmp_path):
    counts = ["40", "4,120", "5,300", "6,015"]
    rows = [[year, count] for year, count in zip(YEARS, counts, strict=False)]
    book = write_xlsx(tmp_path / "a.xlsx", [["Year", "Applicants"], *rows])
    assert list(read(book).values()) == [40, 4120, 5300, 6015]


def test_a_total_of_a_group_with_its_own_name_is_not_a_stream(tmp_path):
    men, women = [1710, 1523, 2291, 937], [1820, 1747, 2302, 1519]
    both = [a + b for a, b in zip(men, women, strict=True)]
    rows = [
        [sex, age, 2022, count]
        for sex, counts in {"Total": both, "Men": men, "Women": women}.items()
        for age, count in zip(["Young", *"ABCD"], [sum(counts), *counts], strict=True)
    ]
    book = write_csv(tmp_path / "a.csv", [["Sex", "Age group", "Year", "Intake"], *rows])
    assert sum(read(book).values()) == sum(both)


def test_the_whole_beside_its_overlapping_subjects_is_the_target(tmp_path):
    names = [f"{subject}本科招生数" for subject in ("法学", "工学", "医学", "")]
    rows = [[year, 700 + year % 7, 500 + year % 5, 90, 1100 + year % 3] for year in YEARS]
    study = opened(write_csv(tmp_path / "a.csv", [["年份", *names], *rows])).study
    assert study.project.recipe.targets == ("本科招生数",)


def test_parts_are_not_added_while_a_fellow_is_worded_differently(tmp_path):
    names = [f"Freshmen, {origin}" for origin in ("in-state", "out-of-state", "foreign countries")]
    rows = [[year, 700 + year % 7, 500 + year % 5, 90 + year % 3] for year in YEARS]
    study = opened(write_csv(tmp_path / "a.csv", [["Year", *names], *rows])).study
    assert not study.project.recipe.targets


@pytest.mark.parametrize("whole", ["Total", "Total admitted"])
def test_subtotals_among_the_parts_of_a_count_are_no_factors(tmp_path, whole):
    head = ["Day funded", "Day paying", "Day total", "Evening funded", "Evening paying"]
    rows = [["Programme", "Year", *head, "Evening total", whole]]
    for p, y in ((p, y) for p in PROGRAMMES for y in YEARS):
        day, evening = intake(p, y), 20 + y % 3
        rows.append([p, y, day, 30, day + 30, evening, 9, evening + 9, day + evening + 39])
    panel = opened(write_xlsx(tmp_path / "a.xlsx", rows)).study.panel
    assert (panel.names, panel.streams[1]) == (("Intake",), "Law / Day / paying")
