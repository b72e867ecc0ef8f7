"""The example that comes with choices which a workbook cannot hold."""

from __future__ import annotations

from core.importing.opening import open_study
from core.importing.options import Roles
from core.progress import Progress
from core.project.study import Study
from core.text import say
from ui.folders import RESOURCES, translated


def funnel_example(progress: Progress) -> Study:
    roles = Roles(targets=tuple(map(str, (say("Applicants"), say("Admits"), say("Enrolled")))))
    study = open_study(translated(RESOURCES / "funnel.xlsx"), roles, progress).study
    recipe = study.project.recipe.but(funnel=True, model="chained-attention")
    return Study(study.project.but(recipe=recipe), study.imported)
