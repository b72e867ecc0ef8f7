"""A table beside the counts joins them only where it tells something about the same students."""

import pytest

from core.errors import InputError
from tests.habits import LONG, SUMS
from tests.offices import PROGRAMMES, YEARS, applicants, intake, opened, wide_rows, write_xlsx
from tests.readings import evening, parted, with_columns
from tests.seasons import season_rows

ENROLLED, SMALL = with_columns({"Enrolled": intake}), wide_rows(figure=evening)
TOWNS = ("Oulu", "Turku", "Vaasa", "Pori")
EARLY, LATE = YEARS[:4], YEARS[4:]
FEES = [["Programme", "Year", "Tuition"], *([p, y, 900 + y % 9] for p, y, *_ in LONG)]


def by(heading, names, years=YEARS, figure=intake):
    rows = wide_rows(years, figure=figure)[1:]
    return [[heading, *years], *([name, *row[1:]] for name, row in zip(names, rows, strict=False))]


def yearly(heading, figure=lambda year: 9000 + year % 13, years=YEARS):
    return [["Year", heading], *([year, figure(year)] for year in years)]


def broken(rows):
    return [*rows[:-1], [*rows[-1][:-1], "soon"]]


def on_books(years, share=0.9):
    return by("Programme", PROGRAMMES, years, lambda p, y: round(share * intake(p, y)))


def study_of(folder, sheets):
    return opened(write_xlsx(folder / "book.xlsx", sheets)).study


