"""Figures that stand in no table of programmes, in an office's own words. No forecast is needed."""

from itertools import product

import pytest

from core.operations.questions import open_questions, with_answers
from core.planning.tie_out import standing_plan
from tests.core.planning.test_office_sheets import BY_ORIGIN, FEES, NAMES, YEARS, by_programme

# Law and History each have 100 students in each of three study years.
ROLL = by_programme(**{"Year 1": 100, "Year 2": 100, "Year 3": 100})
RATIO = ["Students per post", 20]
BY_MEMBER = {"Home": 900, "Overseas": 2000}


def figures(study, *names):
    """Last year's, on the likely answers."""
    return [round(getattr(standing_plan(study).last_year, name).sum()) for name in names]


@pytest.mark.parametrize(
    ("line", "figure", "value"),
    [
        (["Per-learner public subsidy", 500], "grants", 300_000),
        (["Бюджетные средства на одного учащегося, тыс. руб.", 2], "grants", 1_200_000),
        (["Mean pay of an instructor, monthly", 1000], "staff_cost", 360_000),
        (["教师人均年薪", "1.5万元"], "staff_cost", 450_000),
        (["Lab supplies for each learner", 300], "student_cost", 180_000),
        (["Upkeep of grounds", 250_000], "overheads", 250_000),
        (["Total scholarships", 90_000], "scholarships", 90_000),
        (["Bursary per student, £", 100], "scholarships", 60_000),
        (["Average reduction off the fee", 0.1], "scholarships", 600_000),
        (["Size of a seminar", 50], "groups", 12),
        (["Looking after each student, £", 300], "student_cost", 180_000),
        (["Compulsory levy", "1 500 £ a year from each student"], "charges", 900_000),
        (["学生奖助学金", "按学费收入的5%提取"], "scholarships", 300_000),
        (["后勤运行支出", "1980万元"], "overheads", 19_800_000),
        (["Финансирование 1 бюджетного студента в год, тыс. руб.", 2], "grants", 1_200_000),
        (["Пожертвования партнёров, млн руб.", 4], "other_income", 4_000_000),
        (["Instructional support per student", 430], "student_cost", 258_000),
        (["Application fee", 300], "revenue", 6_000_000),
    ],
)
def test_a_line_is_known_by_its_topics_and_its_size(priced_office, line, figure, value):
    assert figures(priced_office(Students=ROLL, Norms=[RATIO, line]), figure) == [value]


def test_several_guesses_are_one_question_until_the_user_wants_each(priced_office):
    lines = [["State support for each learner", 500], ["Mean pay of an instructor", 9000]]
    study = priced_office(Norms=[RATIO, *lines])
    question, *_ = open_questions(study)
    assert "Grant: “State support for each learner” = 500." in str(question.message)
    keys = [one.key for one in open_questions(with_answers(study, [(question.key, "each")]))]
    assert keys[:2] == [f"Norms {label}" for label, _ in lines]


def test_a_new_guess_is_not_confirmed_by_an_old_answer(priced_office):
    lines = [RATIO, ["Size of a seminar", 50], ["Mean pay of an instructor", 9000]]
    studies = (priced_office(Norms=own) for own in (lines, [*lines, ["Upkeep", 250_000]]))
    assert len({open_questions(study)[0].key for study in studies}) == 2


@pytest.mark.parametrize(
    "fees",
    [
        [["Tuition a year"], ["Programme", "Home", "Overseas"], *([n, 900, 2000] for n in NAMES)],
        [["Per semester"], [None, "Domestic", "International"], ["Tuition", 450, 1000]],
        [["Tuition", "£"], ["Home", 900], ["Overseas", 2000]],
        [["Year", "Home fee", "Overseas fee"], *([y, y - 1126, y - 26] for y in YEARS)],
        *(
            [
                ["Tuition fees (£ a year)"],
                *by_programme(**{f"{m} {y}": fee for y in years for m, fee in BY_MEMBER.items()}),
            ]
            for years in ([2026], [2026, 2027], YEARS)
        ),
        [["Price", "FY27", "FY28"], ["Home fee", 900, 950], ["Overseas fee", 2000, 2100]],
    ],
)
def test_fees_by_member_in_any_shape(office, fees):
    study = office(Intake=BY_ORIGIN, Students=ROLL, Fees=fees)
    assert figures(study, "gross_fees") == [480 * 900 + 120 * 2000]


