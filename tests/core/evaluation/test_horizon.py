"""A year's figures are the same at every horizon that reaches it."""

from dataclasses import replace

import numpy as np
import pytest

from core import pipeline
from core.models.catalogue import model_named
from core.operations.choices import with_recipe
from core.planning.basis.retention import Retention
from core.planning.plan import make_plan
from core.project.planning import PlanInputs, Planning, ProgrammeInputs
from tests.tables import driven, make_panel, make_study, wandering


def with_a_factor():
    y, x = driven(1, lag=2, periods=10)
    return make_study(make_panel(y, x=x))


def with_places():
    y = wandering(2, periods=10)
    places = np.round(y[:, :1] * np.ones(10))
    return make_study(make_panel(np.minimum(y, places), places=places), cap="places")


def many_and_tiny():
    tiny = np.random.default_rng(3).poisson(0.4, (30, 10))
    return make_study(make_panel(np.vstack([wandering(3, streams=200, periods=10), tiny])))


def figures(study, horizon):
    """Each has the periods as its last axis."""
    study = with_recipe(study, horizon=horizon)
    (forecast,) = pipeline.forecast(study)
    totals = [one.total.figures for one in make_plan(study, forecast, ()).figures.values()]
    assert forecast.point.shape[1] == horizon
    return [forecast.point, forecast.paths, *map(np.array, totals)]


@pytest.mark.parametrize("make", [with_a_factor, with_places, many_and_tiny])
def test_the_horizon_changes_no_years_forecast_or_plan(make):
    planning = Planning(inputs=PlanInputs(terms=(ProgrammeInputs(programme="", years=4),)))
    study = make()
    study = replace(study, project=study.project.but(planning=planning))
    longest = figures(study, 8)
    for horizon in (1, 5):
        for short, long in zip(figures(study, horizon), longest, strict=True):
            np.testing.assert_array_equal(short, long[..., :horizon])


def test_doubt_about_retention_is_drawn_alike_at_every_horizon():
    known = np.ones((2, 3), dtype=bool)
    retention = Retention(0.9 * known, known, known, 0.02 * known, 0.03, 0.01)
    assert np.array_equal(retention.shocks(2, 50), retention.shocks(5, 50)[:, :, :2])


def test_a_run_for_one_year_shows_and_tests_that_year_alone(monkeypatch):
    monkeypatch.setattr(pipeline, "quick_models", lambda _: [model_named("growth-regression")])
    (outlook,) = pipeline.run(with_recipe(with_a_factor(), horizon=1), "quick").outlooks
    tested = outlook.backtest
    arrays = [tested.actual, tested.ranges, *(run.forecasts for run in tested.runs)]
    arrays += [outlook.responses[0].baseline[:, 1:], outlook.forecast.contributions[0].amount]
    assert {array.shape[-1] for array in arrays} == {1}
