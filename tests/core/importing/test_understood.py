"""What the user is told of a reading, and what a change of kind does."""

import pytest

from core.errors import InputError
from core.importing.choices import with_kind
from core.importing.opening import open_study
from core.importing.review import read_sources
from core.importing.understood import account, purpose, summary, table_title
from core.project.sources import Source
from tests.habits import MEASURES, SUMS, WIDE, transposed
from tests.offices import YEARS, applicants, intake, opened, wide_rows, write_xlsx
from tests.readings import evening, parted, with_columns
from tests.recorded import shown

RICH = {
    "Read me": [["Kept by the registry"]],
    "Data": [
        *with_columns(
            {
                "New": intake,
                "Returning": evening,
                "Applicants": applicants,
                "Places": lambda p, y: 250,
            }
        ),
        ["Total", 2022, 628],
        [],
        ["Year", "Births"],
        [2000, 900],
        [2001, 950],
    ],
}
CASES = {
    "a rich workbook": (RICH, {}),
    "years across": (
        [[*row, None, "see me"] for row in parted(None, {"Day": intake, "Evening": evening})],
        {},
    ),
    "programmes across": (transposed([["Year", *YEARS], *WIDE]), {}),
    "study years": (with_columns({"Year 1": intake, "Year 2": lambda p, y: intake(p, y) - 9}), {}),
    "no programmes": ([["Year", "Men", "Women"], *([y, 30, y % 50] for y in YEARS)], {}),
    "no target": (with_columns({"Zeta": intake, "Eta": evening}), {}),
    "a price as the target": (with_columns({"Tuition": intake}), {"targets": ("Tuition",)}),
}


@pytest.mark.parametrize("case", CASES)
def test_the_account_is_as_recorded(case, tmp_path, recorded):
    study = opened(write_xlsx(tmp_path / "book.xlsx", CASES[case][0]), **CASES[case][1]).study
    (source,) = study.project.sources
    purposes = {name: purpose(study, name) for name in study.as_read.names}
    titles = [table_title(source, table) for table in source.tables]
    recorded(case, [" ".join(map(str, account(study))), f"{shown(purposes)} {shown(titles)}"])


@pytest.mark.parametrize(
    ("changes", "targets", "cap", "unused"),
    [
        ([("Enrolled", "stage")], ("Enrolled",), "", []),
        ([("Applicants", "score")], ("Enrolled",), "", []),
        ([("Applicants", "wanted")], ("Enrolled",), "", ["Applicants"]),
        ([("Applicants", "wanted"), ("Applicants", "stage")], ("Enrolled",), "", []),
        ([("Applicants", "places")], ("Enrolled",), "Applicants", []),
        ([("Applicants", "places"), ("Zeta", "places")], ("Enrolled",), "Applicants", []),
        ([("Applicants", "places"), ("Applicants", "factor")], ("Enrolled",), "", []),
        ([("Enrolled", "score")], ("Applicants",), "", []),
    ],
)
def test_a_new_kind_moves_the_target_and_the_places(changes, targets, cap, unused, tmp_path):
    rows = with_columns(dict(MEASURES) | {"Zeta": evening})
    study = opened(write_xlsx(tmp_path / "book.xlsx", rows)).study
    for name, kind in changes:
        study = with_kind(study, name, kind)
    recipe = study.project.recipe
    assert (recipe.targets, recipe.cap) == (targets, cap)
    assert [factor.name for factor in recipe.factors if not factor.used] == unused


def test_only_births_and_prices_come_with_a_sign_or_as_a_lever(tmp_path):
    rows = with_columns({"Enrolled": intake, "Births": applicants, "Tuition": evening})
    factors = opened(write_xlsx(tmp_path / "book.xlsx", rows)).study.project.recipe.factors
    assert [(one.sign, one.lever) for one in factors] == [(0, False), (1, False), (0, True)]


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (("Zeta", "Eta"), "could be any of “Zeta”, “Eta”"),
        (("Tuition", "Rent %"), "No column looks"),
    ],
)
def test_a_command_needs_a_target(names, said, tmp_path):
    rows = with_columns(dict(zip(names, (intake, evening), strict=True)))
    with pytest.raises(InputError, match=said):
        open_study(write_xlsx(tmp_path / "book.xlsx", rows))


def test_only_the_first_warnings_are_listed(tmp_path):
    rows = wide_rows(figure=lambda p, y: intake(p, y) + (0.125 if y == 2015 else 0))
    rows += [[f"Subject {n}", 1.125 + n, *range(n, 7 * n + n, n)] for n in range(1, 9)]
    rows[0][5] = 2002
    warnings = opened(write_xlsx(tmp_path / "book.xlsx", rows)).warnings
    assert (len(warnings), str(warnings[-1])) == (11, "More such warnings: 1.")


def test_the_review_marks_the_rows_that_are_left_out(tmp_path):
    rows = [*wide_rows(), ["University", *SUMS]]
    review = read_sources([Source(path=str(write_xlsx(tmp_path / "book.xlsx", rows)))])
    assert {row: role for row, (_, role) in review.rows["Sheet1"].items()} == {5: "total"}
    assert [finding.place.cell for finding in review.findings] == ["A6"]


def test_a_single_series_is_not_said_to_have_programmes(tmp_path):
    rows = [["Year", "Enrolled"], *([year, intake("Law", year)] for year in YEARS)]
    study = opened(write_xlsx(tmp_path / "office.xlsx", {"Data": rows})).study
    assert "programme" not in str(summary(study))


def test_a_programme_with_fractions_among_whole_counts_is_no_rate(tmp_path):
    rows = [*wide_rows(), ["Music", *(year % 7 + 20.5 for year in YEARS)]]
    study = opened(write_xlsx(tmp_path / "office.xlsx", {"Intake": rows})).study
    assert "Music" in study.panel.streams
