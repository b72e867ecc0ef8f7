"""The option that shares out a total of places, and builds the plan on that."""

from __future__ import annotations

from core.errors import InputError
from core.operations.choices import not_one_of
from core.planning.plan import make_plan
from core.planning.sharing import Aim, as_scenario, share_out
from core.planning.wording import sharing_told
from core.project.study import Study
from core.results import Results
from core.text import Message, say

AIMS: tuple[Aim, ...] = ("intake", "margin")


def with_places_shared(
    study: Study, results: Results, total: int, aim: str, whole: bool
) -> tuple[Study, Message]:
    """The study with a total of places shared out.

    The places are added to the scenario that the plan is built on. Also says what they bring.
    """
    known = next((one for one in AIMS if one == aim), None)
    if known is None:
        raise not_one_of("--share-for", aim, AIMS)
    if not isinstance(total, int):
        raise InputError(say("Places are a whole number, from zero up."))
    planning, main = study.project.planning, results.main
    baseline = make_plan(study, main.forecast, main.responses, planning.named(""))
    sharing, chosen = share_out(baseline, total, known, whole), planning.named(planning.scenario)
    told = str(say("{total} places shared out", total=total))
    name = planning.free_name(", ".join(filter(None, [chosen.name, told])))
    scenario = chosen.but(name=name, places=as_scenario(baseline, sharing, name).places)
    planning = planning.but(scenarios=[*planning.scenarios, scenario], scenario=name)
    return study.deciding(study.project.but(planning=planning)), sharing_told(sharing, baseline)
