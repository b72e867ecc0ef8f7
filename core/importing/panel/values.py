"""One variable's cells as numbers or as categories."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np

from core.data.arrays import Floats
from core.importing.files.sheets import Cell, Uncalculated, text_of
from core.importing.layout.labels import labels_of
from core.importing.panel.records import Records
from core.importing.parsing import words
from core.importing.parsing.measures import measure_of
from core.importing.parsing.numbers import (
    Figure,
    is_error,
    is_missing,
    is_missing_word,
    read_number,
)
from core.importing.problems import MOST_LISTED, Problem, Remedy, UnreadableError
from core.project.questions import answer_options
from core.project.sources import DecimalMark
from core.text import Message, say

_NOT_PLAIN = re.compile(r"[^0-9.eE+\-\n]")
_MARK, _RECURS = re.compile(r"[^\W\d]{1,2}\.?"), 10
_SURE_POINT = re.compile(r"\.(?!\d{3}$)|^[-+]?(?:0|\d{4,})\.", re.MULTILINE)
# Beside 950, 1,234 is over a thousand. Beside 2, it is not. Between these ratios nothing is sure.
_SURELY_THOUSANDS, _SURELY_DECIMALS = 60, 10


@dataclass(frozen=True, eq=False)
class Values:
    numbers: Floats
    categories: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class VariableCells:
    """All the records of one variable."""

    name: str
    records: Records

    @cached_property
    def cells(self) -> list[Cell]:
        return self.records.cells.tolist()

    @cached_property
    def plain(self) -> Floats | None:
        """The quick way, for cells that are numbers as a program writes them."""
        kinds = set(map(type, self.cells))
        if kinds & {datetime, Uncalculated}:
            return None
        if str in kinds:
            text = "\n".join([cell for cell in self.cells if isinstance(cell, str)])
            if _NOT_PLAIN.search(text) or ("." in text and not _SURE_POINT.search(text)):
                return None
        try:
            numbers = np.array(self.cells, dtype=float)
        except ValueError:
            return None
        return None if np.isinf(numbers).any() else numbers

    @cached_property
    def figures(self) -> dict[str, Figure]:
        texts = {cell for cell in self.cells if isinstance(cell, str)}
        return {text: figure for text in texts if (figure := read_number(text))}

    @cached_property
    def marks(self) -> set[DecimalMark]:
        """The decimal marks that the cells show beyond doubt."""
        if self.plain is not None:
            return {"."} if any(isinstance(c, str) and "." in c for c in self.cells) else set()
        return {f.mark for f in self.figures.values() if f.mark and not f.doubtful}

    def first(self, among: Collection[Cell]) -> int:
        return next(position for position, cell in enumerate(self.cells) if cell in among)


def read_values(column: VariableCells, others: Sequence[VariableCells]) -> Values:
    """A variable's cells as numbers or categories.

    The `others` may show which decimal mark the file uses.
    """
    if column.plain is not None:
        return Values(column.plain)
    counts = Counter(column.cells)
    filled = {c: n for c, n in counts.items() if c is not None and not is_missing(text_of(c))}
    broken = {c for c in filled if isinstance(c, Uncalculated) or is_error(text_of(c))}
    numeric = {c for c in filled if isinstance(c, float) or c in column.figures}
    worded = set(filled) - numeric - broken
    if 2 * sum(filled[cell] for cell in numeric) > sum(filled.values()):
        worded -= {cell for cell in worded if _is_mark(cell, [column, *others])}
    numbers, texts = (sum(filled[cell] for cell in kind) for kind in (numeric, worded))
    # A few numbers among words are categories, such as study modes 1, 2 and "mixed".
    if texts > numbers and len(numeric) <= max(3, len(worded) // 2):
        _refuse(column, broken)
        return _categories(column)
    # A rate is a division, which fails by itself where a year had no students.
    undefined = {cell for cell in broken if measure_of(column.name) == "rate"}
    _refuse(column, broken - undefined | worded | {c for c in numeric if c in (np.inf, -np.inf)})
    decimal = _decimal_mark(column, others)
    read: dict[Cell, float] = {text: f.read_with(decimal) for text, f in column.figures.items()}
    read |= {cell: cell for cell in numeric if isinstance(cell, float)}
    _check_percentages(column, read)
    return Values(np.array([read.get(cell, np.nan) for cell in column.cells], dtype=float))


def _is_mark(cell: Cell, columns: Sequence[VariableCells]) -> bool:
    """A letter or two that recur among the numbers are their publisher's mark for "no figure"."""
    lettered = _MARK.fullmatch(text_of(cell))
    return bool(lettered) and sum(one.cells.count(cell) for one in set(columns)) >= _RECURS


def _categories(column: VariableCells) -> Values:
    labels = labels_of([" ".join(text_of(cell).split()) for cell in column.cells])
    # NA is a code among codes, and elsewhere what R writes for a gap.
    coded = all(text.isupper() and len(text) <= 4 for text in labels.present)
    known = [t for t in labels.present if not is_missing_word(t) and (t != "NA" or coded)]
    # In a fixed order, so that the order of the rows changes no forecast.
    ranks = {text: rank for rank, text in enumerate(sorted(known, key=words.fold))}
    numbers = np.array([ranks.get(member, np.nan) for member in labels.members], dtype=float)
    return Values(numbers[labels.codes], tuple(ranks))


