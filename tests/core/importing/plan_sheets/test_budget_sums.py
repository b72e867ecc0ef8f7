"""A budget's totals, and the amounts that its lines are held against."""

import pytest

from core.importing.plan_sheets.fields import LOOSE_FIELDS
from core.importing.plan_sheets.headings import read_heading
from core.importing.plan_sheets.loose.budget import sides, worked_out
from core.importing.plan_sheets.loose.budget.inputs import budget_inputs, counted_lines
from core.importing.plan_sheets.loose.budget.repeats import repeats, revise
from core.importing.plan_sheets.loose.budget.totals import budget_totals
from core.importing.plan_sheets.loose.budget.yearly import one_column_a_year
from core.importing.plan_sheets.loose.meanings import likely_input
from core.project.plan_forms import PROGRAMMES, STAFF
from tests.core.importing.plan_sheets.parts import FUNDING, gathered, items_in, lines_of, named
from tests.core.importing.plan_sheets.test_budget_lines import (
    BY_HOURS,
    ETA,
    FEES,
    PAY,
    POSTS,
    ZETA,
    budget,
    hours,
    labelled,
)

SIDES = {
    "a side in a column of its own": (
        [["Income", *ZETA], ["Costs", *ETA]],
        {"Zeta": "income", "Eta": "costs"},
    ),
    "a study year's fee among income": (
        [["Income"], ZETA, ["Year 1 tuition, £", 9000]],
        {"Zeta": "income", "tuition, £": None},
    ),
    "a small pay of teachers among costs": (
        [["Costs"], ["Academic staff, £", 15_000]],
        {"Academic staff, £": "costs"},
    ),
    "a total of one line": ([["Costs"], ZETA, ["Zeta total", 500_000]], {"Zeta total": "total"}),
    "a sum of rounded lines": (
        [["Zeta", 123_400], ["Eta", 300_000], ["Theta", 423_402]],
        {"Theta": ""},
    ),
    "a sum that is out in its decimals": (
        [["Zeta", 123_400.25], ["Eta", 300_000], ["Theta", 423_400.75]],
        {"Theta": ""},
    ),
    "what one total leaves of the other": (
        [ZETA, ETA, ["Total income", 800_000], ["Total costs", 650_000], ["Theta", 150_000]],
        {"Theta": "total"},
    ),
}


@pytest.mark.parametrize(("rows", "wanted"), **named(SIDES))
def test_the_side_of_a_line(rows, wanted):
    found = gathered()
    items = {item: likely_input(found, item) for item in items_in(rows, found)}
    read = labelled(sides.budget_lines(items, found.largest_fee))
    assert {label: read.get(label) for label in wanted} == wanted


def test_the_teachers_hours_are_not_their_pay():
    assert not sides.is_teachers_pay(read_heading("Teaching hours", LOOSE_FIELDS))


def test_capital_is_left_out_only_beside_a_total_of_costs():
    found = gathered()
    lines = budget(found, FEES, ("Total income", 6_000_000, "total"), ("Capital", 90_000, "costs"))
    assert counted_lines(found, lines) == lines


def test_an_old_budgets_line_gives_way_to_a_norm_of_its_name():
    found = gathered()
    found.headings.append(read_heading("Overheads", LOOSE_FIELDS))
    lines = budget(found, ("Overheads", 900_000, "costs"), name="Budget 2024")
    assert budget_inputs(found, lines) == {}


def test_large_income_beside_the_fees_is_other_income_where_there_are_no_grants():
    found = gathered()
    taken = budget_inputs(found, budget(found, FEES, ("Zeta", 5_000_000, "income")))
    assert [one.field.name for one in taken.values()] == ["other_income"]


def test_a_norm_repeats_no_total_and_no_line_of_a_list_without_one():
    found = gathered()
    (item,) = items_in([["Overheads", 1_000_000]], found)
    listed = budget(found, ("Rent", 1_000_000, "costs"))
    summed = budget(found, ("Rent", 400_000, "costs"), ("Total", 1_000_000, "total"))
    assert repeats(found, [item], listed) == repeats(found, [item], summed) == {}


def test_a_budget_with_one_line_for_next_year_is_not_revised():
    found, sums = gathered(), {("overheads", "", 2027): 1000}
    lines = budget(found, ("Rent 2027", 800, "costs"), ("Heat", 200, "costs"))
    revise(found, dict.fromkeys(items_in([["Overheads 2027", 900]], found), 800), lines, sums)
    assert [*sums.values()] == [1000]


TOTALS = {
    "income with no fees": (
        [("Gifts", 90_000, "income"), ("Total income", 90_000, "total")],
        {},
    ),
    "pay with no fees": ([PAY, ("Total costs", 1_500_000, "total")], {}),
    "the nearer of two totals": (
        [FEES, PAY, ("Total costs", 1_520_000, "total"), ("Total expenses", 900_000, "total")],
        {"revenue": 6_000_000, "cost": 1_520_000},
    ),
}


