"""What is guessed from a heading's words and the size of its figure, and how that is asked."""

from dataclasses import replace

import pytest

from core.importing.plan_sheets import guessing
from core.importing.plan_sheets.currencies import Currencies
from core.importing.plan_sheets.fields import LOOSE_FIELDS, RETENTION
from core.importing.plan_sheets.headings import read_heading
from core.project.meaning.inquiry import Inquiry
from core.project.plan_forms import BUDGETS, PROGRAMMES, STUDENTS
from tests.core.importing.plan_sheets.parts import sheet_of

PLACE = sheet_of([]).place(0, 0)


def heading(text):
    return read_heading(text, LOOSE_FIELDS)


@pytest.mark.parametrize(
    ("text", "cell", "name"),
    [
        ("Lecturers", "40", "in_post"),
        ("Planned lecturers", "40", None),
        ("Accommodation income", "500000", "other_income"),
        ("Accommodation costs", "500000", None),
        ("Fee uplift", "0", "indexation"),
        ("Fee uplift, £", "5", None),
        ("Pay, £", "0.5", None),
    ],
)
def test_the_likely_input(text, cell, name):
    field = guessing.likely_field(heading(text), [cell], LOOSE_FIELDS)
    assert (field and field.name) == name


@pytest.mark.parametrize(
    ("check", "yes", "no"),
    [
        (guessing.may_be, ("Tuition", "9000"), ("Tuition", "0.5")),
        (guessing.may_be, ("Yield", "0.3"), ("Yield", "9000")),
        (guessing.is_sum, ("Rent", "50000"), ("Average rent", "50000")),
        (guessing.may_move_money, ("Zeta", "5000"), ("Phone", "5000")),
        (guessing.may_move_money, ("Zeta, £", "7"), ("Zeta", "7")),
        (guessing.is_for_a_student, ("Zeta per student", "900"), ("Zeta per post", "900")),
        (guessing.is_for_a_student, ("Zeta per student", "900"), ("Zeta per student", "3")),
    ],
)
def test_a_figure_beside_its_near_miss(check, yes, no):
    assert [check(heading(text), [cell]) for text, cell in (yes, no)] == [True, False]


def test_income_from_something_else_is_still_an_input():
    texts = ["Accommodation income", "Accommodation costs"]
    others = [t for t in texts if guessing.is_elsewhere(heading(t), ["500000"], LOOSE_FIELDS)]
    assert others == ["Accommodation costs"]


@pytest.mark.parametrize(
    ("text", "counted", "assumed"),
    [("Zeta", False, "ignore"), ("Lab overheads", True, "counted"), ("Lab overheads", False, "")],
)
def test_what_is_assumed_with_no_likely_input(text, counted, assumed):
    inquiry = Inquiry()
    guessing.asked_field(inquiry, heading(text), PLACE, BUDGETS.figures, None, counted)
    assert [one.assumed for one in inquiry.questions] == [assumed]


@pytest.mark.parametrize(("text", "inverse"), [("Wastage", True), ("Persistence", False)])
def test_only_those_who_leave_are_taken_from_the_whole(text, inverse):
    asked = guessing.asked_field(Inquiry(), heading(text), PLACE, LOOSE_FIELDS, RETENTION)
    assert asked.inverse == inverse


@pytest.mark.parametrize(("answer", "questions"), [("", 1), ("ignore", 2)])
def test_guesses_stay_apart_once_one_is_answered(answer, questions):
    inquiry = Inquiry()
    for text in ("Zeta", "Eta"):
        guessing.asked_field(inquiry, heading(text), PLACE, LOOSE_FIELDS, RETENTION)
    inquiry.questions[0] = replace(inquiry.questions[0], answer=answer)
    guessing.confirm_together(inquiry, {}, False)
    assert len(inquiry.questions) == questions


def test_a_currency_in_small_letters_is_the_same_one():
    money = Currencies(Inquiry(), "CHF")
    assert (money.rate("chf", PLACE), money.inquiry.questions) == (1, [])


def test_a_heading_names_its_input_for_some_students_but_not_for_other_things():
    texts = ["In-state tuition", "Application fee", "In-state"]
    assert [text for text in texts if heading(text).names_input] == ["In-state tuition"]


def test_only_a_per_cent_of_no_other_input_is_a_share_of_students():
    texts = ["% overseas", "Overseas students, %", "Overseas retention, %", "Overseas"]
    shares = [t for t in texts if read_heading(t, STUDENTS.figures).is_share_of_students]
    assert shares == texts[:2]


@pytest.mark.parametrize(
    ("text", "part", "value"),
    [
        ("Tuition 26/27", "year", 2026),
        ("Group size 20-30", "year", None),
        ("9-month salary", "span", "year"),
        ("2-campus fee", "rest", "2-campus"),
        ("Overheads, % of £ income", "percent", True),
        ("Pay before 13% tax, £", "percent", False),
    ],
)
def test_numbers_and_signs_in_a_heading(text, part, value):
    assert getattr(heading(text), part) == value


@pytest.mark.parametrize(
    ("text", "cells", "name"),
    [
        ("Lecturers, £", "40", None),
        ("Lecturers", "1", None),
        ("Lecturers", "40000", "post_cost"),
        ("Lecturers' pay", "400", None),
        ("Time to degree", "4", "years"),
        ("Time to degree", "40", None),
        ("Time to degree, %", "4", None),
        ("Seminars", "20", "group_size"),
        ("Seminars", "2", None),
        ("Seminars, £", "20", None),
        ("Seminars, %", "20", None),
        ("Planned seminars", "20", "group_size"),
        ("Planned seminars 2027", "20", None),
        ("Zeta months of pay", "13", "pay_months"),
        ("Zeta months of pay", "40", None),
        ("Zeta months of pay, £", "13", None),
        ("Student weighting", "1.5", "student_weight"),
        ("Student weighting", "40", None),
        ("Student weighting, £", "1.5", None),
        ("Workload", "600", "hours_per_post"),
        ("Workload", "6000", None),
        ("Workload, £", "600", None),
        ("Pensions, %", "25", "on_costs"),
        ("Pensions", "25.5", "on_costs"),
        ("Pensions", "25", None),
        ("Employer withdrawals", "25%", "on_costs"),
        ("Employer withdrawals", "10%", "retention"),
        ("Withdrawals", "18", None),
        ("Zeta ratio", "1:20|see note", "ratio"),
        ("Average pay, thousands", "40", "post_cost"),
        ("Subsidies, %", "500", None),
        ("Subsidies, £", "100", "grant"),
        ("Subsidies", "100", None),
        ("Donations", "500000", "other_income"),
        ("Parking income", "500", None),
        ("Cost of tuition for a student", "9000", "tuition"),
        ("Expenses for a student", "9000", "student_cost"),
    ],
)
def test_the_size_of_a_figure_decides_what_it_can_be(text, cells, name):
    field = guessing.likely_field(heading(text), cells.split("|"), LOOSE_FIELDS)
    assert (field and field.name) == name


def test_an_amount_for_students_is_not_for_each_of_them():
    assert not guessing.is_for_a_student(heading("Student zeta"), ["900"])


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Evening tuition", ["tuition", "retention", "grant"]),
        ("Zeta, £", ["grant", "tuition", "retention"]),
    ],
)
def test_the_nearest_inputs_are_offered_first(text, first):
    inquiry, fields = Inquiry(), [RETENTION, *map(PROGRAMMES.field, ("grant", "tuition"))]
    guessing.asked_field(inquiry, heading(text), PLACE, fields, None)
    assert [*inquiry.questions[0].choices] == ["ignore", *first]
