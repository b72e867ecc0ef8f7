"""The college of tests/plans.py, worked out here in plain arithmetic."""

import math
from datetime import date

import numpy as np
import pytest

from core import api, pipeline
from core.data.scopes import ALL
from core.errors import InputError
from core.exporting.plan_files import plan_rows
from core.planning.approval import approval_of, approve, review
from core.planning.demand import demand_of
from core.planning.effects import assumption
from core.planning.notes import notes_on
from core.planning.plan import make_plan
from core.planning.watch import MOST_LINES, watch_list
from core.planning.wording import assumptions, headline, outcome_told
from core.project.planning import (
    FEE,
    Change,
    Opening,
    PlanInputs,
    Planning,
    ProgrammeInputs,
    Scenario,
)
from core.project.sources import Programme
from core.project.study import Study
from tests.offices import write_xlsx
from tests.plans import college, college_sheets, plan_of, small_study

# Funded, paying and part-time Law, and Nursing, in 2027: first years, and 90% of last year's.
FIRST, SECOND = np.array([20, 30, 12, 41]), np.array([18, 27, 11, 37])
# Nursing's second year is half a year.
YEARS_TAUGHT = FIRST + SECOND * [1, 1, 1, 0.5]
INCOME = np.array([700, 1100 * 0.9, 550 * 0.9, 2200])
PAYS = np.array([0, 1, 1, 1])


def first(plan, figure):
    return plan.figures[figure].planned[:, 0].tolist()


def under(study, *changes, **more):
    own = [Change(period=2027, **change) for change in changes]
    return make_plan(
        study, pipeline.forecast(study)[0], (), Scenario(name="A", changes=own, **more)
    )


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return college(tmp_path_factory.mktemp("college"))


def test_every_figure_agrees_with_arithmetic_by_hand(study):
    plan = plan_of(study)
    assert plan.resolved.courses == ("Law / Full-time", "Law / Part-time", "Nursing / Full-time")
    # 50 and 45 together in 25s, 12 and 11, and 41 and 37 in 20s.
    assert first(plan, "groups") == [2, 2, 1, 1, 3, 2]
    languages, legal = np.array([200, 100, 300]), np.array([4 * 400 + 95 * 2, 2 * 200 + 23 * 2, 0])
    assert first(plan, "hours") == [600, 2236, 3000]
    assert first(plan, "posts") == [0.75, 3, 3.75]
    posts = 0.75 * languages / 600 + 3 * legal / 2236 + [0, 0, 3.75]
    cost = 16000 * posts[[0, 0, 1, 2]] * [38 / 95, 57 / 95, 1, 1] + YEARS_TAUGHT * [
        100,
        100,
        100,
        300,
    ]
    assert first(plan, "revenue") == pytest.approx(YEARS_TAUGHT * INCOME)
    assert first(plan, "cost") == pytest.approx(cost)
    assert first(plan, "margin") == pytest.approx(YEARS_TAUGHT * INCOME - cost)
    # Past the price list, fees are indexed and the grant is not.
    indexed = YEARS_TAUGHT * INCOME * (1 + 0.1 * PAYS)
    assert plan.figures["revenue"].planned[:, 1] == pytest.approx(indexed)
    assert plan.figures["revenue"].last == pytest.approx(YEARS_TAUGHT * [700, 900, 450, 2000])
    assert f"Revenue: {round(YEARS_TAUGHT @ INCOME):,} €." in str(headline(plan))


def test_break_even_is_the_smallest_intake_that_covers_a_cohorts_costs(study):
    def smallest(net, years, per_group, per_student, size):
        def margin(intake):
            students = intake, intake * 0.9
            groups = [math.ceil(round(count / size, 9)) for count in students]
            hours = 100 * groups[0] + per_group * sum(groups) + per_student * sum(students)
            return net * (students[0] + students[1] * (years - 1)) - hours * 16000 / 800

        return next(intake for intake in range(1, 1001) if margin(intake) >= 0)

    assert plan_of(study).break_even.needed.tolist() == [
        smallest(0.4 * 700 + 0.6 * 990 - 100, 2, 400, 2, 25),
        smallest(495 - 100, 2, 200, 2, 25),
        smallest(2200 - 300, 1.5, 600, 0, 20),
    ]


def test_fees_fixed_at_entry_and_groups_kept_apart(tmp_path):
    sheets = college_sheets(**{"Fees fixed at entry": "yes", "Shared groups": "no"})
    plan = under(college(tmp_path, sheets), {"lever": "tuition", "share": 0.2})
    entered = SECOND * [1, 1, 1, 0.5] * [700, 900, 450, 2000]
    assert first(plan, "revenue") == pytest.approx(FIRST * INCOME * (1 + 0.2 * PAYS) + entered)
    assert first(plan, "groups")[:4] == [1, 1, 2, 2]


