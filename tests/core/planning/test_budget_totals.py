"""The plan is held against the office's own budget, and counts no line of it twice."""

import pytest

from core.operations.questions import open_questions, with_answers
from core.planning.questions.gathering import all_questions
from core.planning.tie_out import bridge, standing_plan, tie_out
from tests.core.planning.test_office_sheets import INTAKE, NAMES, by_programme
from tests.core.planning.test_office_statements import HEAD, ROLL
from tests.core.planning.test_office_unused import left_out
from tests.offices import opened, write_xlsx

# 600 students bring 6,000,000 in fees, and their 30 posts cost 1,500,000.
STAFFED = {
    "Norms": [["Students per post", 20], ["Cost of a post", 50_000]],
    "Students": [ROLL, *([name, 100, 100, 100] for name in NAMES)],
}
INCOME = [["Tuition", 6_000_000], ["Gifts", 900_000]]
SPENT = [["Academic salaries", 1_500_000], ["Estates", 2_000_000]]


def statement(income=INCOME, spent=SPENT, head=HEAD):
    totals = [sum(amount for _, amount in side) for side in (income, spent)]
    return [head, *income, ["Total income", totals[0]], *spent, ["Total expenses", totals[1]]]


def money(study):
    lines = {line.figure: line for line in tie_out(standing_plan(study))}
    return [(lines[figure].worked_out, lines[figure].stated) for figure in ("revenue", "cost")]


def gaps(study):
    return [one.key for one in open_questions(study) if one.key.endswith("last year")]


def test_a_budget_that_agrees_is_shown_beside_the_plan_and_not_asked_about(priced_office):
    lines = statement(spent=[*SPENT, ["Scholarships", 300_000]])
    study = priced_office(**STAFFED, Finance=[*lines, ["Capital works", 5_000_000]])
    assert money(study) == [pytest.approx((6_600_000,) * 2), pytest.approx((3_500_000,) * 2)]
    assert gaps(study) == []
    notes = [str(one.message) for one in study.questions]
    assert any(note.startswith("“Scholarships” is taken off the revenue") for note in notes)


@pytest.mark.parametrize("head", [HEAD, ["Item", "2026 (£)"], ["Item", "2027 (£)"]])
def test_money_that_the_plan_does_not_reproduce_is_asked_about(priced_office, head):
    income, spent = [["Tuition", 4_500_000], INCOME[1]], [["Academic pay", 3_000_000], SPENT[1]]
    study = priced_office(**STAFFED, Finance=statement(income, spent, head))
    assert gaps(study) == ["revenue last year", "cost last year"]
    mended = with_answers(study, [("revenue last year", "discount")])
    assert money(mended)[0][0] == pytest.approx(5_400_000)


def test_a_list_of_some_costs_is_no_figure_for_all_of_them(priced_office):
    study = priced_office(**STAFFED, Finance=statement(spent=[["Estates", 9e4], ["IT", 7e4]]))
    assert gaps(study) == []


@pytest.mark.parametrize(
    "line", [["Academic staff", 1_250_000], ["Teaching staff", 1_700_000], ["Schools", 1_450_000]]
)
def test_the_teachers_pay_counts_once_whatever_it_is_called(priced_office, line):
    study = priced_office(**STAFFED, Finance=statement(spent=[line, SPENT[1]]))
    assert money(study)[1][0] == pytest.approx(3_500_000)


def test_a_payroll_counts_less_the_posts_that_it_holds(priced_office):
    spent = [["Payroll", 4_000_000], ["Estates", 1_500_000]]
    study = priced_office(**STAFFED, Finance=statement(spent=spent))
    assert standing_plan(study).last_year.overheads.sum() == pytest.approx(2_500_000 + 1_500_000)
    assert left_out(study) == ""


def test_capital_spending_counts_where_the_offices_total_of_costs_has_it(priced_office):
    study = priced_office(**STAFFED, Finance=statement(spent=[*SPENT, ["Capital works", 700_000]]))
    assert money(study)[1] == pytest.approx((4_200_000,) * 2)


