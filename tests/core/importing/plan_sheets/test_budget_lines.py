"""A budget's lines: their sides, their columns, and which of them the plan works out itself."""

import pytest

from core.importing.plan_sheets.fields import LOOSE_FIELDS
from core.importing.plan_sheets.headings import read_heading
from core.importing.plan_sheets.loose.budget import sides, worked_out
from core.importing.plan_sheets.loose.budget.inputs import budget_inputs
from core.importing.plan_sheets.loose.budget.repeats import repeats, revise
from core.importing.plan_sheets.loose.budget.totals import budget_totals, by_year
from core.importing.plan_sheets.loose.budget.yearly import one_column_a_year
from core.importing.plan_sheets.loose.meanings import likely_input
from core.project.plan_forms import BUDGETS, HOURS, PROGRAMMES, STAFF
from tests.core.importing.plan_sheets.parts import ORIGIN, gathered, items_in, lines_of, named

ZETA, ETA, ODD = ["Zeta", 500_000], ["Eta", 300_000], ["Zeta", 123_400]
# Each case names only the lines that it is about. None is no line of a budget.
SIDES = {
    "a price under a title of aid": ([["Scholarships"], [], ["Tuition", 50_000]], {"Tuition": ""}),
    "a cost under a title of income": (
        [["Income"], [], ["Running costs", 500_000]],
        {"Running costs": "costs"},
    ),
    "a cost in a section of income": (
        [["Income"], ZETA, ["Running costs", 300_000]],
        {"Zeta": "income", "Running costs": "costs"},
    ),
    "a large cost alone": ([["Parking expenses", 5_000_000]], {"Parking expenses": "costs"}),
    "a price among costs": ([["Costs"], ["Tuition, £", 9000]], {"Tuition, £": None}),
    "small fees among income": ([["Income"], ["Tuition, £", 9000]], {"Tuition, £": "income"}),
    "totals over lines that they do not add up": (
        [["Total income", 9_000_000], ZETA, ["Total costs", 7_000_000], ETA],
        {"Zeta": "income", "Eta": "costs"},
    ),
    "a subtotal within the costs": (
        [["Zeta", 500], ["Eta", 300], ["Subtotal", 800], ["Theta", 100], ["Total costs", 900]],
        {"Zeta": "costs", "Subtotal": "total"},
    ),
    "a large total with pay": (
        [["Salaries", 3_000_000], ZETA, ["Total", 3_500_000]],
        {"Zeta": "costs"},
    ),
    "a small total with pay": ([["Salaries", 300_000], ZETA, ["Total", 800_000]], {"Zeta": ""}),
    "a large total with waivers": (
        [["Fee waivers", 3_000_000], ZETA, ["Total", 3_500_000]],
        {"Zeta": ""},
    ),
    "a total that does not add up": ([ZETA, ETA, ["Total", 950_000]], {"Total": "total"}),
    "running costs within the costs": (
        [["Running costs", 500], ["Zeta", 300], ["Total costs", 800]],
        {"Zeta": "costs"},
    ),
    "income as large as one line": ([ZETA, ["Income", 500_000]], {"Zeta": ""}),
    "a round sum with aid in it": ([ZETA, ["Bursaries", 100_000], ["Eta", 600_000]], {"Eta": ""}),
    "an exact sum by any name": ([ODD, ETA, ["Theta", 423_400]], {"Theta": "total"}),
    "nearly a sum": ([ODD, ETA, ["Theta", 423_500]], {"Theta": ""}),
    "two equal lines": ([ODD, ["Eta", 123_400]], {"Zeta": "", "Eta": ""}),
    "a norm that is a sum by chance": (
        [["Zeta", 12_340], ["Eta", 40_000], ["Cost of a post", 52_340]],
        {"Cost of a post": None},
    ),
    "fees that are the sum of their kinds": (
        [["Zeta", 1_234_000], ["Eta", 4_000_000], ["Tuition", 5_234_000]],
        {"Tuition": "total"},
    ),
}