def test_a_fee_rise_is_paid_by_those_who_pay_and_keeps_away_only_those(study):
    rise = {"lever": "tuition", "share": 0.1}
    plan = under(study, rise)
    assert first(plan, "revenue") == pytest.approx(YEARS_TAUGHT * INCOME * (1 + 0.1 * PAYS))
    assert "the same students come" in str(assumptions(plan)[-1])
    planning = study.project.planning.but(assumed=[assumption(FEE, True, -0.2, 0)])
    plan = under(Study(study.project.but(planning=planning), study.imported), rise)
    assert first(plan, "intake") == [20, 24, 10, 33]
    assert str(assumptions(plan)[1]).startswith("10% dearer, 20% fewer paying students")


def test_a_factor_that_stands_for_the_fee_moves_income_too(tmp_path):
    sheets = college_sheets()
    sheets["Region"] = [
        ["Year", "Tuition to income"],
        *([y, 0.3 + y % 3 / 50] for y in range(2020, 2027)),
    ]
    frame = api.plan(write_xlsx(tmp_path / "c.xlsx", sheets), what_if={"tuition to income": 0.1})
    total = frame[(frame.level == "total") & (frame.period == 2027)].set_index("figure").plan
    assert total["revenue"] == pytest.approx(YEARS_TAUGHT @ (INCOME * (1 + 0.1 * PAYS)))
    assert "stands for the fee" in " ".join(frame.attrs["notes"])


@pytest.mark.parametrize("text", ["tuition=10%", "tuition", "weather=+5%", "intake=-101%"])
def test_a_what_if_that_is_not_understood_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="--what-if"):
        api.plan(write_xlsx(tmp_path / "c.xlsx", college_sheets()), what_if=text)


def test_levers_act_on_any_part_and_programmes_close_and_open(study):
    plan = under(
        study,
        {"lever": "intake", "scope": "Fee-paying", "share": -0.5},
        {"lever": "intake", "scope": "Law / Part-time", "share": -1},
        {"lever": "retention", "scope": "Health", "share": 0.5},
        {"lever": "group-size", "scope": "Law", "share": 0.8},
        openings=[Opening(name="Midwifery", like="Nursing", period=2028, intake=30)],
    )
    assert plan.figures["intake"].planned.T.tolist() == [[20, 15, 0, 21, 0], [20, 15, 0, 21, 15]]
    assert first(plan, "students") == [20, 18, 15, 27, 0, 11, 21, 41, 0, 0]
    assert first(plan, "groups") == [1, 1, 0, 1, 2, 3, 0, 0]
    assert plan.figures["revenue"].planned[-1].tolist() == [0, pytest.approx(15 * 2420)]


def test_a_cap_or_a_count_for_a_programme_is_shared_among_its_streams(tmp_path):
    sheets = college_sheets() | {
        "Caps": [["Programme", "Cap"], ["Law", 31], ["Law / Full-time / Funded", 10]],
        "Students": [["Programme", "Study year", "Students"], ["Law", 1, 93]],
    }
    plan = plan_of(college(tmp_path, sheets))
    assert first(plan, "intake") == [6, 18, 7, 41]
    assert (plan.sample_paths.intake[:3].sum(axis=0) <= 31).all()
    assert plan.resolved.students[:3, 0].tolist() == [30, 45, 18]
    assert demand_of(plan).places.sum() == 31
    assert not any("applications" in str(told) for told in watch_list(plan))


def test_subtotals_have_levels_of_their_own_and_each_adds_up(study):
    rows = [row for row in plan_rows(plan_of(study)) if row[4] == "2027"]
    for figure in ("intake", "students", "groups", "hours", "posts", "revenue", "cost", "margin"):
        levels = {}
        for row in (row for row in rows if row[0] == figure):
            levels[row[1]] = levels.get(row[1], 0) + row[5]
            assert row[6] <= row[5] <= row[7]
        assert {"by faculty", "by programme", "by form", "by funding"} < set(levels)
        assert list(levels.values()) == pytest.approx([levels["total"]] * 6)
    assert [row[5] for row in rows if (row[0], row[2]) == ("intake", "Law")] == [62]