def test_a_category_of_one_sheet_is_priced_on_another(office):
    bands = [["Programme", "Band", "Length"], ["Law", "A", 3], ["History", "B", 3]]
    grants = [["Grant per student", "£"], ["Band A", 100], ["Band B", 30]]
    assert figures(office(Courses=bands, Funding=grants), "grants") == [300 * 130]


def test_a_category_may_be_named_like_a_breakdown_of_the_intake(office):
    rows = [["Law", "Science", *[100] * 8], ["History", "Arts", *[100] * 8]]
    intake = [["Programme", "Faculty", *range(2019, 2027)], *rows, ["Design", "Arts", *[50] * 8]]
    bands = [["Programme", "Fee band", "Length"], ["Law", "Science", 1], ["History", "Arts", 1]]
    grants = [["Grant per student", "£"], ["Fee band Science", 100], ["Fee band Arts", 30]]
    study = office(Intake=intake, Courses=[*bands, ["Design", "Science", 1]], Funding=grants)
    assert figures(study, "grants") == [150 * 100 + 100 * 30]


def test_lines_under_and_beside_a_table_of_programmes_are_read(office):
    rows = [[*FEES[0], None, "Norms"], [*FEES[1], None, *RATIO], FEES[2], [], ["Group size", 50]]
    assert figures(office(Fees=rows), "gross_fees", "posts", "groups") == [6_000_000, 30, 12]


def test_coefficients_change_a_norm_for_each_programme(office):
    weights = [["Programme", "Grant coefficient"], ["Law", 1], ["History", 1.5]]
    study = office(Students=ROLL, Funding=[*weights, [], ["Grant", 100]])
    assert figures(study, "grants") == [75_000]


def test_monthly_pay_counts_for_the_months_that_are_paid(office):
    norms = [RATIO, ["Lecturer salary per month", 1000], ["Months of pay", 13]]
    assert figures(office(Students=ROLL, Norms=norms), "staff_cost") == [30 * 13_000]


def test_weighted_students_need_more_posts(office):
    weights = [["Item", "Law", "History"], ["Student weighting", 2, 1]]
    assert figures(office(Students=ROLL, Norms=[*weights, [], RATIO]), "posts") == [45]


def test_hours_by_the_week_give_the_same_posts_whatever_the_weeks(office):
    hours = by_programme(**{"Length": 3, "Tuition": 900, "Class contact hours per week": 20})
    study = office(Courses=hours, Norms=[["Group size", 25], ["Lecturer's hours per week", 16]])
    assert figures(with_answers(study, [("weeks", "36")]), "posts", "hours") == [30, 24 * 20 * 36]


@pytest.mark.parametrize(
    ("roll", "prices", "revenue"),
    [
        (
            by_programme(
                **{f"Year {y} {w}": n for y in (1, 2) for w, n in (("Home", 70), ("Overseas", 30))}
            ),
            [[None, "Home", "Overseas"], ["Tuition", 900, 2000], ["Grant", 100, 0]],
            280 * 1000 + 120 * 2000,
        ),
        (
            [
                ["Programme", "Study year", "Students", "of which paying"],
                *([name, year, 100, 30] for name in NAMES for year in (1, 2)),
            ],
            [["Tuition", 900], ["Grant per funded place", 100]],
            120 * 900 + 280 * 100,
        ),
    ],
)
def test_the_students_show_who_pays_which_fee_where_the_intake_does_not(
    office, roll, prices, revenue
):
    assert figures(office(Students=roll, Fees=prices), "enrolled", "revenue") == [400, revenue]


