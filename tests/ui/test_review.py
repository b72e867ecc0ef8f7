import pytest
from PySide6.QtCore import Qt

from tests.offices import (
    BOTH,
    PROGRAMMES,
    YEARS,
    expected,
    intake,
    long_rows,
    values_of,
    wide_rows,
    write_xlsx,
)
from tests.ui.reviewing import answer, mark, review_of

HEADER, *LONG = long_rows()


@pytest.fixture
def review(window, finish, tmp_path):
    return lambda sheets: review_of(window, write_xlsx(tmp_path / "book.xlsx", sheets), finish)


@pytest.fixture
def accepted(window, finish):
    def accept(dialog):
        finish(window)
        dialog.use.click()
        return values_of(window.session.study.panel)

    return accept


def test_a_click_on_a_problem_goes_to_its_cell_which_can_be_retyped(
    review, accepted, qtbot, window, finish
):
    sheets = {"Enrolled": wide_rows(), "Applicants": wide_rows()}
    sheets["Enrolled"][1][1], sheets["Applicants"][3][4] = "ask Dean", "#REF!"
    dialog = review(sheets)
    assert not dialog.use.isEnabled()
    second = dialog.problems.item(1)
    assert second.text().startswith("Applicants, cell E4")
    spot = dialog.problems.visualItemRect(second).center()
    qtbot.mouseClick(dialog.problems.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    index = dialog.view.currentIndex()
    assert (dialog.tabs.currentIndex(), index.row(), index.column()) == (1, 3, 4)
    dialog.view.cells.setData(index, "777")
    qtbot.waitUntil(lambda: dialog.problems.count() == 1, timeout=30_000)
    answer(dialog, "missing")
    values = accepted(dialog)
    assert values["History", "2018", "Applicants"] == 777
    assert ("Law", "2015", "Enrolled") not in values


def test_regions_are_coloured_and_selecting_cells_corrects_them(review, accepted, window, finish):
    sums = [sum(intake(p, y) for p in PROGRAMMES) for y in YEARS]
    dialog = review([["Our intake"], *wide_rows(), ["Total", *sums], ["Guests", *range(8)]])
    regions = [dialog.view.cells.region(*at) for at in ((0, 0), (1, 1), (2, 0), (2, 1), (6, 1))]
    assert regions == ["", "Period", "Programme", "Figures", ""]
    mark(dialog, "Leave rows out", 2, 0, 3, 1)
    finish(window)
    assert "Law" not in dialog.review.study.panel.units
    dialog.undo.click()
    mark(dialog, "The whole table", 1, 0, 6, 9)
    finish(window)
    mark(dialog, "Leave columns out", 1, 1, 2, 2)
    assert accepted(dialog) == expected("Our intake", years=YEARS[1:])
    window.session.undo()
    assert "Guests" in window.session.study.panel.units


def test_repeated_rows_can_be_kept_apart_by_study_form(review, accepted):
    rows = [[p, form, y, e + len(form)] for p, y, e, _ in LONG for form in ("day", "evening")]
    dialog = review([["Programme", "Form", "Year", "Enrolled"], *rows])
    assert any("Count the rows" in button.text() for button in dialog.answers)
    answer(dialog, "apart by “Form”")
    assert accepted(dialog) == {(f"{p} / {f}", str(y), "Enrolled"): e for p, f, y, e in rows}


def test_one_row_for_each_applicant_is_counted(review, accepted):
    people = [[p, y, "yes" if n < e % 5 else "no"] for p, y, e, _ in LONG for n in range(6)]
    rows = [[1000 + n, *person] for n, person in enumerate(people)]
    dialog = review([["Applicant ID", "Programme", "Year", "Enrolled"], *rows])
    answer(dialog, "Count the rows")
    counted = expected("Count", lambda p, y: 6) | expected(figure=lambda p, y: intake(p, y) % 5)
    assert accepted(dialog) == counted


def test_cancel_leaves_the_project_as_it_was(review, window, finish):
    dialog = review(long_rows())
    mark(dialog, "Leave columns out", 0, 3, 1, 4)
    dialog.reject()
    finish(window)
    assert values_of(window.session.study.panel) == BOTH
    assert not window.session.unsaved
