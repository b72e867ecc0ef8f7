"""Where on a sheet the tables lie: under titles, above notes, stacked or side by side."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core.data.arrays import Bools
from core.importing.files.sheets import Cell, Sheet, text_of
from core.importing.parsing import words
from core.importing.parsing.breakdowns import names_only_period
from core.importing.parsing.dates import (
    REPUBLIC_YEARS,
    is_calendar_period,
    read_period,
    republic_year,
    split_period,
)
from core.importing.parsing.numbers import is_error, is_missing, is_missing_word, read_number

_MOST_HEADER_ROWS = 6
# Lines such as "Exported, 2024-03-01" look like a short table that runs into the real one.
_PREAMBLE_ROWS = 15
_ALL_COLUMNS = 1 << 20
# Rows that are looked through at a time.
_STRIDE = 256
_HAN = re.compile("[\u4e00-\u9fff]")


@dataclass(frozen=True)
class Frame:
    top: int
    body: int
    bottom: int
    left: int
    right: int
    period_row: int | None = None
    # The single lines above it, nearest first.
    titles: tuple[str, ...] = ()


def is_figure(cell: Cell) -> bool:
    if not isinstance(cell, str):
        return cell is not None
    return read_number(cell) is not None or is_calendar_period(cell) or is_error(cell)


def is_note(text: str) -> bool:
    if words.REMARK.are(text.partition(":")[0]) or words.SIGN_OFF.begin(text):
        return True
    return text[0] in "*†¹²³([\\"


def find_frames(sheet: Sheet) -> list[Frame]:
    rows = list(sheet.rows)
    frames: list[Frame] = []
    position = since = 0
    breaks = _breaks(sheet, rows)
    while position < len(rows):
        if frames and position - since >= _PREAMBLE_ROWS:
            position = _next_break(sheet, rows, breaks, position, frames[-1])
            if position == len(rows):
                break
        if _opens(sheet, rows, position, frames[-1] if frames else None, position - since):
            frames.append(_header(sheet, rows, position))
            while position < len(rows) and rows[position] < frames[-1].body:
                position += 1
            since = position
        else:
            position += 1
    if not frames and len(rows) > 2 and all(_is_dated_row(sheet, row) for row in rows[:3]):
        # Its header was cut off.
        width = max(len(sheet.rows[row]) for row in rows[:_PREAMBLE_ROWS])
        frames = [Frame(rows[0], rows[0], rows[0], sheet.filled(rows[0])[0], width)]
    closed: list[Frame] = []
    for index, frame in enumerate(frames):
        end = frames[index + 1].top if index + 1 < len(frames) else rows[-1] + 1
        titles = _titles(sheet, closed[-1].bottom if closed else 0, frame.top)
        bottom = last_row(sheet, frame.body, end)
        if bottom > frame.body:
            closed += _side_by_side(sheet, replace(frame, bottom=bottom, titles=titles))
    return closed


def _is_dated_row(sheet: Sheet, row: int) -> bool:
    first, *others = sheet.filled(row)
    figures = any(is_figure(sheet.cell(row, column)) for column in others)
    return figures and is_calendar_period(sheet.text(row, first))


def _breaks(sheet: Sheet, rows: list[int]) -> Bools:
    """For each row, whether it follows an empty row or a single line."""
    single = sheet.filled_counts(rows, 0, _ALL_COLUMNS) == 1
    return (np.diff(rows, prepend=-2) > 1) | np.roll(single, 1)


def _next_break(sheet: Sheet, rows: list[int], breaks: Bools, position: int, last: Frame) -> int:
    """Deep in a table, another can begin only after a break or with the same first heading."""
    corner = sheet.cell(last.top, last.left)
    for start in range(position, len(rows), _STRIDE):
        cells = sheet.column(last.left, rows[start : start + _STRIDE])
        found = np.flatnonzero(breaks[start : start + _STRIDE])[:1].tolist()
        found += [cells.index(corner)] if corner is not None and corner in cells else []
        if found:
            return start + min(found)
    return len(rows)


def frame_of(sheet: Sheet, top: int, left: int, bottom: int, right: int) -> Frame | None:
    """The table that the user selected, header included."""
    rows = sheet.between(top, bottom)
    margin: list[Cell] = [None] * left
    cut = {row: [*margin, *sheet.rows[row][left:right]] for row in rows}
    part = replace(sheet, rows={r: cells for r, cells in cut.items() if any(map(text_of, cells))})
    wide = [position for position, row in enumerate(part.rows) if len(part.filled(row)) > 1]
    if len(wide) < 2:
        return None
    frame = _header(part, list(part.rows), wide[0])
    return replace(frame, bottom=max(part.rows) + 1, left=left, titles=_titles(sheet, 0, frame.top))


def period_text(sheet: Sheet, row: int, column: int) -> str:
    """A header's cell. In Taiwan, 110 beside 109 or 111 is a year of the Republic."""
    text = sheet.text(row, column)
    if text.isdecimal() and int(text) in REPUBLIC_YEARS:
        filled = [sheet.text(row, index) for index in sheet.filled(row)]
        numbers = [int(one) for one in filled if one.isdecimal()]
        steps = {late - early for early, late in pairwise(numbers)}
        if len(numbers) > 2 and steps in ({1}, {-1}) and _HAN.search(filled[0]):
            return republic_year(text)
    return text


