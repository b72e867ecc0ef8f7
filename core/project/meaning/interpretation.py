"""From the figures as they were typed to the panel that is learnt from."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from core.data.arrays import Floats, Ints
from core.data.panel import Panel, Variable
from core.data.statuses import Status
from core.project.kinds import HEADCOUNTS, NO_INTAKE
from core.project.meaning.inquiry import Inquiry
from core.project.meaning.jumps import in_one_unit, in_whole_students, without_placeholders
from core.project.meaning.slips import slips
from core.project.meaning.statuses import Statuses, is_intake, statuses_of
from core.project.meaning.unfinished import unfinished_periods
from core.project.project import Project
from core.project.questions import Question
from core.project.recipe import Recipe
from core.project.register import Register


@dataclass(frozen=True, eq=False)
class Interpretation:
    # A target's figure that is not counted is NaN here.
    panel: Panel
    # Of the last target, by streams and periods up to the horizon.
    statuses: Ints
    questions: tuple[Question, ...] = ()


def interpret(figures: Panel, register: Register) -> Interpretation:
    project, recipe = register.project, register.project.recipe
    numeric = {variable.name for variable in figures.variables if not variable.categories}
    if not recipe.targets or not numeric >= set(recipe.targets):
        return Interpretation(
            figures, np.where(figures.listed, Status.MISSING, Status.NOT_ON_OFFER)
        )
    inquiry, found = Inquiry(project.decisions), dict[str, Statuses]()
    marks = _marks(figures, register)
    for name in reversed(recipe.targets):
        calm, slipped = _without_slips(figures, name, recipe, inquiry)
        own = slipped | ({} if found else marks)
        found[name] = statuses_of(calm, name, recipe, own, inquiry)
    width, main = len(figures.periods), found[recipe.targets[-1]]
    status = main.of[:, :width]
    counted = {
        name: np.where(
            one.of[:, :width] == Status.COUNTED, np.nan_to_num(figures.per_stream(name)), np.nan
        )
        for name, one in found.items()
    }
    for name, scale in project.scales:
        if name in counted:
            counted[name] = in_whole_students(name, counted[name], scale, inquiry)
    intake = counted[recipe.targets[-1]]
    if not is_intake(figures, intake) and not marks:
        return Interpretation(figures, main.of)
    origin = int(np.flatnonzero(np.isfinite(intake).any(axis=0)).max(initial=0))

    def meant(variable: Variable) -> Variable:
        if variable.name in counted:
            return _with_values(variable, counted[variable.name])
        if variable.categories or not is_intake(figures, intake):
            return variable
        values = _factor(figures, project, variable, intake, status, origin, inquiry)
        return replace(variable, values=values)

    listed = figures.listed & ~(
        np.isfinite(figures.per_stream(recipe.targets[-1])) & (status == Status.NOT_ON_OFFER)
    )
    listed[:, origin] = status[:, origin] != Status.NOT_ON_OFFER
    variables = tuple(map(meant, figures.variables))
    paused = main.paused if main.paused.any() else None
    panel = replace(figures, variables=variables, listed=listed, paused=paused)
    return Interpretation(panel, main.of, tuple(inquiry.questions))


def _without_slips(
    figures: Panel, name: str, recipe: Recipe, inquiry: Inquiry
) -> tuple[Panel, dict[tuple[int, int], Status]]:
    """The figures to judge statuses by, so that one slip raises one question; and the slips."""
    values = figures.per_stream(name)
    if not is_intake(figures, values) or name in recipe.holding(*NO_INTAKE):
        return figures, {}
    guides = [n for n in recipe.holding("places", "stage", "entrants") if n in figures.names]
    along = np.array([figures.per_stream(n) for n in guides if n != name])
    kept = np.where(np.isin(figures.periods, recipe.excluded), np.nan, values)
    calm, slipped = slips(_having(figures, name, kept), name, along, inquiry)
    cells = {(int(row), int(at)): Status.MISSING for row, at in np.argwhere(slipped)}
    return _having(figures, name, np.where(np.isnan(kept), values, calm)), cells


def _having(panel: Panel, name: str, values: Floats) -> Panel:
    variables = (_with_values(v, values) if v.name == name else v for v in panel.variables)
    return replace(panel, variables=tuple(variables))


def _with_values(variable: Variable, values: Floats) -> Variable:
    cells = variable.cells
    cells = None if cells is None else np.broadcast_to(cells, (*values.shape, 3))
    return replace(variable, values=values, cells=cells)


def _marks(figures: Panel, register: Register) -> dict[tuple[int, int], Status]:
    """One lapses when its figure changes: a count that was partial has then been finished."""
    project = register.project
    rows = {stream: row for row, stream in enumerate(figures.streams)} if project.marks else {}
    target, width = figures.variable(project.recipe.targets[-1]), len(figures.periods)
    marks: dict[tuple[int, int], Status] = {}
    for mark in project.marks:
        row, column = rows.get(register.name_of(mark.stream)), mark.period - figures.start
        if row is not None and 0 <= column < width + project.recipe.horizon:
            figure = target.shown(row, column) if column < width else None
            marks |= {(row, column): mark.status} if figure == mark.figure else {}
    return marks


def _factor(
    figures: Panel,
    project: Project,
    variable: Variable,
    intake: Floats,
    status: Ints,
    origin: int,
    inquiry: Inquiry,
) -> Floats:
    name, values = variable.name, variable.values.copy()
    # The zeros of a row that is still to come, or of a closed programme, are all placeholders.
    void = np.isin(status, (Status.PLANNED, Status.NOT_ON_OFFER))
    void &= figures.per_stream(project.recipe.targets[-1]) == 0
    if (values[values > 0] >= 2).any():
        values[(values == 0) & (void.all(axis=0) if variable.shared else void)] = np.nan
    if any(factor.name == name and not factor.used for factor in project.recipe.factors):
        # Nothing hangs on it, so nothing is asked.
        inquiry = Inquiry(())
    students = np.nansum(intake[:, max(origin + 1 - figures.calendar.season, 0) :], axis=1)
    weights = np.ones(1) if variable.shared else students / (students.sum() or 1)
    people = name in project.recipe.holding(*HEADCOUNTS)
    if people and name != project.recipe.cap and is_intake(figures, values):
        # Up to the last counted intake, whatever leads to it is complete too.
        ahead = unfinished_periods(figures, name, values, inquiry, origin + 1)
        values[:, list(ahead)] = np.nan
    values = without_placeholders(figures, name, values, weights, origin, inquiry)
    return in_one_unit(figures, name, values, weights, origin, people, inquiry)
