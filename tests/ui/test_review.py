import pytest
from PySide6.QtCore import Qt

from core.operations.questions import open_questions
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
    assert regions == [None, "period", "programme", "value", None]
    mark(dialog, "Leave rows out", 2, 0, 3, 1)
    finish(window)
    assert "Law" not in dialog.review.study.panel.streams
    dialog.undo.click()
    mark(dialog, "The whole table", 1, 0, 6, 9)
    finish(window)
    mark(dialog, "Not used", 1, 1, 2, 2)
    assert accepted(dialog) == expected("Our intake", years=YEARS[1:])
    window.session.undo()
    assert values_of(window.session.study.panel)["Law", "2015", "Our intake"] == intake("Law", 2015)


def test_repeated_rows_are_asked_about(review, accepted):
    dialog = review([HEADER, *LONG, ["Law", 2015, 1, 2]])
    answer(dialog, "first")
    assert accepted(dialog) == BOTH


def test_a_row_that_is_nearly_a_total_is_asked_about(review, accepted, window):
    sums = [round(sum(intake(p, y) for p in PROGRAMMES), -1) + 1 for y in YEARS]
    dialog = review({"Enrolled": [*wide_rows(), ["Uni", *sums]]})
    assert accepted(dialog) == expected()
    assert "“Uni”" in str(open_questions(window.session.study)[0].message)


def test_cancel_leaves_the_project_as_it_was(review, window, finish):
    dialog = review(long_rows())
    mark(dialog, "Not used", 0, 3, 1, 4)
    dialog.reject()
    finish(window)
    assert values_of(window.session.study.panel) == BOTH
    assert not window.session.unsaved
