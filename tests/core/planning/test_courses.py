"""Which streams sit in the same groups."""

import pytest

from core.importing.opening import open_study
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
