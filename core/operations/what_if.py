"""The option that makes a scenario: NAME=+10%, for all programmes and all planned periods."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from core.errors import InputError
from core.factors.snapshots import latest_origin
from core.importing.parsing.words import same_name
from core.planning.basis.fees import price_list
from core.planning.wording import LEVERS, signed
from core.project.planning import LARGEST_RISE, Change, Scenario
from core.project.study import Study
from core.text import say

# The sign is needed, since 110% might mean "to 110%".
_CHANGE = re.compile(r"([-+−–]) ?(\d+(?:[.,]\d+)?) ?%")


def with_what_ifs(study: Study, given: str | Sequence[str] | Mapping[str, str | float]) -> Study:
    """The study with these changes as a scenario.

    They are added to the scenario that a project is built on.
    """
    if isinstance(given, Mapping):
        given = [
            f"{name}={share}" if isinstance(share, str) else f"{name}={100 * share:+.9f}%"
            for name, share in given.items()
        ]
    texts = [given] if isinstance(given, str) else given
    if not texts:
        return study
    planning = study.project.planning
    first = latest_origin(study.panel, study.project.recipe) + 1
    changes = [_change(text, study, first) for text in texts]
    chosen = planning.named(planning.scenario)
    told = (f"{one.factor or one.lever} {signed(100 * one.share)}%" for one in changes)
    name = planning.free_name(", ".join(filter(None, [chosen.name, *told])))
    scenario: Scenario = chosen.but(name=name, changes=[*chosen.changes, *changes])
    planning = planning.but(scenarios=[*planning.scenarios, scenario], scenario=name)
    return Study(study.project.but(planning=planning), study.imported)


def _change(text: str, study: Study, period: int) -> Change:
    name, _, amount = (part.strip() for part in text.rpartition("="))
    if not name or not (found := _CHANGE.fullmatch(amount)):
        raise InputError(
            say(
                "--what-if: write {text!q} with a sign and a per cent, like tuition=+10%.",
                text=text,
            )
        )
    share = float(found[2].replace(",", ".")) / (100 if found[1] == "+" else -100)
    if not -1 <= share <= LARGEST_RISE:
        raise InputError(
            say("--what-if: a change lies from -100% to +{most:.0f}%.", most=100 * LARGEST_RISE)
        )
    for lever in LEVERS:
        if same_name(name.replace("_", "-").replace(" ", "-"), lever):
            return Change(lever=lever, period=period, share=share)
    if same_name(name, price_list(study)):
        return Change(lever="tuition", period=period, share=share)
    recipe = study.project.recipe
    factors = [
        factor.name
        for factor in recipe.factors
        if factor.used and not factor.categorical
        if factor.name not in (recipe.targets[-1], recipe.cap)
    ]
    for factor in factors:
        if same_name(name, factor):
            return Change(lever="factor", factor=factor, period=period, share=share)
    raise InputError(
        say(
            "--what-if: nothing called {name!q} can be moved. There are: {names}.",
            name=name,
            names=[*LEVERS, *factors],
        )
    )
