"""Values typed in the app, laid over what the sources say."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from core.data.panel import Panel, Variable
from core.project.factors import DEEPEST_LAG
from core.project.kinds import ADDITIVE
from core.project.project import Project
from core.project.register import Register
from core.project.sources import Correction


def with_corrections(register: Register, typed: Iterable[Correction]) -> Project:
    """The project with these corrections.

    `typed` names programmes as the register does. They are kept under the sources' names.
    """
    new = []
    for one in typed:
        rows = register.members.get(one.stream, ()) if one.stream is not None else ()
        streams = [register.streams[row] for row in rows]
        new.append(one.but(stream=streams[0], also=streams[1:]) if streams else one)
    project = without_corrections(register, new)
    return project.but(corrections=[*project.corrections, *new])


def without_corrections(register: Register, cells: Iterable[Correction]) -> Project:
    gone = {cell_of(one, register) for one in cells}
    project = register.project
    return project.but(
        corrections=[c for c in project.corrections if cell_of(c, register) not in gone]
    )


def cell_of(one: Correction, register: Register) -> tuple[str, str | None, int]:
    """Its variable, programme and period, as the user sees them."""
    return one.variable, None if one.stream is None else register.name_of(one.stream), one.period


def corrected(panel: Panel, corrections: Sequence[Correction], register: Register) -> Panel:
    """A correction whose column or programme has left the sources waits until it is back."""
    if not corrections:
        return panel
    positions = {stream: row for row, stream in enumerate(panel.streams)}
    reach = range(panel.start - DEEPEST_LAG, panel.periods.stop + DEEPEST_LAG)
    texts = {variable.name: bool(variable.categories) for variable in panel.variables}
    found: dict[str, list[tuple[Correction, list[int]]]] = defaultdict(list)
    for one in corrections:
        fits = one.value is None or texts.get(one.variable) == isinstance(one.value, str)
        rows = _rows(one, positions, register)
        if one.variable in texts and fits and one.period in reach and rows is not None:
            found[one.variable].append((one, rows))
    periods = [one.period for group in found.values() for one, _ in group if one.value is not None]
    panel = widened(panel, min([panel.start, *periods]), max([panel.periods[-1], *periods]) + 1)
    additive = register.project.recipe.holding(*ADDITIVE)
    variables = [
        _overlaid(v, found[v.name], panel, additive) if v.name in found else v
        for v in panel.variables
    ]
    return replace(panel, variables=tuple(variables))


def widened(panel: Panel, start: int, stop: int) -> Panel:
    """With empty periods before and after."""
    margins = ((0, 0), (panel.start - start, stop - panel.periods.stop))
    if margins[1] == (0, 0):
        return panel
    variables = tuple(
        replace(
            v,
            values=np.pad(v.values, margins, constant_values=np.nan),
            cells=None
            if v.cells is None
            else np.pad(v.cells, (*margins, (0, 0)), constant_values=-1),
        )
        for v in panel.variables
    )
    return replace(panel, start=start, variables=variables, listed=np.pad(panel.listed, margins))


def _rows(one: Correction, positions: dict[str, int], register: Register) -> list[int] | None:
    """Empty for every programme. A sum that was typed for a merger lapses with the merger."""
    if one.stream is None:
        return []
    name = register.name_of(one.stream)
    if one.stream not in positions:
        return register.members.get(name)
    if any(register.name_of(other) != name for other in one.also):
        return None
    return [positions[stream] for stream in (one.stream, *one.also) if stream in positions]


def _overlaid(
    variable: Variable,
    corrections: list[tuple[Correction, list[int]]],
    panel: Panel,
    additive: Sequence[str],
) -> Variable:
    height = len(panel.streams) if any(rows for _, rows in corrections) else len(variable.values)
    shape = (height, len(panel.periods))
    values = np.broadcast_to(variable.values, shape).copy()
    cells = None if variable.cells is None else np.broadcast_to(variable.cells, (*shape, 3))
    categories = {name: float(code) for code, name in enumerate(variable.categories)}
    for one, rows in corrections:
        if one.period not in panel.periods:
            continue
        value, column = one.value, one.period - panel.start
        if isinstance(value, str):
            value = categories.setdefault(value, float(len(categories)))
        # The figure is the merged programmes' sum, so the others have none, and lack none.
        adds = value is not None and variable.name in additive
        values[rows[1:], column] = np.where(adds & np.isfinite(values[rows[1:], column]), 0, np.nan)
        values[rows[0] if rows else slice(None), column] = np.nan if value is None else value
    return Variable(variable.name, values, tuple(categories), cells)
