"""The income statement and the posts, from sheets as a finance office keeps them."""

import math

import numpy as np
import pytest

from core import api
from core.errors import InputError
from core.importing.opening import open_study
from core.operations.questions import open_questions
from core.planning.statement import amounts, staff_gap, statement_lines
from core.planning.wording import headline
from tests.offices import write_xlsx
from tests.plans import finance_office, finance_sheets, plan_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

YEARS = range(2019, 2027)


def totals(folder, *sheets, **options):
    """Law takes 60 and Art 40, every year."""
    intake = [["Programme", *YEARS], ["Law", *[60] * 8], ["Art", *[40] * 8]]
    path = write_xlsx(folder / "money.xlsx", {"Intake": intake, **dict(sheets)})
    table = api.plan(path, horizon=1, **options)
    return table[table.level == "total"].set_index("figure").plan


def programmes(headings, *values, name="Programmes"):
    return name, [["Programme", *headings], ["Law", *values], ["Art", *values]]


BASE = programmes(["Length", "Tuition"], 3, 1000)


@pytest.mark.parametrize(
    ("sheets", "revenue"),
    [
        ([programmes(["Length", "Fee for the full programme"], 4, 4000)], 400_000),
        (
            [
                programmes(["Стоимость за весь срок обучения"], 3000, name="Цены"),
                programmes(["Length"], 3),
            ],
            300_000,
        ),
        ([programmes(["Length", "每学分学费", "每学年学分"], 3, 25, 40)], 300_000),
        ([programmes(["Length", "Fee, year 1", "Fee, year 2"], 3, 1500, 1000)], 350_000),
        (
            [programmes(["Length"], 2), programmes(["Yr 1", "Yr 2"], 900, 600, name="Tuition")],
            150_000,
        ),
        ([BASE, programmes(["Bursaries, thousand EUR"], 12, name="Aid")], 276_000),
        ([BASE, programmes(["Scholarships, %"], 10, name="Aid")], 270_000),
        ([BASE, ("Norms", [["Norm", "Value"], ["Scholarships", 50_000]])], 250_000),
        ([programmes(["Length", "Tuition", "Paying", "Grant"], 3, 1000, 0.5, 200)], 180_000),
    ],
)
def test_revenue_is_the_same_however_the_fee_is_stated(tmp_path, sheets, revenue):
    assert totals(tmp_path, *sheets)["revenue"] == revenue


@pytest.mark.parametrize(("pay", "revenue"), [("yes", 300_000 + 90_000), ("no", 120_000 + 90_000)])
def test_a_grant_on_limited_places_asks_whether_they_pay(tmp_path, pay, revenue):
    grants = programmes(["State-funded places", "Grant per place"], 30, 500, name="Ministry")
    with pytest.raises(InputError, match="pay tuition as well"):
        totals(tmp_path, BASE, grants)
    found = totals(tmp_path, BASE, grants, answer=f"grant places pay={pay}")
    assert (found["intake"], found["revenue"]) == (100, revenue)


def test_scholarships_below_one_fee_are_asked_about_and_are_a_lever(tmp_path):
    aid = programmes(["Scholarships (EUR)"], 200, name="Aid")
    with pytest.raises(InputError, match="less than one student's fee"):
        totals(tmp_path, BASE, aid)
    found = totals(tmp_path, BASE, aid, answer="scholarships=each", what_if="scholarships=+50%")
    assert (found["scholarships"], found["revenue"]) == (90_000, 210_000)


@pytest.mark.parametrize("ratio", [12, "1:12", "12 : 1", 1 / 12])
def test_posts_come_from_a_ratio_either_way_round(tmp_path, ratio):
    found = totals(tmp_path, programmes(["Length", "生师比"], 3, ratio))
    assert found["posts"] == 25
    assert "hours" not in found


def test_hours_serve_where_a_programme_has_them_and_the_ratio_elsewhere(tmp_path):
    hours = (
        "Hours",
        [["Programme", "Study year", "Department", "Hours per group"], ["Law", 1, "Legal", 800]],
    )
    norms = (
        "Norms",
        [
            ["Norm", "Value"],
            ["Hours per post", 800],
            ["Students per post", 20],
            ["Overheads", "10%"],
        ],
    )
    staff = "Staff", [["Department", "Staff in post", "Average salary"], ["Legal", 5, 30_000]]
    with pytest.raises(InputError, match="Cost of a post"):
        totals(tmp_path, BASE, hours, norms, staff)
    found = totals(tmp_path, BASE, hours, norms, staff, answer="post cost=20000")
    assert (found["posts"], found["staff_gap"]) == (3 + 6, 3 - 5)
    assert found["cost"] == pytest.approx(1.1 * (3 * 30_000 + 6 * 20_000))


