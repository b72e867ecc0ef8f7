"""Planning inputs in tables that are laid out as something else."""

from __future__ import annotations

import numpy as np

from core.importing.parsing.measures import measure_of
from core.project.planning import Cohort
from core.project.study import Study

# No programme keeps more cohorts on its books than this.
_MOST_COHORTS = 8
# What is left of an intake, over that intake. All students are several intakes.
_LEAST_LEFT, _MOST_LEFT = 0.6, 1.1


def with_entry_cohorts(study: Study, origin: int) -> tuple[Study, list[Cohort]]:
    """The students by study year, from a count whose years are those in which they entered.

    Its few years then never pass their intakes, as a count of all students would.
    """
    panel, recipe = study.panel, study.project.recipe
    target = "".join(recipe.targets[-1:])
    names = [n for n in recipe.holding("students", "people") if measure_of(n) == "students"]
    for name in (n for n in names if target in recipe.holding("entrants") and n in panel.names):
        periods, values = panel.periods_with(name), panel.per_stream(name)
        few = 1 < len(periods) <= min(_MOST_COHORTS, len(panel.periods_with(target)) - 1)
        both = np.isfinite(values + panel.per_stream(target))
        if not few or periods[-1] != origin or not both.any() or recipe.factor(name).study_year:
            continue
        if _LEAST_LEFT < values[both].sum() / panel.per_stream(target)[both].sum() < _MOST_LEFT:
            cohorts = [
                Cohort(
                    programme=panel.streams[row],
                    study_year=origin + 1 - panel.periods[at],
                    students=round(values[row, at]),
                )
                for row, at in np.argwhere(values > 0).tolist()
            ]
            recipe = recipe.with_factor(recipe.factor(name).but(holds="people", used=False))
            return study.deciding(study.project.but(recipe=recipe)), cohorts
    return study, []