def test_retention_comes_from_history_with_its_doubt(tmp_path):
    counts = [["Programme", "Year", "Year 1", "Year 2"]]
    for name, size, stayed in (("Law", 62, (40, 56, 44, 52)), ("Nursing", 41, (41, 38, 40, 41))):
        counts += [[name, 2022 + n, size, second] for n, second in enumerate((50, *stayed))]
    plan = plan_of(college(tmp_path, college_sheets(Retention=1) | {"Students": counts}))
    law, nursing = plan.resolved.retention.rates[[0, 3], 0]
    assert 40 / 62 < law < 56 / 62 < nursing < 1
    # A second year follows from a first that is known, so its range is retention's alone.
    band = plan.figures["students"].band
    assert band.lo80[3, 0] < band.point[3, 0] < band.hi80[3, 0]
    given = plan_of(college(tmp_path)).figures["students"].band
    assert given.lo80[3, 0] == given.hi80[3, 0]


def test_a_missing_intake_is_estimated_and_a_closed_programme_is_taught_out(tmp_path):
    sheets = college_sheets()
    sheets["Intake"][6][-4:] = [40, None, 50, 41]
    sheets["Intake"].append(["Latin", "Social", "Full-time", "Funded", *[10] * 5, 0, 0])
    sheets["Programmes"][2][1] = 4
    sheets["Programmes"].append(["Latin", 5])
    plan = plan_of(college(tmp_path, sheets))
    assert plan.resolved.students[3].tolist()[:3] == [41, 45, round(45 * 0.81)]
    assert plan.history()[2].tolist() == [False] * 4 + [True, False, False]
    assert plan.planned.enrolled[4, :, 0].tolist() == [7 + 6, 6]
    told = " ".join(map(str, notes_on(plan)))
    assert "estimated for “Nursing”" in told
    assert "taught out: “Latin”" in told


def test_the_plans_loss_and_the_costliest_concern_come_first(tmp_path):
    sheets = college_sheets(**{"Cost of a post": 60000, "Smallest group": 15})
    plan = plan_of(college(tmp_path, sheets))
    lines, loss = list(map(str, watch_list(plan))), -plan.figures["margin"].total.point[0]
    assert len(lines) <= MOST_LINES
    assert lines[0].startswith("The whole plan has a loss of") and f"{loss:,.0f}" in lines[0]
    assert lines[1].startswith("Costs are above revenue in 2027 for “Nursing / Full-time”")
    assert "Under the smallest viable group in 2027: “Law / Part-time”." in lines


def test_plan_against_actual_is_signed_and_has_new_and_renamed_programmes(study, tmp_path):
    plan = under(study, {"lever": "tuition", "share": 0.1})
    approval = approve(plan, "Senate", date(2026, 10, 1))
    planning = study.project.planning.but(approvals=[approval])
    kept = Study(study.project.but(planning=planning), study.imported)
    assert approval_of(under(kept, {"lever": "tuition", "share": 0.1})) == approval
    assert approval_of(under(kept, {"lever": "tuition", "share": 0.11})) is None

    sheets = college_sheets(Grant=9999)
    for row, came in zip(sheets["Intake"][2:], (2027, 20, 36, 12, 30), strict=True):
        row.append(came)
    sheets["Intake"].append(["Art", "Social", "Full-time", "Fee-paying", *[None] * 7, 9])
    sheets["Tuition"].append(["Art", "Full-time", *[None] * 7, 500])
    later = college(tmp_path, sheets)
    renamed = Programme(
        name="Care / Full-time / Fee-paying", aliases=["Nursing / Full-time / Fee-paying"]
    )
    held = review(approval, Study(later.project.but(programmes=[renamed]), later.imported), 2027)
    assert held.streams.members("programme") == ("Law", "Law", "Law", "Care", "Art")
    assert (held.outcome["intake"] - held.approved["intake"]).tolist() == [0, 6, 0, -11, 9]
    # 56 need a third group, 30 need only two, and Art needs one.
    assert (held.outcome["groups"] - held.approved["groups"]).sum() == pytest.approx(1)
    assert held.approved["revenue"].sum() == pytest.approx(plan.figures["revenue"].total.point[0])
    # The fees did not rise after all, and the grant is the approved one.
    came = (YEARS_TAUGHT + np.array([0, 6, 0, -11])) * INCOME
    assert held.outcome["revenue"] == pytest.approx([*came, 9 * 500])
    told = str(outcome_told(held, later.panel.calendar))
    assert told.startswith(
        "The intake of 2027 was 107: 4 over the approved 103. That includes “Art”"
    )


def test_the_universitys_places_with_a_grant_go_to_the_programmes_that_have_one():
    terms = (
        ProgrammeInputs(programme=ALL, years=1, tuition=100, grant_places=60),
        ProgrammeInputs(programme="Law", grant=1000),
    )
    plan = plan_of(small_study(Planning(inputs=PlanInputs(terms=terms))))
    assert plan.planned.grants[:, 0, 0].tolist() == [60_000, 0]
