"""A laptop of 1366 by 768 at 125%, less the taskbar and the title bar."""

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QTabWidget, QToolButton

from core.importing.review import read_sources
from ui.importing.review import ReviewDialog
from ui.language import apply_language
from ui.pages.factors.page import FactorsPage
from ui.pages.plan.page import PlanPage
from ui.questions import CheckScreen
from ui.widgets.table import TableView
from ui.widgets.table_model import TableColumn
from ui.window import PAGES

SCREEN = QSize(1093, 574)


@pytest.fixture(scope="module")
def review(example):
    return read_sources(example[0].project.sources)


@pytest.mark.parametrize("code", ["en", "ru", "zh"])
def test_every_page_tab_and_screen_fits(code, new_window, example, review, qapp, request):
    def fits(top):
        qapp.processEvents()
        # A window grows by itself to the least that its contents need.
        assert top.size().expandedTo(top.minimumSizeHint()).expandedTo(SCREEN) == SCREEN

    request.addfinalizer(lambda: apply_language("en"))
    apply_language(code)
    window = new_window()
    window.resize(SCREEN)
    window.session.open(*example)
    for kind in PAGES:
        page = window.go_to(kind)
        for unfolded in (False, True):
            for fold in page.findChildren(QToolButton):
                fold.setChecked(unfolded)
            fits(window)
            for tabs in filter(QTabWidget.isVisible, page.findChildren(QTabWidget)):
                for tab in range(tabs.count()):
                    tabs.setCurrentIndex(tab)
                    fits(window)
    factors = window.go_to(FactorsPage)
    for place in range(factors.table.model.rowCount()):
        factors.choose(place)
        fits(window)
    plan = window.go_to(PlanPage)
    plan.tabs.setCurrentWidget(plan.goal)
    for task in range(plan.goal.task.count()):
        plan.goal.task.pick(task)
        fits(window)
    plan.tabs.setCurrentWidget(scenarios := plan.scenarios)
    scenarios.lever.pick(("factor", example[1].main.responses[0].factor))
    scenarios.assumption.assume.click()
    scenarios.by_value.click()
    fits(window)
    for screen in (
        ReviewDialog(window, window.session, review, None, print),
        CheckScreen(window, window.session),
    ):
        screen.open()
        fits(screen)
        screen.reject()


def test_names_stay_readable_in_a_narrow_table(qtbot, styled):
    table, name = TableView("Narrow", stretch=0), "Computer Science"
    qtbot.addWidget(table)
    table.show_columns([TableColumn("Name", [name]), *[TableColumn("A long heading", ["1"])] * 4])
    table.show()
    table.resize(300, 200)
    assert table.view.columnWidth(0) > table.fontMetrics().horizontalAdvance(name)
    table.resize(1000, 200)
    assert table.view.horizontalHeader().length() == table.view.viewport().width()
