from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QSlider,
    QTabWidget,
)

from ui.window import PAGES

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QSlider)


def test_tab_reaches_every_control_and_nothing_outgrows_a_small_screen(
    window, example, finish, qtbot, qapp
):
    window.session.open(*example)
    with qtbot.waitActive(window):
        window.activateWindow()
    for number, kind in enumerate(PAGES, start=1):
        qtbot.keyClick(window, str(number), Qt.KeyboardModifier.ControlModifier)
        page = window.findChild(kind)
        assert page.isVisible()
        tabs = page.findChild(QTabWidget)
        for tab in range(tabs.count() if tabs else 1):
            if tabs:
                tabs.setCurrentIndex(tab)
            finish(window)
            qapp.processEvents()
            reached = set()
            for _ in range(60):
                qtbot.keyClick(qapp.focusWidget(), Qt.Key.Key_Tab)
                reached.add(qapp.focusWidget())
            missed = [
                control.accessibleName() or control
                for kind in CONTROLS
                for control in page.findChildren(kind)
                if control.isVisible() and control.isEnabled() and control not in reached
                if not isinstance(control, QHeaderView)
                and "TableCorner" not in control.metaObject().className()
            ]
            assert not missed, (page.title, tab)
            assert window.minimumSizeHint().width() <= 1366
            assert window.minimumSizeHint().height() <= 700