def _refuse(column: VariableCells, faulty: Collection[Cell]) -> None:
    if not faulty:
        return
    records = column.records
    source = records.origin(column.first(faulty)).source
    found = [
        position
        for position, cell in enumerate(column.cells)
        if cell in faulty and records.origin(position).source is source
    ]
    edits = [
        records.origin(position).sheet.edit(row, across, "-")
        for position, (row, across) in zip(found, records.places[found, 1:].tolist(), strict=True)
    ]
    answers = []
    if len(edits) > 1:
        label = say("Read all {count} in {name!q} as missing", count=len(edits), name=column.name)
        answers.append(Remedy(label, source.but(edits=[*source.edits, *edits])))
    problems = []
    for position, edit in zip(found[:MOST_LISTED], edits, strict=False):
        alone = Remedy(say("Read it as missing"), source.but(edits=[*source.edits, edit]))
        fault = _fault(column.cells[position], column.name)
        problems.append(Problem(fault, records.place(position), (alone, *answers)))
    raise UnreadableError(*problems)


def _fault(cell: Cell, name: str) -> Message:
    text = text_of(cell)
    if isinstance(cell, Uncalculated):
        return say("This formula was saved without its result. Open the file in Excel and save it.")
    if isinstance(cell, datetime):
        return say(
            "Excel turned a number of {name!q} into the date {date}. Retype it.",
            name=name,
            date=text,
        )
    if is_error(text):
        return say(
            "The cell shows the error {error}. Mend the formula, or clear the cell.", error=text
        )
    return say(
        "{text!q} is not a number, unlike the rest of {name!q}. Type a number, or clear the cell.",
        text=text,
        name=name,
    )


def _decimal_mark(column: VariableCells, others: Sequence[VariableCells]) -> DecimalMark:
    """Is 1,234 one and a bit, or over a thousand? Empty means thousands, whatever the mark."""
    doubtful = {text: figure for text, figure in column.figures.items() if figure.doubtful}
    if not doubtful:
        return ""
    position = column.first(doubtful)
    origin = column.records.origin(position)
    source = origin.source
    if len(column.marks) == 1:
        return min(column.marks)
    if source.decimal:
        return source.decimal
    used = {figure.mark for figure in doubtful.values()}
    if len(used) == 1 and (mark := _by_size(column)) is not None:
        return mark
    measure = measure_of(column.name)
    neighbours = [other for other in others if other.records.origin(0).source is source]
    shown = {mark for other in neighbours for mark in other.marks}
    if len(shown) == 1:
        return min(shown)
    # A column that has both 713 and 2,753 shows what the mark is for in this file.
    thousands = any(_by_size(other) == "" for other in neighbours if other.plain is None)
    if _is_large(column.name) or (thousands and measure != "rate"):
        return ""
    if origin.sheet.separator == "," and len(used) == 1:
        # Where commas part the cells, the decimal mark is the point.
        return "."
    if len(neighbours) == 1 and not measure:
        # A table's only figures are its counts.
        return ""
    figure = doubtful[text_of(column.cells[position])]
    other: DecimalMark = "," if figure.mark == "." else "."
    answers = (
        Remedy(say("It is {number:.0f}", number=figure.value * 1000), source.but(decimal=other)),
        Remedy(
            say("It is about {number:.0f}", number=figure.value), source.but(decimal=figure.mark)
        ),
    )
    text = say(
        "{text!q} may be in thousands or have decimals.", text=text_of(column.cells[position])
    )
    marks = ["comma", "point"] if other == "," else ["point", "comma"]
    option = answer_options("decimal", {m: a.label for m, a in zip(marks, answers, strict=True)})
    raise UnreadableError(Problem(text, column.records.place(position), answers, option))


def _is_large(name: str) -> bool:
    """People and money, which run into thousands and seldom have three decimals."""
    return measure_of(name) not in ("", "rate", "factor") and words.fold(name) != "y"


def _by_size(column: VariableCells) -> DecimalMark | None:
    """From the figures that are beyond doubt. None where they do not settle it."""
    doubtful = [figure for figure in column.figures.values() if figure.doubtful]
    sure = [cell for cell in column.cells if isinstance(cell, float)]
    sure += [figure.value for figure in column.figures.values() if not figure.doubtful]
    sizes = np.abs([value for value in sure if value])
    if not doubtful or not sizes.size:
        return None
    small = np.abs([figure.value for figure in doubtful])
    if np.median(sizes) > _SURELY_THOUSANDS * np.median(small):
        return ""
    whole = not (sizes % 1).any()
    if whole and sizes.max() > _SURELY_THOUSANDS * small.min():
        # Whole numbers that run up towards 1,000, where the others begin.
        return ""
    if whole and _is_large(column.name):
        # A small programme has 40 applicants beside a large one's 4,120.
        return None
    return doubtful[0].mark if np.median(sizes) < _SURELY_DECIMALS * np.median(small) else None


def _check_percentages(column: VariableCells, read: dict[Cell, float]) -> None:
    """12% among figures such as 11.5 would be read a hundred times too small."""
    marked: set[Cell] = {text for text, figure in column.figures.items() if figure.percent}
    sizes = [[abs(v) for c, v in read.items() if (c in marked) == kind] for kind in (True, False)]
    if all(sizes) and np.median(sizes[1]) > max(1.0, 20 * np.median(sizes[0])):
        text = say(
            "Some of {name!q} has a per cent sign and some not. Write it all alike.",
            name=column.name,
        )
        raise UnreadableError(Problem(text, column.records.place(column.first(marked))))
