"""The reading that a told total picks. The rows of the plain table add up to 628 in 2022."""

import pytest

from core.errors import InputError
from tests.habits import TOP, WIDE
from tests.offices import YEARS, intake, long_rows, opened, wide_rows, write_xlsx
from tests.readings import brief, evening, layout, ledger, parted, with_columns
from tests.recorded import shown


def line(name, *rows, more=0):
    return [name, *(sum(column) + more for column in zip(*(r[1:] for r in rows), strict=True))]


def told(book, total, **roles):
    return book, {"total": (2022, total), **roles}


LAW, NURSING, HISTORY, PHYSICS = WIDE
OUTLINE = [
    TOP,
    line("Oulu", LAW, NURSING),
    LAW,
    NURSING,
    line("Pori", HISTORY, PHYSICS),
    HISTORY,
    PHYSICS,
]
TERMS = [
    ["Term", "Enrolled"],
    *(
        [f"{t} {y}", y % 100 + n]
        for y in range(2019, 2024)
        for t, n in (("Spring", 0), ("Fall", 70))
    ),
]
SMALL = wide_rows(figure=evening)
THOUSANDS = [["Year", "Students, thousands"], *([y, 1.2 + y % 10] for y in YEARS)]

CASES = {
    "as proposed, with its question settled": told(
        [*wide_rows(), line("Total", *WIDE), ["Art", *[40] * 8]], 628
    ),
    "a row that the total leaves out": told(
        [*wide_rows(), line("Total", *WIDE), ["Art", *[40] * 8]], 668
    ),
    "the rows under one sum": told(OUTLINE, 249),
    "a total over most of its rows": told([*wide_rows(), line("Total", *WIDE, more=100)], 728),
    "a total over a few of its rows": told([*wide_rows(), line("Total", *WIDE, more=1000)], 1628),
    "each programme's total": told(
        parted(
            "Mode",
            {"Day": intake, "Total": lambda p, y: intake(p, y) + 9, "Evening": lambda p, y: 2},
        ),
        664,
    ),
    "a sheet of factors": told(
        {"Intake": wide_rows(), "Uudet": with_columns({"Zeta": evening})}, 94
    ),
    "two sheets together": told(
        {
            "Sheet1": wide_rows(),
            "Sheet2": [["City", *YEARS], ["Oulu", *[7] * 8], ["Pori", *[2] * 8]],
        },
        637,
    ),
    "only the chosen sheet": told({"A": wide_rows(), "Sheet2": SMALL}, 94, sheets=("A",)),
    "only the named column": told(long_rows(), 5676, targets=("Enrolled",)),
    "a list of applicants": told(
        {
            "Intake": wide_rows(),
            "List": [
                ["Applicant no", "Programme", "Year"],
                *([700 + n, "Law", 2020 + n % 3] for n in range(30)),
            ],
        },
        10,
    ),
    "a doubt about the period": told(
        with_columns({"Cohort": lambda p, y: y + len(p) % 3, "Enrolled": intake}), 628
    ),
    "a later figure for a year": told([*long_rows(), ["Law", 2022, 111, 915]], 638),
    "a fault among the fees": told(
        {
            "Intake": wide_rows(),
            "Fees": [*with_columns({"Tuition": evening}), ["Law", 2023, "soon"]],
        },
        628,
    ),
    "a fault among the counts": told([*long_rows(), ["Law", 2023, "soon", 5]], 628),
    "a short history": told(
        {"Intake": wide_rows(), "New": [["Nimi", 2021, 2022], ["Oulu", 5, 7], ["Pori", 3, 2]]}, 9
    ),
    "a long history before a short one": told(
        {
            "Intake": wide_rows(),
            "New": [["Programme", "Year", "Zeta"], ["Law", 2022, 94]],
            "Sheet3": SMALL,
        },
        94,
    ),
    "a year that no table has": (wide_rows(), {"total": (2030, 628)}),
    "the nearest of several": told({"Intake": wide_rows(), "Sheet2": SMALL}, 99),
    "the academic year": told(TERMS, 115),
    "the calendar year": told(TERMS, 114),
    "the last term": (TERMS, {"total": (2023, 93)}),
    "thousands": told(THOUSANDS, 3240),
    "thousands, missed by more than their rounding": told(THOUSANDS, 3300),
    "tens": told(wide_rows(figure=lambda p, y: 10 * intake(p, y)), 6294),
    "tens, missed by more than their rounding": told(
        wide_rows(figure=lambda p, y: 10 * intake(p, y)), 6296
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_recorded(case, tmp_path, recorded):
    sheets, roles = CASES[case]
    try:
        study = opened(write_xlsx(tmp_path / "book.xlsx", sheets), **roles).study
    except InputError as error:
        recorded(case, [f"refused: {error}"])
        return
    assert not any(question.holds_up("forecast") for question in study.project.questions)
    kept = [*study.project.stated, *study.project.decisions]
    recorded(case, [f"{layout(study)}; {ledger(study)}", f"{brief(study)}; {shown(kept)}"])
