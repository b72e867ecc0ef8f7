"""The rows of a table: which hold figures, and the labels that each stands under."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from core.data.arrays import Bools, Ints
from core.data.streams import stream_name
from core.importing.files.sheets import Cell, Sheet, text_of
from core.importing.layout.frames import is_figure, is_note
from core.importing.layout.labels import Labels, count_distinct, factorize, firsts, joined, spelled
from core.importing.parsing import words
from core.importing.parsing.breakdowns import kind_of_member
from core.project.sources import Table

# Enough rows to tell what a column holds.
_SAMPLE = 3000


@dataclass(frozen=True, eq=False)
class Body:
    sheet: Sheet
    rows: Ints
    # For each row, the heading between the rows that it comes under, or nothing.
    sections: Labels
    # The rows that come straight after a line such as "of which:".
    parts: Bools
    # By row and column: long names that begin on the line above.
    wrapped: Mapping[tuple[int, int], str]
    _known: dict[int, Labels] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def sample(self) -> Body:
        if len(self) <= _SAMPLE:
            return self
        at = np.sort(np.random.default_rng(0).choice(len(self), _SAMPLE, replace=False))
        return Body(self.sheet, self.rows[at], self.sections.take(at), self.parts[at], self.wrapped)

    def cells(self, column: int) -> list[Cell]:
        return self.sheet.column(column, self.rows)

    def texts(self, column: int) -> Labels:
        """As the cells spell them, for periods."""
        codes, distinct = factorize(self.cells(column))
        return spelled(list(map(text_of, distinct)), codes)

    def labels(self, column: int) -> Labels:
        """A column's texts.

        Without footnote marks, and as they were typed where Excel made numbers of them.
        """
        if column not in self._known:
            cells = self.cells(column)
            for (row, index), text in self.wrapped.items():
                if index == column and row in self.rows:
                    cells[int(self.rows.searchsorted(row))] = text
            codes, distinct = factorize(cells)
            rows = self.rows[firsts(codes)].tolist()
            texts = [
                words.tidy(cell if isinstance(cell, str) else self.sheet.code(row, column))
                for row, cell in zip(rows, distinct, strict=True)
            ]
            self._known[column] = spelled(texts, codes)
        return self._known[column]

    def carried(self, column: int, labels: Labels, fresh: Bools | None = None) -> Labels:
        """A label written once stands for the rows below it, but not past a `fresh` row.

        Where labels are written on every row, a blank is an omission and stays one.
        """
        positions = np.arange(len(self))
        dittos = labels.where(lambda text: len(text) < 8 and words.DITTO.are(text))
        codes = labels.codes[np.maximum.accumulate(np.where(dittos, 0, positions))]
        blank = codes == 0
        if not blank.any():
            return Labels(labels.members, codes)
        repeated = np.count_nonzero(~blank[1:] & (codes[1:] == codes[:-1]))
        stops = ~blank if fresh is None else ~blank | fresh
        above = np.maximum.accumulate(np.where(stops, positions, 0))
        carried = codes[above] if repeated <= blank.sum() // 4 else codes.copy()
        for area in self.sheet.merged:
            if area.left == column and area.bottom > area.top + 1:
                first, last = self.rows.searchsorted((area.top, area.bottom))
                if first < last:
                    carried[first:last] = codes[first]
        return Labels(labels.members, carried)

    def nested(self, columns: Sequence[int]) -> list[Labels]:
        """Columns from left to right. A blank form under a new programme is not the last one's."""
        found: list[Labels] = []
        fresh = np.zeros(len(self), dtype=bool)
        for column in columns:
            own = self.labels(column)
            # A column that is blank where a new group begins is not one of labels written once.
            sparse = bool(found) and (fresh & (own.codes == 0)).sum() > fresh.sum() / 2
            written = self.labels(columns[len(found) - 1]).codes > 0 if sparse else False
            # A total that closes its group, with no label after it, stands for no row below.
            inner = [self.labels(c).codes > 0 for c in columns[len(found) + 1 :]]
            closing = own.where(words.is_total) & ~np.any(inner, axis=0) & bool(inner)
            closing &= 2 * closing.sum() > np.count_nonzero(own.codes)
            found.append(self.carried(column, own, fresh | written | np.roll(closing, 1)))
            fresh = fresh | (np.diff(found[-1].codes, prepend=-1) != 0)
        return found


def read_body(sheet: Sheet, rows: range, columns: range, figures: Collection[int] = ()) -> Body:
    """A table's rows under its header.

    A row with a single cell is a heading, unless that is a figure in one of `figures`.
    """
    numbers = np.array(sheet.between(rows.start, rows.stop), np.int64)
    counts = sheet.filled_counts(numbers, columns.start, columns.stop)
    kept, parts = counts > 0, np.zeros(len(numbers) + 1, dtype=bool)
    headings, wrapped = dict[int, str](), dict[tuple[int, int], str]()
    small = cache(lambda column: _share_in_small_letters(sheet, numbers, column))
    for position in np.flatnonzero(counts == 1).tolist():
        row = int(numbers[position])
        index = next(index for index in sheet.filled(row) if index in columns)
        if index in figures and is_figure(sheet.cell(row, index)):
            continue
        kept[position] = False
        text, below = sheet.text(row, index), sheet.text(row + 1, index)
        if words.PART.are(text):
            parts[position + 1] = True
        elif _runs_on(text, below) and small(index) < 1 / 3:
            wrapped[row + 1, index] = f"{text} {below}"
        elif not is_note(text):
            headings[position] = words.tidy(text).rstrip(":")
    sections = _sections(headings, len(numbers)).take(kept)
    return Body(sheet, numbers[kept], sections, parts[:-1][kept], wrapped)


def _sections(headings: Mapping[int, str], length: int) -> Labels:
    """A heading straight above another is part of the section's name, where the lower recurs."""

    def under(chosen: Mapping[int, str]) -> Labels:
        codes = np.searchsorted(list(chosen), np.arange(length), side="right")
        return spelled(["", *chosen.values()], codes)

    inner = under(headings)
    if not headings:
        return inner
    outer = under({at: text for at, text in headings.items() if at + 1 in headings})
    lowest = np.array([at for at in headings if at + 1 not in headings], np.int64)
    own, both = inner.codes[lowest], (inner.codes[lowest], outer.codes[lowest])
    recurs = count_distinct(*both) > count_distinct(own)
    return joined([outer, inner], stream_name) if recurs else inner


def _runs_on(text: str, below: str) -> bool:
    heading = text.endswith(":") or words.FACULTY.within(text) or is_note(text)
    own = words.PART.begin(below) or words.is_total(below) or kind_of_member(below) != "other"
    return text[0].isupper() and below.partition(" ")[0].islower() and not (heading or own)


def _share_in_small_letters(sheet: Sheet, rows: Ints, column: int) -> float:
    return sum(text_of(cell)[:1].islower() for cell in sheet.column(column, rows)) / len(rows)


def body_of(sheet: Sheet, table: Table) -> Body:
    figures = {column.index for column in table.having("period", "value")}
    return read_body(
        sheet, range(table.body, table.bottom), range(table.left, table.right), figures
    )
