"""A typed or pasted number means the same in every cell and box, whatever the window's language."""

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox, QToolTip

from core import pipeline
from core.hotspots.grid import MapGrid
from core.text.languages import ENGLISH, use_language
from tests.plans import college
from tests.ui.driving import cells, paste_into, type_into
from ui.hotspots.grid_form import GridForm
from ui.language import choose_language
from ui.pages.data.page import DataPage
from ui.pages.models.settings import ModelSettings
from ui.pages.plan.assumption import Assumption
from ui.pages.plan.page import PlanPage
from ui.widgets.text import number
from ui.widgets.typed_box import TypedBox
from ui.window import PAGES

# By system: 4500 as its Excel copies it, and what 4,500 and 4.500 are. None is refused.
SYSTEMS = {
    "en_US": ("4,500", 4500, 4.5),
    "ru_RU": ("4\u00a0500", 4.5, None),
    "de_DE": ("4.500", 4.5, 4500),
    "de_CH": ("4’500", None, 4.5),
    "zh_CN": ("４,５００", 4500, 4.5),
    "ar_EG": ("٤٬٥٠٠", None, 4.5),
}
PAIRS = [
    "en_US ru",
    "en_US en",
    "ru_RU en",
    "ru_RU ru",
    "de_DE en",
    "de_CH zh",
    "zh_CN ru",
    "ar_EG en",
]


@pytest.fixture(params=PAIRS)
def office(request, new_window, monkeypatch, tmp_path):
    """A window with a college open, and its system's row of SYSTEMS."""
    system, language = request.param.split()
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(system))
    choose_language(language)
    window = new_window()
    window.session.open(study := college(tmp_path), pipeline.run(study))
    yield window, SYSTEMS[system]
    choose_language("en")
    use_language(ENGLISH)


def enter(qtbot, box, text, key=Qt.Key.Key_Return):
    box.selectAll()
    if text.isascii():
        qtbot.keyClicks(box, text)
    else:
        QGuiApplication.clipboard().setText(text)
        box.lineEdit().paste()
    qtbot.keyClick(box, key)
    return box.value()


def test_cells_take_numbers_with_the_systems_separators(office):
    window, (grouped, with_comma, with_point) = office
    page = window.go_to(DataPage)
    page.tabs.setCurrentWidget(tab := page.figures)
    tab.variable.pick("Tuition")
    column = tab.table.model.columnCount() - 2
    for text, value in [
        (grouped, 4500),
        ("2.5", 2.5),
        ("4,500", with_comma),
        ("3,5", 3.5),
        ("4.500", with_point),
        ("1 234,5 €", 1234.5),
        ("1,2,3", None),
    ]:
        for put in (paste_into, type_into):
            type_into(tab.table, 0, column, "7")
            put(tab.table, 0, column, text)
            assert window.session.project.corrections[-1].value == (value or 7), text
            assert bool(tab.table.problem.text()) == (value is None)

    # What the table shows or copies comes back as the same number.
    for text, value in (("4500", 4500), ("1.1250", 1.125)):
        type_into(tab.table, 0, column, text)
        tab.table.select(0, column)
        tab.table.copy()
        for shown in (QGuiApplication.clipboard().text(), cells(tab.table)[0][column]):
            type_into(tab.table, 0, column, "7")
            paste_into(tab.table, 0, column, shown)
            assert window.session.project.corrections[-1].value == value


def test_boxes_take_numbers_as_cells_do(office, qtbot):
    window, (grouped, *_) = office
    page = window.go_to(PlanPage)
    percent, wanted = page.findChild(Assumption).percent, page.goal.intake
    page.tabs.setCurrentWidget(page.scenarios)
    page.findChild(Assumption).assume.click()
    assert [enter(qtbot, percent, text) for text in ("2.5", "3,5", "4%")] == [2.5, 3.5, 4]
    page.tabs.setCurrentWidget(page.goal)
    assert enter(qtbot, wanted, grouped) == 4500
    for text in ("2.5", "2,5", "-3", "many"):
        assert enter(qtbot, wanted, text) == 4500
        wanted.interpretText()
        assert wanted.value() == 4500

    grids = []
    form = GridForm(window, MapGrid((50, 30, 60, 40), 4, 4, (7, 12)), grids.append)
    form.open()
    enter(qtbot, form.rows, "2.5")
    assert form.isVisible()
    assert number(200) in QToolTip.text()
    form.rows.interpretText()
    enter(qtbot, form.bounds[0], "55.75")
    assert [(grid.bounds[0], grid.rows) for grid in grids] == [(55.75, 4)]


def test_no_spin_box_reads_its_own_text(window, example):
    window.session.open(*example)
    for page in PAGES:
        window.go_to(page)
    ModelSettings(window, window.session)
    boxes = [*window.findChildren(QSpinBox), *window.findChildren(QDoubleSpinBox)]
    assert len(boxes) > 10
    assert [box.accessibleName() for box in boxes if not isinstance(box, TypedBox)] == []
