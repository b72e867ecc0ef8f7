"""What must not hide or dilute a cause: the intake's own stages, places, and unpaid fees."""

from dataclasses import replace

import numpy as np
import pytest

from core import pipeline
from core.data.streams import Label
from core.factors.snapshots import take_snapshot
from core.forecasting.explanation import explain
from core.forecasting.fitting import prepare
from core.lags.delay_line import wanted_values
from core.lags.search import find_lags
from core.models.catalogue import model_named
from core.models.training_table import training_table
from core.planning.responses import measure_responses
from core.progress import SILENT
from core.project.factors import Factor
from tests.tables import driven, make_panel, make_recipe, make_study, wandering

NAN = np.nan
STAGE, FEE = Factor(name="applied", holds="stage"), Factor(name="fee", holds="price")


def prepared(panel, **choices):
    recipe = make_recipe(panel, max_lag=3, **choices)
    models = [model_named("lagged-regression")]
    fitted = prepare(take_snapshot(panel, recipe), recipe, models, SILENT)
    return fitted, measure_responses(fitted, recipe, panel)


def test_the_same_years_applications_do_not_hide_the_fee():
    y, fee = driven(1, lag=0, strength=-1)
    panel = make_panel(y, fee=fee, applied=3 * y)

    def found(stage):
        recipe = make_recipe(panel, max_lag=3, factors=(stage, FEE))
        return {one.factor: one for one in find_lags(take_snapshot(panel, recipe), recipe).factors}

    lags = found(STAGE)
    assert (lags["fee"].verdict, lags["fee"].lag, lags["fee"].direction) == ("acts", 0, -1)
    assert lags["applied"].tried == (1, 2, 3)
    assert found(STAGE.but(pinned_lag=0))["applied"].lag == 0


@pytest.mark.parametrize("model", ["combination", "lagged-regression", "growth-regression"])
def test_this_years_applications_are_used_once_they_are_entered(model):
    y, applied = driven(12, lag=0)
    actual, y[:, -1] = y[:, -1].copy(), NAN
    misses = []
    for known in (np.where(np.isnan(y), NAN, applied), applied):
        panel = replace(make_panel(y, applied=known), listed=np.ones(y.shape, dtype=bool))
        study = make_study(panel, max_lag=2, horizon=1, model=model, factors=(STAGE,))
        (forecast,) = pipeline.forecast(study)
        misses.append(np.abs(forecast.point[:, 0] - actual).sum())
    assert misses[1] < 0.5 * misses[0]
    if model != "combination":
        assert ("applied", 0) in [(line.name, line.lag) for line in explain(forecast, [0], 0)]


def test_streams_held_by_their_places_do_not_dilute_an_effect():
    y, x = driven(2, lag=1, streams=8)
    places = np.full(y.shape, NAN)
    y[4:] = places[4:] = wandering(3, 4, y.shape[1], step=0.02)
    fitted, (response,) = prepared(make_panel(y, x=x, places=places), cap="places")
    assert response.shown
    assert response.slope == pytest.approx(1, abs=0.1)
    assert set(training_table(fitted.history, fitted.factors, fitted.lags).streams) == {0, 1, 2, 3}
    assert fitted.lags.factors[0].verdict == "acts"


def test_a_fee_beside_funded_streams_is_not_theirs_and_no_older_value_is_wanted():
    y, fee = driven(4, lag=0, strength=-1, streams=8)
    y[4:] = wandering(5, 4, y.shape[1], step=0.02)
    funding = Label("Funding", "funding", ("Fee-paying",) * 4 + ("Funded",) * 4, part=False)
    panel = replace(make_panel(y, fee=fee), labels=(funding,))
    fitted, (response,) = prepared(panel, factors=(FEE,))
    assert response.slope == pytest.approx(-1, abs=0.1)
    table = training_table(fitted.history, fitted.factors, fitted.lags)
    assert table.without_values == (("fee", table.possible - table.remaining),)
    assert not table.lost_to_shift
    assert not wanted_values(fitted.snapshot, fitted.factors[0], 0)
