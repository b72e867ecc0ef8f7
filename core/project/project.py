"""Everything the user decided. Undo is the previous one of these."""

from __future__ import annotations

from core.project.base import Choice
from core.project.ledger import Ledger, StatedFigure
from core.project.planning import Planning
from core.project.questions import Decision, Question
from core.project.recipe import Recipe
from core.project.season import SeasonChoices
from core.project.sources import Correction, Programme, Source, StatusMark
from core.project.splits import Split
from core.project.spreads import Spread


class Project(Choice):
    sources: tuple[Source, ...] = ()
    # What the last reading asked and noticed, and what it did with every count.
    questions: tuple[Question, ...] = ()
    ledger: Ledger | None = None
    split: Split | None = None
    spread: Spread | None = None
    corrections: tuple[Correction, ...] = ()
    marks: tuple[StatusMark, ...] = ()
    # The answers to questions about the figures. Those about a file are kept with its source.
    decisions: tuple[Decision, ...] = ()
    programmes: tuple[Programme, ...] = ()
    # The counts whose heading says "thousands" or the like, each with its multiplier.
    scales: tuple[tuple[str, int], ...] = ()
    # The office's own figures for a past period, which the plan's must tie out to.
    stated: tuple[StatedFigure, ...] = ()
    recipe: Recipe = Recipe()
    season: SeasonChoices = SeasonChoices()
    planning: Planning = Planning()