def test_a_charge_for_everyone_comes_on_top_of_a_programme_s_own(priced_office):
    own = [["Programme", "Required lab fee", "Length"], ["Law", 200, 3], ["History", None, 3]]
    study = priced_office(Students=ROLL, Labs=own, Norms=[RATIO, ["Compulsory levy, £", 50]])
    assert figures(study, "charges") == [300 * 200 + 600 * 50]


def test_a_line_that_adds_up_those_above_is_no_further_charge(office):
    charges = [[f"{name} fee (mandatory)", 100] for name in ("Health", "Union", "Sport")]
    lines = [["Tuition", 900], *charges, ["Tuition and mandatory fees", 1200]]
    study = office(Students=ROLL, Fees=lines)
    assert figures(study, "gross_fees", "charges") == [600 * 900, 600 * 300]


def test_categories_may_head_the_columns(office):
    bands = [["Programme", "Band", "Length"], ["Law", "Low", 3], ["History", "High", 3]]
    prices = [["Item", "Low", "High"], ["Tuition", 900, 2000], ["Students per post", 20, 10]]
    study = office(Students=ROLL, Programmes=bands, Prices=prices)
    assert figures(study, "gross_fees", "posts") == [300 * 2900, 45]


def test_a_word_beside_the_first_of_some_lines_is_for_them_all(priced_office):
    lines = [
        ["Kind", "Item", "Amount, £"],
        ["Expenditure", "Grounds", 250_000],
        [None, "Library", 130_000],
        ["Other income", "Courses", 110_000],
        [None, "Hall", 170_000],
    ]
    study = priced_office(Students=ROLL, Budget=lines, Norms=[RATIO, ["Group size", 25]])
    assert figures(study, "overheads", "other_income") == [380_000, 280_000]


def test_the_norms_that_are_words_are_no_totals(office):
    zeros = [[name, 0] for name in ("On-costs", "Pay rise", "Indexation", "Overhead rate on costs")]
    study = office(Norms=[RATIO, *zeros, ["Institution", "North College"]])
    assert study.project.planning.inputs.norms.institution == "North College"


def test_a_small_fee_beside_the_tuition_is_a_charge(office):
    fees = by_programme(**{"Annual tuition": 9000, "Program fee (per year)": 400})
    assert figures(office(Students=ROLL, Fees=fees), "gross_fees", "charges") == [
        5_400_000,
        240_000,
    ]


def test_an_american_year_has_thirty_credit_hours(office):
    study = office(Students=ROLL, Rates=[RATIO, ["Tuition per credit hour", 300]])
    assert figures(study, "gross_fees") == [600 * 300 * 30]


def test_fees_by_cohort_under_a_remark_and_above_other_charges(office):
    intake = [["专业", "年份", "录取", "报到"], *([n, y, 120, 100] for n in NAMES for y in YEARS)]
    fees = [
        ["收费标准（元/学年）"],
        ["学费实行“老生老办法”"],
        ["专业", "2026级", "2025级", "2024级", "2023级"],
    ]
    fees += [*([name, 9000, 8000, 7000, 6000] for name in NAMES), []]
    fees += [["其他收费", "标准", "说明"], ["教材资料费", 600, "全体学生每年必缴"]]
    study = office(Intake=intake, Students=ROLL, Fees=fees)
    assert figures(study, "gross_fees", "charges") == [200 * 24_000, 600 * 600]


def test_a_discount_for_each_study_year_is_averaged_over_the_students(priced_office):
    roll = by_programme(**{"First-Year": 100, "Sophomore": 60, "Junior": 40})
    rates = [["Class", "Discount rate"], ["First-Year", 0.5], ["Sophomore", 0.4], ["Junior", 0.1]]
    study = priced_office(Students=roll, Aid=[RATIO, [], *rates])
    assert figures(study, "scholarships") == [2 * (50 + 24 + 4) * 10_000]


