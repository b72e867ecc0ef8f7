"""The figures of a sheet that stand in no table of programmes, each with the words around it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, takewhile

from core.errors import Place
from core.importing.files.sheets import Cell, Sheet
from core.importing.parsing.dates import is_part_of_year, split_period
from core.importing.parsing.numbers import is_missing, read_number
from core.importing.parsing.stages import is_answer
from core.importing.parsing.words import CODE, TOTAL, tidy
from core.importing.plan_sheets.fields import NORM_FIELDS
from core.importing.plan_sheets.headings import ONE_TO, read_heading, year_in
from core.importing.plan_sheets.keys import year_of
from core.importing.plan_sheets.loose.typed import bare_figures, unit_in
from core.project.sources import Table

# More rows than this, outside any table that is used, are a list of something else.
MOST_LOOSE = 300
_MOST_COLUMNS = 60
# A list of applicants has no figures, so each of its rows looks like a header.
_MOST_TITLES = 10
_DIGITS = re.compile(r"\d[\d ,.-]*")


@dataclass(frozen=True, eq=False)
class Line:
    """A label with its figures. A row may hold several, side by side."""

    sheet: Sheet
    row: int
    # The label's column, and the first row of the lines that stand together.
    column: int
    block: int
    labels: tuple[str, ...]
    # By the column of each figure, its heading.
    heads: dict[int, str]
    # The words after the figures: a unit, or a remark.
    remarks: tuple[str, ...]
    # Above the label, the nearest first: in its block, and then over the block and the sheet.
    sections: tuple[str, ...]
    titles: tuple[str, ...]

    @property
    def place(self) -> Place:
        return self.sheet.place(self.row, self.column)

    @property
    def cells(self) -> list[str]:
        return [self.text(column) for column in self.heads]

    def text(self, column: int) -> str:
        return self.sheet.text(self.row, column)

    def unit(self, column: int) -> str:
        """What was typed with the figure in its own cell."""
        return unit_in((self.sheet.original or self.sheet).text(self.row, column))


def loose_lines(sheet: Sheet, taken: Sequence[Table]) -> list[Line]:
    """Those outside the `taken` tables, from the top."""
    rows = set(sheet.rows)
    for area in (one for one in taken if one.bottom - one.top > MOST_LOOSE):
        rows -= set(range(area.top, area.bottom))
    if sheet.hidden or len(rows) > MOST_LOOSE + sum(a.bottom - a.top for a in taken):
        return []
    bare = bare_figures(sheet, rows) | _titles_with_units(sheet)
    bare |= dict.fromkeys(_codes(sheet, sorted(rows)))
    sheet = replace(sheet, rows=sheet.grid.changed(bare, []), original=sheet) if bare else sheet
    lines: list[Line] = []
    for row in sorted(rows):
        covered = [range(a.left, a.right) for a in taken if a.top <= row < a.bottom]
        free = [c for c in sheet.filled(row) if not any(c in columns for columns in covered)]
        if len(free) <= _MOST_COLUMNS and not _is_header(sheet, row, free):
            lines += [_continued(_line(sheet, row, *p), lines) for p in _parted(sheet, row, free)]
    return lines if len(lines) <= MOST_LOOSE else []


def _titles_with_units(sheet: Sheet) -> dict[tuple[int, int], Cell]:
    """The cells that join a line above the first header with a unit at its far end."""
    joined: dict[tuple[int, int], Cell] = {}
    top = islice(sheet.rows, _MOST_TITLES)
    for row in takewhile(lambda at: _is_header(sheet, at + 1, sheet.filled(at + 1)), top):
        texts = {(row, column): sheet.text(row, column) for column in sheet.filled(row)}
        unit = read_heading([*texts.values()][-1], ())
        if len(texts) == 2 and unit.scale != 1 and not (unit.rest or unit.year):
            joined |= dict(zip(texts, (" ".join(texts.values()), None), strict=True))
    return joined


def _codes(sheet: Sheet, rows: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The cells with an account's number, in rows that have words for it too."""
    coded = set[int]()
    for row in rows:
        texts = {column: sheet.text(row, column) for column in sheet.filled(row)}
        digits = {column for column, text in texts.items() if _DIGITS.fullmatch(text)}
        if not digits and len(texts) > 1:
            coded = coded - texts.keys() | {c for c, text in texts.items() if CODE.are(text)}
        elif len(digits) < len(texts):
            yield from ((row, column) for column in digits & coded)


def _continued(line: Line, above: Sequence[Line]) -> Line:
    """A figure with no heading goes on from the figures above it, with their unit and titles."""
    headed = (one for one in reversed(above) if any(map(one.heads.get, line.heads)))
    if any(line.heads.values()) or not (last := next(headed, None)):
        return line
    units = [head for head in last.heads.values() if read_heading(head, ()).scale != 1]
    dated = [text for text in last.sections[-1:] if units and year_in(text)]
    return replace(line, titles=(*line.titles, *units, *dated))