@pytest.mark.parametrize(("rows", "wanted"), **named(SIDES))
def test_the_side_of_a_line(rows, wanted):
    found = gathered()
    items = {item: likely_input(found, item) for item in items_in(rows, found)}
    read = labelled(sides.budget_lines(items, found.largest_fee))
    assert {label: read.get(label) for label in wanted} == wanted


def test_a_label_with_both_sides_has_none():
    assert sides.side_of("Scholarship income and expenses") == ""


def test_teachers_alone_are_their_pay():
    texts = ["Faculty", "Academic staff", "Academic staff travel"]
    assert [t for t in texts if sides.is_teachers_pay(read_heading(t, LOOSE_FIELDS))] == texts[:2]


def test_an_award_is_aid_unless_it_is_income():
    assert [sides.is_aid("Awards", side) for side in ("costs", "income")] == [True, False]


def labelled(items):
    return {item.heading.text: value for item, value in items.items()}


def budget(found, *lines, name="Budget"):
    """Each line is a label, an amount and a side."""
    items = items_in([line[:2] for line in lines], found, name)
    return {item: line[2] for item, line in zip(items, lines, strict=True)}


# The 600 students bring 6,000,000, and their 30 posts cost 1,500,000.
FEES, PAY = ("Tuition fees", 6_000_000, "income"), ("Academic salaries", 1_500_000, "costs")
POSTS = {"ratio": 20, "post_cost": 50_000}
BY_HOURS = {"hours_per_post": 600, "group_size": 20, "post_cost": 50_000}


def hours(**figures):
    return [(HOURS, {"department": "Arts", "study_year": year} | figures) for year in (1, 2)]


def in_post(count):
    return [(STAFF, {"programme": "Law", "in_post": count})]


PAYROLLS = {
    "by the ratio": (POSTS, 1_500_000),
    "by the staff in post": (POSTS | {"rows": in_post(40)}, 2_000_000),
    "30 groups of 400 hours": (BY_HOURS | {"rows": hours(hours_per_group=400)}, 1_000_000),
    "staff in post beside hours": (
        BY_HOURS | {"rows": hours(hours_per_group=400) + in_post(40)},
        2_000_000,
    ),
    "hours for each student alone": (POSTS | {"rows": hours(hours_per_student=4)}, 1_500_000),
    "no students": (POSTS | {"students": 0}, None),
    "no students and no norm of hours": (
        POSTS | {"students": 0, "rows": hours(hours_per_group=400)},
        None,
    ),
}


@pytest.mark.parametrize(("known", "part"), **named(PAYROLLS))
def test_the_teachers_part_of_a_payroll(known, part):
    found = gathered(**known)
    lines = budget(found, FEES, ("Salaries", 3_000_000, "costs"), ("Heat", 1_500_000, "costs"))
    assert labelled(worked_out.lines_of_posts(found, lines)) == ({"Salaries": part} if part else {})


def test_a_posts_cost_prices_nothing_without_a_number_of_posts():
    assert not worked_out.prices_posts(gathered(post_cost=50_000))


def test_a_cost_that_is_the_overhead_share_counts_once():
    found = gathered(overhead_share=0.1)
    lines = budget(found, FEES, ("Centre", 600_000, "costs"))
    assert labelled(worked_out.line_of_overhead_rate(found, lines)) == {"Centre": 600_000}


GRANTS = {
    "fees as large as the grants": (10_000, [FEES], []),
    "the office's own words": (
        1000,
        [("Unit of resource", 90_000, "income")],
        ["Unit of resource"],
    ),
    "other income of another size": (1000, [FEES, ("Zeta", 90_000, "income")], []),
    "the grant of their size": (
        1000,
        [("State grant", 600_000, "income"), ("Special grant", 50_000, "income")],
        ["State grant"],
    ),
}


