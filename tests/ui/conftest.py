import pytest
from PySide6.QtCore import QLocale

from ui import dialogs
from ui.theme import LIGHT, apply_theme
from ui.window import Window


@pytest.fixture(scope="session")
def styled(qapp):
    qapp.setStyle("Fusion")
    apply_theme(qapp, LIGHT)


@pytest.fixture
def new_window(qtbot, styled, tmp_path, monkeypatch):
    """Makes real windows, each with a real worker, that keep their files in a scratch folder."""
    monkeypatch.setenv("INTAKE_PLANNER_HOME", str(tmp_path / "home"))
    QLocale.setDefault(QLocale("en_GB"))
    windows = []

    def make():
        windows.append(Window())
        windows[-1].resize(1366, 700)
        windows[-1].show()
        return windows[-1]

    yield make
    monkeypatch.setattr(dialogs, "ask", lambda *_: "Don't save")
    for window in windows:
        window.close()
        window.deleteLater()


@pytest.fixture
def window(new_window):
    return new_window()


@pytest.fixture
def finish(qtbot):
    """`finish(window)` waits until its worker has nothing left to do."""
    return lambda window: qtbot.waitUntil(lambda: not window.session.tasks.busy, timeout=180_000)
