"""Generated admissions tables with planted lags, of kinds that an office really has."""

from dataclasses import dataclass

import numpy as np

from core.data.panel import Panel, Variable
from core.factors.snapshots import take_snapshot
from core.lags.search import find_lags
from tests.tables import make_panel, make_recipe

# Years of factor history before the first intake.
LEAD = 20


@dataclass(frozen=True)
class Case:
    panel: Panel
    # None for a factor that has no effect.
    lags: dict[str, int | None]
    max_lag: int | None = None


def search(panel, choices=None, **settings):
    """Each factor's result by name. `choices` maps a factor's name to changes of its settings."""
    recipe = make_recipe(panel, **settings)
    for name, changes in (choices or {}).items():
        recipe = recipe.with_factor(recipe.factor(name).but(**changes))
    return {f.factor: f for f in find_lags(take_snapshot(panel, recipe), recipe).factors}


def wander(random, rows, years, memory=0.7):
    paths = random.normal(size=(rows, LEAD + years))
    for year in range(1, LEAD + years):
        paths[:, year] += memory * paths[:, year - 1]
    return paths


def delayed(values, lag):
    return values[:, LEAD - lag : values.shape[1] - lag]


def intake(random, effect, streams=18):
    """Counts with their own drift, a common drift and counting noise; empty during the lead."""
    years = effect.shape[1]
    drift = sum(
        step * delayed(wander(random, rows, years, 0.9), 0)
        for rows, step in ((streams, 0.04), (1, 0.015))
    )
    counts = random.poisson(np.exp(random.normal(4.8, 0.7, (streams, 1)) + effect + drift))
    return np.hstack([np.full((streams, LEAD), np.nan), counts])


def categories(random, name, streams, years):
    moves = np.cumsum(random.random((streams, LEAD + years)) < 0.2, axis=1)
    codes = (moves + random.integers(3, size=(streams, 1))) % 3
    return Variable(name, codes.astype(float), ("day", "evening", "online"))


def _beside_idle(random, y, lag, max_lag, x):
    streams, years = len(y), y.shape[1] - LEAD
    idle = {
        "own": wander(random, streams, years, 1.0),
        "regional": wander(random, 1, years, 1.0),
        "kind": categories(random, "kind", streams, years),
    }
    return Case(make_panel(y, x=x, **idle), {"x": lag, **dict.fromkeys(idle)}, max_lag)


def shared(random, years=16):
    """Regional births, searched over all 21 lags."""
    lag, births = int(random.integers(17, 20)), 0.05 * wander(random, 1, years, 0.9)
    y = intake(random, delayed(births, lag))
    return _beside_idle(random, y, lag, None, np.round(20_000 * np.exp(births)))


def shared_short(random):
    return shared(random, years=10)


def category(random):
    lag, form = int(random.integers(4)), categories(random, "x", 18, 12)
    effect = np.array([0.0, 0.25, -0.15])[delayed(form.values, lag).astype(int)]
    return _beside_idle(random, intake(random, effect), lag, 4, form)


def ragged(random):
    """Programmes open and close, a tenth of all cells are empty, and the factor starts late."""
    lag, price = int(random.integers(4)), wander(random, 18, 14)
    y = intake(random, -0.1 * delayed(price, lag))
    for stream in range(6):
        y[stream, : LEAD + random.integers(2, 9)] = np.nan
        y[-1 - stream, -random.integers(1, 5) :] = np.nan
    price[:, : LEAD + 2] = np.nan
    for values in (y, price):
        values[random.random(y.shape) < 0.1] = np.nan
    return _beside_idle(random, y, lag, 4, price)


def spread(random):
    """Half of the effect comes at the lag, and a quarter on either side."""
    lag, pay = int(random.integers(1, 6)), wander(random, 18, 12)
    effect = 0.03 * (delayed(pay, lag - 1) + 2 * delayed(pay, lag) + delayed(pay, lag + 1))
    return _beside_idle(random, intake(random, effect), lag, None, pay)


def lone_trends(random):
    """One series of 30 years and three factors, all drifting, none acting."""
    walks = [wander(random, 1, 30, 1.0) + random.normal(0, 0.5) * np.arange(50) for _ in range(4)]
    y = np.round(5000 * np.exp(0.03 * walks[0]))
    y[:, :LEAD] = np.nan
    idle = dict(zip("abc", walks[1:], strict=True))
    return Case(make_panel(y, **idle), dict.fromkeys(idle))


FAMILIES = (shared, shared_short, category, ragged, spread, lone_trends)