def test_weeks_that_a_sheet_gives_are_not_asked_about(office):
    intake = [["Programme", *YEARS, "每班周学时"], *([name, *[100] * 8, 20] for name in NAMES)]
    study = office(Intake=intake, Norms=[["Hours per post", 520], ["Teaching weeks per year", 26]])
    assert figures(study, "groups", "posts") == [8, 8]
    assert "weeks" not in [one.key for one in open_questions(study)]


def test_prices_by_the_credit_are_asked_about_once(office):
    more = [["Programme", "Differential per credit hour", "Length"], *([n, 20, 3] for n in NAMES)]
    study = office(Students=ROLL, More=more, Rates=[RATIO, ["Base tuition per credit hour", 300]])
    assert figures(study, "gross_fees", "charges") == [600 * 9000, 600 * 600]
    assert sum("30" in one.choices for one in open_questions(study)) == 1


@pytest.mark.parametrize(
    "lines",
    [
        [["Compulsory levy", 50], ["Sports fee", 400, "Optional"]],
        [["Compulsory levy", 50], ["Agents' commission", 0.12]],
        [["Compulsory levy", 50], ["Dormitory", 1200]],
        [["Compulsory levy", 50], [], ["Flagpoles", 14]],
    ],
)
def test_what_the_plan_has_no_figure_for_is_named(priced_office, lines):
    study = priced_office(Students=ROLL, Norms=[RATIO, *lines])
    assert figures(study, "charges") == [600 * 50]
    assert any(
        f"Not counted in the plan: “{lines[-1][0]}”" in str(q.message) for q in study.questions
    )


def test_a_category_may_be_a_number(office):
    bands = [["Programme", "Price group", "Length"], ["Law", 1, 3], ["History", 2, 3]]
    prices = [["Price group", "Tuition"], [1, 900], [2, 2000]]
    study = office(Students=ROLL, Programmes=bands, Prices=prices)
    assert figures(study, "gross_fees") == [300 * 2900]


def test_hours_too_many_for_a_year_are_asked_about(office):
    study = office(Hours=by_programme(**{"Hours per group": 3600}), Norms=[["Hours per post", 900]])
    (question,) = open_questions(study)
    assert figures(study, "posts") == [32]
    assert "posts" not in standing_plan(with_answers(study, [(question.key, "ignore")])).given


def test_one_norm_is_enough_on_a_sheet_named_for_norms(office):
    study = office(Assumptions=[["Largest group", 50]])
    assert figures(study, "groups") == [4]


def test_pay_that_includes_its_on_costs_is_pay(office):
    heads = {"Students per post": 20, "Average cost per FTE incl. on-costs (£)": 60_000}
    assert figures(office(Students=ROLL, Staff=by_programme(**heads)), "staff_cost") == [1_800_000]


def test_lines_that_differ_in_something_unknown_do_not_stand_for_each_other(office):
    fees = [["Tuition"], ["Home", 900], ["Home", 1100], ["Overseas", 2000]]
    study = office(Intake=BY_ORIGIN, Students=ROLL, Norms=[RATIO, [], *fees])
    assert figures(study, "gross_fees") == [0]
    assert [str(q.message) for q in study.questions] == ["Not counted in the plan: “Tuition”."]


@pytest.mark.parametrize("sheet", ["Prices", "Бухгалтерия"])
def test_a_price_for_the_semester_repeats_that_for_the_year(office, sheet):
    fees = [["Прейскурант"], *by_programme(**{"За год, руб.": 62_000, "За семестр, руб.": 31_000})]
    assert figures(office(Students=ROLL, **{sheet: fees}), "gross_fees") == [600 * 62_000]


def test_entrants_by_fee_status_are_no_fees(office):
    counts = {f"{year} {member}": 50 for year in YEARS for member in BY_MEMBER}
    study = office(Intake=[["Table 1: by course and fee status"], *by_programme(**counts)])
    assert figures(study, "intake") == [200]