@pytest.mark.parametrize(("lines", "totals"), **named(TOTALS))
def test_the_totals_that_the_plan_is_tied_to(lines, totals):
    found = gathered()
    assert {t.figure: t.value for t in budget_totals(found, budget(found, *lines))} == totals


def test_a_total_with_no_side_is_written_beside_the_fees():
    found = gathered()
    lines = budget(found, FEES, ("Total", 6_000_000, "total"), PAY)
    written = {one.figure: one.written for one in budget_totals(found, lines)}
    assert written == {"revenue": True, "cost": False}


SALARIES = ("Salaries", 3_000_000, "costs")
OWN_RATES = [
    (STAFF, {"programme": "Law", "ratio": 10, "post_cost": 80_000}),
    (STAFF, {"programme": "Music", "ratio": 20, "post_cost": 50_000}),
]
# The 600 students need 30 posts, which cost 1,500,000.
PAYROLLS = {
    "no fees beside it": (POSTS, [SALARIES], {}),
    "no cost of a post": ({"ratio": 20}, [FEES, SALARIES], {}),
    "the larger of two": (
        POSTS,
        [FEES, ("Zeta pay", 2_000_000, "costs"), SALARIES],
        {"Salaries": 1_500_000},
    ),
    "the least that programmes' own rates give": (
        {"rows": OWN_RATES},
        [FEES, SALARIES],
        {"Salaries": 1_500_000},
    ),
}


@pytest.mark.parametrize(("known", "lines", "parts"), **named(PAYROLLS))
def test_the_teachers_part_of_a_payroll(known, lines, parts):
    found = gathered(**known)
    assert labelled(worked_out.lines_of_posts(found, budget(found, *lines))) == parts


def test_hours_price_posts_only_beside_a_posts_hours():
    taught = hours(hours_per_group=400)
    assert not worked_out.prices_posts(gathered(**BY_HOURS))
    assert not worked_out.prices_posts(gathered(post_cost=50_000, rows=taught))


@pytest.mark.parametrize(
    ("grant", "lines", "labels"),
    [
        (None, [FEES, ("State grant", 600_000, "income")], []),
        (1000, [FEES, ("Zeta", 600_000, "income")], ["Zeta"]),
        (1000, [("Zeta", 600_000, "income")], []),
    ],
)
def test_income_of_the_grants_size_holds_them_in_a_whole_budget(grant, lines, labels):
    found = gathered(grant=grant)
    held = worked_out.lines_of_grants(found, budget(found, *lines))
    assert [item.heading.text for item in held] == labels


def test_a_grant_is_for_the_funded_students_and_a_cost_for_all():
    found = gathered(FUNDING, grant=1000, student_cost=1000)
    sums = [worked_out.for_all_students(found, one) for one in ("grant", "student_cost", "charges")]
    assert sums == pytest.approx([300_000, 600_000, 0])


def test_on_costs_stay_whole_where_no_rate_is_given():
    found = gathered(**POSTS)
    lines = budget(found, PAY, ("On-costs", 300_000, "costs"))
    teachers = worked_out.lines_of_posts(found, lines)
    assert worked_out.teachers_on_costs(found, [*lines], teachers) == {}


def test_a_line_of_income_is_no_cost_whatever_its_words():
    assert worked_out.cost_lines(budget(gathered(), ("Zeta", 90_000, "income"))) == []


def test_an_award_that_was_won_is_not_the_plans_discount():
    found = gathered(rows=[(PROGRAMMES, {"discount": 0.1})])
    assert not worked_out.is_worked_out(found, *items_in([["Awards", 90_000]], found), "income")


def kept(rows):
    lines = one_column_a_year(lines_of(rows), gathered().names, 2027)
    return {line.labels[-1]: line.cells for line in lines}


def test_another_table_beside_a_budget_keeps_its_columns():
    costs = [["No.", "Item", "Plan", "Actual"], ["B", "Total costs", 900, 850]]
    fees = [["No.", "Item", "Home", "Overseas"], ["C", "Tuition", 90, 85]]
    assert kept([["Budget 2025"], *costs, [], *fees]) == {
        "Total costs": ["850"],
        "Tuition": ["90", "85"],
    }


def test_a_figure_with_no_label_keeps_its_columns():
    rows = [["Budget 2025"], ["Item", "Plan", "Actual"], ["Total costs", 900, 850], [None, 90, 85]]
    lines = one_column_a_year(lines_of(rows), gathered().names, 2027)
    assert [line.cells for line in lines] == [["850"], ["90", "85"]]


def test_a_programmes_column_is_not_chosen_among_others():
    assert kept([["Item", "Law", "Zeta"], ["Total costs", 900, 850]]) == {
        "Total costs": ["900", "850"]
    }
