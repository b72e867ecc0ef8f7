"""The workbook's figures that the plan does not use, whatever their headings say."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from core.importing.files.sheets import Sheet
from core.importing.plan_sheets.gathered import Gathered
from core.project.questions import UNUSED, Question
from core.project.sources import Source
from core.text import say


def unused_tables(source: Source, sheets: Sequence[Sheet]) -> Iterator[str]:
    """The names of the visible tables of figures that have no use, unless the user said so."""
    for sheet in (one for one in sheets if not one.hidden):
        tables = [table for table in source.tables if table.sheet == sheet.name]
        idle = [table for table in tables if table.role == "unrelated"]
        for table in (one for one in idle if one.having("value") and not one.confirmed):
            cell = sheet.place(table.top, table.left).cell
            yield sheet.title if idle == tables else f"{sheet.title}!{cell}"


def note_unused(found: Gathered) -> None:
    """Adds the note that follows the plan's headline. It also names what an answer leaves out."""
    asked = (dict(q.message.values) for q in found.inquiry.questions if q.in_force == "ignore")
    names = [*found.unused, *(one.get("heading") or one.get("sheet") for one in asked)]
    if named := list(dict.fromkeys(filter(None, names))):
        text = say("Not counted in the plan: {names}.", names=named)
        found.inquiry.questions.append(Question(text, key=UNUSED))