@pytest.mark.parametrize(
    "spent",
    [
        [["Premises", 2_000_300], ["Heating", 1_200_100], ["Cleaning", 800_200], SPENT[0]],
        [["Heating", 1_200_100], ["Cleaning", 800_200], ["Premises", 2_000_300], SPENT[0]],
    ],
)
def test_a_subtotal_is_known_by_its_arithmetic_above_its_lines_or_below(priced_office, spent):
    lines = [HEAD, *INCOME, ["Total income", 6_900_000], *spent, ["Total expenses", 3_500_300]]
    year = standing_plan(priced_office(**STAFFED, Finance=lines)).last_year
    assert year.overheads.sum() == pytest.approx(2_000_300)


def test_a_unit_on_a_line_of_its_own_is_for_the_figures_below(priced_office):
    thousands = [[[name, amount // 1000] for name, amount in side] for side in (INCOME, SPENT)]
    lines = statement(*thousands, head=["Item", "Budget"])
    study = priced_office(**STAFFED, Finance=[["Income and expenditure"], ["£000"], *lines])
    assert money(study) == [pytest.approx((6_900_000,) * 2), pytest.approx((3_500_000,) * 2)]


@pytest.mark.parametrize("sign", [1, -1])
def test_deductions_and_costs_may_be_typed_as_negative(priced_office, sign):
    income = [INCOME[0], ["Less: bursaries and fee waivers", -400_000], INCOME[1]]
    spent = [[name, sign * amount] for name, amount in SPENT]
    study = priced_office(**STAFFED, Finance=statement(income, spent))
    assert money(study) == [pytest.approx((6_500_000,) * 2), pytest.approx((3_500_000,) * 2)]


def test_fees_are_known_among_the_income_where_few_students_pay(office):
    years = INTAKE[0][1:]
    intake = [["Programme", "Funding", *years]] + [
        [name, funding, *(count + year % 3 for year in range(len(years) - 1)), count]
        for name in NAMES
        for funding, count in (("Бюджет", 90), ("Платное", 10))
    ]
    income = [["Субсидия на госзадание", 54e6], ["Доходы от платных образовательных услуг", 6e6]]
    study = office(
        Intake=intake,
        Fees=by_programme(Tuition=100_000, Grant=100_000, Length=3),
        Finance=statement([*income, ["Аренда", 1e6]], head=["Статья", "Сумма, руб."]),
    )
    assert standing_plan(study).last_year.other_income.sum() == pytest.approx(1e6)


def test_a_charge_counts_once_where_the_budget_has_it_too(priced_office):
    income = [["学费收入", 6_000_000], ["住宿费收入", 720_000], ["捐赠收入", 90_000]]
    charges = by_programme(**{"住宿费（元/生·年）": 1200})
    year = standing_plan(
        priced_office(
            **STAFFED, 收费=charges, Finance=statement(income, head=["项目", "金额（元）"])
        )
    ).last_year
    assert (year.charges.sum(), year.other_income.sum()) == pytest.approx((720_000, 90_000))


def in_thousands(lines):
    return [[name, amount // 1000] for name, amount in lines]


@pytest.mark.parametrize(
    "lines",
    [
        [["Item", "£'000"], *in_thousands(INCOME), [], ["Expenditure"], *in_thousands(SPENT)],
        [
            ["Accounts", None, None, "£000"],
            ["Income", "Amount", "Expenses", "Amount"],
            *(a + b for a, b in zip(in_thousands(INCOME), in_thousands(SPENT), strict=True)),
        ],
        [
            ["Type", "Account", "Description", "£"],
            *(["Revenue", 4100, *line] for line in INCOME),
            *(["Expense", "6100, 6200", *line] for line in SPENT),
        ],
    ],
)
def test_a_budget_s_unit_reaches_all_its_lines_and_its_codes_are_no_figures(priced_office, lines):
    year = standing_plan(priced_office(**STAFFED, Finance=lines)).last_year
    assert (year.other_income.sum(), year.overheads.sum()) == pytest.approx((9e5, 2e6))


@pytest.mark.parametrize("title", ["FY2026 actuals", "Accounts for the year to 31 July 2026"])
def test_an_earlier_year_s_budget_is_not_last_year_s(priced_office, title):
    study = priced_office(**STAFFED, Finance=[[title], *statement()])
    assert {total.period for total in study.project.planning.budget_totals} == {2025}


def test_a_year_whose_largest_lines_are_blank_has_no_total(priced_office):
    lines = [["Tuition", 5.9e6, None], ["Gifts", 8e5, 9e5], ["Estates", 2e6, 2.1e6]]
    head = ["Income and expenses", "2025/26 (£)", "2026/27 (£)"]
    assert gaps(priced_office(**STAFFED, Finance=[head, *lines])) == []


@pytest.mark.parametrize(
    "name", ["Faculty compensation", "ППС с начислениями", "Instruction and tutoring"]
)
def test_the_teachers_pay_is_known_with_its_on_costs(priced_office, name):
    staffed = STAFFED | {"Norms": [*STAFFED["Norms"], ["On-costs", "30%"]]}
    study = priced_office(**staffed, Finance=statement(spent=[[name, 1_900_000], ["Estates", 9e5]]))
    assert standing_plan(study).last_year.overheads.sum() == pytest.approx(9e5)


def test_the_teachers_pay_counts_where_nothing_gives_the_posts(priced_office):
    norms = [["Group size", 25], ["Cost of a post", 50_000]]
    study = priced_office(Norms=norms, Finance=statement())
    assert standing_plan(study).last_year.cost.sum() == pytest.approx(3_500_000)


@pytest.mark.parametrize(
    "lines",
    [
        [["生均拨款", 3_000_000], ["学费（减免前）", 6_000_000], ["捐赠收入", 900_000]],
        [["Доходы"], ["Субсидия", 3e6], ["Выручка до скидок", 6e6], ["Пожертвования", 900_000]],
    ],
)
def test_a_sum_in_the_words_of_a_rate_is_a_line_of_the_budget(priced_office, lines):
    grant = by_programme(生均拨款=5000)
    year = standing_plan(priced_office(**STAFFED, Grant=grant, Finance=[HEAD, *lines])).last_year
    assert (year.grants.sum(), year.revenue.sum()) == pytest.approx((3e6, 9.9e6))


@pytest.mark.parametrize(
    "lines",
    [
        [
            ["Description", "Type", "£"],
            ["Lettings", "Income", 900_000],
            ["Estates", "Cost", 2_000_000],
        ],
        [
            ["Статья", "Доход, руб.", "Расход, руб."],
            *(["Коммерческое обучение", 6e6], ["Учхоз", 900_000]),
            *(["ППС", None, 1_500_000], ["Тепло и свет", None, 2_000_000]),
        ],
        [["Item", "£m"], ["Fees", 6], ["Lettings", 0.9], ["Total income", 6.9], ["Estates", 2]],
    ],
)
def test_a_line_s_side_may_have_a_column_and_its_amount_be_under_one(priced_office, lines):
    year = standing_plan(priced_office(**STAFFED, Budget=lines)).last_year
    assert (year.other_income.sum(), year.overheads.sum()) == pytest.approx((9e5, 2e6))


def test_a_line_of_an_earlier_year_gives_way_to_its_namesake(priced_office):
    later = [["Budget 2026/27"], HEAD, ["Estates", 2_200_000], ["Library", 100_000]]
    study = priced_office(**STAFFED, Actuals=[["2025/26"], *statement()], Budget=later)
    year = standing_plan(study).last_year
    assert (year.other_income.sum(), year.overheads.sum()) == pytest.approx((9e5, 2.3e6))


@pytest.mark.parametrize(("pay", "asked"), [(1_600_000, []), (2_500_000, ["cost last year"])])
def test_the_year_before_s_budget_checks_the_plan_and_does_not_move_it(priced_office, pay, asked):
    lines = [["Accounts 2025/26"], *statement(spent=[["Academic pay", pay], SPENT[1]])]
    study = priced_office(**STAFFED, Finance=lines)
    assert (gaps(study), standing_plan(study).last_year.cost.sum()) == (asked, pytest.approx(3.5e6))


def test_pay_too_small_for_the_posts_that_the_hours_give_is_another_s(priced_office):
    norms = [["Hours per post", 500], ["Hours per group", 1000], ["Cost of a post", 50_000]]
    study = priced_office(**STAFFED | {"Norms": norms}, Budget=[HEAD, ["Payroll", 9e5], SPENT[1]])
    assert standing_plan(study).last_year.overheads.sum() == pytest.approx(2.9e6)


@pytest.mark.parametrize(("fees", "asked"), [(6_000_000, False), (5_400_000, True)])
def test_who_pays_is_not_asked_where_the_budget_shows_it(priced_office, fees, asked):
    lines = statement([["Tuition", fees], ["Teaching grant", 600_000]])
    study = priced_office(**STAFFED, Grant=by_programme(Grant=1000, Cap=200), Finance=lines)
    assert ("who pays" in [one.key for one in open_questions(study)]) == asked


@pytest.mark.parametrize("years", [(2025, 2026), ("2025-2026", "2026-2027")])
def test_a_ledger_with_a_column_for_the_year(priced_office, years):
    lines = [["Income", "Gifts", 800_000], ["Expense", "Estates", 1_900_000]]
    rows = [
        [year, side, name, amount + 100_000 * at]
        for at, year in enumerate(years)
        for side, name, amount in lines
    ]
    study = priced_office(**STAFFED, Ledger=[["Year", "Type", "Line", "Amount"], *rows])
    year = standing_plan(study).last_year
    assert (year.other_income.sum(), year.overheads.sum()) == pytest.approx((9e5, 2e6))


def test_norms_in_a_sentence_keep_their_budget_lines_from_counting_twice(priced_office):
    norms = [["Group size", 25], ["Cost of a post", 50_000], []]
    norms += [["The student-staff ratio is 20:1; the state grant is £2,000 per student."]]
    lines = statement([*INCOME, ["State grant", 1_200_000]])
    study = priced_office(**STAFFED | {"Norms": norms}, Finance=lines)
    assert money(study) == [pytest.approx((8_100_000,) * 2), pytest.approx((3_500_000,) * 2)]


def test_the_offices_figure_says_that_it_is_without_scholarships(priced_office):
    def sources(spent):
        plan = standing_plan(priced_office(**STAFFED, Finance=statement(spent=spent)))
        return {str(line.source) for line in tie_out(plan) if line.figure in ("revenue", "cost")}

    assert sources(SPENT) == {"Finance"}
    assert sources([*SPENT, ["Scholarships", 300_000]]) == {"Finance, less scholarships"}


def test_a_years_sum_is_not_for_each_student_whatever_its_words(priced_office):
    norms = [["Group size", 25], ["Scholarships, about £5,000 per student", 3_000_000]]
    study = priced_office(**STAFFED | {"Norms": norms})
    assert standing_plan(study).last_year.scholarships.sum() == pytest.approx(3_000_000)


def test_the_overhead_rate_is_on_the_cost_of_staff_and_of_students(priced_office):
    norms = [*STAFFED["Norms"], ["Cost per student", 1000], ["Overhead rate on costs", "10%"]]
    assert money(priced_office(**STAFFED | {"Norms": norms}))[1][0] == pytest.approx(2_310_000)


def test_the_bridge_shows_the_pay_rise_apart(priced_office):
    study = priced_office(**STAFFED | {"Norms": [*STAFFED["Norms"], ["Pay rise", "4%"]]})
    (step,) = bridge(standing_plan(study), "cost")
    assert (str(step.cause), step.change[0]) == (
        "Pay, costs and other rates",
        pytest.approx(60_000),
    )


def test_the_budgets_rounding_is_no_line_of_the_statement(priced_office):
    study = priced_office(**STAFFED, Finance=statement([["Tuition", 6_000_040], INCOME[1]]))
    assert standing_plan(study).resolved.inputs.differences == ()


@pytest.mark.parametrize(
    ("line", "cost", "asked"),
    [
        (["Non-pay teaching costs", 600_000], 4_670_000, False),
        (["Library", 10_000], 4_110_000, True),
    ],
)
def test_a_cost_that_is_only_near_that_of_the_students_is_not_dropped_unseen(
    priced_office, line, cost, asked
):
    norms = [*STAFFED["Norms"], ["Cost per student", 1000]]
    lines = statement(spent=[*SPENT, line, ["Depreciation", 570_000]])
    study = priced_office(**STAFFED | {"Norms": norms}, Finance=lines)
    told = " ".join(str(one.message) for one in study.questions)
    assert money(study)[1][0] == pytest.approx(cost)
    assert ("The plan works it out already: “Depreciation”" in told) is asked


def test_a_cover_sheet_may_name_the_university(tmp_path):
    sheets = {"Read me": [["University of Wexcombe - Student Numbers"]], "Intake": INTAKE}
    study = opened(write_xlsx(tmp_path / "a.xlsx", sheets)).study
    assert study.project.planning.inputs.norms.institution == "University of Wexcombe"


def test_a_bare_total_of_a_list_of_all_costs_is_the_years_cost(priced_office):
    lines = [["Academic salaries", 1_800_000], SPENT[1], ["Total", 3_800_000]]
    study = priced_office(**STAFFED, Finance=[["Expenditure 2026"], [], HEAD, *lines])
    assert money(study)[1] == pytest.approx((3_500_000, 3_800_000))


def test_a_charge_that_is_exactly_what_the_budget_lacks_is_left_out(office):
    fees = by_programme(**{"Length": 3, "Tuition": 10_000, "Other charges": 700})
    study = office(**STAFFED, Fees=fees, Finance=statement())
    assert gaps(study) == ["charges last year"]
    left, kept = (with_answers(study, [("charges last year", one)]) for one in ("no", "yes"))
    assert [money(one)[0][0] for one in (left, kept)] == pytest.approx([6_900_000, 7_320_000])
    assert gaps(left) == gaps(kept) == []
    other = statement(income=[["Tuition", 6_100_000], INCOME[1]])
    assert gaps(office(**STAFFED, Fees=fees, Finance=other)) == []


@pytest.mark.parametrize(
    ("fees", "more", "asked"),
    [
        (6_000_000, [], False),
        (6_300_000, [], True),
        (6_000_000, [["Annual salary pool increase", 0.03]], True),
    ],
)
def test_guesses_that_the_budget_bears_out_are_not_asked_about(priced_office, fees, more, asked):
    sheets = STAFFED | {"Norms": [*STAFFED["Norms"], *more]}
    study = priced_office(**sheets, Finance=statement(income=[["Tuition", fees], INCOME[1]]))
    (guesses,) = (one for one in all_questions(study) if one.key.startswith("inputs"))
    assert open_questions(study) == [guesses] * asked
    assert len(open_questions(with_answers(study, [(guesses.key, "each")]))) > 1


@pytest.mark.parametrize(
    "lines", [[["Estates", 2_000_000]], [["Estates", 1_300_000], ["IT", 700_000]]]
)
@pytest.mark.parametrize("label", ["Overheads", "Administration and facilities (fixed)"])
def test_overheads_among_the_norms_and_in_the_budget_count_once(priced_office, lines, label):
    sheets = STAFFED | {"Norms": [*STAFFED["Norms"], [label, 2_000_000]]}
    study = priced_office(**sheets, Finance=statement(spent=[SPENT[0], *lines]))
    assert money(study)[1] == pytest.approx((3_500_000,) * 2)


@pytest.mark.parametrize(("fees", "asked"), [(39_000_000, []), (12_000_000, ["D tuition"])])
def test_an_unusual_fee_is_no_slip_where_the_budget_has_it(office, fees, asked):
    names = dict.fromkeys("ABC", 10_000) | {"D": 100_000}
    study = office(
        Intake=[["Programme", *INTAKE[0][1:]], *([name, *INTAKE[1][1:]] for name in names)],
        Fees=[["Programme", "Length", "Tuition"], *([n, 3, fee] for n, fee in names.items())],
        Finance=statement(income=[["Tuition", fees]]),
    )
    slips = [one for one in open_questions(study) if one.key.endswith("tuition")]
    assert [(one.key, one.assumed) for one in slips] == [(key, "") for key in asked]


def test_a_line_that_counts_the_groups_stands_beside_the_plan_s(priced_office):
    study = priced_office(**STAFFED | {"Norms": [*STAFFED["Norms"], ["Учебных групп", 110]]})
    assert [x.stated for x in tie_out(standing_plan(study)) if x.figure == "groups"] == [110]
    assert not study.project.planning.inputs.teaching


@pytest.mark.parametrize(
    "label", ["Доходы от обучения (за вычетом скидок)", "Tuition after discounts"]
)
def test_fees_net_of_discounts_are_no_discounts(priced_office, label):
    study = priced_office(**STAFFED, Finance=statement(income=[[label, 6_000_000]]))
    assert money(study)[0] == pytest.approx((6_000_000,) * 2)


def test_a_cost_that_happens_to_equal_an_income_is_no_repeat(priced_office):
    sheets = STAFFED | {"Norms": [*STAFFED["Norms"], ["Overheads", 900_000]]}
    assert money(priced_office(**sheets, Finance=statement()))[1][0] == pytest.approx(4_400_000)


@pytest.mark.parametrize("fees", [6_000_000, 6_000_123])
@pytest.mark.parametrize("label", ["Surplus", "Contribution"])
def test_a_surplus_is_no_line_where_the_income_has_no_total(priced_office, fees, label):
    rows = [HEAD, ["Tuition fee income", fees], *statement()[-3:], [label, fees - 3_500_000]]
    study = priced_office(**STAFFED, Finance=rows)
    assert money(study) == [pytest.approx((6_000_000, fees)), pytest.approx((3_500_000,) * 2)]


@pytest.mark.parametrize("years", [[2026], [2024, 2025, 2026], range(2018, 2027)])
def test_a_budget_may_have_its_years_down_the_side(priced_office, years):
    names, amounts = zip(*statement()[1:], strict=True)
    rows = ([year, *(amount - 1000 * (2026 - year) for amount in amounts)] for year in years)
    study = priced_office(**STAFFED, Finance=[["Year", *names], *rows])
    assert money(study) == [pytest.approx((6_900_000,) * 2), pytest.approx((3_500_000,) * 2)]


@pytest.mark.parametrize(("income", "cost"), [(6_100_000, 5_800_000), (10_000_000, 1_500_000)])
def test_a_bare_total_of_costs_is_kept_to_if_the_revenue_ties(priced_office, income, cost):
    totals = [HEAD, ["Total income", income], ["Total expenditure", 5_800_000]]
    study = priced_office(**STAFFED, Finance=totals)
    assert money(study) == [(6_000_000, income), (1_500_000, 5_800_000)]
    assert standing_plan(study).last_year.total("cost").sum() == pytest.approx(cost)


@pytest.mark.parametrize(("grants", "asked"), [(600_000, ["grant last year"]), (603_000, [])])
def test_a_programme_that_brings_no_grant_is_known_by_the_budget(priced_office, grants, asked):
    norms = [*STAFFED["Norms"], ["Grant per student", 2000], ["Grant beside the fee", "yes"]]
    roll = [ROLL, [NAMES[0], 100, 100, 100], [NAMES[1], 100, 90, 80]]
    income = [["Tuition", 5_700_000], ["State grant", grants]]
    study = priced_office(Norms=norms, Students=roll, Finance=statement(income))
    assert gaps(study) == asked
    plan = standing_plan(with_answers(study, [("grant last year", "no")]))
    assert plan.last_year.grants[:, 0, 0].tolist() == [600_000, 0 if asked else 540_000]
