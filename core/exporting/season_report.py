"""The weekly report on the season: one page, as a workbook or for `ui` to set as a PDF."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.data.arrays import Ints
from core.exporting.listing import Listing
from core.exporting.sheet import ACCENT, TOP, OutputBook, OutputSheet, writing
from core.season import wording
from core.season.curves import SeasonCurves, curves_of
from core.season.outlook import SeasonOutlook
from core.season.table import gaps, monday_columns, rows_of
from core.text import Message, say, say_count

# As many as fit on the page with the chart. The stages nearest to the intake are kept.
MOST_ROWS, _MOST_STAGES = 30, 4
# The chart's height in the workbook, as rows of 20 pixels.
_CHART_ROWS = 13


@dataclass(frozen=True)
class SeasonReport:
    title: Message
    subtitle: Message
    lines: tuple[Message, ...]
    table: Listing
    footnote: Message
    curves: SeasonCurves


def season_report(name: str, outlook: SeasonOutlook, most: int = MOST_ROWS) -> SeasonReport:
    """The Monday table in at most `most` rows, and the total's chart."""
    subtotals, snapshot = outlook.season.subtotals, outlook.snapshot
    shown, footnote = _rows(outlook, most)
    columns = [one for one in monday_columns(outlook) if np.isfinite(one.values[shown]).any()]
    stages = [at for at, one in enumerate(columns) if one.key == "so far"]
    columns = columns[min(stages[-_MOST_STAGES:], default=0) :]
    rows = [[subtotals[at].name, *(_cell(one.values[at]) for one in columns)] for at in shown]
    levels = [subtotals[at].level for at in shown]
    strong = ("total", "faculty") if "programme" in levels else ("total",)
    day = outlook.season.applications.name_of(snapshot.year, snapshot.day)
    return SeasonReport(
        say("{name}: the {year} season", name=name, year=str(snapshot.year)),
        say("Counts up to {day}", day=day),
        (wording.headline(outlook), *wording.basis_lines(outlook)),
        Listing(
            say("Season"),
            [(say("Programme"), "text"), *((one.title, one.style) for one in columns)],
            rows,
            [row for row, level in enumerate(levels) if level in strong],
        ),
        footnote,
        curves_of(outlook, 0),
    )


def _rows(outlook: SeasonOutlook, most: int) -> tuple[Ints, Message]:
    """By programme where that fits, or else by faculty, or else those that are furthest off."""
    every, faculties = rows_of(outlook, ("faculty", "programme")), rows_of(outlook, ["faculty"])
    if len(every) <= most:
        return every, say("Those furthest off come first.")
    subtotals = outlook.season.subtotals
    if 2 < len(faculties) <= most:
        loose = [
            at for at in every if (subtotals[at].level, subtotals[at].parent) == ("programme", 0)
        ]
        if len(faculties) + len(loose) <= most:
            return np.append(faculties, loose).astype(int), say(
                "The Season step has each programme."
            )
    own = np.array([at for at in every if subtotals[at].level == "programme"])
    furthest = own[np.argsort(-np.abs(np.nan_to_num(gaps(outlook)))[own], kind="stable")]
    return np.append(0, furthest[: most - 1]), say_count(
        "Those furthest off come first. The Season step has {count} more row.",
        "Those furthest off come first. The Season step has {count} more rows.",
        len(every) - len(furthest[: most - 1]) - 1,
    )


def export_season(path: Path, report: SeasonReport) -> None:
    with writing(path) as book:
        sheet = OutputSheet(book, report.table.title, report.subtitle, report.title)
        sheet.one_page, top, width = True, TOP + len(report.lines) + 1, len(report.table.columns)
        sheet.listing(top, report.table)
        for row, line in enumerate(report.lines, TOP):
            sheet.paragraph(row, width, line, *(["heading"] if row == TOP else []))
        below = top + len(report.table.rows) + 1
        sheet.paragraph(below, width, report.footnote, "muted")
        _chart(book, sheet, below + 2, report.curves)
        # The printed area ends with the last cell, so one is put under the chart.
        sheet.put(below + 2 + _CHART_ROWS, 0, None)


def _chart(book: OutputBook, sheet: OutputSheet, row: int, curves: SeasonCurves) -> None:
    """The lines' figures are on a hidden sheet, against the days that are left."""
    figures = book.workbook.add_worksheet(f"{sheet.name[:28]} 2")
    figures.hide()
    chart = book.workbook.add_chart({"type": "scatter", "subtype": "straight"})
    lines = [(curves.past[-1], "#8A94A0", "solid"), (curves.latest, "#1C2430", "solid")]
    if curves.ahead:
        lines.append((curves.ahead, ACCENT, "dash"))
    for at, (line, colour, dashes) in enumerate(lines):
        known = np.isfinite(line.counts)
        figures.write_column(0, 2 * at, (curves.end - line.days[known]).round().tolist())
        figures.write_column(0, 2 * at + 1, line.counts[known].round().tolist())
        figures.write_string(at, 2 * len(lines), str(line.name))
        last = max(int(known.sum()) - 1, 0)
        chart.add_series(
            {
                "name": [figures.name, at, 2 * len(lines)],
                "categories": [figures.name, 0, 2 * at, last, 2 * at],
                "values": [figures.name, 0, 2 * at + 1, last, 2 * at + 1],
                "line": {"color": colour, "dash_type": dashes, "width": 2},
            }
        )
    chart.set_x_axis({"name": str(say("Days left")), "reverse": True, "min": 0, "crossing": "max"})
    chart.set_y_axis({"major_gridlines": {"visible": True, "line": {"color": "#E1E5EB"}}})
    chart.set_legend({"position": "top"})
    chart.set_size({"width": 760, "height": 20 * _CHART_ROWS})
    sheet.page.insert_chart(row, 0, chart)


def _cell(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
