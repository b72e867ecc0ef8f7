"""The paper as a PDF or on a printer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QCheckBox, QWidget

from core.exporting.paper import APPROVAL_BLOCK, SIGNATORIES, SIGNATURE, Paper, Section
from core.planning.plan import Plan
from core.planning.subtotals import line_figures, outline
from core.text import say
from ui.charts.chart import Chart
from ui.charts.plan import draw_plan
from ui.pdf import PICTURE, escaped, set_pages, table_html, write_pdf
from ui.widgets.form_dialog import FormDialog


def write_paper(path: Path, paper: Paper) -> None:
    write_pdf(path, paper.title, paper_html(paper), partial(_draw_total, paper.plan))


def print_paper(parent: QWidget, paper: Paper) -> None:
    printer = QPrinter()
    printer.setDocName(str(paper.title))
    dialog = QPrintDialog(printer, parent)
    if dialog.exec():
        set_pages(printer, paper.title, paper_html(paper), partial(_draw_total, paper.plan))
    dialog.deleteLater()


def paper_html(paper: Paper) -> str:
    block = "<br>".join(map(escaped, APPROVAL_BLOCK))
    signatures = "".join(
        f"<tr><td class=bare><br>{escaped(role)}&nbsp;&nbsp;</td><td class=bare><br>{'_' * 50} "
        f"<span class=hint>({escaped(SIGNATURE)})</span></td></tr>"
        for role in SIGNATORIES
    )
    return "".join(
        [
            "<body><table width=100%><tr><td class=bare width=70% valign=bottom>",
            f"<p>{escaped(paper.institution)}</p><h1>{escaped(paper.title)}</h1></td>",
            f"<td class=bare>{block}</td></tr></table><p class=hint>{escaped(paper.standing)}</p>",
            _section(paper.decision),
            f"<p>{PICTURE}</p>",
            *map(_section, paper.grounds),
            f"<table>{signatures}</table>",
            *(_section(one, new_page=not at) for at, one in enumerate(paper.annexes)),
        ]
    )


class ScenarioDialog(FormDialog):
    """Asks which scenarios go into the paper, besides the one that the plan is built on."""

    def __init__(
        self, parent: QWidget, names: Sequence[str], then: Callable[[list[str]], None]
    ) -> None:
        super().__init__(
            parent, say("Paper"), say("Tick the scenarios that the paper should show.")
        )
        self.boxes = {name: QCheckBox(name.replace("&", "&&")) for name in names}
        for box in self.boxes.values():
            self.form.addRow(box)
        self.accepted.connect(lambda: then([n for n, box in self.boxes.items() if box.isChecked()]))

    def apply(self) -> None:
        """Accepts the ticks. Any choice will do."""


def _section(section: Section, new_page: bool = False) -> str:
    points = "".join(f"<li>{escaped(point)}</li>" for point in section.points)
    return "".join(
        [
            f"<h3{' style=page-break-before:always' * new_page}>{escaped(section.title)}</h3>",
            f"<p>{escaped(section.lead)}</p>" if section.lead else "",
            f"<ul>{points}</ul>" if points else "",
            table_html(section.table) if section.table else "",
            f"<p class=hint>{escaped(section.footnote)}</p>" if section.footnote else "",
        ]
    )


def _draw_total(plan: Plan, chart: Chart) -> None:
    total = outline(plan.streams, None, lambda _: (), lambda _: False)
    draw_plan(chart, plan, "intake", total[0], line_figures(plan, "intake", total), 0)
