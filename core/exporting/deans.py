"""A small workbook for each faculty to propose its intake in, and reading those back."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from core.data.arrays import Ints, rows_by
from core.errors import InputError
from core.exporting.report import figure_style
from core.exporting.sheet import TOP, OutputSheet, address, writing
from core.importing.files.sheets import Sheet
from core.importing.files.workbooks import read_sheets
from core.importing.parsing.numbers import is_missing, read_number
from core.importing.parsing.words import fold, is_total, tidy
from core.importing.plan_sheets.naming import Names
from core.planning.movement import movement_told
from core.planning.plan import Plan
from core.planning.wording import EVERYONE
from core.project.planning import MOST_STUDENTS, Proposal
from core.text import Message, Text, say
from core.text.languages import spellings

_PROGRAMME, _PROPOSAL, _REASON = say("Programme"), say("Proposal"), say("Reason")
_AUTHOR, _PERIOD = say("Proposed by"), say("Proposal for")
_PAST_SHOWN, _HEADER = 5, TOP + 3
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


def write_faculty_books(folder: Path, plan: Plan) -> list[Path]:
    """A workbook that is there already may hold an answer, so none is written over."""
    parts = rows_by(plan.streams.members("faculty"))
    paths = []
    for faculty, rows in parts.items():
        title = faculty or str(say("Not stated") if len(parts) > 1 else EVERYONE)
        stem = _NOT_IN_A_NAME.sub("-", f"{plan.labels[0]} {title[:80]}").rstrip(". ")
        names = (folder / f"{stem}{f' ({n})' * (n > 1)}.xlsx" for n in range(1, 10**6))
        paths.append(next(path for path in names if not path.exists()))
        _write(paths[-1], plan, title, rows)
    return paths


def _lines(plan: Plan, rows: Ints) -> Iterator[tuple[Text, Ints, bool]]:
    """Each programme, and under it its streams if it has several."""
    programmes = np.array(plan.streams.members("programme"))[rows]
    for name in dict.fromkeys(programmes.tolist()):
        own = rows[programmes == name]
        whole = len(own) == len(plan.streams.rows(name))
        if whole:
            yield name or EVERYONE, own, True
        if len(own) > 1 or not whole:
            yield from ((plan.streams.names[row], np.array([row]), not whole) for row in own)


def _write(path: Path, plan: Plan, faculty: str, rows: Ints) -> None:
    lines, style = list(_lines(plan, rows)), figure_style(plan, "intake")
    band = plan.figures["intake"].summed([own for _, own, _ in lines])
    years = [plan.forecast.calendar.label(period) for period in plan.history()[0][-_PAST_SHOWN:]]
    hint = say(
        "Type your proposal and its reason into the yellow cells, for a programme or its parts. "
        "An empty cell accepts the forecast. You may sort the rows, or add some."
    )
    with writing(path) as book:
        sheet = OutputSheet(book, _PROPOSAL, hint, faculty)
        numbers: list[Text] = [*years, say("Forecast"), say("80% from"), say("80% to"), _PROPOSAL]
        columns = [(_PROGRAMME, "text"), *((title, style) for title in numbers), (_REASON, "text")]
        sheet.header(_HEADER, columns)
        sheet.freeze(_HEADER)
        sheet.widen(len(columns) - 1, 40)
        for row, (name, own, strong) in enumerate(lines, start=_HEADER + 1):
            at, looks = row - _HEADER - 1, () if strong else ("muted",)
            figures = [*plan.history(own)[1][-len(years) :], *(e[at, 0] for e in band.figures[:3])]
            sheet.cell(row, 0, name, "text", *looks)
            for column, value in enumerate(figures, start=1):
                sheet.cell(row, column, value, style, *looks)
            sheet.cell(row, len(columns) - 2, None, style, "input", "marked")
            sheet.cell(row, len(columns) - 1, None, "prose", "input", "marked")
        sheet.page.autofilter(_HEADER, 0, _HEADER + len(lines), len(columns) - 1)
        sheet.paragraph(TOP - 1, len(columns), movement_told(plan, rows))
        for row, (title, value) in enumerate(((_PERIOD, plan.labels[0]), (_AUTHOR, "")), TOP):
            sheet.put(row, 0, title, "heading")
            sheet.page.merge_range(row, 1, row, 3, "", book.format(("text",)))
            sheet.put(row, 1, value, "text", *(("input", "marked") if title is _AUTHOR else ()))


def read_proposals(paths: Sequence[Path], plan: Plan) -> list[Proposal]:
    """The proposals in these workbooks.

    Rows go by their names, and columns by their headings, in any of our languages.
    """
    names, found = Names(plan.streams), dict[str, tuple[Proposal, Path]]()
    for path in paths:
        tables = [(one, header) for one in read_sheets(path) if (header := _header(one))]
        if not tables:
            text = say("{name} has no column {heading!q}.", name=path.name, heading=_PROPOSAL)
            raise InputError(text)
        for one in (p for sheet, at in tables for p in _proposals(path, sheet, at, plan, names)):
            earlier, where = found.setdefault(one.programme, (one, path))
            if earlier.intake != one.intake:
                files = list(dict.fromkeys([where.name, path.name]))
                text = say(
                    "{name!q} has two proposals, in {files}.", name=one.programme, files=files
                )
                raise InputError(text)
    return [one for one, _ in found.values()]


def _column(sheet: Sheet, row: int, title: Message) -> int | None:
    known = set(map(fold, spellings(title)))
    return next((c for c in sheet.filled(row) if fold(sheet.text(row, c)) in known), None)


def _header(sheet: Sheet) -> int | None:
    def is_header(row: int) -> bool:
        return None not in (_column(sheet, row, _PROGRAMME), _column(sheet, row, _PROPOSAL))

    return next(filter(is_header, sheet.between(0, 100)), None)


def _proposals(
    path: Path, sheet: Sheet, header: int, plan: Plan, names: Names
) -> Iterator[Proposal]:
    def beside(title: Message) -> str:
        found = ((row, _column(sheet, row, title)) for row in sheet.between(0, header))
        return next((tidy(sheet.text(row, at + 1)) for row, at in found if at is not None), "")

    if (period := beside(_PERIOD) or plan.labels[0]) != plan.labels[0]:
        raise InputError(
            say(
                "{name} is for {period}, and the plan begins in {first}.",
                name=path.name,
                period=period,
                first=plan.labels[0],
            )
        )
    named, typed, why = (_column(sheet, header, one) for one in (_PROGRAMME, _PROPOSAL, _REASON))
    for row in (row for row in sheet.rows if row > header):
        name, text = tidy(sheet.text(row, named or 0)), sheet.text(row, typed or 0)
        scope = "" if fold(name) in map(fold, spellings(EVERYONE)) else names.scope(name)
        if is_missing(text) or not name or (is_total(name) and not scope and scope != ""):
            continue
        figure = read_number(text)
        value = -1 if figure is None else figure.value * (1000 if figure.doubtful else 1)
        if value % 1 or not 0 <= value <= MOST_STUDENTS or text.startswith("+") or "%" in text:
            raise InputError(
                say(
                    "{name}, {place}: {text!q} is not a whole number of students.",
                    name=path.name,
                    place=address(row, typed or 0),
                    text=text,
                )
            )
        scope = name if scope is None else scope
        yield Proposal(
            programme=scope,
            period=plan.periods.start,
            intake=int(value),
            reason="" if why is None else tidy(sheet.text(row, why)),
            author=beside(_AUTHOR) or tidy(sheet.text(0, 0)) or path.stem,
            modelled=plan.modelled.intake[plan.streams.rows(scope), 0, 0].sum(),
        )
