"""Which streams sit in the same groups."""

import pytest

from core.data.scopes import Scopes
from core.data.streams import Label
from core.importing.opening import open_study
from core.planning.basis.courses import courses_of
from core.project.planning import PlanInputs
from tests.offices import write_xlsx
from tests.plans import plan_of


@pytest.mark.parametrize(
    ("homes", "courses"),
    [
        ([("Arts", "Design"), ("Science", "Physics")], {"Design", "Physics"}),
        ([("Arts", "Design"), ("Science", "Design")], {"Design / Arts", "Design / Science"}),
    ],
)
def test_a_programme_of_two_faculties_is_two_courses(tmp_path, homes, courses):
    rows = [
        [year, faculty, programme, funding, 30 + year % 3 + len(faculty) + 2 * len(funding)]
        for year in range(2019, 2027)
        for faculty, programme in homes
        for funding in ("State-funded", "Fee-paying")
    ]
    header = ["Year", "Faculty", "Programme", "Funding", "Intake"]
    path = write_xlsx(tmp_path / "intake.xlsx", {"Intake": [header, *rows]})
    assert set(plan_of(open_study(path).study).resolved.courses) == courses


def courses(pairs, **inputs):
    programmes, others = zip(*pairs, strict=True)
    labels = (Label("Subject", "programme", programmes), Label("Kind", "other", others))
    return courses_of(Scopes(tuple(map(" / ".join, pairs)), labels), PlanInputs(**inputs))[0]


@pytest.mark.parametrize(("second", "count"), [("ABCDE", 2), ("FGHIJ", 10)])
def test_many_members_are_taught_apart_unless_they_recur_in_the_programmes(second, count):
    pairs = [*(("Law", one) for one in "ABCDE"), *(("Art", one) for one in second)]
    assert len(courses(pairs)) == count


def test_programmes_stay_apart_though_their_column_was_once_a_breakdown_taught_together():
    pairs = [("Law", "A"), ("Art", "A")]
    assert len(courses(pairs, apart=[("Subject", False)])) == 2


def test_a_course_is_not_named_after_its_only_faculty():
    labels = (
        Label("Faculty", "faculty", ("Social", "Social")),
        Label("Subject", "programme", ("Law", "Law")),
        Label("Sex", "sex", ("Men", "Women")),
    )
    streams = Scopes(("Social / Law / Men", "Social / Law / Women"), labels)
    assert courses_of(streams, PlanInputs())[0] == ("Law",)
