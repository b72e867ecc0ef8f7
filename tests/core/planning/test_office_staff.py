"""Staff, their pay and their load, as offices list them."""

import pytest

from core.operations.questions import open_questions, with_answers
from core.planning.tie_out import standing_plan
from tests.core.planning.test_budget_totals import STAFFED
from tests.core.planning.test_office_norms import ROLL, TAUGHT, last_year
from tests.core.planning.test_office_sheets import NAMES, by_programme

PAY = {"Professor": 90_000, "Senior Lecturer": 60_000, "Lecturer": 40_000}
GRADED = {"Arts": (2, 3, 5), "Sciences": (4, 6, 10)}


@pytest.mark.parametrize(
    ("rows", "posts"),
    [
        ([["Faculty teaching load (credit hours per year)", 24], ["Credits per year", 32]], 32),
        ([["Teaching load, credits per semester", 12]], 30),
        ([["Faculty teaching load (credit hours per year)", 24], ["Students per post", 10]], 60),
        ([["Teaching load (student credit hours)", 600]], 0),
    ],
)
def test_a_load_in_credit_hours_gives_the_posts_where_nothing_else_does(office, rows, posts):
    study = office(**ROLL, Assumptions=[["Section size", 25], ["Cost of a post", 70_000], *rows])
    assert last_year(study, "posts") == [posts]


@pytest.mark.parametrize("in_table", [False, True])
def test_hours_per_post_by_programme_give_the_posts_of_all(office, in_table):
    own = dict(zip(NAMES, (800, 400), strict=True))
    table = [["Programme", "Hours per post"], *map(list, own.items())]
    listed = [[f"Hours per post, {name}", hours] for name, hours in own.items()]
    sheets = {"Norms": TAUGHT, "Staff": table} if in_table else {"Norms": TAUGHT + listed}
    study = office(**ROLL, **sheets)
    assert last_year(study, "posts") == [12 + 24]
    assert any("takes its average" in str(one.message) for one in study.questions)


@pytest.mark.parametrize("usual", [[], [["Cost of a post", 40_000]]])
def test_pay_by_programme_counts_where_the_hours_name_no_department(office, usual):
    pay = [["Programme", "Cost of a post"], [NAMES[0], 60_000], *[[NAMES[1], 40_000]] * (not usual)]
    study = office(**ROLL, Norms=[*TAUGHT, ["Hours per post", 800], *usual], Pay=pay)
    assert last_year(study, "cost") == [pytest.approx(12 * 60_000 + 12 * 40_000)]


@pytest.mark.parametrize(
    ("ratio", "in_post", "asked"),
    [(20, [], True), (24.5, [], False), (20, [["Staff in post", 24]], False)],
)
def test_it_is_asked_whether_hours_or_the_ratio_set_the_posts(office, ratio, in_post, asked):
    norms = [*TAUGHT, ["Hours per post", 800], ["Students per post", ratio]]
    staff = [["Department", "Staff in post"], *(["All departments", n] for _, n in in_post)]
    study = office(**ROLL, Norms=norms, **({"Staff": staff} if in_post else {}))
    assert ("posts by" in [one.key for one in open_questions(study)]) is asked
    for answer, posts in {"hours": 24, "ratio": 30}.items() if asked else ():
        assert last_year(with_answers(study, [("posts by", answer)]), "posts") == [posts]


def test_a_load_whose_remark_gives_the_credit_hours_is_no_count_of_staff(office):
    study = office(
        **ROLL,
        Norms=[
            ["Section size", 25],
            ["Faculty teaching load", 24, "credit hours per year"],
            ["Cost of a post", 70_000],
        ],
    )
    assert (last_year(study, "posts"), study.project.planning.inputs.staff) == ([30], ())


@pytest.mark.parametrize(
    ("sheet", "rows", "in_post"),
    [
        ("Faculty", by_programme(**{"Tenured FTE": 11, "Adjunct FTE": 4.5, "Total FTE": 15.5}), 31),
        ("People", by_programme(**{"Academic FTE": 11, "Support FTE": 4, "Total FTE": 15}), 22),
        (
            "Штат ППС",
            [["Кафедра", "Ставок", "Физ. лиц"], ["Права", 9.5, 12], ["Наук", 20, 24]],
            29.5,
        ),
    ],
)
def test_the_staff_in_post_are_all_who_teach(office, sheet, rows, in_post):
    study = office(**STAFFED, **{sheet: rows})
    assert standing_plan(study).resolved.lessons.in_post.sum() == in_post
    assert sheet != "Штат ППС" or not open_questions(study)


@pytest.mark.parametrize(
    "rows",
    [
        [
            ["Department", "Grade", "FTE in post", "Average salary"],
            *(
                [d, g, n, PAY[g]]
                for d, own in GRADED.items()
                for g, n in zip(PAY, own, strict=True)
            ),
        ],
        [["Department", *PAY, "Average salary"], *([d, *own, 56_000] for d, own in GRADED.items())],
        [
            ["Department", *PAY, "Total"],
            *([name, *own, sum(own)] for name, own in GRADED.items()),
            [],
            ["Grade", "Average salary"],
            *PAY.items(),
        ],
    ],
)
def test_the_grades_of_a_department_add_up_at_their_average_pay(office, rows):
    lessons = standing_plan(office(**ROLL, Norms=STAFFED["Norms"][:1], Staff=rows)).resolved.lessons
    assert lessons.in_post.tolist() == [10, 20]
    assert lessons.post_cost == pytest.approx([56_000] * 2)


@pytest.mark.parametrize(
    "rows",
    [
        [
            ["Programme", "Study year", "Lectures", "Seminars"],
            *([n, y, 200, 100 * y] for n in NAMES for y in (1, 2, 3)),
        ],
        [
            ["Programme", "Study year", "Autumn", "Spring", "Total", "Credits"],
            *([n, y, 200, 100 * y, 200 + 100 * y, 60] for n in NAMES for y in (1, 2, 3)),
        ],
        by_programme(
            **{f"Semester {n}": 200 if n % 2 else 50 * n for n in range(1, 7)}, Total=1200
        ),
    ],
)
def test_under_a_title_of_hours_the_columns_are_their_parts(office, rows):
    study = office(**ROLL, Data=[["Hours per group"], *rows])
    assert standing_plan(study).resolved.lessons.per_group.tolist() == [300, 400, 500] * 2


@pytest.mark.parametrize(("in_post", "asked"), [(4, ["posts last year"]), (6, [])])
def test_posts_that_are_three_times_the_staff_are_asked_about(office, in_post, asked):
    staff = by_programme(**{"Length": 3, "Staff in post": in_post, "Students per post": 20})
    assert [one.key for one in open_questions(office(**ROLL, Staff=staff))] == asked


def test_a_chinese_weight_of_students_counts_in_the_ratio(office):
    weights = [["专业", "学制", "折合系数"], [NAMES[0], 3, 1], [NAMES[1], 3, 2]]
    study = office(**ROLL, 专业=weights, 参数=[["生师比", 20], ["标准班额", 25]])
    assert last_year(study, "posts") == [15 + 30]
