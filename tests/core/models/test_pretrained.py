from dataclasses import replace

import numpy as np
import pytest
import torch

from core.data.periods import Calendar
from core.factors.snapshots import take_snapshot
from core.forecasting.fitting import fit_models
from core.models.catalogue import model_named
from core.models.pretrained import training
from core.models.pretrained.network import WEIGHTS, PretrainedNetwork, trained_network
from core.models.pretrained.simulator import simulate
from core.progress import SILENT
from tests.lag_tables import LEAD, categories, delayed, intake, wander
from tests.tables import driven, make_panel, make_recipe

MODEL = model_named("pretrained")


def fitted(panel, origin=None, choices=None, **settings):
    recipe = make_recipe(panel, **settings)
    for name, changes in (choices or {}).items():
        recipe = recipe.with_factor(recipe.factor(name).but(**changes))
    return fit_models(take_snapshot(panel, recipe, origin), recipe, [MODEL], SILENT).fits[
        MODEL.name
    ]


def against_last_value(panel, **options):
    horizon, y = options.get("horizon", 3), panel.variable("y").values
    fit = fitted(panel, panel.periods[-horizon - 1], **options)
    actual = y[:, -horizon:]
    return np.abs(fit.values - actual).sum() / np.abs(y[:, [-horizon - 1]] - actual).sum()


def test_training_is_seeded_and_goes_on_from_a_checkpoint_to_the_same_weights(tmp_path):
    straight, resumed, checkpoint = (tmp_path / name for name in ("a.npz", "b.npz", "state"))
    training.train(4, 1, straight)
    training.train(2, 1, resumed, checkpoint)
    halfway = dict(np.load(resumed))
    training.train(4, 1, resumed, checkpoint)
    first, second = dict(np.load(straight)), dict(np.load(resumed))
    assert all(np.array_equal(first[name], second[name]) for name in first)
    assert not np.array_equal(first["head.weight"], halfway["head.weight"])


def test_the_shipped_weights_are_small_and_beat_an_untrained_network_on_new_tables():
    assert WEIGHTS.stat().st_size <= 2_000_000
    tables, truth = simulate(np.random.default_rng(123), 100, 8, 3, 14)
    with torch.no_grad():
        answer, untrained = trained_network()(tables), PretrainedNetwork()(tables)
    losses = [
        training.forecast_loss(replace(x, usual=answer.usual), tables, truth)
        for x in (answer, untrained)
    ]
    assert losses[0] < 0.9 * losses[1]
    change = truth.levels - tables.sizes[..., None]
    inside = (answer.quantiles[..., 1] <= change) & (change <= answer.quantiles[..., 3])
    assert 0.75 < inside.float().mean() < 0.85


def test_five_factors_of_twelve_act_together():
    random = np.random.default_rng(0)
    factors = {f"x{n}": np.exp(0.08 * wander(random, 18, 14)) for n in range(12)}
    effect = sum((-1) ** n * np.log(delayed(factors[f"x{n}"], 3 + n % 2)) for n in range(5))
    assert against_last_value(make_panel(intake(random, effect), **factors)) < 0.55


def test_a_category_acts():
    random = np.random.default_rng(1)
    form = categories(random, "form", 18, 14)
    effect = np.array([0.0, 0.5, -0.4])[delayed(form.values, 3).astype(int)]
    assert against_last_value(make_panel(intake(random, effect), form=form)) < 0.75


def test_pins_ranges_and_signs_are_kept_to():
    y, x = driven(0, lag=3)
    panel = make_panel(y, x=x)

    def lags(**choice):
        return {e.lag for e in fitted(panel, choices={"x": choice}).telling_effects}

    assert 3 in lags()
    assert lags(pinned_lag=5) <= {5}
    assert lags(lag_range=(0, 1)) <= {0, 1}
    assert min(lags(publication_delay=4), default=4) >= 4
    against = fitted(panel, choices={"x": {"sign": -1, "pinned_lag": 3}})
    moved = np.log(x[:, -3:] / x[:, [-4]])
    assert all((effect.change * moved <= 1e-9).all() for effect in against.effects)


def test_a_lag_past_twenty_and_a_horizon_past_six():
    y, x = driven(4, lag=25, periods=50)
    y[:, :25] = np.nan
    choices = {"x": {"lag_range": (15, 30)}}
    assert against_last_value(make_panel(y, x=x), choices=choices, horizon=10) < 0.4


def test_a_longer_horizon_leaves_the_first_years_as_they_were_and_widens_the_range():
    random = np.random.default_rng(2)
    x = wander(random, 18, 12)
    panel = make_panel(intake(random, 0.1 * delayed(x, 1)), x=x)
    near, far = (fitted(panel, horizon=horizon) for horizon in (2, 12))
    assert far.values[:, :2] == pytest.approx(near.values, rel=1e-5)
    widths = np.log(far.interval[1] / far.interval[0]).mean(axis=0)
    assert (np.diff(widths) > 0).all()


def test_births_are_trusted_at_their_lag_on_a_history_too_short_to_prove_it():
    births = np.round(1e4 * np.exp(0.06 * wander(np.random.default_rng(3), 1, 8, 0.9)))
    y = np.hstack(
        [np.full((4, LEAD), np.nan), np.round(delayed(births, 18) * [[0.1], [0.2], [0.3], [0.4]])]
    )
    assert against_last_value(make_panel(y, births=births)) < 0.6


def test_it_is_offered_for_years_only():
    assert MODEL.suits(Calendar())
    assert not MODEL.suits(Calendar("term", (4, 10)))
