"""Saving the weekly report."""

from __future__ import annotations

from itertools import product
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.exporting.season_report import MOST_ROWS, SeasonReport, export_season, season_report
from core.season.outlook import SeasonOutlook
from core.text import say
from ui import dialogs
from ui.charts.season import draw_season
from ui.pdf import PICTURE, escaped, fits_one_page, table_html, write_pdf
from ui.session import Session

_KINDS = {".xlsx": say("Excel workbook"), ".pdf": say("PDF report")}
# In pixels. The last is seven points, the least that prints legibly.
_TYPE_SIZES = (10, 9)


def export_report(parent: QWidget, session: Session, outlook: SeasonOutlook, ending: str) -> None:
    snapshot = outlook.snapshot
    name = session.project.planning.inputs.norms.institution or session.name
    day = outlook.season.applications.name_of(snapshot.year, snapshot.day)
    suggested = say("{name} season {day}", name=session.name, day=day)
    path = dialogs.file_to_save(
        parent, say("Save the weekly report"), f"{suggested}{ending}", _KINDS[ending]
    )
    if not path:
        return
    try:
        if ending == ".pdf":
            _write_pdf(path, name, outlook)
        else:
            export_season(path, season_report(name, outlook))
    except InputError as error:
        session.problem.emit(error.message)
    else:
        session.notice.emit(say("Saved {path}", path=str(path)))


def _write_pdf(path: Path, name: str, outlook: SeasonOutlook) -> None:
    """Many stages need smaller type, and long names take two lines, so that fewer rows fit."""
    for most, pixels in product(range(MOST_ROWS, 1, -2), _TYPE_SIZES):
        report = season_report(name, outlook, most)
        if fits_one_page(html := _html(report, pixels), any_width=pixels == _TYPE_SIZES[-1]):
            break
    write_pdf(path, report.title, html, lambda chart: draw_season(chart, outlook, 0))


def _html(report: SeasonReport, pixels: int) -> str:
    first, *others = map(escaped, report.lines)
    # The headings keep their own line breaks, which leaves the names more room.
    table = table_html(report.table).replace("\n", "<br>")
    return (
        f"<body><h2>{escaped(report.title)}</h2><p class=hint>{escaped(report.subtitle)}</p>"
        f"<p><b>{first}</b></p><p style=margin-bottom:10px>{' '.join(others)}</p>"
        f"<div style=font-size:{pixels}px>{table}</div>"
        f"<p class=hint>{escaped(report.footnote)}</p><p>{PICTURE}</p>"
    )
