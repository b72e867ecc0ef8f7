import numpy as np
import pytest

from core.factors.snapshots import take_snapshot
from core.lags.screening import screen
from core.lags.search import find_lags
from tests.lag_tables import delayed, wander
from tests.tables import make_panel, make_recipe


def test_an_echo_of_the_driver_is_told_from_the_driver():
    random = np.random.default_rng(1)
    driver = random.normal(size=(1, 300))
    echo, y = (sign * driver + random.normal(0, 0.5, driver.shape) for sign in (1, -1))
    panel = make_panel(y, driver=driver, echo=echo, fixed=np.ones(300))
    recipe = make_recipe(panel)
    first, second, fixed = screen(take_snapshot(panel, recipe), recipe, None)
    inverse = np.linalg.inv(np.corrcoef(np.vstack([y, driver, echo])))
    expected = -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])
    assert first.partial_correlation == pytest.approx(expected)
    assert abs(second.partial_correlation) < 0.15
    assert first.removal_sensitivity > 1.5 > 1.1 > second.removal_sensitivity
    assert np.isnan([fixed.partial_correlation, fixed.removal_sensitivity]).all()


def test_a_factor_is_weighed_at_the_lag_that_was_found():
    random = np.random.default_rng(2)
    x = wander(random, 1, 80, 0.0)
    y = np.pad(delayed(x, 3), ((0, 0), (20, 0)), constant_values=np.nan)
    panel = make_panel(y + random.normal(0, 0.3, y.shape), x=x)
    recipe = make_recipe(panel, max_lag=4)
    snapshot = take_snapshot(panel, recipe)
    assert abs(screen(snapshot, recipe, None)[0].partial_correlation) < 0.3
    assert screen(snapshot, recipe, find_lags(snapshot, recipe))[0].partial_correlation > 0.9
