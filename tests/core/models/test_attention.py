"""Each network's special part does its work, on data made so that only it can."""

import numpy as np
import pytest
import torch

from core import pipeline
from core.factors.snapshots import take_snapshot
from core.forecasting.fitting import fit_models
from core.hotspots.catalogue import HOTSPOT
from core.hotspots.evaluation import MAP_RECIPE, forecast_week
from core.hotspots.network import HotspotNetwork, MapShape
from core.hotspots.samples import maps_of
from core.models.catalogue import model_named
from core.models.options import with_settings
from core.progress import SILENT
from core.project.study import Study
from tests.cities import city
from tests.tables import driven, make_panel, make_recipe, make_study


@pytest.mark.parametrize("place", [0, 2])
def test_input_attention_settles_on_the_factor_that_drives_the_target(place):
    y, x = driven(place, lag=2, streams=20)
    factors = {f"x{n}": x if n == place else driven(9 + n, streams=20)[1] for n in range(3)}
    panel, model = make_panel(y, **factors), model_named("dual-attention")
    recipe = with_settings(make_recipe(panel, max_lag=3, horizon=1), model.name, {"members": 1})
    # With no lag search to vouch for the driver, the attention must find it alone.
    recipe = recipe.but(factors=[factor.but(pinned_lag=2) for factor in recipe.factors])
    blind = type(model)(**{**vars(model), "uses_lags": False})
    fit = fit_models(take_snapshot(panel, recipe), recipe, [blind], SILENT).fits[model.name]
    assert fit.attention[0].shares[place] > 0.6


def test_the_second_branch_gains_from_the_first():
    """The second is twice the first, but so seldom reported that it has few lessons of its own."""
    random, name, periods = np.random.default_rng(0), "chained-attention", np.arange(1200)
    x = random.normal(0, 1, (3, 1, len(periods)))
    first = np.roll(x[0] * x[1] + np.abs(x[2]), 1, axis=1)
    second = np.where((periods % 300 < 25) | (periods >= 1100), 2 * first, np.nan)
    panel = make_panel(second, start=0, first=first, a=x[0], b=x[1], c=x[2])
    study, errors = make_study(panel, targets=("first", "y"), horizon=1), {}
    for chain in (True, False):
        settings = {"window": 2, "batch": 64, "members": 1, "chain": chain}
        recipe = with_settings(study.project.recipe, name, settings)
        own = Study(study.project.but(recipe=recipe), panel)
        backtest = pipeline.backtest(own, [model_named(name)], 1102)[1]
        errors[chain] = backtest.score(backtest.runs[0]).mae
    # Training rounds differently on each processor. The ratio is 0.4 to 0.6, and 1 with no chain.
    assert errors[True] < 0.75 * errors[False], errors


def test_the_published_preset_scales_each_region_on_its_own_range():
    sizes = np.array([[100], [1000], [100_000]])
    y = np.round(sizes * (1 + 0.1 * np.sin(np.arange(24))))
    panel, model = make_panel(y), model_named("lstm")
    quick = {"preset": "published", "cells": 8, "epochs": 5}
    recipe = with_settings(make_recipe(panel, horizon=1), model.name, quick)
    fit = fit_models(take_snapshot(panel, recipe), recipe, [model], SILENT).fits[model.name]
    assert fit.values / sizes == pytest.approx(fit.values[-1, 0] / sizes[-1, 0], rel=0.02)


@pytest.mark.parametrize("layers", [1, 3])
def test_the_published_hotspot_decoder_reads_the_map_that_it_wrote_before(layers):
    shape = MapShape((1, 6, 6), 8, 4, 0.0, layers, attention=True, published=True, top=9.0)
    network, maps = HotspotNetwork(shape), maps_of(np.ones((21, 1, 6, 6)), 0)
    sample = maps.sample(torch.tensor([20]), torch.tensor([0]), 14, 2)
    assert sum(isinstance(layer, torch.nn.Conv2d) for layer in network.read) == layers
    # The first cell's bias can reach the last cell only by way of the first day's map.
    days = network(sample)[0][0, :, -1, -1]
    reach = [torch.autograd.grad(day, network.dense.bias, retain_graph=True)[0][0] for day in days]
    assert reach[0] == 0 != reach[1]


def test_convolutions_learn_a_crowd_that_moves_to_the_neighbouring_cell():
    """Crowds enter in the west at random, and walk one cell east each day."""
    random, days, columns = np.random.default_rng(0), 49, 10
    entering = 80.0 * (random.random((days + columns, 4)) < 0.25)
    crowds = np.stack([entering[day : day + columns][::-1].T for day in range(days)])
    panel, grid = city(random.poisson(crowds + 2)[:, None].astype(float))
    errors = {}
    for on in (True, False):
        recipe = with_settings(MAP_RECIPE, HOTSPOT, {"convolutions": on, "members": 1, "batch": 4})
        week = forecast_week(panel, grid, recipe, [HOTSPOT], days - 8, SILENT)
        # Tomorrow, for the crowds that are on the map already.
        errors[on] = np.abs(week.forecasts[HOTSPOT] - week.actual)[0, ..., 1:].mean()
    assert errors[True] < 0.4 * errors[False], errors
