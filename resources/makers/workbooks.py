"""Writes the example and the template: python -m resources.makers.workbooks"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from xlsxwriter import Workbook

from core.project.plan_forms import NORMS, ROW_FORMS
from core.project.planning import Norms
from resources.makers.university import PLANTED, SEED, Rows, planning_sheets, simulate

_FOLDER = Path(__file__).resolve().parents[1]

_EXAMPLE = (
    "Simulated data",
    f"Every figure in this workbook is simulated (seed {SEED}). It describes no real university.",
    "Four factors were made to act on intake, and the other eight do nothing:",
    *(
        f"•  {factor} {'raises' if strength > 0 else 'lowers'} it, with a lag of {lag}."
        for factor, (lag, strength) in PLANTED.items()
    ),
    "Open it in Intake Planner and press Run to see whether the app finds them.",
)
_TEMPLATE = (
    "How to fill in this workbook",
    "You may not need it: Intake Planner reads most workbooks as they are. Try yours first.",
    "Intake sheet: one row for each programme and year. Only Programme, Year and Enrolled are "
    "needed. Eight years or more give the best results.",
    "The other columns are factors. Fill in those that you have, leave the rest empty, and add "
    "any of your own. A factor may be a number, Yes or No, or a category in words.",
    "Put each figure in the year in which it was measured. The app finds after how many years "
    "it acts.",
    "Region sheet: factors that are the same for every programme. Go back as far as you can: "
    "births are wanted from nineteen years before your first intake.",
    "Leave a cell empty if you do not know the figure, and type 0 only for a true zero. A "
    "programme that was not on offer in a year has no row for that year.",
    "For values already decided, such as next year's tuition, add a row for that year and leave "
    "Enrolled empty.",
    "The last four sheets turn the forecast into a plan, and each may stay empty. Programmes: "
    "length in years, caps, group sizes and fees. Students: how many are in each study year now, "
    "and the share that goes on. Hours: what each department teaches. Norms: what holds wherever "
    "a programme has no figure of its own, and a full-time teacher's yearly hours.",
)


def write_workbook(path: Path, about: Sequence[str], sheets: Mapping[str, Rows]) -> None:
    with Workbook(path) as book:
        # A fixed date, so that the same seed gives the same file.
        book.set_properties({"title": about[0], "created": datetime(2026, 1, 1)})
        title = book.add_format({"bold": True, "font_size": 14})
        prose = book.add_format({"text_wrap": True, "valign": "top"})
        heading = book.add_format(
            {"bold": True, "text_wrap": True, "bg_color": "#0067A5", "font_color": "white"}
        )
        share = book.add_format({"num_format": "0%"})
        shares = {f.title for form in ROW_FORMS for f in form.fields if f.kind == "share"}
        page = book.add_worksheet("About")
        page.hide_gridlines(2)
        page.set_column(0, 0, 100)
        for row, line in enumerate(about):
            page.write_string(row, 0, line, prose if row else title)
            page.set_row(row, 22 + 15 * (len(line) // 100))
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, rows[0], heading)
            sheet.set_row(0, 32)
            sheet.freeze_panes(1, 1)
            for column, text in enumerate(rows[0]):
                wide = text in ("Programme", "Department", "Norm")
                sheet.set_column(
                    column, column, 24 if wide else 16, share if text in shares else None
                )
            for row, cells in enumerate(rows[1:], start=1):
                sheet.write_row(row, 0, cells)


def main() -> None:
    intake, region = simulate()
    sheets = {"Intake": intake, "Region": region, **planning_sheets(intake)}
    write_workbook(_FOLDER / "example.xlsx", _EXAMPLE, sheets)
    blank = {name: rows[:1] for name, rows in sheets.items()}
    blank["Norms"] += [[field.title, getattr(Norms(), field.name)] for field in NORMS.fields]
    write_workbook(_FOLDER / "template.xlsx", _TEMPLATE, blank)


if __name__ == "__main__":
    main()
