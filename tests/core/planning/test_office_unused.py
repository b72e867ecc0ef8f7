"""What the plan says of the figures that it does not use. None of these needs a forecast."""

from datetime import date

import pytest

from core.operations.questions import open_questions, stakes_of, with_answers
from core.planning.tie_out import standing_plan, tie_out
from core.planning.wording import headline
from tests.core.planning.test_office_sheets import NAMES, by_programme

COSTS = [["Item", "Amount (£)"], ["Estates", 300], ["Library", 200]]
STAFFING = [["Students per post", 20], ["Cost of a post", 1000]]


def left_out(study):
    return str(headline(standing_plan(study))).partition("Not counted in the plan: ")[2]


@pytest.mark.parametrize(
    ("sheets", "named"),
    [
        ({}, ""),
        ({"Outgoings": COSTS}, "“Outgoings”."),
        ({"Budget": COSTS}, ""),
        ({"Budget": [*COSTS, ["Total costs", 500], ["Capital works", 50]]}, "“Capital works”."),
        (
            {
                "Outlay": [
                    ["Year", "Staff salaries (£)"],
                    *([y, y * 900] for y in range(2019, 2027)),
                ]
            },
            "“Staff salaries (£)”.",
        ),
    ],
)
def test_the_headline_names_the_figures_that_it_leaves_out(priced_office, sheets, named):
    assert left_out(priced_office(**sheets)) == named


def test_a_heading_that_may_be_the_fee_is_taken_for_it_and_named_if_left_out(priced_office):
    study = priced_office(Fees=by_programme(**{"Length": 3, "Standard-rate tuition": 10_000}))
    (question,) = open_questions(study)
    assert (question.assumed, left_out(study)) == ("tuition", "")
    assert left_out(with_answers(study, [(question.key, "ignore")])) == "“Standard-rate tuition”."


def test_each_answer_shows_a_figure_that_it_moves(priced_office):
    study = priced_office(Norms=[*STAFFING, ["Zeta", 10]])
    (question,) = open_questions(study)
    outcomes = stakes_of(study, [question])[question.key].outcomes
    shown = [str(outcomes.get(one, "")) for one in ("ignore", "overheads", "group-size")]
    assert shown == ["", "Cost in 2026: 30,010", "Groups in 2026: 60"]


@pytest.mark.parametrize(
    ("line", "overheads"),
    [(["Total expenditure", 500], 500), (["Cleaning", 500], 1000), (["Total quality", 70], 570)],
)
def test_a_list_of_costs_is_added_up_without_its_total(priced_office, line, overheads):
    plan = standing_plan(priced_office(Budget=[*COSTS, line]))
    assert plan.last_year.overheads.sum() == pytest.approx(overheads)


@pytest.mark.parametrize(("total", "in_post"), [("Total FTE", True), ("Total pay", False)])
def test_the_total_on_a_sheet_of_staff_is_the_staff_in_post(priced_office, total, in_post):
    rows = [["Department", "Permanent", "Visiting", total], *([name, 12, 2, 14] for name in NAMES)]
    lines = tie_out(standing_plan(priced_office(Norms=STAFFING, Faculty=rows)))
    assert (next(one.stated for one in lines if one.figure == "posts") == 28) == in_post


@pytest.mark.parametrize("days", [[5], [5, 12, 19]])
def test_a_season_that_has_just_begun_does_not_stop_the_reading(priced_office, days):
    rows = [[date(2027, 8, day), name, day] for day in days for name in NAMES]
    study = priced_office(Progress=[["Date", "Programme", "Cumulative confirmed"], *rows])
    assert study.project.sources[0].tables[-1].role == "season"


@pytest.mark.parametrize(("first", "assumed"), [("Places north", "sum"), ("Places", "")])
def test_places_add_up_if_each_column_names_its_own(priced_office, first, assumed):
    (question,) = open_questions(
        priced_office(Places=by_programme(**{first: 190, "Places south": 130}))
    )
    assert "sum" in question.choices
    assert question.assumed == assumed


def test_a_roll_of_unknown_codes_is_named_though_it_has_a_total(priced_office):
    roll = [["Code", "Year 1", "Year 2"], ["LW", 100, 90], ["HS", 100, 70], ["Total", 200, 160]]
    notes = (str(one.message) for one in priced_office(Roll=roll).project.questions)
    assert "Not counted in the plan: “Roll”." in notes


def test_overheads_as_a_share_beside_the_programmes_are_asked_about(priced_office):
    study = priced_office(
        Terms=[["Programme", "Length", "Overheads"], *([n, 3, "10%"] for n in NAMES)]
    )
    assert any("Overheads" in str(one.message) for one in open_questions(study))


@pytest.mark.parametrize(("costs", "each"), [((400, 1260), [40, 42]), ((40, 52), [40, 52])])
def test_the_payrolls_of_two_departments_are_divided_by_their_posts(priced_office, costs, each):
    posts = (10, 30) if costs[0] > 100 else (10, 13)
    rows = [[n, p, 1000 * cost] for n, p, cost in zip(("Arts", "Law"), posts, costs, strict=True)]
    study = priced_office(Staff=[["Department", "Staff in post", "Salary"], *rows])
    assert [one.post_cost / 1000 for one in study.project.planning.inputs.staff] == each


def test_a_budget_that_is_no_table_shows_as_used(priced_office):
    lines = [["£000", "2026/27 budget", "2027/28 forecast"], ["Expenditure"]]
    study = priced_office(Budget=[*lines, ["Estates", 900, 950], ["Library", 300, 310]])
    study = with_answers(study, [(one.key, one.in_force) for one in open_questions(study)])
    assert [t.role for t in study.project.sources[0].tables if t.sheet == "Budget"] == ["inputs"]
    assert study.project.planning.inputs.budgets[0].overheads == 1_200_000


@pytest.mark.parametrize(
    "steps",
    [
        [("First-to-second year retention", 0.8), ("Second-to-third year retention", 0.9)],
        [("Progression, Year 1 to Year 2", 0.8), ("Progression, Year 2 to Year 3", 0.9)],
        [("Retention into year 2", 0.8), ("Retention into year 3", 0.9)],
        [("Отсев после 1 курса, %", 20), ("Отсев после 2 курса, %", 10)],
        [("大一升大二保留率", 0.8), ("大二升大三保留率", 0.9)],
    ],
)
def test_each_study_year_keeps_its_own_retention(priced_office, steps):
    study = priced_office(Norms=[["Group size", 25], *map(list, steps)])
    students = standing_plan(study).planned.students[0, :, -1, 0]
    assert (students.tolist(), open_questions(study)) == ([100, 80, 72], [])


def test_a_figure_that_an_answer_replaces_is_named(priced_office):
    study = priced_office(Norms=[["Group size", 25], ["Retention", 0.8], ["Usual survival", 0.9]])
    assert left_out(with_answers(study, [("Norms Usual survival", "retention")])) == "“Retention”."


def test_a_roll_with_two_figures_in_each_cell_is_named(priced_office):
    rows = [
        ["Programme", "Year 1", "Year 2"],
        ["Law", "60 / 40", "55 / 38"],
        ["History", "70 / 30", "64 / 27"],
    ]
    assert "Roll" in left_out(priced_office(Roll=rows))
