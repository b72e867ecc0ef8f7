import pytest

from core import api
from core.errors import InputError
from tests.offices import YEARS, write_csv

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def book(folder, heading):
    return write_csv(folder / "a.csv", [["Year", heading], *([year, 12.4] for year in YEARS)])


@pytest.mark.parametrize(
    ("heading", "students"),
    [
        ("Intake (thousands)", 12_400),
        ("Принято, тыс. человек", 12_400),
        ("招生数（万人）", 124_000),
    ],
)
def test_an_intake_in_thousands_is_asked_about_and_planned_in_students(tmp_path, heading, students):
    path = book(tmp_path, heading)
    with pytest.raises(InputError, match="scale=yes"):
        api.plan(path)
    plan = api.plan(path, answer=[f"{heading} scale=yes"])
    assert plan.query("figure == 'intake'").plan.iloc[0] == pytest.approx(students, rel=0.03)
    with pytest.raises(InputError, match="scale=yes"):
        api.forecast(path)
    assert set(api.forecast(path, model="last-value", no_questions=True).forecast) == {12.4}


def test_a_kindergarten_is_not_in_thousands(tmp_path):
    assert len(api.plan(book(tmp_path, "Grade K enrolment")))