@pytest.mark.parametrize(("grant", "lines", "labels"), **named(GRANTS))
def test_the_lines_that_hold_the_grants(grant, lines, labels):
    found = gathered(grant=grant)
    found.headings.append(read_heading("Unit of resource subsidy", LOOSE_FIELDS))
    held = worked_out.lines_of_grants(found, budget(found, *lines))
    assert [item.heading.text for item in held] == labels


PENSIONS = ("Pensions", 400_000, "costs")
ON_COSTS = {
    "a fifth of all pay": (
        [PAY, ("Other salaries", 500_000, "costs"), PENSIONS],
        {"Pensions": 300_000},
    ),
    "a fifth of pay and heat": ([PAY, ("Heat", 500_000, "costs"), PENSIONS], {}),
    "a fifth of pay and on-costs": (
        [PAY, ("Support staff on-costs", 500_000, "costs"), PENSIONS],
        {},
    ),
    "pay with its on-costs": ([PAY, ("Salaries and on-costs", 700_000, "costs")], {}),
    "no teachers' pay": ([("On-costs", 300_000, "costs")], {}),
}


@pytest.mark.parametrize(("lines", "parts"), **named(ON_COSTS))
def test_the_line_of_the_teachers_on_costs(lines, parts):
    found = gathered(on_costs=0.2, **POSTS)
    own = budget(found, *lines)
    teachers = worked_out.lines_of_posts(found, own)
    assert labelled(worked_out.teachers_on_costs(found, [*own], teachers)) == parts


def test_with_no_sides_a_cost_is_neither_income_nor_aid():
    lines = budget(gathered(), *((text, 90_000, "") for text in ("Gifts", "Bursaries", "Heat")))
    assert [item.heading.text for item in worked_out.cost_lines(lines)] == ["Heat"]


@pytest.mark.parametrize(
    ("rows", "students", "may"),
    [
        ([["Zeta", 5_000_000]], 600, True),
        ([["Other income", 5_000_000]], 600, False),
        ([["Other income"], ["Zeta", 5_000_000]], 600, False),
        ([["Zeta", 1_000_000]], 0, True),
        ([["Zeta", 800_000]], 0, False),
    ],
)
def test_income_that_may_be_the_fees(rows, students, may):
    found = gathered(students=students)
    assert worked_out.may_hold_fees(found, *items_in(rows, found)) == may


@pytest.mark.parametrize(("label", "fees"), [("Paying overseas", True), ("Paying guests", False)])
def test_a_small_income_is_fees_if_it_names_the_students(label, fees):
    found = gathered(ORIGIN)
    (item,) = items_in([["Income"], [label, 90_000]], found)
    assert worked_out.is_fees(found, item) == fees


AID = {
    "a programme's own": ("Bursaries", BUDGETS, {"programme": "Law", "scholarships": 9}, True),
    "a year's own": ("Bursaries", BUDGETS, {"period": 2026, "scholarships": 9}, True),
    "one sum for everyone": ("Bursaries", BUDGETS, {"scholarships": 9}, False),
    "a programme's overheads": ("Bursaries", BUDGETS, {"programme": "Law", "overheads": 9}, False),
    "a named fund beside discounts": ("Zeta", PROGRAMMES, {"discount": 0.1}, False),
}


@pytest.mark.parametrize(("label", "form", "row", "known"), **named(AID))
def test_aid_that_the_plan_has_already(label, form, row, known):
    found = gathered(rows=[(form, row)])
    assert worked_out.is_worked_out(found, *items_in([[label, 90_000]], found), "aid") == known


TOTALS = {
    "a total of both sides": ([FEES, PAY, ("Total", 7_500_000, "total")], 6_000_000, 1_500_000),
    "teachers with no word for pay": ([FEES, ("Faculty", 900_000, "costs")], 6_000_000, 900_000),
    "costs with no pay": ([FEES, ("Heat", 900_000, "costs")], 6_000_000, None),
    "a total left at nought": ([FEES, PAY, ("Total costs", 0, "total")], 6_000_000, 1_500_000),
    "fees all given back": ([FEES, PAY, ("Bursaries", 6_000_000, "aid")], None, 1_500_000),
}


