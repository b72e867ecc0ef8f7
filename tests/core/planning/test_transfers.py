"""With a steady intake the students stay as many, wherever the entrants join."""

import pytest

from core.operations.questions import open_questions, with_answers
from core.planning.tie_out import standing_plan
from tests.core.planning.test_office_sheets import NAMES, YEARS

CLASSES = ["Freshman", "Sophomore", "Junior", "Senior"]
KINDS = {"First-time freshmen": 100, "Transfers": 40}
INTAKE = [
    ["Programme", "Student type", *YEARS],
    *([name, kind, *[size] * len(YEARS)] for name in NAMES for kind, size in KINDS.items()),
]
# A fifth leave each year, and the transfers come as juniors.
FRESHMEN, EVERYONE = [100, 80, 64, 51], [100, 80, 104, 83]
TOGETHER = [["Programme", *CLASSES], *([name, *EVERYONE] for name in NAMES)]
RETENTION = [["Retention", "80%"], ["Group size", 20]]


def by_kind(transfers):
    rows = zip(KINDS, (FRESHMEN, transfers), strict=True)
    return [["Programme", "Student type", *CLASSES], *([n, k, *s] for k, s in rows for n in NAMES)]


def students(study):
    figures = standing_plan(study).figures["students"]
    return [figures.last.sum(), *figures.planned.sum(axis=0)]


@pytest.mark.parametrize("norms", [RETENTION, [["Group size", 20], ["Tuition", 900]]])
@pytest.mark.parametrize(
    "roll",
    [
        TOGETHER,
        [["Year", *TOGETHER[0]], *([year, *row] for year in YEARS[-3:] for row in TOGETHER[1:])],
        by_kind([0, 0, 40, 32]),
        by_kind([2, 5, 35, 30]),
    ],
)
def test_transfers_stay_only_for_the_years_that_are_left(office, roll, norms):
    study = office(Intake=INTAKE, Students=roll, Norms=norms)
    plan = standing_plan(study)
    assert students(study) == pytest.approx([2 * sum(EVERYONE)] * 4, abs=2)
    assert plan.resolved.terms["years"].tolist() == [4, 2] * 2
    assert plan.resolved.courses == NAMES
    assert open_questions(study) == []


def test_transfers_who_are_among_the_first_years_stay_the_whole_course(office):
    roll = [["Programme", *CLASSES], *([name, 140, 112, 90, 72] for name in NAMES)]
    study = office(Intake=INTAKE, Students=roll, Norms=RETENTION)
    assert standing_plan(study).resolved.terms["years"].tolist() == [4] * 4


def test_a_retention_that_does_not_lead_to_the_count_is_asked_about(office):
    study = office(Students=TOGETHER, Norms=RETENTION)
    (question,) = open_questions(study)
    assert "would leave 390 students beyond the first study year. You count 534" in str(
        question.message
    )
    assert students(with_answers(study, [("retention", "given")]))[-1] == 2 * sum(FRESHMEN)
    by_counts = with_answers(study, [("retention", "counts")])
    assert (students(by_counts), open_questions(by_counts)) == ([2 * sum(EVERYONE)] * 4, [])


def test_a_retention_that_nobody_gave_is_not_asked_about(office):
    roll = [["Programme", "Year 3", "Year 4"], *([name, 40, 30] for name in NAMES)]
    assert "retention" not in [one.key for one in open_questions(office(Students=roll))]