def period_columns(sheet: Sheet, row: int) -> list[int]:
    """The columns that this row heads with periods; none if it is not such a header."""
    columns, periods = [], []
    for column in sheet.filled(row):
        period = split_period(period_text(sheet, row, column))[0]
        if period:
            columns.append(column)
            periods.append(period)
    others = [column for column in sheet.filled(row) if column not in set(columns)]
    strays = sum(is_figure(sheet.cell(row, column)) for column in others)
    if not columns or strays > len(columns) // 4:
        return []
    if len(set(periods)) == 1:
        stub = sheet.text(row, others[0]) if others and others[0] < columns[0] else ""
        return columns if words.PROGRAMME.are(stub) and len(others) <= 2 else []
    stamps = [stamp for period in periods if (stamp := read_period(period))]
    if all(stamp.kind == "number" for stamp in stamps):
        # Figures near 2,000 are no years: they do not step evenly.
        steps = [abs(b.number - a.number) for a, b in pairwise(stamps) if a != b]
        if 2 * sum(step in (1, 2, 5, 10) for step in steps) <= len(steps) and not _stub(sheet, row):
            return []
    return columns


def _stub(sheet: Sheet, row: int) -> bool:
    """Whether the row begins as a header does, with a word such as "Programme"."""
    return any(words.names_labels(sheet.text(row, column)) for column in sheet.filled(row)[:2])


def _is_words(sheet: Sheet, row: int) -> bool:
    cells = [cell for cell in sheet.rows[row] if cell is not None]
    if len(cells) < 2:
        return False
    # The corner may give the year that a table is for.
    dated = len(cells) > 2 and isinstance(cells[0], str) and is_calendar_period(cells[0])
    if any(map(is_figure, cells[dated:])):
        # Programmes that run across may be headed by their codes.
        return len(cells) > 2 and names_only_period(text_of(cells[0]))
    return _stub(sheet, row) or not any(is_missing_word(text_of(cell)) for cell in cells[1:])


def _opens(sheet: Sheet, rows: list[int], position: int, last: Frame | None, length: int) -> bool:
    row = rows[position]
    if (
        last
        and last.period_row is None
        and length < _PREAMBLE_ROWS
        and _is_headed(sheet, row, last)
    ):
        return False
    if last is None or (length == 0 and last.period_row is None):
        return _is_words(sheet, row) or bool(period_columns(sheet, row))
    before = sheet.rows[rows[position - 1]]
    apart = rows[position - 1] < row - 1 or len(before) - before.count(None) == 1
    first = sheet.cell(row, last.left)
    repeated = first is not None and first == sheet.cell(last.top, last.left)
    wider = length < _PREAMBLE_ROWS and len(sheet.filled(row)) > last.right - last.left
    if columns := period_columns(sheet, row):
        plain = len(columns) > 3 or columns[0] == sheet.filled(row)[0]
        even = plain and apart and _counts_up(sheet, row, columns)
        return repeated or wider or even or _stub(sheet, row)
    if not _is_words(sheet, row) or position + 1 == len(rows):
        return False
    if repeated or wider or _stub(sheet, row):
        return True
    headings = [sheet.text(row, column) for column in sheet.filled(row)]
    if not apart or len(set(headings)) < len(headings):
        return False
    if last.period_row is not None:
        # A narrower list may stand under a table of years, and any other has figures to head.
        below = sheet.filled(row + 1)
        figures = [column for column in below if is_figure(sheet.cell(row + 1, column))]
        narrower = len(headings) == len(below) < last.right - last.left - 1
        return narrower or (len(figures) > 1 and figures == sheet.filled(row)[1:])
    again = headings[1:] == [sheet.text(last.top, c) for c in sheet.filled(last.top)[1:]]
    other = any(map(words.mentions_period, headings)) or len(headings) != last.right - last.left
    return again or other


