"""A small university whose plan can be worked out by hand."""

from dataclasses import replace

import numpy as np

from core import pipeline
from core.planning.plan import make_plan
from core.project.planning import Cohort, Norms, PlanInputs, Planning, Teaching, Terms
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
