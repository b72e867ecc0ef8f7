"""A table's counts as one row for each series, which is what its arithmetic is checked on."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.arrays import Bools, Ints
from core.errors import Place
from core.importing.files.limits import check_cells
from core.importing.layout.labels import combined, firsts
from core.importing.panel.records import PART_ROLES, Dimension, Origin, Records
from core.importing.panel.sums import RowFigures
from core.importing.parsing import words
from core.importing.parsing.measures import counts_students, is_rate_or_price, measure_of
from core.project.sources import digest

# More observations than this add no certainty, and only cost time.
_ENOUGH = 60


@dataclass(frozen=True, eq=False)
class RowSeries:
    """In the order in which they stand. Two rows with the same labels are two series."""

    records: Records
    figures: RowFigures
    # For each record, its series; and for each series, its first record.
    of_record: Ints
    first: Ints
    # Series by observations: the record that gave the figure, or -1.
    sources: Ints

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def dimensions(self) -> list[Dimension]:
        return [dimension.take(self.first) for dimension in self.records.dimensions]

    @cached_property
    def parts(self) -> list[Dimension]:
        return [dimension for dimension in self.dimensions if dimension.role in PART_ROLES]

    @cached_property
    def said(self) -> dict[Dimension, Bools]:
        """The series that each dimension calls a total. A label that all have says nothing."""
        said = {one: one.labels.where(words.is_total) for one in self.dimensions}
        return {one: rows & (not rows.all()) for one, rows in said.items()}

    @cached_property
    def stated(self) -> Bools:
        return np.any([self.records.stated[self.first], *self.said.values()], axis=0)

    @cached_property
    def hinted(self) -> Bools:
        hints = [self.records.hinted[self.first]]
        for part in self.parts:
            hints.append(part.labels.codes == 0)
            if part.role == "programme" and (named := part.labels.where(_hints)).mean() < 0.5:
                hints.append(named)
        return np.any(hints, axis=0)

    @cached_property
    def names(self) -> list[str]:
        return self.records.named(*PART_ROLES).take(self.first).texts

    def title(self, row: int) -> str:
        """Empty for a row with no label, whose name is only carried down from the row above."""
        carried = row > 0 and self.hinted[row] and self.names[row] == self.names[row - 1]
        return "" if carried else self.names[row]

    @cached_property
    def keys(self) -> list[str]:
        """What each is known by in a later reading: its labels, and which of that name it is."""
        seen, keys = Counter[str](), []
        for name in map(words.fold, self.names):
            seen[name] += 1
            keys.append(digest(f"{name} {seen[name]}"))
        return keys

    def origin(self, row: int) -> Origin:
        return self.records.origin(self.first[row])

    def place(self, row: int) -> Place:
        return self.records.label_place(self.first[row])

    def period(self, observation: int) -> str:
        return self.records.periods[self.sources[:, observation].max()]

    def key(self, dimensions: list[Dimension]) -> Ints:
        return combined(np.zeros(len(self), np.int64), *(one.labels.codes for one in dimensions))

    def summed(self, groups: Ints, rows: Bools) -> RowFigures:
        """The figures of those rows, added up by group."""
        sums = np.zeros((groups.max() + 1, self.figures.values.shape[1]))
        known = np.zeros(sums.shape, dtype=bool)
        np.add.at(sums, groups[rows], self.figures.added[rows])
        np.logical_or.at(known, groups[rows], np.isfinite(self.figures.values[rows]))
        return RowFigures(np.where(known, sums, np.nan), self.figures.variables)


def _hints(label: str) -> bool:
    return words.WHOLE.begin(label) or words.FACULTY.begin(label)


def series_of(records: Records) -> RowSeries:
    labels = combined(
        np.zeros(len(records), np.int64), *(d.labels.codes for d in records.dimensions)
    )
    observations = combined(records.variables.codes, records.periods.codes)
    found = combined(labels, _occurrences(combined(labels, observations), records.places))
    order = _in_order(found)
    of_record = np.argsort(order)[found]
    counted = _counts(records)
    columns = combined(observations[counted])
    shape = (len(order), int(columns.max(initial=0)) + 1)
    check_cells(shape[0] * shape[1], records.origins[0].source.name)
    sources = np.full(shape, -1)
    sources[of_record[counted][::-1], columns[::-1]] = np.flatnonzero(counted)[::-1]
    values = np.append(records.numbers, np.nan)[sources]
    variables = records.variables.codes[counted][firsts(columns)] if counted.any() else [0]
    by_variable = np.argsort(variables, kind="stable")
    figures = RowFigures(values[:, by_variable].clip(0), np.asarray(variables)[by_variable])
    return RowSeries(records, figures, of_record, firsts(found)[order], sources[:, by_variable])


def _occurrences(keys: Ints, places: Ints) -> Ints:
    """For each record, how many earlier rows have its key."""
    lines = combined(keys, places[:, 0], places[:, 1])
    own = keys[firsts(lines)]
    order = np.argsort(own, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(own)) - own[order].searchsorted(own[order])
    return ranks[lines]


def _in_order(series: Ints) -> Ints:
    """A series that first comes in a later year takes its place after the row above it."""
    after: dict[int, int | None] = {0: None}
    for new, above in enumerate(series[firsts(series)[1:] - 1].tolist(), 1):
        after[new], after[above] = after[above], new
    order = [0]
    while (following := after[order[-1]]) is not None:
        order.append(following)
    return np.array(order)


def _counts(records: Records) -> Bools:
    """The records of the variables that are likeliest to add up."""
    variables, numbers = records.variables, records.numbers
    size = len(variables.members)
    filled = np.bincount(variables.codes, np.isfinite(numbers), size)
    odd = np.bincount(variables.codes, (numbers < 0) | (numbers % 1 > 0), size)

    def rank(code: int) -> int:
        name = variables.members[code]
        if is_rate_or_price(name) or not filled[code]:
            return 0
        return 3 if counts_students(name) else 1 + (not odd[code] and measure_of(name) != "births")

    ranks = np.array([rank(code) for code in range(size)])
    most = max(_ENOUGH // max(len(records.periods.present), 1), 3)
    best = np.flatnonzero(ranks == max(ranks.max(), 1))
    return np.isin(variables.codes, best[np.argsort(-filled[best], kind="stable")[:most]])
