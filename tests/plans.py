"""A small university whose plan can be worked out by hand."""

from dataclasses import replace

import numpy as np

from core import pipeline
from core.importing.opening import open_study
from core.planning.plan import make_plan
from core.project.planning import Cohort, Norms, PlanInputs, Planning, Teaching, Terms
from core.project.study import Study
from tests.offices import write_xlsx
from tests.tables import make_panel, make_study


def inputs_for(law="Law", art="Art", maths="Maths"):
    return PlanInputs(
        norms=Norms(hours_per_post=800, retention=0.8),
        terms=(
            Terms(programme=law, years=3, tuition=1000, paying=0.5, discount=0.1),
            Terms(programme=art, years=2, group_size=10, smallest_group=12, tuition=2000),
        ),
        cohorts=(
            Cohort(programme=law, study_year=1, students=95, retention=0.9),
            Cohort(programme=law, study_year=2, students=70),
            Cohort(programme=law, study_year=3, students=60),
            Cohort(programme=art, study_year=1, students=21, retention=0.5),
        ),
        teaching=(
            Teaching(programme=law, study_year=1, department=maths, hours_per_group=100),
            Teaching(
                programme=law,
                study_year=2,
                department="Own",
                hours_per_group=300,
                hours_per_student=2,
            ),
            Teaching(programme=art, study_year=2, department=maths, hours_per_student=10),
        ),
    )


def small_study(planning=None, names=("Law", "Art"), **more):
    """Its model repeats the last intakes, which are 101 and 11."""
    intake = np.array([[90, 96, 88, 99, 95, 101], [20, 14, 16, 12, 21, 11]])
    panel = replace(make_panel(intake, 2021, **more), units=names)
    return make_study(
        panel, planning or Planning(inputs=inputs_for(*names)), model="last-value", horizon=2
    )


def plan_of(study):
    (forecast,) = pipeline.forecast(study)
    return make_plan(study, forecast, ())


def college_sheets(**norms):
    """Steady intakes, so that its plan can be worked out by hand."""
    years = range(2020, 2027)
    intake = [
        ["Northern College: intake by programme"],
        [],
        ["Programme", "Faculty", "Form", "Funding", *years],
        ["Law", "Social", "Full-time", "Funded", *[20] * 7],
        ["Law", "Social", "Full-time", "Fee-paying", *[30] * 7],
        ["Law", "Social", "Part-time", "Fee-paying", *[12] * 7],
        ["Nursing", "Health", "Full-time", "Fee-paying", *[41] * 7],
    ]
    rising = [700, 750, 800, 850, 900, 950, 1000, 1100]
    usual = {
        "Hours per post": 800,
        "Retention": 0.9,
        "Indexation, %": 10,
        "Grant": 700,
        "Cost of a post": 16000,
        "Cost per student": 100,
    }
    return {
        "Intake": intake,
        "Tuition": [
            ["Tuition per year, €"],
            ["Programme", "Form", *years, 2027],
            ["Law", "Full-time", *rising],
            ["Law", "Part-time", *(fee / 2 for fee in rising)],
            ["Nursing", "Full-time", *(2 * fee for fee in rising)],
        ],
        "Programmes": [
            ["Programme", "Length", "Largest group", "Discount", "Cost per student"],
            ["Law", 2, None, 0.1, None],
            ["Nursing", 1.5, None, None, None],
            ["Health", None, 20, None, 300],
        ],
        "Hours": [
            ["Programme", "Study year", "Department", "Hours per group", "Hours per student"],
            ["All programmes", 1, "Languages", 100, 0],
            ["Law", None, "Legal", 400, 2],
            ["Law / Part-time", None, "Legal", 200, 2],
            ["Nursing", None, "Clinic", 600, 0],
        ],
        "Norms": [["Norm", "Value"], *map(list, (usual | norms).items())],
    }


def college(folder, sheets=None, **planning):
    study = open_study(write_xlsx(folder / "college.xlsx", sheets or college_sheets())).study
    recipe = study.project.recipe.but(model="last-value", horizon=2, max_lag=1)
    project = study.project.but(recipe=recipe, planning=study.project.planning.but(**planning))
    return Study(project, study.imported)
