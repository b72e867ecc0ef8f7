"""The delay line's table laid out in columns, for the Lags page and for Excel alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats, Ints
from core.data.snapshot import Snapshot
from core.factors.encoding import encode
from core.lags.delay_line import delay
from core.lags.outcomes import with_entered
from core.lags.pictures import as_entered, shifted
from core.lags.result import Lags
from core.models.history import history_of
from core.models.training_table import (
    InputGroup,
    TrainingTable,
    factor_group,
    may_enter,
    training_table,
)
from core.project.recipe import Recipe
from core.text import Text, say


@dataclass(frozen=True, eq=False)
class ListedColumn:
    title: Text
    values: Sequence[str] | Floats
    # For a category's codes: the text of each.
    names: tuple[str, ...] = ()
    # For a factor: the delay line's provenance of each value.
    provenance: Ints | None = None


def table_for(snapshot: Snapshot, recipe: Recipe, lags: Lags) -> TrainingTable:
    """The table that the models are given. Only the factors that may enter it are encoded."""
    variables = {variable.name: variable for variable in snapshot.factors}
    factors = [
        encode(variables[found.factor], factor, snapshot)
        for found in lags.factors
        if may_enter(found, factor := recipe.factor(found.factor)) or factor.is_outcome
    ]
    return training_table(history_of(snapshot), factors, with_entered(lags, factors))


def listed_columns(
    table: TrainingTable, snapshot: Snapshot, moved: Sequence[tuple[str, int]] = ()
) -> list[ListedColumn]:
    """The delay line's table, column by column.

    `moved` is the regression's lag vector. A lag of its own choosing gets columns too.
    """
    streams, columns = table.streams, table.columns + snapshot.now + 1 - table.history.periods
    labels = {column: snapshot.calendar.label(snapshot.start + column) for column in set(columns)}
    target, delayed = snapshot.target_name, [g.delayed for g in table.groups if g.delayed]
    sources, held = {d.name: d.source for d in delayed}, {(d.name, d.lag) for d in delayed}
    further = [
        factor_group(table.history, delay(sources[name], lag))
        for name, lag in moved
        if (name, lag) not in held
    ]
    groups = sorted([*table.groups, *further], key=lambda group: not group.delayed)
    return [
        ListedColumn(say("Programme"), [snapshot.streams[stream] for stream in streams]),
        ListedColumn(snapshot.calendar.words.title, [labels[column] for column in columns]),
        ListedColumn(f"{target} (t)", snapshot.target[streams, columns]),
        ListedColumn(f"{target} (t − 1)", snapshot.target[streams, columns - 1]),
        ListedColumn(say("{input}, change", input=f"{target} (t)"), table.outcomes),
        *(one for group in groups for one in _of_group(table, snapshot, group, columns)),
        ListedColumn(say("Weight"), table.weights),
    ]


def _of_group(
    table: TrainingTable, snapshot: Snapshot, group: InputGroup, columns: Ints
) -> Iterator[ListedColumn]:
    """A factor as it was entered, then its inputs."""
    provenance = None
    if delayed := group.delayed:
        variable = next(v for v in snapshot.factors if v.name == delayed.name)
        own = shifted(variable, as_entered(variable, delayed.source.factor, snapshot), delayed.lag)
        rows = table.streams * (not variable.shared)
        entered = own.provenance[rows, columns]
        yield ListedColumn(group.name, own.values[rows, columns], variable.categories, entered)
        # A change is no surer than the less sure of its two values.
        provenance = np.maximum(entered, own.provenance[rows, columns - 1])
    for name, values in zip(group.inputs, table.inputs([group]), strict=True):
        yield ListedColumn(name, values, provenance=provenance)
