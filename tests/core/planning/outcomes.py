"""What a workbook leads to, for tables of cases that each name only what they are about."""

import pytest

from core.operations.questions import open_questions
from core.planning.tie_out import standing_plan, tie_out
from core.project.questions import UNUSED
from tests.core.planning.test_office_sheets import NAMES, YEARS

LAW, HISTORY = NAMES
# With the usual intake of 100 each, these are 600 students.
ROLL = {
    "Students": [["Programme", "Year 1", "Year 2", "Year 3"], *([n, 100, 100, 100] for n in NAMES)]
}


def each(head, *values, title=()):
    """A table with the same figures for both programmes."""
    return [*([line] for line in title), ["Programme", *head], *([name, *values] for name in NAMES)]


def intake_by(heading, **sizes):
    rows = (
        [name, member, *[size] * len(YEARS)] for name in NAMES for member, size in sizes.items()
    )
    return {"Intake": [["Programme", heading, *YEARS], *rows]}


BY_FUNDING = intake_by("Funding", Funded=60, Paying=40)
BY_FORM = intake_by("Mode", **{"Full-time": 60, "Part-time": 40})
BY_ORIGIN = intake_by("Fee status", Home=80, Overseas=20)


def outcome(study, name):
    """Last year's figure or, after "next" or "your", the plan's or the office's.

    "asked" is how many questions stop the plan, and "unused" what it names as not counted.
    """
    plan, (*when, figure) = standing_plan(study), name.split()
    if figure == "asked":
        return len(open_questions(study))
    if figure == "unused":
        notes = (dict(one.message.values) for one in study.questions if one.key == UNUSED)
        return [text for note in notes for text in note["names"]]
    if when == ["your"]:
        return next(
            (one.stated for one in tie_out(plan) if one.figure == figure and one.source), None
        )
    if when == ["norm"]:
        return getattr(plan.resolved.inputs.norms, figure)
    return getattr(plan.planned if when else plan.last_year, figure)[..., 0, 0].sum()


def check(study, wanted):
    exact = {
        name: value if name == "unused" else pytest.approx(value) for name, value in wanted.items()
    }
    found = {name: outcome(study, name) for name in wanted}
    assert found == exact, found
