import subprocess
import sys
from dataclasses import replace
from datetime import date

import numpy as np
import openpyxl
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QTextDocument
from PySide6.QtWidgets import QLabel, QTabWidget

from core import pipeline
from core.exporting.paper import paper_of
from core.exporting.report import make_report
from resources.makers.university import PLANTED
from tests.tables import driven, make_panel, make_study
from tests.ui.driving import cells, row_of, tick, visible
from ui.charts.chart import Chart
from ui.folders import ROOT
from ui.pages.factors.derived import DerivedDialog
from ui.pages.factors.page import FactorsPage
from ui.pages.forecast.cases import ExcludedDialog, NewProgrammesDialog
from ui.pages.forecast.page import ForecastPage
from ui.pages.models.page import ModelsPage
from ui.pages.plan.page import PlanPage
from ui.pages.season.page import SeasonPage
from ui.paper import paper_html
from ui.theme import DARK, LIGHT, apply_theme
from ui.widgets.analysts import ForAnalysts
from ui.window import PAGES
from ui.worker import WARM_UP


def visit_everything(window):
    for kind in PAGES:
        page = window.go_to(kind)
        yield page
        for fold in (None, *page.findChildren(ForAnalysts)):
            if fold:
                fold.toggle.setChecked(True)
                yield page
            for tabs in page.findChildren(QTabWidget):
                for place in range(tabs.count()):
                    tabs.setCurrentIndex(place)
                    yield page


def test_from_the_example_to_an_exported_plan_and_back(window, finish, save_to, qtbot, qapp):
    session = window.session
    qtbot.mouseClick(window.start.example, Qt.MouseButton.LeftButton)
    finish(window)
    qtbot.mouseClick(window.sidebar.run, Qt.MouseButton.LeftButton)
    assert window.work.progress.isVisible()
    finish(window)

    acting = {f.factor: f.lag for f in session.results.main.lags.factors if f.verdict == "acts"}
    assert acting == {str(factor): lag for factor, (lag, _) in PLANTED.items()}
    assert "smaller errors than repeating last year" in window.go_to(ModelsPage).answer.text()
    total = cells(window.go_to(ForecastPage).table)[0][2]
    assert "follows the season's counts" in window.go_to(ForecastPage).overtaken.text()
    outlook = f"{window.go_to(SeasonPage).outlook.band.point[0]:,.0f}"
    page = window.go_to(PlanPage)
    assert f"an intake of {outlook}" in page.answer.text()
    for export in page.exports:
        export.click()
        finish(window)
    summary = openpyxl.load_workbook(save_to / "example plan.xlsx", data_only=True)["Summary"]
    assert f"{ {row[0]: row[2] for row in summary.values}['Intake']:,.0f}" == outlook
    assert (save_to / "example plan.pdf").read_bytes().startswith(b"%PDF")
    assert (save_to / "example plan.csv").exists()

    apply_theme(qapp, DARK)
    for page in visit_everything(window):
        assert page.answer.text()
        assert window.size().boundedTo(QSize(1366, 700)) == window.size(), page.title
    apply_theme(qapp, LIGHT)

    assert window.documents.save()
    session.edit_recipe("look further", horizon=4)
    assert session.stale
    assert not window.go_to(PlanPage).exports[-1].isEnabled()
    session.undo()
    window.documents.open_path(save_to / "example.intake")
    assert not session.tasks.busy
    assert cells(window.go_to(ForecastPage).table)[0][2] == total


def test_the_windows_process_loads_no_torch_and_the_worker_no_qt():
    check = "import sys, {}; print(*(m for m in {} if m in sys.modules), end='')"
    for modules, banned in (
        ("ui.window", ("torch", "statsmodels")),
        (", ".join(["main, ui.worker, core.exporting.plan_files", *WARM_UP]), ("PySide6",)),
    ):
        command = [sys.executable, "-c", check.format(modules, banned)]
        assert subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout == b""


def test_choices_on_the_factors_and_forecast_pages(window, example):
    session = window.session
    session.open(*example)
    page = window.go_to(FactorsPage)
    place = row_of(page.table, "Study forms", 1)
    page.choose(place)
    page.form.pickers["encoding"].pick("binary")
    assert page.preview.table.model.columnCount() == 4
    assert session.stale
    tick(page.table, place, 0, False)
    assert page.answer.text().startswith("12 of 13")
    DerivedDialog(page, session).open()
    visible(page, DerivedDialog).accept()
    assert session.recipe.factors[-1].derivation.operation == "ratio"
    page.choose(len(cells(page.table)) - 1)
    window.go_to(ForecastPage)
    session.undo()
    page.form.delay.setValue(1)
    assert str(session.redo_label) == "add a derived factor"

    page = window.go_to(ForecastPage)
    page.exclude.click()
    dialog = visible(page, ExcludedDialog)
    dialog.periods.item(6).setCheckState(Qt.CheckState.Checked)
    dialog.accept()
    page.new.click()
    dialog = visible(page, NewProgrammesDialog)
    dialog.name.setText("Robotics")
    dialog.accept()
    assert "similar" in dialog.problem.text()
    dialog.similar.item(0).setCheckState(Qt.CheckState.Checked)
    dialog.accept()
    assert (session.recipe.excluded, session.recipe.new_programmes[0].opens) == ((2020,), 2027)

    while session.undo_label:
        session.undo()
    assert session.results is example[1]
    session.redo()
    assert session.recipe.factor("Study forms").encoding == "binary"


def test_tables_sort_filter_and_copy(window, example):
    window.session.open(*example)
    table = window.go_to(ForecastPage).table
    table.search.setText("engineering")
    table.view.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    table.view.selectAll()
    table.copy()
    names = [line.split("\t")[0] for line in QGuiApplication.clipboard().text().splitlines()]
    assert [name.split()[0] for name in names[-3:]] == ["Electrical", "Civil", "Civil"]


def test_names_are_never_read_as_markup(window, save_to):
    name = "<b>R&D</b><img src=x> and a tail"
    y, x = driven(1, streams=2, periods=8)
    panel = replace(make_panel(y, **{name: x}), streams=(name, "=1+1"), faculties=(name, name))
    study = make_study(panel, model="last-value", max_lag=1)
    window.session.open(study, pipeline.run(study))

    def shown(markup):
        document = QTextDocument()
        document.setHtml(markup)
        return document.toPlainText()

    seen = 0
    for page in visit_everything(window):
        for label in page.findChildren(QLabel):
            assert "R&D" not in label.text() or label.textFormat() == Qt.TextFormat.PlainText
        for chart in page.findChildren(Chart):
            plot = chart.plotItem
            texts = [
                plot.titleLabel.text,
                *(plot.getAxis(side).labelText for side in ("left", "bottom")),
            ]
            for text in map(shown, texts):
                seen += "R&D" in text
                assert "R&D" not in text or "<b>R&D</b>" in text
    assert seen
    page = window.go_to(ForecastPage)
    assert shown(page.table.model.index(1, 0).data(Qt.ItemDataRole.ToolTipRole)) == name
    assert f"Actual: {np.sum(y[:, 0]):,.0f}" in page.chart.hover_text(QPointF(2000, 0))
    assert name in shown(
        paper_html(paper_of(make_report("x", study, window.session.results, date.today())))
    )


def test_f1_opens_the_manual_at_the_current_step(window, example, qtbot):
    window.session.open(*example)
    for kind in PAGES:
        window.go_to(kind)
        window.help()
        assert window.manual.browser.textCursor().block().text().endswith(str(kind.title))
