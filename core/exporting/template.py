"""The blank workbook to fill in. It is written in the user's language, and reads back in it."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from core.exporting.sheet import ACCENT, sheet_name, text_width
from core.files import replacing
from core.project.plan_forms import CENSUSES, HOURS, NORMS, PROGRAMMES, STUDENTS, Form
from core.project.planning import Norms
from core.project.starters import STARTER_TITLES
from core.text import Message, Text, say

Rows = list[list[Text | float | None]]

INTAKE, REGION, PRICES = say("Intake"), say("Region"), say("Tuition")
PROGRAMME, FACULTY, FORM, FUNDING = say("Programme"), say("Faculty"), say("Form"), say("Funding")
YEAR, ENROLLED, PLACES = say("Year"), say("Enrolled"), say("Places")
_REGIONAL = (say("Regional births"), say("Competing universities"))
_FORMS = (PROGRAMMES, STUDENTS, CENSUSES, HOURS)
_ABOUT = (
    say("How to fill in this workbook"),
    say("You may not need it: Intake Planner reads most workbooks as they are. Try yours first."),
    say(
        "The sheet {sheet!q} has one row for each programme and year. Only {needed} are needed. "
        "Eight years or more give the best results.",
        sheet=INTAKE,
        needed=say("{first}, {second} and {third}", first=PROGRAMME, second=YEAR, third=ENROLLED),
    ),
    say(
        "To plan forms of study, or funded and paying places, apart, give each a row of its own. "
        "Otherwise leave those columns empty."
    ),
    say(
        "The other columns are factors. Fill in those that you have, leave the rest empty, and add "
        "any of your own. A factor may be a number, Yes or No, or a category in words. Put each "
        "figure in the year in which it was measured: the app finds after how many years it acts."
    ),
    say(
        "The sheet {sheet!q} has the factors that are the same for every programme. Go back as far "
        "as you can: births are wanted from nineteen years before your first intake.",
        sheet=REGION,
    ),
    say(
        "The sheet {sheet!q} is the price list: a year's fee for each programme, and for each form "
        "if they differ. Add the years that are already decided. Only paying students pay.",
        sheet=PRICES,
    ),
    say(
        "Leave a cell empty if you do not know the figure, and type 0 only for a true zero. A "
        "programme that was not on offer in a year has no row for that year."
    ),
    say(
        "The other sheets turn the forecast into a plan, and each may stay empty. In place of a "
        "programme you may name a faculty, a form or a funding. Give the students either as they "
        "are now, or for several years, from which the app estimates retention."
    ),
)
# In characters.
_PROSE_WIDTH, _NAME_WIDTH, _WIDTH = 100, 24, 16


def blank_sheets() -> dict[Message, Rows]:
    own = [title for title in STARTER_TITLES if title not in _REGIONAL]
    return {
        INTAKE: [[PROGRAMME, FACULTY, FORM, FUNDING, YEAR, ENROLLED, PLACES, *own]],
        REGION: [[YEAR, *_REGIONAL]],
        PRICES: [[PROGRAMME, FORM, YEAR, PRICES]],
        **{form.title: [_headings(form)] for form in _FORMS},
        NORMS.title: norm_rows(Norms()),
    }


def norm_rows(norms: Norms) -> Rows:
    rows: Rows = [[say("Norm"), say("Value")]]
    for field in NORMS.fields:
        value = getattr(norms, field.name)
        rows.append(
            [field.title, (say("Yes") if value else say("No")) if field.kind == "yes/no" else value]
        )
    return rows


def write_template(path: Path) -> int:
    return write_sheets(path, _ABOUT, blank_sheets())


def write_sheets(path: Path, about: Sequence[Text], sheets: Mapping[Any, Rows]) -> int:
    """Writes a workbook of plain cells. `sheets` are by name. Returns the file's size."""
    content = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(content, options) as book:
        # A fixed date, so that the same cells give the same file.
        book.set_properties({"title": str(about[0]), "created": datetime(2026, 1, 1)})
        title = book.add_format({"bold": True, "font_size": 14})
        prose = book.add_format({"text_wrap": True, "valign": "top"})
        heading = book.add_format(
            {"bold": True, "text_wrap": True, "bg_color": ACCENT, "font_color": "white"}
        )
        share = book.add_format({"num_format": "0%"})
        fields = [field for form in (*_FORMS, NORMS) for field in form.fields]
        shares = {field.title for field in fields if field.kind == "share"}
        page = book.add_worksheet(sheet_name(say("About")))
        page.hide_gridlines(2)
        page.set_column(0, 0, _PROSE_WIDTH)
        for row, line in enumerate(map(str, about)):
            page.write_string(row, 0, line, prose if row else title)
            page.set_row(row, 22 + 15 * (text_width(line) // _PROSE_WIDTH))
        for name, rows in sheets.items():
            sheet = book.add_worksheet(sheet_name(name))
            sheet.set_row(0, 32)
            sheet.freeze_panes(1, 1)
            for column, text in enumerate(rows[0]):
                width = _WIDTH if column else _NAME_WIDTH
                sheet.set_column(column, column, width, share if text in shares else None)
            for row, cells in enumerate(rows):
                shown = [str(cell) if isinstance(cell, Message) else cell for cell in cells]
                sheet.write_row(
                    row, 0, shown, (share if cells[0] in shares else None) if row else heading
                )
    with replacing(path) as file:
        return file.write(content.getbuffer())


def _headings(form: Form) -> list[Text | float | None]:
    """Fees have a sheet of their own."""
    return [field.title for field in form.fields if field.name != "tuition"]
