"""Small panels for tests, built straight from arrays."""

import numpy as np

from core.data.panel import Panel, Variable
from core.data.periods import Calendar
from core.project.recipe import Recipe
from core.project.starters import fit_recipe

YEARS = Calendar()


def make_panel(y, start=2000, calendar=YEARS, faculties=None, **factors):
    """`y` and each factor are units by periods, or one series. A factor may be a Variable."""
    y = np.atleast_2d(np.asarray(y, dtype=float))
    variables = [Variable("y", y)] + [
        values
        if isinstance(values, Variable)
        else Variable(name, np.atleast_2d(np.asarray(values, dtype=float)))
        for name, values in factors.items()
    ]
    units = tuple(f"u{number:02}" for number in range(len(y)))
    return Panel(
        units, faculties or ("",) * len(y), calendar, start, tuple(variables), np.isfinite(y)
    )


def make_recipe(panel, **choices):
    return fit_recipe(Recipe(**{"targets": ("y",), **choices}), panel)
