"""A table as a long list: each figure with its labels, its period and its variable."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.data.arrays import Bools, Floats, Ints
from core.data.streams import stream_name
from core.errors import Place
from core.importing.files.grid import Objects
from core.importing.files.sheets import Sheet
from core.importing.layout.labels import Labels, constant, joined, stacked
from core.importing.parsing.numbers import rough_numbers
from core.importing.parsing.words import fold
from core.project.meaning.inquiry import Inquiry
from core.project.sources import Role, Source, Table

PART_ROLES: tuple[Role, ...] = ("programme", "breakdown", "summed")


@dataclass(frozen=True, eq=False)
class Origin:
    source: Source
    sheet: Sheet
    table: Table
    # Where the questions about it go. Those of a trial reading go nowhere.
    inquiry: Inquiry = field(default_factory=Inquiry)


@dataclass(frozen=True, eq=False)
class Dimension:
    name: str
    role: Role
    labels: Labels

    def take(self, chosen: Ints | Bools) -> Dimension:
        return replace(self, labels=self.labels.take(chosen))


@dataclass(frozen=True, eq=False)
class Records:
    """The figures of some tables, in long form.

    Every array has one entry for each figure, in the order in which the sheets have them.
    """

    origins: tuple[Origin, ...]
    # The parts of a stream's name in order, and its attributes.
    dimensions: tuple[Dimension, ...]
    periods: Labels
    variables: Labels
    cells: Objects
    # Its position in `origins`, its row and its column.
    places: Ints
    # The sheet says that its row is a total; hints at that; or says that it is part of another.
    stated: Bools
    hinted: Bools
    partial: Bools

    def __len__(self) -> int:
        return len(self.cells)

    def take(self, chosen: Ints | Bools) -> Records:
        return Records(
            self.origins,
            tuple(dimension.take(chosen) for dimension in self.dimensions),
            self.periods.take(chosen),
            self.variables.take(chosen),
            self.cells[chosen],
            self.places[chosen],
            self.stated[chosen],
            self.hinted[chosen],
            self.partial[chosen],
        )

    def having(self, *roles: Role) -> list[Dimension]:
        return [dimension for dimension in self.dimensions if dimension.role in roles]

    def named(self, *roles: Role) -> Labels:
        parts = [dimension.labels for dimension in self.having(*roles)]
        return joined(parts, stream_name) if parts else constant("", len(self))

    @cached_property
    def streams(self) -> Labels:
        return self.named("programme", "breakdown")

    @cached_property
    def numbers(self) -> Floats:
        return rough_numbers(self.cells)

    def origin(self, entry: int) -> Origin:
        return self.origins[self.places[entry, 0]]

    def place(self, entry: int) -> Place:
        return self.origin(entry).sheet.place(*self.places[entry, 1:])

    def period_place(self, entry: int) -> Place:
        return self._heading_place(entry, self.origin(entry).table.period_row, "period")

    def label_place(self, entry: int) -> Place:
        return self._heading_place(entry, self.origin(entry).table.programme_row, "programme")

    def _heading_place(self, entry: int, heading_row: int | None, role: Role) -> Place:
        """Above the figure if a row holds such headings, and otherwise beside it."""
        origin, (_, row, column) = self.origin(entry), self.places[entry]
        if heading_row is not None:
            return origin.sheet.place(heading_row, column)
        return origin.sheet.place(row, (origin.table.having(role) or origin.table.columns)[0].index)


def stack(tables: Sequence[Records]) -> Records:
    """Several tables' records as one.

    Dimensions are matched by role and heading; the programme whatever its heading.
    """
    if len(tables) == 1:
        return tables[0]
    keyed = [_by_key(table) for table in tables]
    first = {key: dimension for own in reversed(keyed) for key, dimension in own.items()}
    dimensions = [
        replace(
            first[key],
            labels=stacked(
                [
                    own[key].labels if key in own else constant("", len(table))
                    for own, table in zip(keyed, tables, strict=True)
                ]
            ),
        )
        for key in dict.fromkeys(key for own in keyed for key in own)
    ]
    starts = np.cumsum([0, *(len(table.origins) for table in tables)])
    return Records(
        tuple(origin for table in tables for origin in table.origins),
        tuple(dimensions),
        stacked([table.periods for table in tables]),
        stacked([table.variables for table in tables]),
        np.concatenate([table.cells for table in tables]),
        np.concatenate(
            [t.places + np.array([n, 0, 0]) for t, n in zip(tables, starts, strict=False)]
        ),
        np.concatenate([table.stated for table in tables]),
        np.concatenate([table.hinted for table in tables]),
        np.concatenate([table.partial for table in tables]),
    )


def _by_key(table: Records) -> dict[tuple[Role, str, int], Dimension]:
    found: dict[tuple[Role, str, int], Dimension] = {}
    for one in table.dimensions:
        name = fold(one.name) if one.role == "attribute" else ""
        found[one.role, name, sum(key[:2] == (one.role, name) for key in found)] = one
    return found
