"""What every model in the catalogue must do."""

from dataclasses import replace

import numpy as np
import pytest

from core.data.panel import Variable
from core.evaluation.rolling import backtest
from core.factors.snapshots import take_snapshot
from core.forecasting.fitting import fit_models
from core.hotspots.catalogue import NETWORK
from core.models.catalogue import COMBINATION, MODELS, model_named
from core.models.options import with_settings
from core.progress import SILENT
from tests.cities import city, steady_crowds
from tests.tables import driven, make_panel, make_recipe

FITTED = [model for model in (*MODELS, NETWORK) if model.name != COMBINATION]
ORIGIN = 2013
each_model = pytest.mark.parametrize("model", FITTED, ids=lambda model: model.name)


def table(model):
    if model.seasonal or model is NETWORK:
        return city(steady_crowds(days=30), start=ORIGIN - 25)[0]
    y, x = driven(1, lag=2, streams=4, periods=17)
    y[1, :5], y[2, 8], x[3, 6] = np.nan, np.nan, np.nan
    random = np.random.default_rng(2)
    form = Variable("form", random.integers(0, 3, y.shape).astype(float), ("a", "b", "c"))
    return make_panel(y, x=x, shared=random.lognormal(5, 0.1, 17), form=form)


def scrambled(panel):
    """Everything after the origin is noise, and who is on offer changes too."""
    random, first = np.random.default_rng(3), ORIGIN + 1 - panel.start

    def spoil(variable):
        values = variable.values.copy()
        noise = (
            random.integers(0, 3, values.shape)
            if variable.categories
            else random.normal(0, 1e4, values.shape)
        )
        values[:, first:] = np.where(random.random(values.shape) < 0.2, np.nan, noise)[:, first:]
        return replace(variable, values=values)

    listed = panel.listed.copy()
    listed[0, first:] = False
    return replace(panel, variables=tuple(map(spoil, panel.variables)), listed=listed)


def fitted(panel, model, origin=None):
    recipe = make_recipe(panel, max_lag=3, targets=panel.names[:1])
    return fit_models(take_snapshot(panel, recipe, origin), recipe, [model], SILENT)


@each_model
def test_it_forecasts_sensibly_and_the_future_changes_nothing(model):
    first, second = (
        fitted(panel, model, ORIGIN) for panel in (table(model), scrambled(table(model)))
    )
    values = first.fits[model.name].values
    assert values.shape == (4, 3)
    assert (np.abs(np.log(values / first.snapshot.target[:, -1:])) < 0.7).all()
    assert np.array_equal(values, second.fits[model.name].values)


@each_model
@pytest.mark.parametrize(
    "y",
    [[[7]], [[0] * 8, [5] * 8], [[-1.5, 2.0, 0.5, -3.0, 1.0, 0.0]]],
    ids=["one year", "constant", "negative"],
)
def test_on_awkward_data_it_answers_or_says_why_not(model, y):
    result = fitted(make_panel(y), model)
    assert (model.name in result.fits) != bool(result.refusals.get(model.name))
    if model.name in result.fits:
        values = result.fits[model.name].values
        assert (
            np.abs(values - np.array(y)[:, -1:]) <= 2 * np.ptp(y, axis=1, keepdims=True) + 0.5
        ).all()
        assert values.min() >= 0 or np.min(y) < 0


def forecasts(panel, model, origins, refit):
    recipe = make_recipe(panel, max_lag=3, targets=panel.names[:1], model=model.name)
    if any(option.name == "epochs" for option in model.options):
        recipe = with_settings(recipe, model.name, {"epochs": 3})
    found = backtest(panel, recipe, take_snapshot(panel, recipe), [model], origins, refit)
    return found.runs[0].forecasts


TRAINED_ONCE = [model for model in FITTED if model.trains_once]


@pytest.mark.parametrize("model", TRAINED_ONCE, ids=lambda model: model.name)
def test_without_a_refit_the_future_changes_nothing(model):
    origins = [ORIGIN - 2, ORIGIN - 1, ORIGIN]
    first, second = (
        forecasts(panel, model, origins, refit=False)
        for panel in (table(model), scrambled(table(model)))
    )
    assert np.isfinite(first).all()
    assert np.array_equal(first, second)
    assert not np.array_equal(first[0], first[-1])


@pytest.mark.parametrize("model", TRAINED_ONCE, ids=lambda model: model.name)
def test_predicting_from_the_training_origin_repeats_the_fit(model):
    panel = table(model)
    recipe = make_recipe(panel, max_lag=3, targets=panel.names[:1])
    recipe = recipe.but(factors=[factor.but(tactic="backcast") for factor in recipe.factors])
    then = fit_models(take_snapshot(panel, recipe, ORIGIN), recipe, [model], SILENT)
    again = then.predict(model.name, take_snapshot(panel, recipe), [ORIGIN])[0]
    np.testing.assert_allclose(again, then.fits[model.name].values, rtol=1e-6)


@pytest.mark.parametrize("name", ["last-value", "historical-average"])
def test_a_baseline_is_the_same_with_and_without_a_refit_also_where_a_programme_closes(name):
    model = model_named(name)
    panel = table(model)
    panel.variables[0].values[0, -4:], panel.listed[0, -4:] = np.nan, False
    origins = list(panel.periods[-7:-1])
    refitted, once = (forecasts(panel, model, origins, refit) for refit in (True, False))
    assert np.isnan(once[:, 0, 0]).tolist() == [False] * 3 + [True] * 3
    assert np.array_equal(refitted, once, equal_nan=True)


def test_a_forecast_does_not_depend_on_which_other_models_are_fitted():
    model, other = model_named("chained-attention"), model_named("growth-regression")
    panel = table(model)
    recipe = with_settings(make_recipe(panel, max_lag=3), model.name, {"epochs": 3})
    alone, together = (
        fit_models(take_snapshot(panel, recipe), recipe, models, SILENT).fits[model.name].values
        for models in ([model], [model, other])
    )
    assert np.array_equal(alone, together)
