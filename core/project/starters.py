"""The twelve starter factors, and the first settings for any other variable."""

from __future__ import annotations

import numpy as np

from core.data.panel import Panel, Variable
from core.project.factors import Factor
from core.project.recipe import Recipe
from core.text import say
from core.text.languages import spellings

STARTERS = (
    Factor(name="Tuition to income", group="internal", lag_range=(0, 2), sign=-1, lever=True),
    Factor(name="Price against rivals", group="internal", lag_range=(0, 2), sign=-1, lever=True),
    Factor(name="Study forms", group="internal", lag_range=(0, 2)),
    Factor(name="Alternative programmes", group="internal", lag_range=(0, 2)),
    Factor(name="Postgraduate school", group="internal", lag_range=(0, 4), sign=1),
    Factor(name="Entry requirements", group="internal", lag_range=(0, 2)),
    Factor(name="Regional births", group="macroeconomic", lag_range=(17, 19), sign=1),
    Factor(name="Demand for graduates", group="macroeconomic", lag_range=(0, 4), sign=1),
    Factor(name="Graduate pay", group="macroeconomic", lag_range=(0, 4), sign=1),
    Factor(name="Competing universities", group="macroeconomic", lag_range=(0, 3), sign=-1),
    Factor(name="Prestige score", group="social", lag_range=(0, 4), sign=1),
    Factor(name="State accreditation", group="social", lag_range=(0, 3), sign=1),
)
# The same in the template, in each of whose languages they are known.
STARTER_TITLES = (
    say("Tuition to income"),
    say("Price against rivals"),
    say("Study forms"),
    say("Alternative programmes"),
    say("Postgraduate school"),
    say("Entry requirements"),
    say("Regional births"),
    say("Demand for graduates"),
    say("Graduate pay"),
    say("Competing universities"),
    say("Prestige score"),
    say("State accreditation"),
)


def is_starter(name: str) -> bool:
    return name.casefold() in _by_name()


def _by_name() -> dict[str, Factor]:
    titled = zip(STARTERS, STARTER_TITLES, strict=True)
    return {name.casefold(): one for one, title in titled for name in spellings(title)}


def first_settings(variable: Variable) -> Factor:
    """A variable's settings before the user changes any.

    Only a starter's exact name brings its lag range: plain "births" may feed a school.
    """
    factor = _by_name().get(variable.name.casefold(), Factor(name="")).but(name=variable.name)
    if not variable.categories:
        switch = np.isin(variable.values[np.isfinite(variable.values)], (0, 1)).all()
        return factor.but(kind="yes/no" if switch else "number")
    for no, yes in zip(spellings(say("No")), spellings(say("Yes")), strict=True):
        answers = [no.casefold(), yes.casefold()]
        if all(category.casefold() in answers for category in variable.categories):
            order = sorted(variable.categories, key=lambda c: answers.index(c.casefold()))
            return factor.but(kind="yes/no", encoding="ordinal", order=order)
    return factor.but(kind="category")


def fit_recipe(recipe: Recipe, panel: Panel) -> Recipe:
    """Give each of the panel's variables a factor, keeping every choice that still applies."""
    chosen = {factor.name: factor for factor in recipe.factors}
    plain = [chosen.get(variable.name) or first_settings(variable) for variable in panel.variables]
    derived = [
        factor
        for factor in recipe.factors
        if factor.derivation
        and factor.name not in panel.names
        and {factor.derivation.first, factor.derivation.second} - {""} <= set(panel.names)
    ]
    return recipe.but(
        targets=[name for name in recipe.targets if name in panel.names],
        cap=recipe.cap if recipe.cap in panel.names else "",
        factors=plain + derived,
    )
