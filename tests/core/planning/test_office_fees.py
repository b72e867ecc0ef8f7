"""Fees and charges, as offices list them."""

import pytest

from core.operations.questions import open_questions, with_answers
from core.planning.tie_out import standing_plan
from tests.core.planning.test_office_norms import ROLL, last_year
from tests.core.planning.test_office_sheets import NAMES, by_programme


def test_each_fee_rises_by_its_own_indexation(office):
    fees = [["Programme", "Tuition"], [NAMES[0], 9000], [NAMES[1], 3000]]
    rises = [[f"Fee increase, {NAMES[0]}", "4%"], [f"Fee increase, {NAMES[1]}", "0%"]]
    study = office(**ROLL, Fees=fees, Norms=rises)
    assert standing_plan(study).basis.fees.amounts[:, -1] == pytest.approx([9000 * 1.04**2, 3000])


@pytest.mark.parametrize(
    ("part", "revenue"), [("Program fee", 11_000), ("Mandatory fees", 11_000), ("Room", 10_000)]
)
def test_a_part_of_the_total_fee_is_counted_once(office, part, revenue):
    fees = by_programme(**{"Tuition": 10_000, part: 1000, "Total tuition & fees": 11_000})
    assert last_year(office(**ROLL, Fees=fees), "revenue") == [600 * revenue]


def test_a_fee_less_its_discount_is_no_rival_to_the_fee(office):
    fees = by_programme(**{"Tuition": 10_001, "Discount": 0.35, "Net tuition per student": 6501})
    study = office(**ROLL, Fees=fees)
    assert not open_questions(study)
    assert last_year(study, "revenue") == [pytest.approx(600 * 10_001 * 0.65)]


def test_dashes_and_words_leave_a_column_of_figures_one(office):
    names = ["Law", "History", "Biology"]
    intake = [["Programme", *range(2019, 2027)], *([name, *[100] * 8] for name in names)]
    rows = zip(names, ("—", "—", 700), ("Open admission", "No limit", 90), strict=True)
    study = office(Intake=intake, Data=[["Fees"], ["Programme", "Per year, £", "Cap"], *rows])
    terms = study.project.planning.inputs.terms
    assert [(row.programme, row.tuition, row.cap) for row in terms] == [("Biology", 700, 90)]


def test_a_small_yearly_fee_beside_one_for_each_credit_is_a_charge(office):
    fees = {
        "Tuition per credit hour ($)": 158,
        "Credit hours per year": 22,
        "Program fee per year ($)": 400,
    }
    study = office(**ROLL, Fees=by_programme(**fees))
    assert last_year(study, "revenue") == [600 * (158 * 22 + 400)]
    assert not any("Not counted" in str(one.message) for one in study.questions)


def test_a_year_s_fee_that_few_programmes_have_yet_is_no_charge(office):
    names = [*"ABCDEF"]
    intake = [["Programme", *range(2019, 2027)], *([name, *[100] * 8] for name in names)]
    fees = [["Programme", "Length", "Tuition 2026", "Tuition 2027"], *([n, 1, 900] for n in names)]
    fees[1].append(950)
    amounts = standing_plan(office(Intake=intake, Fees=fees)).planned.revenue[:, 0, 0]
    assert amounts.tolist() == [95_000, *[90_000] * 5]


BY_ORIGIN = [
    ["Programme", "Fee status", "Year 1", "Year 2", "Year 3"],
    *([name, origin, 50, 50, 50] for name in NAMES for origin in ("Home", "Overseas")),
]


def test_the_students_with_no_rate_of_their_own_take_the_norm(office):
    norms = [["Tuition (Home)", 9000], ["Tuition (Overseas)", 18_000]]
    norms += [["Fee increase", "3%"], ["Fee increase (Overseas)", "6%"]]
    norms += [["Cost per student", 1000], ["Cost per student (Overseas)", 2000]]
    study = office(Students=BY_ORIGIN, Norms=norms)
    second_year = standing_plan(study).planned.total("revenue")[1, 0]
    assert second_year == pytest.approx(300 * (9000 * 1.03 + 18_000 * 1.06))
    assert last_year(study, "cost") == [300 * 1000 + 300 * 2000]


def test_a_fee_that_only_one_origin_has_by_year_leaves_the_other_its_own(office):
    fees = {"Home fee": 9000, "Overseas fee 2026": 18_000, "Overseas fee 2027": 20_000}
    plan = standing_plan(office(Students=BY_ORIGIN, Fees=by_programme(**fees)))
    assert plan.last_year.total("revenue").sum() == pytest.approx(300 * (9000 + 18_000))
    assert plan.planned.total("revenue")[0, 0] == pytest.approx(300 * (9000 + 20_000))


def test_a_small_fee_beside_the_tuition_of_each_origin_is_a_charge(office):
    fees = {"In-state tuition": 8000, "Out-of-state tuition": 18_000, "% out-of-state": 0.1}
    study = office(**ROLL, Fees=by_programme(**fees, **{"Program fee": 500}))
    assert last_year(study, "revenue") == [pytest.approx(600 * (9000 + 500))]


def test_a_small_fee_that_names_its_students_is_their_tuition(office):
    kinds = ("Scottish", "RUK", "International")
    intake = [["Programme", "Fee status", *range(2019, 2027)]]
    intake += [[name, kind, *[10] * 8] for name in NAMES for kind in kinds]
    fees = {"Scottish fee (SAAS)": 1820, "RUK fee": 9000, "International fee": 20_000}
    study = office(Intake=intake, Fees=by_programme(Length=1, **fees))
    assert (last_year(study, "revenue"), open_questions(study)) == ([20 * 30_820], [])


def test_fees_for_kinds_of_students_that_nobody_counts_are_asked_about(office):
    rates = [["Year", "In-district tuition", "Out-of-district tuition"]]
    rates += [[year, 1000, 2500] for year in range(2019, 2027)]
    study = office(Tuition=rates)
    assert [one.key for one in open_questions(study)] == ["price list"]
    for answer, fee in (("1", 1000), ("2", 2500)):
        plan = standing_plan(with_answers(study, [("price list", answer)]))
        assert plan.last_year.revenue.sum() == 200 * fee
    assert not open_questions(
        office(Tuition=rates, Fees=[["Programme", "Tuition"], ["Law", 900], ["History", 900]])
    )
