"""What the sheets beside the intake give last year's figures. None of these needs a forecast."""

import numpy as np
import pytest

from core.importing.understood import summary
from core.operations.questions import open_questions, with_answers
from core.planning.movement import movement_told
from core.planning.notes import notes_on
from core.planning.questions.gathering import with_budget_carried
from core.planning.tie_out import standing_plan

YEARS = range(2019, 2027)
NAMES = ("Law", "History")
INTAKE = [["Programme", *YEARS], *([name, *[100] * len(YEARS)] for name in NAMES)]
BY_ORIGIN = [
    ["Programme", "Year", "Home", "Overseas"],
    *([name, year, 80, 20] for name in NAMES for year in YEARS),
]


def by_programme(**columns):
    return [["Programme", *columns], *([name, *columns.values()] for name in NAMES)]


FEES = by_programme(Length=3, Tuition=10_000)


def asked(study):
    return [question.key for question in open_questions(study)]


def last_year(study, figure):
    assert not asked(study)
    return getattr(standing_plan(study).last_year, figure).sum()


def test_more_words_describe_a_particular_input_unless_it_has_a_rival(office):
    norms = [["Seminar group size", 20], ["Non-pay cost per student", 1000]]
    study = office(Norms=norms, Staff=by_programme(**{"Length": 1, "Planned SSR": 20}))
    assert (last_year(study, "student_cost"), last_year(study, "posts")) == (200_000, 10)
    others = [["Lecture group size", 120], ["Application fee", 50], ["Evening cost per student", 9]]
    inputs = office(Norms=[*norms, *others, ["Length", 1]]).project.planning.inputs
    assert (inputs.norms.group_size, inputs.terms) == (20, ())


@pytest.mark.parametrize(
    "label", ["Administrative staff salary", "Research overheads recovered", "Overhead per student"]
)
def test_more_words_may_make_a_sum_of_money_another_thing(office, label):
    assert asked(office(Norms=[["Group size", 25], [label, 30_000]])) == [f"Norms {label}"]


def test_a_title_that_names_an_input_is_no_table_of_norms(office):
    study = office(Fees=[["Tuition fees 2027/28"], [], *FEES])
    assert [table.sheet for table in study.project.sources[0].tables] == ["Intake", "Fees"]


@pytest.mark.parametrize(
    "sheet",
    [
        by_programme(**{"Teaching funding per Home FTE (£)": 1000, "Cap": 200}),
        [["Group size", 25], ["Retention", "100%"], ["Home grant", 1000]],
    ],
)
def test_a_grant_goes_to_those_whom_its_heading_names(office, sheet):
    assert last_year(office(Intake=BY_ORIGIN, Fees=FEES, Funding=sheet), "grants") == 480_000


def test_a_grant_that_names_nobody_may_be_for_home_students_alone(office):
    study = office(Intake=BY_ORIGIN, Fees=by_programme(Length=3, Tuition=10_000, Grant=1000))
    assert last_year(with_answers(study, [("who pays", "home")]), "grants") == 480_000
    assert last_year(with_answers(study, [("who pays", "all")]), "grants") == 600_000


@pytest.mark.parametrize(
    "row", [["Central overheads (% of income)", 0.3], ["Overheads", 30, "% of revenue"]]
)
def test_overheads_as_a_share_of_revenue(office, row):
    study = office(Fees=FEES, Norms=[["Cost per student", 1000], row])
    assert last_year(study, "overheads") == pytest.approx(0.3 * 6_000_000)


@pytest.mark.parametrize(
    "rates",
    [
        by_programme(**{"Tuition": 10_000, "Mandatory fees": 500}),
        [["Year", "Tuition", "Mandatory fees"], *([year, 10_000, 500] for year in YEARS)],
    ],
)
def test_a_second_charge_is_revenue_with_no_discount(office, rates):
    study = office(Rates=rates, Terms=by_programme(Length=1, Discount="50%"))
    assert last_year(study, "revenue") == 200 * 5500


def test_a_first_years_retention_leaves_the_later_years_to_the_counts(office):
    norms = [["Group size", 25], ["Continuation rate", 0.8, "Year 1 to 2"]]
    roll = by_programme(**{"Year 1": 100, "Year 2": 80, "Year 3": 80})
    counted, alone = office(Norms=norms, Roll=roll), office(Norms=norms, Fees=FEES)
    assert standing_plan(counted).planned.students[:, :, 0].sum() == 2 * 260
    assert last_year(alone, "students") == 2 * 244


