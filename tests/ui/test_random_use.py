"""A seeded walk through the window. pytest-qt fails the test on an exception in any slot."""

import random

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QDialog, QLineEdit, QSlider, QTabWidget

from core import pipeline
from core.exporting.csv_file import Separators
from core.planning.plan import make_plan
from core.planning.wording import headline
from core.results import fingerprint
from tests.tables import driven, make_panel, read_csv, write_table
from tests.ui.driving import cells, paste_into, tick, type_into
from ui import dialogs, tasks
from ui.folders import own_folder
from ui.pages.forecast.page import ForecastPage
from ui.pages.plan.page import PlanPage
from ui.widgets.controls import Counter, Picker
from ui.widgets.table import TableView
from ui.widgets.text import number
from ui.window import PAGES

TEXTS = [
    "",
    "0",
    "1",
    "2",
    "3",
    "40",
    "0.5",
    "-7",
    "1e99",
    "15%",
    "u01",
    "=A1",
    "<b>",
    "nan",
    "2\t3\n4\t5",
]
# These start minutes of computing, which the walk would only cancel, or wait for a printer.
SLOW = ("Compare all models", "Search", "Print")


class User:
    def __init__(self, window, finish, folder, seed):
        self.window, self.session, self.finish, self.folder = window, window.session, finish, folder
        self.random, self.exports = random.Random(seed), 0

    def any(self, kind, wanted=lambda _: True):
        open_dialogs = [d for d in self.window.findChildren(QDialog) if d.isVisible()]
        within = open_dialogs[-1] if open_dialogs else self.window._stack.currentWidget()
        found = [
            w for w in within.findChildren(kind) if w.isVisible() and w.isEnabled() and wanted(w)
        ]
        return self.random.sample(found, min(len(found), 1))

    def turn_page(self):
        self.close_dialog()
        self.window.go_to(self.random.choice([*PAGES, PlanPage, PlanPage]))
        self.turn_tab()

    def turn_tab(self):
        for tabs in self.any(QTabWidget):
            tabs.setCurrentIndex(self.random.randrange(tabs.count()))

    def pick(self):
        for picker in self.any(Picker, lambda p: p.count() and p.accessibleName() != "Model"):
            picker.setCurrentIndex(self.random.randrange(picker.count()))
            picker.activated.emit(picker.currentIndex())

    def count(self):
        for spinner in self.any(Counter) + self.any(QSlider):
            spinner.setValue(spinner.value() + self.random.choice([-2, -1, 1, 2]))

    def click(self):
        def plain(button):
            menu = getattr(button, "menu", lambda: None)()
            return button.text() and not menu and not button.text().startswith(SLOW)

        for kind in (QAbstractButton, QCheckBox):
            for button in self.any(kind, plain):
                button.click()

    def edit_cell(self):
        for table in self.any(TableView, lambda t: t.model.rowCount()):
            model, text = table.model, self.random.choice(TEXTS)
            editable = [place for place, column in enumerate(model.columns) if column.editable]
            row, column = (
                self.random.randrange(model.rowCount()),
                self.random.choice(editable or [0]),
            )
            table.view.setCurrentIndex(model.index(row, column))
            flags = model.flags(model.index(row, column))
            if flags & Qt.ItemFlag.ItemIsUserCheckable:
                tick(table, row, column, self.random.random() < 0.7)
            elif editable:
                (paste_into if "\t" in text else type_into)(table, row, column, text)

    def close_dialog(self):
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible():
                for field in dialog.findChildren(
                    QLineEdit, options=Qt.FindChildOption.FindDirectChildrenOnly
                ):
                    field.setText(self.random.choice(TEXTS))
                dialog.accept()
                dialog.reject()

    def undo(self):
        self.close_dialog()
        self.random.choice([self.session.undo, self.session.undo, self.session.redo])()

    def run(self):
        self.close_dialog()
        if not self.session.results:
            self.session.run()
            self.random.choice([self.undo, self.edit_cell, *[self.turn_page] * 4])()
            self.finish(self.window)

    def cancel(self):
        self.session.run()
        self.session.tasks.cancel()

    def save_and_open(self):
        self.close_dialog()
        project = self.session.project
        assert self.window.documents.save()
        self.window.documents.open_path(self.session.path)
        assert self.session.project == project

    def export(self):
        self.close_dialog()
        self.finish(self.window)
        path, page = self.folder / "t plan.csv", self.window.go_to(PlanPage)
        path.unlink(missing_ok=True)
        page.export(".csv")
        self.finish(self.window)
        assert path.exists() == bool(self.session.results)
        if path.exists():
            # Worked out afresh, so it shares nothing with what the window holds.
            study = self.session.study
            plan = make_plan(
                study, pipeline.forecast(study)[-1], self.session.results.main.responses
            )
            rows = [r for r in read_csv(path) if (r["figure"], r["level"]) == ("intake", "total")]
            assert np.allclose(
                [float(row["plan"]) for row in rows], plan.figures["intake"].total.point
            )
            self.exports += 1

    def check(self):
        page, results, study = (
            self.window._stack.currentWidget(),
            self.session.results,
            self.session.study,
        )
        assert not results or results.fingerprint == fingerprint(study)
        if isinstance(page, ForecastPage):
            assert page.table.isVisible() == bool(results)
            if results and len(results.outlooks) == 1:
                assert cells(page.table)[0][2] == number(
                    results.main.forecast.point[:, 0].sum(),
                    0 if results.main.forecast.count else None,
                )
        if isinstance(page, PlanPage):
            plan = results and make_plan(study, results.main.forecast, results.main.responses)
            assert page.answer.text().startswith(
                str(headline(plan, number)) if plan else "Run turns"
            )


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_never_raises_and_never_shows_a_stale_result(
    window, finish, save_to, tmp_path, monkeypatch, qapp, seed
):
    monkeypatch.setattr(tasks, "system_separators", lambda: Separators(",", "."))
    monkeypatch.setattr(dialogs, "ask", lambda *_, **answers: next(iter(answers)))
    for name in ("file_to_open", "files_to_open", "folder_to_fill"):
        monkeypatch.setattr(dialogs, name, lambda *_: None)
    y, x = driven(seed, lag=1, streams=3, periods=7)
    window.documents.open_path(write_table(tmp_path / "t.csv", make_panel(y, x=x)))
    finish(window)
    user = User(window, finish, save_to, seed)
    weights = {
        user.turn_page: 14,
        user.turn_tab: 6,
        user.pick: 10,
        user.count: 6,
        user.click: 10,
        user.edit_cell: 24,
        user.close_dialog: 5,
        user.undo: 8,
        user.run: 7,
        user.cancel: 0.7,
        user.save_and_open: 2,
        user.export: 2,
    }
    window.session.run()
    user.export()
    for action in user.random.choices(list(weights), list(weights.values()), k=200):
        action()
        qapp.processEvents()
        user.check()
    user.close_dialog()
    assert user.exports
    log = own_folder() / "errors.log"
    assert not log.exists(), log.read_text(encoding="utf-8")
