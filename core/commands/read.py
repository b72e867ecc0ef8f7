"""Write what was understood of a file, one value to a row."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

import numpy as np

from core.commands.inputs import add_file, load_study
from core.data.panel import Panel
from core.exporting.csv_file import Value, write_csv
from core.progress import Progress

NAME = "read"


def add_options(parser: argparse.ArgumentParser) -> None:
    add_file(parser, "OUT.csv")


def run(args: argparse.Namespace, progress: Progress) -> None:
    panel = load_study(args, progress, need_target=False).panel
    write_csv(args.out, ("unit", "period", "variable", "value"), value_rows(panel))


def value_rows(panel: Panel) -> Iterator[tuple[Value, ...]]:
    """A value that all programmes share has no unit."""
    periods = [panel.calendar.label(period) for period in panel.periods]
    for variable in panel.variables:
        units = ("",) if len(variable.values) < len(panel.units) else panel.units
        rows, columns = np.nonzero(np.isfinite(variable.values))
        values = variable.values[rows, columns].tolist()
        for row, column, value in zip(rows.tolist(), columns.tolist(), values, strict=True):
            shown = variable.categories[int(value)] if variable.categories else value
            yield units[row], periods[column], variable.name, shown