@pytest.mark.parametrize("intake", [INTAKE, BY_ORIGIN])
def test_study_years_in_parts(office, intake):
    roll = [
        ["Programme", *(f"Year {n} {part}" for n in (1, 2) for part in ("Home", "Overseas"))],
        *([name, 80, 20, 75, 5] for name in NAMES),
    ]
    study = office(Intake=intake, Roll=roll)
    assert last_year(study, "students") == 360
    assert standing_plan(study).resolved.students[0, 1] == (80 if intake is INTAKE else 75)


def test_study_years_in_parts_are_the_history_where_there_is_no_other(office):
    counts = {"Year 1 Men": 60, "Year 1 Women": 40, "Year 2 Men": 50, "Year 2 Women": 40}
    study = office(Intake=[["Enrolment 2026"], *by_programme(**counts)])
    assert study.project.sources[0].tables[0].role == "counts"


def test_levels_are_study_years_from_each_programmes_first(office):
    roll = [
        ["Programme", "Level 4", "Level 5", "Level 6", "Level 7", "Total students"],
        ["Law", 100, 90, 80, None, 270],
        ["History", None, None, None, 100, 100],
    ]
    study = office(Roll=roll)
    assert last_year(study, "students") == 370
    assert standing_plan(study).resolved.terms["years"].tolist() == [3, 1]


def test_the_level_of_an_award_is_no_study_year(office):
    fees = [["Programme", "Award", "Length"], ["Law", "Level 6", 3], ["History", "Level 7", 1]]
    assert last_year(office(Fees=fees), "students") == 400


def test_one_total_of_all_students(office):
    assert last_year(office(Fees=FEES, Now=by_programme(Students=270)), "students") == 540
    parts = [["Students on roll"], *by_programme(Home=230, Overseas=40, Total=270)]
    study = office(Intake=BY_ORIGIN, Fees=FEES, Now=parts)
    assert standing_plan(study).resolved.students.sum(axis=1).tolist() == [230, 40] * 2
    assert {table.role for table in study.project.sources[0].tables} == {"counts", "inputs"}


def test_an_unused_table_by_programme_is_asked_about_if_its_size_fits(office):
    study = office(Fees=FEES, Census=by_programme(December=270))
    assert last_year(with_answers(study, [("Census students", "students")]), "students") == 540
    study = with_answers(
        office(**{"Senate 2027": by_programme(Agreed=90)}), [("Senate places", "places")]
    )
    assert standing_plan(study).planned.intake[:, 0].sum() == 180
    idle = {"Targets 2027": by_programme(Total=90), "Library": by_programme(Books=9000)}
    assert not asked(office(Demand=by_programme(Applications=400), **idle))


def test_places_beside_other_inputs_are_the_column_that_adds_up_its_parts(office):
    places = [["Places 2027"], *by_programme(Length=3, North=60, South=30, Together=90)]
    study = office(Coming=places)
    assert not asked(study)
    assert standing_plan(study).planned.intake[:, 0].sum() == 180


@pytest.mark.parametrize(
    "headings",
    [
        ("单独招生计划", "统招计划", "计划合计"),
        ("Early decision places", "Regular round", "Total"),
        ("Целевая квота", "Общий конкурс", "Итого"),
        ("Seats", "Late round", "Total"),
    ],
)
def test_a_total_that_one_ways_places_add_up_to_is_the_places(office, headings):
    study = office(
        Coming=[["2027"], *by_programme(Length=3, **dict(zip(headings, (70, 20, 90), strict=True)))]
    )
    assert not asked(study)
    assert standing_plan(study).planned.intake[:, 0].sum() == 180


def test_a_total_that_the_places_do_not_add_up_to_is_no_places(office):
    study = office(Coming=[["2027"], *by_programme(Length=3, Places=90, Total=280)])
    assert standing_plan(study).planned.intake[:, 0].sum() == 180


def test_counts_of_classes_give_the_largest_group(office):
    counts = {"Year 1 students": 100, "Year 1 classes": 2, "Year 2 students": 90}
    assert last_year(office(Roll=by_programme(**counts, **{"Year 2 classes": 2})), "groups") == 8


@pytest.mark.parametrize("count", ["Number", "FTE"])
def test_staff_by_grade(office, count):
    staff = [["Grade", count, "Salary"], ["Professor", 2, 90_000], ["Lecturer", 6, 50_000]]
    study = office(Staff=staff, Norms=[["Students per post", 20], ["Group size", 25]])
    assert last_year(study, "staff_cost") == 10 * 60_000