def test_places_in_a_group_are_its_size(office):
    rows = [["Прайс 2026/27"], *by_programme(**{"Срок, лет": 3, "Мест в группе": 50})]
    assert figures(office(Students=ROLL, Prices=rows), "groups") == [12]


def test_a_title_s_new_year_does_not_ask_again(priced_office):
    def key(year):
        lines = [RATIO, [f"Size of a seminar {year}", 50], ["Mean pay of an instructor", 9000]]
        return open_questions(priced_office(Norms=lines))[0].key

    assert key(2026) == key(2027)


@pytest.mark.parametrize("grants", [(1000, 1000), (1000, 1500)])
def test_a_subject_s_weight_multiplies_only_a_base_grant(office, grants):
    bands = [["专业", "科类", "学制"], ["Law", "文史类", 3], ["History", "理工类", 3]]
    rates = [
        ["科类", "生均拨款（元）", "学科折算系数"],
        ["文史类", grants[0], 1],
        ["理工类", grants[1], 1.5],
    ]
    assert figures(office(Students=ROLL, Bands=bands, Rates=rates), "grants") == [300 * 2500]


def test_a_rate_in_a_sentence_is_named_as_not_counted(priced_office):
    lines = [RATIO, ["Group size", 25], [], ["Scholarships are 5% of the fees."]]
    notes = [str(one.message) for one in priced_office(Norms=lines).questions]
    assert "Not counted in the plan: “Scholarships are 5% of the fees”." in notes


def test_in_state_and_out_of_state_fees_by_year(office):
    intake = [["Programme", "Residency", *YEARS]]
    intake += ([n, r, *[k] * 8] for n in NAMES for r, k in (("In-state", 80), ("Out-of-state", 20)))
    fees = [["Year", "In-state tuition", "Out-of-state tuition"], *([y, 900, 2000] for y in YEARS)]
    study = office(Intake=intake, Students=ROLL, Fees=fees)
    assert figures(study, "gross_fees") == [480 * 900 + 120 * 2000]


@pytest.mark.parametrize(
    ("home", "away", "heading", "share"),
    [
        ("Resident", "Nonresident", "% nonresident", 0.2),
        ("Home", "Overseas", "Home students, %", 80),
        ("Domestic", "International", "International (percent)", "20%"),
    ],
)
def test_a_share_of_students_mixes_two_fees_and_a_grant(office, home, away, heading, share):
    fees = by_programme(**{f"{home} tuition": 1000, f"{away} tuition": 3000, heading: share})
    norms = [RATIO, [f"Grant per {home.lower()} student", 500]]
    study = office(Students=ROLL, Fees=fees, Norms=norms)
    assert figures(study, "gross_fees", "grants") == [480 * 1000 + 120 * 3000, 480 * 500]


@pytest.mark.parametrize(
    ("line", "norm", "value"),
    [
        (["Отчисления, %", 30.2], "on_costs", 0.302),
        (["Отчисления во внебюджетные фонды", 0.15], "on_costs", 0.15),
        (["Отчисления, %", 7], "retention", 0.93),
        (["教师月薪（元，按13个月发放）", 8000], "post_cost", 104_000),
        (["Зарплата преподавателя в месяц с НДФЛ 13%, руб.", 80_000], "post_cost", 960_000),
        (["Lecturer's salary per month, grade 14", 4000], "post_cost", 48_000),
        (["Нормативные затраты на 1 студента, руб.", 90_000], "grant", 90_000),
    ],
)
def test_words_with_two_senses_and_pay_for_thirteen_months(priced_office, line, norm, value):
    norms = priced_office(Norms=[["Group size", 25], line]).project.planning.inputs.norms
    assert getattr(norms, norm) == pytest.approx(value)


@pytest.mark.parametrize(
    "credits", [["Credit hours per year", 24], ["Student load", 24, "credit hours per year"]]
)
def test_credits_that_a_sheet_gives_are_not_asked_about(office, credits):
    study = office(Norms=[["Length", 1], ["Tuition per credit hour", 300], credits])
    assert not [one for one in open_questions(study) if one.key.endswith("periods")]
    assert standing_plan(study).last_year.revenue.sum() == 200 * 24 * 300


