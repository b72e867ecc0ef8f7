"""A university whose students stay at known rates, in the layouts that offices keep them in."""

from core.importing.opening import open_study
from core.importing.options import Roles
from core.operations.questions import with_answers
from core.planning.tie_out import standing_plan
from tests.offices import write_xlsx

YEARS = range(2016, 2027)
SIZES = {"Law": 200, "Nursing": 120, "History": 80}
# The share of an intake that is in each study year.
LEFT = (1, 0.8, 0.6)


def entrants(name, year):
    return SIZES[name] + 5 * ((year * year + len(name)) % 11)


def by_year(name, year, left=LEFT):
    return [round(entrants(name, year - age) * share) for age, share in enumerate(left)]


def all_students(year=2026, left=LEFT):
    return sum(sum(by_year(name, year, left)) for name in SIZES)


def intake_rows():
    return [
        ["Programme", "Year", "Intake"],
        *([n, y, entrants(n, y)] for n in SIZES for y in YEARS),
    ]


def down(labels=(1, 2, 3), heading="Study year", left=LEFT):
    rows = [
        [name, year, label, students]
        for name in SIZES
        for year in YEARS
        for label, students in zip(labels, by_year(name, year, left), strict=True)
    ]
    return [["Programme", "Year", heading, "Students"], *rows]


def across(headings, cells=lambda counts: counts, left=LEFT):
    rows = [[n, y, *cells(by_year(n, y, left))] for n in SIZES for y in YEARS]
    return [["Programme", "Year", *headings], *rows]


def one_count(year=2026, left=LEFT):
    rows = [[name, *by_year(name, year, left)] for name in SIZES]
    return [["Programme", "Yr 1", "Yr 2", "Yr 3"], *rows]


def study_of(folder, sheets, answers=()):
    study = open_study(write_xlsx(folder / "roll.xlsx", sheets), Roles()).study
    return with_answers(study, answers)


def planned(folder, sheets, answers=()):
    """The plan in which each programme takes what it last did."""
    return standing_plan(study_of(folder, sheets, answers))
