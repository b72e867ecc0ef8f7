"""A table beside the counts joins them only where it tells something about the same students."""

import pytest

from tests.habits import LONG
from tests.offices import PROGRAMMES, YEARS, applicants, intake, opened, wide_rows, write_xlsx
from tests.readings import evening, with_columns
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
                    [f"{p} {n}", y, share * intake(p, y)]
                    for p, y, *_ in LONG
                    for n, share in zip("ABCC", (0.1, 0.2, 0.3, 0.4), strict=True)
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


def test_a_second_sheet_of_the_same_year_is_a_copy(tmp_path):
    def sheet(year, figure):
        return [
            [f"Intake {year}"],
            ["Programme", "Enrolled"],
            *([p, figure(p, year)] for p in PROGRAMMES),
        ]

    sheets = {f"{year}": sheet(year, intake) for year in YEARS} | {"Copy": sheet(2022, intake)}
    assert totals(study_of(tmp_path, sheets)) == {"Enrolled": 628}


def test_figures_under_a_plain_heading_go_by_their_sheets(tmp_path):
    sheets = {
        "Enrolled": with_columns({"Number": intake}),
        "Applicants": with_columns({"Number": applicants}),
    }
    assert study_of(tmp_path, sheets).as_read.names == ("Enrolled", "Applicants")


def test_a_workbook_of_factors_alone_is_still_read(tmp_path):
    sheets = {"Fees": FEES, "Marks": with_columns({"Pass mark": applicants})}
    assert set(study_of(tmp_path, sheets).as_read.names) == {"Tuition", "Pass mark"}