def _is_headed(sheet: Sheet, row: int, last: Frame) -> bool:
    """Under "Year" and "Enrolled", 2020 and 2021 are a year and a figure, and no new header."""
    above = [sheet.text(last.body - 1, column) for column in period_columns(sheet, row)]
    dated = row == last.body or any(map(words.names_period, above))
    return bool(above) and all(above) and dated and not _stub(sheet, row)


def _counts_up(sheet: Sheet, row: int, columns: list[int]) -> bool:
    stamps = [read_period(split_period(sheet.text(row, column))[0]) for column in columns]
    years = [stamp.year for stamp in stamps if stamp]
    return len(set(years)) == max(years) - min(years) + 1


def _header(sheet: Sheet, rows: list[int], position: int) -> Frame:
    top = rows[position]
    # "Plan for 2027" may stand over a column, beside a heading that spans the years below it.
    spanning = _lies_under(sheet, top + 1) and len(period_columns(sheet, top + 1)) > 2 * len(
        period_columns(sheet, top)
    )
    period_row = top if _heads_periods(sheet, top) and not spanning else None
    body = top + 1
    while body - top < _MOST_HEADER_ROWS:
        if body not in sheet.rows:
            if not _under_merged(sheet, top, body + 1):
                break
            body += 1
        if period_row is not None:
            if not _continues(sheet, body, period_row):
                break
        elif _lies_under(sheet, body):
            period_row = body
        elif not (_is_words(sheet, body) or counts_under(sheet, body)):
            break
        body += 1
    if period_row is None and body - top == _MOST_HEADER_ROWS:
        body = top + 1
    filled = [column for row in range(top, body) for column in sheet.filled(row)]
    if period_row is not None and len(above := sheet.filled(top - 1)) == 1:
        over = above[0] >= period_columns(sheet, period_row)[0] and above[0] > 0
        corner = above[0] < min(filled) and words.names_labels(sheet.text(top - 1, above[0]))
        top -= over or corner
    if _numbers_columns(sheet, body):
        body += 1
    first = [sheet.filled(row)[0] for row in rows[position : position + 30] if row >= body]
    spans = [area.right for area in sheet.merged if area.top == period_row]
    return Frame(top, body, body, min(filled + first), max([max(filled) + 1, *spans]), period_row)


def counts_under(sheet: Sheet, row: int) -> bool:
    """Whether it is 1, 2, 3 under one heading such as "Study year", with no label of its own."""
    columns, above = sheet.filled(row), sheet.filled(row - 1)
    counted = [sheet.text(row, column) for column in columns[:3]] == ["1", "2", "3"]
    return counted and columns[0] in above[1:] and columns[1] not in above


def _under_merged(sheet: Sheet, top: int, row: int) -> bool:
    """Whether headings are merged down over an empty row, and reach this row of words."""
    reached = any(top <= area.top < row - 1 and area.bottom > row for area in sheet.merged)
    return reached and row in sheet.rows and _is_words(sheet, row)


def _heads_periods(sheet: Sheet, row: int) -> bool:
    """Not so "Programme, Year, Fee 2020, Fee 2021", whose periods run down."""
    return bool(period_columns(sheet, row)) and not any(
        words.YEAR.are(sheet.text(row, column)) and is_calendar_period(sheet.text(row + 1, column))
        for column in sheet.filled(row)
    )


def _lies_under(sheet: Sheet, row: int) -> bool:
    """Periods under headings that span them. Under a heading each, they are a row of data."""
    columns = period_columns(sheet, row)
    above = {sheet.text(row - 1, column) for column in columns} - {""}
    return bool(columns) and (len(above) < len(columns) or _stub(sheet, row))