@pytest.mark.parametrize(("lines", "revenue", "cost"), **named(TOTALS))
def test_the_totals_that_the_plan_is_tied_to(lines, revenue, cost):
    found = gathered()
    totals = {one.figure: one.value for one in budget_totals(found, budget(found, *lines))}
    assert (totals.get("revenue"), totals.get("cost")) == (revenue, cost)


def test_an_award_costs_its_amount_times_its_number():
    rows = [["Scholarships"], ["Name", "Number", "Amount, £"], ["Merit", 20, 500]]
    found = gathered()
    assert by_year(found, *items_in(rows, found)) == {2026: 10_000}


LARGE = ("Zeta", 5_000_000, "income")
TAKEN = {
    "large income that may hold the grants": ({"grant": 1000}, [LARGE], {"Zeta": ""}),
    "large income beside the grants": (
        {"grant": 1000},
        [LARGE, ("State grant", 600_000, "income")],
        {"Zeta": "other-income"},
    ),
    "pay as large as the students' cost": (
        {"student_cost": 1000},
        [("Salaries", 600_000, "costs")],
        {"Salaries": "overheads"},
    ),
    "exactly the students' cost": ({"student_cost": 1000}, [("Zeta", 600_000, "costs")], {}),
    "overheads by name": ({}, [("Overheads", 90_000, "costs")], {}),
    "overheads with more words": (
        {},
        [("Lab overheads", 90_000, "costs")],
        {"Lab overheads": "overheads"},
    ),
}


@pytest.mark.parametrize(("norms", "lines", "assumed"), **named(TAKEN))
def test_what_is_asked_about_a_line(norms, lines, assumed):
    found = gathered(**norms)
    budget_inputs(found, budget(found, FEES, *lines))
    assert {q.key.removeprefix("Budget "): q.assumed for q in found.inquiry.questions} == assumed


@pytest.mark.parametrize(
    ("costs", "repeated"), [((950_000, 50_000), 1_000_000), ((950_000, 1_020_000), 1_020_000)]
)
def test_next_years_amount_repeats_an_exact_run_or_else_the_nearest_line(costs, repeated):
    found = gathered()
    own = [(label, cost, "costs") for label, cost in zip(("Rent", "Heat"), costs, strict=True)]
    lines = budget(found, *own, ("Total", sum(costs), "total"))
    (item,) = items_in([["Overheads 2027", 1_000_000]], found)
    assert repeats(found, [item], lines) == {item: repeated}


def test_next_years_amount_revises_no_sum_that_the_plan_lacks():
    found, sums = gathered(), {}
    revise(found, dict.fromkeys(items_in([["Overheads 2027", 900]], found), 800), {}, sums)
    assert sums == {}


COLUMNS = {
    "two years in words": ({"Current": 900, "Proposed": 950}, None),
    "years beside other columns": ({"2025": 900, "2026": 950, "Zeta": 70, "Eta": 20}, None),
    "programmes": ({"Law": 900, "History": 850}, None),
    "forms of study": ({"Online": 900, "Evening": 850}, None),
    "plan and actual": ({"Plan": 900, "Actual": 850}, {"": "850"}),
    "a year's plan and actual": ({"2026 plan": 900, "2026 actual": 850}, {"2026": "850"}),
    "a budget and its variance": ({"Budget": 900, "Variance": 50}, {"": "900"}),
    "parts and a per cent": ({"Zeta": 900, "Eta": 300, "%": 40}, {"": "1200"}),
}


@pytest.mark.parametrize(("columns", "kept"), **named(COLUMNS))
def test_the_columns_that_are_kept(columns, kept):
    rows = [["Budget 2025"], ["Item", *columns], ["Total costs", *columns.values()]]
    (line,) = one_column_a_year(lines_of(rows), gathered().names, 2027)
    every = {head: str(figure) for head, figure in columns.items()}
    assert dict(zip(line.heads.values(), line.cells, strict=True)) == (kept or every)
