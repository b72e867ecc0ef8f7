"""The norms and prices of one planning sheet, where a word, a blank or a column decides."""

import pytest

from core.importing.plan_sheets.loose import credits, meanings, subjects
from core.importing.plan_sheets.loose.lines import loose_lines
from core.importing.plan_sheets.loose.typed import bare_figures
from core.project.sources import Column, Table
from tests.core.importing.plan_sheets.parts import (
    ORIGIN,
    gathered,
    items_in,
    lines_of,
    named,
    sheet_of,
)
from tests.core.importing.plan_sheets.test_loose_inputs import GROUP, each, outcome, read

CASES = {
    "a small fee in thousands": (
        [["In thousands"], ["Zeta fee", 9], GROUP],
        {},
        {"terms.tuition": {"": 9000}, "terms.charges": {}},
    ),
    "a norm in a sentence beside the norms": (
        [["Discount", 0.2], [], ["No class has more than 25 students"]],
        {},
        {"group_size": 25},
    ),
    "a size under a heading in dollars": (
        [["Tuition, £", 9000], ["Group size, $", 25]],
        {},
        {"asked": [], "group_size": 25},
    ),
    "a guessed share is shown in per cent": ([["Discount", 0.25]], {}, {"shown": ["25%"]}),
    "next year's fee is not shown": (
        [["Item", 2027, 2028], ["Tuition", 900, 950]],
        {},
        {"shown": []},
    ),
    "a charge for first-years beside everyone else's": (
        [["Cost per student, Year 1", 300], ["Cost per student", 100]],
        {},
        {"student_cost": 200},
    ),
    "an award for each student": (
        [["Scholarships per student, £", 100]],
        {},
        {"budgets.scholarships": {"": 60_000}},
    ),
    "awards typed as negative": (
        [["Scholarships, £", -50_000], ["Overheads, £", -900_000]],
        {},
        {"budgets.scholarships": {"": 50_000}, "budgets.overheads": {"": 900_000}},
    ),
    "a loss is no income": ([["Other income, £", -50_000]], {}, {"budgets.other_income": {"": 0}}),
    "of two years as near, the earlier": (
        [["Item", "Norm 2026", "Norm 2028"], ["Group size", 20, 30]],
        {},
        {"group_size": 20},
    ),
    "a budget for the years around last year": (
        [["Item", "2025, £", "2027, £"], ["Overheads", 800_000, 900_000]],
        {},
        {"budgets.overheads": {"": 800_000, "2027": 900_000}},
    ),
    "a total discount": ([["Total discount", 0.2]], {}, {"asked": [], "terms.discount": {"": 0.2}}),
    "a discount with other words": ([["Zeta discount", 0.2]], {}, {"asked": ["Zeta discount"]}),
    "a total fee": ([["Total tuition", 9000]], {}, {"asked": ["Total tuition"]}),
    "a fee by the semester under its title": (
        [["Per semester"], ["Tuition", 4000], ["Cost per student", 500]],
        {},
        {"terms.tuition": {"": 8000}, "student_cost": 500},
    ),
    "a fee under a title of thousands": (
        [["In thousands"], ["Tuition", 9], GROUP],
        {},
        {"terms.tuition": {"": 9000}, "group_size": 25},
    ),
    "a large budget under a title of thousands": (
        [["In thousands"], ["Overheads", 9000]],
        {},
        {"budgets.overheads": {"": 9_000_000}},
    ),
    "a grant's coefficient with no grant": (
        each("Coefficient of the grant", 1.5, 1),
        {},
        {"terms.grant": {}},
    ),
    "two sums beside each other are no list": (
        [["Cost of a post", 50_000], ["Grant", 30_000]],
        {"fee": 0},
        {"post_cost": 50_000, "grant": 30_000},
    ),
}


@pytest.mark.parametrize(("rows", "known", "wanted"), **named(CASES))
def test_what_a_sheet_gives(rows, known, wanted):
    found = read(rows, **known)
    assert {name: outcome(found, name) for name in wanted} == wanted