def _continues(sheet: Sheet, row: int, period_row: int) -> bool:
    """Whether the row names measures, or terms, under the periods."""
    first = period_columns(sheet, period_row)[0]
    under = [sheet.text(row, column) for column in sheet.filled(row) if column >= first]
    if len(under) < 2 or any(map(is_figure, under)) or all(map(is_missing, under)):
        return False
    corner = sheet.filled(row)[0]
    repeated = sheet.cell(row, corner) == sheet.cell(period_row, corner)
    return corner >= first or repeated or _stub(sheet, row)


def _numbers_columns(sheet: Sheet, row: int) -> bool:
    """Official tables number their columns 1, 2, 3 under the header."""
    columns = sheet.filled(row)
    # A number may span two columns.
    texts = list(dict.fromkeys(sheet.text(row, column).strip("()") for column in columns))
    while texts and len(texts[0]) == 1 and texts[0].isalpha():
        del texts[0]
    counted = len(texts) > 2 and texts == [str(number + 1) for number in range(len(texts))]
    return counted and sheet.text(row + 1, columns[0]) != "2"


def last_row(sheet: Sheet, body: int, end: int) -> int:
    """Just under the last row of figures before `end`, so that notes are left out."""
    rows = sheet.between(body, end)
    while rows:
        row = rows[-1]
        cells = [cell for cell in sheet.rows[row] if cell is not None]
        first = text_of(cells[0])
        if len(cells) > 1:
            attached = len(rows) == 1 or rows[-2] == row - 1
            note = len(cells) < 4 and (is_note(first) or first.endswith(":"))
            note = note or _is_year_title(list(map(text_of, cells)))
            data = any(map(is_figure, cells[1:])) or is_calendar_period(first)
            # Set apart under a column of years, "Places for 2027" begins no year's row.
            dated = not attached and is_calendar_period(sheet.text(rows[-2], sheet.filled(row)[0]))
            note = note or (dated and not is_calendar_period(first))
            marks = all(is_missing(text_of(cell)) for cell in cells[1:])
            if words.is_total(first) or (
                not note and (data or marks or (attached and len(cells) > 2))
            ):
                return row + 1
        elif is_calendar_period(first) and row - 1 in sheet.rows:
            return row + 1
        rows.pop()
    return body


def _is_year_title(texts: list[str]) -> bool:
    """A line such as "Year", "2021" dates the table under it, and is no row of the one above."""
    return len(texts) == 2 and words.YEAR.are(texts[0]) and is_calendar_period(texts[1])


def _titles(sheet: Sheet, top: int, bottom: int) -> tuple[str, ...]:
    lines = [(row, sheet.filled(row)) for row in reversed(sheet.between(top, bottom))]
    cells = ([sheet.text(row, column) for column in columns] for row, columns in lines)
    texts = [" ".join(c) for c in cells if len(c) == 1 or _is_year_title(c)]
    return tuple(words.tidy(text) for text in texts if not is_note(text))


def _side_by_side(sheet: Sheet, frame: Frame) -> Iterator[Frame]:
    """An empty column parts two tables only if the second has periods or labels of its own."""
    heading_row = frame.body - 1 if frame.period_row is None else frame.period_row
    columns = sheet.filled(heading_row)
    left = frame.left
    for before, column in pairwise(columns):
        if column - before > 1 and _begins_table(sheet, frame, heading_row, left, column):
            rows = sheet.between(frame.top, frame.bottom)
            if not any(sheet.column(column - 1, rows)):
                yield _narrowed(sheet, frame, left, column - 1)
                left = column
    yield frame if left == frame.left else _narrowed(sheet, frame, left, frame.right)


def _begins_table(sheet: Sheet, frame: Frame, row: int, left: int, column: int) -> bool:
    sides = [
        [sheet.text(row, index) for index in span]
        for span in (range(left, column), range(column, frame.right))
    ]
    if frame.period_row is None:
        return all(any(map(words.YEAR.are, side)) for side in sides)
    return words.names_labels(sides[1][0]) and all(any(map(is_calendar_period, s)) for s in sides)


def _narrowed(sheet: Sheet, frame: Frame, left: int, right: int) -> Frame:
    above = (
        sheet.text(row, left) for row in reversed(sheet.between(0, frame.period_row or frame.top))
    )
    titles = tuple(words.tidy(text) for text in above if text)[:1]
    return replace(frame, left=left, right=right, titles=titles)
