"""What a header of one or more rows says about each column."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from core.importing.files.sheets import Sheet
from core.importing.layout.frames import Frame, counts_under, is_figure, period_columns, period_text
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER, names_only_period
from core.importing.parsing.dates import read_period, split_period
from core.importing.parsing.measures import counts_people
from core.importing.parsing.numbers import read_number


@dataclass(frozen=True)
class Heading:
    index: int
    name: str
    period: str = ""
    programme: str = ""


def read_headings(
    sheet: Sheet, frame: Frame, programme_row: int | None = None, whole: bool = False
) -> list[Heading]:
    """With `whole`, every row of the header is part of the names."""
    rows = header_rows(sheet, frame)
    if not rows:
        return [Heading(index, f"#{index + 1}") for index in range(frame.left, frame.right)]
    grid = _spread(sheet, frame, rows)
    if frame.period_row is None and programme_row is None and not whole:
        rows = _telling(sheet, frame, rows)
    headings = []
    for index in range(frame.left, frame.right):
        parts = {row: grid[row].get(index, "") for row in rows}
        period = programme = ""
        if frame.period_row in parts:
            period, parts[frame.period_row] = _period(parts[frame.period_row])
        for row in rows if period else ():
            if parts[row] and _subdivides(parts[row], period):
                period, parts[row] = f"{parts[row]} {period}", ""
            elif names_only_period(parts[row]) or words.SAYS_NOTHING.are(parts[row]):
                parts[row] = ""
        dating = words.mentions_period(ANY_MEMBER.split(" ".join(parts.values()))[1])
        if programme_row in parts and index > frame.left and not dating:
            programme, parts[programme_row] = words.tidy(parts[programme_row]), ""
        name = " ".join(dict.fromkeys(_joined_up(part) for part in parts.values() if part))
        headings.append(Heading(index, name, period, programme))
    headings = _without_actual(headings) if programme_row is None else _changes_joined(headings)
    named = [heading for heading in headings if heading.programme]
    if len({h.programme for h in named}) == len(named) > len({h.name for h in named}) > 1:
        # Each programme has one column, so the words above them only group them, as faculties do.
        return [
            replace(h, name="", programme=h.programme or h.name) if h.index > frame.left else h
            for h in headings
        ]
    if {heading.name for heading in headings if heading.period} == {"X"}:
        # R puts this before a heading that begins with a digit.
        return [replace(h, name="") if h.period else h for h in headings]
    return headings


def _without_actual(headings: list[Heading]) -> list[Heading]:
    """After 2022 and 2023, "2024 actual" is more of the same."""
    names = {heading.name for heading in headings if heading.period}
    plain = {name: words.ACTUAL.split(name)[1] for name in names if words.ACTUAL.within(name)}
    return [
        replace(h, name=plain[h.name]) if h.period and plain.get(h.name) in names else h
        for h in headings
    ]


def _changes_joined(headings: list[Heading]) -> list[Heading]:
    """A column of changes or shares after a programme's column belongs to that programme."""
    joined = headings[:1]
    for heading in headings[1:]:
        follows = joined[-1].programme and not heading.name and words.is_derived(heading.programme)
        joined.append(
            replace(heading, name=heading.programme, programme=joined[-1].programme)
            if follows
            else heading
        )
    return joined


def header_rows(sheet: Sheet, frame: Frame) -> list[int]:
    """The rows that hold a table's headings.

    Without a row of column numbers, and without a line such as "Report, Admissions".
    """
    rows = sheet.between(frame.top, frame.body)
    if len(rows) > 1 and rows[-1] != frame.period_row:
        last = [sheet.cell(rows[-1], column) for column in sheet.filled(rows[-1])]
        cohort = isinstance(last[-1], str) and not read_number(last[-1]) and len(last) > 2
        if is_figure(last[-1]) and not cohort and not counts_under(sheet, rows[-1]):
            rows.pop()
    if frame.period_row is not None and sheet.cell(frame.period_row, frame.left) is not None:
        rows = [r for r in rows if r >= frame.period_row or sheet.cell(r, frame.left) is None]
    return rows


def _period(text: str) -> tuple[str, str]:
    """A heading such as 20255 is meant as a period, and is refused later with its cell."""
    period, rest = split_period(text)
    return (text, "") if not period and re.fullmatch(r"\d[\dOoОо/ -]+", text) else (period, rest)


def _subdivides(part: str, period: str) -> bool:
    stamp = read_period(f"{part} {period}")
    return stamp is not None and stamp.kind in ("term", "quarter", "month")


def _joined_up(text: str) -> str:
    """A word that was broken to fit its cell. Not so "Full- and part-time"."""
    text = words.tidy(re.sub(r"(?<=[^\W\d])-\n\s*(?=[a-zа-я])", "", text))
    whole = re.sub(r"(?<=[^\W\d])- (?=[a-zа-я])", "", text)
    return whole if counts_people(whole) and not counts_people(text) else text


def _spread(sheet: Sheet, frame: Frame, rows: list[int]) -> dict[int, dict[int, str]]:
    """Each heading over all the columns that it spans, merged or not."""
    grid: dict[int, dict[int, str]] = {}
    for row in reversed(rows):
        below = {index for texts in grid.values() for index in texts}
        filled = [index for index in sheet.filled(row) if frame.left <= index < frame.right]
        coded = row != frame.period_row
        texts = {i: sheet.code(row, i) if coded else period_text(sheet, row, i) for i in filled}
        areas = [sheet.merged_at[row, i] for i in filled if (row, i) in sheet.merged_at]
        for area in areas:
            texts |= dict.fromkeys(range(area.left, min(area.right, frame.right)), texts[area.left])
        if not any(area.right - area.left > 1 for area in areas):
            for index in range(frame.left + 1, frame.right):
                starts_group = row != rows[0] and sheet.cell(row - 1, index) is not None
                if index - 1 in texts and {index - 1, index} <= below and not starts_group:
                    texts.setdefault(index, texts[index - 1])
        grid[row] = texts
    if frame.period_row in grid:
        _share_single_name(grid, frame.period_row, period_columns(sheet, frame.period_row))
    return grid


def _share_single_name(grid: dict[int, dict[int, str]], period_row: int, under: list[int]) -> None:
    """One name above the periods, however it is centred, is the name of them all."""
    for row, texts in grid.items():
        names = {texts[index] for index in under if index in texts}
        periods = [grid[period_row].get(index) for index in under]
        if row < period_row and len(names) == 1 and len(set(periods)) == len(periods):
            texts |= dict.fromkeys(under, names.pop())


def _telling(sheet: Sheet, frame: Frame, rows: list[int]) -> list[int]:
    """A row that names every column by itself needs no row of units or of groups."""
    used = {i for row in rows for i in sheet.filled(row) if frame.left <= i < frame.right}
    complete = [row for row in rows if len({sheet.text(row, i) for i in used} - {""}) == len(used)]
    if not complete:
        return rows

    def known(row: int) -> int:
        texts = [sheet.text(row, index) for index in used]
        return sum(words.names_labels(text) + counts_people(text) for text in texts)

    return [max(reversed(complete), key=known)]