def test_only_a_teachers_load_is_a_load_in_credits():
    items = items_in([["Lab credits", 4], ["Teaching load, credits", 24]], gathered())
    assert credits.credit_load(items).amount == 24


@pytest.mark.parametrize(("remark", "step"), [("all years", None), ("first-year", 1)])
def test_the_step_that_a_retention_is_for(remark, step):
    assert meanings.retention_step(*items_in([["Retention", 0.9, remark]], gathered())) == step


def test_places_for_a_programme_and_for_no_one_are_not_clear():
    found = gathered()
    (item,) = items_in([["Programme", "Places"], ["Law", 90], ["All programmes", 300]], found)
    assert not meanings.is_clear(found, item)
    assert meanings.likely_input(found, item) is None


RENT = ["Rent", 5]
# The rows, and each item's words with the scope and the text of each figure.
ITEMS = {
    "a column for each origin beside another": (
        [["Item", "Home", "Overseas", "Zeta"], ["Tuition", 900, 1800, 7]],
        {"Tuition": ["Home 900", "Overseas 1800"]},
    ),
    "origins among other words": (
        [["Item", "Home rate", "Overseas rate", "Zeta"], ["Tuition", 900, 1800, 7]],
        {"Tuition": ["Home 900", "Overseas 1800"]},
    ),
    "a column for each programme": (
        [["Item", "Law", "Music", "Zeta"], ["Tuition", 900, 800, 7]],
        {"Tuition": ["Law 900", "Music 800"]},
    ),
    "a code beside the figure": (
        [["Item", "Notes", "Zeta"], ["Tuition", 3, 900]],
        {"Tuition": ["900"]},
    ),
    "an earlier figure beside it": (
        [["Item", "Previous", "Zeta"], ["Tuition", 800, 900]],
        {"Tuition": ["900"]},
    ),
    "an earlier year that is dated": (
        [["Item", "Previous 2025", "Zeta 2026"], ["Tuition", 800, 900]],
        {"Tuition": ["800", "900"]},
    ),
    "money beside a bare figure": (
        [["Item", "Zeta", "Eta, £"], ["Tuition", 3, 900]],
        {"Tuition": ["900"]},
    ),
    "a semester's beside the year's": (
        [["Item", "Per semester", "Per year"], ["Tuition", 450, 900]],
        {"Tuition": ["900"]},
    ),
    "an origin in the label": ([["Overseas tuition", 900]], {"Overseas tuition": ["Overseas 900"]}),
    "an origin in the section": (
        [["Overseas students"], ["Tuition", 900]],
        {"Tuition": ["Overseas 900"]},
    ),
    "a line and a column for two origins": (
        [["Item", "Home"], ["Zeta for overseas", 900]],
        {"Zeta for overseas": ["Home 900"]},
    ),
}


@pytest.mark.parametrize(("rows", "figures"), **named(ITEMS))
def test_the_figures_of_an_item(rows, figures):
    assert {
        item.heading.text: [f"{one.scope} {one.text}".strip() for one in item.entries]
        for item in items_in(rows, gathered(ORIGIN))
    } == figures


def test_an_amount_is_that_of_the_year_of_the_latest_intake():
    rows = [["Item, £000", 2026, 2027, 2028], ["Rent", 5, 6, 7]]
    (item,) = items_in(rows, gathered())
    assert (item.amount, item.money) == (5, 5000)


@pytest.mark.parametrize(
    ("rows", "times"),
    [
        ([["Grade", "Salary", "%"], ["Professor", 80_000, 25]], 0.25),
        ([["Item", "Salary", "%"], ["Zeta", 80_000, 25]], 0),
        ([["Grade", "Salary", "Bonus", "%"], ["Professor", 80_000, 900, 25]], 0),
        ([["Name", "Number", "Amount, £"], ["Zeta", 20, 500]], 0),
    ],
)
def test_only_a_grade_or_an_award_has_a_weight(rows, times):
    assert {one.times for item in items_in(rows, gathered()) for one in item.entries} == {times}