def test_a_cost_for_only_some_programmes_is_asked_about(tmp_path):
    name, (head, law, art) = programmes(["Length", "Tuition", "Cost per student"], 3, 1000, 300)
    partly = name, [head, law, art[:-1]]
    with pytest.raises(InputError, match="Cost per student"):
        totals(tmp_path, partly)
    assert totals(tmp_path, partly, answer="Art student_cost=usual")["cost"] == 90_000


def test_graduates_pay_is_no_cost_of_staff(tmp_path):
    found = totals(
        tmp_path,
        programmes(["Length", "Tuition", "Average salary"], 3, 1000, 30_000),
        no_questions=True,
    )
    assert "cost" not in found


def test_five_years_of_the_statement_agree_with_plain_arithmetic(tmp_path):
    plan = plan_of(finance_office(tmp_path))
    lines = {str(line.title): line for line in statement_lines(plan)}
    found = {name: amounts(plan, line, [np.arange(6)])[0, 1:] for name, line in lines.items()}
    # Each stream: its faculty, length, intake, fee, and places with a grant.
    streams = [
        *[("Arts", 3, 80, 6000, 70), ("Arts", 3, 10, 13_000, 0)],
        *[("Arts", 3, 50, 6000, 60), ("Arts", 3, 20, 13_000, 0)],
        *[("Health", 5, 100, 9000, 90), ("Health", 5, 10, 20_000, 0)],
    ]
    for step in range(5):
        fees = grants = 0
        students = {"Arts": 0, "Health": 0}
        for faculty, length, cohort, fee, places in streams:
            for _ in range(length):
                fees += cohort * fee * 1.02**step
                grants += min(cohort, places) * 1500
                students[faculty] += cohort
                cohort = math.floor(cohort * 0.9 + 0.5)
        # Departments share a faculty's students as they are staffed for them.
        needed = [students["Arts"] * 10 / 520, students["Arts"] * 18 / 520, students["Health"] / 10]
        posts = [math.ceil(4 * one) / 4 for one in needed]
        staff = np.dot(posts, [70_000, 80_000, 100_000])
        revenue = fees - (300_000 + 450_000) + grants
        right = {
            "Gross fees": fees,
            "Discounts and scholarships": -750_000,
            "Grants": grants,
            "Revenue": revenue,
            "Staff cost": staff,
            "Overheads": 1_000_000,
            "Cost": staff + 1_000_000,
            "Margin after staff and overheads": revenue - staff - 1_000_000,
        }
        # Those who were there before the first year are estimated with one rounding, not several.
        assert {name: own[step] for name, own in found.items()} == pytest.approx(
            right, rel=0.01 * (step < 4) + 1e-12
        )
    assert staff_gap(plan).gap.point[:, 4].tolist() == [
        a - b for a, b in zip(posts, (10, 18, 50), strict=True)
    ]
    assert "Margin after staff and overheads" in str(headline(plan))
    assert amounts(plan, lines["Discounts and scholarships"], [np.arange(4)])[0, 0] == -280_000


def test_every_sheet_of_a_finance_office_is_used_after_one_question(tmp_path):
    study = open_study(write_xlsx(tmp_path / "f.xlsx", finance_sheets())).study
    assert all(table.used or table.role == "inputs" for table in study.project.sources[0].tables)
    assert [one.key for one in open_questions(study, "plan")] == ["grant places pay"]


@pytest.mark.parametrize(("who", "revenue"), [("all", 360_000), ("50", 180_000)])
def test_a_grant_with_no_funded_students_asks_who_pays(tmp_path, who, revenue):
    sheet = programmes(["Length", "Tuition", "Subsidy per place"], 3, 1000, 200)
    with pytest.raises(InputError, match="Who pays tuition"):
        totals(tmp_path, sheet)
    assert totals(tmp_path, sheet, answer=f"who pays={who}")["revenue"] == revenue
