"""What the loose figures of one planning sheet give, and what they leave out."""

import pytest

from core.importing.plan_sheets.loose import meanings
from core.importing.plan_sheets.loose.lines import loose_lines
from core.importing.plan_sheets.loose.reading import apply_coefficients, read_loose
from core.project.plan_forms import PROGRAMMES
from tests.core.importing.plan_sheets.parts import FUNDING, gathered, items_in, named, sheet_of

GROUP = ["Group size", 25]


def read(rows, with_inputs=True, **known):
    found, sheet = gathered(**known), sheet_of(rows)
    read_loose(found, {sheet: loose_lines(sheet, [])}, [sheet] * with_inputs)
    apply_coefficients(found)
    return found


def outcome(found, name):
    """A norm, or for "form.input" the rows' figures by their keys."""
    if name == "unused":
        return found.unused
    if name == "notes":
        return sum(not one.choices for one in found.inquiry.questions)
    if name == "asked":
        return [one.key.removeprefix("Sheet1 ") for one in found.inquiry.questions if one.choices]
    if name == "shown":
        return [str(text) for text in found.shown.values()]
    if name == "groups":
        return [one.value for one in found.budget_totals if one.figure == "groups"]
    form, _, figure = name.rpartition(".")
    if not form:
        return found.norms.get(figure)
    rows = found.tables[form].items()
    return {
        " ".join(str(part) for part in key if part): getattr(row, figure)
        for key, row in rows
        if getattr(row, figure) is not None
    }


def each(heading, *figures, title=()):
    rows = zip(("Law", "History"), figures, strict=False)
    return [*([line] for line in title), ["Programme", heading], *rows]


CASES = {
    "nought in another currency": ([["Tuition, £", 9000], ["Grant, $", 0]], {}, {"asked": []}),
    "hours for a study year": (
        [["Hours per group, Year 1", 400]],
        {},
        {"teaching.hours_per_group": {"1 All departments": 400}},
    ),
    "whole money is shown bare": ([["Grant, EUR", 2000]], {}, {"shown": ["2,000"]}),
    "thousands are shown with the currency": (
        [["Grant, thousand EUR", 2]],
        {},
        {"shown": ["2,000 EUR"]},
    ),
    "leavers are shown as they were typed": ([["Dropout", "10%"]], {}, {"shown": ["10% leave"]}),
    "a payroll is shown less the teachers' part": (
        [["Income"], ["Tuition fees", 6_000_000], ["Costs"], ["Salaries", 4_000_000]],
        {"ratio": 20, "post_cost": 50_000},
        {"shown": ["2,500,000, which the teachers' part leaves of 4,000,000"]},
    ),
    "pay by grade is shown as it adds up": (
        [["Grade", "Salary", "%"], ["Professor", 80_000, 25], ["Lecturer", 40_000, 75]],
        {},
        {"shown": ["20,000", "30,000"], "post_cost": 50_000},
    ),
    "awards for each of a number of students": (
        [["Scholarships"], ["Name", "Number", "Amount, £"], ["Award per student", 20, 500]],
        {},
        {"budgets.scholarships": {"": 10_000}},
    ),
    "a bonus on the teachers' pay": (
        [["Lecturer salary", 50_000], ["Average bonus", 6000]],
        {},
        {"post_cost": 56_000, "unused": []},
    ),
    "a second figure for the teachers": (
        [["Lecturer salary", 50_000], ["Faculty salary", 60_000]],
        {},
        {"post_cost": 60_000, "unused": ["Lecturer salary"]},
    ),
    "places under a year's title": (
        each("Places", 120, 110, title=["Plan 2027"]),
        {},
        {"places.places": {"Law 2027": 120, "History 2027": 110}},
    ),
    "a second pay rise": (
        [["Pay rise", "3%"], ["Porters' pay rise", "5%"]],
        {},
        {"pay_rise": 0.03, "asked": ["Porters' pay rise"]},
    ),
    "another thing at nought": ([GROUP, ["Parking, £", 0]], {}, {"unused": []}),
    "a fee for a credit is small beside a year's": (
        [["Zeta tuition per credit", 300]],
        {},
        {"charges": None, "terms.charges": {}},
    ),
    "a fee for the year under a title of semesters": (
        [["Prices per semester"], ["Tuition per year", 9000]],
        {"fee": 0},
        {"terms.tuition": {"": 9000}},
    ),
    "a fee for a named year under a title of semesters": (
        [["Prices per semester"], ["Item", "Academic year 2027"], ["Mandatory fees", 200]],
        {},
        {"terms.charges": {"": 400}},
    ),
    "a block with no input": ([GROUP, [], ["Zeta", 70]], {}, {"asked": [], "unused": ["Zeta"]}),
    "a sum in a block with no input": (
        [GROUP, [], ["Zeta", 200_000]],
        {},
        {"budgets.overheads": {}, "unused": ["Zeta"]},
    ),
    "programmes with no input": ([GROUP, [], *each("Zeta", 7, 8)], {}, {"unused": []}),
    "last year's groups": ([GROUP, ["Groups", 30]], {}, {"groups": [30]}),
    "an earlier year's groups": ([["Norms 2024"], GROUP, ["Groups", 30]], {}, {"groups": []}),
    "one programme's groups": ([["Law"], GROUP, ["Groups", 30]], {}, {"groups": []}),
    "too many groups": ([GROUP, ["Groups", 200]], {}, {"groups": []}),
    "a large grant where no fee gives a scale": (
        [GROUP, ["Grant", 150_000]],
        {"fee": 0},
        {"grant": 150_000},
    ),
    "a grant of fifteen fees": ([GROUP, ["Grant", 150_000]], {}, {"grant": None}),
    "millions for the teachers": (
        [GROUP, ["Faculty salaries", 3_000_000]],
        {},
        {"post_cost": None, "budgets.overheads": {"": 3_000_000}},
    ),
    "a sentence beside a budget": (
        [["Costs"], ["Zeta", 500_000], [], ["No class has more than 25 students"]],
        {"with_inputs": False},
        {"group_size": 25},
    ),
    "a sentence in a long list": (
        [GROUP, *[["Ames"]] * 60, ["On-costs are 20%"]],
        {},
        {"on_costs": None},
    ),
    "one figure beside a currency": (
        [GROUP, ["Currency", "GBP"]],
        {"with_inputs": False},
        {"group_size": None},
    ),
    "months of pay with no pay for everyone": (
        [["Months of pay", 13], ["Law", "Cost of a post per month", 4000]],
        {},
        {"post_cost": None},
    ),
    "study years that differ": (
        [["Year 1 discount", "10%"], ["Year 2 discount", "20%"]],
        {},
        {"terms.discount": {"": 0.15}, "notes": 1},
    ),
    "study years that agree": (
        [["Year 1 discount", "10%"], ["Year 2 discount", "10%"]],
        {},
        {"terms.discount": {"": 0.1}, "notes": 0},
    ),
    "study years that differ in two programmes": (
        [
            ["Law", "Year 1 discount", "10%"],
            ["Law", "Year 2 discount", "20%"],
            ["History", "Year 1 discount", "20%"],
            ["History", "Year 2 discount", "40%"],
        ],
        {},
        {"terms.discount": {"Law": 0.15, "History": 0.3}, "notes": 1},
    ),
    "a currency on a programme's sheet": (
        [["Law"], GROUP, ["Currency", "GBP"]],
        {},
        {"currency": "GBP"},
    ),
    "a later study year's rate beats that of the rest": (
        [["Year 2 discount", "30%"], ["Discount, later years", "10%"]],
        {},
        {"terms.discount": {"": 0.2}},
    ),
    "millions for a post": ([GROUP, ["Cost of a post", 3_000_000]], {}, {"post_cost": None}),
    "a first year's charge with no students counted": (
        [GROUP, ["Year 1 mandatory fees", 400]],
        {"students": 0},
        {"terms.charges": {"": 100}},
    ),
    "a study year beside the later ones": (
        [["Year 1 discount", "10%"], ["Discount, later years", "20%"]],
        {},
        {"terms.discount": {"": 0.15}},
    ),
}


