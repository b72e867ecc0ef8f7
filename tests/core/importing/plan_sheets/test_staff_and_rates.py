"""Which columns count the staff or give their pay, and which give one rate in parts."""

import pytest

from core.importing.plan_sheets import rates, staff
from core.importing.plan_sheets.fields import LOOSE_FIELDS
from core.importing.plan_sheets.headings import read_heading
from tests.core.importing.plan_sheets.parts import named


def columns_of(headings):
    texts = dict(enumerate(headings.split("|")))
    return texts, dict.fromkeys(texts, ("40", "50"))


POSTS, PAY = "in_post", "post_cost"
# The headings, the sheet's name, what the rows are, and the inputs that are found.
STAFF = {
    "a total by department": ("Total", "Staff", "departments", {"Total": POSTS}),
    "a total on another sheet": ("Total", "Sheet1", "departments", None),
    "an unknown figure of programmes": ("Zeta", "Staff", "", None),
    "posts by name": ("Staff in post", "Sheet1", "", {"Staff in post": POSTS}),
    "a total of money": ("Total, £", "Staff", "departments", {}),
    "a total in thousands": ("Total, thousands", "Staff", "departments", {}),
    "a total of students": ("Total students enrolled", "Staff", "departments", {}),
    "a total of hours": ("Total hours", "Staff", "departments", {}),
    "a total beside the posts": (
        "Staff in post|Total",
        "Staff",
        "departments",
        {"Staff in post": POSTS},
    ),
    "grades add up": ("Professors|Readers", "Sheet1", "", {"Professors": POSTS, "Readers": POSTS}),
    "grades with their total": ("Professors|Lecturers|Total", "Sheet1", "", {"Total": POSTS}),
    "the pay of grades": ("Pay of professors|Pay of readers", "Sheet1", "", None),
    "all employees": ("Total employees", "Staff", "departments", {"Total employees": POSTS}),
    "a rise in pay": ("Pay rise|FTE", "Staff", "", {"Pay rise": "pay_rise", "FTE": POSTS}),
    "a number of a grade": ("Number", "Sheet1", "grades", {"Number": POSTS}),
    "a number of a department": ("Number", "Staff", "departments", {}),
    "equivalents beside the posts": ("Staff in post|FTE", "Staff", "", {"Staff in post": POSTS}),
}


@pytest.mark.parametrize(("headings", "sheet", "rows", "inputs"), **named(STAFF))
def test_the_inputs_of_a_table_of_staff(headings, sheet, rows, inputs):
    texts, cells = columns_of(headings)
    read = {column: read_heading(text, LOOSE_FIELDS) for column, text in texts.items()}
    found = staff.staff_headings(read, cells, sheet, bool(rows), rows == "grades")
    assert (found and {h.text: h.field.name for h in found.values() if h.field}) == inputs


GRADES = ("Professor", "Lecturer")


def test_a_grades_contracts_and_remarks_tell_no_rows_apart():
    texts = dict(enumerate(["Grade", "Zeta", "Number", "No."]))
    cells = {0: GRADES, 1: ("Tenured", "Fixed"), 2: ("4", "9"), 3: ("1", "2")}
    assert staff.idle_columns(texts, cells, 0) == [1, 3]
    assert staff.idle_columns(texts, cells, None) == [0]


@pytest.mark.parametrize(("grades", "keys"), [(GRADES, {"department": 0}), (GRADES[:1] * 2, {})])
def test_grades_are_a_key_where_they_differ(grades, keys):
    assert staff.grades_key({0: "Grade", 1: "Number"}, {0: grades, 1: ("4", "9")}) == keys


EVERY, HOURS = (None,), "Contact hours"
PARTS = {
    "steps under a title of retention": ("Year 1 to 2|Year 2 to 3", "Retention", [(1,), (2,)]),
    "steps named retention": ("Retention year 1 to 2|Retention year 2 to 3", "Zeta", [(1,), (2,)]),
    "one year's retention": ("Year 1 retention", "Zeta", [(1,)]),
    "one year's fee": ("Year 1 tuition", "Zeta", []),
    "fees by study year": ("Year 1 tuition|Year 2 tuition", "Zeta", [(1,), (2,)]),
    "two fees for one study year": ("Year 1 tuition|Yr 1 tuition", "Zeta", []),
    "students under a title of fees": ("Year 1|Year 2", "Students and fees", []),
    "entrants under a title of fees": ("Year 1|Year 2", "Entrants and fees", []),
    "kinds of lesson": ("Lectures|Labs", HOURS, [EVERY, EVERY]),
    "credits beside lessons": ("Lectures|Labs|ECTS", HOURS, [EVERY, EVERY]),
    "a fee beside lessons": ("Lectures|Labs|Tuition", HOURS, []),
}


@pytest.mark.parametrize(("headings", "title", "study_years"), **named(PARTS))
def test_the_study_years_of_a_rates_parts(headings, title, study_years):
    parts = rates.rate_parts(*columns_of(headings), title)
    assert [part.study_years for part in parts.values()] == study_years


def test_shares_are_of_those_who_stay_only_if_all_are_high():
    assert rates.are_retained(["0.9", "0.8"])
    assert not rates.are_retained(["0.9", "0.1"])
