"""Lists of charges and costs, rises, and rolls, as offices keep them. None needs a forecast."""

import pytest

from core.planning.tie_out import standing_plan
from tests.core.planning.test_office_sheets import (
    BY_ORIGIN,
    FEES,
    NAMES,
    asked,
    by_programme,
    last_year,
)

STAFFING = [["Students per post", 20], ["Cost of a post", 1000]]


def planned(study, figure):
    return getattr(standing_plan(study).planned, figure).sum(axis=0)[:2, 0].tolist()


def test_a_pay_award_raises_the_staff_cost_from_the_first_planned_year(office):
    study = office(Norms=[*STAFFING, ["Pay award", "10%"]])
    assert last_year(study, "staff_cost") == 10_000
    assert planned(study, "staff_cost") == pytest.approx([11_000, 12_100])


@pytest.mark.parametrize(("year", "first"), [("2026/27", 6_600_000), ("2027/28", 6_000_000)])
def test_fees_headed_with_last_year_are_indexed_for_the_first_planned_one(office, year, first):
    study = office(Fees=[[f"Fees {year}"], *FEES], Norms=[*STAFFING, ["Indexation", "10%"]])
    assert last_year(study, "gross_fees") == 6_000_000
    assert planned(study, "gross_fees")[0] == pytest.approx(first)


@pytest.mark.parametrize("columns", [2, 3])
def test_a_list_of_charges_is_read_for_the_year_and_added_up(office, columns):
    rows = [
        ["Item", "Per semester", "Annual"],
        ["Tuition", 5000, 10_000],
        ["Activity fee", 100, 200],
        ["Technology fee", 50, 100],
    ]
    study = office(Charges=[row[:columns] for row in rows])
    assert (last_year(study, "gross_fees"), last_year(study, "charges")) == (2_000_000, 60_000)


def test_a_norm_in_words_is_no_unit_for_those_below_it(office):
    study = office(Norms=[STAFFING[0], ["Billing", "Semester"], STAFFING[1]])
    assert last_year(study, "staff_cost") == 10_000


@pytest.mark.parametrize("heads", [["Amount"], ["FY2026 Actual", "FY2027 Budget"]])
def test_a_list_of_costs_is_offered_as_the_overheads(office, heads):
    def line(name, amount):
        return [name, *[amount + 7, amount][-len(heads) :]]

    budget = [
        ["Operating budget ($000s)"],
        ["Line", *heads],
        ["Revenue"],
        line("Endowment draw", 900),
        ["Expenses"],
        line("Faculty salaries", 500),
        line("Utilities", 30),
        line("Library", 10),
    ]
    study = office(Fees=FEES, Budget=budget)
    assert (planned(study, "overheads")[0], planned(study, "other_income")[0]) == (540_000, 900_000)
    assert planned(office(Budget=budget, Norms=STAFFING), "overheads")[0] == 40_000


def test_a_roll_by_year_of_entry_is_not_the_intake_again(office):
    roll = [["Students on the books"], ["Programme", 2024, 2025, 2026]]
    study = office(Roll=[*roll, *([name, 98, 99, 100] for name in NAMES)])
    assert last_year(study, "enrolled") == 594


def test_class_levels_and_a_cap_for_the_autumn_need_no_question(office):
    census = by_programme(FR=100, SO=80, JR=70, SR=60)
    study = office(Census=census, Caps=by_programme(**{"Fall 2027 Cap": 90}))
    assert (last_year(study, "enrolled"), planned(study, "intake")[0]) == (620, 180)


def test_an_of_which_column_counts_its_stream_and_leaves_the_rest(office):
    heads = [f"Year {year} {part}" for year in (1, 2) for part in ("total", "of which overseas")]
    roll = by_programme(**dict(zip(heads, (100, 20, 90, 10), strict=True)))
    plan = standing_plan(study := office(Intake=BY_ORIGIN, Students=roll))
    assert last_year(study, "enrolled") == 380
    assert plan.last_year.enrolled[plan.streams.rows("Overseas")].sum() == 60


def test_a_question_is_the_same_when_the_year_in_its_sheets_name_moves_on(office):
    fees = by_programme(Tuition=10_000, Zeta=900)
    first, second = (asked(office(**{f"Fees {year}": fees})) for year in (2026, 2027))
    assert first == second != []
