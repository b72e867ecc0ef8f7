import os
from pathlib import Path

import pytest

from core.storage.project_file import load_project, save_project
from tests.plans import small_study
from tests.ui.driving import visible
from ui import dialogs
from ui.autosave import abandoned
from ui.folders import own_folder
from ui.questions import CheckScreen


def answering(monkeypatch, answer):
    questions = []
    monkeypatch.setattr(dialogs, "ask", lambda _, text, **__: questions.append(str(text)) or answer)
    return questions


def test_unsaved_work_is_offered_back_after_a_crash(new_window, qtbot):
    crashed = new_window()
    crashed.session.open(small_study())
    crashed.session.edit_recipe("look further", horizon=7)
    qtbot.waitUntil(crashed.documents.autosave.path.exists, timeout=30_000)
    assert abandoned() == []
    # A process that dies leaves its copy behind and loses its lock.
    crashed.documents.autosave.release()

    window = new_window()
    (recover,) = (
        b for b in window.start.findChildren(type(window.start.open)) if b.text() == "Recover"
    )
    recover.click()
    assert window.session.recipe.horizon == 7
    assert window.session.unsaved


def test_closing_asks_first_and_leaves_no_copy_behind(window, monkeypatch, save_to):
    window.session.open(small_study())
    window.session.edit_recipe("look further", horizon=7)
    answering(monkeypatch, "")
    assert not window.close()
    answering(monkeypatch, "save")
    assert window.close()
    assert load_project(save_to / "Untitled.intake").study.project.recipe.horizon == 7
    assert abandoned() == []


def test_two_windows_do_not_overwrite_each_other_silently(
    new_window, monkeypatch, tmp_path, save_to
):
    path = tmp_path / "shared.intake"
    save_project(path, small_study(), None)
    first, second = new_window(), new_window()
    for horizon, window in enumerate((first, second), start=5):
        window.documents.open_path(path)
        window.session.edit_recipe("look further", horizon=horizon)
    questions = answering(monkeypatch, "rename")
    assert first.documents.save()
    assert not questions
    assert second.documents.save()
    assert "changed by another window" in questions[0]
    saved = (load_project(p).study.project.recipe.horizon for p in (path, save_to / path.name))
    assert list(saved) == [5, 6]


def test_a_damaged_project_is_refused_and_the_open_one_stays(window, tmp_path):
    window.session.open(study := small_study())
    (tmp_path / "bad.intake").write_bytes(b"PK\x03\x04 and no more")
    window.documents.open_path(tmp_path / "bad.intake")
    assert "damaged" in window.messages.text.text()
    assert window.session.study is study


def test_cancel_and_a_dead_worker_leave_the_window_working(window, finish):
    session = window.session
    session.open(small_study())
    session.run()
    cancelled = session.tasks.process
    window.work.cancel.click()
    assert not session.tasks.busy
    cancelled.join(30)
    assert cancelled.exitcode

    session.run()
    os.kill(session.tasks.process.pid, 9)
    finish(window)
    assert "stopped unexpectedly" in window.messages.text.text()
    assert session.results is None
    session.run()
    finish(window)
    assert session.results.main.forecast.point[0, 0] == 101


def test_an_error_of_ours_goes_to_the_log_with_a_calm_message(window, finish):
    window.session.compute("Failing", divmod, 1, 0, then=pytest.fail)
    finish(window)
    message, log = window.messages.text.text(), own_folder() / "errors.log"
    assert str(log) in message
    assert "Traceback" not in message
    assert "TypeError" in log.read_text(encoding="utf-8")


def test_a_project_from_an_older_version_opens_and_runs_again(window, qtbot):
    window.documents.open_path(Path(__file__).parents[1] / "core/storage/saved/format-1.intake")
    # Its last year fell by a fifth, which the version that saved it did not ask about.
    dialog = visible(window, CheckScreen)
    dialog.boxes["Enrolled 2025"].choose("counted")
    dialog.use.click()
    # Once its figures are settled, its students turn out not to tie with its intake.
    qtbot.waitUntil(lambda: "intake last year" in dialog.boxes)
    dialog.use.click()
    qtbot.waitUntil(lambda: window.session.results is not None, timeout=60_000)
    assert window.session.results.main.forecast.streams == ("Law", "Art", "Design")
    assert len(window.session.project.planning.approvals) == 1
