"""The workbook's figures that the plan does not use, whatever their headings say."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from core.importing.files.sheets import Sheet
from core.importing.plan_sheets.fields import LOOSE_FIELDS
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.headings import read_heading
from core.project.questions import UNUSED, Question
from core.project.sources import Source
from core.text import say

# A longer sheet is a list of something.
_MOST_ROWS = 60


def unused_tables(source: Source, sheets: Sequence[Sheet]) -> Iterator[str]:
    """The names of the visible tables of figures that have no use, unless the user said so."""
    for sheet in (one for one in sheets if not one.hidden):
        tables = [table for table in source.tables if table.sheet == sheet.name]
        idle = [table for table in tables if table.role == "unrelated"]
        for table in (one for one in idle if one.having("value") and not one.confirmed):
            cell = sheet.place(table.top, table.left).cell
            yield sheet.title if idle == tables else f"{sheet.title}!{cell}"


def unread_sentences(sheet: Sheet) -> Iterator[str]:
    """The short lines of a planning sheet that name an input and give a per cent."""
    for row in sheet.rows if len(sheet.rows) <= _MOST_ROWS and not sheet.hidden else ():
        text, *others = (sheet.text(row, column) for column in sheet.filled(row))
        if not others and re.search(r"\d ?%", text) and read_heading(text, LOOSE_FIELDS).field:
            yield text


def note_unused(found: Gathered) -> None:
    """Adds the note that follows the plan's headline. It also names what an answer leaves out."""
    asked = (dict(q.message.values) for q in found.inquiry.questions if q.in_force == "ignore")
    names = [*found.unused, *(one.get("heading") or one.get("sheet") for one in asked)]
    if named := list(dict.fromkeys(filter(None, names))):
        text = say("Not counted in the plan: {names}.", names=named)
        found.inquiry.questions.append(Question(text, key=UNUSED))
