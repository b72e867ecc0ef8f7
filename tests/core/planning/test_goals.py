from dataclasses import replace

import numpy as np
import pytest

from core import pipeline
from core.planning.basis.plan_basis import plan_basis
from core.planning.effects import UNMEASURED_DOUBT, effects_in_force, with_effects_kept
from core.planning.goals import Goal, seek
from core.planning.plan import make_plan
from core.planning.wording import assumptions
from core.project.planning import AssumedEffect, Change, Move, Planning, Scenario
from core.project.study import Study
from tests.tables import make_panel, make_study, wandering

LAG, STRENGTH, PERIODS, ORIGIN = 2, -1.2, 18, 2017
SIZES = np.linspace(300, 800, 8)


def true_intake(stream, price):
    return SIZES[stream] * (price / 100) ** STRENGTH


PRICES = {
    "jumping": lambda shocks: 0.1 * shocks,
    "wandering": lambda shocks: 0.06 * shocks.cumsum(axis=1),
    "rising": lambda shocks: (0.05 * shocks + 0.03).cumsum(axis=1),
}


@pytest.fixture(scope="module")
def ran():
    return run_with("jumping")


def run_with(prices):
    random = np.random.default_rng(4)
    price = 100 * np.exp(PRICES[prices](random.normal(0, 1, (8, PERIODS + LAG))))
    y = true_intake(np.arange(8)[:, None], price[:, :PERIODS]) * random.lognormal(
        0, 0.015, (8, PERIODS)
    )
    panel = make_panel(np.round(y), price=price[:, LAG:], idle=random.lognormal(3, 0.1, y.shape))
    study = make_study(panel, max_lag=4, horizon=4)
    recipe = study.project.recipe
    for name in ("price", "idle"):
        recipe = recipe.with_factor(recipe.factor(name).but(lever=True))
    study = Study(study.project.but(recipe=recipe), panel)
    return study, pipeline.run(study).main


def ask(ran, goal, planning=None, **price):
    study, main = ran
    recipe = study.project.recipe
    project = study.project.but(
        recipe=recipe.with_factor(recipe.factor("price").but(**price)),
        planning=study.project.planning.but(**planning or {}),
    )
    return seek(plan_basis(Study(project, study.imported), main.forecast), main.responses, goal)


@pytest.mark.parametrize("prices", PRICES)
def test_the_answer_reaches_the_goal_in_the_true_model(prices):
    ran = run_with(prices)
    for stream in range(8):
        wanted = round(1.2 * ran[1].forecast.point[stream, -1])
        answer = ask(ran, Goal(f"u{stream:02}", ORIGIN + 4, wanted))
        (move,) = answer.scenario.moves
        assert answer.reached
        assert (move.factor, move.period) == ("price", ORIGIN + 4 - LAG)
        assert true_intake(stream, move.value) == pytest.approx(wanted, rel=0.05)
        assert 0.3 < answer.chance < 0.7


def test_it_says_when_the_year_to_act_has_passed(ran):
    answer = ask(ran, Goal("u00", ORIGIN + 1, 900))
    assert not answer.reached
    assert not answer.scenario.moves
    assert "it had to move by 2016" in " ".join(map(str, answer.reasons))


def test_it_stays_within_the_bounds_and_says_so(ran):
    answer = ask(ran, Goal("u00", ORIGIN + 4, 900), lowest=60)
    assert not answer.reached
    assert answer.scenario.moves[0].value == pytest.approx(60)
    assert answer.levers[0].beyond_experience
    assert "bounds" in str(answer.reasons[0])


def test_it_invents_no_effect_but_takes_the_users(ran):
    goal = Goal("u00", ORIGIN + 4, 450)
    assert not ask(ran, goal, lever=False).levers
    assumed = {"assumed": [AssumedEffect(factor="idle", lag=1, percent=2)]}
    (lever,) = ask(ran, goal, assumed, lever=False).levers
    assert (lever.factor, lever.act_by, lever.assumed) == ("idle", ORIGIN + 3, True)


def test_a_scenario_acts_after_the_lag_and_only_where_it_is_set(ran):
    study, main = ran
    cheaper = 0.9 * main.responses[0].baseline[1, 1:]
    moves = [
        Move(factor="price", stream="u01", period=ORIGIN + 1 + step, value=value)
        for step, value in enumerate(cheaper)
    ]
    scenario = Scenario(name="A", moves=moves)
    before, after = (
        make_plan(study, main.forecast, main.responses, s).figures["intake"].planned
        for s in (None, scenario)
    )
    expected = np.ones(before.shape)
    expected[1, LAG:] = 0.9**STRENGTH
    assert np.allclose(after / before, expected, rtol=0.01)


def test_a_scenario_outlives_its_factors_verdict_and_its_first_year(ran):
    study, main = ran
    change = Change(lever="factor", factor="price", period=ORIGIN, share=-0.1)
    bare = Scenario(name="Cheaper", changes=[change])
    kept = with_effects_kept(
        Study(study.project.but(planning=Planning(scenarios=[bare])), study.imported),
        main.responses,
    ).project.planning.scenarios[0]
    lost = [replace(response, shown=False, slope=0.0) for response in main.responses]
    then, now, unkept = (
        make_plan(study, main.forecast, responses, scenario)
        for responses, scenario in ((main.responses, kept), (lost, kept), (lost, bare))
    )
    assert np.array_equal(now.figures["intake"].planned, then.figures["intake"].planned)
    assert now.figures["intake"].total.point[-1] > 1.1 * main.forecast.point[:, -1].sum()
    assert now.figures["intake"].total.hi80[-1] > then.figures["intake"].total.hi80[-1]
    (effect,) = (one for one in effects_in_force(now.basis, lost, kept) if one.shown)
    assert effect.error == pytest.approx(UNMEASURED_DOUBT * abs(effect.slope))
    told = " ".join(map(str, assumptions(now)))
    assert "no longer do" in told
    assert "has passed" in told
    assert "No effect of fees" in " ".join(map(str, assumptions(unkept)))


def test_for_a_rising_fee_a_deep_cut_is_beyond_experience_and_a_slight_one_is_not():
    random = np.random.default_rng(0)
    fee = np.exp(random.normal(0.06, 0.02, (4, 12)).cumsum(axis=1)) * [[500], [900], [1500], [4000]]
    study = make_study(make_panel(wandering(1, 4, 12), fee=fee), max_lag=1)
    (response,) = pipeline.run(study).main.responses
    assert response.beyond_experience(np.log([0.99, 0.7, 1.5])).tolist() == [False, True, True]


def test_a_fee_that_rose_every_year_is_expected_to_go_on_rising():
    fee = 1000 * 1.05 ** np.arange(12) * np.linspace(1, 2, 4)[:, None]
    fixed = np.repeat([[10.0, 12.0]], 6, axis=1)
    study = make_study(make_panel(wandering(1, 4, 12), fee=fee, fixed=fixed), max_lag=1)
    rising, held = pipeline.run(study).main.responses
    assert np.allclose(rising.baseline, fee[:, -1:] * 1.05 ** np.arange(4), rtol=0.01)
    assert (held.baseline == 12).all()


def test_an_absurd_intake_still_gives_a_plan():
    y = wandering(1, 3, 8)
    y[0, -3:] = 1e99
    study = make_study(make_panel(y))
    main = pipeline.run(study).main
    planned = make_plan(study, main.forecast, main.responses).figures["intake"].planned
    assert np.allclose(planned[1:, 0], y[1:, -1], rtol=0.2)
