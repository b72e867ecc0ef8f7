"""The office's data: streams by periods by variables."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.data.applications import Applications
from core.data.arrays import Bools, Floats, Ints
from core.data.periods import Calendar
from core.data.streams import Label
from core.errors import InputError, Place
from core.text import say


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    # Streams by periods, or a single row where all streams share it. NaN is missing.
    values: Floats
    # For a text variable, the values are positions in this list.
    categories: tuple[str, ...] = ()
    # Where each value came from, in the last axis: its place in `Panel.sheets`, row and column.
    # It is -1 where no cell gave the value.
    cells: Ints | None = None

    @property
    def shared(self) -> bool:
        return len(self.values) == 1

    def shown(self, stream: int, column: int) -> float | str | None:
        value = float(self.values[0 if self.shared else stream, column])
        if np.isnan(value):
            return None
        return self.categories[int(value)] if self.categories else value


@dataclass(frozen=True, eq=False)
class Panel:
    # A table with no programme column has one stream, whose name is empty.
    streams: tuple[str, ...]
    # One for each stream; empty where it has none.
    faculties: tuple[str, ...]
    calendar: Calendar
    # The period of the first column. Columns are consecutive periods.
    start: int
    variables: tuple[Variable, ...]
    # Streams by periods: the stream has a row there, so a NaN is a gap and not "not on offer".
    listed: Bools
    sheets: tuple[str, ...] = ()
    # From the register, for each stream: its last period with an intake, where one is set.
    closes: tuple[int | None, ...] = ()
    # The parts of the streams' names in order, and their attributes.
    labels: tuple[Label, ...] = ()
    # Streams by periods, from the first to the horizon: it takes nobody then, but has not closed.
    paused: Bools | None = None
    # Streams by periods, to the horizon: each stream's places, wherever they were given. Only a
    # study's panel has them.
    places: Floats | None = None
    # The counts within seasons, where the sources have any. They have streams of their own.
    applications: Applications | None = None

    @property
    def programmes(self) -> tuple[str, ...]:
        """For each stream, the programme that it is a stream of."""
        return next((one.members for one in self.labels if one.kind == "programme"), self.streams)

    @property
    def breakdowns(self) -> tuple[Label, ...]:
        return tuple(one for one in self.labels if one.part and one.kind != "programme")

    @property
    def periods(self) -> range:
        return range(self.start, self.start + self.listed.shape[1])

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    def variable(self, name: str) -> Variable:
        if name not in self.names:
            raise InputError(
                say("There is no column {name!q}. There are: {names}.", name=name, names=self.names)
            )
        return self.variables[self.names.index(name)]

    def per_stream(self, name: str) -> Floats:
        return np.broadcast_to(self.variable(name).values, self.listed.shape)

    def periods_with(self, name: str) -> list[int]:
        """The periods in which any stream has a value of that variable."""
        filled = np.isfinite(self.variable(name).values).any(axis=0)
        return [self.start + int(column) for column in np.flatnonzero(filled)]

    def streams_with(self, name: str) -> list[str]:
        filled = np.isfinite(self.per_stream(name)).any(axis=1)
        return [self.streams[row] for row in np.flatnonzero(filled)]

    def place(self, name: str, stream: int, period: int) -> Place | None:
        variable = self.variable(name)
        if variable.cells is None:
            return None
        sheet, row, column = variable.cells[0 if variable.shared else stream, period - self.start]
        return None if sheet < 0 else Place(self.sheets[sheet], int(row), int(column))
