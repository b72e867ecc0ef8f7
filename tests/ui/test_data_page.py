import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from core.data.statuses import Status
from tests.offices import (
    BOTH,
    PROGRAMMES,
    as_csv,
    expected,
    intake,
    long_rows,
    values_of,
    write_csv,
    write_xlsx,
)
from tests.ui.driving import cells, paste_into, row_of, type_into, visible
from ui import dialogs
from ui.pages.data.page import DataPage
from ui.questions import CheckScreen

HEADER, *LONG = long_rows()


@pytest.fixture
def page_of(window, finish, tmp_path):
    def page(rows):
        window.documents.open_path(write_xlsx(tmp_path / "book.xlsx", rows))
        finish(window)
        return window.go_to(DataPage)

    return page


def test_a_correction_can_be_undone_and_outlives_a_refresh(page_of, window, finish, tmp_path):
    page, session, book = page_of(long_rows()), window.session, tmp_path / "book.xlsx"
    before, table = book.read_bytes(), page.figures.table
    assert page.answer.text().startswith("“Enrolled” was 628 in 2022, in 4 programmes")
    page.tabs.setCurrentWidget(page.figures)
    type_into(table, 0, 1, "many")
    assert table.problem.text()
    paste_into(table, 0, 1, "95\t96")
    assert cells(table)[0][:3] == ["Law", "95", "96"]
    session.undo()
    assert values_of(session.study.panel) == BOTH
    session.redo()
    assert book.read_bytes() == before

    write_xlsx(book, long_rows(range(2015, 2024)))
    page.files.refresh_button.click()
    finish(window)
    assert page.tabs.currentWidget() is page.changes
    assert "8 added" in page.changes.summary.text()
    assert cells(page.changes.table)[0][:4] == ["added", "Law", "2023", "Enrolled"]
    page.tabs.setCurrentWidget(page.figures)
    assert cells(table)[0][1] == "95"
    table.select(0, 1)
    page.figures.restore.click()
    assert cells(table)[0][1:3] == [str(intake("Law", 2015)), "96"]


def choose_role(page, name, role):
    tree = page.overview.tree
    (item,) = tree.findItems(name, Qt.MatchFlag.MatchRecursive)
    tree.itemClicked.emit(item, 1)
    next(action for action in page.overview.menu.actions() if action.text() == role).trigger()
    page.overview.menu.hide()


def test_one_click_changes_the_role_of_a_column_or_a_sheet(page_of, window, finish):
    rows = [[p, form, y, e + len(form)] for p, y, e, _ in LONG for form in ("day", "evening")]
    births = [["Year", "Births"], *([year, 900 + year % 7] for year in range(1995, 2020))]
    page = page_of({"Intake": [["Programme", "Form", "Year", "Enrolled"], *rows], "Area": births})
    assert "Kept apart by “Form”: “day”, “evening”" in page.overview.details.text()
    choose_role(page, "Form", "Breakdown, added up")
    finish(window)
    assert "Births" in window.session.study.panel.names
    choose_role(page, "Area", "Not used")
    finish(window)
    summed = expected(figure=lambda p, y: 2 * intake(p, y) + 10)
    assert values_of(window.session.study.panel) == summed
    assert page.tabs.currentWidget() is page.overview


def test_columns_of_men_and_women_can_be_taken_apart_again(page_of, window):
    page = page_of([["Programme", "Year", "Men", "Women"], *LONG])
    assert window.session.study.panel.streams[:2] == ("Law / Men", "Law / Women")
    page.overview.parts.click()
    assert window.session.study.panel.names == ("Men", "Women")


def test_the_register_suggests_and_a_doubtful_figure_is_a_click_away(page_of, window):
    rows = [["Histroy" if row[:2] == ["History", 2015] else row[0], *row[1:]] for row in LONG]
    rows[11][2] *= 10
    page = page_of([HEADER, *rows])
    found = page.problems.list
    (slip,) = [n for n in range(found.count()) if "Nursing, 2018" in found.item(n).text()]
    found.activated.emit(found.model().index(slip, 0))
    screen = visible(window, CheckScreen)
    assert "Nursing, 2018" in str(next(iter(screen.boxes.values())).question.message)
    screen.reject()

    page.tabs.setCurrentWidget(page.register)
    page.register.same.click()
    table = page.register.table
    assert cells(table)[row_of(table, "History")][5:] == ["Histroy", "2015 to 2022"]
    type_into(table, 0, 0, "Jurisprudence")
    type_into(table, 0, 4, "2020")
    panel = window.session.study.panel
    assert (panel.streams[0], panel.closes[0]) == ("Jurisprudence", 2020)


def test_pasted_cells_open_and_another_file_adds_its_factors(window, finish, tmp_path, monkeypatch):
    QGuiApplication.clipboard().setText(as_csv(long_rows(), "\t"))
    window.documents.open_clipboard()
    finish(window)
    page = window.go_to(DataPage)
    page.roles.target.pick("Applicants")
    births = write_csv(tmp_path / "region.csv", [["Year", "Births"], [1997, 900]])
    monkeypatch.setattr(dialogs, "file_to_open", lambda *_: births)
    page.files.add_file()
    finish(window)
    assert values_of(window.session.study.panel) == BOTH | {("", "1997", "Births"): 900}
    assert window.session.recipe.targets == ("Applicants",)


def test_run_asks_first_and_a_status_can_be_changed(page_of, window, finish):
    page = page_of([HEADER, *LONG, *([p, 2023, 30, None] for p in PROGRAMMES)])
    assert page.status(window.session) == "attention"
    assert "Is 2023 fully counted?" in page.question.text()
    window.sidebar.run.click()
    finish(window)
    assert not window.session.results
    visible(window, CheckScreen).use.click()
    finish(window)
    assert window.session.results.main.forecast.origin == 2022

    window.go_to(DataPage).tabs.setCurrentWidget(page.figures)
    page.figures.table.select(0, 9)
    assert page.figures.status.currentText() == "Partly counted"
    page.figures.table.select(0, 10)
    page.figures.status.pick(Status.NOT_ON_OFFER)
    window.session.run()
    finish(window)
    assert (window.session.results.main.forecast.point[0] > 0).tolist() == [True, False, True]
