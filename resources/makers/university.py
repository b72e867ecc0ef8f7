"""A simulated university, in which four of the twelve starter factors act."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.project.plan_forms import NORMS, ROW_FORMS
from core.project.planning import Norms

SEED = 2026
YEARS = range(2011, 2027)
BIRTHS_FROM = 1990
# Factor: its lag in years, and the per cent that intake moves when it rises by one per cent.
PLANTED = {
    "Regional births": (18, 1.0),
    "Tuition to income": (1, -0.9),
    "Prestige score": (2, 0.7),
    "Demand for graduates": (3, 0.4),
}
# Each programme's factors are simulated from this many years before the first intake.
_LEAD = 4


@dataclass(frozen=True)
class Programme:
    name: str
    faculty: str
    size: int
    opened: int = YEARS[0]


PROGRAMMES = (
    Programme("Computing", "Technology", 330),
    Programme("Data Science", "Technology", 120, 2019),
    Programme("Civil Engineering", "Technology", 140),
    Programme("Electrical Engineering", "Technology", 110),
    Programme("Architecture", "Technology", 70),
    Programme("Management", "Business and Law", 280),
    Programme("Accounting", "Business and Law", 170),
    Programme("Marketing", "Business and Law", 130),
    Programme("Law", "Business and Law", 240),
    Programme("Logistics", "Business and Law", 60, 2016),
    Programme("Nursing", "Health", 190),
    Programme("Psychology", "Health", 210),
    Programme("Physiotherapy", "Health", 80, 2014),
    Programme("Pharmacy", "Health", 90),
    Programme("Teacher Education", "Humanities", 150),
    Programme("Modern Languages", "Humanities", 75),
    Programme("Journalism", "Humanities", 55),
    Programme("History", "Humanities", 26),
)

DEPARTMENTS = {
    "Technology": ("Engineering", "Computer Science"),
    "Business and Law": ("Business", "Legal Studies"),
    "Health": ("Health Sciences", "Behavioural Sciences"),
    "Humanities": ("Arts and Education", "Arts and Education"),
}
_SECOND_DEPARTMENT = ("Computing", "Data Science", "Law", "Psychology")

Rows = list[list[str | float | None]]


def simulate() -> tuple[Rows, Rows]:
    """The Intake sheet and the Region sheet, headings first."""
    random = np.random.default_rng(SEED)
    span = len(YEARS) + _LEAD

    def wander(step: float, memory: float, length: int = span) -> np.ndarray:
        path = random.normal(0, step, length)
        for year in range(1, length):
            path[year] += memory * path[year - 1]
        return np.exp(path)

    def stages(*names: str, switching: float) -> list[str]:
        moves = np.cumsum(random.random(span) < switching) + random.integers(len(names))
        return [names[move % len(names)] for move in moves]

    born = np.arange(BIRTHS_FROM, YEARS.stop)
    wave = 1 + 0.13 * np.cos((born - 2013) / 4.2)
    births = np.round(21_000 * wave * wander(0.035, 0.6, len(born)))
    rivals = np.round(14 * wander(0.08, 0.8, len(born)))
    region: Rows = [["Year", "Regional births", "Competing universities"]]
    region += [
        [int(year), count, competing if year >= YEARS[0] - _LEAD else None]
        for year, count, competing in zip(born, births, rivals, strict=True)
    ]

    intake: Rows = []
    for programme in PROGRAMMES:
        postgraduate = random.integers(-span, 2 * span)
        own: dict[str, np.ndarray | list[str]] = {
            "Tuition to income": np.round(random.uniform(0.2, 0.35) * wander(0.07, 0.6), 3),
            "Price against rivals": np.round(wander(0.06, 0.6), 2),
            "Study forms": stages("Full-time", "Full and part-time", "Also online", switching=0.12),
            "Alternative programmes": np.round(5 * wander(0.2, 0.7)),
            "Postgraduate school": ["Yes" if y >= postgraduate else "No" for y in range(span)],
            "Entry requirements": stages("Low", "Medium", "High", "Medium", switching=0.15),
            "Demand for graduates": np.round(3 * programme.size * wander(0.12, 0.6)),
            "Graduate pay": np.round(random.uniform(24e3, 41e3) * wander(0.04, 0.8), -2),
            "Prestige score": np.round(random.uniform(45, 70) * wander(0.08, 0.6), 1),
            "State accreditation": stages(*["Yes"] * 5, "No", switching=0.3),
        }
        demand = programme.size * wander(0.02, 0.8, len(YEARS))
        for factor, (lag, strength) in PLANTED.items():
            series = np.asarray(own.get(factor, births), dtype=float)
            acting = series[len(series) - len(YEARS) - lag : len(series) - lag]
            demand *= (acting / acting.mean()) ** strength
        enrolled = random.poisson(demand)
        places = 25 * int(np.ceil(1.5 * programme.size / 25))
        intake = intake or [["Programme", "Faculty", "Year", "Enrolled", "Places", *own]]
        intake += [
            [
                programme.name,
                programme.faculty,
                year,
                min(int(enrolled[index]), places),
                places,
                *(series[index + _LEAD] for series in own.values()),
            ]
            for index, year in enumerate(YEARS)
            if year >= programme.opened
        ]
    return intake, region


def planning_sheets(intake: Rows) -> dict[str, Rows]:
    """Its students are the simulated intakes, less those who left."""
    random = np.random.default_rng(SEED + 1)
    enrolled = {(row[0], row[2]): float(row[3] or 0) for row in intake[1:]}
    sheets: dict[str, Rows] = {form.title: [[f.title for f in form.fields]] for form in ROW_FORMS}
    for programme in PROGRAMMES:
        name, health = programme.name, programme.faculty == "Health"
        years, stayed = 5 if name in ("Architecture", "Pharmacy") else 4, 1.0
        tuition, paying = round(random.uniform(2600, 4800), -2), round(random.uniform(0.6, 0.95), 2)
        discount = round(random.uniform(0.03, 0.12), 2)
        group, viable = 20 if health else None, 20 if programme.size < 60 else None
        sheets["Programmes"].append(
            [name, years, None, group, viable, None, tuition, paying, discount]
        )
        for year in range(1, years + 1):
            retention = round(random.uniform(0.86, 0.91) + 0.02 * year, 2)
            students = round(enrolled.get((name, YEARS.stop - year), 0) * stayed)
            sheets["Students"].append([name, year, students, retention if year < years else None])
            stayed *= retention
            own = DEPARTMENTS[programme.faculty][name in _SECOND_DEPARTMENT]
            taught: list[tuple[str, float, float]] = [
                (own, 520 if year <= 2 else 700, 12 if year == years else 3)
            ]
            if year <= 2:
                taught += [("Mathematics", 140 if programme.faculty == "Technology" else 60, 0.5)]
                taught += [("Languages", 100, 0.5)]
            sheets["Hours"] += [[name, year, *line] for line in taught]
    norms = Norms(hours_per_post=850, retention=0.92)
    sheets["Norms"] = [
        ["Norm", "Value"],
        *([f.title, getattr(norms, f.name)] for f in NORMS.fields),
    ]
    return sheets
