import numpy as np

from core.factors.encoding import encode_factors
from core.factors.snapshots import take_snapshot
from core.lags.delay_line import delay_line
from core.lags.search import find_lags
from core.learning.folds import held_out_errors
from tests.lag_tables import LEAD, delayed, search, wander
from tests.tables import make_panel, make_recipe


def test_the_dissertations_result_shifting_by_the_lags_found_halves_the_error():
    random = np.random.default_rng(3)
    planted = dict(zip("abcdefgh", (0, 0, 1, 0, 3, 0, 2, 0), strict=True))
    factors = {name: 0.7 * wander(random, 1, 200) for name in planted}
    a, b, c, d, e, f, g, h = (delayed(factors[name], lag) for name, lag in planted.items())
    y = np.full((1, LEAD + 200), np.nan)
    y[:, LEAD:] = a - b + 2 * np.tanh(c) + np.exp(0.6 * d) + 1.2 * e + 1.3 * np.sin(f) - g - h
    panel = make_panel(y + random.normal(0, 0.4, y.shape), **factors)
    recipe = make_recipe(panel, lag_method="classic")
    snapshot = take_snapshot(panel, recipe)

    def error(vector):
        """Of an 8-5-1 network on the delay line's table."""
        rows = np.arange(LEAD, snapshot.now + 1)
        inputs = delay_line(snapshot, encode_factors(snapshot, recipe), vector).values[0, rows].T
        target = snapshot.target[0, rows]
        scores = (target - target.mean()) / target.std()
        return held_out_errors(inputs, scores, rows, np.ones((1, 8), bool), [])[0].mean() ** 0.5

    found = find_lags(snapshot, recipe).vector
    assert found == planted
    assert error(found) < 0.5 * error(dict.fromkeys(planted, 0))


def test_the_window_deepens_while_its_deepest_lag_comes_first():
    random = np.random.default_rng(4)
    x = wander(random, 1, 120, 0.6)
    y = np.full(x.shape, np.nan)
    y[:, LEAD:] = delayed(x, 6) + random.normal(0, 0.2, (1, 120))
    found = search(make_panel(y, x=x), lag_method="classic")["x"]
    assert (found.lag, found.verdict, found.tried[-1]) == (6, "acts", 7)
