"""The choices that a project starts with, and those that a new reading has outdated."""

from __future__ import annotations

import numpy as np

from core.data.panel import Panel, Variable
from core.importing.options import Roles
from core.importing.panel.kinds import kind_of_figures
from core.importing.panel.parts import given_split, guess_split
from core.importing.panel.targets import candidates, guess_cap, named_targets
from core.importing.parsing import words
from core.importing.parsing.measures import counts_students, measure_of
from core.importing.parsing.words import listed
from core.importing.plan_sheets.headings import scale_of_count
from core.importing.plan_sheets.prices import with_payers
from core.importing.roles.rolls import entry_years, guess_spread, with_roll
from core.project.factors import Factor
from core.project.kinds import HEADCOUNTS, NO_INTAKE, FigureKind
from core.project.project import Project
from core.project.scopes import all_streams
from core.project.sources import Programme, Table
from core.project.splits import Split, split
from core.project.spreads import Spread, spread
from core.project.starters import fit_recipe
from core.project.study import Study


def with_first_choices(project: Project, imported: Panel, given: Roles) -> Study:
    by = project.split if project.recipe.targets else _first_split(project, imported, given)
    by = by if by and by.fits(imported) else None
    if not project.recipe.targets:
        found = likely_spread(project.but(split=by), imported)
        # A column that is asked for by name stays as it is.
        named = found and any(words.same_name(found.count, name) for name in given.targets)
        project = project.but(spread=None if named or given.parts else found)
    return with_split(project, imported, by, given.targets)


def likely_spread(project: Project, imported: Panel) -> Spread | None:
    return guess_spread(split(imported, project.split), _tables(project))


def _tables(project: Project) -> list[Table]:
    return [table for source in project.sources for table in source.tables]


def with_split(
    project: Project, imported: Panel, by: Split | None, targets: tuple[str, ...] = ()
) -> Study:
    """With the choices that follow from the columns and streams that this gives."""
    panel = spread(split(imported, by), project.spread)
    recipe = fit_recipe(project.recipe, panel)
    known = {factor.name for factor in project.recipe.factors}
    for variable in panel.variables:
        if variable.name not in known:
            recipe = recipe.with_factor(_guessed(recipe.factor(variable.name), variable, panel))
    if set(panel.names) - known:
        guessed = with_roll(recipe.factors, panel, _tables(project))
        recipe = recipe.but(
            factors=[recipe.factor(f.name) if f.name in known else f for f in guessed]
        )
    if not recipe.targets:
        likely = likely_targets(project.but(recipe=recipe), panel)
        chosen = named_targets(panel, targets) or (likely if len(likely) == 1 else [])
        recipe = recipe.but(targets=chosen, cap=guess_cap(recipe, chosen))
    counts = [*recipe.holding(*HEADCOUNTS), *recipe.targets]
    scales = {name: scale for name in counts if (scale := scale_of_count(name)) > 1}
    project = project.but(split=by, recipe=recipe, scales=list(scales.items()))
    return with_who_pays(Study(_with_codes(project, panel), imported))


def with_who_pays(study: Study) -> Study:
    planning = study.project.planning
    planning = planning.but(inputs=with_payers(planning.inputs, all_streams(study)))
    return study.deciding(study.project.but(planning=planning))


def likely_targets(project: Project, panel: Panel) -> list[str]:
    """Of the columns that may be an intake, those in the tables of counts come first."""
    recipe = project.recipe
    if first := [f.name for f in recipe.factors if f.study_year == 1 and f.holds == "entrants"]:
        return first
    unfit = recipe.holding(*NO_INTAKE, "wanted", "places", "returning")
    unfit += [name for name in recipe.holding("students") if not recipe.factor(name).used]
    factors = [t for source in project.sources for t in source.tables if t.role == "factors"]

    def is_beside(variable: Variable) -> bool:
        cells = np.full((1, 3), -1) if variable.cells is None else variable.cells
        return any(
            panel.sheets[sheet] == table.sheet
            and table.body <= row < table.bottom
            and table.left <= column < table.right
            for sheet, row, column in cells[cells[..., 0] >= 0][:1]
            for table in factors
        )

    beside = [variable.name for variable in panel.variables if is_beside(variable)]
    own = candidates(panel, [*unfit, *beside])
    return own if any(map(counts_students, own)) else candidates(panel, unfit)


def with_kind(study: Study, name: str, kind: FigureKind) -> Study:
    """What was the target or the places is so no longer, if its new kind cannot be."""
    recipe = study.project.recipe
    factor = recipe.factor(name)
    used = kind != "wanted" and (factor.used or factor.holds == "wanted")
    recipe = recipe.with_factor(factor.but(holds=kind, used=used))
    if name in recipe.targets and kind in (*NO_INTAKE, "wanted", "places"):
        recipe = recipe.but(targets=(), funnel=False)
    if recipe.cap in ("", name):
        recipe = recipe.but(cap=name if kind == "places" else "")
    return with_split(study.project.but(recipe=recipe), study.imported, study.project.split)


def _guessed(factor: Factor, variable: Variable, panel: Panel) -> Factor:
    holds = kind_of_figures(variable, panel)
    if measure_of(factor.name) == "births":
        # More of the cohort that intake is drawn from never means fewer students.
        factor = factor.but(group="macroeconomic", sign=1)
    steps = [_step_of(category) for category in variable.categories]
    if factor.kind == "category" and all(steps):
        order = [category for _, category in sorted(zip(steps, variable.categories, strict=True))]
        factor = factor.but(kind="ordered", encoding="ordinal", order=order)
    return factor.but(holds=holds, lever=factor.lever or holds == "price", used=holds != "wanted")


def _step_of(category: str) -> int:
    """From 1 for "very low" to 5 for "very high", and 0 for a word that is on no scale."""
    return next((step for step in (1, 5, 2, 3, 4) if listed(f"step_{step}").are(category)), 0)


def _first_split(project: Project, panel: Panel, given: Roles) -> Split | None:
    """A column that is asked for by name stays as it is."""
    if given.parts:
        return given_split(panel, given.parts)
    named = any(words.same_name(name, t) for name in panel.names for t in given.targets)
    titles = [table.sheet for table in _tables(project) if table.role == "counts"]
    titles += [table.caption for table in _tables(project) if table.role == "counts"]
    return None if named else guess_split(panel, titles) or entry_years(panel, _tables(project))


def _with_codes(project: Project, panel: Panel) -> Project:
    known = {name for entry in project.programmes for name in (entry.name, *entry.aliases)}
    codes = next((one.members for one in panel.labels if one.kind == "code" and not one.part), ())
    new = [
        Programme(name=stream, code=code)
        for stream, code in zip(panel.streams, codes, strict=False)
        if code and stream not in known
    ]
    return project.but(programmes=[*project.programmes, *new])