@pytest.mark.parametrize(
    ("row", "unit", "currency"),
    [(["Rent", 5, "£"], "£", "£"), (["Rent", 5, "was in £ before"], "", "")],
)
def test_a_remark_with_other_words_is_no_unit(row, unit, currency):
    (item,) = items_in([row], gathered())
    assert (item.heading.unit.strip(), item.heading.currency) == (unit, currency)


def table(top, bottom):
    columns = tuple(Column(index=index, role="value") for index in (0, 1))
    return Table(sheet="Sheet1", top=top, body=top, bottom=bottom, columns=columns, role="inputs")


@pytest.mark.parametrize("top", [0, 200])
def test_a_figure_beside_a_table_is_loose(top):
    sheet = sheet_of([*[[]] * top, ["Law", 40, None, *RENT], ["Music", 50]])
    assert [line.labels for line in loose_lines(sheet, [table(top, top + 2)])] == [("Rent",)]


LAST_LINES = {
    "an account's number": ([["Item", "Code", "Sum"], ["Rent", 4100, 5]], "cells", ["5"]),
    "an account's number under a section": (
        [["Code", "Item", "Sum"], ["Costs"], [4100, *RENT]],
        "cells",
        ["5"],
    ),
    "figures alone under a heading of codes": (
        [["Code", "Sum"], [4100, 5]],
        "cells",
        ["4100", "5"],
    ),
    "a block with a heading of its own": (
        [["Item", "£000"], RENT, [], ["Item", "Sum"], ["Heat", 6]],
        "titles",
        ("Sheet1",),
    ),
    "a block with one heading of two": (
        [["Item", "£000"], RENT, [], ["Item", "Sum"], ["Heat", 6, 7]],
        "titles",
        ("Sheet1",),
    ),
    "a total that gives its unit": (
        [["Total, thousands", 11], RENT],
        "sections",
        ("Total, thousands",),
    ),
    "a total with no unit": ([["Total", 11], RENT], "sections", ()),
    "another line's unit": ([["Heat, thousands", 11], RENT], "sections", ()),
    "a total after its number": (
        [["A", "Total, thousands", 11], ["B", *RENT]],
        "sections",
        ("Total, thousands",),
    ),
    "a header's corner": ([["Costs", "Sum"], RENT], "sections", ("Costs",)),
    "an input's name is no length": ([["Length", "Tuition"], RENT], "heads", {1: "Tuition"}),
}


@pytest.mark.parametrize(("rows", "part", "value"), **named(LAST_LINES))
def test_the_words_of_the_last_line(rows, part, value):
    assert getattr(lines_of(rows)[-1], part) == value


def test_the_last_line_of_a_row_keeps_its_remark():
    assert lines_of([[*RENT, "a year"]])[0].remarks == ("a year",)


@pytest.mark.parametrize(
    ("rows", "bare"),
    [
        ([["Group size", 25, "up to 30"]], []),
        ([["Group size", "1st year"]], []),
        ([["Group size", "1st year seminar"]], []),
        ([["Аренда", "2,350"], ["IT", "1,200"]], []),
    ],
)
def test_figures_that_stay_as_they_are_typed(rows, bare):
    assert [*bare_figures(sheet_of(rows), range(len(rows))).values()] == bare


def test_a_figure_near_2000_is_no_year_under_another_heading():
    (line,) = lines_of([["Grant", "Tuition"], [2026, 900]])
    assert subjects.with_label(line, gathered().names).labels == ()


