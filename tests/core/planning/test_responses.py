from dataclasses import replace

import numpy as np
import pytest

from core.factors.snapshots import take_snapshot
from core.forecasting.fitting import prepare
from core.models.catalogue import model_named
from core.planning.responses import measure_responses
from core.progress import SILENT
from tests.tables import driven, make_panel, make_recipe


def prepared(y, x, **settings):
    panel = make_panel(y, x=x)
    recipe = make_recipe(panel, max_lag=4)
    recipe = recipe.with_factor(recipe.factor("x").but(**settings))
    fitted = prepare(
        take_snapshot(panel, recipe), recipe, [model_named("growth-regression")], SILENT
    )
    return fitted, recipe, panel


def test_a_factor_that_acts_under_lags_acts_in_scenarios_the_same_way():
    fitted, recipe, panel = prepared(driven(1, strength=0)[0], driven(4)[1])
    (weak,) = measure_responses(fitted, recipe, panel)
    assert abs(weak.slope) < 2 * weak.error
    shown = []
    for verdict, way in (("unclear", 1), ("acts", 1), ("acts", -1)):
        lag = replace(fitted.lags.factors[0], verdict=verdict, direction=way * np.sign(weak.slope))
        judged = replace(fitted, lags=replace(fitted.lags, factors=(lag,)))
        shown += [response.shown for response in measure_responses(judged, recipe, panel)]
    assert shown == [False, True, False]


def test_scenarios_start_from_the_value_that_the_forecast_believed():
    y, x = driven(1, lag=1)
    ahead = np.column_stack([x, 1000 * x[:, -1]])
    y = np.pad(y, ((0, 0), (0, 1)), constant_values=np.nan)
    (response,) = measure_responses(*prepared(y, ahead))
    assert (response.baseline[:, 1] < 5 * x[:, -1]).all()


@pytest.mark.parametrize(("known", "levers"), [(1, 1), (0, 0)])
def test_a_factor_is_a_lever_once_it_has_a_value_by_the_origin(known, levers):
    y, x = driven(1, lag=1)
    ahead = np.column_stack([x, x[:, -1]])
    ahead[:, : -1 - known] = np.nan
    y = np.pad(y, ((0, 0), (0, 1)), constant_values=np.nan)
    assert len(measure_responses(*prepared(y, ahead))) == levers


@pytest.mark.parametrize(
    ("strength", "verdict", "settings", "shown"),
    [
        (1, "unclear", {}, False),
        (1, "acts", {}, True),
        (1, "unclear", {"pinned_lag": 1}, True),
        (0, "unclear", {"pinned_lag": 1}, False),
        (1, "unclear", {"pinned_lag": 1, "sign": -1}, False),
    ],
)
def test_an_effect_without_a_direction_needs_a_known_lag_a_clear_slope_and_the_right_sign(
    strength, verdict, settings, shown
):
    fitted, recipe, panel = prepared(*driven(1, lag=1, strength=strength), **settings)
    lag = replace(fitted.lags.factors[0], verdict=verdict, direction=0)
    judged = replace(fitted, lags=replace(fitted.lags, factors=(lag,)))
    assert [one.shown for one in measure_responses(judged, recipe, panel)] == [shown]


def test_numbers_that_stand_for_categories_are_no_lever():
    y, x = driven(1, lag=1)
    assert measure_responses(*prepared(y, np.digitize(x, [95, 105]), kind="category")) == ()