def test_a_pay_scale_is_no_staff(office):
    study = office(Pay=[["Grade", "Salary"], ["Professor", 90_000], ["Lecturer", 50_000]])
    assert not study.project.planning.inputs.staff


def test_a_fee_for_the_year_beats_one_for_the_whole_course(office):
    fees = by_programme(**{"Fee for the whole course": 30_000, "Fee for year 1": 10_000})
    assert last_year(office(Fees=fees), "revenue") == 2_000_000


@pytest.mark.parametrize(
    "rows",
    [
        [["Year", "Programme", "Day", "Evening"], *([y, n, 70, 30] for y in YEARS for n in NAMES)],
        [
            ["Programme", *(cell for year in YEARS for cell in (year, None))],
            [None, *["Day", "Evening"] * len(YEARS)],
            *([name, *[70, 30] * len(YEARS)] for name in NAMES),
        ],
        [
            ["Mode", "Programme", "Year", "Intake"],
            *([mode, n, y, 50] for y in YEARS for n in NAMES for mode in ("Evening", "Day")),
        ],
    ],
)
def test_day_is_a_form_of_study(office, rows):
    assert last_year(office(Intake=rows), "intake") == 200


def test_a_first_sheet_of_the_total_beside_one_for_each_form(office):
    def sheet(title, size):
        return [[title], INTAKE[0], *([name, *[size] * len(YEARS)] for name in NAMES)]

    forms = {"Day": sheet("Day intake", 70), "Evening": sheet("Evening intake", 30)}
    assert last_year(office(Intake=sheet("Total intake", 100), **forms), "intake") == 200


@pytest.mark.parametrize("years", [2, 2.5])
def test_the_fee_of_half_a_last_year_is_told(office, years):
    plan = standing_plan(office(Fees=by_programme(Length=years, Tuition=1000)))
    assert plan.last_year.revenue.sum() == 200_000 * years
    assert any("part of a year" in str(note) for note in notes_on(plan)) == (years == 2.5)


def test_a_budgets_difference_outlives_a_refresh_that_adds_a_year(office):
    def read(last, total):
        intake = [
            ["Programme", *range(2019, last + 1)],
            *([n, *[100] * (last - 2018)] for n in NAMES),
        ]
        budget = [["Budget 2026"], ["Tuition fees", total], ["Total income", total]]
        return office(Intake=intake, Fees=by_programme(Length=1, Tuition=1000), Budget=budget)

    def revenue(study):
        return standing_plan(with_budget_carried(earlier, study)).planned.total("revenue")[0, 0]

    earlier = read(2026, 210_000)
    assert [revenue(read(2027, total)) for total in (210_000, 220_000)] == [210_000, 200_000]
    assert with_budget_carried(earlier, same := read(2026, 210_000)) is same


def test_a_target_for_the_first_year_class_is_no_hours(office):
    study = office(Norms=[["Group size", 20], ["First-year class target, Fall 2027", 490]])
    assert (study.project.planning.inputs.teaching, asked(study)) == ((), [])


def test_guesses_that_the_budget_bore_out_are_not_asked_about_a_year_later(office):
    budget = [["Budget 2026"], ["Tuition fees", 200_000], ["Total income", 200_000]]
    budget += [["Academic salaries", 100_000], ["Estates", 90_000], ["Total expenditure", 190_000]]
    norms = [["Students per post", 50], ["Cost of a post", 25_000]]
    sheets = {"Fees": by_programme(Length=1, Tuition=1000), "Norms": norms, "Budget": budget}
    earlier = office(**sheets)
    assert not asked(earlier)
    later = [["Programme", *range(2019, 2028)], *([name, *[100] * 9] for name in NAMES)]
    study = office(Intake=later, **sheets)
    assert asked(study)
    assert not asked(with_budget_carried(earlier, study))


def test_a_bachelors_and_a_masters_of_one_name_are_two_programmes(office):
    rows = [
        ["Law", "Bachelor", *[100] * 8],
        ["Law", "Master", *[30] * 8],
        ["Art", "Bachelor", *[9] * 8],
    ]
    rows[1][-1], rows[2][-1] = 33, 10
    study = office(Intake=[["Programme", "Level", *YEARS], *rows])
    assert "in 3 programmes" in str(summary(study))
    assert "Law / Master +3, Art +1" in str(movement_told(standing_plan(study), np.arange(3)))
