"""The workbook's figures that the plan does not use, whatever their headings say."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from core.importing.files.sheets import Sheet
from core.importing.parsing.study_years import study_year_of
from core.importing.plan_sheets.gathered import Gathered
from core.project.questions import UNUSED, Question
from core.project.sources import Source
from core.text import say

# A header stands within so many rows.
_HEADED = 10


def unused_tables(source: Source, sheets: Sequence[Sheet]) -> Iterator[str]:
    """The names of the visible tables of figures that have no use, unless the user said so."""
    for sheet in (one for one in sheets if not one.hidden):
        tables = [table for table in source.tables if table.sheet == sheet.name]
        idle = [table for table in tables if table.role == "unrelated"]
        if idle == tables and not any(one.confirmed for one in idle) and _is_roll(sheet):
            yield sheet.title
        for table in (one for one in idle if one.having("value") and not one.confirmed):
            cell = sheet.place(table.top, table.left).cell
            yield sheet.title if idle == tables else f"{sheet.title}!{cell}"


def _is_roll(sheet: Sheet) -> bool:
    """Whether study years head its columns. With cells such as "40 / 6", it has no figures."""
    rows = ([sheet.text(row, c) for c in sheet.filled(row)] for row in sheet.between(0, _HEADED))
    return any(sum(bool(study_year_of(text)) for text in row) > 1 for row in rows)


def note_unused(found: Gathered) -> None:
    """Adds the note that follows the plan's headline. It also names what an answer leaves out."""
    asked = (dict(q.message.values) for q in found.inquiry.questions if q.in_force == "ignore")
    names = [*found.unused, *(one.get("heading") or one.get("sheet") for one in asked)]
    if named := list(dict.fromkeys(filter(None, names))):
        text = say("Not counted in the plan: {names}.", names=named)
        found.inquiry.questions.append(Question(text, key=UNUSED))