@pytest.mark.parametrize(("rows", "known", "wanted"), **named(CASES))
def test_what_a_sheet_gives(rows, known, wanted):
    found = read(rows, **known)
    assert {name: outcome(found, name) for name in wanted} == wanted


@pytest.mark.parametrize(
    ("rows", "name"),
    [
        ([["Seminar students per staff", 300]], "ratio"),
        ([["Lecturers", 40]], "in_post"),
        ([["Lecturers", 400]], None),
        ([["Zeta per student", 900]], "student_cost"),
        (each("Zeta per student", 900, 800), None),
    ],
)
def test_the_likely_input_of_a_line(rows, name):
    found = gathered()
    field = meanings.likely_input(found, *items_in(rows, found))
    assert (field and field.name) == name


@pytest.mark.parametrize(("heading", "clear"), [("Capacity", True), ("Lab capacity", False)])
def test_a_programmes_cap_is_clear_with_no_other_words(heading, clear):
    found = gathered()
    assert meanings.is_clear(found, *items_in(each(heading, 120, 110), found)) == clear


def test_a_bands_places_are_shared_in_whole_numbers():
    found, sheet = gathered(), sheet_of([["Band", "Places"], ["Arts", 100]])
    found.names.categories["arts"] = ["Law", "History", "Music"]
    read_loose(found, {sheet: loose_lines(sheet, [])}, [sheet])
    assert outcome(found, "terms.cap") == {"Law": 33, "History": 33, "Music": 33}


def test_a_figure_is_known_by_its_columns_year():
    found = read([["Norm", "Plan 2027"], ["Grant", 2000], ["Group size", 25]])
    assert found.years_of["grant"] == {2027}


COEFFICIENTS = {
    "with no grant": ("grant_weight", {"Law": 2}, {}, "terms.grant", {}),
    "of grants that differ": (
        "grant_weight",
        {"Law": 2, "History": 3},
        {"grant": 500, "rows": [(PROGRAMMES, {"programme": "Law", "grant": 1000})]},
        "terms.grant",
        {"Law": 1000},
    ),
    "with no ratio": ("student_weight", {"Law": 2}, {}, "staff.ratio", {}),
    "of nought": (
        "student_weight",
        {"Law": 0, "Music": 2},
        {"ratio": 20},
        "staff.ratio",
        {"Music": 10},
    ),
}


@pytest.mark.parametrize(("name", "weights", "known", "figure", "wanted"), **named(COEFFICIENTS))
def test_a_coefficient(name, weights, known, figure, wanted):
    found = gathered(**known)
    found.coefficients[name] = weights
    apply_coefficients(found)
    assert outcome(found, figure) == wanted


@pytest.mark.parametrize(("parted", "students"), [(False, [100, 100]), (True, [200, 0])])
def test_a_count_with_no_funding_is_the_funded_only_if_the_intake_lacks_it(parted, students):
    found = gathered(FUNDING)
    found.parted = parted
    assert found.on_books()[:2] == pytest.approx(students)
