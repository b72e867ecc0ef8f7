"""A project together with its data."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from core.data.arrays import Ints
from core.data.panel import Panel
from core.project.corrections import corrected
from core.project.labelling import scopes_of
from core.project.meaning.interpretation import Interpretation, interpret
from core.project.meaning.places import places_by_stream
from core.project.merging import registered
from core.project.project import Project
from core.project.questions import Question
from core.project.recipe import Recipe
from core.project.register import Register
from core.project.splits import split
from core.project.spreads import spread


@dataclass(frozen=True, eq=False)
class Study:
    project: Project
    # As read from the sources, before the project's corrections and register.
    imported: Panel

    @cached_property
    def as_read(self) -> Panel:
        """The sources' figures, with parts of a count as a breakdown and study years as columns."""
        return spread(split(self.imported, self.project.split), self.project.spread)

    def deciding(self, project: Project) -> Study:
        """For a project that differs in nothing that the figures or their statuses rest on."""
        study = Study(project, self.imported)
        vars(study).update(
            as_read=self.as_read, figures=self.figures, interpretation=self.interpretation
        )
        return study

    def columns_of(self, name: str) -> tuple[str, ...]:
        """The sources' columns that add up to that variable."""
        counts = self.project.split.counts if self.project.split else ()
        if self.project.spread and name not in (*self.imported.names, *(c.name for c in counts)):
            name = self.project.spread.count
        return next((count.columns for count in counts if count.name == name), (name,))

    @cached_property
    def register(self) -> Register:
        return Register(self.project, self.as_read.streams)

    @cached_property
    def panel(self) -> Panel:
        """The data that every later step sees."""
        panel, project = self.interpretation.panel, self.project
        recipe, decided = project.recipe, project.planning.inputs.places
        if not recipe.targets or not (recipe.cap or decided or recipe.holding("places")):
            return panel
        entrants = [
            n for n in recipe.holding("entrants") if recipe.targets[-1] in recipe.holding("stage")
        ]
        streams = scopes_of(panel, project, panel.streams)
        target, cap = (
            next(iter(entrants), recipe.targets[-1]),
            recipe.cap or _only_places(recipe, entrants),
        )
        places = places_by_stream(panel, target, cap, decided, streams, recipe.horizon)
        return replace(panel, places=places)

    @property
    def statuses(self) -> Ints:
        """The `Status` of each figure of the last target, by the panel's streams and periods."""
        return self.interpretation.statuses[:, : len(self.panel.periods)]

    @property
    def questions(self) -> tuple[Question, ...]:
        """Those about the sources and about the figures, with the notes on both."""
        return (*self.project.questions, *self.interpretation.questions)

    @cached_property
    def interpretation(self) -> Interpretation:
        return interpret(self.figures, self.register)

    @cached_property
    def figures(self) -> Panel:
        """With the user's corrections and register."""
        panel = corrected(self.as_read, self.project.corrections, self.register)
        return registered(panel, self.register)


def _only_places(recipe: Recipe, entrants: list[str]) -> str:
    """Places limit no applicants, but they do limit the entrants that those become."""
    found = recipe.holding("places") if entrants else []
    return found[0] if len(found) == 1 else ""
