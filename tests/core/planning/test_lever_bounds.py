"""How far a goal or a scenario may move a factor, and which factors move together."""

from dataclasses import replace

import numpy as np
import pytest

from core.planning.effects import assumption
from core.project.planning import MeasuredEffect, Move, Planning
from tests.core.planning.test_levers import response, sought, with_levers
from tests.core.planning.test_plan_wording import STEADY, raised, under
from tests.plans import small_study


def with_stand_ins(study, *names):
    planning = study.project.planning.but(stand_ins=[(name, True) for name in names])
    return study.deciding(study.project.but(planning=planning))


def test_a_lever_at_its_bound_is_not_listed_as_moving():
    study = with_levers("Events", "Posters", highest=100)
    found = sought(study, [response("Events", 1), response("Posters", 1, now=50)], 120)
    assert [move.factor for move in found.levers] == ["Posters"]


def test_an_effect_of_nothing_is_no_lever():
    found = sought(with_levers("Events"), [response("Events", 0)], 120)
    assert [str(one)[:34] for one in found.reasons] == ["The data show no effect of “Events"]


@pytest.mark.parametrize(
    ("effect", "lowest", "furthest"),
    [
        (response("Events", 0.01, logged=False, now=10), 4, 4),
        (response("Events", 0.1), 0, 50),
        (replace(response("Events", 0.01, logged=False, now=5, seen=(-1, -1)), spread=0), None, 4),
    ],
    ids=["the user's bound", "half where zero has no logarithm", "one where it never varied"],
)
def test_a_goal_out_of_reach_takes_a_lever_as_far_as_it_may_go(effect, lowest, furthest):
    found = sought(with_levers("Events", lowest=lowest), [effect], 1)
    assert [move.then for move in found.levers] == pytest.approx([furthest], rel=1e-3)


@pytest.mark.parametrize(
    "other", [response("Burden", -1, lag=1), response("Burden", -1, logged=False)]
)
def test_a_stand_in_that_acts_too_late_or_in_other_units_adds_nothing_to_the_fees_effect(other):
    study = with_stand_ins(with_levers("Price", "Burden"), "Price", "Burden")
    (move,) = sought(study, [response("Price", -1), other], 125).levers
    assert move.then == pytest.approx(100 * 101 / 125, rel=1e-3)


def test_a_move_to_zero_of_a_factor_in_logarithms_is_left_out():
    moves = [Move(factor="Events", stream=None, period=2027, value=0)]
    plan = under(with_levers("Events"), [response("Events", 1)], moves=moves)
    assert plan.planned.intake[0, 0, 0] == 101


def test_a_per_cent_of_a_factor_that_never_varied_is_of_one():
    effect = response("Events", 1, logged=False, now=0, seen=(0, 0))
    plan = under(with_levers("Events"), [effect], changes=[raised("Events")])
    assert plan.planned.intake[0, 0, 0] == round(101 * np.exp(0.1))


def test_a_per_cent_of_a_stand_in_for_the_fee_is_of_its_value():
    study = small_study(Planning(stand_ins=[("Burden", True)]), Burden=STEADY)
    plan = under(study, [response("Burden", -0.02, logged=False)], changes=[raised("Burden")])
    assert plan.planned.intake[0, 0, 0] == round(101 * np.exp(-0.02 * 10))


@pytest.mark.parametrize(("logged", "intake"), [(True, 111), (False, 101)])
def test_a_kept_effect_serves_only_on_the_scale_that_it_was_measured_on(logged, intake):
    kept = [MeasuredEffect(factor="Events", lag=0, slope=1, error=0, logged=logged)]
    lost = replace(response("Events", 0), shown=False)
    plan = under(with_levers("Events"), [lost], changes=[raised("Events")], effects=kept)
    assert plan.planned.intake[0, 0, 0] == intake


def test_an_effect_assumed_for_one_unit_more_is_kept_in_per_cent():
    assert assumption("Events", False, 0.02, 0).percent == pytest.approx(2, abs=0.03)
