"""A study in a sentence."""

from __future__ import annotations

from core.data.panel import Panel
from core.project.study import Study


def summary(study: Study) -> str:
    panel, recipe = study.panel, study.project.recipe
    if not recipe.targets:
        hint = "" if any(panel.units) else " If they are programmes, say so in the review."
        return f"{counted(len(panel.names), 'column')} were read. Choose the one to forecast.{hint}"
    target = recipe.targets[-1]
    periods = panel.periods_with(target)
    if not periods:
        return f"“{target}” has no figures left. Choose another column, or undo."
    units = len(panel.units_with(target))
    whose = f" for {counted(units, 'programme')}" if any(panel.units) else ""
    factors = len(set(panel.names) - {*recipe.targets, recipe.cap})
    return (
        f"{panel.calendar.span(len(periods))} of “{target}”{whose}, {span_of(panel, periods)}, "
        f"with {counted(factors, 'factor')}."
    )


def span_of(panel: Panel, periods: list[int]) -> str:
    return " to ".join(dict.fromkeys(map(panel.calendar.label, periods[:1] + periods[-1:])))


def counted(count: int, noun: str) -> str:
    return f"{f'{count:,}' if count else 'no'} {noun}{'' if count == 1 else 's'}"