def test_a_heading_s_semester_holds_under_a_title_with_the_year(office):
    fees = [["Специальность", "руб. за семестр"], *([name, 40_000] for name in NAMES)]
    study = office(Лист3=[["Стоимость обучения на 2026-2027 уч. год"], *fees])
    assert standing_plan(study).last_year.revenue.sum() == 200 * 80_000


@pytest.mark.parametrize(
    "rows",
    [
        [["Mean faculty pay", "$60,000"], ["Group size", 25]],
        [["Grade", "Share, %", "Salary"], ["Professor", 20, 100_000], ["Lecturer", 80, 50_000]],
    ],
)
def test_pay_typed_as_text_or_given_by_the_share_of_each_grade(priced_office, rows):
    norms = priced_office(Norms=rows).project.planning.inputs.norms
    assert norms.post_cost == pytest.approx(60_000)


def test_a_price_list_headed_by_its_unit_alone_beside_last_year_s(office):
    def listed(fee):
        return [["Направление", "руб. в год"], *([name, fee] for name in NAMES)]

    study = office(**{"Стоимость 2025": listed(90_000), "Стоимость 2026": listed(100_000)})
    assert standing_plan(study).last_year.revenue.sum() == 200 * 100_000


def test_a_line_for_one_member_in_a_column_for_another_is_for_both(office):
    intake = [["Programme", "Level", "Residency", *YEARS]]
    for level, origin in product(("Undergraduate", "Graduate"), ("In-state", "Out-of-state")):
        intake += [[name, level, origin, *[10] * len(YEARS)] for name in NAMES]
    rates = [["Rate", "Undergraduate", "Graduate"], ["Tuition", 9000, 12_000]]
    rates += [["State appropriation per in-state student", 6000, 8000]]
    year = standing_plan(office(Intake=intake, Rates=rates)).last_year
    assert year.grants.sum() == 20 * 6000 + 20 * 8000


def test_an_index_of_costs_is_none_of_the_fees(priced_office):
    study = priced_office(Norms=[["Group size", 25], ["Индексация расходов", "5%"]])
    norms = study.project.planning.inputs.norms
    assert (norms.indexation, norms.cost_rise) == (0, 0.05)


@pytest.mark.parametrize(
    ("sentence", "norm", "value"),
    [
        ("В 2026 году не более 28 человек в группе.", "group_size", 28),
        ("二、每班不超过45人，合班上课。", "group_size", 45),
        ("教师按生师比17:1配备。", "ratio", 17),
        ("Add 27% for pension and national insurance.", "on_costs", 0.27),
        ("The state grant is $4,150 per student.", "grant", 4150),
    ],
)
def test_a_norm_in_a_sentence_is_a_guess_that_gives_way_to_a_cell(
    priced_office, sentence, norm, value
):
    lines = [["Length", 3], ["Cost of a post", 1000], [], [sentence]]
    study = priced_office(Norms=lines)
    assert getattr(study.project.planning.inputs.norms, norm) == pytest.approx(value)
    assert open_questions(study)[0].assumed == norm.replace("_", "-")
    cells = [["Group size", 20], RATIO, ["On-costs", "20%"], ["Grant", 20]]
    norms = priced_office(Norms=[*cells, *lines]).project.planning.inputs.norms
    assert getattr(norms, norm) in (20, 0.2)


@pytest.mark.parametrize(("share", "retention", "on_costs"), [(0.07, 0.93, 0), (0.302, 1, 0.302)])
def test_a_word_for_leavers_and_on_costs_goes_by_its_fraction(
    priced_office, share, retention, on_costs
):
    norms = priced_office(
        Norms=[["Group size", 25], ["Ежегодные отчисления", share]]
    ).project.planning.inputs.norms
    assert (norms.retention, norms.on_costs) == (retention, on_costs)
