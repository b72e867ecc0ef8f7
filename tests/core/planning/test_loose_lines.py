"""Norms and a budget's lines outside any table of programmes."""

import pytest

from tests.core.planning.outcomes import (
    BY_FORM,
    BY_FUNDING,
    BY_ORIGIN,
    HISTORY,
    LAW,
    ROLL,
    check,
    each,
)

HEAD = ["Item", "Amount (£)"]
# The 600 students bring 6,000,000, and their 30 posts cost 1,500,000.
NORMS = [["Tuition", 10_000], ["Students per post", 20], ["Cost of a post", 50_000]]
FEES, PAY = ["Tuition fees", 6_000_000], ["Academic salaries", 1_500_000]


def norms(*rows):
    return ROLL | {"Norms": [*NORMS, *rows]}


def named(*names):
    return {"Intake": [["Programme", *range(2019, 2027)], *([name, *[100] * 8] for name in names)]}


def budget(*rows, more=(), head=HEAD):
    return norms(*more) | {"Finance": [head, *rows]}


CASES = {
    "retention that speaks of leavers too": (
        norms(["Share who stay, after withdrawals", "90%"]),
        {"norm retention": 0.9},
    ),
    **{
        f"pay by the hour: {name}": (
            ROLL | {"Norms": [*NORMS[1:], [name, 900]]},
            {"revenue": 0, "cost": 1_500_000, "asked": 0, "unused": [name]},
        )
        for name in ("Adjunct fee per hour, $", "Оплата одного часа, руб.", "课时费（元/课时）")
    },
    "tuition per hour is for a credit": (
        ROLL | {"Norms": [["Tuition per hour", 300], ["Credits per year", 30]]},
        {"revenue": 600 * 9000},
    ),
    "planned pay": (
        ROLL | {"Norms": [NORMS[1], ["Group size", 25], ["Planned pay of a lecturer", 40_000]]},
        {"staff_cost": 1_200_000},
    ),
    "a planned amount with its currency": (
        norms(["Planned state support for each learner, £", 400]),
        {"norm grant": 400},
    ),
    "a dormitory's price for each student": (
        norms(["Dormitory bed per student", 900]),
        {"cost": 1_500_000, "asked": 0},
    ),
    "income from the halls": (
        norms(["Halls of residence income, £", 900_000]),
        {"other_income": 900_000},
    ),
    "pay before a rate of tax": (
        ROLL
        | {"Norms": [NORMS[1], ["Group size", 25], ["Cost of a post, £, before 13% tax", 40_000]]},
        {"staff_cost": 1_200_000},
    ),
    "an amount typed with its unit under another": (
        norms(["Other income", 300_000], ["Overheads", "2000 £k"]),
        {"overheads": 2_000_000},
    ),
    "a dash between a label and its figure": (
        ROLL | {"Norms": [["Tuition", "-", 10_000], ["Group size", "-", 50]]},
        {"revenue": 6_000_000, "groups": 12},
    ),
    "years under a merged heading": (
        ROLL
        | {
            "Norms": [["Item", "Value", "Share, %"], ["Tuition", 10_000, 12], ["Group size", 50, 3]]
        },
        {"revenue": 6_000_000, "groups": 12},
    ),
    "a discount for each study year": (
        norms(["Year 1 award", "20%"], ["Year 2 award", "10%"], ["Year 3 award", "0%"]),
        {"scholarships": 600_000},
    ),
    "a count that is too large for the teachers": (
        norms(["Teachers and pupils reached", 900]),
        {"your posts": None},
    ),
    "a second ratio with words of its own": (
        ROLL
        | {
            "Norms": [
                ["Tuition", 10_000],
                ["Cost per student", 500],
                ["Workshop cost per student", 90],
            ]
        },
        {"student_cost": 600 * 590},
    ),
    "a weight for a level of students": (
        norms(["Student weight coefficient, Law", 2]),
        {"posts": 45},
    ),
    "months of pay beside a yearly salary": (
        ROLL
        | {
            "Norms": [
                NORMS[1],
                NORMS[2],
                ["Tuition per month", 1000],
                ["Months of pay in a year", 13],
            ]
        },
        {"staff_cost": 1_500_000},
    ),
    "a norm in a hidden sheet's sentence": (
        norms(["About 40% of rooms are new."]),
        {"unused": []},
    ),
    "a rate in a sentence that names an input": (
        norms(["The indexation will be 4% or so."]),
        {"unused": ["The indexation will be 4% or so"]},
    ),
    "a load in credit hours beside the programmes' ratio": (
        ROLL
        | {
            "Norms": [
                ["Tuition", 1000],
                ["Group size", 25],
                ["Faculty teaching load (credit hours per year)", 24],
            ],
            "Staff": each(["Students per post"], 10),
        },
        {"posts": 60},
    ),
    "a load in credit hours beside hours": (
        ROLL
        | {
            "Norms": [
                ["Hours per post", 800],
                ["Group size", 25],
                ["Faculty teaching load (credit hours per year)", 24],
            ],
            "Hours": each(["Hours per group"], 400),
        },
        {"posts": 12},
    ),
    "a load in courses": (
        ROLL
        | {
            "Norms": [["Tuition", 1000], ["Group size", 25], ["Faculty teaching load (courses)", 6]]
        },
        {"norm hours_per_post": None},
    ),
    "a line for a member in a column for a programme": (
        BY_ORIGIN
        | {
            "Fees": [
                ["Item", LAW, HISTORY],
                ["Length", 1, 1],
                ["Tuition, home", 1000, 2000],
                ["Tuition, overseas", 3000, 4000],
            ]
        },
        {"revenue": 80 * 3000 + 20 * 7000},
    ),
    "columns that name their students among other words": (
        BY_FORM
        | {
            "Norms": [
                ["Item", "Rate for full-time students", "Rate for part-time students"],
                ["Tuition", 2000, 1000],
                ["Length", 1, 1],
            ]
        },
        {"revenue": 120 * 2000 + 80 * 1000},
    ),
    "a rate in a column of remarks": (
        ROLL
        | {
            "Norms": [
                ["Item", "Value", "Note"],
                ["Tuition", 1000],
                ["Group size", 25],
                ["Discount", None, "10%"],
            ]
        },
        {"scholarships": 60_000},
    ),
    "awards and the share who get each": (
        norms()
        | {
            "Aid": [
                ["Scholarships"],
                ["Award", "Reduction", "Take-up"],
                ["Merit discount", 0.5, 0.1],
                ["Sibling discount", 0.2, 0.25],
            ]
        },
        {"scholarships": 600_000},
    ),
    "a unit in the title alone": (
        norms()
        | {
            "Finance": [
                ["Budget, thousands"],
                ["Item", "Amount"],
                ["Other income", 900],
                ["Overheads", 2000],
            ]
        },
        {"other_income": 900_000, "overheads": 2_000_000},
    ),
    "capital in a list with no total": (
        budget(["Expenditure"], ["Overheads", 2_000_000], ["Capital works", 500_000]),
        {"overheads": 2_500_000},
    ),
    "a total that adds up only one part of the costs": (
        budget(
            ["Expenditure"],
            PAY,
            ["Estates", 2_000_000],
            ["Libraries", 300_000],
            ["Subtotal, buildings and books", 2_300_000],
        ),
        {"your cost": None, "overheads": 2_300_000},
    ),
    "a grant under another name": (
        BY_FUNDING
        | budget(
            ["Tuition fees", 2_400_000],
            ["Ministry", 1_800_000],
            ["Total income", 4_200_000],
            PAY,
            ["Total costs", 1_500_000],
            more=[["Grant per student", 5000]],
        ),
        {"other_income": 0, "revenue": 4_200_000},
    ),
    "a budget that lacks the grants": (
        BY_FUNDING
        | budget(
            ["Tuition fees", 2_400_000],
            ["Gifts", 100_000],
            ["Total income", 2_500_000],
            more=[["Grant per student", 5000]],
        ),
        {"your revenue": None, "revenue": 4_300_000},
    ),
    "pay that holds its on-costs": (
        budget(
            FEES,
            ["Total income", 6_000_000],
            ["Academic salaries and on-costs", 1_800_000],
            ["Payroll taxes", 400_000],
            ["Total costs", 2_200_000],
            more=[["On-costs", "20%"]],
        ),
        {"overheads": 400_000},
    ),
    "the on-costs of other staff": (
        budget(
            FEES,
            ["Total income", 6_000_000],
            PAY,
            ["Administrative staff on-costs", 400_000],
            ["Total costs", 1_900_000],
            more=[["On-costs", "20%"]],
        ),
        {"overheads": 400_000},
    ),
    "a year that is still to be filled in": (
        budget(
            [*FEES, 0],
            ["Gifts", 100_000, 150_000],
            ["Total income", 6_100_000],
            head=["Item", "2025 (£)", "2026 (£)"],
        ),
        {"your revenue": None},
    ),
    "a budget's scholarships beside the programmes' own": (
        budget(
            FEES,
            ["Total income", 6_000_000],
            PAY,
            ["Scholarships", 80_000],
            ["Total costs", 1_580_000],
        )
        | {"Aid": each(["Scholarships"], 40_000)},
        {"scholarships": 80_000},
    ),
    "a budget's discounts beside the rate": (
        budget(
            FEES, ["Discounts", -600_000], ["Total income", 5_400_000], more=[["Discount", "10%"]]
        ),
        {"scholarships": 600_000},
    ),
    "a budget's charges with no rate": (
        budget(FEES, ["Other charges", 90_000], ["Total income", 6_090_000]),
        {"other_income": 90_000},
    ),
    "a budget's fees with no price": (
        ROLL | {"Finance": [HEAD, FEES, ["Gifts", 100_000], ["Total income", 6_100_000]]},
        {"revenue": 6_100_000},
    ),
    "research contracts among the income": (
        budget(FEES, ["Research fees", 700_000], ["Total income", 6_700_000]),
        {"other_income": 700_000},
    ),
    "pay that is about the cost of the hours": (
        ROLL
        | {
            "Norms": [
                ["Tuition", 10_000],
                ["Hours per post", 800],
                ["Hours per group", 500],
                ["Group size", 50],
                ["Cost of a post", 80_000],
            ],
            "Finance": [
                HEAD,
                FEES,
                ["Total income", 6_000_000],
                ["Faculty and schools", 600_000],
                ["Estates", 1_200_000],
                ["Total costs", 1_800_000],
            ],
        },
        {"overheads": 1_200_000},
    ),
    "pay that is about the cost of the programmes' posts": (
        ROLL
        | {
            "Staff": each(["Tuition", "Students per post", "Cost of a post"], 10_000, 20, 50_000),
            "Finance": [
                HEAD,
                FEES,
                ["Total income", 6_000_000],
                ["Schools", 1_500_000],
                ["Estates", 2_200_000],
                ["Total costs", 3_700_000],
            ],
        },
        {"overheads": 2_200_000},
    ),
    "totals that head their lines and do not add up": (
        budget(
            ["Total income", 7_000_000],
            FEES,
            ["Gifts", 900_000],
            ["Total costs", 3_600_000],
            PAY,
            ["Estates", 2_000_000],
        ),
        {"other_income": 900_000, "overheads": 2_000_000},
    ),
    "totals under their lines that do not add up": (
        budget(
            FEES,
            ["Endowment", 900_000],
            ["Total income", 7_000_000],
            PAY,
            ["Estates", 2_000_000],
            ["Total costs", 3_600_000],
        ),
        {"other_income": 900_000, "overheads": 2_000_000},
    ),
    "a part of a line": (
        budget(
            FEES,
            ["Total income", 6_000_000],
            PAY,
            ["Estates", 2_000_000],
            ["of which heating", 700_000],
            ["Total costs", 3_500_000],
        ),
        {"overheads": 2_000_000},
    ),
    "a total that is called only income": (
        budget(
            FEES,
            ["Endowment", 1_000_000],
            ["Income", 7_000_000],
            PAY,
            ["Estates", 2_500_000],
            ["Expenditure", 4_000_000],
        ),
        {"other_income": 1_000_000, "overheads": 2_500_000},
    ),
    "four round lines and their sum by any name": (
        budget(
            ["Costs"],
            ["Estates", 400_000],
            ["Libraries", 300_000],
            ["Computing", 200_000],
            ["Travel", 150_000],
            ["Section B", 1_050_000],
        ),
        {"overheads": 1_050_000},
    ),
    "fees less discounts by any name": (
        budget(["Income"], FEES, ["Discounts", 1_000_000], ["What is left", 5_000_000]),
        {"revenue": 5_000_000},
    ),
    "a line with nothing in it": (
        budget(FEES, ["Gifts", 0], ["Total income", 6_000_000]),
        {"asked": 0},
    ),
    "a coming amount that the budget has as a line": (
        budget(
            FEES,
            ["Total income", 6_000_000],
            PAY,
            ["Overheads", 2_000_000],
            ["Total costs", 3_500_000],
            more=[["Overheads", 2_000_000]],
        ),
        {"overheads": 2_000_000},
    ),
    "a programme's own fee in a remark": (
        ROLL
        | {
            "Norms": [
                ["Group size", 50],
                ["Group size", 10, f"{LAW} has a small room"],
                ["Tuition", 1000],
            ]
        },
        {"groups": 60},
    ),
    "a programme fee beside the tuition": (
        ROLL | {"Norms": [["Group size", 50], ["Tuition", 10_000], [f"{LAW} programme fee", 500]]},
        {"revenue": 6_000_000 + 300 * 500},
    ),
    "a cap with words of its own": (
        {
            "Norms": [
                ["Group size", 50],
                ["Length", 1],
                [f"{LAW} cap set by the professional body", 80],
            ]
        },
        {"next intake": 180},
    ),
    "a norm by study year with no roll": (
        {
            "Norms": [
                ["Length", 2],
                ["Cost per student, Year 1", 300],
                ["Cost per student, Year 2", 100],
            ]
        },
        {"cost": 400 * 200},
    ),
    "a smallest group by study year": (
        norms(["Smallest group, Year 1", 12], ["Smallest group, later years", 7]),
        {"norm smallest_group": 9},
    ),
    "a name with no history among the programmes": (
        ROLL
        | {
            "Fees": [["Tuition"], [LAW, 1000], [HISTORY, 2000], ["Music", 3000]],
            "Norms": NORMS[1:],
        },
        {"revenue": 900_000, "unused": []},
    ),
    "a total that gives its lines their unit": (
        budget(
            ["Total costs, £000", 3500],
            ["Academic salaries", 1500],
            ["Estates", 2000],
            head=["Item", "Amount"],
        ),
        {"overheads": 2_000_000},
    ),
    "a unit alone above the lines": (
        norms() | {"Finance": [["£000"], ["Other income", 900], ["Overheads", 2000]]},
        {"overheads": 2_000_000},
    ),
    "the grades' shares as fractions": (
        ROLL
        | {
            "Norms": [
                ["Grade", "Share, %", "Average salary"],
                ["Professor", 0.25, 80_000],
                ["Lecturer", 0.75, 40_000],
                [],
                NORMS[0],
                NORMS[1],
            ]
        },
        {"staff_cost": 30 * 50_000},
    ),
    "an award of two years": (
        norms()
        | {
            "Aid": [
                ["Scholarships"],
                ["Award", "2026", "2027 (£)"],
                ["Scholarships", 40_000, 50_000],
            ]
        },
        {"scholarships": 40_000},
    ),
    "a zero weight": (
        norms(["Student weight coefficient, Law", 0], ["Student weight coefficient, History", 2]),
        {"posts": 45},
    ),
    "a budget's charges beside their rate": (
        budget(
            FEES,
            ["Other charges", 90_000],
            ["Total income", 6_090_000],
            more=[["Other charges", 150]],
        ),
        {"other_income": 0, "revenue": 6_090_000},
    ),
    "charges of two years by study year": (
        ROLL
        | {
            "Norms": [
                ["Item", 2026, 2027],
                ["Tuition", 1000, 1000],
                ["Cost per student, Year 1", 300, 600],
                ["Cost per student, later years", 150, 300],
            ]
        },
        {"cost": 600 * 200, "next cost": 600 * 400},
    ),
    "discounts of two years by study year": (
        ROLL
        | {
            "Norms": [
                ["Item", 2026, 2027],
                ["Tuition", 1000, 1000],
                ["Discount, Year 1", 0.3, 0.6],
                ["Discount, later years", 0.15, 0.3],
            ]
        },
        {"scholarships": 120_000, "next scholarships": 240_000},
    ),
    "a fee with no number": (
        ROLL
        | {"Norms": [["Item", LAW, HISTORY], ["Tuition", 1000, "n/a"], ["Group size", 50, 50]]},
        {"revenue": 300_000},
    ),
    "a norm for one programme that the plan has for all": (
        ROLL
        | {
            "Norms": [
                ["Item", LAW, HISTORY],
                ["Tuition", 1000, 1000],
                ["Currency", "EUR", "EUR"],
                ["Group size", 50, 50],
            ]
        },
        {"revenue": 600_000},
    ),
    "yes typed as a figure": (
        norms(["Fees fixed at entry", 1], ["Keep to the budget", 0]),
        {"norm fixed_at_entry": True, "norm keep_to_budget": False},
    ),
    "an indexation as a coefficient": (
        ROLL
        | {
            "Fees": [
                ["Programme", "Tuition", "Indexation"],
                [LAW, 1000, 1.1],
                [HISTORY, 1000, None],
            ]
        },
        {"asked": 1},
    ),
    "one fee for home and overseas students": (
        BY_ORIGIN | norms(),
        {"revenue": 6_000_000, "asked": 0},
    ),
    "a salary and an allowance": (
        ROLL
        | {
            "Norms": [
                NORMS[1],
                ["Average base salary", 40_000],
                ["Average allowances", 10_000],
                NORMS[0],
            ]
        },
        {"staff_cost": 1_500_000},
    ),
    "a monthly salary and its bonus": (
        ROLL
        | {
            "Norms": [
                NORMS[1],
                ["Оклад ППС, руб. в месяц", 40_000],
                ["Стимулирующие выплаты ППС, руб. в месяц", 10_000],
                NORMS[0],
            ]
        },
        {"staff_cost": 30 * 600_000},
    ),
    "low, base and high": (
        ROLL
        | {
            "Norms": [
                ["Assumption", "Low", "Base", "High"],
                ["Tuition", 800, 900, 950],
                ["Students per post", 24, 20, 15],
            ]
        },
        {"revenue": 540_000, "posts": 30, "asked": 0},
    ),
    "the least and the most": (
        ROLL | {"Norms": [["Norm", "Min", "Max"], ["Group size", 10, 50], ["Tuition", None, 900]]},
        {"groups": 12},
    ),
    "a range and a hedge": (
        ROLL | {"Norms": [["Group size", "20-50"], ["Students per post", "approx. 20"], NORMS[0]]},
        {"groups": 12, "posts": 30},
    ),
    "a reference in the place of a figure": (
        norms(["Group size", "see note 2"]),
        {"groups": 24},
    ),
    "a name and its figure in one cell": (
        ROLL | {"Norms": [["Indexation: 2026/27"], ["Tuition: £9,000"], ["Students per post: 20"]]},
        {"revenue": 5_400_000, "posts": 30, "norm indexation": 0},
    ),
    "fees with their currency and their span": (
        ROLL | {"Fees": each(["Tuition fee"], "£4,500 per semester")},
        {"revenue": 5_400_000, "norm currency": "£"},
    ),
    "the usual fee among the programmes' own": (
        ROLL
        | {
            "收费": [["项目", "学费（元/生·年）"], ["一般专业", 4000], [LAW, 5000], [HISTORY, None]]
        },
        {"revenue": 300 * 9000},
    ),
    "numbered costs beside the income": (
        norms()
        | {
            "预算": [
                ["项目", "预算数", "项目", "预算数"],
                ["学费收入", 6_000_000, "1.教师工资", 1_500_000],
                ["其他收入", 900_000, "2.水电支出", 700_000],
                ["收入总计", 6_900_000, "支出总计", 2_200_000],
            ]
        },
        {"other_income": 900_000, "overheads": 700_000},
    ),
    "an average institutional grant": (
        norms(["Average institutional grant", 4000]),
        {"revenue": 600 * 6000},
    ),
    "discounts that add up to a third": (
        norms(
            ["Unfunded discount rate", 0.45],
            ["Endowed discount rate", 0.05],
            ["Total discount rate", 0.5],
        ),
        {"revenue": 3_000_000},
    ),
    "the year's credit hours": (
        ROLL | {"Norms": [["Tuition per credit hour", 100], ["Annual credit hours", 28], NORMS[1]]},
        {"revenue": 600 * 2800, "asked": 0},
    ),
    "steps between classes": (
        norms(["FR to SO", "80%"], ["SO to JR", "95%"]),
        {"next students": 2 * 275, "scholarships": 0},
    ),
    "the staff's salary after the faculty's": (
        ROLL
        | {
            "Norms": [
                NORMS[1],
                ["Average faculty salary", 80_000],
                ["Average staff salary", 50_000],
            ]
        },
        {"staff_cost": 2_400_000, "unused": ["Average staff salary"]},
    ),
    "a budget by function": (
        budget(
            ["Revenues"],
            FEES,
            ["Auxiliary enterprises", 900_000],
            ["Total revenues", 6_900_000],
            ["Instruction", 2_500_000],
            ["Auxiliary enterprises", 700_000],
            ["Total expenses", 3_200_000],
            more=[["On-costs", "20%"]],
        ),
        {"other_income": 900_000, "overheads": 1_400_000},
    ),
    "the benefits on everyone's pay": (
        budget(
            FEES,
            ["Total income", 6_000_000],
            ["Salaries and wages", 2_500_000],
            ["Employee benefits", 500_000],
            ["Total expenses", 3_000_000],
            more=[["On-costs", "20%"]],
        ),
        {"overheads": 1_200_000},
    ),
    "a fee for each level that the awards show": (
        named("BA History", "MSc Finance")
        | {"Norms": [["UG fee", 1000], ["PGT fee", 3000], ["Length", 1]]},
        {"revenue": 400_000, "asked": 0},
    ),
    "a column for the level that has no mark": (
        named("Экономика", "Право (магистратура)")
        | {
            "Нормы": [
                ["Показатель", "Бакалавриат", "Магистратура"],
                ["Стоимость обучения", 1000, 3000],
                ["Срок обучения", 1, 1],
            ]
        },
        {"revenue": 400_000, "asked": 0},
    ),
    "a grant for each level": (
        named("会计学", "会计硕士")
        | {"参数": [["本科生均拨款（元）", 1000], ["硕士生均拨款（元）", 3000], ["学制", 1]]},
        {"grants": 400_000},
    ),
    "a discount for some only": (
        norms(["Discount", "10%", f"{LAW} only"]),
        {"scholarships": 300_000},
    ),
    "a discount for all but some": (
        norms([f"Discount (excluding {LAW})", "10%"]),
        {"scholarships": 300_000},
    ),
    "a ratio whose remark leaves some out": (
        ROLL | {"Norms": [NORMS[0], [*NORMS[1], f"{LAW} is not in this average"]]},
        {"posts": 30},
    ),
    "a kind of programme that brings no grant": (
        named("会计学", "会计学（中外合作办学）")
        | {"参数": [["学制", 1], ["生均拨款（元）", 1000, "中外合作办学专业不享受"]]},
        {"grants": 100_000},
    ),
    "a fee for a kind of programme": (
        named("会计学", "法学（中外合作办学）")
        | {"参数": [["学制", 1], ["学费（元）", 1000], ["中外合作办学学费（元）", 3000]]},
        {"revenue": 400_000, "asked": 0},
    ),
    "a central share of the income": (
        norms(["Отчисления в централизованный фонд, % от дохода", 30]),
        {"overheads": 1_800_000},
    ),
    "a levy beside the students' charges": (
        budget(
            FEES,
            ["Property tax levy", 900_000],
            ["Total income", 6_900_000],
            more=[["Other charges", 10]],
        ),
        {"other_income": 900_000},
    ),
    "the line that the overhead rate gives": (
        budget(
            FEES,
            ["Gifts", 1_500_000],
            ["Total income", 7_500_000],
            PAY,
            ["Parent body", 900_000],
            ["Estates", 500_000],
            ["Total costs", 2_900_000],
            more=[["Overhead rate", "15%"]],
        ),
        {"overheads": 1_400_000, "norm overhead_share": 0.12},
    ),
    "a line that begins as the mark of a suppressed figure does": (
        budget(
            ["Tuition fees", 6_000_000],
            ["Supplies", 660_000],
            ["Support", 900_000],
            more=[["Cost per student", 1100]],
        ),
        {"overheads": 900_000, "student_cost": 660_000},
    ),
    "continuation by stage": (
        ROLL
        | {
            "Norms": [
                ["Tuition", 1000],
                *([f"Continuation, stage {n} to {n + 1}", 0.9] for n in (1, 2)),
            ]
        },
        {"revenue": 600_000, "next students": 560, "asked": 0},
    ),
    "a norm for a study year, with a word that is not known": (
        ROLL
        | {"Norms": [["Tuition", 1000], ["Group size", 25], ["Studio group size, Year 1", 10]]},
        {"revenue": 600_000, "asked": 1},
    ),
    "rounded parts under their line": (
        budget(
            ["Educational income", 6856.2],
            ["Tuition fees", 6000.1],
            ["Halls", 856.2],
            ["Gifts", 100],
            ["Total income", 6956.2],
            head=["Item", "£000"],
        ),
        {"other_income": 956_200},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_lines_give_the_figures_that_their_words_imply(office, case):
    sheets, wanted = CASES[case]
    check(office(**sheets), wanted)
