import pytest
from PySide6.QtCore import QLocale

from core import pipeline
from core.importing.opening import open_study
from ui import dialogs, tasks
from ui.folders import RESOURCES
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
    monkeypatch.setattr(QLocale, "system", QLocale.c)
    # Most tests end before their worker needs torch, which takes seconds to load.
    monkeypatch.setattr(tasks, "WARM_UP", ())
    QLocale.setDefault(QLocale("en_GB"))
    windows = []

    def make():
        windows.append(Window())
        windows[-1].resize(1366, 700)
        windows[-1].show()
        return windows[-1]

    yield make
    monkeypatch.setattr(dialogs, "ask", lambda *_, **__: "discard")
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


@pytest.fixture
def save_to(tmp_path, monkeypatch):
    """Every file dialog is answered with its suggested name, in this folder."""
    folder = tmp_path / "Мои планы 2027"
    folder.mkdir()
    monkeypatch.setattr(dialogs, "file_to_save", lambda _, __, name, ___: folder / name)
    return folder


@pytest.fixture(scope="session")
def example():
    """The example and its results, computed once."""
    study = open_study(RESOURCES / "example.xlsx").study
    return study, pipeline.run(study, "quick")
