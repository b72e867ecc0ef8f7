"""What the plan says of itself: its scenario, its standing, its notes and what it lacks."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from core import pipeline
from core.planning.approval import approve, review
from core.planning.basis.resolved import Key
from core.planning.movement import past_causes
from core.planning.notes import inputs_lacking, plan_notes
from core.planning.plan import make_plan
from core.planning.wording import (
    approval_told,
    assumptions,
    first_year,
    outcome_told,
    row_name,
    standing,
)
from core.project.planning import (
    Change,
    Move,
    Override,
    PlanInputs,
    Planning,
    ProgrammeInputs,
    Scenario,
    Staff,
)
from tests.core.planning.test_levers import response, studied
from tests.plans import college, college_sheets, plan_of, small_study
from tests.tables import make_panel, make_study

DAY = date(2026, 10, 1)
STEADY = np.full((1, 6), 100.0)


def said(messages):
    return " ".join(map(str, messages))


def under(study, responses=(), **scenario):
    return make_plan(study, *pipeline.forecast(study), responses, Scenario(name="A", **scenario))


def raised(factor):
    return Change(lever="factor", factor=factor, period=2027, share=0.1)


def test_a_row_without_a_name_is_everyones():
    assert str(row_name(Key("", 2))) == "All programmes, year 2"


def test_no_intake_at_all_closes_no_nameless_programme():
    plan = under(small_study(), changes=[Change(lever="intake", period=2027, share=-1)])
    assert said(assumptions(plan)).endswith("100% for all programmes, from 2027.")


def test_each_factor_is_told_with_its_own_values():
    moves = [
        Move(factor=factor, stream="Law", period=2027, value=value)
        for factor, value in (("Events", 3), ("Posters", 70))
    ]
    told = said(assumptions(under(small_study(), moves=moves)))
    assert "Events is set to 3 for “Law”" in told
    assert "Posters is set to 70 for “Law”" in told


def test_a_factor_without_an_effect_is_said_to_change_nothing():
    idle = replace(response("Events", 0.5), shown=False)
    told = said(assumptions(under(small_study(Events=STEADY), [idle], changes=[raised("Events")])))
    assert told.endswith("The data show no effect of “Events”, so it changes nothing.")


def test_dearer_fees_without_any_fees_are_said_to_show_no_income():
    plan = under(studied(), changes=[Change(lever="tuition", period=2027, share=0.1)])
    assert "No fees are given" in said(assumptions(plan))


def test_a_stand_in_for_the_fee_that_is_out_of_use_is_not_said_to_move_fees():
    study = small_study(Planning(stand_ins=[("Burden", True)]), Burden=STEADY)
    told = said(assumptions(under(study, changes=[raised("Burden")])))
    assert "“Burden” is no longer in use" in told
    assert "stands for the fee" not in told


def test_an_effect_in_a_stand_ins_own_units_is_not_told_as_one_of_dearer_fees():
    study = small_study(Planning(stand_ins=[("Burden", True)]), Burden=STEADY)
    effect = response("Burden", np.log(0.98), logged=False)
    told = said(assumptions(under(study, [effect], changes=[raised("Burden")])))
    assert "Burden higher by 1, 2% fewer students" in told


def test_a_lopsided_range_is_not_put_down_to_places_where_there_are_none():
    study = small_study()
    (forecast,) = pipeline.forecast(study)
    lopsided = replace(forecast, paths=np.minimum(forecast.paths, forecast.point))
    assert "places" not in str(first_year(make_plan(study, lopsided, ())))


def test_an_approval_needs_no_name():
    assert str(approval_told(approve(plan_of(small_study()), "", DAY))).startswith("Approved on ")


def test_last_years_approval_leaves_this_years_plan_a_draft():
    earlier = approve(plan_of(small_study()), "", DAY).but(origin=2025)
    plan = plan_of(small_study(Planning(approvals=[earlier])))
    assert str(standing(plan, None)) == "Draft for approval."


@pytest.mark.parametrize(
    ("came", "outcome", "told"),
    [
        ((52, 18), "y", "The intake of 2027 was 70, just as approved."),
        (
            (53, np.nan),
            "y",
            "The intake of 2027 was 53: 3 over the approved 50. "
            "Not counted yet, and left out of both: “u01”.",
        ),
        ((52, 18), "", "No column holds the real intake, so this plan cannot be compared with it."),
    ],
)
def test_the_real_intake_is_told_against_the_approved_one(came, outcome, told):
    past = np.repeat([[50], [20]], 6, axis=1)
    approval = approve(plan_of(make_study(make_panel(past, 2021), model="last-value")), "", DAY)
    panel = make_panel(np.column_stack([past, came]), 2021)
    later = make_study(replace(panel, listed=np.ones((2, 7), bool)))
    held = review(approval.but(outcome=outcome), later, 2027)
    assert str(outcome_told(held, later.panel.calendar)) == told


@pytest.mark.parametrize(("period", "noted"), [(2026, False), (2027, True)])
def test_an_override_without_a_place_is_noted_unless_its_year_has_passed(period, noted):
    lost = Override(figure="intake", name="Latin", period=period, value=9, reason="Senate")
    plan = plan_of(small_study(Planning(overrides=[lost])))
    assert ("no place in this plan: “Latin”" in said(plan_notes(plan))) == noted


@pytest.mark.parametrize(
    ("holds", "note", "noted"),
    [
        ("entrants", "The yield is not used", True),
        ("stage", "The yield is not used", False),
        ("students", "counts all students, so the intake is only an estimate", True),
    ],
)
def test_the_notes_follow_what_the_target_counts(holds, note, noted):
    study = studied(terms=[ProgrammeInputs(programme="", intake_yield=0.5, years=3)])
    recipe = study.project.recipe
    recipe = recipe.with_factor(recipe.factor("y").but(holds=holds))
    plan = plan_of(study.deciding(study.project.but(recipe=recipe)))
    assert (note in said(plan_notes(plan))) == noted


@pytest.mark.parametrize(
    ("now", "source", "noted"),
    [(110, "measured", True), (100, "measured", False), (110, "assumed", False)],
)
def test_fees_that_the_forecast_expects_and_revenue_does_not_are_noted(now, source, noted):
    study = small_study(Planning(price_list="Tuition"), Tuition=STEADY)
    plan = under(study, [replace(response("Tuition", -0.5, now=now), source=source)])
    assert ("The forecast expects fees" in said(plan_notes(plan))) == noted


@pytest.mark.parametrize(
    ("column", "hint"),
    [
        ("Tuition", "choose the price list on Inputs. It may be “Tuition”."),
        ("Tuition to income", "Enter tuition to get revenue."),
    ],
)
def test_a_column_is_suggested_as_the_price_list_if_it_holds_fees(column, hint):
    study = small_study(Planning(price_list=""), **{column: STEADY})
    assert hint in said(inputs_lacking(plan_of(study)))


def test_a_grade_of_staff_is_not_said_to_be_without_work():
    staff = [
        Staff(programme="", department="Professors", in_post=4, post_cost=9000),
        Staff(programme="", department="Library", in_post=2),
        Staff(programme="", department="Guests", post_cost=100),
        Staff(programme="Law", ratio=20),
    ]
    told = said(inputs_lacking(plan_of(small_study(Planning(inputs=PlanInputs(staff=staff))))))
    assert "give work to: “Guests”, “Library”." in told


def test_a_stream_is_named_in_full_where_its_programmes_others_are_not_meant(tmp_path):
    study = college(tmp_path, {"Intake": college_sheets()["Intake"]})
    staff = [Staff(programme="Full-time", ratio=20)]
    planning = Planning(inputs=PlanInputs(staff=staff))
    plan = plan_of(study.deciding(study.project.but(planning=planning)))
    assert "no posts: “Law / Part-time / Fee-paying”." in said(inputs_lacking(plan))


def test_a_stage_without_figures_is_no_cause_of_last_years_change():
    study = small_study(Applicants=[[400] * 5 + [800]] * 2, Offers=STEADY * np.nan)
    assert list(map(str, past_causes(plan_of(study)))) == ["Applicants", "yield", "places"]
