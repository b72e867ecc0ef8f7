"""The plan keeps to the office's budget for last year, and shows what that adds."""

import numpy as np
import pytest

from core.operations.questions import with_answers
from core.planning.statement import ITEMS
from core.planning.tie_out import standing_plan, tie_out_told, with_typed
from core.project.plan_updates import with_sheets
from tests.core.planning.test_budget_totals import INCOME, SPENT, STAFFED, gaps, statement
from tests.core.planning.test_office_statements import HEAD

# The norms give 6,000,000 in fees and 1,500,000 in pay.
LOWER, DEARER = [["Tuition", 5_700_000], INCOME[1]], [["Academic pay", 1_700_000], SPENT[1]]


@pytest.fixture
def budgeted(priced_office):
    return priced_office(**STAFFED, Finance=statement(LOWER, DEARER))


def differences(study):
    planned = standing_plan(study).planned
    return [
        set(np.round(getattr(planned, item).sum(axis=0)).ravel().tolist())
        for item in ITEMS
        if item.endswith("difference")
    ]


def revenue(study):
    return standing_plan(study).last_year.revenue.sum()


def typed(study, **changes):
    inputs = study.project.planning.inputs
    planning = with_typed(study, inputs.but(norms=inputs.norms.but(**changes)))
    return study.deciding(study.project.but(planning=planning))


def test_last_year_is_the_budgets_and_each_planned_year_has_the_same_difference(budgeted):
    plan = standing_plan(budgeted)
    assert (revenue(budgeted), plan.last_year.cost.sum()) == pytest.approx((6.6e6, 3.7e6))
    assert (differences(budgeted), gaps(budgeted)) == ([{-300_000}, {200_000}], [])
    assert "Revenue 6,900,000 (the plan keeps to yours: 6,600,000)" in str(tie_out_told(plan))


def test_overheads_on_revenue_do_not_part_the_cost_from_the_budgets(priced_office):
    norms = [*STAFFED["Norms"], ["Overhead rate on revenue", "2%"]]
    study = priced_office(**STAFFED | {"Norms": norms}, Finance=statement(LOWER, DEARER))
    assert differences(study) == [{-300_000}, {200_000 - 132_000}]


def test_a_typed_input_moves_the_plan_by_its_own_effect(budgeted):
    dearer = typed(budgeted, post_cost=60_000)
    assert standing_plan(dearer).last_year.cost.sum() == pytest.approx(3.7e6 + 30 * 10_000)


def test_a_changed_workbook_is_tied_anew_and_an_unchanged_one_is_not(budgeted):
    dearer = typed(budgeted, post_cost=60_000)
    read, totals = dearer.project.planning.as_read, dearer.project.planning.budget_totals
    assert with_sheets(dearer, read, totals).inputs.differences
    assert not with_sheets(dearer, read, totals[:1]).inputs.differences


def test_it_can_be_turned_off(budgeted):
    assert differences(typed(budgeted, keep_to_budget=False)) == [{0}, {0}]


def test_a_budget_for_the_coming_year_settles_nothing(priced_office):
    study = priced_office(**STAFFED, Finance=statement(LOWER, DEARER, ["Item", "2027 (£)"]))
    assert differences(study) == [{0}, {0}]


@pytest.mark.parametrize(
    ("lines", "assumed"),
    [
        (statement([["Tuition", 4_000_000], INCOME[1]]), 4_900_000),
        (statement([["Tuition", 2_000_000], INCOME[1]]), 6_900_000),
        ([HEAD, ["Tuition income", 4_000_000], ["Other income", 900_000]], 6_900_000),
    ],
)
def test_a_large_gap_is_asked_about_and_closed_only_by_a_like_total(priced_office, lines, assumed):
    study = priced_office(**STAFFED, Finance=lines)
    assert (gaps(study), revenue(study)) == (["revenue last year"], pytest.approx(assumed))
    for answer, right in (("mine", lines[1][1] + 900_000), ("plan", 6_900_000)):
        answered = with_answers(study, [("revenue last year", answer)])
        assert (gaps(answered), revenue(answered)) == ([], pytest.approx(right))