OTHERS = ["History", "Music"]
# The row, whether it stands among income, its scopes and its label.
WHOSE = {
    "a programme and its fee": (["Law", "Tuition", 900], False, ["Law"], "Tuition"),
    "a programme, an origin and a note": (
        ["Law", "Home", "Seminar", 20],
        False,
        ["Law / Home"],
        "",
    ),
    "a study year beside the words": (["Zeta", "Year 1", 900], False, [""], "Zeta"),
    "a study year alone": (["Year 1", 900], False, [""], "Year 1"),
    "a fee with an exception": (["Tuition", 900, "except Law"], False, OTHERS, "Tuition"),
    "a guessed fee with an exception": (
        ["Amenities", 900, "except Law"],
        False,
        OTHERS,
        "Amenities",
    ),
    "a small discount with an exception": (
        ["Discount", 20, "except Law"],
        False,
        OTHERS,
        "Discount",
    ),
    "income with an exception": (["Tuition", 900, "except Law"], True, [""], "Tuition"),
    "income that names a programme": (["Law tuition", 900], True, [""], "Law tuition"),
    "income with a programme beside it": (["Tuition", 900, "Law only"], True, [""], "Tuition"),
    "a programme's fee with other words": (["Law zeta fee", 900], False, [""], "Law zeta fee"),
    "a programme and no input": (["Law, annual", 900], False, [""], "Law, annual"),
    "a programme in a guess": (["Law seminars", 20], False, [""], "Law seminars"),
    "a unit in words after the label": (["Zeta", "% of eta", 20], False, [""], "Zeta"),
    "a side after the label": (["Zeta", "Income", 20], False, [""], "Zeta"),
}


@pytest.mark.parametrize(("row", "earned", "scopes", "label"), **named(WHOSE))
def test_whom_a_line_is_for(row, earned, scopes, label):
    (line,) = lines_of([row])
    assert subjects.scopes_and_label(line, gathered(ORIGIN).names, earned) == (scopes, label)


def test_income_on_a_programmes_sheet_is_a_line_of_the_budget():
    (line,) = lines_of([["Tuition", 900]], "Law")
    assert subjects.scopes_and_label(line, gathered().names, True) == ([""], "Tuition")


@pytest.mark.parametrize(
    ("rows", "label"),
    [
        ([["Year 1 overheads", 90_000]], "Year 1 overheads"),
        ([["Item", "Home", "Overseas"], ["Year 1 tuition", 5_000_000, 9000]], "Year 1 tuition"),
    ],
)
def test_a_years_sum_is_for_no_study_year(rows, label):
    assert subjects.study_years_of(*lines_of(rows), label, 10_000) == ({}, label)


def test_only_an_unknown_programme_is_a_stranger():
    found = read([["Programme", "Tuition"], ["Law", 900], ["History", 800], ["Zeta", 700]])
    assert [*found.strangers] == ["Zeta"]


def test_income_from_some_students_is_a_line_and_no_scope():
    rows = [["Income"], ["Overseas", 500_000], ["Zeta", 300_000]]
    assert [one.heading.text for one in items_in(rows, gathered(ORIGIN))] == ["Overseas", "Zeta"]


def test_a_grades_share_of_the_staff_weighs_only_its_one_figure():
    found = gathered()
    found.grades.update(professors=10, lecturers=30)
    (item,) = items_in([["Professors", 80_000]], found)
    others = items_in([["Item", "Zeta", "Eta"], ["Professors", 80_000, 900]], found)
    assert (item.entries[0].times, others[0].entries[0].times) == (0.25, 0)


def test_a_dated_title_is_no_subject_of_the_programmes_figures():
    rows = [["Zeta 2027"], [], ["Programme", "£"], ["Law", 900], ["History", 800]]
    assert [one.heading.text for one in items_in(rows, gathered(), "Fees")] == ["Fees"]


def test_a_step_under_a_section_of_retention_is_that_years():
    (line,) = lines_of([["Retention"], ["From year 2", "85%"]])
    assert subjects.study_years_of(line, "From year 2", 10_000)[0] == {1: (2,)}


def test_a_fees_heading_may_name_its_programme():
    rows = [["Fee status", "Music tuition"], ["Home", 900], ["Overseas", 1800]]
    (item,) = items_in(rows, gathered(ORIGIN))
    assert [one.scope for one in item.entries] == ["Home / Music", "Overseas / Music"]