ROLES = {
    "all students of a few years, with no programmes": (
        {
            "Intake": wide_rows(),
            "Roll": yearly("Students", lambda y: round(0.9 * SUMS[y - 2015]), YEARS[-3:]),
        },
        "counts factors",
    ),
    "study years down the side, with their total": (
        {
            "Intake": wide_rows(),
            "Roll": [
                ["Programme", "Year", "Students"],
                *(
                    [p, y, n]
                    for p in PROGRAMMES
                    for y, n in (("Year 1", 90), ("Year 2", 80), ("Total", 170))
                ),
            ],
        },
        "counts inputs",
    ),
    "applicants of other programmes under a plain heading": (
        {
            "Enrolled": with_columns({"Number": intake}),
            "Applicants": [
                ["Programme", "Year", "Number"],
                *([t, y, 70 + y % 3] for t in TOWNS for y in YEARS),
            ],
        },
        "counts view",
    ),
    "figures with no name beside named ones": (
        {"Intake": ENROLLED, "Applicants": with_columns({"Number": applicants})},
        "counts factors",
    ),
    "the same students more finely and by term": (
        {
            "Data": ENROLLED,
            "Terms": [
                ["Course", "Term", "Enrolled"],
                *(
                    [f"{p} {n}", f"{term} {y}", intake(p, y) / 8]
                    for p, y, *_ in LONG
                    for n in "ABCD"
                    for term in ("Spring", "Fall")
                ),
            ],
        },
        "counts view",
    ),
    "other students of many more programmes": (
        {
            "Data": ENROLLED,
            "Annex": [
                ["Course", "Year", "Enrolled"],
                *([f"Law {n}", y, 5 + y % 3] for y in YEARS for n in "ABCDEFGHIJ"),
            ],
        },
        "counts view",
    ),
    "a finer view that repeats its rows": (
        {
            "Data": ENROLLED,
            "Annex": [
                ["Course", "Year", "Enrolled"],
                *(
                    [f"{p} {n}", y, share + intake(p, y) // 4]
                    for p, y, *_ in LONG
                    for n, share in zip("ABCC", (0, 0, 0, 1), strict=True)
                ),
            ],
        },
        "counts view",
    ),
    "a copy of the fees beside a season": (
        {"Season": season_rows(range(2020, 2023)), "Fees": FEES, "Fees copy": FEES},
        "season factors view",
    ),
    "students by year of entry": (
        {"Intake": wide_rows(), "Students": on_books(YEARS[-3:])},
        "counts inputs",
    ),
    "students of years long past": (
        {"Intake": wide_rows(), "Students": on_books(YEARS[:3])},
        "counts counts",
    ),
    "students who are just the last intakes": (
        {"Intake": wide_rows(), "Students": on_books(YEARS[-3:], 1)},
        "counts counts",
    ),
    "one year's figure under a title": (
        {
            "Data": ENROLLED,
            "Rooms 2022": [["Programme", "Rooms"], *([p, len(p)] for p in PROGRAMMES)],
        },
        "counts unrelated",
    ),
    "one year's fee for everyone": (
        {"Data": ENROLLED, "Prices": [["Measure", 2021, 2022], ["Tuition", 900, 950]]},
        "counts factors",
    ),
    "later years under other names with no heading": (
        {"One": by(None, PROGRAMMES, EARLY), "Two": by(None, TOWNS, LATE)},
        "counts unrelated",
    ),
    "later years of other programmes": (
        {"One": by("Programme", PROGRAMMES, EARLY), "Two": by("Programme", ("Art", "Music"), LATE)},
        "counts counts",
    ),
    "applicants of other programmes": (
        {"Intake": wide_rows(), "Applicants": by("Programme", ("Art", "Music"), figure=applicants)},
        "counts view",
    ),
    "another column for other programmes": (
        {
            "A": ENROLLED,
            "B": [
                ["Programme", "Year", "Applicants"],
                *([t, y, 70 + y % 3] for t in TOWNS for y in YEARS),
            ],
        },
        "counts view",
    ),
}


@pytest.mark.parametrize("case", ROLES)
def test_each_table_has_its_role(case, tmp_path):
    sheets, roles = ROLES[case]
    (source,) = study_of(tmp_path, sheets).project.sources
    assert " ".join(table.role for table in source.tables) == roles


def totals(study, year=2022):
    panel = study.as_read
    return {n: panel.per_stream(n)[:, year - panel.start].sum() for n in panel.names}


def test_a_sheet_of_actuals_against_the_plan_is_history(tmp_path):
    study = study_of(tmp_path, {"Actual vs target": wide_rows(), "Births": yearly("Births")})
    assert not study.project.sources[0].tables[0].planned


def test_targets_for_years_that_have_been_do_not_replace_the_intake(tmp_path):
    study = study_of(tmp_path, {"Law and others": wide_rows(), "Targets": SMALL})
    assert study.as_read.streams == PROGRAMMES
    assert totals(study)["Intake"] == 628
    assert study.project.recipe.holding("wanted") == ["Intake (plan)"]


def test_figures_under_a_plain_heading_go_by_their_sheets(tmp_path):
    sheets = {
        "Enrolled": with_columns({"Number": intake}),
        "Applicants": with_columns({"Number": applicants}),
    }
    assert study_of(tmp_path, sheets).as_read.names == ("Enrolled", "Applicants")


def test_a_workbook_of_factors_alone_is_still_read(tmp_path):
    sheets = {"Fees": FEES, "Marks": with_columns({"Pass mark": applicants})}
    assert set(study_of(tmp_path, sheets).as_read.names) == {"Tuition", "Pass mark"}


def test_a_second_sheet_of_the_same_year_with_other_figures_is_an_old_copy(tmp_path):
    def sheet(year, figure):
        return [
            [f"Intake {year}"],
            ["Programme", "Enrolled"],
            *([p, figure(p, year)] for p in PROGRAMMES),
        ]

    sheets = {f"{year}": sheet(year, intake) for year in YEARS} | {"Copy": sheet(2022, evening)}
    assert totals(study_of(tmp_path, sheets)) == {"Enrolled": 628}


def in_forms(*forms, figure):
    return parted("Mode", {forms[0]: lambda p, y: figure(p, y) - 4, forms[1]: lambda p, y: 4})


@pytest.mark.parametrize(
    "sheets",
    [
        {"Faculty of Arts": wide_rows(), "Faculty of Health": SMALL},
        {
            "One": in_forms("Day", "Evening", figure=intake),
            "Two": in_forms("Distance", "Online", figure=evening),
        },
    ],
    ids=["two faculties", "other forms"],
)
def test_the_same_programmes_on_two_sheets_may_have_other_students(tmp_path, sheets):
    both = sum(intake(p, 2022) + evening(p, 2022) for p in PROGRAMMES)
    assert list(totals(study_of(tmp_path, sheets)).values()) == [both]


def test_a_sheet_of_forms_that_names_its_measure_is_no_programme(tmp_path):
    forms = ("Day", "Evening")
    sheets = {"Intake": by("Mode", forms), "Rooms": by("Mode", forms, figure=evening)}
    assert totals(study_of(tmp_path, sheets)) == {
        "Intake": 249,
        "Rooms": evening("Law", 2022) + evening("Nursing", 2022),
    }


def test_two_sheets_under_one_title_go_by_their_own_names(tmp_path):
    sheets = {"Oulu": [["Applicants"], *wide_rows()], "Pori": [["Applicants"], *SMALL]}
    assert len(study_of(tmp_path, sheets).as_read.names) == 2


@pytest.mark.filterwarnings("error")
def test_a_year_without_an_intake_does_not_hide_a_count_by_year_of_entry(tmp_path):
    intakes = wide_rows(figure=lambda p, y: intake(p, y) * (y != 2020))
    (source,) = study_of(
        tmp_path, {"Intake": intakes, "Students": on_books(YEARS[-3:])}
    ).project.sources
    assert source.tables[1].role == "inputs"


def test_a_total_column_is_no_study_year(tmp_path):
    roll = [["Programme", "Year 1", "Year 2", "Total"], *([p, 90, 80, 170] for p in PROGRAMMES)]
    (source,) = study_of(tmp_path, {"Intake": wide_rows(), "Roll": roll}).project.sources
    assert source.tables[1].role == "inputs"


@pytest.mark.parametrize("order", [1, -1])
def test_a_fault_in_the_years_of_one_forms_sheet_is_shown_and_the_sheet_not_dropped(
    tmp_path, order
):
    faulty = [["Programme", *YEARS[:-1], "2022/29"], *SMALL[1:]]
    with pytest.raises(InputError, match="Evening, cell I1"):
        study_of(tmp_path, dict([("Day", wide_rows()), ("Evening", faulty)][::order]))


def test_a_fault_in_a_price_list_that_only_its_sheet_names_is_shown(tmp_path):
    faulty = [["Programme", *YEARS[:-1], "2022/29"], *([name, *[900] * 8] for name in PROGRAMMES)]
    with pytest.raises(InputError, match="Tuition, cell I1"):
        study_of(tmp_path, {"Data": ENROLLED, "Tuition": faulty})
