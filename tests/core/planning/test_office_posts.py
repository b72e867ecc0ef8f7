"""The posts, groups and places that an office's norms give each faculty and form of study."""

import numpy as np
import pytest

from core.exporting.listings import staffing
from core.planning.notes import notes_on
from core.planning.statement import staff_gap
from core.planning.tie_out import standing_plan
from core.planning.watch import watch_list
from tests.core.planning.test_office_sheets import NAMES, YEARS, by_programme, last_year

HOURLY = [["Hours per group", 900], ["Hours per post", 900], ["Length", 1]]


@pytest.mark.parametrize(
    ("staff", "in_post"),
    [
        (by_programme(**{"Staff in post": 7.5}), [7.5, 7.5]),
        (by_programme(**{"Staff in post": 7.5})[:2], []),
        ([["Department", "Staff in post"], ["Maths", 3], ["Languages", 4]], [7]),
    ],
)
def test_the_staff_stand_beside_the_posts_of_hours_that_name_no_department(office, staff, in_post):
    plan = standing_plan(office(Norms=HOURLY, Staff=staff))
    assert (gap.in_post.tolist() if (gap := staff_gap(plan)) else []) == in_post
    assert not any("give work to" in str(note) for note in notes_on(plan))


def test_each_programmes_staff_cost_is_at_its_own_pay(office):
    staff = [["Programme", "Staff in post", "Cost of a post"], [NAMES[0], 4, 50_000]]
    study = office(Norms=HOURLY, Staff=[*staff, [NAMES[1], 4, 90_000]])
    assert standing_plan(study).last_year.staff_cost.ravel().tolist() == [200_000, 360_000]


@pytest.mark.parametrize(("size", "posts"), [("Average section size", 9), ("Section size", 10)])
def test_sections_of_an_average_size_are_not_rounded_up_by_programme(office, size, posts):
    norms = [[size, 28], ["Teaching load (credit hours per year)", 24], ["Length", 1]]
    assert last_year(office(Norms=norms), "posts") == posts


@pytest.mark.parametrize(
    ("norms", "told"), [(HOURLY, True), ([*HOURLY, ["Group size", 25]], False)]
)
def test_a_size_of_group_that_is_not_the_offices_is_said_to_be_assumed(office, norms, told):
    notes = map(str, notes_on(standing_plan(office(Norms=norms))))
    assert any("taken to be 25" in note for note in notes) == told


@pytest.mark.parametrize(("salaries", "unpaid"), [(750_000, "250,000"), (1_000_000, None)])
def test_posts_to_fill_that_the_budget_never_paid_for_are_said_to_be_outside_the_cost(
    office, salaries, unpaid
):
    norms = [["Students per post", 10], ["Cost of a post", 50_000], ["Length", 1]]
    budget = [["Budget 2026"], ["Academic salaries", salaries], ["Total expenditure", salaries]]
    study = office(Norms=[*norms, ["Staff in post", 15]], Budget=budget)
    (told,) = (str(one) for one in watch_list(standing_plan(study)) if "to fill" in str(one))
    assert ("leaves out" in told) == bool(unpaid)
    assert (unpaid or "") in told
    assert "5 were lacking last year" in told


def undecided(office, count):
    rows = [["Faculty", "Programme", *YEARS], ["No faculty", "Undecided", *[count] * 8]]
    rows += [
        [faculty, name, *[100] * 8]
        for faculty, name in zip(("Arts", "Science"), NAMES, strict=True)
    ]
    staff = [
        ["Faculty", "Staff in post", "Cost of a post"],
        ["Arts", 10, 500],
        ["Science", 11, 500],
    ]
    return office(Intake=rows, Staff=staff, Norms=[["Students per post", 10], ["Length", 1]])


def test_a_few_students_with_no_faculty_are_taught_by_the_staff_that_are_listed(office):
    study = undecided(office, 40)
    assert staff_gap(standing_plan(study)).total.point[0] == 24 - 21
    assert last_year(study, "staff_cost") == 24 * 500


def test_posts_to_fill_name_those_whose_staff_are_not_given_and_have_no_total(office):
    plan = standing_plan(undecided(office, 140))
    assert "without “No faculty”" in " ".join(map(str, watch_list(plan)))
    assert np.isnan(staffing(plan, 0).rows[-1][3:]).all()


BY_FORM = [["Faculty", "Programme", *YEARS]]
for form in ("Full-time study", "Part-time study"):
    BY_FORM += [[form], ["Arts", "History", *[100] * 8], ["Science", "Law", *[50] * 8]]
    BY_FORM += [["Subtotal", None, *[150] * 8]]
BY_FORM += [["Grand total", None, *[300] * 8]]


def test_a_facultys_staff_teach_its_part_time_students_at_their_own_ratio(office):
    norms = [["Students per post", 10], ["Students per post, part-time", 50], ["Length", 1]]
    staff = [["Faculty", "Staff in post"], ["Arts", 11], ["Science", 7]]
    plan = standing_plan(office(Intake=BY_FORM, Norms=norms, Staff=staff))
    assert staff_gap(plan).gap.point[:, 0].tolist() == [12 - 11, 6 - 7]
    assert plan.streams.names[0] == "History / Full-time study"


def test_places_find_their_form_of_study_under_a_shorter_name(office):
    places = [["Programme", "Mode", *YEARS, 2027]]
    for form, cut in (("full-time", 10), ("part-time", 20)):
        places += [[p, form, *[n] * 8, n - cut] for p, n in (("History", 100), ("Law", 50))]
    intake = [
        [c.replace("study", "mode of study") if isinstance(c, str) else c for c in r]
        for r in BY_FORM
    ]
    plan = standing_plan(office(Intake=intake, Places=places))
    assert plan.planned.intake[:, 0, 0].tolist() == [90, 40, 80, 30]


@pytest.mark.parametrize(("salaries", "told"), [(1_250_000, False), (1_000_000, True)])
def test_spare_staff_whom_the_budget_pays_are_not_said_to_be_left_out(office, salaries, told):
    norms = [["Students per post", 10], ["Cost of a post", 50_000], ["Length", 1]]
    budget = [["Budget 2026"], ["Academic salaries", salaries], ["Total expenditure", salaries]]
    plan = standing_plan(office(Norms=[*norms, ["Staff in post", 25]], Budget=budget))
    (line,) = (str(one) for one in watch_list(plan) if "beyond" in str(one))
    assert ("leaves out their cost, 250,000" in line) == told


@pytest.mark.parametrize(("ratios", "posts"), [((40, 25), [20, 20]), ((40, 50), [5, 4])])
def test_ratios_that_are_only_last_years_yield_to_the_norm(office, ratios, posts):
    staff = [["Programme", "Staff in post", "Students per post"]]
    staff += zip(NAMES, (5, 8), ratios, strict=True)
    roll = by_programme(**{"Year 1": 100, "Year 2": 100})
    plan = standing_plan(office(Staff=staff, Roll=roll, Norms=[["Students per post", 10]]))
    assert plan.last_year.posts.ravel().tolist() == posts
    assert ("ratio" in plan.resolved.unused_norms) == (posts == [5, 4])
