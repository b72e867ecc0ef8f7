"""The delay line's table as a workbook, from which an analyst can repeat the regression."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from core.exporting.csv_file import Value
from core.exporting.sheet import TOP, OutputBook, OutputSheet, writing
from core.factors.snapshots import take_snapshot
from core.lags.delay_line import Provenance
from core.lags.result import Lags
from core.models.reports import RegressionReport
from core.models.table_listing import ListedColumn, listed_columns, table_for
from core.progress import SILENT, Progress
from core.project.study import Study
from core.text import say


def export_delay_line(
    path: Path,
    study: Study,
    target: str,
    lags: Lags,
    regression: RegressionReport | None,
    progress: Progress = SILENT,
) -> Path:
    recipe = study.project.recipe
    snapshot = take_snapshot(study.panel, recipe, target=target)
    table = table_for(snapshot, recipe, lags)
    columns = listed_columns(table, snapshot, regression.vector if regression else ())
    hint = say(
        "The rows that the perceptron and the regression learn from. Changes are on the models' "
        "scale, which for counts is the logarithm. Yellow: supplied, not observed."
    )
    with writing(path) as book:
        sheet = OutputSheet(book, say("Delay line"), hint)
        styles = ["text", "text", *(_style(column) for column in columns[2:])]
        sheet.header(TOP, [(one.title, style) for one, style in zip(columns, styles, strict=True)])
        sheet.freeze(TOP, 2)
        for place, (column, _) in enumerate(progress.each(columns)):
            for row, value in enumerate(column.values):
                filled = (
                    column.provenance is not None and column.provenance[row] == Provenance.FILLED
                )
                shown = column.names[int(value)] if column.names else value
                sheet.cell(TOP + 1 + row, place, shown, styles[place], *["marked"] * bool(filled))
        if regression:
            _write_regression(book, regression)
    return path


def _style(column: ListedColumn) -> str:
    """Only the look is rounded: each cell holds every digit."""
    return "fine decimal" if np.any(np.asarray(column.values) % 1) else "plain"


def _write_regression(book: OutputBook, report: RegressionReport) -> None:
    hint = say(
        "Weighted least squares of the target's change on these columns of the delay line, with "
        "errors clustered by period. P-values after a search flatter."
    )
    sheet = OutputSheet(book, say("Regression"), hint)
    titles = (say("Coefficient"), say("Standard error"), "t", "p", say("95% from"), say("95% to"))
    sheet.header(TOP, [(say("Input"), "text"), *((title, "plain") for title in titles)])
    lines: list[list[Value]] = [
        [c.name, c.value, c.error, c.t, c.p, c.low, c.high] for c in report.coefficients
    ]
    lines += [
        [""],
        ["R²", report.r_squared],
        ["F", report.f],
        [say("p of F"), report.f_p],
    ]
    for row, (name, *figures) in enumerate(lines, start=TOP + 1):
        sheet.cell(row, 0, name, "text")
        for place, figure in enumerate(figures, start=1):
            sheet.cell(row, place, figure, "fine decimal")
            sheet.widen(place, 16)
