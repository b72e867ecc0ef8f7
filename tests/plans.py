"""A small university whose plan can be worked out by hand."""

from dataclasses import replace

import numpy as np
import openpyxl

from core import pipeline
from core.importing.opening import open_study
from core.planning.plan import make_plan
from core.project.planning import Cohort, Norms, PlanInputs, Planning, ProgrammeInputs, Teaching
from core.project.study import Study
from tests.offices import write_xlsx
from tests.tables import make_panel, make_study


def inputs_for(law="Law", art="Art", maths="Maths"):
    return PlanInputs(
        norms=Norms(hours_per_post=800, retention=0.8),
        terms=(
            ProgrammeInputs(programme=law, years=3, tuition=1000, paying=0.5, discount=0.1),
            ProgrammeInputs(programme=art, years=2, group_size=10, smallest_group=12, tuition=2000),
        ),
        cohorts=(
            Cohort(programme=law, study_year=1, students=95, retention=0.9),
            Cohort(programme=law, study_year=2, students=70),
            Cohort(programme=law, study_year=3, students=65),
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
    panel = replace(make_panel(intake, 2021, **more), streams=names)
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


def finance_sheets():
    """Fees by origin, grants on limited places, scholarships by faculty, staff by department."""
    sizes = [
        ("Arts", "English", 80, 10),
        ("Arts", "History", 50, 20),
        ("Health", "Medicine", 100, 10),
    ]
    return {
        "Admissions": [
            ["Faculty", "Programme", "Fee status", *range(2019, 2027)],
            *(
                [faculty, name, status, *[size] * 8]
                for faculty, name, *own in sizes
                for status, size in zip(("Home", "International"), own, strict=True)
            ),
        ],
        "Price list": [
            ["Programme", "Duration", "Home fee", "International fee"],
            *(["English", 3, 6000, 13_000], ["History", 3, 6000, 13_000]),
            ["Medicine", 5, 9000, 20_000],
        ],
        "Staff": [
            ["Faculty", "Department", "Academic FTE", "Average salary", "Students per lecturer"],
            ["Arts", "Languages", 10, 70_000, 16],
            ["Arts", "Humanities", 18, 80_000, 20],
            ["Health", "Clinic", 50, 100_000, 10],
        ],
        "Bursaries": [
            ["Bursaries, EUR"],
            ["Faculty", 2024, 2025, 2026, 2027],
            ["Arts", 250_000, 260_000, 280_000, 300_000],
            ["Health", 400_000, 410_000, 430_000, 450_000],
        ],
        "Grants": [
            ["Subsidised home places"],
            ["Programme", "Funded places", "Grant per place"],
            *(["English", 70, 1500], ["History", 60, 1500], ["Medicine", 90, 1500]),
        ],
        "Norms": [["Norm", "Value"], ["Retention", 0.9], ["Indexation", "2%"], ["Overheads", 1e6]],
    }


def finance_office(folder):
    study = college(folder, finance_sheets())
    return study.deciding(study.project.but(recipe=study.project.recipe.but(horizon=5)))


def propose(path, figures, author=None):
    """Fills in a faculty's workbook as a dean might: with the rows reversed, and some added."""
    book = openpyxl.load_workbook(path)
    sheet = book.active
    header = next(row[0].row for row in sheet if "80%" in str(row[-3].value))
    rows = {row[0]: list(row) for row in sheet.iter_rows(header + 1, values_only=True)}
    for name, value in figures.items():
        rows.setdefault(name, [name, *[None] * (sheet.max_column - 1)])[-2:] = value, f"Why {name}"
    for at, row in enumerate(reversed(rows.values()), start=header + 1):
        for column, value in enumerate(row, start=1):
            sheet.cell(at, column).value = value
    sheet.cell(header - 2, 2).value = author
    book.save(path)