def _is_value(sheet: Sheet, row: int, column: int) -> bool:
    text = sheet.text(row, column)
    if read_number(text):
        # "Places 2027" is a label.
        worded = text[0].isalpha() and (split_period(text)[0] or is_part_of_year(text))
        return not (_is_unit(text) or worded)
    if ONE_TO.fullmatch(text):
        return True
    first, *others = sheet.filled(row)
    label = read_heading(sheet.text(row, first), NORM_FIELDS)
    if others[:1] != [column] or read_heading(text, NORM_FIELDS).is_clear:
        return False
    in_words = label.field and (
        label.field.kind in ("text", "yes/no") or label.field.name == "years"
    )
    return is_answer(text) or bool(in_words and not label.rest)


def _is_header(sheet: Sheet, row: int, columns: Sequence[int]) -> bool:
    """Whether it has no figures but years in a row."""
    years = [year_of(sheet.text(row, c)) for c in columns if _is_value(sheet, row, c)]
    if not all(years) or not years:
        return not years
    known = {*filter(None, [*years, *(year_in(sheet.text(row, c)) for c in columns[1:])])}
    return 0 < max(known) - min(known) < len(known)


def _parted(
    sheet: Sheet, row: int, columns: Sequence[int]
) -> Iterator[tuple[list[int], list[int], list[int]]]:
    """The columns of each line's labels, figures and remarks."""
    filled = [c for c in columns if not is_missing(sheet.text(row, c)) or _is_value(sheet, row, c)]
    runs = [list(run) for _, run in groupby(filled, lambda c: _is_value(sheet, row, c))]
    first = runs.pop(0) if _is_value(sheet, row, filled[0]) else []
    if not runs:
        yield [], first, []
    # What comes before the first words is the line's number, or its year.
    years = [column for column in first if year_of(sheet.text(row, column))]
    for at in range(0, len(runs) - 1, 2):
        labels, figures, after = (*runs[at : at + 3], [])[:3]
        # After a line's figures, only the last words label the next.
        yield (
            labels[-1:] if at else [*years, *labels],
            figures,
            after[:-1] if at + 3 < len(runs) else after,
        )


def _line(sheet: Sheet, row: int, labels: list[int], figures: list[int], after: list[int]) -> Line:
    band = range([*labels, *figures][0], figures[-1] + 1)

    def own(at: int) -> list[int]:
        return [c for c in sheet.filled(at) if c in band or _is_lone(sheet, at)]

    def block_of(end: int) -> list[int]:
        return [*takewhile(own, range(end, -1, -1))][::-1]

    def header_of(block: Sequence[int]) -> list[int]:
        leading = takewhile(lambda at: _is_header(sheet, at, own(at)), block)
        return [at for at in leading if own(at)[-1] > band[0] and not _is_lone(sheet, at)]

    block = block_of(row)
    header = headed = header_of(block)
    for earlier in sheet.between(0, block[0])[::-1] if len(figures) > 1 else ():
        # Several figures with no headings go on from the block above.
        headed = headed or header_of(block_of(earlier))
    heads = {c: " ".join(filter(None, (_spread(sheet, at, c) for at in headed))) for c in figures}

    def leads(at: int) -> bool:
        """Whether it is a total that gives its unit to the lines under it."""
        label = sheet.text(at, max(labels or band))
        return TOTAL.within(label) and read_heading(label, ()).scale != 1

    def titles_band(at: int) -> bool:
        return _is_lone(sheet, at) or (own(at) == [band[0]] and at == block[0])

    worded = [at for at in block[-2::-1] if titles_band(at) or at in header or leads(at)]
    worded += [at for at in headed if at not in header]
    corners = (
        [c for c in own(at) if c <= max(labels or band) or _is_lone(sheet, at)] for at in worded
    )
    sections = [sheet.text(at, cs[-1]) for at, cs in zip(worded, corners, strict=True) if cs]
    # A word to the left of several lines is written only beside the first.
    if (margin := band[0] - 1) >= 0 and not sheet.text(row, margin):
        beside = (sheet.text(at, margin) for at in block[::-1] if at not in worded)
        sections[:0] = [text for text in beside if text and not read_number(text)][:1]
    rows = sheet.between(0, block[0])
    titles = [*takewhile(lambda at: _is_lone(sheet, at), rows[::-1])]
    titles += [*takewhile(lambda at: _is_lone(sheet, at), rows)][::-1]
    return Line(
        sheet,
        row,
        band[0],
        block[0],
        tuple(tidy(sheet.code(row, column)) for column in labels),
        heads,
        tuple(sheet.text(row, column) for column in after),
        tuple(map(tidy, sections)),
        (*(sheet.text(at, sheet.filled(at)[0]) for at in dict.fromkeys(titles)), sheet.name),
    )


def _is_lone(sheet: Sheet, row: int) -> bool:
    """Whether the row is one line of words, as a title or a note is."""
    filled = sheet.filled(row)
    return len(filled) == 1 and (
        not read_number(text := sheet.text(row, filled[0])) or _is_unit(text)
    )


def _is_unit(text: str) -> bool:
    """Whether it reads as nought, and means thousands: "£000"."""
    return "000" in text and not any(digit in text for digit in "123456789")


def _spread(sheet: Sheet, row: int, column: int) -> str:
    """The cell's text, or that of the merged cell which covers it."""
    over = (a.left for a in sheet.merged if a.top == row and a.left <= column < a.right)
    return tidy(sheet.text(row, next(over, column)))
