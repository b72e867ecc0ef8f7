"""Small panels for tests, built straight from arrays."""

import csv

import numpy as np

from core.data.panel import Panel, Variable
from core.data.periods import Calendar
from core.importing.panel.kinds import kind_of_figures
from core.project.planning import Planning
from core.project.project import Project
from core.project.recipe import Recipe
from core.project.starters import fit_recipe
from core.project.study import Study

YEARS = Calendar()


def make_panel(y, start=2000, calendar=YEARS, faculties=None, **factors):
    """`y` and each factor are streams by periods, or one series. A factor may be a Variable."""
    y = np.atleast_2d(np.asarray(y, dtype=float))
    variables = [Variable("y", y)] + [
        values
        if isinstance(values, Variable)
        else Variable(name, np.atleast_2d(np.asarray(values, dtype=float)))
        for name, values in factors.items()
    ]
    streams = tuple(f"u{number:02}" for number in range(len(y)))
    return Panel(
        streams, faculties or ("",) * len(y), calendar, start, tuple(variables), np.isfinite(y)
    )


def make_recipe(panel, **choices):
    return fit_recipe(Recipe(**{"targets": ("y",), **choices}), panel)


def make_study(panel, planning=None, **choices):
    recipe = make_recipe(panel, **choices)
    for one in panel.variables:
        recipe = recipe.with_factor(recipe.factor(one.name).but(holds=kind_of_figures(one, panel)))
    project = Project(recipe=recipe, planning=planning or Planning())
    return Study(project, panel)


def wandering(seed, streams=5, periods=14, size=200, step=0.05):
    """Counts that drift, with nothing to learn from."""
    random = np.random.default_rng(seed)
    return np.round(size * np.exp(random.normal(0, step, (streams, periods)).cumsum(axis=1)))


def driven(seed, lag=3, strength=1.0, streams=6, periods=18):
    """The target, and the factor whose value `lag` periods earlier moves it."""
    random = np.random.default_rng(seed)
    x = 100 * np.exp(random.normal(0, 0.12, (streams, periods + lag)))
    level = random.uniform(200, 600, (streams, 1)) * (x[:, :periods] / 100) ** strength
    return np.round(level * np.exp(random.normal(0, 0.015, level.shape))), x[:, lag:]


def write_table(path, panel):
    """As a long CSV table, the way an analyst would."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["unit", "year", *panel.names])
        for row, stream in enumerate(panel.streams):
            for column, period in enumerate(panel.periods):
                values = [variable.shown(row, column) for variable in panel.variables]
                writer.writerow([stream, panel.calendar.label(period), *values])
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
